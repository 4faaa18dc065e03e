"""What a ship at war does each turn: scan, claim, attack, move."""

from typing import Annotated

from ...core import NOBODY, Array, Log, Record, between, rule, scratch, uniform
from ..config import BackstoryConfig
from ..happenings import Why
from ..ranges import first_from, first_of, in_range, owned_in_range, take_first
from ..state import POWERS, TILES, Ship, State
from .battle import attack, find_foe
from .fleet import free_in_range, move
from .grid import around, squared_distance, tiles_in_range
from .powers import enemies, is_band
from .territory import emit_capture, take_tiles


class Survey(Record):
    """What a ship at war found in its range. Each set has one bit a tile, by its place in the spiral."""

    foreign: int  # Tiles that were not its own.
    enemy: int  # Those among them that were an enemy's.
    owners: Annotated[Array[bool], POWERS]  # The enemies that it found tiles of.


@rule
def war_turn(state: State, slot: int, config: BackstoryConfig, log: Log) -> None:
    """Play the turn of a ship at war: scan, claim enemy tiles, attack, and move unless a foe survives."""
    ship, survey = state.ships[slot], scratch(Survey)
    scan(state, ship, survey, config)
    if survey.enemy != 0:
        _claim(state, ship, survey, config, log)
    foe = find_foe(state, ship, config)
    if foe != NOBODY and not attack(state, slot, foe, config, log):
        return
    free = free_in_range(state.chart, ship.tile, config.ships.reach)
    onward = _farthest(state, ship, free & survey.enemy)
    if onward == NOBODY:
        onward = _edge_tile(state, ship, free, survey, config.ships.reach)
    move(state, slot, onward)


@rule
def scan(state: State, ship: Ship, survey: Survey, config: BackstoryConfig) -> None:
    """Note in `survey` which tiles in range are not the ship's own, and which of those are an enemy's."""
    chart, reach = state.chart, config.ships.reach
    survey.foreign = unseen = in_range(reach) & ~owned_in_range(chart, ship.owner, ship.tile, reach)
    while unseen:
        owner = int(chart.owner[around(chart, ship.tile, first_of(unseen))])
        theirs = owned_in_range(chart, owner, ship.tile, reach)
        unseen &= ~theirs
        # Pirates take nothing from each other, even across a war.
        if enemies(state, ship.owner, owner) and not (is_band(owner) and is_band(ship.owner)):
            survey.enemy |= theirs
            survey.owners[owner] = True


@rule
def _claim(state: State, ship: Ship, survey: Survey, config: BackstoryConfig, log: Log) -> None:
    """Take the enemies' tiles in range, with the ports on them. Pirates stop at their largest size."""
    own = state.powers[ship.owner]
    for place in range(POWERS):
        enemy = state.turn_order[place] if place < config.seats else place
        if survey.owners[enemy]:
            most = config.pirates.most_tiles - own.tiles if is_band(ship.owner) else TILES
            taken = take_tiles(state, ship.owner, enemy, ship.tile, config.ships.reach, most, joined=False)
            emit_capture(state, ship.owner, enemy, ship.tile, taken, Why.WAR, own.joined_war, config, log)


@rule
def _farthest(state: State, ship: Ship, places: int) -> int:
    """The farthest of `places`, with ties drawn by lot, or NOBODY."""
    best, farthest = NOBODY, 0.0
    while places:
        index, places = take_first(places)
        tile = around(state.chart, ship.tile, index)
        flight = squared_distance(state.chart, ship.tile, tile) + uniform(state.chance.dice)
        if flight > farthest:
            best, farthest = tile, flight
    return best


@rule
def _edge_tile(state: State, ship: Ship, free: int, survey: Survey, reach: int) -> int:
    """A random free tile at the edge of its range: one that it noted as a place to go, if there is any."""
    start = between(state.chance.dice, tiles_in_range(reach - 1), tiles_in_range(reach) - 1)
    edge = free & ~in_range(reach - 1)
    places = edge & survey.foreign if edge & survey.foreign else edge
    return around(state.chart, ship.tile, first_from(places, start)) if places else NOBODY
