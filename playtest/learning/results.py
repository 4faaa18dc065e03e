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
    """Something that the learner does far more than any bot.

    Attributes:
        name: The action.
        by_learner: How often the learner chooses it in an episode.
        by_bots: The same for the bot that does so most.
        partner: Another habit that is taken away with it, where that makes the loss smaller.
        loss: The score that the learner loses, before any retraining, when it may do this only where the best
            bot would. The interval is corrected for the number of habits.
    """

    name: str
    by_learner: float
    by_bots: float
    partner: str | None
    loss: Estimate


@dataclass(frozen=True)
class Retraining:
    """What is left when the learner trains on without its costliest habit.

    Attributes:
        name: The habit.
        training: The run under the ban.
        lead_before: The learner's lead over the best bot without the habit, before that run.
        lead_after: The same after it.
        worth: The learner's score less the best without the habit: before, after, or the bot's.
    """

    name: str
    training: Training
    lead_before: Estimate
    lead_after: Estimate
    worth: Estimate


@dataclass(frozen=True)
class Learning:
    """What `playtest(..., learn=)` adds to a playtest.

    Attributes:
        training: The learner's run.
        bot: The best of the other agents, random and the planning ones apart.
        lead: The learner's score less that agent's, paired by seed.
        bar: What a habit must clearly be worth to be an exploit.
        habits: The costliest to lose first.
        retraining: `None` unless the lead and the first habit both passed the bar.
    """

    training: Training
    bot: str
    lead: Estimate
    bar: float
    habits: list[Habit]
    retraining: Retraining | None
