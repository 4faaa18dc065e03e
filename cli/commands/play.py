"""`freebooter play`: lets a person play in the terminal."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Exit, Option

from ..flags import refuse
from ..keyboard import run_console
from ..options import Config, Opponents, Sets, check_out, configured, is_saved_file, split_names
from ..terminal import INTERRUPTED, fault_lines, say

if TYPE_CHECKING:
    from ...playtest.console import Console


def command(
    context: Context,
    source: Annotated[
        str, Argument(metavar="GAME|FILE", help="A game's name, module:attr for your own, or a saved game.")
    ],
    opponents: Opponents = None,
    seat: Annotated[int | None, Option(help="The seat that you play. [default: 0]")] = None,
    config: Config = None,
    sets: Sets = None,
    seed: Annotated[int | None, Option(help="The episode's seed. [default: a new one]")] = None,
    hints: Annotated[str | None, Option(metavar="AGENT", help="Who gives hints. [default: expert]")] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Where the game is saved. [default: saves/GAME-SEED.json]")
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Go on with --out, or with GAME's latest save.")] = False,
    own_game: Annotated[
        str | None, Option("--game", metavar="GAME", help="For a saved game of your own game.")
    ] = None,
) -> None:
    """Play a game yourself, in the terminal. It is saved after every move."""
    from ...envs.core import load_game
    from ...playtest.console import new_game, resumed_game
    from ...playtest.console.saves import newest_save

    check_out(out, kind="saved game")
    is_file = is_saved_file(source)
    if is_file or resume:
        refuse(context, "A saved game has its own seat, rules and seed.", "config", "sets", "seat", "seed")
    if not is_file:
        refuse(
            context, "It is for a saved game. To play your own game, name it in place of GAME.", "own_game"
        )
    if is_file:
        game = load_game(own_game) if own_game else None
        console = resumed_game(Path(source), game, opponents=split_names(opponents), hints=hints, out=out)
    elif resume:
        game = load_game(source)
        console = resumed_game(
            out or newest_save(game.name), game, opponents=split_names(opponents), hints=hints
        )
    else:
        game, rules = configured(source, config, sets)
        console = new_game(
            game,
            opponents=split_names(opponents),
            seat=seat or 0,
            config=rules,
            seed=seed,
            hints=hints,
            out=out,
        )
    try:
        run_console(console)
    except KeyboardInterrupt:
        say()
        raise Exit(INTERRUPTED) from None
    finally:
        console.close()
        _farewell(console)


def _farewell(console: "Console") -> None:
    from ...agents.loader import is_reference
    from ...envs.core.registry import is_registered, named_as

    session, path = console.session, str(console.saves.path)
    if not console.saves.begun:
        say(f"No move was made, so nothing was saved. The seed was {session.seed}.")
        return
    say(f"Saved in {path}")
    replay = session.replay()
    for line in fault_lines(replay.illegal_by_agent(), replay.cut_off):
        say(line)
    if session.over:
        say(console.result())
        return
    path = f"./{path}" if path.startswith("-") else path
    words = [path] if is_registered(session.game) else [path, "--game", named_as(session.game)]
    others = [name for seat, name in enumerate(session.names) if seat != session.seat]
    if console.rivals or any(map(is_reference, others)):  # A file brings back neither.
        words += [f"--opponents={name}" for name in (*others, *console.rivals)]
    say(f"Go on with: {shlex.join(['freebooter', 'play', *words])}")
