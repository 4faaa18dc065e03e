"""The one global war: how it starts, who joins it, and its four endings."""

from ...core import NOBODY, Log, between, emit, playing, rule
from ..config import BackstoryConfig
from ..happenings import Happening, Why
from ..state import FIRST_BAND, NEUTRAL, SIDES, State
from .powers import at_war, earn, enemies, home_of, is_faction, other_side, pay
from .relations import at_breaking_point, bond, friendly


@rule
def _at_peace(state: State, seat: int) -> bool:
    """Whether a faction still stands, and is not in the war."""
    return playing(state.episode, seat) and not at_war(state, seat)


@rule
def start_or_join_war(state: State, config: BackstoryConfig, log: Log) -> None:
    """At a turn's end, send each pair at breaking point to war. Friends and pirates follow."""
    for place in range(config.seats):
        seat = state.turn_order[place]
        for other_place in range(config.seats):
            other = state.turn_order[other_place]
            quarrel = other != seat and at_breaking_point(state, seat, other, config)
            if quarrel and playing(state.episode, other) and _at_peace(state, seat):
                _go_to_war(state, seat, other, config, log)
    if state.war.raging:
        for place in range(config.seats):
            seat = state.turn_order[place]
            if _at_peace(state, seat) and not state.powers[seat].withdrew:
                _follow_friend(state, seat, config, log)
        _enlist_pirates(state, log)
    count_sides(state)


@rule
def _go_to_war(state: State, seat: int, other: int, config: BackstoryConfig, log: Log) -> None:
    """Set a faction at peace against `other`: in a new war, or on opposite sides of the one that rages."""
    pair, war = bond(state, seat, other), state.war
    if not war.raging:
        start_war(state, pair.wronged, seat + other - pair.wronged, config, log)
    elif at_war(state, other):
        join(state, seat, other_side(state.powers[other].side), other, Why.GRUDGE, pair.grievance, log)
    else:
        # Two neutrals take opposite sides, each as near to its liking as the other allows.
        side = 1 if _leaning(state, seat) >= _leaning(state, other) else 2
        join(state, seat, side, other, Why.GRUDGE, pair.grievance, log)
        join(state, other, other_side(side), seat, Why.GRUDGE, pair.grievance, log)


@rule
def _leaning(state: State, seat: int) -> float:
    """How much better a neutral likes the leader of side 1 than that of side 2."""
    return bond(state, seat, state.war.leaders[1]).value - bond(state, seat, state.war.leaders[2]).value


@rule
def start_war(state: State, wronged: int, offender: int, config: BackstoryConfig, log: Log) -> None:
    """Start a war, led by these two. `wronged` suffered the last grievance, so it declares it."""
    war, grievance = state.war, bond(state, wronged, offender).grievance
    war.raging, war.began, war.number = True, state.episode.clock, war.number + 1
    war.exhausted_at = war.began + between(state.chance.dice, config.war.shortest, config.war.longest)
    where = home_of(state, wronged)
    war.event = emit(
        log,
        Happening.WAR_STARTED,
        who=wronged,
        whom=offender,
        where=where,
        subject=war.number,
        detail=Why.GRUDGE,
        cause=grievance,
    )
    for side in range(1, SIDES):
        leader = wronged if side == 1 else offender
        war.leaders[side], war.brought[side], war.last_loss[side] = leader, 0, NOBODY
        _take_side(state, leader, side, war.event)


@rule
def _take_side(state: State, power: int, side: int, event: int) -> None:
    """Put a power on a side, and note the tiles that it brings."""
    own = state.powers[power]
    own.side, own.joined_war, own.brought = side, event, own.tiles
    if is_faction(power):
        state.war.brought[side] += own.tiles


@rule
def join(state: State, power: int, side: int, whom: int, why: int, cause: int, log: Log) -> None:
    """Bring a power into the war on `side`, against its enemy `whom` or beside its friend `whom`."""
    where = home_of(state, power)
    event = emit(
        log,
        Happening.WAR_JOINED,
        who=power,
        whom=whom,
        where=where,
        subject=side,
        detail=why,
        cause=cause,
        other_cause=state.war.event,
    )
    _take_side(state, power, side, event)


@rule
def _follow_friend(state: State, seat: int, config: BackstoryConfig, log: Log) -> None:
    """Bring a faction into the war on a friend's side, unless it has friends on both."""
    friend = NOBODY
    for other in range(config.seats):
        if at_war(state, other) and friendly(state, seat, other, config):
            if friend != NOBODY and enemies(state, friend, other):
                return
            friend = other
    if friend != NOBODY:
        favour = bond(state, seat, friend).favour
        join(state, seat, state.powers[friend].side, friend, Why.FRIENDSHIP, favour, log)


@rule
def _enlist_pirates(state: State, log: Log) -> None:
    """Bring each band into the war: against the faction that it rose against, or else by lot."""
    for band in range(FIRST_BAND, FIRST_BAND + state.bands):
        own = state.powers[band]
        if own.at_large and not at_war(state, band):
            against = state.powers[own.turned_on].side
            side = between(state.chance.dice, 1, 2) if against == NEUTRAL else other_side(against)
            join(state, band, side, state.war.leaders[other_side(side)], Why.PIRACY, own.origin, log)


@rule
def count_sides(state: State) -> None:
    """Add up the ships and tiles of each side's factions, and replace a leader that has left the war."""
    war = state.war
    war.ships[:], war.tiles[:] = 0, 0
    for place in range(state.episode.seats):
        seat = state.turn_order[place]
        faction = state.powers[seat]
        war.ships[faction.side] += faction.ships
        war.tiles[faction.side] += faction.tiles
        if at_war(state, seat) and not at_war(state, war.leaders[faction.side]):
            war.leaders[faction.side] = seat


@rule
def holding(state: State, side: int) -> float:
    """A side's territory, as a share of what its members brought to the war."""
    return state.war.tiles[side] / max(state.war.brought[side], 1)


@rule
def _collapsed(state: State, side: int, config: BackstoryConfig) -> bool:
    """Whether a side has too few ships, too little of its territory, or no faction left."""
    war = state.war
    too_small = (
        war.ships[side] < config.war.collapse_ships or holding(state, side) < config.war.collapse_share
    )
    return too_small or not at_war(state, war.leaders[side])


@rule
def check_war_end(state: State, config: BackstoryConfig, log: Log) -> None:
    """At a turn's end, end the war if a side has collapsed, or if its time has run out."""
    war = state.war
    count_sides(state)
    worse = 1 if holding(state, 1) < holding(state, 2) else 2
    for side in (worse, other_side(worse)):
        if _collapsed(state, side, config):
            end_war(state, other_side(side), Why.COLLAPSE, war.last_loss[side], config, log)
            return
    if state.episode.clock >= war.exhausted_at:
        end_war(state, other_side(worse), Why.EXHAUSTION, NOBODY, config, log)


@rule
def can_negotiate(state: State, seat: int, config: BackstoryConfig) -> bool:
    """Whether a faction is in a war that has lasted long enough for a truce or a retreat."""
    return at_war(state, seat) and state.episode.clock - state.war.began > config.war.talks_from


@rule
def tribute_due(state: State, seat: int, config: BackstoryConfig) -> float:
    """The resources that a retreat would cost a faction."""
    return max(state.powers[seat].resources * config.war.tribute, config.war.least_tribute)


@rule
def retreat(state: State, seat: int, config: BackstoryConfig, log: Log) -> None:
    """Take a faction out of the war, for a tribute to the enemy's leader. A leader's retreat ends the war."""
    war, faction = state.war, state.powers[seat]
    side = faction.side
    enemy = war.leaders[other_side(side)]
    if war.leaders[side] == seat:
        event = end_war(state, other_side(side), Why.RETREAT, war.last_loss[side], config, log)
    else:
        where = home_of(state, seat)
        event = emit(
            log,
            Happening.WAR_LEFT,
            who=seat,
            whom=enemy,
            where=where,
            detail=Why.RETREAT,
            cause=war.last_loss[side],
            other_cause=faction.joined_war,
        )
        _make_peace(state, seat, config)
        war.brought[side] -= faction.brought
        faction.withdrew = True
    earn(state.powers[enemy], pay(faction, tribute_due(state, seat, config), event))


@rule
def _make_peace(state: State, seat: int, config: BackstoryConfig) -> None:
    """Make a faction neutral, and set its relationship with each enemy to `relations.after_war`."""
    for other in range(config.seats):
        if enemies(state, seat, other):
            bond(state, seat, other).value = config.relations.after_war
    state.powers[seat].side = NEUTRAL


@rule
def end_war(state: State, side: int, how: int, cause: int, config: BackstoryConfig, log: Log) -> int:
    """End the war, and put every power at peace.

    Args:
        side: The side that had the better of it, or that granted the truce.
        how: `Why.TRUCE`, `Why.RETREAT`, `Why.COLLAPSE` or `Why.EXHAUSTION`.
        cause: The event that led to it, or NOBODY.

    Returns:
        The event's id.
    """
    war = state.war
    who, whom = war.leaders[side], war.leaders[other_side(side)]
    where = home_of(state, whom)
    war.ended = emit(
        log,
        Happening.WAR_ENDED,
        who=who,
        whom=whom,
        where=where,
        subject=war.number,
        detail=how,
        cause=cause,
        other_cause=war.event,
    )
    war.raging = False
    for seat in range(config.seats):
        _make_peace(state, seat, config)
        state.powers[seat].withdrew = False
    for band in range(FIRST_BAND, FIRST_BAND + state.bands):
        state.powers[band].side = NEUTRAL
    return war.ended
