"""What each action is worth: an agent's score when it is banned, and when it is taken at every chance."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..running.playing import CHOSEN, OFFERED, PAID
from ..stats.intervals import Estimate, bonferroni, difference_of
from .content import ACTION, Item, items_of
from .study import Played, Study

_RARE = 0.01  # Of the episodes that offer an item. An agent that chooses it in fewer does not use it.
_ROUNDING = 1e-9
_CLEAR_RUN = 10  # Seeds that all go one way, which chance gives one time in a thousand.
_MANY_SEEDS = 30  # What happened on none of so many happens on under a tenth of all.
_SMALL_EFFECT = 0.1  # Of the standard deviation of the best agent's score.


@dataclass(frozen=True)
class Trial:
    """Changes in one agent's score, paired by seed. The intervals are corrected for the number of actions."""

    agent: str
    banned: Estimate | None  # None if it does not use the action.
    forced: Estimate
    stakes: Estimate  # Forced less banned.
    is_free: bool  # It is one action, and choosing it never cost score, time or a currency.
    gained: int  # Seeds on which forcing it raised the score.
    lost: int  # Seeds on which forcing it lowered the score.
    seeds: int  # All that were played.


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


def try_actions(study: Study, judges: Sequence[Played], episodes: int) -> dict[Item, list[Trial]]:
    """Ban and force each action, and return its trials, the best agent's first.

    `judges` come best first. The rest try only the actions that the best one leaves in doubt.
    """
    best, others, margin = judges[0], judges[1:], small_effect(judges[0])
    actions = [(index, item) for index, item in enumerate(items_of(study.game)) if item.group == ACTION]
    trials: dict[Item, list[Trial]] = {item: [] for _, item in actions}

    def run(stage: str, pairs: list[tuple[Played, int, Item]]) -> None:
        pairs = [pair for pair in pairs if pair[0].usage.times[pair[1], OFFERED]]
        for (_, _, item), trial in zip(
            pairs, _tried(study, stage, pairs, episodes, len(actions)), strict=True
        ):
            trials[item].append(trial)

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


def _tried(
    study: Study, stage: str, pairs: list[tuple[Played, int, Item]], episodes: int, tests: int
) -> list[Trial]:
    seeds, requests = study.seeds(episodes), []
    for played, index, item in pairs:
        rest = [name for name in study.game.actions if name not in item.actions]
        choices = [item.actions, rest] if uses(played, index) else [item.actions]
        requests += [
            (played.entrant, seeds, {"only": only, "counting": only is not rest}) for only in choices
        ]
    results, confidence, found = iter(study.play(stage, requests)), bonferroni(tests), []
    for played, index, item in pairs:
        eager = next(results)
        usual, forced = played.scores[: len(seeds)], eager.scores
        banned = next(results).scores if uses(played, index) else usual
        found.append(
            Trial(
                played.entrant.name,
                difference_of(banned, usual, confidence) if uses(played, index) else None,
                difference_of(forced, usual, confidence),
                difference_of(forced, banned, confidence),
                len(item.actions) == 1
                and not (eager.usage.times[index, PAID] or item.name in study.game.assets.commitments),
                int((forced > usual + _ROUNDING).sum()),
                int((forced < usual - _ROUNDING).sum()),
                len(seeds),
            )
        )
    return found
