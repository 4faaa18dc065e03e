"""Arguments and options that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

GameName = Annotated[str, Argument(metavar="GAME", help="A game's name, or module:attr for your own.")]
Config = Annotated[str | None, Option("--config", metavar="PRESET|FILE", help="The rules to play by.")]
Sets = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change one rule. Repeatable.")]
Seed = Annotated[int, Option("--seed", help="The first episode's seed.")]
Seat = Annotated[int, Option("--seat", help="The seat that the agent plays.")]
Opponents = Annotated[
    list[str] | None,
    Option("--opponents", metavar="AGENT", help="One agent for all other seats, or a list with commas."),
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


def check_out(out: Path | None, suffixes: Sequence[str] = (".json",), own_key: str = "") -> None:
    """Before any work: refuse an --out that cannot be written, or that would replace another kind of file.

    A stored file, such as a run or a world, is replaced only by one that has the same `own_key`.
    """
    from ..envs.core import UserError

    if out is None:
        return
    if out.suffix.lower() not in suffixes or out.is_dir():
        raise UserError(f"--out takes a file that ends in {' or '.join(suffixes)}, not {out}.")
    for parent in filter(Path.is_file, out.parents):
        raise UserError(f"Cannot save {out}, because {parent} is a file.")
    content = out.read_bytes() if out.is_file() and out.suffix.lower() == ".json" else b""
    if b'"format_version"' in content and (not own_key or f'"{own_key}"'.encode() not in content):
        raise UserError(
            f"{out} holds another kind of Freebooter file, which would be lost. Choose another --out."
        )


def names(lists: list[str] | None) -> list[str] | None:
    """The values of a repeatable option, where each may be a list with commas, unless it is a path."""
    parts = [[text] if Path(text).exists() else text.split(",") for text in lists or ()]
    return [name.strip() for part in parts for name in part if name.strip()] or None
