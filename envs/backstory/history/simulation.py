"""Lets the house play whole histories."""

from collections.abc import Iterable, Iterator

import numpy as np

from ...core import ConfigLike, load_game
from ...core.chance import check_seed
from ...core.engine.batch import Batch
from ...core.engine.driver import RESUME
from ..config import BackstoryConfig
from ..naming import NamesLike, read_names, with_names
from ..state import State
from .building import world_of
from .world import World

_TURNS_AT_A_TIME = 25  # Few enough that the busiest world's events fit in one call's log.


def simulate(
    seed: int = 0, config: ConfigLike = None, *, chronicle: bool = True, names: NamesLike | None = None
) -> World:
    """Let the house play every faction through one history.

    Args:
        seed: Decides the map and all chance. The same seed and config give the same world.
        config: A preset's name, a TOML file, a dict of settings or a `BackstoryConfig`. `None` is the
            defaults.
        chronicle: Whether to write the world's `wars`, `events` and `timeline`. Without them it is several
            times as quick, but the world has no story to tell.
        names: A writer's names and phrases, as for `with_names`.

    Returns:
        The world that the history left behind.
    """
    return next(simulate_many([seed], config, chronicle=chronicle, names=names))


def simulate_many(
    seeds: Iterable[int], config: ConfigLike = None, *, chronicle: bool = True, names: NamesLike | None = None
) -> Iterator[World]:
    """Let the house play one history for each seed, with the setting up done only once.

    Args:
        seeds: One for each world.
        config: The settings of all the worlds, as for `simulate`.
        chronicle: Whether to write each world's `wars`, `events` and `timeline`.
        names: A writer's names and phrases for every world, as for `with_names`.

    Returns:
        An iterator of the worlds, in the order of the seeds. Each is played when it is asked for.
    """
    rules = load_game("backstory").configure(config)
    given = None if names is None else read_names(names)
    worlds = (world_of(state, rules, events, chronicle) for state, events in histories(seeds, rules))
    return (world if given is None else with_names(world, given) for world in worlds)


def histories(seeds: Iterable[int], config: BackstoryConfig) -> Iterator[tuple[State, np.ndarray]]:
    """Let the house play each seed, and yield its last state and all its events.

    The next history overwrites that state, so copy what you keep.
    """
    batch = house_batch(config)
    for seed in seeds:
        batch.request_reset(0, check_seed(seed))
        events = np.concatenate(list(play_turns(batch, 0, config.turns)))
        yield batch.states[0], events


def house_batch(config: BackstoryConfig) -> Batch:
    """One table that records its events, and at which the house plays every faction."""
    batch = Batch(load_game("backstory"), config, 1, range(config.seats), recording=True)
    batch.slots["by_house"] = True
    return batch


def play_turns(batch: Batch, start: int, stop: int) -> Iterator[np.ndarray]:
    """Let the house play on from the clock `start` to `stop`, or to the end. Yields the events in parts."""
    for clock in range(start, stop, _TURNS_AT_A_TIME):
        batch.requests["until"] = min(clock + _TURNS_AT_A_TIME, stop)
        batch.advance()
        batch.tasks[:] = RESUME
        yield batch.events()
