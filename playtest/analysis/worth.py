"""What each piece of content is worth, and whether one action or piece of content carries the result."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from ..running.playing import CHOSEN, OFFERED
from ..stats.intervals import Estimate, bonferroni, difference_of, share_of
from .content import Item, items_of
from .purchases import Prices
from .study import Entrant, Played, Study
from .trials import Trial, play_arms, small_effect, uses

HELPS, NO_BENEFIT, UNCLEAR = "helps", "no measurable benefit", "too few episodes to tell"
# Of an agent's lead over random play. A game needs its actions more than it needs any one piece of content.
_ACTION_SHARE, _CONTENT_SHARE = 2 / 3, 3 / 5
_SCORE_SHARE = 0.4  # Of its whole score. Where skill counts for little, anything is most of the lead.
_STILL_WINNABLE = 0.25  # The success rate without an action that shows it to be optional.


@dataclass(frozen=True)
class Worth:
    """What having a piece of content, or a purchase, adds to one agent's score.

    Attributes:
        agent: The best agent that takes it, or failing that the best that is offered it.
        gain: The score with it less the score without, on the same seeds and net of its price.
        forced: Whether the agent had to be made to take it.
        taken: The share of episodes in which the agent takes it, or if it is `forced` is offered it.
        does_nothing: Whether it was shown to have no effect at all.
        verdict: `helps`, `no measurable benefit` or `too few episodes to tell`.
    """

    agent: str
    gain: Estimate
    forced: bool
    taken: float
    does_nothing: bool
    verdict: str

    @property
    def taken_text(self) -> str:
        """`taken`, as tables show it."""
        return "forced" if self.forced else f"{self.taken:.0%}"

    @property
    def verdict_text(self) -> str:
        """The verdict, as tables show it."""
        return f"{self.verdict}: it does nothing" if self.does_nothing else self.verdict


@dataclass(frozen=True)
class Reliance:
    """How far the best agent relies on an item that carries its result."""

    item: Item
    cost: Estimate  # The score that a ban takes.
    lead_left: Estimate  # Over random play under the same ban.
    success_without: Estimate


def weigh_content(
    study: Study,
    judges: Sequence[Played],
    trials: Mapping[Item, list[Trial]],
    prices: Prices,
    useless: Collection[str],
    episodes: int,
) -> dict[Item, Worth]:
    """Measure the worth of all content that can be banned, or of the purchases in a game that has none."""
    content, items = study.game.assets.content, items_of(study.game)
    by_actions = {item.actions: (index, item) for index, item in enumerate(items) if not item.is_content}
    wanted = [
        (index, item)
        for index, item in enumerate(items)
        if (
            not content[item.group].harmful
            if item.is_content
            else not content and item.name in prices.purchases
        )
    ]
    by_name, measured, arms = {played.entrant.name: played for played in judges}, {}, {}
    for index, item in wanted:
        ban = study.without(item)
        if ban and "only" in ban and item.actions in by_actions:  # Its action's trials have the answer.
            index, action = by_actions[item.actions]
            if tried := trials.get(action):
                trial = next((trial for trial in tried if trial.banned), tried[0])
                gain = -trial.banned if trial.banned else trial.forced
                measured[item] = by_name[trial.agent], index, gain, not trial.banned
        elif ban and (user := next((played for played in judges if uses(played, index)), None)):
            arms[item, index] = user, ban
    played_arms = play_arms(study, "Banning content", list(arms.values()), episodes, len(wanted))
    for ((item, index), (user, _)), arm in zip(arms.items(), played_arms, strict=True):
        measured[item] = user, index, -arm.change, False

    found, margin = {}, small_effect(judges[0])
    for item, (played, index, gain, forced) in measured.items():
        taken = int(played.usage.episodes[index, OFFERED if forced else CHOSEN]) / len(played.pooled("seeds"))
        does_nothing = len(item.actions) == 1 and item.actions[0] in useless
        is_slight = gain.below(margin * taken)  # A rare item is judged by the episodes that have it.
        verdict = HELPS if gain.above(0) else NO_BENEFIT if does_nothing or is_slight else UNCLEAR
        found[item] = Worth(played.entrant.name, gain, forced, taken, does_nothing, verdict)
    return {item: found[item] for _, item in wanted if item in found}


def find_overpowered(
    study: Study,
    best: Played,
    trials: Mapping[Item, list[Trial]],
    worths: Mapping[Item, Worth],
    prices: Prices,
    episodes: int,
) -> list[Reliance]:
    """Find the items whose ban takes most of the best agent's lead over random play.

    An action that the game cannot be won without is simply needed. So is one that cashes in a stock.
    """
    name, chance = best.entrant.name, Entrant("random", "random", False, False)
    costs = {item: worth.gain for item, worth in worths.items() if item.is_content and worth.agent == name}
    covered = {action for item in costs for action in item.actions} | (prices.spenders - prices.purchases)
    for item, tried in trials.items():
        first = tried[0] if tried else None
        if first and first.agent == name and first.banned and first.success_without:
            is_optional = first.success_without.above(_STILL_WINNABLE)
            if is_optional and not covered >= set(item.actions):
                costs[item] = -first.banned
    seeds = study.seeds(episodes)
    (floor,) = study.play("Random play", [(chance, seeds, {})])
    lead = best.scores[: len(seeds)].mean() - floor.scores.mean()
    least = _SCORE_SHARE * max(float(best.scores.mean()), 0)
    suspects = [item for item, cost in costs.items() if cost.above(least) and cost.mean > _share(item) * lead]
    requests = [
        (one, seeds, study.without(item) or {}) for item in suspects for one in (best.entrant, chance)
    ]
    results, confidence = study.play("Playing without the strongest", requests), bonferroni(len(costs))
    found, usual = [], best.scores[: len(seeds)]
    for item, without, helpless in zip(suspects, results[::2], results[1::2], strict=True):
        left, share = difference_of(without.scores, helpless.scores, confidence), _share(item)
        success = share_of(without.samples["success_rate"].values)
        # The cost is over that share of the lead if the score without it is under this blend of the two ends.
        carries = difference_of(
            without.scores, (1 - share) * usual + share * helpless.scores, confidence
        ).below(0)
        # A goal that random play mostly reaches without an action says nothing of whether it is needed.
        is_optional = left.above(0) and helpless.samples["success_rate"].values.mean() < 1 / 2
        if carries and (item.is_content or is_optional):
            found.append(Reliance(item, difference_of(usual, without.scores, confidence), left, success))
    # Content that carries the result makes the actions that lead to it seem to do so too.
    return [one for one in found if one.item.is_content] or found


def _share(item: Item) -> float:
    return _CONTENT_SHARE if item.is_content else _ACTION_SHARE
