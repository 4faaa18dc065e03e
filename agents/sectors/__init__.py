"""Sectors' scripted bots."""

import math

from ...envs.core import NO_ACTION, Array, Mask, Stream, below, rule
from ...envs.sectors.actions import Action
from ...envs.sectors.captain import command
from ...envs.sectors.captain.style import Style
from ...envs.sectors.config import Rules, SectorsConfig
from ...envs.sectors.kinds import (
    CELLS,
    CHOICES,
    FULL,
    MAX_HULL,
    ROUTES,
    VAULT,
    Enemy,
    Good,
    Phase,
    Upgrade,
    Weapon,
)
from ...envs.sectors.observation import PLENTY, CombatSeen, Observation, RouteSeen, Status

# `levels`: plasma, beam, explosive, shield, drive, reactor, hold, scanner, salvage rig, ward.
# `skills`: gunner, engineer, navigator, quartermaster, chaplain, scout.
ALL_ROUNDER = Style(
    trading=1.0,
    fight_worth=100.0,
    boon_worth=130.0,
    caution=3.0,
    field=0.7,
    munitions=14,
    collects=True,
    invests_until=0.45,
    levels=(1, 1, 0, 1, 1, 1, 2, 1, 1, 0),
    skills=(1, 2, 2, 2, 1, 1),
)
MERCHANT = ALL_ROUNDER._replace(
    fight_worth=-100.0,
    boon_worth=40.0,
    munitions=0,
    collects=False,
    levels=(0, 0, 0, 0, 1, 1, 2, 0, 0, 1),
    skills=(0, 2, 2, 3, 1, 0),
)
HUNTER = ALL_ROUNDER._replace(
    trading=0.0,
    fight_worth=400.0,
    boon_worth=80.0,
    munitions=24,
    collects=False,
    levels=(2, 1, 1, 2, 1, 1, 0, 1, 2, 0),
    skills=(2, 1, 1, 0, 1, 2),
)
SCAVENGER = ALL_ROUNDER._replace(
    trading=0.0,
    fight_worth=0.0,
    boon_worth=300.0,
    munitions=18,
    levels=(1, 0, 0, 1, 1, 1, 0, 0, 2, 1),
    skills=(1, 1, 1, 0, 2, 3),
)
# From benchmarks/opponents/tune_experts.py.
EXPERT = Style(
    trading=1.4,
    fight_worth=320.0,
    boon_worth=23.0,
    caution=1.0,
    field=0.72,
    munitions=14,
    collects=True,
    invests_until=0.26,
    levels=(1, 1, 0, 2, 3, 2, 2, 0, 1, 0),
    skills=(0, 3, 3, 3, 0, 2),
)
_NOVICE_STORES = (0, 6, 5, 12)
_NOVICE_LAST_DAYS = 5
_NOVICE_RICHES = 1000
_NOVICE_CURIOSITY, _NOVICE_HASTE = 0.3, 0.15  # Against the price of spice over its list price.


@rule
def novice(seen: Observation, mask: Mask, config: SectorsConfig, dice: Stream) -> int:
    """Carries spice from cheap to dear. It never hires or buys a relic, and picks choices at random."""
    return novice_command(seen, mask, config, dice)


@rule
def novice_command(seen: Observation, mask: Mask, config: Rules, dice: Stream) -> int:
    """The novice's action in any scene of a run, for any game that holds one."""
    if seen.phase[Phase.COMBAT]:
        return blaze_away(seen.combat, seen.status, mask, dice)
    if seen.phase[Phase.EVENT]:
        choice = Action.DECLINE + 1 + below(dice, CHOICES - 1)
        survivable = seen.event.choices[choice - Action.DECLINE].worst_hull < seen.status.hull
        return choice if mask[choice] and survivable else Action.DECLINE
    if seen.phase[Phase.CHART]:
        return hop(seen.routes, seen.status, mask)
    return shop(seen, mask) if seen.phase[Phase.MARKET] else browse(seen.status, mask)


@rule
def blaze_away(seen: CombatSeen, status: Status, mask: Mask, dice: Stream) -> int:
    """The novice in combat: plasma at any likely cell until half its hull is gone. It runs from warships."""
    first, daring = below(dice, CELLS), status.hull > MAX_HULL / 2 and not seen.foe.kind[Enemy.WARSHIP]
    for step in range(CELLS):
        shot = Action.FIRE + Weapon.PLASMA * CELLS + (first + step) % CELLS
        if seen.cells[(first + step) % CELLS] > 0 and mask[shot] and daring:
            return shot
    return Action.FLEE


@rule
def hop(routes: Array[RouteSeen], status: Status, mask: Mask) -> int:
    """The novice on the chart: to dear spice if it has some, or else to cheap. It waits for a full field."""
    chosen, best, closing = NO_ACTION, -math.inf, status.days_left < _NOVICE_LAST_DAYS
    for place in range(ROUTES):
        route = routes[place]
        appeal = route.spice if status.stock[Good.SPICE] > status.room / 4 else -route.spice
        appeal += _NOVICE_CURIOSITY * (1 - route.visited) if route.station else -PLENTY
        appeal -= _NOVICE_HASTE * route.fuel
        if mask[Action.JUMP + place] and appeal > best:
            chosen, best = place, appeal
    if mask[Action.RETIRE] and (chosen == NO_ACTION or closing):
        return Action.RETIRE
    if chosen == NO_ACTION or (routes[chosen].field < 1 and status.recharge > 0 and not closing):
        return Action.WAIT
    return Action.JUMP + chosen


@rule
def shop(seen: Observation, mask: Mask) -> int:
    """The novice at the market: it sells dear spice, restocks and repairs, and buys cheap spice."""
    status, dearness = seen.status, seen.station.market.goods[Good.SPICE].dearness
    closing = status.days_left < _NOVICE_LAST_DAYS
    if mask[Action.SELL + Good.SPICE] and (closing or dearness > 0.05):
        return Action.SELL + Good.SPICE
    if not seen.station.toured and mask[Action.NEXT_COUNTER]:
        return Action.NEXT_COUNTER
    if closing:
        return Action.RETIRE
    for good in (Good.FUEL, Good.GRUEL, Good.MUNITIONS):
        if mask[Action.BUY + good] and status.stock[good] < _NOVICE_STORES[good]:
            return Action.BUY + good
    if mask[Action.REPAIR]:
        return Action.REPAIR
    for part in (Upgrade.HOLD, Upgrade.REACTOR):
        if mask[Action.UPGRADE + part] and status.levels[part] == 0 and status.credits > _NOVICE_RICHES:
            return Action.UPGRADE + part
    return Action.BUY + Good.SPICE if mask[Action.BUY + Good.SPICE] and dearness < -0.15 else Action.DEPART


@rule
def browse(status: Status, mask: Mask) -> int:
    """The novice at the other counters: it sells every relic, and gives a low crew shore leave."""
    for place in range(VAULT):
        if mask[Action.SELL_RELIC + place]:
            return Action.SELL_RELIC + place
    if mask[Action.SHORE_LEAVE] and min(status.morale, status.sanity) < FULL / 2:
        return Action.SHORE_LEAVE
    return Action.NEXT_COUNTER if mask[Action.NEXT_COUNTER] else Action.DEPART


@rule
def expert(seen: Observation, mask: Mask, config: SectorsConfig, dice: Stream) -> int:
    """Trades, fights and scavenges, as each pays."""
    return command(seen, mask, EXPERT, config, dice)


@rule
def merchant(seen: Observation, mask: Mask, config: SectorsConfig, dice: Stream) -> int:
    """Fills the hold with spice, and buys no munitions."""
    return command(seen, mask, MERCHANT, config, dice)


@rule
def hunter(seen: Observation, mask: Mask, config: SectorsConfig, dice: Stream) -> int:
    """Looks for fights, and buys no spice."""
    return command(seen, mask, HUNTER, config, dice)


@rule
def scavenger(seen: Observation, mask: Mask, config: SectorsConfig, dice: Stream) -> int:
    """Looks for boons and deals in archeotech, and buys no spice."""
    return command(seen, mask, SCAVENGER, config, dice)


BOTS = {"novice": novice, "expert": expert, "merchant": merchant, "hunter": hunter, "scavenger": scavenger}
