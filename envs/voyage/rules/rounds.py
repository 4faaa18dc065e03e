"""Rounds at sea, by Sailing's ship rules. The captain sails first, and then any raider."""

from ...backstory import Effect
from ...core import Log, emit, hot_rule, rule
from ...sailing.actions import Action as Helm
from ...sailing.parts import advance_wind, catch_wind, take_action, tile_ahead
from ...sailing.state import Ship
from ...sectors.kinds import CAPTAIN
from ..config import VoyageConfig
from ..kinds import RAIDER, Deed, Place
from ..state import State
from .item_effects import apply_least_speed, crew_points_regained, effect_size, emit_parry
from .ships import ship_of
from .waters import drift_hazard, on_board


@hot_rule
def hove_to(ship: Ship, config: VoyageConfig) -> bool:
    """Whether a ship is still enough to dock or salvage."""
    return ship.speed == 0 and ship.inertia <= config.sailing.docking_inertia


@hot_rule
def regained(state: State, seat: int, config: VoyageConfig) -> int:
    """The CP that a seat's ship gets back at the end of its round."""
    return crew_points_regained(state, config) if seat == CAPTAIN else config.sailing.crew.points_per_round


@hot_rule
def steer(state: State, seat: int, action: int, config: VoyageConfig, log: Log) -> None:
    """Play one of Sailing's actions on a seat's ship."""
    ship, tiles = ship_of(state, seat), state.board.tiles
    rest = regained(state, seat, config) if action == Helm.END_TURN else 0
    blow = take_action(ship, action, tiles, rest, config.sailing.crew)
    if blow > 0:
        state.tally.collisions += int(seat == CAPTAIN)
        state.tally.raider_losses += blow if seat == RAIDER else 0
        emit(log, Deed.RAN_AGROUND, who=seat, subject=int(tiles[tile_ahead(ship)]), amount=float(blow))
        emit_parry(ship, blow, log)
    if action == Helm.END_TURN:
        pass_turn(state, config)


@rule
def pass_turn(state: State, config: VoyageConfig) -> None:
    """Start the next ship's round. When that is the captain's, time and the wind move on first."""
    sea = state.sea
    sea.on_turn = RAIDER if sea.on_turn == CAPTAIN and state.raider.present else CAPTAIN
    if sea.on_turn == CAPTAIN:
        _close_round(state, config)
    orders, ship = sea.orders[sea.on_turn], ship_of(state, sea.on_turn)
    orders.shots, orders.course_set = 0, False
    limits = config.captains_ship if sea.on_turn == CAPTAIN else config.raiders_ships[state.raider.enemy]
    catch_wind(ship, sea.wind, state.board.tiles, config.sailing.wind, limits)
    if sea.on_turn == CAPTAIN:
        apply_least_speed(ship, effect_size(state, Effect.SPEED), config)


@hot_rule
def _close_round(state: State, config: VoyageConfig) -> None:
    sea = state.sea
    state.tally.rounds += 1
    state.raider.rounds_left -= int(state.raider.present)
    sea.watch += 1
    if sea.watch == config.sailing.rounds_per_day:
        sea.watch, state.run.pending.days = 0, state.run.pending.days + 1
    advance_wind(sea.wind, state.chance.weather, config.sailing.wind)
    if on_board(sea, Place.HAZARD):
        drift_hazard(state, config)
