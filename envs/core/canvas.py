"""The look that all games share: a palette that colour-blind people can tell apart, and smooth drawing."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

Point = tuple[float, float]

NIGHT, PANEL, LINE = "#0d1b2a", "#16293d", "#2f4a66"
TEXT, MUTED = "#eef3f7", "#9db2c6"
SEA, SHALLOWS, LAND, SHORE = "#17456b", "#22608a", "#b8a878", "#d9cb9e"
GOLD, DANGER = "#f0e442", "#ff7a45"
# After Okabe and Ito's colours. Seats also carry a number or a letter, so colour is never the only sign.
SEAT_COLOURS = ("#e69f00", "#56b4e9", "#cc79a7", "#00b386", "#f0e442", "#d55e00", "#f5f5f5", "#8a8aff")

_OVERSAMPLING = 2


@cache
def _font(size: int) -> Any:
    return ImageFont.load_default(size * _OVERSAMPLING)


def _scaled(points: Sequence[Point]) -> list[Point]:
    return [(x * _OVERSAMPLING, y * _OVERSAMPLING) for x, y in points]


class Canvas:
    """Draws at twice the size and shrinks, which smooths the edges. Colours may have alpha: `#rrggbbaa`."""

    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGB", (width * _OVERSAMPLING, height * _OVERSAMPLING), NIGHT)
        self._draw = ImageDraw.Draw(self._image, "RGBA")

    def polygon(self, points: Sequence[Point], fill: str | None, outline: str | None = None) -> None:
        self._draw.polygon(_scaled(points), fill)
        if outline:
            self.line([*points, *points[:2]], outline)

    def line(self, points: Sequence[Point], colour: str, width: float = 1) -> None:
        self._draw.line(_scaled(points), colour, round(width * _OVERSAMPLING), joint="curve")

    def circle(self, centre: Point, radius: float, fill: str | None, outline: str | None = None) -> None:
        self._draw.circle(_scaled([centre])[0], radius * _OVERSAMPLING, fill, outline, 3)

    def box(self, corner: Point, width: float, height: float, fill: str, radius: float = 0) -> None:
        corners = _scaled([corner, (corner[0] + width, corner[1] + height)])
        self._draw.rounded_rectangle(corners, radius * _OVERSAMPLING, fill)

    def text(self, at: Point, text: str, size: int = 13, colour: str = TEXT, anchor: str = "lm") -> None:
        """`anchor` is Pillow's: l, m or r across, then t, m or b down."""
        self._draw.text(_scaled([at])[0], text, colour, _font(size), anchor)

    def arrow(self, tail: Point, head: Point, colour: str, width: float = 2) -> None:
        tip = complex(*head)
        back = (complex(*tail) - tip) / abs(complex(*tail) - tip) * (3 * width + 2)
        self.line([tail, ((tip + back).real, (tip + back).imag)], colour, width)
        corners = [tip, tip + back * (1 + 0.55j), tip + back * (1 - 0.55j)]
        self.polygon([(corner.real, corner.imag) for corner in corners], colour)

    def pips(self, corner: Point, width: float, value: int, top: int, colour: str) -> None:
        """A bar of `top` cells, with `value` of them filled."""
        cell = width / top
        for index in range(top):
            self.box((corner[0] + index * cell, corner[1]), cell - 2, 9, colour if index < value else LINE, 2)

    def frame(self) -> np.ndarray:
        return np.array(self._image.reduce(_OVERSAMPLING))
