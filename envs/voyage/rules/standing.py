"""Standing with the factions, and what their ports and waters are like as a result."""

from ...backstory import BEST, WORST
from ...core import NOBODY, Log, emit, hot_rule, rule
from ...sectors.kinds import CAPTAIN
from ..config import VoyageConfig
from ..kinds import PIRATES, Building, Deed
from ..state import Province, Realm, State
from .routes import replot

_CALM, _UNEASY, _HOSTILE = 0, 1, 2
_ROUNDING = 1e-9  # Ten steps of 0.1 add up to a little less than 1.


@hot_rule
def province_here(state: State) -> Province:
    """The province of the sector that the ship is in."""
    return state.realm.provinces[state.run.galaxy.here]


@hot_rule
def shortfall(realm: Realm, owner: int, config: VoyageConfig) -> float:
    """The standing still to be gained before a faction's ports open."""
    return config.standing.friendly_at - _ROUNDING - realm.standing[int(owner)]


@hot_rule
def friendly(realm: Realm, owner: int, config: VoyageConfig) -> bool:
    """Whether a sector's owner opens its ports to the captain."""
    return owner != NOBODY and shortfall(realm, owner, config) <= 0


@hot_rule
def port_is_open(state: State) -> bool:
    """Whether this sector has a friendly port."""
    return state.run.galaxy.sectors[state.run.galaxy.here].station


@rule
def open_ports(state: State, config: VoyageConfig) -> None:
    """Set each sector's station and danger from the standing with its owner.

    To the rules of Sectors, only a friendly port is a station. Friends also keep their waters calm.
    """
    for index in range(state.run.galaxy.count):
        sector, province = state.run.galaxy.sectors[index], state.realm.provinces[index]
        welcome = friendly(state.realm, province.owner, config)
        sector.station = welcome and province.building != Building.NONE
        if province.pirates or (province.owner != NOBODY and not welcome):
            sector.danger = _HOSTILE
        else:
            sector.danger = _CALM if sector.station and province.building == Building.CITY else _UNEASY


@rule
def change_standing(state: State, change: float, config: VoyageConfig, log: Log) -> None:
    """Move the standing with whichever faction owns this sector. Pirates never come round."""
    owner, realm = int(province_here(state).owner), state.realm
    if owner != NOBODY and owner != PIRATES:
        before, was_friendly = realm.standing[owner], friendly(realm, owner, config)
        realm.standing[owner] = min(max(before + change, WORST), BEST)
        emit(
            log,
            Deed.SWAYED,
            who=CAPTAIN,
            subject=owner,
            detail=int(friendly(realm, owner, config)),
            amount=realm.standing[owner] - before,
        )
        if friendly(realm, owner, config) != was_friendly:
            open_ports(state, config)
            replot(state, config)
