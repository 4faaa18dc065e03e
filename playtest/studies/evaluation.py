"""Scores agents on the same seeds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from ...agents.seating import AgentLike, around, labelled
from ...configs import EVALUATION_SEED
from ...envs.core import ConfigLike, Game, UserError, load_game
from ...envs.core.agent import by_seat
from ...envs.core.chance import seed_range
from ...envs.core.engine.levels import LevelSet, check_levels
from ...envs.core.errors import whole_number
from ...envs.core.seated import label
from ...envs.core.storage.files import PathLike
from ..running.episode_rows import Played, write_csv
from ..running.level_sets import levels_text, unseen_levels
from ..running.matches import Results
from ..running.run_folders import training_of
from ..running.workers import Match, Progress, Workers
from ..stats.intervals import Estimate, difference_of, mean_of, rate_of
from .generalisation import Generalisation
from .groups import GroupReport, group_reports, members_of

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
    means: dict[str, float]  # Of the game's own numbers, once every seat has ended.
    illegal_actions: int
    illegal_by_seat: list[int]  # Its own and its opponents'.
    regret: Regret | None  # When `optimal` is one of the agents.
    generalisation: Generalisation | None  # With `levels`, or for a run that trained on some.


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
        groups: A report for each group, with the interquartile means `score` and `success_rate`, and
            `minus_first`. Under level sets it also has `seen`, `unseen` and `gap`.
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
    levels: str | None
    groups: list[GroupReport]
    _played: list[Played] = field(repr=False, compare=False)

    def as_dict(self) -> dict[str, Any]:
        """Convert the evaluation to plain data.

        Returns:
            What `--json` prints.
        """
        data = asdict(replace(self, _played=[]))
        del data["_played"]
        return data

    def rows(self) -> Iterator[dict[str, Any]]:
        """Go through the episodes, agent after agent. `pandas.DataFrame` takes the result.

        Returns:
            A dict for each episode of each agent, with the columns that `save_csv` writes.
        """
        for played in self._played:
            columns = played.columns()
            yield from (dict(zip(columns, row, strict=True)) for row in played.rows())

    def save_csv(self, path: PathLike) -> None:
        """Save a row for each episode of each agent, as `eval --out FILE.csv` does.

        Args:
            path: The file. It is written whole or not at all.
        """
        write_csv(path, self._played)


def evaluate(
    game: str | Game,
    agents: AgentLike | Sequence[AgentLike] | Mapping[str, AgentLike] = (),
    *,
    groups: Mapping[str, Any] | None = None,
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
        groups: Runs of one recipe with different training seeds, by a name for each group. Give a pattern
            such as `"runs/ppo-*"`, a folder of runs, or a list of agents. Each run also gets a report.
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
    entrants = [(None, name, agent) for name, agent in labelled(agents)] + members_of(game, groups)
    if not entrants:
        raise UserError("Name at least one agent to evaluate.")
    levels = check_levels(levels)
    text = levels_text(levels) if levels else None
    trained = [run.level_set() if (run := training_of(game, agent)) else None for *_, agent in entrants]
    level_sets = [levels or own for own in trained]
    # Each seed's level under each level set, and under `None` an unseen one.
    maps = {own: LevelSet(own).draw(seeds) for own in set(level_sets) if own}
    maps = {None: unseen_levels(seeds, [own for own in (levels, *trained) if own]), **maps}
    plan = [(place, key) for place, own in enumerate(level_sets) for key in dict.fromkeys([own, None])]
    lineups = [around(agent, opponents, seat, rules.seats) for *_, agent in entrants]
    with Workers(jobs, cluster, progress) as workers:
        results = workers.play(
            [Match(game, rules, lineups[at], seeds, {"map": maps[key]}) for at, key in plan]
        )
    played = {
        (at, key): Played(
            entrants[at][1], entrants[at][0], seat, maps[key], bool(key), one, game.ending_names
        )
        for (at, key), one in zip(plan, results, strict=True)
    }
    scored = [played[at, levels] for at in range(len(entrants))]
    gaps = [
        Generalisation.of(own, played[at, own], played[at, None]) if own else None
        for at, own in enumerate(level_sets)
    ]
    optimal = next((one.results for one in scored if one.agent.lower() == "optimal"), None)
    return Evaluation(
        game=game.versioned_name,
        seed=int(seed),
        episodes=len(seeds),
        seat=seat,
        opponents=[label(agent) for agent in by_seat(opponents, seat, rules.seats).values()],
        agents=[_report(one, scored[0], optimal, gap) for one, gap in zip(scored, gaps, strict=True)],
        config=rules.model_dump(mode="json"),
        illegal_actions=workers.illegal_actions,
        cut_off=workers.cut_off,
        levels=text,
        groups=group_reports(scored, gaps),
        _played=list(played.values()),
    )


def _regret(results: Results, optimal: Results) -> Regret:
    """Time is the game's clock, counting the tick in progress."""
    both = results.successes[:, 0] & optimal.successes[:, 0]
    taken, least = results.clocks[both] + 1.0, optimal.clocks[both] + 1.0
    times = (mean_of(taken - least), mean_of(taken / least)) if both.any() else (None, None)
    return Regret(difference_of(optimal.scores[:, 0], results.scores[:, 0]), *times)


def _report(
    played: Played, first: Played, optimal: Results | None, generalisation: Generalisation | None
) -> AgentReport:
    results, seat = played.results, played.seat
    summaries = results.summaries[:, seat]
    counts = np.bincount(results.endings[:, seat], minlength=len(played.ending_names) - 1)  # Less the cut.
    return AgentReport(
        name=played.agent,
        episodes=len(played.scores),
        score=mean_of(played.scores),
        success_rate=rate_of(played.successes),
        score_minus_first=difference_of(played.scores, first.scores),
        endings=dict(zip(played.ending_names[1:], counts[1:].tolist(), strict=False)),
        means={name: float(summaries[name].mean(dtype=float)) for name in summaries.dtype.names},
        illegal_actions=int(results.illegal_actions[:, seat].sum()),
        illegal_by_seat=results.illegal_actions.sum(axis=0).tolist(),
        regret=_regret(results, optimal) if optimal else None,
        generalisation=generalisation,
    )
