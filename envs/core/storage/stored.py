"""JSON that users keep. Each kind is a pydantic model whose `format_version` defaults to the newest."""

import json
import warnings
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from ..errors import UserError
from .files import MEGABYTE, check_format, read_text, write_text

M = TypeVar("M", bound=BaseModel)

MAX_BYTES = 64 * MEGABYTE


class Altered(UserWarning):
    """A file still opens, but is not as it was saved."""


def read_stored(path: Path, model: type[M], what: str) -> M:
    """Read a JSON file as a `model`. `what` is the word for such a file, for messages."""
    return parse_stored(read_text(path, MAX_BYTES), path, model, what)


def parse_stored(text: str | bytes, path: Path, model: type[M], what: str, arrays: Iterable[Any] = ()) -> M:
    """Parse JSON as a `model`, once its format version is checked. A wrong checksum gives a warning.

    Args:
        text: The JSON.
        path: The file that it came from, for messages.
        model: The kind of file.
        what: The word for that kind, for messages.
        arrays: Data that is stored with the JSON, and that its checksum also covers.
    """
    try:
        stored = from_json(text)
    except ValueError as error:
        raise UserError(f"{path} is cut off, or is not JSON: {error}") from None
    stored = stored if isinstance(stored, dict) else {}
    check_format(str(path), stored.get("format_version"), model.model_fields["format_version"].default)
    checksum = stored.pop("checksum", None)
    try:
        parsed = model.model_validate(stored)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"]))
        raise UserError(f"{path} is damaged, or is no {what} ({where}: {problem['msg']}).") from None
    if checksum is not None and checksum != _checksum(_compact(stored), arrays):
        message = f"{path} was edited or damaged after it was saved: its checksum does not match."
        warnings.warn(message, Altered, stacklevel=1)
    return parsed


def write_stored(path: Path, stored: BaseModel, indent: int | None = None) -> None:
    """Save a model as JSON, whole or not at all."""
    write_text(path, stored.model_dump_json(indent=indent) + "\n", MAX_BYTES)


def write_checksummed(path: Path, stored: BaseModel) -> None:
    """Save a model as JSON with a checksum, so that a later edit or damage is noticed."""
    write_text(path, checksummed_json(stored) + "\n", MAX_BYTES)


def checksummed_json(stored: BaseModel, arrays: Iterable[Any] = ()) -> str:
    """A model as JSON with a checksum, which also covers the `arrays` that are stored with it."""
    text = _compact(stored.model_dump(mode="json"))
    return f'{{"checksum":{_checksum(text, arrays)},{text[1:]}'


def _compact(stored: Any) -> str:
    return json.dumps(stored, separators=(",", ":"))


def _checksum(text: str, arrays: Iterable[Any]) -> int:
    checksum = zlib.crc32(text.encode())
    for array in arrays:
        checksum = zlib.crc32(array, checksum)
    return checksum
