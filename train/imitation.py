"""Clones a teacher. The learner plays, so it is also taught how to recover from its own mistakes (DAgger)."""

import numpy as np
import torch
from torch.nn import functional

from ..envs.core import Agent
from .ppo import Learning
from .recipe import Imitation


def imitate_once(model: Learning, teacher: Agent, recipe: Imitation) -> None:
    """Play one rollout and learn the teacher's actions in it. The value function learns too, for PPO."""
    buffer, policy = model.rollout_buffer, model.policy
    model.play(teacher)
    model._update_learning_rate(policy.optimizer)
    agreements = []
    for _ in range(recipe.epochs):
        for samples in buffer.get(recipe.batch_size):
            cloning, agreed = torch.zeros(()), 0
            for actor, rows, legal, logs in policy.choices(samples.observations, samples.action_masks):
                # Advice that is illegal teaches nothing.
                advised = (actor.actions[:, None] == samples.actions[rows]) * legal
                wanted = (1 - recipe.smoothing) * advised + recipe.smoothing * legal / legal.sum(0)
                cloning = cloning - (wanted * logs).sum() / len(samples.actions)
                agreed += int(advised.gather(0, logs.max(0).indices[None]).sum())
            valuing = functional.mse_loss(policy.predict_values(samples.observations)[:, 0], samples.returns)
            policy.optimizer.zero_grad()
            (cloning + model.vf_coef * valuing).backward()
            torch.nn.utils.clip_grad_norm_(policy.parameters(), model.max_grad_norm)
            policy.optimizer.step()
            agreements.append(agreed / len(samples.actions))
    model.logger.record("imitation/agreement", np.mean(agreements))
