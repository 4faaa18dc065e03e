"""Reads settings from TOML, dicts and `--set` arguments, and says what is wrong with them."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from operator import attrgetter
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

import numpy as np
from pydantic import ValidationError
from pydantic.fields import FieldInfo

from ..errors import UserError, echo, unknown
from ..storage.files import read_text
from .settings import Settings

S = TypeVar("S", bound=Settings)

MAX_DEPTH = 16  # Of a dotted key's parts, and of brackets in brackets.
MAX_KEY = 500  # Letters. A limit's key holds an agent's name, which may be a path.
_MOST_PROBLEMS = 5  # In one message.
# TOML's four kinds of string, and its comments. One that is never closed runs on, so the scan is linear.
_FREE_TEXT = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]|\\.)*+"?'
    r"|'{3}(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*'?|#[^\n]*",
    re.DOTALL,
)


def read_toml(path: Path) -> dict[str, Any]:
    """The tables in a user's TOML file, or a `UserError` that says why it cannot be read."""
    text = read_text(path)
    try:
        return _parse_toml(text)
    except ValueError as error:
        raise UserError(f"{path} is not valid TOML: {error}") from None


def _parse_toml(text: str) -> dict[str, Any]:
    """Parse TOML. Depth is checked first, since the parser's cost grows with the square of a key's."""
    bare = _FREE_TEXT.sub("", text)
    if any(part.count(".") >= MAX_DEPTH for part in re.split(r"[=,\n]", bare)):
        raise ValueError(f"a key has more than the limit of {MAX_DEPTH} parts.")
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in re.findall(r"[][{}]", bare))
    if max(depths, default=0) > MAX_DEPTH:
        raise ValueError(f"brackets are nested past the limit of {MAX_DEPTH}.")
    if stray := re.search(r"[^\x00-\x7f]", bare):  # Such as a no-break space or a curly quote, pasted in.
        name = unicodedata.name(stray[0], ascii(stray[0])).lower()
        raise ValueError(f"it has a {name} outside any string or comment. Type it again in plain letters.")
    return tomllib.loads(text)


def _parse_value(text: str) -> Any:
    """One TOML value, or `None` if the text is anything else."""
    try:
        (value,) = _parse_toml(f"value = {text}").values()
    except ValueError:
        return None
    return value


def parse_assignments(assignments: Iterable[str]) -> list[dict[str, Any]]:
    """Each `a.b=value` as a layer for `build_settings`. A value is TOML, or else a bare word."""
    layers, seen = [], set()
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise UserError(f"Expected key=value, not {echo(assignment)}.")
        value = _parse_value(text)
        layers.append({key: text.strip() if value is None else value})
        for name, _ in flattened(layers[-1]):
            if name in seen:
                raise UserError(f"The key {echo(name)} is given twice. Give it once.")
            seen.add(name)
    return layers


def parse_sweep(text: str) -> tuple[str, list[Any]]:
    """The key and values of `key=v1,v2,...`, where the values are TOML or else bare words."""
    key, equals, listed = text.partition("=")
    if not equals:
        raise UserError(f"Expected key=v1,v2,..., not {echo(text)}.")
    words = [word.strip() for word in listed.split(",") if word.strip()]
    return key.strip(), _parse_value(f"[{listed}]") or words


def flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value in nested tables, with its dotted key in lower case."""
    for written, value in table.items():
        key = prefix + ".".join(part.strip() for part in written.lower().split("."))
        if len(key) > MAX_KEY:
            raise UserError(f"The key {echo(key)} is longer than the limit of {MAX_KEY} letters.")
        if isinstance(value, Mapping):
            yield from flattened(value, f"{key}.")
        else:
            yield key, value


def build_settings(start: S, *layers: Mapping[str, Any]) -> S:
    """`start` with each layer of overrides laid over it, checked."""
    values = start.model_dump()
    for layer in layers:
        _overlay(values, layer, start, "", set())
    try:
        return type(start).model_validate(values)
    except ValidationError as error:
        problems = dict.fromkeys(_explain(problem, start) for problem in error.errors()[:_MOST_PROBLEMS])
        raise UserError(" ".join(problems)) from None


def leaves(settings: Settings, prefix: str = "") -> Iterator[tuple[str, FieldInfo, Any]]:
    """The dotted key, field and value of every setting."""
    for name, field in type(settings).model_fields.items():
        value = getattr(settings, name)
        if isinstance(value, Settings):
            yield from leaves(value, f"{prefix}{name}.")
        else:
            yield prefix + name, field, value


def allowed(field: FieldInfo) -> str:
    """A setting's range in words, or nothing if it is free text."""
    hint = field.annotation
    if get_origin(hint) is Literal:
        return "one of " + ", ".join(get_args(hint))
    if get_origin(hint) is tuple:
        elements = get_args(hint)
        each = allowed(FieldInfo.from_annotation(elements[0]))
        most = "".join(
            f" of up to {note.max_length}" for note in field.metadata if hasattr(note, "max_length")
        )
        count = f"a list{most}" if ... in elements else f"a list of {len(elements)}"
        return f"{count}, each {each}" if each else count
    low, high = (
        [getattr(note, end) for note in field.metadata if hasattr(note, end)] for end in ("ge", "le")
    )
    if low and high:
        return f"{'a whole number ' if hint is int else ''}from {low[0]} to {high[0]}"
    return "true or false" if hint is bool else ""


def _overlay(
    values: dict[str, Any], layer: Mapping[str, Any], root: Settings, at: str, seen: set[str]
) -> None:
    for written, value in layer.items():
        name, _, rest = str(written).strip().lower().partition(".")
        key = at + name
        if name not in values:
            raise _unknown_key(at + str(written).strip(), root)
        value = {rest: value} if rest else value
        if isinstance(values[name], dict):
            value = value.model_dump() if isinstance(value, Settings) else value
            if not isinstance(value, Mapping):
                raise UserError(f"{key} is a group, so give its keys: {', '.join(values[name])}.")
            _overlay(values[name], value, root, f"{key}.", seen)
        elif key in seen:
            raise UserError(f"{key} is given twice, in different spellings.")
        else:
            seen.add(key)
            is_text = attrgetter(f"{at}__class__.model_fields")(root)[name].annotation is str
            values[name] = value if is_text else _as_typed(value)


def _as_typed(value: Any, depth: int = 0) -> Any:
    """A value in plain types, with names in lower case. A path or a `module:attr` keeps its own case."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple) and depth < MAX_DEPTH:
        return [_as_typed(element, depth + 1) for element in value]
    if not isinstance(value, str):
        return value
    return value.strip() if set(value) & set("/.:") else value.strip().lower()


def _unknown_key(key: str, root: Settings) -> UserError:
    keys = [known for known, _, _ in leaves(root)]
    misplaced = [known for known in keys if known.rpartition(".")[2] == key.lower().rpartition(".")[2]]
    groups = dict.fromkeys(known.rpartition(".")[0] for known in keys if "." in known)
    if misplaced:
        return UserError(f"Unknown key {echo(key)}. Did you mean {' or '.join(map(repr, misplaced))}?")
    return unknown("key", key, [*keys, *groups])


def _explain(problem: Any, root: Settings) -> str:
    key = ".".join(part for part in problem["loc"] if isinstance(part, str))
    message = problem["msg"].removeprefix("Value error, ").rstrip(".")
    field = next((field for known, field, _ in leaves(root) if known == key), None)
    if field is not None and allowed(field):
        return f"{key} must be {allowed(field)}, not {echo(problem['input'])}."
    return f"{key}: {message}." if key else f"{message}."
