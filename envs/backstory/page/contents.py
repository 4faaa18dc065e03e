"""What the page of a history says, as data for its script."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ...core.canvas import MUTED, SEAT_COLOURS
from ..history.lookup import Lookup
from ..history.names import capital
from ..history.parts import Clue, Entry
from ..narrative import Life, Passage, Telling
from .pictures import crosses_an_edge

Plain = dict[str, Any]
_SECRETS = ("treasure_buried", "item_found")


def _powers(look: Lookup) -> dict[str, Plain]:
    powers = {
        power: {"name": capital(name), "sign": "", "colour": MUTED} for power, name in look.names.items()
    }
    for faction, colour in zip(look.world.factions, SEAT_COLOURS, strict=False):
        powers[faction.id] = {"name": faction.name, "sign": faction.sign, "colour": colour}
    return powers


def _passage(passage: Passage) -> Plain:
    entries = passage.chapter.entries
    return {
        "heading": passage.heading,
        "turns": passage.turns,
        "summary": passage.summary,
        "outcome": passage.outcome,
        "span": [entries[0].id, entries[-1].id],
        "lines": {line.entry.id: [line.text, line.secret] for line in passage.lines},
    }


def _wars(look: Lookup) -> Iterator[Plain]:
    """A war's events are its causes, and whatever those who fought in it took part in while it lasted."""
    for war in look.world.wars:
        fought = {*war.attackers, *war.defenders}
        ids = [entry.id for entry in look.during(war) if fought.intersection(entry.who)]
        events = [*look.events[war.event].why.causes, *ids]
        yield {"name": capital(war.name), "began": war.began, "event": war.event, "events": events}


def _event(look: Lookup, entry: Entry) -> Plain:
    holders = filter(None, (look.holder(of, entry.id) for of in (*entry.who, *(entry.ships or ()))))
    people = [(holder.person.id, holder.styled) for holder in holders]
    added = {"place": look.place(entry.where), "secret": entry.what in _SECRETS, "people": people}
    return entry.model_dump() | added


def _person(life: Life) -> Plain:
    person, last = life.person, life.person.posts[-1]
    return {
        "id": person.id,
        "name": person.name,
        "role": person.role,
        "power": last.power,
        "until": last.ended,
        "ships": [post.ship for post in person.posts],
        "text": life.text,
        "events": sorted(life.events),
        "notable": life.notable,
    }


def _hoards(look: Lookup) -> list[Plain]:
    """Each treasure and each wreck with an item, with the numbers of its clues."""
    world, clues = look.world, defaultdict(list)
    for number, clue in enumerate(world.clues):
        clues[clue.event].append(number)
    titles = {
        one.event: f"A treasure of {look.names[one.buried_by]}, worth {one.worth:.0f}"
        for one in world.treasures
    }
    titles |= {
        one.event: f"The wreck of {one.name}, with {world.item(one.item).name}"
        for one in world.wrecks
        if one.item
    }
    return [
        {"event": event, "title": title, "clues": clues[event]} for event, title in sorted(titles.items())
    ]


def _clue(look: Lookup, clue: Clue) -> Plain:
    world, port = look.world, look.ports.get(clue.near) if clue.bearing else None
    where = world.target_of(clue).where
    return clue.model_dump() | {
        "start": port.name if port else f"the heart of {world.islands[look.island(clue.near)].name}",
        "wraps": crosses_an_edge(world, clue),
        "where": where,
        "place": look.place(where),
    }


def contents(look: Lookup, told: Telling) -> Plain:
    """All the page's words: the story, and each power, ship, war, event, person, hook and clue."""
    world = look.world
    return {
        "story": {
            "overview": told.overview,
            "turning_points": [(line.entry.id, line.text, line.secret) for line in told.turning_points],
            "passages": list(map(_passage, told.passages)),
            "standings": told.standings,
        },
        "powers": _powers(look),
        "ships": [ship.model_dump(include={"id", "name", "owner", "fate"}) for ship in world.ships],
        "wars": list(_wars(look)),
        "events": [_event(look, entry) for entry in world.events],
        "people": list(map(_person, told.lives)),
        "hooks": [hook._asdict() | {"id": number} for number, hook in enumerate(told.hooks)],
        "hoards": _hoards(look),
        "clues": [_clue(look, clue) for clue in world.clues],
    }
