"""What each action is worth: an agent's score when it is banned, and when it is taken at every chance."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..running.playing import CHOSEN, OFFERED, PAID
from ..stats.intervals import Estimate, bonferroni, difference_of, share_of
from .content import Item, Usage, items_of
from .study import Played, Study

_RARE = 0.01  # Of the episodes that offer an item. An agent that chooses it in fewer does not use it.
_ROUNDING = 1e-9
_CLEAR_RUN = 10  # Seeds that all go one way, which chance gives one time in a thousand.
_MANY_SEEDS = 30  # What happened on none of so many happens on under a tenth of all.
_SMALL_EFFECT = 0.1  # Of the standard deviation of the best agent's score.
_FIRST_LOOK = 200  # Episodes, or a fifth of all if that is more.


@dataclass(frozen=True)
class Trial:
    """Changes in one agent's score, paired by seed. The intervals are corrected for the number of actions."""

    agent: str
    banned: Estimate | None  # None if it does not use the action.
    forced: Estimate
    stakes: Estimate  # Forced less banned.
    is_free: bool  # It is one action, and choosing it never cost score, time, a currency or a stock.
    gained: int  # Seeds on which forcing it raised the score.
    lost: int  # Seeds on which forcing it lowered the score.
    seeds: int  # On which it was forced.
    success_without: Estimate | None = None


def uses(played: Played, index: int) -> bool:
    """Whether the agent chooses the item in more than a rare few of the episodes that offer it."""
    episodes = played.usage.episodes[index]
    return bool(episodes[CHOSEN] > _RARE * episodes[OFFERED])


def small_effect(best: Played) -> float:
    """The change in score that is too small to matter, going by the spread of the best agent's scores."""
    return _SMALL_EFFECT * float(best.first[1].scores[:, best.first[0]].std())


def _never_ahead(ahead: int, behind: int, seeds: int) -> bool:
    """Whether no seed went one way, among enough seeds for that to be evidence."""
    return not ahead and (behind >= _CLEAR_RUN or seeds >= _MANY_SEEDS)


def hardly_beats(first: Played, second: Played, margin: float) -> bool:
    """Whether the seeds that both played show that `first` leads by less than the margin, or never does."""
    count = min(len(first.scores), len(second.scores))
    own, other = first.scores[:count], second.scores[:count]
    ahead, behind = int((own > other + _ROUNDING).sum()), int((own < other - _ROUNDING).sum())
    return difference_of(own, other).below(margin) or _never_ahead(ahead, behind, count)


def hardly_helps(trial: Trial, margin: float) -> bool:
    """Whether taking the action at every chance gains less than the margin, or on none of many seeds."""
    return trial.forced.below(margin) or _never_ahead(trial.gained, trial.lost, trial.seeds)


def hardly_hurts(trial: Trial, margin: float) -> bool:
    """Whether taking the action at every chance loses less than the margin, or on none of many seeds."""
    return trial.forced.above(-margin) or _never_ahead(trial.lost, trial.gained, trial.seeds)


def is_sure_thing(trial: Trial, margin: float) -> bool:
    """Whether the action matters, and taking it at every chance is hardly worse than judging when to."""
    return hardly_hurts(trial, margin) and trial.stakes.above(margin)


def is_free_lunch(trial: Trial) -> bool:
    """Whether the action costs nothing, and no harm was seen from taking it at every chance."""
    only_lost = trial.lost >= _CLEAR_RUN and not trial.gained
    return trial.is_free and not (trial.forced.below(0) or only_lost)


def is_dominant(trial: Trial, margin: float) -> bool:
    """Whether the action is no decision: it is free and helps, or forcing it beats the agent's judgement.

    An upkeep that is usually worth its price does not count. Nor does a free action for which judging when to
    take it may be worth as much as having it at all.
    """
    if is_free_lunch(trial):
        keeps_its_worth = trial.stakes.above(0) and trial.forced.above(-(trial.stakes.low or 0))
        return keeps_its_worth or (trial.stakes.mean > 0 and hardly_hurts(trial, margin))
    return trial.forced.above(margin)


def is_missed(trials: Mapping[Item, list[Trial]], name: str) -> bool:
    """Whether some agent clearly scores less without the action of that name."""
    tried = (trial for item, own in trials.items() if name in item.actions for trial in own)
    return any(trial.banned and trial.banned.below(0) for trial in tried)


@dataclass(frozen=True)
class Arm:
    """One agent's episodes under one ban or forcing, with a number for each seed."""

    scores: np.ndarray
    successes: np.ndarray
    change: Estimate  # In score, from its usual play on the same seeds.
    usage: Usage  # In the first episodes, if they were counted.


def play_arms(
    study: Study, stage: str, arms: Sequence[tuple[Played, dict[str, Any]]], episodes: int, tests: int
) -> list[Arm]:
    """Play each agent with other fields for `Match`. An arm stops early if it clearly loses score.

    The intervals are corrected for the number of `tests`, and for looking twice.
    """
    seeds = study.seeds(episodes)
    early = len(study.seeds(min(episodes, max(_FIRST_LOOK, episodes // 5))))
    confidence = bonferroni(tests * (1 + (early < len(seeds))))

    def arm(usual: Played, *parts: Played) -> Arm:
        scores = np.concatenate([part.scores for part in parts])
        successes = np.concatenate([part.samples["success_rate"].values for part in parts])
        change = difference_of(scores, usual.scores[: len(scores)], confidence)
        return Arm(scores, successes, change, parts[0].usage)

    firsts = study.play(stage, [(played.entrant, seeds[:early], options) for played, options in arms])
    found = [arm(played, first) for (played, _), first in zip(arms, firsts, strict=True)]
    doubts = [place for place, one in enumerate(found) if early < len(seeds) and not one.change.below(0)]
    requests = [
        (arms[place][0].entrant, seeds[early:], arms[place][1] | {"counting": False}) for place in doubts
    ]
    for place, rest in zip(doubts, study.play(f"{stage}, where in doubt", requests), strict=True):
        found[place] = arm(arms[place][0], firsts[place], rest)
    return found


def try_actions(
    study: Study, judges: Sequence[Played], episodes: int, spenders: Collection[str] = ()
) -> dict[Item, list[Trial]]:
    """Ban and force each action, and return its trials, the best agent's first.

    `judges` come best first. The rest try only the actions that the best one leaves in doubt. `spenders` use
    up something that was paid for, so they are not free.
    """
    best, others, margin = judges[0], judges[1:], small_effect(judges[0])
    actions = [(index, item) for index, item in enumerate(items_of(study.game)) if not item.is_content]
    trials: dict[Item, list[Trial]] = {item: [] for _, item in actions}
    priced = {*spenders, *study.game.assets.commitments}

    def run(stage: str, pairs: list[tuple[Played, int, Item]]) -> None:
        pairs, requests = [pair for pair in pairs if pair[0].usage.times[pair[1], OFFERED]], []
        for played, index, item in pairs:
            requests.append((played, {"only": item.actions, "counting": len(item.actions) == 1}))
            requests += [(played, study.without(item))] if uses(played, index) else []
        arms = iter(play_arms(study, stage, requests, episodes, len(actions)))
        for played, index, item in pairs:
            forced, banned = next(arms), next(arms) if uses(played, index) else None
            is_free = len(item.actions) == 1 and not (forced.usage.times[index, PAID] or item.name in priced)
            trials[item].append(_trial(played, forced, banned, is_free, len(actions)))

    run("Banning and forcing actions", [(best, index, item) for index, item in actions])
    doubts = []
    for index, item in actions:
        first = trials[item][0] if trials[item] else None
        if first and is_dominant(first, margin):
            doubts += [(other, index, item) for other in others]
        elif not first or not first.banned or first.banned.above(0):
            doubts += [(other, index, item) for other in others if uses(other, index)]
    run("Second opinions", doubts)
    return trials


def _trial(played: Played, forced: Arm, banned: Arm | None, is_free: bool, tests: int) -> Trial:
    usual, never = played.scores[: len(forced.scores)], banned.scores if banned else played.scores
    count = min(len(never), len(usual))
    return Trial(
        played.entrant.name,
        banned.change if banned else None,
        forced.change,
        difference_of(forced.scores[:count], never[:count], bonferroni(tests)),
        is_free,
        int((forced.scores > usual + _ROUNDING).sum()),
        int((forced.scores < usual - _ROUNDING).sum()),
        len(usual),
        share_of(banned.successes) if banned else None,
    )
