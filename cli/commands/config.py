"""`freebooter config`: prints a game's rules or its recipe."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..options import Config, GameName, Json, Sets, configured
from ..terminal import say_status


def command(
    game: GameName,
    config: Config = None,
    sets: Sets = None,
    recipe: Annotated[bool, Option("--recipe", help="The training recipe, in place of the rules.")] = False,
    out: Annotated[Path | None, Option(metavar="FILE", help="Write a new file instead.")] = None,
    as_json: Json = False,
) -> None:
    """Print a game's rules as commented TOML, to edit and pass to --config."""
    from ...envs.core import UserError
    from ...envs.core.config.settings_text import commented_toml
    from ...envs.core.storage.files import check_writable, write_text

    if recipe:
        from ...train import load_recipe

        settings = load_recipe(game, config, sets or ())
    else:
        settings = configured(game, config, sets)[1]
    text = settings.model_dump_json(indent=2) + "\n" if as_json else commented_toml(settings)
    if out is None:
        print(text, end="")
    elif check_writable(out).exists():
        raise UserError(f"{out} exists and may hold your edits. Remove it, or choose another --out.")
    else:
        write_text(out, text)
        say_status(f"Saved {out}")
