"""Draws rulers, captains and pirate chiefs from a world's events.

Nothing here looks ahead, so two histories that begin alike have the same people until they part.
"""

import random
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from .names import shuffled, varied, words
from .parts import Entry, Parting, Person, Role
from .world import World

_SHORTEST_LIFE, _LONGEST_LIFE = 70, 190  # Turns in power, for a ruler whom nothing unseats.
_GRACE = 12  # Turns before a new ruler is blamed for a defeat.
_DEPOSED = {"collapse": 0.65, "retreat": 0.3}  # The chance, by how the war was lost.
_SURVIVES = 0.55  # A captain's chance of outliving the ship.
_HERO = 2  # The kills that let a captain take over from a deposed ruler.
_IDLE = 40  # The most turns ashore after which someone still turns pirate.


@dataclass(eq=False)
class _Life:
    """A person so far. `posts` and `grudges` hold the fields of each `Post` and `Grudge`."""

    name: str
    family: str
    posts: list[dict[str, Any]] = field(default_factory=list)
    grudges: list[dict[str, Any]] = field(default_factory=list)
    kills: int = 0
    dies: int = 0  # A ruler's last turn.

    def open_grudges(self, against: str) -> list[dict[str, Any]]:
        return [one for one in self.grudges if one["against"] == against and one["settled"] is None]

    def resent(self, against: str, entry: Entry) -> None:
        """Bear a grudge, unless one against that power is open already."""
        if against != "monsters" and not self.open_grudges(against):
            self.grudges.append({"against": against, "event": entry.id, "settled": None})

    def settle(self, against: str, entry: Entry) -> None:
        for grudge in self.open_grudges(against):
            grudge["settled"] = entry.id

    def leave(self, how: Parting, entry: Entry) -> None:
        self.posts[-1] |= {"ended": entry.when, "until": entry.id, "how": how}


class _Cast:
    """Follows the events in order, and fills each post as it falls vacant."""

    def __init__(self, world: World) -> None:
        self.world, self.words = world, words("names")["people"]
        self.dice = random.Random(zlib.crc32(f"{world.seed} {world.map.land}".encode()))
        self.given, self.families = (shuffled(self.words[part], self.dice) for part in ("given", "family"))
        self.lives: list[_Life] = []
        self.taken: Counter[str] = Counter()
        self.leaders: dict[str, _Life] = {}
        self.captains: dict[int, _Life] = {}
        self.ashore: defaultdict[str, list[_Life]] = defaultdict(list)  # Out of a post, by their last power.
        self.cities = {port.where for port in world.ports if port.kind == "city"}
        self.realms = {
            faction.id: next((realm for realm in self.words["rulers"] if realm in faction.title), "Crown")
            for faction in world.factions
        }
        self.at_war = False
        self._houses = count()

    def born(self, family: str = "") -> _Life:
        family = family or self.families[next(self._houses) % len(self.families)]
        name = f"{self.given[len(self.lives) % len(self.given)]} {family}"
        self.lives.append(_Life(varied(name, self.taken[name]), family))
        self.taken[name] += 1
        return self.lives[-1]

    def appoint(self, life: _Life, role: Role, power: str, entry: Entry, ship: int | None = None) -> None:
        title = self.words["rulers"][self.realms[power]] if role == "ruler" else role.title()
        start = {"began": entry.when, "since": entry.id, "ended": None, "until": None, "how": None}
        life.posts.append({"role": role, "title": title, "power": power, "ship": ship} | start)
        if ship is not None:
            self.captains[ship] = life
        else:
            self.leaders[power] = life
            life.dies = (
                entry.when + _SHORTEST_LIFE + int(self.dice.random() * (_LONGEST_LIFE - _SHORTEST_LIFE))
            )

    def bury_the_old(self, entry: Entry) -> None:
        """Before a turn's first event, replace the rulers whose time has come. Heirs keep their grudges."""
        for power, old in list(self.leaders.items()):
            if power in self.realms and entry.when >= old.dies and not self.at_war:
                old.leave("died", entry)
                old.posts[-1]["until"] -= 1
                hereditary = self.realms[power] in self.words["hereditary"]
                heir = self.born(old.family if hereditary else "")
                heir.grudges = [dict(one) for one in old.grudges if hereditary and one["settled"] is None]
                self.appoint(heir, "ruler", power, entry)

    def follow(self, entry: Entry) -> None:
        who, whom = entry.who[0], entry.who[-1]
        match entry.what:
            case "faction_founded":
                self.appoint(self.born(), "ruler", who, entry)
            case "ship_launched" if entry.ships:
                waiting = [life for life in self.ashore[who] if life.posts[-1]["role"] == "captain"]
                life = self.recalled(who, waiting[-1]) if waiting else self.born()
                self.appoint(life, "captain", who, entry, entry.ships[0])
            case "ship_sunk" | "monster_slain":
                self.sinking(entry)
            case "pirates_rose":
                idle = [life for life in self.ashore[whom] if entry.when - life.posts[-1]["ended"] <= _IDLE]
                self.appoint(self.recalled(whom, idle[-1]) if idle else self.born(), "chief", who, entry)
            case "ship_attacked" if whom in self.leaders:
                self.leaders[whom].resent(who, entry)
            case "building_taken" if entry.where in self.cities and who != whom:
                self.city_taken(entry)
            case "diplomacy_succeeded" if whom in self.leaders:
                self.leaders[whom].settle(who, entry)
            case "war_started":
                self.at_war = True
            case "war_ended":
                self.at_war = False
                if entry.how in _DEPOSED:
                    self.defeat(entry, _DEPOSED[entry.how])
            case "faction_fell" | "pirates_routed":
                self.downfall(entry)

    def recalled(self, power: str, life: _Life) -> _Life:
        self.ashore[power].remove(life)
        return life

    def sinking(self, entry: Entry) -> None:
        who, whom = entry.who[0], entry.who[-1]
        for ship in entry.ships or ():
            life = self.captains.get(ship)
            if life and life.posts[-1]["power"] == who:
                life.kills += 1
                life.settle(whom, entry)
            elif life and self.dice.random() < _SURVIVES:
                self.captains.pop(ship).leave("wrecked", entry)
                life.resent(who, entry)
                self.ashore[whom].append(life)
            elif life:
                self.captains.pop(ship).leave("drowned", entry)
        if who not in self.realms and who in self.leaders:
            self.leaders[who].settle(whom, entry)
        if whom not in self.realms and whom in self.leaders:
            self.leaders[whom].resent(who, entry)

    def city_taken(self, entry: Entry) -> None:
        who, whom = entry.who
        if whom in self.leaders:
            self.leaders[whom].resent(who, entry)
        for grudge in self.leaders[who].grudges if who in self.leaders else ():
            if grudge["settled"] is None and self.world.events[grudge["event"]].where == entry.where:
                grudge["settled"] = entry.id

    def defeat(self, entry: Entry, chance: float) -> None:
        """The winner's grudge is settled, and the loser gets one, and may be deposed."""
        winner, loser = entry.who[0], entry.who[-1]
        if winner in self.leaders:
            self.leaders[winner].settle(loser, entry)
        if not (old := self.leaders.get(loser)):
            return
        old.resent(winner, entry)
        if entry.when - old.posts[-1]["began"] < _GRACE or self.dice.random() >= chance:
            return
        old.leave("deposed", entry)
        self.ashore[loser].append(old)
        serving = [life for life in self.captains.values() if life.posts[-1]["power"] == loser]
        hero = max(serving, key=lambda life: life.kills, default=None)
        if hero and hero.kills >= _HERO:
            hero.leave("promoted", entry)
            self.appoint(self.born(), "captain", loser, entry, hero.posts[-1]["ship"])
            self.appoint(hero, "ruler", loser, entry)
        else:
            self.appoint(self.born(), "ruler", loser, entry)

    def downfall(self, entry: Entry) -> None:
        """A power is no more: its people lose their posts, and the living have no more grudge against it."""
        power = entry.who[0]
        if power in self.leaders:
            self.leaders.pop(power).leave("fell" if power in self.realms else "scattered", entry)
        for ship in [ship for ship, life in self.captains.items() if life.posts[-1]["power"] == power]:
            self.captains.pop(ship).leave("scattered", entry)
        for life in self.lives:
            if life.posts[-1]["how"] not in ("died", "drowned"):
                life.settle(power, entry)


def with_people(world: World) -> World:
    """The world with its `people` drawn from its events."""
    cast, turn = _Cast(world), 1
    for entry in world.events:
        if entry.when > turn:
            turn = entry.when
            cast.bury_the_old(entry)
        cast.follow(entry)
    people = (
        Person.model_validate({"id": number, "name": life.name, "posts": life.posts, "grudges": life.grudges})
        for number, life in enumerate(cast.lives)
    )
    return world.model_copy(update={"people": tuple(people)})
