"""The words for a step of a replay."""

from typing import Any

from ...core import Captions, View
from ...core.hexgrid.hexes import DIRECTIONS
from .text import BARS
from .view import direction_name, ship_letter


def helm_words(ship: dict[str, Any]) -> dict[str, str]:
    """The actions that steer a ship, each with the way that it leads."""
    left, ahead, right = (direction_name((ship["heading"] + turn) % DIRECTIONS) for turn in (1, 0, -1))
    return {
        "move": f"sail one tile {ahead}",
        "turn_left": f"turn left, to the {left}",
        "turn_right": f"turn right, to the {right}",
    }


def ship_readings(ship: dict[str, Any]) -> dict[str, Any]:
    """Where a ship is, and its bars."""
    place = {"tile": "({}, {})".format(*ship["position"]), "heading": direction_name(ship["heading"])}
    return place | {label.lower(): ship[key] for key, label, _ in BARS}


def _readings(view: View, seat: int) -> dict[str, Any]:
    return ship_readings(view["ships"][seat]) | {"round": view["round"]}


CAPTIONS = Captions(
    seat=lambda view, seat: f"Ship {ship_letter(seat)}",
    actions=lambda view, seat: helm_words(view["ships"][seat]),
    readings=_readings,
)
