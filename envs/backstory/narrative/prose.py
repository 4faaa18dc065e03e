"""A history, and the causes behind one event, as plain text."""

import textwrap
from collections.abc import Iterator, Sequence

from ..history.causes import causes_of
from ..history.world import World
from . import Hook, Line, Passage, telling

_WIDTH = 100
_MARGIN = 11


def _paragraph(text: str, label: str = "", margin: int = 0) -> str:
    first, others = label.ljust(margin), " " * margin
    return textwrap.fill(text, _WIDTH, initial_indent=first, subsequent_indent=others, break_on_hyphens=False)


def _underlined(heading: str, sign: str = "-") -> str:
    return f"{heading}\n{sign * len(heading)}"


def _dated(lines: Sequence[Line]) -> str:
    """Lines with their turns in the margin, and their ids at the end."""
    paragraphs, turn = [], 0
    for entry, text, secret, _ in lines:
        label = "" if entry.when == turn else f"Turn {entry.when}"
        paragraphs.append(_paragraph(f"{text}{secret} [{entry.id}]", label, _MARGIN))
        turn = entry.when
    return "\n".join(paragraphs)


def _passage(passage: Passage) -> Iterator[str]:
    yield _underlined(f"{passage.heading} ({passage.turns})")
    yield from (_paragraph(passage.summary), _dated(passage.lines), _paragraph(passage.outcome))


def _hook(hook: Hook) -> str:
    source = f" [{hook.events[0]}]" if hook.events else ""
    secret = f"\n{_paragraph(f'For the game master: {hook.secret}', margin=2)}" if hook.secret else ""
    return _paragraph(f"{hook.title}: {hook.text}{source}", "-", 2) + secret


def story(world: World) -> str:
    """Tell a world's history as plain text: a summary, chapters, how things stand, people, and hooks.

    Args:
        world: A world with its chronicle.

    Returns:
        The text, wrapped at 100 columns. A number in brackets is an event's id, for `explain`.

    Raises:
        UserError: The world was made without its chronicle.
    """
    told = telling(world)
    source = f"A branch of seed {world.seed}" if world.without else f"Seed {world.seed}"
    parts = [_underlined(told.title, "="), f"{source}. A number in brackets is an event's id."]
    parts += [_underlined("In Brief"), _paragraph(told.overview), _dated(told.turning_points)]
    parts += [part for passage in told.passages for part in _passage(passage)]
    parts += [_underlined("How Things Stand"), "\n".join(_paragraph(line, "-", 2) for line in told.standings)]
    if notable := [life for life in told.lives if life.notable]:
        notable.sort(key=lambda life: (life.person.posts[-1].power, life.person.posts[-1].since))
        parts += [_underlined("People"), "\n".join(_paragraph(life.text, "-", 2) for life in notable)]
    if told.hooks:
        parts += [_underlined("Hooks for Players"), *map(_hook, told.hooks)]
    return "\n\n".join(filter(None, parts))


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
