"""Sailing: a race under the ship rules of sailtrash."""

from ...configs import CHAMPIONS, PLANS, PRESETS, RECIPES, SKILLS
from ..core import Assets, Game
from .actions import ACTIONS, Action
from .config import SailingConfig
from .console.screen import INTERFACE
from .grid import GRID
from .house import house
from .observation import Observation, observe
from .prefetching import warm
from .render.captions import CAPTIONS
from .render.picture import picture
from .render.text import text
from .render.view import tell, view
from .rules import game
from .state import Ending, Happening, State, Summary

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
    grid=GRID,
    reset=game.reset,
    step=game.step,
    decides=game.decides,
    legal=game.legal,
    observe=observe,
    score=game.score,
    potential=game.potential,
    summarise=game.summarise,
    house=house,
    warm=warm,
    view=view,
    tell=tell,
    text=text,
    picture=picture,
    captions=CAPTIONS,
    interface=INTERFACE,
    assets=Assets(
        bots="freebooter.agents.sailing:BOTS",
        agents={"optimal": "freebooter.agents.sailing.optimal:Optimal"},
        champion=CHAMPIONS / "sailing.safetensors",
        difficulties=SKILLS / "sailing.toml",
        presets=PRESETS / "sailing",
        recipe=RECIPES / "sailing.toml",
        recipes=RECIPES / "sailing",
        playtest=PLANS / "sailing.toml",
        limits=PLANS / "sailing-limits.toml",
        currencies=("ship.crew_points", "ship.speed"),
        horizon=4,
        master_horizon=16,  # A whole race: the critic cannot see far enough to tell a round's difference.
    ),
)

__all__ = ["GAME", "Action", "SailingConfig"]
