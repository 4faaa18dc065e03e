"""The `rgb_array` frame: the map on the left, the factions and their relationships on the right."""

from collections.abc import Sequence
from functools import lru_cache

from ...core import View
from ...core.canvas import DANGER, GOOD, LINE, MUTED, NIGHT, SEAT_COLOURS, TEXT, Canvas, Drawn, blend
from ...core.canvas.sheet import Rect, badge, board_panel, panel, sheet
from ..history.names import capital
from ..state import BEST
from .map_picture import Thing, draw_map, key_of
from .text import faction_status, headline

_KEY = key_of("city", "dock", "ship", "monster", "wreck", "treasure")
_FACTIONS_HEIGHT = 344


def _draw_map(canvas: Canvas, view: View, room: Rect) -> None:
    room, land, owners = board_panel(canvas, room, _KEY), view["land"], view["owners"]
    tile = min(room.width / len(land[0]), room.height / len(land))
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
    chart = draw_map(land, owners, names, tile, remains, ports, ships)
    canvas.place(chart, (room.x + (room.width - chart.width) / 2, room.y + (room.height - chart.height) / 2))


def _draw_factions(canvas: Canvas, view: View, room: Rect) -> Rect:
    """Draw the panel of factions at the top of `room`. Returns the room that is left."""
    factions = view["factions"]
    pitch = min(58, (_FACTIONS_HEIGHT - 40) // len(factions))
    room, rest = room.split_down(40 + pitch * len(factions))
    inner = panel(canvas, room, "Factions", "share of all strength")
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
    return rest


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


@Drawn
def picture(view: View) -> Canvas:
    """Draw a view as the `rgb_array` frame."""
    title = f"{capital(view['sea'])}, turn {view['turn']} of {view['turns']}"
    canvas, board, side = sheet(view, title, f"{headline(view)}. Seed {view['seed']}, {view['phase']}")
    _draw_map(canvas, view, board)
    sides = [
        None if ending == "fallen" else faction["side"]
        for faction, ending in zip(view["factions"], view["endings"], strict=True)
    ]
    draw_relations(canvas, _draw_factions(canvas, view, side), view["relations"], sides)
    return canvas
