"""Makes the map: a home island for each faction, more islands between them, and sites on their coasts."""

import math
from typing import Annotated

from ...core import NOBODY, Array, Record, Stream, below, between, rule, scratch
from ..config import MAX_ISLAND_SIZE, MapConfig
from ..ranges import in_range, island_in_range
from ..state import MAX_SITES, WILD, Chart
from .grid import SIDES_OF_A_TILE, around, distance, is_land, random_tile, shifted

HOME_SITES = 2  # The first sites are those of each home's city and dock.
_HOME_SIZE = 9
_SMALLEST = 4
_CHANNEL = 2  # Tiles of sea between two islands.
_TRIES = 12


class _Island(Record):
    """The tiles of the island that is being made."""

    count: int
    tiles: Annotated[Array[int], MAX_ISLAND_SIZE]


@rule
def make_map(chart: Chart, homes: int, dice: Stream, config: MapConfig) -> None:
    """Fill in the chart with an empty sea, `homes` home islands, and the others that there is room for."""
    chart.width, chart.height = config.width, config.height
    chart.owner[:], chart.ship[:], chart.island[:], chart.site[:] = WILD, NOBODY, NOBODY, NOBODY
    island, corner = scratch(_Island), random_tile(chart, dice)
    for number in range(homes + config.islands):
        at_home = number < homes
        start = _home_tile(chart, corner, number, homes) if at_home else _open_sea(chart, dice)
        if start != NOBODY:
            size = _HOME_SIZE if at_home else between(dice, _SMALLEST, config.island_size)
            _raise_island(chart, island, start, size, dice)
            _place_sites(chart, island, at_home, config.site_spacing)
            chart.islands += 1


@rule
def _home_tile(chart: Chart, corner: int, number: int, homes: int) -> int:
    """Where home island `number` starts.

    Homes lie on a slanted lattice that wraps with the map, so each has the same room around it.
    """
    slant = round(math.sqrt(homes))
    across, down = number * chart.width // homes, number * slant % homes * chart.height // homes
    return shifted(chart, corner, across, down)


@rule
def _open_sea(chart: Chart, dice: Stream) -> int:
    """A random tile that is far enough from all land for a new island, or NOBODY if it finds none."""
    for _ in range(_TRIES):
        tile = random_tile(chart, dice)
        if _clear_of_others(chart, tile, _CHANNEL + 1):
            return tile
    return NOBODY


@rule
def _clear_of_others(chart: Chart, tile: int, reach: int) -> bool:
    """Whether no island but the one being made lies within `reach` of a tile."""
    sea, own = island_in_range(chart, NOBODY, tile, reach), island_in_range(chart, chart.islands, tile, reach)
    return sea | own == in_range(reach)


@rule
def _raise_island(chart: Chart, island: _Island, start: int, size: int, dice: Stream) -> None:
    """Grow an island of up to `size` tiles that touches no other, and fill in its one-tile ponds."""
    island.count = 0
    _raise_tile(chart, island, start)
    _raise_tile(chart, island, shifted(chart, start, 1, 0))
    for _ in range(size * _TRIES):
        tile = around(chart, island.tiles[below(dice, island.count)], between(dice, 1, SIDES_OF_A_TILE))
        if not is_land(chart, tile) and _clear_of_others(chart, tile, _CHANNEL):
            _raise_tile(chart, island, tile)
            if island.count == size:
                break
    for member in range(island.count):
        for side in range(1, SIDES_OF_A_TILE + 1):
            pond = around(chart, island.tiles[member], side)
            if not is_land(chart, pond) and not _on_coast(chart, pond):
                chart.island[pond] = chart.islands


@rule
def _raise_tile(chart: Chart, island: _Island, tile: int) -> None:
    chart.island[tile], island.tiles[island.count] = chart.islands, tile
    island.count += 1


@rule
def _on_coast(chart: Chart, tile: int) -> bool:
    """Whether a tile has sea on any of its four sides."""
    for side in range(1, SIDES_OF_A_TILE + 1):
        if not is_land(chart, around(chart, tile, side)):
            return True
    return False


@rule
def _place_sites(chart: Chart, island: _Island, at_home: bool, spacing: int) -> None:
    """Put sites on an island's coast, each as far as can be from the others.

    A home island gets two, however close they are. Any other gets as many as fit `spacing` apart.
    """
    first = chart.site_count
    while chart.site_count < (first + HOME_SITES if at_home else MAX_SITES):
        best, best_room = NOBODY, 0 if at_home else spacing - 1
        for member in range(island.count):
            tile, room = island.tiles[member], chart.width
            for site in range(first, chart.site_count):
                room = min(room, distance(chart, tile, int(chart.sites[site].tile)))
            if room >= best_room + 1 and _on_coast(chart, tile):
                best, best_room = tile, room
        if best == NOBODY:
            return
        chart.sites[chart.site_count].tile, chart.site[best] = best, chart.site_count
        chart.site_count += 1
