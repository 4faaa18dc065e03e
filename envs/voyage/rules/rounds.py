"""Rounds at sea, by Sailing's ship rules. The captain sails first, and then any raider."""

from ...backstory.rules.items import Effect
from ...core import NOBODY, Log, emit, hot_rule, rule
from ...sailing.actions import Action as Helm
from ...sailing.rules.ship import end_round, move, spend_crew_points, start_round, tile_ahead
from ...sailing.rules.wind import advance_wind, wind_in_sail
from ...sailing.state import Ship
from ...sectors.kinds import CAPTAIN
from ..config import VoyageConfig
from ..kinds import RAIDER, Deed, Place
from ..state import State
from .item_effects import crew_points_regained, hasten, note_parry, power
from .ships import ship_of
from .waters import drift_hazard, on_board


@hot_rule
def hove_to(ship: Ship, config: VoyageConfig) -> bool:
    return ship.speed == 0 and ship.inertia <= config.sailing.docking_inertia


@hot_rule
def regained(state: State, seat: int, config: VoyageConfig) -> int:
    return crew_points_regained(state, config) if seat == CAPTAIN else config.sailing.crew.points_per_round


@hot_rule
def steer(state: State, seat: int, action: int, config: VoyageConfig, log: Log) -> None:
    """One of Sailing's six actions."""
    ship = ship_of(state, seat)
    if action == Helm.MOVE:
        damage = move(ship, state.board.tiles)
        if damage > 0:
            state.exploits.collisions += int(seat == CAPTAIN)
            state.exploits.raider_losses += damage if seat == RAIDER else 0
            obstacle = int(state.board.tiles[tile_ahead(ship)])
            emit(log, Deed.RAN_AGROUND, seat, NOBODY, NOBODY, obstacle, NOBODY, float(damage))
            note_parry(ship, damage, log)
    elif action == Helm.END_TURN:
        end_round(ship, regained(state, seat, config))
        pass_turn(state, config)
    else:
        spend_crew_points(ship, action, config.sailing.crew)


@rule
def pass_turn(state: State, config: VoyageConfig) -> None:
    sea = state.sea
    sea.on_turn = RAIDER if sea.on_turn == CAPTAIN and state.raider.present else CAPTAIN
    if sea.on_turn == CAPTAIN:
        _close_round(state, config)
    vessel, ship = sea.vessels[sea.on_turn], ship_of(state, sea.on_turn)
    vessel.shots, vessel.course_set = 0, False
    wind = wind_in_sail(ship, sea.wind, state.board.tiles, config.sailing.wind)
    if sea.on_turn == CAPTAIN:
        start_round(ship, wind, config.captains_ship)
        hasten(ship, power(state, Effect.SPEED), config)
    else:
        start_round(ship, wind, config.raiders_ships[state.raider.enemy])


@hot_rule
def _close_round(state: State, config: VoyageConfig) -> None:
    sea = state.sea
    state.exploits.rounds += 1
    state.raider.rounds_left -= int(state.raider.present)
    sea.watch += 1
    if sea.watch == config.sailing.rounds_per_day:
        sea.watch, state.run.due.days = 0, state.run.due.days + 1
    advance_wind(sea.wind, state.chance.weather, config.sailing.wind)
    if on_board(sea, Place.HAZARD):
        drift_hazard(state, config)
