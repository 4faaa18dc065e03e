"""The words for a step of a replay."""

from typing import Any

from ...core import Captions, View
from ..actions import CELL_NAMES

_SCENES = {"archeotech": "archeotech dealer", "crew": "recruits"}
_NEXT_COUNTER = {"market": "archeotech", "archeotech": "crew", "crew": "market"}


def _station_words(view: View) -> dict[str, str]:
    station, onward = view["station"], _NEXT_COUNTER.get(view["phase"], "market")
    words = {
        "next_counter": f"go on to the {_SCENES.get(onward, onward)}",
        "depart": f"leave {view['place']}",
    }
    for verb, relics in (("buy", station["offers"]), ("sell", view["vault"])):
        words |= {
            f"{verb}_relic_{place}": f"{verb} the {relic['name']}"
            for place, relic in enumerate(relics, 1)
            if relic
        }
    for verb, members in (("hire", station["candidates"]), ("train", view["crew"]["berths"])):
        words |= {f"{verb}_{role}": f"{verb} {one['name']}, {role}" for role, one in members.items() if one}
    return words


def run_words(view: View, seat: int) -> dict[str, str]:
    """The actions of the scene in hand that choose something by its number, each with that thing's name."""
    if combat := view["combat"]:
        return {"flee": f"flee from the {combat['enemy']}"} | {
            f"{weapon}_{cell}": f"fire {weapon} at {cell}"
            for weapon in combat["weapons"]
            for cell in CELL_NAMES
        }
    if event := view["event"]:
        return {
            f"choose_{place}" if place else "decline": choice["label"]
            for place, choice in enumerate(event["choices"])
        }
    if view["station"]:
        return _station_words(view)
    return {f"jump_{place}": f"jump to {route['name']}" for place, route in enumerate(view["routes"], 1)}


def run_readings(view: View, seat: int) -> dict[str, Any]:
    """The captain's scene, purse, ship, crew and hold, and any foe's condition."""
    ship, crew, combat = view["ship"], view["crew"], view["combat"]
    readings = {
        "scene": _SCENES.get(view["phase"], view["phase"]),
        **{name: view[name] for name in ("day", "credits", "worth")},
        **{name: int(ship[name]) for name in ("hull", "shield")},
        **{name: int(crew[name]) for name in ("morale", "sanity")},
        "reactor": int(ship["charge"]),
        **view["hold"],
    }
    if combat:
        readings |= {f"{combat['enemy']}'s {name}": int(combat[name]) for name in ("hull", "shield")}
    return readings


CAPTIONS = Captions(actions=run_words, readings=run_readings)
