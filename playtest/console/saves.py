"""Where a game in progress is kept. A file is replaced only if it is just as this game left or read it."""

import hashlib
from itertools import count
from pathlib import Path

import platformdirs

from ...envs.core import UserError
from ...envs.core.storage.files import user_path
from ..running.replays import Replay

FOLDER = Path("saves")


def _digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def newest_save(game: str) -> Path:
    """The game's most recently saved file in `saves/`."""
    saves = list(FOLDER.glob(f"{game}-*.json"))
    if not saves:
        raise UserError(f"There is no saved game of {game} in {FOLDER}. Name its file with --out.")
    return max(saves, key=lambda path: path.stat().st_mtime_ns)


def name_taken(path: Path) -> UserError:
    """The error for a file that is in the way of a save."""
    return UserError(f"{path} exists already, and is left as it is. Choose another name.")


class Saves:
    """Writes one game's saved files, and never over a file that something else wrote.

    `path` is where the game is kept after every move. If that is taken, a numbered name is used.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._ours: dict[Path, bytes] = {}

    @property
    def begun(self) -> bool:
        """Whether `path` holds this game already."""
        return self.path.resolve() in self._ours

    def adopt(self, path: Path) -> None:
        """Note that the file, as it is now, is this game's and may be replaced."""
        self._ours[path.resolve()] = _digest(path)

    def keep(self, replay: Replay) -> None:
        """Save the game at `path`, or in the user's data folder if that cannot be written."""
        try:
            self._keep_near(self.path, replay)
        except OSError:  # Such as a folder that is read-only.
            self._keep_near(platformdirs.user_data_path("freebooter") / self.path.name, replay)

    def copy(self, replay: Replay, name: str) -> Path:
        """Save a copy under the person's own name for it, which later moves leave alone. Returns its path."""
        path = user_path(name if name.lower().endswith(".json") else f"{name}.json")
        if not self._write(path, replay):
            raise name_taken(path)
        return path

    def _keep_near(self, path: Path, replay: Replay) -> None:
        for number in count(1):
            place = path if number == 1 else path.with_stem(f"{path.stem}-{number}")
            if self._write(place, replay):
                self.path = place
                return

    def _write(self, path: Path, replay: Replay) -> bool:
        """Returns whether the name was free, or ours."""
        path = path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            path.touch(exist_ok=False)  # Claims the name, in case another game wants it at this moment.
        except FileExistsError:
            if path not in self._ours or self._ours[path] != _digest(path):
                return False
        try:
            replay.save(path)
        finally:
            if path.stat().st_size:
                self.adopt(path)
            else:
                path.unlink()
        return True
