"""A captain who sees only the observation. The house, the bots and other games' captains are made from it."""

from ...core import Mask, Stream, rule
from ..actions import Action
from ..config import Rules
from ..kinds import Phase
from ..observation import Observation
from .gunner import fight
from .judge import pick_choice
from .pilot import plot_course
from .purser import at_dealer, at_hall, at_market
from .style import Style


@rule
def command(seen: Observation, mask: Mask, style: Style, config: Rules, dice: Stream) -> int:
    """Choose a captain's next action, in any scene.

    Args:
        seen: The observation, as a record.
        mask: The legal actions.
        style: The captain's tastes.
        config: The rules being played.
        dice: A stream of chance, which breaks ties.

    Returns:
        The number of a legal action.
    """
    status, station = seen.status, seen.station
    if seen.phase[Phase.COMBAT]:
        return fight(seen.combat, status, mask, style, config, dice)
    if seen.phase[Phase.EVENT]:
        return pick_choice(seen.event, status, mask, config)
    if seen.phase[Phase.CHART]:
        return plot_course(seen.routes, status, mask, style, config)
    if seen.phase[Phase.MARKET]:
        return at_market(station, seen.routes, status, mask, style, config)
    if not mask[Action.NEXT_COUNTER]:
        return Action.DEPART
    if seen.phase[Phase.ARCHEOTECH]:
        return at_dealer(station.dealer, seen.routes, status, mask, style, config)
    return at_hall(station.hall, status, mask, style, config)
