"""The pictures of each turn of a history, drawn from a world's timeline."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from ...core.canvas import DANGER, GOLD, LINE, MUTED, NIGHT, PANEL, SEAT_COLOURS, TEXT, Canvas, blend
from ...core.canvas.coasts import rings
from ...core.canvas.shapes import Point
from ...core.canvas.sheet import CARD_WIDTH, GAP, Rect, badge, card, draw_key, panel, wrapped
from ..history.names import Position, capital, offset
from ..history.parts import Clue, Frame
from ..history.world import World
from ..render.map_picture import WRAPS, Thing, draw_map, key_of, outlines, place_labels, place_things
from ..render.picture import draw_relations

_MAP_ROOM = 768, 576
_POWERS_SIZE, _KEY_WIDTH = (736, 190), 680
_STRENGTHS_WIDTH, _NAMES_WIDTH = 464, 128


def tile_size(world: World) -> int:
    """The width of a tile in all pictures of this world's map."""
    return min(_MAP_ROOM[0] // world.map.width, _MAP_ROOM[1] // world.map.height)


def map_key(spoilers: bool, narrow: bool = False) -> Canvas:
    """Draw the key under the page's map. It lists treasure only with `spoilers`."""
    marks = (
        ("chosen", lambda layer, at: layer.circle(at, 8, None, GOLD)),
        ("related", lambda layer, at: layer.circle(at, 5, None, TEXT)),
    )
    key = *key_of("city", "dock", "wreck", *["treasure"] * spoilers), *marks, WRAPS
    return draw_key(CARD_WIDTH if narrow else _KEY_WIDTH, key)


def _fitting(world: World, clue: Clue) -> list[Position]:
    """The tiles on which a clue's wreck or treasure could lie."""
    size = world.map.width, world.map.height
    columns, rows = (
        {(middle + way) % side for way in range(-min(clue.within, side), min(clue.within, side) + 1)}
        for middle, side in zip(clue.near, size, strict=True)
    )
    return [tile for tile in product(columns, rows) if world.fits(clue, tile)]


def crosses_an_edge(world: World, clue: Clue) -> bool:
    """Whether the way from a clue's start to some tile that fits it leads over an edge of the map."""
    return any(
        offset(clue.near, tile, world.map.width, world.map.height) != tuple(np.subtract(tile, clue.near))
        for tile in _fitting(world, clue)
    )


def clue_picture(world: World, clue: Clue) -> Canvas:
    """Draw a layer for the map: a ring where a clue starts, the tiles that fit it, and any bearing's way."""
    tile, (width, height) = tile_size(world), (world.map.width, world.map.height)
    layer, fits = Canvas(width * tile, height * tile, None), np.zeros((height, width), bool)
    for column, row in _fitting(world, clue):
        fits[row, column] = True
    layer.area(rings(outlines(~fits), tile), f"{NIGHT}70")
    layer.area(edge := rings(outlines(fits), tile), f"{GOLD}48")
    layer.outline(edge, GOLD, 1.5)
    x, y = ((place + 0.5) * tile for place in clue.near)
    across, down = offset(clue.near, world.target_of(clue).where, width, height)
    if clue.bearing and (across or down):
        # The way is also drawn a map's length off, so that one that leaves by an edge comes in by the other.
        for left, top in product((-layer.width, 0, layer.width), (-layer.height, 0, layer.height)):
            layer.arrow((x + left, y + top), (x + left + across * tile, y + top + down * tile), TEXT, 2)
    for radius in (11, 12):
        layer.circle((x, y), radius, None, TEXT)
    return layer


class _Strengths:
    """The chart of strengths: a line for each faction over the whole history, with the wars shaded."""

    def __init__(self, world: World, room: Rect) -> None:
        self.world, self.ground = world, Canvas(room.width, room.height, None)
        self.inner = inner = panel(self.ground, room, "Strength", "shaded: wars")
        self.plot = plot = Rect(inner.x + 28, inner.y + 4, inner.width - 28 - _NAMES_WIDTH, inner.height - 20)
        self.top = 20 * (int(max(max(frame.strengths) for frame in world.timeline)) // 20 + 1)
        for war in world.wars:
            left, right = (self.point(turn, 0)[0] for turn in (war.began, war.ended or world.turns))
            self.ground.box((left, plot.y), max(right - left, 1), plot.height, blend(PANEL, DANGER, 0.18))
        for level in (0, self.top // 2, self.top):
            y = self.point(1, level)[1]
            self.ground.line([(plot.x, y), (plot.right, y)], LINE)
            self.ground.text((plot.x - 6, y), str(level), 11, MUTED, "rm")
        self.ground.text((plot.x, plot.bottom + 11), "turn 1", 11, MUTED)
        self.ground.text((plot.right, plot.bottom + 11), str(world.turns), 11, MUTED, "rm")
        for seat in range(len(world.factions)):
            line = [self.point(frame.turn, frame.strengths[seat]) for frame in world.timeline]
            self.ground.line(line, SEAT_COLOURS[seat], 1.5)

    def point(self, turn: int, strength: float) -> Point:
        """Where a turn and a strength lie on the canvas."""
        across = (turn - 1) / max(self.world.turns - 1, 1)
        return (
            self.plot.x + across * self.plot.width,
            self.plot.bottom - strength / self.top * self.plot.height,
        )

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        """Draw the chart with one turn marked, and the factions ranked by their strength in it."""
        canvas.place(self.ground)
        canvas.line([self.point(frame.turn, 0), self.point(frame.turn, self.top)], TEXT)
        pitch = min(self.inner.height / len(frame.strengths), 26)
        for rank, (seat, strength) in enumerate(sorted(enumerate(frame.strengths), key=lambda one: -one[1])):
            x, y = self.plot.right + 20, self.inner.y + (rank + 0.5) * pitch
            canvas.circle(self.point(frame.turn, strength), 3.5, SEAT_COLOURS[seat])
            badge(canvas, (x, y), str(seat), SEAT_COLOURS[seat], 8)
            canvas.text((x + 13, y), wrapped(self.world.factions[seat].name, 12, 70)[0], 12)
            canvas.text((self.inner.right, y), f"{strength:.0f}", 12, MUTED, "rm")


def history_pictures(world: World) -> Iterator[dict[str, Canvas]]:
    """Draw each turn in order: its `map`, the `treasures` to lay over that, and the `powers`.

    For a phone there is an `overview` of the map, and the powers are split into `strengths` and `relations`.
    """
    width, height, tile = world.map.width, world.map.height, tile_size(world)
    owners = [["."] * width for _ in range(height)]
    names = {faction.sign: faction.name for faction in world.factions}
    left, right = Rect(0, 0, *_POWERS_SIZE).split_across(_STRENGTHS_WIDTH - GAP)
    chart_height = 84 + 24 * len(world.factions)
    wide, narrow = _Strengths(world, left), _Strengths(world, card(chart_height)[1])
    islands = [(capital(island.name), island.centre) for island in world.islands]
    fell = {entry.who[0]: entry.when for entry in world.events if entry.what == "faction_fell"}
    for frame in world.timeline:
        for sign, tiles in frame.tiles.items():
            for column, row in tiles:
                owners[row][column] = sign
        wrecks, buried = (
            [Thing(kind, one.where) for one in remains if world.events[one.event].when <= frame.turn]
            for kind, remains in (("wreck", world.wrecks), ("treasure", world.treasures))
        )
        built = [port for port in world.ports if port.built <= frame.turn]
        ports = [Thing(one.kind, one.where, owners[one.where[1]][one.where[0]]) for one in built]
        scene = world.map.land, ["".join(row) for row in owners], names, tile, wrecks, ports
        chart, overview = draw_map(*scene), draw_map(*scene, shown_at=CARD_WIDTH / (width * tile))
        place_labels(chart, islands, [(port.name, port.where) for port in built], tile)
        treasures, powers = Canvas(chart.width, chart.height, None), Canvas(*_POWERS_SIZE, None)
        place_things(treasures, buried, tile)
        (strengths, _), (relations, room) = card(chart_height), card(chart_height)
        wide.draw(powers, frame)
        narrow.draw(strengths, frame)
        sides = [
            None if fell.get(faction.id, frame.turn + 1) <= frame.turn else side
            for faction, side in zip(world.factions, frame.sides, strict=True)
        ]
        draw_relations(powers, right, frame.relations, sides)
        draw_relations(relations, room, frame.relations, sides)
        yield {
            "map": chart,
            "treasures": treasures,
            "powers": powers,
            "overview": overview,
            "strengths": strengths,
            "relations": relations,
        }
