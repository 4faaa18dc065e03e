"""What pictures are made of. Each shape paints itself into pixels, and writes itself as SVG for a page."""

from collections.abc import Iterable
from functools import cache, lru_cache
from html import escape
from typing import Any, NamedTuple

from PIL import Image, ImageColor, ImageDraw, ImageFont

Point = tuple[float, float]
Ring = tuple[Point, ...]

OVERSAMPLING = 2  # Pixels are painted at this scale and shrunk, which smooths the edges.
_HALO = 1.5
_ACROSS = {"l": "start", "m": "middle", "r": "end"}
_DOWN = {"t": "text-before-edge", "m": "central", "b": "text-after-edge"}


@cache
def font(size: int) -> Any:
    """The font of all pictures, for text of this size on an oversampled image."""
    return ImageFont.load_default(size * OVERSAMPLING)


def _scaled(points: Iterable[Point]) -> list[Point]:
    return [(x * OVERSAMPLING, y * OVERSAMPLING) for x, y in points]


def _pen(image: Image.Image, colour: str | None) -> ImageDraw.ImageDraw:
    """Blending is slow, so only a colour with alpha gets it."""
    return ImageDraw.Draw(image, "RGBA" if colour and len(colour) == len("#rrggbbaa") else None)


@lru_cache(maxsize=2048)
def _stencil(text: str, size: int, anchor: str, rim: int) -> tuple[Image.Image, int, int]:
    """Text as a mask, and where its corner lies from the anchor."""
    left, top, right, bottom = font(size).getbbox(text, anchor=anchor, stroke_width=rim)
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, font(size), anchor, stroke_width=rim)
    return mask, left, top


def _number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def _trace(points: Iterable[Point]) -> str:
    return "M" + " ".join([f"{x:.1f},{y:.1f}" for x, y in points])


def tag(name: str, **attributes: str | float | None) -> str:
    """An opening tag. Underscores stand for hyphens, and `None` is left out."""
    written = [
        f'{key.replace("_", "-")}="{escape(value) if isinstance(value, str) else _number(value)}"'
        for key, value in attributes.items()
        if value is not None
    ]
    return f"<{' '.join([name, *written])}>"


def _area(ring: Ring) -> float:
    """Positive for a ring that runs clockwise on the screen."""
    return sum(a[0] * b[1] - b[0] * a[1] for a, b in zip(ring, (*ring[1:], ring[0]), strict=True)) / 2


class Area(NamedTuple):
    """A filled region. A ring inside another is a hole in it, and runs the other way round."""

    rings: tuple[Ring, ...]
    fill: str

    def paint(self, image: Image.Image) -> None:
        """Paint the region on an oversampled image, through a mask if it has holes."""
        rings = sorted(((_area(ring), _scaled(ring)) for ring in self.rings), key=lambda pair: -abs(pair[0]))
        solid = [area * rings[0][0] >= 0 for area, _ in rings]
        if all(solid):
            for _, ring in rings:
                _pen(image, self.fill).polygon(ring, self.fill)
            return
        *colour, alpha = ImageColor.getcolor(self.fill, "RGBA")  # pyright: ignore[reportGeneralTypeIssues]
        mask = Image.new("L", image.size)
        for (_, ring), is_solid in zip(rings, solid, strict=True):
            ImageDraw.Draw(mask).polygon(ring, alpha * is_solid)
        if box := mask.getbbox():
            image.paste(tuple(colour), box, mask.crop(box))

    def svg(self) -> str:
        """The region as an SVG `path`."""
        return tag("path", d="".join(f"{_trace(ring)}z" for ring in self.rings), fill=self.fill) + "</path>"


class Strokes(NamedTuple):
    """Lines of one colour and width, each through a series of points."""

    lines: tuple[Ring, ...]
    colour: str
    width: float

    def paint(self, image: Image.Image) -> None:
        """Paint the lines on an oversampled image."""
        pen = _pen(image, self.colour)
        for line in self.lines:
            pen.line(_scaled(line), self.colour, round(self.width * OVERSAMPLING), joint="curve")

    def svg(self) -> str:
        """The lines as one SVG `path`."""
        way = "".join(map(_trace, self.lines))
        return tag("path", d=way, fill="none", stroke=self.colour, stroke_width=self.width) + "</path>"


class Disc(NamedTuple):
    """A circle with a fill, an outline or both."""

    centre: Point
    radius: float
    fill: str | None
    outline: str | None

    def paint(self, image: Image.Image) -> None:
        """Paint the circle on an oversampled image."""
        centre, radius = _scaled([self.centre])[0], self.radius * OVERSAMPLING
        _pen(image, self.fill).circle(centre, radius, self.fill, self.outline, 3)

    def svg(self) -> str:
        """An SVG `circle` whose outline lies inside the radius, as it does in pixels."""
        (x, y), rim = self.centre, 1.5 if self.outline else 0
        look = {"fill": self.fill or "none", "stroke": self.outline, "stroke_width": rim or None}
        return tag("circle", cx=x, cy=y, r=self.radius - rim / 2, **look) + "</circle>"


class Box(NamedTuple):
    """A filled rectangle, with corners rounded by `radius`."""

    corner: Point
    width: float
    height: float
    fill: str
    radius: float

    def paint(self, image: Image.Image) -> None:
        """Paint the rectangle on an oversampled image."""
        x, y = self.corner
        corners = _scaled([(x, y), (x + self.width, y + self.height)])
        _pen(image, self.fill).rounded_rectangle(corners, self.radius * OVERSAMPLING, self.fill)

    def svg(self) -> str:
        """The rectangle as an SVG `rect`."""
        (x, y), size = self.corner, {"width": self.width, "height": self.height}
        return tag("rect", x=x, y=y, **size, rx=self.radius or None, fill=self.fill) + "</rect>"


class Label(NamedTuple):
    """A line of text. `Canvas.text` describes the fields."""

    at: Point
    text: str
    size: int
    colour: str
    anchor: str
    halo: str | None

    def paint(self, image: Image.Image) -> None:
        """Paint the halo and then the text on an oversampled image."""
        x, y = (round(side * OVERSAMPLING) for side in self.at)
        for colour, rim in ((self.halo, round(_HALO * OVERSAMPLING)), (self.colour, 0)):
            if colour:
                mask, left, top = _stencil(self.text, self.size, self.anchor, rim)
                _pen(image, colour).bitmap((x + left, y + top), mask, colour)

    def svg(self) -> str:
        """An SVG `text`, with the words escaped."""
        place = {"text_anchor": _ACROSS[self.anchor[0]], "dominant_baseline": _DOWN[self.anchor[1]]}
        rim = {"stroke": self.halo, "stroke_width": 2 * _HALO} if self.halo else {}
        opening = tag(
            "text", x=self.at[0], y=self.at[1], font_size=self.size, fill=self.colour, **place, **rim
        )
        return f"{opening}{escape(self.text)}</text>"


Shape = Area | Strokes | Disc | Box | Label
