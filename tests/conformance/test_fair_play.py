"""What every game owes the agents that play it, checked over many episodes."""

import itertools

import gymnasium as gym
import numpy as np
import pytest

from freebooter.agents import Network, Policy, load_agent
from freebooter.agents.loader import bots
from freebooter.agents.seating import seated
from freebooter.envs import env_id, game_names, load_game
from freebooter.playtest import play_matches, record_replay
from support.tables import EXPERT, GAMES, TABLE_IDS, TABLES, any_legal, brief, fullest, make, play

each_game = pytest.mark.parametrize("game", GAMES)
each_table = pytest.mark.parametrize(("game", "config"), TABLES, ids=TABLE_IDS)


def matches(game, config, names, seeds, **options):
    game = load_game(game)
    config = game.configure(config)
    lineup = [seated(game, config, names[seat % len(names)], seat) for seat in range(config.seats)]
    return play_matches(game, config, lineup, np.array(seeds), **options)


@pytest.mark.slow
@each_table
def test_no_start_is_decided(game, config):
    envs = gym.make_vec(env_id(game), 500, config=config)
    for first in (0, 500, 1000, 1500):
        obs, _ = envs.reset(seed=first)
        assert obs in envs.observation_space
        assert not envs.learner.batch.states["episode"]["endings"][:, 0].any()
        assert not envs.step(load_agent(game, "house", config=config).act(obs, envs.action_masks()))[2].any()


@pytest.mark.slow
@each_game
def test_a_seeds_result_does_not_depend_on_its_batch_or_runner(game):
    config, names = fullest(game), [EXPERT, "random", "house"]
    together = matches(game, config, names, range(12))
    apart = matches(game, config, names, range(11, -1, -1), tables=5)
    np.testing.assert_array_equal(apart.scores[::-1], together.scores)

    others = [load_agent(game, names[seat % 3], config=config) for seat in range(1, config["seats"])]
    env = make(game, config, opponents=others)
    assert list(play(env, 4, slips=0))[-1][3]["score"] == together.scores[4, 0]


@pytest.mark.slow
@each_game
def test_the_house_plays_the_same_inside_and_outside_the_driver(game):
    inside = matches(game, brief(game), ["house"], [2])
    replay = record_replay(game, ["house"] * inside.scores.shape[1], seed=2, config=brief(game))
    assert replay.scores == inside.scores[0].tolist()
    assert replay.resimulated() == replay


@pytest.mark.slow
@each_game
def test_a_win_rewards_the_learner_in_every_seat(game):
    config = fullest(game) | {"shaping": 0}
    for seat in {0, 1 % config["seats"], config["seats"] - 1}:
        envs = gym.make_vec(env_id(game), 96, config=config, seat=seat)
        expert, rng = load_agent(game, EXPERT, config=config, seat=seat), np.random.default_rng(0)
        obs, info = envs.reset(seed=0)
        returns, won, live = np.zeros(96), np.zeros(96, bool), np.ones(96, bool)
        while live.any():
            mask = info["action_mask"]
            actions = np.where(np.arange(96) < 80, expert.act(obs, mask), any_legal(rng, mask))
            obs, rewards, over, _, info = envs.step(actions)
            returns += rewards * live
            won |= live & over & info.get("is_success", False)
            live &= ~over
        assert returns[won].mean() > max(returns[~won].mean(), 0)


@pytest.mark.slow
@each_game
def test_every_bot_plays_legally_alone_and_in_a_batch(game):
    envs = gym.make_vec(env_id(game), 8)
    for name in bots(load_game(game)):
        bot = load_agent(game, name)
        obs, info = envs.reset(seed=1)
        for _ in range(30):
            mask, context = info["action_mask"], envs.context()
            actions = bot.act(obs, mask, context)
            assert mask[np.arange(8), actions].all()
            assert bot.act(obs[3], mask[3], context.row(3)) == actions[3]
            obs, _, _, _, info = envs.step(actions)


@pytest.mark.slow
@each_game
def test_every_bot_idles_once_its_episode_is_over(game):
    """A vector env shows an episode's last observation, and takes an action for it, before it resets."""
    envs, player = gym.make_vec(env_id(game), 1), load_agent(game, "house")
    (obs, info), over = envs.reset(seed=1), False
    while not over:
        obs, _, terminated, truncated, info = envs.step(player.act(obs, info["action_mask"], envs.context()))
        over = terminated[0] or truncated[0]
    for name in bots(load_game(game)):
        assert info["action_mask"][0, load_agent(game, name).act(obs, info["action_mask"], envs.context())[0]]


@each_game
def test_a_policy_is_plain_arrays_and_names_a_wrong_game(game, tmp_path):
    from safetensors.numpy import load_file

    found, rng = load_game(game), np.random.default_rng(0)
    sizes = [len(found.layout.names), 8, len(found.actions)]
    layers = [(rng.normal(size=pair), rng.normal(size=pair[1])) for pair in itertools.pairwise(sizes)]
    policy, path = (
        Policy(found, [Network.whole(found, layers)], "relu", {}, {}),
        tmp_path / "policy.safetensors",
    )
    policy.save(path)
    assert {array.dtype.name for array in load_file(path).values()} == {"float32"}
    obs, info = gym.make_vec(env_id(game), 32).reset(seed=0)
    np.testing.assert_equal(
        load_agent(game, path).act(obs, info["action_mask"]), policy.act(obs, info["action_mask"])
    )
    for other in set(game_names()) - {game}:
        with pytest.raises(ValueError, match=f"policy for {game}, not for {other}"):
            load_agent(other, path)
