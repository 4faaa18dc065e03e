"""Step limits and opponents under `restore` and `fork`, and reaching into a vector env."""

import copy
import inspect

import gymnasium as gym
import numpy as np
import pettingzoo
import pytest
from gymnasium.wrappers import RecordEpisodeStatistics, TimeLimit

from freebooter.envs import env_id
from freebooter.envs.core import UserError
from freebooter.envs.core.adapters.gym_env import GameEnv
from freebooter.envs.core.adapters.vector_env import GameVectorEnv
from support.tables import make, mid_game, trace

SAILING = env_id("sailing")


def steps_until_cut(env):
    for steps in range(1, 50):
        if np.any(env.step(env.unwrapped.action_masks().argmax(-1))[3]):
            return steps


@pytest.mark.parametrize(
    "maker",
    [
        lambda: gym.make(SAILING, max_episode_steps=10),
        lambda: RecordEpisodeStatistics(TimeLimit(TimeLimit(gym.make(SAILING), 30), 10)),
    ],
)
def test_restore_and_fork_follow_the_step_limit(maker):
    env = maker()
    env.reset(seed=0)
    for _ in range(3):
        env.step(env.unwrapped.action_masks().argmax())
    snapshot, envs, twin = env.unwrapped.snapshot(), env.unwrapped.fork(2), copy.deepcopy(env)
    assert steps_until_cut(env) == steps_until_cut(envs) == 7
    assert steps_until_cut(envs) == 1 + 7  # The first is the autoreset.
    with pytest.raises(UserError, match="is over"):
        env.unwrapped.fork(2)
    for each in (env, twin, twin):
        each.unwrapped.restore(snapshot)
        assert steps_until_cut(each) == 7


def test_a_snapshot_from_elsewhere_brings_its_count_and_level():
    envs, env = (
        gym.make_vec(SAILING, 2, levels=range(50)),
        gym.make(SAILING, max_episode_steps=10, levels=[99]),
    )
    envs.reset(seed=0)
    for _ in range(4):
        obs, *_, infos = envs.step(envs.action_masks().argmax(1))
    env.reset(seed=0)
    shown, info = env.unwrapped.restore(envs.call("snapshot")[1])
    assert (shown.tolist(), info["level"], steps_until_cut(env)) == (obs[1].tolist(), infos["level"][1], 6)


def test_restore_rewinds_max_cycles():
    env = pettingzoo.make("parallel", SAILING, max_cycles=3)
    env.reset(seed=0)
    env.step({"ship_0": 0})
    snapshot = env.snapshot()
    for _ in range(2):
        assert [env.step({"ship_0": 0})[3]["ship_0"] for _ in range(2)] == [False, True]
        env.restore(snapshot)


def test_a_fork_cannot_change_an_opponent_that_has_a_generator_of_its_own():
    class Gambler:
        def __init__(self):
            self.rng = np.random.default_rng(0)

        def act(self, obs, mask):
            return int(self.rng.choice(np.flatnonzero(mask)))

    env, twin = (make("sailing", "regatta", opponents=Gambler()) for _ in range(2))
    mask = [mid_game(each)[1]["action_mask"] for each in (env, twin)][0]  # noqa: RUF015
    envs = env.fork(3)
    for _ in range(20):
        envs.step(envs.action_masks().argmax(1))
    assert trace(env, mask) == trace(twin, mask)


def test_a_fork_refuses_what_would_have_no_effect():
    env = make("sailing")
    env.reset(seed=0)
    for name, value in (("config", "short"), ("levels", [1]), ("streams", {"map": 1})):
        with pytest.raises(UserError, match=f"no {name}"):
            env.fork(2).reset(options={name: value})
    with pytest.raises(UserError, match="no config"):
        env.fork(2, config="short")
    assert "action_mask" in env.fork(2, mask_in_observation=True).reset()[0]


def test_make_vec_takes_all_that_make_does():
    assert set(inspect.signature(GameEnv).parameters) <= set(inspect.signature(GameVectorEnv).parameters)
    options = {
        "render_mode": "ansi_list",
        "record": True,
        "max_episode_steps": 3,
        "disable_env_checker": False,
    }
    native, sync = gym.make_vec(SAILING, 2, **options), gym.make_vec(SAILING, 2, "sync", **options)
    for envs in (native, sync):
        envs.reset(seed=0)
    for steps in (2, 1, 3):
        for _ in range(steps):
            sync.step(actions := native.action_masks().argmax(1))
            native.step(actions)
        assert native.render() == sync.render() != ([], [])


def test_call_get_attr_and_set_attr_equal_those_of_the_sync_env():
    native, sync = gym.make_vec(SAILING, 3, record=True), gym.make_vec(SAILING, 3, "sync", record=True)
    for envs in (native, sync):
        envs.reset(seed=0)
        envs.set_attr("reward_parts", True)
        envs.set_attr("render_mode", ["ansi"] * 3)
        assert "reward_parts" in envs.step(np.zeros(3, int))[4]
    for name in (
        "action_masks",
        "view",
        "render",
        "events",
        "config",
        "action_names",
        "strict",
        "action_space",
    ):
        np.testing.assert_equal(native.call(name), sync.call(name))
        assert type(native.get_attr(name)) is tuple
    for arguments, says in [
        (("strict", [True, False, True]), "one strict"),
        (("strict", [True]), "3 values"),
    ]:
        with pytest.raises(UserError, match=says):
            native.set_attr(*arguments)
    for attempt in (lambda: native.call("step", 0), lambda: native.set_attr("step", 0)):
        with pytest.raises(AttributeError, match="'step'"):
            attempt()
