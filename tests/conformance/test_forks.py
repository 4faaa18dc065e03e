"""A fork is a batch of guesses at the present moment, and leaves its env alone."""

import copy

import numpy as np
import pettingzoo
import pytest

from freebooter.envs import env_id
from freebooter.envs.core import UserError
from support.tables import GAMES, any_legal, fullest, make, mid_game, trace

each_game = pytest.mark.parametrize("game", GAMES)


def rollouts(envs, steps=15):
    rng = np.random.default_rng(0)
    return [envs.step(any_legal(rng, envs.action_masks()))[:4] for _ in range(steps)]


@pytest.mark.slow
@each_game
def test_a_fork_starts_where_its_env_is_and_does_not_disturb_it(game):
    env = make(game, fullest(game), opponents="random" if fullest(game)["seats"] > 1 else None)
    obs, info = mid_game(env)
    twin, envs = copy.deepcopy(env), env.fork(5, seed=1)
    assert envs.action_masks().tolist() == [info["action_mask"].astype(bool).tolist()] * 5
    np.testing.assert_equal(rollouts(envs), rollouts(env.fork(5, seed=1)))
    np.testing.assert_equal(envs.reset()[0], [obs] * 5)
    assert trace(env, info["action_mask"]) == trace(twin, info["action_mask"])


@each_game
def test_no_copy_has_the_true_chance_or_another_copys(game):
    env = make(game)
    mid_game(env)
    forks = [env.fork(4, seed=0), env.fork(4, seed=1), env.fork(4), env.fork(4)]
    tables = [env.table, *(table.copy() for envs in forks for table in envs.get_attr("table"))]
    forks[0].reset()
    tables += forks[0].get_attr("table")
    for stream in ("map", "weather", "dice", "agents"):
        assert len({int(table.chance[stream].key) for table in tables}) == len(tables) == 21
    assert len({int(table.episode.seed) for table in tables}) == 21


@each_game
def test_a_fork_does_not_depend_on_what_the_seat_cannot_see(game):
    env = make(game, fullest(game))
    mid_game(env)
    guess = env.fork(1, seed=9)  # Another table, which looks the same.
    np.testing.assert_equal(rollouts(env.fork(3, seed=2)), rollouts(guess.call("fork", 3, seed=2)[0]))


@each_game
def test_a_pettingzoo_env_forks_with_every_seat(game):
    env, rng = pettingzoo.make("parallel", env_id(game), config=fullest(game)), np.random.default_rng(0)
    obs, infos = env.reset(seed=3)
    for _ in range(3):
        obs, *_, infos = env.step(
            {agent: any_legal(rng, infos[agent]["action_mask"]) for agent in env.agents}
        )
    deciding = env.learner.slots["deciding"][0]
    for seat in np.flatnonzero(~deciding):
        with pytest.raises(UserError, match="has no decision now"):
            env.fork(2, agent=env.possible_agents[seat])
    agent = env.possible_agents[np.flatnonzero(deciding)[-1]]
    shown, info = env.fork(2, agent=agent).reset(seed=0)
    np.testing.assert_equal(shown[:, env.possible_agents.index(agent)], [obs[agent]] * 2)
    assert info["alive"].tolist() == [[one in env.agents for one in env.possible_agents]] * 2
