"""Sets up a search for a game's rules, runs it, and reports it."""

import math
import os
import timeit
import warnings
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from ...agents.loader import OtherRules
from ...agents.seating import AgentLike, labelled
from ...configs import EVALUATION_SEED
from ...envs.core import ConfigLike, Game, GameConfig, UserError, load_game
from ...envs.core.assets import read_table
from ...envs.core.chance import FAMILY, TRAINING_SEEDS
from ...envs.core.config.settings_files import build_settings
from ...envs.core.errors import echo, require_extra, whole_number
from ..analysis.limits import Limits, load_limits
from ..analysis.study import Study
from ..running.workers import Workers
from ..stats.intervals import Estimate
from ..studies.playtests import Plan
from .files import BalanceFiles
from .journal import Journal, Measurement, resumed
from .lab import LEAST_EPISODES, Clock, Lab
from .metering import Meter
from .result import Balance, Outcome, SettingReport, TargetReport
from .search import MOST_EPISODES, Search
from .space import Candidate, Space, space_of
from .targets import Reading, Target, targets_of

_MOST_USUAL = 1000  # Episodes for a candidate, by default.
_TIMING_SECONDS = 0.3


def balance(
    game: str | Game,
    targets: str | os.PathLike[str] | Mapping[str, Any] | Limits,
    vary: Mapping[str, Sequence[float]],
    *,
    minutes: float = 4.0,
    out: str | os.PathLike[str] | None = None,
    extra: Sequence[AgentLike] | Mapping[str, AgentLike] = (),
    episodes: int | None = None,
    seed: int = EVALUATION_SEED,
    config: ConfigLike = None,
    seat: int = 0,
    jobs: int = 1,
    cluster: str | None = None,
    progress: Callable[[str, int, float], None] | None = None,
) -> Balance:
    """Find the smallest change of some settings that meets targets, and confirm it on fresh seeds.

    It needs the `tune` extra.

    Args:
        game: A built-in game's name, `module:attr`, or a `Game`.
        targets: Limits, or what `load_limits` takes. Their `metrics` are the targets.
        vary: For each setting that may move, the lowest and highest value that it may move to.
        minutes: The most time to take. The search stops sooner once it cannot usefully shrink its answer.
        out: A `.toml` file for the tuned rules. The page goes beside it, and so does the record from which
            the same call resumes if this one is interrupted or runs out of time.
        extra: Agents that targets name, other than the game's own, or a mapping from labels to them.
        episodes: The episodes for each agent under each candidate, to begin with. By default, half of a
            playtest's up to 1,000, or fewer if the time is short.
        seed: The first seed that candidates are compared on.
        config: The rules to start from: a preset's name, a TOML file, a dict of overrides or a config.
        seat: Where seats have roles, the one that is played.
        jobs: How many processes play, or -1 for one a core.
        cluster: The address of a Dask scheduler to play on.
        progress: Called with the stage's name, the candidates played and the seconds gone.

    Returns:
        The change and each target before and after it. Where the targets conflict or the time ran out, `met`
        is false, and the change is the nearest that was found.
    """
    require_extra("tune", "optuna")
    if isinstance(minutes, bool) or not isinstance(minutes, Real) or not 0 < minutes < math.inf:
        raise UserError(f"minutes must be a number above 0, not {echo(minutes)}.")
    clock, game = Clock(60 * float(minutes)), load_game(game)
    rules = game.configure(config, seat=seat)
    whole_number("The seat", seat, 0, rules.seats - 1)
    seed = whole_number("A seed", seed, 0, TRAINING_SEEDS)
    if episodes is not None:
        episodes = whole_number("episodes", episodes, LEAST_EPISODES, MOST_EPISODES)
    wanted = targets_of(targets if isinstance(targets, Limits) else load_limits(game, targets))
    space, agents = space_of(rules, vary), dict(labelled(extra))
    files = None if out is None else BalanceFiles.at(out).checked()
    problem = {
        "game": game.name,
        "rules": rules.model_dump(mode="json"),
        "targets": [[target.name, str(target.low), str(target.high)] for target in wanted],
        "ranges": [[knob.key, knob.low, knob.high] for knob in space.knobs],
        "seat": seat,
        "seed": seed,
        "episodes": episodes,
    }

    def rules_of(candidate: Candidate) -> GameConfig:
        return game.configure(build_settings(rules, space.changes(candidate)), seat=seat)

    watch = _Watch(clock, progress)
    with Workers(jobs, cluster, watch.played) as workers, warnings.catch_warnings():
        meter = Meter(Study(game, rules, seat, seed, workers), [target.name for target in wanted], agents)
        watch.announce("Loading the game")
        pilot = meter.read(rules, seed, LEAST_EPISODES)
        warnings.simplefilter("ignore", OtherRules)  # Once is enough: every candidate is other rules.
        warnings.filterwarnings("ignore", r"\d+ tasks", module="joblib")  # Cancelled when the time is up.
        path = files and files.journal
        journal = resumed(Journal(problem=problem, pilot=[reading.mean for reading in pilot]), path)
        if journal.measurements:
            watch.announce(f"Resuming from {path}")

        def read(candidate: Candidate, offset: int, count: int) -> list[Reading]:
            return meter.read(rules_of(candidate), seed + offset, count)

        usual = min(build_settings(Plan(), read_table(game.assets.playtest)).episodes // 2, _MOST_USUAL)
        pace = 0.0 if episodes or journal.sizes else _pace(lambda count: read(space.start, 0, count), usual)
        watch.lab = lab = Lab(rules_of, read, journal, path, clock, pace)
        count = episodes or lab.affordable(usual)
        search = Search(space, wanted, lab, count, seed, watch.announce)
        search.run()
    before = search.before or Measurement(
        candidate=space.start, offset=0, episodes=LEAST_EPISODES, readings=pilot, seconds=0
    )
    after = search.winner or search.nearest or before
    result = Balance(
        game=game.versioned_name,
        outcome=_outcome(search, space),
        changes=space.changes(after.candidate),
        distance=float(space.distance(np.array([after.candidate]))[0]),
        targets=_target_reports(wanted, before, after, search.winner is not None),
        settings=_setting_reports(space, wanted, search, after.candidate),
        conflicts=[[wanted[index].name for index in conflict] for conflict in search.conflicts],
        config=rules_of(after.candidate).model_dump(mode="json"),
        is_finished=search.is_finished,
        seed=seed,
        after_seed=seed + after.offset,
        after_episodes=after.episodes,
        is_fresh=after.offset >= FAMILY,
        candidates=watch.candidates,
        refused=len(lab.refusals),
        refusal=next(iter(lab.refusals.values()), None),
        episodes=watch.episodes,
        seconds=clock.gone,
        illegal_actions=workers.illegal_actions,
        cut_off=workers.cut_off,
    )
    if files:
        files.save(result, game, rules, seat)
    return result


def _pace(play: Callable[[int], object], most: int) -> float:
    """The seconds for an episode, from a sample that grows until it is long enough to time."""

    def timed(episodes: int) -> float:
        return timeit.timeit(lambda: play(episodes), number=1)

    episodes = LEAST_EPISODES
    while (seconds := timed(episodes)) < _TIMING_SECONDS:
        if episodes >= most:
            return seconds / episodes
        episodes *= 4
    return min(seconds, timed(episodes)) / episodes  # The first may have waited for a worker to start.


class _Watch:
    """Counts the episodes, passes on the progress, and once there is a lab, ends play when the time is up."""

    def __init__(self, clock: Clock, progress: Callable[[str, int, float], None] | None) -> None:
        self._clock, self._progress, self._stage, self._done = clock, progress, "", 0
        self.lab: Lab | None = None
        self.episodes = 0

    @property
    def candidates(self) -> int:
        return len({one.candidate for one in self.lab.measured if one.readings}) if self.lab else 0

    def announce(self, stage: str) -> None:
        self._stage = stage
        if self._progress:
            self._progress(stage, self.candidates, self._clock.gone)

    def played(self, _: str, done: int, total: int) -> None:
        self.episodes, self._done = self.episodes + max(done - self._done, 0), done % total
        self.announce(self._stage)
        if self.lab and done < total:
            self._clock.check()


def _outcome(search: Search, space: Space) -> Outcome:
    if search.winner:
        return "unchanged" if search.winner.candidate == space.start else "met"
    return "conflict" if search.conflicts else "out_of_time"


def _target_reports(
    targets: Sequence[Target], before: Measurement, after: Measurement, is_winner: bool
) -> list[TargetReport]:
    return [
        TargetReport(
            target.name,
            target.low if math.isfinite(target.low) else None,
            target.high if math.isfinite(target.high) else None,
            old.estimate,
            new.estimate,
            "met" if is_winner or target.is_met(new) else "missed" if target.is_missed(new) else "unclear",
        )
        for target, old, new in zip(targets, before.readings, after.readings, strict=True)
    ]


def _setting_reports(
    space: Space, targets: Sequence[Target], search: Search, tuned: Candidate
) -> list[SettingReport]:
    def by_name(found: Measurement | None) -> dict[str, Estimate]:
        pairs = zip(targets, found.readings, strict=True) if found else ()
        return {target.name: reading.estimate for target, reading in pairs}

    reports = []
    for index, knob in enumerate(space.knobs):
        low, high, before, after = map(knob.typed, (knob.low, knob.high, knob.start, tuned[index]))
        at_low, at_high = map(by_name, search.ends.get(index, [None, None]))
        put_back = by_name(search.put_back.get(index))
        reports.append(SettingReport(knob.key, low, high, before, after, at_low, at_high, put_back))
    return reports
