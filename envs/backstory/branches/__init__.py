"""What-if histories: replay a world up to one choice, forbid it, and play on."""

from ...core.errors import whole_number
from ..history.building import world_of
from ..history.migration import up_to_date
from ..history.world import World
from ..naming import inherit_names
from .choices import choice_behind, forbidding
from .differences import Differences, differences
from .replaying import check_replay, replay, rules_of


def without(world: World, event: int) -> World:
    """Replay a history up to an order, an answer or a shot, forbid it, and let the house play on.

    A faction whose order is forbidden waits, and one whose answer is forbidden gives the other. A ship that
    may not open fire sails on, and one that may not be sunk lives out the turn.

    Args:
        world: A history that the house played, with its chronicle. It may be a saved one, or a branch.
        event: The id of the event that must not happen.

    Returns:
        The branch, with the same events and names up to that choice. Its `without` lists all that it forbids.

    Raises:
        UserError: The world cannot be replayed, or has no such event. Or nobody chose the event, and then the
            message names the nearest cause that somebody did choose.
    """
    world, rules = up_to_date(world), rules_of(world)
    event = whole_number("The event id", event, 0, len(world.events) - 1)
    events = replay(world.seed, rules, world.without)[1]
    check_replay(world, events)
    chosen = choice_behind(world, event)
    forbidden = forbidding(world.without, chosen, events[chosen.id])
    state, events = replay(world.seed, rules, forbidden)
    branch = inherit_names(world_of(state, rules, events), world, before=chosen.id)
    # The shared past keeps its words, which a writer may have edited.
    entries = world.events[: chosen.id] + branch.events[chosen.id :]
    return branch.model_copy(update={"events": entries, "without": forbidden})


__all__ = ["Differences", "differences", "without"]
