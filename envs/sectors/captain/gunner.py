"""Combat: where to fire, with what, and when to run."""

import math

from ...core import Mask, Stream, rule, uniform
from ..actions import Action
from ..config import Rules
from ..kinds import CELLS, ENEMIES, FULL, WEAPONS, Good, Weapon
from ..observation import CombatSeen, FoeSeen, Status
from ..rules.combat import AROUND, count_cells
from .style import Style

_SHOTS_TO_FIND, _SHOTS_PER_HIT = 3.2, 2.0
_MUNITION_IN_HITS = 0.03


@rule
def fight(seen: CombatSeen, status: Status, mask: Mask, style: Style, config: Rules, dice: Stream) -> int:
    """The action in combat: the best weapon at the most telling cell, or flight if outmatched."""
    possible = 0
    for cell in range(CELLS):
        possible |= int(seen.cells[cell] > 0) << cell
    cell, count = best_cell(possible, dice), max(count_cells(possible), 1)
    near = count_cells(possible & AROUND[cell]) / count
    best, best_gain = Action.FLEE, -math.inf
    for weapon in range(WEAPONS):
        gain = weapon_gain(seen.foe, weapon, 1 / count, near, config)
        if mask[Action.FIRE + weapon * CELLS + cell] and gain > best_gain:
            best, best_gain = Action.FIRE + weapon * CELLS + cell, gain
    shots = 1 + (_SHOTS_TO_FIND - 1) * math.log(count) / math.log(CELLS)
    shots += _SHOTS_PER_HIT * (math.ceil(hits_needed(seen.foe, seen.foe.hull, seen.foe.shield, config)) - 1)
    return Action.FLEE if mask[Action.FLEE] and outmatched(seen.foe, status, shots, style, config) else best


@rule
def best_cell(possible: int, dice: Stream) -> int:
    """The possible cell that best splits the others into near and far."""
    best, least = 0, math.inf
    for cell in range(CELLS):
        if possible >> cell & 1:
            near = count_cells(possible & AROUND[cell])
            lopsided = abs(count_cells(possible) - 1 - 2 * near) + uniform(dice)
            if lopsided < least:
                best, least = cell, lopsided
    return best


@rule
def hits_needed(seen: FoeSeen, hull: float, shield: float, config: Rules) -> float:
    """The hits that would finish a foe in this condition: some with the beam, then plasma.

    The last may be a fraction.
    """
    absorption, fitted = config.combat.absorption, config.weapons.fitted
    bare = 1 / (1 - absorption * seen.shield / FULL)
    plasma, beam = seen.weapons[Weapon.PLASMA].hull * bare, seen.weapons[Weapon.BEAM].hull * bare
    plain = fitted[Weapon.BEAM]
    wear = plain.shield * (beam / plain.hull if min(beam, plain.hull) > 0 else 1.0)
    least = float(CELLS * CELLS)
    for beams in range(4):
        through = 1 - absorption * shield / FULL
        least = min(least, beams + max(hull, 0.0) / max(plasma * through, 1e-3))
        hull, shield = hull - beam * through, max(shield - wear, 0.0)
    return least


@rule
def weapon_gain(seen: FoeSeen, weapon: int, hit: float, near: float, config: Rules) -> float:
    """The hits that a shot is expected to save, less its munitions."""
    fitted, damage = config.weapons.fitted[weapon], seen.weapons[weapon]
    before, gain = _effort(seen, seen.hull, seen.shield, config), -_MUNITION_IN_HITS * fitted.munitions
    for odds, share in ((hit, 1.0), (near, fitted.splash)):
        hull, shield = seen.hull - damage.hull * share, seen.shield - damage.shield * share
        gain += odds * (before - _effort(seen, hull, shield, config))
    return gain


@rule
def _effort(seen: FoeSeen, hull: float, shield: float, config: Rules) -> float:
    """Any hull at all needs one more hit, and a fraction of a point is left only so often."""
    return min(max(hull, 0.0), 1.0) * (0.5 + hits_needed(seen, hull, shield, config))


@rule
def outmatched(seen: FoeSeen, status: Status, shots: float, style: Style, config: Rules) -> bool:
    """Whether the munitions or the hull would not last for so many more shots."""
    aim = 0.0
    for enemy in range(ENEMIES):
        aim += seen.kind[enemy] * config.combat.enemies[enemy].aim
    short = status.stock[Good.MUNITIONS] < shots * config.weapons.fitted[Weapon.PLASMA].munitions * 0.6
    return short or (shots > 1 and status.hull - (shots - 1) * aim * seen.threat < style.caution)
