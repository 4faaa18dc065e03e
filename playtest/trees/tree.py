"""Every course that a small game can take, found through the game contract alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from ...envs.core import NO_ACTION, Game, GameConfig
from ...envs.core.chance import STREAMS
from ...envs.core.engine.batch import Batch
from ...envs.core.engine.driver import LOOK, RESET, SKIP, STEP, driver
from ...envs.core.engine.enumeration import Enumerator, NotEnumerable
from ...envs.core.hidden import bytes_of

MOST_NODES = 300_000
MOST_CHANCE_OUTCOMES = 30_000  # In the whole tree. Each is a step in plain Python.
_MOST_BYTES = 2**28
_LAYER = 8192
_TRIALS = 256  # Episodes of random play, which gauge the tree's size and then check that it is whole.
_OVERESTIMATE = 4  # A gauge is rough, so it must pass the limit by this factor.


@dataclass(frozen=True)
class Layer:
    """Nodes whose parents are all in one layer. A node is a history that ends at a decision or at the end.

    Attributes:
        above: The place of the parents' layer, or -1 at the start of the game.
        parents: Each node's row in that layer.
        actions: What each seat played to get here, or `NO_ACTION`.
        chance: The probability of all the chance on the way.
        states: The state, as bytes, with no seeds in it.
        deciding: Whether each seat has a decision.
        scores: Each seat's score.
        sequences: Each seat's last decision on the way, as `information set * actions + action + 1`, or 0.
        sets: The information set of each seat that decides.
    """

    above: int
    parents: np.ndarray
    actions: np.ndarray
    chance: np.ndarray
    states: np.ndarray
    deciding: np.ndarray
    scores: np.ndarray
    sequences: np.ndarray
    sets: np.ndarray

    @property
    def ended(self) -> np.ndarray:
        """Whether each node is the end of an episode."""
        return np.count_nonzero(self.deciding, axis=1) == 0


class GameTree:
    """A game's tree. A seat's information set is all that it has observed at its decisions, and has played.

    Attributes:
        layers: The nodes. A layer comes after its parents'.
        information_sets: For each seat, its sets: the sequence that leads to each, and its legal actions.

    Raises:
        NotEnumerable: If the tree is too large, or the game's chance cannot be listed.
    """

    def __init__(self, game: Game, config: GameConfig) -> None:
        if game.opening:
            raise NotEnumerable(f"plain Python makes its {game.opening.field}")
        self.game, self.config, self.seats = game, config, range(config.seats)
        self.layers: list[Layer] = []
        self.information_sets: list[list[tuple[int, np.ndarray]]] = [[] for _ in self.seats]
        self._numbers: list[dict[bytes, int]] = [{} for _ in self.seats]
        self._one, self._enumerator = Batch(game, config, 1, self.seats), Enumerator(driver(game))
        dtype, self._chance_outcomes = self._one.states.dtype, 0
        paths = ("chance", "episode.seed", "episode.next_seed")
        self._seed_bytes = np.concatenate([bytes_of(dtype, path) for path in paths])
        self._most_nodes = min(MOST_NODES, _MOST_BYTES // dtype.itemsize)
        met = self._play_at_random()
        self._grow()
        for layer in self.layers:
            met.difference_update(map(bytes, layer.states))
        if met:
            raise NotEnumerable("it has chance that is not drawn from the state's streams")

    @property
    def nodes(self) -> int:
        """How many decisions and ends the tree has."""
        return sum(len(layer.chance) for layer in self.layers)

    def tables(self, states: np.ndarray, keys: Any = 0) -> tuple[Batch, np.ndarray, np.ndarray]:
        """A batch that holds these states, with each seat's observations and masks.

        Agents draw their own chance from `keys`.
        """
        batch = self._one if len(states) == 1 else Batch(self.game, self.config, len(states), self.seats)
        _raw(batch)[:], batch.tasks[:], batch.slots["watched"] = states, LOOK, True
        batch.states["chance"]["agents"]["key"] = keys
        observations, masks = (shown.reshape(*batch.slots.shape, -1) for shown in batch.advance())
        return batch, observations, masks

    def _without_seeds(self, batch: Batch) -> np.ndarray:
        states = _raw(batch).copy()
        states[:, self._seed_bytes] = 0
        return states

    def _too_large(self) -> NotEnumerable:
        return NotEnumerable(f"its tree has more than {self._most_nodes:,} nodes")

    def _play_at_random(self) -> set[bytes]:
        """The states of some real episodes. Their choices gauge the tree's size (Knuth, 1975)."""
        batch, random = Batch(self.game, self.config, _TRIALS, self.seats), np.random.default_rng(0)
        batch.request_reset(slice(None), np.arange(_TRIALS))
        met, widths, nodes = set[bytes](), np.ones(_TRIALS), 0.0
        while nodes <= _OVERESTIMATE * self._most_nodes:
            batch.advance()
            met.update(map(bytes, self._without_seeds(batch)))
            masks, going = batch.slots["mask"], batch.slots["deciding"].any(axis=1)
            if not going.any():
                return met
            widths *= going * masks.sum(axis=2, dtype=float).prod(axis=1)
            nodes += widths.mean()
            batch.actions[:] = (masks * (1 + random.random(masks.shape))).argmax(axis=2)
            batch.tasks[:] = np.where(going, STEP, SKIP)
        raise self._too_large()

    def _grow(self) -> None:
        nothing = np.full(len(self.seats), NO_ACTION)
        start = self._outcomes(np.zeros_like(_raw(self._one)), RESET, nothing)
        self._add(-1, [(0, nothing, *outcome) for outcome in start])
        for place, layer in enumerate(self.layers):  # It grows meanwhile.
            self._add(place, list(self._children(layer)))

    def _children(self, layer: Layer) -> Iterator[tuple[int, Any, bytes, float]]:
        """Each child's parent, the actions and the state that make it, and the probability of its chance."""
        masks, room = self.tables(layer.states)[2], self._most_nodes - self.nodes
        if (masks.sum(axis=2, dtype=float).prod(axis=1) * ~layer.ended).sum() > room:
            raise self._too_large()
        moves = [
            (row, actions)
            for row in np.flatnonzero(~layer.ended).tolist()
            for actions in product(
                *(
                    np.flatnonzero(masks[row, seat]) if layer.deciding[row, seat] else [NO_ACTION]
                    for seat in self.seats
                )
            )
        ]
        for first in range(0, len(moves), _LAYER):
            part = moves[first : first + _LAYER]
            batch = self.tables(layer.states[[row for row, _ in part]])[0]
            batch.actions[:], batch.tasks[:] = [actions for _, actions in part], STEP
            batch.advance()
            by_chance, states = _draws(batch) > 0, self._without_seeds(batch)
            waiting, done, before = int(by_chance.sum()), 0, self._chance_outcomes
            for (row, actions), drew, state in zip(part, by_chance, states, strict=True):
                if not drew:
                    yield row, actions, bytes(state), 1.0
                    continue
                for child, probability in self._outcomes(layer.states[row : row + 1], STEP, actions):
                    yield row, actions, child, probability
                done += 1  # The others are expected to have as many outcomes as these had.
                if before + (self._chance_outcomes - before) * waiting / done > MOST_CHANCE_OUTCOMES:
                    raise NotEnumerable(f"its chance has more than {MOST_CHANCE_OUTCOMES:,} outcomes")

    def _outcomes(self, state: np.ndarray, task: int, actions: Any) -> list[tuple[bytes, float]]:
        """Each state that a reset or a step can lead to, with its probability."""
        found: dict[bytes, float] = {}
        one = self._one

        def arguments() -> tuple[Any, ...]:
            if task == STEP:
                self.tables(state)
            one.tasks[:], one.actions[:] = task, actions
            return one.states, one.requests, one.slots, one.setups, one.logs, *shown

        one.tasks[:] = SKIP
        shown = one.advance()
        for probability in self._enumerator.outcomes(arguments):
            if _draws(one)[0] != self._enumerator.draws:
                raise NotEnumerable("it has chance that is not drawn from the state's streams")
            after = bytes(self._without_seeds(one))
            found[after] = found.get(after, 0.0) + probability
            self._chance_outcomes += 1
        return list(found.items())

    def _add(self, above: int, children: list[tuple[int, Any, bytes, float]]) -> None:
        if self.nodes + len(children) > self._most_nodes:
            raise self._too_large()
        for first in range(0, len(children), _LAYER):
            parents, actions, raw, chance = zip(*children[first : first + _LAYER], strict=True)
            parents, actions, chance = np.array(parents), np.array(actions), np.array(chance)
            states = np.frombuffer(b"".join(raw), np.uint8).reshape(len(raw), -1)
            sequences = np.zeros_like(actions)
            if above >= 0:
                up = self.layers[above]
                played = up.sets[parents] * len(self.game.actions) + actions + 1
                sequences = np.where(actions == NO_ACTION, up.sequences[parents], played)
                chance *= up.chance[parents]
            batch, observations, masks = self.tables(states)
            deciding, scores, sets = batch.slots["deciding"].copy(), batch.slots["score"].copy(), 0 * actions
            for row, seat in np.argwhere(deciding).tolist():
                sets[row, seat] = self._set(
                    seat, sequences[row, seat], observations[row, seat], masks[row, seat]
                )
            self.layers.append(
                Layer(above, parents, actions, chance, states, deciding, scores, sequences, sets)
            )

    def _set(self, seat: int, sequence: Any, observation: np.ndarray, mask: np.ndarray) -> int:
        """The number of an information set, which may be new."""
        known, sets = self._numbers[seat], self.information_sets[seat]
        number = known.setdefault(
            sequence.tobytes() + (observation + 0).tobytes() + mask.tobytes(), len(sets)
        )
        if number == len(sets):
            sets.append((int(sequence), np.flatnonzero(mask)))
        return number


def _raw(batch: Batch) -> np.ndarray:
    return batch.states.view(np.uint8).reshape(len(batch.states), -1)


def _draws(batch: Batch) -> Any:
    return sum(batch.states["chance"][stream]["drawn"] for stream in STREAMS)
