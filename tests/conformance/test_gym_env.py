"""What every game's Gymnasium env must do."""

import copy
import itertools
import json
import pickle
import subprocess
import sys
import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from playthrough import GOLDEN, playthrough

from freebooter.envs import env_id, load_game
from support.tables import EXPERT, GAMES, TABLE_IDS, TABLES, any_legal, make, mid_game, play, trace

each_game = pytest.mark.parametrize("game", GAMES)
each_table = pytest.mark.parametrize(("game", "config"), TABLES, ids=TABLE_IDS)


@pytest.mark.slow
@each_game
def test_gymnasium_and_sb3_find_nothing_to_warn_of(game):
    from stable_baselines3.common.env_checker import check_env as sb3_check_env

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", ".*-v0 is out of date")  # Said of any id that has a later version.
        for check, env in ((check_env, make(game)), (sb3_check_env, gym.make(env_id(game)))):
            env.action_space.seed(0)
            check(env)


@pytest.mark.slow
@each_game
def test_the_golden_playthrough_is_unchanged(game):
    """After a change of rules, run tests/playthrough.py and read the diff."""
    assert playthrough(game) == (GOLDEN / f"{game}.txt").read_text(encoding="utf-8")


@each_table
def test_the_spaces_do_not_change_with_the_config(game, config):
    env, default = make(game, config), make(game)
    assert (env.observation_space, env.action_space) == (default.observation_space, default.action_space)
    assert len(set(env.observation_names)) == env.observation_space.shape[0]
    assert len(set(env.action_names)) == env.action_space.n


@pytest.mark.slow
@each_table
def test_each_step_keeps_the_contract(game, config):
    env = make(game, config, reward_parts=True)
    for seed in range(2):
        for obs, reward, _, info in play(env, seed):
            assert obs in env.observation_space
            assert info["action_mask"].dtype == np.int8
            assert info["action_mask"].any()
            assert env.action_masks().tolist() == (info["action_mask"] == 1).tolist()
            assert not info.get("illegal_action")
            assert sum(info.get("reward_parts", {}).values()) == pytest.approx(reward)
        assert type(info["score"]) is float
        assert type(info["is_success"]) is bool
        assert info["ending"] in env.game.endings.names()[1:]
        with pytest.raises(gym.error.ResetNeeded):
            env.step(0)


@each_game
def test_shaping_adds_the_same_to_every_way_of_playing(game):
    """So no loop earns reward, and the best play for reward is the best play for score."""
    env, extras = make(game), []
    for agent, slips in ((EXPERT, 0), (EXPERT, 0.3), ("random", 0)):
        steps = list(play(env, 5, agent, slips))
        extras.append(sum(step[1] for step in steps) - steps[-1][3]["score"])
    assert extras == pytest.approx([extras[0]] * 3, abs=1e-6)


@each_game
def test_shaping_can_be_turned_off(game):
    steps = list(play(make(game, {"shaping": 0}, reward_parts=True), 1))
    assert all(info["reward_parts"]["shaping"] == 0 for _, _, _, info in steps[1:])


@each_game
def test_arrays_that_the_caller_kept_never_change(game):
    kept = [(obs, info, obs.copy(), copy.deepcopy(info)) for obs, _, _, info in play(make(game), 0, steps=80)]
    for obs, info, obs_then, info_then in kept:
        np.testing.assert_equal((obs, info), (obs_then, info_then))


@each_game
def test_the_seed_in_a_resets_info_replays_that_episode(game):
    env, again = make(game), make(game)
    seeds = set()
    for _ in range(3):
        obs, info = env.reset()
        seeds.add(info["seed"])
        np.testing.assert_array_equal(again.reset(seed=info["seed"])[0], obs)
        assert trace(again, info["action_mask"]) == trace(env, info["action_mask"])
    assert len(seeds) == 3


@pytest.mark.slow
@each_table
@pytest.mark.parametrize(
    "clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))], ids=["copy", "pickle"]
)
def test_a_mid_game_copy_goes_on_identically_and_independently(game, config, clone):
    env = make(game, config)
    mask = mid_game(env, steps=5)[1]["action_mask"]
    twin, before = clone(env), env.view()
    future = trace(twin, mask)
    assert env.view() == before
    assert trace(env, mask) == future


@each_game
def test_a_snapshot_restores_here_and_in_another_env(game):
    env, other = make(game), make(game)
    obs, info = mid_game(env)
    snapshot = env.snapshot()
    future = trace(env, info["action_mask"])
    for target in (env, other):
        np.testing.assert_array_equal(target.restore(pickle.loads(pickle.dumps(snapshot)))[0], obs)
        assert trace(target, info["action_mask"]) == future
    with pytest.raises(ValueError, match="another config"):
        make(game, {"shaping": 0}).restore(snapshot)


@each_game
def test_what_is_no_action_raises_and_changes_nothing(game):
    env = make(game)
    mid_game(env)
    before = env.snapshot()
    for action in (-1, env.action_space.n, 2**70, 1.0, "0", None, True, [0], np.array([0, 1])):
        with pytest.raises(ValueError, match="action"):
            env.step(action)
    assert env.snapshot() == before


@each_game
def test_an_illegal_action_plays_the_fallback_or_raises_if_strict(game):
    env, legal, strict = make(game), make(game), make(game, strict=True)
    mask = mid_game(env)[1]["action_mask"]
    legal.restore(env.snapshot())
    strict.restore(env.snapshot())
    illegal, fallback = int(mask.argmin()), next(action for action in env.game.fallbacks if mask[action])
    with pytest.raises(ValueError, match=f"{env.action_names[illegal]} is illegal"):
        strict.step(illegal)
    assert strict.snapshot() == env.snapshot()
    assert env.step(illegal)[4]["illegal_action"] is True
    assert legal.step(int(fallback))[4]["illegal_action"] is False
    legal.table.episode.illegal_actions[0] += 1
    assert env.snapshot() == legal.snapshot()


@each_game
def test_a_step_limit_truncates(game):
    env = gym.make(env_id(game), max_episode_steps=1)
    env.reset(seed=0)
    assert env.step(int(load_game(game).fallbacks[-1]))[2:4] == (False, True)


@each_game
def test_bans_leave_a_mask_but_never_empty_it(game):
    names = load_game(game).action_names
    for _, _, _, info in play(make(game, {"banned": names}), 0, steps=200):
        assert info["action_mask"].sum() == 1
    rng, env = np.random.default_rng(0), make(game)
    mask = env.reset(seed=0)[1]["action_mask"].copy()
    mask[list(env.game.fallbacks)] = 0
    banned = any_legal(rng, mask)
    assert not make(game, {"banned": [names[banned]]}).reset(seed=0)[1]["action_mask"][banned]


@each_game
def test_streams_can_take_their_own_seeds(game):
    env = make(game)
    first = env.reset(seed=1)[0]
    streams = dict.fromkeys(("map", "weather", "dice", "agents"), 1)
    np.testing.assert_array_equal(env.reset(seed=2, options={"streams": streams})[0], first)
    assert (env.reset(seed=1, options={"streams": {"map": 2}})[0] != first).any()


@pytest.mark.slow
@each_table
def test_looking_and_recording_change_nothing(game, config):
    plain, watched = make(game, config), make(game, config, record=True, render_mode="ansi")
    for step, (one, other) in enumerate(
        zip(play(plain, 2, steps=150), play(watched, 2, steps=150), strict=True)
    ):
        np.testing.assert_equal(one, other)
        if step % 10 == 0:
            view = watched.view()
            assert json.loads(json.dumps(view, allow_nan=False)) == view
            assert watched.render().strip()
    assert plain.table.tobytes() == watched.table.tobytes()
    assert watched.events()["id"].tolist() == list(range(watched.table.episode.events))


@pytest.mark.slow
@each_game
def test_frames_are_not_blank_and_follow_the_play(game):
    env = make(game, render_mode="rgb_array")
    frames = [env.render() for _ in play(env, 3, slips=0, steps=4)]
    assert {(frame.dtype.name, frame.shape) for frame in frames} == {("uint8", (*frames[0].shape[:2], 3))}
    assert len(np.unique(frames[0][::4, ::4].reshape(-1, 3), axis=0)) > 20
    assert all((frame != after).any() for frame, after in itertools.pairwise(frames))


@pytest.mark.slow
def test_the_ids_work_in_a_fresh_process_with_neither_torch_nor_pygame():
    code = f"""
import sys, gymnasium as gym
for name in {[env_id(game) for game in GAMES]}:
    gym.make("freebooter.envs:" + name, render_mode="rgb_array").reset(seed=0)
import freebooter.agents, freebooter.playtest
print(sorted({{"torch", "pygame"}} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
