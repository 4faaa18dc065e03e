"""What the captain and the raider cannot see, and how it is drawn anew for a planner."""

from ...backstory import BEST, WORST
from ...core import (
    NO_ACTION,
    NOBODY,
    Hidden,
    Stream,
    below,
    between,
    clear,
    copy_into,
    happens,
    owned,
    rule,
    scratch,
    uniform,
)
from ...sectors.kinds import CAPTAIN, Enemy, Phase
from ...sectors.parts import HIDDEN_IN_A_RUN, fit_to_sighting, lay_galaxy, net_worth, resample_run, start_run
from ..config import VoyageConfig
from ..kinds import ITEMS, MAX_FIND, PIRATES, RAIDER, REMAINS, Building, Place, Remains
from ..state import Hull, Realm, State
from .raid import stage_encounter
from .routes import replot
from .standing import open_ports
from .waters import FIRST_CHASE, follow_course, on_board

# What a planner assumes of a sector, from pooled worlds under the default rules.
_FIND_ODDS, _RUMOUR_ODDS = (0.5, 0.1), (0.2, 1.0)  # By Remains: of a find, and that such a one has a clue.
_NEIGHBOURS_ODDS = 0.2  # That it goes with the sector before it, rather than to any faction.
_LAIR_ODDS, _PIRATE_ODDS = 0.05, 0.15  # That pirates own it, and that they prowl in a faction's.
_PORT_ODDS, _CITY_ODDS = 0.67, 0.6  # Of a port, and that it is a city.


def _charted(state: State, seat: int, sector: int) -> bool:
    return state.run.galaxy.sectors[sector].charted


def _known(state: State, seat: int, sector: int, kind: int) -> bool:
    return state.realm.provinces[sector].finds[kind].known


def _captain(state: State, seat: int, *_: int) -> bool:
    return seat == CAPTAIN


def _afloat(state: State, seat: int, *_: int) -> bool:
    return seat == CAPTAIN or state.raider.present


def _in_sight(state: State, seat: int, place: int) -> bool:
    return seat == CAPTAIN or place in (Place.JUMP_POINT, Place.FOE)


def _paths(record: str, fields: str) -> list[str]:
    return [f"{record}.{field}" for field in fields.split()]


HIDDEN = (
    *HIDDEN_IN_A_RUN,
    Hidden("realm.seed"),  # The whole world can be rebuilt from it.
    Hidden(*_paths("realm.provinces", "owner building pirates"), unless=_charted),
    Hidden(*_paths("realm.provinces.finds", "worth carries rumoured"), unless=_known),
    Hidden("run.encounter.hazard", unless=lambda state, _: state.run.encounter.hazard == Enemy.XENOMORPH),
    Hidden("sea.orders.course", "sea.orders.course_set", "episode.last_actions", unless=owned),
    # A raider sees the water and the two ships on it, and only while it is there.
    Hidden(
        *_paths("run", "worth hold crew vault port chart encounter galaxy fight tally"),
        *_paths("run.ship", "charge modifiers levels buffs curses defences.armour"),
        *_paths("realm", "home standing provinces"),
        *_paths("tally", "rounds collisions clues finds salvaged items"),
        *("logbook", "board.mark_count"),
        unless=_captain,
    ),
    Hidden("sea.marks", unless=_in_sight),
    Hidden("run.phase", "run.ship.defences", "sea", "board", unless=_afloat),
)


@rule
def resample(state: State, seat: int, config: VoyageConfig) -> None:
    """Draw anew all that a seat cannot see. For the raider, that is nearly the whole run."""
    chance, other = state.chance.map, 1 - seat
    if seat == CAPTAIN:
        _redraw_run(state, config)
    else:
        _forget_places(state)
        _make_up_a_run(state, config)
    state.realm.seed, state.episode.last_actions[other] = 0, NO_ACTION
    _redraw_provinces(state, chance)
    _redraw_finds(state, chance, config)
    open_ports(state, config)
    if seat == RAIDER:
        replot(state, config)
    orders = state.sea.orders[other]
    orders.course, orders.course_set = Place.FOE if other == RAIDER else Place.JUMP_POINT, False
    if state.raider.present:
        state.board.marks[FIRST_CHASE + other] = NOBODY
        follow_course(state, other)


@rule
def _redraw_run(state: State, config: VoyageConfig) -> None:
    """A boon or a hazard on the board does not show what it is, unless it is a xenomorph."""
    encounter, hazard_ahead = state.run.encounter, on_board(state.sea, Place.HAZARD)
    if not hazard_ahead:
        encounter.hazard = NOBODY
    event_ahead = hazard_ahead and encounter.hazard != Enemy.XENOMORPH
    resample_run(state.run, on_board(state.sea, Place.BOON), event_ahead, state.chance, config)


@rule
def _redraw_provinces(state: State, chance: Stream) -> None:
    realm, factions = state.realm, 1
    for faction in range(PIRATES):
        factions = faction + 1 if realm.standing[faction] != 0 else factions
    for index in range(state.run.galaxy.count):
        province = realm.provinces[index]
        if not state.run.galaxy.sectors[index].charted:
            province.owner = PIRATES if happens(chance, _LAIR_ODDS) else below(chance, factions)
            if index > 0 and realm.provinces[index - 1].owner != NOBODY and happens(chance, _NEIGHBOURS_ODDS):
                province.owner = realm.provinces[index - 1].owner
            province.pirates = province.owner == PIRATES or happens(chance, _PIRATE_ODDS)
            port = Building.CITY if happens(chance, _CITY_ODDS) else Building.DOCK
            province.building = port if happens(chance, _PORT_ODDS) else Building.NONE


@rule
def _redraw_finds(state: State, chance: Stream, config: VoyageConfig) -> None:
    finds = config.finds
    for sector in range(state.run.galaxy.count):
        for kind in range(REMAINS):
            find = state.realm.provinces[sector].finds[kind]
            if find.known:
                continue
            clear(find)
            there, rumoured = happens(chance, _FIND_ODDS[kind]), happens(chance, _RUMOUR_ODDS[kind])
            if there and not (rumoured and state.logbook.heard_all):
                find.rumoured, find.carries, find.worth = rumoured, NOBODY, finds.wreck
                if kind == Remains.TREASURE:
                    find.worth = min(between(chance, finds.treasure, 2 * finds.treasure), MAX_FIND)
                elif rumoured:
                    find.worth, find.carries = finds.item_wreck, below(chance, ITEMS)


@rule
def _forget_places(state: State) -> None:
    """Of the places on the board, a raider sees only the jump point, which is the first mark."""
    sea, board = state.sea, state.board
    if state.raider.present:
        board.mark_count = 1
        for mark in range(1, FIRST_CHASE + RAIDER):
            board.marks[mark] = 0
            clear(board.charts[mark])
    else:
        clear(sea)
        clear(board)
        sea.marks[Place.FOE] = NOBODY
    sea.marks[Place.STATION : Place.FOE] = NOBODY


@rule
def _make_up_a_run(state: State, config: VoyageConfig) -> None:
    """A captain such as a generated encounter has. With no raider on the board, it is about to jump."""
    run, chance, tally, seen = state.run, state.chance.map, state.tally, scratch(Hull)
    phase, day, ending = run.phase, run.day, run.ending
    copy_into(seen, run.ship.defences)
    clear(run)
    clear(state.logbook)
    tally.rounds = tally.collisions = tally.clues = 0
    tally.finds = tally.salvaged = tally.items = 0
    lay_galaxy(run.galaxy, chance, config)
    _make_up_a_realm(state.realm, run.galaxy.here, chance)
    run.galaxy.sectors[run.galaxy.here].charted = True
    start_run(run, state.chance, config)
    stage_encounter(run, chance, config)
    run.phase, run.day, run.ending = Phase.CHART, day, ending
    run.encounter.hazard = run.encounter.boon = run.encounter.foreseen = NOBODY
    if config.raid.alone:
        run.hold.credits = max(config.run.credits - tally.raider_loot, 0)
    else:
        run.hold.credits = between(chance, 0, config.run.credits + config.run.target * day // config.run.days)
    if state.raider.present:
        fit_to_sighting(run, seen, phase, chance, config)
    run.worth = net_worth(run, config)


@rule
def _make_up_a_realm(realm: Realm, home: int, chance: Stream) -> None:
    """The captain's faction, which has a city at home, and one other."""
    for province in realm.provinces:
        clear(province)
    realm.home, realm.provinces[home].building = home, Building.CITY
    realm.standing[:] = 0.0
    realm.standing[0], realm.standing[PIRATES] = BEST, WORST
    realm.standing[1] = WORST + (BEST - WORST) * uniform(chance)
