"""Reading users' files within a size limit, and writing files whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import UserError

MEGABYTE = 1 << 20


def means_a_file(given: Path) -> bool:
    """For an argument that is either a file or a name, such as a preset's."""
    return bool(given.suffix) or len(given.parts) > 1 or given.is_file()


def check_file(path: Path, limit: int) -> None:
    """Refuse a path that is no file, or is past `limit` bytes, before anything reads it."""
    if not path.is_file():
        raise UserError(f"There is no file at {path}.")
    if path.stat().st_size > limit:
        raise UserError(f"{path} is larger than the limit of {limit // MEGABYTE} MB.")


def read_text(path: Path, limit: int = MEGABYTE) -> str:
    check_file(path, limit)
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


@contextmanager
def replacing(path: Path, limit: int | None = None) -> Iterator[Path]:
    """Yield a draft to write. It takes the place of `path` only once it is complete and on disk.

    `limit` is that of the file's reader, so that nothing is saved that could not be opened.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.stem}.{os.getpid()}.draft{path.suffix}")
    try:
        yield draft
        if limit and draft.stat().st_size > limit:
            raise UserError(f"{path} was not saved: it would be past the limit of {limit // MEGABYTE} MB.")
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(folder: Path) -> None:
    """Those that a killed process left. Nothing else may be writing in `folder`."""
    for draft in folder.rglob(".*.[0-9]*.draft.*"):
        draft.unlink()


def write_text(path: Path, text: str, limit: int | None = None) -> None:
    with replacing(path, limit) as draft:
        draft.write_text(text, encoding="utf-8")


def check_format(what: str, version: object, newest: int) -> None:
    """Refuse a stored file whose `format_version` is missing or from a later release."""
    if type(version) is not int or version < 1:
        raise UserError(f"{what} has no valid format_version, so Freebooter did not write it.")
    if version > newest:
        raise UserError(f"{what} has format {version}, and this release reads up to {newest}. Upgrade it.")
