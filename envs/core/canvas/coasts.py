"""Outlines of sets of tiles, for coasts and borders. Points are complex numbers until they are drawn.

A ring runs clockwise on the screen around what is inside it, and the other way around a hole.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from . import LAND, SHORE, Canvas, blend
from .shapes import Ring

Loop = list[complex]


def loops(edges: Iterable[tuple[complex, complex]]) -> list[Loop]:
    """Joins edges, each with the inside on its right. Tiles that touch only at a corner stay apart."""
    onward: defaultdict[complex, list[complex]] = defaultdict(list)
    for start, end in edges:
        onward[start].append(end)
    found = []
    for first in list(onward):
        while onward[first]:
            loop, here = [first], onward[first].pop()
            while here != first:
                ways, came = onward[here], here - loop[-1]
                if len(ways) > 1 and ((ways[0] - here) / came).imag > 0:
                    ways.reverse()
                loop.append(here)
                here = ways.pop()
            found.append(loop)
    return found


def _corners(loop: Loop) -> Iterator[tuple[complex, complex, complex]]:
    return zip([loop[-1], *loop[:-1]], loop, [*loop[1:], loop[0]], strict=True)


def straightened(loop: Loop) -> Loop:
    """The loop without the points along a straight run of equal edges."""
    return [here for before, here, after in _corners(loop) if here - before != after - here]


def inset(loop: Loop, distance: float) -> Loop:
    """The loop with each edge moved inwards by `distance`, or outwards if that is negative."""
    moved = []
    for before, here, after in _corners(loop):
        came, goes = (here - before) / abs(here - before), (after - here) / abs(after - here)
        moved.append(here + 1j * distance * (came + goes) / (1 + (goes / came).real))
    return moved


def smoothed(loop: Loop) -> Loop:
    """A curve near the middles of the edges, by Chaikin's corner cutting."""
    loop = [(here + after) / 2 for _, here, after in _corners(loop)]
    for _ in range(2):
        loop = [(3 * here + other) / 4 for before, here, after in _corners(loop) for other in (before, after)]
    return loop


def rings(shapes: Iterable[Loop], scale: float = 1) -> list[Ring]:
    """Loops as rings of `(x, y)` points for a canvas, multiplied by `scale`."""
    return [tuple([(point.real * scale, point.imag * scale) for point in loop]) for loop in shapes]


def draw_islands(canvas: Canvas, coasts: list[Loop], shelves: list[Loop], tile: float) -> None:
    """Draw land with its beaches and shallows.

    `shelves` outline the land with the water next to it. Both are in tiles, which are `tile` wide.
    """
    shores = [smoothed(coast) for coast in coasts]
    canvas.area(rings(map(smoothed, shelves), tile), "#bfe8ff16")
    canvas.area(rings((inset(shore, -0.2) for shore in shores), tile), "#bfe8ff40")
    canvas.area(rings((inset(shore, -0.07) for shore in shores), tile), SHORE)
    canvas.area(rings((inset(shore, 0.14) for shore in shores), tile), blend(SHORE, LAND, 0.55))
    canvas.area(rings((inset(shore, 0.3) for shore in shores), tile), LAND)
