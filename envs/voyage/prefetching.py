"""Which parts of a state to load ahead of its next step. This is for speed only: no rule depends on it."""

from ..core import hot_rule
from ..core.hexgrid.hexes import STEPS
from ..core.jit.prefetch import prefetch, prefetch_through
from ..sailing.parts import warm_lookout
from ..sectors.kinds import CAPTAIN, Phase
from .rules.ships import ship_of
from .rules.waters import mark_of
from .state import State


@hot_rule
def warm(state: State) -> None:
    """Start loading the marks, the logbook, the ship's sector and, at sea, the water around the ship."""
    galaxy = state.run.galaxy
    prefetch_through(state.board, state.board.marks)
    prefetch_through(state.logbook, state.realm.standing)
    prefetch(galaxy.sectors, galaxy.here)
    prefetch(state.realm.provinces, galaxy.here)
    if state.run.phase == Phase.UNDERWAY:
        ship = ship_of(state, CAPTAIN)  # Its heading stands in for the mark's tile, which is still loading.
        warm_lookout(ship, state.board, mark_of(state.sea, CAPTAIN), ship.tile + 3 * STEPS[ship.heading])
