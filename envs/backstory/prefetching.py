"""Which parts of a state to load ahead of its next step. This is for speed only: no rule depends on it.

A turn reads about 200 cache lines, and the processor drops hints that come in a burst of more than a few
dozen. So `warm` asks only for what the factions look at, and the rest is asked for while they choose.
"""

from typing import Any

from ..core import Mask, hot_rule, rule
from ..core.jit.prefetch import prefetch
from .config import BackstoryConfig
from .rules import game
from .state import FIRST_BAND, MAX_WIDTH, MONSTERS, POWERS, WILD, State


@hot_rule
def warm(state: State) -> None:
    """Start loading the factions, their bonds and their borders."""
    seats, chart = state.episode.seats, state.chart
    prefetch(state.powers, 0, seats)
    prefetch(state.bonds, 0, seats * (seats - 1) // 2)
    prefetch(chart.sites, 0)
    prefetch(chart.borders, 0, seats * POWERS)


@rule
def legal(state: State, seat: int, config: BackstoryConfig, mask: Mask) -> None:
    """The rules' own `legal`, which also starts loading a quarter of the map and the ships."""
    chart, quarter = state.chart, seat % 4
    if not state.answering:
        _load_quarter(chart.owner, chart.height * MAX_WIDTH, quarter)
        _load_quarter(chart.ship, chart.height * MAX_WIDTH, quarter)
        _load_quarter(chart.island, chart.height * MAX_WIDTH, quarter)
    game.legal(state, seat, config, mask)
    if not state.answering:
        _load_quarter(state.ships, state.slots, quarter)
        _load_quarter(chart.sites, chart.site_count, quarter)
        if quarter == 1:
            prefetch(state.powers, MONSTERS, POWERS)
            prefetch(chart.borders, WILD * POWERS)
        elif quarter == 2:
            prefetch(state.powers, FIRST_BAND, FIRST_BAND + state.bands)


@hot_rule
def _load_quarter(items: Any, count: int, quarter: int) -> None:
    prefetch(items, count * quarter // 4, count * (quarter + 1) // 4)
