"""Raiders and warships on the board: their coming and going, and gunnery between the two seats."""

import math

from ...core import NOBODY, Log, Stream, below, between, clear, emit, end_seat, happens, hot_rule, rule
from ...core.hexgrid.hexes import STEPS, ahead_and_left, direction_to, hex_distance
from ...sailing.rules.ship import launch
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
    Upgrade,
    Weapon,
    note,
)
from ...sectors.rules.combat import muster, terrify
from ...sectors.rules.damage import discharge, loaded
from ...sectors.rules.run import win_salvage
from ...sectors.rules.ship import refit, stow
from ...sectors.state import Run
from ..config import VoyageConfig
from ..kinds import RAIDER, Arc, Deed, Outcome, Place
from ..state import Hull, State
from .item_effects import note_parry
from .ships import arms_of, hold_of, ship_of
from .standing import sway
from .waters import follow_course, forget_chases, strike_off

_ARC_SLOPE = math.tan(math.radians(30)) + 1e-6
_MOST_MIGHT = 10.0  # Keeps damage within the observation's range.
_WARSHIP_ODDS = 0.4
_MOST_MUNITIONS = 12  # More than a run starts with, in a generated encounter.


@rule
def appear(state: State, config: VoyageConfig, log: Log) -> None:
    """The sector's hazard is a ship. It has the captain's weapons, scaled to its `hull_damage`."""
    raider, sea, encounter = state.raider, state.sea, state.run.encounter
    clear(raider)
    raider.present, raider.enemy, raider.rounds_left = True, encounter.hazard, config.raid.rounds
    muster(raider.arms.defences, raider.enemy, config.combat)
    plasma = max(config.weapons.fitted[Weapon.PLASMA].hull, 1.0)
    raider.arms.might = min(config.combat.enemies[raider.enemy].hull_damage / plasma, _MOST_MIGHT) - 1
    raider.hold.stock[Good.MUNITIONS] = config.raid.munitions
    vessel, prey = sea.vessels[RAIDER], ship_of(state, CAPTAIN).tile
    tile = sea.hazard_tile if sea.hazard_tile != prey else prey + STEPS[0]
    launch(raider.arms.defences, state.board.tiles, tile, direction_to(tile, prey), config.sailing.crew)
    vessel.course, vessel.course_set, vessel.shots = Place.FOE, False, 0
    sea.marks[Place.HAZARD], sea.marks[Place.FOE], encounter.hazard = NOBODY, 0, NOBODY
    forget_chases(state)
    follow_course(state, RAIDER)
    note(log, Happening.HAZARD_MET, raider.enemy, NOBODY, 0.0)


@rule
def stage_encounter(run: Run, chance: Stream, config: VoyageConfig) -> None:
    """For an episode that is one encounter: a captain in any condition, and a ship to meet it."""
    run.encounter.hazard = Enemy.WARSHIP if happens(chance, _WARSHIP_ODDS) else Enemy.RAIDER
    run.ship.defences.hull = between(chance, (config.ship.hull + 1) // 2, config.ship.hull)
    stow(run.hold, Good.MUNITIONS, below(chance, _MOST_MUNITIONS))
    for part in range(Upgrade.SHIELD + 1):
        run.ship.levels[part] = min(below(chance, 2), config.upgrades.parts[part].levels)
    refit(run.ship, run.hold, config.ship)


@hot_rule
def arc_of(ship: Hull, tile: int) -> int:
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
    ship, target = ship_of(state, seat), ship_of(state, 1 - seat).tile
    manned = ship.crew_points >= config.guns.price and state.sea.vessels[seat].shots < config.guns.shots
    return (
        manned
        and loaded(hold_of(state, seat), weapon, config.weapons)
        and bears(ship, target, weapon, config)
    )


@hot_rule
def gap(state: State) -> int:
    return hex_distance(ship_of(state, CAPTAIN).tile, ship_of(state, RAIDER).tile)


@hot_rule
def hit_odds(state: State, seat: int, config: VoyageConfig) -> float:
    raiders = config.combat.enemies[state.raider.enemy].aim + config.raid.steadiness
    aim = config.guns.aim if seat == CAPTAIN else raiders
    return min(max(aim - config.guns.falloff * (gap(state) - 1), 0.0), 1.0)


@rule
def shoot(state: State, seat: int, weapon: int, config: VoyageConfig, log: Log) -> None:
    """A miss is a near one, so an explosive still does its splash."""
    target, dice = ship_of(state, 1 - seat), state.chance.dice
    if seat == CAPTAIN:
        _note_choice(state, weapon, config, log)
    ship_of(state, seat).crew_points -= config.guns.price
    state.sea.vessels[seat].shots += 1
    hit = happens(dice, hit_odds(state, seat, config))
    shot, hull = Shot.HIT if hit else Shot.NEAR, target.hull
    blow = discharge(
        arms_of(state, seat), hold_of(state, seat), weapon, shot, target, target.armour, dice, config
    )
    emit(log, Deed.SHOT, seat, NOBODY, NOBODY, weapon, int(hit), float(blow))
    if seat == CAPTAIN:
        state.raider.blooded = True
        state.exploits.raider_losses += hull - target.hull
    else:
        state.exploits.raider_damage += hull - target.hull
        if hit:
            terrify(state.run.crew, config.combat.enemies[state.raider.enemy])
            _plunder(state, config, log)
    note_parry(target, blow, log)


@rule
def _note_choice(state: State, weapon: int, config: VoyageConfig, log: Log) -> None:
    if not state.raider.blooded:
        note(log, Happening.HAZARD_FACED, state.raider.enemy, NOBODY, 0.0)
    for other in range(WEAPONS):
        if can_shoot(state, CAPTAIN, other, config):
            note(log, Happening.WEAPON_READY, other, NOBODY, 0.0)
    note(log, Happening.FIRED, weapon, NOBODY, 0.0)


@rule
def _plunder(state: State, config: VoyageConfig, log: Log) -> None:
    """A hit from alongside takes some credits, and one that sinks the captain wins them all."""
    hold = state.run.hold
    taken = min(config.raid.plunder, hold.credits) if gap(state) == 1 else 0
    hold.credits -= taken
    state.exploits.raider_loot += taken + (hold.credits if state.run.ship.defences.hull == 0 else 0)
    if taken > 0:
        note(log, Deed.PLUNDERED, NOBODY, NOBODY, float(taken))


@rule
def leave(state: State, config: VoyageConfig, log: Log) -> None:
    """The raider sinks or breaks off. One that the captain never fired on leaves no salvage."""
    raider, sunk = state.raider, state.raider.arms.defences.hull == 0
    raider.present = False
    state.board.tiles[ship_of(state, RAIDER).tile] = Tile.WATER
    strike_off(state, Place.FOE)
    if sunk and raider.blooded:
        win_salvage(state.run, raider.enemy, config, log)
        standing = config.standing
        sway(
            state,
            standing.raider_sunk if raider.enemy == Enemy.RAIDER else -standing.warship_sunk,
            config,
            log,
        )
    else:
        note(log, Deed.FOE_LEFT, raider.enemy, int(sunk), 0.0)


@rule
def end_encounter(state: State, captain_left: bool, config: VoyageConfig) -> None:
    """For an episode that is one encounter, once the raider is off the board."""
    captain, raider = Outcome.VICTORIOUS, Outcome.WITHDREW
    if captain_left:
        driven_off = state.exploits.raider_damage >= config.raid.rout
        captain, raider = Outcome.WITHDREW, Outcome.VICTORIOUS if driven_off else Outcome.STANDOFF
    elif state.raider.arms.defences.hull == 0:
        raider = Ending.DESTROYED
    elif state.raider.rounds_left == 0:
        captain = raider = Outcome.STANDOFF
    end_seat(state.episode, CAPTAIN, captain, captain == Outcome.VICTORIOUS)
    end_seat(state.episode, RAIDER, raider, raider == Outcome.VICTORIOUS)


@hot_rule
def raider_score(state: State, config: VoyageConfig) -> float:
    """Damage and loot, less losses."""
    exploits, raid = state.exploits, config.raid
    hull = exploits.raider_damage - raid.losses * exploits.raider_losses
    return hull / MAX_HULL + exploits.raider_loot / raid.loot_unit
