"""How a branch differs from the history that it left."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...core import UserError
from ..history.lookup import power_names
from ..history.names import capital, counted
from ..history.parts import Entry, Faction, Forbidden, WarRecord
from ..history.world import World

_WIDTH = 100
_ENDINGS = {
    "truce": "ended by a truce",
    "retreat": "ended by a retreat",
    "collapse": "ended by a collapse",
    "exhaustion": "ended by exhaustion",
}


class Differences(NamedTuple):
    """How two histories of one sea differ. `str` gives all of it as plain text.

    Attributes:
        shared: How many events they have in common before they part.
        opening: Sentences on what was forbidden, and what happened in its place.
        outcomes: Rows of a subject, such as a faction or "Wars", and how it stands in each history.
        tiles: How many tiles end with another owner.
        lost: The wars and the falls of factions that only the first history has, as sentences.
        gained: Those that only the second has.
    """

    shared: int
    opening: list[str]
    outcomes: list[tuple[str, str, str]]
    tiles: int
    lost: list[str]
    gained: list[str]

    def __str__(self) -> str:
        rows = [("", "before", "in this branch"), *self.outcomes]
        subject, before = (max(len(row[column]) for row in rows) + 3 for column in (0, 1))
        parts = [
            "What Changed\n------------",
            "\n".join(map(_paragraph, self.opening)),
            "\n".join(f"{row[0]:{subject}}{row[1]:{before}}{row[2]}" for row in rows),
            f"In the end, the owner differs on {counted(self.tiles, 'tile')}.",
        ]
        for heading, lines in (("Only before:", self.lost), ("Only in this branch:", self.gained)):
            parts += ["\n".join([heading, *(_paragraph(f"- {line}") for line in lines)])] if lines else []
        return "\n\n".join(parts)


def _paragraph(text: str) -> str:
    """Wrapped text, in which an event's id stays with the word before it."""
    lines = textwrap.fill(text.replace(" [", "\0["), _WIDTH, subsequent_indent="  ", break_on_hyphens=False)
    return lines.replace("\0[", " [")


def differences(world: World, branch: World) -> Differences:
    """Compare a history with a branch of it: where they part, and how each turns out.

    Args:
        world: The history that was left, with its chronicle.
        branch: What `without` made of it, in one step or in several.

    Returns:
        The differences. A number in brackets is the id of an event in the history that has it.

    Raises:
        UserError: The two are not histories of the same sea, or one has no chronicle.
    """
    if (world.seed, world.config.get("seats"), world.map.land) != (
        branch.seed,
        branch.config.get("seats"),
        branch.map.land,
    ) or not (world.events and branch.events):
        raise UserError(
            "Only two histories of the same seed and map, with their chronicles, can be compared."
        )
    pairs = enumerate(zip(world.events, branch.events, strict=False))
    shortest = min(len(world.events), len(branch.events))
    shared = next((number for number, (one, other) in pairs if _facts(one) != _facts(other)), shortest)
    before, after = _outcomes(world), _outcomes(branch)
    owners = zip("".join(world.map.owners), "".join(branch.map.owners), strict=True)
    old, new = _landmarks(world), _landmarks(branch)
    return Differences(
        shared=shared,
        opening=list(_opening(world, branch, shared)),
        outcomes=[(subject, one, other) for (subject, one), (_, other) in zip(before, after, strict=True)],
        tiles=sum(one != other for one, other in owners),
        lost=[text for facts, text in old.items() if facts not in new],
        gained=[text for facts, text in new.items() if facts not in old],
    )


def _facts(entry: Entry) -> tuple[object, ...]:
    return entry.when, entry.what, entry.who, entry.where, entry.circumstance, entry.ships


def _opening(world: World, branch: World, shared: int) -> Iterator[str]:
    if shared == len(world.events) == len(branch.events):
        yield "The two histories have the same events."
        return
    fork = world.events[min(shared, len(world.events) - 1)]
    yield f"The two histories share their first {counted(shared, 'event')}, and part in turn {fork.when}."
    yield f"Before: {fork.text} [{fork.id}]"
    undone = [one for one in world.without if one not in branch.without and one.event == shared]
    new = [one for one in branch.without if one not in world.without]
    for number, choice in enumerate(new or undone):
        yield f"{f'Then, in turn {choice.when}' if number else 'Now'}: {_instead(branch, choice)}"


def _instead(branch: World, choice: Forbidden) -> str:
    """What happened in place of a choice that was forbidden."""
    who = capital(power_names(branch)[choice.who])
    if choice.kind == "answer":
        return f"{branch.events[choice.event].text} [{choice.event}]"
    if choice.kind == "order":
        return f"{who} gave no order in that turn."
    ship = next((ship for ship in branch.ships if ship.id == choice.ship), None)
    name = ship.name if ship else "the monster"
    if choice.kind == "battle":
        return f"{capital(name)} began no battle in that turn."
    sank = next((branch.events[wreck.event] for wreck in branch.wrecks if wreck.ship == choice.ship), None)
    fate = f" She went down in turn {sank.when}. [{sank.id}]" if sank else " She never sank." if ship else ""
    return f"The shot missed, and {name} lived out the turn.{fate}"


def _outcomes(world: World) -> list[tuple[str, str]]:
    """How the history ended for each faction, and how much it had of war, wrecks, pirates and treasure."""
    total = sum(faction.strength for faction in world.factions) or 1
    fell = {entry.who[0]: entry.when for entry in world.events if entry.what == "faction_fell"}

    def fate(faction: Faction) -> str:
        if faction.id in fell:
            return f"fell in turn {fell[faction.id]}"
        return f"{faction.strength / total:.0%} of all strength{', the greatest' * faction.strongest}"

    counts = {"Wars": world.wars, "Wrecks": world.wrecks, "Pirate bands": world.pirates}
    rows = [(capital(faction.name), fate(faction)) for faction in world.factions]
    return rows + [
        (name, str(len(parts))) for name, parts in (counts | {"Treasures": world.treasures}).items()
    ]


def _landmarks(world: World) -> dict[tuple[object, ...], str]:
    """A sentence for each war and each faction's fall, in order, by the facts that identify it."""
    names = power_names(world)

    def side(powers: Sequence[str]) -> str:
        return ", ".join(names[power] for power in powers)

    def told(war: WarRecord) -> str:
        end = f"{_ENDINGS[war.how]} in turn {war.ended}" if war.how else "still raging at the end"
        return f"{capital(war.name)}, {end}: {side(war.attackers)} against {side(war.defenders)}."

    marks = {war.event: ((war.attackers, war.defenders, war.ended, war.how), told(war)) for war in world.wars}
    marks |= {entry.id: (entry.who, entry.text) for entry in world.events if entry.what == "faction_fell"}
    return {
        (world.events[event].when, facts): f"Turn {world.events[event].when}: {text} [{event}]"
        for event, (facts, text) in sorted(marks.items())
    }
