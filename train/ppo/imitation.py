"""Clones a teacher. The learner plays, so it is also taught how to recover from its own mistakes (DAgger)."""

import numpy as np

from ...envs.core.seated import Seated
from ..recipe import Imitation
from .algorithm import FastMaskablePPO
from .backprop import compiled
from .losses import cloning_loss


def imitate_once(model: FastMaskablePPO, teacher: Seated, recipe: Imitation) -> None:
    """Play one rollout and learn the teacher's actions in it. The value function learns too, for PPO."""
    buffer, agreed = model.rollout_buffer, []
    model.fill_buffer(teacher)
    model._update_learning_rate(model.policy.optimizer)

    def loss(*scene: np.ndarray) -> None:
        agreed.append(compiled(cloning_loss)(*scene, buffer.masks, buffer.actions.ravel(), recipe.smoothing))

    for _ in range(recipe.epochs):
        for rows in buffer.minibatches(recipe.batch_size):
            model.optimizer_step(rows, loss)
    model.logger.record("imitation/agreement", sum(agreed) / max(recipe.epochs * buffer.has_choice.sum(), 1))
