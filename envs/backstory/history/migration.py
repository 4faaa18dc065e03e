"""Brings a stored world up to date: from an older format, or after its names were edited."""

import re
from collections.abc import Iterator

from .lookup import Lookup
from .parts import Entry, Monster
from .people import with_people
from .wording.spelling import names_in, renamed
from .world import FORMAT_VERSION, World

# Format 1 has no `spelling`, so it is read back from these sentences, as that format worded them.
_PLACE = r"(?:on|off|(?:north|south|east|west)(?:-east|-west)? of) (?P<island>.+)\."
_SENTENCES = {
    "faction_founded": rf"(?P<title>.+) was founded {_PLACE}",
    "ship_launched": rf"(?P<power>.+) launched (?P<ship>.+?) {_PLACE}",
    "dock_placed": rf"(?P<power>.+) built the dock at (?P<port>.+?) {_PLACE}",
    "city_founded": rf"(?P<power>.+) founded the city of (?P<port>.+?) {_PLACE}",
    "item_found": r".+ put to sea with (?P<item>.+) aboard\.",
}
_ANY_PLACE = re.compile(rf".+ {_PLACE}")
_PLACED = {
    "waters_claimed",
    "territory_taken",
    "explored_near_border",
    "battle_began",
    "ship_sunk",
    "treasure_buried",
}


def up_to_date(world: World) -> World:
    """The world in the newest format, with its present names in every text. It loses nothing."""
    if world.format_version == 1:
        world = with_people(_with_monsters(world))
        spelling = _spelling(world)
        world = world.model_copy(update={"format_version": FORMAT_VERSION, "spelling": spelling})
    return renamed(world, {})


def _in_mid_sentence(name: str) -> str:
    return re.sub(r"^The ", "the ", name)


def _with_monsters(world: World) -> World:
    """Format 1 names a monster only in the texts, and not in that of a ship that it sank."""
    monsters: list[Monster] = []
    events: list[Entry] = []
    for entry in world.events:
        if entry.what == "monster_appeared":
            name = _in_mid_sentence(entry.text.partition(" rose from the deep")[0])
            monsters.append(Monster(name=name[:80] or "a sea monster", event=entry.id))
        if "monsters" in entry.who:
            battle = events[entry.why.causes[0]] if entry.what == "ship_sunk" and entry.why.causes else entry
            named = [number for number, one in enumerate(monsters) if one.name[1:] in battle.text]
            entry = entry.model_copy(update={"monster": max(named, default=None)})
        events.append(entry)
    return world.model_copy(update={"monsters": tuple(monsters), "events": tuple(events)})


def _spelling(world: World) -> dict[str, str]:
    """The names that the texts of a world in format 1 use. One that any of them spells so was not edited."""
    now, found = names_in(world), list(_spelled(world))
    same = {key for key, name in found if name.lower() == now.get(key, name).lower()}
    return now | {key: name[:200] for key, name in reversed(found) if key not in same}


def _spelled(world: World) -> Iterator[tuple[str, str]]:
    """Each name that can be read from an event's text, after its key."""
    look = Lookup(world)
    ships = {ship.id: number for number, ship in enumerate(world.ships)}
    ports = {port.where: number for number, port in enumerate(world.ports)}
    items = {relic.id: number for number, relic in enumerate(world.items)}
    for entry in world.events:
        pattern = _SENTENCES.get(entry.what, _ANY_PLACE if entry.what in _PLACED else "")
        if not (found := re.fullmatch(pattern, entry.text)):
            continue
        kind, _, number = entry.who[0].partition("_")
        ship = look.ships[entry.ships[0]] if entry.ships else None
        keys = {
            "title": f"titles.{number}",
            "power": f"{'factions' if kind == 'faction' else kind}.{number}",
            "island": f"islands.{look.island(entry.where)}",
            "ship": f"ships.{ship and ships[ship.id]}",
            "port": f"ports.{ports.get(entry.where)}",
            "item": f"items.{ship and items.get(ship.item or '')}",
        }
        yield from ((keys[part], _in_mid_sentence(name)) for part, name in found.groupdict().items())
