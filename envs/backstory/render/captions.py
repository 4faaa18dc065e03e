"""The words for a step of a replay."""

from typing import Any

from ...core import Captions, View
from ..rules.powers import rival_of
from .text import PLEAS

TOWARD = {
    "ask_aid": "ask aid of",
    "propose_trade": "propose trade to",
    "try_diplomacy": "send envoys to",
    "invade": "invade",
    "attack_ship": "attack a ship of",
}
_ALONE = {
    "build_ship": "build a ship",
    "place_dock": "place a dock",
    "found_city": "found a city",
    "offer_truce": "offer a truce",
}


def _words(view: View, seat: int) -> dict[str, str]:
    names = [faction["name"] for faction in view["factions"]]
    if request := view["factions"][seat]["request"]:
        asked = f"{names[request['by']]}'s request for {PLEAS[request['for']]}"
        return {"accept": f"grant {asked}", "deny": f"refuse {asked}"}
    return _ALONE | {
        f"{order}_{index}": f"{words} {names[rival_of(seat, index, len(names))]}"
        for order, words in TOWARD.items()
        for index in range(len(names) - 1)
    }


def _readings(view: View, seat: int) -> dict[str, Any]:
    own = view["factions"][seat]
    relations = {
        f"relationship with {other['name']}": value
        for other, value in zip(view["factions"], view["relations"][seat], strict=True)
    }
    holdings = {name: round(own[name]) for name in ("resources", "ships", "docks", "cities", "tiles")}
    return holdings | {"share of strength": f"{own['share']:.0%}"} | relations


CAPTIONS = Captions(
    seat=lambda view, seat: view["factions"][seat]["name"], actions=_words, readings=_readings
)
