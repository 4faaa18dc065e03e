"""Plays whole episodes in batches. A seed's result never depends on the batch that it is in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..envs.core import Agent, Game, GameConfig
from ..envs.core.agent import ask_agents
from ..envs.core.batch import Batch
from ..envs.core.driver import SKIP, STEP
from ..envs.core.records import dtype_of

Progress = Callable[[int], None]
"""Told how many more episodes are done."""

TABLES = 512


@dataclass(frozen=True)
class Results:
    """One row an episode. Arrays with two axes have one column a seat."""

    seeds: np.ndarray
    steps: np.ndarray
    scores: np.ndarray
    successes: np.ndarray
    endings: np.ndarray
    illegal_actions: np.ndarray
    summaries: Any


def play_matches(
    game: Game,
    config: GameConfig,
    lineup: Sequence[Agent | None],
    seeds: np.ndarray,
    *,
    tables: int = TABLES,
    progress: Progress | None = None,
) -> Results:
    """Play every seed to its end, with one agent a seat. `None` is the house."""
    shape = len(seeds), config.seats
    results = Results(
        seeds=seeds,
        steps=np.zeros(len(seeds), np.int64),
        scores=np.zeros(shape),
        successes=np.zeros(shape, bool),
        endings=np.zeros(shape, np.int64),
        illegal_actions=np.zeros(shape, np.int64),
        summaries=np.zeros(shape, dtype_of(game.summary)),
    )
    batch = Batch(game, config, min(tables, len(seeds)), range(config.seats))
    batch.slots["by_house"] = [agent is None for agent in lineup]
    shown = batch.advance()
    episode_at, started = np.zeros(len(batch.states), np.int64), 0
    free, busy = np.arange(len(batch.states)), np.zeros(0, np.int64)
    while len(busy) or started < len(seeds):
        free = free[: len(seeds) - started]
        episode_at[free] = started + np.arange(len(free))
        started += len(free)
        batch.tasks[:] = SKIP
        batch.tasks[busy] = STEP
        batch.order_reset(free, seeds[episode_at[free]])
        ask_agents(batch, lineup, busy, *shown)
        batch.advance_into(*shown)

        rows = np.concatenate([busy, free])
        results.illegal_actions[episode_at[rows]] += batch.slots["illegal"][rows]
        over = batch.slots["ending"][rows].all(axis=1)
        free, busy = rows[over], rows[~over]
        if len(free):
            _write_down(results, episode_at[free], batch, free)
            if progress:
                progress(len(free))
    return results


def _write_down(results: Results, episodes: np.ndarray, batch: Batch, rows: np.ndarray) -> None:
    slots = batch.slots[rows]
    results.steps[episodes] = batch.states["episode"]["steps"][rows]
    results.scores[episodes], results.successes[episodes] = slots["score"], slots["success"]
    results.endings[episodes], results.summaries[episodes] = slots["ending"], slots["summary"]
