"""`freebooter watch`: shows or saves one episode."""

import shutil
import sys
import time
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from ..flags import given, refuse
from ..options import Config, Opponents, Seat, Seed, Sets, check_out, configured, is_saved_file, split_names
from ..terminal import fault_lines, printable, say_status

_CLEAR_SCREEN = "\x1b[H\x1b[2J"


def command(
    context: Context,
    source: Annotated[str, Argument(metavar="GAME|FILE", help="A game to play now, or a saved replay.")],
    agent: Annotated[str | None, Argument(help="Who plays it. [default: expert]")] = None,
    opponents: Opponents = None,
    seat: Seat = 0,
    config: Config = None,
    sets: Sets = None,
    seed: Seed = 0,
    start: Annotated[int, Option("--from", min=0, help="The step to begin at.")] = 0,
    fps: Annotated[float, Option(min=0.1, max=100, help="Steps a second.")] = 8,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Save a page (.html), a film (.gif) or a replay (.json).")
    ] = None,
    own_game: Annotated[
        str | None, Option("--game", metavar="GAME", help="For a replay of your own game.")
    ] = None,
) -> None:
    """Watch one episode in the terminal, or save it."""
    from ...agents.seating import around
    from ...envs.core import UserError
    from ...playtest import Replay, record_replay
    from ...playtest.films import game_of, save_gif, save_page, screens

    saves_replay = out is not None and out.suffix.lower() == ".json"
    check_out(out, (".html", ".gif", ".json"), "replay" if saves_replay else None)
    if saves_replay:
        refuse(context, "A replay has every step, and no pace. Give that when you watch it.", "start", "fps")
    if is_saved_file(source):
        own = ("agent", "opponents", "seat", "config", "sets", "seed")
        refuse(context, "A saved replay has its own agents, rules and seed.", *own)
        replay = Replay.load(source)
        game = game_of(replay, own_game)
    elif own_game:
        raise UserError("--game is for a saved replay. To play your own game now, name it in place of GAME.")
    else:
        from ...agents.loader import best_bot

        game, rules = configured(source, config, sets)
        rules = game.configure(rules, seat=seat)
        replay = record_replay(
            game,
            around(agent or best_bot(game), split_names(opponents), seat, rules.seats),
            seed=seed,
            config=rules,
        )
    if out is None:
        for screen in screens(game, replay, start):
            _show_live(screen) if sys.stdout.isatty() else print(printable(screen), flush=True)
            if sys.stdout.isatty() or given(context, "fps"):
                time.sleep(1 / fps)
    elif out.suffix.lower() == ".gif":
        save_gif(game, replay, out, fps, start)
    elif out.suffix.lower() == ".html":
        save_page(game, replay, out, fps, start)
    else:
        replay.save(out)
    scores = ", ".join(
        f"{name} {score:.3f}" for name, score in zip(replay.agents, replay.scores, strict=False)
    )
    say_status(f"{f'Saved {out}. ' if out else ''}Scores: {scores}")
    for line in fault_lines(replay.illegal_by_agent(), replay.cut_off):
        say_status(line)


def _show_live(screen: str) -> None:
    """A line that is too wide is cut, since a board that wraps cannot be read."""
    lines, room = printable(screen).splitlines(), shutil.get_terminal_size()
    width, height = max(map(len, lines)), len(lines) + 1
    if width > room.columns or height > room.lines:
        lines.append(f"To see it all, enlarge the terminal to {width}x{height}, or use --out page.html.")
    print(_CLEAR_SCREEN + "\n".join(line[: room.columns] for line in lines), flush=True)
