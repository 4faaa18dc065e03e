"""Wind, collisions, marks, endings and scores."""

import gymnasium as gym
import numpy as np
import pytest

from support.ships import at_sea


@pytest.mark.parametrize(("heading", "wind"), list(enumerate([0, 1, 2, 1, 2, 1])))
def test_the_wind_by_heading(heading, wind):
    helm = at_sea(wind__multipliers=[0, 1, 2, 1], wind__direction="east")
    assert helm.set(heading=heading, sail=3).do("end_turn").ship.speed == 3 * wind


def test_inertia_is_held_to_12():
    helm = at_sea(wind__multipliers=[2, 2, 2, 2]).set(sail=4, inertia=12).do("end_turn")
    assert (helm.ship.speed, helm.ship.inertia) == (12, 12)


@pytest.mark.parametrize(("chance", "shifts"), [(0, {0}), (1, {1, 5})])
def test_the_wind_shifts_a_point_as_forecast(chance, shifts):
    helm, seen = at_sea(wind__shift_chance=chance), set()
    for _ in range(20):
        before = helm.env.view()["wind"]
        assert helm.do("end_turn").env.view()["wind"]["direction"] == before["forecast"]
        seen.add((before["forecast"] - before["direction"]) % 6)
    assert seen == shifts


@pytest.mark.parametrize("art", ["1..S.#", "1..S."], ids=["land", "edge"])
def test_a_collision_costs_the_speed_before_it_and_stops_the_ship(art):
    helm = at_sea(art).set(speed=5, inertia=5).do("move", "move")
    ship = helm.env.view()["ships"][0]
    assert (ship["hull"], ship["speed"], ship["inertia"], ship["position"]) == (11, 0, 0, [4, 0])


def test_a_ship_is_in_the_way_like_land_and_only_the_mover_is_hurt():
    helm = at_sea("SS....1", seats=2, options={"opponents": lambda obs, mask: 5})
    mine, other = helm.ship, helm.env.table.racers[1].ship
    helm.set(heading=0 if other.tile > mine.tile else 3, speed=2).do("move")
    assert (mine.hull, other.hull) == (13, 15)


def test_hull_0_sinks_and_scores_the_share_sailed_less_1():
    helm = at_sea("1...S").set(heading=3, speed=9, hull=3).do("move", "turn_left", "move")
    assert (helm.info["ending"], helm.info["hull"], helm.info["is_success"]) == ("sunk", 0, False)
    assert helm.info["score"] == pytest.approx(1 / 4 - 1)


def test_the_round_limit_terminates_with_the_share_sailed():
    helm = at_sea("S...1", race__round_limit=2).set(speed=3).do("move", "move", "move", "end_turn")
    _, _, terminated, truncated, info = helm.env.step(5)
    assert (terminated, truncated, info["ending"], info["score"]) == (True, False, "out_of_time", 0.75)


def test_a_finishers_score():
    helm = at_sea("S.1").do("raise_sail", "end_turn", "move", "end_turn").set(hull=8).do("move")
    assert (helm.info["rounds"], helm.info["is_success"]) == (3, True)
    assert helm.info["score"] == pytest.approx(1 + (40 - 3 + 8 / 16) / 40)


def test_marks_count_only_in_order():
    helm = at_sea("S2.1").set(speed=3).do("move")
    assert helm.env.view()["ships"][0]["marks_passed"] == 0
    assert helm.do("move", "move").env.view()["ships"][0]["marks_passed"] == 1
    assert helm.set(heading=3, speed=2).do("move", "move").info["ending"] == "finished"


@pytest.mark.parametrize(("apart", "speed"), [(1, 2), (2, 2), (3, 4)])
def test_a_ship_up_to_two_tiles_upwind_takes_1_off_the_wind(apart, speed):
    still = {"opponents": lambda obs, mask: 5}
    helm = at_sea(f"S{'.' * (apart - 1)}S....1", seats=2, wind__multipliers=[2] * 4, options=still)
    wind = helm.env.table.wind
    wind.direction = wind.forecast = 0 if helm.env.table.racers[1].ship.tile > helm.ship.tile else 3
    assert helm.set(sail=2).do("end_turn").ship.speed == speed


def test_the_lead_rotates():
    helm = at_sea("SSS....1", seats=3, options={"opponents": lambda obs, mask: 5, "record": True})
    helm.do(*["end_turn"] * 4)
    events = helm.env.events()
    order = events["who"][events["kind"] == 0][:9]
    assert ((order - order[0]) % 3).tolist() == [0, 1, 2, 1, 2, 0, 2, 0, 1]


@pytest.mark.parametrize("seed", range(4))
def test_a_tie_in_rounds_goes_to_fewer_moves_whoever_crossed_first(seed):
    def rival(obs, mask):
        return 4 if mask[4] else 5

    helm = at_sea("S.1..S", seed=seed, seats=2, wind__shadow_range=0, options={"opponents": rival})
    racers, mark = helm.env.table.racers, helm.env.table.board.marks[0]
    nearer = abs(racers[0].ship.tile - mark) == 2
    for racer in racers[:2]:
        racer.ship.heading, racer.ship.sail = 0 if racer.ship.tile < mark else 3, 3
    helm.set().do("end_turn")
    while "score" not in helm.info:
        helm.do("move")
    assert (helm.info["place"], helm.info["is_success"]) == ((1, True) if nearer else (2, False))
    assert helm.info["score"] == pytest.approx(1 + (40 - 2 + 15 / 16) / 40 + (0.5 if nearer else 0))


def test_the_observation_turns_with_the_ship():
    helm = at_sea(".....\nS.#.1\n.....")

    def seen():
        return helm.env.game.layout.named(helm.env.restore(helm.env.snapshot())[0]).ship

    assert (seen().mark.ahead, seen().mark.left, seen().distance, seen().bearings[0].clear) == (4, 0, 5, 1)
    helm.do("turn_left")
    assert (seen().mark.ahead, seen().bearings[5].clear) == (2, 1)
    assert seen().mark.left == pytest.approx(-2 * 3**0.5)


@pytest.mark.slow
@pytest.mark.bulk
def test_every_generated_course_can_be_sailed_and_has_an_upwind_leg():
    from freebooter.envs.core.hexgrid.hexes import direction_to

    envs = gym.make_vec("freebooter/Sailing-v0", 1000, config={"board": {"islands": 40, "island_size": 12}})
    obs, _ = envs.reset(seed=0)
    assert (envs.game.layout.named(obs).ship.distance < 200).all()
    for state in envs.learner.batch.states:
        places = [state.course.berths[0], *state.board.marks[:4]]
        assert all(state.board.charts[leg].distance[places[leg]] < 200 for leg in range(4))
        assert state.wind.direction in [direction_to(*places[leg : leg + 2]) for leg in range(4)]
    assert len(np.unique(obs, axis=0)) == 1000


@pytest.mark.parametrize(
    ("art", "message"),
    [
        ("S..\n..1.", "4 tiles in row 2 and 3 in row 1"),
        ("S.x1", "'X' in row 1"),
        ("...1", "berths"),
        ("S..2", "count up from 1"),
        ("S.#.1", "no way by water"),
        ("S" + "." * 47 + "1", "limit is 48x48"),
    ],
)
def test_a_bad_drawing_is_named(art, message):
    with pytest.raises(ValueError, match=message):
        at_sea(art)


def test_a_drawing_may_be_typed_loosely():
    assert at_sea("\r\n s . . \r\n\r\n  . # 1\r\n").env.view() == at_sea("S..\n.#1").env.view()


def test_a_ship_that_has_left_the_board_does_not_sight_a_rival_on_its_last_tile():
    env = gym.make("freebooter/Sailing-v0", config={"seats": 2}).unwrapped
    env.reset(seed=0)
    own, rival = env.table.racers[:2]
    own.crossed, rival.ship.tile = 1, own.ship.tile
    assert env.restore(env.snapshot())[0] in env.observation_space
