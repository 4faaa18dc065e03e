"""What a seat sees. The raider sees the sea, and of the run only its own hull, shield and munitions."""

import math
from typing import Annotated

from ..backstory import BEST, WORST, Effect
from ..core import NOBODY, Array, Record, Seen, hot_rule, rule
from ..core.hexgrid.hexes import hex_distance
from ..core.jit.indexing import flag
from ..sailing.observation import Lookout, Pointer, Sighting
from ..sailing.parts import FAR, in_shadow, locate, look_out, sight_ship
from ..sailing.state import MAX_CREW_POINTS, MAX_SAIL
from ..sectors import observation as sectors
from ..sectors.kinds import CAPTAIN, MAX_SECTORS, ROUTES, WEAPONS, Enemy, Good, Phase
from ..sectors.parts import see_foe, see_run
from .config import VoyageConfig
from .kinds import (
    CLUES_SEEN,
    EFFECTS,
    MAX_FIND,
    MAX_ROUNDS,
    MAX_SHOTS,
    PIRATES,
    PLACES,
    REMAINS,
    SEATS,
    Building,
    Place,
)
from .rules.item_effects import effect_size
from .rules.legal import has_business
from .rules.raid import bears, hit_odds
from .rules.rounds import regained
from .rules.ships import ship_of, systems_of
from .rules.standing import port_is_open, province_here, shortfall
from .rules.waters import mark_of, tile_of
from .state import State


class PlaceSeen(Record):
    """A place on the board, in the order of the `head_for` actions. All 0 if it is not there any more."""

    there: Annotated[float, Seen("1 if the ship can head for it")]
    course: Annotated[float, Seen("1 if it is the lookout's mark")]
    distance: Annotated[float, Seen("Tiles to it, as the crow flies", 0, FAR, 8)]


class DuelSeen(Record):
    """The other ship, while a raider is on the board."""

    foe: sectors.FoeSeen
    at: Sighting
    heading: Pointer
    sail: Annotated[float, Seen("Its sail level", 0, MAX_SAIL)]
    exposed: Annotated[float, Seen("Its weapons that bear on this ship", 0, WEAPONS, 2)]
    aim: Annotated[float, Seen("Chance that a shot from here hits")]
    shots: Annotated[float, Seen("Shots left in this round", 0, MAX_SHOTS, 2)]
    rounds_left: Annotated[float, Seen("Rounds until the raider breaks off", 0, MAX_ROUNDS, 16)]


class SeaSeen(Record):
    """The sea: Sailing's lookout, the places on the board, and any other ship."""

    role: Annotated[Array[Annotated[float, Seen("1 for the captain at sea, or for the raider")]], SEATS]
    ship: Lookout
    regained: Annotated[float, Seen("CP that the round's end gives back", 0, MAX_CREW_POINTS, 4)]
    watch: Annotated[float, Seen("Share of the day that has been sailed")]
    xenomorph: Annotated[float, Seen("1 if the hazard on the board is a xenomorph")]
    places: Annotated[Array[PlaceSeen], PLACES]
    duel: DuelSeen


class LeadSeen(Record):
    """What the history and the clues add to one route."""

    city: Annotated[float, Seen("1 if the route's station is a friendly city")]
    closed: Annotated[float, Seen("1 if it has an unfriendly port")]
    finds: Annotated[float, Seen("Credits in the known finds there", 0, REMAINS * MAX_FIND, 512)]
    lure: Annotated[
        float, Seen("The best known find's credits, halved for each sector from there", 0, MAX_FIND, 512)
    ]


class ClueSeen(Record):
    """A find that the captain knows of."""

    worth: Annotated[float, Seen("Credits in one of the nearest known finds, or 0", 0, MAX_FIND, 512)]
    carries: Annotated[float, Seen("1 more than the number of its item's effect, or 0", 0, EFFECTS)]
    distance: Annotated[float, Seen("Parsecs to it", 0, sectors.MAX_DISTANCE, 32)]


class RealmSeen(Record):
    """What the captain knows of the world: standing, clues and items."""

    standing: Annotated[float, Seen("Standing with this sector's owner", WORST, BEST, 8)]
    city: Annotated[float, Seen("1 if this sector's port is a city")]
    amends: Annotated[float, Seen("Times to make amends before this faction's port opens", 0, MAX_ROUNDS, 1)]
    heard_all: Annotated[float, Seen("1 once no city has more to tell")]
    clue_count: Annotated[float, Seen("Known finds", 0, REMAINS * MAX_SECTORS, 4)]
    clues: Annotated[Array[ClueSeen], CLUES_SEEN]
    leads: Annotated[Array[LeadSeen], ROUTES]
    powers: Annotated[Array[Annotated[float, Seen("1 for each item's effect that is in force")]], EFFECTS]
    least_speed: Annotated[float, Seen("The trident's speed, or 0", 0, 100, 4)]


class Observation(Record):
    """All that a seat sees."""

    run: sectors.Observation
    sea: SeaSeen
    realm: RealmSeen


@rule
def observe(state: State, seat: int, config: VoyageConfig, seen: Observation) -> None:
    """Fill in a seat's observation, which arrives zeroed."""
    if seat == CAPTAIN:
        see_run(seen.run, state.run, config)
        _see_realm(seen.realm, state, config)
    elif state.raider.present:
        status, raider = seen.run.status, state.raider
        status.hull, status.shield = raider.ship.defences.hull, raider.ship.defences.shield
        status.stock[Good.MUNITIONS] = raider.hold.stock[Good.MUNITIONS]
    if state.run.phase == Phase.UNDERWAY and (seat == CAPTAIN or state.raider.present):
        _see_sea(seen.sea, state, seat, config)


@hot_rule
def _see_sea(seen: SeaSeen, state: State, seat: int, config: VoyageConfig) -> None:
    sea, rules = state.sea, config.sailing
    ship = ship_of(state, seat)
    seen.role[seat], seen.watch = 1, sea.watch / rules.rounds_per_day
    seen.regained = min(regained(state, seat, config), MAX_CREW_POINTS)
    seen.xenomorph = flag(state.run.encounter.hazard == Enemy.XENOMORPH)
    look_out(seen.ship, ship, state.board, sea.wind, mark_of(sea, seat), 1, rules.crew, rules.wind)
    seen.places[sea.orders[seat].course].course = 1
    for place in range(PLACES):
        if has_business(state, seat, place):
            shown = seen.places[place]
            shown.there, shown.distance = 1, hex_distance(ship.tile, tile_of(state, seat, place))
    if state.raider.present:
        seen.ship.shadowed = in_shadow(ship.tile, sea.wind.direction, state.board.tiles, rules.wind)
        sight_ship(seen.ship, ship, tile_of(state, seat, Place.FOE))
        _see_duel(seen.duel, state, seat, config)


@rule
def _see_duel(seen: DuelSeen, state: State, seat: int, config: VoyageConfig) -> None:
    """To both seats, `kind` and `threat` are those of the raider."""
    orders, ship, other = state.sea.orders[seat], ship_of(state, seat), ship_of(state, 1 - seat)
    see_foe(seen.foe, state.raider.enemy, other, systems_of(state, seat), config)
    locate(seen.at, seen.heading, ship, other)
    seen.sail, seen.aim = other.sail, hit_odds(state, seat, config)
    seen.shots, seen.rounds_left = config.guns.shots - orders.shots, state.raider.rounds_left
    for weapon in range(WEAPONS):
        seen.exposed += bears(other, ship.tile, weapon, config)


@hot_rule
def _see_realm(seen: RealmSeen, state: State, config: VoyageConfig) -> None:
    logbook, province, rules = state.logbook, province_here(state), config.standing
    if province.owner != NOBODY:
        standing = state.realm.standing[int(province.owner)]
        seen.standing, seen.city = standing, flag(province.building == Building.CITY)
        if province.building != Building.NONE and province.owner != PIRATES and not port_is_open(state):
            wanted = shortfall(state.realm, province.owner, config)
            seen.amends = min(math.ceil(wanted / max(rules.amends, 1e-9)), MAX_ROUNDS)
    seen.heard_all, seen.clue_count = flag(logbook.heard_all), logbook.clue_count
    for index in range(min(logbook.clue_count, CLUES_SEEN)):
        clue, shown = logbook.clues[index], seen.clues[index]
        shown.worth, shown.distance = clue.worth, clue.distance
        shown.carries = 0 if clue.carries == NOBODY else state.realm.effects[clue.carries] + 1
    for place in range(state.run.chart.count):
        lead, route = logbook.leads[place], seen.leads[place]
        route.city, route.closed = flag(lead.city), flag(lead.closed)
        route.finds, route.lure = lead.finds, lead.lure
    for effect in range(EFFECTS):
        seen.powers[effect] = flag(logbook.powers[effect] > 0)
    seen.least_speed = effect_size(state, Effect.SPEED)
