"""Archeotech: relics with a buff, sometimes a curse, and traits that some stations pay more for."""

import math

from ...core import (
    NOBODY,
    Log,
    Stream,
    below,
    between,
    clear,
    copy_into,
    emit,
    happens,
    hot_rule,
    rule,
    uniform,
)
from ..config import ArcheotechConfig, Rules
from ..kinds import CAPTAIN, CURSES, MAX_LEVEL, ROLES, TRAITS, VAULT, Curse, Happening
from ..state import Hold, Relic, Sector, Vault

SEEDS = 2**15


@rule
def roll_relic(relic: Relic, dice: Stream, config: ArcheotechConfig) -> None:
    """Draw a random relic, with one trait or two. Strong ones are rare."""
    relic.seed, relic.buff = below(dice, SEEDS), below(dice, ROLES)
    strength = min(between(dice, 1, MAX_LEVEL), between(dice, 1, MAX_LEVEL))
    relic.traits = 1 << below(dice, TRAITS) | 1 << below(dice, TRAITS)
    relic.curse = between(dice, 1, CURSES - 1) if happens(dice, config.cursed) else Curse.NONE
    value = config.price * (strength + 1) * (1 + config.variety * (2 * uniform(dice) - 1))
    relic.strength, relic.value = strength, math.ceil(value)


@hot_rule
def has_trait(relic: Relic, trait: int) -> bool:
    """Whether a relic has a `Trait`."""
    return int(relic.traits) >> int(trait) & 1 == 1


@hot_rule
def local_price(relic: Relic, sector: Sector, config: Rules) -> float:
    """A relic's price by a station's tastes, before the spread. It is never below the resale value."""
    taste = config.archeotech.desired if has_trait(relic, sector.desires) else 1.0
    taste *= config.archeotech.scorned if has_trait(relic, sector.scorns) else 1.0
    return int(relic.value) * max(taste, config.run.resale)


@hot_rule
def relic_cost(relic: Relic, sector: Sector, margin: float, config: Rules) -> int:
    """The credits to buy a relic in a sector, with a spread of `margin`."""
    return math.ceil(local_price(relic, sector, config) * (1 + margin))


@hot_rule
def relic_proceeds(relic: Relic, sector: Sector, margin: float, config: Rules) -> int:
    """The credits from selling a relic in a sector, with a spread of `margin`."""
    return math.floor(local_price(relic, sector, config) * (1 - margin))


@hot_rule
def free_place(vault: Vault) -> int:
    """The first empty place in the vault, or `NOBODY`."""
    for place in range(VAULT):
        if vault.relics[place].strength == 0:
            return place
    return NOBODY


@hot_rule
def relics_held(vault: Vault) -> int:
    """The number of relics in the vault."""
    count = 0
    for place in range(VAULT):
        count += int(vault.relics[place].strength > 0)
    return count


@hot_rule
def vault_value(vault: Vault) -> int:
    """The list price of all the relics in the vault."""
    value = 0
    for place in range(VAULT):
        value += int(vault.relics[place].value)
    return value


@rule
def emit_relic(log: Log, kind: int, relic: Relic, credits: int) -> None:
    """Log an event about a relic, and the credits that changed hands."""
    emit(log, kind, who=CAPTAIN, subject=int(relic.buff), detail=int(relic.seed), amount=float(credits))


@rule
def stow_relic(vault: Vault, hold: Hold, relic: Relic, config: Rules, log: Log) -> None:
    """Put a found relic in the vault, or scrap it at its resale value if the vault is full."""
    place = free_place(vault)
    scrap = math.ceil(int(relic.value) * config.run.resale) if place == NOBODY else 0
    hold.credits += scrap
    if place != NOBODY:
        copy_into(vault.relics[place], relic)
    emit_relic(log, Happening.RELIC_FOUND, relic, scrap)


@rule
def buy_relic(vault: Vault, hold: Hold, offer: Relic, cost: int, log: Log) -> None:
    """Pay for a relic on offer, and move it to the vault, which must have room."""
    hold.credits -= cost
    copy_into(vault.relics[free_place(vault)], offer)
    emit_relic(log, Happening.RELIC_BOUGHT, offer, cost)
    clear(offer)


@rule
def sell_relic(hold: Hold, relic: Relic, proceeds: int, log: Log) -> None:
    """Take a relic out of the vault, for `proceeds` credits."""
    hold.credits += proceeds
    emit_relic(log, Happening.RELIC_SOLD, relic, proceeds)
    clear(relic)
