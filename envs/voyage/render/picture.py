"""The `rgb_array` frame: the sea, the chart and the ship above, and the scene, clues and standing below."""

from functools import partial

from ...backstory import BEST
from ...core import View
from ...core.canvas import DANGER, GOLD, GOOD, LINE, MUTED, SEA, SEAT_COLOURS, TEXT, Canvas, Drawn, blend
from ...core.canvas.sheet import Key, Rect, board_panel, on_card, panel, paragraphs, sheet, title_card
from ...core.screens import spaced
from ...sailing.parts import SEA_KEY, SeaPicture, draw_ship_board, draw_wind
from ...sectors.parts import (
    SHIP_AND_CREW_HEIGHT,
    draw_marked_chart,
    draw_scene,
    draw_ship_and_crew,
    heading,
    narrow_scene,
    relic_words,
    ship_and_crew_cards,
)
from .text import SIGNS, clue_words, encounter_words, foe_lines, is_refused, port_words, refusal_lines

SIZE = 1344, 812
_UPPER, _SEA_WIDTH = 476, 568
_NARROW_SEA_HEIGHT, _NARROW_HELM_HEIGHT, _NARROW_CHART_HEIGHT = 330, 344, 420
_SHIP_SIGNS, _SHIP_COLOURS = "CR", (SEAT_COLOURS[0], SEAT_COLOURS[2])
_PLACE_COLOURS = {
    "jump_point": TEXT,
    "station": GOOD,
    "boon": SEAT_COLOURS[3],
    "wreck": GOLD,
    "treasure": GOLD,
    "hazard": DANGER,
}
_SEA_KEY: Key = (("C: captain, R: raider", SEA_KEY[0][1]), *SEA_KEY[1:])


def _draw_sea(view: View, canvas: Canvas, room: Rect) -> None:
    waters, captain = view["sea"], view["ships"][0]
    sea = SeaPicture(
        canvas, board_panel(canvas, room, _SEA_KEY), waters["board"], waters["wind"]["direction"]
    )
    for place, position in waters["places"].items():
        sea.zone(position, 1, _PLACE_COLOURS[place])
    goals = waters["places"] | ({"foe": view["ships"][1]["position"]} if waters["raider"] else {})
    if view["phase"] == "sea" and captain["course"] in goals:
        sea.leg(captain["position"], goals[captain["course"]], blend(SEA, GOLD, 0.8))
    for place, position in waters["places"].items():
        sea.mark(position, SIGNS[place], _PLACE_COLOURS[place], spaced(place))
    for ship, label, colour in zip(view["ships"], _SHIP_SIGNS, _SHIP_COLOURS, strict=False):
        sea.ship(ship, label, colour)


def _draw_chart(view: View, canvas: Canvas, room: Rect) -> None:
    ports = {sector["number"]: sector["port"] for sector in view["sectors"]}
    cities = {number for number, port in ports.items() if port["kind"] == "city"}
    closed = {number for number, port in ports.items() if port["kind"] != "none" and not port["friendly"]}
    draw_marked_chart(canvas, view, room, cities, closed, {clue["sector"] for clue in view["clues"]})


def _draw_helm(view: View, canvas: Canvas, room: Rect) -> None:
    seat, sea = min(view["on_turn"], len(view["ships"]) - 1), view["sea"]
    title = (
        f"{'The raider' if seat else 'At the helm'}, bound for the {spaced(view['ships'][seat]['course'])}"
    )
    inner = panel(canvas, room, title, f"round {sea['round']} of {sea['rounds_per_day']} today")
    draw_ship_board(canvas, view["ships"][seat], inner.corner, 250, _SHIP_COLOURS[seat])
    rest = inner.split_down(144)[1]
    if room.width < _SEA_WIDTH:
        draw_wind(canvas, sea["wind"], rest.corner)
        rest = rest.split_down(104)[1]
    else:
        draw_wind(canvas, sea["wind"], (inner.right - 266, inner.y + 16))
    foe = ". ".join(foe_lines(view))
    paragraphs(canvas, rest, [f"{foe}." if foe else ""], DANGER)


def _draw_scene(view: View, canvas: Canvas, room: Rect) -> None:
    if outcome := encounter_words(view):
        paragraphs(canvas, panel(canvas, room, "The encounter is over"), [outcome])
    elif view["ending"] == "playing" and view["phase"] == "sea":
        _draw_helm(view, canvas, room)
    elif view["ending"] == "playing" and is_refused(view):
        paragraphs(canvas, panel(canvas, room, port_words(view)), refusal_lines(view))
    else:
        draw_scene(canvas, view, room)


def _logbook_lines(view: View) -> list[str]:
    held = [clue_words(clue) for clue in view["clues"]] + [f"Aboard: {item}" for item in view["items"]]
    return held + [f"Aboard: {relic['name']}, {relic_words(relic)}" for relic in view["vault"] if relic]


def _draw_logbook(view: View, canvas: Canvas, room: Rect) -> None:
    held, inner = _logbook_lines(view), panel(canvas, room, "Clues and finds", "crosses on the chart")
    paragraphs(canvas, inner, held or ["None yet. Ask around in a friendly city."], TEXT if held else MUTED)


def _draw_port(view: View, canvas: Canvas, room: Rect) -> None:
    captain = f"A captain of {view['world']['faction']}, in {view['world']['name']}"
    paragraphs(canvas, panel(canvas, room, port_words(view)), [captain], MUTED)


def _draw_standing(view: View, canvas: Canvas, room: Rect) -> None:
    standing, opens = view["world"]["standing"], view["friendly_at"]
    inner = panel(canvas, room, "Standing", f"ports open from {opens:g}")
    pitch, half = min(inner.height / len(standing), 26), (inner.width - 124) / 2
    middle = inner.right - half
    for line, (name, value) in enumerate(standing.items()):
        y, reach = inner.y + (line + 0.5) * pitch, half * max(min(value / BEST, 1), -1)
        canvas.text((inner.x, y), name, 12, MUTED)
        canvas.text((inner.x + 114, y), f"{value:+.1f}", 12, TEXT, "rm")
        canvas.box((middle - half, y - 4), 2 * half, 9, LINE, 3)
        canvas.box((middle + min(reach, 0), y - 4), abs(reach), 9, GOOD if value >= opens else DANGER, 2)
        canvas.box((middle + half * opens / BEST - 0.5, y - 7), 1, 15, TEXT)


def _draw(view: View) -> Canvas:
    canvas, board, side = sheet(view, *heading(view), SIZE)
    upper, lower = board.split_down(_UPPER)
    (sea, chart), (scene, logbook) = upper.split_across(_SEA_WIDTH), lower.split_across(_SEA_WIDTH)
    _draw_sea(view, canvas, sea)
    _draw_chart(view, canvas, chart)
    _draw_scene(view, canvas, scene)
    _draw_logbook(view, canvas, logbook)
    place, side = side.split_down(_UPPER - SHIP_AND_CREW_HEIGHT)
    _draw_port(view, canvas, place)
    _draw_standing(view, canvas, draw_ship_and_crew(canvas, view, side))
    return canvas


def _narrow(view: View) -> list[Canvas]:
    chart, scene = partial(_draw_chart, view), partial(_draw_scene, view)
    if view["phase"] == "sea":
        sea, room = title_card(heading(view)[0], _NARROW_SEA_HEIGHT)
        _draw_sea(view, sea, room)
        cards = [sea, on_card(_NARROW_HELM_HEIGHT, scene), on_card(_NARROW_CHART_HEIGHT, chart)]
    else:
        cards = narrow_scene(view, chart, scene)
    return [
        *cards,
        on_card(64 + 37 * len(_logbook_lines(view)), partial(_draw_logbook, view)),
        on_card(_UPPER - SHIP_AND_CREW_HEIGHT, partial(_draw_port, view)),
        *ship_and_crew_cards(view),
        on_card(44 + 26 * len(view["world"]["standing"]), partial(_draw_standing, view)),
    ]


picture = Drawn(_draw, _SHIP_SIGNS, _SHIP_COLOURS, _narrow)
