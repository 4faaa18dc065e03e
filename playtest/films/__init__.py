"""Shows a replay, from its stored views: as text screens, as a GIF or as a page."""

import os
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from PIL import Image
from pydantic_core import to_json

from ...envs.core import Game, UserError, View, game_names
from ...envs.core.canvas import SEAT_COLOURS, SEAT_SIGNS, Drawn
from ...envs.core.canvas.pages import Reel, write_page
from ...envs.core.errors import echo
from ...envs.core.storage.files import MEGABYTE, replacing
from ..running.replays import Replay, Step
from .wording import meanings_of, plays, worded_steps

MAX_FRAMES = 300  # A longer episode skips steps evenly.
MAX_VIEW_BYTES, MAX_VIEW_KEYS, MAX_LOG = MEGABYTE, 1000, 1000
_LAST_FRAME_MS = 2000
_CAPTION_WIDTH = 79


@dataclass(frozen=True)
class Chances:
    """The chance of winning at each step of a replay.

    Attributes:
        seats: The seats that compete. For one alone, it is the chance of success.
        by_step: A row for each step, with a chance for each of those seats.
        agent: Whose games the forecast was fitted to.
    """

    seats: list[int]
    by_step: list[list[float]]
    agent: str


def game_of(replay: Replay, own: str | None = None) -> Game:
    """Find the game that draws a replay. A file never names code to import.

    Args:
        replay: The replay.
        own: `module:attr`, for a game that is not built in.

    Returns:
        The game.
    """
    if own is None and replay.game not in game_names():
        raise UserError(
            f"This is a replay of {replay.game}. Say where that game is, with --game FILE.py or MODULE:ATTR."
        )
    return replay.its_game(own)


def _views(replay: Replay, start: int = 0) -> Iterator[View]:
    """A replay's views, once none is too large: a step that is stored in a few bytes draws a whole view."""
    sizes: dict[str, int] = {}
    for step in replay.steps:
        sizes |= {key: len(to_json(value, fallback=str)) for key, value in step.changes.items()}
        log = step.changes.get("log")
        is_long = isinstance(log, list) and len(log) > MAX_LOG
        if is_long or len(sizes) > MAX_VIEW_KEYS or sum(sizes.values()) > MAX_VIEW_BYTES:
            raise UserError(
                f"The replay is damaged: a view is past the limit of {MAX_VIEW_BYTES // MEGABYTE} MB, "
                f"{MAX_VIEW_KEYS:,} keys or {MAX_LOG:,} lines of log."
            )
    return replay.views(start)


@contextmanager
def _drawing() -> Iterator[None]:
    """A view that the game's own code cannot read is a damaged one."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, MemoryError) as error:
        raise UserError(f"The replay is damaged: a step cannot be drawn ({echo(error)}).") from error


def _following(replay: Replay) -> list[Step]:
    """A step is shown with the decisions that are made in it, which the replay keeps in the next one."""
    return [*replay.steps[1:], Step(actions=[], changes={})]


def screens(game: Game, replay: Replay, start: int = 0) -> Iterator[str]:
    """Draw a replay as text.

    Args:
        game: The game that was played, as from `game_of`.
        replay: The replay.
        start: The first step to draw.

    Returns:
        A screen for each step, over a line that says what is played from it.
    """
    following = _following(replay)
    for number, view in enumerate(_views(replay, start), start):
        with _drawing():
            text = game.text(view)
            played = ", ".join(plays(game, replay.agents, view, following[number])) or "the end"
        caption = textwrap.fill(f"Step {number} of {len(following) - 1}: {played}", _CAPTION_WIDTH)
        yield f"{text.rstrip()}\n{caption}\n"


def save_gif(
    game: Game, replay: Replay, path: str | os.PathLike[str], fps: float = 8, start: int = 0
) -> None:
    """Save a replay as an animated GIF. An episode of more than `MAX_FRAMES` steps skips some evenly.

    Args:
        game: The game that was played, as from `game_of`.
        replay: The replay.
        path: The file to write.
        fps: Frames a second.
        start: The first step to show.
    """
    views = list(_views(replay, start))
    kept = np.unique(np.linspace(0, len(views) - 1, MAX_FRAMES).round().astype(int))
    with _drawing():
        frames = [
            Image.fromarray(game.picture(views[index])).quantize(128, Image.Quantize.FASTOCTREE)
            for index in kept
        ]
    durations = [1000 / fps] * (len(frames) - 1) + [_LAST_FRAME_MS]
    with replacing(path) as draft:
        frames[0].save(draft, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)


def save_page(
    game: Game,
    replay: Replay,
    path: str | os.PathLike[str],
    fps: float = 8,
    start: int = 0,
    note: str = "",
    chances: Chances | None = None,
) -> None:
    """Save a replay as one self-contained HTML page, with a slider over all its steps.

    Args:
        game: The game that was played, as from `game_of`.
        replay: The replay.
        path: The file to write.
        fps: Steps a second when the page plays.
        start: The step at which the page opens.
        note: A sentence to show above the picture.
        chances: A curve to show beside it, as in a playtest's `chances`.
    """
    page_writer(game, replay)(path, fps, start, note, chances)


def page_writer(game: Game, replay: Replay) -> Callable[..., None]:
    """Draw a replay once, for any number of pages.

    Args:
        game: The game that was played.
        replay: The replay.

    Returns:
        A function that saves a page, and takes the other arguments of `save_page`.
    """
    reel, drawn = Reel(), game.picture if isinstance(game.picture, Drawn) else None
    draw = drawn.draw if drawn else game.picture
    marks = (drawn.signs, drawn.colours) if drawn else (SEAT_SIGNS, SEAT_COLOURS)
    badges = list(zip(*marks, strict=False))
    if len(replay.agents) > len(badges):
        raise UserError(f"The replay is damaged: {game.name} has no room for {len(replay.agents)} agents.")
    views, narrow = list(_views(replay)), drawn and drawn.narrow
    with _drawing():
        steps = [
            words
            | {"picture": reel.add(draw(view)), "cards": list(map(reel.add, narrow(view) if narrow else ()))}
            for view, words in zip(views, worded_steps(game, views, _following(replay)), strict=True)
        ]
        seats = [str(game.captions.seat(views[0], seat)) for seat in range(len(replay.agents))]
    others = (seat for seat, agent in enumerate(replay.agents) if agent != "house")
    followed = replay.player if replay.player in range(len(seats)) else next(others, 0)

    def write(
        path: str | os.PathLike[str],
        fps: float = 8,
        start: int = 0,
        note: str = "",
        chances: Chances | None = None,
    ) -> None:
        replay.views(start)  # Refuses a step that there is not.
        if chances and len(chances.by_step) != len(replay.steps):
            raise UserError(
                f"The chances are for {len(chances.by_step)} steps, not the replay's {len(replay.steps)}."
            )
        data = {
            "parts": reel.parts,
            "steps": steps,
            "agents": replay.agents,
            "seats": seats,
            "followed": followed,
            "meanings": meanings_of(game, replay.config),
            "badges": badges,
            "start": start,
            "chances": chances and asdict(chances),
        }
        template = Path(__file__).with_name("replay.html")
        fields = {
            "replay": replay,
            "seats": seats,
            "badges": badges,
            "fps": fps,
            "start": start,
            "note": note,
            "chances": chances,
        }
        write_page(path, template, data, **fields)

    return write
