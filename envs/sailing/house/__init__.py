"""A helmsman who sees only the lookout. The house, the expert and other games' captains are made from it.

It weighs each heading that it can afford in tiles gained on the mark, with CP and hull priced in tiles.
"""

import math
from typing import NamedTuple

from ...core import Mask, Stream, rule
from ...core.hexgrid.hexes import DIRECTIONS, points_between
from ..actions import Action
from ..config import CrewConfig, SailingConfig, ShipConfig
from ..observation import Observation
from ..observation.lookout import Lookout
from ..state import MAX_CREW_POINTS, MAX_SAIL


class Style(NamedTuple):
    """A helmsman's tastes: how fast it likes to sail, and what it counts as a tile gained."""

    pace: float  # The speed that it likes best.
    crew_worth: float  # Tiles that one CP is worth.
    hull_worth: float  # Tiles that one point of hull is worth, while there is plenty.
    overshoot: float  # Tiles lost for each move that cannot be steered.
    carry_on: float  # Tiles gained for each move after one more turn.
    drive: float  # How much next round's speed counts, when choosing the heading to end on.


CAUTIOUS = Style(pace=4.0, crew_worth=0.4, hull_worth=1.0, overshoot=0.6, carry_on=0.7, drive=0.7)


@rule
def house(seen: Observation, mask: Mask, config: SailingConfig, dice: Stream) -> int:
    """The built-in player's action: that of a cautious helmsman."""
    return steer(seen.ship, config.ship, config.crew, CAUTIOUS)


@rule
def steer(seen: Lookout, ship: ShipConfig, crew: CrewConfig, style: Style) -> int:
    """The next action toward the lookout's mark."""
    if seen.speed > 0:
        side, _ = _best_heading(seen, 0, int(seen.speed), int(seen.crew_points), int(seen.turn_price), style)
        return Action.MOVE if side == 0 else turn_toward(side)
    side, change = _best_setup(seen, ship, crew, style)
    if side != 0:
        return turn_toward(side)
    return Action.END_TURN if change == 0 else Action.RAISE_SAIL if change > 0 else Action.LOWER_SAIL


@rule
def turn_toward(side: int) -> int:
    """The turn that leads soonest to a bearing, which counts turns to the left from dead ahead."""
    return Action.TURN_LEFT if side <= DIRECTIONS // 2 else Action.TURN_RIGHT


@rule
def turns_price(first: int, turns: int) -> int:
    """The CP for so many turns in a row, if the first of them costs `first`."""
    return turns * first + turns * (turns - 1) // 2


@rule
def _best_heading(
    seen: Lookout, facing: int, speed: int, points: int, price: int, style: Style
) -> tuple[int, float]:
    """The best bearing on which to spend `speed` moves, and what it gains."""
    best, best_gain = facing, -math.inf
    for side in range(DIRECTIONS):
        turns = points_between(side, facing)
        cost = turns_price(price, turns)
        if cost <= points:
            gain = _run(seen, side, speed, points - cost, price + turns, style) - style.crew_worth * cost
            if gain > best_gain:
                best, best_gain = side, gain
    return best, best_gain


@rule
def _run(seen: Lookout, side: int, speed: int, points: int, price: int, style: Style) -> float:
    """Tiles gained by running straight while that helps, then turning again or drifting on."""
    bearing = seen.bearings[side]
    closing, clear = min(int(bearing.closing), speed), int(bearing.clear)
    rest = speed - closing
    if rest == 0:
        return float(closing)
    crash = max(speed - clear, 0)
    sinks = 100.0 if crash >= seen.hull else 0.0
    wrong_way = 1.0 if closing == 0 and bearing.through > 0 else style.overshoot
    drifting = (
        -wrong_way * (rest - crash) - style.hull_worth * crash * MAX_CREW_POINTS / (seen.hull + 1) - sinks
    )
    if closing > 0 and price <= points:
        return closing + max(drifting, style.carry_on * rest - style.crew_worth * price)
    return closing + drifting


@rule
def _best_setup(seen: Lookout, ship: ShipConfig, crew: CrewConfig, style: Style) -> tuple[int, int]:
    """With the moves spent: the bearing, and the change of sail, with which to start the next round.

    This is where it tacks, since a heading into the wind brings no speed, and where it brakes.
    """
    best_side, best_change, best_gain = 0, 0, -math.inf
    for side in range(DIRECTIONS):
        turning = turns_price(int(seen.turn_price), points_between(side, 0))
        wind = max(int(seen.bearings[side].wind - seen.shadowed), 0)
        for sail in range(MAX_SAIL + 1):
            cost = turning + crew.sail_price * abs(sail - int(seen.sail))
            if cost > seen.crew_points:
                continue
            speed = min(sail * wind + int(seen.inertia) // 2, ship.max_inertia)
            rested = int(seen.crew_points) - cost + crew.points_per_round
            points = min(rested, MAX_CREW_POINTS)
            gain = style.drive * _best_heading(seen, side, speed, points, crew.turn_price, style)[1]
            gain -= style.crew_worth * (cost + rested - points) + _off_pace(speed, sail, style)
            if gain > best_gain:
                best_side, best_change, best_gain = side, sail - int(seen.sail), gain
    return best_side, best_change


@rule
def _off_pace(speed: int, sail: int, style: Style) -> float:
    """One round's gain misses that speed and sail carry over: too little stalls, and too much runs wild."""
    stalled = 10.0 if speed == 0 else 0.0
    return stalled + max(speed - style.pace, 0.0) + 0.6 * abs(sail - style.pace / 2)
