"""Hazards and boons that ask for a choice, and the equipment that changes their stakes."""

import math

from ...core import Log, Stream, emit, happens, hot_rule, rule
from ..config import Rules
from ..config.stakes import Choice, Row
from ..kinds import CAPTAIN, GOODS, HAZARDS, Happening, Role, Stake, Upgrade
from ..state import Encounter, Hold, Pending, Ship, Stakes
from .pending_effects import add_stakes, scaled
from .ship import buff, level

DECLINED = 0


@hot_rule
def event_row(encounter: Encounter, config: Rules) -> Row:
    """The choices of the hazard or boon in hand."""
    return (config.boons.table if encounter.is_boon else config.hazards.table).rows[encounter.row]


@hot_rule
def salvage_yield(ship: Ship, config: Rules) -> float:
    """What the salvage rig multiplies boons and salvage by."""
    return 1 + config.boons.salvage_rig * level(ship, Upgrade.SALVAGE_RIG)


@hot_rule
def multipliers(encounter: Encounter, ship: Ship, config: Rules) -> tuple[float, float]:
    """The multipliers of an event's gains and losses. The rig enriches boons; the ward softens hazards."""
    if encounter.is_boon:
        return config.boons.richness * salvage_yield(ship, config), 1.0
    return 1.0, config.hazards.severity * max(1 - config.hazards.ward * level(ship, Upgrade.WARD), 0.0)


@hot_rule
def good_odds(choice: Choice, ship: Ship, config: Rules) -> float:
    """The chance that a choice's gamble turns out well, with the scout's buff."""
    return min(choice.odds + config.buffs.scout * buff(ship, Role.SCOUT), 1.0)


@rule
def hull_at_stake(choice: Choice, outcome: Stakes, gains: float, losses: float) -> float:
    """The change of hull if a choice has this outcome, before it meets the ship's defences."""
    sure, then = choice.sure.of[Stake.HULL], outcome.of[Stake.HULL]
    return scaled(sure, gains, losses) + scaled(then, gains, losses)


@rule
def worst_loss(odds: float, good: float, bad: float) -> int:
    """The most that a gamble between two changes can take. A fraction may round against the captain."""
    return -math.floor(min(good if odds > 0 else 0.0, bad if odds < 1 else 0.0, 0.0))


@rule
def affordable(choice: Choice, hold: Hold, losses: float) -> bool:
    """Whether the goods and credits that a choice is sure to cost are aboard."""
    for good in range(GOODS):
        if hold.stock[good] + choice.sure.of[good] * losses < 0:
            return False
    return hold.credits + choice.sure.of[Stake.CREDITS] * losses >= 0


@rule
def choose(
    encounter: Encounter, place: int, ship: Ship, pending: Pending, dice: Stream, config: Rules, log: Log
) -> None:
    """Take the choice at `place` in the event in hand: roll its gamble, and leave its stakes pending."""
    choice = event_row(encounter, config).choices[place]
    gains, losses = multipliers(encounter, ship, config)
    lucky = happens(dice, good_odds(choice, ship, config))
    add_stakes(pending, choice.sure, gains, losses)
    add_stakes(pending, choice.good if lucky else choice.bad, gains, losses)
    if place != DECLINED:
        emit(
            log,
            Happening.BOON_TAKEN if encounter.is_boon else Happening.HAZARD_FACED,
            who=CAPTAIN,
            subject=encounter.row,
        )
    emit(
        log,
        Happening.CHOSE,
        who=CAPTAIN,
        subject=encounter.row + (HAZARDS if encounter.is_boon else 0),
        detail=place,
        amount=1.0 if lucky else 0.0,
    )
