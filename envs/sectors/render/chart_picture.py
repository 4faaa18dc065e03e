"""The star chart: sectors, their names, and the routes from the one that the ship is in."""

import random
from collections.abc import Container, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ...core import View
from ...core.canvas import DANGER, GOLD, GOOD, LINE, MUTED, NIGHT, TEXT, Canvas, blend
from ...core.canvas.labels import Name, write_names
from ...core.canvas.shapes import Point
from ...core.canvas.sheet import Key, Rect, board_panel

SPACE, UNSEEN = "#0a1322", "#7189a1"
_LEAST_SPAN = 30  # Parsecs, so that a chart of few sectors is not blown up.
_REACH = 11  # From a sector's centre to the edge of its sign.


class Stop(NamedTuple):
    """How one sector is shown."""

    name: str
    position: Point
    shape: str  # none, station or city.
    colour: str
    number: str = ""  # Of the route that leads there.
    closed: bool = False
    clued: bool = False


def draw_stop(canvas: Canvas, at: Point, shape: str, colour: str) -> None:
    """Draw a sector's sign: a tower for "city", a square for "station", and otherwise a disc."""
    x, y = at
    if shape == "city":
        top = [
            (-9, -11),
            (-4, -11),
            (-4, -7),
            (-2, -7),
            (-2, -11),
            (2, -11),
            (2, -7),
            (4, -7),
            (4, -11),
            (9, -11),
        ]
        canvas.polygon([(x + across, y + down) for across, down in [*top, (9, 8), (-9, 8)]], colour)
    elif shape == "station":
        canvas.box((x - 8, y - 8), 16, 16, colour, 3)
    else:
        canvas.circle(at, 8, colour)


def draw_closed(canvas: Canvas, at: Point) -> None:
    """Draw the sign of a port that refuses the captain."""
    canvas.circle(at, 6, DANGER)
    canvas.line([(at[0] - 3.5, at[1]), (at[0] + 3.5, at[1])], NIGHT, 2)


def draw_clue(canvas: Canvas, at: Point) -> None:
    """Draw the cross that marks a known find."""
    x, y = at
    cross = [[(x - 4, y - 4), (x + 4, y + 4)], [(x - 4, y + 4), (x + 4, y - 4)]]
    canvas.circle(at, 7, SPACE)
    canvas.lines(cross, GOLD, 2.5)


def _ends(at: Point) -> tuple[Point, Point]:
    return (at[0] - 8, at[1]), (at[0] + 8, at[1])


STOPS_KEY: Key = (
    ("you", lambda canvas, at: canvas.circle(at, 7, GOLD)),
    ("visited", lambda canvas, at: canvas.circle(at, 7, TEXT)),
    ("not yet", lambda canvas, at: canvas.circle(at, 7, UNSEEN)),
    ("station", lambda canvas, at: draw_stop(canvas, at, "station", UNSEEN)),
)
_MARKED_KEY: Key = (
    *STOPS_KEY[:2],
    ("dock", lambda canvas, at: draw_stop(canvas, at, "station", UNSEEN)),
    ("city", lambda canvas, at: draw_stop(canvas, at, "city", UNSEEN)),
    ("closed", draw_closed),
    ("clue", draw_clue),
)
ROUTES_KEY: Key = (
    ("full field", lambda canvas, at: canvas.line(_ends(at), GOOD, 2)),
    ("weak field", lambda canvas, at: canvas.dashes(*_ends(at), DANGER, 2)),
    ("too little fuel", lambda canvas, at: canvas.line(_ends(at), LINE, 2)),
)


@lru_cache(maxsize=4)
def _stars(width: float, height: float) -> Canvas:
    layer, dice = Canvas(width, height, None), random.Random(1)
    layer.box((0, 0), width, height, SPACE, 6)
    for _ in range(int(width * height / 1500)):
        at, glow = (dice.random() * width, dice.random() * height), dice.random() ** 3
        layer.circle(at, 0.6 + 0.7 * glow, blend(SPACE, TEXT, round(0.16 + 0.4 * glow, 1)))
    return layer


@lru_cache(maxsize=16)
def _spread(positions: tuple[Point, ...], width: float, height: float) -> list[Point]:
    xs, ys = zip(*positions, strict=True)
    across = (width - 84) / max(max(xs) - min(xs), _LEAST_SPAN)
    down = (height - 60) / max(max(ys) - min(ys), _LEAST_SPAN * height / width)
    left = width / 2 - (max(xs) + min(xs)) / 2 * across
    top = height / 2 - 4 - (max(ys) + min(ys)) / 2 * down
    return [(left + x * across, top + y * down) for x, y in positions]


@lru_cache(maxsize=16)
def _names(names: tuple[str, ...], centres: tuple[Point, ...], width: float, height: float) -> Canvas:
    layer = Canvas(width, height, None)
    write_names(layer, [Name(*named, _REACH, MUTED) for named in zip(names, centres, strict=True)], 11, SPACE)
    return layer


@lru_cache(maxsize=16)
def _signs(stops: tuple[Stop, ...], centres: tuple[Point, ...], width: float, height: float) -> Canvas:
    layer = Canvas(width, height, None)
    for stop, (x, y) in zip(stops, centres, strict=True):
        if stop.colour == GOLD:
            layer.circle((x, y), 24, f"{GOLD}1c")
            layer.circle((x, y), 16, f"{GOLD}30")
        draw_stop(layer, (x, y), stop.shape, stop.colour)
        layer.text((x, y), stop.number, 12, NIGHT, "mm")
        if stop.closed:
            draw_closed(layer, (x - 11, y - 9))
        if stop.clued:
            draw_clue(layer, (x + 13, y - 10))
    return layer


def stop_of(view: View, sector: dict[str, Any]) -> Stop:
    """How one of a view's sectors is shown."""
    number, (x, y) = sector["number"], sector["position"]
    jumps = [str(jump) for jump, route in enumerate(view["routes"], 1) if route["sector"] == number]
    colour = GOLD if number == view["here"] else TEXT if sector["world"] else UNSEEN
    return Stop(sector["name"], (x, y), "station" if sector["station"] else "none", colour, "".join(jumps))


def draw_chart(canvas: Canvas, view: View, room: Rect, stops: Sequence[Stop], *key: Key) -> None:
    """Draw the star chart over its key. `stops` has one for each of the view's sectors."""
    room = board_panel(canvas, room, *key)
    size = room.width, room.height
    chart, centres = Canvas(*size, None), tuple(_spread(tuple(stop.position for stop in stops), *size))
    at = {sector["number"]: centre for sector, centre in zip(view["sectors"], centres, strict=True)}
    chart.place(_stars(*size))
    for route in view["routes"]:
        ends = at[view["here"]], at[route["sector"]]
        if route["fuel"] > view["hold"]["fuel"]:
            chart.line(ends, LINE, 2)
        elif route["field"] < 1:
            chart.dashes(*ends, DANGER, 2)
        else:
            chart.line(ends, GOOD, 2)
    chart.place(_signs(tuple(stops), centres, *size))
    chart.place(_names(tuple(stop.name for stop in stops), centres, *size))
    canvas.place(chart, room.corner)


def draw_marked_chart(
    canvas: Canvas,
    view: View,
    room: Rect,
    cities: Container[int],
    closed: Container[int],
    clued: Container[int],
) -> None:
    """Draw the chart with signs on some sectors, given by number: cities, closed ports and clues."""
    stops = []
    for sector in view["sectors"]:
        stop, number = stop_of(view, sector), sector["number"]
        shape = "city" if number in cities else stop.shape
        stops.append(stop._replace(shape=shape, closed=number in closed, clued=number in clued))
    draw_chart(canvas, view, room, stops, _MARKED_KEY, ROUTES_KEY)
