"""Fetches the parts of a large state that its next step will read. No rule depends on it."""

from ..core import hot_rule, prefetch
from ..core.records import dtype_of, offset_of
from .state import MAX_WIDTH, Bond, Chart, Power, Ship, State

_POWERS, _BONDS, _SHIPS = (offset_of(State, field) for field in ("powers", "bonds", "ships"))
_POWER_BYTES, _BOND_BYTES, _SHIP_BYTES = (dtype_of(record).itemsize for record in (Power, Bond, Ship))
_MAPS = tuple(offset_of(Chart, field) for field in ("owner", "ship", "island"))


@hot_rule
def warm(state: State) -> None:
    seats = state.episode.seats
    prefetch(state, _POWERS, _POWERS + seats * _POWER_BYTES)
    prefetch(state, _BONDS, _BONDS + seats * (seats - 1) // 2 * _BOND_BYTES)
    prefetch(state, _SHIPS, _SHIPS + state.slots * _SHIP_BYTES)
    for start in _MAPS:
        prefetch(state.chart, start, start + state.chart.height * MAX_WIDTH)
