"""The wiki's two pictures of the final map: the players', and the game master's with every find on it."""

import io
from collections import defaultdict

from PIL import Image

from ...core.canvas import MUTED, PANEL, TEXT, Canvas, text_width
from ...core.canvas.shapes import Point
from ...core.canvas.sheet import KEY_HEIGHT, Rect, badge, board_panel
from ..history.names import Position, capital
from ..render.map_picture import WRAPS, Thing, draw_map, key_of, place_labels
from .lore import Lore

_TILE, _MARGIN = 22, 26
_RULED = 2  # Every so many columns and rows have their number in the margin.


def _mark(canvas: Canvas, at: Point, label: str) -> None:
    """A numbered disc, in white since every seat's docks are discs of its colour."""
    badge(canvas, at, label, TEXT, max(9, text_width(label, 12) / 2 + 2))


def chart(lore: Lore, answers: bool) -> bytes:
    """The map as a PNG file. Only with `answers` does it show any wreck or treasure."""
    world = lore.world
    signs = {power.id: power.sign for power in world.powers.values()}
    wrecks = [Thing("wreck", wreck.where) for wreck in world.wrecks] if answers else []
    ports = [Thing(port.kind, port.where, signs.get(port.owner or "", ".")) for port in world.ports]
    names = {faction.sign: faction.name for faction in world.factions}
    sea = draw_map(world.map.land, world.map.owners, names, _TILE, wrecks, ports)
    islands = [(capital(island.name), island.centre) for island in world.islands]
    place_labels(sea, islands, [(port.name, port.where) for port in world.ports], _TILE)
    numbers: defaultdict[Position, list[str]] = defaultdict(list)  # Wrecks may share a tile.
    for hoard in lore.hoards if answers else ():
        numbers[hoard.remains.where].append(str(hoard.number))
    for (column, row), marks in numbers.items():
        _mark(sea, ((column + 0.5) * _TILE, (row + 0.5) * _TILE), ",".join(marks))
    sheet = Canvas(sea.width + 2 * _MARGIN, sea.height + _MARGIN + KEY_HEIGHT, PANEL)
    finds = [("a treasure, or a wreck with an item", lambda layer, at: _mark(layer, at, "1"))]
    key = (*key_of("city", "dock", *["wreck"] * answers), WRAPS, *finds * answers)
    board_panel(sheet, Rect(0, 0, sheet.width, sheet.height), key)
    sheet.place(sea, (_MARGIN, _MARGIN))
    for column in range(0, world.map.width, _RULED):
        sheet.text((_MARGIN + (column + 0.5) * _TILE, _MARGIN / 2), str(column), 11, MUTED, "mm")
    for row in range(0, world.map.height, _RULED):
        sheet.text((_MARGIN / 2, _MARGIN + (row + 0.5) * _TILE), str(row), 11, MUTED, "mm")
    Image.fromarray(sheet.frame()).save(file := io.BytesIO(), "PNG")
    return file.getvalue()
