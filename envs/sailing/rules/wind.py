"""The wind: its strength on each heading, other ships' shadows, and its shifts."""

from ...core import Array, Stream, happens, hot_rule, rule
from ...core.hexgrid.hexes import STEPS, points_between, turned
from ..config import ShipConfig, WindConfig
from ..state import Ship, Tile, Wind
from .ship import start_round


@rule
def wind_multiplier(heading: int, wind_from: int, config: WindConfig) -> int:
    """The speed that each level of sail gives on a heading, with the wind from a direction."""
    return config.multipliers[points_between(heading, wind_from)]


@hot_rule
def in_shadow(tile: int, wind_from: int, tiles: Array[int], config: WindConfig) -> bool:
    """Whether another ship is close by, straight upwind of a tile."""
    for _ in range(config.shadow_range):
        tile += STEPS[wind_from]
        if tiles[tile] == Tile.SHIP:
            return True
        if tiles[tile] == Tile.EDGE:
            break
    return False


@rule
def wind_in_sail(ship: Ship, wind: Wind, tiles: Array[int], config: WindConfig) -> int:
    """The wind's multiplier for a ship, which is 1 less in another ship's shadow."""
    stolen = 1 if in_shadow(ship.tile, wind.direction, tiles, config) else 0
    return max(wind_multiplier(ship.heading, wind.direction, config) - stolen, 0)


@hot_rule
def catch_wind(ship: Ship, wind: Wind, tiles: Array[int], config: WindConfig, limits: ShipConfig) -> int:
    """Start a ship's round with the wind that reaches its sail, and return that wind's multiplier."""
    strength = wind_in_sail(ship, wind, tiles, config)
    start_round(ship, strength, limits)
    return strength


@rule
def advance_wind(wind: Wind, weather: Stream, config: WindConfig) -> None:
    """Make the forecast come true, and draw the next one."""
    wind.direction = wind.forecast
    # Both are always drawn, so that rule sets with different chances meet the same weather where they can.
    shifts, leftward = happens(weather, config.shift_chance), happens(weather, 0.5)
    if shifts:
        wind.forecast = turned(wind.direction, 1 if leftward else -1)
