"""Clones a teacher. The learner plays, so it is also taught how to recover from its own mistakes (DAgger)."""

from typing import Any

import numpy as np
import torch
from stable_baselines3.common.callbacks import BaseCallback
from torch.nn import functional

from ..envs.core import Agent
from ..envs.core.batch import check_actions
from .ppo import Learning
from .recipe import Imitation
from .vec_env import GameVecEnv


class _AskTeacher(BaseCallback):
    """Notes what the teacher would do at each step of a rollout."""

    def __init__(self, teacher: Agent, envs: GameVecEnv) -> None:
        super().__init__()
        self._teacher, self._envs = teacher, envs
        self.advice: list[np.ndarray] = []

    def _ask(self, observations: Any) -> None:
        envs = self._envs
        actions = self._teacher.act(observations, envs.action_masks().view(np.int8), envs.context())
        self.advice.append(check_actions(envs.game, actions, (envs.num_envs,)))

    def _on_rollout_start(self) -> None:
        self._ask(self.model._last_obs)

    def _on_step(self) -> bool:
        if len(self.advice) < self.locals["n_rollout_steps"]:
            self._ask(self.locals["new_obs"])
        return True


def imitate_once(model: Learning, envs: GameVecEnv, teacher: Agent, recipe: Imitation) -> None:
    """Play one rollout and learn the teacher's actions in it. The value function learns too, for PPO."""
    asking, buffer, policy = _AskTeacher(teacher, envs), model.rollout_buffer, model.policy
    model._setup_learn(0, asking, reset_num_timesteps=False)
    model.collect_rollouts(envs, asking, buffer, model.n_steps)
    buffer.actions[..., 0] = asking.advice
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
