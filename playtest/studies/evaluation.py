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
    """One agent's results in an evaluation."""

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
    """What `evaluate` returns: each agent's results on the same seeds.

    Attributes:
        game: The game's name.
        seed: The first seed.
        episodes: The episodes that each agent played.
        seat: The seat that they played.
        opponents: The names of the agents in the other seats.
        agents: A report for each agent, in the order given. It has `score`, `success_rate` and
            `score_minus_first`, each with a `mean`, `low` and `high`, and `endings` and the game's own
            `means`.
        config: The rules that were played.
        illegal_actions: How many each agent chose, for those that chose any.
        cut_off: How many episodes the step limit ended.
    """

    game: str
    seed: int
    episodes: int
    seat: int
    opponents: list[str]
    agents: list[AgentReport]
    config: dict[str, Any]
    illegal_actions: dict[str, int]
    cut_off: int

    def as_dict(self) -> dict[str, Any]:
        """Convert the evaluation to plain data.

        Returns:
            What `--json` prints.
        """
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
    """Score agents on the same seeds, with 95% intervals.

    Args:
        game: A built-in game's name, `module:attr`, or a `Game`.
        agents: An agent, a list of them, or a mapping from labels to them. Each is an object, or a name that
            `load_agent` takes.
        episodes: The episodes that each agent plays.
        seed: The first episode's seed. The others count up from it.
        config: The rules: a preset's name, a TOML file, a dict of overrides or a config. `None` gives the
            defaults.
        opponents: An agent or its name for the other seats, or a list with one for each. `None` is the house.
        seat: The seat that each agent plays.
        jobs: How many processes play, or -1 for one a core. The results do not depend on it.
        cluster: The address of a Dask scheduler to play on.
        progress: Called with a stage's name, its episodes done, and its episodes in all.

    Returns:
        The evaluation, whose `agents` has a report for each.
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
