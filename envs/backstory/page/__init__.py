"""A world's history as one self-contained page."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...core.canvas import MUTED, SEAT_COLOURS
from ...core.canvas.pages import Reel, write_page
from ...core.errors import whole_number
from ..history.lookup import Lookup, power_names
from ..history.names import capital
from ..history.parts import Entry
from ..history.world import World
from ..narrative import Passage, telling
from .pictures import TILE, history_pictures, map_key

_SECRETS = ("treasure_buried", "item_found")


def _passage(passage: Passage) -> dict[str, Any]:
    entries = passage.chapter.entries
    return {
        "heading": passage.heading,
        "turns": passage.turns,
        "summary": passage.summary,
        "span": [entries[0].id, entries[-1].id],
        "lines": {entry.id: [text, secret] for entry, text, secret, _ in passage.lines},
    }


def _wars(world: World) -> Iterator[dict[str, Any]]:
    """Each war's data for the page.

    A war's events are its causes, and whatever those who fought in it took part in while it lasted.
    """
    for war in world.wars:
        fought, ids = {*war.attackers, *war.defenders}, list(world.events[war.event].why.causes)
        for entry in world.events[war.event :]:
            ids += [entry.id] if fought.intersection(entry.who) else []
            if entry.what == "war_ended":
                break
        yield {"name": capital(war.name), "began": war.began, "event": war.event, "events": ids}


def _event(look: Lookup, entry: Entry) -> dict[str, Any]:
    return entry.model_dump() | {"place": look.place(entry.where), "secret": entry.what in _SECRETS}


def _hoards(world: World) -> list[dict[str, Any]]:
    """Each treasure and each wreck with an item, with its clues."""
    clues, names = defaultdict(list), power_names(world)
    for clue in world.clues:
        clues[clue.event].append(clue.text)
    titles = {
        one.event: f"A treasure of {names[one.buried_by]}, worth {one.worth:.0f}" for one in world.treasures
    }
    titles |= {
        one.event: f"The wreck of {one.name}, with {world.item(one.item).name}"
        for one in world.wrecks
        if one.item
    }
    return [
        {"event": event, "title": title, "clues": clues[event]} for event, title in sorted(titles.items())
    ]


def save_page(world: World, path: str | os.PathLike[str], event: int | None = None) -> None:
    """Save a world's history as one HTML file, with the map over time, the story and every event.

    The page needs no server and no other file.

    Args:
        world: A world with its chronicle.
        path: The file to write.
        event: The id of the event at which the page opens, if any.

    Raises:
        UserError: The world has no chronicle, or no such event.
    """
    told, reel, look = telling(world), Reel(), Lookup(world)
    if event is not None:
        whole_number("The event id", event, 0, len(world.events) - 1)
    powers = {
        power: {"name": capital(name), "sign": "", "colour": MUTED}
        for power, name in power_names(world).items()
    }
    for faction, colour in zip(world.factions, SEAT_COLOURS, strict=False):
        powers[faction.id] = {"name": faction.name, "sign": faction.sign, "colour": colour}
    data = {
        "turns": [{name: reel.add(one) for name, one in turn.items()} for turn in history_pictures(world)],
        "keys": [reel.add(map_key(spoilers)) for spoilers in (False, True)],
        "parts": reel.parts,
        "tile": TILE,
        "powers": powers,
        "ships": [ship.model_dump(include={"id", "name", "owner", "fate"}) for ship in world.ships],
        "wars": list(_wars(world)),
        "events": [_event(look, entry) for entry in world.events],
        "passages": list(map(_passage, told.passages)),
        "standings": told.standings,
        "hoards": _hoards(world),
        "start": event,
    }
    write_page(path, Path(__file__).with_name("world.html"), data, world=world, told=told)
