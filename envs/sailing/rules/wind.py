"""The wind: its strength on each heading, other ships' shadows, and its shifts."""

from ...core import Array, Stream, happens, hot_rule, rule
from ...core.hexgrid.hexes import STEPS, points_between, turned
from ..config import WindConfig
from ..state import Ship, Tile, Wind


@rule
def multiplier(heading: int, wind_from: int, config: WindConfig) -> int:
    return config.multipliers[points_between(heading, wind_from)]


@hot_rule
def in_shadow(tile: int, wind_from: int, tiles: Array[int], config: WindConfig) -> bool:
    """Is another ship close by, straight upwind?"""
    for _ in range(config.shadow_range):
        tile += STEPS[wind_from]
        if tiles[tile] == Tile.SHIP:
            return True
        if tiles[tile] == Tile.EDGE:
            break
    return False


@rule
def wind_in_sail(ship: Ship, wind: Wind, tiles: Array[int], config: WindConfig) -> int:
    stolen = 1 if in_shadow(ship.tile, wind.direction, tiles, config) else 0
    return max(multiplier(ship.heading, wind.direction, config) - stolen, 0)


@rule
def advance_wind(wind: Wind, weather: Stream, config: WindConfig) -> None:
    """The forecast comes true, and the next one is made."""
    wind.direction = wind.forecast
    # Both are always drawn, so that rule sets with different chances meet the same weather where they can.
    shifts, leftward = happens(weather, config.shift_chance), happens(weather, 0.5)
    if shifts:
        wind.forecast = turned(wind.direction, 1 if leftward else -1)
