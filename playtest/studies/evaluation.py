"""Scores agents on the same seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ...agents.seating import AgentLike, around, labelled
from ...configs import EVALUATION_SEED
from ...envs.core import ConfigLike, Game, UserError, load_game
from ...envs.core.agent import by_seat
from ...envs.core.chance import seed_range
from ...envs.core.errors import whole_number
from ...envs.core.seated import label
from ..running.matches import Results
from ..running.workers import Match, Progress, Workers
from ..stats.intervals import Estimate, mean_of, rate_of

MAX_EPISODES = 10_000_000


@dataclass(frozen=True)
class Regret:
    """What an agent loses against `optimal`. Rounds count the courses that both finished."""

    score: Estimate
    rounds: Estimate | None
    rounds_ratio: Estimate | None


@dataclass(frozen=True)
class AgentReport:
    name: str
    episodes: int
    score: Estimate
    success_rate: Estimate
    score_minus_first: Estimate  # Paired by seed with the first agent, so tighter than two intervals.
    endings: dict[str, int]
    means: dict[str, float]  # Of the game's own numbers in the last info.
    illegal_actions: int
    illegal_by_seat: list[int]  # Its own and its opponents'.
    regret: Regret | None  # When `optimal` is one of the agents.


@dataclass(frozen=True)
class Evaluation:
    game: str
    seed: int
    episodes: int
    seat: int
    opponents: list[str]
    agents: list[AgentReport]
    config: dict[str, Any]
    illegal_actions: dict[str, int]  # By agent, in any seat. Only those that chose any are in it.
    cut_off: int  # Episodes that the step limit ended.

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def evaluate(
    game: str | Game,
    agents: AgentLike | Sequence[AgentLike] | Mapping[str, AgentLike],
    *,
    episodes: int = 1000,
    seed: int = EVALUATION_SEED,
    config: ConfigLike = None,
    opponents: Any = None,
    seat: int = 0,
    jobs: int = 1,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Play each agent in `seat` on the seeds from `seed` up. Intervals are 95%.

    Agents and opponents are names for `load_agent`, or objects. A mapping gives agents labels.
    `Workers` explains `jobs`, `cluster` and `progress`.
    """
    game = load_game(game)
    rules = game.configure(config, seat=seat)
    seeds = seed_range(seed, whole_number("episodes", episodes, 1, MAX_EPISODES))
    entrants = labelled(agents)
    if not entrants:
        raise UserError("Name at least one agent to evaluate.")
    lineups = [around(agent, opponents, seat, rules.seats) for _, agent in entrants]
    with Workers(jobs, cluster, progress) as workers:
        played = workers.play([Match(game, rules, lineup, seeds) for lineup in lineups])
    exact = [
        results for (name, _), results in zip(entrants, played, strict=True) if name.lower() == "optimal"
    ]
    reports = [
        _report(game, name, results, seat, played[0].scores[:, seat], exact[0] if exact else None)
        for (name, _), results in zip(entrants, played, strict=True)
    ]
    names = [label(agent) for agent in by_seat(opponents, seat, rules.seats).values()]
    asked = game.name, int(seed), len(seeds), seat, names
    return Evaluation(
        *asked, reports, rules.model_dump(mode="json"), workers.illegal_actions, workers.cut_off
    )


def _regret(results: Results, optimal: Results) -> Regret:
    """Time is the game's clock, counting the tick in progress."""
    both = results.successes[:, 0] & optimal.successes[:, 0]
    taken, least = results.clocks[both] + 1.0, optimal.clocks[both] + 1.0
    times = (mean_of(taken - least), mean_of(taken / least)) if both.any() else (None, None)
    return Regret(mean_of(optimal.scores[:, 0] - results.scores[:, 0]), *times)


def _report(
    game: Game, name: str, results: Results, seat: int, baseline: np.ndarray, optimal: Results | None
) -> AgentReport:
    scores, summaries = results.scores[:, seat], results.summaries[:, seat]
    counts = np.bincount(results.endings[:, seat], minlength=len(game.endings))
    return AgentReport(
        name=name,
        episodes=len(scores),
        score=mean_of(scores),
        success_rate=rate_of(results.successes[:, seat]),
        score_minus_first=mean_of(scores - baseline),
        endings=dict(zip(game.ending_names[1:], counts[1:].tolist(), strict=False)),
        means={field: float(summaries[field].mean()) for field in summaries.dtype.names},
        illegal_actions=int(results.illegal_actions[:, seat].sum()),
        illegal_by_seat=results.illegal_actions.sum(axis=0).tolist(),
        regret=_regret(results, optimal) if optimal else None,
    )
