"""Searches seeds for histories in which given events happen, in a given order."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...core import ConfigLike, load_game
from ...core.errors import whole_number
from ..happenings import Happening
from ..history.building import events_at, world_of
from ..history.names import names_of, power_id
from ..history.simulation import histories
from ..history.world import World
from ..naming import NamesLike, read_names, with_names
from ..render.telling import sentence
from ..state import MAX_TURNS
from .matching import match
from .patterns import read_patterns


class Actor(NamedTuple):
    """The faction or pirate band that a pattern's letter stands for: its id and its name."""

    id: str
    name: str


class Sighting(NamedTuple):
    """An event that matched part of a pattern: its id, its turn, its kind and a sentence that tells it."""

    id: int
    when: int
    what: str
    text: str


class Found(NamedTuple):
    """A history that matched: its seed, its sea's name, the events that matched, and who played each part."""

    seed: int
    name: str
    events: list[Sighting]  # One for each that was asked for, in the order asked.
    actors: dict[str, Actor]  # By letter.


def find_histories(
    patterns: str | Sequence[str],
    seeds: Iterable[int],
    config: ConfigLike = None,
    *,
    within: int | None = None,
    names: NamesLike | None = None,
) -> Iterator[Found]:
    """Search seeds for histories in which given events happen, in a given order.

    Args:
        patterns: A pattern such as `"truce then treasure"`, or several that must all match. Events are joined
            by `then` or a comma. Each is a kind of event, such as `ship_sunk`, or one of the short names
            `war`, `peace`, `pirates`, `treasure`, `monster`, `wreck`, `truce`, `retreat`, `collapse` and
            `exhaustion`. A circumstance may follow a colon, as in `ship_sunk:piracy`.
            A letter before or after an event or a verb is an actor, as in `"A aids B, then B attacks A"`. It
            is the same faction or pirate band in all the patterns, and no two letters are the same one.
        seeds: The seeds to try, in order.
        config: The settings to play them under, as for `simulate`.
        within: The most turns from one event of a pattern to the next. `None` is no limit.
        names: A writer's names and phrases for the matches, as for `with_names`.

    Returns:
        An iterator that searches as it is read. Each match has its `seed`, its sea's `name`, the `events`
        that matched, each with its `id`, `when`, `what` and `text`, and its `actors` by letter.

    Raises:
        UserError: A pattern has a mistake or over four actors, or `within` is out of range.
    """
    wanted = read_patterns([patterns] if isinstance(patterns, str) else list(patterns) or [""])
    gap = MAX_TURNS if within is None else whole_number("within", within, 0, MAX_TURNS)
    rules = load_game("backstory").configure(config)
    given = None if names is None else read_names(names)

    def search() -> Iterator[Found]:
        for state, events in histories(seeds, rules):
            if found := match(events, wanted, gap):
                own = names_of(state)
                sightings = [
                    Sighting(
                        event.id, event.when + 1, Happening.name_of(event.kind), sentence(event, state, own)
                    )
                    for event in events_at(events, np.array(found.events))
                ]
                actors = {letter: Actor(power_id(one), own.power(one)) for letter, one in found.cast.items()}
                one = Found(int(state.episode.seed), own.sea, sightings, actors)
                yield one if given is None else _as_in(with_names(world_of(state, rules, events), given), one)

    return search()


def _as_in(world: World, found: Found) -> Found:
    """A match in the words of its world."""
    events = [event._replace(text=world.events[event.id].text) for event in found.events]
    actors = {letter: Actor(one.id, world.powers[one.id].name) for letter, one in found.actors.items()}
    return Found(found.seed, world.name, events, actors)
