"""Divides a history into chapters, and sums up the routine of each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..history.lookup import Lookup, need_chronicle, toll
from ..history.names import capital, listed, ordinal, roman, spelled
from ..history.parts import Entry, WarRecord
from ..history.wording.reasons import losses
from ..history.world import World
from .lines import Lines
from .voice import SLIGHTS, Line, Nouns, Voice, tally, turns

_LONG_PEACE, _NO_PEACE = 30, 8  # Turns.
_WORTH_MENTION = 20  # Tiles.
_GREAT_BATTLE = 3  # Ships sunk near one island.
_SHIFT = 2  # The least change in a relationship that is told.
_MOST_LOSERS = 3
_WORKS: Nouns = {
    "city_founded": ("city", "cities"),
    "dock_placed": ("dock", ""),
    "ship_launched": ("ship", ""),
}
_GOODWILL: Nouns = {
    "trade_route_started": ("trade route", ""),
    "diplomacy_succeeded": ("warm embassy", "warm embassies"),
    "aid_given": ("gift of supplies", "gifts of supplies"),
    "battle_aid_given": ("rescue at sea", "rescues at sea"),
}


class Chapter(NamedTuple):
    """A stretch of a history: its title, its war (`None` for a peace), and its events."""

    title: str
    war: WarRecord | None
    entries: Sequence[Entry]


class Passage(NamedTuple):
    """A chapter as it is told: a `summary` that sets the scene, the `lines`, and any `outcome`."""

    chapter: Chapter
    heading: str
    turns: str
    summary: str
    lines: list[Line]
    outcome: str


def chapters(world: World) -> list[Chapter]:
    """Divide a history into chapters: one for each war, and one for each peace that lasts.

    A peace of under eight turns goes with the war before it.

    Args:
        world: The world whose history it is.

    Returns:
        The chapters in order, each with its `title`, its `war` (`None` for a peace) and its events,
        `entries`.

    Raises:
        UserError: The world was made without its chronicle.
    """
    need_chronicle(world)
    look, found, titles, start = Lookup(world), [], [], 0
    for war in [*world.wars, None]:
        peace = world.events[start : war.event if war else None]
        if peace and not found:
            found.append(Chapter("The Age of Discovery", None, peace))
        elif peace and peace[-1].when - peace[0].when < _NO_PEACE:
            title, fought, entries = found[-1]
            title += ", and After" if peace[-1].when > entries[-1].when else ""
            found[-1] = Chapter(title, fought, [*entries, *peace])
        elif peace:
            titles.append(title := _peace_title(look, peace, war is None))
            times = titles.count(title)
            title = title.replace("The", f"The {capital(ordinal(times))}", 1) if times > 1 else title
            found.append(Chapter(title, None, peace))
        if war:
            found.append(Chapter(capital(war.name), war, look.during(war)))
            start = found[-1].entries[-1].id + 1
    return found


def _peace_title(look: Lookup, entries: Sequence[Entry], is_last: bool) -> str:
    """A peace is named for pirates who rose in it, or else for its length or the port where it was made."""
    if risen := [entry for entry in entries if entry.what == "pirates_rose"]:
        return f"The Days of {look.names[risen[0].who[0]]}"
    if is_last:
        return "The Last Peace"
    port = look.ports.get(look.events[entries[0].id - 1].where)
    length = "Long " if entries[-1].when - entries[0].when >= _LONG_PEACE else ""
    return f"The {length}Peace of {port.name}" if port else f"The {length}Peace"


def passages(voice: Voice) -> Iterator[Passage]:
    """Tell each chapter."""
    lines, parts = Lines(voice), chapters(voice.world)
    for number, chapter in enumerate(parts, 1):
        title, war, entries = chapter
        first, last = entries[0].when, entries[-1].when
        coming = parts[number].entries[0].who if number < len(parts) else ()
        scene = _sides(voice, war) if war else _routine(voice, entries, coming)
        # Rulers die only in peace, which in a war's chapter comes last.
        summary = voice.say(*scene, *(() if war else _successions(voice, entries)))
        summary = summary or f"Little is remembered of {turns(first, last)}."
        told = lines.of(entries)
        after = [*_cost(voice, war), *_successions(voice, entries)] if war else []
        outcome = voice.say(*after, _balance(voice, first, last))
        yield Passage(chapter, f"{roman(number)}. {title}", turns(first, last), summary, told, outcome)


def _routine(voice: Voice, entries: Sequence[Entry], coming: Sequence[str]) -> Iterator[str]:
    """What was claimed, built and sunk in a peace, and who drew closer or apart.

    The quarrel of the `coming` war's pair is left for that war's chapter.
    """
    claims, raids = Counter[str](), Counter[str]()
    changes: dict[tuple[str, ...], list[Entry]] = {}
    for entry in entries:
        if entry.what == "waters_claimed" and entry.circumstance == "plain":
            claims[entry.who[0]] += entry.tiles or 0
        elif entry.what == "ship_sunk" and entry.who[0].startswith("pirates"):
            raids[entry.who[0]] += 1
        elif entry.change:
            changes.setdefault(tuple(sorted(entry.who)), []).append(entry)
    if claims.total() >= _WORTH_MENTION:
        (keenest, most), total = claims.most_common()[0], spelled(claims.total(), "tile")
        share = "all" if most == claims.total() else f"{most:,}"
        yield voice.pick(
            "claims",
            f"Explorers claimed {total}, {share} of them for {voice.names[keenest]}.",
            f"Of {total} that were newly claimed, {voice.names[keenest]} took {share}.",
        )
    works = [entry for entry in entries if entry.circumstance == "plain" and entry.what in _WORKS]
    if len(works) > 1:
        built = tally(works, _WORKS)
        yield voice.pick("works", f"The factions built {built}.", f"The peace paid for {built}.")
    if raids:
        tolls = [f"{voice.names[band]} sank {spelled(sunk, 'ship')}" for band, sunk in raids.items()]
        yield f"{listed(tolls)}."
    shifts = {pair: sum(entry.change or 0 for entry in deeds) for pair, deeds in changes.items()}
    best, worst = (
        max(shifts, key=shifts.__getitem__, default=()),
        min(shifts, key=shifts.__getitem__, default=()),
    )
    if shifts.get(best, 0) >= _SHIFT and (deeds := tally(changes[best], _GOODWILL)):
        pair = voice.named(best)
        yield voice.pick("closer", f"{pair} drew closer, through {deeds}.", f"{deeds} brought {pair} closer.")
    if (
        shifts.get(worst, 0) <= -_SHIFT
        and set(worst) != set(coming)
        and (deeds := tally(changes[worst], SLIGHTS))
    ):
        pair = voice.named(worst)
        yield voice.pick(
            "apart", f"{pair} fell out, over {deeds}.", f"Things soured between {pair}, over {deeds}."
        )


def _sides(voice: Voice, war: WarRecord) -> Iterator[str]:
    """Who fought a war, and what lay behind it."""
    declared = voice.events[war.event]
    causes, pair = [voice.events[cause] for cause in declared.why.causes], voice.named(declared.who)
    if len(causes) > 1 and (slights := tally(causes, SLIGHTS)):
        since = min(cause.when for cause in causes)
        yield voice.pick(
            "quarrel",
            f"The quarrel between {pair} went back to turn {since}, and had grown through {slights}.",
            f"Since turn {since}, bad blood had built up between {pair} over {slights}.",
            f"{pair} had been counting grievances since turn {since}: {slights}.",
        )
    turncoats = [power for power in war.attackers if power in war.defenders]
    backing = [
        (voice.names[side[0]], voice.named(side[1:])) for side in (war.attackers, war.defenders) if side
    ]
    if any(allies for _, allies in backing):
        backed = voice.pick("sides", "was joined by", "had the help of", "was backed by")
        sides = (f"{name} {backed} {allies}" if allies else f"{name} stood alone" for name, allies in backing)
        yield f"{', while '.join(sides)}."
    else:
        yield f"Nobody else took part in {war.name}." if war.ended else f"{pair} fought alone."
    if turncoats:
        yield f"{voice.named(turncoats)} changed sides."


def _cost(voice: Voice, war: WarRecord) -> Iterator[str]:
    """Who lost and who gained by a war."""
    entries = voice.during(war)
    cost, name = toll(entries), war.name
    fought = [power for power in dict.fromkeys(war.attackers + war.defenders) if power in voice.factions]
    ranked = sorted(fought, key=lambda power: (cost.tiles[power], -cost.sunk[power]))
    gainer = ranked.pop() if ranked and cost.tiles[ranked[-1]] >= _WORTH_MENTION else None
    bills = [(voice.names[power], lost) for power in ranked if (lost := losses(voice, entries, power))]
    if war.ended is None:
        yield f"{name} was still raging when the chronicle broke off."
    if bills:
        yield f"{name if war.ended else 'So far it had'} cost {' '.join(bills[0])}."
        yield from (f"{loser} lost {lost}." for loser, lost in bills[1:_MOST_LOSERS])
    elif war.ended and not gainer:
        yield f"{name} cost the factions no ground and no ship."
    if gainer:
        ports = [voice.ports[where].name for where, hands in cost.ports.items() if hands[1] == gainer]
        prize = spelled(cost.tiles[gainer], "tile") + (f", with {listed(ports)}" if ports else "")
        price = losses(voice, entries, gainer)
        yield f"{voice.names[gainer]} gained {prize}{f', for the loss of {price}' if price else ''}."
    wrecks = Counter(
        voice.island(e.where) for e in entries if (e.what, e.circumstance) == ("ship_sunk", "war")
    )
    for island, sunk in wrecks.most_common(1):
        if sunk >= _GREAT_BATTLE:
            where = voice.world.islands[island].name
            yield f"The fighting was fiercest around {where}, where {spelled(sunk, 'ship')} went down."


def _successions(voice: Voice, entries: Sequence[Entry]) -> Iterator[str]:
    rulers = [holder for faction in voice.factions for holder in voice.holders(faction)]
    for old in sorted(rulers, key=lambda holder: holder.post.ended or 0):
        new = voice.successor(old)
        if old.post.how == "died" and new and entries[0].id <= new.post.since <= entries[-1].id:
            died = f"{old.styled} of {voice.names[old.post.power]} died in turn {old.post.ended}"
            yield f"{died}, and was followed by {new.person.name}."


def _balance(voice: Voice, first: int, last: int) -> str:
    """Who had become the strongest by the end of a chapter, if that changed."""
    before, after = voice.strongest(first) if first > 1 else None, voice.strongest(last)
    if after is None or after == before:
        return ""
    rank = f"had overtaken {voice.names[before]} as" if before else "was"
    return f"By turn {last}, {voice.names[after]} {rank} the strongest power."
