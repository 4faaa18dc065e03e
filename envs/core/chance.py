"""Chance that lives in the state: counted streams of SplitMix64, and the ranges that seeds fall in."""

from typing import Any

import numpy as np

from .errors import whole_number
from .jit.compiling import hot_rule, rule
from .records import Record

MAX_SEED = 2**63 - 1
TRAINING_SEEDS = 2**62  # Seeds from here up belong to training, so that evaluation never meets them.
# Seeds come in families of this many. An env that goes on by itself stays in its family, and each training
# run has its own, so a game may share costly things, such as worlds, within a family.
FAMILY = 2**40

_STRIDE = 0x9E3779B97F  # Odd, so it visits a whole family before it repeats.
_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)


class Stream(Record):
    """A source of random numbers that lives in the state, so that a copy of the state draws the same ones.

    Attributes:
        key: Decides the whole sequence.
        drawn: How many numbers have been drawn.
    """

    key: int
    drawn: int


class Chance(Record):
    """An episode's streams. They are apart so that two rule sets on one seed meet the same map and weather.

    `map` is for the layout, `weather` for what happens whatever is played, and `dice` for actions' results.
    """

    map: Stream
    weather: Stream
    dice: Stream
    agents: Stream  # Never drawn from: its key salts the agents' own chance.


STREAMS = tuple(Chance.__annotations__)


@hot_rule
def _scrambled(key: Any, salt: int) -> Any:
    # The ufuncs wrap around silently when uncompiled, where the operators would warn.
    bits = np.add(key, np.multiply(np.uint64(salt + 1), _GAMMA))
    bits = np.multiply(bits ^ (bits >> np.uint64(30)), _FIRST)
    bits = np.multiply(bits ^ (bits >> np.uint64(27)), _SECOND)
    return (bits ^ (bits >> np.uint64(31))) >> np.uint64(1)


@rule
def mix(key: int, salt: int) -> int:
    """Hash two integers into one, such as a key for a new stream.

    Args:
        key: Any integer, such as a seed.
        salt: Tells apart the results that are made from one key.

    Returns:
        An integer from 0 to `2**63 - 1`.
    """
    return int(np.int64(_scrambled(np.uint64(key), salt)))


def mix_each(keys: Any, salt: int) -> Any:
    """`mix` for an array of keys, outside compiled code."""
    return _scrambled(np.asarray(keys).astype(np.uint64), salt).astype(np.int64)


@rule
def start(stream: Stream, key: int) -> None:
    """Put a stream at the beginning of a sequence.

    Args:
        stream: The stream to set.
        key: Picks the sequence.
    """
    stream.key = key
    stream.drawn = 0


@rule
def draw(stream: Stream) -> int:
    """Draw a large random integer, such as a key for another stream.

    Args:
        stream: The stream to draw from.

    Returns:
        An integer from 0 to `2**63 - 1`.
    """
    stream.drawn += 1
    return mix(stream.key, stream.drawn)


@rule
def uniform(stream: Stream) -> float:
    """Draw a random fraction.

    Args:
        stream: The stream to draw from.

    Returns:
        A number from 0 up to, but never, 1.
    """
    return (draw(stream) >> 10) * 2.0**-53


@rule
def below(stream: Stream, count: int) -> int:
    """Draw one of `count` equally likely outcomes.

    Args:
        stream: The stream to draw from.
        count: How many outcomes there are.

    Returns:
        An integer from 0 to `count - 1`.
    """
    return int(uniform(stream) * count)


@rule
def between(stream: Stream, low: int, high: int) -> int:
    """Draw an integer from a range, as `between(stream, 1, 6)` rolls a die.

    Args:
        stream: The stream to draw from.
        low: The least result.
        high: The greatest result.

    Returns:
        An integer from `low` to `high`, each as likely as the next.
    """
    return low + below(stream, high - low + 1)


@rule
def happens(stream: Stream, chance: float) -> bool:
    """Draw whether something happens.

    Args:
        stream: The stream to draw from.
        chance: Its probability, from 0 to 1.

    Returns:
        True with that probability.
    """
    return uniform(stream) < chance


@rule
def next_seed(seed: int) -> int:
    """The seed of the episode after this one, in the same family."""
    return seed - seed % FAMILY + (seed % FAMILY + _STRIDE) % FAMILY


def training_seeds(seed: int, count: int, purpose: int = 0) -> np.ndarray:
    """`count` seeds in the reserved range. Another `seed` or `purpose` gives another family."""
    first = mix(mix(check_seed(seed), 0), purpose) | TRAINING_SEEDS
    return first - first % FAMILY + (first % FAMILY + np.arange(count, dtype=np.int64)) % FAMILY


def check_seed(seed: object) -> int:
    """`seed` as an int, or a `UserError` if it is no whole number from 0 to `MAX_SEED`."""
    return whole_number("A seed", seed, 0, MAX_SEED)


def seed_range(first: object, count: int) -> np.ndarray:
    """An array of `count` seeds in a row, from `first`."""
    return whole_number("A seed", first, 0, MAX_SEED - count + 1) + np.arange(count, dtype=np.int64)
