"""Looks things up in a world: who held which post at an event, where it was, and what a war cost."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...core import NOBODY, UserError
from ..state import MONSTERS
from .names import Coasts, Position, listed, power_id, styled
from .parts import Entry, Person, Post, Vessel, WarRecord
from .world import World


class Holder(NamedTuple):
    """A person in one of their posts."""

    person: Person
    post: Post

    @property
    def styled(self) -> str:
        """The name with this post's title, such as "Captain Ada Voss"."""
        return styled(self.post.title, self.person.name)


class Toll(NamedTuple):
    """What the fighting in a war came to."""

    tiles: Counter[str]  # By power: those taken, less those lost.
    ports: dict[Position, tuple[str, str]]  # Those that ended in other hands: who lost each, and who has it.
    sunk: Counter[str]  # By owner.


def need_chronicle(world: World) -> None:
    """Raise a `UserError` for a world that has no events."""
    if not world.events:
        raise UserError("This world was made without its chronicle, so it has no story to tell.")


def power_names(world: World) -> dict[str, str]:
    """The name of each faction and band, and of the monsters, by id."""
    return {power.id: power.name for power in world.powers.values()} | {power_id(MONSTERS): "sea monsters"}


def toll(entries: Iterable[Entry]) -> Toll:
    """Add up the acts of war among some events."""
    tiles, sunk, ports = Counter[str](), Counter[str](), dict[Position, tuple[str, str]]()
    for entry in entries:
        if entry.circumstance != "war":
            continue
        who, whom = entry.who[0], entry.who[-1]
        if entry.what == "territory_taken":
            tiles[who] += entry.tiles or 0
            tiles[whom] -= entry.tiles or 0
        elif entry.what == "building_taken":
            ports[entry.where] = ports.get(entry.where, (whom,))[0], who
        elif entry.what == "ship_sunk":
            sunk[whom] += 1
    return Toll(tiles, {where: hands for where, hands in ports.items() if hands[0] != hands[1]}, sunk)


class Lookup:
    """Indexes of one world. `names` is by a power's id, `ships` by id and `ports` by tile."""

    def __init__(self, world: World) -> None:
        self.world, self.events, self.names = world, world.events, power_names(world)
        self.factions = {faction.id: faction for faction in world.factions}
        self.ships = {ship.id: ship for ship in world.ships}
        self.ports = {port.where: port for port in world.ports}
        self.treasures = {treasure.event: treasure for treasure in world.treasures}
        self.kinds: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in world.events:
            self.kinds[entry.what].append(entry)
        self._starts = [war.event for war in world.wars]
        self._ends = [entry.id for entry in self.kinds["war_ended"]] + [len(world.events) - 1]
        self._holders: defaultdict[str | int | None, list[Holder]] = defaultdict(list)
        holders = [Holder(person, post) for person in world.people for post in person.posts]
        for holder in sorted(holders, key=lambda one: (one.post.since, one.post.until is None)):
            self._holders[holder.post.ship if holder.post.role == "captain" else holder.post.power] += [
                holder
            ]

    @cached_property
    def _coasts(self) -> Coasts:
        """The map does not number its land, so each island is filled in from its centre."""
        chart = self.world.map
        island_at = np.full((chart.height, chart.width), NOBODY)
        for number, island in enumerate(self.world.islands):
            waiting = [island.centre]
            while waiting:
                column, row = waiting.pop()
                island_at[row, column] = number
                for across, down in ((1, 0), (-1, 0), (0, 1), (0, -1)):
                    x, y = (column + across) % chart.width, (row + down) % chart.height
                    if chart.land[y][x] == "#" and island_at[y, x] == NOBODY:
                        waiting.append((x, y))
        return Coasts(island_at, chart.width, chart.height)

    def island(self, where: Position) -> int:
        """The index of the island whose coast is nearest to a tile."""
        return self._coasts.nearest(where)[1]

    def place(self, where: Position) -> str:
        """Where a tile is, in the words that an event's text uses, such as "off Gull Rock"."""
        word, island = self._coasts.nearest(where)
        return f"{word} {self.world.islands[island].name}"

    def port(self, where: Position) -> str:
        """The port on a tile, as "the city of Saltby" or "the dock at Tarness"."""
        port = self.ports[where]
        return f"the {'city of' if port.kind == 'city' else 'dock at'} {port.name}"

    def named(self, powers: Iterable[str]) -> str:
        """The names of these powers, as "A, B and C"."""
        return listed(self.names[power] for power in powers)

    def monster(self, entry: Entry) -> str:
        """The name of the monster in an event."""
        return "a sea monster" if entry.monster is None else self.world.monsters[entry.monster].name

    def vessels(self, entry: Entry) -> list[Vessel]:
        """The ships in an event. In a sinking the first is the one that sank, and any other sank her."""
        return [self.ships[ship] for ship in entry.ships or ()]

    def holders(self, of: str | int) -> list[Holder]:
        """All who led a power, given its id, or commanded a ship, given hers, in order."""
        return self._holders[of]

    def holder(self, of: str | int, event: int) -> Holder | None:
        """Who led a power, or commanded a ship, at an event. If the event ended a post, it is who left it."""
        for holder in self._holders[of]:
            if holder.post.since <= event and (holder.post.until is None or event <= holder.post.until):
                return holder
        return None

    def people_in(self, entry: Entry) -> list[Person]:
        """The rulers and chiefs of an event's parties, and the captains of its ships."""
        holders = (self.holder(of, entry.id) for of in (*entry.who, *(entry.ships or ())))
        return [holder.person for holder in holders if holder]

    def war_at(self, event: int) -> WarRecord | None:
        """The war that was raging at an event, from its declaration to its end."""
        number = bisect_right(self._starts, event) - 1
        return self.world.wars[number] if number >= 0 and event <= self._ends[number] else None

    def during(self, war: WarRecord) -> Sequence[Entry]:
        """All events from a war's declaration to its end."""
        return self.events[war.event : self._ends[self._starts.index(war.event)] + 1]

    def share(self, faction: str, turn: int) -> float:
        """A faction's share of all strength at the end of a turn."""
        strengths = self.world.timeline[turn - 1].strengths
        return strengths[int(self.factions[faction].sign)] / (sum(strengths) or 1)
