"""Voyage's scripted bots. Each plays the captain or the raider, whichever its observation shows."""

from ...envs.core import Mask, Stream, rule, scratch
from ...envs.sectors.actions import Action
from ...envs.sectors.kinds import WEAPONS
from ...envs.sectors.observation import Observation as RunSeen
from ...envs.voyage.actions import Order
from ...envs.voyage.config import VoyageConfig
from ...envs.voyage.house import at_sea, command, copy_run, refused
from ...envs.voyage.house.deck import course_of, make_for
from ...envs.voyage.house.style import VoyageStyle
from ...envs.voyage.observation import Observation
from .. import sectors

ALL_ROUNDER = VoyageStyle(ashore=sectors.ALL_ROUNDER, zeal=1.0, daring=0.7, detour=12.0)
MERCHANT = ALL_ROUNDER._replace(ashore=sectors.MERCHANT, zeal=0.0, daring=2.0, detour=5.0)
HUNTER = ALL_ROUNDER._replace(ashore=sectors.HUNTER._replace(fight_worth=600.0), zeal=0.0, daring=0.6)
TREASURE_SEEKER = ALL_ROUNDER._replace(ashore=sectors.SCAVENGER, zeal=2.0, daring=1.2)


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
    return make_for(course_of(seen.sea), seen, mask, config)


@rule
def expert(seen: Observation, mask: Mask, config: VoyageConfig, dice: Stream) -> int:
    """Trades, fights and follows clues, as each pays."""
    return command(seen, mask, ALL_ROUNDER, config, dice)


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
