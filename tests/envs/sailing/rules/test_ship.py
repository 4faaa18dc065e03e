"""The ship rules: every price, range and rounding."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.ships import at_sea, on_a_voyage

BARS = {"sail": 4, "turn_left": 4, "turn_right": 4, "crew_points": 15, "hull": 15, "speed": 12, "inertia": 12}
each_game = pytest.mark.parametrize("launch", [at_sea, on_a_voyage], ids=["sailing", "voyage"])


@pytest.fixture(params=[at_sea, on_a_voyage], ids=["sailing", "voyage"])
def helm(request):
    return request.param()


def test_the_board_at_the_start(helm):
    ship = helm.env.view()["ships"][0]
    assert {part: ship[part] for part in BARS} == dict.fromkeys(BARS, 0) | {"crew_points": 10, "hull": 15}
    assert (ship["position"], ship["heading"]) == ([5, 4], 0)


def test_the_worked_example_of_sail_3_in_wind_1(helm):
    helm.do("raise_sail", "raise_sail", "raise_sail")
    assert (helm.ship.speed, helm.ship.crew_points) == (0, 4)
    assert [helm.sail_round().ship.speed for _ in range(4)] == [3, 4, 5, 5]


def test_a_move_costs_speed_and_leaves_inertia(helm):
    tile = helm.set(speed=3, inertia=3).ship.tile
    helm.do("move")
    assert (helm.ship.speed, helm.ship.inertia, helm.ship.tile, helm.ship.crew_points) == (2, 3, tile + 1, 10)


@pytest.mark.parametrize(("inertia", "left"), [(0, 0), (1, 0), (3, 1), (4, 2), (11, 5), (12, 6)])
def test_inertia_halves_and_rounds_down(helm, inertia, left):
    helm.set(inertia=inertia).do("end_turn")
    assert (helm.ship.inertia, helm.ship.speed) == (left, left)


def test_a_level_of_sail_always_costs_2_and_tells_from_the_next_round(helm):
    helm.set(speed=1, inertia=1)
    for action, sail, points in (("raise_sail", 1, 8), ("raise_sail", 2, 6), ("lower_sail", 1, 4)):
        helm.do(action)
        assert (helm.ship.sail, helm.ship.crew_points, helm.ship.speed) == (sail, points, 1)


def test_sail_stays_from_0_to_4(helm):
    assert "lower_sail" not in helm.legal()
    assert helm.set(sail=4).legal() & {"raise_sail", "lower_sail"} == {"lower_sail"}


def test_turns_cost_2_3_4_5_counting_both_sides(helm):
    helm.set(crew_points=15)
    turns = ("turn_left", "turn_right", "turn_left", "turn_left")
    assert [helm.do(turn).ship.crew_points for turn in turns] == [13, 10, 6, 1]
    assert (helm.ship.turn_left, helm.ship.turn_right, helm.ship.heading) == (3, 1, 2)


def test_the_rounds_end_clears_the_indicators_and_the_price(helm):
    helm.do("turn_left", "turn_right", "end_turn")
    assert (helm.ship.turn_left, helm.ship.turn_right, helm.ship.crew_points) == (0, 0, 10 - 2 - 3 + 4)
    assert helm.do("turn_right").ship.crew_points == 7
    assert helm.ship.heading == 5


@pytest.mark.parametrize(
    ("points", "turned", "legal"),
    [
        (1, 0, set()),
        (2, 0, {"raise_sail", "lower_sail", "turn_left", "turn_right"}),
        (2, 1, {"raise_sail", "lower_sail"}),
        (3, 1, {"raise_sail", "lower_sail", "turn_left", "turn_right"}),
    ],
)
def test_an_action_needs_its_whole_price(helm, points, turned, legal):
    assert helm.set(crew_points=points, sail=1, turn_left=turned).legal() == legal | {"end_turn"}


def test_an_indicator_stops_at_4(helm):
    assert helm.set(crew_points=15, turn_left=4).legal() & {"turn_left", "turn_right"} == {"turn_right"}


@pytest.mark.parametrize(("before", "after"), [(0, 4), (11, 15), (12, 15), (15, 15)])
def test_crew_points_come_back_up_to_15(helm, before, after):
    assert helm.set(crew_points=before).do("end_turn").ship.crew_points == after


def test_every_move_must_be_spent_and_cp_can_be_spent_after_the_last(helm):
    assert helm.set(speed=1).legal() & {"move", "end_turn"} == {"move"}
    assert helm.do("move").legal() == {"end_turn", "raise_sail", "turn_left", "turn_right"}


@pytest.mark.slow
@each_game
@given(st.lists(st.integers(0, 1000), max_size=120))
def test_no_bar_leaves_its_range(launch, picks):
    helm = launch(wind__multipliers=[4, 4, 4, 4])
    for pick in picks:
        legal = sorted(helm.legal())
        if "score" in helm.do(legal[pick % len(legal)]).info:
            break
        assert all(0 <= helm.ship[part] <= top for part, top in BARS.items())
        assert helm.ship.speed <= helm.ship.inertia
