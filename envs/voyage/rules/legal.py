"""The legal actions. The mask arrives zeroed."""

from typing import Annotated

from ...core import NOBODY, Array, Byte, Mask, Record, hot_rule, rule, scratch
from ...sailing.parts import legal_actions as legal_at_helm
from ...sectors.actions import Action
from ...sectors.kinds import CAPTAIN, WEAPONS, Phase
from ...sectors.parts import docked
from ...sectors.parts import legal_actions as legal_in_scene
from ..actions import HELM_ACTIONS, Order
from ..config import VoyageConfig
from ..kinds import PIRATES, PLACES, REMAINS, Building, Place
from ..state import State
from .raid import can_shoot
from .rounds import hove_to
from .ships import ship_of
from .standing import port_is_open, province_here
from .waters import beside, on_board


class HelmMask(Record):
    """A mask of Sailing's actions, under Sailing's own numbers."""

    legal: Annotated[Array[Byte], HELM_ACTIONS]


@hot_rule
def legal(state: State, seat: int, config: VoyageConfig, mask: Mask) -> None:
    """Mark a seat's legal actions, at sea or ashore."""
    if state.run.phase == Phase.UNDERWAY:
        _legal_at_sea(state, seat, config, mask)
    else:
        _legal_ashore(state, config, mask)


@rule
def _legal_ashore(state: State, config: VoyageConfig, mask: Mask) -> None:
    """An unfriendly port refuses all trade, and an unfriendly city refuses questions too."""
    run, logbook = state.run, state.logbook
    credits, has_time = run.hold.credits, run.port.actions_left > 0
    if docked(run.phase) and not port_is_open(state):
        mask[Action.DEPART] = True
        mask[Order.MAKE_AMENDS] = (
            has_time and province_here(state).owner != PIRATES and credits >= config.standing.amends_price
        )
        return
    legal_in_scene(run, config, mask)
    if run.phase == Phase.MARKET and province_here(state).building == Building.CITY:
        curious = logbook.questions < config.finds.questions and not logbook.heard_all
        mask[Order.ASK_AROUND] = has_time and curious and credits >= config.finds.clue_price


@rule
def _legal_at_sea(state: State, seat: int, config: VoyageConfig, mask: Mask) -> None:
    orders, ship, helm = state.sea.orders[seat], ship_of(state, seat), scratch(HelmMask).legal
    legal_at_helm(ship, config.sailing.crew, helm)
    for action in range(HELM_ACTIONS):
        mask[Order.HELM + action] = helm[action]
    if not orders.course_set:
        for place in range(PLACES):
            mask[Order.HEAD_FOR + place] = place != orders.course and has_business(state, seat, place)
    mask[Order.OPEN_CHART] = beside(state, seat, Place.JUMP_POINT)
    if state.raider.present:
        for weapon in range(WEAPONS):
            mask[Order.SHOOT + weapon] = can_shoot(state, seat, weapon, config)
    if seat == CAPTAIN and hove_to(ship, config):
        mask[Order.DOCK] = has_business(state, seat, Place.STATION) and beside(state, seat, Place.STATION)
        mask[Order.SALVAGE] = not state.raider.present and find_alongside(state) != NOBODY


@hot_rule
def has_business(state: State, seat: int, place: int) -> bool:
    """Whether a seat can head for a place. The captain docks once; a raider only chases or withdraws."""
    if seat != CAPTAIN:
        return place == Place.FOE or place == Place.JUMP_POINT
    return on_board(state.sea, place) and not (place == Place.STATION and state.run.port.opened)


@rule
def find_alongside(state: State) -> int:
    """The kind of `Remains` that the captain is beside, or `NOBODY`."""
    for kind in range(REMAINS):
        if beside(state, CAPTAIN, Place.WRECK + kind):
            return kind
    return NOBODY
