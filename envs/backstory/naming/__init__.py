"""Gives a world a writer's own names and phrases."""

from collections.abc import Iterator, Sequence

from ...core.errors import echo
from ..history.lookup import Lookup
from ..history.migration import up_to_date
from ..history.parts import NameList, Person
from ..history.wording.sentences import in_writers_words, with_phrases
from ..history.wording.spelling import names_in, renamed
from ..history.world import World
from .name_files import LISTS, NamesLike, read_names

__all__ = ["NamesLike", "inherit_names", "read_names", "unused_names", "with_names"]

_RANKS = ("ruler", "chief", "captain")


def with_names(world: World, names: NamesLike) -> World:
    """Give a world a writer's names and phrases. What they leave out stays as it is, and no event changes.

    Args:
        world: A new world, or one that was loaded.
        names: A TOML file or a dict. `factions`, `islands`, `ports`, `ships`, `pirates`, `monsters` and
            `people` are lists of names, and `sea` is one name. `phrases` and `reasons` have lists of
            sentences by kind of event, such as `{"ship_sunk": ["{who} sent {ship} to the bottom {place}."]}`.

    Returns:
        The same history, with the new names in every text.

    Raises:
        UserError: There is a mistake in the names. The message has its key.
    """
    given, world = read_names(names), up_to_date(world)
    now, new = names_in(world), {"sea": given.sea} if given.sea else {}
    for group in LISTS:
        keys = _keys(world, group)
        new |= _dealt(dict(zip(keys, getattr(given, group), strict=False)), keys, now)
    for seat, name in enumerate(given.factions[: len(world.factions)]):
        if " " in name:  # "The Duchy of the Iron Throne" would be a guess, where "the Duchy of Vael" is safe.
            new[f"titles.{seat}"] = name
    kept = world.writer.model_dump() | given.model_dump(exclude_defaults=True)
    kept |= {"phrases": world.writer.phrases | given.phrases, "reasons": world.writer.reasons | given.reasons}
    return with_phrases(renamed(world, new).model_copy(update={"writer": NameList(**kept)}))


def _keys(world: World, group: str) -> list[str]:
    """The keys of a group's names, in the order that a writer's list is dealt to them."""

    def rank(person: Person) -> tuple[int, str]:
        first = person.posts[0]
        if first.role == "ruler" and world.events[first.since].what == "faction_founded":
            return -1, first.power
        return min(_RANKS.index(post.role) for post in person.posts), ""

    if group == "people":
        return [f"people.{person.id}" for person in sorted(world.people, key=rank)]
    return [f"{group}.{number}" for number in range(len(getattr(world, group)))]


def _dealt(new: dict[str, str], keys: Sequence[str], now: dict[str, str]) -> dict[str, str]:
    """The `new` names of one group. Whatever else has one of them already gets a name that they set free."""
    taken = {name.casefold() for name in new.values()}
    freed = [now[key] for key in new if now[key].casefold() not in taken]
    clashing = [key for key in keys if key not in new and now[key].casefold() in taken]
    return new | dict(zip(clashing, freed, strict=False))


def unused_names(world: World, names: NamesLike) -> list[str]:
    """A sentence for each list of names, and each key of phrases, that a world has no full use for."""
    given, look = read_names(names), Lookup(world)
    unused = [
        f"{group}: the world has no use for the last {len(spare)}, from {echo(spare[0])} on."
        for group in LISTS
        if (spare := getattr(given, group)[len(getattr(world, group)) :])
    ]
    for table, lists in (("phrases", given.phrases), ("reasons", given.reasons)):
        idle = [key for key, found in lists.items() if found and not in_writers_words(look, {key: found})]
        unused += [f"{table}.{key}: it fits no event of this history." for key in idle]
    return unused


def inherit_names(branch: World, original: World, before: int) -> World:
    """Give a history the names and phrases of another, whose events it shares up to the id `before`."""
    original = up_to_date(original)
    branch = with_names(branch, original.writer)
    theirs, now = names_in(original), names_in(branch)
    shared = {key: theirs[key] for key in _named_before(branch, before) if key in theirs}
    for group in LISTS:
        keys = _keys(branch, group)
        shared |= _dealt({key: shared[key] for key in keys if key in shared}, keys, now)
    return renamed(branch, shared)


def _named_before(world: World, event: int) -> Iterator[str]:
    """The keys of the names of all that existed before an event."""
    kinds = [entry.what for entry in world.events[:event]]
    counts = {
        "factions": len(world.factions),
        "titles": len(world.factions),
        "islands": len(world.islands),
        "items": len(world.items),
        "ports": kinds.count("dock_placed") + kinds.count("city_founded"),
        "ships": kinds.count("ship_launched"),
        "pirates": kinds.count("pirates_rose"),
        "monsters": kinds.count("monster_appeared"),
        "wars": kinds.count("war_started"),
        "people": sum(person.posts[0].since < event for person in world.people),
    }
    yield "sea"
    yield from (f"{group}.{number}" for group, count in counts.items() for number in range(count))
