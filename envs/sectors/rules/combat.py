"""Combat on the hidden grid: fire at a cell, learn hit, near or miss, and take the foe's shot."""

import numpy as np

from ...core import Log, Stream, below, clear, emit, happens, hot_rule, rule
from ..config import CombatConfig, EnemyConfig, Rules
from ..kinds import CAPTAIN, CELLS, SIDE, WEAPONS, Happening, Role, Shot, Weapon
from ..state import Crew, Defences, Fight, Hold, Run, Ship
from .crew import change_spirits
from .damage import discharge, loaded, strike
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
_ALL_WEAPONS = (1 << WEAPONS) - 1
_MOST_DAMAGE = 10.0  # Times the captain's. It keeps a foe's damage within the observation's range.


@hot_rule
def count_cells(cells: int) -> int:
    """The number of cells in a set that has one bit for each."""
    count = 0
    while cells:
        cells &= cells - 1
        count += 1
    return count


@rule
def hide_foe(fight: Fight, dice: Stream) -> None:
    """Put the foe on any of the cells where the captain thinks that it may be."""
    skipped = below(dice, count_cells(fight.possible))
    for cell in range(CELLS):
        skipped -= fight.possible >> cell & 1
        if skipped < 0:
            fight.cell = cell
            return


@rule
def set_up_foe(foe: Defences, enemy: int, config: CombatConfig) -> None:
    """Give a foe the hull and shield of its `Enemy` kind."""
    foe.hull, foe.shield = config.enemies[enemy].hull, config.enemies[enemy].shield
    foe.absorption = config.absorption


@rule
def arm_foe(ship: Ship, enemy: int, config: Rules) -> None:
    """Fit out a foe's own ship: an `Enemy`'s defences, and the captain's weapons scaled to its damage."""
    set_up_foe(ship.defences, enemy, config.combat)
    plasma = max(config.weapons.fitted[Weapon.PLASMA].hull, 1.0)
    ship.modifiers.damage = min(config.combat.enemies[enemy].hull_damage / plasma, _MOST_DAMAGE) - 1


@rule
def start_fight(fight: Fight, enemy: int, dice: Stream, config: CombatConfig) -> None:
    """Begin a fight, with the foe hidden on any cell."""
    clear(fight)
    fight.enemy, fight.possible = enemy, ANYWHERE
    set_up_foe(fight.foe, enemy, config)
    hide_foe(fight, dice)


@rule
def aim(fight: Fight, cell: int, dice: Stream) -> int:
    """Try a cell, note what the captain learns, and return the `Shot`. A foe that is hit shifts one cell."""
    if cell == fight.cell:
        fight.marks[:] = Shot.UNTRIED
        fight.marks[cell], fight.possible = Shot.HIT, BESIDE[cell]
        hide_foe(fight, dice)
        return Shot.HIT
    near = AROUND[cell] >> fight.cell & 1
    fight.possible &= AROUND[cell] if near else ~(AROUND[cell] | 1 << cell)
    fight.marks[cell] = Shot.NEAR if near else Shot.MISS
    return Shot.NEAR if near else Shot.MISS


@rule
def fire_at_cell(run: Run, weapon: int, cell: int, dice: Stream, config: Rules, log: Log) -> None:
    """Play the captain's shot on the grid, where every weapon can reach."""
    fight = run.fight
    if fight.shots == 0:
        emit(log, Happening.HAZARD_FACED, who=CAPTAIN, subject=fight.enemy)
    fight.shots += 1
    shot = aim(fight, cell, dice)
    blow = captain_fires(run, fight.foe, weapon, shot, _ALL_WEAPONS, dice, config, log)
    emit(log, Happening.FIRED, who=CAPTAIN, subject=weapon, detail=shot * CELLS + cell, amount=float(blow))


@hot_rule
def captain_fires(
    run: Run, foe: Defences, weapon: int, shot: int, in_reach: int, dice: Stream, config: Rules, log: Log
) -> int:
    """Resolve a shot of the captain's, however it was aimed, and log which weapons were on offer.

    Args:
        shot: The `Shot` that the aiming gave.
        in_reach: One bit for each `Weapon` that could reach the foe.

    Returns:
        The blow to the foe's hull.
    """
    for other in range(WEAPONS):
        if in_reach >> other & 1 and loaded(run.hold, other, config.weapons):
            emit(log, Happening.WEAPON_READY, who=CAPTAIN, subject=other)
    return discharge(run.ship, run.hold, weapon, shot, foe, dice, config)


@hot_rule
def foe_fires(
    run: Run, enemy: int, ship: Ship, hold: Hold, weapon: int, shot: int, dice: Stream, config: Rules
) -> int:
    """Resolve a shot at the captain from a foe with its own `ship` and `hold`. Returns the blow."""
    blow = discharge(ship, hold, weapon, shot, run.ship.defences, dice, config)
    if shot == Shot.HIT:
        terrify(run.crew, config.combat.enemies[enemy])
    return blow


@rule
def take_fire(ship: Ship, crew: Crew, enemy: int, dice: Stream, config: CombatConfig, log: Log) -> int:
    """Play the shot of a foe on the grid, and return the blow to the hull."""
    foe: EnemyConfig = config.enemies[enemy]
    shot, blow = Shot.MISS, 0
    if happens(dice, foe.aim):
        shot, blow = Shot.HIT, strike(ship.defences, foe.hull_damage, foe.shield_damage, dice)
        terrify(crew, foe)
    emit(log, Happening.FOE_FIRED, who=CAPTAIN, subject=enemy, detail=shot, amount=float(blow))
    return blow


@hot_rule
def terrify(crew: Crew, foe: EnemyConfig) -> None:
    """Take the sanity that a foe's hit costs."""
    change_spirits(crew, 0.0, -foe.terror)


@hot_rule
def escape_odds(fight: Fight, ship: Ship, config: Rules) -> float:
    """The chance that fleeing works. A scout raises it, and so does each failed try."""
    odds = config.combat.enemies[fight.enemy].escape + config.combat.persistence * fight.escapes_tried
    return min(odds + config.buffs.scout * buff(ship, Role.SCOUT), 1.0)


@rule
def flee(fight: Fight, ship: Ship, dice: Stream, config: Rules, log: Log) -> bool:
    """Try to get away, and return whether the ship did."""
    away = happens(dice, escape_odds(fight, ship, config))
    fight.escapes_tried += 1
    emit(log, Happening.FLED, who=CAPTAIN, subject=fight.enemy, detail=int(away))
    return away
