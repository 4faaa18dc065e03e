"""Weapons, shields and damage, for any way of aiming."""

from ..core import Stream, hot_rule, rule
from .config import BuffsConfig, WeaponsConfig
from .kinds import FULL, Good, Role
from .luck import round_by_chance
from .ship import buff, level
from .state import Defences, Hold, Ship


@hot_rule
def through_shield(target: Defences, damage: float) -> float:
    """Each percent of integrity takes the same share off."""
    return damage * (1 - target.absorption * target.shield / FULL)


@rule
def strike(target: Defences, hull_damage: float, shield_damage: float, dice: Stream) -> int:
    """The shield softens a hit and is then worn down by it. Returns the hull lost."""
    lost = min(round_by_chance(dice, through_shield(target, hull_damage)), target.hull)
    target.hull -= lost
    target.shield = max(target.shield - shield_damage, 0.0)
    return lost


@hot_rule
def weapon_damage(ship: Ship, weapon: int, config: WeaponsConfig, buffs: BuffsConfig) -> tuple[float, float]:
    """To the hull and to the shield, with the weapon's level and the gunner's buff."""
    power = 1 + config.per_level * level(ship, weapon) + buffs.gunner * buff(ship, Role.GUNNER)
    power *= 1 + ship.might
    return config.fitted[weapon].hull * power, config.fitted[weapon].shield * power


@hot_rule
def loaded(hold: Hold, weapon: int, config: WeaponsConfig) -> bool:
    return hold.stock[Good.MUNITIONS] >= config.fitted[weapon].munitions


@rule
def spend_munitions(hold: Hold, weapon: int, config: WeaponsConfig) -> None:
    hold.stock[Good.MUNITIONS] -= config.fitted[weapon].munitions
