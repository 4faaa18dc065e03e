"""Writes a working game and its test, for a designer to edit."""

import keyword
import os
import re
from dataclasses import asdict, dataclass
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ...envs import game_names
from ...envs.core import UserError
from ...envs.core.errors import echo, whole_number
from ...envs.core.storage.files import PathLike, check_writable, user_path

_TEMPLATES = ("solo.py", "duel.py")  # By seats.
_NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # Windows has no such files.
_TEST = '''"""Tests of {name}.py. Run them with pytest."""

from pathlib import Path

from freebooter.envs import load_game
from freebooter.playtest import evaluate
from freebooter.playtest.authoring import check

GAME = load_game(str(Path(__file__).with_name("{name}.py")))


def test_it_keeps_the_contract():
    assert check(GAME).failures == []


def test_the_house_beats_random_play():
    house, random = evaluate(GAME, ["house", "random"], episodes=1000).agents
    assert house.score.low > random.score.high
'''


@dataclass(frozen=True)
class NewGame:
    """What `new` wrote.

    Attributes:
        name: The game's name.
        file: The file with its rules, which commands take as the game.
        test: The file with its tests.
    """

    name: str
    file: Path
    test: Path

    def as_dict(self) -> dict[str, Any]:
        """The result as plain data.

        Returns:
            What `--json` prints.
        """
        return {key: str(value) for key, value in asdict(self).items()}


def new(name: str, *, seats: int = 1, folder: PathLike = ".") -> NewGame:
    """Write a small working game, `NAME.py`, and its tests, `test_NAME.py`.

    Args:
        name: The game's name. It is put in lower case, with underscores for spaces and hyphens.
        seats: 1 for a solo game, or 2 for one in which two players take turns.
        folder: Where the files go. It is made if need be.

    Returns:
        The name and the two paths.

    Raises:
        UserError: If the name cannot be a game's, or either file exists. Nothing is written then.
    """
    word, template = _game_name(name), _TEMPLATES[whole_number("seats", seats, 1, len(_TEMPLATES)) - 1]
    made = NewGame(word, user_path(folder) / f"{word}.py", user_path(folder) / f"test_{word}.py")
    rules = files(f"{__package__}.templates").joinpath(template).read_text("utf-8")
    for path in (made.file, made.test):
        if os.path.lexists(path):
            raise UserError(f"{path} exists, and is left as it is. Choose another name or folder.")
        check_writable(path)
    if _is_taken(word):
        raise UserError(f"The name {word} is taken by a game, a Python module or the system. Choose another.")
    made.file.parent.mkdir(parents=True, exist_ok=True)
    for path, text in ((made.file, rules), (made.test, _TEST.format(name=word))):
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    return made


def _is_taken(word: str) -> bool:
    """A file with a module's name would hide that module from every program in its folder."""
    is_module = getattr(find_spec(word), "origin", None)  # A mere folder has none.
    return bool(is_module or keyword.iskeyword(word) or _DEVICE.fullmatch(word) or word in game_names())


def _game_name(name: object) -> str:
    word = re.sub(r"[ -]+", "_", name.strip().lower().removesuffix(".py")) if isinstance(name, str) else ""
    if not _NAME.fullmatch(word):
        raise UserError(
            "A game's name starts with a letter, and has up to 40 letters from a to z, digits, spaces, "
            f"hyphens and underscores. {echo(name)} does not fit."
        )
    return word
