"""The `rgb_array` frame: the chart on the left, the ship on the right, and the scene in hand below."""

import textwrap
from typing import Any

import numpy as np

from ..core import View
from ..core.canvas import DANGER, GOLD, LINE, MUTED, NIGHT, PANEL, SEAT_COLOURS, TEXT, Canvas, Point
from .kinds import FULL, MAX_HULL, SIDE
from .names import IMAGE_SIDE, spaced
from .text import choice_words, crew_moods

WIDTH, HEIGHT = 880, 608
_GAP, _CHART_WIDTH, _CHART_HEIGHT = 12, 580, 400
_PANEL_X = _CHART_WIDTH + 2 * _GAP
_PANEL_WIDTH = WIDTH - _PANEL_X - _GAP
_SCENE_Y, _SCENE_HEIGHT = _CHART_HEIGHT + 2 * _GAP, 136
_ORANGE, _BLUE, _PINK, _GREEN = SEAT_COLOURS[:4]
_LEAST_SPAN = 30  # Parsecs, so that a chart of few sectors is not blown up.


def _positions(view: View, corner: Point, width: float, height: float) -> dict[int, Point]:
    xs, ys = zip(*(sector["position"] for sector in view["sectors"]), strict=True)
    across = width / max(max(xs) - min(xs), _LEAST_SPAN)
    down = height / max(max(ys) - min(ys), _LEAST_SPAN * height / width)
    left = corner[0] + width / 2 - (max(xs) + min(xs)) / 2 * across
    top = corner[1] + height / 2 - (max(ys) + min(ys)) / 2 * down
    return {
        s["number"]: (left + s["position"][0] * across, top + s["position"][1] * down)
        for s in view["sectors"]
    }


def draw_chart(canvas: Canvas, view: View, corner: Point, width: float, height: float) -> dict[int, Point]:
    """Returns where each sector was drawn."""
    canvas.box(corner, width, height, PANEL, 8)
    at = _positions(view, (corner[0] + 44, corner[1] + 26), width - 88, height - 84)
    numbers = {route["sector"]: str(number) for number, route in enumerate(view["routes"], 1)}
    for route in view["routes"]:
        colour = LINE if route["fuel"] > view["hold"]["fuel"] else _BLUE if route["field"] == 1 else DANGER
        canvas.line([at[view["here"]], at[route["sector"]]], colour, 2 if route["field"] == 1 else 1)
    for sector in view["sectors"]:
        (x, y), here = at[sector["number"]], sector["number"] == view["here"]
        colour = GOLD if here else TEXT if sector["world"] else "#6f879e"
        if sector["station"]:
            canvas.box((x - 8, y - 8), 16, 16, colour, 3)
        else:
            canvas.circle((x, y), 7, colour)
        if here:
            canvas.circle((x, y), 14, None, GOLD)
        canvas.text((x, y), numbers.get(sector["number"], ""), 12, NIGHT, "mm")
        canvas.text((x, y + (23 if here else 17)), sector["name"], 11, GOLD if here else MUTED, "mm")
    key = (
        ("square: station", MUTED),
        ("white: visited", TEXT),
        ("full field", _BLUE),
        ("weak field", DANGER),
    )
    for index, (words, colour) in enumerate(key):
        canvas.text((corner[0] + 12 + 100 * index, corner[1] + height - 13), words, 11, colour)
    return at


def _gauge(
    canvas: Canvas, corner: Point, width: float, label: str, value: float, top: float, colour: str
) -> None:
    x, y = corner
    canvas.text((x, y), label, 12, MUTED)
    canvas.text((x + 92, y), f"{int(value):,}", 12, TEXT, "rm")
    canvas.box((x + 100, y - 4), width - 100, 9, LINE, 2)
    canvas.box((x + 100, y - 4), (width - 100) * min(value / top, 1), 9, colour, 2)


def draw_ship(canvas: Canvas, view: View, corner: Point, width: float) -> None:
    """Gauges, the hold and the upgrades. It is 250 high."""
    canvas.box(corner, width, 250, PANEL, 8)
    ship, crew, x, y = view["ship"], view["crew"], corner[0] + 12, corner[1] + 18
    gauges = (
        ("Worth", view["worth"], view["target"], GOLD),
        ("Hull", ship["hull"], MAX_HULL, _ORANGE),
        ("Shield", ship["shield"], FULL, _BLUE),
        ("Reactor", ship["charge"], ship["reactor"], _BLUE),
        ("Morale", crew["morale"], FULL, _GREEN),
        ("Sanity", crew["sanity"], FULL, _PINK),
        ("Hold", sum(view["hold"].values()), view["capacity"], MUTED),
    )
    for line, gauge in enumerate(gauges):
        _gauge(canvas, (x, y + 20 * line), width - 24, *gauge)
    for index, (good, units) in enumerate(view["hold"].items()):
        canvas.text((x + 57 * index, y + 143), str(units), 15)
        canvas.text((x + 57 * index, y + 159), good, 11, MUTED)
    fitted = ", ".join(f"{part}_{level}" for part, level in ship["levels"].items() if level)
    for line, words in enumerate(textwrap.wrap(fitted or "No upgrades", 46, max_lines=3)):
        canvas.text((x, y + 184 + 15 * line), spaced(words), 11, TEXT if fitted else MUTED)


def draw_crew(canvas: Canvas, crew: dict[str, Any], corner: Point, width: float) -> None:
    """It is 138 high."""
    canvas.box(corner, width, 138, PANEL, 8)
    x, y = corner[0] + 12, corner[1] + 16
    canvas.text((x, y), "Crew", 13)
    canvas.text((x + width - 24, y), ", ".join(crew_moods(crew)), 12, DANGER, "rm")
    for line, (role, member) in enumerate(crew["berths"].items(), 1):
        canvas.text((x, y + 18 * line), role, 12, MUTED)
        if member:
            canvas.text((x + 100, y + 18 * line), member["name"], 12)
            canvas.pips((x + width - 64, y + 18 * line - 4), 42, member["skill"], 3, _GREEN)


def draw_relic(canvas: Canvas, relic: dict[str, Any], corner: Point, remark: str) -> None:
    """Its ASCII image as squares, beside two lines. It is 30 high."""
    x, y = corner
    shades = dict(zip(sorted(set("".join(relic["image"])) - {" "}), (GOLD, _ORANGE), strict=False))
    for row, line in enumerate(relic["image"]):
        for column, sign in enumerate(line):
            canvas.box((x + 6 * column, y + 6 * row), 5, 5, shades.get(sign, NIGHT))
    curse = f", cursed: {relic['curse']}" if relic["curse"] else ""
    canvas.text((x + 6 * IMAGE_SIDE + 10, y + 7), f"{relic['name']}{remark}", 12)
    canvas.text((x + 6 * IMAGE_SIDE + 10, y + 23), f"{relic['buff']} +{relic['strength']}{curse}", 11, MUTED)


def draw_vault(canvas: Canvas, vault: list[Any], corner: Point, width: float) -> None:
    canvas.box(corner, width, _SCENE_HEIGHT, PANEL, 8)
    canvas.text((corner[0] + 12, corner[1] + 16), "Archeotech" if any(vault) else "No archeotech", 13)
    for place, relic in enumerate(filter(None, vault)):
        draw_relic(canvas, relic, (corner[0] + 12, corner[1] + 29 + 35 * place), "")


def _scene_rows(view: View) -> tuple[str, list[tuple[str, ...]]]:
    """The scene in hand as a title and a small table."""
    station, event, combat = view["station"], view["event"], view["combat"]
    if view["ending"] != "playing":
        return spaced(view["ending"]).capitalize(), [("Score", f"{view['score']:.2f}")]
    if combat:
        rows = [("Its hull", str(combat["hull"])), ("Its shield", f"{combat['shield']:.0f}%")]
        return f"Combat with a {combat['enemy']}", [*rows, ("Odds of fleeing", f"{combat['escape']:.0%}")]
    if event:
        return event["words"], [(choice["label"], choice_words(choice)) for choice in event["choices"]]
    if view["phase"] == "market":
        rows = [
            (name, f"{good['price']:.1f}, list price {good['list_price']:g}")
            for name, good in station["goods"].items()
        ]
        return f"Market of a {station['world']} world", rows
    if view["phase"] == "archeotech":
        return f"The dealer desires {station['desires']} pieces and scorns {station['scorns']} ones", []
    if view["phase"] == "crew":
        offered = [(role, member) for role, member in station["candidates"].items() if member]
        return "Recruits", [
            (role, "{name}, skill {skill}, for {price:,}".format(**one)) for role, one in offered
        ]
    return "Routes", [
        (
            f"{number}  {route['name']}" + (f", {route['world']} station" if route["station"] else ""),
            "{fuel} fuel, field {field:.0%}, hazard {hazard_odds:.0%}, boon {boon_odds:.0%}".format(**route)
            + (f", spice {route['spice']:.0f}" if route["station"] else ""),
        )
        for number, route in enumerate(view["routes"], 1)
    ]


def draw_grid(canvas: Canvas, combat: dict[str, Any], corner: Point, cell_size: float) -> None:
    for cell, (maybe, mark) in enumerate(zip(combat["possible"], combat["marks"], strict=True)):
        x, y = corner[0] + cell % SIDE * cell_size, corner[1] + cell // SIDE * cell_size
        canvas.box((x, y), cell_size - 3, cell_size - 3, _ORANGE if maybe else LINE, 3)
        sign = "?" if maybe else "" if mark == "untried" else mark
        canvas.text(
            (x + cell_size / 2 - 1.5, y + cell_size / 2 - 1.5), sign, 11, NIGHT if maybe else TEXT, "mm"
        )


def draw_scene(canvas: Canvas, view: View, corner: Point, width: float) -> None:
    canvas.box(corner, width, _SCENE_HEIGHT, PANEL, 8)
    (title, rows), x, y = _scene_rows(view), corner[0] + 12, corner[1] + 16
    canvas.text((x, y), title, 13, GOLD)
    for line, (label, words) in enumerate(rows, 1):
        canvas.text((x, y + 18 * line), label, 12, MUTED)
        canvas.text((x + 180, y + 18 * line), textwrap.shorten(words, 70, placeholder=" ..."), 12)
    if view["ending"] == "playing" and view["combat"]:
        draw_grid(canvas, view["combat"], (x + width - 144, corner[1] + 6), 32)
    elif view["ending"] == "playing" and view["phase"] == "archeotech":
        for place, offer in enumerate(filter(None, view["station"]["offers"])):
            draw_relic(canvas, offer, (x, y + 20 + 42 * place), f", for {offer['price']:,}")


def picture(view: View) -> np.ndarray:
    canvas = Canvas(WIDTH, HEIGHT)
    draw_chart(canvas, view, (_GAP, _GAP), _CHART_WIDTH, _CHART_HEIGHT)
    draw_ship(canvas, view, (_PANEL_X, _GAP), _PANEL_WIDTH)
    draw_crew(canvas, view["crew"], (_PANEL_X, 250 + 2 * _GAP), _PANEL_WIDTH)
    draw_scene(canvas, view, (_GAP, _SCENE_Y), _CHART_WIDTH)
    draw_vault(canvas, view["vault"], (_PANEL_X, _SCENE_Y), _PANEL_WIDTH)
    footer = _SCENE_Y + _SCENE_HEIGHT + 16
    canvas.text((_GAP, footer), f"Day {view['day']} of {view['days']}     {view['credits']:,} credits", 14)
    last = spaced(view["last_actions"][0] or "none")
    canvas.text((WIDTH - _GAP, footer), f"Last action: {last}", 12, TEXT, "rm")
    canvas.text((_GAP, footer + 19), "  ".join(view["log"][-2:]), 12, MUTED)
    return canvas.frame()
