"""The parts of a `World`: its places, powers, people, remains and events."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_serializer

from ..happenings import Happening, Why
from ..rules.items import Effect
from ..state import BEST, MAX_HEALTH, MAX_HEIGHT, MAX_TURNS, MAX_WIDTH, WORST, Item, Plea
from .names import COMPASS, styled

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
Title = Annotated[str, Field(min_length=1, max_length=200)]  # It may hold a name.
Text = Annotated[str, Field(min_length=1, max_length=2000)]
Where = tuple[Count, Count]  # Column and row.
ItemId = Annotated[str, _one_of(Item.names())]
How = Literal["truce", "retreat", "collapse", "exhaustion"]
Choice = Literal["order", "answer", "battle", "sinking"]
Role = Literal["ruler", "captain", "chief"]
Parting = Literal["died", "deposed", "fell", "drowned", "wrecked", "promoted", "scattered"]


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
    title: Title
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

    name: Title
    began: Turn
    ended: Turn | None  # None if it outlasted the history.
    how: How | None
    attackers: tuple[Name, ...]
    defenders: tuple[Name, ...]
    event: Count


class Monster(Part):
    """A sea monster. `event` is its rising."""

    name: Name
    event: Count


class Post(Part):
    """A person's time as ruler of a faction, captain of a ship or chief of a band.

    It lasts from turn `began` and event `since` to turn `ended` and event `until`, and `how` is how it ended.
    Those three are `None` while it is held. A ruler `fell` with the faction, a `wrecked` captain outlived the
    ship, a `promoted` one became ruler, and pirates are `scattered` with their band.
    """

    role: Role
    title: Name
    power: Name
    ship: Count | None
    began: Turn
    since: Count
    ended: Turn | None
    until: Count | None
    how: Parting | None


class Grudge(Part):
    """A wrong that a person holds `against` a power: the `event`, and the one that `settled` it, if any."""

    against: Name
    event: Count
    settled: Count | None


class Person(Part):
    """A ruler, a captain or a pirate chief. People are drawn from the events, and change none of them."""

    id: Count
    name: Name
    posts: Annotated[tuple[Post, ...], Field(min_length=1)]
    grudges: tuple[Grudge, ...]

    @property
    def role(self) -> Role:
        """The role of the last post."""
        return self.posts[-1].role

    @property
    def styled(self) -> str:
        """The name with the title of the last post, such as "Consul Ada Voss"."""
        return styled(self.posts[-1].title, self.name)


class NameList(Part):
    """A writer's names, and by kind of event the `phrases` that tell it and the `reasons` that explain it."""

    sea: Name | None = None
    factions: tuple[Name, ...] = ()
    islands: tuple[Name, ...] = ()
    ports: tuple[Name, ...] = ()
    ships: tuple[Name, ...] = ()
    pirates: tuple[Name, ...] = ()
    monsters: tuple[Name, ...] = ()
    people: tuple[Name, ...] = ()
    phrases: dict[str, tuple[Text, ...]] = Field(default_factory=dict)
    reasons: dict[str, tuple[Text, ...]] = Field(default_factory=dict)


class Because(Part):
    """Why an event happened: a `reason` in words, and the ids of the events that were its `causes`."""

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
    monster: Count | None = None  # An index of the world's `monsters`.
    recalls: tuple[Count, ...] | None = None  # The ids of the earlier events that the reason speaks of.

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


class Forbidden(Part):
    """A choice that a branch forbids: an order, an answer, or the shot that began a battle or sank a ship.

    `event` is the id that it had, and `who` made it. `ship` is the one that opened fire, or that sank.
    """

    event: Count
    when: Turn
    kind: Choice
    who: Name
    ship: Count | None
