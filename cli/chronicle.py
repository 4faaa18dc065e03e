"""`freebooter chronicle`."""

import json
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from .options import Config, Json, Sets, configured
from .terminal import say, tell


def command(
    seed: Annotated[int | None, Option(help="The history's seed.  [default: 0]")] = None,
    why: Annotated[int | None, Option(metavar="ID", help="Walk back through this event's causes.")] = None,
    world_file: Annotated[
        Path | None, Option("--world", metavar="FILE", help="Read a saved world, and simulate nothing.")
    ] = None,
    config: Config = None,
    sets: Sets = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Also save the world as JSON.")] = None,
    as_json: Json = False,
) -> None:
    """Simulate a Backstory world, and tell its history."""
    from ..envs.backstory import World, causes_of, explain, simulate, story

    if world_file and (seed is not None or config or sets):
        raise BadParameter("A saved world has its own seed and rules.", param_hint="--world")
    world = (
        World.load(world_file)
        if world_file
        else simulate(seed or 0, configured("backstory", config, sets)[1])
    )
    if not as_json:
        say(story(world) if why is None else explain(world, why))
    elif why is None:
        print(json.dumps(world.model_dump(mode="json")))
    else:
        print(json.dumps({"events": [entry.model_dump(mode="json") for _, entry in causes_of(world, why)]}))
    if out:
        world.save(out)
        tell(f"Saved {out}")
