"""JSON files that users keep. Each is a pydantic model whose `format_version` defaults to the newest."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from .errors import UserError
from .files import MEGABYTE, check_format, read_text, write_text

M = TypeVar("M", bound=BaseModel)

MAX_BYTES = 64 * MEGABYTE


def read_stored(path: Path, model: type[M], what: str) -> M:
    try:
        stored = json.loads(read_text(path, MAX_BYTES))
    except (json.JSONDecodeError, RecursionError) as error:
        raise UserError(f"{path} is cut off, or is not JSON: {error}") from None
    version = stored.get("format_version") if isinstance(stored, dict) else None
    check_format(str(path), version, model.model_fields["format_version"].default)
    try:
        return model.model_validate(stored)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"]))
        raise UserError(f"{path} is damaged, or is no {what} ({where}: {problem['msg']}).") from None


def write_stored(path: Path, stored: BaseModel, indent: int | None = None) -> None:
    write_text(path, stored.model_dump_json(indent=indent) + "\n")
