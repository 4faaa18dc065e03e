"""Which parts of a state to load ahead of its next step. This is for speed only: no rule depends on it."""

from ..core import hot_rule
from ..core.hexgrid.hexes import prefetch_toward
from ..core.hexgrid.lanes import prefetch_lanes
from ..core.jit.prefetch import prefetch
from .rules.ship import tile_ahead
from .state import MAX_MARKS, Board, Ship, State


@hot_rule
def warm(state: State) -> None:
    """Start loading the water around the ship that is on turn."""
    racer = state.racers[state.on_turn]
    mark = min(racer.next_mark, MAX_MARKS - 1)
    warm_lookout(racer.ship, state.board, mark, state.board.marks[mark])


@hot_rule
def warm_lookout(ship: Ship, board: Board, mark: int, toward: int) -> None:
    """Start loading the parts of a board that the next step of a ship bound for `mark` will read.

    `toward` is the mark's tile, or a guess at a tile on the way there.
    """
    prefetch_lanes(board.lanes, ship.tile)
    prefetch(board.tiles, ship.tile)
    prefetch(board.tiles, tile_ahead(ship))
    prefetch_toward(board.charts[mark].distance, ship.tile, toward)
