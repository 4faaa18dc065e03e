"""Sectors: the rogue trader's loop of clwars."""

from ...configs import CHAMPIONS, PLANS, PRESETS, RECIPES, SKILLS, VERSIONS
from ..core import Assets, Content, Game
from .actions import ACTIONS, FALLBACKS, Action
from .config import SectorsConfig
from .console.screen import INTERFACE
from .grid import GRID
from .house import house
from .kinds import Boon, Ending, Enemy, Happening, Hazard, Role, Upgrade, Weapon
from .observation import Observation
from .observation.observe import observe
from .prefetching import warm
from .render.captions import CAPTIONS
from .render.picture import picture
from .render.telling import tell
from .render.text import text
from .render.view import view
from .rules import game, hidden
from .scenes import SCENES
from .state import State, Summary


def _never_met(hazard: str) -> dict[str, float]:
    is_fight = hazard in Enemy.names()
    return {f"hazards.{hazard}_weight" if is_fight else f"hazards.{hazard}.weight": 0}


def _never_found(boon: str) -> dict[str, float]:
    return {f"boons.{boon}.weight": 0}


CONTENT = {
    "hazards": Content(
        Hazard, Happening.HAZARD_MET, Happening.HAZARD_FACED, without=_never_met, harmful=True
    ),
    "boons": Content(Boon, Happening.BOON_MET, Happening.BOON_TAKEN, without=_never_found),
    "weapons": Content(Weapon, Happening.WEAPON_READY, Happening.FIRED, ["{}_*", "fire_{}"]),
    "upgrades": Content(Upgrade, Happening.UPGRADE_OFFERED, Happening.UPGRADED, ["upgrade_{}"]),
    "recruits": Content(Role, Happening.RECRUIT_OFFERED, Happening.HIRED, ["hire_{}"]),
    "relics": Content(Role, Happening.RELIC_OFFERED, Happening.RELIC_BOUGHT, []),
}

GAME = Game(
    name="sectors",
    description="Trade, fight and hunt archeotech across a poorly charted galaxy, then retire rich",
    seat_name="captain",
    config=SectorsConfig,
    state=State,
    observation=Observation,
    summary=Summary,
    actions=ACTIONS,
    fallbacks=FALLBACKS,
    resignations=(Action.RETIRE,),
    endings=Ending,
    events=Happening,
    hidden=hidden.HIDDEN,
    grid=GRID,
    reset=game.reset,
    step=game.step,
    decides=game.decides,
    legal=game.legal,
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
        bots="freebooter.agents.sectors:BOTS",
        champion=CHAMPIONS / "sectors.safetensors",
        difficulties=SKILLS / "sectors.toml",
        versions={1: VERSIONS / "sectors-v1.toml"},
        presets=PRESETS / "sectors",
        recipe=RECIPES / "sectors.toml",
        recipes=RECIPES / "sectors",
        playtest=PLANS / "sectors.toml",
        limits=PLANS / "sectors-limits.toml",
        content=CONTENT,
        scenes=SCENES,
        master_horizon=3,
    ),
)

__all__ = ["GAME", "Action", "SectorsConfig"]
