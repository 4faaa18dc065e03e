"""A folder of outputs that can be written again, in which a user's own files and edits are left alone."""

import codecs
import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, BaseModel

from ..errors import UserError
from .files import PathLike, ReadOnly, check_writable, replacing, user_path
from .stored import MAX_BYTES, read_stored, write_stored

_RECORD = ".freebooter-files.json"


def _inside(name: str) -> str:
    path = PureWindowsPath(name)  # It takes both kinds of slash.
    if path.anchor or ".." in path.parts:
        raise ValueError("it is outside the folder")
    return name


class _Record(BaseModel):
    """The digest of each file as it was last written, by its path in the folder."""

    format_version: int = 1
    files: dict[Annotated[str, AfterValidator(_inside)], str]


class Saved(NamedTuple):
    """What became of the files in a folder that was written.

    Attributes:
        written: Those that are now up to date.
        kept: Those that were left as they were, since a user had edited or made them.
        removed: Those of an earlier run that nobody had edited, and that have no place any more.
    """

    written: list[Path]
    kept: list[Path]
    removed: list[Path]


def _digest(content: bytes) -> str:
    """Git and editors change line endings and add byte order marks, which are no edits."""
    return hashlib.sha256(content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")).hexdigest()[:32]


def _digest_at(path: Path) -> str | None:
    """A file's digest, `None` if nothing is there, and "" for anything that cannot be a file of ours."""
    if not os.path.lexists(path):
        return None
    return _digest(path.read_bytes()) if path.is_file() and path.stat().st_size <= MAX_BYTES else ""


def _is_locked(path: Path) -> bool:
    try:
        check_writable(path)
    except ReadOnly:
        return True
    return False


def check_folder(folder: PathLike) -> dict[str, str]:
    """Refuse a folder that `write_folder` could not write. Returns what an earlier run noted of its files."""
    place = user_path(folder)
    if os.path.lexists(place) and not place.is_dir():
        raise UserError(f"Cannot save a folder at {folder}, because it is a file.")
    if not check_writable(place / _RECORD).exists():
        return {}
    try:
        return read_stored(place / _RECORD, _Record, "list of written files").files
    except UserError as error:
        raise UserError(
            f"{error} If you delete it, every file that is there will be kept as it is."
        ) from None


def write_folder(folder: PathLike, files: Mapping[str, bytes]) -> Saved:
    """Bring a folder up to date. Only a file that is just as an earlier run left it is replaced or removed.

    Args:
        folder: Where the user asked for the output.
        files: The content of each file, by its path in the folder.
    """
    before, place = check_folder(folder), user_path(folder)
    for name in files:
        if not os.path.lexists(place / name):
            check_writable(place / name)
    saved, record = Saved([], [], []), {}

    def is_ours(name: str) -> bool:
        return name in before and _digest_at(place / name) == before[name] and not _is_locked(place / name)

    # Old files go first, since on Windows and macOS a new name may be an old one in another case.
    for name in sorted(before.keys() - files.keys()):
        if is_ours(name):
            (place / name).unlink()
            saved.removed.append(place / name)
            with suppress(OSError):  # It goes only if it is empty.
                (place / name).parent.rmdir()
        elif os.path.lexists(place / name):
            saved.kept.append(place / name)
            record[name] = before[name]
    for name, content in files.items():
        found, digest = _digest_at(place / name), _digest(content)
        if found not in (None, digest) and not is_ours(name):
            saved.kept.append(place / name)
            record |= {name: before[name]} if name in before else {}
            continue
        if found != digest:
            with replacing(place / name) as draft:
                draft.write_bytes(content)
        saved.written.append(place / name)
        record[name] = digest
    write_stored(place / _RECORD, _Record(files=record), indent=1)
    return saved
