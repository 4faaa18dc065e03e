"""Making requests. They wait in one queue, and each faction answers its own in the order made."""

from ...core import NOBODY, Log, emit, rule
from ..config import BackstoryConfig
from ..happenings import Happening, Why
from ..state import MONSTERS, Plea, Ship, State
from .grid import distance
from .powers import enemies, is_faction


@rule
def ask(state: State, plea: int, asker: int, asked: int, where: int, why: int, cause: int, log: Log) -> int:
    """Put a request from `asker` to `asked` in the queue. Returns its place there."""
    request = state.requests[state.request_count]
    request.open, request.plea, request.asker, request.asked = True, plea, asker, asked
    request.event = emit(
        log,
        Happening.REQUEST_RECEIVED,
        who=asked,
        whom=asker,
        where=where,
        subject=plea,
        detail=why,
        cause=cause,
    )
    request.where = where
    state.powers[asked].requests += 1
    state.request_count += 1
    return state.request_count - 1


@rule
def next_request(state: State, seat: int) -> int:
    """The place in the queue of the request that this faction answers next, or NOBODY."""
    for place in range(state.request_count):
        if state.requests[place].open and state.requests[place].asked == seat:
            return place
    return NOBODY


@rule
def call_for_help(state: State, victim: Ship, foe: int, config: BackstoryConfig, log: Log) -> None:
    """Ask for battle aid for a ship that `foe`, a pirate or a monster, has set upon.

    The call goes to the faction with the nearest ship within `battle.call_range`, enemies apart. A faction
    calls once a turn at most.
    """
    for place in range(state.request_count):
        if state.requests[place].plea == Plea.BATTLE_AID and state.requests[place].asker == victim.owner:
            return
    attacker, helper, nearest = state.ships[foe], NOBODY, config.battle.call_range + 1
    for slot in range(state.slots):
        ship = state.ships[slot]
        stranger = ship.health > 0 and is_faction(ship.owner) and ship.owner != victim.owner
        if stranger and not enemies(state, ship.owner, victim.owner):
            apart = distance(state.chart, ship.tile, victim.tile)
            if apart < nearest:
                helper, nearest = ship.owner, apart
    if helper != NOBODY:
        why = Why.MONSTER if attacker.owner == MONSTERS else Why.PIRACY
        place = ask(state, Plea.BATTLE_AID, victim.owner, helper, victim.tile, why, attacker.battle, log)
        state.requests[place].foe = foe
