"""Jumps: fuel, the reactor's power, the warp field, and what gets in when the field is weak."""

import math

from ...core import Log, Stream, below, emit, happens, hot_rule, rule
from ..config import Rules
from ..config.tables import WarpConfig
from ..kinds import CAPTAIN, FULL, Good, Happening, WarpEffect
from ..state import Chart, Hold, Route, Run, Ship
from .crew import change_spirits
from .luck import weighted_index
from .pending_effects import add_stakes
from .ship import change_charge, drive_range


@hot_rule
def fuel_for(distance: float, reach: float) -> int:
    """The fuel that a jump takes, and so its days. `reach` is the drive's range."""
    return max(math.ceil(distance / reach), 1)


@hot_rule
def field_strength(charge: float, distance: float, days: int, config: WarpConfig) -> float:
    """The share of its power that the field gets, once the drive has drawn."""
    return min(max((charge - config.drive_draw * distance) / (config.field_draw * days), 0.0), 1.0)


@rule
def can_jump(chart: Chart, ship: Ship, hold: Hold, config: Rules) -> bool:
    """Whether there is fuel for any route."""
    reach = drive_range(ship, config.ship, config.buffs)
    for place in range(chart.count):
        if fuel_for(chart.routes[place].distance, reach) <= hold.stock[Good.FUEL]:
            return True
    return False


@rule
def jump(run: Run, route: Route, dice: Stream, config: Rules, log: Log) -> None:
    """Take a route. The chance of a warp effect is the share of the field's power that is missing."""
    ship, galaxy, warp = run.ship, run.galaxy, config.warp
    days = fuel_for(route.distance, drive_range(ship, config.ship, config.buffs))
    field = field_strength(ship.charge, route.distance, days, warp)
    run.hold.stock[Good.FUEL] -= days
    run.pending.days += days
    change_charge(ship, -warp.drive_draw * route.distance - warp.field_draw * days, config.ship)
    ship.defences.shield = min(ship.defences.shield + config.ship.shield_recharge, FULL)
    change_spirits(run.crew, 0.0, -warp.dread)
    run.tally.jumps += 1
    run.tally.weak_jumps += int(field < 1)
    galaxy.here = int(route.sector)
    emit(log, Happening.JUMPED, who=CAPTAIN, subject=galaxy.here, detail=days, amount=field)
    if happens(dice, 1 - field):
        effect = weighted_index(dice, warp.table.weights)
        emit(log, Happening.WARPED, who=CAPTAIN, subject=effect)
        add_stakes(run.pending, warp.table.rows[effect].choices[0].sure, 1.0, 1.0)
        if effect == WarpEffect.OFF_COURSE:
            galaxy.here = (galaxy.here + 1 + below(dice, galaxy.count - 1)) % galaxy.count
