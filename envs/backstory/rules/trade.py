"""Trade routes: one ship of the faction that proposed it, shuttling between two docks."""

from ...core import NOBODY, Log, emit, playing, rule
from ..config import BackstoryConfig
from ..happenings import Happening, Why
from ..state import Building, Ship, State
from .fleet import nearest_ship, send_on_errand
from .powers import at_war, earn, port_of
from .relations import bond, emit_deed, mood


@rule
def _open_for_trade(state: State, seat: int) -> bool:
    """Whether a faction still stands, has a dock, and is at peace."""
    return playing(state.episode, seat) and state.powers[seat].docks > 0 and not at_war(state, seat)


@rule
def can_trade(state: State, seat: int, partner: int) -> bool:
    """Whether a faction could start a trade route to `partner`.

    Both need a dock and peace, the proposer a ship to spare, and a pair has one route at a time.
    """
    faction = state.powers[seat]
    has_ship = faction.ships > faction.traders and not bond(state, seat, partner).trading
    return has_ship and _open_for_trade(state, seat) and _open_for_trade(state, partner)


@rule
def start_route(state: State, seat: int, partner: int, cause: int, config: BackstoryConfig, log: Log) -> None:
    """Start a trade route, sailed by the faction's spare ship that is nearest the partner's dock."""
    dock, why = port_of(state, partner, Building.DOCK), mood(state, seat, partner, config)
    ship = state.ships[nearest_ship(state, seat, dock, idle=True)]
    ship.partner, ship.legs, ship.goal = partner, 0, NOBODY
    bond(state, seat, partner).trading = True
    state.powers[seat].traders += 1
    ship.route = emit_deed(
        state,
        config,
        log,
        Happening.TRADE_ROUTE_STARTED,
        who=seat,
        whom=partner,
        where=dock,
        subject=ship.serial,
        detail=why,
        cause=cause,
    )


@rule
def run_route(state: State, slot: int, config: BackstoryConfig, log: Log) -> None:
    """Play a trading ship's turn. Each trip there and back pays both partners.

    The route ends after its last trip, or when either partner goes to war or has no dock left.
    """
    ship, dealings = state.ships[slot], config.dealings
    seat, partner = ship.owner, ship.partner
    for trader in (seat, partner):
        if at_war(state, trader):
            end_route(state, ship, Why.WAR, state.powers[trader].joined_war, log)
            return
        if not _open_for_trade(state, trader):
            end_route(state, ship, Why.LOSS, state.powers[trader].lost_port, log)
            return
    ship.legs += 1
    leg = ship.legs % dealings.trip_turns
    if leg == 0 or leg == dealings.trip_turns // 2:
        send_on_errand(state, slot, port_of(state, seat if leg == 0 else partner, Building.DOCK))
    if leg == 0:
        earn(state.powers[seat], dealings.trip_income)
        earn(state.powers[partner], dealings.trip_income)
        emit_deed(
            state,
            config,
            log,
            Happening.TRADE_TRIP_COMPLETED,
            who=seat,
            whom=partner,
            where=ship.tile,
            subject=ship.serial,
            detail=Why.PLAIN,
            cause=ship.route,
        )
        if ship.legs == dealings.trips * dealings.trip_turns:
            end_route(state, ship, Why.PLAIN, NOBODY, log)


@rule
def end_route(state: State, ship: Ship, why: int, cause: int, log: Log) -> None:
    """End a ship's trade route, if it is on one."""
    if ship.partner != NOBODY:
        emit(
            log,
            Happening.TRADE_ROUTE_ENDED,
            who=ship.owner,
            whom=ship.partner,
            where=ship.tile,
            subject=ship.serial,
            detail=why,
            cause=cause,
            other_cause=ship.route,
        )
        bond(state, ship.owner, ship.partner).trading = False
        state.powers[ship.owner].traders -= 1
        ship.partner = NOBODY
