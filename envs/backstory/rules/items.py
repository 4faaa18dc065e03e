"""The special items, and what each does for whoever raises it from a wreck."""

from typing import NamedTuple

from ...core import Kind
from ..state import Item


class Effect(Kind):
    """An item's power. Its size is the item's setting in `items`."""

    SPEED = 0  # At least this many moves on any heading, while a sail is up.
    CREW_POINTS = 1  # More regained each round.
    ARMOUR = 2  # Less hull lost to each blow.
    DAMAGE = 3  # Percent more dealt.
    PRICES = 4  # Percent better.
    SANITY = 5  # Percent less lost.
    MENDING = 6  # Hull regained each day.
    RATIONS = 7  # Percent less food eaten.


class Lore(NamedTuple):
    name: str
    effect: Effect
    power: str  # Follows "which", with the amount filled in.


LORE = {
    Item.TRIDENT: Lore("the Trident of Poseidon", Effect.SPEED, "lets a ship move at a speed of {}"),
    Item.DRUM: Lore(
        "the Tireless Drum", Effect.CREW_POINTS, "adds {} to the crew points regained each round"
    ),
    Item.FIGUREHEAD: Lore("the Iron Mermaid", Effect.ARMOUR, "takes {} off every blow to the hull"),
    Item.CANNON: Lore("the Dragon's Throat", Effect.DAMAGE, "makes every shot do {}% more damage"),
    Item.SCALES: Lore(
        "the Smiling Scales", Effect.PRICES, "betters the balance of each visit to a port by {}%"
    ),
    Item.LANTERN: Lore("the Saint's Lantern", Effect.SANITY, "spares a crew {}% of any loss of sanity"),
    Item.SHELL: Lore("the Living Shell", Effect.MENDING, "mends {} hull each day"),
    Item.CAULDRON: Lore("the Widow's Cauldron", Effect.RATIONS, "feeds a crew on {}% less food"),
}
