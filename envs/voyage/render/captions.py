"""The words for a step of a replay: Sailing's at sea, Sectors' ashore, and Voyage's own."""

from typing import Any

from ...core import Captions, View
from ...core.screens import spaced
from ...sailing.parts import helm_words, ship_readings
from ...sectors.kinds import CAPTAIN, Weapon
from ...sectors.parts import run_readings, run_words
from ..kinds import Place


def _sea_words(view: View, seat: int) -> dict[str, str]:
    raider = view["sea"]["raider"]
    foe = "captain" if seat != CAPTAIN else raider["enemy"] if raider else "foe"
    return {
        **helm_words(view["ships"][seat]),
        **{f"head_for_{place}": f"head for the {spaced(place)}" for place in Place.names()},
        **{f"fire_{weapon}": f"fire {weapon} at the {foe}" for weapon in Weapon.names()},
        "head_for_foe": f"head for the {foe}",
        "dock": f"dock at {view['place']}",
        "open_chart": "open the chart" if seat == CAPTAIN else "withdraw",
    }


def _words(view: View, seat: int) -> dict[str, str]:
    if view["phase"] == "sea":
        return _sea_words(view, seat)
    return run_words(view, seat) | {
        "ask_around": f"ask around in {view['place']}",
        "make_amends": f"make amends to {view['port']['owner']}",
    }


def _readings(view: View, seat: int) -> dict[str, Any]:
    readings = {}
    if view["phase"] == "sea" and seat < len(view["ships"]):
        ship = view["ships"][seat]
        readings = ship_readings(ship) | {"course": spaced(ship["course"])}
    if seat == CAPTAIN:
        standing = {f"standing with {name}": value for name, value in view["world"]["standing"].items()}
        readings |= run_readings(view, seat) | standing
    return readings


CAPTIONS = Captions(
    seat=lambda view, seat: "Captain" if seat == CAPTAIN else "Raider", actions=_words, readings=_readings
)
