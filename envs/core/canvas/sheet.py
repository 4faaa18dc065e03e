"""The layout that all games' pictures share: a heading, titled panels, a key, and the log at the foot.

For a phone, each panel is drawn on a card of its own.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..game import View
from . import GOLD, LINE, MUTED, NIGHT, PANEL, TEXT, Canvas, text_width
from .shapes import Point

WIDTH, HEIGHT = 1120, 700
CARD_WIDTH = 374
GAP, PAD, MARGIN = 8, 14, 12
KEY_HEIGHT, _KEY_PITCH = 32, 22
_BAND = 56  # Of the heading, and of the foot.
_SIDE_WIDTH = 304
_TITLE_HEIGHT = 18

Icon = Callable[[Canvas, Point], None]
Key = tuple[tuple[str, Icon], ...]


class Rect(NamedTuple):
    """A part of a canvas: its top left and its size, in pixels."""

    x: float
    y: float
    width: float
    height: float

    @property
    def corner(self) -> Point:
        """The top left point."""
        return self.x, self.y

    @property
    def right(self) -> float:
        """The x of the right edge."""
        return self.x + self.width

    @property
    def bottom(self) -> float:
        """The y of the bottom edge."""
        return self.y + self.height

    def split_down(self, height: float) -> tuple["Rect", "Rect"]:
        """The top part, and what is left under it."""
        rest = Rect(self.x, self.y + height + GAP, self.width, self.height - height - GAP)
        return self._replace(height=height), rest

    def split_across(self, width: float) -> tuple["Rect", "Rect"]:
        """The left part, and what is left beside it."""
        rest = Rect(self.x + width + GAP, self.y, self.width - width - GAP, self.height)
        return self._replace(width=width), rest


@lru_cache(maxsize=2048)
def wrapped(text: str, size: int, width: float, most: int = 1) -> tuple[str, ...]:
    """Break text into at `most` so many lines that fit `width`. If words are left over, it ends in dots."""
    lines: list[list[str]] = [[]]
    used, space = 0.0, text_width(" ", size)
    for word in text.split():
        reach = text_width(word, size)
        if lines[-1] and used + reach > width:
            if len(lines) == most:
                lines[-1][-1] = "..."
                break
            lines.append([])
            used = 0
        lines[-1].append(word)
        used += reach + space
    return tuple(" ".join(line) for line in lines)


def sheet(
    view: View, title: str, remark: str, size: tuple[int, int] = (WIDTH, HEIGHT)
) -> tuple[Canvas, Rect, Rect]:
    """A canvas with its heading and foot drawn, the room for the board, and the room beside that."""
    canvas, (width, height) = Canvas(*size), size
    name = view["game"].upper()
    tab = text_width(name, 12) + 20
    canvas.box((MARGIN, 17), tab, 24, GOLD, 5)
    canvas.text((MARGIN + tab / 2, 29), name, 12, NIGHT, "mm")
    canvas.text((MARGIN + tab + 12, 28), title, 20)
    canvas.text((width - MARGIN, 29), remark, 14, MUTED, "rm")
    for line, words in enumerate(view["log"][-2:]):
        colour = TEXT if line == len(view["log"][-2:]) - 1 else MUTED
        (fitted,) = wrapped(words, 13, width - 4 * MARGIN)
        canvas.text((MARGIN + 2, height - _BAND + 18 + 19 * line), fitted, 13, colour)
    body = Rect(MARGIN, _BAND, width - 2 * MARGIN, height - 2 * _BAND)
    return canvas, *body.split_across(body.width - _SIDE_WIDTH - GAP)


def card(height: float) -> tuple[Canvas, Rect]:
    """A clear canvas as wide as a phone, and all its room."""
    return Canvas(CARD_WIDTH, height, None), Rect(0, 0, CARD_WIDTH, height)


def title_card(title: str, height: float) -> tuple[Canvas, Rect]:
    """A card with a line of heading, and the room under that, which is `height` high."""
    canvas, room = card(height + _TITLE_HEIGHT + GAP)
    canvas.text((2, _TITLE_HEIGHT / 2), wrapped(title, 14, CARD_WIDTH - 4)[0], 14)
    return canvas, room.split_down(_TITLE_HEIGHT)[1]


def on_card(height: float, draw: Callable[[Canvas, Rect], object]) -> Canvas:
    """A card that `draw(canvas, room)` has filled."""
    canvas, room = card(height)
    draw(canvas, room)
    return canvas


def panel(
    canvas: Canvas, room: Rect, title: str, note: str = "", colour: str = GOLD, note_colour: str = MUTED
) -> Rect:
    """Draw a panel with a title, and a note at its right. Returns the room under the title."""
    canvas.box(room.corner, room.width, room.height, PANEL, 8)
    canvas.text((room.x + PAD, room.y + 18), title, 14, colour)
    canvas.text((room.right - PAD, room.y + 18), note, 12, note_colour, "rm")
    return Rect(room.x + PAD, room.y + 32, room.width - 2 * PAD, room.height - 40)


def board_panel(canvas: Canvas, room: Rect, *key: Key) -> Rect:
    """A panel with the rows of a key to its signs along the bottom. Returns the room for the board."""
    canvas.box(room.corner, room.width, room.height, PANEL, 8)
    legend = draw_key(room.width, *key)
    canvas.place(legend, (room.x, room.bottom - legend.height))
    return Rect(room.x + GAP, room.y + GAP, room.width - 2 * GAP, room.height - GAP - legend.height)


@lru_cache(maxsize=32)
def draw_key(width: float, *key: Key) -> Canvas:
    """A layer with a key's signs and their meanings. A row that is too long goes on in the next."""
    rows: list[list[tuple[str, Icon]]] = []
    for row in key:
        rows.append([])
        for entry in row:
            if rows[-1] and _key_length([*rows[-1], entry]) + GAP * len(rows[-1]) > width - 2 * PAD:
                rows.append([])
            rows[-1].append(entry)
    layer = Canvas(width, KEY_HEIGHT + _KEY_PITCH * (len(rows) - 1), None)
    for line, row in enumerate(rows):
        x, y = PAD + 8.0, KEY_HEIGHT / 2 + _KEY_PITCH * line
        spare = (width - 2 * PAD - _key_length(row)) / len(row)
        for label, icon in row:
            icon(layer, (x, y))
            layer.text((x + 14, y), label, 12, MUTED)
            x += text_width(label, 12) + 22 + min(spare, 24)
    return layer


def _key_length(row: Iterable[tuple[str, Icon]]) -> float:
    return sum(text_width(label, 12) + 22 for label, _ in row)


def badge(canvas: Canvas, centre: Point, label: str, colour: str, radius: float = 9) -> None:
    """Draw a coloured disc with a short label on it, such as a seat's sign."""
    canvas.circle(centre, radius, colour)
    canvas.text(centre, label, 12, NIGHT, "mm")


def gauge(canvas: Canvas, at: Point, width: float, label: str, value: float, top: float, colour: str) -> None:
    """Draw a label, a value, and a bar that is full when the value reaches `top`."""
    x, y = at
    canvas.text(at, label, 12, MUTED)
    canvas.text((x + 96, y), f"{int(value):,}", 12, TEXT, "rm")
    canvas.box((x + 104, y - 4), width - 104, 9, LINE, 3)
    canvas.box((x + 104, y - 4), (width - 104) * min(value / top, 1), 9, colour, 3)


def table(canvas: Canvas, room: Rect, columns: Sequence[float], rows: Sequence[Sequence[str]]) -> None:
    """Draw rows of text, of which the first is the heads. `columns` start at these shares of the width."""
    pitch = min(room.height / len(rows), 24)
    for line, row in enumerate(rows):
        for share, cell in zip(columns, row, strict=False):
            at = room.x + share * room.width, room.y + (line + 0.5) * pitch
            canvas.text(at, cell, 12 if line else 11, TEXT if line else MUTED)


def paragraphs(canvas: Canvas, room: Rect, texts: Iterable[str], colour: str = TEXT) -> None:
    """Write each text as a wrapped paragraph, and stop when the room is full."""
    y = room.y + 10
    for text in texts:
        if (most := int((room.bottom - y + 10) // 16)) < 1:
            return
        for line in wrapped(text, 12, room.width, most):
            canvas.text((room.x, y), line, 12, colour)
            y += 16
        y += 5
