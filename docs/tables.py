"""Fills the docs' generated tables from the code. A test fails if one is out of date.

A table stands between a mark, such as `<!-- actions -->`, and `<!-- end -->`. `pages` lists them all.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import typer.main

from freebooter.cli import app
from freebooter.envs import game_names, load_game
from freebooter.envs.backstory.happenings import Happening, Why
from freebooter.envs.backstory.history.wording.sentences import FIELD, fields_of
from freebooter.envs.backstory.render.telling import template
from freebooter.envs.core import Game, Settings
from freebooter.envs.core.config.settings_files import allowed, leaves
from freebooter.envs.core.config.settings_text import toml_value

REFERENCE = Path(__file__).with_name("reference")
_ROUND = str.maketrans("[]", "()")  # Markdown takes square brackets for a link.
_INDEX = re.compile(r"\[(\d+)\]")


def table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [heads, ["---"] * len(heads), *rows]
    return "".join(
        "| " + " | ".join(str(cell).replace("|", "\\|") for cell in line) + " |\n" for line in lines
    )


def actions(game: Game) -> str:
    """Actions in a row with the same meaning share a line."""
    runs: list[list[tuple[int, str]]] = []
    for number, (name, meaning) in enumerate(game.actions.items()):
        if not runs or game.actions[runs[-1][0][1]] != meaning:
            runs.append([])
        runs[-1].append((number, name))
    ends = [dict([run[0], run[-1]]) for run in runs]
    rows = [
        ("-".join(map(str, end)), " to ".join(f"`{name}`" for name in end.values()), game.actions[run[0][1]])
        for end, run in zip(ends, runs, strict=True)
    ]
    return table(("number", "name", "meaning"), rows)


def observation(game: Game) -> str:
    """The elements of an array share a line."""
    last = {_INDEX.sub("[]", name): name for name in game.layout.names}
    rows = [
        (
            "`" + _INDEX.sub(r"[0-\1]", name) + "`",
            seen.meaning,
            f"{seen.low:g} to {seen.high:g}",
            f"{seen.scale:g}",
        )
        for name in last.values()
        for seen in [game.layout.fields[name]]
    ]
    size = f"{len(game.layout.names)} numbers. Each is the value below divided by its scale.\n\n"
    return size + table(("name", "meaning", "range", "scale"), rows)


def grid(game: Game) -> str:
    """Channels that differ only in their index share a line."""
    assert game.grid
    runs: dict[str, list[tuple[int, str]]] = {}
    for number, name in enumerate(game.grid.channels):
        runs.setdefault(_INDEX.sub("[]", name), []).append((number, name))
    rows = [
        (
            "-".join(map(str, dict([run[0], run[-1]]))),
            "`" + _INDEX.sub(r"[0-\1]", run[-1][1]) + "`",
            seen.meaning,
            f"{seen.low:g} to {seen.high:g}",
        )
        for run in runs.values()
        for seen in [game.grid.channels[run[-1][1]]]
    ]
    size = (
        f"The shape is `{(len(game.grid.channels), *game.grid.largest)}`, which holds the largest board. "
        f"The default rules need only `grid_size={game.grid.size(game.configure())}`. "
        "Beyond the board, to the right and below, all is 0.\n\n"
    )
    return size + table(("channel", "name", "meaning", "range"), rows)


def settings(defaults: Settings) -> str:
    rows = [
        (
            f"`{key}`",
            f"`{toml_value(value)}`",
            allowed(field).removeprefix("a whole number "),
            field.description,
        )
        for key, field, value in leaves(defaults)
    ]
    return table(("key", "default", "range", "meaning"), rows)


def versions(game: Game) -> str:
    """Only the settings that differ between versions have a line."""
    columns = [leaves(game.at_version(number).configure()) for number in game.versions]
    rows = [
        (f"`{row[0][0]}`", *(f"`{toml_value(value)}`" for _, _, value in row))
        for row in zip(*columns, strict=True)
        if any(value != row[0][2] for _, _, value in row)
    ]
    return table(("key", *(f"v{number}" for number in game.versions)), rows)


def commands() -> str:
    """A section for each command, from its `--help`."""
    group: Any = typer.main.get_command(app)
    sections = []
    for name, command in group.commands.items():
        context = typer.Context(command, info_name=f"freebooter {name}")
        usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
        records = filter(None, (parameter.get_help_record(context) for parameter in command.params))
        rows = [
            (f"`{words.replace('|', ' or ')}`", " ".join(meaning.translate(_ROUND).split()))
            for words, meaning in records
        ]
        sections.append(f"\n## {name}\n\n{command.help}\n\n`{usage}`\n\n{table(('option', 'meaning'), rows)}")
    return "".join(sections)


def backstory_events() -> str:
    """Each kind of event, with the game's sentence to show who is who, and the fields that phrases have."""
    plain = {"realm": "who", "their_ship": "ship", "plea": "request", "amount:.0f": "worth"}
    rows = []
    for kind in Happening:
        name, why = Happening.name_of(kind), Why.COLLAPSE if kind == Happening.WAR_ENDED else Why.PLAIN
        said = re.sub(r"\{of_(\w+)\}", r" of {\1}", template(kind, why))
        said = said.replace("{ship}", "{who}") if name.startswith("monster_") else said
        said = said.replace("{their_ship}", "{whom}") if kind == Happening.MONSTER_SLAIN else said
        said = FIELD.sub(lambda found: f"{{{plain.get(found[1], found[1])}}}", said)
        more = [f"`{field}`" for field in fields_of(name) if field not in ("who", "place", "island", "turn")]
        rows.append((f"`{name}`", f"`{said}`", ", ".join(more)))
    return table(("kind", "the game's sentence", "more fields"), rows)


def pages() -> dict[Path, str]:
    """What each page should say."""
    from freebooter.train import Recipe

    wanted = {"training": {"recipe": settings(Recipe())}, "commands": {"commands": commands()}}
    for game in map(load_game, game_names()):
        wanted[f"games/{game.name}"] = {
            "actions": actions(game),
            "observation": observation(game),
            "grid": grid(game),
            "config": settings(game.configure()),
        } | ({"versions": versions(game)} if game.assets.versions else {})
    wanted["games/backstory"]["events"] = backstory_events()
    filled = {}
    for name, tables in wanted.items():
        path = REFERENCE / f"{name}.md"
        text = path.read_text(encoding="utf-8")
        for mark, body in tables.items():
            before, found, rest = text.partition(f"<!-- {mark} -->")
            if not found:
                raise SystemExit(f"{path} has no <!-- {mark} -->.")
            text = f"{before}{found}\n\n{body.strip()}\n\n<!-- end -->{rest.partition('<!-- end -->')[2]}"
        filled[path] = text
    return filled


if __name__ == "__main__":
    for page, content in pages().items():
        page.write_text(content, encoding="utf-8")
