"""Which parts of a state to load ahead of its next step. This is for speed only: no rule depends on it."""

from ..core import hot_rule
from ..core.jit.prefetch import prefetch
from .kinds import Phase
from .state import State


@hot_rule
def warm(state: State) -> None:
    """Start loading the ship's sector, its market and any fight."""
    galaxy = state.run.galaxy
    prefetch(galaxy.sectors, galaxy.here)
    prefetch(galaxy.markets[galaxy.here])
    if state.run.phase == Phase.COMBAT:
        prefetch(state.run.fight)
