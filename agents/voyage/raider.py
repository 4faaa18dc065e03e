"""The expert raider. Near its prey it sails each round for the best broadside, and not for the prey itself.

Everything is priced in points of the captain's hull.
"""

import math
from typing import NamedTuple

from ...envs.core import NO_ACTION, Mask, Stream, rule
from ...envs.core.hexgrid.hexes import DIRECTIONS, points_between, unit_vector
from ...envs.sailing.actions import Action as Helm
from ...envs.sailing.parts import Style as HelmStyle
from ...envs.sailing.parts import turn_toward, turns_price
from ...envs.sailing.state import MAX_CREW_POINTS, MAX_SAIL
from ...envs.sectors.kinds import FULL, MAX_HULL, WEAPONS, Good
from ...envs.voyage.actions import Order
from ...envs.voyage.config import VoyageConfig
from ...envs.voyage.house.deck import make_for
from ...envs.voyage.kinds import Place
from ...envs.voyage.observation import Observation

_ROW = math.sqrt(3) / 2  # The height of a row of tiles.
_ARC_SLOPE = math.tan(math.radians(30)) + 1e-3


class Tactics(NamedTuple):
    """A raider's tastes."""

    daring: float  # It stays while its own hull is at least this many times the captain's.
    engages: float  # Tiles within which it plans for its guns. Farther off, the helmsman gives chase.
    station: float  # The distance at which it likes to end a round,
    drift: float  # and what each tile from there costs.
    lead: float  # Tiles that it expects the captain to sail, for each level of sail.
    patience: float  # It fires now if that gains this share of the best shot later in the round.
    shield_worth: float  # Of wearing down a whole shield.
    munition_worth: float
    crew_worth: float  # Of one CP.
    hull_worth: float  # Of its own hull, lost in a collision.
    helm: HelmStyle


# From benchmarks/opponents/tune_experts.py.
EXPERT_RAIDER = Tactics(
    daring=0.1,
    engages=7.5,
    station=3.9,
    drift=0.026,
    lead=0.97,
    patience=0.97,
    shield_worth=3.2,
    munition_worth=0.085,
    crew_worth=0.27,
    hull_worth=0.61,
    helm=HelmStyle(pace=5.0, crew_worth=0.45, hull_worth=2.3, overshoot=0.45, carry_on=0.69, drive=0.57),
)


@rule
def raid(seen: Observation, mask: Mask, tactics: Tactics, config: VoyageConfig, dice: Stream) -> int:
    """The raider's next action: a shot, a step of its plan for the round, or flight."""
    ship, duel, status = seen.sea.ship, seen.sea.duel, seen.run.status
    ahead, left = float(duel.at.ahead), float(duel.at.left)
    weapon, gain = _best_shot(seen, ahead, left, tactics, config)
    armed = _best_shot(seen, 0.5, _ROW, tactics, config)[0] != NO_ACTION
    stays = armed and status.hull >= tactics.daring * duel.foe.hull
    plans = stays and _tiles(ahead, left) <= tactics.engages
    speed, points, price = int(ship.speed), int(ship.crew_points), int(ship.turn_price)
    side, later = 0, 0.0
    if plans and speed > 0:
        side, later, _ = _best_run(
            seen, ahead, left, 0, speed, points, price, int(duel.shots), tactics, config
        )
    cornered = speed > ship.bearings[0].clear and points - config.guns.price < price
    fires = weapon != NO_ACTION and gain >= tactics.patience * later and not cornered
    if fires and mask[Order.SHOOT + weapon]:
        return Order.SHOOT + weapon
    if not plans:
        place = Place.FOE if stays else Place.JUMP_POINT
        return make_for(place, seen, mask, tactics.helm, config)
    if mask[Order.HEAD_FOR + Place.FOE]:
        return Order.HEAD_FOR + Place.FOE
    if speed > 0:
        return Order.HELM + (Helm.MOVE if side == 0 else turn_toward(side))
    return Order.HELM + _set_up(seen, tactics, config)


@rule
def _tiles(ahead: float, left: float) -> int:
    """The distance in tiles to a place that lies so far ahead and to the left."""
    rows = left / _ROW
    return round(max(abs(rows), abs(ahead) + abs(rows) / 2))


@rule
def _best_shot(
    seen: Observation, ahead: float, left: float, tactics: Tactics, config: VoyageConfig
) -> tuple[int, float]:
    """The weapon to fire at a captain who lies there, and what it would gain. `NO_ACTION` if none gains."""
    duel, apart = seen.sea.duel, _tiles(ahead, left)
    aim = min(max(duel.aim + config.guns.falloff * (_tiles(duel.at.ahead, duel.at.left) - apart), 0.0), 1.0)
    plunder = config.raid.plunder * MAX_HULL / config.raid.loot_unit if apart == 1 else 0.0
    abeam = abs(left) > abs(ahead) * _ARC_SLOPE
    best, most = NO_ACTION, 0.0
    for weapon in range(WEAPONS):
        gun, fitted, hit = config.guns.fitted[weapon], config.weapons.fitted[weapon], duel.foe.weapons[weapon]
        bears = apart <= gun.reach and (gun.sides if abeam else gun.bow if ahead > 0 else gun.stern)
        harm = (aim + (1 - aim) * fitted.splash) * (hit.hull + tactics.shield_worth * hit.shield / FULL)
        gain = harm + aim * plunder - tactics.munition_worth * fitted.munitions
        if bears and seen.run.status.stock[Good.MUNITIONS] >= fitted.munitions and gain > most:
            best, most = weapon, gain
    return best, most


@rule
def _best_run(
    seen: Observation,
    ahead: float,
    left: float,
    facing: int,
    speed: int,
    points: int,
    price: int,
    shots: int,
    tactics: Tactics,
    config: VoyageConfig,
) -> tuple[int, float, float]:
    """The best bearing on which to spend `speed` moves, its best shot's gain, and the whole run's."""
    best, best_shot, most = facing, 0.0, -math.inf
    for side in range(DIRECTIONS):
        spent = turns_price(price, points_between(side, facing))
        if spent > points:
            continue
        along, across = unit_vector(side)
        forward, aside = ahead * along + left * across, left * along - ahead * across
        moves, shot = min(speed, int(seen.sea.ship.bearings[side].clear)), 0.0
        for move in range(min(moves, 1), moves + 1):
            shot = max(shot, _best_shot(seen, forward - move, aside, tactics, config)[1])
        volleys = min(shots, (points - spent) // max(config.guns.price, 1))
        gain = volleys * shot - tactics.crew_worth * spent - tactics.hull_worth * (speed - moves)
        gain -= tactics.drift * abs(_tiles(forward - moves, aside) - tactics.station)
        if gain > most:
            best, best_shot, most = side, shot, gain
    return best, best_shot, most


@rule
def _set_up(seen: Observation, tactics: Tactics, config: VoyageConfig) -> int:
    """With the moves spent: the next of Sailing's actions toward the best heading and sail for next round."""
    ship, duel, crew = seen.sea.ship, seen.sea.duel, config.sailing.crew
    ahead = duel.at.ahead + tactics.lead * duel.sail * duel.heading.ahead
    left = duel.at.left + tactics.lead * duel.sail * duel.heading.left
    best_side, best_change, most = 0, 0, -math.inf
    for side in range(DIRECTIONS):
        wind = max(int(ship.bearings[side].wind - ship.shadowed), 0)
        for sail in range(MAX_SAIL + 1):
            change = sail - int(ship.sail)
            spent = turns_price(int(ship.turn_price), points_between(side, 0)) + crew.sail_price * abs(change)
            if spent > ship.crew_points:
                continue
            speed = min(sail * wind + int(ship.inertia) // 2, config.sailing.max_inertia)
            points = min(int(ship.crew_points + seen.sea.regained) - spent, MAX_CREW_POINTS)
            gain = _best_run(
                seen, ahead, left, side, speed, points, crew.turn_price, config.guns.shots, tactics, config
            )[2]
            if gain - tactics.crew_worth * spent > most:
                best_side, best_change, most = side, change, gain - tactics.crew_worth * spent
    if best_side != 0:
        return turn_toward(best_side)
    return Helm.END_TURN if best_change == 0 else Helm.RAISE_SAIL if best_change > 0 else Helm.LOWER_SAIL
