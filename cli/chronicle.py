"""`freebooter chronicle`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from .options import Config, Json, Sets, check_out, configured
from .terminal import say, tell


def command(
    game: Annotated[str, Argument(metavar="[backstory]", show_default=False)] = "backstory",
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
    if game.lower() != "backstory":
        raise BadParameter("Only backstory leaves a chronicle.", param_hint="GAME")
    check_out(out, own_key="factions")
    world = (
        World.load(world_file)
        if world_file
        else simulate(seed or 0, configured("backstory", config, sets)[1])
    )
    if out:
        world.save(out)
        tell(f"Saved {out}")
    if not as_json:
        say(story(world) if why is None else explain(world, why))
    elif why is None:
        print(json.dumps(world.model_dump(mode="json")))
    else:
        print(json.dumps({"events": [entry.model_dump(mode="json") for _, entry in causes_of(world, why)]}))
