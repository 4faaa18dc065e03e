"""Scores agents on the same seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from ...agents.seating import AgentLike, around, labelled
from ...configs import EVALUATION_SEED
from ...envs.core import ConfigLike, Game, UserError, load_game
from ...envs.core.agent import by_seat
from ...envs.core.chance import seed_range
from ...envs.core.engine.levels import Levels, LevelSet, check_levels
from ...envs.core.errors import whole_number
from ...envs.core.seated import label
from ..running.level_sets import levels_text, unseen_levels
from ..running.matches import Results
from ..running.run_folders import training_of
from ..running.workers import Match, Progress, Workers
from ..stats.gaps import gap_of
from ..stats.intervals import Estimate, difference_of, mean_of, rate_of

MAX_EPISODES = 10_000_000


@dataclass(frozen=True)
class Regret:
    """What an agent loses against `optimal`. Rounds count the courses that both finished."""

    score: Estimate
    rounds: Estimate | None
    rounds_ratio: Estimate | None


@dataclass(frozen=True)
class Scores:
    """A score and a success rate, or the differences between two of each."""

    score: Estimate
    success_rate: Estimate


@dataclass(frozen=True)
class Generalisation:
    """One agent on a set of levels, and with the same seeds on levels outside it."""

    levels: str  # As `--levels` takes them.
    levels_played: int  # How many different ones the seeds drew.
    seen: Scores
    unseen: Scores
    gap: Scores  # Seen less unseen. Its intervals count levels, and not episodes.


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
    generalisation: Generalisation | None = None  # With `levels`, or for a run that trained on some.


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
            `means`. Under a level set, its `generalisation` has `seen`, `unseen` and their `gap`.
        config: The rules that were played.
        illegal_actions: How many each agent chose, for those that chose any.
        cut_off: How many episodes the step limit ended.
        levels: The level set that was asked for, as `--levels` takes it.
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
    levels: str | None = None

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
    levels: Any = None,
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
        levels: The seeds that episodes draw their map from, such as `range(200)`. Each agent then plays its
            seeds again on unseen levels, for its `generalisation`. Without this, agents are scored on unseen
            levels, and a run that trained on a level set also plays that.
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
    levels = check_levels(levels)
    text = levels_text(levels) if levels else None
    trained = [(run := training_of(game, agent)) and run.level_set() for _, agent in entrants]
    unseen = unseen_levels(seeds, [one for one in (levels, *trained) if one])
    level_sets = [levels or own for own in trained]
    drawn = {one: LevelSet(one).draw(seeds) for one in set(level_sets) if one}
    matches = [
        Match(game, rules, around(agent, opponents, seat, rules.seats), seeds, {"map": maps})
        for (_, agent), own in zip(entrants, level_sets, strict=True)
        for maps in ([unseen, drawn[own]] if own else [unseen])
    ]
    with Workers(jobs, cluster, progress) as workers:
        stream = iter(workers.play(matches))
    pairs = [(next(stream), next(stream) if own else None) for own in level_sets]
    played = [seen if levels and seen else fresh for fresh, seen in pairs]
    exact = [
        results for (name, _), results in zip(entrants, played, strict=True) if name.lower() == "optimal"
    ]
    reports = [
        _report(game, name, results, seat, played[0].scores[:, seat], exact[0] if exact else None)
        for (name, _), results in zip(entrants, played, strict=True)
    ]
    for place, (own, (fresh, seen)) in enumerate(zip(level_sets, pairs, strict=True)):
        if own and seen:
            found = _generalisation(own, drawn[own], seen, fresh, seat)
            reports[place] = replace(reports[place], generalisation=found)
    names = [label(agent) for agent in by_seat(opponents, seat, rules.seats).values()]
    asked = game.name, int(seed), len(seeds), seat, names
    return Evaluation(
        *asked, reports, rules.model_dump(mode="json"), workers.illegal_actions, workers.cut_off, text
    )


def _generalisation(
    levels: Levels, drawn: np.ndarray, seen: Results, unseen: Results, seat: int
) -> Generalisation:
    both = [Scores(mean_of(one.scores[:, seat]), rate_of(one.successes[:, seat])) for one in (seen, unseen)]
    gap = Scores(
        gap_of(seen.scores[:, seat], unseen.scores[:, seat], drawn),
        gap_of(seen.successes[:, seat], unseen.successes[:, seat], drawn),
    )
    return Generalisation(levels_text(levels), len(np.unique(drawn)), both[0], both[1], gap)


def _regret(results: Results, optimal: Results) -> Regret:
    """Time is the game's clock, counting the tick in progress."""
    both = results.successes[:, 0] & optimal.successes[:, 0]
    taken, least = results.clocks[both] + 1.0, optimal.clocks[both] + 1.0
    times = (mean_of(taken - least), mean_of(taken / least)) if both.any() else (None, None)
    return Regret(difference_of(optimal.scores[:, 0], results.scores[:, 0]), *times)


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
        score_minus_first=difference_of(scores, baseline),
        endings=dict(zip(game.ending_names[1:], counts[1:].tolist(), strict=False)),
        means={field: float(summaries[field].mean()) for field in summaries.dtype.names},
        illegal_actions=int(results.illegal_actions[:, seat].sum()),
        illegal_by_seat=results.illegal_actions.sum(axis=0).tolist(),
        regret=_regret(results, optimal) if optimal else None,
    )
