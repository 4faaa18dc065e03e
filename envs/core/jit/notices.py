"""What the user is told about compiling."""

import sys
import threading
import time
from pathlib import Path
from typing import Self

_REDRAW_SECONDS = 0.5
_announced: dict[tuple[str, Path], set[str]] = {}


def say(words: str) -> None:
    """Print one line on stderr, where it stays out of a command's results."""
    print(f"freebooter: {words}", file=sys.stderr)


def announce(kernel: str, cache: Path) -> None:
    """Say that a kernel is compiled: once for all of a game's, and again when an edit repeats one."""
    game = kernel.partition("-")[0]
    told = _announced.setdefault((game, cache), set())
    if not told or kernel in told:
        told.clear()
        say(f"compiling {game}; later runs load it from {cache}")
    told.add(kernel)


class Progress:
    """While it is entered, a line on a terminal that counts a compile's rules and seconds. A log gets none.

    Args:
        name: What is being compiled.
    """

    def __init__(self, name: str) -> None:
        self._name, self._rules, self._stream = name, 0, sys.stderr
        self._done = threading.Event()
        # A thread draws it, so that the seconds go on while LLVM works.
        self._drawer = threading.Thread(target=self._draw, daemon=True)

    def __enter__(self) -> Self:
        if self._stream and self._stream.isatty():
            self._drawer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        if self._drawer.is_alive():
            self._drawer.join()

    def count(self) -> None:
        """Note that one more rule is compiled."""
        self._rules += 1

    def _draw(self) -> None:
        started, line = time.monotonic(), ""
        while not self._done.wait(_REDRAW_SECONDS):
            line = f"compiling {self._name}: {self._rules} rules, {time.monotonic() - started:.0f} s"
            print(f"\r{line}", end="", file=self._stream, flush=True)
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=self._stream, flush=True)
