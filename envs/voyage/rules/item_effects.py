"""What the items from wrecks do. The drum, the trident and the scales have rules of their own here."""

from ...backstory import Effect
from ...core import Log, emit, hot_rule, rule
from ...sailing.state import Ship
from ...sectors.kinds import CAPTAIN, Role
from ...sectors.parts import sulking
from ..config import VoyageConfig
from ..kinds import Deed
from ..state import State


@hot_rule
def effect_size(state: State, effect: int) -> int:
    """The size of an item's `Effect`, or 0 if it is not in force."""
    return int(state.logbook.powers[effect])


@rule
def equip_item(state: State, effect: int, size: int) -> None:
    """Put an item's `Effect` in force. Most become modifiers that Sailing's and Sectors' own rules read."""
    state.logbook.powers[effect] = size
    ship = state.run.ship
    ship.defences.armour = effect_size(state, Effect.ARMOUR)
    ship.modifiers.damage = effect_size(state, Effect.DAMAGE) / 100
    ship.modifiers.sanity = effect_size(state, Effect.SANITY)
    ship.modifiers.mending = effect_size(state, Effect.MENDING)
    ship.modifiers.rations = effect_size(state, Effect.RATIONS)


@hot_rule
def emit_parry(ship: Ship, blow: int, log: Log) -> None:
    """Log the figurehead's part in a blow, if it had any."""
    if min(blow, ship.armour) > 0:
        emit(log, Deed.PARRIED, who=CAPTAIN, amount=float(ship.armour))


@hot_rule
def crew_points_regained(state: State, config: VoyageConfig) -> int:
    """The CP that the captain regains each round, with morale, the navigator and the drum."""
    run, rules = state.run, config.sailing
    points = rules.crew.points_per_round + int(rules.navigator * int(run.ship.buffs[Role.NAVIGATOR]))
    points += int(run.crew.morale > rules.eager_above) - rules.sulking * int(sulking(run.crew, config.crew))
    return max(points + effect_size(state, Effect.CREW_POINTS), 0)


@hot_rule
def apply_least_speed(ship: Ship, least: int, config: VoyageConfig) -> None:
    """Apply the trident: at least so many moves on any heading, while a sail is up."""
    if ship.sail > 0:
        ship.speed = ship.inertia = max(ship.inertia, min(least, config.sailing.max_inertia))


@rule
def rebate(state: State, log: Log) -> None:
    """Pay the scales' share of a whole visit's balance. Bettering each price would pay for a round trip."""
    hold = state.run.hold
    credits = abs(hold.credits - state.logbook.credits_at_dock) * effect_size(state, Effect.PRICES) // 100
    if credits > 0:
        hold.credits += credits
        emit(log, Deed.REBATED, who=CAPTAIN, amount=float(credits))
