"""Backstory: factions explore, trade, quarrel and go to war, and leave a history behind."""

from ..core import Content, Game
from . import hidden, turn
from .config import BackstoryConfig
from .finding import find_histories
from .happenings import Happening
from .history import chronicle_of
from .house import house
from .items import Effect
from .observation import Observation, observe
from .picture import picture
from .prose import explain, story
from .screen import INTERFACE
from .sentences import tell
from .simulation import simulate, simulate_many
from .state import RIVALS, Ending, Order, Plea, State, Summary
from .telling import causes_of, chapters
from .text import text
from .view import view
from .warming import warm
from .world import World

_ALONE = {
    "wait": "Nothing. Ships steer themselves",
    "build_ship": "Launch a ship at a dock, for `economy.ship_price`, within the fleet's limit",
    "place_dock": "On a free site in its territory, for `economy.dock_price` and sprawl",
    "found_city": "On a free site in its territory, for `economy.city_price` and sprawl",
    "offer_truce": "In war: ask the enemy's leader to end it",
    "retreat": "In war: pay tribute and leave it. A leader's retreat ends the war",
    "accept": "Grant the request shown",
    "deny": "Refuse the request shown",
}
_TOWARD = {
    "ask_aid": "In a shortage, ask a rival for resources",
    "propose_trade": "Propose a trade route to a rival",
    "try_diplomacy": "Send envoys to a rival",
    "invade": "Take a few tiles from a rival, if crowded or if it is too big",
    "attack_ship": "Attack the nearest ship of a rival that it borders",
}
ACTIONS = _ALONE | {
    f"{name}_{index}": meaning for name, meaning in _TOWARD.items() for index in range(RIVALS)
}

GAME = Game(
    name="backstory",
    description="Lead a faction through trade, quarrels, pirates and war, and leave a history",
    seat_name="faction",
    config=BackstoryConfig,
    state=State,
    observation=Observation,
    summary=Summary,
    actions=ACTIONS,
    fallbacks=(Order.DENY, Order.WAIT),
    endings=Ending,
    events=Happening,
    hidden=hidden.HIDDEN,
    content={"requests": Content(Plea, Happening.REQUEST_RECEIVED, Happening.REQUEST_GRANTED)},
    currencies=("resources",),
    horizon=4,
    reset=turn.reset,
    step=turn.step,
    decides=turn.decides,
    legal=turn.legal,
    observe=observe,
    warm=warm,
    score=turn.score,
    potential=turn.potential,
    summarise=turn.summarise,
    resample=hidden.resample,
    house=house,
    view=view,
    tell=tell,
    text=text,
    picture=picture,
    interface=INTERFACE,
    chronicle=chronicle_of,
)

__all__ = [
    "GAME",
    "BackstoryConfig",
    "Effect",
    "Order",
    "World",
    "causes_of",
    "chapters",
    "explain",
    "find_histories",
    "simulate",
    "simulate_many",
    "story",
]
