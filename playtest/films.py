"""Shows a replay, from its stored views: as text screens or as a GIF."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import numpy as np
from PIL import Image

from ..envs.core import Game, UserError, View
from ..envs.core.files import replacing
from .replays import Replay

T = TypeVar("T")

MAX_FRAMES = 300  # A longer episode skips steps evenly.
_LAST_FRAME_MS = 2000


def _drawn(draw: Callable[[View], T], views: Iterable[View]) -> Iterator[T]:
    for view in views:
        try:
            yield draw(view)
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise UserError(f"The replay is damaged: a step cannot be drawn ({error!r}).") from error


def screens(game: Game, replay: Replay, start: int = 0) -> Iterator[str]:
    return _drawn(game.text, replay.views(start))


def save_gif(game: Game, replay: Replay, path: Path, fps: float, start: int = 0) -> None:
    views = list(replay.views(start))
    kept = np.unique(np.linspace(0, len(views) - 1, MAX_FRAMES).round().astype(int))
    frames = [
        Image.fromarray(pixels).quantize(128, Image.Quantize.FASTOCTREE)
        for pixels in _drawn(game.picture, (views[index] for index in kept))
    ]
    durations = [1000 / fps] * (len(frames) - 1) + [_LAST_FRAME_MS]
    with replacing(path) as draft:
        frames[0].save(draft, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
