"""A faction's observation: its own affairs, the war, the request before it and each rival."""

from typing import Annotated

from ..core import MAX_SEATS, NOBODY, Array, Record, Seen, hot_rule, rule
from .config import BackstoryConfig
from .rules.powers import (
    allies,
    at_war,
    crowded,
    enemies,
    fleet_limit,
    lead,
    other_side,
    rival_of,
    room,
    share,
)
from .rules.relations import bond
from .rules.requests import next_request
from .rules.war import holding
from .state import (
    BEST,
    FIRST_BAND,
    MAX_FLEET,
    MAX_HEALTH,
    MAX_RESOURCES,
    MAX_SITES,
    MAX_TURNS,
    RIVALS,
    TILES,
    WORST,
    Ending,
    Plea,
    State,
)

_EDGES = 2 * TILES
_ALL_FLEETS = MAX_SEATS * MAX_FLEET
_MOST_HELD = 4


class Rival(Record):
    """What a faction sees of one rival. All 0 for one that has fallen, or for an empty seat."""

    standing: Annotated[float, Seen("1 while it is in the game")]
    relation: Annotated[float, Seen("The pair's relationship", WORST, BEST, 8)]
    share: Annotated[float, Seen("Its share of all strength", 0, 1, 0.5)]
    ships: Annotated[float, Seen("Its ships", 0, MAX_FLEET, 8)]
    border: Annotated[float, Seen("Tile edges shared with it", 0, _EDGES, 64)]
    too_big: Annotated[float, Seen("1 if it has grown too strong")]
    stance: Annotated[float, Seen("1 for an ally in the war, -1 for an enemy", -1, 1)]
    at_war: Annotated[float, Seen("1 if it is at war")]
    trading: Annotated[float, Seen("1 if the pair has a trade route")]
    asking: Annotated[float, Seen("1 if the request to be answered is its own")]


class Front(Record):
    """One side of the faction's war. All 0 in peace."""

    ships: Annotated[float, Seen("Its factions' ships", 0, _ALL_FLEETS, 16)]
    holding: Annotated[float, Seen("Its territory over what it brought to the war", 0, _MOST_HELD, 1)]


class Petition(Record):
    """The request to be answered. All 0 when there is none."""

    aid: Annotated[float, Seen("1 if it is for resources")]
    trade: Annotated[float, Seen("1 if it is for a trade route")]
    battle_aid: Annotated[float, Seen("1 if it is for help in a battle")]
    truce: Annotated[float, Seen("1 if it is for a truce")]
    relation: Annotated[float, Seen("The relationship with the faction that asks", WORST, BEST, 8)]
    share: Annotated[float, Seen("That faction's share of all strength", 0, 1, 0.5)]
    foe_health: Annotated[float, Seen("Health of the pirate or monster to fight", 0, MAX_HEALTH, 16)]


class Observation(Record):
    """What one faction sees. Its `rivals` are the other seats, starting with the next one."""

    answering: Annotated[float, Seen("1 in an answers step, 0 in an orders step")]
    turns_left: Annotated[float, Seen("Turns left after this one", 0, MAX_TURNS, 128)]
    resources: Annotated[float, Seen("Resources", 0, MAX_RESOURCES, 128)]
    ships: Annotated[float, Seen("Ships", 0, MAX_FLEET, 8)]
    fleet_limit: Annotated[float, Seen("The most ships that its docks allow", 0, MAX_FLEET, 8)]
    traders: Annotated[float, Seen("Ships on trade routes", 0, RIVALS, 4)]
    docks: Annotated[float, Seen("Docks", 0, MAX_SITES, 8)]
    cities: Annotated[float, Seen("Cities", 0, MAX_SITES, 8)]
    free_sites: Annotated[float, Seen("Sites in its territory with nothing on them", 0, MAX_SITES, 8)]
    tiles: Annotated[float, Seen("Tiles of territory", 0, TILES, 512)]
    room: Annotated[float, Seen("Edges of its territory on unowned tiles", 0, _EDGES, 64)]
    crowded: Annotated[float, Seen("1 if it has almost no room left")]
    pirate_border: Annotated[float, Seen("Tile edges shared with pirates", 0, _EDGES, 32)]
    share: Annotated[float, Seen("Its share of all strength", 0, 1, 0.5)]
    lead: Annotated[float, Seen("That share, less the strongest rival's", -1, 1, 0.125)]
    too_big: Annotated[float, Seen("1 if it has grown too strong for its rivals' liking")]
    war_turns: Annotated[float, Seen("Turns that the world's war has lasted; 0 if none", 0, MAX_TURNS, 16)]
    at_war: Annotated[float, Seen("1 if it is in that war")]
    leading: Annotated[float, Seen("1 if it leads its side")]
    own_side: Front
    enemy_side: Front
    request: Petition
    rivals: Annotated[Array[Rival], RIVALS]


@rule
def observe(state: State, seat: int, config: BackstoryConfig, seen: Observation) -> None:
    """Fill in `seen` with what the faction in `seat` may know."""
    faction, war = state.powers[seat], state.war
    seen.answering, seen.turns_left = state.answering, config.turns - 1 - state.episode.clock
    seen.resources, seen.ships, seen.traders = faction.resources, faction.ships, faction.traders
    seen.docks, seen.cities, seen.tiles = faction.docks, faction.cities, faction.tiles
    seen.fleet_limit, seen.free_sites = fleet_limit(faction, config), faction.free_sites
    seen.room, seen.crowded = room(state, seat), crowded(state, seat, config)
    seen.share, seen.lead, seen.too_big = share(state, seat), lead(state, seat), faction.too_big
    for band in range(FIRST_BAND, FIRST_BAND + state.bands):
        seen.pirate_border += state.chart.borders[seat, band]
    if war.raging:
        seen.war_turns = state.episode.clock - war.began
    if at_war(state, seat):
        seen.at_war, seen.leading = 1, war.leaders[faction.side] == seat
        _read_front(seen.own_side, state, faction.side)
        _read_front(seen.enemy_side, state, other_side(faction.side))
    asker = _read_request(seen.request, state, seat) if faction.requests > 0 else NOBODY
    for index in range(config.seats - 1):
        rival = rival_of(seat, index, config.seats)
        if state.episode.endings[rival] != Ending.FALLEN:
            _read_rival(seen.rivals[index], state, seat, rival)
            seen.rivals[index].asking = rival == asker


@rule
def _read_front(seen: Front, state: State, side: int) -> None:
    seen.ships, seen.holding = state.war.ships[side], min(holding(state, side), _MOST_HELD)


@rule
def _read_request(seen: Petition, state: State, seat: int) -> int:
    """Fill in the request that the faction answers next. Returns the faction that made it."""
    request = state.requests[next_request(state, seat)]
    seen.aid, seen.trade = request.plea == Plea.AID, request.plea == Plea.TRADE
    seen.battle_aid, seen.truce = request.plea == Plea.BATTLE_AID, request.plea == Plea.TRUCE
    seen.relation, seen.share = bond(state, seat, request.asker).value, share(state, request.asker)
    if request.plea == Plea.BATTLE_AID:
        seen.foe_health = state.ships[request.foe].health
    return request.asker


@hot_rule
def _read_rival(seen: Rival, state: State, seat: int, rival: int) -> None:
    other, pair = state.powers[rival], bond(state, seat, rival)
    seen.standing, seen.relation, seen.trading = 1, pair.value, pair.trading
    seen.share, seen.ships, seen.too_big = share(state, rival), other.ships, other.too_big
    seen.border, seen.at_war = state.chart.borders[seat, rival], at_war(state, rival)
    seen.stance = int(allies(state, seat, rival)) - int(enemies(state, seat, rival))
