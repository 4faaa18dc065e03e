"""A world's history as one self-contained page."""

import os
from pathlib import Path

from ...core.canvas.pages import Reel, write_page
from ...core.errors import whole_number
from ..history.lookup import Lookup
from ..history.world import World
from ..narrative import telling
from .contents import contents
from .pictures import clue_picture, history_pictures, map_key, tile_size


def save_page(world: World, path: str | os.PathLike[str], event: int | None = None) -> None:
    """Save a world's history as one HTML file, with the map over time, the story and every event.

    The page needs no server and no other file.

    Args:
        world: A world with its chronicle.
        path: The file to write.
        event: The id of the event at which the page opens, if any.

    Raises:
        UserError: The world has no chronicle, or no such event.
    """
    told, reel = telling(world), Reel()
    if event is not None:
        whole_number("The event id", event, 0, len(world.events) - 1)
    data = contents(Lookup(world), told)
    for plain, clue in zip(data["clues"], world.clues, strict=True):
        plain["trail"] = reel.add(clue_picture(world, clue))
    data |= {
        "turns": [{name: reel.add(one) for name, one in turn.items()} for turn in history_pictures(world)],
        "keys": [
            [reel.add(map_key(spoilers, narrow)) for spoilers in (False, True)] for narrow in (False, True)
        ],
        "parts": reel.parts,
        "tile": tile_size(world),
        "start": event,
    }
    write_page(path, Path(__file__).with_name("world.html"), data, world=world, told=told)
