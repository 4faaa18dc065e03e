"""Positions from play, and what each action does to them. The searches of a playtest start from these."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from ...agents.base import fallback_actions
from ...envs.core import NO_ACTION, Context, Game, GameConfig
from ...envs.core.engine.batch import Batch
from ...envs.core.engine.driver import LOOK, SKIP, STEP
from ...envs.core.seated import Seated

SCORE, MEANS = 0, 1  # The columns of wealth. Means are the shaping potential and the currencies.
SAME = 1e-6
_SLIPS = 0.1  # The share of random actions, which lead to positions that the agent avoids.
_MOST_STEPS = 5000  # Of one walk.
_SAMPLE = 256  # Positions that are drawn evenly from a walk.
_EACH_ACTION = 64  # Further positions in which an action is legal, however rare that is.
_TABLES = 256


@dataclass(frozen=True)
class Positions:
    """Moments of a game as one seat meets them, a row for each."""

    states: np.ndarray  # As bytes, since NumPy copies records field by field.
    seen: np.ndarray
    masks: np.ndarray
    wealth: np.ndarray
    clocks: np.ndarray
    over: np.ndarray

    def __len__(self) -> int:
        return len(self.states)

    def __getitem__(self, rows: Any) -> "Positions":
        return Positions(*(getattr(self, field.name)[rows] for field in fields(self)))

    def only_choices(self) -> list[int]:
        """The actions that are the only legal one in some position."""
        return np.flatnonzero(self.masks[self.masks.sum(axis=1) == 1].any(axis=0)).tolist()

    @classmethod
    def joined(cls, parts: list["Positions"]) -> "Positions":
        """All the parts' rows, in order."""
        if len(parts) == 1:
            return parts[0]
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


def richer(wealth: np.ndarray, than: np.ndarray) -> np.ndarray:
    """Whether the score is higher, or is the same with more means."""
    gain = wealth - than
    return (gain[..., SCORE] > SAME) | ((gain[..., SCORE] >= -SAME) & (gain[..., MEANS] > SAME))


def within_range(game: Game, seen: np.ndarray) -> np.ndarray:
    """Observations held to their declared range, which flawed rules may pass and our agents insist on."""
    return seen.clip(game.layout.low, game.layout.high)


class Tables:
    """Tables at which one seat plays against the house, from any positions.

    `now` is a view of the tables in use, which the next call overwrites.
    """

    def __init__(self, game: Game, config: GameConfig, seat: int, count: int = _TABLES) -> None:
        self.game, self.batch = game, Batch(game, config, count, [seat])
        self.slots = self.batch.slots[:, 0]
        self.slots["watched"] = True
        self._states = self.batch.states.view(np.uint8).reshape(count, -1)
        self._shown = self.batch.advance()
        self._currencies = np.flatnonzero(np.isin(game.layout.names, game.assets.currencies))

    def reset(self, seeds: np.ndarray) -> Positions:
        """Start an episode on each seed."""
        self.batch.tasks[:] = SKIP
        self.batch.request_reset(np.arange(len(seeds)), seeds)
        return self._advance(len(seeds))

    def load(self, states: np.ndarray) -> Positions:
        """Put states on the tables. To an agent with memory they are new episodes."""
        self._states[: len(states)] = states
        self.batch.requests["episodes"] += 1
        self.batch.tasks[:] = np.where(np.arange(len(self.slots)) < len(states), LOOK, SKIP)
        return self._advance(len(states))

    def play(self, actions: np.ndarray) -> Positions:
        """Play an action at each table in use, or none where it is `NO_ACTION`."""
        self.batch.tasks[:] = SKIP
        self.batch.tasks[: len(actions)] = np.where(actions == NO_ACTION, SKIP, STEP)
        self.slots["action"][: len(actions)] = actions
        return self._advance(len(actions))

    def after(self, positions: Positions, rows: np.ndarray, actions: np.ndarray) -> Positions:
        """The positions that follow from each of one or more actions, played in its row of `positions`."""
        parts = []
        for first in range(0, len(rows), len(self.slots)):
            own = rows[first : first + len(self.slots)]
            self._states[: len(own)], self.slots["mask"][: len(own)] = (
                positions.states[own],
                positions.masks[own],
            )
            parts.append(self.play(actions[first : first + len(own)])[np.arange(len(own))])
        return Positions.joined(parts)

    def choose(self, agent: Seated, playing: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The agent's actions at the tables that are `playing`. A few are random, but none of those quits."""
        rows, actions = np.flatnonzero(playing), np.full(len(playing), NO_ACTION)
        masks = self.slots["mask"][rows]
        seen = within_range(self.game, self.now.seen[rows])
        chosen = agent.ask(seen, masks, Context(self.batch, rows, 0))
        chosen = np.where(masks[np.arange(len(rows)), chosen], chosen, fallback_actions(self.game, masks))
        lots = rng.random(masks.shape) * masks
        lots[:, list(self.game.resignations)] = 0
        slips = (rng.random(len(rows)) < _SLIPS) & lots.any(axis=1)
        actions[rows] = np.where(slips, lots.argmax(axis=1), chosen)
        return actions

    def _advance(self, count: int) -> Positions:
        self.batch.advance_into(*self._shown)
        slots, seen = self.slots[:count], self._shown[0].reshape(len(self.slots), -1)[:count]
        means = slots["potential"] + seen[:, self._currencies] @ self.game.layout.scales[self._currencies]
        self.now = Positions(
            self._states[:count],
            seen,
            slots["mask"] != 0,
            np.column_stack([slots["score"], means]),
            self.batch.states["episode"]["clock"][:count].copy(),
            slots["ending"] != 0,
        )
        return self.now


@dataclass(frozen=True)
class Walk:
    """A sample of the positions in some episodes, and how to get to each."""

    positions: Positions
    even: np.ndarray  # The rows that were drawn evenly. The others were kept for a rare action.
    seeds: np.ndarray
    paths: list[np.ndarray]  # The seat's actions from the episode's start.


def walk(tables: Tables, agent: Seated, seeds: np.ndarray) -> Walk:
    """Play episodes with some random actions, and keep positions from all over them and for every action."""
    rng, now = np.random.default_rng(seeds), tables.reset(seeds)
    covered, least_lots = np.zeros(now.masks.shape[1], int), np.ones(_SAMPLE)
    parts, notes, history = [now[:0]], [], []
    while not now.over.all() and len(history) < _MOST_STEPS:
        lots = np.where(now.over, 1, rng.random(len(now)))
        rare = ~now.over & (now.masks & (covered < _EACH_ACTION)).any(axis=1)
        covered += now.masks[rare].sum(axis=0)
        least_lots = np.sort(np.concatenate([least_lots, lots]))[:_SAMPLE]
        if len(rows := np.flatnonzero(rare | (lots < least_lots[-1]))):
            parts.append(now[rows])
            notes += [(row, len(history), lots[row], rare[row]) for row in rows]
        history.append(tables.choose(agent, ~now.over, rng))
        now = tables.play(history[-1])
    even = np.array([lot < least_lots[-1] for _, _, lot, _ in notes], bool)
    kept = np.flatnonzero(even | np.array([rare for *_, rare in notes], bool))
    actions, places = np.array(history), [notes[index][:2] for index in kept]
    return Walk(
        Positions.joined(parts)[kept],
        np.flatnonzero(even[kept]),
        seeds[[row for row, _ in places]],
        [actions[:step, row] for row, step in places],
    )


def covering(masks: np.ndarray, times: int) -> np.ndarray:
    """A few rows of the masks, from all over them, in which each action is legal so many times."""
    covered, rows = np.zeros(masks.shape[1], int), []
    for row in np.random.default_rng(0).permutation(len(masks)):
        if (masks[row] & (covered < times)).any():
            covered += masks[row]
            rows.append(row)
    return np.array(rows, int)
