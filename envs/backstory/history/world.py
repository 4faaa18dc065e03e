"""A world: what one history left behind. Making or loading one checks every field against the map."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    model_serializer,
    model_validator,
)

from ...core import MAX_SEATS
from ...core.chance import MAX_SEED
from ...core.errors import unknown
from ...core.storage.stored import read_stored, write_stored
from ..happenings import Happening, Why
from ..rules.items import Effect
from ..state import (
    BEST,
    MAX_BANDS,
    MAX_HEALTH,
    MAX_HEIGHT,
    MAX_ISLANDS,
    MAX_SITES,
    MAX_TURNS,
    MAX_WIDTH,
    WORST,
    Item,
    Plea,
)
from .consistency import check_world
from .names import COMPASS, Position, bearing, offset

FORMAT_VERSION = 1
_LARGE = 10**9


def _one_of(names: Iterable[str]) -> AfterValidator:
    """A validator that accepts only these names."""
    known = tuple(names)

    def check(name: str) -> str:
        if name not in known:
            raise ValueError(f"{name[:40]!r} is not one of {', '.join(known)}")
        return name

    return AfterValidator(check)


Count = Annotated[int, Field(strict=True, ge=0, le=_LARGE)]
Turn = Annotated[int, Field(strict=True, ge=1, le=MAX_TURNS)]
Amount = Annotated[float, Field(strict=True, ge=0, le=_LARGE)]
Relation = Annotated[float, Field(strict=True, ge=WORST, le=BEST)]
Flag = Annotated[bool, Field(strict=True)]
Name = Annotated[str, Field(min_length=1, max_length=80)]
Text = Annotated[str, Field(min_length=1, max_length=500)]
Where = tuple[Count, Count]  # Column and row.
ItemId = Annotated[str, _one_of(Item.names())]
How = Literal["truce", "retreat", "collapse", "exhaustion"]


class Part(BaseModel):
    """The base of a world and all its parts: frozen, with finite numbers and no unknown fields."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, extra="forbid")


class Map(Part):
    """The map at the end, as one string a row. It wraps both ways.

    `land` has `#` for land and `.` for sea. `owners` has each power's `sign`, or `.` for none.
    """

    width: Annotated[int, Field(strict=True, ge=1, le=MAX_WIDTH)]
    height: Annotated[int, Field(strict=True, ge=1, le=MAX_HEIGHT)]
    land: tuple[str, ...]
    owners: tuple[str, ...]


class Island(Part):
    """An island's name, and its most central tile."""

    name: Name
    centre: Where


class Faction(Part):
    """A faction as the history left it. Its `sign` marks its tiles, and `home` is its capital."""

    id: Name
    sign: Name
    name: Name
    title: Name
    home: Where
    survived: Flag
    strongest: Flag
    strength: Amount
    resources: Amount


class Band(Part):
    """A pirate band. It is `at_large` unless it was routed."""

    id: Name
    sign: Name
    name: Name
    home: Where
    at_large: Flag


class Port(Part):
    """A dock or a city. `island` is an index of the world's `islands`."""

    name: Name
    kind: Literal["dock", "city"]
    where: Where
    island: Count
    built: Turn
    owner: Name | None  # None if it stands abandoned.
    friendly_with: tuple[Name, ...]  # Factions.


class Vessel(Part):
    """A ship of a faction or a band, and its fate. A routed band's ships are `scattered`."""

    id: Count
    name: Name
    owner: Name
    launched: Turn
    fate: Literal["afloat", "sunk", "scattered"]
    where: Where | None  # While it is afloat.
    health: Annotated[int, Field(strict=True, ge=0, le=MAX_HEALTH)]
    item: ItemId | None


class Relic(Part):
    """A special item. `effect` is the name of an `Effect`, and `amount` is its size."""

    id: ItemId
    name: Name
    effect: Annotated[str, _one_of(Effect.names())]
    amount: Annotated[int, Field(strict=True, ge=1, le=100)]
    text: Text


class Wreck(Part):
    """Where a ship sank, and any item that went down with it. `event` is the sinking."""

    ship: Count
    name: Name
    where: Where
    item: ItemId | None
    event: Count


class Treasure(Part):
    """What a pirate band buried, and where. `event` is the burial."""

    where: Where
    island: Count
    worth: Amount
    buried_by: Name
    event: Count


class Clue(Part):
    """A true rumour of where a wreck or a treasure lies.

    `wrecks[target]` or `treasures[target]` lies `within` tiles of `near`, on any `bearing` given.
    """

    about: Literal["wreck", "treasure"]
    target: Count
    near: Where
    within: Count
    bearing: Annotated[str, _one_of(COMPASS)] | None
    item: ItemId | None
    event: Count
    text: Text


class WarRecord(Part):
    """A war's name, dates, ending and sides. Each side's first leader comes first. `event` is its start."""

    name: Name
    began: Turn
    ended: Turn | None  # None if it outlasted the history.
    how: How | None
    attackers: tuple[Name, ...]
    defenders: tuple[Name, ...]
    event: Count


class Because(Part):
    """Why an event happened: a `reason` for colour, and the ids of the events that were its `causes`."""

    reason: Text
    causes: tuple[Count, ...]


class Entry(Part):
    """One event of the chronicle: who, what, where, when and why, with a sentence that tells it.

    The fields after `circumstance` are left out of a file where they do not apply.
    """

    id: Count
    when: Turn
    what: Annotated[str, _one_of(Happening.names())]
    who: Annotated[tuple[Name, ...], Field(min_length=1, max_length=2)]
    where: Where
    why: Because
    text: Text
    circumstance: Annotated[str, _one_of(Why.names())]
    change: Annotated[float, Field(strict=True, ge=WORST - BEST, le=BEST - WORST)] | None = None
    how: How | None = None
    request: Annotated[str, _one_of(Plea.names())] | None = None
    tiles: Count | None = None
    ships: tuple[Count, ...] | None = None  # The ids of those that took part.

    @model_serializer(mode="wrap")
    def _without_blanks(self, dump: Any) -> dict[str, Any]:
        return {name: value for name, value in dump(self).items() if value is not None}


class Frame(Part):
    """The world at the end of one turn. `tiles` has those that changed hands, by their new owner's sign."""

    turn: Turn
    tiles: dict[str, tuple[Where, ...]]
    strengths: tuple[Amount, ...]
    sides: tuple[Annotated[int, Field(strict=True, ge=0, le=2)], ...]  # 0 at peace, 1 attacker, 2 defender.
    relations: tuple[tuple[Relation, ...], ...]


class World(Part):
    """All that one history left behind: its map, powers, ports, wrecks, treasures and chronicle.

    Get one from `simulate` or `World.load`. It cannot be changed. Positions are `(column, row)`, and turns
    count from 1. `wars`, `events` and `timeline` are empty in a world that was made without its chronicle.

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
    """

    format_version: int = FORMAT_VERSION
    game: Literal["backstory"]
    name: Name
    seed: Annotated[int, Field(strict=True, ge=0, le=MAX_SEED)]
    turns: Turn
    config: dict[str, JsonValue]  # For the record: nothing is read from it.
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

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "World":
        """Read a world that `save` or `freebooter chronicle --out` wrote.

        Args:
            path: The JSON file.

        Returns:
            The world, with every field checked against its map.

        Raises:
            UserError: The file is damaged, or is no Backstory world.
        """
        return read_stored(Path(path), cls, "Backstory world")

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
