"""The `rgb_array` frame: the chart and the scene in hand on the left, the ship on the right."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ...core import View
from ...core.canvas import DANGER, GOLD, GOOD, LINE, MUTED, NIGHT, SEAT_COLOURS, TEXT, Canvas, Drawn
from ...core.canvas.shapes import Point
from ...core.canvas.sheet import (
    GAP,
    Rect,
    gauge,
    on_card,
    panel,
    paragraphs,
    sheet,
    table,
    title_card,
    wrapped,
)
from ...core.screens import spaced
from ..kinds import FULL, MAX_HULL, MAX_LEVEL, SIDE
from .chart_picture import ROUTES_KEY, STOPS_KEY, draw_chart, stop_of
from .names import IMAGE_SIDE
from .text import choice_words, crew_moods, deal_words

SHIP_HEIGHT, CREW_HEIGHT = 252, 152
SHIP_AND_CREW_HEIGHT = SHIP_HEIGHT + CREW_HEIGHT + 2 * GAP
_CHART_HEIGHT = 412
_NARROW_CHART_HEIGHT, _NARROW_SCENE_HEIGHT, _VAULT_HEIGHT = 420, 224, 168
_ORANGE = SEAT_COLOURS[0]


def draw_ship(canvas: Canvas, view: View, room: Rect) -> None:
    """Draw the ship's panel: gauges, the hold and the upgrades."""
    ship, crew, hold = view["ship"], view["crew"], view["hold"]
    x, y, width, _ = panel(canvas, room, "Ship", f"{view['credits']:,} credits", note_colour=TEXT)
    gauges = (
        ("Worth", view["worth"], view["target"], GOLD),
        ("Hull", ship["hull"], MAX_HULL, _ORANGE),
        ("Shield", ship["shield"], FULL, GOOD),
        ("Reactor", ship["charge"], ship["reactor"], GOOD),
        ("Morale", crew["morale"], FULL, TEXT),
        ("Sanity", crew["sanity"], FULL, TEXT),
        ("Hold", sum(hold.values()), view["capacity"], MUTED),
    )
    for line, reading in enumerate(gauges):
        gauge(canvas, (x, y + 8 + 18 * line), width, *reading)
    for index, (good, units) in enumerate(hold.items()):
        canvas.text((x + 68 * index, y + 140), str(units), 15)
        canvas.text((x + 68 * index, y + 156), good, 11, MUTED)
    fitted = ", ".join(f"{spaced(part)} {level}" for part, level in ship["levels"].items() if level)
    for line, words in enumerate(wrapped(f"Upgrades: {fitted or 'none'}", 11, width, 3)):
        canvas.text((x, y + 177 + 14 * line), words, 11, TEXT if fitted else MUTED)


def draw_crew(canvas: Canvas, crew: dict[str, Any], room: Rect) -> None:
    """Draw the crew's panel: each berth's member and skill."""
    moods = ", ".join(crew_moods(crew))
    inner = panel(canvas, room, "Crew", moods or "skill", note_colour=DANGER if moods else MUTED)
    for line, (role, member) in enumerate(crew["berths"].items()):
        y = inner.y + 9 + 18 * line
        canvas.text((inner.x, y), role, 12, MUTED)
        canvas.text((inner.x + 104, y), member["name"] if member else "-", 12, TEXT if member else MUTED)
        if member:
            canvas.pips((inner.right - 40, y - 4), 42, member["skill"], MAX_LEVEL, GOOD)


def draw_ship_and_crew(canvas: Canvas, view: View, room: Rect) -> Rect:
    """Draw both panels at the top of `room`, and return the room that is left under them."""
    ship, rest = room.split_down(SHIP_HEIGHT)
    crew, rest = rest.split_down(CREW_HEIGHT)
    draw_ship(canvas, view, ship)
    draw_crew(canvas, view["crew"], crew)
    return rest


def ship_and_crew_cards(view: View) -> list[Canvas]:
    """Both panels, for a phone."""
    return [
        on_card(SHIP_HEIGHT, lambda canvas, room: draw_ship(canvas, view, room)),
        on_card(CREW_HEIGHT, lambda canvas, room: draw_crew(canvas, view["crew"], room)),
    ]


def relic_words(relic: dict[str, Any]) -> str:
    """A relic's buff and any curse, in a few words."""
    return f"{relic['buff']} +{relic['strength']}" + (f", cursed: {relic['curse']}" if relic["curse"] else "")


def _draw_relic(canvas: Canvas, relic: dict[str, Any], corner: Point, remark: str = "") -> None:
    """Its ASCII image as squares, beside two lines. It is 30 high."""
    x, y = corner
    shades = dict(zip(sorted(set("".join(relic["image"])) - {" "}), (GOLD, _ORANGE), strict=False))
    canvas.box((x - 2, y - 2), 6 * IMAGE_SIDE + 3, 6 * IMAGE_SIDE + 3, NIGHT, 3)
    for row, line in enumerate(relic["image"]):
        for column, sign in enumerate(line):
            if sign in shades:
                canvas.box((x + 6 * column, y + 6 * row), 5, 5, shades[sign])
    canvas.text((x + 6 * IMAGE_SIDE + 10, y + 7), f"{relic['name']}{remark}", 12)
    canvas.text((x + 6 * IMAGE_SIDE + 10, y + 23), relic_words(relic), 11, MUTED)


def _draw_vault(canvas: Canvas, vault: list[Any], room: Rect) -> None:
    inner = panel(canvas, room, "Archeotech", f"{sum(map(bool, vault))} of {len(vault)}")
    for place, relic in enumerate(filter(None, vault)):
        _draw_relic(canvas, relic, (inner.x + 2, inner.y + 6 + 41 * place))
    if not any(vault):
        paragraphs(canvas, inner, ["None aboard."], MUTED)


def _draw_combat(canvas: Canvas, combat: dict[str, Any], room: Rect) -> None:
    inner = panel(canvas, room, f"Combat with a {combat['enemy']}")
    pitch = min((room.height - 30) / SIDE, room.width / 11, 44)
    left, top = inner.right - SIDE * pitch, room.y + (room.height - SIDE * pitch) / 2 + 8
    width = min(left - inner.x - 44, 340)
    gauge(canvas, (inner.x, inner.y + 12), width, "Its hull", combat["hull"], combat["full_hull"], DANGER)
    gauge(canvas, (inner.x, inner.y + 32), width, "Its shield", combat["shield"], FULL, GOOD)
    odds = f"Its hit takes {combat['threat']:.1f} hull. Fleeing works {combat['escape']:.0%} of the time."
    hint = "A question mark is a cell where it may be."
    paragraphs(canvas, Rect(inner.x, inner.y + 48, width, inner.height - 48), [odds, hint])
    for index in range(SIDE):
        canvas.text((left + (index + 0.5) * pitch - 1, top - 9), chr(ord("A") + index), 11, MUTED, "mm")
        canvas.text((left - 10, top + (index + 0.5) * pitch - 1), str(index + 1), 11, MUTED, "mm")
    for cell, (maybe, mark) in enumerate(zip(combat["possible"], combat["marks"], strict=True)):
        x, y = left + cell % SIDE * pitch, top + cell // SIDE * pitch
        canvas.box((x, y), pitch - 3, pitch - 3, _ORANGE if maybe else LINE, 4)
        sign = "?" if maybe else "" if mark == "untried" else mark
        canvas.text((x + pitch / 2 - 1.5, y + pitch / 2 - 1.5), sign, 11, NIGHT if maybe else TEXT, "mm")


def _draw_event(canvas: Canvas, event: dict[str, Any], room: Rect) -> None:
    inner = panel(canvas, room, spaced(event["name"]).capitalize(), f"a {event['kind']}")
    choices = [
        f"({place or 'decline'}) {choice['label']}: {choice_words(choice)}"
        for place, choice in enumerate(event["choices"])
    ]
    told, rest = inner.split_down(16 * len(wrapped(event["words"], 12, inner.width, 3)) + 2)
    paragraphs(canvas, told, [event["words"]], MUTED)
    paragraphs(canvas, rest, choices)


def _draw_counter(canvas: Canvas, view: View, room: Rect) -> None:
    station, phase = view["station"], view["phase"]
    title = {"market": "Market", "archeotech": "Archeotech dealer", "crew": "Recruits"}[phase]
    inner = panel(canvas, room, title, f"{station['world']} world, actions left: {station['actions_left']}")
    if phase == "market":
        rows = [
            (
                name,
                f"{good['price']:.1f}",
                f"{good['list_price']:g}",
                deal_words(*good["buy"]),
                deal_words(*good["sell"]),
            )
            for name, good in station["goods"].items()
        ]
        table(
            canvas,
            inner,
            (0, 0.22, 0.38, 0.56, 0.78),
            [("good", "price", "list price", "buy", "sell"), *rows],
        )
    elif phase == "crew":
        offered = [(role, one) for role, one in station["candidates"].items() if one]
        rows = [(role, one["name"], str(one["skill"]), f"{one['price']:,}") for role, one in offered]
        table(canvas, inner, (0, 0.28, 0.56, 0.72), [("role", "name", "skill", "price"), *rows])
    else:
        tastes = f"The dealer desires {station['desires']} pieces and scorns {station['scorns']} ones."
        paragraphs(canvas, inner, [tastes], MUTED)
        for place, offer in enumerate(filter(None, station["offers"])):
            _draw_relic(canvas, offer, (inner.x + 2, inner.y + 32 + 44 * place), f", for {offer['price']:,}")


def _draw_routes(canvas: Canvas, routes: list[dict[str, Any]], room: Rect) -> None:
    rows = [
        (
            f"{number}  {route['name']}",
            *"{fuel} {field:.0%} {hazard_odds:.0%} {boon_odds:.0%}".format(**route).split(),
            *((route["world"], f"{route['spice']:.0f}") if route["station"] else ("-", "-")),
        )
        for number, route in enumerate(routes, 1)
    ]
    heads = ("jump", "fuel", "field", "hazard", "boon", "station", "spice")
    table(canvas, panel(canvas, room, "Routes"), (0, 0.26, 0.37, 0.5, 0.63, 0.76, 0.92), [heads, *rows])


def draw_scene(canvas: Canvas, view: View, room: Rect) -> None:
    """Draw the panel of the scene in hand, or of the ending."""
    if view["ending"] != "playing":
        inner = panel(canvas, room, spaced(view["ending"]).capitalize())
        canvas.text((inner.x, inner.y + 26), f"Score {view['score']:.2f}", 28)
        worth = f"Net worth {view['worth']:,}, of a target of {view['target']:,}."
        canvas.text((inner.x, inner.y + 60), worth, 13, MUTED)
    elif view["combat"]:
        _draw_combat(canvas, view["combat"], room)
    elif view["event"]:
        _draw_event(canvas, view["event"], room)
    elif view["station"]:
        _draw_counter(canvas, view, room)
    else:
        _draw_routes(canvas, view["routes"], room)


def heading(view: View) -> tuple[str, str]:
    """A picture's title, and the remark beside it."""
    last = view["last_actions"][0]
    remark = f"Seed {view['seed']}, step {view['step']}" + (f", after {spaced(last)}" if last else "")
    return f"{view['place']}, day {view['day']} of {view['days']}", remark


def _draw_chart(view: View, canvas: Canvas, room: Rect) -> None:
    stops = [stop_of(view, sector) for sector in view["sectors"]]
    draw_chart(canvas, view, room, stops, STOPS_KEY + ROUTES_KEY)


def _draw(view: View) -> Canvas:
    canvas, board, side = sheet(view, *heading(view))
    chart, scene = board.split_down(_CHART_HEIGHT)
    _draw_chart(view, canvas, chart)
    draw_scene(canvas, view, scene)
    _draw_vault(canvas, view["vault"], draw_ship_and_crew(canvas, view, side))
    return canvas


def narrow_scene(
    view: View, chart: Callable[[Canvas, Rect], None], scene: Callable[[Canvas, Rect], None]
) -> list[Canvas]:
    """The cards that `chart` and `scene` fill, for a phone. The one that the captain looks at comes first."""
    parts = [(_NARROW_CHART_HEIGHT, chart), (_NARROW_SCENE_HEIGHT, scene)]
    (height, draw), second = parts if view["phase"] == "chart" else parts[::-1]
    first, room = title_card(heading(view)[0], height)
    draw(first, room)
    return [first, on_card(*second)]


def _narrow(view: View) -> list[Canvas]:
    return [
        *narrow_scene(view, partial(_draw_chart, view), lambda canvas, room: draw_scene(canvas, view, room)),
        *ship_and_crew_cards(view),
        on_card(_VAULT_HEIGHT, lambda canvas, room: _draw_vault(canvas, view["vault"], room)),
    ]


picture = Drawn(_draw, narrow=_narrow)
