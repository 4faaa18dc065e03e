"""Backstory's state: the map, the powers and their ships, the relationships, the requests and the war."""

from typing import Annotated

from ..core import MAX_SEATS, Array, Byte, GameState, Grid, Kind, Record, Short

MAX_WIDTH, MAX_HEIGHT = 64, 48  # The width is a power of 2.
TILES = MAX_WIDTH * MAX_HEIGHT
MAX_TURNS = 1000
MAX_ISLANDS = 40
MAX_SITES = 120
MAX_RANGE = 3
MAX_RESOURCES = 1000
MAX_HEALTH = 100
WORST, BEST = -10, 10  # The ends of a relationship.

MAX_FLEET = 10
MAX_BANDS = 16  # In one history.
MAX_BANDS_AT_ONCE = 4
MAX_BAND_SHIPS = 4
MAX_MONSTERS = 4
MAX_SHIPS = MAX_SEATS * MAX_FLEET + MAX_BANDS_AT_ONCE * MAX_BAND_SHIPS + MAX_MONSTERS

# A power is whoever can own a tile or a ship: the factions by seat, then pirate bands, then these two.
FIRST_BAND = MAX_SEATS
MONSTERS = FIRST_BAND + MAX_BANDS
WILD = MONSTERS + 1
POWERS = WILD + 1

RIVALS = MAX_SEATS - 1
NEUTRAL = 0  # The two sides of a war are 1 and 2.
SIDES = 3


class Ending(Kind):
    """How a faction's game ended."""

    PLAYING = 0
    STRONGEST = 1
    SURVIVED = 2
    FALLEN = 3


class Plea(Kind):
    """What a request asks for."""

    AID = 0
    TRADE = 1
    BATTLE_AID = 2
    TRUCE = 3


class Building(Kind):
    """What stands on a site."""

    NONE = 0
    DOCK = 1
    CITY = 2


class Item(Kind):
    """The special items. A world has at most one of each, and `rules/items.py` says what they do."""

    TRIDENT = 0
    DRUM = 1
    FIGUREHEAD = 2
    CANNON = 3
    SCALES = 4
    LANTERN = 5
    SHELL = 6
    CAULDRON = 7


class Ship(Record):
    """A faction's ship, a pirate's, or a monster. A slot with no health is empty."""

    health: int
    owner: int
    tile: int
    target: int  # The slot of the ship that it is fighting.
    goal: int  # The tile that it is sailing to explore.
    partner: int  # The faction that it trades with.
    legs: int  # Crossings made on its trade route; for a monster, turns at the surface.
    serial: int  # Counts launches, and gives the ship its name.
    carries: int  # An Item.
    loot: float
    treasure: float  # Loot that it means to bury.
    # Events, which later ones name as their causes.
    launched: int
    battle: int
    route: int
    plundered: int


class Power(Record):
    """The holdings and standing of a faction, a pirate band, the monsters or the wild."""

    resources: float
    strength: float
    ships: int
    docks: int
    cities: int
    tiles: int
    free_sites: int
    traders: int  # Its ships on trade routes.
    side: int  # In the war, or NEUTRAL.
    brought: int  # Its tiles when it joined the war.
    home: int  # A tile.
    requests: int  # Those that wait for its answer.
    aid_from: int  # The first turn on which it may ask for aid again.
    next_launch: int  # The turn of a band's next ship.
    feared_at: float  # Its strength when the others last took fright.
    fell_in: int  # The turn in which a faction fell, counting from 1.
    turned_on: int  # The faction whose port a band rose in.
    at_large: bool  # A band that has risen and is not routed.
    too_big: bool
    withdrew: bool  # From this war.
    # Events, which later ones name as their causes.
    origin: int  # Its founding, or a band's rising.
    joined_war: int
    last_expense: int  # What last took resources from it.
    last_gain: int  # What last gave it a ship, a port or tiles.
    lost_ship: int
    lost_port: int


class Bond(Record):
    """The relationship between two factions."""

    value: float  # From WORST to BEST.
    envoys_from: int  # The first turn on which they may try diplomacy again.
    trading: bool
    wronged: int  # Which of them suffered the last grievance.
    # The last events that lowered and raised the value.
    grievance: int
    favour: int


class Request(Record):
    """What one faction, the `asker`, has asked of another. It is `open` until answered or lapsed."""

    open: bool
    plea: int
    asker: int
    asked: int
    where: int
    foe: int  # In a call for battle aid, the attacker's slot.
    event: int


class War(Record):
    """The world's current war, or its last. The arrays are by side: 1 declared it, and 2 defends."""

    raging: bool
    number: int  # Wars begun so far.
    began: int  # A turn.
    exhausted_at: int  # Hidden from the factions.
    event: int
    ended: int  # The event, if a war has ended in this turn.
    leaders: Annotated[Array[int], SIDES]
    ships: Annotated[Array[int], SIDES]
    tiles: Annotated[Array[int], SIDES]
    brought: Annotated[Array[int], SIDES]  # The tiles that each side's members had when they joined.
    last_loss: Annotated[Array[int], SIDES]  # The event of each side's last loss.


class Site(Record):
    """A place on a coast where a dock or a city can stand. Either is called a port."""

    tile: Short
    building: Short


class Chart(Record):
    """The map: its islands and sites, and the owner of each tile and the ship on it."""

    width: int
    height: int
    islands: int
    site_count: int
    sites: Annotated[Array[Site], MAX_SITES]
    borders: Annotated[Grid[Short], POWERS, POWERS]  # Tile edges between each two powers.
    # By tile. All but the owner are NOBODY where there is none.
    owner: Annotated[Array[Byte], TILES]
    ship: Annotated[Array[Byte], TILES]
    island: Annotated[Array[Byte], TILES]
    site: Annotated[Array[Byte], TILES]
    remains: Annotated[Array[Byte], TILES]  # 1 for a wreck at sea or a treasure on land, else 0.


class Tally(Record):
    """Counts over the whole history, for the score and the summary."""

    turns_at_war: int
    treasures: int
    winners: int


class State(GameState):
    """One game of Backstory at one moment."""

    answering: bool  # The next step is an answers step.
    total_strength: float
    slots: int  # Ship slots in use, counting empty ones among them.
    launches: int
    bands: int  # Risen so far.
    items_out: int  # One bit an Item.
    name_key: int  # Seeds the world's names.
    request_count: int  # Made in this turn, open or not.
    tally: Tally
    war: War
    turn_order: Annotated[Array[int], MAX_SEATS]
    requests: Annotated[Array[Request], 2 * MAX_SEATS]  # An order and a call for help from each.
    frights: Annotated[Grid[int], MAX_SEATS, MAX_SEATS]  # The event in which one last frightened another.
    powers: Annotated[Array[Power], POWERS]
    bonds: Annotated[Array[Bond], MAX_SEATS * RIVALS // 2]
    ships: Annotated[Array[Ship], MAX_SHIPS]
    chart: Chart


class Summary(Record):
    """The figures in a faction's last info."""

    turns: int
    strength: float
    ships: int
    docks: int
    cities: int
    tiles: int
    wars: int  # These four count for the whole world.
    turns_at_war: int
    pirate_bands: int
    treasures: int
