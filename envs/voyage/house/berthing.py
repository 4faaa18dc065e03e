"""Coming to rest beside the lookout's mark. Sailing's helmsman only ever passes marks."""

import math

from ...core import rule
from ...core.hexgrid.hexes import DIRECTIONS, points_between, turned, unit_vector
from ...sailing.actions import Action as Helm
from ...sailing.observation import Lookout
from ...sailing.parts import turn_toward, turns_price
from ...sailing.state import MAX_CREW_POINTS, MAX_SAIL
from ..config import SailingRules

NEAR = 6  # Tiles from which to start the approach.
# Costs, in rounds.
_CREW_POINT, _TILE, _OVERSHOOT, _ASTERN, _CRASH, _STALL = 0.07, 0.3, 0.45, 0.25, 1.5, 0.6
_BESIDE = 1.1


@rule
def berth(seen: Lookout, regained: int, least_speed: int, rules: SailingRules) -> int:
    """The next of Sailing's actions toward stopping beside the mark.

    It tries each way to sail this round, or to set up the next.

    Args:
        regained: The CP that the round's end gives back.
        least_speed: The speed that an item assures, or 0.
    """
    points, inertia, price = int(seen.crew_points), int(seen.inertia), int(seen.turn_price)
    if seen.speed > 0:
        side, _ = _best_run(seen, 0, int(seen.speed), inertia, int(seen.sail), points, price, rules)
        return Helm.MOVE if side == 0 else turn_toward(side)
    best_side, best_change, least = 0, 0, math.inf
    for side in range(DIRECTIONS):
        for sail in range(MAX_SAIL + 1):
            change = sail - int(seen.sail)
            spent = turns_price(price, points_between(side, 0)) + rules.crew.sail_price * abs(change)
            if spent <= points:
                wind = max(int(seen.bearings[side].wind - seen.shadowed), 0)
                speed = min(max(sail * wind + inertia // 2, least_speed if sail else 0), rules.max_inertia)
                rested = min(points - spent + regained, MAX_CREW_POINTS)
                cost = _best_run(seen, side, speed, speed, sail, rested, rules.crew.turn_price, rules)[1]
                cost += _CREW_POINT * spent + (_STALL if speed == 0 and cost > 0.5 else 0.0)
                if cost < least:
                    best_side, best_change, least = side, change, cost
    if best_side != 0:
        return turn_toward(best_side)
    return Helm.END_TURN if best_change == 0 else Helm.RAISE_SAIL if best_change > 0 else Helm.LOWER_SAIL


@rule
def _best_run(
    seen: Lookout,
    facing: int,
    speed: int,
    inertia: int,
    sail: int,
    points: int,
    price: int,
    rules: SailingRules,
) -> tuple[int, float]:
    """The best bearing on which to spend `speed` moves, and the rounds that it leaves to go."""
    best, least = facing, math.inf
    for side in range(DIRECTIONS):
        turns = points_between(side, facing)
        spent = turns_price(price, turns)
        if spent > points:
            continue
        ahead, left = unit_vector(side)
        for straight in range(min(1, speed), speed + 1):
            rest = speed - straight
            for bend in range(-1, 2):
                paid = spent + (price + turns if bend else 0)
                if paid > points or (bend != 0) != (rest > 0):
                    continue
                last_ahead, last_left = unit_vector(turned(side, bend))
                to_ahead = seen.mark.ahead - straight * ahead - rest * last_ahead
                to_left = seen.mark.left - straight * left - rest * last_left
                cost = _to_go(
                    math.sqrt(to_ahead**2 + to_left**2),
                    to_ahead * last_ahead + to_left * last_left,
                    inertia,
                    sail,
                    rules,
                )
                cost += _CREW_POINT * paid + _CRASH * max(
                    straight + min(rest, 1) - seen.bearings[side].clear, 0
                )
                if cost < least:
                    best, least = side, cost
    return best, least


@rule
def _to_go(distance: float, forward: float, inertia: int, sail: int, rules: SailingRules) -> float:
    """Roughly the rounds until docking, after a round that ends so far from the mark."""
    if distance < _BESIDE and inertia <= rules.docking_inertia:
        return 0.0
    carried = inertia // 2
    coasting = carried + (carried // 2 if carried > rules.docking_inertia else 0)
    cost = 1.0 + int(carried > rules.docking_inertia) + _CREW_POINT * rules.crew.sail_price * max(sail - 1, 0)
    cost += _TILE * max(distance - _BESIDE - max(coasting, 1), 0.0) + _OVERSHOOT * max(
        coasting - forward - 1, 0.0
    )
    return cost + (_ASTERN * (1 - forward / distance) if distance >= _BESIDE else 0.0)
