"""Arguments and options that several commands share."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

GameName = Annotated[
    str,
    Argument(metavar="GAME", help="A game's name, or your FILE.py or module:attr. Add -v1 for version 1."),
]
Config = Annotated[str | None, Option("--config", metavar="PRESET|FILE", help="The rules to play by.")]
Sets = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change one rule. Repeatable.")]
Seed = Annotated[int, Option("--seed", help="The first episode's seed.")]
Seat = Annotated[int, Option("--seat", help="The seat that the agent plays.")]
Opponents = Annotated[
    list[str] | None,
    Option("--opponents", metavar="AGENT", help="One agent for all other seats, or a list with commas."),
]
Levels = Annotated[
    str | None,
    Option("--levels", metavar="SEEDS", help="Draw maps from these seeds only, as in 0-199 or 3,9,20-29."),
]
GridSize = Annotated[
    str | None, Option("--grid-size", metavar="ROWSxCOLUMNS", help="The size of a raw observation's grid.")
]
Jobs = Annotated[int, Option("--jobs", help="Processes to play in. -1 is one for each core.")]
Cluster = Annotated[str | None, Option("--cluster", metavar="ADDRESS", help="Play on this Dask scheduler.")]
Json = Annotated[bool, Option("--json", help="Print JSON, and nothing else, on stdout.")]
JsonOut = Annotated[Path | None, Option("--out", metavar="FILE", help="Also save the result as JSON.")]


def configured(game: str, config: str | None, sets: list[str] | None) -> tuple[Any, Any]:
    """The game and its checked config."""
    from ..envs import load_game

    found = load_game(game)
    return found, found.configure(config, sets or ())


def level_set(text: str | None) -> range | tuple[int, ...] | None:
    """The seeds that --levels names, if it was given."""
    from ..playtest.running.level_sets import parse_levels

    return None if text is None else parse_levels(text)


def check_out(out: Path | None, suffixes: Sequence[str] = (".json",), kind: str | None = None) -> None:
    """Refuse an --out that cannot be written, or that holds another kind of stored file, before any work.

    Args:
        out: The option's value, if it was given.
        suffixes: The endings that the file may have.
        kind: What is saved, if that is a stored file such as a world.
    """
    from ..envs.core import UserError
    from ..envs.core.storage.files import check_output

    if out is None:
        return
    if out.suffix.lower() not in suffixes:
        raise UserError(f"--out takes a file that ends in {' or '.join(suffixes)}, not {out}.")
    check_output(out, kind)


def is_saved_file(source: str) -> bool:
    """Whether an argument that is a game or a saved file is the saved file."""
    if source.lower().endswith(".py"):
        return False
    return source.lower().endswith(".json") or os.path.isfile(os.path.expanduser(source))


def set_keys(assignments: Sequence[str] | None) -> set[str]:
    """The dotted keys that some KEY=VALUE options change."""
    from ..envs.core.config.settings_files import flattened, parse_assignments

    return {key for layer in parse_assignments(assignments or ()) for key, _ in flattened(layer)}


def split_names(lists: list[str] | None) -> list[str] | None:
    """The values of a repeatable option, where each may be a list with commas, unless it is a path."""
    parts = [[text] if os.path.exists(os.path.expanduser(text)) else text.split(",") for text in lists or ()]
    return [name.strip() for part in parts for name in part if name.strip()] or None


def rows_and_columns(text: str | None) -> tuple[int, int] | None:
    """The size that `--grid-size` gives."""
    from ..envs.core import UserError

    found = re.fullmatch(r"(\d{1,9})x(\d{1,9})", text or "", re.IGNORECASE)
    if text and not found:
        raise UserError(f"--grid-size takes rows and columns, as in 18x18, and not {text}.")
    return (int(found[1]), int(found[2])) if found else None
