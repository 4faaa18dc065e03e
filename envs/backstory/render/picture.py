"""The `rgb_array` frame: the map on the left, the factions and their relationships on the right."""

from collections.abc import Sequence
from functools import lru_cache, partial

from ...core import View
from ...core.canvas import DANGER, GOOD, LINE, MUTED, NIGHT, SEAT_COLOURS, TEXT, Canvas, Drawn, blend
from ...core.canvas.sheet import (
    CARD_WIDTH,
    Rect,
    badge,
    board_panel,
    draw_key,
    on_card,
    panel,
    sheet,
    wrapped,
)
from ..history.names import capital
from ..state import BEST
from .map_picture import WRAPS, Thing, draw_map, key_of, place_labels, place_things
from .text import faction_status, headline

_KEY = (*key_of("city", "dock", "ship", "monster", "wreck", "treasure"), WRAPS)
_FACTIONS_HEIGHT = 344
_MAP_ROOM = 768, 548  # The most that the sheet leaves for the map.


def _map(view: View, for_phone: bool) -> Canvas:
    """The map. A phone's has the same tiles, so that a page stores their shapes once, and shrinks them."""
    land, owners = view["land"], view["owners"]
    tile = min(_MAP_ROOM[0] / len(land[0]), _MAP_ROOM[1] / len(land))
    remains = [Thing(kind, at) for kind in ("wreck", "treasure") for at in view[f"{kind}s"]]
    ports = [
        Thing(port["kind"], (column, row), owners[row][column])
        for port in view["ports"]
        for column, row in [port["position"]]
    ]
    ships = [
        Thing("monster", ship["position"])
        if ship["owner"] == "monster"
        else Thing("ship", ship["position"], ship["owner"])
        for ship in view["ships"]
    ]
    names = {faction["sign"]: faction["name"] for faction in view["factions"]}
    if for_phone:
        return draw_map(land, owners, names, tile, remains, ports, ships, shown_at=CARD_WIDTH / _MAP_ROOM[0])
    chart = draw_map(land, owners, names, tile, remains, ports)
    islands, harbours = (
        [(capital(place["name"]), place["position"]) for place in places]
        for places in (view.get("islands", []), view["ports"])  # Early replays have no islands' names.
    )
    place_labels(chart, islands, harbours, tile)
    place_things(chart, ships, tile)
    return chart


def _factions_height(view: View) -> float:
    return min(40 + 58 * len(view["factions"]), _FACTIONS_HEIGHT)


def _draw_factions(view: View, canvas: Canvas, room: Rect) -> None:
    factions, inner = view["factions"], panel(canvas, room, "Factions", "share of all strength")
    pitch = inner.height // len(factions)
    for seat, faction in enumerate(factions):
        x, y, colour = inner.x + 26, inner.y + (seat + 0.5) * pitch - 9, SEAT_COLOURS[seat]
        badge(canvas, (inner.x + 9, y + 2), str(seat), colour)
        canvas.text((x, y - pitch / 18), faction["name"], 14)
        status = faction_status(view, seat)
        canvas.text((inner.right - 42, y - pitch / 18), status, 11, DANGER if faction["side"] else TEXT, "rm")
        canvas.text((inner.right, y - pitch / 18), f"{faction['share']:.0%}", 13, TEXT, "rm")
        for name, across in (("ships", 0), ("docks", 53), ("cities", 111), ("resources", 166)):
            canvas.text((x + across, y + 13), f"{name} {faction[name]:.0f}", 11, MUTED)
        canvas.box((x, y + 16 + pitch / 8), inner.right - x, 3, LINE, 1)
        canvas.box((x, y + 16 + pitch / 8), (inner.right - x) * faction["share"], 3, colour, 1)


def draw_relations(
    canvas: Canvas, room: Rect, values: Sequence[Sequence[float]], sides: Sequence[int | None]
) -> None:
    """Draw the table of relationships: blue for liking, orange for dislike, and enemies framed.

    `values` and `sides` are by seat. A fallen faction's side is `None`, and its cells stay empty.
    """
    inner = panel(canvas, room, "Relationships", "framed: enemies at war")
    canvas.place(_matrix(tuple(map(tuple, values)), tuple(sides), inner.width, inner.height), inner.corner)


@lru_cache(maxsize=4)
def _matrix(
    values: tuple[tuple[float, ...], ...], sides: tuple[int | None, ...], width: float, height: float
) -> Canvas:
    layer, seats = Canvas(width, height, None), len(sides)
    across, down = min((width - 24) / seats, 84), min((height - 22) / seats, 56)
    for seat, side in enumerate(sides):
        badge(layer, (9, 21 + (seat + 0.5) * down), str(seat), SEAT_COLOURS[seat], 8)
        badge(layer, (23 + (seat + 0.5) * across, 10), str(seat), SEAT_COLOURS[seat], 8)
        for other, value in enumerate(values[seat]):
            if other == seat or None in (side, sides[other]):
                continue
            x, y = 25 + other * across, 23 + seat * down
            if {side, sides[other]} == {1, 2}:
                layer.box((x - 1, y - 1), across - 1, down - 1, TEXT, 5)
            tint = blend(NIGHT, GOOD if value > 0 else DANGER, round(0.6 * abs(value) / BEST, 2))
            layer.box((x, y), across - 3, down - 3, tint, 4)
            layer.text((x + across / 2 - 1.5, y + down / 2 - 1.5), f"{round(value, 1):g}", 11, TEXT, "mm")
    return layer


def _draw_relations(view: View, canvas: Canvas, room: Rect) -> None:
    sides = [
        None if ending == "fallen" else faction["side"]
        for faction, ending in zip(view["factions"], view["endings"], strict=True)
    ]
    draw_relations(canvas, room, view["relations"], sides)


def _title(view: View) -> str:
    return f"{capital(view['sea'])}, turn {view['turn']} of {view['turns']}"


def _draw(view: View) -> Canvas:
    canvas, board, side = sheet(view, _title(view), f"{headline(view)}. Seed {view['seed']}, {view['phase']}")
    room, chart = board_panel(canvas, board, _KEY), _map(view, for_phone=False)
    canvas.place(chart, (room.x + (room.width - chart.width) / 2, room.y + (room.height - chart.height) / 2))
    factions, relations = side.split_down(_factions_height(view))
    _draw_factions(view, canvas, factions)
    _draw_relations(view, canvas, relations)
    return canvas


def _narrow(view: View) -> list[Canvas]:
    chart, width, size = _map(view, for_phone=True), _MAP_ROOM[0], 27
    first = Canvas(width, chart.height + 2 * size, None)
    first.text((4, 0.7 * size), wrapped(f"{_title(view)}. {headline(view)}", size, width - 8)[0], size)
    first.place(chart, ((width - chart.width) / 2, 2 * size))
    return [
        first,
        draw_key(CARD_WIDTH, _KEY),
        on_card(_factions_height(view), partial(_draw_factions, view)),
        on_card(72 + 34 * len(view["factions"]), partial(_draw_relations, view)),
    ]


picture = Drawn(_draw, narrow=_narrow)
