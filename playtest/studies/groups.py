"""Groups of runs that differ only in their training seed: which runs they are, and their joint result."""

import glob
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...agents.loader import BEST_POLICY
from ...agents.sb3_files import PREFIX
from ...agents.seating import AgentLike, is_name, labelled
from ...envs.core import Game, UserError
from ...envs.core.errors import echo
from ...envs.core.storage.files import user_path
from ..running.episode_rows import Played
from ..running.run_folders import RUN_FILE, training_of
from ..stats.intervals import Estimate, difference_of, mean_of, rate_difference, rate_of
from ..stats.over_runs import iqm_difference, iqm_of, middle
from .generalisation import Generalisation, Scores


@dataclass(frozen=True)
class GroupReport:
    """The interquartile means of a group's runs. Intervals are over training seeds and episodes."""

    name: str
    runs: list[str]  # Each is also among the evaluation's agents.
    score: Estimate
    success_rate: Estimate
    minus_first: Scores | None  # This group less the first group, for all but that one.
    seen: Scores | None  # These three, if every run has a `generalisation`.
    unseen: Scores | None
    gap: Scores | None


def members_of(game: Game, groups: Any) -> list[tuple[str, str, AgentLike]]:
    """The group, label and agent of each run in the `groups` of `evaluate`."""
    if groups is None:
        return []
    if not isinstance(groups, Mapping) or not all(isinstance(name, str) and name for name in groups):
        raise UserError(
            f'groups maps names to runs, as in {{"ppo": "runs/ppo-*"}}, and is not {echo(groups)}.'
        )
    members = []
    for group, given in groups.items():
        sources = given if isinstance(given, list | tuple) else [given]
        runs = [run for source in sources for run in _runs_in(group, source)]
        names = [str(run) if is_name(run) else f"{group} {place + 1}" for place, run in enumerate(runs)]
        _check_independent(game, group, names, runs)
        members += [(group, *labelled({name: run})[0]) for name, run in zip(names, runs, strict=True)]
    return members


def _runs_in(group: str, source: AgentLike) -> list[AgentLike]:
    """The runs that a folder of runs or a pattern stands for. Any other agent stands for itself."""
    if not is_name(source):
        return [source]
    text = os.fspath(source)
    prefix = text[: len(PREFIX)] if text.lower().startswith(PREFIX) else ""
    path = user_path(text[len(prefix) :])
    if path.is_dir() and not any((path / name).exists() for name in (BEST_POLICY, RUN_FILE)):
        pattern = os.path.join(glob.escape(str(path)), "*")
    elif not path.exists() and set("*?[") & set(text):
        pattern = str(path)
    else:
        return [source]
    suffix = ".zip" if prefix else ".safetensors"
    found = [
        prefix + name
        for name in sorted(glob.glob(pattern))
        if name.lower().endswith(suffix) or (os.path.isdir(name) and not prefix)
    ]
    if not found:
        raise UserError(f"The group {group} has no runs in {text}.")
    return found


def _check_independent(game: Game, group: str, names: Sequence[str], runs: Sequence[AgentLike]) -> None:
    """Refuse a group whose interval would count one training run as several."""
    if len(runs) < 2:
        raise UserError(
            f"The group {group} has {'only ' + names[0] if runs else 'no runs'}, and an interval over "
            "training seeds needs two runs or more. Evaluate a single run as an agent."
        )
    first: dict[object, str] = {}
    for name, run in zip(names, runs, strict=True):
        training = training_of(game, run)
        itself = os.path.realpath(user_path(run)) if is_name(run) else id(run)
        key = training.seed if training else ("agent", itself)
        if key in first:
            cause = f"were both trained with seed {training.seed}" if training else "are the same agent"
            raise UserError(
                f"In the group {group}, {first[key]} and {name} {cause}. Each run needs a --seed of its own."
            )
        first[key] = name


def group_reports(played: Sequence[Played], gaps: Sequence[Generalisation | None]) -> list[GroupReport]:
    """A report for each group, from every agent's episodes and its generalisation."""
    reports, first = [], None
    for name in dict.fromkeys(one.group for one in played if one.group):
        runs = [one for one in played if one.group == name]
        own = [gap for one, gap in zip(played, gaps, strict=True) if one.group == name and gap]
        whole = _iqm([Scores(mean_of(run.scores), rate_of(run.successes)) for run in runs])
        on_levels = len(own) == len(runs)
        reports.append(
            GroupReport(
                name=name,
                runs=[run.agent for run in runs],
                score=whole.score,
                success_rate=whole.success_rate,
                minus_first=_difference(runs, first) if first else None,
                seen=_iqm([one.seen for one in own]) if on_levels else None,
                unseen=_iqm([one.unseen for one in own]) if on_levels else None,
                gap=_iqm([one.gap for one in own], least_rate=-1.0) if on_levels else None,
            )
        )
        first = first or runs
    return reports


def _iqm(runs: Sequence[Scores], least_rate: float = 0.0) -> Scores:
    rates = iqm_of([run.success_rate for run in runs], (least_rate, 1.0))
    return Scores(iqm_of([run.score for run in runs]), rates)


def _difference(runs: Sequence[Played], others: Sequence[Played]) -> Scores:
    (means, scores), (other_means, other_scores) = (
        _means([run.scores for run in group]) for group in (runs, others)
    )
    (rates, shares), (other_rates, other_shares) = (
        _means([run.successes for run in group]) for group in (runs, others)
    )
    return Scores(
        iqm_difference(means, other_means, difference_of(scores, other_scores)),
        iqm_difference(rates, other_rates, rate_difference(shares - other_shares), (-1.0, 1.0)),
    )


def _means(runs: Sequence[np.ndarray]) -> tuple[list[float], np.ndarray]:
    """Each run's mean, and each seed's mean over the middle runs."""
    means = [float(run.mean()) for run in runs]
    return means, np.mean([runs[place] for place in middle(means)], axis=0)
