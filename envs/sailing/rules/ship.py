"""The ship rules: the six parts of a ship's board, and what each action costs and does."""

from ...core import Array, Mask, hot_rule, rule
from ...core.hexgrid.hexes import STEPS, turned
from ..actions import Action
from ..config import CrewConfig, ShipConfig
from ..state import MAX_CREW_POINTS, MAX_SAIL, MAX_TURNS, Ship, Tile


@rule
def launch(ship: Ship, tiles: Array[int], tile: int, heading: int, crew: CrewConfig) -> None:
    """Put a ship on the water, at rest and with its sail down."""
    ship.sail = ship.turn_left = ship.turn_right = ship.speed = ship.inertia = 0
    ship.crew_points = crew.start_points
    ship.tile, ship.heading = tile, heading
    tiles[tile] = Tile.SHIP


@rule
def start_round(ship: Ship, wind: int, config: ShipConfig) -> None:
    """Set the round's speed, all of which must be sailed: sail times wind, plus what is left of inertia."""
    ship.inertia = min(ship.sail * wind + ship.inertia, config.max_inertia)
    ship.speed = ship.inertia


@rule
def end_round(ship: Ship, regained: int) -> None:
    """End a ship's round: its inertia halves, its turns are reset, and it gets `regained` CP back."""
    ship.inertia //= 2
    ship.turn_left = ship.turn_right = 0
    ship.crew_points = min(ship.crew_points + regained, MAX_CREW_POINTS)


@rule
def turn_price(ship: Ship, crew: CrewConfig) -> int:
    """The CP for the next turn. Every earlier turn of this round, to either side, adds 1."""
    return crew.turn_price + ship.turn_left + ship.turn_right


@hot_rule
def legal_actions(ship: Ship, crew: CrewConfig, mask: Mask) -> None:
    """Mark the actions that a ship can take now."""
    can_trim = ship.crew_points >= crew.sail_price
    can_turn = ship.crew_points >= turn_price(ship, crew)
    mask[Action.RAISE_SAIL] = can_trim and ship.sail < MAX_SAIL
    mask[Action.LOWER_SAIL] = can_trim and ship.sail > 0
    mask[Action.TURN_LEFT] = can_turn and ship.turn_left < MAX_TURNS
    mask[Action.TURN_RIGHT] = can_turn and ship.turn_right < MAX_TURNS
    mask[Action.MOVE] = ship.speed > 0
    mask[Action.END_TURN] = ship.speed == 0


@rule
def spend_crew_points(ship: Ship, action: int, crew: CrewConfig) -> None:
    """Raise or lower the sail, or turn."""
    if action == Action.RAISE_SAIL or action == Action.LOWER_SAIL:
        ship.crew_points -= crew.sail_price
        ship.sail += 1 if action == Action.RAISE_SAIL else -1
        return
    ship.crew_points -= turn_price(ship, crew)
    if action == Action.TURN_LEFT:
        ship.turn_left += 1
        ship.heading = turned(ship.heading, 1)
    else:
        ship.turn_right += 1
        ship.heading = turned(ship.heading, -1)


@rule
def tile_ahead(ship: Ship) -> int:
    """The tile that a ship would move to."""
    return ship.tile + STEPS[ship.heading]


@hot_rule
def move(ship: Ship, tiles: Array[int]) -> int:
    """Sail one tile ahead. Anything but open water stops the ship dead. Returns the blow to the hull."""
    ahead = tile_ahead(ship)
    if tiles[ahead] != Tile.WATER:
        damage = min(ship.speed, ship.hull + ship.armour)
        ship.hull -= max(damage - ship.armour, 0)
        ship.speed = ship.inertia = 0
        return damage
    tiles[ship.tile], tiles[ahead] = Tile.WATER, Tile.SHIP
    ship.tile = ahead
    ship.speed -= 1
    return 0


@hot_rule
def take_action(ship: Ship, action: int, tiles: Array[int], regained: int, crew: CrewConfig) -> int:
    """Play any legal `Action` on a ship.

    Args:
        regained: The CP that it gets back, if the action ends its round.

    Returns:
        The blow to the hull if it hit something, and otherwise 0.
    """
    if action == Action.MOVE:
        return move(ship, tiles)
    if action == Action.END_TURN:
        end_round(ship, regained)
    else:
        spend_crew_points(ship, action, crew)
    return 0
