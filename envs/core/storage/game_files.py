"""Imports a game from the Python file that a user names."""

import importlib.util
import re
import sys
import traceback
import zlib
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from ..errors import UserError
from .files import user_path

_FILE = re.compile(r"(.+\.py)(?::(\w+))?", re.IGNORECASE | re.DOTALL)


def file_reference(text: str) -> tuple[Path, str] | None:
    """The absolute path and the attribute in `pig.py` or `pig.py:OTHER`, or `None` for any other text."""
    found = _FILE.fullmatch(text)
    return (user_path(found[1]).resolve(), found[2] or "GAME") if found else None


def import_from_file(path: Path, attribute: str) -> Any:
    """Run a file, once in each process, and give one of its globals. It can import the files beside it.

    Raises:
        UserError: If there is no such file or global, or the file fails. The message has the line.
    """
    if not path.is_file():
        raise UserError(f"There is no file at {path}.")
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # Last, so that a user's files shadow no library.
    name = _module_name(path)
    module = sys.modules.get(name) or _run(name, path)
    if not hasattr(module, attribute):
        raise UserError(f"{path} has no {attribute}. End it with {attribute} = Game(...).")
    return getattr(module, attribute)


def _module_name(path: Path) -> str:
    """The name that `import` finds the file by, or one of its own if that finds something else."""
    if path.stem.isidentifier() and path.stem != "__main__":
        importlib.invalidate_caches()
        spec = importlib.util.find_spec(path.stem)
        if spec and spec.origin and Path(spec.origin).resolve() == path:
            return path.stem
    return f"game_file_{zlib.crc32(bytes(path)):08x}"


def _run(name: str, path: Path) -> ModuleType:
    loader = SourceFileLoader(name, str(path))
    spec: Any = importlib.util.spec_from_file_location(name, path, loader=loader)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        loader.exec_module(module)
    except Exception as error:
        del sys.modules[name]
        frames = traceback.extract_tb(error.__traceback__)
        where = [f"{path}, line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        kind = "" if isinstance(error, UserError) else f"{type(error).__name__}: "
        raise UserError(f"{where[-1] if where else path}: {kind}{error}") from error
    return module
