"""Tells by its content whether a file is one that users keep, such as a saved game or a policy."""

import json
import re
from pathlib import Path
from typing import Any

from pydantic_core import from_json

_HEAD = 1 << 16  # Bytes that tell JSON from the other formats.
_MOST_JSON = 64 << 20
_TOML_START = re.compile(r"""\[[\w. ]+\]\s*(#|$)|[\w."'-]+\s*=""")


def stored_kind(path: Path) -> str | None:
    """What a file holds: a saved game, replay, world, run, checkpoint, policy or config, in those words.

    Any other file gives `None`. One that is damaged or cut off still counts, since its owner may mend it.
    """
    if not path.is_file():
        return None
    head = _start(path, _HEAD)
    if head.startswith(b"PK\x03\x04"):
        return "checkpoint"
    if head[4:10] == b'\0\0\0\0{"':  # Safetensors: the header's length, then the header.
        return "policy"
    text = _decoded(head).strip()
    if text.startswith("{"):
        stored = json_object(path)
        return _json_kind(stored) if stored or '"format_version"' not in text else "stored file"
    first = next((line for line in map(str.strip, text.splitlines()) if line[:1] not in ("", "#")), "")
    return "config" if _TOML_START.match(first) or (text.startswith("#") and not first) else None


def json_object(path: Path) -> dict[str, Any]:
    """As much of a file's JSON object as can be read. It is empty for any other file, or none."""
    text = _decoded(_start(path, _MOST_JSON)) if path.is_file() else ""
    try:
        found = from_json(text, allow_partial=True)
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}


def _json_kind(stored: dict[str, Any]) -> str | None:
    if "format_version" not in stored:
        is_config = {"seats", "banned"} <= stored.keys() or {"network", "ppo"} <= stored.keys()
        return "config" if is_config else None
    if "agents" in stored:
        return "replay" if stored.get("player") is None else "saved game"
    if "turns" in stored:
        return "world"
    return "run" if "recipe" in stored else "stored file"


def _start(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        return file.read(min(size, path.stat().st_size))


def _decoded(content: bytes) -> str:
    return content.decode(json.detect_encoding(content), "replace")
