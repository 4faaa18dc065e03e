"""Raiders and warships on the board: their coming and going, and gunnery between the two seats."""

import math

from ...core import NOBODY, Log, Stream, clear, emit, end_seat, happens, hot_rule, rule
from ...core.hexgrid.hexes import STEPS, ahead_and_left, direction_to, hex_distance
from ...sailing.parts import launch
from ...sailing.state import Tile
from ...sectors.kinds import (
    CAPTAIN,
    MAX_HULL,
    WEAPONS,
    Ending,
    Enemy,
    Good,
    Happening,
    Shot,
)
from ...sectors.parts import arm_foe, captain_fires, foe_fires, loaded, randomise_ship, win_salvage
from ...sectors.state import Run
from ..config import VoyageConfig
from ..kinds import RAIDER, Arc, Deed, Outcome, Place
from ..state import Hull, State
from .item_effects import emit_parry
from .ships import hold_of, ship_of
from .standing import change_standing
from .waters import follow_course, forget_chases, remove_place

_ARC_SLOPE = math.tan(math.radians(30)) + 1e-6
_WARSHIP_ODDS = 0.4


@rule
def raider_appears(state: State, config: VoyageConfig, log: Log) -> None:
    """Launch the ship that is this sector's hazard, bound for the captain."""
    raider, sea, encounter = state.raider, state.sea, state.run.encounter
    clear(raider)
    raider.present, raider.enemy, raider.rounds_left = True, encounter.hazard, config.raid.rounds
    arm_foe(raider.ship, raider.enemy, config)
    raider.hold.stock[Good.MUNITIONS] = config.raid.munitions
    orders, prey = sea.orders[RAIDER], ship_of(state, CAPTAIN).tile
    tile = sea.hazard_tile if sea.hazard_tile != prey else prey + STEPS[0]
    launch(raider.ship.defences, state.board.tiles, tile, direction_to(tile, prey), config.sailing.crew)
    orders.course, orders.course_set, orders.shots = Place.FOE, False, 0
    sea.marks[Place.HAZARD], sea.marks[Place.FOE], encounter.hazard = NOBODY, 0, NOBODY
    forget_chases(state)
    follow_course(state, RAIDER)
    emit(log, Happening.HAZARD_MET, who=CAPTAIN, subject=raider.enemy)


@rule
def stage_encounter(run: Run, chance: Stream, config: VoyageConfig) -> None:
    """Set up an episode that is one encounter: a captain in any condition, and a ship to meet it."""
    run.encounter.hazard = Enemy.WARSHIP if happens(chance, _WARSHIP_ODDS) else Enemy.RAIDER
    randomise_ship(run.ship, run.hold, chance, config)


@hot_rule
def arc_of(ship: Hull, tile: int) -> int:
    """The `Arc` of a ship that a tile lies in."""
    ahead, left = ahead_and_left(ship.tile, ship.heading, tile)
    if abs(left) > abs(ahead) * _ARC_SLOPE:
        return Arc.SIDES
    return Arc.BOW if ahead > 0 else Arc.STERN


@rule
def bears(ship: Hull, tile: int, weapon: int, config: VoyageConfig) -> bool:
    """Whether a tile is within a weapon's arcs and range."""
    gun = config.guns.fitted[weapon]
    if hex_distance(ship.tile, tile) > gun.reach:
        return False
    arc = arc_of(ship, tile)
    return gun.bow if arc == Arc.BOW else gun.sides if arc == Arc.SIDES else gun.stern


@rule
def can_shoot(state: State, seat: int, weapon: int, config: VoyageConfig) -> bool:
    """Whether a seat can fire a weapon: it has the CP, a shot and the munitions, and the weapon bears."""
    ship, target = ship_of(state, seat), ship_of(state, 1 - seat).tile
    manned = ship.crew_points >= config.guns.price and state.sea.orders[seat].shots < config.guns.shots
    return (
        manned
        and loaded(hold_of(state, seat), weapon, config.weapons)
        and bears(ship, target, weapon, config)
    )


@hot_rule
def tiles_apart(state: State) -> int:
    """The distance between the two ships."""
    return hex_distance(ship_of(state, CAPTAIN).tile, ship_of(state, RAIDER).tile)


@hot_rule
def hit_odds(state: State, seat: int, config: VoyageConfig) -> float:
    """The chance that a seat's shot hits, which falls with the distance."""
    raiders = config.combat.enemies[state.raider.enemy].aim + config.raid.steadiness
    aim = config.guns.aim if seat == CAPTAIN else raiders
    return min(max(aim - config.guns.falloff * (tiles_apart(state) - 1), 0.0), 1.0)


@rule
def shoot(state: State, seat: int, weapon: int, config: VoyageConfig, log: Log) -> None:
    """Fire at the other ship. A miss is a near one, so an explosive still does its splash."""
    run, raider, target, dice = state.run, state.raider, ship_of(state, 1 - seat), state.chance.dice
    ship_of(state, seat).crew_points -= config.guns.price
    state.sea.orders[seat].shots += 1
    hit = happens(dice, hit_odds(state, seat, config))
    shot, hull = Shot.HIT if hit else Shot.NEAR, target.hull
    if seat == CAPTAIN:
        blow = _fire_at_raider(state, weapon, shot, config, log)
        state.tally.raider_losses += hull - target.hull
    else:
        blow = foe_fires(run, raider.enemy, raider.ship, raider.hold, weapon, shot, dice, config)
        state.tally.raider_damage += hull - target.hull
    emit(log, Deed.SHOT, who=seat, subject=weapon, detail=int(hit), amount=float(blow))
    if hit and seat == RAIDER:
        _plunder(state, config, log)
    emit_parry(target, blow, log)


@rule
def _fire_at_raider(state: State, weapon: int, shot: int, config: VoyageConfig, log: Log) -> int:
    """The captain's shot. Returns the blow."""
    raider, target, in_reach = state.raider, ship_of(state, RAIDER), 0
    if not raider.fired_on:
        emit(log, Happening.HAZARD_FACED, who=CAPTAIN, subject=raider.enemy)
    raider.fired_on = True
    for other in range(WEAPONS):
        in_reach |= int(bears(ship_of(state, CAPTAIN), target.tile, other, config)) << other
    blow = captain_fires(state.run, target, weapon, shot, in_reach, state.chance.dice, config, log)
    emit(log, Happening.FIRED, who=CAPTAIN, subject=weapon)
    return blow


@rule
def _plunder(state: State, config: VoyageConfig, log: Log) -> None:
    """A hit from alongside takes some credits, and one that sinks the captain wins them all."""
    hold = state.run.hold
    taken = min(config.raid.plunder, hold.credits) if tiles_apart(state) == 1 else 0
    hold.credits -= taken
    state.tally.raider_loot += taken + (hold.credits if state.run.ship.defences.hull == 0 else 0)
    if taken > 0:
        emit(log, Deed.PLUNDERED, who=CAPTAIN, amount=float(taken))


@rule
def raider_leaves(state: State, config: VoyageConfig, log: Log) -> None:
    """Take off a raider that has sunk or broken off. One that was never fired on leaves no salvage."""
    raider, sunk = state.raider, state.raider.ship.defences.hull == 0
    raider.present = False
    state.board.tiles[ship_of(state, RAIDER).tile] = Tile.WATER
    remove_place(state, Place.FOE)
    if sunk and raider.fired_on:
        win_salvage(state.run, raider.enemy, config, log)
        standing = config.standing
        change_standing(
            state,
            standing.raider_sunk if raider.enemy == Enemy.RAIDER else -standing.warship_sunk,
            config,
            log,
        )
    else:
        emit(log, Deed.FOE_LEFT, who=CAPTAIN, subject=raider.enemy, detail=int(sunk))


@rule
def end_encounter(state: State, captain_left: bool, config: VoyageConfig) -> None:
    """End an episode that is one encounter, once the raider is off the board."""
    captain, raider = Outcome.VICTORIOUS, Outcome.WITHDREW
    if captain_left:
        driven_off = state.tally.raider_damage >= config.raid.rout
        captain, raider = Outcome.WITHDREW, Outcome.VICTORIOUS if driven_off else Outcome.STANDOFF
    elif state.raider.ship.defences.hull == 0:
        raider = Ending.DESTROYED
    elif state.raider.rounds_left == 0:
        captain = raider = Outcome.STANDOFF
    end_seat(state.episode, CAPTAIN, captain, captain == Outcome.VICTORIOUS)
    end_seat(state.episode, RAIDER, raider, raider == Outcome.VICTORIOUS)


@hot_rule
def raider_score(state: State, config: VoyageConfig) -> float:
    """The raider's score: damage and loot, less its own losses."""
    tally, raid = state.tally, config.raid
    hull = tally.raider_damage - raid.losses * tally.raider_losses
    return hull / MAX_HULL + tally.raider_loot / raid.loot_unit
