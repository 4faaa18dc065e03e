"""The galaxy: laying it out, what lurks in each sector, and charting."""

import math

from ...core import NOBODY, Stream, below, between, happens, hot_rule, rule
from ..config import GalaxyConfig, Rules
from ..kinds import DANGERS, FULL, SPACING, TRAITS, WORLDS
from ..state import Galaxy, Sector
from .luck import weighted_index

SCATTER = 2
ROLLS = 100
_ASPECT = 1.2


@rule
def columns(count: int) -> int:
    """The width, in sectors, of the grid that a galaxy of `count` sectors is laid on."""
    return math.ceil(math.sqrt(count * _ASPECT))


@rule
def lay_galaxy(galaxy: Galaxy, chance: Stream, config: Rules) -> None:
    """Draw every sector, and put the ship at home, which is a station on the western edge."""
    galaxy.count = config.galaxy.sectors
    for index in range(galaxy.count):
        place_sector(galaxy, index, chance)
        roll_sector(galaxy.sectors[index], chance, config)
    across = columns(galaxy.count)
    galaxy.here = across * below(chance, galaxy.count // across)
    galaxy.sectors[galaxy.here].station = True


@rule
def place_sector(galaxy: Galaxy, index: int, chance: Stream) -> None:
    """Draw a sector's position, near the middle of its square of the grid."""
    row, column = divmod(index, columns(galaxy.count))
    galaxy.sectors[index].x = column * SPACING + between(chance, -SCATTER, SCATTER)
    galaxy.sectors[index].y = row * SPACING + between(chance, -SCATTER, SCATTER)


@rule
def roll_sector(sector: Sector, chance: Stream, config: Rules) -> None:
    """Draw all that a sector is, but for its position."""
    sector.world, sector.danger = below(chance, WORLDS), below(chance, DANGERS)
    sector.station = happens(chance, config.galaxy.stations)
    desires = below(chance, TRAITS)
    sector.desires, sector.scorns = desires, (desires + between(chance, 1, TRAITS - 1)) % TRAITS
    lay_hazard(sector, chance, config)
    lay_boon(sector, chance, config)


@rule
def lay_hazard(sector: Sector, chance: Stream, config: Rules) -> None:
    """Draw a sector's hazard, and the roll that decides whether it is met."""
    sector.hazard, sector.hazard_roll = (
        weighted_index(chance, config.hazards.table.weights),
        below(chance, ROLLS),
    )


@rule
def lay_boon(sector: Sector, chance: Stream, config: Rules) -> None:
    """Draw a sector's boon, and the roll that decides whether it is met."""
    sector.boon, sector.boon_roll = weighted_index(chance, config.boons.table.weights), below(chance, ROLLS)


@hot_rule
def hazard_odds(danger: int, sanity: float, config: Rules) -> float:
    """The chance of meeting a sector's hazard, which grows with its danger and with madness."""
    return min(config.hazards.odds[danger] + config.hazards.madness * (1 - sanity / FULL), 1.0)


@hot_rule
def boon_odds(sector: Sector, sanity: float, config: Rules) -> float:
    """The chance of meeting a sector's boon. A revisit gives none."""
    odds = config.boons.odds - config.boons.madness * (1 - sanity / FULL)
    odds += 0.0 if sector.station else config.boons.wilds
    return 0.0 if sector.visited else min(max(odds, 0.0), 1.0)


@rule
def hazard_in(sector: Sector, sanity: float, config: Rules) -> int:
    """The Hazard that a crew of this sanity meets there, or NOBODY."""
    met = int(sector.hazard_roll) < ROLLS * hazard_odds(int(sector.danger), sanity, config)
    return int(sector.hazard) if met else NOBODY


@rule
def boon_in(sector: Sector, sanity: float, config: Rules) -> int:
    """The `Boon` that a crew of this sanity meets in a sector, or `NOBODY`."""
    return int(sector.boon) if int(sector.boon_roll) < ROLLS * boon_odds(sector, sanity, config) else NOBODY


@hot_rule
def squared_distance(first: Sector, second: Sector) -> int:
    """The square of the parsecs between two sectors."""
    across, down = int(first.x) - int(second.x), int(first.y) - int(second.y)
    return across * across + down * down


@rule
def chart_around(galaxy: Galaxy, config: GalaxyConfig) -> None:
    """Mark the ship's sector as visited, and those within the chart's radius as charted."""
    here = galaxy.sectors[galaxy.here]
    here.visited = True
    for index in range(galaxy.count):
        sector = galaxy.sectors[index]
        sector.charted |= squared_distance(here, sector) <= config.chart_radius**2


@hot_rule
def parsecs_between(galaxy: Galaxy, first: int, second: int) -> float:
    """The distance between two sectors, given by their numbers."""
    return math.sqrt(squared_distance(galaxy.sectors[first], galaxy.sectors[second]))
