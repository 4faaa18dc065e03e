"""Sectors' state. A whole game is one `Run`, which another game's state may hold."""

from typing import Annotated

from ..core import Array, Byte, GameState, Record, Short
from .kinds import CELLS, CURSES, GOODS, MAX_SECTORS, OFFERS, ROLES, ROUTES, STAKES, UPGRADES, VAULT


class Defences(Record):
    """What stands between a ship and a hit."""

    hull: int
    shield: float  # Integrity, in percent.
    absorption: float  # The share of damage that a whole shield takes off.
    armour: int  # Taken off each blow to the hull. Only an item in Voyage gives any.


class Modifiers(Record):
    """What items aboard change in the rules. All are 0 in Sectors; a game that holds the run may set them."""

    damage: float  # A share added to every weapon's damage.
    sanity: Byte  # Percent of any loss of sanity that is spared.
    mending: Byte  # Hull regained each day.
    rations: Byte  # Percent of the crew's gruel that is saved.


class Ship(Record):
    """A ship's systems, and what upgrades, crew and relics add to them."""

    defences: Defences
    charge: float
    modifiers: Modifiers
    levels: Annotated[Array[Byte], UPGRADES]
    buffs: Annotated[Array[Byte], ROLES]  # Points from crew and relics.
    curses: Annotated[Array[Byte], CURSES]  # Relics that bear each.


class Hold(Record):
    """A ship's credits and goods."""

    credits: int
    capacity: int
    stock: Annotated[Array[int], GOODS]


class Member(Record):
    """A crew member, or a candidate for a berth."""

    skill: Byte  # 0 for nobody.
    name: Short


class Crew(Record):
    """The crew's spirits and hunger, and its members by `Role`."""

    morale: float
    sanity: float
    appetite: float  # The part of a unit of gruel that is owed.
    gruel_saved: float  # The part of a unit that `Modifiers.rations` has saved.
    hungry_days: int
    berths: Annotated[Array[Member], ROLES]


class Relic(Record):
    """A piece of archeotech."""

    strength: Byte  # 0 for an empty place.
    buff: Byte
    curse: Byte
    traits: Byte  # One bit for each Trait.
    seed: Short  # Of its name and image.
    value: Short


class Vault(Record):
    """The relics aboard."""

    relics: Annotated[Array[Relic], VAULT]


class Sector(Record):
    """One place in the galaxy, and what waits there."""

    x: Short
    y: Short
    world: Byte
    danger: Byte
    desires: Byte  # A Trait.
    scorns: Byte
    hazard: Byte
    boon: Byte
    hazard_roll: Byte  # From 0 to 99. It is met if this is under the odds, in percent.
    boon_roll: Byte
    station: bool
    charted: bool
    visited: bool


class Market(Record):
    """A station's prices, as the ship last left them."""

    known: bool
    day: int  # When the prices last drifted.
    prices: Annotated[Array[float], GOODS]  # For one unit, before the spread.


class Galaxy(Record):
    """All the sectors and their markets, and which one the ship is in."""

    here: int
    count: int
    mirage: int  # The key to false readings, drawn anew at each arrival.
    sectors: Annotated[Array[Sector], MAX_SECTORS]
    markets: Annotated[Array[Market], MAX_SECTORS]


class Route(Record):
    """A jump on offer. All but `sector` and `distance` is a reading, which low sanity may falsify."""

    sector: Byte
    world: Byte
    danger: Byte
    desires: Byte
    hazard: Byte  # What the scanner shows, or NOBODY.
    boon: Byte
    station: bool
    visited: bool
    distance: float
    spice: float
    fight_odds: float
    trouble_odds: float  # Of a hazard that is not a fight.
    boon_odds: float


class Chart(Record):
    """The jumps on offer from this sector."""

    count: int
    wanted: int  # One bit for each Trait that a station on these routes desires.
    routes: Annotated[Array[Route], ROUTES]


class Port(Record):
    """A visit to this sector's station, and what is on offer in it."""

    actions_left: int  # At 0 the captain can only depart or retire.
    opened: bool  # Since the ship arrived in this sector.
    toured: bool  # Every counter has been seen.
    rested: bool
    offers: Annotated[Array[Relic], OFFERS]
    candidates: Annotated[Array[Member], ROLES]


class Fight(Record):
    """A fight on the grid: the foe, and what the captain has learnt of where it is."""

    enemy: int
    foe: Defences
    cell: int  # Hidden.
    possible: int  # One bit for each cell that fits all that the captain has learnt.
    shots: int
    escapes_tried: int
    marks: Annotated[Array[Byte], CELLS]  # Each cell's Shot since the foe last shifted.


class Stakes(Record):
    """Amounts won and lost, by `Stake`."""

    of: Annotated[Array[float], STAKES]  # A loss is negative.


class Pending(Record):
    """What a scene has brought about, until the run settles it."""

    days: int
    has_stakes: bool
    stakes: Stakes


class Encounter(Record):
    """This sector's hazard and boon, and the event in hand."""

    hazard: int  # Still to be met in this sector, or NOBODY.
    boon: int
    row: int  # The Hazard or Boon of the event in hand.
    is_boon: bool
    foreseen: Byte  # The Boon that the scanner showed before the jump, or NOBODY.
    boon_odds: float  # Of a boon in this sector, as far as the captain can tell.


class Tally(Record):
    """Counts of what has happened in a run, for its summary."""

    jumps: int
    weak_jumps: int
    sectors_visited: int
    fights_won: int
    boons_taken: int


class Run(Record):
    """One captain's whole run."""

    phase: int
    day: int
    ending: int
    worth: int  # As last settled.
    ship: Ship
    hold: Hold
    crew: Crew
    vault: Vault
    port: Port
    chart: Chart
    encounter: Encounter
    pending: Pending
    galaxy: Galaxy
    fight: Fight
    tally: Tally


class State(GameState):
    """The whole state of a game of Sectors."""

    run: Run


class Summary(Record):
    """The figures of a finished episode."""

    worth: int
    days: int
    hull: int
    crew: int
    jumps: int
    weak_jumps: int
    sectors_visited: int
    fights_won: int
    boons_taken: int
