"""The best that one seat can do against the others, in a game whose whole tree is known."""

from collections.abc import Sequence

import numpy as np

from .tree import GameTree


def payoffs(tree: GameTree, seat: int, reaches: Sequence[np.ndarray]) -> np.ndarray:
    """What each end is worth to a seat that plays to it: its score, by the reach of chance and the others.

    The seat's expected score is this times its own reach, summed.
    """
    worth = np.concatenate([(layer.chance * layer.scores[:, seat])[layer.ended] for layer in tree.layers])
    return worth * np.prod([reach for other, reach in enumerate(reaches) if other != seat], axis=0)


def best_response(tree: GameTree, seat: int, worth: np.ndarray) -> np.ndarray:
    """The reach of the strategy that makes the most of `payoffs`, with one action in each information set."""
    sets, width = tree.information_sets[seat], len(tree.game.actions)
    ends = np.concatenate([layer.sequences[layer.ended, seat] for layer in tree.layers])
    values, best = np.bincount(ends, worth, len(sets) * width + 1), [0] * len(sets)
    for number in reversed(range(len(sets))):  # A set comes after those on the way to it.
        before, legal = sets[number]
        sequences = number * width + legal + 1
        best[number] = sequences[values[sequences].argmax()]
        values[before] += values[best[number]]
    played = np.zeros(len(values))
    played[0] = 1
    for (before, _), sequence in zip(sets, best, strict=True):
        played[sequence] = played[before]
    return played[ends]
