"""Self-play: envs whose opponent is the learner itself, or one of a pool of bots and of its past selves."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..agents import Policy
from ..agents.sampling import keyed_uniforms
from ..agents.seating import seated_outside
from ..envs.core import Context, Game, GameConfig
from ..envs.core.adapters.learner import Learner
from ..envs.core.engine.simultaneous import moves_at_once
from ..envs.core.seated import Seated
from .recipe import League
from .runs import Rival
from .vec_env import GameVecEnv

_MEMORY = 200  # Games against one rival that its loss rate mostly rests on.
_LEAST_WEIGHT = 0.02  # Nobody is forgotten.
_RIVALS = 13  # Salts an episode's seed.
_MOST_TOLD = 4
_ITSELF = -1  # In place of a rival's number.


class _OpponentSeat:
    """The agent of one opposing seat. In each env it hands the decision to that env's rival."""

    batched = True

    def __init__(self, drawn: np.ndarray) -> None:
        self._drawn = drawn
        self.agents: list[Seated] = []
        self.itself: Any = None

    def act(self, obs: np.ndarray, mask: np.ndarray, context: Context) -> np.ndarray:
        """Ask each rival about the envs that drew it."""
        rivals, actions = self._drawn[context.tables], np.zeros(len(obs), np.int64)
        for rival in np.unique(rivals):
            rows = np.flatnonzero(rivals == rival)
            ask = self.itself.choose if rival == _ITSELF else self.agents[rival].ask
            actions[rows] = ask(obs[rows], mask[rows], context.part(rows))
        return actions


class LeagueVecEnv(GameVecEnv):
    """A vector env that draws each episode's opponent from a pool, or has the learner play itself.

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
        self._pool_share, self._first_config = 1.0, game.configure(config, seat=seat)
        self._seats = {other: _OpponentSeat(self.drawn) for other in range(config.seats) if other != seat}
        learner = Learner(game, config, count, seat, list(self._seats.values()), levels=levels)
        super().__init__(learner, lean_infos=lean_infos)
        # Only the logs read lean infos, and where a hand is one move, making them costs more than playing.
        self._most_told = _MOST_TOLD if lean_infos else None

    def add_opponent(self, name: str, agent: Any) -> None:
        """Add an agent, or an agent's name, to the pool."""
        for seat, opponent_seat in self._seats.items():
            opponent_seat.agents.append(
                Seated(seated_outside(self.game, self._first_config, agent, seat), name, warns=True)
            )
        self.rivals.append(Rival(name=name, seat=self.seat))

    def play_itself(self, current: Policy, pool_share: float) -> None:
        """Have the learner's `current` policy play the episodes that the pool's share leaves, from now on."""
        self._pool_share = pool_share
        for opponent_seat in self._seats.values():
            opponent_seat.itself = current

    def _starting(self, rows: np.ndarray, seeds: np.ndarray) -> None:
        weights = np.array([rival.loss_rate**2 for rival in self.rivals]) + _LEAST_WEIGHT
        totals = weights.cumsum()
        places = np.searchsorted(
            totals / totals[-1] * self._pool_share, keyed_uniforms(seeds, _RIVALS), "right"
        )
        self.drawn[rows] = np.where(places < len(weights), places, _ITSELF)

    def _ended(self, rows: np.ndarray) -> None:
        rows = rows[self.drawn[rows] != _ITSELF]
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


def should_sample(league: League, game: Game, configs: Sequence[GameConfig]) -> bool:
    """Whether a run's policies sample. By default they do where a fixed choice could be exploited."""
    if not league.enabled or league.play != "auto":
        return league.enabled and league.play == "sample"
    return bool(game.hidden) or any(moves_at_once(game, config) for config in configs)


def standings(all_envs: Sequence[GameVecEnv]) -> list[Rival]:
    """The learner's record against each rival, from each seat. It is empty outside a league."""
    return [rival for envs in all_envs if isinstance(envs, LeagueVecEnv) for rival in envs.rivals]
