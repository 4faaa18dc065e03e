"""The answers step: what granting or denying each kind of request does."""

from ...core import Log, emit, rule
from ..config import BackstoryConfig
from ..happenings import Happening, Why
from ..state import MONSTERS, Plea, Request, State
from .battle import duel
from .fleet import nearest_ship
from .powers import allies, earn, enemies, pay
from .relations import emit_deed, mood
from .trade import can_trade, start_route
from .war import end_war


@rule
def _can_be_granted(state: State, request: Request, config: BackstoryConfig) -> bool:
    """Whether what a request asks for can still be given."""
    asker, asked = request.asker, request.asked
    if request.plea == Plea.AID:
        return state.powers[asked].resources >= config.dealings.gift
    if request.plea == Plea.TRADE:
        return can_trade(state, asker, asked)
    if request.plea == Plea.TRUCE:
        return enemies(state, asker, asked)
    foe = state.ships[request.foe]
    return foe.health > 0 and state.powers[asked].ships > 0 and not allies(state, asked, foe.owner)


@rule
def _close(state: State, request: Request) -> None:
    """Take a request off the list of those that wait."""
    request.open = False
    state.powers[request.asked].requests -= 1


@rule
def drop_lapsed_requests(state: State, config: BackstoryConfig, log: Log) -> None:
    """Close each request that can no longer be granted. Nobody is blamed for it."""
    for place in range(state.request_count):
        request = state.requests[place]
        if request.open and not _can_be_granted(state, request, config):
            _close(state, request)
            _emit_reply(Happening.REQUEST_LAPSED, request, Why.PLAIN, log)


@rule
def _emit_reply(kind: int, request: Request, why: int, log: Log) -> int:
    """Emit an event that tells what became of a request. Returns its id."""
    return emit(
        log,
        kind,
        who=request.asked,
        whom=request.asker,
        where=request.where,
        subject=request.plea,
        detail=why,
        cause=request.event,
    )


@rule
def answer(state: State, request: Request, granted: bool, config: BackstoryConfig, log: Log) -> None:
    """Grant or deny a request. A denial sours the relationship, unless it is of a truce."""
    _close(state, request)
    if granted:
        _grant(state, request, config, log)
    elif request.plea == Plea.TRUCE:
        _emit_reply(Happening.TRUCE_REFUSED, request, Why.WAR, log)
    else:
        kind, why = _denial(request.plea), mood(state, request.asked, request.asker, config)
        emit_deed(
            state,
            config,
            log,
            kind,
            who=request.asked,
            whom=request.asker,
            where=request.where,
            detail=why,
            cause=request.event,
        )


@rule
def _denial(plea: int) -> int:
    """The kind of event for denying aid, trade or battle aid."""
    if plea == Plea.AID:
        return Happening.AID_DENIED
    return Happening.TRADE_ROUTE_DENIED if plea == Plea.TRADE else Happening.BATTLE_AID_DENIED


@rule
def _grant(state: State, request: Request, config: BackstoryConfig, log: Log) -> None:
    """Do what was asked: give resources, start a trade route, end the war, or send a ship to fight."""
    asker, asked, where = request.asker, request.asked, request.where
    why = Why.WAR if request.plea == Plea.TRUCE else mood(state, asked, asker, config)
    cause = _emit_reply(Happening.REQUEST_GRANTED, request, why, log)
    if request.plea == Plea.AID:
        event = emit_deed(
            state,
            config,
            log,
            Happening.AID_GIVEN,
            who=asked,
            whom=asker,
            where=where,
            detail=why,
            cause=cause,
        )
        earn(state.powers[asker], pay(state.powers[asked], config.dealings.gift, event))
    elif request.plea == Plea.TRADE:
        start_route(state, asker, asked, cause, config, log)
    elif request.plea == Plea.TRUCE:
        end_war(state, state.powers[asked].side, Why.TRUCE, cause, config, log)
    else:
        foe = state.ships[request.foe]
        slot = nearest_ship(state, asked, foe.tile, idle=False)
        why = Why.MONSTER if foe.owner == MONSTERS else Why.PIRACY
        serial = state.ships[slot].serial
        event = emit_deed(
            state,
            config,
            log,
            Happening.BATTLE_AID_GIVEN,
            who=asked,
            whom=asker,
            where=where,
            subject=serial,
            detail=why,
            cause=cause,
        )
        duel(state, slot, request.foe, event, config, log)
