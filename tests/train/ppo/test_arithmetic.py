"""Our rollout and update, which are worked out by hand, against SB3's own and torch's autograd."""

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from torch.nn import functional
from torch.nn.utils import parameters_to_vector

from freebooter.agents import load_agent
from freebooter.envs import game_names
from freebooter.envs.core.seated import Seated
from freebooter.train import load_recipe, make_vec_env
from freebooter.train.ppo.algorithm import FastMaskablePPO, new_model
from freebooter.train.ppo.backprop import Backprop
from freebooter.train.ppo.losses import METRICS

ONE_STEP = {"ppo.rollout_steps": 64, "ppo.batch_size": 512, "ppo.epochs": 1, "ppo.entropy": 0.1}
ONE_STEP |= {"imitation.epochs": 1, "imitation.smoothing": 0.1}


def frozen_learner(game, **changes):
    """It has firm opinions and a learning rate of 0. One minibatch holds its whole rollout."""
    torch.manual_seed(0)
    envs, recipe = make_vec_env(game, 8, seed=0), load_recipe(game, ONE_STEP | changes)
    model = new_model(envs, recipe)
    model.policy.standardise(torch.from_numpy(envs.reset()))
    for actor in model.policy.actors:
        actor.linear[-1].weight.data *= 50
    model.set_logger(Logger(None, []))
    model.use_envs(envs)
    model._setup_learn(0, reset_num_timesteps=False)
    model.lr_schedule = lambda _: 0.0
    model.max_grad_norm = 1e9
    return model, recipe


def gradients(model):
    named = model.policy.named_parameters()
    return {name: torch.zeros_like(one) if one.grad is None else one.grad.clone() for name, one in named}


@pytest.mark.slow
@pytest.mark.parametrize(
    "changes", [{}, {"network": {"activation": "tanh", "by_scene": False}}, {"network.layers": []}]
)
@pytest.mark.parametrize("game", game_names())
def test_an_update_has_the_stock_gradients_and_logs(game, changes):
    model, _ = frozen_learner(game, **changes)
    model.fill_buffer()
    for actor in model.policy.actors:  # So that some ratios are clipped.
        actor.linear[-1].bias.data.normal_(0, 0.3)
    model.train()
    ours, logged = gradients(model), dict(model.logger.name_to_value)
    MaskablePPO.train(model)
    torch.testing.assert_close(ours, gradients(model), rtol=1e-3, atol=2e-5)
    assert logged["train/clip_fraction"] > 0.01
    for name in (*METRICS, "value_loss", "explained_variance"):
        assert logged[f"train/{name}"] == pytest.approx(model.logger.name_to_value[f"train/{name}"], abs=1e-4)


@pytest.mark.slow
def test_several_steps_of_the_optimiser_end_at_the_stock_weights():
    ends = []
    for update in (FastMaskablePPO.train, MaskablePPO.train):
        # Adam, since SOAP's axes turn at the least rounding where eigenvalues are equal.
        changes = {"ppo.epochs": 5, "network.activation": "tanh", "optimizer": "adam"}
        model, _ = frozen_learner("backstory", **changes)
        model.max_grad_norm = 0.5
        model.fill_buffer()
        model.fill_buffer()  # A buffer is used again.
        before = parameters_to_vector(model.policy.parameters())
        model.lr_schedule = lambda _: 1e-3
        update(model)
        ends.append(parameters_to_vector(model.policy.parameters()) - before)
    assert (ends[0] - ends[1]).norm() < 0.01 * ends[1].norm()


@pytest.mark.parametrize("game", game_names())
def test_a_rollout_holds_legal_actions_with_the_stock_values_and_log_probabilities(game):
    model, _ = frozen_learner(game)
    model.fill_buffer()
    samples = next(model.rollout_buffer.get())
    actions = samples.actions.long()
    values, logs, _ = model.policy.evaluate_actions(samples.observations, actions[:, 0], samples.action_masks)
    assert samples.action_masks.gather(1, actions).all()
    torch.testing.assert_close(
        (samples.old_values, samples.old_log_prob), (values[:, 0], logs), rtol=1e-4, atol=1e-4
    )


@pytest.mark.parametrize("game", game_names())
def test_cloning_has_the_gradients_of_its_cross_entropy(game):
    model, recipe = frozen_learner(game)
    model.fill_buffer(Seated(load_agent(game, "expert")))
    model.imitate(recipe.imitation)
    ours, samples = gradients(model), next(model.rollout_buffer.get())
    legal = samples.action_masks.float()
    logs = model.policy.get_distribution(samples.observations, samples.action_masks).distribution.logits
    advised = functional.one_hot(samples.actions[:, 0].long(), legal.shape[1]) * legal
    cloning = -((0.9 * advised + 0.1 * legal / legal.sum(1, keepdim=True)) * logs).sum(1).mean()
    valuing = functional.mse_loss(model.policy.predict_values(samples.observations)[:, 0], samples.returns)
    model.policy.optimizer.zero_grad()
    (cloning + model.vf_coef * valuing).backward()
    torch.testing.assert_close(ours, gradients(model), rtol=1e-3, atol=2e-5)


@torch.no_grad()
def test_actions_are_drawn_as_often_as_the_stock_distribution_says():
    model, _ = frozen_learner("sailing")
    obs, masks, uniforms = (
        model.env.observe()[:1],
        model.env.action_masks()[:1],
        np.linspace(0, 1, 5000, dtype="f4"),
    )
    wanted = model.policy.get_distribution(torch.from_numpy(obs), masks).distribution.probs[0]
    drawn, _ = model.sample_actions(
        [Backprop(model.policy.actors[0])], obs.repeat(5000, 0), masks.repeat(5000, 0), uniforms
    )
    np.testing.assert_allclose(np.bincount(drawn, minlength=6) / 5000, wanted, atol=0.001)
    assert masks[0, drawn].all()
