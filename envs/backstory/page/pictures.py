"""The pictures of each turn of a history, drawn from a world's timeline."""

from collections import Counter
from collections.abc import Iterator

from ...core.canvas import DANGER, GOLD, LINE, MUTED, PANEL, SEAT_COLOURS, TEXT, Canvas, blend, text_width
from ...core.canvas.shapes import Point
from ...core.canvas.sheet import GAP, KEY_HEIGHT, Rect, badge, board_panel, panel, wrapped
from ..history.names import capital
from ..history.parts import Frame
from ..history.world import World
from ..render.map_picture import Thing, draw_map, key_of, place_name, place_things
from ..render.picture import draw_relations

TILE = 16
_ISLAND_TYPE = 10
_POWERS_SIZE = 784, 210
_STRENGTHS_WIDTH, _NAMES_WIDTH = 504, 128


def map_key(spoilers: bool) -> Canvas:
    """Draw the key under the page's map. It lists treasure only with `spoilers`."""
    canvas = Canvas(_POWERS_SIZE[0], KEY_HEIGHT, None)
    key = key_of("city", "dock", "wreck", *["treasure"] * spoilers)
    rings = (
        ("the event shown", lambda layer, at: layer.circle(at, 8, None, GOLD)),
        ("its causes", lambda layer, at: layer.circle(at, 5, None, TEXT)),
    )
    board_panel(canvas, Rect(0, 0, canvas.width, KEY_HEIGHT), (*key, *rings))
    return canvas


class _Strengths:
    """The chart of strengths: a line for each faction over the whole history, with the wars shaded."""

    def __init__(self, world: World, room: Rect) -> None:
        self.world, self.ground = world, Canvas(*_POWERS_SIZE, None)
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


def _island_names(world: World) -> Canvas:
    """A layer with the islands' names, each in a row near its centre that hides the fewest ports."""
    layer = Canvas(world.map.width * TILE, world.map.height * TILE, None)
    for island in world.islands:
        (column, row), name = island.centre, capital(island.name)
        reach = text_width(name, _ISLAND_TYPE) / 2 / TILE + 0.5
        hidden = Counter(port.where[1] for port in world.ports if abs(port.where[0] - column) < reach)
        rows = [row + down for down in (0, 1, -1, 2, -2) if 0 <= row + down < world.map.height]
        at = (column + 0.5) * TILE, (min(rows, key=hidden.__getitem__) + 0.5) * TILE
        place_name(layer, at, name, _ISLAND_TYPE, TEXT)
    return layer


def history_pictures(world: World) -> Iterator[dict[str, Canvas]]:
    """Draw each turn in order: its `map`, the `treasures` to lay over that, and the `powers`."""
    width, height = world.map.width, world.map.height
    owners = [["."] * width for _ in range(height)]
    names = {faction.sign: faction.name for faction in world.factions}
    left, right = Rect(0, 0, *_POWERS_SIZE).split_across(_STRENGTHS_WIDTH - GAP)
    strengths, islands = _Strengths(world, left), _island_names(world)
    fell = {entry.who[0]: entry.when for entry in world.events if entry.what == "faction_fell"}
    for frame in world.timeline:
        for sign, tiles in frame.tiles.items():
            for column, row in tiles:
                owners[row][column] = sign
        wrecks, buried = (
            [Thing(kind, one.where) for one in remains if world.events[one.event].when <= frame.turn]
            for kind, remains in (("wreck", world.wrecks), ("treasure", world.treasures))
        )
        built = (port for port in world.ports if port.built <= frame.turn)
        ports = (Thing(one.kind, one.where, owners[one.where[1]][one.where[0]]) for one in built)
        chart = draw_map(world.map.land, ["".join(row) for row in owners], names, TILE, wrecks, ports)
        treasures, powers = Canvas(chart.width, chart.height, None), Canvas(*_POWERS_SIZE, None)
        place_things(treasures, buried, TILE)
        chart.place(islands)
        strengths.draw(powers, frame)
        sides = [
            None if fell.get(faction.id, frame.turn + 1) <= frame.turn else side
            for faction, side in zip(world.factions, frame.sides, strict=True)
        ]
        draw_relations(powers, right, frame.relations, sides)
        yield {"map": chart, "treasures": treasures, "powers": powers}
