"""Ways to find what a policy never does."""

import math
from dataclasses import replace

import numpy as np
import pytest
import torch

from freebooter.agents import Network, Policy
from freebooter.envs import load_game
from freebooter.envs.core import UserError
from freebooter.train import train
from freebooter.train.ppo.exploration import barrier_gradients, neglect
from freebooter.train.urges import best_urged
from support.market import MARKET, Action

GAME = load_game(MARKET)
DAWN = np.zeros((1, len(GAME.layout.names))), np.array([[1, 1, 1, 1, 0, 0]])


def worker(lead):
    """A policy whose logit for work leads all others by so much."""
    whole = Network.whole(GAME)
    hidden = np.zeros((len(whole.fields), 4)), np.ones(4)
    last = np.zeros((4, len(whole.actions))), lead * np.eye(len(whole.actions))[Action.WORK]
    return Policy(GAME, [replace(whole, layers=[hidden, last])], "relu", {}, {})


def test_only_an_action_that_was_legal_and_hardly_tried_is_neglected():
    masks, chosen = np.tile([True, True, True, False], (4000, 1)), np.array([1] + [0] * 3999, np.float32)
    np.testing.assert_allclose(neglect(masks, chosen), [0, 0.75, 1, 0])


def test_the_barriers_gradients_are_autograds():
    logits = torch.tensor([[9.0, -9.0, 1.0], [0.5, 2.0, 3.0]], requires_grad=True)
    masks, weights = torch.tensor([[True, True, False], [True, True, True]]), torch.tensor([0.0, 1.0, 0.5])
    (-(logits.masked_fill(~masks, -1e9).log_softmax(1) * masks * weights).sum()).backward()
    found = barrier_gradients(logits.detach().numpy(), masks.numpy(), weights.numpy())
    np.testing.assert_allclose(found, logits.grad, atol=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize(("exploration", "learns"), [(0, False), (0.02, True)])
def test_exploration_brings_back_an_action_that_now_pays(tmp_path, exploration, learns):
    recipe = {"envs": 32, "ppo.rollout_steps": 32, "ppo.batch_size": 256, "ppo.learning_rate": 0.01}
    recipe |= {"ppo.exploration": exploration, "ppo.entropy": 0, "evaluation.count": 1, "optimizer": "adam"}
    run = train(GAME, out=tmp_path, steps=20_000, config={"harpoon_pay": 9}, init=worker(12), recipe=recipe)
    assert (Policy.load(run.last_policy, GAME).probabilities(*DAWN)[0, Action.HARPOON] > 0.01) == learns


@pytest.mark.parametrize(
    ("net_price", "deadline", "action"),
    [(0, math.inf, Action.BUY_NET), (9, math.inf, Action.WORK), (0, 0, Action.WORK)],
)
def test_an_urge_is_kept_only_if_it_gains_and_there_is_time(net_price, deadline, action):
    config = GAME.configure({"net_price": net_price, "harpoon_pay": 1})
    assert best_urged(worker(100), config, 0, 0, deadline).act(*DAWN)[0] == action


def test_exploration_is_refused_where_it_would_do_nothing(tmp_path):
    with pytest.raises(UserError, match="has no ppo"):
        train(GAME, out=tmp_path, policy="MlpPolicy", recipe={"ppo.exploration": 0.1})
