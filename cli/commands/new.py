"""`freebooter new`: writes a working game to edit."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..options import Json
from ..terminal import output_result, say

if TYPE_CHECKING:
    from ...playtest.authoring import NewGame


def command(
    name: Annotated[str, Argument(help="The game's name, which its file takes.")],
    seats: Annotated[int, Option(help="1 for a solo game, or 2 for two players who take turns.")] = 1,
    out: Annotated[Path, Option(metavar="FOLDER", help="Where the files go.")] = Path("."),
    as_json: Json = False,
) -> None:
    """Write a small working game and its tests, to edit into your own."""
    from ...playtest.authoring import new

    made = new(name, seats=seats, folder=out)
    output_result(made.as_dict(), as_json, None, lambda: _show(made))


def _show(made: "NewGame") -> None:
    say(f"Wrote {made.file} and {made.test}. Edit the rules, and try them:\n")
    file = f"./{made.file}" if str(made.file).startswith("-") else str(made.file)
    for verb in ("play", "check", "playtest"):
        say(f"  {shlex.join(['freebooter', verb, file])}")
