"""Each seat's ship and hold. The captain's are in the run, and the raider brings its own."""

from ...core import hot_rule
from ...sectors.kinds import CAPTAIN
from ...sectors.state import Hold
from ..state import Hull, Ship, State


@hot_rule
def systems_of(state: State, seat: int) -> Ship:
    """A seat's whole ship, with its weapons and upgrades."""
    return state.run.ship if seat == CAPTAIN else state.raider.ship


@hot_rule
def hold_of(state: State, seat: int) -> Hold:
    """A seat's hold, which has its munitions."""
    return state.run.hold if seat == CAPTAIN else state.raider.hold


@hot_rule
def ship_of(state: State, seat: int) -> Hull:
    """The part of a seat's ship that sails and takes blows."""
    return systems_of(state, seat).defences
