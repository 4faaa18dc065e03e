"""What the captain cannot see, and how it is drawn anew for a planner.

A run keeps only the latest readings, so a copy forgets those of sectors that are no longer on a route.
"""

import math

from ...core import NOBODY, Hidden, Stream, below, between, clear, copy_into, draw, happens, rule, scratch
from ...core.chance import Chance
from ..config import GalaxyConfig, Rules, SectorsConfig
from ..kinds import ENEMIES, ROUTES, TRAITS, Phase, Upgrade
from ..state import Defences, Encounter, Galaxy, Route, Run, Sector, State
from .chart import delusion_odds
from .combat import hide_foe
from .galaxy import ROLLS, boon_odds, hazard_odds, place_sector, roll_sector, squared_distance
from .luck import weighted_index, weighted_index_from
from .run import read_chart
from .ship import level, refit
from .station import lay_candidates, lay_offers

_PLACINGS = 32


def _charted(state: State, seat: int, sector: int) -> bool:
    return state.run.galaxy.sectors[sector].charted


def _visited(state: State, seat: int, sector: int) -> bool:
    return state.run.galaxy.sectors[sector].visited


def _called_at(state: State, seat: int, sector: int) -> bool:
    return state.run.galaxy.markets[sector].known


def _to_a_station(state: State, seat: int, route: int) -> bool:
    return state.run.chart.routes[route].station


def _of_sectors(*fields: str) -> list[str]:
    return [f"run.galaxy.sectors.{field}" for field in fields]


HIDDEN_IN_A_RUN = (
    Hidden(*_of_sectors("x", "y", "station"), unless=_charted),
    Hidden(*_of_sectors("world"), unless=_visited),
    Hidden(*_of_sectors("desires", "scorns"), unless=_called_at),
    Hidden(*_of_sectors("danger", "hazard", "hazard_roll", "boon", "boon_roll")),  # But for their readings.
    Hidden("run.chart.routes.desires", unless=_to_a_station),
    Hidden("run.port.offers", unless=lambda state, *_: _has_seen(state.run, Phase.ARCHEOTECH)),
    Hidden("run.port.candidates", unless=lambda state, *_: _has_seen(state.run, Phase.CREW)),
    Hidden("run.galaxy.mirage", "run.fight.cell", "run.encounter.boon"),
)
_READINGS = (
    "world",
    "danger",
    "desires",
    "hazard",
    "boon",
    "spice",
    "fight_odds",
    "trouble_odds",
    "boon_odds",
)
HIDDEN = (
    *HIDDEN_IN_A_RUN,
    Hidden(
        "run.chart.wanted",
        *(f"run.chart.routes.{reading}" for reading in _READINGS),
        unless=lambda state, *_: not _in_encounter(state.run),
    ),
)


@rule
def resample(state: State, seat: int, config: SectorsConfig) -> None:
    """Draw anew all that the captain cannot see, so that it fits all that the captain can."""
    run, encounter, chance = state.run, state.run.encounter, state.chance.map
    redraw_run(run, state.chance, config)
    if _in_encounter(run):
        read_chart(run, config)
    else:
        fit_to_readings(run, chance, config)
    waiting = _in_encounter(run) and not encounter.is_boon and happens(chance, encounter.boon_odds)
    encounter.boon = guess_boon(encounter, chance, config) if waiting else NOBODY


@rule
def resample_run(run: Run, boon_ahead: bool, event_ahead: bool, chance: Chance, config: Rules) -> None:
    """Draw anew what the captain cannot see, in a game that shows the routes before a sector's encounters.

    Args:
        boon_ahead: Whether the captain knows of a boon still to be met here.
        event_ahead: Likewise, of a hazard that is no fight.
    """
    redraw_run(run, chance, config)
    fit_to_readings(run, chance.map, config)
    run.encounter.boon = guess_boon(run.encounter, chance.map, config) if boon_ahead else NOBODY
    if event_ahead:
        run.encounter.hazard = weighted_index_from(chance.map, config.hazards.table.weights, ENEMIES)


@rule
def fit_to_sighting(run: Run, seen: Defences, phase: int, chance: Stream, config: Rules) -> None:
    """Make an invented run agree with what a foe sees of it: the ship's defences, and the `Phase`."""
    for shield in range(config.upgrades.parts[Upgrade.SHIELD].levels + 1):
        run.ship.levels[Upgrade.SHIELD] = shield
        refit(run.ship, run.hold, config.ship)
        if run.ship.defences.absorption >= seen.absorption:
            break
    copy_into(run.ship.defences, seen)
    run.ship.defences.armour, run.phase = 0, phase
    if phase == Phase.EVENT:  # With a foe about, that can only be the boon.
        run.encounter.is_boon, run.encounter.row = True, weighted_index(chance, config.boons.table.weights)


@rule
def _in_encounter(run: Run) -> bool:
    """The captain meets a sector's hazard and boon before reading its routes."""
    return run.phase in (Phase.COMBAT, Phase.EVENT)


@rule
def guess_boon(encounter: Encounter, chance: Stream, config: Rules) -> int:
    """Draw the kind of a boon that is still to be met in this sector, unless the scanner showed it."""
    foreseen = int(encounter.foreseen)
    return weighted_index(chance, config.boons.table.weights) if foreseen == NOBODY else foreseen


@rule
def redraw_run(run: Run, chance: Chance, config: Rules) -> None:
    """Draw anew the sectors, the foe's cell and the counters that the captain has not seen.

    The boon still to be met and `fit_to_readings` are left to the caller.
    """
    for index in range(run.galaxy.count):
        _redraw_sector(run.galaxy, index, chance.map, config)
    for place in range(run.chart.count, ROUTES):
        clear(run.chart.routes[place])
    run.galaxy.mirage, run.fight.cell = draw(chance.weather), 0
    if run.phase == Phase.COMBAT:
        hide_foe(run.fight, chance.dice)
    if not _has_seen(run, Phase.ARCHEOTECH):
        lay_offers(run.port, chance.weather, config.archeotech)
    if not _has_seen(run, Phase.CREW):
        lay_candidates(run.port, chance.weather, config.station)


@rule
def _has_seen(run: Run, counter: int) -> bool:
    return run.port.toured or counter <= run.phase <= Phase.CREW


@rule
def _redraw_sector(galaxy: Galaxy, index: int, chance: Stream, config: Rules) -> None:
    sector, fresh = galaxy.sectors[index], scratch(Sector)
    roll_sector(fresh, chance, config)
    sector.danger = fresh.danger
    sector.hazard, sector.hazard_roll = fresh.hazard, fresh.hazard_roll
    sector.boon, sector.boon_roll = fresh.boon, fresh.boon_roll
    if not galaxy.markets[index].known:
        sector.desires, sector.scorns = fresh.desires, fresh.scorns
    if not sector.visited:
        sector.world = fresh.world
    if not sector.charted:
        sector.station = fresh.station
        for _ in range(_PLACINGS):  # Anywhere that would not have put it on the chart.
            place_sector(galaxy, index, chance)
            if not _in_sight(galaxy, sector, config.galaxy):
                break


@rule
def _in_sight(galaxy: Galaxy, sector: Sector, config: GalaxyConfig) -> bool:
    for index in range(galaxy.count):
        other = galaxy.sectors[index]
        if other.visited and squared_distance(other, sector) <= config.chart_radius**2:
            return True
    return False


@rule
def fit_to_readings(run: Run, chance: Stream, config: Rules) -> None:
    """Make each route's sector what it reads as, unless the reading is taken to be false."""
    for place in range(run.chart.count):
        _fit_to_reading(run, run.chart.routes[place], chance, config)


@rule
def _fit_to_reading(run: Run, route: Route, chance: Stream, config: Rules) -> None:
    sector, sanity = run.galaxy.sectors[int(route.sector)], run.crew.sanity
    if not route.station:
        route.desires = sector.desires
    elif not run.galaxy.markets[int(route.sector)].known:
        sector.desires = route.desires
        sector.scorns = (int(route.desires) + between(chance, 1, TRAITS - 1)) % TRAITS
    if happens(chance, _odds_of_delusion(run, route, sector, config)):
        return
    sector.world, sector.danger = route.world, route.danger
    if level(run.ship, Upgrade.SCANNER) > 0:
        hazard, boon = route.hazard != NOBODY, route.boon != NOBODY
        sector.hazard_roll = _roll(chance, hazard_odds(int(route.danger), sanity, config), hazard)
        sector.boon_roll = _roll(chance, boon_odds(sector, sanity, config), boon)
        sector.hazard = route.hazard if hazard else sector.hazard
        sector.boon = route.boon if boon else sector.boon


@rule
def _odds_of_delusion(run: Run, route: Route, sector: Sector, config: Rules) -> float:
    """The chance that a reading is false, given what it shows. A false scan always shows an empty sector."""
    sanity = run.crew.sanity
    false = delusion_odds(sanity, config.crew)
    if sector.visited and sector.world != route.world:
        return 1.0
    if false == 0 or route.hazard != NOBODY or route.boon != NOBODY:
        return 0.0
    true = 1 - false
    if level(run.ship, Upgrade.SCANNER) > 0:
        true *= (1 - hazard_odds(int(route.danger), sanity, config)) * (1 - boon_odds(sector, sanity, config))
    return false / (false + true)


@rule
def _roll(chance: Stream, odds: float, met: bool) -> int:
    """A roll that is under the odds, or one that is not."""
    under = math.ceil(ROLLS * odds)
    return below(chance, under) if met else between(chance, min(under, ROLLS - 1), ROLLS - 1)
