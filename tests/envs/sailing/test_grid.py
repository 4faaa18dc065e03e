"""The grid of set positions."""

import pytest

from freebooter.envs.core import UserError
from support.planes import digits, planes, spots
from support.ships import at_sea
from support.tables import make

RAW = {"observation": "raw"}
BAY = """
. . . . . 2
 . S . # 1 .
. . . . . .
"""


def test_each_channel_of_a_drawn_board():
    wind = {"wind__multipliers": [0, 1, 2, 3], "wind__direction": "east"}
    helm = at_sea(BAY, options=RAW, board__mark_radius=1, **wind)
    assert {name: digits(plane) for name, plane in planes(helm.env).items() if plane.any()} == {
        "water": "111111 111011 111111",
        "land": "000000 000100 000000",
        "distance": "432100 432000 432100",
        "ship": "000000 010000 000000",
        "ahead": "000000 001000 000000",
        "wind": "021000 300000 021000",
        "headings": "000000 010000 000000",
        "goal": "000011 000011 000011",
        "marks": "000002 000010 000000",
    }


def test_the_planes_follow_the_ship_and_its_next_mark():
    helm = at_sea("S.1.2\n.....", options=RAW).set(speed=2).do("move", "move", "turn_right")
    grid = planes(helm.env)
    assert (spots(grid["ship"]), spots(grid["headings"])) == ({(2, 0): 1}, {(2, 0): 6})
    assert spots(grid["ahead"]) == {(2, 1): 1}
    assert spots(grid["marks"]) == spots(grid["goal"]) == {(4, 0): 1}
    assert digits(grid["distance"]) == "43210 43211"


def test_no_mark_is_left_at_the_finish():
    grid = planes(at_sea("S.1", options=RAW).set(speed=2).do("move", "move").env)
    assert (digits(grid["ship"]), digits(grid["marks"]), digits(grid["goal"])) == ("001", "000", "000")


@pytest.mark.parametrize("seat", range(3))
def test_rivals_come_in_the_observations_order(seat):
    env = make("sailing", {"seats": 3}, seat=seat, **RAW)
    env.reset(seed=5)
    grid, ships = planes(env), env.view()["ships"]
    for name, other in {"ship": seat, "rivals[0]": (seat + 1) % 3, "rivals[1]": (seat + 2) % 3}.items():
        assert spots(grid[name]) == {tuple(ships[other]["position"]): 1}
    assert spots(grid["headings"]) == {tuple(ship["position"]): 1 + ship["heading"] for ship in ships}
    assert not grid["rivals[2]"].any()


def test_a_drawn_board_is_measured_by_its_drawing():
    at_sea(BAY, options=RAW | {"grid_size": (3, 6)})
    with pytest.raises(UserError, match="9 rows and 48 columns"):
        at_sea(options=RAW | {"grid_size": (32, 32)})
