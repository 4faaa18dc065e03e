"""Sailing's scripted bots."""

import math

from ...envs.core import Mask, Stream, rule
from ...envs.sailing.actions import Action
from ...envs.sailing.config import SailingConfig
from ...envs.sailing.house import Style, steer
from ...envs.sailing.observation import Observation

# From benchmarks/opponents/tune_experts.py.
RACING = Style(pace=11.0, crew_worth=0.66, hull_worth=2.9, overshoot=0.35, carry_on=1.1, drive=1.1)
_PACE_PER_POINT = 2.0  # A crew that regains less CP cannot steer at racing pace.
_NOVICE_SAIL = 2
_OFF_COURSE = math.radians(35)


@rule
def novice(seen: Observation, mask: Mask, config: SailingConfig, dice: Stream) -> int:
    """Steers at the mark and away from land at the bow. It saves no CP, and in irons waits for the wind."""
    ship = seen.ship
    off = math.atan2(ship.mark.left, ship.mark.ahead)
    side, turn = (1, Action.TURN_LEFT) if off > 0 else (5, Action.TURN_RIGHT)
    blocked = ship.bearings[0].clear == 0
    if mask[turn] and (blocked or (abs(off) > _OFF_COURSE and ship.bearings[side].clear > 0)):
        return turn
    if ship.sail < _NOVICE_SAIL and mask[Action.RAISE_SAIL]:
        return Action.RAISE_SAIL
    return Action.MOVE if ship.speed > 0 else Action.END_TURN


@rule
def expert(seen: Observation, mask: Mask, config: SailingConfig, dice: Stream) -> int:
    """Tacks, budgets CP and brakes."""
    return race(seen, mask, RACING, config, dice)


@rule
def race(seen: Observation, mask: Mask, style: Style, config: SailingConfig, dice: Stream) -> int:
    """Steers in a style, but no faster than the crew can."""
    pace = min(style.pace, _PACE_PER_POINT * config.crew.points_per_round)
    paced = Style(pace, style.crew_worth, style.hull_worth, style.overshoot, style.carry_on, style.drive)
    return steer(seen.ship, config.ship, config.crew, paced)


BOTS = {"novice": novice, "expert": expert}
