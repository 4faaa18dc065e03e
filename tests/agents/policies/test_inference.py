"""The compiled forward pass against plain NumPy, and compiled opponents against those that Python asks."""

import copy
import pickle
from itertools import pairwise

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from freebooter.agents import AgentError, Network, Policy, load_agent
from freebooter.agents.bot import Bot
from freebooter.envs import env_id, load_game
from freebooter.envs.core import rule
from freebooter.envs.core.seated import IllegalActions
from support.tables import any_legal, present

GAME, SAILING = load_game("sailing"), env_id("sailing")


@rule
def lawless(seen, mask, config, dice):
    return 4 if seen.rounds_left > config.race.round_limit - 4 else 99


@given(st.lists(st.integers(1, 70), max_size=3), st.sampled_from(["relu", "tanh"]), st.integers(0, 99))
def test_logits_and_choices_are_those_of_plain_matrix_products(hidden, activation, seed):
    rng, layout = np.random.default_rng(seed), GAME.layout
    fields, actions = rng.permutation(len(layout.names))[:37].tolist(), [4, 0, 2, 5]
    layers = [(rng.normal(size=shape), rng.normal(size=shape[1])) for shape in pairwise([37, *hidden, 4])]
    policy = Policy(GAME, [Network("all", None, fields, actions, layers)], activation, {}, {})
    obs = np.float32(np.clip(rng.normal(size=(9, len(layout.names))), layout.low, layout.high))
    values = obs[:, fields]
    for depth, (weights, biases) in enumerate(layers):
        values = values if not depth else np.tanh(values) if activation == "tanh" else values.clip(0)
        values = values @ weights + biases
    logits, masks = policy.logits(obs), rng.random((9, 6)) < 0.5
    np.testing.assert_allclose(logits[:, actions], values, atol=2e-5 * max(np.abs(values).max(), 20))
    masks[:, 3] |= ~masks.any(axis=1)
    assert policy.act(obs, masks).tolist() == np.where(masks, logits, -np.inf).argmax(axis=1).tolist()


@pytest.mark.parametrize("threads", [1, 2, 3])
@pytest.mark.parametrize("opponents", [None, ["champion", "champion:0.1", "expert"]])
def test_threads_and_compiled_opponents_change_no_result(opponents, threads):
    configs = [{"base": "regatta", "race.round_limit": 3 + row} for row in range(5)]
    options = {"config": configs, "seat": 1, "opponents": opponents, "autoreset_mode": "SameStep"}
    with pytest.warns(match="other rules") if opponents else np.errstate():
        quick = gym.make_vec(SAILING, 5, threads=threads, **options)
        slow = gym.make_vec(SAILING, 5, record=True, **options)  # It asks its opponents from Python.
    np.testing.assert_equal(quick.reset(seed=3)[0], slow.reset(seed=3)[0])
    for step in range(60):
        quick = (
            pickle.loads(pickle.dumps(quick)) if step == 20 else copy.deepcopy(quick) if step == 40 else quick
        )
        actions = any_legal(np.random.default_rng(step), quick.action_masks())
        ours, theirs = quick.step(actions), slow.step(actions)
        np.testing.assert_equal((ours[:4], present(ours[4])), (theirs[:4], present(theirs[4])))
    assert (quick.learner._opposition is not None) == bool(opponents)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_compiled_opponents_faults_are_not_hidden(threads):
    bot = Bot(GAME, lawless, GAME.configure("regatta"))
    envs = gym.make_vec(SAILING, 2, config="regatta", opponents=bot, threads=threads)

    def play():
        envs.reset(seed=70)
        for _ in range(200):
            envs.step(envs.action_masks().argmax(1))

    with (
        pytest.warns(IllegalActions, match="seed 7[01]"),
        pytest.raises(AgentError, match=r"seed 7[01].*no action"),
    ):
        play()


def test_a_subclass_that_chooses_in_python_is_asked_there():
    class Stubborn(Policy):
        def choose(self, observations, masks, context):
            return masks.argmax(axis=1)

    champion = load_agent("sailing", "champion")
    assert champion.program(GAME) is not None
    assert Stubborn(GAME, champion.networks, "relu", {}, {}).program(GAME) is None
