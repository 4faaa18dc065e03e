"""Voyage's scripted bots. Each plays the captain or the raider, whichever its observation shows."""

from ...envs.core import Mask, Stream, rule, scratch
from ...envs.sailing.parts import CAUTIOUS
from ...envs.sailing.parts import Style as HelmStyle
from ...envs.sectors.actions import Action
from ...envs.sectors.captain.style import Style
from ...envs.sectors.kinds import WEAPONS
from ...envs.sectors.observation import Observation as RunSeen
from ...envs.voyage.actions import Order
from ...envs.voyage.config import VoyageConfig
from ...envs.voyage.house import at_sea, command, copy_run, refused
from ...envs.voyage.house.deck import course_of, make_for
from ...envs.voyage.house.style import VoyageStyle
from ...envs.voyage.kinds import RAIDER
from ...envs.voyage.observation import Observation
from .. import sectors
from .raider import EXPERT_RAIDER, raid

ALL_ROUNDER = VoyageStyle(ashore=sectors.ALL_ROUNDER, zeal=1.0, daring=0.7, detour=12.0)
MERCHANT = ALL_ROUNDER._replace(ashore=sectors.MERCHANT, zeal=0.0, daring=2.0, detour=5.0)
HUNTER = ALL_ROUNDER._replace(ashore=sectors.HUNTER._replace(fight_worth=600.0), zeal=0.0, daring=0.6)
TREASURE_SEEKER = ALL_ROUNDER._replace(ashore=sectors.SCAVENGER, zeal=2.0, daring=1.2)
# From benchmarks/opponents/tune_experts.py.
EXPERT = VoyageStyle(
    ashore=Style(
        trading=1.1,
        fight_worth=200.0,
        boon_worth=160.0,
        caution=0.0,
        field=0.47,
        munitions=8,
        collects=True,
        invests_until=0.32,
        levels=(2, 1, 0, 0, 1, 0, 2, 0, 1, 0),
        skills=(0, 0, 3, 2, 0, 1),
    ),
    zeal=1.3,
    daring=0.76,
    detour=14.0,
    helm=HelmStyle(pace=3.2, crew_worth=0.24, hull_worth=1.9, overshoot=0.58, carry_on=0.29, drive=0.99),
    courts_until=0.33,
)


@rule
def novice(seen: Observation, mask: Mask, config: VoyageConfig, dice: Stream) -> int:
    """Sectors' novice with a steady helmsman. It keeps the course it is given, and fires whatever bears."""
    if at_sea(seen):
        return _novice_on_deck(seen, mask, config)
    if refused(seen):
        return Action.DEPART
    scene = scratch(RunSeen)
    copy_run(scene, seen)
    return sectors.novice_command(scene, mask, config, dice)


@rule
def _novice_on_deck(seen: Observation, mask: Mask, config: VoyageConfig) -> int:
    for weapon in range(WEAPONS):
        if mask[Order.SHOOT + weapon]:
            return Order.SHOOT + weapon
    return make_for(course_of(seen.sea), seen, mask, CAUTIOUS, config)


@rule
def expert(seen: Observation, mask: Mask, config: VoyageConfig, dice: Stream) -> int:
    """Trades, fights and follows clues, as each pays. As the raider it plans each round for its guns."""
    if seen.sea.role[RAIDER]:
        return raid(seen, mask, EXPERT_RAIDER, config, dice)
    return command(seen, mask, EXPERT, config, dice)


@rule
def merchant(seen: Observation, mask: Mask, config: VoyageConfig, dice: Stream) -> int:
    """Carries spice, runs from raiders, and neither asks nor digs."""
    return command(seen, mask, MERCHANT, config, dice)


@rule
def hunter(seen: Observation, mask: Mask, config: VoyageConfig, dice: Stream) -> int:
    """Looks for fights. It buys no spice, and neither asks nor digs."""
    return command(seen, mask, HUNTER, config, dice)


@rule
def treasure_seeker(seen: Observation, mask: Mask, config: VoyageConfig, dice: Stream) -> int:
    """Asks around and follows the clues. It buys no spice."""
    return command(seen, mask, TREASURE_SEEKER, config, dice)


BOTS = {
    "novice": novice,
    "expert": expert,
    "merchant": merchant,
    "hunter": hunter,
    "treasure_seeker": treasure_seeker,
}
