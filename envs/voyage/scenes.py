"""What matters, and what can be done, in each scene: three at sea, then those of Sectors."""

from ..core import Scene
from ..sailing.actions import ACTIONS as SAILING_ACTIONS
from ..sectors import scenes as sectors
from ..sectors.kinds import CAPTAIN, Good
from .kinds import RAIDER, Place

_WATER = ("sea.ship", "sea.regained", "sea.watch", "sea.xenomorph", "sea.places")
_ARMS = ("sea.duel", "run.status.hull", "run.status.shield", f"run.status.stock[{Good.MUNITIONS}]")
_PORT = ("realm.standing", "realm.city", "realm.amends", "realm.heard_all", "realm.clue")
_ABOARD = ("run.status", *_PORT, "realm.least_speed")
_ON_DECK = (*SAILING_ACTIONS, "head_for", "fire", "dock", "salvage", "open_chart")


def _ashore(scene: Scene) -> Scene:
    sees, does = tuple(f"run.{field}" for field in scene.sees), scene.does
    if scene.name == "chart":
        sees += ("realm",)
    elif scene.name == "market":
        sees, does = (*sees, *_PORT, "realm.leads"), (*does, "ask_around", "make_amends")
    return Scene(scene.name, f"run.{scene.when}", sees, does)


SCENES = (
    Scene("raider", f"sea.role[{RAIDER}]", (*_WATER, *_ARMS), _ON_DECK, seat=RAIDER),
    Scene("duel", f"sea.places[{Place.FOE}].there", (*_WATER, *_ARMS, *_ABOARD), _ON_DECK),
    Scene("sea", f"sea.role[{CAPTAIN}]", (*_WATER, *_ABOARD), _ON_DECK),
    *map(_ashore, sectors.SCENES),
)
