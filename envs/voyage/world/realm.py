"""Cuts the final map of a history into sectors. This is plain Python, run once for each world."""

import os
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ...backstory import BEST, WORST, Effect, Item, Port, World, simulate
from ...core import NOBODY, UserError, load_game, scratch
from ...core.chance import FAMILY
from ...core.storage.files import check_file
from ...core.storage.stored import MAX_BYTES
from ...sectors.parts import SECTOR_NAMES, columns
from ..kinds import MAX_FIND, PIRATES, Building, Remains
from ..state import Realm

_TRIES = 100
_LEAST_OPEN_DOCKS = 2


class RealmSettings(NamedTuple):
    """The settings that a realm depends on."""

    sectors: int
    friendly_at: float
    wreck: int
    item_wreck: int
    treasure: int
    per_resource: float


class FindText(NamedTuple):
    """The words that go with a find: its name and its clue."""

    name: str
    clue: str  # Empty if the chronicle has none.


@dataclass(frozen=True)
class Atlas:
    """A realm, and the words that go with its numbers."""

    realm: Realm
    name: str
    seed: int  # Of the history.
    faction: str  # The captain's.
    factions: tuple[str, ...]
    sectors: tuple[str, ...]
    items: dict[int, str]
    tales: dict[tuple[int, int], FindText]  # By sector and Remains.


def sector_at(world: World, where: tuple[int, int], count: int) -> int:
    """The sector, out of `count`, that a tile of a history's map lies in. A short last row has wider ones."""
    across = columns(count)
    first = where[1] * -(-count // across) // world.map.height * across
    return first + where[0] * min(across, count - first) // world.map.width


def _plain(words: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in words)


def chart_world(world: World, settings: RealmSettings) -> Atlas:
    """Cut a history's final map into sectors.

    The captain hails from the strongest survivor that still holds a station. If none does, it is a
    `UserError`.
    """
    realm, names = scratch(Realm), list(SECTOR_NAMES[: settings.sectors])
    owners = {faction.id: number for number, faction in enumerate(world.factions)}
    owners |= dict.fromkeys((band.id for band in world.pirates), PIRATES)
    _claim_sectors(realm, world, owners, settings.sectors)
    stations = _stations(world, settings.sectors)
    for sector, port in stations.items():
        province, names[sector] = realm.provinces[sector], _plain(port.name)
        province.owner, province.building = owners[port.owner or ""], Building[port.kind.upper()]
    holders = {port.owner for port in stations.values()}
    homes = [faction for faction in world.factions if faction.survived and faction.id in holders]
    if not homes:
        raise UserError("no surviving faction holds a station, so the captain has no home")
    home = max(homes, key=lambda faction: faction.strength)
    own = [sector for sector, port in stations.items() if port.owner == home.id]
    realm.home = max(own, key=lambda sector: stations[sector].kind == "city")
    for faction, value in enumerate(world.relations[owners[home.id]]):
        realm.standing[faction] = value
    realm.standing[owners[home.id]], realm.standing[PIRATES] = BEST, WORST
    items = {Item[relic.id.upper()].value: relic for relic in world.items}
    for item, relic in items.items():
        realm.effects[item], realm.amounts[item] = Effect[relic.effect.upper()], relic.amount
    return Atlas(
        realm=realm,
        name=_plain(world.name),
        seed=world.seed,
        faction=_plain(home.name),
        factions=tuple(_plain(faction.name) for faction in world.factions),
        sectors=tuple(names),
        items={item: _plain(relic.text) for item, relic in items.items()},
        tales=_lay_finds(realm, world, settings),
    )


def _claim_sectors(realm: Realm, world: World, owners: dict[str, int], count: int) -> None:
    """A sector goes to whoever holds most of its tiles, and has pirates if they hold any."""
    by_sign = {power.sign: owners[name] for name, power in world.powers.items()}
    starts: dict[tuple[int, int], int] = {}
    tiles: list[Counter[str]] = [Counter() for _ in range(count)]
    for row, line in enumerate(world.map.owners):
        first = sector_at(world, (0, row), count)
        for column, sign in enumerate(line):
            if (first, column) not in starts:
                starts[first, column] = sector_at(world, (column, row), count)
            tiles[starts[first, column]][sign] += 1
    for sector, signs in enumerate(tiles):
        holders = [by_sign.get(sign, NOBODY) for sign, _ in signs.most_common()] or [NOBODY]
        realm.provinces[sector].owner, realm.provinces[sector].pirates = holders[0], PIRATES in holders


def _stations(world: World, count: int) -> dict[int, Port]:
    """Each sector's oldest port that somebody holds."""
    stations: dict[int, Port] = {}
    for port in sorted(world.ports, key=lambda port: port.built):
        if port.owner:
            stations.setdefault(sector_at(world, port.where, count), port)
    return stations


def _lay_finds(realm: Realm, world: World, settings: RealmSettings) -> dict[tuple[int, int], FindText]:
    """A sector keeps its richest treasure and one wreck: that with the first of the items, if any has one."""
    clues = {(clue.about, clue.target): _plain(clue.text) for clue in reversed(world.clues)}
    tales = {}

    def lay(kind: Remains, number: int, where: tuple[int, int], name: str, worth: float, item: int) -> None:
        sector, clue = sector_at(world, where, settings.sectors), clues.get((kind.name.lower(), number), "")
        find = realm.provinces[sector].finds[kind]
        find.worth, find.carries, find.rumoured = min(round(worth), MAX_FIND), item, bool(clue)
        tales[sector, int(kind)] = FindText(_plain(name), clue)

    items = [Item[wreck.item.upper()].value if wreck.item else NOBODY for wreck in world.wrecks]
    for number, wreck in sorted(enumerate(world.wrecks), key=lambda one: (bool(one[1].item), -items[one[0]])):
        worth = settings.item_wreck if wreck.item else settings.wreck
        lay(Remains.WRECK, number, wreck.where, f"the wreck of {wreck.name}", worth, items[number])
    for number, hoard in sorted(enumerate(world.treasures), key=lambda one: one[1].worth):
        name = f"the treasure of {world.powers[hoard.buried_by].name}"
        lay(
            Remains.TREASURE,
            number,
            hoard.where,
            name,
            settings.treasure + settings.per_resource * hoard.worth,
            NOBODY,
        )
    return tales


def shortcoming(atlas: Atlas, settings: RealmSettings, least_finds: int) -> str:
    """Why a history is too poor for the pool, or "" if it will do."""
    realm = atlas.realm
    provinces = [realm.provinces[sector] for sector in range(settings.sectors)]
    ports = [province for province in provinces if province.building]
    friendly = Counter(
        int(port.building) for port in ports if realm.standing[port.owner] >= settings.friendly_at
    )
    rumoured = [kind for (_, kind), tale in atlas.tales.items() if tale.clue]
    wants = {
        f"fewer than {_LEAST_OPEN_DOCKS} open docks": friendly[Building.DOCK] < _LEAST_OPEN_DOCKS,
        "no open city": not friendly[Building.CITY],
        "no treasure": Remains.TREASURE not in rumoured,
        f"fewer than {least_finds} finds with clues": len(rumoured) < least_finds,
    }
    return next((want for want, holds in wants.items() if holds), "")


def pooled_atlas(
    family: int, index: int, pool: int, rules: str, least_finds: int, settings: RealmSettings
) -> Atlas:
    """One world of a pool: the first history that is rich enough, among seeds that no other index tries."""
    return _find_atlas(family, index, pool, rules, _version(rules), least_finds, settings)


@lru_cache(maxsize=8192)
def _find_atlas(
    family: int,
    index: int,
    pool: int,
    rules: str,
    version: tuple[int, ...],
    least_finds: int,
    settings: RealmSettings,
) -> Atlas:
    reason = ""
    for attempt in range(_TRIES):
        world = simulate(family * FAMILY + index + attempt * pool, rules, chronicle=False)
        try:
            atlas = chart_world(world, settings)
        except UserError:
            reason = "no home for the captain"
            continue
        if not (reason := shortcoming(atlas, settings, least_finds)):
            return atlas
    raise UserError(
        f"None of {_TRIES} histories under history.rules = {rules!r} can be played: the last had {reason}."
    )


def check_history(rules: str) -> None:
    """Raise a `UserError` unless `rules` names a Backstory preset or a valid file of its settings."""
    load_game("backstory").configure(rules)


def saved_atlas(name: str, settings: RealmSettings) -> Atlas:
    """The world in a file, which is read again whenever the file changes."""
    path = Path(name).expanduser()
    check_file(path, MAX_BYTES)
    return _read_atlas(path, _version(name), settings)


def _version(name: str) -> tuple[int, ...]:
    """A key that changes when the file does, so that an edit takes effect. A preset's name has none."""
    if not os.path.isfile(path := os.path.expanduser(name)):
        return ()
    status = os.stat(path)
    return status.st_ino, status.st_mtime_ns, status.st_size


@lru_cache(maxsize=16)
def _read_atlas(path: Path, version: tuple[int, ...], settings: RealmSettings) -> Atlas:
    world = World.load(path)
    try:
        return chart_world(world, settings)
    except UserError as error:
        raise UserError(f"The world in {path} cannot be played: {error}.") from None
