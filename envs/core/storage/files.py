"""Users' files: one rule for paths, reading within a size limit, and writing whole or not at all.

A `~` is the home folder, and a symlink is followed. A file that is replaced keeps its mode. A read-only
file is never replaced, and nor is a stored file, such as a saved game, by another kind of output.
"""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import UserError
from .file_kinds import stored_kind

MEGABYTE = 1 << 20
_DRAFT = "freebooter.draft"

PathLike = str | os.PathLike[str]


class ReadOnly(UserError, PermissionError):
    """A file, or the folder for it, may not be written."""


def user_path(path: PathLike) -> Path:
    """A path as a user means it. As in a shell, `~name` stays as it is if there is no such user."""
    return Path(os.path.expanduser(path))


def means_a_file(given: Path) -> bool:
    """Whether an argument that may be a file or a name, such as a preset's, is the file."""
    return bool(given.suffix) or len(given.parts) > 1 or os.path.isfile(given)


def check_file(path: Path, limit: int) -> None:
    """Refuse a path that is no file, or is past `limit` bytes, before anything reads it."""
    path = user_path(path)
    if not os.path.isfile(path):
        raise UserError(f"There is no file at {path}.")
    if path.stat().st_size > limit:
        raise UserError(f"{path} is larger than the limit of {limit // MEGABYTE} MB.")


def read_text(path: Path, limit: int = MEGABYTE) -> str:
    """A user's UTF-8 file as text, with no byte order mark. One past `limit` bytes is refused."""
    check_file(path, limit)
    try:
        return user_path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def check_writable(path: PathLike) -> Path:
    """Refuse a path where no file can be saved. Returns the file that it leads to, through any symlinks."""
    target = Path(os.path.realpath(user_path(path)))
    nearest = next(place for place in (target, *target.parents) if os.path.lexists(place))
    if nearest == target and not target.is_file():
        raise UserError(f"Cannot save {path}, because it is {'a folder' if target.is_dir() else 'no file'}.")
    if nearest != target and not nearest.is_dir():
        raise UserError(f"Cannot save {path}, because {nearest} is a file.")
    if nearest == target and not (target.stat().st_mode & stat.S_IWUSR and os.access(target, os.W_OK)):
        raise ReadOnly(f"{path} is read-only, and is left as it is.")
    folder = target.parent if nearest == target else nearest
    if not os.access(folder, os.W_OK):
        raise ReadOnly(f"Cannot save {path}, because the folder {folder} is read-only.")
    return target


def check_output(path: PathLike, kind: str | None = None) -> None:
    """Refuse a path that cannot be written, or that holds a stored file of another kind.

    Args:
        path: Where the user asked for the output.
        kind: What `stored_kind` calls the output. `None` for a result, a page or a picture.
    """
    held = stored_kind(check_writable(path))
    if held not in (None, kind):
        raise UserError(f"{path} holds a {held}, which would be lost. Choose another name.")


def check_side_file(path: Path, is_ours: bool, maker: str) -> None:
    """Refuse to replace a file whose name the user did not give, unless it is an earlier output.

    Args:
        path: The file that is about to be written.
        is_ours: Whether an earlier run of `maker` wrote it, and nobody has changed it since.
        maker: The word for the command, for the message.
    """
    if check_writable(path).exists() and not is_ours:
        raise UserError(
            f"{path} would be replaced, and is not as an earlier {maker} left it. "
            "Move it, or choose another --out."
        )


@contextmanager
def replacing(path: PathLike, limit: int | None = None) -> Iterator[Path]:
    """Yield a draft to write. It takes the place of `path` only once it is complete and on disk.

    `limit` is that of the file's reader, so that nothing is saved that could not be opened.
    """
    target = check_writable(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.stem[:40]}.{os.getpid()}.{_DRAFT}{Path(path).suffix}")
    try:
        if target.exists():
            draft.touch()
            shutil.copymode(target, draft)  # First, so that a private file is never open to others.
        yield draft
        if limit and draft.stat().st_size > limit:
            raise UserError(f"{path} was not saved: it would be past the limit of {limit // MEGABYTE} MB.")
        if target.exists():
            check_output(path, stored_kind(draft))
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(folder: Path) -> None:
    """Delete the drafts that a killed process left. Nothing else may be writing in `folder`."""
    for draft in folder.rglob(f".*.[0-9]*.{_DRAFT}.*"):
        draft.unlink()


def write_text(path: PathLike, text: str, limit: int | None = None) -> None:
    """Save text as UTF-8, whole or not at all. Text past `limit` bytes is refused."""
    with replacing(path, limit) as draft:
        draft.write_text(text, encoding="utf-8")


def check_format(what: str, version: object, newest: int) -> None:
    """Refuse a stored file whose `format_version` is missing or from a later release."""
    if type(version) is not int or version < 1:
        raise UserError(f"{what} has no valid format_version, so Freebooter did not write it.")
    if version > newest:
        raise UserError(f"{what} has format {version}, and this release reads up to {newest}. Upgrade it.")
