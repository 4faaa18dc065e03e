"""A world: what one history left behind. Making or loading one checks every field against the map."""

import os
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue, model_validator

from ...core import MAX_SEATS
from ...core.chance import MAX_SEED
from ...core.errors import unknown
from ...core.storage.stored import read_stored, write_stored
from ..state import MAX_BANDS, MAX_ISLANDS, MAX_SITES, MAX_TURNS
from .consistency import check_world
from .names import Position, bearing, offset
from .parts import (
    Band,
    Clue,
    Entry,
    Faction,
    Forbidden,
    Frame,
    Island,
    Map,
    Monster,
    Name,
    NameList,
    Part,
    Person,
    Port,
    Relation,
    Relic,
    Title,
    Treasure,
    Turn,
    Vessel,
    WarRecord,
    Wreck,
)

FORMAT_VERSION = 2


class World(Part):
    """All that one history left behind: its map, powers, ports, wrecks, treasures and chronicle.

    Get one from `simulate` or `World.load`. It cannot be changed. Positions are `(column, row)`, and turns
    count from 1. `wars`, `events`, `timeline`, `people` and `monsters` are empty in a world that was made
    without its chronicle.

    Attributes:
        name: The sea's name.
        seed: The seed that it was played from.
        turns: How many turns were played.
        config: The settings that it was played under.
        map: The land, and the owner of each tile.
        islands: Each island's name and centre.
        factions: The factions, by seat.
        relations: The last relationship of each two factions, by seat.
        pirates: Every band that rose.
        ports: The docks and cities.
        ships: Every ship that was launched, and its fate.
        items: The special items, and what each does.
        wrecks: The ships that sank.
        treasures: What pirates buried.
        clues: A vague and a close rumour for each treasure, and for each wreck with an item.
        wars: The wars, in order.
        events: The chronicle. An event's id is its index here.
        timeline: One frame for each turn.
        without: In a branch, the choices that were forbidden, in order.
        people: The rulers, captains and pirate chiefs, in the order that they appear.
        monsters: The sea monsters, in the order that they rose.
        writer: The names and phrases that a writer gave it.
        spelling: Each name as the texts spell it. If a name is edited, `load` brings the texts up to date.
    """

    format_version: int = FORMAT_VERSION
    game: Literal["backstory"]
    name: Name
    seed: Annotated[int, Field(strict=True, ge=0, le=MAX_SEED)]
    turns: Turn
    config: dict[str, JsonValue]  # Only a branch reads it, to replay the history.
    map: Map
    islands: Annotated[tuple[Island, ...], Field(max_length=MAX_ISLANDS)]
    factions: Annotated[tuple[Faction, ...], Field(min_length=2, max_length=MAX_SEATS)]
    relations: tuple[tuple[Relation, ...], ...]
    pirates: Annotated[tuple[Band, ...], Field(max_length=MAX_BANDS)]
    ports: Annotated[tuple[Port, ...], Field(max_length=MAX_SITES)]
    ships: tuple[Vessel, ...]
    items: tuple[Relic, ...]
    wrecks: tuple[Wreck, ...]
    treasures: tuple[Treasure, ...]
    clues: tuple[Clue, ...]
    wars: tuple[WarRecord, ...]
    events: tuple[Entry, ...]
    timeline: tuple[Frame, ...]
    without: Annotated[tuple[Forbidden, ...], Field(max_length=MAX_TURNS)] = ()
    people: tuple[Person, ...] = ()
    monsters: tuple[Monster, ...] = ()
    writer: NameList = NameList()
    spelling: dict[str, Title] = Field(default_factory=dict)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "World":
        """Read a world that `save` or `freebooter chronicle --out` wrote.

        Args:
            path: The JSON file.

        Returns:
            The world, with every field checked against its map. A name that was edited in the file is the
            new one in every text.

        Raises:
            UserError: The file is damaged, or is no Backstory world.
        """
        from .migration import up_to_date  # It is built on this class.

        return up_to_date(read_stored(Path(path), cls, "Backstory world"))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the world as JSON, for `World.load`.

        Args:
            path: The file to write.
        """
        write_stored(Path(path), self)

    @property
    def powers(self) -> dict[str, Faction | Band]:
        """The factions and the pirate bands, by id, such as `"faction_0"` or `"pirates_2"`."""
        return {power.id: power for power in (*self.factions, *self.pirates)}

    def is_land(self, where: Position) -> bool:
        """Whether a tile is part of an island.

        Args:
            where: The tile's column and row.

        Returns:
            True for land, and False for sea.
        """
        return self.map.land[where[1]][where[0]] == "#"

    def owner_at(self, where: Position) -> str | None:
        """The power that holds a tile at the end of the history.

        Args:
            where: The tile's column and row.

        Returns:
            The id of a faction or a band, or `None` if nobody holds it.
        """
        sign = self.map.owners[where[1]][where[0]]
        return next((power.id for power in (*self.factions, *self.pirates) if power.sign == sign), None)

    def item(self, item_id: str) -> Relic:
        """Look up a special item.

        Args:
            item_id: Its id, such as `"trident"`, or the `item` of a ship, a wreck or a clue.

        Returns:
            The item, with its name, effect and amount.

        Raises:
            UserError: The world has no such item.
        """
        for relic in self.items:
            if relic.id == item_id:
                return relic
        raise unknown("item", item_id, (relic.id for relic in self.items))

    def target_of(self, clue: Clue) -> Wreck | Treasure:
        """What a clue tells of.

        Args:
            clue: One of this world's `clues`.

        Returns:
            The wreck or the treasure, whose `where` is the true place.
        """
        return (self.wrecks if clue.about == "wreck" else self.treasures)[clue.target]

    def fits(self, clue: Clue, where: Position) -> bool:
        """Whether what a clue tells of could be on a tile.

        Args:
            clue: One of this world's `clues`.
            where: The tile's column and row.

        Returns:
            True if the tile is within the clue's distance, and on its bearing if it gives one.
        """
        across, down = offset(clue.near, where, self.map.width, self.map.height)
        return max(abs(across), abs(down)) <= clue.within and clue.bearing in (None, bearing(across, down))

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        check_world(self)
        return self
