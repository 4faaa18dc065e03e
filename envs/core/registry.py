"""Finds games by name, and gives each its Gymnasium and PettingZoo ids."""

import copyreg
import os
import pkgutil
from typing import Any

import gymnasium
import pettingzoo

from .config.versions import split_version
from .errors import UserError, echo, place_of, unknown, whole_number
from .game import Game
from .storage.game_files import file_reference, import_from_file

_ADAPTERS = f"{__package__}.adapters"
_MOST_VERSIONS = 1000
_ENTRY_POINTS: dict[str, str] = {}
_REFERENCES: dict[Game, str] = {}
_TYPED: dict[Game, str] = {}


def register_game(name: str, entry_point: str, newest: int = 0) -> None:
    """Give a game a name, and with it a Gymnasium and PettingZoo id such as `freebooter/Pearls-v0`.

    Args:
        name: One word, by which `load_game` finds it.
        entry_point: The `module:attr` of the `Game`, which is imported when it is first asked for.
        newest: The last of its `Assets.versions`. Each version up to that gets an id.
    """
    newest = whole_number("The newest version", newest, 0, _MOST_VERSIONS)
    _ENTRY_POINTS[name.lower()] = entry_point
    for version in range(newest + 1):
        _register_id(env_id(name, version), f"{entry_point}-v{version}" if version else entry_point)


def _register_id(name: str, game: str) -> None:
    gymnasium.register(
        name,
        entry_point=f"{_ADAPTERS}.gym_env:GameEnv",
        vector_entry_point=f"{_ADAPTERS}.vector_env:GameVectorEnv",
        kwargs={"game": game},
        # The env checks its own input and call order, in less time than these wrappers take.
        order_enforce=False,
        disable_env_checker=True,
    )
    pettingzoo.register("parallel", name, f"{_ADAPTERS}.parallel_env:GameParallelEnv", kwargs={"game": game})
    pettingzoo.register("aec", name, f"{_ADAPTERS}.aec_env:GameAECEnv", kwargs={"game": game})


def env_id(name: str, version: int = 0) -> str:
    """The id that `register_game` gives a game in Gymnasium and PettingZoo.

    Args:
        name: The game's name, such as `pearls`.
        version: The number of one of its versions.

    Returns:
        The id, such as `freebooter/Pearls-v0`.
    """
    return f"freebooter/{name.title()}-v{version}"


def game_names() -> list[str]:
    """The games that are registered.

    Returns:
        Their names, in the order in which they were registered.
    """
    return list(_ENTRY_POINTS)


def load_game(game: str | Game) -> Game:
    """Find a game, and import it if need be.

    Args:
        game: A registered name or its id (`sailing-v0`) in any letter case, a Python file that has
            `GAME` (`pig.py`, or `pig.py:OTHER`), the `module:attr` of a game, or a game. Any of the
            names may end in a version, as in `sectors-v1` or `pig.py-v1`. With none it is version 0.

    Returns:
        The game.

    Raises:
        UserError: If the name or version is unknown, or the file or module cannot be imported or is no game.
    """
    if isinstance(game, Game):
        return game
    game, version = (game, None) if game.lower() in _ENTRY_POINTS else split_version(game)
    if version is not None and (name := game.lower().removeprefix("freebooter/")) in _ENTRY_POINTS:
        game = name
    reference = _ENTRY_POINTS.get(game.lower(), game)
    if in_file := file_reference(reference):
        found, reference = import_from_file(*in_file), "{}:{}".format(*in_file)
    elif ":" in reference:
        found = import_attribute(reference, Exception)
    elif os.path.isfile(f"{game}.py"):
        raise UserError(f"Unknown game {echo(game)}. For the one in your file, say {game}.py.")
    else:
        raise unknown("game", game, _ENTRY_POINTS)
    if not isinstance(found, Game):
        raise UserError(f"{game} is a {type(found).__name__}, not a Game.")
    _REFERENCES[found], _TYPED[found] = reference, game
    return found if version is None else found.at_version(version)


def is_registered(game: Game) -> bool:
    """Whether the game's name alone finds it. A user's game may have the name of another."""
    return game.name in _ENTRY_POINTS and load_game(game.name).same_rules(game)


def reference_to(game: Game) -> str:
    """The `module:attr` by which another process finds a game."""
    if not (_name_among(_REFERENCES, game) or is_registered(game)):
        raise UserError(f"This {game.name} is not registered. Register it, or load it by its module:attr.")
    return _name_among(_REFERENCES, game)


def named_as(game: Game) -> str:
    """What a user would type for a game in a command: whatever last loaded it, or else a placeholder."""
    return _name_among(_TYPED, game) or "MODULE:ATTR"


def _name_among(names: dict[Game, str], game: Game) -> str:
    """A game's own name, or else that of another of its versions with this one's number, or else nothing."""
    others = (f"{name}-v{game.version}" for known, name in names.items() if known.same_rules(game))
    return names.get(game) or next(others, "")


def import_attribute(reference: str, *others: type[Exception]) -> Any:
    """Import what `module:attr` names, or raise a `UserError` that says why it cannot be.

    What the module itself raises is passed on, unless it is an error of importing or one of `others`.
    """
    try:
        return pkgutil.resolve_name(reference)
    except (ImportError, AttributeError, ValueError, SyntaxError, *others) as error:
        raise UserError(f"Cannot import {reference}: {error}{place_of(error)}") from error


# A pickled game is only its `module:attr`, so another process gets the same game and compiles nothing again.
copyreg.pickle(Game, lambda game: (load_game, (reference_to(game),)))
