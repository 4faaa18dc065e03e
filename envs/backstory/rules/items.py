"""The special items, and what each does for whoever raises it from a wreck."""

from typing import NamedTuple

from ...core import Kind
from ..state import Item


class Effect(Kind):
    """What a special item does for whoever raises it from a wreck.

    Its size is the item's setting in the config's `items` group, and the `amount` in a world's `items`.

    Attributes:
        SPEED: At least this many moves on any heading, while a sail is up.
        CREW_POINTS: This many more crew points regained each round.
        ARMOUR: This much less hull lost to each blow.
        DAMAGE: This percent more damage dealt.
        PRICES: This percent better a balance at each visit to a port.
        SANITY: This percent less sanity lost.
        MENDING: This much hull regained each day.
        RATIONS: This percent less food eaten.
    """

    SPEED = 0
    CREW_POINTS = 1
    ARMOUR = 2
    DAMAGE = 3
    PRICES = 4
    SANITY = 5
    MENDING = 6
    RATIONS = 7


class Lore(NamedTuple):
    """An item's name, its effect, and the words that describe that effect."""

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
