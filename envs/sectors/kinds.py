"""The words of Sectors: kinds of thing, kinds of event, and the limits of the state."""

from ..core import Kind

MAX_HULL = 15
FULL = 100.0  # Shield integrity, morale and sanity are percentages.
MAX_SECTORS = 48
SPACING = 10  # Parsecs between the squares of the galaxy's grid, each of which holds one sector.
MAX_DAYS = 500
MAX_LEVEL = 3  # Of an upgrade, of a crew member's skill and of a relic's strength.
MAX_STOCK = 1000
MAX_CHARGE = 500
MAX_STATION_ACTIONS = 200
DANGERS = 3  # Calm, uneasy and hostile.
ROUTES = 6
CHOICES = 3
VAULT = 3  # Relics that a ship holds.
OFFERS = 2  # Relics that a station has for sale.
SIDE = 4  # Of the grid that a foe hides on.
CELLS = SIDE * SIDE
CAPTAIN = 0  # The seat.


class Phase(Kind):
    """The scene that a run is in. No agent sees the last two, which lie between scenes."""

    CHART = 0
    MARKET = 1
    ARCHEOTECH = 2
    CREW = 3
    EVENT = 4
    COMBAT = 5
    ARRIVING = 6
    UNDERWAY = 7


class Ending(Kind):
    """How a run can end."""

    PLAYING = 0
    RETIRED = 1
    OUT_OF_TIME = 2
    DESTROYED = 3
    MUTINY = 4
    STRANDED = 5


class Good(Kind):
    """What a market trades and a hold carries."""

    SPICE = 0
    GRUEL = 1
    FUEL = 2
    MUNITIONS = 3


class Stake(Kind):
    """What can be won or lost. The goods come first, under their own numbers."""

    SPICE = 0
    GRUEL = 1
    FUEL = 2
    MUNITIONS = 3
    CREDITS = 4
    HULL = 5
    MORALE = 6
    SANITY = 7
    DAYS = 8
    CREW = 9
    ARCHEOTECH = 10


class Weapon(Kind):
    """A ship's weapons. Plasma is best against a hull and the beam against a shield; explosives splash."""

    PLASMA = 0
    BEAM = 1
    EXPLOSIVE = 2


class Upgrade(Kind):
    """What a shipyard sells. The weapons come first, under their own numbers."""

    PLASMA = 0
    BEAM = 1
    EXPLOSIVE = 2
    SHIELD = 3
    DRIVE = 4
    REACTOR = 5
    HOLD = 6
    SCANNER = 7
    SALVAGE_RIG = 8
    WARD = 9


class Role(Kind):
    """A berth, and the buff that its holder or a relic gives."""

    GUNNER = 0
    ENGINEER = 1
    NAVIGATOR = 2
    QUARTERMASTER = 3
    CHAPLAIN = 4
    SCOUT = 5


class Trait(Kind):
    """A quality of a relic, which a station may desire or scorn."""

    ORNATE = 0
    MARTIAL = 1
    SACRED = 2
    ALIEN = 3


class Curse(Kind):
    """What a cursed relic drains each day: sanity (whispers), morale (gloom) or power (leech)."""

    NONE = 0
    WHISPERS = 1
    GLOOM = 2
    LEECH = 3


class World(Kind):
    """A sector's type, which biases its prices."""

    FARM = 0
    MINE = 1
    FORGE = 2
    DESERT = 3
    HIVE = 4
    SHRINE = 5


class Enemy(Kind):
    """The kinds of foe."""

    RAIDER = 0
    WARSHIP = 1
    XENOMORPH = 2


class Hazard(Kind):
    """The troubles that a sector may hold. The fights come first, under their enemies' numbers."""

    RAIDER = 0
    WARSHIP = 1
    XENOMORPH = 2
    ION_STORM = 3
    MINEFIELD = 4
    CUSTOMS = 5
    PLAGUE = 6
    VERMIN = 7
    FUEL_LEAK = 8
    GHOST_SIGNAL = 9
    BRAWL = 10


class Boon(Kind):
    """The lucky finds that a sector may hold."""

    DERELICT = 0
    TOMB = 1
    GAS_GIANT = 2
    SPICE_BLOOM = 3
    LIFEBOAT = 4
    HERMITAGE = 5
    OLD_BATTLE = 6
    CONVOY = 7


class WarpEffect(Kind):
    """What can happen in a jump with a weak field."""

    HORRORS = 0
    POSSESSION = 1
    BUCKLING = 2
    OFF_COURSE = 3
    LOST_DAYS = 4
    ROT = 5
    GIFT = 6


class Shot(Kind):
    """The result of a shot, and what is known of a cell of the grid."""

    UNTRIED = 0
    MISS = 1
    NEAR = 2
    HIT = 3


class Fate(Kind):
    """How a crew member is lost."""

    KILLED = 0
    STARVED = 1
    MADDENED = 2
    DESERTED = 3


class Happening(Kind):
    """Kinds of event. A crew member is a Role in `subject` and a name in `detail`."""

    JUMPED = 0  # subject: the sector aimed at; detail: days; amount: share of the field that had power
    WARPED = 1  # subject: WarpEffect
    ARRIVED = 2  # subject: sector
    WAITED = 3
    HAZARD_MET = 4  # subject: Hazard
    HAZARD_FACED = 5  # subject: Hazard; any choice but declining, or a fight's first shot
    BOON_MET = 6  # subject: Boon
    BOON_TAKEN = 7  # subject: Boon
    CHOSE = 8  # subject: Hazard, or Boon plus the number of hazards; detail: choice; amount: 1 if lucky
    CHANGED = 9  # subject: Stake; amount
    WEAPON_READY = 10  # subject: Weapon
    FIRED = 11  # subject: Weapon; detail: Shot times CELLS, plus the cell; amount: hull taken off
    FOE_FIRED = 12  # subject: Enemy; detail: Shot; amount: hull lost
    FLED = 13  # subject: Enemy; detail: 1 if the ship got away
    FOE_DESTROYED = 14  # subject: Enemy
    DOCKED = 15  # subject: sector
    BOUGHT = 16  # subject: Good; detail: units; amount: credits
    SOLD = 17  # likewise
    REPAIRED = 18  # detail: hull; amount: credits
    UPGRADE_OFFERED = 19  # subject: Upgrade
    UPGRADED = 20  # subject: Upgrade; detail: level; amount: credits
    RELIC_OFFERED = 21  # subject: the Role of its buff; detail: its seed
    RELIC_BOUGHT = 22  # likewise; amount: credits
    RELIC_SOLD = 23  # likewise
    RELIC_FOUND = 24  # likewise; amount: credits, if the vault was full and it went for scrap
    RECRUIT_OFFERED = 25  # a crew member
    HIRED = 26  # a crew member; amount: credits
    RESCUED = 27  # a crew member
    TRAINED = 28  # a crew member; amount: credits
    CREW_LOST = 29  # a crew member; amount: Fate
    SHORE_LEAVE = 30  # amount: credits
    WENT_HUNGRY = 31  # detail: days in a row
    TOOK_SPICE = 32  # detail: units
    ENDED = 33  # subject: Ending; amount: net worth


GOODS, STAKES, WEAPONS, UPGRADES, ROLES = len(Good), len(Stake), len(Weapon), len(Upgrade), len(Role)
TRAITS, CURSES, WORLDS, ENEMIES, HAZARDS = len(Trait), len(Curse), len(World), len(Enemy), len(Hazard)
SCENES = int(Phase.ARRIVING)
