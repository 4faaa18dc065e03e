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
from .playing import COLUMNS, EpisodeStats, MatchCounters, match_kernel

TABLES = 256


@dataclass(frozen=True)
class Results:
    """The outcomes of many episodes, a row for each. Arrays with two axes have a column for each seat.

    The last three attributes are filled in only if the episodes were played with `counting`.

    Attributes:
        seeds: Each episode's seed.
        steps: Its length in steps.
        clocks: The game's clock at its end.
        scores: Each seat's final score.
        successes: Whether each seat succeeded.
        endings: The number of each seat's ending.
        illegal_actions: How many each seat chose.
        summaries: The game's own numbers for each seat, as a structured array.
        lead_changes: How often the lead passed to another seat.
        stalls: The most ticks of the clock in which no score changed.
        usage: How often each action and piece of content was offered and chosen, over all the episodes.
    """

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
    stalls: np.ndarray
    usage: Usage

    @classmethod
    def joined(cls, parts: Sequence["Results"]) -> "Results":
        """Join the results of several sets of episodes.

        Args:
            parts: Results of one game, with the same number of seats.

        Returns:
            All their episodes, in order.
        """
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
    """Play an episode on each seed, in this process.

    Bots and policies play whole episodes without leaving compiled code.
    Other agents are asked a batch at a time.

    Args:
        game: The game.
        config: Its rules.
        lineup: An agent for each seat. `None` is the house.
        seeds: A seed for each episode.
        streams: For chance streams such as `map`, a seed of their own for each episode.
        seat: The seat that `only` and `counting` are about.
        only: Names of actions that the seat must choose from, whenever one of them is legal.
        counting: Count what the seat is offered and chooses, and follow the lead.
        tables: How many episodes are played at once. The results do not depend on it.

    Returns:
        A row of results for each seed, in order.
    """
    batch = Batch(game, config, min(tables, len(seeds)), range(config.seats), recording=counting)
    # The driver's own house is quicker, but shows none of its steps.
    shown = [counting or (bool(only) and other == seat) for other in range(config.seats)]
    batch.slots["by_house"] = [agent is None and not show for agent, show in zip(lineup, shown, strict=True)]
    agents = [
        Seated(Bot(game, game.house, config), "house") if one is None else Seated(one) for one in lineup
    ]
    programs = [agent.program(game) for agent in agents]
    buffers, count = buffers_of(batch, programs), len(batch.states)
    outside = [None if program else agent for agent, program in zip(agents, programs, strict=True)]
    counters = MatchCounters(
        seat,
        np.isin(game.action_names, list(only)),
        bool(only),
        game.stand_ins,
        counting,
        np.flatnonzero(np.isin(game.layout.names, game.assets.currencies)),
        item_of_action(game),
        item_events(game),
        np.zeros((count, len(items_of(game)), len(COLUMNS)), np.int32),
        np.zeros(count, dtype_of(EpisodeStats)),
    )
    results = _empty_results(game, seeds, config.seats)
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
            match_kernel(game)(buffers, counters)
        except Exception as error:
            row, asked = buffers.asking.tolist()
            if row == NOBODY:
                raise
            raise agents[asked].failure(error, Context(batch, np.array([row]), asked)) from error

        rows = np.concatenate([busy, free])
        over = batch.slots["ending"][rows].all(axis=1)
        free, busy = rows[over], rows[~over]
        if len(free):
            results = _with_finished(results, episode_at[free], batch, counters, free)
    return results


def _empty_results(game: Game, seeds: np.ndarray, seats: int) -> Results:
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


def _with_finished(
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
