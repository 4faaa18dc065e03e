"""Builds a `World` from a game's state and its events."""

from collections import namedtuple
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core import Event
from ..config import BackstoryConfig
from ..happenings import Happening
from ..render.view import island_centres, land_rows, owner_rows, relation_rows
from ..rules.items import LORE
from ..rules.powers import enemies, is_faction
from ..rules.relations import friendly
from ..state import FIRST_BAND, WILD, Building, Ending, Item, State
from .chronicle import write_chronicle
from .names import names_of, power_id, power_sign, where_is
from .parts import Band, Clue, Faction, Island, Port, Relic, Treasure, Vessel, Wreck
from .people import with_people
from .wording.clues import Rumours
from .wording.reasons import with_reasons
from .wording.spelling import with_spelling
from .world import World

# Reading a field of an `np.record` is slow, and a history has thousands.
_PlainEvent: Any = namedtuple("_PlainEvent", tuple(Event.__annotations__))  # pyright: ignore


def events_at(events: np.ndarray, which: np.ndarray) -> list[Event]:
    """The events that `which`, a mask or an array of indices, picks out, as plain named tuples."""
    return list(map(_PlainEvent._make, events[which].tolist()))


def _of_kind(events: np.ndarray, *kinds: int) -> list[Event]:
    return events_at(events, np.isin(events["kind"], kinds))


def world_of(state: State, config: BackstoryConfig, events: np.ndarray, chronicle: bool = True) -> World:
    """Build the world as it stands in a game.

    Args:
        state: The game, finished or not.
        config: Its settings.
        events: All of its events since the reset.
        chronicle: Whether to write the `wars`, `events`, `timeline`, `people` and `monsters` too.
    """
    chart, names = state.chart, names_of(state)
    islands, ports, ships = _islands(state), _ports(state, config, events), _ships(state, events)
    items, pirates = _items(config), _pirates(state)
    wrecks, treasures = _wrecks(events, ships), _treasures(state, events)
    rumours = Rumours((int(chart.width), int(chart.height)), islands, ports)
    told: dict[str, Any] = {"wars": (), "events": (), "timeline": ()}
    if chronicle:
        told = write_chronicle(state, config, _of_kind(events, *Happening))
    fields = {
        "game": "backstory",
        "name": names.sea,
        "seed": int(state.episode.seed),
        "turns": int(state.episode.clock) + 1,
        "config": config.model_dump(mode="json"),
        "map": {
            "width": int(chart.width),
            "height": int(chart.height),
            "land": land_rows(chart),
            "owners": owner_rows(chart),
        },
        "islands": islands,
        "factions": _factions(state),
        "relations": relation_rows(state),
        "pirates": pirates,
        "ports": ports,
        "ships": ships,
        "items": items,
        "wrecks": wrecks,
        "treasures": treasures,
        "clues": _clues(rumours, wrecks, treasures, items, pirates),
    }
    world = World.model_validate(fields | told)
    return with_spelling(with_reasons(with_people(world)) if chronicle else world)


def chronicle_of(state: State, config: BackstoryConfig, events: np.ndarray) -> dict[str, Any]:
    """The world as it stands, as a dict that is ready for JSON. `env.chronicle()` returns this."""
    return world_of(state, config, events).model_dump(mode="json")


def _islands(state: State) -> list[Island]:
    names, centres = names_of(state), enumerate(island_centres(state.chart))
    return [Island(name=names.island(number), centre=centre) for number, centre in centres]


def _factions(state: State) -> list[Faction]:
    names, endings = names_of(state), state.episode.endings
    return [
        Faction(
            id=power_id(seat),
            sign=power_sign(seat),
            name=names.power(seat),
            title=names.realm(seat),
            home=where_is(state.powers[seat].home),
            survived=bool(endings[seat] != Ending.FALLEN),
            strongest=bool(endings[seat] == Ending.STRONGEST),
            strength=round(float(state.powers[seat].strength), 2),
            resources=round(float(state.powers[seat].resources), 2),
        )
        for seat in range(state.episode.seats)
    ]


def _pirates(state: State) -> list[Band]:
    return [
        Band(
            id=power_id(band),
            sign=power_sign(band),
            name=names_of(state).power(band),
            home=where_is(state.powers[band].home),
            at_large=bool(state.powers[band].at_large),
        )
        for band in range(FIRST_BAND, FIRST_BAND + state.bands)
    ]


def _friends(state: State, owner: int, config: BackstoryConfig) -> tuple[str, ...]:
    """The ids of the factions that a port of this owner is friendly with.

    Those are the owner and its friends. An abandoned port is friendly with all, and a pirates' one with none.
    """
    seats = [seat for seat in range(config.seats) if state.episode.endings[seat] != Ending.FALLEN]
    if is_faction(owner):
        seats = [
            s
            for s in seats
            if s == owner or (friendly(state, s, owner, config) and not enemies(state, s, owner))
        ]
    return tuple(map(power_id, seats)) if is_faction(owner) or owner == WILD else ()


def _ports(state: State, config: BackstoryConfig, events: np.ndarray) -> list[Port]:
    chart, names, ports = state.chart, names_of(state), []
    friends = {owner: _friends(state, owner, config) for owner in np.unique(np.asarray(chart.owner)).tolist()}
    for event in _of_kind(events, Happening.DOCK_PLACED, Happening.CITY_FOUNDED):
        owner = int(chart.owner[event.where])
        port = Port(
            name=names.port(event.subject),
            kind="city" if chart.sites[event.subject].building == Building.CITY else "dock",
            where=where_is(event.where),
            island=int(chart.island[event.where]),
            built=event.when + 1,
            owner=None if owner == WILD else power_id(owner),
            friendly_with=friends[owner],
        )
        ports.append(port)
    return ports


def _ships(state: State, events: np.ndarray) -> list[Vessel]:
    names, ships = names_of(state), []
    afloat = {int(ship.serial): ship for ship in state.ships if ship.health > 0}
    sunk = {event.subject for event in _of_kind(events, Happening.SHIP_SUNK)}
    items = {
        event.subject: Item.name_of(int(event.amount)) for event in _of_kind(events, Happening.ITEM_FOUND)
    }
    for event in _of_kind(events, Happening.SHIP_LAUNCHED):
        serial, ship = event.subject, afloat.get(event.subject)
        vessel = Vessel(
            id=serial,
            name=names.ship(serial, event.who),
            owner=power_id(event.who),
            launched=event.when + 1,
            fate="afloat" if serial in afloat else "sunk" if serial in sunk else "scattered",
            where=None if ship is None else where_is(ship.tile),
            health=0 if ship is None else int(ship.health),
            item=items.get(serial),
        )
        ships.append(vessel)
    return ships


def _items(config: BackstoryConfig) -> list[Relic]:
    relics = []
    for item, lore in LORE.items():
        name, amount = Item.name_of(item), getattr(config.items, Item.name_of(item))
        text = f"{lore.name}, which {lore.power.format(amount)}"
        relics.append(
            Relic(id=name, name=lore.name, effect=lore.effect.name.lower(), amount=amount, text=text)
        )
    return relics


def _wrecks(events: np.ndarray, ships: Sequence[Vessel]) -> list[Wreck]:
    by_id = {ship.id: ship for ship in ships}
    return [
        Wreck(ship=ship.id, name=ship.name, where=where_is(event.where), item=ship.item, event=event.id)
        for event in _of_kind(events, Happening.SHIP_SUNK)
        for ship in [by_id[event.subject]]
    ]


def _treasures(state: State, events: np.ndarray) -> list[Treasure]:
    return [
        Treasure(
            where=where_is(event.where),
            island=int(state.chart.island[event.where]),
            worth=round(event.amount, 2),
            buried_by=power_id(event.who),
            event=event.id,
        )
        for event in _of_kind(events, Happening.TREASURE_BURIED)
    ]


def _clues(
    rumours: Rumours, wrecks: list[Wreck], treasures: list[Treasure], items: list[Relic], pirates: list[Band]
) -> list[Clue]:
    relics, bands, clues = {relic.id: relic for relic in items}, {band.id: band.name for band in pirates}, []
    for number, wreck in enumerate(wrecks):
        if wreck.item:
            clues += rumours.of_wreck(number, wreck, relics[wreck.item])
    for number, treasure in enumerate(treasures):
        clues += rumours.of_treasure(number, treasures, bands[treasure.buried_by])
    return clues
