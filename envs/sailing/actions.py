"""Sailing's actions: their numbers, names and meanings."""

from ..core import Kind


class Action(Kind):
    """What a ship can do. `ACTIONS` says what each costs."""

    RAISE_SAIL = 0
    LOWER_SAIL = 1
    TURN_LEFT = 2
    TURN_RIGHT = 3
    MOVE = 4
    END_TURN = 5


ACTIONS = {
    "raise_sail": "One level up, for `crew.sail_price`. It tells on speed from the next round",
    "lower_sail": "One level down, for `crew.sail_price`",
    "turn_left": "60 degrees anticlockwise, for `crew.turn_price` plus this round's earlier turns",
    "turn_right": "60 degrees clockwise, for `crew.turn_price` plus this round's earlier turns",
    "move": "One tile ahead, for 1 speed",
    "end_turn": "Ends the round and starts the next. Legal only at speed 0",
}
