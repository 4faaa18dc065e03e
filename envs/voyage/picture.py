"""The `rgb_array` frame: the board, the chart and the ship above, and the scene and the clues below."""

import textwrap

import numpy as np

from ..core import View
from ..core.canvas import DANGER, GOLD, MUTED, NIGHT, PANEL, SEAT_COLOURS, TEXT, Canvas, Point
from ..sailing.picture import Sea, draw_ship_board, draw_wind
from ..sectors.names import spaced
from ..sectors.picture import draw_chart, draw_scene, draw_ship
from .text import SIGNS, clue_words, foe_lines, is_refused, port_words, refusal_lines

WIDTH, HEIGHT = 1280, 668
_GAP, _TOP, _UPPER, _LOWER = 12, 44, 400, 180
_SEA_WIDTH, _CHART_WIDTH, _SHIP_WIDTH = 556, 420, 256
_CHART_X = _SEA_WIDTH + 2 * _GAP
_SHIP_X = _CHART_X + _CHART_WIDTH + _GAP
_LOWER_Y = _TOP + _UPPER + _GAP
_ORANGE, _BLUE, _PINK, _GREEN = SEAT_COLOURS[:4]
_COLOURS = {
    "jump_point": TEXT,
    "station": _BLUE,
    "boon": _GREEN,
    "wreck": GOLD,
    "treasure": GOLD,
    "hazard": DANGER,
}


def _draw_sea(canvas: Canvas, view: View) -> None:
    sea = Sea(canvas, view["sea"]["board"], (_GAP, _TOP), _SEA_WIDTH, _UPPER)
    for place, position in view["sea"]["places"].items():
        sea.mark(position, SIGNS[place], 1, _COLOURS[place])
    for place, position in view["sea"]["places"].items():
        x, y = sea.centre(position)
        canvas.circle((x, y), max(sea.size * 0.45, 7), _COLOURS[place])
        canvas.text((x, y), SIGNS[place], 12, NIGHT, "mm")
        canvas.text((x, y + 21), spaced(place), 11, TEXT, "mm")
    for ship, label, colour in zip(view["ships"], "CR", (_ORANGE, _PINK), strict=False):
        sea.ship(ship, label, colour)
    canvas.box((_CHART_X - _GAP, 0), WIDTH, HEIGHT, NIGHT)  # Over any wake that runs off the board.
    canvas.box((0, _TOP + _UPPER), WIDTH, HEIGHT, NIGHT)


def _draw_chart(canvas: Canvas, view: View) -> None:
    at = draw_chart(canvas, view, (_CHART_X, _TOP), _CHART_WIDTH, _UPPER)
    clued = {clue["sector"] for clue in view["clues"]}
    for sector in view["sectors"]:
        (x, y), port = at[sector["number"]], sector["port"]
        if sector["number"] in clued:
            canvas.text((x + 17, y - 9), "X", 15, GOLD, "mm")
        if port["kind"] != "none":
            sign = "closed" if not port["friendly"] else "city" if port["kind"] == "city" else ""
            canvas.text(
                (x, y - (21 if sector["number"] == view["here"] else 15)),
                sign,
                10,
                _GREEN if port["friendly"] else DANGER,
                "mm",
            )


def _draw_lines(canvas: Canvas, corner: Point, title: str, lines: list[str], letters: int) -> None:
    canvas.text((corner[0] + 12, corner[1] + 16), title, 13, GOLD)
    wrapped = [part for line in lines for part in textwrap.wrap(line, letters, subsequent_indent="    ")]
    for number, line in enumerate(wrapped[:9]):
        canvas.text((corner[0] + 12, corner[1] + 37 + 16 * number), line, 12)


def _draw_helm(canvas: Canvas, view: View) -> None:
    ship, sea = view["ships"][min(view["on_turn"], len(view["ships"]) - 1)], view["sea"]
    draw_ship_board(canvas, ship, (2 * _GAP, _LOWER_Y + 30), 260, _PINK if view["on_turn"] else _ORANGE)
    title = f"Round {sea['round']} of {sea['rounds_per_day']} today"
    _draw_lines(canvas, (300, _LOWER_Y), title, [f"Course: {spaced(ship['course'])}", *foe_lines(view)], 42)


def _draw_scene(canvas: Canvas, view: View) -> None:
    corner = _GAP, _LOWER_Y
    canvas.box(corner, _SEA_WIDTH, _LOWER, PANEL, 8)
    if view["ending"] == "playing" and view["phase"] == "sea":
        _draw_helm(canvas, view)
    elif view["ending"] == "playing" and is_refused(view):
        _draw_lines(canvas, corner, port_words(view), refusal_lines(view), 90)
    else:
        draw_scene(canvas, view, corner, _SEA_WIDTH)


def picture(view: View) -> np.ndarray:
    canvas, world = Canvas(WIDTH, HEIGHT), view["world"]
    _draw_sea(canvas, view)
    _draw_chart(canvas, view)
    _draw_scene(canvas, view)
    draw_ship(canvas, view, (_SHIP_X, _TOP), _SHIP_WIDTH)
    draw_wind(canvas, view["sea"]["wind"], (_SHIP_X, _TOP + 250 + _GAP), _SHIP_WIDTH)
    canvas.text((_SHIP_X + 12, _TOP + _UPPER - 9), f"{view['credits']:,} credits", 14)
    canvas.box((_CHART_X, _LOWER_Y), _CHART_WIDTH, _LOWER, PANEL, 8)
    held = [clue_words(clue) for clue in view["clues"]] + [f"Aboard: {item}" for item in view["items"]]
    _draw_lines(
        canvas,
        (_CHART_X, _LOWER_Y),
        "Clues (X on the chart) and items",
        held or ["None yet. Ask around in a friendly city."],
        68,
    )
    canvas.box((_SHIP_X, _LOWER_Y), _SHIP_WIDTH, _LOWER, PANEL, 8)
    standings = [
        f"{name}: {value:+g}" + ("" if value >= view["friendly_at"] else ", closed")
        for name, value in world["standing"].items()
    ]
    _draw_lines(canvas, (_SHIP_X, _LOWER_Y), "Standing", standings, 40)
    canvas.text((_GAP, 22), f"{view['place']}, day {view['day']} of {view['days']}", 18)
    canvas.text((_CHART_X - _GAP, 24), port_words(view), 13, MUTED, "rm")
    canvas.text((_CHART_X, 24), f"A captain of {world['faction']}, in {world['name']}", 13, MUTED)
    last = spaced(view["last_actions"][0] or "none")
    canvas.text((WIDTH - _GAP, 24), f"Step {view['step']}. Last action: {last}", 12, TEXT, "rm")
    canvas.text(
        (_GAP, HEIGHT - 16), textwrap.shorten("  ".join(view["log"][-2:]), 210, placeholder=" ..."), 12, MUTED
    )
    return canvas.frame()
