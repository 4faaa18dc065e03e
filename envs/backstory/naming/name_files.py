"""Reads a writer's names and phrases, and says what is wrong with them by key."""

import os
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ...core import UserError
from ...core.config.settings_files import read_toml
from ...core.errors import echo, unknown
from ..happenings import Happening, Why
from ..history.parts import NameList
from ..history.wording.sentences import FIELD, fields_of

NamesLike = str | os.PathLike[str] | Mapping[str, Any] | NameList

LISTS = ("factions", "islands", "ports", "ships", "pirates", "monsters", "people")
_TABLES = ("phrases", "reasons")
_LONGEST_NAME, _LONGEST_PHRASE, _MOST_FIELDS, _MOST_IN_A_LIST = 80, 300, 8, 5000


def read_names(names: NamesLike) -> NameList:
    """Read and check a writer's names.

    Args:
        names: A TOML file, or a dict with the same keys.

    Returns:
        The names and phrases, for `with_names`.

    Raises:
        UserError: There is a mistake. The message has its key.
    """
    if isinstance(names, NameList):
        names = names.model_dump(exclude_defaults=True)
    if isinstance(names, Mapping):
        return _checked(names)
    if not isinstance(names, str | os.PathLike):
        raise UserError(f"names must be a TOML file or a dict, not {echo(names)}.")
    table = read_toml(Path(names))
    try:
        if not table:
            raise UserError(f"It has no names. Give any of {', '.join(NameList.model_fields)}.")
        return _checked(table)
    except UserError as error:
        raise UserError(f"{names}: {error}") from None


def _items(table: Mapping[str, Any], at: str = "") -> Iterator[tuple[str, Any]]:
    """A table's keys, in lower case and with underscores for spaces, and their values."""
    seen = set()
    for written, value in table.items():
        key = ":".join("_".join(part.replace("-", " ").split()) for part in str(written).lower().split(":"))
        if key in seen:
            raise UserError(f"{at}{key} is given twice, in different spellings.")
        seen.add(key)
        yield key, value


def _checked(table: Mapping[str, Any]) -> NameList:
    fields: dict[str, Any] = {}
    for key, value in _items(table):
        if key == "sea":
            fields[key] = _text(key, value, _LONGEST_NAME)
        elif key in LISTS:
            fields[key] = _names(key, value)
        elif key in _TABLES:
            if not isinstance(value, Mapping):
                raise UserError(
                    f'{key} must be a table: [{key}], and under it lines like ship_sunk = ["..."].'
                )
            fields[key] = {kind: _phrases(key, kind, found) for kind, found in _items(value, f"{key}.")}
        elif key.partition(":")[0] in Happening.names():
            raise UserError(f"{key} is a kind of event, so it goes under [phrases] or [reasons].")
        else:
            raise unknown("key", key, NameList.model_fields)
    return NameList(**fields)


def _text(key: str, value: object, longest: int) -> str:
    """A name or a phrase on one line, with single spaces."""
    if not isinstance(value, str):
        raise UserError(f"{key} must be text in quotes, not {echo(value)}.")
    text = " ".join(unicodedata.normalize("NFC", value).split())
    if not text:
        raise UserError(f"{key} is empty.")
    if len(text) > longest:
        raise UserError(f"{key} is longer than the limit of {longest} letters: {echo(text)}.")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
        raise UserError(f"{key} has a control character: {echo(text)}.")
    return text


def _texts(key: str, value: object, longest: int) -> Iterator[tuple[str, str]]:
    """Each text of a list, after the words that point a writer to it."""
    if not isinstance(value, list | tuple):
        raise UserError(f'{key} must be a list, such as ["One", "Two"], not {echo(value)}.')
    if len(value) > _MOST_IN_A_LIST:
        raise UserError(f"{key} has more than the limit of {_MOST_IN_A_LIST:,} entries.")
    for number, text in enumerate(value, 1):
        yield f"{key}, entry {number},", _text(f"{key}, entry {number},", text, longest)


def _names(key: str, value: object) -> tuple[str, ...]:
    names: dict[str, str] = {}
    for at, name in _texts(key, value, _LONGEST_NAME):
        if name.casefold() in names:
            raise UserError(f"{at} repeats {echo(name)}. Give each name once.")
        names[name.casefold()] = name
    return tuple(names.values())


def _phrases(table: str, event: str, value: object) -> tuple[str, ...]:
    """The phrases for a kind of event, which may have a circumstance after a colon."""
    key, (kind, colon, circumstance) = f"{table}.{event}", event.partition(":")
    if kind in NameList.model_fields:
        raise UserError(f"{key} is no kind of event. Move `{kind}` above the line [{table}].")
    if kind not in Happening.names():
        raise UserError(f"{key}: {unknown('event', kind, Happening.names())}")
    if colon and circumstance not in Why.names():
        raise UserError(f"{key}: {unknown('circumstance', circumstance, Why.names())}")
    texts = _texts(key, [value] if isinstance(value, str) else value, _LONGEST_PHRASE)
    return tuple(_phrase(at, phrase, fields_of(kind)) for at, phrase in texts)


def _phrase(at: str, phrase: str, known: list[str]) -> str:
    phrase = FIELD.sub(lambda found: f"{{{found[1].strip().lower()}}}", phrase)
    fields = FIELD.findall(phrase)
    if set("{}") & set(FIELD.sub("", phrase)):
        raise UserError(f"{at} has a brace without its partner: {echo(phrase)}.")
    if strays := [name for name in fields if name not in known]:
        raise UserError(f"{at} has {echo('{' + strays[0] + '}')}. {unknown('field', strays[0], known)}")
    if len(fields) > _MOST_FIELDS:
        raise UserError(f"{at} has more than the limit of {_MOST_FIELDS} fields.")
    return phrase if phrase.rstrip("\"'\u201d\u2019)")[-1:] in ".!?\u2026\u3002" else f"{phrase}."
