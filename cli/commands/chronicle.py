"""`freebooter chronicle`: tells, saves and searches Backstory's histories."""

import json
import os
import re
from collections.abc import Iterator
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Exit, Option

from ..options import Config, Json, Sets, check_out, configured
from ..terminal import progress_bar, say, say_status

if TYPE_CHECKING:
    from ...envs.backstory import World
    from ...envs.backstory.history.parts import NameList
    from ...envs.backstory.search import Found

_TRIES, _MOST_TRIES, _MATCHES = 1000, 1_000_000, 5
_FOLDER = "/"


def command(
    game: Annotated[str, Argument(metavar="[backstory]", show_default=False)] = "backstory",
    seed: Annotated[
        int | None, Option(help="The history's seed, or the first that --find tries.  [default: 0]")
    ] = None,
    why: Annotated[int | None, Option(metavar="ID", help="Walk back through this event's causes.")] = None,
    world_file: Annotated[
        Path | None, Option("--world", metavar="FILE", help="Read a saved world, and simulate nothing.")
    ] = None,
    names_file: Annotated[
        Path | None, Option("--names", metavar="FILE", help="A TOML file of your own names and phrases.")
    ] = None,
    without: Annotated[
        list[int] | None,
        Option(
            metavar="ID", help="Forbid this order, answer or shot, and play on. Repeat it to branch again."
        ),
    ] = None,
    find: Annotated[
        list[str] | None,
        Option(
            metavar="EVENTS",
            help="Search seeds for 'truce then treasure', or 'A aids B, then B attacks A'. Repeatable.",
        ),
    ] = None,
    within: Annotated[
        int | None, Option(metavar="TURNS", help="With --find: the most turns from one event to the next.")
    ] = None,
    matches: Annotated[
        int | None, Option(min=1, help=f"With --find: stop at this many.  [default: {_MATCHES}]")
    ] = None,
    tries: Annotated[
        int | None, Option(min=1, max=_MOST_TRIES, help=f"With --find: seeds to try.  [default: {_TRIES}]")
    ] = None,
    config: Config = None,
    sets: Sets = None,
    out: Annotated[
        str | None,  # A Path would lose the slash that marks a folder.
        Option(
            metavar="FILE|FOLDER/",
            help="Save the history as a page (.html), the world (.json), or a folder of linked Markdown.",
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Simulate a Backstory world, and tell its history."""
    from ...envs.backstory import World, causes_of, explain, simulate, story
    from ...envs.backstory.naming import read_names
    from ...envs.core.config.versions import split_version

    if world_file and (seed is not None or config or sets):
        raise BadParameter("A saved world has its own seed and rules.", param_hint="--world")
    if split_version(game.lower().removeprefix("freebooter/"))[0] != "backstory":
        raise BadParameter("Only backstory leaves a chronicle.", param_hint="GAME")
    if find and (world_file or why is not None or without):
        raise BadParameter(
            "It searches new histories, so it takes no --world, --why or --without.", param_hint="--find"
        )
    if not find and (within is not None or matches or tries):
        raise BadParameter("--within, --matches and --tries go with --find.")
    if within is not None and not any(re.search(r",|\bthen\b", pattern.lower()) for pattern in find or ()):
        raise BadParameter("It needs events in order, such as 'war then truce'.", param_hint="--within")
    form = _checked_form(out) if out else None
    rules = configured(game, config, sets)[1]
    names = read_names(names_file) if names_file else None
    if find:
        first = _search(find, seed or 0, tries or _TRIES, matches or _MATCHES, within, rules, names, as_json)
        if out:
            _save(_named(simulate(first.seed, rules), names), out, form, first.events[-1].id)
        return
    world = _named(World.load(world_file) if world_file else simulate(seed or 0, rules), names)
    world, changes = _branch(world, without) if without else (world, "")
    if why is not None:
        causes_of(world, why)  # An id that is no event's is refused before anything is saved.
    if out:
        _save(world, out, form, why)
    if as_json and why is None:
        print(json.dumps(world.model_dump(mode="json")))
    elif as_json and why is not None:
        print(json.dumps({"events": [entry.model_dump(mode="json") for _, entry in causes_of(world, why)]}))
    elif why is not None:
        say(explain(world, why))
    elif form not in (".html", _FOLDER):
        say(f"{story(world)}\n" if changes else story(world))
    if changes:
        (say_status if as_json or why is not None else say)(changes)


def _named(world: "World", names: "NameList | None") -> "World":
    """The world with a writer's names, if there are any. Those that it has no use for are reported."""
    from ...envs.backstory.naming import unused_names, with_names

    if names is None:
        return world
    for note in unused_names(world, names):
        say_status(f"Unused in --names: {note}")
    return with_names(world, names)


def _branch(world: "World", events: list[int]) -> tuple["World", str]:
    """The branch without each event in turn, and how it differs from `world`."""
    from ...envs.backstory import differences, without

    branch = reduce(without, events, world)
    return branch, str(differences(world, branch))


def _checked_form(out: str) -> str:
    """What --out asks for: `_FOLDER`, ".html" or ".json". A place that cannot be written is refused."""
    from ...envs.core import UserError
    from ...envs.core.storage.folders import check_folder

    if out.endswith(("/", os.sep)):
        check_folder(out)
        return _FOLDER
    if (suffix := Path(out).suffix.lower()) not in (".html", ".json"):
        raise UserError(
            f"--out takes a file that ends in .html or .json, or a folder that ends in /, not {out}."
        )
    check_out(Path(out), [suffix], "world" if suffix == ".json" else None)
    return suffix


def _save(world: "World", out: str, form: str | None, event: int | None) -> None:
    from ...envs.backstory.page import save_page

    source = f"{'a branch of ' * bool(world.without)}the history of seed {world.seed}"
    if form == _FOLDER:
        return _save_wiki(world, out, source)
    save_page(world, out, event) if form == ".html" else world.save(out)
    say_status(f"Saved {out}, with {source}")


def _save_wiki(world: "World", out: str, source: str) -> None:
    from ...envs.backstory.history.names import counted
    from ...envs.backstory.wiki import save_wiki

    written, kept, removed = save_wiki(world, out)
    say_status(f"Saved {counted(len(written), 'file')} in {out}, with {source}. Start at Home.md.")
    if removed:
        say_status(f"Removed {counted(len(removed), 'file')} of an earlier run, which you had not changed.")
    if kept:
        lines = "".join(f"\n  {path}" for path in kept)
        say_status(
            f"Kept {counted(len(kept), 'file')} of yours. Move a page away to have it written anew:{lines}"
        )


def _search(
    patterns: list[str],
    seed: int,
    tries: int,
    matches: int,
    within: int | None,
    rules: Any,
    names: "NameList | None",
    as_json: bool,
) -> "Found":
    """Prints the matches, and returns the first. With none, the command ends with status 1."""
    from ...envs.backstory import find_histories
    from ...envs.core.chance import seed_range

    def seeds() -> Iterator[int]:
        for done, number in enumerate(seed_range(seed, tries).tolist()):
            update(completed=done)
            yield number

    with progress_bar("Searching", tries) as update:
        search = find_histories(patterns, seeds(), rules, within=within, names=names)
        found = list(islice(search, min(matches, tries)))
    tried = found[-1].seed - seed + 1 if len(found) == matches else tries
    if as_json:
        rows = [
            one._asdict()
            | {"events": [event._asdict() for event in one.events]}
            | {"actors": {letter: actor._asdict() for letter, actor in one.actors.items()}}
            for one in found
        ]
        print(json.dumps({"tried": tried, "found": rows}))
    for one in () if as_json else found:
        lines = (f"  Turn {event.when}: {event.text} [{event.id}]" for event in one.events)
        cast = ", ".join(f"{letter} is {actor.name}" for letter, actor in one.actors.items())
        say("\n".join([f"Seed {one.seed}, {one.name}{f': {cast}' if cast else ''}", *lines]))
    say_status(f"Found {len(found) or 'none'} in seeds {seed} to {seed + tried - 1}.")
    if not found:
        raise Exit(1)
    return found[0]
