"""The `rgb_array` frame: the sea on the left, the wind and the ships' boards on the right."""

import cmath
import math
from typing import Any

import numpy as np

from ..core import View
from ..core.canvas import (
    GOLD,
    LAND,
    LINE,
    MUTED,
    NIGHT,
    PANEL,
    SEA,
    SEAT_COLOURS,
    SHALLOWS,
    TEXT,
    Canvas,
    Point,
)
from ..core.hexes import DIRECTIONS, hex_distance, points_between, tile_at
from .text import BARS, ship_status, wind_sentence
from .view import ship_letter

WIDTH, HEIGHT = 880, 560
_SEA_WIDTH, _SEA_HEIGHT, _GAP = 590, 506, 12
_PANEL_X = _SEA_WIDTH + 2 * _GAP
_PANEL_WIDTH = WIDTH - _PANEL_X - _GAP


def toward(centre: Point, direction: float, reach: float) -> Point:
    offset = cmath.rect(reach, -direction * math.pi / 3)
    return centre[0] + offset.real, centre[1] + offset.imag


class Sea:
    """A hex board drawn to fit a box, and things placed on it."""

    def __init__(self, canvas: Canvas, rows: list[str], corner: Point, width: float, height: float) -> None:
        self.canvas, self.rows = canvas, rows
        across, down = len(rows[0]) + 0.5, (len(rows) + 1 / 3) * math.sqrt(3) / 2
        self.size = min(width / across, height / down, 48)
        self.corner = (
            corner[0] + (width - across * self.size) / 2,
            corner[1] + (height - down * self.size) / 2,
        )
        for row, line in enumerate(rows):
            for column, tile in enumerate(line):
                self.fill([column, row], LAND if tile == "#" else SEA)

    def centre(self, position: list[int]) -> Point:
        column, row = position
        across, down = column + 0.5 + row % 2 / 2, (row + 2 / 3) * math.sqrt(3) / 2
        return self.corner[0] + across * self.size, self.corner[1] + down * self.size

    def fill(self, position: list[int], colour: str) -> None:
        centre, reach = self.centre(position), self.size / math.sqrt(3) - 0.6
        self.canvas.polygon([toward(centre, side + 0.5, reach) for side in range(DIRECTIONS)], colour)

    def mark(self, position: list[int], label: str, radius: int, colour: str) -> None:
        for row, line in enumerate(self.rows):
            for column, tile in enumerate(line):
                if tile != "#" and hex_distance(tile_at(column, row), tile_at(*position)) <= radius:
                    self.fill([column, row], SHALLOWS)
        self.canvas.circle(self.centre(position), max(self.size * 0.45, 7), colour)
        self.canvas.text(self.centre(position), label, 12, NIGHT, "mm")

    def ship(self, ship: dict[str, Any], label: str, colour: str) -> None:
        centre, heading, length = self.centre(ship["position"]), ship["heading"], max(self.size * 0.75, 12)
        for move in range(1, ship["speed"] + 1):
            dot = toward(centre, heading, move * self.size)
            if 0 < dot[0] - self.corner[0] < len(self.rows[0]) * self.size and self.corner[1] < dot[1]:
                self.canvas.circle(dot, 2, colour)
        outline = ((0, 1.1), (0.9, 0.62), (2.5, 0.85), (-2.5, 0.85), (-0.9, 0.62))
        self.canvas.polygon(
            [toward(centre, heading + at, out * length) for at, out in outline], colour, NIGHT
        )
        self.canvas.text(centre, label, 11, NIGHT, "mm")


def draw_wind(canvas: Canvas, wind: dict[str, Any], corner: Point, width: float) -> None:
    """A compass with the multiplier for each heading around it. It is 112 high."""
    canvas.box(corner, width, 112, PANEL, 8)
    centre = corner[0] + 60, corner[1] + 56
    canvas.circle(centre, 32, None, LINE)
    for side in range(DIRECTIONS):
        strength = wind["multipliers"][points_between(side, wind["direction"])]
        canvas.text(toward(centre, side, 44), str(strength), 13, TEXT if strength else MUTED, "mm")
    for direction, colour, weight in ((wind["forecast"], GOLD, 1.5), (wind["direction"], TEXT, 3)):
        canvas.arrow(toward(centre, direction, 27), toward(centre, direction, -27), colour, weight)
    now, later = wind_sentence(wind).removeprefix("Wind from the ").split(", ")
    lines = (
        ("Wind from the", 13, MUTED),
        (now, 16, TEXT),
        (later, 13, GOLD),
        ("ring: wind by heading", 11, MUTED),
    )
    for line, (words, size, colour) in enumerate(lines):
        canvas.text((corner[0] + 124, corner[1] + 24 + 21 * line), words, size, colour)


def draw_ship_board(canvas: Canvas, ship: dict[str, Any], corner: Point, width: float, colour: str) -> None:
    """The six parts of a ship's board, at 20 a line for seven lines."""
    for line, (key, label, top) in enumerate(BARS):
        y = corner[1] + 20 * line
        canvas.text((corner[0], y), label, 12, MUTED)
        canvas.text((corner[0] + 92, y), str(ship[key]), 12, TEXT, "rm")
        canvas.pips((corner[0] + 100, y - 4), (width - 100) * top / 15, ship[key], top, colour)


def _draw_ship_panel(canvas: Canvas, view: View, seat: int, top: float) -> float:
    """The ship on turn gets its bars, and the others a line. Returns the height used."""
    ship, colour, x = view["ships"][seat], SEAT_COLOURS[seat], _PANEL_X + 12
    height = 200 if seat == view["on_turn"] else 54
    canvas.box((_PANEL_X, top), _PANEL_WIDTH, height, PANEL, 8)
    canvas.text((x, top + 17), f"Ship {ship_letter(seat)}", 15, colour)
    canvas.text((x + _PANEL_WIDTH - 24, top + 17), ship_status(view, seat), 12, TEXT, "rm")
    if seat == view["on_turn"]:
        draw_ship_board(canvas, ship, (x, top + 42), _PANEL_WIDTH - 24, colour)
        last = (view["last_actions"][seat] or "none").replace("_", " ")
        canvas.text((x, top + 184), f"Last action: {last}", 12, TEXT)
    else:
        brief = "sail {sail}   CP {crew_points}   hull {hull}   inertia {inertia}".format(**ship)
        canvas.text((x, top + 38), brief, 12, MUTED)
    return height + 8


def picture(view: View) -> np.ndarray:
    canvas = Canvas(WIDTH, HEIGHT)
    sea = Sea(canvas, view["board"], (_GAP, _GAP), _SEA_WIDTH, _SEA_HEIGHT)
    passed = view["ships"][view["on_turn"]]["marks_passed"]
    for index, mark in enumerate(view["marks"]):
        colour = GOLD if index == passed else TEXT if index > passed else MUTED
        sea.mark(mark, str(index + 1), view["mark_radius"], colour)
    for seat, ship in enumerate(view["ships"]):
        if ship["racing"] or seat == view["on_turn"]:
            sea.ship(ship, ship_letter(seat), SEAT_COLOURS[seat])
    canvas.box((0, _SEA_HEIGHT + _GAP + 2), WIDTH, HEIGHT, NIGHT)
    canvas.box((_PANEL_X - _GAP + 2, 0), WIDTH, HEIGHT, NIGHT)
    canvas.text((_GAP, HEIGHT - 20), "  ".join(view["log"][-2:]), 12, MUTED)
    canvas.text((_PANEL_X, 24), f"Round {view['round']} of {view['round_limit']}", 18)
    draw_wind(canvas, view["wind"], (_PANEL_X, 44), _PANEL_WIDTH)
    top = 164.0
    for seat in range(len(view["ships"])):
        top += _draw_ship_panel(canvas, view, seat, top)
    return canvas.frame()
