"""Relationships: one value for each pair of factions, and the deeds that move it."""

from ...core import NOBODY, Log, emit, hot_rule, playing, rule
from ..config import BackstoryConfig
from ..happenings import Happening, Why
from ..state import BEST, WORST, Bond, State
from .powers import at_war, home_of, is_faction


@hot_rule
def bond(state: State, seat: int, other: int) -> Bond:
    """The relationship between two different factions, named in either order."""
    high = max(seat, other)
    return state.bonds[high * (high - 1) // 2 + min(seat, other)]


@hot_rule
def friendly(state: State, seat: int, other: int, config: BackstoryConfig) -> bool:
    """Whether two factions like each other enough for one to follow the other into a war."""
    return bond(state, seat, other).value >= config.relations.friendly_at


@hot_rule
def at_breaking_point(state: State, seat: int, other: int, config: BackstoryConfig) -> bool:
    """Whether two factions' relationship is so low that they go to war."""
    return bond(state, seat, other).value <= config.relations.war_at


@rule
def mood(state: State, seat: int, other: int, config: BackstoryConfig) -> int:
    """How two factions stand, as an event's circumstance: friendship, a grudge, or plain."""
    if friendly(state, seat, other, config):
        return Why.FRIENDSHIP
    return Why.GRUDGE if bond(state, seat, other).value < 0 else Why.PLAIN


@hot_rule
def frozen(state: State, who: int, whom: int) -> bool:
    """Whether a relationship stands still, as it does while both factions are at war."""
    return at_war(state, who) and at_war(state, whom)


@rule
def emit_deed(
    state: State,
    config: BackstoryConfig,
    log: Log,
    kind: int,
    who: int,
    whom: int,
    where: int,
    detail: int,
    subject: int = NOBODY,
    cause: int = NOBODY,
) -> int:
    """Emit a deed of `who` toward `whom`, and move their relationship by the config's change for it.

    The arguments from `kind` on are those of `emit`. Nothing moves if the relationship is frozen, or if
    either power is no faction.

    Returns:
        The event's id.
    """
    tracked = is_faction(who) and is_faction(whom) and not frozen(state, who, whom)
    change = config.relations.changes.by_kind[kind] if tracked else 0.0
    event = emit(
        log, kind, who=who, whom=whom, where=where, subject=subject, detail=detail, amount=change, cause=cause
    )
    if change != 0:
        pair = bond(state, who, whom)
        before, pair.value = pair.value, min(max(pair.value + change, WORST), BEST)
        if pair.value < before:
            pair.grievance, pair.wronged = event, whom
        elif pair.value > before:
            pair.favour = event
    return event


@rule
def frighten_rivals(state: State, config: BackstoryConfig, log: Log) -> None:
    """Let each faction that is too big frighten all its rivals, which sours their relationships.

    It does so again each time that its strength has grown by the factor `dealings.envy_growth`.
    """
    for seat in range(config.seats):
        giant = state.powers[seat]
        if giant.too_big and giant.strength >= giant.feared_at * config.dealings.envy_growth:
            giant.feared_at, home = giant.strength, home_of(state, seat)
            for rival in range(config.seats):
                if rival != seat and playing(state.episode, rival):
                    state.frights[seat, rival] = emit_deed(
                        state,
                        config,
                        log,
                        Happening.GREW_TOO_STRONG,
                        who=seat,
                        whom=rival,
                        where=home,
                        detail=Why.ENVY,
                        cause=giant.last_gain,
                    )
