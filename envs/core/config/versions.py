"""The names of a game's versions, such as `sectors-v1` for the game and `hard-v1` for one of its presets."""

import re

_VERSIONED = re.compile(r"(.+)-v(\d{1,9})", re.IGNORECASE | re.DOTALL | re.ASCII)


def split_version(name: str) -> tuple[str, int | None]:
    """A name without the version at its end, and that version, or `None` if it has none."""
    found = _VERSIONED.fullmatch(name)
    return (found[1], int(found[2])) if found else (name, None)
