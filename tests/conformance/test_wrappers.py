"""The stock wrappers of Gymnasium, PettingZoo, SB3 and SuperSuit, over whole games."""

import sys
from collections import Counter
from functools import partial
from types import ModuleType

import gymnasium as gym
import numpy as np
import pettingzoo
import pytest
import supersuit
from gymnasium import wrappers
from pettingzoo.utils import aec_to_parallel, parallel_to_aec
from pettingzoo.utils import wrappers as zoo

from freebooter.envs import backstory_v0, env_id, sailing_v0
from support.tables import GAMES, any_legal, brief, make, play

each_game = pytest.mark.parametrize("game", GAMES)


def named(*makers):
    ids = [getattr(getattr(maker, "func", maker), "__name__", None) for maker in makers]
    return pytest.mark.parametrize("wrap", makers, ids=ids)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:overflow encountered in cast")  # In Box, from DtypeObservation.
@each_game
@named(
    partial(wrappers.DelayObservation, delay=2),
    partial(wrappers.DtypeObservation, dtype=np.float64),
    wrappers.FlattenObservation,
    partial(wrappers.FrameStackObservation, stack_size=3),
    partial(wrappers.MaxAndSkipObservation, skip=2),
    wrappers.NormalizeObservation,
    partial(wrappers.RescaleObservation, min_obs=np.float32(-1), max_obs=np.float32(1)),
    wrappers.TimeAwareObservation,
    partial(wrappers.StickyAction, repeat_action_probability=0.3),
    partial(wrappers.RepeatAction, num_repeats=2),
    partial(wrappers.ClipReward, min_reward=-1, max_reward=1),
    wrappers.NormalizeReward,
    wrappers.Autoreset,
    wrappers.PassiveEnvChecker,
    wrappers.OrderEnforcing,
    wrappers.RecordEpisodeStatistics,
)
def test_gymnasiums_wrappers_play_a_whole_game(game, wrap):
    env, rng = wrap(gym.make(env_id(game), 10**5, config=brief(game))), np.random.default_rng(0)
    info, over = env.reset(seed=0)[1], False
    while not over:
        obs, _, over, cut, info = env.step(any_legal(rng, info["action_mask"]))
        assert (obs.shape, cut) == (env.observation_space.shape, False)
    assert info["ending"] == env.unwrapped.view()["endings"][0]


def test_frames_are_collected_and_a_monitor_sees_every_episodes_success():
    from stable_baselines3.common.monitor import Monitor

    env = Monitor(gym.make(env_id("sailing"), 3, render_mode="ansi_list"), info_keywords=("is_success",))
    env.reset(seed=0)
    assert [env.step(0) for _ in range(3)][-1][4]["episode"]["is_success"] is False
    assert len(env.render()) == 4
    won = [info["is_success"] for *_, info in list(play(make("sailing"), 0, slips=0))[1:]]
    assert won == [False] * (len(won) - 1) + [True]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:overflow encountered in cast")
@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@named(
    wrappers.vector.FlattenObservation,
    partial(wrappers.vector.DtypeObservation, dtype=np.float64),
    partial(wrappers.vector.RescaleObservation, min_obs=np.float32(-1), max_obs=np.float32(1)),
    wrappers.vector.NormalizeObservation,
    wrappers.vector.NormalizeReward,
    partial(wrappers.vector.ClipReward, min_reward=-0.1, max_reward=0.1),
    wrappers.vector.RecordEpisodeStatistics,
    wrappers.vector.DictInfoToList,
)
def test_gymnasiums_vector_wrappers_give_what_they_do_over_sync(wrap, mode):
    if mode == "SameStep" and getattr(wrap, "func", wrap).__name__.endswith("Observation"):
        pytest.skip("Gymnasium's observation wrappers refuse this mode.")
    native = gym.make_vec(env_id("sailing"), 3, config="short", autoreset_mode=mode)
    sync = gym.make_vec(env_id("sailing"), 3, "sync", {"autoreset_mode": mode}, config="short")
    ours, theirs, rng, ended = wrap(native), wrap(sync), np.random.default_rng(0), 0
    np.testing.assert_equal(ours.reset(seed=0)[0], theirs.reset(seed=0)[0])
    while ended < 4:
        actions = any_legal(rng, native.action_masks())
        step = ours.step(actions)
        np.testing.assert_equal(step[:4], theirs.step(actions)[:4])
        ended += step[2].sum()
    np.testing.assert_equal(getattr(ours, "return_queue", 0), getattr(theirs, "return_queue", 0))


@pytest.mark.parametrize("lean", [False, True])
def test_sb3s_wrappers_give_what_they_do_over_dummy_vec_env(lean, tmp_path, monkeypatch):
    from stable_baselines3.common import vec_env

    from freebooter.train import make_vec_env

    monkeypatch.setitem(sys.modules, "moviepy", ModuleType("moviepy"))  # No film is written.

    def wrap(envs):
        envs = vec_env.VecMonitor(vec_env.VecCheckNan(envs, True), info_keywords=("is_success",))
        envs = vec_env.VecNormalize(vec_env.VecFrameStack(envs, 2))
        envs.seed(0)
        return vec_env.VecVideoRecorder(envs, str(tmp_path), lambda step: False)

    options = {"config": "short", "max_episode_steps": 40}
    single = partial(gym.make, env_id("sailing"), render_mode="rgb_array", **options)
    with pytest.warns(UserWarning, match="already wrapped with a `Monitor`"):
        ours = wrap(make_vec_env("sailing", 3, exact_seeds=True, lean_infos=lean, **options))
    theirs, rng, ended = wrap(vec_env.DummyVecEnv([single] * 3)), np.random.default_rng(0), 0
    assert ours.frames_per_sec == theirs.frames_per_sec == 8
    np.testing.assert_equal(ours.reset(), theirs.reset())
    while ended < 6:
        actions = any_legal(rng, ours.env_method("action_masks"))
        mine, other = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(mine[:3], other[:3])
        for row in np.flatnonzero(mine[2]):
            for info in (mine[3][row], other[3][row]):
                del info["episode"]["t"]
            np.testing.assert_equal(mine[3][row], other[3][row])
            ended += 1


def table(game, kind):
    """Rules under which, in Sailing and Backstory, seats end at different times."""
    configs = {"sailing": {"base": "short", "seats": 3}, "backstory": {"base": "ruthless", "turns": 120}}
    return pettingzoo.make(kind, env_id(game), config=configs.get(game, brief(game)))


def choose(rng, info):
    """Some wrappers give an empty info, as for an agent that they keep after its death."""
    return any_legal(rng, info["action_mask"]) if "action_mask" in info else 0


def play_turns(env, seed=0):
    """A whole game of an AEC env: each agent's return, and how many endings it met."""
    rng, returns, endings = np.random.default_rng(seed), Counter(), Counter()
    env.reset(seed=seed)
    for agent in env.agent_iter():
        _, reward, over, cut, info = env.last()
        returns[agent] += reward
        endings[agent] += over or cut
        env.step(None if over or cut else choose(rng, info))
    return returns, endings


def play_rounds(env, seed=0):
    """The same for a parallel env."""
    rng, returns, endings = np.random.default_rng(seed), Counter(), Counter()
    infos = env.reset(seed=seed)[1]
    while env.agents:
        _, rewards, over, cut, infos = env.step({agent: choose(rng, infos[agent]) for agent in env.agents})
        returns.update(rewards)
        endings.update({agent: over[agent] or cut[agent] for agent in over})
    return returns, endings


@each_game
def test_the_aec_and_parallel_envs_and_their_conversions_play_the_same_game(game):
    aec, parallel = table(game, "aec"), table(game, "parallel")
    played = play_rounds(parallel)
    assert played[1] == dict.fromkeys(parallel.possible_agents, 1)
    assert play_turns(aec) == play_turns(parallel_to_aec(parallel)) == played
    assert play_rounds(aec_to_parallel(aec)) == played


EITHER = (
    partial(supersuit.clip_reward_v0, lower_bound=-1, upper_bound=1),
    partial(supersuit.delay_observations_v0, delay=2),
    partial(supersuit.dtype_v0, dtype=np.float64),
    supersuit.flatten_v0,
    partial(supersuit.frame_skip_v0, num_frames=2),
    partial(supersuit.frame_stack_v1, stack_size=2),
    partial(supersuit.frame_stack_v2, stack_size=2),
    partial(supersuit.max_observation_v0, memory=2),
    supersuit.normalize_obs_v0,
    partial(supersuit.sticky_actions_v0, repeat_action_probability=0.3),
    supersuit.agent_indicator_v0,
    supersuit.black_death_v3,
    supersuit.pad_action_space_v0,
    supersuit.pad_observations_v0,
)


@pytest.mark.slow
@named(
    *EITHER,
    zoo.AgentIndicatorV1,
    zoo.AssertOutOfBoundsWrapper,
    zoo.ClipRewardV1,
    partial(zoo.DelayObservationV1, delay=2),
    partial(zoo.DtypeObservationV1, dtype=np.float64),
    zoo.FlattenObservationV1,
    partial(zoo.FrameSkipV1, num_frames=2),
    partial(zoo.FrameStackV3, stack_size=2),
    partial(zoo.MaxObservationV1, memory=2),
    zoo.OrderEnforcingWrapper,
    zoo.PadActionSpaceV1,
    zoo.PadObservationsV1,
    zoo.RescaleObservationV1,
    partial(zoo.StickyActionV1, repeat_action_probability=0.3),
    partial(zoo.TerminateIllegalWrapper, illegal_reward=-1),
)
def test_aec_wrappers_give_each_agent_one_ending(wrap):
    env = wrap(table("sailing", "aec"))
    assert play_turns(env)[1] == dict.fromkeys(env.possible_agents, 1)
    assert "playing" not in env.unwrapped.view()["endings"]


@pytest.mark.slow
@named(
    *EITHER,
    partial(supersuit.frame_skip_v0, num_frames=(1, 3)),
    zoo.AgentIndicatorParallelV1,
    zoo.BlackDeathParallelV4,
    zoo.ClipRewardParallelV1,
    partial(zoo.DelayObservationParallelV1, delay=2),
    partial(zoo.DtypeObservationParallelV1, dtype=np.float64),
    zoo.FlattenObservationParallelV1,
    partial(zoo.FrameSkipParallelV1, num_frames=(1, 3)),
    partial(zoo.MaxObservationParallelV1, memory=2),
    zoo.PadActionSpaceParallelV1,
    zoo.PadObservationsParallelV1,
    zoo.RescaleObservationParallelV1,
    partial(zoo.StickyActionParallelV1, repeat_action_probability=0.3),
)
def test_parallel_wrappers_give_each_agent_one_ending(wrap):
    env = wrap(table("sailing", "parallel"))
    assert play_rounds(env)[1] == dict.fromkeys(env.possible_agents, 1)
    assert "playing" not in env.unwrapped.view()["endings"]


def test_terminate_illegal_ends_the_game_and_charges_the_offender():
    env, returns = zoo.TerminateIllegalWrapper(sailing_v0.env(config="regatta"), -1), {}
    env.reset(seed=0)
    env.step(int(env.last()[4]["action_mask"].argmin()))
    for agent in env.agent_iter():
        _, returns[agent], over, _, _ = env.last()
        assert over
        env.step(None)
    assert returns == {"ship_0": -1, "ship_1": 0, "ship_2": 0, "ship_3": 0}
    assert play_turns(env) == play_turns(sailing_v0.env(config="regatta"))


def test_the_multi_episode_wrappers_play_several_games():
    aec = zoo.MultiEpisodeEnv(backstory_v0.env({"turns": 20}), 2)
    parallel = zoo.MultiEpisodeParallelEnv(backstory_v0.parallel_env({"turns": 20}), 2)
    for env, whole_game in ((aec, play_turns), (parallel, play_rounds)):
        whole_game(env)
        assert env.unwrapped.view()["seed"] != 0
        assert "playing" not in env.unwrapped.view()["endings"]


def test_supersuits_vector_env_goes_on_through_deaths_and_games():
    env = supersuit.pettingzoo_env_to_vec_env_v1(supersuit.black_death_v3(table("sailing", "parallel")))
    envs, rng, games = supersuit.concat_vec_envs_v1(env, 2), np.random.default_rng(0), 0
    envs.reset(seed=0)
    while games < 3:
        obs, _, over, cut, _ = envs.step(rng.integers(envs.action_space.n, size=6))
        assert obs.shape == (6, *envs.observation_space.shape)
        games += (over | cut).reshape(2, 3).all(axis=1).sum()
