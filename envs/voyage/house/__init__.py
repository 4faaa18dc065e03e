"""A captain, or a raider, who sees only the observation: Sectors' ashore and Sailing's at the helm."""

from ...core import NO_ACTION, Mask, Stream, copy_into, rule, scratch
from ...sectors.actions import Action
from ...sectors.kinds import CAPTAIN, ROUTES, Good, Phase
from ...sectors.observation import Observation as RunSeen
from ...sectors.parts import STEADY as STEADY_ASHORE
from ...sectors.parts import command as command_ashore
from ..actions import Order
from ..config import VoyageConfig
from ..kinds import RAIDER
from ..observation import Observation
from .deck import makes_amends, on_deck
from .style import VoyageStyle

STEADY = VoyageStyle(ashore=STEADY_ASHORE, zeal=0.5, daring=0.8, detour=8.0)
SAILING_DAYS = 2  # Sectors' captain does not know that it takes time to reach the jump point and the station.
_DAYS_TO_DIG = 12
_CLUE_HOPE = 150.0  # Credits that a visit to a city promises a captain with no clue.
_FIND_MONEY = 3  # It asks around, or sets out to make amends, only with this many times the price.
_FUEL_TO_GO_ON = 3


@rule
def at_sea(seen: Observation) -> bool:
    """Whether the observation is of a seat at sea."""
    return seen.sea.role[CAPTAIN] + seen.sea.role[RAIDER] > 0


@rule
def refused(seen: Observation) -> bool:
    """Whether the captain is ashore in an unfriendly port."""
    return seen.run.phase[Phase.MARKET] > 0 and not seen.run.status.station


@rule
def copy_run(scene: RunSeen, seen: Observation) -> None:
    """Copy the run for one of Sectors' bots, less the days that sailing will take."""
    copy_into(scene, seen.run)
    scene.status.days_left = max(scene.status.days_left - SAILING_DAYS, 0)


@rule
def command(seen: Observation, mask: Mask, style: VoyageStyle, config: VoyageConfig, dice: Stream) -> int:
    """The next action, in any scene and for either seat."""
    if at_sea(seen):
        return on_deck(seen, mask, style, config)
    action = _in_port(seen, mask, style, config)
    if action != NO_ACTION:
        return action
    scene, realm = scratch(RunSeen), seen.realm
    copy_run(scene, seen)
    hope = _CLUE_HOPE if _curious(seen, style) else 0.0
    zeal = style.zeal if scene.status.days_left > _DAYS_TO_DIG / 2 else 0.0
    for place in range(ROUTES):  # To Sectors' pilot, a find is one more boon.
        lead = realm.leads[place]
        promise = max(lead.lure, lead.finds) + lead.city * hope
        scene.routes[place].boon += zeal * promise / style.ashore.boon_worth
        if lead.closed and _courts(seen, place, style, config):
            scene.routes[place].station = scene.routes[place].spice = 1
    return command_ashore(scene, mask, style.ashore, config, dice)


@rule
def _courts(seen: Observation, place: int, style: VoyageStyle, config: VoyageConfig) -> bool:
    """Whether to count a route's closed port as a station. Pirates may hold it, so it keeps fuel to go on."""
    status = seen.run.status
    spare = status.stock[Good.FUEL] - seen.run.routes[place].fuel
    fuelled = spare >= _FUEL_TO_GO_ON or not seen.run.phase[Phase.CHART]
    early = status.days_left > style.courts_until * config.run.days
    return early and fuelled and status.credits >= _FIND_MONEY * config.standing.amends_price


@rule
def _curious(seen: Observation, style: VoyageStyle) -> bool:
    wanted = seen.realm.clue_count < 2 * style.zeal and not seen.realm.heard_all
    return wanted and seen.run.status.days_left > _DAYS_TO_DIG


@rule
def _in_port(seen: Observation, mask: Mask, style: VoyageStyle, config: VoyageConfig) -> int:
    if refused(seen):
        return Order.MAKE_AMENDS if mask[Order.MAKE_AMENDS] and makes_amends(seen, config) else Action.DEPART
    flush = seen.run.status.credits >= _FIND_MONEY * config.finds.clue_price
    return Order.ASK_AROUND if mask[Order.ASK_AROUND] and flush and _curious(seen, style) else NO_ACTION


@rule
def house(seen: Observation, mask: Mask, config: VoyageConfig, dice: Stream) -> int:
    """The built-in player's action: that of a steady captain, or raider."""
    return command(seen, mask, STEADY, config, dice)
