"""What the learner does that the bots do not, and what it loses when it may do that only as they do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...agents import Policy
from ...agents.base import BatchAgent
from ...agents.seating import seated_outside
from ...envs.core import Context
from ...envs.core.seated import Seated
from ..analysis.content import ACTION, Item, items_of
from ..analysis.study import Played, Study
from ..analysis.trials import uses
from ..running.playing import CHOSEN
from ..running.workers import Match, changes_itself
from ..stats.intervals import bonferroni, difference_of
from .results import Habit

_NOVELTY = 3  # Times as often as any bot.
_MOST_PARTNERS = 5  # The most frequent habits.
_STAGE = "Taking away the learner's habits"


class Restrained(BatchAgent):
    """A policy that may do certain things only where a bot would.

    For what the bot never does, that is a ban. A ban on what it does too would also take away the ordinary
    use of the action, without which a game may be unplayable.

    Args:
        policy: Who plays.
        bot: Who gives leave.
        habits: For each of those things, whether each action is a way to do it.
    """

    def __init__(self, policy: Policy, bot: Seated, habits: Sequence[np.ndarray]) -> None:
        super().__init__("The learner", policy.game)
        self._policy, self._bot, self._habits = policy, bot, habits

    def choose(self, observations: np.ndarray, masks: np.ndarray, context: Context | None) -> np.ndarray:
        """An action for each row. Where nothing else is legal, the policy needs no leave."""
        advice, allowed = self._bot.act(observations, masks, context), masks.astype(bool)
        for actions in self._habits:
            allowed &= ~actions | actions[advice][:, None]
        allowed |= masks.astype(bool) & ~allowed.any(axis=1, keepdims=True)
        return self._policy.choose(observations, allowed.view(np.int8), context)


@dataclass(frozen=True)
class Habits:
    """Measures the learner's habits. `bots` come best first, and all have played the same seeds."""

    study: Study
    learner: Played
    bots: Sequence[Played]

    def item(self, name: str) -> Item:
        """The action, or the family of them, that a habit names."""
        return next(item for item in items_of(self.study.game) if (item.group, item.name) == (ACTION, name))

    def without(self, lost: Sequence[Sequence[str]], seeds: np.ndarray) -> list[Played]:
        """Play the learner without each set of habits in turn."""
        study, entrant, requests = self.study, self.learner.entrant, []
        bot = seated_outside(study.game, study.config, self.bots[0].entrant.agent, study.seat)
        match = Match(study.game, study.config, study.lineup(bot, study.seat), seeds)
        options = {"tables": 1} if changes_itself(match, study.seat, bot) else {}
        for names in lost:
            habits = [np.isin(study.game.action_names, self.item(name).actions) for name in names]
            agent = Seated(Restrained(entrant.agent, bot, habits), entrant.name)
            requests.append((replace(entrant, agent=agent), seeds, options))
        return study.play(_STAGE, requests)

    def measure(self, seeds: np.ndarray, bar: float, in_pairs: bool) -> list[Habit]:
        """Find the habits and what each one's loss costs, on the first of the seeds. The costliest is first.

        One that costs over `bar` may do so only because the learner goes on preparing for it, as by buying
        what it can no longer sell. With `in_pairs` it is also lost with another, and the least loss counts.
        """
        rates = self._rates()
        usual, confidence = self.learner.scores[: len(seeds)], bonferroni(len(rates))

        def measured(name: str, partners: Sequence[str | None]) -> list[Habit]:
            played = self.without([[name, *filter(None, [partner])] for partner in partners], seeds)
            return [
                Habit(name, *rates[name], partner, difference_of(usual, own.scores, confidence))
                for partner, own in zip(partners, played, strict=True)
            ]

        def cost(habit: Habit) -> float:
            return habit.loss.mean

        habits = [measured(name, [None])[0] for name in rates if not self._is_staple(name, bar)]
        paired = set[str]()
        frequent = sorted(rates, key=lambda name: rates[name][1] - rates[name][0])
        while True:
            # Where two halves of one trick tie, the half that the bots do less is the better name for it.
            habits.sort(key=lambda habit: (-cost(habit), habit.by_bots / habit.by_learner))
            if not (habits and in_pairs) or (top := habits[0]).name in paired or cost(top) <= bar:
                return habits
            paired.add(top.name)
            partners = [name for name in frequent if name != top.name][:_MOST_PARTNERS]
            habits[0] = min([top, *measured(top.name, partners)], key=cost)

    def _is_staple(self, name: str, bar: float) -> bool:
        """Whether the best bot too would lose more than the bar without an action."""
        best, item = self.bots[0], self.item(name)
        if not uses(best, items_of(self.study.game).index(item)):
            return False
        request = best.entrant, best.first[1].seeds, self.study.without(item) or {}
        return (best.scores - self.study.play(_STAGE, [request])[0].scores).mean() > bar

    def _rates(self) -> dict[str, tuple[float, float]]:
        """How often each habit is chosen in an episode: by the learner, and by the bot that does so most."""
        found = {}
        for index, item in enumerate(items_of(self.study.game)):
            own, *others = (
                float(played.usage.times[index, CHOSEN] / len(played.pooled("seeds")))
                for played in (self.learner, *self.bots)
            )
            if item.group == ACTION and uses(self.learner, index) and own > _NOVELTY * max(others):
                found[item.name] = own, max(others)
        return found
