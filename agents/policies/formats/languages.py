"""The languages of exported source, and how users' names are written in each so that they stay text."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ....envs.core import UserError
from ....envs.core.errors import echo

_LONGEST = 100  # Letters of an identifier, before any number that tells it from another.


def _words(name: str) -> list[str]:
    """The runs of ASCII letters and digits in a name, in lower case and without their accents."""
    plain = unicodedata.normalize("NFKD", name)
    plain = "".join(letter for letter in plain if not unicodedata.combining(letter))
    return re.findall("[a-z0-9]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", plain).lower()[:_LONGEST])


def stem_of(name: str) -> str:
    """What files and identifiers are named after: the words of `name` in snake case, a letter first."""
    if not isinstance(name, str) or not name.strip():
        raise UserError(f"A name is some text, not {echo(name)}.")
    words = _words(name)
    return "_".join(words if words and words[0][0].isalpha() else ["game", *words])


def pascal(stem: str) -> str:
    """`ship_sail` as `ShipSail`. An underscore between digits stays, or `1_12` would be `11_2`."""
    return re.sub(r"(?<!\d)_|_(?!\d)", "", "_".join(word.capitalize() for word in stem.split("_")))


def remark(text: str) -> str:
    """Text for the end of a line comment. It has no line break, and no backslash can end the line."""
    line = " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
    return line if line.endswith(".") else f"{line}."


def _c_string(text: str) -> str:
    """A literal with octal escapes of UTF-8, also for `?`, which could begin a trigraph."""
    content = text.encode(errors="replace")
    letters = (chr(byte) if 32 <= byte < 127 and byte not in b'"\\?' else f"\\{byte:03o}" for byte in content)
    return f'"{"".join(letters)}"'


def _json_string(text: str) -> str:
    """A literal as JSON writes it, which C#, GDScript and JavaScript all read."""
    letters = (json.dumps(letter, ensure_ascii=not letter.isprintable())[1:-1] for letter in text)
    return f'"{"".join(letters)}"'


@dataclass(frozen=True)
class Language:
    """A language that a policy can be written in.

    Attributes:
        name: Its name in `--to`, and that of its template.
        suffix: How its files end.
        comment: A line comment, with `{}` for the words.
        string: Writes text as a string literal.
        float_suffix: What makes a literal a 32-bit float.
        has_pascal_case: Whether files and enum members are named `LikeThis`.
        reserved: What an enum member may not be called.
    """

    name: str
    suffix: str
    comment: str = "// {}"
    string: Callable[[str], str] = _json_string
    float_suffix: str = ""
    has_pascal_case: bool = False
    reserved: tuple[str, ...] = ()

    def file_name(self, stem: str) -> str:
        """The name of the source file."""
        return (pascal(f"{stem}_policy") if self.has_pascal_case else f"{stem}_policy") + self.suffix

    def number(self, value: float) -> str:
        """A literal with the nine digits that give the same 32-bit float back."""
        digits = f"{value:.9g}"
        return f"{digits}{'' if '.' in digits or 'e' in digits else '.0'}{self.float_suffix}"

    def members(self, kind: str, names: Iterable[str]) -> list[str]:
        """A distinct enum member for each name of some `kind` of thing, such as `action`.

        The kind is put before one that is reserved or starts with no letter, and stands with its number for
        a name that has no Latin letters. The second of two that would be the same ends in `_2`.
        """
        spell, wanted = pascal if self.has_pascal_case else str.upper, []
        for place, name in enumerate(names):
            stem = "_".join(_words(name)) or str(place)
            is_free = stem[0].isalpha() and spell(stem) not in self.reserved
            wanted.append(spell(stem if is_free else f"{kind}_{stem}"))
        taken, members = set(wanted), {}
        for first in wanted:
            member, count = first, 1
            while member in members or (count > 1 and member in taken):
                count += 1
                member = f"{first}_{count}"
            members[member] = None
        return list(members)


LANGUAGES = {
    language.name: language
    for language in (
        Language("c", ".h", string=_c_string, float_suffix="f"),
        Language("csharp", ".cs", float_suffix="f", has_pascal_case=True),
        Language("gdscript", ".gd", comment="# {}", reserved=("PI", "TAU", "INF", "NAN", "AABB", "RID")),
        Language("js", ".mjs"),
    )
}
