"""The `rgb_array` frame: the sea on the left, the wind and the ships' boards on the right."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

from ...core import View
from ...core.canvas import GOLD, LINE, MUTED, NIGHT, SEA, SEAT_COLOURS, TEXT, Canvas, Drawn, blend
from ...core.canvas.shapes import Point
from ...core.canvas.sheet import Key, Rect, badge, board_panel, on_card, panel, sheet, title_card
from ...core.hexgrid.hexes import DIRECTIONS, hex_distance, points_between, tile_at
from ..state import MAX_SHIPS
from .sea_picture import SeaPicture, draw_hull, toward
from .text import BARS, ship_status
from .view import direction_name, ship_letter

WIND_HEIGHT = 148
_BOARD_HEIGHT, _BRIEF_HEIGHT, _NARROW_SEA_HEIGHT = 204, 68, 340
_PASSED = blend(SEA, MUTED, 0.7)


def _moves(canvas: Canvas, at: Point) -> None:
    for across in (-6, 0, 6):
        canvas.circle((at[0] + across, at[1]), 2, TEXT)


SEA_KEY: Key = (
    ("ship", lambda canvas, at: draw_hull(canvas, (at[0] - 2, at[1]), 0, 10, 3, MUTED)),
    ("tiles still to sail", _moves),
    ("wind", lambda canvas, at: canvas.arrow((at[0] - 8, at[1]), (at[0] + 8, at[1]), MUTED, 1.5)),
    ("course", lambda canvas, at: canvas.dashes((at[0] - 8, at[1]), (at[0] + 8, at[1]), GOLD, 1.5)),
)
_KEY: Key = (
    *SEA_KEY,
    ("next mark", lambda canvas, at: canvas.circle(at, 7, GOLD)),
    ("later mark", lambda canvas, at: canvas.circle(at, 7, TEXT)),
    ("passed mark", lambda canvas, at: canvas.circle(at, 7, _PASSED)),
)


def draw_wind(canvas: Canvas, wind: dict[str, Any], corner: Point) -> None:
    """Draw the wind as a compass with the multiplier for each heading, in 270 by 108 pixels."""
    centre, x = (corner[0] + 52, corner[1] + 52), corner[0] + 124
    canvas.circle(centre, 34, NIGHT, LINE)
    for side in range(DIRECTIONS):
        strength = wind["multipliers"][points_between(side, wind["direction"])]
        canvas.line([toward(centre, side, 29), toward(centre, side, 34)], MUTED)
        canvas.text(toward(centre, side, 46), f"x{strength}", 12, TEXT if strength else MUTED, "mm")
    for direction, colour, weight in ((wind["forecast"], GOLD, 1.5), (wind["direction"], TEXT, 3)):
        canvas.arrow(toward(centre, direction, 25), toward(centre, direction, -26), colour, weight)
    shifts = wind["forecast"] != wind["direction"]
    later = f"Next: {direction_name(wind['forecast'])}" if shifts else "Holding"
    canvas.text((x, corner[1] + 20), f"From the {direction_name(wind['direction'])}", 15)
    canvas.text((x, corner[1] + 42), later, 13, GOLD if shifts else MUTED)
    canvas.text((x, corner[1] + 72), "The ring is what each sail", 11, MUTED)
    canvas.text((x, corner[1] + 87), "gives on each heading.", 11, MUTED)


def draw_ship_board(canvas: Canvas, ship: dict[str, Any], corner: Point, width: float, colour: str) -> None:
    """Draw a ship's sail, turns, CP, hull, speed and inertia as seven bars, each 20 pixels high."""
    for line, (key, label, top) in enumerate(BARS):
        y = corner[1] + 10 + 20 * line
        canvas.text((corner[0], y), label, 12, MUTED)
        canvas.text((corner[0] + 96, y), str(ship[key]), 12, TEXT, "rm")
        canvas.pips((corner[0] + 104, y - 4), (width - 104) * top / 15, ship[key], top, colour)


def _mark_colour(view: View, index: int) -> str:
    passed = view["ships"][view["on_turn"]]["marks_passed"]
    return GOLD if index == passed else TEXT if index > passed else _PASSED


def _legs(view: View) -> list[tuple[list[int], list[int]]]:
    """What the ship on turn has still to sail, as the crow flies."""
    ship = view["ships"][view["on_turn"]]
    return list(pairwise([ship["position"], *view["marks"][ship["marks_passed"] :]]))


def _draw_sea(view: View, canvas: Canvas, room: Rect) -> None:
    sea = SeaPicture(canvas, board_panel(canvas, room, _KEY), view["board"], view["wind"]["direction"])
    for index, mark in enumerate(view["marks"]):
        sea.zone(mark, view["mark_radius"], _mark_colour(view, index))
    for number, (start, end) in enumerate(_legs(view)):
        sea.leg(start, end, blend(SEA, TEXT, 0.4) if number else blend(SEA, GOLD, 0.8))
    for index, mark in enumerate(view["marks"]):
        sea.mark(mark, str(index + 1), _mark_colour(view, index))
    for seat, ship in enumerate(view["ships"]):
        if ship["racing"] or seat == view["on_turn"]:
            sea.ship(ship, ship_letter(seat), SEAT_COLOURS[seat])


def _draw_ship_panel(view: View, seat: int, canvas: Canvas, room: Rect) -> None:
    """The ship on turn gets its bars, and the others a line."""
    ship, colour = view["ships"][seat], SEAT_COLOURS[seat]
    inner = panel(canvas, room, f"Ship {ship_letter(seat)}", ship_status(view, seat), colour, TEXT)
    if seat == view["on_turn"]:
        draw_ship_board(canvas, ship, inner.corner, inner.width, colour)
        last = (view["last_actions"][seat] or "none").replace("_", " ")
        canvas.text((inner.x, inner.y + 154), "Last action", 12, MUTED)
        canvas.text((inner.x + 104, inner.y + 154), last, 12)
        return
    brief = (
        ("sail", "Sail", 0),
        ("crew_points", "Crew points", 50),
        ("hull", "Hull", 154),
        ("inertia", "Inertia", 214),
    )
    for key, label, across in brief:
        canvas.text((inner.x + across, inner.y + 14), f"{label} {ship[key]}", 12, MUTED)


def _draw_course(view: View, canvas: Canvas, room: Rect) -> None:
    inner, legs = panel(canvas, room, "Course", "as the crow flies"), _legs(view)
    lengths = [hex_distance(tile_at(*start), tile_at(*end)) for start, end in legs]
    words = [
        f"{tiles} tile{'s' * (tiles != 1)} {'on' if leg else 'away'}" for leg, tiles in enumerate(lengths)
    ]
    words = ["passed"] * (len(view["marks"]) - len(legs)) + words
    rows = max(min(int(inner.height // 24), len(words)), 1)
    columns = -(-len(words) // rows)
    for index, text in enumerate(words):
        x, y = inner.x + index // rows * inner.width / columns, inner.y + 14 + index % rows * 24
        badge(canvas, (x + 9, y), str(index + 1), _mark_colour(view, index))
        canvas.text((x + 26, y), text, 12, MUTED if text == "passed" else TEXT)


def _draw_wind_panel(view: View, canvas: Canvas, room: Rect) -> None:
    draw_wind(canvas, view["wind"], panel(canvas, room, "Wind").corner)


def _side_panels(view: View) -> list[tuple[float, Callable[[Canvas, Rect], None]]]:
    """The wind and the ships, each with its height."""
    ships = [
        (_BOARD_HEIGHT if seat == view["on_turn"] else _BRIEF_HEIGHT, partial(_draw_ship_panel, view, seat))
        for seat in range(len(view["ships"]))
    ]
    return [(WIND_HEIGHT, partial(_draw_wind_panel, view)), *ships]


def _title(view: View) -> str:
    return f"Round {view['round']} of {view['round_limit']}"


def _draw(view: View) -> Canvas:
    canvas, board, side = sheet(view, _title(view), f"Seed {view['seed']}, step {view['step']}")
    _draw_sea(view, canvas, board)
    for height, draw in _side_panels(view):
        room, side = side.split_down(height)
        draw(canvas, room)
    if side.height > 2 * _BRIEF_HEIGHT:
        _draw_course(view, canvas, side)
    return canvas


def _narrow(view: View) -> list[Canvas]:
    sea, room = title_card(_title(view), _NARROW_SEA_HEIGHT)
    _draw_sea(view, sea, room)
    course = on_card(44 + 24 * len(view["marks"]), partial(_draw_course, view))
    return [sea, *(on_card(height, draw) for height, draw in _side_panels(view)), course]


picture = Drawn(_draw, "".join(map(ship_letter, range(MAX_SHIPS))), narrow=_narrow)
