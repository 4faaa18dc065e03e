"""Places names on a map so that they cover as little as they can."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from . import Canvas, text_width
from .shapes import Point
from .sheet import Rect

_NEAR = 200, 72  # Across and down. Nothing that starts further off can overlap a name.
_SIGN_WEIGHT = 4  # A sign is small, so to cover part of it is worse than to touch a name.


class Name(NamedTuple):
    """A name, and the place that it belongs to. `reach` is the radius of that place's sign, or 0 for none."""

    text: str
    at: Point
    reach: float
    colour: str


def _overlap(one: Rect, other: Rect) -> float:
    across = min(one.right, other.right) - max(one.x, other.x)
    down = min(one.bottom, other.bottom) - max(one.y, other.y)
    return across * down if across > 0 and down > 0 else 0


def _shifts(name: Name, half: float, size: int) -> Iterable[Point]:
    """Where a name's middle may go from its place, best first."""
    if not name.reach:
        return [(0, rows * (size + 2)) for rows in (0, 1, -1, 2, -2, 3, -3)]
    across, down = half + name.reach + 1, name.reach + size / 2 + 2
    corners = [(side * half, way * down) for way in (1, -1) for side in (1, -1)]
    return [(0, down), (0, -down), (across, 0), (-across, 0), *corners]


def write_names(canvas: Canvas, names: Sequence[Name], size: int, halo: str) -> None:
    """Write each name by its place and within the canvas, clear of all the signs and of earlier names."""
    taken = [
        (Rect(x - reach, y - reach, 2 * reach, 2 * reach), _SIGN_WEIGHT) for _, (x, y), reach, _ in names
    ]
    for name in names:
        (x, y), half = name.at, text_width(name.text, size) / 2 + 2
        near = [
            (one, weight) for one, weight in taken if abs(one.x - x) < _NEAR[0] and abs(one.y - y) < _NEAR[1]
        ]
        spots = [
            Rect(
                min(max(x + across - half, 0), canvas.width - 2 * half),
                min(max(y + down - size / 2, 1), canvas.height - size - 2),
                2 * half,
                size + 1,
            )
            for across, down in _shifts(name, half, size)
        ]
        best = min(spots, key=lambda spot: round(sum(weight * _overlap(spot, one) for one, weight in near)))
        taken.append((best, 1))
        canvas.text((best.x + half, best.y + best.height / 2), name.text, size, name.colour, "mm", halo)
