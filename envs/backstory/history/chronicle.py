"""The chronicle: every event with who, what, where, when and why, and the wars and turns."""

import zlib
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ...core import NOBODY, Event
from ..config import BackstoryConfig
from ..happenings import DEED_KINDS, Happening, Why
from ..render.telling import sentence
from ..rules.grid import position
from ..state import MONSTERS, Plea, State
from .names import Names, capital, names_of, ordinal, power_id, where_is, words
from .timeline import Timeline

_ABOUT_REQUESTS = (Happening.REQUEST_RECEIVED, Happening.REQUEST_GRANTED, Happening.REQUEST_LAPSED)
_ABOUT_TILES = (Happening.WATERS_CLAIMED, Happening.TERRITORY_TAKEN)
_ABOUT_SHIPS = {
    Happening.SHIP_LAUNCHED, Happening.ITEM_FOUND, Happening.EXPLORED_NEAR_BORDER, Happening.TREASURE_BURIED,
    Happening.TRADE_ROUTE_STARTED, Happening.TRADE_TRIP_COMPLETED, Happening.TRADE_ROUTE_ENDED,
    Happening.SHIP_ATTACKED, Happening.BATTLE_AID_GIVEN, Happening.BATTLE_BEGAN, Happening.SHIP_SUNK,
}  # fmt: skip

Fields = dict[str, Any]


class _Phrasebook:
    """Hands out each list's phrases in turn, from a place of the world's own, so that few repeat."""

    def __init__(self, key: int) -> None:
        self._key, self._used = key, Counter[str]()

    def pick(self, lists: dict[str, list[str]], keys: Sequence[str | None]) -> str:
        """The next phrase from the list of the first of `keys` that has one, or else from "any"."""
        phrases = next(lists[key] for key in (*keys, "any") if key in lists)
        self._used[phrases[0]] += 1
        start = zlib.crc32(f"{self._key} {phrases[0]}".encode())
        return phrases[(start + self._used[phrases[0]]) % len(phrases)]


def write_chronicle(state: State, config: BackstoryConfig, events: Sequence[Event]) -> Fields:
    """Make the `wars`, `events`, `timeline` and `monsters` of a `World` from all of a game's events."""
    names, past = names_of(state), Timeline(config)
    phrases, entries, timeline = _Phrasebook(names.key), [], []
    owners = {event.subject: event.who for event in events if event.kind == Happening.SHIP_LAUNCHED}
    risings = [event for event in events if event.kind == Happening.MONSTER_APPEARED]
    monsters = {event.subject: number for number, event in enumerate(risings)}
    for event in events:
        while len(timeline) < event.when:
            timeline.append(past.close_turn(len(timeline) + 1))
        past.follow(event)
        entry: Fields = _entry(event, state, names) | {"ships": _ships(event, events, owners) or None}
        if MONSTERS in (event.who, event.whom):
            entry["monster"] = _monster(event, events, monsters)
        cause = None if event.cause == NOBODY else Happening.name_of(events[event.cause].kind)
        reason = phrases.pick(
            words("reasons")[entry["what"]], (cause, entry["request"], entry["circumstance"])
        )
        reason = capital(reason.format(who=names.power(event.who), whom=names.power(event.whom)))
        entries.append(entry | {"why": {"reason": reason, "causes": _causes(event, past)}})
    while len(timeline) <= state.episode.clock:
        timeline.append(past.close_turn(len(timeline) + 1))
    return {
        "wars": _wars(events, names, phrases),
        "events": entries,
        "timeline": timeline,
        "monsters": [{"name": names.ship(event.subject, MONSTERS), "event": event.id} for event in risings],
    }


def _entry(event: Event, state: State, names: Names) -> Fields:
    """The fields of an event's `Entry`, but for `ships` and `why`."""
    circumstance = Why.name_of(event.detail)
    return {
        "id": event.id,
        "when": event.when + 1,
        "what": Happening.name_of(event.kind),
        "who": [power_id(power) for power in (event.who, event.whom) if power != NOBODY],
        "where": position(event.where),
        "text": sentence(event, state, names),
        "circumstance": circumstance,
        "change": event.amount if event.kind < DEED_KINDS and event.amount else None,
        "how": circumstance if event.kind == Happening.WAR_ENDED else None,
        "request": Plea.name_of(event.subject) if event.kind in _ABOUT_REQUESTS else None,
        "tiles": event.subject.bit_count() if event.kind in _ABOUT_TILES else None,
    }


def _ships(event: Event, events: Sequence[Event], owners: dict[int, int]) -> list[int]:
    """The serials of the ships that took part in an event. Monsters are left out.

    A sinking does not name its victor, which is found from the battle that led to it.
    """
    serials = [event.subject] if event.kind in _ABOUT_SHIPS else []
    if event.kind == Happening.BATTLE_BEGAN:
        serials.append(int(event.amount))
    elif event.kind in (Happening.SHIP_SUNK, Happening.MONSTER_SLAIN) and event.cause != NOBODY:
        fought = events[event.cause].subject, int(events[event.cause].amount)
        serials += [ship for ship in fought if ship != event.subject and owners.get(ship) == event.who]
    return [ship for ship in serials if ship in owners]


def _monster(event: Event, events: Sequence[Event], monsters: dict[int, int]) -> int:
    """The number of the monster in an event. `monsters` has the numbers by serial."""
    event = events[event.cause] if event.kind == Happening.SHIP_SUNK else event
    return monsters[event.subject if event.subject in monsters else int(event.amount)]


def _causes(event: Event, past: Timeline) -> list[int]:
    """The ids of an event's causes.

    For a war over a grudge, the rules note only the last straw. This adds every other grievance since the
    pair's relationship was last at its best.
    """
    causes = [event.cause]
    if event.kind in (Happening.WAR_STARTED, Happening.WAR_JOINED) and event.detail == Why.GRUDGE:
        causes += reversed(past.grievances[frozenset((event.who, event.whom))])
    return [cause for cause in dict.fromkeys([*causes, event.other_cause]) if cause != NOBODY]


def _wars(events: Sequence[Event], names: Names, phrases: _Phrasebook) -> list[Fields]:
    """The fields of each `WarRecord`. A war is named after its last straw, and the island nearest to that."""
    wars: list[Fields] = []
    taken: list[str] = []
    for event in events:
        if event.kind == Happening.WAR_STARTED:
            straw = event if event.cause == NOBODY else events[event.cause]
            name = phrases.pick(words("names")["wars"], [Happening.name_of(straw.kind)])
            taken.append(name.format(island=names.island(names.coasts.nearest(where_is(straw.where))[1])))
            sides = {"attackers": [power_id(event.who)], "defenders": [power_id(event.whom)]}
            dates = {"began": event.when + 1, "ended": None, "how": None, "event": event.id}
            wars.append({"name": _numbered(taken[-1], taken.count(taken[-1]))} | sides | dates)
        elif event.kind == Happening.WAR_JOINED:
            side = wars[-1]["attackers" if event.subject == 1 else "defenders"]
            side += [] if power_id(event.who) in side else [power_id(event.who)]
        elif event.kind == Happening.WAR_ENDED:
            wars[-1] |= {"ended": event.when + 1, "how": Why.name_of(event.detail)}
    return wars


def _numbered(name: str, number: int) -> str:
    """A war's name when it is used for the `number`th time, as in "the Second ..."."""
    return name if number == 1 else name.replace("the", f"the {capital(ordinal(number))}", 1)
