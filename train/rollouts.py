"""A rollout's buffer, which deals minibatches as numbers of rows, sorted by scene."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer

from ..agents.network import Network, by_scene
from .ppo.backprop import Group, compiled


class SceneBuffer(MaskableRolloutBuffer):
    """Keeps its arrays from rollout to rollout. A row is one step of one env."""

    def __init__(self, *arguments: Any, reward_scale: float = 1.0, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.reward_scale, self.action_masks = reward_scale, self.action_masks.astype(bool)
        self.count = self.buffer_size * self.n_envs

    def sort(self, networks: Sequence[Network]) -> None:
        """Once it is full: find each row's scene, and the fields that are ever not 0 in each scene."""
        self.full, self.table = True, self.observations.reshape(self.count, -1)
        self.masks = self.action_masks.reshape(self.count, -1)
        self.open, self._scenes = has_a_choice(self.masks), np.full(self.count, len(networks))
        for place, rows in by_scene(networks, self.table):
            self._scenes[rows] = place
        used = np.zeros((len(networks) + 1, self.table.shape[1]), bool)
        compiled(_survey)(self.table, self._scenes, used)
        self._fields = [np.flatnonzero(scene) for scene in used]

    def groups(self, rows: np.ndarray) -> list[Group]:
        """One for each scene, and a last one for the rows of none."""
        scenes = self._scenes[rows]
        return [Group(rows[scenes == place], fields) for place, fields in enumerate(self._fields)]

    def minibatches(self, size: int) -> Iterator[np.ndarray]:
        # Even parts, since a last minibatch of one sample has no spread to normalise by.
        for part in np.array_split(torch.randperm(self.count).numpy(), max(self.count // size, 1)):
            yield np.sort(part)  # Memory is quicker to read in order.


def has_a_choice(masks: np.ndarray) -> np.ndarray:
    """With one legal action there is nothing for an actor to decide or to learn."""
    return np.count_nonzero(masks, axis=1) > 1


def _survey(table: Any, scenes: Any, used: Any) -> None:
    for row in range(len(table)):
        own, values = used[scenes[row]], table[row]
        for field in range(len(own)):
            own[field] |= values[field] != 0
