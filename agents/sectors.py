"""Sectors' scripted bots."""

import math

from ..envs.core import NO_ACTION, Array, Mask, Stream, below, rule
from ..envs.sectors.actions import Action
from ..envs.sectors.captain import command
from ..envs.sectors.captain.style import Style
from ..envs.sectors.config import Rules, SectorsConfig
from ..envs.sectors.kinds import CELLS, CHOICES, MAX_HULL, ROUTES, Good, Phase, Weapon
from ..envs.sectors.observation import PLENTY, CombatSeen, Observation, RouteSeen, Status

# `levels`: plasma, beam, explosive, shield, drive, reactor, hold, scanner, salvage rig, ward.
# `skills`: gunner, engineer, navigator, quartermaster, chaplain, scout.
ALL_ROUNDER = Style(
    trading=1.0,
    fight_worth=100.0,
    boon_worth=130.0,
    caution=4.0,
    field=0.85,
    munitions=16,
    collects=True,
    invests_until=0.5,
    levels=(1, 0, 0, 1, 1, 1, 1, 0, 1, 0),
    skills=(2, 2, 2, 2, 1, 0),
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
    munitions=30,
    collects=False,
    levels=(2, 1, 1, 2, 0, 1, 0, 1, 1, 0),
    skills=(3, 2, 2, 0, 1, 0),
)
SCAVENGER = ALL_ROUNDER._replace(
    trading=0.0,
    fight_worth=0.0,
    boon_worth=300.0,
    levels=(0, 0, 0, 1, 1, 1, 0, 1, 2, 1),
    skills=(0, 2, 2, 0, 2, 3),
)
_NOVICE_STORES = (0, 7, 6, 10)
_NOVICE_LAST_DAYS = 5
_NOVICE_CURIOSITY = 0.2


@rule
def novice(seen: Observation, mask: Mask, config: SectorsConfig, dice: Stream) -> int:
    """Carries spice from cheap to dear. It never upgrades, hires, or weighs a risk."""
    return novice_command(seen, mask, config, dice)


@rule
def novice_command(seen: Observation, mask: Mask, config: Rules, dice: Stream) -> int:
    if seen.phase[Phase.COMBAT]:
        return blaze_away(seen.combat, seen.status, mask, dice)
    if seen.phase[Phase.EVENT]:
        choice = Action.DECLINE + 1 + below(dice, CHOICES - 1)
        return choice if mask[choice] else Action.DECLINE
    if seen.phase[Phase.CHART]:
        return hop(seen.routes, seen.status, mask)
    return shop(seen, mask)


@rule
def blaze_away(seen: CombatSeen, status: Status, mask: Mask, dice: Stream) -> int:
    """Plasma at any cell where the foe may be, until half the hull is gone."""
    first = below(dice, CELLS)
    for step in range(CELLS):
        shot = Action.FIRE + Weapon.PLASMA * CELLS + (first + step) % CELLS
        if seen.cells[(first + step) % CELLS] > 0 and mask[shot] and status.hull > MAX_HULL / 2:
            return shot
    return Action.FLEE


@rule
def hop(routes: Array[RouteSeen], status: Status, mask: Mask) -> int:
    """To the dearest spice when it has some, and otherwise to the cheapest. It waits for a full field."""
    chosen, best, closing = NO_ACTION, -math.inf, status.days_left < _NOVICE_LAST_DAYS
    for place in range(ROUTES):
        route = routes[place]
        appeal = route.spice if status.stock[Good.SPICE] else -route.spice
        appeal += _NOVICE_CURIOSITY * (1 - route.visited) if route.station else -PLENTY
        if mask[Action.JUMP + place] and appeal > best:
            chosen, best = place, appeal
    if mask[Action.RETIRE] and (chosen == NO_ACTION or closing):
        return Action.RETIRE
    if chosen == NO_ACTION or (routes[chosen].field < 1 and status.recharge > 0 and not closing):
        return Action.WAIT
    return Action.JUMP + chosen


@rule
def shop(seen: Observation, mask: Mask) -> int:
    """It stays at the market."""
    status, dearness = seen.status, seen.station.market.goods[Good.SPICE].dearness
    closing = status.days_left < _NOVICE_LAST_DAYS
    if mask[Action.SELL + Good.SPICE] and (closing or dearness > 0.1):
        return Action.SELL + Good.SPICE
    if closing:
        return Action.RETIRE
    for good in (Good.FUEL, Good.GRUEL, Good.MUNITIONS):
        if mask[Action.BUY + good] and status.stock[good] < _NOVICE_STORES[good]:
            return Action.BUY + good
    if mask[Action.REPAIR]:
        return Action.REPAIR
    return Action.BUY + Good.SPICE if mask[Action.BUY + Good.SPICE] and dearness < -0.1 else Action.DEPART


@rule
def expert(seen: Observation, mask: Mask, config: SectorsConfig, dice: Stream) -> int:
    """Trades, fights and scavenges, as each pays."""
    return command(seen, mask, ALL_ROUNDER, config, dice)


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
