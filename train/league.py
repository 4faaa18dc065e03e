"""Self-play: tables whose opponents come from a pool of bots and of the learner's past selves."""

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


class _Chair:
    """One opposing seat, in which each table has a rival of its own."""

    batched = True

    def __init__(self, drawn: np.ndarray) -> None:
        self._drawn = drawn
        self.agents: list[Seated] = []

    def act(self, obs: np.ndarray, mask: np.ndarray, context: Context) -> np.ndarray:
        rivals, actions = self._drawn[context.tables], np.zeros(len(obs), np.int64)
        for rival in np.unique(rivals):
            rows = np.flatnonzero(rivals == rival)
            actions[rows] = self.agents[rival].ask(obs[rows], mask[rows], context.part(rows))
        return actions


class LeagueVecEnv(GameVecEnv):
    """Each episode draws one rival for all the other seats, favouring those that the learner loses to."""

    def __init__(self, game: Game, config: GameConfig, count: int, seat: int) -> None:
        self.drawn = np.zeros(count, np.int64)
        self.rivals: list[Rival] = []
        self._chairs = {other: _Chair(self.drawn) for other in range(config.seats) if other != seat}
        super().__init__(Learner(game, config, count, seat, list(self._chairs.values())), lean_infos=True)

    def admit(self, name: str, agent: Any) -> None:
        """Add an agent, or an agent's name, to the pool."""
        for seat, chair in self._chairs.items():
            chair.agents.append(Seated(seated_outside(self.game, self.config, agent, seat), name, warns=True))
        self.rivals.append(Rival(name=name, seat=self.seat))

    def _starting(self, rows: np.ndarray, seeds: np.ndarray) -> None:
        weights = np.array([rival.loss_rate**2 for rival in self.rivals]) + _LEAST_WEIGHT
        dice = np.random.default_rng(seeds)
        self.drawn[rows] = dice.choice(len(weights), len(rows), p=weights / weights.sum())

    def _ended(self, rows: np.ndarray) -> None:
        slots = self.learner.batch.slots[rows]
        scores = slots["score"]
        # The scores of different roles do not compare.
        lost = ~slots["success"][:, 0] if self.game.role else scores[:, 1:].max(axis=1) > scores[:, 0]
        for place, loss in zip(self.drawn[rows].tolist(), lost.tolist(), strict=True):
            rival = self.rivals[place]
            rival.games += 1
            rival.loss_rate += (loss - rival.loss_rate) / min(rival.games + 1, _MEMORY)

    def notes(self) -> dict[str, Any]:
        rivals = [rival.model_dump() for rival in self.rivals]
        return super().notes() | {"drawn": self.drawn.tolist(), "rivals": rivals}

    def resume(self, states: bytes, notes: dict[str, Any]) -> None:
        super().resume(states, notes)
        self.drawn[:], self.rivals[:] = notes["drawn"], map(Rival.model_validate, notes["rivals"])


def standings(all_envs: Sequence[GameVecEnv]) -> list[Rival]:
    return [rival for envs in all_envs if isinstance(envs, LeagueVecEnv) for rival in envs.rivals]
