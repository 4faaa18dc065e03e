"""Keeps a world's texts in step with its names, so that a thing that is renamed is renamed everywhere."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from ..lookup import Lookup
from ..names import capital
from ..parts import Part
from ..world import World
from .reasons import reasons_of
from .sentences import own_sentence, reworded, with_phrases

P = TypeVar("P", bound=Part)

# The fields of a world whose parts have a `name`.
_NAMED = ("factions", "pirates", "islands", "ports", "ships", "monsters", "people", "items", "wars")


def _names(world: World) -> Iterator[tuple[str, str]]:
    yield "sea", world.name
    for group in _NAMED:
        yield from ((f"{group}.{number}", part.name) for number, part in enumerate(getattr(world, group)))
    yield from ((f"titles.{number}", faction.title) for number, faction in enumerate(world.factions))


def names_in(world: World) -> dict[str, str]:
    """Every name in a world, by a key such as `sea`, `ships.3` or `titles.0`."""
    return dict(_names(world))


def with_spelling(world: World) -> World:
    """A world whose texts use its present names, with those noted as its `spelling`."""
    return world.model_copy(update={"spelling": names_in(world)})


def _replacer(changes: Mapping[str, str], sentences: bool) -> Callable[[str], str]:
    """A function that replaces whole names, all at once and the longest first."""
    if not changes:
        return str
    forms = {capital(old): new for old, new in changes.items()} | dict(changes)
    pattern = re.compile(
        rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(forms, key=len, reverse=True)))})(?!\w)"
    )

    def new_name(found: re.Match[str]) -> str:
        begins = found.start() == 0 or found.string.endswith((". ", "! ", "? "), 0, found.start())
        return capital(forms[found[0]]) if begins and sentences else forms[found[0]]

    return lambda text: pattern.sub(new_name, text)


def _changed(part: P, **fields: Any) -> P:
    same = all(getattr(part, name) == value for name, value in fields.items())
    return part if same else part.model_copy(update=fields)


def renamed(world: World, names: Mapping[str, str]) -> World:
    """The world with new `names`, by the keys of `names_in`, and with every text brought up to date.

    A name that was changed since the world's `spelling` was noted is brought into the texts too.
    """
    new = names_in(world) | dict(names)
    if new == world.spelling:
        return world
    old = {key: world.spelling.get(key, name) for key, name in names_in(world).items()}

    def replacer(*groups: str, sentences: bool = False) -> Callable[[str], str]:
        """Replaces the names of these groups. If two shared a name, that of the earlier group counts."""
        keys = [key for group in reversed(groups) for key in new if key.partition(".")[0] == group]
        return _replacer({old[key]: new[key] for key in keys}, sentences)

    # A faction's title holds its name, and a war's may hold an island's.
    for group, within in (("titles.", replacer("factions")), ("wars.", replacer("islands"))):
        new |= {key: within(old[key]) for key in new if key.startswith(group) and new[key] == old[key]}
    respell, in_item = replacer(*_NAMED, "titles", "sea", sentences=True), replacer("items")
    in_clue = replacer("islands", "ships", "pirates", "items", "ports", sentences=True)
    in_close_clue = replacer("ports", "ships", "pirates", "items", sentences=True)
    parts: dict[str, Any] = {
        group: [_changed(part, name=new[f"{group}.{n}"]) for n, part in enumerate(getattr(world, group))]
        for group in _NAMED
    }
    ships = {ship.id: ship.name for ship in parts["ships"]}
    parts |= {
        "factions": [_changed(one, title=new[f"titles.{n}"]) for n, one in enumerate(parts["factions"])],
        "items": [_changed(relic, text=in_item(relic.text)) for relic in parts["items"]],
        "wrecks": [_changed(wreck, name=ships[wreck.ship]) for wreck in world.wrecks],
        "clues": [
            _changed(clue, text=(in_close_clue if clue.bearing else in_clue)(clue.text))
            for clue in world.clues
        ],
        "events": [
            _changed(
                entry, text=respell(entry.text), why=_changed(entry.why, reason=respell(entry.why.reason))
            )
            for entry in world.events
        ],
    }
    fields = {group: tuple(found) for group, found in parts.items()}
    result = world.model_copy(update=fields | {"name": new["sea"], "spelling": new})
    became = {old[key]: new[key] for key in new}
    return _told_anew(result, world, {old[key] for key in new if new[key] != became[old[key]]})


def _told_anew(world: World, before: World, shared: set[str]) -> World:
    """Word again the events whose old texts hold a name that two things `shared`, and now do not."""
    if not shared:
        return world
    look = Lookup(world)
    unclear = [one.id for one in before.events if any(name in one.text + one.why.reason for name in shared)]
    texts, reasons = {event: own_sentence(look, look.events[event]) for event in unclear}, reasons_of(look)
    return with_phrases(
        reworded(world, texts, {event: reasons[event] for event in unclear if event in reasons})
    )
