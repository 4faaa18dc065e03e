"""The ship's systems and its hold: what each level and buff is worth, and what upgrades cost."""

from ...core import Stream, below, between, hot_rule, rule
from ..config import MAX_ABSORPTION, BuffsConfig, Rules, ShipConfig, UpgradesConfig
from ..kinds import FULL, GOODS, UPGRADES, Curse, Good, Role, Upgrade
from ..state import Hold, Ship

_MOST_EXTRA_MUNITIONS = 12


@rule
def fit_out(ship: Ship, hold: Hold, config: Rules) -> None:
    """Make a new ship, with its first stores and credits."""
    ship.defences.hull, ship.defences.shield = config.ship.hull, FULL
    ship.charge, hold.credits = config.ship.reactor, config.run.credits
    for good in range(GOODS):
        hold.stock[good] = config.market.goods[good].start
    refit(ship, hold, config.ship)


@rule
def randomise_ship(ship: Ship, hold: Hold, chance: Stream, config: Rules) -> None:
    """Turn a new ship into one as it might be in mid-run: damaged, with more munitions and some upgrades."""
    ship.defences.hull = between(chance, (config.ship.hull + 1) // 2, config.ship.hull)
    stow(hold, Good.MUNITIONS, below(chance, _MOST_EXTRA_MUNITIONS))
    for part in range(Upgrade.SHIELD + 1):
        ship.levels[part] = min(below(chance, 2), config.upgrades.parts[part].levels)
    refit(ship, hold, config.ship)


@hot_rule
def level(ship: Ship, part: int) -> int:
    """The ship's level of an `Upgrade`."""
    return int(ship.levels[part])


@hot_rule
def buff(ship: Ship, role: int) -> int:
    """The points of a `Role` that crew and relics give the ship."""
    return int(ship.buffs[role])


@rule
def refit(ship: Ship, hold: Hold, config: ShipConfig) -> None:
    """Bring the shield and the hold into line with their levels."""
    absorption = config.absorption + config.absorption_per_level * level(ship, Upgrade.SHIELD)
    ship.defences.absorption = min(absorption, MAX_ABSORPTION)
    hold.capacity = config.hold + config.hold_per_level * level(ship, Upgrade.HOLD)


@hot_rule
def drive_range(ship: Ship, config: ShipConfig, buffs: BuffsConfig) -> float:
    """The parsecs that 1 fuel carries the ship."""
    fitted = config.drive_range + config.range_per_level * level(ship, Upgrade.DRIVE)
    return fitted + buffs.navigator * buff(ship, Role.NAVIGATOR)


@hot_rule
def reactor_size(ship: Ship, config: ShipConfig) -> float:
    """The most power that the reactor stores."""
    return config.reactor + config.reactor_per_level * level(ship, Upgrade.REACTOR)


@hot_rule
def daily_power(ship: Ship, config: Rules) -> float:
    """The power that the reactor regains each day, with the engineer's buff and any leech's curse."""
    power = config.ship.recharge + config.ship.recharge_per_level * level(ship, Upgrade.REACTOR)
    power += config.buffs.engineer * buff(ship, Role.ENGINEER)
    return max(power - config.archeotech.leech * int(ship.curses[Curse.LEECH]), 0.0)


@rule
def change_charge(ship: Ship, power: float, config: ShipConfig) -> None:
    """Add power to the reactor, or draw it. The reactor always keeps some."""
    ship.charge = min(max(ship.charge + power, config.least_power), reactor_size(ship, config))


@hot_rule
def room(hold: Hold) -> int:
    """The free units of the hold."""
    free = hold.capacity
    for good in range(GOODS):
        free -= hold.stock[good]
    return free


@rule
def stow(hold: Hold, good: int, units: int) -> int:
    """Add as much of a good as fits, or take as much as there is, and return the change."""
    change = min(max(units, -hold.stock[good]), room(hold))
    hold.stock[good] += change
    return change


@hot_rule
def on_sale(ship: Ship, part: int, config: UpgradesConfig) -> bool:
    """Whether an `Upgrade` has a further level to buy."""
    return level(ship, part) < config.parts[part].levels


@hot_rule
def upgrade_price(ship: Ship, part: int, config: UpgradesConfig) -> int:
    """The credits for an `Upgrade`'s next level."""
    return config.parts[part].price * (level(ship, part) + 1)


@hot_rule
def spent_on_upgrades(ship: Ship, config: UpgradesConfig) -> int:
    """The price of all the levels that the ship has."""
    spent = 0
    for part in range(UPGRADES):
        spent += config.parts[part].price * (level(ship, part) * (level(ship, part) + 1) >> 1)
    return spent
