"""Battles: whom a ship fires on, what a shot does, and what a sinking costs."""

from ...core import NOBODY, Log, between, emit, happens, rule
from ..config import BackstoryConfig
from ..happenings import Happening, Why
from ..ranges import CENTRE, ships_in_range, take_first
from ..state import MONSTERS, Ship, State
from .fleet import remove, send_on_errand
from .grid import around, distance, tiles_in_range
from .powers import allies, at_war, earn, enemies, is_band, is_faction, pay
from .requests import call_for_help
from .trade import end_route


@rule
def in_large_battle(state: State, ship: Ship, config: BackstoryConfig) -> bool:
    """Whether a ship has `pirates.large_battle` or more ships at war in range, itself included."""
    chart, count = state.chart, 0
    for index in range(tiles_in_range(config.ships.reach)):
        slot = chart.ship[around(chart, ship.tile, index)]
        count += slot != NOBODY and at_war(state, state.ships[slot].owner)
    return count >= config.pirates.large_battle


@rule
def hostile(state: State, ship: Ship, other: Ship, config: BackstoryConfig) -> bool:
    """Whether `ship` would fire on `other`."""
    if is_faction(ship.owner) and is_faction(other.owner):
        return enemies(state, ship.owner, other.owner)
    if is_faction(ship.owner) or is_faction(other.owner):
        return not allies(state, ship.owner, other.owner)
    return enemies(state, ship.owner, other.owner) and in_large_battle(state, ship, config)


@rule
def kept_target(state: State, ship: Ship, config: BackstoryConfig) -> int:
    """The slot of the ship that it is fighting, or NOBODY.

    It drops a target that is out of range, or no longer a foe.
    """
    if ship.target != NOBODY:
        other = state.ships[ship.target]
        near = distance(state.chart, ship.tile, other.tile) <= config.ships.reach
        if not (near and hostile(state, ship, other, config)):
            ship.target = NOBODY
    return ship.target


@rule
def find_foe(state: State, ship: Ship, config: BackstoryConfig) -> int:
    """The slot of the ship to fire on: its kept target, or else the nearest foe in range, or NOBODY."""
    if kept_target(state, ship, config) != NOBODY:
        return ship.target
    others = ships_in_range(state.chart, ship.tile, config.ships.reach) & ~CENTRE
    while others:
        index, others = take_first(others)
        slot = int(state.chart.ship[around(state.chart, ship.tile, index)])
        if hostile(state, ship, state.ships[slot], config):
            return slot
    return NOBODY


@rule
def _battle_reason(state: State, ship: Ship, other: Ship) -> int:
    """Why two ships fight, as a `Why`."""
    if ship.owner == MONSTERS or other.owner == MONSTERS:
        return Why.MONSTER
    if is_band(ship.owner) and is_band(other.owner):
        return Why.MELEE
    if enemies(state, ship.owner, other.owner):
        return Why.WAR
    return Why.PIRACY if is_band(ship.owner) or is_band(other.owner) else Why.GRUDGE


@rule
def engage(state: State, slot: int, foe: int, cause: int, log: Log) -> None:
    """Begin a battle between the ships in `slot` and `foe`. The foe turns to fight, unless it is busy."""
    ship, other = state.ships[slot], state.ships[foe]
    event = emit(
        log,
        Happening.BATTLE_BEGAN,
        who=ship.owner,
        whom=other.owner,
        where=other.tile,
        subject=ship.serial,
        detail=_battle_reason(state, ship, other),
        amount=float(other.serial),
        cause=cause,
    )
    ship.target, ship.battle = foe, event
    if other.target == NOBODY:
        other.target, other.battle = slot, event


@rule
def attack(state: State, slot: int, foe: int, config: BackstoryConfig, log: Log) -> bool:
    """Fire this turn's shot at `foe`, beginning a battle if it is a new target. True if the foe sinks.

    A faction's ship that a pirate or a monster sets upon calls for help.
    """
    ship, other = state.ships[slot], state.ships[foe]
    if ship.target != foe:
        outlaw = other if is_faction(ship.owner) else ship
        at_odds = enemies(state, ship.owner, other.owner)
        engage(state, slot, foe, state.powers[ship.owner].joined_war if at_odds else outlaw.launched, log)
        if is_faction(other.owner) and not is_faction(ship.owner):
            call_for_help(state, other, slot, config, log)
    return fire(state, slot, foe, ship.battle, config, log)


@rule
def fire(state: State, slot: int, foe: int, battle: int, config: BackstoryConfig, log: Log) -> bool:
    """Fire one shot, which may miss, in the battle that the event `battle` began. True if the foe sinks."""
    other, dice = state.ships[foe], state.chance.dice
    if not happens(dice, config.battle.miss_chance):
        other.health -= between(dice, config.battle.least_damage, config.battle.most_damage)
    if other.health > 0:
        return False
    sink(state, foe, state.ships[slot], battle, config, log)
    return True


@rule
def duel(state: State, slot: int, foe: int, cause: int, config: BackstoryConfig, log: Log) -> None:
    """Send a ship against `foe`. They trade shots until one sinks, or each has fired `battle.volleys`."""
    send_on_errand(state, slot, state.ships[foe].tile)
    engage(state, slot, foe, cause, log)
    battle = state.ships[slot].battle
    for _ in range(2 * config.battle.volleys):
        if fire(state, slot, foe, battle, config, log):
            return
        slot, foe = foe, slot


@rule
def sink(state: State, slot: int, victor: Ship, battle: int, config: BackstoryConfig, log: Log) -> None:
    """Sink the ship in `slot`, which leaves a wreck unless it is a monster.

    Its owner loses a lot. A faction that wins gains a little. A pirate gains all that was lost, as loot that
    may become treasure.
    """
    ship = state.ships[slot]
    loser, why = state.powers[ship.owner], _battle_reason(state, victor, ship)
    lost = min(config.battle.sinking_loss, loser.resources) + ship.loot + ship.treasure
    kind = Happening.MONSTER_SLAIN if ship.owner == MONSTERS else Happening.SHIP_SUNK
    event = loser.lost_ship = emit(
        log,
        kind,
        who=victor.owner,
        whom=ship.owner,
        where=ship.tile,
        subject=ship.serial,
        detail=why,
        amount=lost,
        cause=battle,
    )
    pay(loser, config.battle.sinking_loss, event)
    state.war.last_loss[loser.side] = event
    if ship.owner != MONSTERS:
        state.chart.remains[ship.tile] = 1
    end_route(state, ship, Why.LOSS, event, log)
    remove(state, slot)
    if is_faction(victor.owner):
        earn(state.powers[victor.owner], config.battle.sinking_gain)
    elif is_band(victor.owner):
        victor.loot += lost
        if victor.loot > 0 and happens(state.chance.dice, config.pirates.bury_chance):
            victor.treasure, victor.loot, victor.plundered = victor.treasure + victor.loot, 0.0, event
