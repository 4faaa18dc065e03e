"""What every game's PettingZoo env must do."""

import copy
import pickle
import warnings
from collections import Counter
from functools import partial
from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import pettingzoo
import pytest
from pettingzoo import test as zoo
from pettingzoo.test.state_test import state_test

from freebooter.agents import load_agent
from freebooter.envs import backstory_v0, env_id, load_game, sailing_v0
from freebooter.playtest import play_matches
from support.tables import EXPERT, GAMES, TABLE_IDS, TABLES, any_legal, fullest

each_game = pytest.mark.parametrize("game", GAMES)
each_table = pytest.mark.parametrize(("game", "config"), TABLES, ids=TABLE_IDS)


def make(game, config=None, kind="parallel", **options):
    return pettingzoo.make(kind, env_id(game), config=config, **options)


def seeded(*arguments, **options):
    """PettingZoo's checks reset and sample with no seed, and a chance `retire` would end their game early."""
    env = make(*arguments, **options)
    env.reset(seed=0)
    for seat, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(seat)
    return env


def play(env, infos, seed=0, steps=10**6):
    """Yields what each step of random legal play returns."""
    rng = np.random.default_rng(seed)
    for _ in range(steps):
        if not env.agents:
            return
        result = env.step({agent: any_legal(rng, infos[agent]["action_mask"]) for agent in env.agents})
        infos = result[4]
        yield result


@pytest.mark.slow
@each_table
def test_pettingzoos_api_and_seed_tests_pass(game, config):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        zoo.parallel_api_test(seeded(game, config), 300)
    zoo.api_test(seeded(game, config, "aec"), 60)
    zoo.parallel_seed_test(partial(make, game, config), 30)
    zoo.seed_test(partial(make, game, config, "aec"), 30)
    state_test(seeded(game, config, "aec"), seeded(game, config))


@pytest.mark.slow
@each_game
def test_pettingzoos_max_cycles_and_render_tests_pass(game):
    aec = partial(seeded, game, fullest(game), "aec")
    zoo.max_cycles_test(SimpleNamespace(env=aec, parallel_env=partial(seeded, game, fullest(game))))
    zoo.render_test(aec)


def test_the_named_modules_make_both_kinds_of_env():
    assert backstory_v0.parallel_env().possible_agents == [f"faction_{seat}" for seat in range(5)]
    assert sailing_v0.env(config="regatta").possible_agents == [f"ship_{seat}" for seat in range(4)]
    zoo.max_cycles_test(backstory_v0)


def test_eliminations_pass_the_api_tests_and_each_faction_gets_one_ending():
    config = {"base": "ruthless", "turns": 120}
    env, endings, early = backstory_v0.parallel_env(config), Counter(), []
    for _, _, terminations, _, infos in play(env, env.reset(seed=0)[1]):
        ended = [agent for agent, over in terminations.items() if over]
        endings.update(ended)
        early += [infos[agent] for agent in ended if env.agents]
    assert endings == dict.fromkeys(env.possible_agents, 1)
    assert {(info["ending"], info["score"], info["is_success"]) for info in early} == {("fallen", 0, False)}
    zoo.api_test(seeded("backstory", config, "aec"), 400)


@pytest.mark.slow
@each_table
def test_a_seed_replays_a_whole_episode_and_recording_changes_nothing(game, config):
    plain, recorded = make(game, config), make(game, config, record=True, reward_parts=True)
    infos = plain.reset()[1]
    again = recorded.reset(seed=infos[plain.agents[0]]["seed"])[1]
    for one, other in zip(list(play(plain, infos)), list(play(recorded, again)), strict=True):
        for agent, info in other[4].items():
            assert sum(info.pop("reward_parts").values()) == pytest.approx(other[1][agent])
        assert pickle.dumps(one[1:4]) == pickle.dumps(other[1:4])
        assert all((one[0][agent] == other[0][agent]).all() for agent in one[0])
    assert recorded.events()["id"].tolist() == list(range(plain.table.episode.events))


@each_game
def test_agents_with_a_context_score_what_they_do_in_a_match(game):
    config = load_game(game).configure(fullest(game))
    env, expert, scores = make(game, config), load_agent(game, EXPERT, config=config), {}
    obs, infos = env.reset(seed=3)
    while env.agents:
        actions = {a: expert.act(obs[a], infos[a]["action_mask"], env.context(a)) for a in env.agents}
        obs, _, _, _, infos = env.step(actions)
        scores |= {agent: info["score"] for agent, info in infos.items() if "score" in info}
    match = play_matches(load_game(game), config, [expert] * config.seats, np.array([3]))
    assert [scores[agent] for agent in env.possible_agents] == match.scores[0].tolist()


@each_game
def test_copies_and_snapshots_go_on_identically_and_independently(game):
    env, other = make(game, fullest(game)), make(game, fullest(game))
    obs, _, _, _, infos = list(play(env, env.reset(seed=1)[1], steps=3))[-1]
    np.testing.assert_equal(other.restore(env.snapshot())[0], obs)
    twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env)), other]
    future = list(play(env, infos, steps=20))
    for twin in twins:
        np.testing.assert_equal(list(play(twin, infos, steps=20)), future)


@each_game
def test_the_state_is_every_seats_observation_in_a_space_that_never_changes(game):
    env = make(game)
    shown = np.concatenate(list(env.reset(seed=0)[0].values()))
    assert env.state().tolist() == [*shown, *[0] * (env.state_space.shape[0] - len(shown))]
    assert env.state_space == make(game, fullest(game)).state_space


def test_a_seat_with_no_decision_has_one_action_which_is_ignored():
    env, twin = (sailing_v0.parallel_env("regatta", strict=True) for _ in range(2))
    infos, _ = env.reset(seed=0)[1], twin.reset(seed=0)
    (on_turn,) = (agent for agent, info in infos.items() if info["action_mask"].sum() > 1)
    np.testing.assert_equal(env.step({on_turn: 0}), twin.step(dict.fromkeys(twin.agents, 0)))


def test_an_illegal_action_plays_the_fallback_and_bad_input_changes_nothing():
    env, strict = backstory_v0.parallel_env(), backstory_v0.parallel_env(strict=True)
    waits, retreat = dict.fromkeys(env.possible_agents, 0), {"faction_2": env.action_names.index("retreat")}
    with pytest.raises(gym.error.ResetNeeded):
        env.step(waits)
    env.reset(seed=0)
    strict.reset(seed=0)
    mistakes = [
        ({"faction_0": 0}, "faction_1 has a decision"),
        (waits | {"faction_9": 0}, "Unknown agent"),
        ([0] * 5, "dict of actions"),
        (waits | retreat, "faction_2: retreat is illegal"),
        *((waits | {"faction_4": action}, "An action in") for action in (-1, 43, 1.0, True, None, "0")),
    ]
    for actions, says in mistakes:
        with pytest.raises(ValueError, match=says):
            strict.step(actions)
    infos = env.step(waits | retreat)[4]
    strict.step(waits)
    assert [agent for agent, info in infos.items() if info["illegal_action"]] == ["faction_2"]
    strict.table.episode.illegal_actions[2] += 1
    assert env.snapshot() == strict.snapshot()


def test_the_aec_env_checks_each_action_and_follows_a_restore():
    env = backstory_v0.env(record=True)
    env.reset(seed=0)
    snapshot, first = env.unwrapped.snapshot(), env.last()[0]
    with pytest.raises(ValueError, match="integer from 0"):
        env.step(999)
    for _ in range(22):
        env.step(int(env.last()[4]["action_mask"].argmax()))
    assert env.chronicle()["events"]
    env.unwrapped.restore(snapshot)
    assert env.agent_selection == "faction_0"
    np.testing.assert_array_equal(env.last()[0], first)
