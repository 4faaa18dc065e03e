"""At sea: where to head, when to fire, and who takes the helm."""

from ...core import NO_ACTION, Mask, hot_rule, rule
from ...sailing.parts import Style as HelmStyle
from ...sailing.parts import steer
from ...sectors.kinds import CAPTAIN, MAX_HULL, WEAPONS, Good, Weapon
from ...sectors.parts import weapon_gain
from ..actions import Order
from ..config import VoyageConfig
from ..kinds import PLACES, Place
from ..observation import Observation, SeaSeen
from .berthing import NEAR, berth
from .style import VoyageStyle

_DAYS_TO_SPARE = 5  # With fewer left it makes no detours.
_LEAST_FUEL = 4
_WORTH_A_SHOT = 0.4  # Of what the best weapon would gain.


@rule
def course_of(seen: SeaSeen) -> int:
    """The `Place` that the ship is heading for."""
    for place in range(PLACES):
        if seen.places[place].course:
            return place
    return Place.JUMP_POINT


@rule
def on_deck(seen: Observation, mask: Mask, style: VoyageStyle, config: VoyageConfig) -> int:
    """The action at sea: a shot if one is worth it, and otherwise a step toward the best place."""
    shot = best_shot(seen, mask, config)
    if shot != NO_ACTION:
        return shot
    return make_for(_destination(seen, style, config), seen, mask, style.helm, config)


@hot_rule
def make_for(place: int, seen: Observation, mask: Mask, helm: HelmStyle, config: VoyageConfig) -> int:
    """The next action toward a `Place`: set the course, sail, stop, and do what is done there."""
    action = action_at(place, mask)
    if action != NO_ACTION:
        return action
    if approaching(seen.sea):
        return come_alongside(seen, config)
    return Order.HELM + steer(seen.sea.ship, config.captains_ship, config.sailing.crew, helm)


@rule
def action_at(place: int, mask: Mask) -> int:
    """The action that a place is for, or that sets a course for it. `NO_ACTION` if only sailing is left."""
    action = Order.HEAD_FOR + place
    if place == Place.JUMP_POINT and mask[Order.OPEN_CHART]:
        action = Order.OPEN_CHART
    elif place == Place.STATION and mask[Order.DOCK]:
        action = Order.DOCK
    elif (place == Place.WRECK or place == Place.TREASURE) and mask[Order.SALVAGE]:
        action = Order.SALVAGE
    return action if mask[action] else NO_ACTION


@rule
def approaching(seen: SeaSeen) -> bool:
    """Whether the mark is one to stop at, and close by with no land between."""
    course = course_of(seen)
    stops = course == Place.STATION or course == Place.WRECK or course == Place.TREASURE
    return stops and seen.ship.distance < NEAR and seen.ship.distance < max(seen.places[course].distance, 1)


@rule
def come_alongside(seen: Observation, config: VoyageConfig) -> int:
    """The next action toward stopping beside the mark."""
    return Order.HELM + berth(
        seen.sea.ship, int(seen.sea.regained), int(seen.realm.least_speed), config.sailing
    )


@rule
def best_shot(seen: Observation, mask: Mask, config: VoyageConfig) -> int:
    """The best shot to fire now, or `NO_ACTION`.

    It holds its fire with a poor weapon, or if it needs the CP to turn away from a collision.
    """
    ship, duel = seen.sea.ship, seen.sea.duel
    cornered = ship.speed > ship.bearings[0].clear and ship.crew_points - config.guns.price < ship.turn_price
    if cornered or not seen.sea.places[Place.FOE].there:
        return NO_ACTION
    best, best_gain, ideal, miss = NO_ACTION, 0.0, 0.0, 1.0 - duel.aim
    for weapon in range(WEAPONS):
        gain = weapon_gain(duel.foe, weapon, 1.0 - miss, miss, config)
        ideal = max(ideal, gain)
        if mask[Order.SHOOT + weapon] and gain > best_gain:
            best, best_gain = Order.SHOOT + weapon, gain
    return best if best_gain >= _WORTH_A_SHOT * ideal else NO_ACTION


@rule
def _destination(seen: Observation, style: VoyageStyle, config: VoyageConfig) -> int:
    """The place to make for."""
    status, places = seen.run.status, seen.sea.places
    shot = config.weapons.fitted[Weapon.PLASMA].munitions
    leisure, hunted = status.days_left >= _DAYS_TO_SPARE or config.raid.alone, places[Place.FOE].there > 0
    if hunted:
        foe = seen.sea.duel.foe
        armed = status.stock[Good.MUNITIONS] >= shot * (1 + foe.hull // 6)
        if armed and (leisure or not seen.sea.role[CAPTAIN]) and status.hull >= style.daring * foe.hull:
            return Place.FOE
    elif leisure:
        ready = status.stock[Good.MUNITIONS] >= style.ashore.munitions / 2 and status.hull > MAX_HULL * 0.75
        if seen.sea.xenomorph and ready and style.ashore.fight_worth > config.run.target / 10:
            return Place.HAZARD
        if places[Place.BOON].there and places[Place.BOON].distance <= style.detour:
            return Place.BOON
        for place in range(Place.WRECK, Place.TREASURE + 1):
            if places[place].there and style.zeal > 0:
                return place
    calls = places[Place.STATION].there and (status.station or makes_amends(seen, config))
    return Place.STATION if calls else Place.JUMP_POINT


@rule
def makes_amends(seen: Observation, config: VoyageConfig) -> bool:
    """Whether to pay to open a port: when one payment will do, or when short of fuel or of days."""
    status, times = seen.run.status, seen.realm.amends
    needy = status.stock[Good.FUEL] < _LEAST_FUEL or status.days_left < _DAYS_TO_SPARE
    return times > 0 and status.credits >= times * config.standing.amends_price and (needy or times == 1)
