"""Tells a world's history: a summary, chapters, lives and hooks, to be laid out as text or as a page."""

from typing import NamedTuple

from ..history.lookup import need_chronicle
from ..history.migration import up_to_date
from ..history.world import World
from .chapters import Chapter, Passage, chapters, passages
from .hooks import Hook, hooks
from .lives import Life, lives
from .overview import overview, standings, turning_points
from .voice import Line, Voice

__all__ = ["Chapter", "Hook", "Life", "Line", "Passage", "Telling", "chapters", "telling"]


class Telling(NamedTuple):
    """A whole history in words. All texts are plain, and the ids in any `events` index `world.events`.

    Attributes:
        title: Such as "A History of the Sundered Sea".
        overview: A paragraph on what it all came to.
        turning_points: Up to seven lines, each with its `entry`, `text` and `events`.
        passages: The chapters, each with its `heading`, `turns`, `summary`, `lines` and `outcome`.
        standings: A sentence on how each power ended.
        lives: Each person's biography, with its `person`, `text` and `events`, and whether it is `notable`.
        hooks: Loose ends, each with its `kind`, `title`, `text` for players and `secret` for the game master.
    """

    title: str
    overview: str
    turning_points: list[Line]
    passages: list[Passage]
    standings: list[str]
    lives: list[Life]
    hooks: list[Hook]


def telling(world: World) -> Telling:
    """Put a world's history into words, in parts that a program can lay out.

    Args:
        world: A world with its chronicle.

    Returns:
        The parts that `story` prints.

    Raises:
        UserError: The world was made without its chronicle.
    """
    need_chronicle(world)
    voice = Voice(up_to_date(world))
    title, summary = f"A History of {voice.world.name}", (overview(voice), turning_points(voice))
    return Telling(title, *summary, list(passages(voice)), standings(voice), lives(voice), hooks(voice))
