"""Traces the causes behind one event."""

from ...core.errors import whole_number
from .lookup import need_chronicle
from .parts import Entry
from .world import World


def causes_of(world: World, event: int, *, past_wars: bool = True) -> list[tuple[int, Entry]]:
    """Trace an event back through all the events that led to it.

    Args:
        world: A world with its chronicle.
        event: The event's id, which is its index in `world.events`.
        past_wars: Whether to go on past the start of a war. If not, a trail stops where it meets one.

    Returns:
        Pairs of a depth and an event, depth first and each event once. The event itself comes first, at depth
        0, and its direct causes are at depth 1.

    Raises:
        UserError: The world has no chronicle, or no such event.
    """
    need_chronicle(world)
    waiting, found = [(0, whole_number("The event id", event, 0, len(world.events) - 1))], {}
    while waiting:
        depth, number = waiting.pop()
        if number not in found:
            found[number] = depth, world.events[number]
            if past_wars or depth == 0 or world.events[number].what != "war_started":
                waiting += [(depth + 1, cause) for cause in reversed(world.events[number].why.causes)]
    return list(found.values())
