"""The map of a world at one moment, for the game's picture and for the page of its history."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...core.canvas import (
    DANGER,
    GOLD,
    MUTED,
    NIGHT,
    SEA,
    SEAT_COLOURS,
    SHORE,
    TEXT,
    Canvas,
    blend,
    text_width,
)
from ...core.canvas.coasts import Loop, draw_islands, inset, loops, rings, straightened
from ...core.canvas.labels import Name, write_names
from ...core.canvas.shapes import Point
from ...core.canvas.sheet import Icon, Key
from ..state import MAX_HEIGHT, MAX_ISLANDS, MAX_SITES, MAX_WIDTH

BLACK_FLAG = "#07080c"
_OVERHANG = 3  # The map wraps, so coasts are traced this many tiles past its edges.
_SIDES = (((0, -1), 0, 1), ((1, 0), 1, 1 + 1j), ((0, 1), 1 + 1j, 1j), ((-1, 0), 1j, 0))
_WAVE = (0.2, 0.56), (0.35, 0.42), (0.5, 0.56), (0.65, 0.42), (0.8, 0.56)
_NAME_ROOM = 3, 7  # Rows and columns.
_TYPE, _LABEL_TYPE = 14, 12  # Of the factions' names and the least icon, and of islands' and ports' names.
_LEAST_ICON = 10  # As it is seen.

Labelled = tuple[str, Sequence[int]]  # A name, with its column and row.


class Thing(NamedTuple):
    """An icon to draw on the map: what it is, its column and row, and whose colour it has."""

    kind: str  # A key of `_ICONS`.
    position: Sequence[int]
    owner: str = "."  # A power's sign.


def colour_of(sign: str) -> str:
    """The colour of a power, by its sign: a faction's own, black for pirates, and grey for nobody."""
    if sign.isdigit():
        return SEAT_COLOURS[int(sign)]
    return MUTED if sign == "." else BLACK_FLAG


def waters_colour(sign: str, share: float = 0.36) -> str:
    """The colour of a power's territory: `share` of a faction's colour, or black for pirates.

    It is mixed with the night and not the sea, whose blue would turn warm colours to mud.
    """
    return blend(NIGHT, colour_of(sign), share) if sign.isdigit() else BLACK_FLAG


def _shape(canvas: Canvas, centre: Point, size: float, corners: list[Point], colour: str) -> None:
    points = [(centre[0] + across * size, centre[1] + down * size) for across, down in corners]
    canvas.polygon(points, colour, TEXT if colour == BLACK_FLAG else NIGHT)


def _ship(canvas: Canvas, centre: Point, size: float, colour: str) -> None:
    _shape(canvas, centre, size, [(-0.65, 0.18), (0.7, 0.18), (0.4, 0.55), (-0.42, 0.55)], colour)
    _shape(canvas, centre, size, [(0, 0.1), (0, -0.8), (0.4, -0.4), (0.55, 0.1)], colour)
    _shape(canvas, centre, size, [(-0.52, 0.1), (-0.08, -0.55), (-0.08, 0.1)], colour)


def _city(canvas: Canvas, centre: Point, size: float, colour: str) -> None:
    battlements = [(-0.5, -0.5), (-0.17, -0.5), (-0.17, -0.2), (0.17, -0.2), (0.17, -0.5), (0.5, -0.5)]
    _shape(canvas, centre, size, [*battlements, (0.5, 0.5), (-0.5, 0.5)], colour)


def _dock(canvas: Canvas, centre: Point, size: float, colour: str) -> None:
    canvas.circle(centre, size * 0.4, colour, TEXT if colour == BLACK_FLAG else NIGHT)


def _cross(canvas: Canvas, centre: Point, arm: float, colour: str, width: float) -> None:
    x, y = centre
    canvas.lines([[(x - arm, y - arm * way), (x + arm, y + arm * way)] for way in (1, -1)], colour, width)


def _wreck(canvas: Canvas, centre: Point, size: float, _: str) -> None:
    _cross(canvas, centre, size * 0.2, TEXT, 1)


def _treasure(canvas: Canvas, centre: Point, size: float, _: str) -> None:
    canvas.circle(centre, size * 0.5, NIGHT, GOLD)
    _cross(canvas, centre, size * 0.2, GOLD, 2)


def _monster(canvas: Canvas, centre: Point, size: float, _: str) -> None:
    x, y = centre
    coils = [(x + size * step / 14, y - size * 0.3 * math.sin(step * 0.8)) for step in range(-9, 10)]
    canvas.line(coils, NIGHT, 4.5)
    canvas.line(coils, DANGER, 2.5)
    canvas.circle(coils[-1], size * 0.26, DANGER, NIGHT)


_ICONS: dict[str, Callable[[Canvas, Point, float, str], None]] = {
    "wreck": _wreck,
    "treasure": _treasure,
    "dock": _dock,
    "city": _city,
    "ship": _ship,
    "monster": _monster,
}


def _both_ways(canvas: Canvas, at: Point) -> None:
    for side in (8, -8):
        canvas.arrow(at, (at[0] + side, at[1]), MUTED, 1)


WRAPS: tuple[str, Icon] = "map wraps", _both_ways


def key_of(*kinds: str) -> Key:
    """A map's key: the icons of these kinds of thing, then pirates' waters and the open sea."""

    def icon(kind: str) -> Icon:
        return lambda canvas, at: _ICONS[kind](canvas, at, 14, TEXT)

    def pirates(canvas: Canvas, at: Point) -> None:
        corners = [(at[0] + x, at[1] + y) for x, y in ((-7, -7), (7, -7), (7, 7), (-7, 7))]
        canvas.polygon(corners, BLACK_FLAG, MUTED)

    def open_sea(canvas: Canvas, at: Point) -> None:
        canvas.place(_open_sea(1, 1, 14), (at[0] - 7, at[1] - 7))

    return *((kind, icon(kind)) for kind in kinds), ("pirates", pirates), ("open sea", open_sea)


@lru_cache(maxsize=4)
def _open_sea(columns: int, rows: int, tile: float) -> Canvas:
    """A layer of unowned sea. Its waves tell it from a faction's waters without the need for colour."""
    layer = Canvas(columns * tile, rows * tile, SEA)
    waves = (
        [((column + across) * tile, (row + down) * tile) for across, down in _WAVE]
        for row in range(rows)
        for column in range(row % 2, columns, 2)
    )
    layer.lines(waves, blend(SEA, TEXT, 0.22))
    return layer


def _tiles(rows: Sequence[str]) -> np.ndarray:
    return np.frombuffer("".join(rows).encode("ascii"), "S1").reshape(len(rows), -1)


def outlines(inside: np.ndarray, shift: int = 0) -> list[Loop]:
    """The loops around the tiles that are `inside`, moved up and left by `shift` tiles."""
    (height, width), edges = inside.shape, []
    framed = np.zeros((height + 2, width + 2), bool)
    framed[1:-1, 1:-1] = inside
    for (across, down), start, end in _SIDES:
        rows, columns = np.nonzero(inside & ~framed[1 + down :, 1 + across :][:height, :width])
        corners = columns - shift + 1j * (rows - shift)
        edges += zip((corners + start).tolist(), (corners + end).tolist(), strict=True)
    return loops(edges)


@lru_cache(maxsize=4)
def _islands(rows: tuple[str, ...], tile: float) -> Canvas:
    layer = Canvas(len(rows[0]) * tile, len(rows) * tile, None)
    land = np.pad(_tiles(rows) == b"#", _OVERHANG, "wrap")
    near = np.any([np.roll(land, way, axis) for way in (-1, 0, 1) for axis in (0, 1)], axis=0)
    draw_islands(layer, outlines(land, _OVERHANG), outlines(near, _OVERHANG), tile)
    return layer


class _Territory(NamedTuple):
    """One power's territory as two layers, and the point at which to write its name."""

    waters: Canvas
    border: Canvas
    heart: Point  # Deep inside it, and clear of land if it can be.


@lru_cache(maxsize=4)
def _offshore(rows: tuple[str, ...]) -> np.ndarray:
    """The tiles that are near enough to land for a port's name to cover them."""
    around = sliding_window_view(np.pad(_tiles(rows) == b"#", ((1, 1), (3, 3))), (3, 7))
    return np.asarray(around.any((2, 3)))


@lru_cache(maxsize=64)
def _territory(held: bytes, rows: tuple[str, ...], sign: str, tile: float) -> _Territory:
    own = np.frombuffer(held, bool).reshape(len(rows), -1)
    waters, border = (Canvas(len(rows[0]) * tile, len(rows) * tile, None) for _ in range(2))
    borders = list(map(straightened, outlines(own)))
    edge, core = (rings((inset(loop, depth) for loop in borders), tile) for depth in (0.9 / tile, 0.3))
    waters.area(edge, waters_colour(sign, 0.52))
    waters.area(core, waters_colour(sign))
    border.outline(edge, colour_of(sign) if sign.isdigit() else MUTED, 1.5 if sign.isdigit() else 1)
    down, across = _NAME_ROOM
    worth = np.where(_tiles(rows) == b"#", -1, own - 0.8 * _offshore(rows))
    room = sliding_window_view(sliding_window_view(worth, down, 0).sum(2), across, 1).sum(2)
    rows_off, columns_off = (abs(np.arange(side) / side - 0.5) for side in room.shape)
    room = room - rows_off[:, None] - columns_off  # Ties go to the middle of the map.
    centred = own[down // 2 : -(down // 2), across // 2 : -(across // 2)]
    row, column = divmod(int(np.argmax(room + centred * 2 * down * across)), room.shape[1])
    return _Territory(waters, border, ((column + across / 2) * tile, (row + down / 2) * tile))


@lru_cache(maxsize=8)
def _things(things: tuple[Thing, ...], width: float, height: float, tile: float, size: float) -> Canvas:
    layer = Canvas(width, height, None)
    for kind, (column, row), owner in things:
        _ICONS[kind](layer, ((column + 0.5) * tile, (row + 0.5) * tile), max(tile, size), colour_of(owner))
    return layer


def place_things(canvas: Canvas, things: Iterable[Thing], tile: float, size: float = _TYPE) -> None:
    """Draw the icons of `things`, at least `size` wide, on a map whose tiles are `tile` wide."""
    kept = tuple(Thing(kind, tuple(position), owner) for kind, position, owner in things)
    canvas.place(_things(kept, canvas.width, canvas.height, tile, size))


@lru_cache(maxsize=8)
def _labels(names: tuple[Name, ...], width: float, height: float) -> Canvas:
    layer = Canvas(width, height, None)
    write_names(layer, names, _LABEL_TYPE, NIGHT)
    return layer


def place_labels(canvas: Canvas, islands: Iterable[Labelled], ports: Iterable[Labelled], tile: float) -> None:
    """Write the names of islands, in the colour of sand, and of ports, clear of each other."""
    names = tuple(
        Name(text, ((column + 0.5) * tile, (row + 0.5) * tile), reach, colour)
        for places, reach, colour in ((ports, max(tile, _TYPE) / 2, TEXT), (islands, 0, SHORE))
        for text, (column, row) in places
    )
    if len(names) > MAX_ISLANDS + MAX_SITES:
        raise ValueError(f"a map is past the limit of {MAX_ISLANDS} islands and {MAX_SITES} ports")
    canvas.place(_labels(names, canvas.width, canvas.height))


def place_name(canvas: Canvas, at: Point, name: str, size: int, colour: str) -> None:
    """Write a name on the map, centred on `at` but moved in from the edge so that all of it shows."""
    half = text_width(name, size) / 2 + 4
    inside = min(max(at[0], half), canvas.width - half), min(max(at[1], size), canvas.height - size)
    canvas.text(inside, name, size, colour, "mm", NIGHT)


def draw_map(
    land: Sequence[str],
    owners: Sequence[str],
    names: Mapping[str, str],
    tile: float,
    *things: Iterable[Thing],
    shown_at: float = 1,
) -> Canvas:
    """Draw the sea, the islands, the territories and the things on them.

    Args:
        land: One string a row, with `#` for land.
        owners: One string a row, with the sign of each tile's owner.
        names: The factions' names, by sign.
        tile: The width of a tile on the canvas.
        *things: Layers of icons, lowest first.
        shown_at: The scale at which it will be seen. Names and icons grow to make up for a small one.
    """
    if any(len(rows) > MAX_HEIGHT or max(map(len, rows)) > MAX_WIDTH for rows in (land, owners)):
        raise ValueError(f"a map is past the limit of {MAX_WIDTH}x{MAX_HEIGHT} tiles")
    canvas, signs = Canvas(len(land[0]) * tile, len(land) * tile, None), _tiles(owners)
    canvas.place(_open_sea(len(land[0]), len(land), tile))
    held = {
        sign: _territory((signs == sign.encode()).tobytes(), tuple(land), sign, tile)
        for sign in sorted(set("".join(owners)) - {"."})
    }
    for territory in held.values():
        canvas.place(territory.waters)
    canvas.place(_islands(tuple(land), tile))
    for territory in held.values():
        canvas.place(territory.border)
    for layer in things:
        place_things(canvas, layer, tile, max(_LEAST_ICON / shown_at, _TYPE))
    size = max(round((_TYPE - 1) / shown_at), _TYPE)
    for sign in filter(names.__contains__, held):
        place_name(
            canvas, held[sign].heart, f"{sign}  {names[sign]}", size, blend(colour_of(sign), TEXT, 0.55)
        )
    return canvas
