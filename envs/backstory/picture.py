"""The `rgb_array` frame: the map on the left, the factions and their relationships on the right."""

from collections.abc import Callable

import numpy as np

from ..core import View
from ..core.canvas import (
    DANGER,
    GOLD,
    LAND,
    LINE,
    MUTED,
    NIGHT,
    PANEL,
    SEA,
    SEAT_COLOURS,
    TEXT,
    Canvas,
    Point,
)
from .names import capital
from .state import BEST
from .text import faction_status, headline

WIDTH, HEIGHT = 1040, 624
_MAP_WIDTH, _MAP_HEIGHT, _GAP, _TOP = 720, 480, 12, 44
_PANEL_X = _MAP_WIDTH + 2 * _GAP
_PANEL_WIDTH = WIDTH - _PANEL_X - _GAP
_BLACK_FLAG = "#08080c"
_LIKING = SEAT_COLOURS[1]

Icon = Callable[[Canvas, Point, float, str], None]


def _colour(sign: str) -> str:
    if sign.isdigit():
        return SEAT_COLOURS[int(sign)]
    return MUTED if sign == "." else _BLACK_FLAG


def _shape(canvas: Canvas, centre: Point, size: float, corners: list[Point], colour: str) -> None:
    points = [(centre[0] + across * size, centre[1] + down * size) for across, down in corners]
    canvas.polygon(points, colour, TEXT if colour == _BLACK_FLAG else NIGHT)


def _ship(canvas: Canvas, centre: Point, size: float, colour: str) -> None:
    _shape(canvas, centre, size, [(-0.6, 0.15), (0.6, 0.15), (0.35, 0.52), (-0.35, 0.52)], colour)
    _shape(canvas, centre, size, [(-0.35, 0.1), (0.05, -0.68), (0.45, 0.1)], colour)


def _city(canvas: Canvas, centre: Point, size: float, colour: str) -> None:
    battlements = [(-0.5, -0.5), (-0.17, -0.5), (-0.17, -0.2), (0.17, -0.2), (0.17, -0.5), (0.5, -0.5)]
    _shape(canvas, centre, size, [*battlements, (0.5, 0.5), (-0.5, 0.5)], colour)


def _dock(canvas: Canvas, centre: Point, size: float, colour: str) -> None:
    canvas.circle(centre, size * 0.38, colour, TEXT if colour == _BLACK_FLAG else NIGHT)


def _cross(canvas: Canvas, centre: Point, size: float, colour: str, width: float = 1) -> None:
    (x, y), arm = centre, size * 0.24
    canvas.line([(x - arm, y - arm), (x + arm, y + arm)], colour, width)
    canvas.line([(x - arm, y + arm), (x + arm, y - arm)], colour, width)


def _treasure(canvas: Canvas, centre: Point, size: float, colour: str) -> None:
    canvas.circle(centre, size * 0.42, NIGHT)
    _cross(canvas, centre, size, colour, 2)


def _monster(canvas: Canvas, centre: Point, size: float, colour: str) -> None:
    coils = [
        (centre[0] + size * step / 6, centre[1] + size * 0.35 * np.sin(step * 1.3)) for step in range(-4, 5)
    ]
    canvas.line(coils, colour, 2.5)
    canvas.circle(coils[-1], size * 0.2, colour)


_LEGEND: tuple[tuple[str, Icon, str], ...] = (
    ("city", _city, TEXT),
    ("dock", _dock, TEXT),
    ("ship", _ship, TEXT),
    ("pirates", _ship, _BLACK_FLAG),
    ("monster", _monster, DANGER),
    ("wreck", _cross, MUTED),
    ("treasure", _treasure, GOLD),
)


def _draw_territory(canvas: Canvas, view: View, size: float) -> None:
    owners, rows, columns = view["owners"], len(view["land"]), len(view["land"][0])
    canvas.box((_GAP, _TOP), columns * size, rows * size, SEA)
    edges = []
    for row, column in np.ndindex(rows, columns):
        x, y, sign = _GAP + column * size, _TOP + row * size, owners[row][column]
        if view["land"][row][column] == "#":
            canvas.box((x, y), size - 0.5, size - 0.5, LAND)
        elif sign != ".":  # Over the night and not the sea, whose blue would turn warm colours to mud.
            canvas.box((x, y), size - 0.5, size - 0.5, NIGHT)
            canvas.box((x, y), size - 0.5, size - 0.5, _colour(sign) + ("80" if sign.isdigit() else "ff"))
        left, right, top, bottom = x + 0.75, x + size - 1.25, y + 0.75, y + size - 1.25
        sides = {
            (0, -1): [(x, top), (x + size, top)],
            (0, 1): [(x, bottom), (x + size, bottom)],
            (-1, 0): [(left, y), (left, y + size)],
            (1, 0): [(right, y), (right, y + size)],
        }
        for (across, down), edge in sides.items():
            if sign not in (".", owners[(row + down) % rows][(column + across) % columns]):
                edges.append((edge, _colour(sign)))
    for edge, colour in edges:
        canvas.line(edge, colour, 1.5)


def _draw_map(canvas: Canvas, view: View) -> None:
    size = min(_MAP_WIDTH // len(view["land"][0]), _MAP_HEIGHT // len(view["land"]))
    _draw_territory(canvas, view, size)
    things: list[tuple[Icon, list[int], str]] = [(_cross, at, MUTED) for at in view["wrecks"]]
    things += [(_treasure, at, GOLD) for at in view["treasures"]]
    for port in view["ports"]:
        column, row = port["position"]
        things.append(
            (_city if port["kind"] == "city" else _dock, [column, row], _colour(view["owners"][row][column]))
        )
    for ship in view["ships"]:
        icon, colour = (_monster, DANGER) if ship["owner"] == "monster" else (_ship, _colour(ship["owner"]))
        things.append((icon, ship["position"], colour))
    for icon, (column, row), colour in things:
        icon(canvas, (_GAP + (column + 0.5) * size, _TOP + (row + 0.5) * size), size, colour)
    for faction in view["factions"]:
        if faction["tiles"]:
            column, row = _heartland(view, faction["sign"])
            _badge(canvas, (_GAP + (column + 0.5) * size, _TOP + (row + 0.5) * size), faction["sign"])


def _heartland(view: View, sign: str) -> tuple[int, int]:
    """A tile deep in a faction's territory, clear of land and ships if it can be, for its number."""
    own = np.array([list(row) for row in view["owners"]]) == sign
    depth = sum(np.roll(own, (down - 2, across - 2), (0, 1)).astype(int) for down, across in np.ndindex(5, 5))
    clear = np.array([list(row) for row in view["land"]]) == "."
    for ship in view["ships"]:
        clear[ship["position"][1], ship["position"][0]] = False
    row, column = np.unravel_index(np.argmax(own * (1 + clear * depth)), own.shape)
    return int(column), int(row)


def _badge(canvas: Canvas, centre: Point, sign: str) -> None:
    canvas.box((centre[0] - 7, centre[1] - 7), 14, 14, NIGHT, 3)
    canvas.text(centre, sign, 12, _colour(sign), "mm")


def _draw_factions(canvas: Canvas, view: View) -> float:
    """Returns where the panel ends."""
    factions, x, right = view["factions"], _PANEL_X + 12, _PANEL_X + _PANEL_WIDTH - 12
    height = min(54, 312 // len(factions))
    canvas.box((_PANEL_X, _TOP), _PANEL_WIDTH, height * len(factions) + 6, PANEL, 8)
    for seat, faction in enumerate(factions):
        y, colour = _TOP + 14 + seat * height, SEAT_COLOURS[seat]
        canvas.text((x, y), f"{seat}  {faction['name']}", 14, colour)
        canvas.text(
            (right - 36, y), faction_status(view, seat), 11, DANGER if faction["side"] else TEXT, "rm"
        )
        canvas.text((right, y), f"{faction['share']:.0%}", 13, TEXT, "rm")
        counts = "ships {ships}   docks {docks}   cities {cities}   resources {resources:.0f}".format(
            **faction
        )
        canvas.text((x, y + 15), counts, 11, MUTED)
        canvas.box((x, y + 24), right - x, 2, LINE)
        canvas.box((x, y + 24), (right - x) * faction["share"], 2, colour)
    return _TOP + height * len(factions) + 14


def _draw_relations(canvas: Canvas, view: View, top: float) -> None:
    """Blue for liking and orange for dislike. Enemies in the war have a frame."""
    factions, height = view["factions"], HEIGHT - _GAP - top
    canvas.box((_PANEL_X, top), _PANEL_WIDTH, height, PANEL, 8)
    canvas.text((_PANEL_X + 12, top + 15), "Relationships", 13)
    canvas.text((_PANEL_X + _PANEL_WIDTH - 12, top + 15), "framed: enemies at war", 11, MUTED, "rm")
    across, down = min((_PANEL_WIDTH - 36) / len(factions), 56), min((height - 54) / len(factions), 40)
    for seat, other in np.ndindex(len(factions), len(factions)):
        x, y, value = _PANEL_X + 28 + other * across, top + 46 + seat * down, view["relations"][seat][other]
        if seat == other:
            canvas.text((_PANEL_X + 16, y + down / 2), str(seat), 12, SEAT_COLOURS[seat], "mm")
            canvas.text((x + across / 2, top + 36), str(seat), 12, SEAT_COLOURS[seat], "mm")
        elif "fallen" not in (view["endings"][seat], view["endings"][other]):
            if {factions[seat]["side"], factions[other]["side"]} == {1, 2}:
                canvas.box((x - 1, y - 1), across - 1, down - 1, TEXT, 4)
            canvas.box((x, y), across - 3, down - 3, NIGHT, 3)
            tint = f"{_LIKING if value > 0 else DANGER}{round(170 * abs(value) / BEST):02x}"
            canvas.box((x, y), across - 3, down - 3, tint, 3)
            canvas.text((x + across / 2 - 1, y + down / 2 - 1), f"{round(value, 1):g}", 11, TEXT, "mm")


def picture(view: View) -> np.ndarray:
    canvas = Canvas(WIDTH, HEIGHT)
    canvas.text((_GAP, 24), f"{capital(view['sea'])}, turn {view['turn']} of {view['turns']}", 18)
    canvas.text((_GAP + _MAP_WIDTH, 24), view["phase"], 13, MUTED, "rm")
    canvas.text((_PANEL_X, 24), headline(view), 18, DANGER if view["war"] else TEXT)
    _draw_map(canvas, view)
    y = _TOP + _MAP_HEIGHT + 16
    for place, (label, icon, colour) in enumerate(_LEGEND):
        icon(canvas, (_GAP + 8 + place * 88, y), 14, colour)
        canvas.text((_GAP + 22 + place * 88, y), label, 12, MUTED)
    for line, words in enumerate(view["log"][-3:]):
        canvas.text((_GAP, y + 26 + line * 18), words, 12, TEXT)
    _draw_relations(canvas, view, _draw_factions(canvas, view))
    return canvas.frame()
