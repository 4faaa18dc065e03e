"""Level sets, a config for each env, and rules that change from one episode to the next."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pettingzoo
import pytest
from hypothesis import given
from hypothesis import strategies as st

from freebooter.agents import load_agent
from freebooter.envs import env_id, parallel_vec_env
from freebooter.envs.core import UserError, mix
from freebooter.envs.core.chance import MAX_SEED, mix_each
from freebooter.envs.core.engine.levels import LevelSet, check_levels
from support.tables import GAMES, any_legal, brief, make, present

SAILING = env_id("sailing")
CONFIGS = ["short", {"crew.points_per_round": 7, "banned": ["turn_left"]}, "gale", "short"]


class MadeForRules:
    """Notes each config that it is asked to play under, beside the one that it was made for."""

    met = set()  # noqa: RUF012

    def __init__(self, config):
        self.points = config.crew.points_per_round

    def act(self, obs, mask, context):
        self.met.add((self.points, context.config.crew.points_per_round))
        return int(np.flatnonzero(mask)[-1])


def board_of(table):
    return table.course.tobytes(), table.board.marks.tobytes()


def sb3_env(**options):
    from freebooter.train import make_vec_env

    return make_vec_env("sailing", 4, exact_seeds=True, seed=0, **options)


@given(st.lists(st.integers(0, MAX_SEED), min_size=1), st.integers(0, 1000))
def test_mix_each_is_mix(keys, salt):
    assert mix_each(keys, salt).tolist() == [mix(key, salt) for key in keys]


@given(st.integers(0, 10**15), st.integers(1, 20), st.sampled_from([1, 7, -3]))
def test_a_range_draws_as_its_list_does_and_meets_every_level(first, count, stride):
    levels, seeds = range(first + 60, first + 60 + count * stride, stride), np.arange(500)
    drawn = LevelSet(check_levels(levels)).draw(seeds).tolist()
    assert drawn == LevelSet(check_levels(list(levels))).draw(seeds).tolist()
    assert set(drawn) == set(levels)


@pytest.mark.parametrize("game", GAMES)
def test_a_level_is_the_map_of_that_seed(game):
    env, pinned = make(game, brief(game), levels=[3, 9]), make(game, brief(game))
    met = set()
    for seed in range(8):
        level = env.reset(seed=seed)[1]["level"]
        pinned.reset(seed=seed, options={"streams": {"map": level}})
        assert env.table.tobytes() == pinned.table.tobytes()
        met.add(level)
    assert met == {3, 9}


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_levels_last_through_autoresets_and_follow_an_assignment(mode):
    envs, one = (
        gym.make_vec(SAILING, 4, levels=[3, 9], max_episode_steps=2, autoreset_mode=mode),
        make("sailing"),
    )
    boards = {level: (one.reset(seed=level), board_of(one.table))[1] for level in (3, 9, 20)}
    envs.reset(seed=0)
    met = []
    for step in range(24):
        if step == 12:
            envs.set_attr("levels", [20])
        levels = envs.step(envs.action_masks().argmax(1))[4]["level"].tolist()
        assert [board_of(table) for table in envs.get_attr("table")] == [boards[level] for level in levels]
        met.append(set(levels))
    assert (set.union(*met[:12]), set.union(*met[15:])) == ({3, 9}, {20})
    assert "level" not in envs.reset(options={"levels": None})[1]
    assert envs.reset(options={"levels": [3], "streams": {"map": 9}})[1]["level"].tolist() == [9] * 4


@pytest.mark.parametrize(
    "maker",
    [
        lambda **options: gym.make(SAILING, **options),
        lambda **options: gym.make_vec(SAILING, 4, **options),
        lambda **options: pettingzoo.make("aec", SAILING, **options),
        lambda **options: parallel_vec_env("sailing", 4, **options),
        sb3_env,
    ],
)
def test_bad_options_are_refused_by_name(maker):
    for options, says in [
        ({"levels": []}, "levels is empty"),
        ({"levels": range(0)}, "levels is empty"),
        ({"levels": 200}, r"levels are seeds.*range\(200\)"),
        ({"levels": "3,9"}, "levels are seeds"),
        ({"levels": [1, -2]}, "In levels.*-2"),
        ({"levels": [1.5]}, "In levels.*1.5"),
        ({"config": ["short"] * 3}, "config is a list of 3"),
        ({"config": []}, "config is a list of 0"),
        ({"observation": "row"}, "observation 'row'. Did you mean 'raw'"),
        ({"grid_size": (9, 9)}, "grid_size would have no effect"),
    ]:
        with pytest.raises(UserError, match=says):
            maker(**options)
    with pytest.raises(TypeError, match="level_set"):
        maker(level_set=[1])


@pytest.mark.parametrize("opponents", [None, "expert"])
def test_each_env_plays_its_own_config_as_a_lone_env_would(opponents):
    configs = (
        [make("sailing", one).config.model_dump() | {"seats": 2} for one in CONFIGS] if opponents else CONFIGS
    )
    options = {"opponents": opponents, "max_episode_steps": 30}
    native = gym.make_vec(SAILING, 4, config=configs, **options)
    sync = gym.vector.SyncVectorEnv(
        [lambda one=one: gym.make(SAILING, config=one, **options) for one in configs]
    )
    (obs, info), _ = native.reset(seed=5), sync.reset(seed=5)
    assert native.get_attr("config") == sync.get_attr("config") == native.config
    agents = [load_agent("sailing", name) for name in ("expert", "search:4:1")]
    for step in range(70):
        if step == 10:  # It waits for each env's next episode.
            for envs in (native, sync):
                envs.set_attr("next_config", configs[::-1])
            assert native.get_attr("config") == sync.get_attr("config") != native.get_attr("next_config")
            native = pickle.loads(pickle.dumps(native))
        agent = agents[step % 7 == 0]
        actions = agent.act(obs, info["action_mask"], native.context())
        alone = zip(obs, info["action_mask"], sync.call("context"), strict=True)
        assert actions.tolist() == [agent.act(*given) for given in alone]
        obs, *rest, info = native.step(actions)
        theirs = sync.step(actions)
        np.testing.assert_equal((obs, *rest, present(info)), (*theirs[:4], present(theirs[4])))
    assert native.config == tuple(make("sailing", one).config for one in configs[::-1])


def test_a_reset_gives_some_envs_new_rules():
    envs = gym.make_vec(SAILING, 3)
    before = envs.reset(seed=0)[0]
    obs = envs.reset(seed=7, options={"config": "short", "reset_mask": np.array([False, True, False])})[0]
    np.testing.assert_equal(obs, [before[0], make("sailing", "short").reset(seed=8)[0], before[2]])
    with pytest.raises(UserError, match="different configs"):
        _ = envs.context().config
    with pytest.raises(UserError, match="one level set"):
        envs.reset(options={"levels": [1], "reset_mask": np.array([False, True, False])})


def test_sb3_takes_a_config_for_each_env_in_every_way():
    wanted = [make("sailing", one).config for one in CONFIGS]
    made, by_options, by_attr = sb3_env(config=CONFIGS), sb3_env(), sb3_env(max_episode_steps=1)
    by_options.set_options([{"config": one} for one in CONFIGS])
    np.testing.assert_equal(made.reset(), by_options.reset())
    by_attr.reset()
    by_attr.set_attr("next_config", CONFIGS)
    by_attr.set_attr("next_config", "steady", indices=[2])
    by_attr.step(by_attr.action_masks().argmax(1))
    assert made.get_attr("config") == by_options.get_attr("config") == wanted
    assert by_attr.get_attr("config") == [*wanted[:2], make("sailing", "steady").config, wanted[3]]


def test_an_opponent_that_is_made_from_a_config_gets_each_one():
    configs = [{"seats": 2, "crew.points_per_round": points} for points in (3, 5, 6)]
    envs = gym.make_vec(
        SAILING, 2, config=configs[:2], opponents=f"{__name__}:MadeForRules", max_episode_steps=9
    )
    envs.reset(seed=0)
    envs.next_config = configs[2]
    for _ in range(30):
        envs.step(any_legal(np.random.default_rng(0), envs.action_masks()))
    assert MadeForRules.met == {(3, 3), (5, 5), (6, 6)}


def test_a_long_curriculum_keeps_only_the_configs_in_use():
    envs = gym.make_vec(SAILING, 2, max_episode_steps=2)
    envs.reset(seed=0)
    for step in range(40):
        envs.next_config = {"wind.shift_chance": step / 100}
        envs.step(envs.action_masks().argmax(1))
        assert len(envs.learner.batch.setups) <= 2
    assert copy.deepcopy(envs).next_config.wind.shift_chance == 0.39
