"""A world: what one history left behind. Making or loading one checks every field against the map."""

import os
from collections.abc import Iterable, Sized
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
    FIRST_BAND,
    MAX_BANDS,
    MAX_HEALTH,
    MAX_HEIGHT,
    MAX_ISLANDS,
    MAX_SITES,
    MAX_TURNS,
    MAX_WIDTH,
    MONSTERS,
    WORST,
    Item,
    Plea,
)
from .names import COMPASS, Position, bearing, offset, power_id, power_sign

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
        for check in (_check_powers, _check_map, _check_places, _check_remains, _check_chronicle):
            check(self)
        return self


def _require(holds: object, problem: str) -> None:
    if not holds:
        raise ValueError(problem)


def _sized(rows: Iterable[Sized], count: int, length: int) -> bool:
    """Whether there are `count` rows, each of this `length`."""
    return [len(row) for row in rows] == [length] * count


def _check_powers(world: World) -> None:
    """Each power has the id and sign of its place, and relationships are the same both ways."""
    seats = len(world.factions)
    numbered = [*enumerate(world.factions), *enumerate(world.pirates, FIRST_BAND)]
    for power, own in numbered:
        _require((own.id, own.sign) == (power_id(power), power_sign(power)), f"{own.id} is out of its place")
    _require(_sized(world.relations, seats, seats), f"relations must be {seats} rows of {seats}")
    _require(world.relations == tuple(zip(*world.relations, strict=True)), "relations differ by direction")


def _check_map(world: World) -> None:
    """The map has its stated size and only known signs, and every position is on it."""
    chart = world.map
    holders = [own for own in world.factions if own.survived] + [own for own in world.pirates if own.at_large]
    for name, rows, signs in (
        ("land", chart.land, "#"),
        ("owners", chart.owners, [own.sign for own in holders]),
    ):
        _require(_sized(rows, chart.height, chart.width), f"map.{name} is not {chart.width}x{chart.height}")
        strays = set("".join(rows)) - {".", *signs}
        _require(not strays, f"map.{name} has {sorted(strays)[:5]}, which stand for nothing there")
    places = {
        "islands": [island.centre for island in world.islands],
        "factions and pirates": [power.home for power in world.powers.values()],
        "ships": [ship.where for ship in world.ships if ship.where],
        "clues": [clue.near for clue in world.clues],
        "timeline": [at for frame in world.timeline for tiles in frame.tiles.values() for at in tiles],
    }
    for name in ("ports", "wrecks", "treasures", "events"):
        places[name] = [part.where for part in getattr(world, name)]
    for name, positions in places.items():
        outside = [at for at in positions if at[0] >= chart.width or at[1] >= chart.height]
        _require(not outside, f"{name}: {outside[:1]} is off the map")


def _check_places(world: World) -> None:
    """Ports and ships agree with the map, and name only known powers and items."""
    factions, powers = {faction.id for faction in world.factions}, world.powers
    items = {None, *(relic.id for relic in world.items)}
    _require(len(items) == len(world.items) + 1, "items lists one twice")
    _require(len({port.where for port in world.ports}) == len(world.ports), "two ports share a tile")
    for port in world.ports:
        _require(
            world.is_land(port.where) and port.island < len(world.islands), f"{port.name} is on no island"
        )
        _require(port.owner == world.owner_at(port.where), f"the map gives {port.name} another owner")
        _require(factions.issuperset(port.friendly_with), f"{port.name} is friendly with an unknown faction")
    for ship in world.ships:
        _require(ship.owner in powers and ship.item in items, f"{ship.name} has an unknown owner or item")
        afloat = ship.fate == "afloat"
        _require(afloat == (ship.where is not None) == (ship.health > 0), f"{ship.name} is and is not afloat")
        _require(not (ship.where and world.is_land(ship.where)), f"{ship.name} is on land")


def _check_remains(world: World) -> None:
    """Wrecks are of sunk ships, treasures are on land, and every clue is true."""
    sunk = {ship.id: ship.item for ship in world.ships if ship.fate == "sunk"}
    for wreck in world.wrecks:
        _require(not world.is_land(wreck.where), f"the wreck of {wreck.name} is on land")
        _require(sunk.pop(wreck.ship, "") == wreck.item, f"the wreck of {wreck.name} matches no sunk ship")
    for number, treasure in enumerate(world.treasures):
        on_land = world.is_land(treasure.where) and treasure.island < len(world.islands)
        _require(on_land, f"treasure {number} is on no island")
        _require(
            treasure.buried_by in {band.id for band in world.pirates}, f"no pirates buried treasure {number}"
        )
    for number, clue in enumerate(world.clues):
        _require(
            clue.target < len(getattr(world, f"{clue.about}s")), f"clue {number} tells of no {clue.about}"
        )
        target = world.target_of(clue)
        same = (clue.event, clue.item) == (target.event, target.item if isinstance(target, Wreck) else None)
        _require(same and world.fits(clue, target.where), f"clue {number} is not true")


def _check_chronicle(world: World) -> None:
    """Events are in order and after their causes, and the wars and the timeline agree with them."""
    known, seats = {*world.powers, power_id(MONSTERS)}, len(world.factions)
    ships = {ship.id for ship in world.ships}
    for number, entry in enumerate(world.events):
        _require(entry.id == number and entry.when <= world.turns, f"event {number} is out of its place")
        _require(known.issuperset(entry.who), f"event {number} names an unknown power")
        _require(ships.issuperset(entry.ships or ()), f"event {number} names an unknown ship")
        _require(all(cause < number for cause in entry.why.causes), f"event {number} comes before its cause")
    cited = [(war.event, "war_started") for war in world.wars]
    if world.events:
        cited += [(wreck.event, "ship_sunk") for wreck in world.wrecks]
        cited += [(treasure.event, "treasure_buried") for treasure in world.treasures]
    for event, what in cited:
        _require(
            event < len(world.events) and world.events[event].what == what, f"event {event} is no {what}"
        )
    for war in world.wars:
        _require(known.issuperset(war.attackers + war.defenders), f"{war.name} names an unknown power")
        _require(war.began <= (war.ended or world.turns) <= world.turns, f"{war.name} has impossible dates")
    turns = [frame.turn for frame in world.timeline]
    _require(
        turns == list(range(1, world.turns + 1 if world.events else 1)), "the timeline needs one frame a turn"
    )
    signs = {".", *(power.sign for power in world.powers.values())}
    for frame in world.timeline:
        whole = _sized((frame.strengths, frame.sides, *frame.relations), seats + 2, seats)
        _require(
            whole and signs.issuperset(frame.tiles), f"turn {frame.turn} of the timeline fits other powers"
        )
