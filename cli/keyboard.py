"""Connects a game's console to the terminal: screens out, and typed lines in."""

import contextlib
import io
import re
import sys
from typing import TYPE_CHECKING

from .terminal import printable

if TYPE_CHECKING:
    from ..playtest.console import Console


def _highlights(console: "Console") -> dict[str, str]:
    """The style of each pattern on the screen. Colour only repeats what brackets and letters already say."""
    keys = "|".join(re.escape(option.key.split()[0]) for option in console.menu.shown()) or "(?!)"
    return {
        **console.session.game.interface.highlights,
        r"^-- .*": "bold",
        r"-{3,}$": "dim",
        rf"\[({keys})( \w+)?\]": "bold cyan",
        rf"\(({keys})( \w+)?\)": "dim",
        r"Not allowed:|^! .*|GAME OVER": "bold yellow",
    }


def run_console(console: "Console") -> None:
    """Show screens and read lines until the person quits or input ends. Ctrl-C raises KeyboardInterrupt."""
    from rich.console import Console as Terminal
    from rich.text import Text

    from ..envs.core import Room
    from ..playtest.console.layout import LEAST_ROOM

    with contextlib.suppress(ImportError):
        import readline  # noqa: F401  (Gives `input` the arrow keys. Windows has them without it.)
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    terminal = Terminal()
    while not console.left:
        width, height = terminal.size if terminal.is_terminal else (0, 0)
        room = Room(max(width - 1, LEAST_ROOM.width), max(height - 1, LEAST_ROOM.height))
        lines, highlights = [Text(printable(line)) for line in console.screen(room)], _highlights(console)
        for line in lines:
            for pattern, style in highlights.items():
                line.highlight_regex(pattern, style)
        with terminal:  # One write, so the screen does not flicker.
            terminal.clear()
            terminal.print(*lines, sep="\n", soft_wrap=True)
        try:
            typed = input("> ")
        except EOFError:
            print()
            return
        if not sys.stdin.isatty():
            print(printable(typed.strip()))
        console.enter(typed)
