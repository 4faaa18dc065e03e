"""What the captain sees. Each scene's part is 0 outside that scene, and the routes also show at a station."""

from typing import Annotated

from ...core import Array, Record, Seen
from ..kinds import (
    CELLS,
    CHOICES,
    CURSES,
    ENEMIES,
    FULL,
    GOODS,
    MAX_CHARGE,
    MAX_DAYS,
    MAX_HULL,
    MAX_LEVEL,
    MAX_STATION_ACTIONS,
    MAX_STOCK,
    OFFERS,
    ROLES,
    ROUTES,
    SCENES,
    UPGRADES,
    VAULT,
    WEAPONS,
)

PLENTY = 2.0**24  # Sums of money are seen as at most this.
MAX_BUFF = MAX_LEVEL * (1 + VAULT)
MAX_DISTANCE = 1000


class Status(Record):
    """The ship, its hold and its crew, which show in every scene."""

    days_left: Annotated[float, Seen("Days that can still be spent", 0, MAX_DAYS, 32)]
    credits: Annotated[float, Seen("Credits", 0, PLENTY, 1024)]
    progress: Annotated[float, Seen("Net worth over the target", 0, PLENTY, 1)]
    station: Annotated[float, Seen("1 if this sector has a station")]
    hull: Annotated[float, Seen("Hull", 0, MAX_HULL, 8)]
    shield: Annotated[float, Seen("Shield integrity, in percent", 0, FULL)]
    charge: Annotated[float, Seen("Power in the reactor", 0, MAX_CHARGE, 16)]
    recharge: Annotated[float, Seen("Power that a day of waiting would add", 0, MAX_CHARGE, 4)]
    room: Annotated[float, Seen("Free units of hold", 0, MAX_STOCK, 32)]
    stock: Annotated[
        Array[Annotated[float, Seen("Spice, gruel, fuel and munitions aboard", 0, MAX_STOCK, 16)]], GOODS
    ]
    relics: Annotated[float, Seen("Relics in the vault", 0, VAULT, 2)]
    morale: Annotated[float, Seen("Morale", 0, FULL, 64)]
    sanity: Annotated[float, Seen("Sanity", 0, FULL, 64)]
    crew: Annotated[float, Seen("Crew members", 0, ROLES, 4)]
    hungry_days: Annotated[float, Seen("Days in a row without enough gruel", 0, MAX_DAYS, 4)]
    levels: Annotated[
        Array[Annotated[float, Seen("Each upgrade's level, in the order of the actions", 0, MAX_LEVEL, 2)]],
        UPGRADES,
    ]
    buffs: Annotated[Array[Annotated[float, Seen("Each role's points in force", 0, MAX_BUFF, 4)]], ROLES]
    curses: Annotated[
        Array[Annotated[float, Seen("Relics cursed with whispers, gloom and leech", 0, VAULT, 1)]], CURSES - 1
    ]


class RouteSeen(Record):
    """The reading of one jump on offer."""

    fuel: Annotated[float, Seen("Fuel that it takes, and days; 0 for no route", 0, MAX_DISTANCE, 2)]
    field: Annotated[float, Seen("Share of its power that the warp field would get")]
    station: Annotated[float, Seen("1 if there is a station")]
    visited: Annotated[float, Seen("1 if the ship has been there")]
    spice: Annotated[float, Seen("Likely price of spice there, over the list price", 0, PLENTY, 1)]
    wants_relic: Annotated[float, Seen("1 if its station desires a relic in the vault")]
    fight: Annotated[float, Seen("Chance of a fight; 0 or 1 with a scanner")]
    trouble: Annotated[float, Seen("Chance of another hazard")]
    boon: Annotated[float, Seen("Chance of a boon")]


class Quote(Record):
    """One good's prices at this market."""

    cost: Annotated[float, Seen("Credits for the next purchase", 0, PLENTY, 128)]
    proceeds: Annotated[float, Seen("Credits from the next sale", 0, PLENTY, 128)]
    dearness: Annotated[float, Seen("Its price here over the list price, less 1", -1, PLENTY, 0.5)]


class MarketSeen(Record):
    """The market's prices, and the shipyard's."""

    goods: Annotated[Array[Quote], GOODS]
    spread: Annotated[float, Seen("The spread", 0, 1, 0.125)]
    repair: Annotated[float, Seen("Credits for the next repair", 0, PLENTY, 32)]
    upgrades: Annotated[
        Array[Annotated[float, Seen("Credits for each upgrade's next level, or 0", 0, PLENTY, 256)]], UPGRADES
    ]


class RelicSeen(Record):
    """A relic on offer or in the vault, with its price here."""

    strength: Annotated[float, Seen("Points of its buff; 0 for an empty place", 0, MAX_LEVEL, 2)]
    buff: Annotated[float, Seen("The number of the role that it buffs", 0, ROLES - 1)]
    cursed: Annotated[float, Seen("1 if it is cursed")]
    price: Annotated[float, Seen("Credits that it costs or fetches here", 0, PLENTY, 256)]
    dearness: Annotated[float, Seen("That over its list price, less 1", -1, 16, 0.5)]
    wanted: Annotated[float, Seen("1 if a station on the routes desires it")]


class DealerSeen(Record):
    """The archeotech dealer's counter."""

    offers: Annotated[Array[RelicSeen], OFFERS]
    vault: Annotated[Array[RelicSeen], VAULT]


class HallSeen(Record):
    """The hiring hall: the crew's skills and the candidates', by role."""

    skills: Annotated[Array[Annotated[float, Seen("Each berth's skill, or 0", 0, MAX_LEVEL, 2)]], ROLES]
    candidates: Annotated[
        Array[Annotated[float, Seen("Each role's candidate's skill, or 0", 0, MAX_LEVEL, 2)]], ROLES
    ]


class StationSeen(Record):
    """A visit to a station. Only the counter that the captain stands at is filled in."""

    actions_left: Annotated[float, Seen("Actions left in this visit", 0, MAX_STATION_ACTIONS, 32)]
    toured: Annotated[float, Seen("1 once every counter has been seen")]
    market: MarketSeen
    dealer: DealerSeen
    hall: HallSeen


class ChoiceSeen(Record):
    """What one choice of an event is expected to bring."""

    odds: Annotated[float, Seen("Chance that it turns out well")]
    worst_hull: Annotated[float, Seen("The most hull that it can cost a whole ship", 0, MAX_HULL, 4)]
    goods: Annotated[Array[Annotated[float, Seen("Mean change in each good", -PLENTY, PLENTY, 8)]], GOODS]
    credits: Annotated[float, Seen("Mean change in credits", -PLENTY, PLENTY, 128)]
    hull: Annotated[float, Seen("Mean change in hull", -PLENTY, PLENTY, 4)]
    morale: Annotated[float, Seen("Mean change in morale", -PLENTY, PLENTY, 16)]
    sanity: Annotated[float, Seen("Mean change in sanity", -PLENTY, PLENTY, 16)]
    days: Annotated[float, Seen("Mean change in days left", -PLENTY, 0, 2)]
    crew: Annotated[float, Seen("Mean change in crew members", -PLENTY, PLENTY, 1)]
    archeotech: Annotated[float, Seen("Mean relics gained", 0, PLENTY, 1)]


class EventSeen(Record):
    """A hazard or a boon that asks for a choice."""

    is_boon: Annotated[float, Seen("1 for a boon, 0 for a hazard")]
    choices: Annotated[Array[ChoiceSeen], CHOICES]


class WeaponSeen(Record):
    """What a hit with one weapon would do to the foe."""

    hull: Annotated[float, Seen("Mean hull that a hit takes off the foe now", 0, 1000, 4)]
    shield: Annotated[float, Seen("Shield integrity that a hit takes off it", 0, FULL, 64)]


class FoeSeen(Record):
    """A foe's condition, and what each side's hits would do."""

    kind: Annotated[Array[Annotated[float, Seen("1 for raider, warship or xenomorph")]], ENEMIES]
    hull: Annotated[float, Seen("Its hull", 0, MAX_HULL, 8)]
    shield: Annotated[float, Seen("Its shield's integrity", 0, FULL)]
    threat: Annotated[float, Seen("Mean hull that its next hit would cost", 0, 50, 2)]
    weapons: Annotated[Array[WeaponSeen], WEAPONS]


class CombatSeen(Record):
    """A fight on the grid."""

    foe: FoeSeen
    escape: Annotated[float, Seen("Chance that fleeing works")]
    cells: Annotated[
        Array[
            Annotated[float, Seen("Chance that the foe is on each cell, from the shots so far", 0, 1, 0.25)]
        ],
        CELLS,
    ]


class Observation(Record):
    """All that the captain sees."""

    phase: Annotated[
        Array[Annotated[float, Seen("1 for chart, market, archeotech, crew, event or combat")]], SCENES
    ]
    status: Status
    routes: Annotated[Array[RouteSeen], ROUTES]
    station: StationSeen
    event: EventSeen
    combat: CombatSeen
