"""Backstory: factions explore, trade, quarrel and go to war, and leave a history behind."""

from ...configs import CHAMPIONS, PLANS, PRESETS, RECIPES, SKILLS, VERSIONS
from ..core import Assets, Content, Game
from .actions import ACTIONS, Order
from .branches import Differences, differences, without
from .config import BackstoryConfig
from .console.screen import INTERFACE
from .grid import GRID
from .happenings import Happening
from .history.building import chronicle_of
from .history.causes import causes_of
from .history.parts import Port
from .history.simulation import simulate, simulate_many
from .history.world import World
from .house import house
from .naming import with_names
from .narrative import Telling, chapters, telling
from .narrative.prose import explain, story
from .observation import Observation, observe
from .prefetching import legal, warm
from .render.captions import CAPTIONS
from .render.picture import picture
from .render.telling import tell
from .render.text import text
from .render.view import view
from .rules import game, hidden
from .rules.items import Effect
from .search import find_histories
from .state import BEST, WORST, Ending, Item, Plea, State, Summary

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
    grid=GRID,
    reset=game.reset,
    step=game.step,
    decides=game.decides,
    legal=legal,
    observe=observe,
    warm=warm,
    score=game.score,
    potential=game.potential,
    summarise=game.summarise,
    resample=hidden.resample,
    house=house,
    view=view,
    tell=tell,
    text=text,
    picture=picture,
    captions=CAPTIONS,
    interface=INTERFACE,
    chronicle=chronicle_of,
    assets=Assets(
        bots="freebooter.agents.backstory:BOTS",
        champion=CHAMPIONS / "backstory.safetensors",
        difficulties=SKILLS / "backstory.toml",
        versions={1: VERSIONS / "backstory-v1.toml"},
        presets=PRESETS / "backstory",
        recipe=RECIPES / "backstory.toml",
        recipes=RECIPES / "backstory",
        playtest=PLANS / "backstory.toml",
        limits=PLANS / "backstory-limits.toml",
        content={"requests": Content(Plea, Happening.REQUEST_RECEIVED, Happening.REQUEST_GRANTED, [])},
        currencies=("resources",),
        horizon=4,
    ),
)

__all__ = [
    "BEST",
    "GAME",
    "WORST",
    "BackstoryConfig",
    "Differences",
    "Effect",
    "Item",
    "Order",
    "Port",
    "Telling",
    "World",
    "causes_of",
    "chapters",
    "differences",
    "explain",
    "find_histories",
    "simulate",
    "simulate_many",
    "story",
    "telling",
    "with_names",
    "without",
]
