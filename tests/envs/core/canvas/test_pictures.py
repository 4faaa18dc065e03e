"""The palette, and the outlines that maps are drawn from."""

from itertools import combinations

import numpy as np
import pytest
from colorspacious import cspace_convert
from hypothesis import given
from hypothesis import strategies as st
from PIL import ImageColor

from freebooter.envs.core import canvas
from freebooter.envs.core.canvas import Canvas, text_width
from freebooter.envs.core.canvas.coasts import loops, rings
from freebooter.envs.core.canvas.sheet import wrapped


def as_rgb(colours):
    return np.array([ImageColor.getrgb(colour) for colour in colours]) / 255


@pytest.mark.parametrize(
    "colours", [canvas.SEAT_COLOURS, (canvas.GOOD, canvas.DANGER, canvas.GOLD, canvas.TEXT)]
)
@pytest.mark.parametrize("severity", [0, 50, 100])
@pytest.mark.parametrize("kind", ["protanomaly", "deuteranomaly", "tritanomaly"])
def test_colour_blind_people_can_tell_the_colours_apart(colours, kind, severity):
    eyes = {"name": "sRGB1+CVD", "cvd_type": kind, "severity": severity}
    seen = cspace_convert(cspace_convert(as_rgb(colours), eyes, "sRGB1").clip(0, 1), "sRGB1", "CAM02-UCS")
    assert min(np.linalg.norm(one - other) for one, other in combinations(seen, 2)) >= 15


def test_text_has_the_contrast_that_wcag_asks_for():
    pairs = [
        (ink, canvas.PANEL) for ink in (canvas.TEXT, canvas.MUTED, canvas.GOLD, canvas.GOOD, canvas.DANGER)
    ]
    for pair in pairs + [(badge, canvas.NIGHT) for badge in canvas.SEAT_COLOURS]:
        light, dark = cspace_convert(as_rgb(pair), "sRGB1", "XYZ1")[:, 1] + 0.05
        assert light / dark >= 4.5, pair


@given(st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=12))
def test_an_outline_is_filled_on_its_own_tiles_and_no_others(tiles):
    sides = ((0, 1), (1, 1 + 1j), (1 + 1j, 1j), (1j, 0))
    edges = {(complex(*tile) + start, complex(*tile) + end) for tile in tiles for start, end in sides}
    picture = Canvas(60, 60, "#000000")
    picture.area(rings(loops(edge for edge in edges if edge[::-1] not in edges), 10), "#ffffff")
    assert set(map(tuple, np.argwhere(picture.frame()[5::10, 5::10, 0].T).tolist())) == tiles


@given(st.lists(st.text("ilMW", min_size=1, max_size=6), min_size=1, max_size=20), st.integers(1, 4))
def test_wrapped_text_fits_and_shows_where_it_is_cut(words, most):
    lines = wrapped(" ".join(words), 12, 100, most)
    assert len(lines) <= most
    assert max(text_width(line, 12) for line in lines) <= 100
    assert " ".join(lines).split() == words or lines[-1].endswith("...")
