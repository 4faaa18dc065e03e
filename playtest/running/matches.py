"""Plays whole episodes in batches. A seed's result never depends on the batch that it is in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import reduce
from operator import add
from typing import Any

import numpy as np

from ...agents.bot import Bot
from ...envs.core import NOBODY, Agent, Context, Game, GameConfig
from ...envs.core.engine.batch import Batch
from ...envs.core.engine.buffers import buffers_of
from ...envs.core.engine.driver import SKIP, STEP
from ...envs.core.records import dtype_of
from ...envs.core.seated import Seated, ask_agents
from ..analysis.content import Usage, item_events, item_of_action, items_of
from .playing import COLUMNS, OUTSIDE, EpisodeStats, MatchCounters, player

TABLES = 256


@dataclass(frozen=True)
class Results:
    """One row an episode. Arrays with two axes have one column a seat."""

    seeds: np.ndarray
    steps: np.ndarray
    clocks: np.ndarray
    scores: np.ndarray
    successes: np.ndarray
    endings: np.ndarray
    illegal_actions: np.ndarray
    summaries: Any
    # These three are kept only when counting.
    lead_changes: np.ndarray
    stalls: np.ndarray  # The most ticks of the clock in which no score changed.
    usage: Usage

    @classmethod
    def joined(cls, parts: Sequence["Results"]) -> "Results":
        names = [field.name for field in fields(cls) if field.name != "usage"]
        arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in names}
        return cls(**arrays, usage=reduce(add, (part.usage for part in parts)))


def play_matches(
    game: Game,
    config: GameConfig,
    lineup: Sequence[Agent | None],
    seeds: np.ndarray,
    *,
    streams: Mapping[str, np.ndarray] | None = None,
    seat: int = 0,
    only: Sequence[str] = (),
    counting: bool = False,
    tables: int = TABLES,
) -> Results:
    """Play every seed to its end, with one agent a seat. `None` is the house.

    Bots play whole episodes without leaving compiled code, and other agents are asked a batch at a time.
    `streams` gives chance streams a seed of their own for each episode. `seat` must choose from the
    actions in `only` whenever it can, and with `counting`, what it is offered and chooses is counted.
    """
    batch = Batch(game, config, min(tables, len(seeds)), range(config.seats), recording=counting)
    buffers, count = buffers_of(batch), len(batch.states)
    # The driver's own house is quicker, but shows none of its steps.
    shown = [counting or (bool(only) and other == seat) for other in range(config.seats)]
    batch.slots["by_house"] = [agent is None and not show for agent, show in zip(lineup, shown, strict=True)]
    agents = [
        Seated(Bot(game, game.house, config), "house") if one is None else Seated(one) for one in lineup
    ]
    bots = [_address(agent.player, game) for agent in agents]
    outside = [agent if address == OUTSIDE else None for agent, address in zip(agents, bots, strict=True)]
    counters = MatchCounters(
        np.array(bots),
        seat,
        np.isin(game.action_names, list(only)),
        bool(only),
        game.stand_ins,
        np.full(2, NOBODY),
        counting,
        np.flatnonzero(np.isin(game.layout.names, game.currencies)),
        item_of_action(game),
        item_events(game),
        np.zeros((count, len(items_of(game)), len(COLUMNS)), np.int32),
        np.zeros(count, dtype_of(EpisodeStats)),
    )
    results = _blank(game, seeds, config.seats)
    episode_at, started = np.zeros(count, np.int64), 0
    free, busy = np.arange(count), np.zeros(0, np.int64)
    while len(busy) or started < len(seeds):
        free = free[: len(seeds) - started]
        fresh = episode_at[free] = started + np.arange(len(free))
        started += len(free)
        batch.tasks[:] = SKIP
        batch.tasks[busy] = STEP
        if len(free):
            batch.request_reset(
                free, seeds[fresh], {name: own[fresh] for name, own in (streams or {}).items()}
            )
            counters.counts[free], counters.episode_stats[free] = 0, 0
        ask_agents(batch, outside, busy, buffers.observations, buffers.masks)
        try:
            player(game)(buffers, counters)
        except Exception as error:
            row, asked = counters.asking.tolist()
            if row == NOBODY:
                raise
            raise agents[asked].failure(error, Context(batch, np.array([row]), asked)) from error

        rows = np.concatenate([busy, free])
        over = batch.slots["ending"][rows].all(axis=1)
        free, busy = rows[over], rows[~over]
        if len(free):
            results = _written_down(results, episode_at[free], batch, counters, free)
    return results


def _address(agent: Any, game: Game) -> int:
    return agent.address() if type(agent) is Bot and agent.game is game else OUTSIDE


def _blank(game: Game, seeds: np.ndarray, seats: int) -> Results:
    count, shape = len(seeds), (len(seeds), seats)
    return Results(
        seeds=seeds,
        steps=np.zeros(count, np.int32),
        clocks=np.zeros(count, np.int32),
        scores=np.zeros(shape),
        successes=np.zeros(shape, bool),
        endings=np.zeros(shape, np.int8),
        illegal_actions=np.zeros(shape, np.int32),
        summaries=np.zeros(shape, dtype_of(game.summary)),
        lead_changes=np.zeros(count, np.int32),
        stalls=np.zeros(count, np.int32),
        usage=Usage.of(np.zeros((0, len(items_of(game)), len(COLUMNS))), seeds[:0]),
    )


def _written_down(
    results: Results, at: np.ndarray, batch: Batch, counters: MatchCounters, rows: np.ndarray
) -> Results:
    slots, episodes, episode_stats = (
        batch.slots[rows],
        batch.states["episode"][rows],
        counters.episode_stats[rows],
    )
    results.steps[at], results.clocks[at] = episodes["steps"], episodes["clock"]
    results.scores[at], results.successes[at] = slots["score"], slots["success"]
    results.endings[at], results.summaries[at] = slots["ending"], slots["summary"]
    results.illegal_actions[at] = episodes["illegal_actions"][:, : slots.shape[1]]
    results.lead_changes[at], results.stalls[at] = (
        episode_stats["lead_changes"],
        episode_stats["longest_stall"],
    )
    return replace(results, usage=results.usage + Usage.of(counters.counts[rows], results.seeds[at]))
