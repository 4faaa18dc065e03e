"""Looks for gain loops: one or two actions that raise the score again and again while the clock stands still.

Selling a cargo or sailing on also gains in no time, but uses something up. So a cycle is a loop only if it
gains `ENDLESS` times running, or if it is a round trip that gains twice running. In a round trip the first
action makes the second possible, and the second changes only observed fields that the first changed, and
is then impossible again.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...envs.core import Game, GameConfig
from ...envs.core.adapters.learner import Learner
from ...envs.core.engine.batch import Batch
from ...envs.core.engine.driver import LOOK, SKIP, STEP
from ...envs.core.seated import Seated

ENDLESS = 30
_GAIN = 1e-9
_SLIPS = 0.1  # The share of random actions, which lead to positions that the agent avoids.
_POSITIONS_AN_EPISODE = 60


@dataclass(frozen=True)
class Loop:
    """A gain loop that was found: its two actions, what they gain, and how to get there."""

    cycle: tuple[int, ...]
    gain: float  # In score, the first time round.
    repeats: int
    seed: int
    path: tuple[int, ...]  # The seat's actions from the episode's start to the loop.


def find_loops(game: Game, config: GameConfig, seat: int, agent: Seated, seeds: np.ndarray) -> list[Loop]:
    """Search positions from the agent's play against the house, and give each loop's richest instance."""
    found: dict[frozenset[int], Loop] = {}
    copies = _Copies(game, config, seat)
    for seed in seeds.tolist():
        positions = list(_positions(game, config, seat, agent, seed))
        for state, path in positions[:: len(positions) // _POSITIONS_AN_EPISODE + 1]:
            for cycle, gain, repeats in _loops_at(copies, state):
                known = found.get(frozenset(cycle))
                if known is None or gain > known.gain:
                    found[frozenset(cycle)] = Loop(cycle, gain, repeats, seed, path)
    return sorted(found.values(), key=lambda loop: -loop.gain)


def _positions(
    game: Game, config: GameConfig, seat: int, agent: Seated, seed: int
) -> Iterator[tuple[np.ndarray, tuple[int, ...]]]:
    """Each state of an episode and the path to it. States are bytes, as records copy field by field."""
    learner, rng, path = Learner(game, config, 1, seat, None), np.random.default_rng(seed), []
    observations, masks = learner.reset(0, seed)
    while not learner.slots["ending"][0]:
        yield learner.batch.states.view(np.uint8).copy(), tuple(path)
        slips = rng.random() < _SLIPS
        path.append(
            int(
                rng.choice(masks[0].nonzero()[0])
                if slips
                else agent.ask(observations, masks, learner.context())[0]
            )
        )
        learner.batch.tasks[0], learner.batch.actions[0] = STEP, path[-1]
        observations, masks = learner.advance()


class _Copies:
    """Copies of one position, each with its own actions. A copy drops out when its clock moves."""

    def __init__(self, game: Game, config: GameConfig, seat: int) -> None:
        self._batch = Batch(game, config, len(game.actions), [seat])
        self.slots = self._batch.slots[:, 0]
        self._bytes = self._batch.states.view(np.uint8).reshape(len(self.slots), -1)
        self._clocks = self._batch.states["episode"]["clock"]

    def copy_position(self, state: np.ndarray, count: int) -> None:
        """Put the position in the first `count` rows, and leave the others out."""
        self._bytes[:count] = state
        self._clock = self._clocks[0]
        self.live = np.arange(len(self.slots)) < count
        self._advance(LOOK)

    def play(self, actions: np.ndarray) -> None:
        """Play an action in each row. A row drops out if it is illegal, ends the game or takes time."""
        self.live[: len(actions)] &= self.slots["mask"][np.arange(len(actions)), actions] == 1
        self.slots["action"][: len(actions)] = actions
        self._advance(STEP)
        self.live &= (self.slots["ending"] == 0) & (self._clocks == self._clock)

    def _advance(self, task: int) -> None:
        self._batch.tasks[:] = np.where(self.live, task, SKIP)
        self.seen = self._batch.advance()[0].reshape(len(self.live), -1)


def _loops_at(copies: _Copies, state: np.ndarray) -> Iterator[tuple[tuple[int, ...], float, int]]:
    copies.copy_position(state, 1)
    mask, start = copies.slots["mask"][0].copy(), float(copies.slots["score"][0])
    firsts, seen = mask.nonzero()[0], copies.seen[0]
    copies.copy_position(state, len(firsts))
    copies.play(firsts)
    seconds = {int(firsts[row]): copies.slots["mask"][row].nonzero()[0] for row in copies.live.nonzero()[0]}
    for first, second in seconds.items():
        copies.copy_position(state, len(second))
        rows, before = np.arange(len(second)), np.full(len(second), start)
        gains, repeats = np.zeros(len(second)), np.zeros(len(second), int)
        round_trip = mask[second] == 0
        for turn in range(ENDLESS):
            copies.play(np.full(len(second), first))
            halfway = copies.seen[rows]
            copies.play(second)
            scores = copies.slots["score"][rows]
            copies.live[rows] &= scores > before + _GAIN
            if not copies.live.any():
                break
            if turn == 0:
                gains = scores - start
                round_trip &= copies.slots["mask"][rows, second] == 0
                round_trip &= ((copies.seen[rows] == halfway) | (halfway != seen)).all(axis=1)
            repeats, before = repeats + copies.live[rows], scores
        found = np.flatnonzero((repeats == ENDLESS) | (round_trip & (repeats >= 2)))
        # An action that is a loop by itself makes one with any other, which is no news.
        alone = [row for row in found if second[row] == first]
        for row in alone or found:
            yield (first, int(second[row])), float(gains[row]), int(repeats[row])
