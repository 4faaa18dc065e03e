"""Words a world's events from their fields: in the game's own sentences, or in a writer's phrases."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

from ...happenings import Happening, Why
from ...render.telling import PLEAS, template
from ...state import Plea
from ..lookup import Lookup
from ..names import capital, counted
from ..parts import Because, Entry
from ..world import World

FIELD = re.compile(r"\{([^{}]*)\}")
_TWO_PARTIES = "whom their_leader"
_SHIP = "ship captain"
# What a phrase for each kind of event may use, besides the fields that all have.
_EXTRA_FIELDS = {
    "trade_route_started": f"{_TWO_PARTIES} {_SHIP}",
    "trade_trip_completed": f"{_TWO_PARTIES} {_SHIP}",
    "trade_route_ended": f"{_TWO_PARTIES} {_SHIP}",
    "battle_aid_given": f"{_TWO_PARTIES} {_SHIP}",
    "explored_near_border": f"{_TWO_PARTIES} {_SHIP}",
    "ship_attacked": f"{_TWO_PARTIES} {_SHIP}",
    "battle_began": f"{_TWO_PARTIES} {_SHIP} foe",
    "ship_sunk": f"{_TWO_PARTIES} {_SHIP} foe",
    "territory_taken": f"{_TWO_PARTIES} tiles",
    "building_taken": f"{_TWO_PARTIES} port",
    "pirates_rose": f"{_TWO_PARTIES} port",
    "waters_claimed": "tiles",
    "ship_launched": _SHIP,
    "item_found": f"{_SHIP} item",
    "treasure_buried": f"{_SHIP} worth",
    "monster_slain": f"whom {_SHIP}",
    **dict.fromkeys(("dock_placed", "city_founded"), "port"),
    **dict.fromkeys(("request_received", "request_granted", "request_lapsed"), f"{_TWO_PARTIES} request"),
    **dict.fromkeys(("war_started", "war_joined", "war_left", "war_ended"), f"{_TWO_PARTIES} war"),
    "truce_refused": f"{_TWO_PARTIES} war",
    **dict.fromkeys(("faction_founded", "faction_fell", "history_ended", "pirates_routed"), ""),
}


def fields_of(kind: str) -> list[str]:
    """The fields that a writer's phrase for a kind of event may use."""
    if kind in ("monster_appeared", "monster_departed"):
        return ["who", "place", "island", "turn"]
    return ["who", "leader", "place", "island", "turn", *_EXTRA_FIELDS.get(kind, _TWO_PARTIES).split()]


def field(look: Lookup, entry: Entry, name: str) -> str:
    """The words for one field of an event, or "" if this event has no such thing."""
    match name:
        case "who" | "whom":
            power = entry.who[:1] if name == "who" else entry.who[1:]
            return look.monster(entry) if power == ("monsters",) else look.named(power)
        case "leader" | "their_leader" | "captain":
            of = {"leader": entry.who, "their_leader": entry.who[1:], "captain": entry.ships}[name]
            holder = look.holder(of[0], entry.id) if of else None
            return holder.person.name if holder else ""
        case "ship" | "foe":
            names = [ship.name for ship in look.vessels(entry)]
            names += [look.monster(entry)] if "monsters" in entry.who else []
            return "".join(names[:1] if name == "ship" else names[1:2])
        case "place":
            return look.place(entry.where)
        case "island":
            return look.world.islands[look.island(entry.where)].name
        case "port" if entry.where in look.ports:
            return look.ports[entry.where].name
        case "item" if entry.ships and (item := look.ships[entry.ships[0]].item):
            return look.world.item(item).name
        case "worth" if entry.id in look.treasures:
            return f"{look.treasures[entry.id].worth:.0f}"
        case "request" if entry.request:
            return PLEAS[Plea[entry.request.upper()]]
        case "war" if war := look.war_at(entry.id):
            return war.name
        case "tiles":
            return counted(entry.tiles or 0, "tile")
        case "turn":
            return str(entry.when)
    return ""


def own_sentence(look: Lookup, entry: Entry) -> str:
    """An event in the game's own sentence, which is the one that a screen's log shows."""
    words, who, whom = partial(field, look, entry), entry.who[0], entry.who[-1]

    def fill(found: re.Match[str]) -> str:
        match name := found[1]:
            case "realm":
                return look.factions[who].title if who in look.factions else words("who")
            case "ship" if who == "monsters":
                return words("who")
            case "their_ship" | "foe" if "monsters" in entry.who:
                return words("whom" if whom == "monsters" else "ship")
            case "of_who" | "of_whom":
                power = who if name == "of_who" else whom
                return "" if power == "monsters" else f" of {look.names[power]}"
            case "port":
                return look.port(entry.where)
        return words({"their_ship": "ship", "plea": "request", "amount:.0f": "worth"}.get(name, name))

    return capital(FIELD.sub(fill, template(Happening[entry.what.upper()], Why[entry.circumstance.upper()])))


def phrases_for(entry: Entry, lists: Mapping[str, Sequence[str]]) -> Sequence[str]:
    """A writer's phrases for an event: those for its kind and circumstance, or else for its kind."""
    return lists.get(f"{entry.what}:{entry.circumstance}") or lists.get(entry.what, ())


def in_writers_words(look: Lookup, lists: Mapping[str, Sequence[str]]) -> dict[int, str]:
    """Each event that a writer's phrases fit, in the next of them, by its id.

    A phrase is passed over for an event that lacks one of its fields, as a monster lacks a `leader`.
    """
    used, told = Counter[Sequence[str]](), {}
    for entry in look.events if lists else ():
        phrases, words = tuple(phrases_for(entry, lists)), partial(field, look, entry)
        if fitting := [phrase for phrase in phrases if all(map(words, FIELD.findall(phrase)))]:
            parts = FIELD.split(fitting[used[phrases] % len(fitting)])
            used[phrases] += 1
            for index in range(1, len(parts), 2):
                begins = parts[index - 1].endswith((". ", "! ", "? "))
                parts[index] = capital(words(parts[index])) if begins else words(parts[index])
            told[entry.id] = capital("".join(parts))
    return told


def reworded(
    world: World, texts: Mapping[int, str], reasons: Mapping[int, tuple[str, tuple[int, ...]]]
) -> World:
    """The world with new texts for some events, and for some a new reason with the events that it recalls."""
    events = list(world.events)
    for event, text in texts.items():
        events[event] = events[event].model_copy(update={"text": text})
    for event, (reason, recalls) in reasons.items():
        why = Because(reason=reason, causes=events[event].why.causes)
        events[event] = events[event].model_copy(update={"why": why, "recalls": recalls or None})
    return world.model_copy(update={"events": tuple(events)})


def with_phrases(world: World) -> World:
    """The world with its writer's phrases and reasons in the events that they fit."""
    look = Lookup(world)
    reasons = {event: (text, ()) for event, text in in_writers_words(look, world.writer.reasons).items()}
    return reworded(world, in_writers_words(look, world.writer.phrases), reasons)
