"""`master`, and the critics that policy files hold for it. benchmarks/opponents/master.py has its figures."""

import pickle
from dataclasses import replace

import gymnasium as gym
import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from freebooter.agents import Critic, Network, Policy, agent_names, load_agent
from freebooter.agents.loader import OtherRules
from freebooter.envs import load_game
from freebooter.envs.core import UserError
from freebooter.playtest import evaluate
from support.market import MARKET, Action, worker

GAME = load_game(MARKET)
FIELDS = list(GAME.layout.names)
CALM = {"dice": 0, "harpoon_pay": 0}


def always_works(critic=None):
    """A policy whose second choice is to buy a net, and which would never do anything else."""
    logits = np.full(len(Action), -100.0)
    logits[[Action.WORK, Action.BUY_NET]] = 0, -1
    network = Network.whole(GAME, [(np.zeros((len(FIELDS), len(Action))), logits)])
    return Policy(GAME, [network], "relu", {}, {}, critic=critic)


def values_a_net_at(coins, reward_scale=1.0):
    weights, nets = np.zeros((len(FIELDS), 1)), FIELDS.index("nets")
    weights[nets] = coins * reward_scale * GAME.layout.scales[nets]
    return Critic([(weights, np.zeros(1))], 1.0, reward_scale)


def with_champion(policy, folder):
    policy.save(folder / "champion.safetensors")
    return replace(GAME, assets=replace(GAME.assets, champion=folder / "champion.safetensors"))


def nets_bought(game, name, **rules):
    return evaluate(game, name, episodes=2, config=CALM | rules).agents[0].means["nets"]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::freebooter.agents.loader.OtherRules")
@pytest.mark.parametrize(
    ("critic", "name", "nets"),
    [
        # A net costs 2, and pays 0.5 a day. So it is worth buying on the first six of ten days.
        (None, "master", 6),
        (None, "master:32:1", 0),
        # With one day's rollouts, the critic must make up 1.5. On the last day there is nothing left to rate.
        (values_a_net_at(1.6), "master:32:1", 9),
        (values_a_net_at(1.4), "master:32:1", 0),
        (values_a_net_at(1.4, reward_scale=10), "master:32:1", 0),
    ],
)
def test_it_overrules_the_champion_by_rollouts_and_the_critic(tmp_path, critic, name, nets):
    game = with_champion(always_works(critic), tmp_path)
    assert nets_bought(game, "champion") == 0
    assert nets_bought(game, name) == nets


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::freebooter.agents.loader.OtherRules")
def test_it_tries_no_action_that_the_champion_rules_out(tmp_path):
    game, rules = with_champion(always_works(), tmp_path), CALM | {"tips": 1, "net_price": 9, "days": 1}
    master, search = evaluate(game, ["master:20:1", "search:20:1"], episodes=2, config=rules).agents
    assert master.score.mean == 1 < search.score.mean


def test_it_needs_a_champion_and_leaves_a_games_own_master_alone():
    assert "master" in agent_names("sailing")
    with pytest.raises(UserError, match="market has no champion"):
        load_agent(GAME, "master")
    own = replace(GAME, assets=replace(GAME.assets, agents={"master": worker}))
    assert load_agent(own, "master").player is worker


@pytest.mark.parametrize(
    ("name", "says"),
    [("master:0", "master budget"), ("Master:8:0", "master depth"), ("master@sample", "neither")],
)
def test_a_wrong_name_is_refused(name, says):
    with pytest.raises(UserError, match=says):
        load_agent("sailing", name)


def test_it_warns_of_other_rules_as_its_champion_does():
    with pytest.warns(OtherRules, match="master was trained under other rules"):
        load_agent("sailing", "master", config={"crew.points_per_round": 3})


@pytest.mark.slow
def test_it_sails_within_three_percent_of_optimal():
    found = evaluate("sailing", ["optimal", "master", "champion"], episodes=30, config="steady")
    master, champion = (agent.regret.rounds_ratio.mean for agent in found.agents[1:])
    assert master < 1.03 < champion


@pytest.mark.slow
def test_each_row_is_searched_under_its_own_rules_whatever_their_shaping():
    configs = [{"crew.turn_price": price} for price in (1, 4)]
    mixed = gym.make_vec("freebooter/Sailing-v0", 2, config=[one | {"shaping": 0} for one in configs])
    singles = [gym.make("freebooter/Sailing-v0", config=one).unwrapped for one in configs]
    master = pickle.loads(pickle.dumps(load_agent("sailing", "master:12:1")))
    obs, info = mixed.reset(seed=0)
    for row, env in enumerate(singles):
        env.reset(seed=row)
    for _ in range(40):
        actions = master.act(obs, info["action_mask"], mixed.context())
        for row, env in enumerate(singles):
            assert master.act(obs[row], info["action_mask"][row], env.context()) == actions[row]
            env.step(actions[row])
        obs, _, _, _, info = mixed.step(actions)


def test_a_critic_is_saved_copied_and_matched_by_name(tmp_path):
    weights = np.random.default_rng(0).normal(size=(len(FIELDS), 3))
    policy = always_works(Critic([(weights, np.ones(3)), (np.ones((3, 1)), np.zeros(1))], 0.9, 10.0))
    policy.save(path := tmp_path / "a.safetensors")
    for copy in (Policy.load(path, GAME), pickle.loads(pickle.dumps(policy)), policy.with_sampling(True)):
        np.testing.assert_equal(vars(copy.critic), vars(policy.critic))
    policy.card.observation_names.reverse()
    policy.card.observation_scales = [2 * scale for scale in policy.card.observation_scales[::-1]]
    policy.save(path)
    np.testing.assert_allclose(Policy.load(path, GAME).critic.layers[0][0], weights[::-1] / 2, rtol=1e-3)


@pytest.mark.filterwarnings("ignore::freebooter.envs.core.storage.stored.Altered")
@pytest.mark.parametrize("damage", [None, np.ones((2, 1), "f2"), np.full((len(FIELDS), 1), np.nan, "f2")])
def test_a_damaged_critic_is_refused(tmp_path, damage):
    always_works(values_a_net_at(1)).save(path := tmp_path / "a.safetensors")
    with safe_open(path, "numpy") as file:
        metadata = file.metadata()
    tensors = load_file(path) | {"critic.0.weights": damage}
    save_file({name: array for name, array in tensors.items() if array is not None}, path, metadata)
    with pytest.raises(UserError, match="damaged"):
        Policy.load(path, GAME)
