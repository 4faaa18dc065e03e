"""Lets the house play whole histories."""

from collections.abc import Iterable, Iterator

import numpy as np

from ...core import ConfigLike, load_game
from ...core.chance import check_seed
from ...core.engine.batch import Batch
from ...core.engine.driver import RESUME
from ..config import BackstoryConfig
from ..state import State
from .building import world_of
from .world import World

_TURNS_AT_A_TIME = 25  # Few enough that the busiest world's events fit in one call's log.


def simulate(seed: int = 0, config: ConfigLike = None, *, chronicle: bool = True) -> World:
    """The world that the house makes of a seed. Without its `chronicle` it is several times as quick."""
    return next(simulate_many([seed], config, chronicle=chronicle))


def simulate_many(
    seeds: Iterable[int], config: ConfigLike = None, *, chronicle: bool = True
) -> Iterator[World]:
    """Like `simulate`, for each seed in turn, with the setting up done once."""
    rules = load_game("backstory").configure(config)
    return (world_of(state, rules, events, chronicle) for state, events in histories(seeds, rules))


def histories(seeds: Iterable[int], config: BackstoryConfig) -> Iterator[tuple[State, np.ndarray]]:
    """Each seed's last state, which the next history overwrites, and all its events."""
    batch = Batch(load_game("backstory"), config, 1, range(config.seats), recording=True)
    batch.slots["by_house"] = True
    for seed in seeds:
        batch.request_reset(0, check_seed(seed))
        heard = []
        for until in range(_TURNS_AT_A_TIME, config.turns + _TURNS_AT_A_TIME, _TURNS_AT_A_TIME):
            batch.requests["until"] = until
            batch.advance()
            heard.append(batch.events())
            batch.tasks[:] = RESUME
        yield batch.states[0], np.concatenate(heard)
