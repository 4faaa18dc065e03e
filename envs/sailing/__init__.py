"""Sailing: a race under the ship rules of sailtrash."""

from ..core import Game
from . import race
from .config import SailingConfig
from .helm import house
from .observation import Observation, observe, warm
from .picture import picture
from .screen import INTERFACE
from .state import Action, Ending, Happening, State, Summary
from .text import text
from .view import tell, view

ACTIONS = {
    "raise_sail": "One level up, for `crew.sail_price`. It tells on speed from the next round",
    "lower_sail": "One level down, for `crew.sail_price`",
    "turn_left": "60 degrees anticlockwise, for `crew.turn_price` plus this round's earlier turns",
    "turn_right": "60 degrees clockwise, for `crew.turn_price` plus this round's earlier turns",
    "move": "One tile ahead, for 1 speed",
    "end_turn": "Ends the round and starts the next. Legal only at speed 0",
}

GAME = Game(
    name="sailing",
    description="Race a ship around marks, with crew points, wind and inertia",
    seat_name="ship",
    config=SailingConfig,
    state=State,
    observation=Observation,
    summary=Summary,
    actions=ACTIONS,
    fallbacks=(Action.MOVE, Action.END_TURN),
    endings=Ending,
    events=Happening,
    currencies=("ship.crew_points", "ship.speed"),
    horizon=4,
    reset=race.reset,
    step=race.step,
    decides=race.decides,
    legal=race.legal,
    observe=observe,
    score=race.score,
    potential=race.potential,
    summarise=race.summarise,
    resample=race.resample,
    house=house,
    warm=warm,
    view=view,
    tell=tell,
    text=text,
    picture=picture,
    interface=INTERFACE,
)

__all__ = ["GAME", "Action", "SailingConfig"]
