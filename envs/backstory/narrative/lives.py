"""A short biography of each person."""

from collections.abc import Iterator
from typing import NamedTuple

from ..history.names import listed, spelled
from ..history.parts import Entry, Grudge, Person, Post
from .voice import Voice

_MOST_CAPTAINS = 4  # Among the notable.
_FEARED = 3  # The ships that make a captain notable by sinking.
_NURSED = 3  # The turns after which paying back a wrong is revenge.
_PARTINGS = {
    "died": "died in office",
    "deposed": "was overthrown",
    "fell": "went into exile",
    "drowned": "drowned",
    "wrecked": "was wrecked",
    "promoted": "came ashore",
    "scattered": "went into hiding",
}


class Life(NamedTuple):
    """A person's biography, and the ids of the events that it rests on.

    The `notable` are the rulers, the pirate chiefs, and the few captains who did most.
    """

    person: Person
    text: str
    events: tuple[int, ...]
    notable: bool


def lives(voice: Voice) -> list[Life]:
    """Everybody's life, by id."""
    captains = [one for one in voice.world.people if all(post.role == "captain" for post in one.posts)]
    fame = {
        one.id: sum(len(_kills(voice, post)) for post in one.posts) + _revenges(voice, one)
        for one in captains
    }
    famous = [
        one for one in sorted(fame, key=lambda one: -fame[one])[:_MOST_CAPTAINS] if fame[one] >= _FEARED
    ]
    voice.cited()
    return [
        Life(
            person,
            voice.say(*_life(voice, person)),
            voice.cited(),
            person.id not in fame or person.id in famous,
        )
        for person in voice.world.people
    ]


def _within(post: Post, entries: list[Entry]) -> list[Entry]:
    return [
        entry
        for entry in entries
        if post.since <= entry.id and (post.until is None or entry.id <= post.until)
    ]


def _kills(voice: Voice, post: Post) -> list[Entry]:
    """The ships that a captain's ship, or a chief's band, sank in that time."""
    sinkings = _within(post, voice.victims(post.power))
    return [entry for entry in sinkings if post.ship is None or post.ship in (entry.ships or ())[1:]]


def _life(voice: Voice, person: Person) -> Iterator[str]:
    posts = []
    for post in person.posts:
        voice.cite(post.since, *([] if post.until is None else [post.until]))
        end = f"{_PARTINGS[post.how]} in turn {post.ended}" if post.how else ""
        posts.append(listed([*_deeds(voice, post), end]))
    yield f"{person.name} {'; '.join(posts)}."
    grudges = []
    for grudge in [grudge for grudge in person.grudges if _is_avenged(voice, grudge)][:1]:
        revenge = voice.events[grudge.settled or 0]
        voice.cite(revenge.id)
        grudges.append(f"took revenge in turn {revenge.when} for {voice.recall(grudge.event)}")
    for grudge in [grudge for grudge in person.grudges if grudge.settled is None][-1:]:
        verb = "never forgave" if person.posts[-1].how in ("died", "drowned") else "has not forgiven"
        verb = "inherited a grudge over" if grudge.event < person.posts[0].since else verb
        grudges.append(f"{verb} {voice.recall(grudge.event)}")
    if grudges:
        yield f"{person.name} {', but '.join(grudges)}."


def _is_avenged(voice: Voice, grudge: Grudge) -> bool:
    """Whether a grudge was nursed, and then settled by force: not by envoys, or by the enemy's passing."""
    if grudge.settled is None:
        return False
    wrong, end = voice.events[grudge.event], voice.events[grudge.settled]
    return end.what in ("ship_sunk", "building_taken", "war_ended") and end.when - wrong.when >= _NURSED


def _revenges(voice: Voice, person: Person) -> int:
    """The fame that a captain has from revenge, which is enough to be notable."""
    return _FEARED * any(_is_avenged(voice, grudge) for grudge in person.grudges)


def _deeds(voice: Voice, post: Post) -> Iterator[str]:
    """What a person did in one post, as clauses."""
    power, held = voice.names[post.power], post.how is None
    since = f"{'since' if held else 'from'} turn {post.began}"
    if post.role == "ruler":
        yield f"{'has been' if held else 'was'} {post.title} of {power} {since}"
        declared = [one for one in _within(post, voice.kinds["war_started"]) if one.who[0] == post.power]
        ends = _within(post, voice.kinds["war_ended"])
        won = [one for one in ends if one.who[0] == post.power and one.how in ("collapse", "retreat")]
        voice.cite(*(entry.id for entry in declared + won))
        for verb, entries in (("declared", declared), ("won", won)):
            if len(entries) == 1 and (war := voice.war_at(entries[0].id)):
                yield f"{verb} {'it' if verb == 'won' and _is_same(voice, declared, won) else war.name}"
            elif entries:
                yield f"{verb} {spelled(len(entries), 'war')}"
        return
    what = f"{voice.ships[post.ship].name} for {power}" if post.ship is not None else power
    verb = "led" if post.ship is None else "commanded"
    yield f"{'has ' if held else ''}{verb} {what} {since}"
    if kills := _kills(voice, post):
        voice.cite(*(entry.id for entry in kills))
        prey = voice.vessels(kills[0])[0].name if len(kills) == 1 else spelled(len(kills), "ship")
        yield f"{'sunk' if held else 'sank'} {prey}"
    if slain := [
        one for one in _within(post, voice.kinds["monster_slain"]) if post.ship in (one.ships or ())
    ]:
        voice.cite(*(entry.id for entry in slain))
        prey = voice.monster(slain[0]) if len(slain) == 1 else spelled(len(slain), "monster")
        yield f"{'slain' if held else 'slew'} {prey}"


def _is_same(voice: Voice, declared: list[Entry], won: list[Entry]) -> bool:
    return [voice.war_at(entry.id) for entry in declared] == [voice.war_at(entry.id) for entry in won]
