"""A history, and the causes behind one event, as plain text."""

import textwrap
from collections.abc import Iterator

from .story import Passage, causes_of, telling
from .world import World

_WIDTH = 100
_MARGIN = 11


def _paragraph(text: str, label: str = "", margin: int = 0) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=label.ljust(margin), subsequent_indent=" " * margin)


def _underlined(heading: str, sign: str = "-") -> str:
    return f"{heading}\n{sign * len(heading)}"


def _passage(passage: Passage) -> Iterator[str]:
    lines, turn = [], 0
    for entry, text, secret in passage.lines:
        label = "" if entry.when == turn else f"Turn {entry.when}"
        lines.append(_paragraph(f"{text}{secret} [{entry.id}]", label, _MARGIN))
        turn = entry.when
    parts = [_paragraph(passage.summary), "\n".join(lines)]
    yield _underlined(f"{passage.heading} ({passage.turns})")
    yield from filter(None, parts if passage.chapter.war else reversed(parts))


def story(world: World) -> str:
    """Tell a world's history as plain text: its chapters, how things stand, and the taverns' rumours.

    Args:
        world: A world with its chronicle.

    Returns:
        The text, wrapped at 100 columns. A number in brackets is an event's id, for `explain`.

    Raises:
        UserError: The world was made without its chronicle.
    """
    title, passages, standings = telling(world)
    parts = [_underlined(title, "="), f"Seed {world.seed}. A number in brackets is an event's id."]
    parts += [part for passage in passages for part in _passage(passage)]
    parts += [_underlined("How Things Stand"), "\n".join(map(_paragraph, standings))]
    if rumours := [clue for clue in world.clues if clue.bearing is None]:
        parts.append(_underlined("What Is Said in the Taverns"))
        parts.append("\n".join(_paragraph(f"{clue.text} [{clue.event}]", "-", 2) for clue in rumours))
    return "\n\n".join(parts)


def explain(world: World, event: int) -> str:
    """Tell why an event happened, as plain text. A trail of causes stops at the start of a war.

    Args:
        world: A world with its chronicle.
        event: The event's id, as `story` shows it in brackets.

    Returns:
        The event and its causes, each indented under what it caused.

    Raises:
        UserError: The world has no chronicle, or no such event.
    """
    lines = []
    for depth, entry in causes_of(world, event, past_wars=False):
        change = f" ({entry.change:+g})" if entry.change else ""
        text = f"[{entry.id}] Turn {entry.when}: {entry.text}{change} {entry.why.reason}"
        if depth and entry.what == "war_started":
            text += f" (That is a story of its own: ask why {entry.id}.)"
        indent = 2 * min(depth, _WIDTH // 4)
        lines.append(_paragraph(text, "<-".rjust(indent) if depth else "", indent + bool(depth)))
    if len(lines) == 1:
        lines.append("No earlier event led to it: it was a faction's own choice, or chance.")
    return "\n".join(lines)
