"""The helm, as a person is offered it."""

from ...core import Array, Menu, Option, too_dear, unless
from ..config import CrewConfig, SailingConfig
from ..render.view import OBSTACLES
from ..rules.ship import tile_ahead, turn_price
from ..state import MAX_SAIL, MAX_TURNS, Ship, State, Tile


def helm_options(ship: Ship, tiles: Array[int], crew: CrewConfig) -> list[Option]:
    """A ship's six actions as menu options, each with its key, its price and any reason to refuse it."""

    def crewed(action: str, key: str, label: str, points: int, refusal: str) -> Option:
        price = {"CP": int(points)}
        return Option(action, key, label, price, refusal or too_dear(price, {"CP": ship.crew_points}))

    def turn(side: str, made: int) -> Option:
        refusal = unless(made < MAX_TURNS, f"The ship has turned {side} {MAX_TURNS} times in this round.")
        return crewed(f"turn_{side}", side[0], side, turn_price(ship, crew), refusal)

    obstacle = OBSTACLES.get(Tile(tiles[tile_ahead(ship)]))
    return [
        Option(
            "move",
            "m",
            "move",
            {"speed": 1},
            unless(ship.speed > 0, "The ship has no speed left. Sail and wind give it more next round."),
            f"Moving on hits {obstacle}, at speed {ship.speed}." if obstacle else "",
        ),
        Option(
            "end_turn",
            "e",
            "end turn",
            refusal=unless(ship.speed == 0, f"All speed must be sailed first, and {ship.speed} is left."),
        ),
        turn("left", ship.turn_left),
        turn("right", ship.turn_right),
        crewed(
            "raise_sail", "+", "sail up", crew.sail_price, unless(ship.sail < MAX_SAIL, "The sail is full.")
        ),
        crewed("lower_sail", "-", "sail down", crew.sail_price, unless(ship.sail > 0, "The sail is down.")),
    ]


def menu(state: State, seat: int, config: SailingConfig) -> Menu:
    """What a seat can do now."""
    return Menu("at the helm", helm_options(state.racers[seat].ship, state.board.tiles, config.crew))
