"""Voyage: Sailing's ship rules inside Sectors' loop, in a world that Backstory wrote."""

from ...configs import CHAMPIONS, PLANS, PRESETS, RECIPES, SKILLS, VERSIONS
from ..backstory import Item
from ..core import Assets, Content, Game, Opening
from ..sectors import GAME as SECTORS
from .actions import ACTIONS, FALLBACKS, Order
from .config import VoyageConfig, role
from .console.screen import INTERFACE
from .grid import GRID
from .house import house
from .kinds import ENDINGS, EVENTS, Deed, Remains
from .observation import Observation, observe
from .prefetching import warm
from .render.captions import CAPTIONS
from .render.picture import picture
from .render.text import text
from .render.view import tell, view
from .rules import game, hidden
from .rules.legal import legal
from .scenes import SCENES
from .state import State, Summary
from .world.pool import realm_of

CONTENT = dict(SECTORS.assets.content) | {
    "finds": Content(Remains, Deed.SIGHTED, Deed.SALVAGED, []),
    "items": Content(Item, Deed.ITEM_SIGHTED, Deed.ITEM_RAISED, without=lambda item: {}),  # See `realm_of`.
}

GAME = Game(
    name="voyage",
    description="Sail, trade, fight and follow clues in a world with a history, then retire rich",
    seat_name="ship",
    config=VoyageConfig,
    state=State,
    observation=Observation,
    summary=Summary,
    actions=ACTIONS,
    fallbacks=FALLBACKS,
    resignations=SECTORS.resignations,
    endings=ENDINGS,
    events=EVENTS,
    hidden=hidden.HIDDEN,
    role=role,
    opening=Opening("realm", realm_of),
    steps_per_tick=20_000,  # A day may have a hundred rounds.
    grid=GRID,
    reset=game.reset,
    step=game.step,
    decides=game.decides,
    legal=legal,
    observe=observe,
    score=game.score,
    potential=game.potential,
    summarise=game.summarise,
    resample=hidden.resample,
    house=house,
    warm=warm,
    view=view,
    tell=tell,
    text=text,
    picture=picture,
    captions=CAPTIONS,
    interface=INTERFACE,
    assets=Assets(
        bots="freebooter.agents.voyage:BOTS",
        champion=[CHAMPIONS / "voyage.safetensors", CHAMPIONS / "voyage-1.safetensors"],
        difficulties=SKILLS / "voyage.toml",
        versions={1: VERSIONS / "voyage-v1.toml"},
        presets=PRESETS / "voyage",
        recipe=RECIPES / "voyage.toml",
        recipes=RECIPES / "voyage",
        playtest=PLANS / "voyage.toml",
        limits=PLANS / "voyage-limits.toml",
        content=CONTENT,
        scenes=SCENES,
        currencies=("sea.ship.crew_points", "sea.ship.speed"),
        commitments=tuple(name for name in ACTIONS if name.startswith("head_for")),  # Then it must be sailed.
        horizon=3,
        master_horizon=2,
    ),
)

__all__ = ["GAME", "Order", "VoyageConfig"]
