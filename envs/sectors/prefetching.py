"""Which parts of a state to load ahead of its next step. This is for speed only: no rule depends on it."""

from ..core import hot_rule
from ..core.jit.prefetch import prefetch
from .kinds import ROUTES, Phase
from .state import State


@hot_rule
def warm(state: State) -> None:
    """Start loading the ship's sector, its market, any fight, and the markets that the chart will read."""
    galaxy, chart = state.run.galaxy, state.run.chart
    prefetch(galaxy.sectors, galaxy.here)
    prefetch(galaxy.markets[galaxy.here])
    if state.run.phase == Phase.COMBAT:
        prefetch(state.run.fight)
    elif state.run.phase == Phase.CHART:  # A jump brings new routes.
        prefetch(galaxy.sectors, 0, galaxy.count)
        prefetch(galaxy.markets, 0, galaxy.count)
    else:
        for place in range(ROUTES):
            prefetch(galaxy.markets, chart.routes[place].sector)
