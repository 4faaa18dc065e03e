"""Which parts of a state to load ahead of its next step. This is for speed only: no rule depends on it."""

from ..core import hot_rule
from ..core.jit.prefetch import prefetch
from .state import FIRST_BAND, MAX_WIDTH, MONSTERS, POWERS, WILD, State


@hot_rule
def warm(state: State) -> None:
    """Start loading the factions, bonds, ships and rows of the map that are in use."""
    seats, chart = state.episode.seats, state.chart
    prefetch(state.powers, 0, seats)
    prefetch(state.bonds, 0, seats * (seats - 1) // 2)
    prefetch(state.ships, 0, state.slots)
    prefetch(state.powers, FIRST_BAND, FIRST_BAND + state.bands)
    prefetch(state.powers, MONSTERS, POWERS)
    prefetch(chart.sites)
    prefetch(chart.borders, 0, seats * POWERS)
    prefetch(chart.borders, WILD * POWERS)
    for tiles in (chart.owner, chart.ship, chart.island, chart.site):
        prefetch(tiles, 0, chart.height * MAX_WIDTH)
