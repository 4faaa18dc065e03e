"""Combat on the hidden grid: fire at a cell, learn hit, near or miss, and take the foe's shot."""

import numpy as np

from ...core import NOBODY, Log, Stream, below, clear, happens, hot_rule, rule
from ..config import CombatConfig, EnemyConfig, Rules
from ..kinds import CELLS, SIDE, WEAPONS, Happening, Role, Shot, note
from ..state import Crew, Defences, Fight, Hold, Ship
from .crew import shake
from .damage import NO_ARMOUR, discharge, loaded, strike
from .ship import buff


def _cells_at(offsets: set[tuple[int, int]]) -> np.ndarray:
    """For each cell, one bit for each cell that is so many rows and columns away."""
    cells = [divmod(cell, SIDE) for cell in range(CELLS)]
    return np.array(
        [
            sum(1 << bit for bit, (y, x) in enumerate(cells) if (abs(y - row), abs(x - column)) in offsets)
            for row, column in cells
        ]
    )


BESIDE = _cells_at({(0, 1), (1, 0)})
AROUND = _cells_at({(0, 1), (1, 0), (1, 1)})
ANYWHERE = (1 << CELLS) - 1


@hot_rule
def count_cells(cells: int) -> int:
    count = 0
    while cells:
        cells &= cells - 1
        count += 1
    return count


@rule
def hide(fight: Fight, dice: Stream) -> None:
    """Put the foe on any of the cells where the captain thinks that it may be."""
    skipped = below(dice, count_cells(fight.possible))
    for cell in range(CELLS):
        skipped -= fight.possible >> cell & 1
        if skipped < 0:
            fight.cell = cell
            return


@rule
def muster(foe: Defences, enemy: int, config: CombatConfig) -> None:
    foe.hull, foe.shield = config.enemies[enemy].hull, config.enemies[enemy].shield
    foe.absorption = config.absorption


@rule
def start_fight(fight: Fight, enemy: int, dice: Stream, config: CombatConfig) -> None:
    clear(fight)
    fight.enemy, fight.possible = enemy, ANYWHERE
    muster(fight.foe, enemy, config)
    hide(fight, dice)


@rule
def aim(fight: Fight, cell: int, dice: Stream) -> int:
    """The Shot that `cell` gives, and what the captain learns. A foe that is hit shifts one cell."""
    if cell == fight.cell:
        fight.marks[:] = Shot.UNTRIED
        fight.marks[cell], fight.possible = Shot.HIT, BESIDE[cell]
        hide(fight, dice)
        return Shot.HIT
    near = AROUND[cell] >> fight.cell & 1
    fight.possible &= AROUND[cell] if near else ~(AROUND[cell] | 1 << cell)
    fight.marks[cell] = Shot.NEAR if near else Shot.MISS
    return Shot.NEAR if near else Shot.MISS


@rule
def fire(
    fight: Fight, ship: Ship, hold: Hold, weapon: int, cell: int, dice: Stream, config: Rules, log: Log
) -> None:
    for other in range(WEAPONS):
        if loaded(hold, other, config.weapons):
            note(log, Happening.WEAPON_READY, other, NOBODY, 0.0)
    fight.shots += 1
    shot = aim(fight, cell, dice)
    lost = discharge(ship, hold, weapon, shot, fight.foe, NO_ARMOUR, dice, config)
    note(log, Happening.FIRED, weapon, shot * CELLS + cell, float(lost))


@rule
def take_fire(
    ship: Ship, armour: int, crew: Crew, enemy: int, dice: Stream, config: CombatConfig, log: Log
) -> int:
    """The foe's shot. Returns the blow."""
    foe: EnemyConfig = config.enemies[enemy]
    shot, blow = Shot.MISS, 0
    if happens(dice, foe.aim):
        shot, blow = Shot.HIT, strike(ship.defences, armour, foe.hull_damage, foe.shield_damage, dice)
        terrify(crew, foe)
    note(log, Happening.FOE_FIRED, enemy, shot, float(blow))
    return blow


@hot_rule
def terrify(crew: Crew, foe: EnemyConfig) -> None:
    """A foe's hit costs sanity."""
    shake(crew, 0.0, -foe.terror)


@hot_rule
def escape_odds(fight: Fight, ship: Ship, config: Rules) -> float:
    odds = config.combat.enemies[fight.enemy].escape + config.combat.persistence * fight.escapes_tried
    return min(odds + config.buffs.scout * buff(ship, Role.SCOUT), 1.0)


@rule
def flee(fight: Fight, ship: Ship, dice: Stream, config: Rules, log: Log) -> bool:
    away = happens(dice, escape_odds(fight, ship, config))
    fight.escapes_tried += 1
    note(log, Happening.FLED, fight.enemy, int(away), 0.0)
    return away
