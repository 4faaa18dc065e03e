"""The rollout buffer, which hands out minibatches as row numbers and groups them by scene."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer

from ..agents.network import Network, by_scene
from .ppo.backprop import RowGroup, compiled


class SceneBuffer(MaskableRolloutBuffer):
    """A rollout buffer that knows each row's scene. A row is one step of one env.

    Its arrays are reused from rollout to rollout.
    """

    def __init__(self, *arguments: Any, reward_scale: float = 1.0, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.reward_scale, self.action_masks = reward_scale, self.action_masks.astype(bool)
        self.count = self.buffer_size * self.n_envs

    def index_scenes(self, networks: Sequence[Network]) -> None:
        """Find each row's scene, and the fields that are ever not 0 in each. Call it on a full buffer."""
        self.full, self.table = True, self.observations.reshape(self.count, -1)
        self.masks = self.action_masks.reshape(self.count, -1)
        self.has_choice, self._scenes = has_a_choice(self.masks), np.full(self.count, len(networks))
        for place, rows in by_scene(networks, self.table):
            self._scenes[rows] = place
        used = np.zeros((len(networks) + 1, self.table.shape[1]), bool)
        compiled(_mark_used_fields)(self.table, self._scenes, used)
        self._fields = [np.flatnonzero(scene) for scene in used]

    def groups(self, rows: np.ndarray) -> list[RowGroup]:
        """Split rows into a group for each scene, and a last one for those that belong to none."""
        scenes = self._scenes[rows]
        return [RowGroup(rows[scenes == place], fields) for place, fields in enumerate(self._fields)]

    def minibatches(self, size: int) -> Iterator[np.ndarray]:
        """Shuffle the rows into minibatches of equal size, each at least `size` if there are enough."""
        # Even parts, since a last minibatch of one sample has no spread to normalise by.
        for part in np.array_split(torch.randperm(self.count).numpy(), max(self.count // size, 1)):
            yield np.sort(part)  # Memory is quicker to read in order.


def has_a_choice(masks: np.ndarray) -> np.ndarray:
    """Whether each row has several legal actions. With one, an actor has nothing to decide or learn."""
    return np.count_nonzero(masks, axis=1) > 1


def _mark_used_fields(table: Any, scenes: Any, used: Any) -> None:
    for row in range(len(table)):
        own, values = used[scenes[row]], table[row]
        for field in range(len(own)):
            own[field] |= values[field] != 0
