"""Fits the game's screen, the news and the commands into a terminal."""

import textwrap
from collections.abc import Iterable, Sequence

import numpy as np

from ...envs.core import Menu, Room
from ...envs.core.screens import WIDTH, flowed, heading
from .session import Session

LEAST_ROOM = Room(WIDTH, 23)  # Of a terminal of 80 by 24, less the prompt's line.
_FOOTER_LINES = 5


def wrapped(lines: Iterable[str], width: int) -> list[str]:
    """The lines, with each that is wider than `width` broken between words."""
    return [part for line in lines for part in (textwrap.wrap(line, width) if len(line) > width else [line])]


def observed(session: Session, width: int = WIDTH) -> list[str]:
    """The seat's observation by name, which is all that is sure to be no secret."""
    return flowed((f"{words} " for words in session.game.layout.in_words(session.observation)), width)


def _plain_screen(session: Session, menu: Menu, room: Room) -> list[str]:
    """For a game that draws none of its own."""
    options, most = menu.shown(), room.height // 2
    keys = [option.line() for option in options]
    if len(keys) > most:
        keys = _cut(
            flowed((option.line() for option in options if not option.refusal), room.width), most, "list"
        )
    title = f"{session.game.name.upper()} -- score {session.scores[session.seat]:g}"
    return [
        heading(title),
        "",
        *_cut(observed(session, room.width), room.height - len(keys) - 3, "look"),
        "",
        *keys,
    ]


def _cut(lines: list[str], most: int, page: str) -> list[str]:
    return lines if len(lines) <= most else [*lines[: most - 1], f"... Type {page} for the rest."]


def _latest(news: Sequence[str], room: Room) -> list[str]:
    """The last sentences that fit, run together."""
    if room.height <= 0 or not news:
        return []
    fitting = ["(More in the log.)"]
    for first in reversed(range(len(news))):
        earlier = f"({first} more in the log.) " if first else ""
        lines = textwrap.wrap(earlier + " ".join(news[first:]), room.width)
        if len(lines) <= room.height:
            fitting = lines
        elif len(lines) > room.height + 1:
            break
    return fitting


def frame(session: Session, menu: Menu, news: Sequence[str], message: str, terminal: Room) -> list[str]:
    """The lines of a whole screen: the game, the bar of commands, the latest news and the message."""
    interface = session.game.interface
    room = Room(terminal.width, terminal.height - _FOOTER_LINES)
    if interface.screen:
        body = interface.screen(session.state, session.seat, session.config, menu, room)
    else:
        body = _plain_screen(session, menu, room)
    if session.over:
        numbers = (
            f"{name.replace('_', ' ')} {np.round(value, 2)} " for name, value in session.summary.items()
        )
        summary = ["", *flowed(numbers, room.width)]
        body += summary if len(body) + len(summary) <= room.height else []
    body += [""] * (LEAST_ROOM.height - _FOOTER_LINES - len(body))
    warnings = " ".join(f"! {option.warning}" for option in menu.options if option.warning)
    left = max(terminal.height - len(body), _FOOTER_LINES) - 1
    notes = textwrap.wrap(f"{message} {warnings}".strip(), room.width, max_lines=left)
    commands = heading(
        "  ".join(["? help", "h hint", "u undo", "list", "log", *interface.pages, "save", "q quit"])
    )
    return [
        line.rstrip()
        for line in (*body, commands, *_latest(news, Room(room.width, left - len(notes))), *notes)
    ]
