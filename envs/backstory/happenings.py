"""The kinds of event in a history, and the circumstances in which they happen."""

from ..core import Kind


class Happening(Kind):
    """Kinds of event. `who` did it to `whom`, both powers, at the tile `where`. `detail` is a `Why`.

    Unless a comment says otherwise, `subject` is a ship's serial, or none.
    """

    # Deeds: they move a relationship by `amount`, which is 0 if it is frozen or either power is no faction.
    AID_GIVEN = 0
    TRADE_ROUTE_STARTED = 1
    DIPLOMACY_SUCCEEDED = 2
    BATTLE_AID_GIVEN = 3
    AID_DENIED = 4
    EXPLORED_NEAR_BORDER = 5
    TRADE_ROUTE_DENIED = 6
    DIPLOMACY_FAILED = 7
    TERRITORY_TAKEN = 8  # subject: one bit for each tile taken, in the order of `grid.SPIRAL`
    BUILDING_TAKEN = 9  # subject: the site
    SHIP_ATTACKED = 10
    GREW_TOO_STRONG = 11
    BATTLE_AID_DENIED = 12
    TRADE_TRIP_COMPLETED = 13

    FACTION_FOUNDED = 14
    WATERS_CLAIMED = 15  # subject: as for territory taken
    SHIP_LAUNCHED = 16
    DOCK_PLACED = 17  # subject: the site
    CITY_FOUNDED = 18  # subject: the site
    ITEM_FOUND = 19  # amount: the Item
    REQUEST_RECEIVED = 20  # subject: the Plea, here and in the next two
    REQUEST_GRANTED = 21
    REQUEST_LAPSED = 22
    TRADE_ROUTE_ENDED = 23
    BATTLE_BEGAN = 24  # amount: the serial of the ship that is fired on
    SHIP_SUNK = 25  # amount: the resources lost
    WAR_STARTED = 26  # subject: the war's number
    WAR_JOINED = 27  # subject: the side; whom: the enemy that it hates, or the friend that it follows
    WAR_LEFT = 28
    TRUCE_REFUSED = 29
    WAR_ENDED = 30  # who: the side that had the better of it, or that granted the truce
    MONSTER_APPEARED = 31
    MONSTER_SLAIN = 32
    MONSTER_DEPARTED = 33
    PIRATES_ROSE = 34
    PIRATES_ROUTED = 35
    TREASURE_BURIED = 36  # amount: its worth
    FACTION_FELL = 37
    HISTORY_ENDED = 38  # who: the strongest, once for each


DEED_KINDS = Happening.TRADE_TRIP_COMPLETED + 1  # Every kind below this number is a deed.


class Why(Kind):
    """An event's circumstance: what the rule acted on. The chronicle picks a reason that fits it."""

    PLAIN = 0
    FOUNDING = 1
    FRIENDSHIP = 2
    GRUDGE = 3
    CROWDING = 4
    ENVY = 5
    WAR = 6
    PIRACY = 7
    MONSTER = 8
    SHORTAGE = 9
    LOSS = 10
    ABANDONED = 11
    AFTERMATH = 12
    MELEE = 13
    # How a war ends.
    TRUCE = 14
    RETREAT = 15
    COLLAPSE = 16
    EXHAUSTION = 17
