"""The view: a game's state as plain data, from which its text and picture are made."""

from functools import lru_cache
from typing import Any

import numpy as np

from ...core import NOBODY, View
from ..config import BackstoryConfig
from ..history.names import Position, names_of, power_sign
from ..rules.grid import is_land, position
from ..rules.powers import share
from ..rules.relations import bond
from ..rules.requests import next_request
from ..state import FIRST_BAND, MAX_HEIGHT, MAX_WIDTH, MONSTERS, POWERS, Building, Chart, Plea, State

SIGNS = np.array([power_sign(power) for power in range(POWERS)])


def by_row(chart: Chart, tiles: Any) -> np.ndarray:
    """One of the chart's arrays, as the map's rows."""
    return np.asarray(tiles).reshape(MAX_HEIGHT, MAX_WIDTH)[: chart.height, : chart.width]


def land_rows(chart: Chart) -> list[str]:
    """The map as one string a row, with `#` for land and `.` for sea."""
    return ["".join(row) for row in np.where(by_row(chart, chart.island) == NOBODY, ".", "#").tolist()]


def owner_rows(chart: Chart) -> list[str]:
    """The map as one string a row, with the sign of each tile's owner."""
    return ["".join(row) for row in SIGNS[by_row(chart, chart.owner)].tolist()]


def island_centres(chart: Chart) -> list[Position]:
    """Each island's tile that is nearest to all its others, by the island's number."""
    numbers = by_row(chart, chart.island).T
    return _centres(numbers.astype(np.int8).tobytes(), *numbers.shape, int(chart.islands))


@lru_cache(maxsize=16)
def _centres(islands: bytes, width: int, height: int, count: int) -> list[Position]:
    numbers, size, centres = np.frombuffer(islands, np.int8).reshape(width, height), (width, height), []
    for number in range(count):
        tiles = np.argwhere(number == numbers)
        apart = np.abs(tiles[:, None] - tiles)
        centres.append(
            tuple(tiles[(np.minimum(apart, size - apart) ** 2).sum(axis=(1, 2)).argmin()].tolist())
        )
    return centres


def relation_rows(state: State) -> list[list[float]]:
    """The relationship of each two factions, by seat, with 0 for a faction and itself."""
    seats = range(state.episode.seats)
    return [[0.0 if a == b else float(bond(state, a, b).value) for b in seats] for a in seats]


def _power_view(state: State, power: int) -> dict[str, Any]:
    own = state.powers[power]
    counts = {field: int(getattr(own, field)) for field in ("ships", "docks", "cities", "tiles", "side")}
    return {"name": names_of(state).power(power), "sign": power_sign(power)} | counts


def _faction_view(state: State, seat: int) -> dict[str, Any]:
    faction, place = state.powers[seat], next_request(state, seat)
    request = state.requests[place]
    return _power_view(state, seat) | {
        "resources": round(float(faction.resources), 2),
        "strength": round(float(faction.strength), 2),
        "share": round(float(share(state, seat)), 4),
        "too_big": bool(faction.too_big),
        "request": None if place == NOBODY else {"for": Plea.name_of(request.plea), "by": int(request.asker)},
    }


def view(state: State, config: BackstoryConfig) -> View:
    """The game as a spectator sees it, in plain lists and dicts. It includes what factions cannot see."""
    chart, war, names = state.chart, state.war, names_of(state)
    sites = [(index, chart.sites[index]) for index in range(chart.site_count)]
    remains = np.flatnonzero(np.asarray(chart.remains)).tolist()
    bands = range(FIRST_BAND, FIRST_BAND + state.bands)
    return {
        "turn": int(state.episode.clock) + 1,
        "turns": config.turns,
        "phase": "answers" if state.answering else "orders",
        "sea": names.sea,
        "land": land_rows(chart),
        "islands": [
            {"name": names.island(number), "position": list(centre)}
            for number, centre in enumerate(island_centres(chart))
        ],
        "owners": owner_rows(chart),
        "factions": [_faction_view(state, seat) for seat in range(config.seats)],
        "relations": relation_rows(state),
        "friendly_at": config.relations.friendly_at,
        "war": {"number": int(war.number), "since": int(war.began) + 1} if war.raging else None,
        "pirates": [_power_view(state, band) for band in bands if state.powers[band].at_large],
        "ports": [
            {
                "name": names.port(index),
                "kind": Building.name_of(site.building),
                "position": position(site.tile),
            }
            for index, site in sites
            if site.building != Building.NONE
        ],
        "ships": [
            {
                "name": names.ship(ship.serial, ship.owner),
                "owner": "monster" if ship.owner == MONSTERS else power_sign(ship.owner),
                "position": position(ship.tile),
                "health": int(ship.health),
            }
            for ship in state.ships
            if ship.health > 0
        ],
        "wrecks": [position(tile) for tile in remains if not is_land(chart, tile)],
        "treasures": [position(tile) for tile in remains if is_land(chart, tile)],
    }
