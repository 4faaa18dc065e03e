"""The words that Voyage adds to those of Sectors and Sailing."""

from typing import Any

from ..backstory import Effect, Item
from ..core import MAX_SEATS, Kind
from ..sectors.kinds import CAPTAIN, Ending, Happening

RAIDER = 1 - CAPTAIN  # The other seat.
SEATS = 2
PIRATES = MAX_SEATS  # Whoever owns a sector is a faction, by its number, or these, or NOBODY.
MAX_FIND = 30_000  # Credits.
MAX_ROUNDS = 100
MAX_SHOTS = 5
CLUES_SEEN = 3


class Place(Kind):
    """What a ship can head for. FOE is the other ship."""

    JUMP_POINT = 0
    STATION = 1
    BOON = 2
    WRECK = 3
    TREASURE = 4
    HAZARD = 5
    FOE = 6


class Remains(Kind):
    """The kinds of find, in the order of their places."""

    WRECK = 0
    TREASURE = 1


class Building(Kind):
    """A sector's port. Only a city sells clues."""

    NONE = 0
    DOCK = 1
    CITY = 2


class Arc(Kind):
    """The part of a ship that a target lies off."""

    BOW = 0
    SIDES = 1
    STERN = 2


class Outcome(Kind):
    """The endings that Voyage adds: the raider's, and the captain's in an encounter by itself."""

    VICTORIOUS = len(Ending)
    WITHDREW = VICTORIOUS + 1
    STANDOFF = WITHDREW + 1


class Deed(Kind):
    """The kinds of event that Voyage adds to Sectors'. `who` is a seat."""

    RAN_AGROUND = len(Happening)  # subject: the Tile that was hit; amount: hull lost
    SHOT = RAN_AGROUND + 1  # subject: Weapon; detail: 1 for a hit; amount: hull taken off
    PLUNDERED = SHOT + 1  # amount: credits
    FOE_LEFT = PLUNDERED + 1  # subject: Enemy; detail: 1 if it sank
    REFUSED = FOE_LEFT + 1  # subject: sector
    SWAYED = REFUSED + 1  # subject: faction; detail: 1 if its ports are open now; amount: the change
    ASKED = SWAYED + 1  # The answer was that nobody knows any more.
    TOLD = ASKED + 1  # subject: Remains; detail: sector
    SIGHTED = TOLD + 1  # likewise
    SALVAGED = SIGHTED + 1  # likewise; amount: credits
    ITEM_SIGHTED = SALVAGED + 1  # subject: Item
    ITEM_RAISED = ITEM_SIGHTED + 1  # subject: Item
    PARRIED = ITEM_RAISED + 1  # amount: the most hull that the armour saved
    REBATED = PARRIED + 1  # amount: credits


def _joined(name: str, *kinds: type[Kind]) -> type[Kind]:
    make: Any = Kind
    return make(name, {member.name: member.value for kind in kinds for member in kind})


ENDINGS, EVENTS = _joined("Ending", Ending, Outcome), _joined("Happening", Happening, Deed)
PLACES, REMAINS, ITEMS, EFFECTS = len(Place), len(Remains), len(Item), len(Effect)
