"""The numbers behind what a playtest says of its learner."""

from dataclasses import dataclass

from ..stats.intervals import Estimate


@dataclass(frozen=True)
class Training:
    """One run of the learner.

    Attributes:
        start: What it started from, in words.
        minutes: How long it trained, by the clock.
        steps: How many env steps that came to.
    """

    start: str
    minutes: float
    steps: int


@dataclass(frozen=True)
class Habit:
    """Something that the learner does far more than any bot. The intervals are corrected for their number.

    Attributes:
        name: The action.
        by_learner: How often the learner chooses it in an episode.
        by_bots: The same for the bot that does so most.
        banned: The change in the learner's score when it is banned.
        worth: The part of the learner's lead over the best bot that goes with it, before any retraining.
    """

    name: str
    by_learner: float
    by_bots: float
    banned: Estimate
    worth: Estimate


@dataclass(frozen=True)
class Retraining:
    """What is left when the learner trains on without its most valuable habit.

    Attributes:
        name: The habit.
        training: The run under the ban.
        lead: The learner's lead over the best bot, when neither has the habit.
        worth: The part of its lead that it did not win back.
    """

    name: str
    training: Training
    lead: Estimate
    worth: Estimate


@dataclass(frozen=True)
class Learning:
    """What `playtest(..., learn=)` adds to a playtest.

    Attributes:
        training: The learner's run.
        bot: The best of the other agents, random and the planning ones apart.
        lead: The learner's score less that agent's, paired by seed.
        bar: What a habit must clearly be worth to be an exploit.
        habits: The most valuable first.
        retraining: `None` unless the first habit passed the bar.
    """

    training: Training
    bot: str
    lead: Estimate
    bar: float
    habits: list[Habit]
    retraining: Retraining | None

    def profits_from(self, name: str) -> bool:
        """Whether banning a habit clearly costs the learner score."""
        return any(habit.name == name and habit.banned.below(0) for habit in self.habits)
