"""Voyage's state: a run of Sectors, a board of Sailing, and what a history left behind."""

from typing import Annotated

from ..core import Array, Byte, GameState, Record, Short
from ..sailing import state as sailing
from ..sectors import state as sectors
from ..sectors.kinds import MAX_SECTORS, ROUTES
from .kinds import CLUES_SEEN, EFFECTS, ITEMS, PIRATES, PLACES, REMAINS, SEATS


class Find(Record):
    """A wreck or a treasure."""

    worth: Short  # Credits; 0 where there is none, or none any more.
    carries: Byte  # Or NOBODY.
    rumoured: bool  # The chronicle has a clue to it.
    known: bool


class Province(Record):
    """What the history made of one sector."""

    owner: Byte
    building: Byte
    pirates: bool
    finds: Annotated[Array[Find], REMAINS]


class Realm(Record):
    """What a history left behind: the provinces, the items, and the captain's home and standing."""

    seed: int  # Of the map's stream. Names and clues' words are looked up by it.
    home: int
    standing: Annotated[Array[float], PIRATES + 1]
    effects: Annotated[Array[Byte], ITEMS]  # Each item's Effect, and its size.
    amounts: Annotated[Array[Byte], ITEMS]
    provinces: Annotated[Array[Province], MAX_SECTORS]


class Hull(sailing.Ship, sectors.Defences):
    """A ship of Sailing with the shield of Sectors. Both games' rules act on its one `hull`."""


class Ship(sectors.Ship):
    """Sectors' ship, with a hull that sails."""

    defences: Hull  # pyright: ignore[reportIncompatibleVariableOverride]


class Run(sectors.Run):
    """Sectors' run, with a ship that sails."""

    ship: Ship  # pyright: ignore[reportIncompatibleVariableOverride]


class Orders(Record):
    """A seat's orders at sea. `ship_of` gives the ship itself."""

    course: int  # A Place.
    course_set: bool  # In this round.
    shots: int


class Raider(Record):
    """The other seat's ship: a raider or a warship, while one is on the board."""

    present: bool
    fired_on: bool  # The captain has fired on it.
    enemy: int
    rounds_left: int
    ship: Ship
    hold: sectors.Hold


class Sea(Record):
    """What is going on at sea in this sector: the turn, the wind, the places and each seat's orders."""

    on_turn: int
    watch: int  # Rounds sailed of this day.
    hazard_tile: int
    wind: sailing.Wind
    marks: Annotated[Array[Byte], PLACES]  # Each place's mark on the board, or NOBODY.
    orders: Annotated[Array[Orders], SEATS]


class Lead(Record):
    """What the history and the clues add to one route."""

    city: bool
    closed: bool
    finds: float
    lure: float


class ClueHeld(Record):
    """A find that the captain knows of, and how far away it is."""

    worth: int
    carries: int
    distance: float


class Logbook(Record):
    """What the captain has learnt and won."""

    powers: Annotated[Array[Byte], EFFECTS]  # The size of each Effect that is in force.
    credits_at_dock: int
    questions: int  # Asked in this port.
    heard_all: bool
    clue_count: int
    clues: Annotated[Array[ClueHeld], CLUES_SEEN]  # The nearest.
    leads: Annotated[Array[Lead], ROUTES]


class Tally(Record):
    """Counts of what has happened at sea, for the summary and the raider's score."""

    rounds: int
    collisions: int
    clues: int
    finds: int
    salvaged: int
    items: int
    raider_damage: int
    raider_loot: int
    raider_losses: int


class State(GameState):
    """The whole state of a voyage."""

    sea: Sea
    run: Run
    logbook: Logbook
    raider: Raider
    tally: Tally
    realm: Realm
    board: sailing.Board


class Summary(sectors.Summary, Tally):
    """The figures of a finished episode: Sectors', and the tally."""
