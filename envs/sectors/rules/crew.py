"""The crew: gruel, spice, morale, sanity, and joining and leaving the ship."""

from ...core import NOBODY, Array, Log, Stream, below, emit, happens, hot_rule, rule
from ..config import CrewConfig
from ..kinds import CAPTAIN, FULL, ROLES, Fate, Good, Happening
from ..state import Crew, Hold, Member
from .luck import round_by_chance

NAMES = 1024


@rule
def sign_on(crew: Crew, dice: Stream, config: CrewConfig) -> None:
    """Draw the crew that a run starts with."""
    crew.morale, crew.sanity = config.morale, config.sanity
    for _ in range(config.members):
        fill_a_berth(crew.berths, 1, dice)


@hot_rule
def crew_size(berths: Array[Member]) -> int:
    """The number of berths that are taken."""
    count = 0
    for role in range(ROLES):
        count += int(berths[role].skill > 0)
    return count


@rule
def _any_berth(berths: Array[Member], taken: bool, dice: Stream) -> int:
    """A random role among the taken berths or the empty ones, or NOBODY."""
    skipped = below(dice, crew_size(berths) if taken else ROLES - crew_size(berths))
    for role in range(ROLES):
        skipped -= int((berths[role].skill > 0) == taken)
        if skipped < 0:
            return role
    return NOBODY


@rule
def fill_a_berth(berths: Array[Member], skill: int, dice: Stream) -> int:
    """Put a newcomer in a random empty berth. Returns its role, or `NOBODY` if there was no room."""
    role = _any_berth(berths, False, dice)
    if role != NOBODY:
        berths[role].skill, berths[role].name = skill, below(dice, NAMES)
    return role


@rule
def lose_member(crew: Crew, fate: int, dice: Stream, log: Log) -> None:
    """Lose a random member to a `Fate`. The buff goes with the member, and nothing else follows."""
    role = _any_berth(crew.berths, True, dice)
    if role != NOBODY:
        crew.berths[role].skill = 0
        emit(
            log,
            Happening.CREW_LOST,
            who=CAPTAIN,
            subject=role,
            detail=int(crew.berths[role].name),
            amount=float(fate),
        )


@rule
def change_spirits(crew: Crew, morale: float, sanity: float) -> None:
    """Move morale and sanity, up or down."""
    crew.morale = min(max(crew.morale + morale, 0.0), FULL)
    crew.sanity = min(max(crew.sanity + sanity, 0.0), FULL)


@hot_rule
def sulking(crew: Crew, config: CrewConfig) -> bool:
    """Whether morale is so low that the crew gives no buffs."""
    return crew.morale < config.sulking_below


@hot_rule
def rations(crew: Crew, days: int, config: CrewConfig) -> float:
    """The gruel that the crew eats in so many days."""
    return days * config.ration * crew_size(crew.berths)


@rule
def eat(crew: Crew, hold: Hold, dice: Stream, config: CrewConfig, log: Log) -> None:
    """Take a day's gruel from the hold. Hunger costs morale, and then lives."""
    crew.appetite += rations(crew, 1, config)
    wanted = int(crew.appetite)
    bare = crew.appetite > 0 and hold.stock[Good.GRUEL] < max(wanted, 1)
    crew.appetite -= wanted
    hold.stock[Good.GRUEL] = max(hold.stock[Good.GRUEL] - wanted, 0)
    crew.hungry_days = crew.hungry_days + 1 if bare else 0
    if bare:
        change_spirits(crew, -config.hunger, 0.0)
        emit(log, Happening.WENT_HUNGRY, who=CAPTAIN, detail=crew.hungry_days)
        if crew.hungry_days > config.starving_after and happens(dice, config.starving):
            lose_member(crew, Fate.STARVED, dice, log)


@rule
def take_spice(crew: Crew, hold: Hold, dice: Stream, config: CrewConfig, log: Log) -> None:
    """Let the crew take a day's spice: more as morale falls. It lifts morale and unsettles sanity."""
    craved = config.craving * crew_size(crew.berths) * (1 - crew.morale / FULL)
    taken = min(round_by_chance(dice, craved), hold.stock[Good.SPICE])
    if taken > 0:
        hold.stock[Good.SPICE] -= taken
        change_spirits(crew, config.spice_morale * taken, -config.spice_sanity * taken)
        emit(log, Happening.TOOK_SPICE, who=CAPTAIN, detail=taken)


@rule
def live_a_day(crew: Crew, hold: Hold, dice: Stream, config: CrewConfig, log: Log) -> bool:
    """Put the crew through a day, and return whether it mutinies. An empty ship has no such troubles."""
    if crew_size(crew.berths) == 0:
        crew.hungry_days = 0
        return False
    change_spirits(crew, -config.tedium, 0.0)
    eat(crew, hold, dice, config, log)
    take_spice(crew, hold, dice, config, log)
    if crew.sanity < config.madness_below and happens(dice, config.madness):
        lose_member(crew, Fate.MADDENED, dice, log)
    if crew.morale < config.deserting_below and happens(dice, config.deserting):
        lose_member(crew, Fate.DESERTED, dice, log)
    return crew.morale < config.mutiny_below and crew_size(crew.berths) > 0 and happens(dice, config.mutiny)
