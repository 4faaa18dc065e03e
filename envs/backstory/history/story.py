"""Arranges a world's chronicle into chapters to read, and traces the causes behind one event."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ...core import UserError
from ...core.errors import whole_number
from ..state import MONSTERS
from .names import capital, counted, power_id, roman
from .world import Entry, WarRecord, World

# These get a line of their own. The rest of a chapter is summarised.
_ALWAYS_TOLD = {
    "faction_founded", "war_started", "war_joined", "war_left", "war_ended", "grew_too_strong",
    "ship_attacked", "item_found", "monster_slain", "pirates_rose", "pirates_routed", "treasure_buried",
    "faction_fell",
}  # fmt: skip
_LONG_PEACE, _SHORT_PEACE, _NO_PEACE = 30, 10, 3
_WORTH_MENTION = 20  # Tiles claimed.
_SLIGHTS = {
    "explored_near_border": ("border incident", ""),
    "territory_taken": ("invasion", ""),
    "building_taken": ("stolen port", ""),
    "ship_attacked": ("attack on a ship", "attacks on ships"),
    "grew_too_strong": ("fright at the other's strength", "frights at each other's strength"),
    "aid_denied": ("refusal of supplies", "refusals of supplies"),
    "trade_route_denied": ("refusal to trade", "refusals to trade"),
    "diplomacy_failed": ("failed embassy", "failed embassies"),
    "battle_aid_denied": ("ship left to fight alone", "ships left to fight alone"),
}


class Chapter(NamedTuple):
    """A stretch of a history: its title, its war (`None` for a peace), and its events."""

    title: str
    war: WarRecord | None
    entries: Sequence[Entry]


class Line(NamedTuple):
    """An event that gets a line of its own in the story, and the words for it."""

    entry: Entry
    text: str
    secret: str  # A last sentence that tells where an item lies.


class Passage(NamedTuple):
    """A chapter as it is told. A war's summary comes before its lines, and a peace's after them."""

    chapter: Chapter
    heading: str
    turns: str
    summary: str
    lines: list[Line]


class Telling(NamedTuple):
    """A whole history in words, ready to be laid out as text or as a page."""

    title: str
    passages: list[Passage]
    standings: list[str]


def _listed(parts: Iterable[str]) -> str:
    """The parts as "a, b and c"."""
    *rest, last = list(parts) or [""]
    return f"{', '.join(rest)} and {last}" if rest else last


def _need_chronicle(world: World) -> None:
    if not world.events:
        raise UserError("This world was made without its chronicle, so it has no story to tell.")


def chapters(world: World) -> list[Chapter]:
    """Divide a history into chapters: one for each war, and one for each peace that lasts.

    A peace of under three turns goes with the war before it.

    Args:
        world: The world whose history it is.

    Returns:
        The chapters in order, each with its `title`, its `war` (`None` for a peace) and its events,
        `entries`.

    Raises:
        UserError: The world was made without its chronicle.
    """
    _need_chronicle(world)
    found, start = [], 0
    for war in [*world.wars, None]:
        peace = world.events[start : war.event if war else None]
        if peace and not found:
            found.append(Chapter("The Age of Discovery", None, peace))
        elif peace and peace[-1].when - peace[0].when < _NO_PEACE:
            found[-1] = found[-1]._replace(entries=[*found[-1].entries, *peace])
        elif peace:
            found.append(Chapter(_peace_title(world, peace, war is None), None, peace))
        if war:
            ends = (entry.id + 1 for entry in world.events[war.event :] if entry.what == "war_ended")
            start = next(ends, len(world.events))
            found.append(Chapter(capital(war.name), war, world.events[war.event : start]))
    return found


def power_names(world: World) -> dict[str, str]:
    """The name of each faction and band, and of the monsters, by id."""
    return {power.id: power.name for power in world.powers.values()} | {power_id(MONSTERS): "sea monsters"}


def _peace_title(world: World, entries: Sequence[Entry], is_last: bool) -> str:
    turns, risen = (
        entries[-1].when - entries[0].when,
        [entry for entry in entries if entry.what == "pirates_rose"],
    )
    if risen:
        return f"The Days of {power_names(world)[risen[0].who[0]]}"
    if is_last:
        return "The Last Peace"
    return (
        "The Long Peace"
        if turns >= _LONG_PEACE
        else "An Uneasy Peace"
        if turns > _SHORT_PEACE
        else "A Pause for Breath"
    )


class _Teller:
    """Puts the chapters of one world into words."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.names = power_names(world)
        self.laden = {wreck.event: world.item(wreck.item).name for wreck in world.wrecks if wreck.item}
        self.ports = {port.where: port for port in world.ports}

    def named(self, powers: Iterable[str]) -> str:
        """The names of these powers, as "A, B and C"."""
        return _listed(self.names[power] for power in powers)

    def passage(self, number: int, chapter: Chapter) -> Passage:
        """Tell a chapter: its heading, its summary and its lines. `number` counts from 1."""
        title, war, entries = chapter
        first, last = entries[0].when, (war and war.ended) or entries[-1].when
        turns = f"turns {first} to {last}" if last > first else f"turn {first}"
        summary = " ".join(self.war_summary(war, entries) if war else self.peace_summary(entries))
        summary = summary or "Little else is remembered."
        return Passage(chapter, f"{roman(number)}. {title}", turns, summary, list(self.lines(entries)))

    def lines(self, entries: Sequence[Entry]) -> Iterator[Line]:
        """The lines for those of a chapter's events that are told one by one.

        A faction's frights of one turn share a line, and a city's first fall stands for later ones.
        """
        falls = {entry.where: entry.id for entry in reversed(entries) if entry.what == "building_taken"}
        told = [entry for entry in entries if self.is_told(entry, falls)]
        for _, group in groupby(told, lambda e: (e.when, e.who[0]) if e.what == "grew_too_strong" else e.id):
            entry, *more = group
            text = f"{entry.text} {entry.why.reason}"
            if more:
                text = f"{self.names[entry.who[0]]} grew strong enough to frighten all its rivals."
                text += f" {entry.why.reason}"
            yield Line(
                entry, text, f" With her went {self.laden[entry.id]}." if entry.id in self.laden else ""
            )

    def is_told(self, entry: Entry, falls: dict[tuple[int, int], int]) -> bool:
        """Whether an event gets a line. `falls` has the id of each port's first fall in the chapter."""
        if entry.what == "building_taken" and entry.circumstance in ("war", "piracy"):
            port = self.ports.get(entry.where)
            return port is not None and port.kind == "city" and falls[entry.where] == entry.id
        if entry.what == "ship_sunk":
            return entry.id in self.laden or entry.circumstance != "war"
        if entry.what == "territory_taken":
            return entry.circumstance in ("crowding", "envy")
        return entry.what in _ALWAYS_TOLD or entry.what == "building_taken"

    def peace_summary(self, entries: Sequence[Entry]) -> Iterator[str]:
        """Sentences on what was claimed and built in a peace, and who drew closer or apart."""
        counts = Counter(entry.what for entry in entries if entry.circumstance != "founding")
        claims = _tally([entry for entry in entries if entry.circumstance == "plain"], "waters_claimed")
        if claims.total() >= _WORTH_MENTION:
            keenest = self.names[claims.most_common()[0][0]]
            yield f"Explorers claimed {claims.total()} tiles, most of all for {keenest}."
        works = {
            "city_founded": ("city", "cities"),
            "dock_placed": ("dock", ""),
            "ship_launched": ("ship", ""),
        }
        if built := _counts(counts, works):
            yield f"Builders finished {built}."
        goodwill = {
            "trade_route_started": ("new trade route", ""),
            "diplomacy_succeeded": ("warm embassy", "warm embassies"),
            "aid_given": ("gift of supplies", "gifts of supplies"),
            "battle_aid_given": ("rescue at sea", "rescues at sea"),
        }
        if deeds := _counts(counts, goodwill):
            yield f"Goodwill showed in {deeds}."
        changes: Counter[tuple[str, ...]] = Counter()
        for entry in entries:
            changes[tuple(sorted(entry.who))] += entry.change or 0  # pyright: ignore[reportArgumentType]
        (best, gain), (worst, loss) = changes.most_common()[0], changes.most_common()[-1]
        if gain > 0:
            yield f"{self.named(best)} drew closest."
        if loss < 0:
            slights = _counts(
                Counter(e.what for e in entries if e.change and set(e.who) == set(worst)), _SLIGHTS
            )
            yield f"Things soured most between {self.named(worst)}{f', over {slights}' if slights else ''}."

    def war_summary(self, war: WarRecord, entries: Sequence[Entry]) -> Iterator[str]:
        """Sentences on who fought a war and why, what it cost, and who gained by it."""
        yield f"{self.named(war.attackers)} fought against {self.named(war.defenders)}."
        if slights := _counts(
            Counter(self.world.events[cause].what for cause in entries[0].why.causes), _SLIGHTS
        ):
            yield f"Behind it lay {slights}."
        counts = Counter(entry.what for entry in entries if entry.circumstance == "war")
        toll = {
            "battle_began": ("battle", ""),
            "ship_sunk": ("ship sunk", "ships sunk"),
            "building_taken": ("port stormed", "ports stormed"),
            "truce_refused": ("truce refused", "truces refused"),
        }
        yield f"It saw {_counts(counts, toll) or 'no fighting to speak of'}."
        gains = _tally(entries, "territory_taken")
        gains.subtract(_tally(entries, "territory_taken", party=-1))
        if any(gains.values()):
            (winner, won), (loser, lost) = gains.most_common()[0], gains.most_common()[-1]
            yield capital(
                f"{self.names[winner]} gained {counted(won, 'tile')}, and {self.names[loser]} lost {-lost}."
            )
        if war.ended is None:
            yield "It was still raging when the chronicle broke off."

    def epilogue(self) -> list[str]:
        """A sentence on how each faction ended, strongest first, and one on any pirates at large."""
        world = self.world
        total, lines = sum(faction.strength for faction in world.factions) or 1, []
        for faction in sorted(world.factions, key=lambda faction: -faction.strength):
            ports = Counter(port.kind for port in world.ports if port.owner == faction.id)
            ships = sum(ship.owner == faction.id and ship.fate == "afloat" for ship in world.ships)
            holds = _listed(
                [
                    counted(ports["city"], "city", "cities"),
                    counted(ports["dock"], "dock"),
                    counted(ships, "ship"),
                ]
            )
            rank = "is the greatest power, with" if faction.strongest else "has"
            fate = (
                f"{rank} {faction.strength / total:.0%} of all strength: {holds}"
                if faction.survived
                else "is a memory"
            )
            lines.append(f"{capital(faction.title)} {fate}.")
        if bands := [band.id for band in world.pirates if band.at_large]:
            lines.append(f"{capital(self.named(bands))} are still at large.")
        return lines


def _tally(entries: Iterable[Entry], what: str, party: int = 0) -> Counter[str]:
    """The tiles in the events of one kind, added up by power: the doer (`party` 0) or the victim (-1)."""
    tiles: Counter[str] = Counter()
    for entry in entries:
        if entry.what == what:
            tiles[entry.who[party]] += entry.tiles or 0
    return tiles


def _counts(counts: Counter[str], nouns: dict[str, tuple[str, str]]) -> str:
    """Counts in words, such as "2 cities and 1 dock". `nouns` has each kind's singular and plural."""
    return _listed(counted(counts[what], *noun) for what, noun in nouns.items() if counts[what])


def telling(world: World) -> Telling:
    """Put a world's history into words. A world without its chronicle raises `UserError`."""
    _need_chronicle(world)
    teller = _Teller(world)
    passages = [teller.passage(number, chapter) for number, chapter in enumerate(chapters(world), 1)]
    return Telling(f"A History of {world.name}", passages, teller.epilogue())


def causes_of(world: World, event: int, *, past_wars: bool = True) -> list[tuple[int, Entry]]:
    """Trace an event back through all the events that led to it.

    Args:
        world: A world with its chronicle.
        event: The event's id, which is its index in `world.events`.
        past_wars: Whether to go on past the start of a war. If not, a trail stops where it meets one.

    Returns:
        Pairs of a depth and an event, depth first and each event once. The event itself comes first, at depth
        0, and its direct causes are at depth 1.

    Raises:
        UserError: The world has no chronicle, or no such event.
    """
    _need_chronicle(world)
    waiting, found = [(0, whole_number("The event id", event, 0, len(world.events) - 1))], {}
    while waiting:
        depth, number = waiting.pop()
        if number not in found:
            found[number] = depth, world.events[number]
            if past_wars or depth == 0 or world.events[number].what != "war_started":
                waiting += [(depth + 1, cause) for cause in reversed(world.events[number].why.causes)]
    return list(found.values())
