"""A history on one page: what it came to, its turning points, and how each power stands at the end."""

from collections import Counter
from collections.abc import Iterator

from ..history.lookup import toll
from ..history.names import listed, spelled
from ..history.parts import Entry, WarRecord
from ..history.wording.reasons import losses
from .voice import Line, Voice

_FEWEST_POINTS, _MOST_POINTS = 4, 7
_WORTH_A_POINT = 0.06  # The least weight of any past the fewest.
_NOTICED = 0.03  # The least change in a share of all strength that is told.
# A war weighs the share of all strength that it moved. These are on the same scale.
_FALL, _NEW_LEADER, _FIRST_WAR, _FIRST_SCARE, _SINKING = 1.0, 0.1, 0.1, 0.12, 0.02


def overview(voice: Voice) -> str:
    """A paragraph on who lived in the sea, how much they fought, and who came out ahead."""
    world = voice.world
    at_war = {turn for war in world.wars for turn in range(war.began, (war.ended or world.turns) + 1)}
    wars = f"They fought {spelled(len(world.wars), 'war')}, which filled {len(at_war)} of those turns"
    pirates = f", and {spelled(len(world.pirates), 'pirate band')} rose" if world.pirates else ""
    feuds = Counter(tuple(sorted(entry.who)) for entry in voice.kinds["war_started"])
    rivals = [
        f"The bitterest rivals were {voice.named(pair)}, who began {spelled(count, 'war')}."
        for pair, count in feuds.most_common(1)
        if count > 1 and list(feuds.values()).count(count) == 1
    ]
    leaders = [voice.strongest(turn) for turn in range(1, world.turns + 1)]
    last = leaders[-1]
    since = world.turns + 1 - next((n for n, one in enumerate(reversed(leaders)) if one != last), world.turns)
    longest, reign = Counter(filter(None, leaders)).most_common(1)[0] if any(leaders) else (last, 0)
    fallen = [entry.who[0] for entry in voice.kinds["faction_fell"]]
    return voice.say(
        f"{voice.named(voice.factions)} shared {world.name} for {spelled(world.turns, 'turn')}.",
        f"{wars if world.wars else 'They never went to war'}{pirates}.",
        *rivals,
        f"{voice.names[longest]} was the strongest for {spelled(reign, 'turn')}."
        if longest and longest != last
        else "",
        f"{voice.names[last]} took the lead for good in turn {since}."
        if last
        else "No one of them ended ahead.",
        f"{voice.named(fallen)} did not live to see the end." if fallen else "",
    )


def turning_points(voice: Voice) -> list[Line]:
    """The few events that changed most, in order."""
    weights = {entry.id: _FALL for entry in voice.kinds["faction_fell"]}
    weights |= {entry.id: _FIRST_SCARE for entry in voice.kinds["grew_too_strong"][:1]}
    if bands := [entry for entry in voice.kinds["pirates_rose"] if voice.victims(entry.who[0])]:
        worst = max(bands, key=lambda entry: len(voice.victims(entry.who[0])))
        weights[worst.id] = _SINKING * len(voice.victims(worst.who[0]))
    for number, war in enumerate(voice.world.wars):
        moved = sum(abs(after - before) for before, after in _shares(voice, war).values()) / 2
        upset = voice.strongest(war.began) != voice.strongest(war.ended or voice.world.turns)
        weights[war.event] = moved + _NEW_LEADER * upset + _FIRST_WAR * (number == 0)
    chosen = sorted(weights, key=lambda event: -weights[event])[:_MOST_POINTS]
    chosen = [
        event for n, event in enumerate(chosen) if n < _FEWEST_POINTS or weights[event] >= _WORTH_A_POINT
    ]
    points = []
    for entry in (voice.events[event] for event in sorted(chosen)):
        voice.cite(entry.id)
        points.append(Line(entry, voice.say(*_point(voice, entry)), "", voice.cited()))
    return points


def _shares(voice: Voice, war: WarRecord) -> dict[str, tuple[float, float]]:
    """The share of all strength that each faction in a war had as it began, and as it ended."""
    fought = [
        power
        for power in voice.events[war.event].who + war.attackers + war.defenders
        if power in voice.factions
    ]
    last = war.ended or voice.world.turns
    return {power: (voice.share(power, war.began), voice.share(power, last)) for power in fought}


def _point(voice: Voice, entry: Entry) -> Iterator[str]:
    who, name = entry.who[0], voice.names[entry.who[0]]
    leader, war = voice.holder(who, entry.id), voice.war_at(entry.id)
    under = f" under {leader.styled}" if leader else ""
    if entry.what == "war_started" and war:
        yield from _war(voice, war)
    elif entry.what == "faction_fell":
        best = max(range(1, entry.when + 1), key=lambda turn: voice.share(who, turn))
        exile = f", and {leader.styled} went into exile" if leader else ""
        yield f"{name} fell, from a peak of {voice.share(who, best):.0%} of all strength{exile}."
    elif entry.what == "grew_too_strong":
        yield f"{name}{under} was the first power to grow strong enough to be feared."
    else:
        sunk = spelled(len(voice.victims(who)), "ship")
        yield f"{name} rose at {voice.ports[entry.where].name}{under}, and went on to sink {sunk}."


def _war(voice: Voice, war: WarRecord) -> Iterator[str]:
    entries = voice.during(war)
    declared, end = entries[0], entries[-1]
    attacker, defender = voice.names[declared.who[0]], voice.names[declared.who[-1]]
    voice.cite(*(entry.id for entry in entries if entry.what.startswith("war_")))
    allies = {entry.who[0] for entry in entries if entry.what == "war_joined"} & voice.factions.keys()
    allies -= set(declared.who)
    others = f", and drew in {spelled(len(allies), 'more faction')}" if allies else ""
    yield voice.pick(
        "began",
        f"{attacker} began {war.name} against {defender}{others}.",
        f"{war.name} broke out between {attacker} and {defender}{others}.",
    )
    endings = {
        "truce": "It ended in a truce",
        "retreat": f"{voice.names[end.who[-1]]} bought peace",
        "collapse": f"The side of {voice.names[end.who[-1]]} collapsed",
        "exhaustion": "It burned out",
    }
    loser = voice.holder(end.who[-1], end.id)
    deposed = loser and loser.post.how == "deposed" and loser.post.until == end.id
    fall = f", and {loser.styled} was overthrown" if loser and deposed else ""
    yield f"{endings[end.how]} in turn {end.when}{fall}." if end.how else "It is still being fought."
    shares = _shares(voice, war)
    ranked = sorted(shares, key=lambda power: shares[power][1] - shares[power][0])
    shifts = [
        f"{voice.names[power]} {verb} from {shares[power][0]:.0%} to {shares[power][1]:.0%}"
        for power, verb, sign in ((ranked[0], "sank", -1), (ranked[-1], "rose", 1))
        if sign * (shares[power][1] - shares[power][0]) >= _NOTICED
    ]
    if shifts:
        yield f"{shifts[0]} of all strength{''.join(f', and {shift}' for shift in shifts[1:])}."
    elif lost := losses(voice, entries, ranked[0]):
        yield f"It cost {voice.names[ranked[0]]} {lost}."
    for where, (lost_by, taker) in toll(entries).ports.items():
        if voice.capitals.get(where) == lost_by == ranked[0]:
            voice.cite(*(one.id for one in entries if (one.what, one.where) == ("building_taken", where)))
            city = voice.ports[where].name
            yield f"{voice.names[lost_by]} lost its first city, {city}, to {voice.names[taker]}."
    strongest = voice.strongest(war.ended or voice.world.turns)
    if strongest and strongest != voice.strongest(war.began):
        yield f"That left {voice.names[strongest]} the strongest."


def standings(voice: Voice) -> list[str]:
    """A sentence on how each faction ended, strongest first, and one on any pirates at large."""
    world, lines = voice.world, []
    fell = {entry.who[0]: entry.when for entry in voice.kinds["faction_fell"]}
    total = sum(faction.strength for faction in world.factions) or 1
    for faction in sorted(world.factions, key=lambda faction: -faction.strength):
        if faction.id in fell:
            lines.append(f"{faction.title} fell in turn {fell[faction.id]}.")
            continue
        ports = Counter(port.kind for port in world.ports if port.owner == faction.id)
        ships = sum(ship.owner == faction.id and ship.fate == "afloat" for ship in world.ships)
        holds = [
            spelled(ports["city"], "city", "cities"),
            spelled(ports["dock"], "dock"),
            spelled(ships, "ship"),
        ]
        ruler = voice.holder(faction.id, len(world.events) - 1)
        rank = "is the greatest power, with" if faction.strongest else "has"
        under = f", under {ruler.styled}," if ruler else ""
        lines.append(
            f"{faction.title}{under} {rank} {faction.strength / total:.0%} of all strength: {listed(holds)}."
        )
    if bands := [band.id for band in world.pirates if band.at_large]:
        lines.append(f"{voice.named(bands)} are still at large.")
    return [voice.say(line) for line in lines]
