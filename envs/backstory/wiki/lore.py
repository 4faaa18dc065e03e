"""What the pages of one world's wiki share: its facts, its story, and the plan of its files."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from itertools import product
from typing import NamedTuple

from ..history.lookup import Lookup
from ..history.names import Position, capital
from ..history.parts import Clue, Treasure, Wreck
from ..history.world import World
from ..narrative import Hook, Line, telling
from .markdown import Link, Site

PLAYERS, MASTER = "players", "game-master"
SECRET_EVENTS = ("item_found", "treasure_buried")


class Hoard(NamedTuple):
    """A buried treasure, or a wreck with an item. `number` counts from 1, and marks it on the map."""

    number: int
    title: str
    remains: Treasure | Wreck
    rumours: list[Clue]  # For the players.
    close_clues: list[Clue]  # For the game master to hand out.


class Lore(Lookup):
    """A world with its story told and its pages planned.

    A page's key is a word such as `"map"`, a power's id, or a kind and a number, such as `("ship", 3)`.
    """

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.told, self.site, self.hoards = telling(world), Site(), _hoards(world)
        self.land: defaultdict[int, list[Position]] = defaultdict(list)  # By island.
        for where in filter(world.is_land, product(range(world.map.width), range(world.map.height))):
            self.land[self.island(where)].append(where)
        self.sinkings = {wreck.ship: world.events[wreck.event] for wreck in world.wrecks}  # By ship.
        self._plan()
        self._link_names()
        # By page: the story's lines and the hooks that name it.
        self.lines: defaultdict[Hashable, list[Line]] = defaultdict(list)
        self.hooks: defaultdict[Hashable, list[Hook]] = defaultdict(list)
        for line in public([line for passage in self.told.passages for line in passage.lines]):
            for key in self.site.mentioned(line.text) | set(line.entry.who):
                self.lines[key].append(line)
        for hook in self.told.hooks:
            for key in self.site.mentioned(f"{hook.title}. {hook.text}"):
                self.hooks[key].append(hook)

    def _plan(self) -> None:
        world, add = self.world, self.site.add
        add("home", "", "Home")
        for key in ("overview", "history", "map", "rumours", "people", "ships"):
            add(key, PLAYERS, capital(key))
        add("chart", PLAYERS, "Map", suffix=".png")
        add("answers", MASTER, "Answers")
        add("marked chart", MASTER, "Answers", suffix=".png")
        for faction in world.factions:
            add(faction.id, f"{PLAYERS}/Factions", faction.name, "faction")
        for band in world.pirates:
            add(band.id, f"{PLAYERS}/Pirates", band.name, "pirates")
        for kind, parts in (("island", world.islands), ("war", world.wars), ("person", world.people)):
            folder = "People" if kind == "person" else f"{capital(kind)}s"
            for number, part in enumerate(parts):
                add((kind, number), f"{PLAYERS}/{folder}", part.name, kind)
        for ship in world.ships:
            add(("ship", ship.id), f"{PLAYERS}/Ships", ship.name, "ship")
        for hoard in self.hoards:
            add(("hoard", hoard.number), f"{PLAYERS}/Treasures", hoard.title, "treasure")
        for hoard in self.hoards:
            add(("answer", hoard.number), f"{MASTER}/Answers", f"Answer {hoard.number}: {hoard.title}")
        for number, passage in enumerate(self.told.passages):
            add(("events", number), f"{MASTER}/Events", f"Events {number + 1}: {passage.chapter.title}")

    def _link_names(self) -> None:
        world, name = self.world, self.site.name
        for key, title in self.site.titles.items():
            if key in world.powers or (
                isinstance(key, tuple) and key[0] in ("island", "war", "person", "ship")
            ):
                name(title, key)
        for faction in world.factions:
            name(faction.title, faction.id)
        for port in world.ports:
            name(port.name, ("island", port.island))
        for other in (world, *world.items, *world.monsters):  # So that no part of these is taken for a name.
            name(other.name, None)

    def power(self, power: str | None) -> Link | str:
        """A link to a faction or a band, or the words for the monsters or for nobody."""
        return Link(power) if power in self.site.paths else self.names.get(power or "", "nobody")


def public(lines: list[Line]) -> list[Line]:
    """The lines that players may read."""
    return [line for line in lines if line.entry.what not in SECRET_EVENTS]


def tile(where: Position) -> str:
    """A tile in the words of the map's margins."""
    return f"column {where[0]}, row {where[1]}"


def _hoards(world: World) -> list[Hoard]:
    hoards, buried, clues = [], Counter[str](), defaultdict[int, list[Clue]](list)
    for clue in world.clues:
        clues[clue.event].append(clue)
    for remains in (*world.treasures, *(wreck for wreck in world.wrecks if wreck.item)):
        if isinstance(remains, Treasure):
            title = (
                f"The Gold of {world.powers[remains.buried_by].name} on {world.islands[remains.island].name}"
            )
            buried[title] += 1
            title += f" ({buried[title]})" if buried[title] > 1 else ""
        else:
            title = f"The Wreck of {remains.name}"
        vague, close = (
            [c for c in clues[remains.event] if bool(c.bearing) == exact] for exact in (False, True)
        )
        hoards.append(Hoard(len(hoards) + 1, title, remains, vague, close))
    return hoards
