"""What the parts of a story share: the world's facts, and a memory of what has been said."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ..history.lookup import Holder, Lookup
from ..history.names import capital, listed, spelled
from ..history.parts import Entry
from ..history.wording.reasons import reasons_of, recalled
from ..history.world import World

MOST_REPEATS = 3  # Of one sentence in one story.
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?])\s+")

Nouns = dict[str, tuple[str, str]]  # By kind of event: a singular, and the plural if it is irregular.
SLIGHTS: Nouns = {
    "explored_near_border": ("border incident", ""),
    "territory_taken": ("invasion", ""),
    "building_taken": ("stolen port", ""),
    "ship_attacked": ("attack on a ship", "attacks on ships"),
    "grew_too_strong": ("war scare", ""),
    "aid_denied": ("refusal of supplies", "refusals of supplies"),
    "trade_route_denied": ("refusal to trade", "refusals to trade"),
    "diplomacy_failed": ("failed embassy", "failed embassies"),
    "battle_aid_denied": ("ship left to fight alone", "ships left to fight alone"),
}


class Line(NamedTuple):
    """An event that is told on its own, and the words for it."""

    entry: Entry
    text: str
    secret: str  # A last sentence, with a space before it, that tells where an item lies.
    events: tuple[int, ...]  # The ids of all that it rests on, its own first.


def tally(entries: Iterable[Entry], nouns: Nouns) -> str:
    """How many events there are of each kind in `nouns`, such as "two cities and a dock"."""
    counts = Counter(entry.what for entry in entries)
    return listed(
        spelled(counts[what], one, many)
        if counts[what] > 1
        else f"{'an' if one[0] in 'aeiou' else 'a'} {one}"
        for what, (one, many) in nouns.items()
        if counts[what]
    )


def turns(first: int, last: int) -> str:
    """A span of time: "turn 3", or "turns 3 to 9"."""
    return f"turns {first} to {last}" if last > first else f"turn {first}"


class Voice(Lookup):
    """Tells one story. It varies its wording, and says nothing too often."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.reasons = reasons_of(self)
        # Each faction's first city.
        self.capitals = {entry.where: entry.who[0] for entry in self.kinds["faction_founded"]}
        self._given: set[tuple[str, str, int]] = set()
        self._said, self._picked, self._cited = Counter[str](), Counter[str](), list[int]()

    def pick(self, topic: str, *forms: str) -> str:
        """The next of several ways to say a thing."""
        self._picked[topic] += 1
        return forms[(self._picked[topic] - 1) % len(forms)]

    def say(self, *sentences: str) -> str:
        """The sentences as a paragraph, less the empty ones and those that have been said too often."""
        fresh = []
        for sentence in map(capital, filter(None, sentences)):
            if self._said[sentence] < MOST_REPEATS:
                self._said[sentence] += 1
                fresh.append(sentence)
        return " ".join(fresh)

    def quote(self, text: str) -> str:
        """Somebody else's words, whole, or "" if any sentence of them would be said too often."""
        sentences = Counter(_BETWEEN_SENTENCES.split(text))
        if any(self._said[sentence] + times > MOST_REPEATS for sentence, times in sentences.items()):
            return ""
        self._said.update(sentences)
        return text

    def cite(self, *events: int) -> None:
        """Note that what is being said rests on these events."""
        self._cited += events

    def cited(self) -> tuple[int, ...]:
        """The events that were cited since this was last asked."""
        events, self._cited = tuple(dict.fromkeys(self._cited)), []
        return events

    def recall(self, event: int, now: int = 0) -> str:
        """An earlier event as a noun, with its turn unless that is `now`. It is cited."""
        self.cite(event)
        return recalled(self, self.events[event], now)

    def reason(self, entry: Entry) -> str:
        """The sentence that explains an event by the past, or "". What it recalls is cited.

        A memory explains one event only, unless the second starts a war, leaves it, or is a revenge.
        """
        text, recalls = self.reasons.get(entry.id, ("", ()))
        # One deed may be several events, as when a faction frightens each of its rivals.
        deeds = {(past.what, past.who[0], past.when) for past in map(self.events.__getitem__, recalls)}
        if deeds & self._given and entry.what not in ("war_started", "war_left", "ship_sunk"):
            return ""
        self._given |= deeds
        self.cite(*recalls)
        return text

    def agent(self, power: str, entry: Entry, ship: int | None = None) -> str:
        """Who acts for a power, as "Consul Ada Voss of Galdor": its leader, or the captain of its `ship`."""
        holder = self.holder(power if ship is None else ship, entry.id)
        return f"{holder.styled} of {self.names[power]}" if holder else self.names[power]

    def successor(self, old: Holder) -> Holder | None:
        """The ruler who came next."""
        later = (one for one in self.holders(old.post.power) if one.post.since > old.post.since)
        return next(later, None)

    def strongest(self, turn: int) -> str | None:
        """The faction that was stronger than any other at the end of a turn."""
        strengths = self.world.timeline[turn - 1].strengths
        best = max(strengths)
        return self.world.factions[strengths.index(best)].id if strengths.count(best) == 1 else None

    def victims(self, power: str) -> list[Entry]:
        """The sinkings that were a power's doing."""
        return [entry for entry in self.kinds["ship_sunk"] if entry.who[0] == power]
