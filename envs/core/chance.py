"""Chance that lives in the state: counted streams of SplitMix64, and the ranges that seeds fall in."""

import numpy as np

from .errors import whole_number
from .jit.compiling import rule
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
    key: int
    drawn: int


class Chance(Record):
    """Separate streams, so that two rule sets on one seed meet the same map and weather."""

    map: Stream
    weather: Stream
    dice: Stream
    agents: Stream  # Never drawn from: its key salts the agents' own chance.


STREAMS = tuple(Chance.__annotations__)


@rule
def mix(key: int, salt: int) -> int:
    """Hash two integers to one from 0 to `MAX_SEED`."""
    # The ufuncs wrap around silently when uncompiled, where the operators would warn.
    bits = np.add(np.uint64(key), np.multiply(np.uint64(salt + 1), _GAMMA))
    bits = np.multiply(bits ^ (bits >> np.uint64(30)), _FIRST)
    bits = np.multiply(bits ^ (bits >> np.uint64(27)), _SECOND)
    return int(np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(1)))


@rule
def start(stream: Stream, key: int) -> None:
    stream.key = key
    stream.drawn = 0


@rule
def draw(stream: Stream) -> int:
    """An integer from 0 to `MAX_SEED`."""
    stream.drawn += 1
    return mix(stream.key, stream.drawn)


@rule
def uniform(stream: Stream) -> float:
    """A number from 0 up to, but never, 1."""
    return (draw(stream) >> 10) * 2.0**-53


@rule
def below(stream: Stream, count: int) -> int:
    """An integer from 0 to `count - 1`."""
    return int(uniform(stream) * count)


@rule
def between(stream: Stream, low: int, high: int) -> int:
    """An integer from `low` to `high`, both included."""
    return low + below(stream, high - low + 1)


@rule
def happens(stream: Stream, chance: float) -> bool:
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
    return whole_number("A seed", seed, 0, MAX_SEED)


def seed_range(first: object, count: int) -> np.ndarray:
    """`count` seeds in a row."""
    return whole_number("A seed", first, 0, MAX_SEED - count + 1) + np.arange(count, dtype=np.int64)
