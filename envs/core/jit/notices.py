"""What the user is told about compiling."""

import sys


def say(words: str) -> None:
    """Print one line on stderr, where it stays out of a command's results."""
    print(f"freebooter: {words}", file=sys.stderr)
