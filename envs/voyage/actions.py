"""The flat list of actions: those of Sectors under their own numbers, then Sailing's, then ours."""

from ..core import Kind
from ..sailing.actions import ACTIONS as SAILING_ACTIONS
from ..sailing.actions import Action as Helm
from ..sectors import actions as sectors
from ..sectors.kinds import WEAPONS, Weapon
from .kinds import PLACES, Place

HELM_ACTIONS = len(Helm)


class Order(Kind):
    """The number of each action that Voyage adds to Sectors', or of the first in a family."""

    HELM = sectors.ACTION_COUNT  # Plus Sailing's action.
    HEAD_FOR = HELM + HELM_ACTIONS  # Plus the Place.
    SHOOT = HEAD_FOR + PLACES  # Plus the Weapon.
    DOCK = SHOOT + WEAPONS
    SALVAGE = DOCK + 1
    OPEN_CHART = SALVAGE + 1
    ASK_AROUND = OPEN_CHART + 1
    MAKE_AMENDS = ASK_AROUND + 1


FALLBACKS = (Order.HELM + Helm.MOVE, Order.HELM + Helm.END_TURN, *sectors.FALLBACKS)

ACTIONS = (
    {
        **sectors.ACTIONS,
        **{  # Sailing's settings are under `sailing` here.
            name: f"At sea: {meaning[0].lower()}{meaning[1:]}".replace(" `", " `sailing.")
            for name, meaning in SAILING_ACTIONS.items()
        },
        **{
            f"head_for_{place}": "At sea: turn the lookout to this place, once a round"
            for place in Place.names()
        },
        **{
            f"fire_{weapon}": "At sea: fire at the other ship, if it is in arc and range"
            for weapon in Weapon.names()
        },
        "dock": "Hove to beside the station: go ashore, once a visit",
        "salvage": "Hove to beside a wreck or a treasure, with no raider about: raise it",
        "open_chart": "Beside the jump point, at any speed: leave the board. A raider withdraws",
        "ask_around": "Market of a friendly city: pay for a clue",
        "make_amends": "Unfriendly port of a faction: pay to raise your standing",
    }
    | {
        "depart": "Station: put to sea",
        "retire": "At a friendly station, or on the chart after docking there: end the run and keep it all",
    }
)
