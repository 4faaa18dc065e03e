"""What matters, and what can be done, in each scene."""

from ..core import Scene
from .kinds import Good, Phase, Weapon

_STATION = ("status", "routes", "station.actions_left", "station.toured")
_LEAVING = ("retire", "next_counter", "depart")
_TRADES = tuple(f"{trade}_{good}" for trade in ("buy", "sell") for good in Good.names())

SCENES = (
    Scene("chart", f"phase[{Phase.CHART}]", ("status", "routes"), ("wait", "retire", "jump")),
    Scene(
        "market",
        f"phase[{Phase.MARKET}]",
        (*_STATION, "station.market"),
        (*_LEAVING, *_TRADES, "repair", "upgrade"),
    ),
    Scene(
        "archeotech",
        f"phase[{Phase.ARCHEOTECH}]",
        (*_STATION, "station.dealer"),
        (*_LEAVING, "buy_relic", "sell_relic"),
    ),
    Scene(
        "crew",
        f"phase[{Phase.CREW}]",
        (*_STATION, "station.hall"),
        (*_LEAVING, "hire", "train", "shore_leave"),
    ),
    Scene("event", f"phase[{Phase.EVENT}]", ("status", "event"), ("decline", "choose")),
    Scene("combat", f"phase[{Phase.COMBAT}]", ("status", "combat"), ("flee", *Weapon.names())),
)
