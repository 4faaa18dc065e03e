"""Markdown pages that link to each other. Whatever text goes in, names included, stays text."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, count
from typing import NamedTuple
from urllib.parse import quote

from ..history.names import capital

_MOST_LETTERS, _MOST_BYTES = 60, 160  # Of a file's name. Windows allows 260 letters for the whole path.
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)  # No file on Windows has such a name.
# Signs that every Markdown lets a backslash escape, and then those of HTML, GitHub and Obsidian.
_BACKSLASHED = r"[\\`*_{}\[\]#]|!\Z"
_AS_ENTITIES = r"[&<>|~$^@=]|%(?=%)|(?<=%)%|:(?=\S)|(?<=www)\."
_SIGNS = re.compile(rf"({_BACKSLASHED})|{_AS_ENTITIES}", re.IGNORECASE)
_UNSEEN = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")
_LIST_MARK = re.compile(r"\A(\d+(?=[.)])|(?=[-+]))")
_WORD_START, _LETTER = re.compile(r"(?<!\w)\S"), re.compile(r"\w")


class Link(NamedTuple):
    """A link to the page with this key. With no `label`, it shows the page's title."""

    key: Hashable
    label: str = ""


class Plain(NamedTuple):
    """Text in which nothing is a link."""

    text: str


# In a string, the names of things that have pages become links. A list is its parts in a row.
Text = str | Plain | Link | list["Text"]


def joined(parts: Iterable[Text], joint: str = ", ") -> list[Text]:
    """The parts with `joint` between them."""
    return [piece for part in parts for piece in (joint, part)][1:]


def escaped(text: str) -> str:
    """Markdown that shows a text as it is, on one line."""
    return _SIGNS.sub(
        lambda sign: f"\\{sign[0]}" if sign[1] else f"&#{ord(sign[0])};", _UNSEEN.sub(" ", text)
    )


def file_stem(title: str) -> str:
    """As much of a title as can name a file on any system, and be linked to from Obsidian."""
    letters = unicodedata.normalize("NFKC", title).replace("\u2019", "'")
    kept = "".join(one if unicodedata.category(one)[0] in "LMN" or one in "'-()" else " " for one in letters)
    stem = re.sub(r"(?i)\Athe ", "", " ".join(kept.split())).lstrip("- ")
    return unicodedata.normalize(
        "NFC", stem[:_MOST_LETTERS].encode()[:_MOST_BYTES].decode(errors="ignore")
    ).strip()


class Site:
    """The pages that there will be: their paths and titles, and the names that link to them."""

    def __init__(self) -> None:
        self.paths: dict[Hashable, str] = {}
        self.titles: dict[Hashable, str] = {}
        self._stems: set[str] = set()
        self._targets: dict[str, Hashable | None] = {}
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)  # Of the names, by their first letter.
        self._split: dict[str, list[tuple[str, Hashable | None]]] = {}

    def add(self, key: Hashable, folder: str, title: str, kind: str = "page", suffix: str = ".md") -> None:
        """Plan a file. Its name is like no other in any folder, whatever the case or the form of its letters.

        `kind`, such as "ship", tells it apart from another of the same title.
        """
        stem = file_stem(title) or capital(kind)
        for name in chain([stem, f"{stem} ({kind})"], (f"{stem} ({kind} {number})" for number in count(2))):
            folded = unicodedata.normalize("NFKD", name).upper().casefold() + suffix
            if folded not in self._stems and not _DEVICES.fullmatch(name):
                self._stems.add(folded)
                self.paths[key], self.titles[key] = posixpath.join(folder, name + suffix), title
                return

    def name(self, name: str, key: Hashable | None) -> None:
        """Have a name link to a page, or with `None` to none. A name that two pages share links to none."""
        for form in {name, capital(name)}:
            self._targets[form] = key if self._targets.get(form, key) == key else None
            self._lengths[form[0]].add(len(form))

    def split(self, text: str) -> list[tuple[str, Hashable | None]]:
        """A text in pieces, each with the page that it names, if any. The longest name comes first."""
        if text not in self._split:
            self._split[text] = list(self._pieces(text))
        return self._split[text]

    def _pieces(self, text: str) -> Iterator[tuple[str, Hashable | None]]:
        done = 0
        for start in (found.start() for found in _WORD_START.finditer(text)):
            for length in sorted(self._lengths.get(text[start], ()) if start >= done else (), reverse=True):
                name = text[start : start + length]
                if name in self._targets and not _LETTER.match(text, start + length):
                    yield from ((text[done:start], None), (name, self._targets[name]))
                    done = start + len(name)
                    break
        yield text[done:], None

    def mentioned(self, text: str) -> set[Hashable]:
        """The keys of the pages that a text names."""
        return {key for _, key in self.split(text) if key is not None}


class Page:
    """One page as it is written. A part that would be empty is left out, with its heading."""

    def __init__(self, site: Site, key: Hashable, *menu: Hashable) -> None:
        self.site, self.key, self.path = site, key, site.paths[key]
        self._blocks = [f"# {escaped(capital(site.titles[key]))}"]
        self._heading = ""
        self.paragraph(joined((Link(other) for other in menu if other != key), " \u00b7 "))

    def __str__(self) -> str:
        return "\n\n".join(self._blocks) + "\n"

    def _address(self, key: Hashable) -> str:
        return quote(posixpath.relpath(f"/{self.site.paths[key]}", posixpath.dirname(f"/{self.path}")))

    def _inline(self, text: Text, linked: set[Hashable]) -> str:
        """A text as Markdown. Of the names in it, only the first for each page that is not `linked` links."""
        if isinstance(text, list):
            return "".join(self._inline(part, linked) for part in text)
        if isinstance(text, Plain):
            return escaped(text.text)
        if isinstance(text, Link):
            linked.add(text.key)
            label = escaped(text.label or self.site.titles[text.key])
            return label if text.key == self.key else f"[{label}]({self._address(text.key)})"
        pieces, plain = [], ""
        for piece, key in self.site.split(text):
            if key is None or key in linked:
                plain += piece
            else:
                pieces += [escaped(plain), self._inline(Link(key, piece), linked)]
                plain = ""
        return "".join(pieces) + escaped(plain)

    def _line(self, text: Text) -> str:
        return _LIST_MARK.sub(r"\1\\", self._inline(text, {self.key}).strip())

    def _add(self, block: str) -> None:
        if block:
            self._blocks += filter(None, (self._heading, block))
            self._heading = ""

    def heading(self, text: str) -> None:
        """Begin a section."""
        self._heading = f"## {self._line(text)}"

    def paragraph(self, text: Text) -> None:
        """Add a paragraph."""
        self._add(self._line(text))

    def items(self, items: Iterable[Text]) -> None:
        """Add a list."""
        self._add("\n".join(f"- {self._line(item)}" for item in items))

    def labelled(self, items: Iterable[tuple[str, Text]]) -> None:
        """Add a list in which each item has a label in bold. Empty items are left out."""
        lines = (f"- **{escaped(label).strip()}:** {self._line(text)}" for label, text in items if text)
        self._add("\n".join(lines))

    def facts(self, facts: Mapping[str, Text]) -> None:
        """Add a list of the facts that are not empty."""
        self.labelled(facts.items())

    def table(self, heads: Sequence[Text], rows: Iterable[Sequence[Text]]) -> None:
        """Add a table."""
        head, *lines = (
            f"| {' | '.join(self._inline(cell, {self.key}) for cell in row)} |" for row in (heads, *rows)
        )
        self._add("\n".join([head, f"|{' --- |' * len(heads)}", *lines]) if lines else "")

    def picture(self, key: Hashable, description: str) -> None:
        """Show a picture that the site has."""
        self._add(f"![{escaped(description)}]({self._address(key)})")
