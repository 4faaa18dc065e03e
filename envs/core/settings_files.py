"""Reads settings from TOML, dicts and `--set` arguments, and says what is wrong with them."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from operator import attrgetter
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

import numpy as np
from pydantic import ValidationError
from pydantic.fields import FieldInfo

from .errors import UserError, unknown
from .files import read_text
from .settings import Settings

S = TypeVar("S", bound=Settings)


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is not valid TOML: {error}") from None


def parse_assignments(assignments: Iterable[str]) -> list[dict[str, Any]]:
    """Each `a.b=value` as a layer for `build_settings`. A value is TOML, or else a bare word."""
    layers = []
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise UserError(f"Expected key=value, not {assignment!r}.")
        try:
            value = tomllib.loads(f"value = {text}")["value"]
        except (ValueError, RecursionError):
            value = text.strip()
        layers.append({key: value})
    return layers


def build_settings(start: S, *layers: Mapping[str, Any]) -> S:
    """`start` with each layer of overrides laid over it, checked."""
    values = start.model_dump()
    for layer in layers:
        _overlay(values, layer, start, "", set())
    try:
        return type(start).model_validate(values)
    except ValidationError as error:
        problems = dict.fromkeys(_explain(problem, start) for problem in error.errors())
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


def _as_typed(value: Any) -> Any:
    """Names and choices match in any letter case. A path or a `module:attr` keeps its own."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple):
        return [_as_typed(element) for element in value]
    if not isinstance(value, str):
        return value
    return value.strip() if set(value) & set("/.:") else value.strip().lower()


def _unknown_key(key: str, root: Settings) -> UserError:
    keys = [known for known, _, _ in leaves(root)]
    misplaced = [known for known in keys if known.rpartition(".")[2] == key.lower().rpartition(".")[2]]
    groups = dict.fromkeys(known.rpartition(".")[0] for known in keys if "." in known)
    if misplaced:
        return UserError(f"Unknown key {key!r}. Did you mean {' or '.join(map(repr, misplaced))}?")
    return unknown("key", key, [*keys, *groups])


def _explain(problem: Any, root: Settings) -> str:
    key = ".".join(part for part in problem["loc"] if isinstance(part, str))
    message = problem["msg"].removeprefix("Value error, ").rstrip(".")
    field = next((field for known, field, _ in leaves(root) if known == key), None)
    if field is not None and allowed(field):
        return f"{key} must be {allowed(field)}, not {repr(problem['input'])[:80]}."
    return f"{key}: {message}." if key else f"{message}."
