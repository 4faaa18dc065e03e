"""Plays one seat's episodes in batches, and keeps every step as its env would show it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...envs.core import Context
from ...envs.core.adapters.infos import last_row
from ...envs.core.adapters.learner import Learner
from ...envs.core.adapters.presentation import part_of
from ...envs.core.engine.driver import SKIP, STEP
from ...envs.core.seated import Seated


@dataclass(frozen=True)
class Trajectory:
    """One episode from one seat. `observations`, `masks` and `illegal` have the reset's entry first."""

    seed: int
    level: int
    observations: Any
    masks: np.ndarray
    illegal: np.ndarray
    actions: np.ndarray
    rewards: np.ndarray
    cut_off: bool
    outcome: dict[str, Any]  # What the env's last info adds.
    illegal_by_seat: list[int]


def play_trajectories(learner: Learner, agent: Seated, seeds: np.ndarray) -> Iterator[Trajectory]:
    """Play an episode to its end on each seed, all at once. The learner needs a table for each."""
    batch, slots, rows = learner.batch, learner.slots, np.arange(len(seeds))
    observations, masks = (one[rows] for one in learner.reset(rows, seeds))
    shown = learner.show(observations.copy(), masks, rows)  # Copied, since an agent may write to its input.
    nothing = np.zeros(len(rows), np.int64)
    steps = [(rows, shown, masks.copy(), nothing.astype(bool), nothing, nothing.astype(float))]
    while len(rows):
        actions = agent.ask(observations, masks, Context(batch, rows, 0)).astype(np.int64)
        batch.tasks[:] = SKIP
        batch.tasks[rows], batch.actions[rows, 0] = STEP, actions
        observations, masks = (one[rows] for one in learner.advance())
        shown = learner.show(observations, masks, rows)
        steps.append((rows, shown, masks, slots["illegal"][rows], actions, slots["reward"][rows]))
        playing = slots["ending"][rows] == 0
        rows, observations, masks = rows[playing], observations[playing], masks[playing]

    tables, shown, masks, illegal, actions, rewards = map(_joined, zip(*steps, strict=True))
    steps.clear()
    by_table = np.split(np.argsort(tables, kind="stable"), np.cumsum(np.bincount(tables))[:-1])
    for row, own in enumerate(by_table):
        yield Trajectory(
            seed=int(seeds[row]),
            level=int(batch.map_seeds(row)),
            observations=part_of(shown, own),
            masks=masks[own],
            illegal=illegal[own],
            actions=actions[own[1:]],
            rewards=rewards[own[1:]],
            cut_off=bool(slots["cut"][row]),
            outcome=last_row(learner.game, slots, row),
            illegal_by_seat=batch.states["episode"]["illegal_actions"][row].tolist(),
        )


def _joined(parts: Sequence[Any]) -> Any:
    if type(parts[0]) is dict:
        return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
    return np.concatenate(parts)
