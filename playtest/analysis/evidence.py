"""Records the replay that shows a finding."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...agents.base import fallback_actions
from ...agents.seating import around, seated_outside
from ...envs.core import Context, GameConfig
from ...envs.core.seated import Seated
from ..running.playing import restrict_mask
from ..running.replays import Replay, record_replay
from .positions import within_range
from .study import Entrant, Study


@dataclass(frozen=True)
class Evidence:
    """How to play the episode that shows a finding, and where in it to look."""

    entrant: Entrant
    seed: int
    seat: int
    everywhere: bool = False  # The agent takes every seat.
    only: Sequence[str] = ()  # As in `play_matches`.
    script: Sequence[int] = ()  # The seat's first actions.
    moment: (
        Sequence[str] | int
    ) = ()  # Where to look: when one of these actions is legal, or at this decision.
    config: GameConfig | None = None  # In place of the study's.
    condition: str = (
        ""  # What was banned or forced, in a few words. The replay has it beside the agent's name.
    )


@dataclass
class _EvidencePlayer:
    """Plays the evidence's seat, and notes the step of its moment."""

    agent: Seated
    evidence: Evidence
    names: Sequence[str]
    asked: int = 0
    moments: list[int] = field(default_factory=list)
    batched = True

    @property
    def probabilities(self) -> Any:
        """The agent's own, even where the evidence makes it play something else."""
        return self.agent.probabilities

    def act(self, obs: np.ndarray, mask: np.ndarray, context: Context) -> Any:
        """Follow the evidence's script while it lasts, and then the agent, within `only`."""
        evidence, moment, mask = self.evidence, self.evidence.moment, mask.copy()
        now = (
            self.asked == moment
            if isinstance(moment, int)
            else mask[0, np.isin(self.names, list(moment))].any()
        )
        if now:
            self.moments.append(int(context.steps[0]))
        self.asked += 1
        restrict_mask(mask[0], np.isin(self.names, list(evidence.only)))
        # It is asked under a script too, which its memory must follow.
        chosen = self.agent.ask(within_range(context.game, obs), mask, context)
        if self.asked <= len(evidence.script):
            return np.array([evidence.script[self.asked - 1]])
        return chosen if mask[0, chosen[0]] or not evidence.only else fallback_actions(context.game, mask)


def record_evidence(study: Study, evidence: Evidence) -> tuple[Replay, int]:
    """Play the evidence's episode. Returns its replay, and the step to look at."""
    game, config, entrant, seat = study.game, evidence.config or study.config, evidence.entrant, evidence.seat
    agent = seated_outside(game, config, entrant.agent, seat)
    player = _EvidencePlayer(agent, evidence, game.action_names)
    lineup = around(player, [entrant.agent] if evidence.everywhere else None, seat, config.seats)
    name = f"{entrant.name} ({evidence.condition})" if evidence.condition else entrant.name
    labels = around(name, entrant.name if evidence.everywhere else None, seat, config.seats)
    replay = record_replay(
        game, lineup, seed=evidence.seed, config=config, labels=[label or "house" for label in labels]
    )
    return replay, min(player.moments, default=0)
