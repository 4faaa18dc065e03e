"""Sectors: the rogue trader's loop of clwars."""

from ..core import Content, Game
from . import hidden, tour
from .actions import ACTIONS, FALLBACKS, Action
from .captain import house
from .config import SectorsConfig
from .kinds import Boon, Ending, Happening, Hazard, Role, Upgrade, Weapon
from .observation import Observation
from .picture import picture
from .scenes import SCENES
from .screen import INTERFACE
from .state import State, Summary
from .telling import tell
from .text import text
from .view import view

CONTENT = {
    "hazards": Content(Hazard, Happening.HAZARD_MET, Happening.HAZARD_FACED),
    "boons": Content(Boon, Happening.BOON_MET, Happening.BOON_TAKEN),
    "weapons": Content(Weapon, Happening.WEAPON_READY, Happening.FIRED),
    "upgrades": Content(Upgrade, Happening.UPGRADE_OFFERED, Happening.UPGRADED),
    "recruits": Content(Role, Happening.RECRUIT_OFFERED, Happening.HIRED),
    "relics": Content(Role, Happening.RELIC_OFFERED, Happening.RELIC_BOUGHT),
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
    content=CONTENT,
    scenes=SCENES,
    reset=tour.reset,
    step=tour.step,
    decides=tour.decides,
    legal=tour.legal,
    observe=tour.observe,
    score=tour.score,
    potential=tour.potential,
    summarise=tour.summarise,
    resample=hidden.resample,
    house=house,
    warm=tour.warm,
    view=view,
    tell=tell,
    text=text,
    picture=picture,
    interface=INTERFACE,
)

__all__ = ["GAME", "Action", "SectorsConfig"]
