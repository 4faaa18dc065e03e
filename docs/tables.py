"""Fills the generated tables of each docs/GAME.md from the code. A test fails if one is out of date.

A table stands between `<!-- actions -->` and `<!-- end -->`. The others are `observation`, `config`, and in
docs/how-to/train.md, `recipe`.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from freebooter.envs import game_names, load_game
from freebooter.envs.core import Game, Settings
from freebooter.envs.core.config.settings_files import allowed, leaves
from freebooter.envs.core.config.settings_text import toml_value

DOCS = Path(__file__).parent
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


def pages() -> dict[Path, str]:
    """What each page should say."""
    from freebooter.train import Recipe

    wanted = {"how-to/train": {"recipe": settings(Recipe())}}
    for game in map(load_game, game_names()):
        config = settings(game.configure())
        wanted[f"games/{game.name}"] = {
            "actions": actions(game),
            "observation": observation(game),
            "config": config,
        }
    filled = {}
    for name, tables in wanted.items():
        path = DOCS / f"{name}.md"
        if path.exists():
            text = path.read_text(encoding="utf-8")
            for mark, body in tables.items():
                before, found, rest = text.partition(f"<!-- {mark} -->")
                if not found:
                    raise SystemExit(f"{path} has no <!-- {mark} -->.")
                text = f"{before}{found}\n{body}<!-- end -->{rest.partition('<!-- end -->')[2]}"
            filled[path] = text
    return filled


if __name__ == "__main__":
    for page, content in pages().items():
        page.write_text(content, encoding="utf-8")
