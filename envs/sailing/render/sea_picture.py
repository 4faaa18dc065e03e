"""A hex sea, and the marks and ships on it."""

import cmath
import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from ...core.canvas import NIGHT, SEA, TEXT, Canvas, blend
from ...core.canvas.coasts import Loop, draw_islands, loops, rings
from ...core.canvas.shapes import Point
from ...core.canvas.sheet import Rect, badge
from ...core.hexgrid.hexes import DIRECTIONS, MAX_SIDE

Hex = tuple[int, int]  # Half-tiles across and thirds of a row down, so that corners are whole numbers too.

_ROW = math.sqrt(3) / 2
_CORNERS = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))
_BEYOND = ((1, -3), (2, 0), (1, 3), (-1, 3), (-2, 0), (-1, -3))  # The tile past the edge from each corner.
_HALF_HULL = (1.15, 0.85 + 0.25j, 0.45 + 0.41j, 0.47j, -0.5 + 0.44j, -0.85 + 0.33j)
_HULL = (*_HALF_HULL, *(point.conjugate() for point in _HALF_HULL[:0:-1]))


def toward(centre: Point, direction: float, reach: float) -> Point:
    """The point `reach` pixels from `centre` in a hex direction, which may be fractional."""
    offset = cmath.rect(reach, -direction * math.pi / 3)
    return centre[0] + offset.real, centre[1] + offset.imag


def _hex(column: int, row: int) -> Hex:
    return 2 * column + 1 + row % 2, 3 * row + 2


def _in_tiles(point: complex) -> complex:
    return complex(point.real / 2, point.imag / 3 * _ROW)


def _hexes(rows: Sequence[str], signs: str) -> set[Hex]:
    return {_hex(x, y) for y, line in enumerate(rows) for x, sign in enumerate(line) if sign in signs}


def _widened(hexes: set[Hex]) -> set[Hex]:
    return hexes | {(x + across, y + down) for x, y in hexes for across, down in _BEYOND}


def _outlines(hexes: set[Hex], origin: complex) -> list[Loop]:
    edges = [
        (
            complex(x, y) + complex(*_CORNERS[side]),
            complex(x, y) + complex(*_CORNERS[(side + 1) % DIRECTIONS]),
        )
        for x, y in sorted(hexes)
        for side, (across, down) in enumerate(_BEYOND)
        if (x + across, y + down) not in hexes
    ]
    return [[origin + _in_tiles(point) for point in loop] for loop in loops(edges)]


def draw_hull(canvas: Canvas, centre: Point, heading: int, length: float, sail: int, colour: str) -> None:
    """Draw a ship from above. The more `sail` is set, the wider and fuller it is."""
    turn, middle = cmath.rect(length, -heading * math.pi / 3), complex(*centre)
    canvas.polygon(rings([[middle + turn * point for point in _HULL]])[0], colour, NIGHT)
    if sail:
        spar = [step / 3 for step in range(-3, 4)]
        belly = [complex(0.42 + (0.2 + 0.04 * sail) * (1 - at * at), at * (0.45 + 0.1 * sail)) for at in spar]
        canvas.polygon(rings([[middle + turn * point for point in belly]])[0], TEXT, NIGHT)


class Sea:
    """Where a board's tiles lie in a box, and the parts of its picture that seldom change."""

    def __init__(self, rows: tuple[str, ...], width: float, height: float) -> None:
        if max(len(rows), *map(len, rows)) > MAX_SIDE:
            raise ValueError(f"a board is past the limit of {MAX_SIDE} tiles a side")
        self.rows, self.width, self.height = rows, width, height
        across, down = len(rows[0]) + 0.5, (len(rows) + 1 / 3) * _ROW
        self.size = min(width / across, height / down, 64)
        self._origin = complex(width / self.size - across, height / self.size - down) / 2
        self._water, self._zones = _hexes(rows, "."), {}
        self.ground = self._ground()

    def centre(self, position: Sequence[int]) -> Point:
        """The pixel at the middle of the tile at a column and row."""
        return self._at(_hex(*position))

    def _at(self, point: Hex) -> Point:
        at = (self._origin + _in_tiles(complex(*point))) * self.size
        return at.real, at.imag

    def _ground(self) -> Canvas:
        layer, land = Canvas(self.width, self.height, None), _hexes(self.rows, "#")
        board = self._water | land
        edge = rings(_outlines(board, self._origin), self.size)
        layer.box((0, 0), self.width, self.height, blend(NIGHT, SEA, 0.2), 6)
        layer.area(edge, SEA)
        grid = ([self._at((x + across, y + down)) for across, down in _CORNERS[:4]] for x, y in sorted(board))
        layer.lines(grid, blend(SEA, TEXT, 0.07))
        layer.outline(edge, blend(SEA, TEXT, 0.2))
        shelves = _outlines(_widened(land) & board, self._origin)
        draw_islands(layer, _outlines(land, self._origin), shelves, self.size)
        return layer

    def zone(self, position: Sequence[int], radius: int, colour: str) -> Canvas:
        """A layer with the water within `radius` of a tile tinted."""
        if radius > MAX_SIDE:
            raise ValueError("a zone is wider than any board")
        if (key := (*position, radius, colour)) not in self._zones:
            near = {_hex(*position)}
            for _ in range(radius):
                near = _widened(near)
            edge = rings(_outlines(near & self._water, self._origin), self.size)
            layer = self._zones[key] = Canvas(self.width, self.height, None)
            layer.area(edge, f"{colour}26")
            layer.outline(edge, blend(SEA, colour, 0.6))
        return self._zones[key]

    def open_water(self) -> Iterable[Point]:
        """The centres of a sparse pattern of tiles with water all around."""
        for row in range(1, len(self.rows), 4):
            for column in range(1 + row // 4 % 2 * 2, len(self.rows[0]), 5):
                if _widened({_hex(column, row)}) <= self._water:
                    yield self.centre((column, row))


@lru_cache(maxsize=16)
def _sea(rows: tuple[str, ...], width: float, height: float) -> Sea:
    return Sea(rows, width, height)


@lru_cache(maxsize=16)
def _gusts(sea: Sea, direction: int) -> Canvas:
    """Faint arrows that fly with a wind from `direction`."""
    layer, reach, strokes = Canvas(sea.width, sea.height, None), sea.size * 0.5, []
    for centre in sea.open_water():
        tip = toward(centre, direction, -reach)
        strokes += [[toward(centre, direction, reach), tip]]
        strokes += [[toward(tip, direction - 0.5, 6), tip, toward(tip, direction + 0.5, 6)]]
    layer.lines(strokes, blend(SEA, TEXT, 0.24), 1.5)
    return layer


class SeaPicture:
    """One moment on a sea, drawn into `room` of a canvas. Its methods take tiles as column and row."""

    def __init__(self, canvas: Canvas, room: Rect, rows: Sequence[str], wind: int) -> None:
        self.sea = _sea(tuple(rows), room.width, room.height)
        self.canvas = Canvas(room.width, room.height, None)
        self.canvas.place(self.sea.ground)
        self.canvas.place(_gusts(self.sea, wind))
        canvas.place(self.canvas, room.corner)

    def zone(self, position: Sequence[int], radius: int, colour: str) -> None:
        """Tint the water within `radius` of a tile."""
        self.canvas.place(self.sea.zone(position, radius, colour))

    def leg(self, start: Sequence[int], end: Sequence[int], colour: str) -> None:
        """Draw a dashed line between two tiles."""
        self.canvas.dashes(self.sea.centre(start), self.sea.centre(end), colour, 1.5)

    def mark(self, position: Sequence[int], label: str, colour: str, name: str = "") -> None:
        """Draw a badge with a label on a tile, and any name beside it."""
        (x, y), radius = self.sea.centre(position), max(min(self.sea.size * 0.45, 14), 8)
        badge(self.canvas, (x, y), label, colour, radius)
        below = y + radius + 20 < self.canvas.height
        at = min(max(x, 34), self.canvas.width - 34), y + (radius + 10) * (1 if below else -1)
        self.canvas.text(at, name, 12, TEXT, "mm", NIGHT)

    def ship(self, ship: dict[str, Any], label: str, colour: str) -> None:
        """Draw a ship's view, with a dot for each move that is left and a wake as long as its inertia."""
        centre, heading, size = self.sea.centre(ship["position"]), ship["heading"], self.sea.size
        length = max(min(size * 0.85, 30), 15)
        for move in range(1, ship["speed"] + 1):
            self.canvas.circle(toward(centre, heading, move * size), 2.5, colour)
        if ship["inertia"]:
            stern, reach = toward(centre, heading, -0.6 * length), length * (0.7 + ship["inertia"] / 5)
            wake = [
                toward(stern, heading + side, -out * reach) for side, out in ((-0.3, 1), (0, 0.6), (0.3, 1))
            ]
            self.canvas.polygon([centre, *wake], "#ffffff38")
        draw_hull(self.canvas, centre, heading, length, ship["sail"], colour)
        self.canvas.text(toward(centre, heading, -0.2 * length), label, 12, NIGHT, "mm")
