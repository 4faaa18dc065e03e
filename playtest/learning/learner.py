"""Trains a playtest's learner, and trains it again under a ban."""

import pkgutil
from numbers import Real
from typing import Any

from ...agents import Policy
from ...agents.champions import load_champion
from ...envs.core import GameConfig, UserError
from ...envs.core.errors import echo
from ..analysis.content import Item
from ..analysis.study import Study
from ..running.workers import Progress
from .results import Training

LEARNER = "learner"
LEARNING, RELEARNING = TIMED_STAGES = "Learning", "Learning under a ban"
"""The stages whose progress is counted in seconds."""
MAX_MINUTES = 10_000
_EXPLORE = "freebooter.train.explorer:explore"  # By name, since training is the layer above.
_FIRST_SHARE = 0.8  # Of the minutes. The rest are for learning under a ban.


class Coach:
    """Spends a playtest's minutes of training. Making one checks them, and that training is installed."""

    def __init__(self, minutes: Any, progress: Progress | None) -> None:
        if (
            isinstance(minutes, bool)
            or not isinstance(minutes, Real)
            or not 0 < float(minutes) <= MAX_MINUTES
        ):
            raise UserError(
                f"learn takes minutes, above 0 and up to {MAX_MINUTES:,}, and not {echo(minutes)}."
            )
        self._minutes, self._progress = float(minutes), progress
        self._explore = pkgutil.resolve_name(_EXPLORE)

    def train(self, study: Study) -> tuple[Policy, Training]:
        """Train the learner under the study's rules, from the champion if its seat has one."""
        has_champion = len(study.game.assets.champion_files()) > study.seats[0]
        start = load_champion(study.game, study.seat) if has_champion else None
        minutes = self._minutes * _FIRST_SHARE
        policy, steps = self._run(LEARNING, study, study.config, start, minutes)
        return policy, Training("the champion" if start else "a clone of the best bot", minutes, steps)

    def retrain(self, study: Study, learner: Policy, item: Item) -> tuple[Policy, Training]:
        """Train the learner on without an item, so that it can make up for the loss."""
        config, minutes = study.config, self._minutes - self._minutes * _FIRST_SHARE
        seats = sorted({*config.banned_seats, *study.seats}) if config.banned_seats else []
        ban = {"banned": tuple(dict.fromkeys((*config.banned, *item.actions))), "banned_seats": tuple(seats)}
        policy, steps = self._run(RELEARNING, study, config.model_copy(update=ban), learner, minutes)
        # It will be tested as the learner is: under the study's rules, with the ban on its own seat alone.
        card = learner.card
        policy = Policy(
            study.game, policy.networks, card.activation, card.config, card.recipe, (), card.samples
        )
        return policy, Training("the learner", minutes, steps)

    def _run(
        self, stage: str, study: Study, config: GameConfig, start: Policy | None, minutes: float
    ) -> tuple[Policy, int]:
        seconds = max(round(60 * minutes), 1)

        def progress(done: float) -> None:
            if self._progress:
                self._progress(stage, round(done * seconds), seconds)

        progress(0)
        return self._explore(
            study.game, config, study.seat, start, minutes=minutes, seed=study.seed, progress=progress
        )
