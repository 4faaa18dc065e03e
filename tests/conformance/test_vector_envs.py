"""The native vector env and the SB3 VecEnv give what the slow ones give."""

import copy

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode

from freebooter.agents import load_agent
from freebooter.envs import env_id, load_game
from support.tables import GAMES, any_legal, brief, fullest, present, sloppy

COUNT = 4
EPISODES = 6


def options_for(game, variant):
    if variant == "limited":
        return {"max_episode_steps": 17}
    if variant == "research":
        shown = {"observation": "raw", "mask_in_observation": True, "constant_info": True}
        return shown | {"levels": [3, 9, 4], "config": brief(game), "max_episode_steps": 25}
    config = fullest(game)
    if variant == "opposed":
        if config["seats"] == 1:
            pytest.skip("One seat has no opponents.")
        opponents = load_agent(game, "random", config=config)
        return {"config": config, "seat": 1, "opponents": opponents, "max_episode_steps": 60}
    return {}


@pytest.mark.slow
@pytest.mark.parametrize("variant", ["plain", "limited", "opposed", "research"])
@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("game", GAMES)
def test_native_equals_sync(game, mode, variant):
    options = options_for(game, variant) | {"reward_parts": True}
    native = gym.make_vec(env_id(game), COUNT, autoreset_mode=mode, **options)
    sync = gym.make_vec(env_id(game), COUNT, "sync", {"autoreset_mode": mode}, **options)
    assert native.metadata["autoreset_mode"] == mode
    assert (native.observation_space, native.action_space) == (sync.observation_space, sync.action_space)

    def same(ours, theirs):
        np.testing.assert_equal(ours[:-1], theirs[:-1])
        np.testing.assert_equal(present(ours[-1]), present(theirs[-1]))

    pin = {"streams": {"map": 5}} if variant == "limited" else {}
    same(native.reset(seed=11, options=pin), sync.reset(seed=11, options=pin))
    rng, ended = np.random.default_rng(0), 0
    while ended < EPISODES:
        actions = sloppy(rng, native.action_masks())
        ours = native.step(actions)
        same(ours, sync.step(actions))
        done = ours[2] | ours[3]
        ended += done.sum()
        if mode == AutoresetMode.DISABLED and done.any():
            same(native.reset(options={"reset_mask": done}), sync.reset(options={"reset_mask": done}))
    seeds = [5, None, 3, 5]
    same(native.reset(seed=seeds), sync.reset(seed=seeds))


@pytest.mark.slow
@pytest.mark.parametrize("variant", ["plain", "limited", "opposed", "research"])
@pytest.mark.parametrize("game", GAMES)
def test_the_vec_env_equals_dummy_vec_env(game, variant):
    from sb3_contrib.common.maskable.utils import get_action_masks
    from stable_baselines3.common.monitor import Monitor
    from stable_baselines3.common.vec_env import DummyVecEnv

    from freebooter.train import make_vec_env

    options = options_for(game, variant)
    ours = make_vec_env(game, COUNT, exact_seeds=True, **options)
    dummy = DummyVecEnv([lambda: Monitor(gym.make(env_id(game), **options))] * COUNT)
    assert ours.seed(4) == dummy.seed(4)
    for envs in (ours, dummy) if variant == "limited" else ():
        envs.set_options([{"streams": {"map": row}} for row in range(COUNT)])
    np.testing.assert_equal(ours.reset(), dummy.reset())
    rng, ended = np.random.default_rng(0), 0
    while ended < EPISODES:
        np.testing.assert_equal(ours.reset_infos, dummy.reset_infos)
        np.testing.assert_equal(get_action_masks(ours), get_action_masks(dummy))
        actions = sloppy(rng, get_action_masks(ours))
        mine, theirs = ours.step(actions), dummy.step(actions)
        for row in np.flatnonzero(mine[2]):
            one, other = mine[3][row].pop("episode"), theirs[3][row].pop("episode")
            assert (one["r"], one["l"]) == (pytest.approx(other["r"], abs=1e-5), other["l"])
            ended += 1
        np.testing.assert_equal(mine, theirs)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize("game", GAMES)
def test_a_recording_vector_env_keeps_each_envs_events_and_log(game, mode):
    options = {"record": True, "render_mode": "ansi", "max_episode_steps": 7}
    native, rng = gym.make_vec(env_id(game), 2, autoreset_mode=mode, **options), np.random.default_rng(0)
    sync = gym.make_vec(env_id(game), 2, "sync", {"autoreset_mode": mode}, **options)
    np.testing.assert_equal(native.reset(seed=0)[0], sync.reset(seed=0)[0])
    for _ in range(12):
        actions = any_legal(rng, native.action_masks())
        np.testing.assert_equal(native.step(actions)[:4], sync.step(actions)[:4])
        assert [own.tolist() for own in native.events()] == [own.tolist() for own in sync.call("events")]
    assert native.render() == sync.render()


@pytest.mark.parametrize("game", GAMES)
def test_kept_arrays_never_change_and_a_copy_goes_on_identically(game):
    envs, rng = (
        gym.make_vec(env_id(game), COUNT, autoreset_mode="SameStep", max_episode_steps=9),
        np.random.default_rng(0),
    )
    envs.reset(seed=0)
    twin, kept = copy.deepcopy(envs), []
    for _ in range(30):
        actions = any_legal(rng, envs.action_masks())
        kept.append((envs.step(actions), copy.deepcopy(twin.step(actions))))
    for step, then in kept:
        np.testing.assert_equal((step[:4], present(step[4])), (then[:4], present(then[4])))


@pytest.mark.parametrize("game", GAMES)
def test_bad_actions_raise_and_change_nothing(game):
    envs, count = gym.make_vec(env_id(game), 2), len(load_game(game).actions)
    envs.reset(seed=0)
    before = envs.learner.batch.states.tobytes()
    for actions in ([0, count], [-1, 0], [0.0, 1.0], [0], [[0, 0]], 0):
        with pytest.raises(ValueError, match="action"):
            envs.step(actions)
    assert envs.learner.batch.states.tobytes() == before
