"""What the items from wrecks do. The cannon and the figurehead are numbers that the shared rules read."""

from ...backstory.rules.items import Effect
from ...core import NOBODY, Log, hot_rule, rule
from ...sailing.state import Ship
from ...sectors.kinds import MAX_HULL, Good, Role, note
from ...sectors.rules.crew import rations, shake, sulking
from ...sectors.rules.score import net_worth
from ...sectors.rules.ship import buff, stow
from ..config import VoyageConfig
from ..kinds import Deed
from ..state import State


@hot_rule
def power(state: State, effect: int) -> int:
    return int(state.logbook.powers[effect])


@rule
def empower(state: State, effect: int, size: int) -> None:
    """Put an item's Effect in force."""
    state.logbook.powers[effect] = size
    ship = state.run.ship
    ship.might, ship.defences.armour = power(state, Effect.DAMAGE) / 100, power(state, Effect.ARMOUR)


@hot_rule
def note_parry(ship: Ship, blow: int, log: Log) -> None:
    """Tell of the figurehead's part in a blow."""
    if min(blow, ship.armour) > 0:
        note(log, Deed.PARRIED, NOBODY, NOBODY, float(ship.armour))


@hot_rule
def crew_points_regained(state: State, config: VoyageConfig) -> int:
    """The captain's: morale, the navigator and the drum change it."""
    run, rules = state.run, config.sailing
    points = rules.crew.points_per_round + int(rules.navigator * buff(run.ship, Role.NAVIGATOR))
    points += int(run.crew.morale > rules.eager_above) - rules.sulking * int(sulking(run.crew, config.crew))
    return max(points + power(state, Effect.CREW_POINTS), 0)


@hot_rule
def hasten(ship: Ship, least: int, config: VoyageConfig) -> None:
    """The trident: at least so many moves on any heading, while a sail is up."""
    if ship.sail > 0:
        ship.speed = ship.inertia = max(ship.inertia, min(least, config.sailing.max_inertia))


@rule
def rebate(state: State, log: Log) -> None:
    """The scales better the balance of a whole visit. Bettering each price would pay for a round trip."""
    hold = state.run.hold
    credits = abs(hold.credits - state.logbook.credits_at_dock) * power(state, Effect.PRICES) // 100
    if credits > 0:
        hold.credits += credits
        note(log, Deed.REBATED, NOBODY, NOBODY, float(credits))


@rule
def give_back(state: State, days: int, sanity_before: float, config: VoyageConfig) -> None:
    """The lantern, the shell and the cauldron, after a step in which `days` passed."""
    run, logbook = state.run, state.logbook
    shake(run.crew, 0.0, max(sanity_before - run.crew.sanity, 0.0) * power(state, Effect.SANITY) / 100)
    run.ship.defences.hull = min(run.ship.defences.hull + days * power(state, Effect.MENDING), MAX_HULL)
    if days > 0 and run.crew.hungry_days == 0:
        logbook.gruel_saved += rations(run.crew, days, config.crew) * power(state, Effect.RATIONS) / 100
        stow(run.hold, Good.GRUEL, int(logbook.gruel_saved))
        logbook.gruel_saved %= 1
        run.worth = net_worth(run, config)
