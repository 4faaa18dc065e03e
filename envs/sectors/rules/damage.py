"""Weapons, shields and damage, for any way of aiming."""

from ...core import Stream, hot_rule, rule
from ..config import BuffsConfig, Rules, WeaponsConfig
from ..kinds import FULL, Good, Role, Shot
from ..state import Defences, Hold, Ship
from .luck import round_by_chance
from .ship import buff, level


@hot_rule
def through_shield(target: Defences, damage: float) -> float:
    """The damage that gets past a shield. Each percent of integrity takes the same share off."""
    return damage * (1 - target.absorption * target.shield / FULL)


@hot_rule
def mean_loss(target: Defences, damage: float) -> float:
    """The hull that a hit takes on average, from a target that has enough."""
    return max(through_shield(target, damage) - target.armour, 0.0)


@rule
def strike(target: Defences, hull_damage: float, shield_damage: float, dice: Stream) -> int:
    """Land a hit on a target. The shield softens it, and is then worn down by it.

    Returns:
        The blow, of which armour takes its part before the hull does.
    """
    blow = min(round_by_chance(dice, through_shield(target, hull_damage)), target.hull + target.armour)
    target.hull -= max(blow - target.armour, 0)
    target.shield = max(target.shield - shield_damage, 0.0)
    return blow


@hot_rule
def weapon_damage(ship: Ship, weapon: int, config: WeaponsConfig, buffs: BuffsConfig) -> tuple[float, float]:
    """A weapon's damage to hull and to shield, with its level, the gunner's buff and any item."""
    power = 1 + config.per_level * level(ship, weapon) + buffs.gunner * buff(ship, Role.GUNNER)
    power *= 1 + ship.modifiers.damage
    return config.fitted[weapon].hull * power, config.fitted[weapon].shield * power


@hot_rule
def loaded(hold: Hold, weapon: int, config: WeaponsConfig) -> bool:
    """Whether the hold has the munitions for one shot of a weapon."""
    return hold.stock[Good.MUNITIONS] >= config.fitted[weapon].munitions


@rule
def discharge(
    ship: Ship, hold: Hold, weapon: int, shot: int, target: Defences, dice: Stream, config: Rules
) -> int:
    """Spend a shot's munitions and return its blow: all the damage for a hit, the splash for a near miss."""
    fitted = config.weapons.fitted[weapon]
    hold.stock[Good.MUNITIONS] -= fitted.munitions
    share = 1.0 if shot == Shot.HIT else fitted.splash if shot == Shot.NEAR else 0.0
    to_hull, to_shield = weapon_damage(ship, weapon, config.weapons, config.buffs)
    return strike(target, to_hull * share, to_shield * share, dice)
