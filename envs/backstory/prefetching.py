"""Which parts of a state to load ahead of its next step. This is for speed only: no rule depends on it."""

from ..core import hot_rule
from ..core.jit.prefetch import prefetch
from .state import MAX_WIDTH, State


@hot_rule
def warm(state: State) -> None:
    """Start loading the factions, bonds, ships and rows of the map that are in use."""
    seats, chart = state.episode.seats, state.chart
    prefetch(state.powers, 0, seats)
    prefetch(state.bonds, 0, seats * (seats - 1) // 2)
    prefetch(state.ships, 0, state.slots)
    for tiles in (chart.owner, chart.ship, chart.island):
        prefetch(tiles, 0, chart.height * MAX_WIDTH)
