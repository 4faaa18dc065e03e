"""What must be true of each game's table between any two steps. Each check takes an array of states."""

from typing import Any

import numpy as np

from freebooter.envs.backstory.render.view import by_row
from freebooter.envs.backstory.state import BEST, FIRST_BAND, POWERS, WORST, Building
from freebooter.envs.sailing.state import MAX_CREW_POINTS, MAX_SAIL, MAX_SPEED, MAX_TURNS, Tile
from freebooter.envs.sectors.kinds import FULL, MAX_HULL, MAX_LEVEL, SCENES, Phase


def within(values: np.ndarray, low: Any, high: Any) -> bool:
    """False for a NaN too."""
    return bool(((low <= values) & (values <= high)).all())


def _ships(ships: Any) -> None:
    assert within(ships["sail"], 0, MAX_SAIL)
    assert within(ships["crew_points"], 0, MAX_CREW_POINTS)
    assert within(ships["hull"], 0, MAX_HULL)
    assert within(ships["turn_left"], 0, MAX_TURNS)
    assert within(ships["turn_right"], 0, MAX_TURNS)
    assert within(ships["speed"], 0, MAX_SPEED)
    assert within(ships["inertia"], 0, MAX_SPEED)
    assert within(ships["heading"], 0, 5)


def sailing(states: Any, config: Any) -> None:
    racers, tiles = states["racers"][:, : config.seats], states["board"]["tiles"]
    ships = racers["ship"]
    _ships(ships)
    assert within(ships["speed"], 0, ships["inertia"])
    assert within(states["episode"]["clock"], 0, config.race.round_limit - 1)
    assert within(racers["next_mark"], 0, states["board"]["mark_count"][:, None])
    afloat = (ships["hull"] > 0) & (racers["crossed"] == 0)
    assert (np.take_along_axis(tiles, ships["tile"], 1)[afloat] == Tile.SHIP).all()
    assert ((tiles == Tile.SHIP).sum(axis=1) == afloat.sum(axis=1)).all(), "one ship to a tile"


def _runs(runs: Any, config: Any) -> None:
    hold, ship, crew = runs["hold"], runs["ship"], runs["crew"]
    assert min(hold["stock"].min(), hold["credits"].min()) >= 0
    assert within(hold["stock"].sum(axis=1), 0, hold["capacity"])
    assert within(ship["defences"]["hull"], 0, MAX_HULL)
    assert within(ship["defences"]["shield"], 0, FULL)
    assert within(ship["charge"], config.ship.least_power, np.inf)
    assert within(ship["levels"], 0, MAX_LEVEL)
    assert within(crew["morale"], 0, FULL)
    assert within(crew["sanity"], 0, FULL)
    assert within(crew["berths"]["skill"], 0, MAX_LEVEL)
    assert within(runs["vault"]["relics"]["value"], 0, np.inf)
    assert within(runs["galaxy"]["here"], 0, config.galaxy.sectors - 1)
    assert within(runs["galaxy"]["markets"]["prices"], 0, np.inf)
    assert within(runs["day"][runs["ending"] == 0], 0, config.run.days)


def sectors(states: Any, config: Any) -> None:
    runs = states["run"]
    _runs(runs, config)
    assert within(runs["phase"][runs["ending"] == 0], 0, SCENES - 1)
    fights = runs["fight"][(runs["phase"] == Phase.COMBAT) & (runs["ending"] == 0)]
    assert (fights["possible"] >> fights["cell"] & 1).all(), "the foe is where the captain's shots allow"


def voyage(states: Any, config: Any) -> None:
    _runs(states["run"], config)
    ships = np.stack([states["run"]["ship"]["defences"], states["raider"]["ship"]["defences"]], axis=1)
    tiles = states["board"]["tiles"]
    _ships(ships)
    assert within(states["realm"]["standing"], WORST, BEST)
    at_sea = (states["run"]["phase"] == Phase.UNDERWAY) & (states["episode"]["endings"][:, 0] == 0)
    afloat = np.stack([at_sea, at_sea & states["raider"]["present"]], axis=1)
    assert (np.take_along_axis(tiles, ships["tile"], 1)[afloat] == Tile.SHIP).all()
    assert ((tiles == Tile.SHIP).sum(axis=1) == afloat.sum(axis=1))[at_sea].all(), "one ship to a tile"


def backstory(states: Any, config: Any) -> None:
    assert within(states["episode"]["clock"], 0, config.turns)
    assert within(states["bonds"]["value"], WORST, BEST)
    assert within(states["powers"]["resources"], 0, np.inf)
    assert within(states["ships"]["health"], 0, np.inf)
    recount(states[states["episode"]["steps"].sum() % len(states)])  # It is too slow for every table.


def recount(state: Any) -> None:
    """Backstory keeps running counts, which must equal what is on the map."""
    chart = state.chart
    owners, ships = by_row(chart, chart.owner), state.ships[state.ships["health"] > 0]
    assert np.bincount(owners.ravel(), minlength=POWERS).tolist() == state.powers["tiles"].tolist()
    assert np.bincount(ships["owner"], minlength=POWERS).tolist() == state.powers["ships"].tolist()
    assert sorted(ships["tile"]) == np.flatnonzero(chart.ship >= 0).tolist()
    assert (chart.island[ships["tile"]] < 0).all()
    sites = chart.sites[: chart.site_count]
    for field, building in (
        ("free_sites", Building.NONE),
        ("docks", Building.DOCK),
        ("cities", Building.CITY),
    ):
        held = chart.owner[sites["tile"][sites["building"] == building]]
        assert np.bincount(held, minlength=POWERS).tolist() == state.powers[field].tolist()
    borders = np.zeros((POWERS, POWERS), int)
    for axis in (0, 1):
        np.add.at(borders, (owners, np.roll(owners, 1, axis)), 1)
    np.testing.assert_array_equal((borders + borders.T) * (1 - np.eye(POWERS, dtype=int)), chart.borders)
    if not state.war.raging and not state.answering:
        pirates = ships[np.isin(ships["owner"], range(FIRST_BAND, FIRST_BAND + state.bands))]
        assert chart.owner[pirates["tile"]].tolist() == pirates["owner"].tolist()


INVARIANTS = {check.__name__: check for check in (sailing, sectors, backstory, voyage)}
