"""`search` and `optimal`."""

import gymnasium as gym
import numpy as np
import pytest

from freebooter.agents import load_agent
from freebooter.envs import env_id, game_names
from freebooter.envs.core import UserError
from freebooter.envs.core.engine.batch import Batch
from freebooter.envs.core.engine.driver import LOOK, STEP
from freebooter.playtest import evaluate
from support.market import MARKET

SMALL = {"base": "steady", "board": {"width": 10, "height": 10, "islands": 3, "marks": 2, "leg": 4}}


def brute_force(env):
    """The fewest rounds, by trying every action from every position on the real driver."""
    game, root, seen = env.game, env.table, set()
    batch = Batch(game, env.config, 6, [0])
    batch.states[:] = root
    batch.tasks[:] = LOOK
    batch.advance()
    today, tomorrow = [(root.racers[0].copy(), batch.slots["mask"][0, 0].copy())], []
    tiles = root.board.tiles.copy()
    tiles[root.racers[0].ship.tile] = 1
    for rounds in range(1, 40):
        while today:
            racer, mask = today.pop()
            batch.states["episode"], batch.states["finishers"] = root.episode, 0
            batch.states["racers"][:, 0], batch.states["board"]["tiles"] = racer, tiles
            batch.slots["mask"][:, 0], batch.tasks[:], batch.actions[:, 0] = mask, STEP * mask, range(6)
            batch.advance()
            for action in mask.nonzero()[0]:
                after = batch.states[action].racers[0]
                if after.crossed:
                    return rounds
                key = (action == 5, after.ship.tobytes(), after.next_mark)
                if not after.collisions and key not in seen:
                    seen.add(key)
                    (tomorrow if action == 5 else today).append(
                        (after.copy(), batch.slots["mask"][action, 0].copy())
                    )
        today, tomorrow = tomorrow, []
    return None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("art", "rules"),
    [
        ("S.#.\n..#1\n....", {"wind.direction": "east"}),
        ("2S..\n.#..\n...1", {"wind.direction": "north_west", "crew.points_per_round": 2}),
        (
            "S....1\n.2....",
            {"wind.direction": "west", "wind.multipliers": [0, 2, 4, 3], "crew.start_points": 4},
        ),
        ("1#.\n.#S\n...", {"wind.direction": "south_east", "crew.turn_price": 4}),
    ],
)
def test_optimal_equals_brute_force(art, rules):
    config = {"base": "steady", "board.ascii": art, "board.mark_radius": 0} | rules
    env = gym.make("freebooter/Sailing-v0", config=config).unwrapped
    env.reset(seed=0)
    report = evaluate("sailing", "optimal", episodes=1, config=config).agents[0]
    assert (report.means["rounds"], report.means["collisions"]) == (brute_force(env), 0)


@pytest.mark.slow
def test_eval_reports_regret_and_perfect_play_takes_ten_rounds_or_more():
    optimal, house = evaluate("sailing", ["optimal", "house"], episodes=12, config="steady").agents
    assert optimal.means["rounds"] >= 10
    assert (optimal.regret.rounds.mean, optimal.success_rate.mean, optimal.means["collisions"]) == (0, 1, 0)
    assert house.regret.rounds.above(0)
    assert house.regret.score.mean == pytest.approx(optimal.score.mean - house.score.mean)


def test_optimal_says_what_it_needs():
    with pytest.raises(UserError, match="steady"):
        load_agent("sailing", "optimal")
    obs, info = gym.make("freebooter/Sailing-v0", config=SMALL).reset(seed=0)
    with pytest.raises(UserError, match="context"):
        load_agent("sailing", "optimal", config=SMALL).act(obs, info["action_mask"])


@pytest.mark.slow
def test_more_budget_sails_better():
    _, little = evaluate("sailing", ["house", "search:8"], episodes=60).agents
    assert little.score_minus_first.above(0)
    little, much = evaluate("sailing", ["search:8", "search:60"], episodes=20).agents
    assert little.score.mean < much.score.mean


@pytest.mark.slow
def test_search_finds_what_new_rules_offer_and_the_house_misses():
    """A round trip earns 1, and the first of its two steps loses 1. There are ten days."""
    house, search = evaluate(MARKET, ["house", "search:200"], episodes=5, config={"resale": 2}).agents
    assert search.score.mean - house.score.mean > 10


@pytest.mark.slow
@pytest.mark.parametrize("game", game_names())
@pytest.mark.parametrize("name", ["search:8:2", "master:8:2"])
def test_search_plays_legally_and_cannot_see_what_is_hidden(game, name):
    envs, twin = (gym.make_vec(env_id(game), 4) for _ in range(2))
    search, expert = load_agent(game, name), load_agent(game, "expert")
    obs, info = envs.reset(seed=0)
    twin.reset(seed=0)
    for _ in range(25):
        mask = info["action_mask"]
        twin.learner.batch.states[:] = envs.context().states(draw=9)
        twin.learner.batch.slots[:] = envs.learner.batch.slots
        actions = search.act(obs, mask, envs.context())
        assert mask[np.arange(4), actions].all()
        np.testing.assert_array_equal(search.act(obs, mask, twin.context()), actions)
        obs, _, _, _, info = envs.step(expert.act(obs, mask))


def test_optimal_refuses_a_ban_that_it_would_ignore():
    with pytest.raises(UserError, match="banned"):
        load_agent("sailing", "optimal", config={"base": "steady", "banned": ["turn_left"]})
