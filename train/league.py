"""Self-play: envs whose opponents come from a pool of bots and of the learner's past selves."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..agents.seating import seated_outside
from ..envs.core import Context, Game, GameConfig
from ..envs.core.adapters.learner import Learner
from ..envs.core.seated import Seated
from .runs import Rival
from .vec_env import GameVecEnv

_MEMORY = 200  # Games against one rival that its loss rate mostly rests on.
_LEAST_WEIGHT = 0.02  # Nobody is forgotten.


class _OpponentSeat:
    """The agent of one opposing seat. In each env it hands the decision to that env's rival."""

    batched = True

    def __init__(self, drawn: np.ndarray) -> None:
        self._drawn = drawn
        self.agents: list[Seated] = []

    def act(self, obs: np.ndarray, mask: np.ndarray, context: Context) -> np.ndarray:
        """Ask each rival about the envs that drew it."""
        rivals, actions = self._drawn[context.tables], np.zeros(len(obs), np.int64)
        for rival in np.unique(rivals):
            rows = np.flatnonzero(rivals == rival)
            actions[rows] = self.agents[rival].ask(obs[rows], mask[rows], context.part(rows))
        return actions


class LeagueVecEnv(GameVecEnv):
    """A vector env that draws each episode's opponent from a pool.

    One rival takes all the other seats. Those that the learner loses to are drawn more often.
    """

    def __init__(
        self,
        game: Game,
        config: GameConfig,
        count: int,
        seat: int,
        levels: Any = None,
        lean_infos: bool = True,
    ) -> None:
        self.drawn = np.zeros(count, np.int64)
        self.rivals: list[Rival] = []
        self._seats = {other: _OpponentSeat(self.drawn) for other in range(config.seats) if other != seat}
        learner = Learner(game, config, count, seat, list(self._seats.values()), levels=levels)
        super().__init__(learner, lean_infos=lean_infos)

    def add_opponent(self, name: str, agent: Any) -> None:
        """Add an agent, or an agent's name, to the pool."""
        for seat, opponent_seat in self._seats.items():
            opponent_seat.agents.append(
                Seated(seated_outside(self.game, self.config, agent, seat), name, warns=True)
            )
        self.rivals.append(Rival(name=name, seat=self.seat))

    def _starting(self, rows: np.ndarray, seeds: np.ndarray) -> None:
        weights = np.array([rival.loss_rate**2 for rival in self.rivals]) + _LEAST_WEIGHT
        rng = np.random.default_rng(seeds)
        self.drawn[rows] = rng.choice(len(weights), len(rows), p=weights / weights.sum())

    def _ended(self, rows: np.ndarray) -> None:
        slots = self.learner.batch.slots[rows]
        scores = slots["score"]
        # The scores of different roles do not compare.
        lost = ~slots["success"][:, 0] if self.game.role else scores[:, 1:].max(axis=1) > scores[:, 0]
        for place, loss in zip(self.drawn[rows].tolist(), lost.tolist(), strict=True):
            rival = self.rivals[place]
            rival.games += 1
            rival.loss_rate += (loss - rival.loss_rate) / min(rival.games + 1, _MEMORY)

    def episode_metadata(self) -> dict[str, Any]:
        """Describe the episodes in play, with each one's rival and the learner's record against the pool."""
        rivals = [rival.model_dump() for rival in self.rivals]
        return super().episode_metadata() | {"drawn": self.drawn.tolist(), "rivals": rivals}

    def restore_episodes(self, states: bytes, metadata: dict[str, Any]) -> None:
        """Restore the episodes, their rivals, and the learner's record against the pool."""
        super().restore_episodes(states, metadata)
        self.drawn[:], self.rivals[:] = metadata["drawn"], map(Rival.model_validate, metadata["rivals"])


def standings(all_envs: Sequence[GameVecEnv]) -> list[Rival]:
    """The learner's record against each rival, from each seat. It is empty outside a league."""
    return [rival for envs in all_envs if isinstance(envs, LeagueVecEnv) for rival in envs.rivals]
