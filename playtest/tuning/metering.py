"""Measures the metrics that targets name, and plays only the episodes that those need."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...agents.loader import agent_names, bots
from ...agents.seating import AgentLike
from ...envs.core import Game, GameConfig, UserError
from ...envs.core.chance import seed_range
from ...envs.core.errors import unknown
from ..analysis.content import Item, items_of
from ..analysis.luck import SOURCES, measure_luck
from ..analysis.study import Played, Study
from ..drama.forecasts import Forecasts
from ..drama.measures import METRICS as DRAMA
from ..running.workers import Match
from ..stats.intervals import Estimate, difference_of
from ..stats.metrics import Sample, metric_names, win_shares
from .targets import Reading

_VARIANCE, _WORTH, _STALEMATES, _LEAD = "variance", "worth.", "stalemate_rate", "lead_changes"
_ERRORS = 3.92  # Standard errors in the width of a 95% interval.


@dataclass(frozen=True)
class _Metric:
    agent: str  # Its label, or `variance`.
    name: str = ""  # Without one, it stands for the agent's usual episodes.


class Meter:
    """Measures some of a playtest's metrics under any rules, as a playtest defines them.

    Args:
        study: The game, the seat, the workers, and the rules that the metrics are checked against.
        names: The metrics, in lower case.
        agents: The user's own agents, by label.
    """

    def __init__(self, study: Study, names: Sequence[str], agents: Mapping[str, AgentLike]) -> None:
        self._study, game = study, study.game
        self._items = {
            f"{_WORTH}{one.full_name.lower()}": one for one in items_of(game) if _can_ban(game, one)
        }
        self._mirrored = [_LEAD, *(f"seat_{seat}" for seat in study.seats)] if len(study.seats) > 1 else []
        self._agents: dict[str, AgentLike] = {name: name for name in agent_names(game)}
        self._agents |= {label.lower(): agent for label, agent in agents.items()}
        self._metrics = [self._parsed(name) for name in names]
        self._judges = list(dict.fromkeys([*bots(game), *map(str.lower, agents)]))
        named = {metric.agent for metric in self._metrics}
        for label in agents:
            if not named & {label.lower(), _VARIANCE}:
                raise UserError(f'No target names {label}, as "{label}.score" would, so it would not play.')

    def _parsed(self, written: str) -> _Metric:
        if written.removeprefix(f"{_VARIANCE}.") in SOURCES and written not in SOURCES:
            return _Metric(*written.split("."))
        own = [
            *map(str.lower, metric_names(self._study.game)),
            _STALEMATES,
            *DRAMA,
            *self._mirrored,
            *self._items,
        ]
        known = {f"{agent}.{name}": _Metric(agent, name) for agent in self._agents for name in own}
        if written not in known:
            raise unknown("metric in the targets:", written, [*known, *(f"{_VARIANCE}.{s}" for s in SOURCES)])
        return known[written]

    def read(self, rules: GameConfig, seed: int, episodes: int) -> list[Reading]:
        """Play about `episodes` episodes for each agent from `seed` on, and estimate each metric."""
        study = replace(self._study, config=rules, seed=seed)
        asked = [metric for metric in self._metrics if metric.agent != _VARIANCE]
        found = self._against_house(study, [one for one in asked if one.name not in self._mirrored], episodes)
        found |= self._in_every_seat(study, [one for one in asked if one.name in self._mirrored], episodes)
        if len(asked) < len(self._metrics):
            entrants = [study.enter(label, self._agents[label], False) for label in self._judges]
            shares = measure_luck(study, [one for one in entrants if one.is_judge], episodes)
            found |= {_Metric(_VARIANCE, name): _by_interval(share) for name, share in shares.items()}
        if missing := [metric for metric in self._metrics if metric not in found]:
            raise UserError(f"With {rules.seats} seats there is no {missing[0].name}.")
        return [found[metric] for metric in self._metrics]

    def _against_house(self, study: Study, metrics: list[_Metric], episodes: int) -> dict[_Metric, Reading]:
        """Each agent plays once, and once more without each thing whose worth is asked."""
        options: dict[_Metric, dict[str, Any]] = {}
        for metric in metrics:
            options[_Metric(metric.agent)] = {"counting": _Metric(metric.agent, _STALEMATES) in metrics}
            if item := self._items.get(metric.name):
                if (ban := study.without(item)) is None:
                    raise UserError(f"These rules cannot do without {item.full_name}, so it has no worth.")
                options[metric] = ban
        played, found = self._play(study, options, study.seeds(episodes)), {}
        dramatic = dict.fromkeys(metric.agent for metric in metrics if metric.name in DRAMA)
        dramas = {one: Forecasts(study, [], episodes).measure(played[_Metric(one)]) for one in dramatic}
        for metric in metrics:
            usual = played[_Metric(metric.agent)]
            if metric in played:
                banned = played[metric].scores
                found[metric] = _by_values(difference_of(usual.scores, banned), usual.scores - banned)
            elif metric.name in DRAMA:
                found[metric] = _by_interval(getattr(dramas[metric.agent], metric.name))
            else:
                found[metric] = _of({name.lower(): one for name, one in usual.samples.items()}[metric.name])
        return found

    def _play(
        self, study: Study, options: Mapping[_Metric, dict[str, Any]], seeds: np.ndarray
    ) -> dict[_Metric, Played]:
        """As `Study.play`, but the house plays once: against itself, every seat's episode is the same."""
        entrants = {key: study.enter(key.agent, self._agents[key.agent], False) for key in options}
        matches = {
            (key, seat): replace(
                Match(study.game, study.config, study.lineup(one.agent, seat), seeds, seat=seat),
                **options[key],
            )
            for key, one in entrants.items()
            for seat in (
                study.seats[:1] if one.agent == "house" and "only" not in options[key] else study.seats
            )
        }
        results = dict(zip(matches, study.workers.play(list(matches.values()), "Tuning"), strict=True))
        return {
            key: Played(
                study.game, one, {at: results.get((key, at)) or results[key, 0] for at in study.seats}
            )
            for key, one in entrants.items()
        }

    def _in_every_seat(self, study: Study, metrics: list[_Metric], episodes: int) -> dict[_Metric, Reading]:
        labels, seeds = list(dict.fromkeys(one.agent for one in metrics)), seed_range(study.seed, episodes)
        matches = [
            Match(
                study.game,
                study.config,
                [self._agents[label]] * study.config.seats,
                seeds,
                counting=_Metric(label, _LEAD) in metrics,
            )
            for label in labels
        ]
        found = {}
        for label, results in zip(labels, study.workers.play(matches, "Tuning"), strict=True):
            found[_Metric(label, _LEAD)] = _of(Sample(results.lead_changes.astype(float)))
            for seat, shares in enumerate(win_shares(results.scores).T):
                found[_Metric(label, f"seat_{seat}")] = _of(Sample(shares, True))
        return found


def _can_ban(game: Game, item: Item) -> bool:
    return bool(item.actions or game.assets.content[item.group].without)


def _of(sample: Sample) -> Reading:
    if sample.is_rate and np.ptp(sample.values):
        return _by_interval(sample.estimate())
    return _by_values(sample.estimate(), sample.values)


def _by_values(estimate: Estimate, values: np.ndarray) -> Reading:
    if not np.ptp(values):
        return Reading(float(values[0]), estimate.low, estimate.high, 0.0)
    return Reading(estimate.mean, estimate.low, estimate.high, float(values.std() / np.sqrt(len(values))))


def _by_interval(estimate: Estimate) -> Reading:
    width = (estimate.high or 0.0) - (estimate.low or 0.0)
    return Reading(estimate.mean, estimate.low, estimate.high, width / _ERRORS)
