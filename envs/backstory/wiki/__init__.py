"""A world as a folder of linked Markdown, for Obsidian or a wiki."""

import os
from itertools import chain

from ...core.storage.folders import Saved, write_folder
from ..history.lookup import need_chronicle
from ..history.migration import up_to_date
from ..history.world import World
from .answers import answer_pages
from .charts import chart
from .contents import content_pages
from .lore import Lore
from .subjects import subject_pages

__all__ = ["Saved", "save_wiki"]


def save_wiki(world: World, folder: str | os.PathLike[str]) -> Saved:
    """Save a world as linked Markdown, with a page for each power, person, ship, island, war and treasure.

    `players` has what everybody may know, and links to nothing outside it. `game-master` has the answers.

    Args:
        world: A world with its chronicle.
        folder: Where to write it. A user's own files there are left alone, and so is any page that has been
            edited since an earlier call wrote it.

    Returns:
        The paths that were `written`, those that were `kept` as the user's, and old ones that were `removed`.

    Raises:
        UserError: The world has no chronicle, or the folder cannot be written.
    """
    need_chronicle(world)
    lore = Lore(up_to_date(world))
    files = {path: text.encode() for path, text in pages_of(lore).items()}
    for key, answers in (("chart", False), ("marked chart", True)):
        files[lore.site.paths[key]] = chart(lore, answers)
    return write_folder(folder, files)


def pages_of(lore: Lore) -> dict[str, str]:
    """The Markdown of each page, by its path in the folder."""
    return {
        page.path: str(page) for page in chain(content_pages(lore), subject_pages(lore), answer_pages(lore))
    }
