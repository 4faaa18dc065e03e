"""The palette that all pictures and pages share, and the canvas that games draw on."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageColor

from ..game import View
from .shapes import OVERSAMPLING, Area, Box, Disc, Label, Point, Shape, Strokes, font

NIGHT, PANEL, LINE = "#0b1724", "#142638", "#2c455f"
TEXT, MUTED = "#eef3f7", "#9db2c6"
SEA, LAND, SHORE = "#123c60", "#9db27a", "#e8daab"
GOLD, DANGER, GOOD = "#f7dc5c", "#ff7a45", "#61ceff"
# Colour-blind people can tell these apart. Seats also carry a number or a letter.
SEAT_COLOURS = ("#eda200", "#61ceff", "#b574a3", "#00a873", "#ffee5d", "#cd6100", "#eafcff", "#977fff")
SEAT_SIGNS = "01234567"

# A picture may come from a damaged replay. Past these limits it raises `ValueError`, and does not stall.
MAX_CANVAS_SIDE = 4096
MAX_REACH = 50_000  # Pixels from the corner, and of any shape's size.
MAX_SHAPES = 100_000  # On one canvas.
_LONGEST_LABEL = 1000  # Letters. More would be off any canvas.


def _check_reach(numbers: Iterable[float]) -> None:
    if not all(-MAX_REACH <= number <= MAX_REACH for number in numbers):
        raise ValueError(f"a shape reaches past the limit of {MAX_REACH:,} pixels")


def _coordinates(lines: Iterable[Sequence[Point]]) -> Iterable[float]:
    return chain.from_iterable(chain.from_iterable(lines))


@lru_cache(maxsize=1024)
def blend(under: str, over: str, share: float) -> str:
    """Mix two colours.

    Args:
        under: The first colour, as `#rrggbb`.
        over: The colour to mix into it.
        share: How much of `over`, from 0 to 1.

    Returns:
        The mixture, as `#rrggbb`.
    """
    pairs = zip(ImageColor.getrgb(under), ImageColor.getrgb(over), strict=True)
    return "#" + "".join(f"{round(low + (high - low) * share):02x}" for low, high in pairs)


@lru_cache(maxsize=8192)
def text_width(text: str, size: int) -> float:
    """Measure a line of text, as `Canvas.text` would draw it.

    Args:
        text: The line.
        size: The font's size in pixels.

    Returns:
        Its width in pixels.
    """
    return font(size).getlength(text[:_LONGEST_LABEL]) / OVERSAMPLING


class Placed(NamedTuple):
    """One canvas on another, cut off at its own edges."""

    canvas: "Canvas"
    corner: Point

    def paint(self, image: Image.Image) -> None:
        """Paint the canvas's shapes at its corner.

        Args:
            image: The oversampled image to paint on.
        """
        left, top = (round(side * OVERSAMPLING) for side in self.corner)
        width, height = (round(side * OVERSAMPLING) for side in (self.canvas.width, self.canvas.height))
        covers = (left, top, width, height) == (0, 0, *image.size)
        part = image if covers else image.crop((left, top, left + width, top + height))
        for shape in self.canvas.shapes:
            shape.paint(part)
        if not covers:
            image.paste(part, (left, top))


class Canvas:
    """A picture as a list of shapes, which becomes pixels or part of a page.

    Points are `(x, y)` in pixels from the top left. Colours are `#rrggbb`, or `#rrggbbaa` with alpha. Later
    shapes cover earlier ones.

    Args:
        width: The width in pixels.
        height: The height in pixels.
        background: The colour to fill it with, or `None` for a clear layer.
    """

    def __init__(self, width: float, height: float, background: str | None = NIGHT) -> None:
        if not (width <= MAX_CANVAS_SIDE and height <= MAX_CANVAS_SIDE):
            raise ValueError(f"a canvas is past the limit of {MAX_CANVAS_SIDE:,} pixels a side")
        self.width, self.height = width, height
        self.shapes: list[Shape | Placed] = []
        if background:
            self.box((0, 0), width, height, background)

    def _add(self, shape: Shape | Placed, numbers: Iterable[float]) -> None:
        """`numbers` are the shape's places and sizes."""
        _check_reach(numbers)
        if len(self.shapes) >= MAX_SHAPES:
            raise ValueError(f"a canvas has more than the limit of {MAX_SHAPES:,} shapes")
        self.shapes.append(shape)

    def place(self, layer: "Canvas", corner: Point = (0, 0)) -> None:
        """Draw another canvas on this one.

        A page stores a layer once, however many steps place it, so cache those that seldom change.

        Args:
            layer: The canvas to draw, which is cut off at its own edges.
            corner: Where its top left goes.
        """
        self._add(Placed(layer, corner), corner)

    def area(self, rings: Iterable[Sequence[Point]], fill: str) -> None:
        """Fill an area that may have several parts, and holes.

        Args:
            rings: The corners of each closed outline. A hole runs the other way round from the ring around
                it.
            fill: The colour inside.
        """
        if kept := tuple(map(tuple, rings)):
            self._add(Area(kept, fill), _coordinates(kept))

    def lines(self, lines: Iterable[Sequence[Point]], colour: str, width: float = 1) -> None:
        """Draw several lines as one shape.

        Args:
            lines: The points that each line passes through.
            colour: A colour, as `#rrggbb` or `#rrggbbaa`.
            width: The line's width in pixels.
        """
        kept = tuple(map(tuple, lines))
        self._add(Strokes(kept, colour, width), chain([width], _coordinates(kept)))

    def outline(self, rings: Iterable[Sequence[Point]], colour: str, width: float = 1) -> None:
        """Draw closed outlines.

        Args:
            rings: The corners of each.
            colour: A colour, as `#rrggbb` or `#rrggbbaa`.
            width: The line's width in pixels.
        """
        self.lines(([*ring, *ring[:2]] for ring in rings), colour, width)

    def polygon(self, points: Sequence[Point], fill: str, outline: str | None = None) -> None:
        """Fill a polygon.

        Args:
            points: Its corners.
            fill: The colour inside.
            outline: The colour of its edge, if it has one.
        """
        self.area([points], fill)
        if outline:
            self.outline([points], outline)

    def line(self, points: Sequence[Point], colour: str, width: float = 1) -> None:
        """Draw a line.

        Args:
            points: The points that it passes through.
            colour: A colour, as `#rrggbb` or `#rrggbbaa`.
            width: The line's width in pixels.
        """
        self.lines([points], colour, width)

    def dashes(self, start: Point, end: Point, colour: str, width: float = 1) -> None:
        """Draw a straight dashed line.

        Args:
            start: One end.
            end: The other.
            colour: A colour, as `#rrggbb` or `#rrggbbaa`.
            width: The line's width in pixels.
        """
        _check_reach((*start, *end))
        first, way = complex(*start), complex(*end) - complex(*start)
        parts = 2 * int(abs(way) / 10) + 1
        stops = [first + way * part / parts for part in range(parts + 1)]
        points = [(stop.real, stop.imag) for stop in stops]
        self.lines(zip(points[::2], points[1::2], strict=True), colour, width)

    def circle(self, centre: Point, radius: float, fill: str | None, outline: str | None = None) -> None:
        """Draw a circle.

        Args:
            centre: Its centre.
            radius: Its radius in pixels.
            fill: The colour inside, or `None` for a ring.
            outline: The colour of its edge, if it has one.
        """
        self._add(Disc(centre, radius, fill, outline), (*centre, radius))

    def box(self, corner: Point, width: float, height: float, fill: str, radius: float = 0) -> None:
        """Fill a rectangle. One with no width or height draws nothing.

        Args:
            corner: Its top left.
            width: Its width in pixels.
            height: Its height in pixels.
            fill: The colour inside.
            radius: The radius of its rounded corners.
        """
        if width > 0 and height > 0:
            self._add(Box(corner, width, height, fill, radius), (*corner, width, height, radius))

    def text(
        self,
        at: Point,
        text: str,
        size: int = 13,
        colour: str = TEXT,
        anchor: str = "lm",
        halo: str | None = None,
    ) -> None:
        """Write a line of text.

        Args:
            at: Where its anchor goes.
            text: The line.
            size: The font's size in pixels.
            colour: A colour, as `#rrggbb` or `#rrggbbaa`.
            anchor: Two letters: `l`, `m` or `r` for left, middle or right, then `t`, `m` or `b` for top,
                middle or bottom.
            halo: The colour of a rim around the letters, which lifts them off a busy ground.
        """
        if text:
            self._add(Label(at, text[:_LONGEST_LABEL], size, colour, anchor, halo), at)

    def arrow(self, tail: Point, head: Point, colour: str, width: float = 2) -> None:
        """Draw a straight arrow.

        Args:
            tail: Where it starts.
            head: Where it points, which must be another point.
            colour: A colour, as `#rrggbb` or `#rrggbbaa`.
            width: The line's width in pixels.
        """
        tip = complex(*head)
        back = (complex(*tail) - tip) / abs(complex(*tail) - tip) * (3 * width + 2)
        self.line([tail, ((tip + back).real, (tip + back).imag)], colour, width)
        corners = [tip, tip + back * (1 + 0.55j), tip + back * (1 - 0.55j)]
        self.polygon([(corner.real, corner.imag) for corner in corners], colour)

    def pips(self, corner: Point, width: float, value: int, top: int, colour: str) -> None:
        """Draw a bar of cells, of which the first few are filled.

        Args:
            corner: Its top left.
            width: The whole bar's width in pixels.
            value: How many cells are filled.
            top: How many cells there are.
            colour: The colour of the filled ones.
        """
        self.place(_pips(width, value, top, colour), corner)

    def frame(self) -> np.ndarray:
        """Paint the canvas into pixels.

        Returns:
            An RGB array of bytes, with the shape (height, width, 3).
        """
        image = Image.new("RGB", (round(self.width) * OVERSAMPLING, round(self.height) * OVERSAMPLING))
        for shape in self.shapes:
            shape.paint(image)
        return np.array(image.reduce(OVERSAMPLING))


@lru_cache(maxsize=512)
def _pips(width: float, value: int, top: int, colour: str) -> Canvas:
    _check_reach([top])
    bar, cell = Canvas(width, 10, None), width / top
    for index in range(top):
        bar.box((index * cell, 0), cell - 2, 9, colour if index < value else LINE, 2)
    return bar


@dataclass(frozen=True)
class Drawn:
    """Turns a function that draws a canvas into a game's `picture`, which pages can show at any size.

    Calling it with a view returns RGB pixels.

    Attributes:
        draw: Draws a view on a new canvas.
        signs: The character that marks each seat in the picture, so that a page can use the same.
        colours: Each seat's colour.
        narrow: Draws a view for a phone, as canvases that a page stacks, the most telling one first. Each is
            scaled to about 374 pixels wide. Without it, a picture that is too wide to read can be panned.
    """

    draw: Callable[[View], Canvas]
    signs: str = SEAT_SIGNS
    colours: Sequence[str] = SEAT_COLOURS
    narrow: Callable[[View], Sequence[Canvas]] | None = None

    def __call__(self, view: View) -> np.ndarray:
        return self.draw(view).frame()
