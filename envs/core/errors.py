"""The one error for a user's mistake, and the wording that its messages share."""

import difflib
import re
import reprlib
import sysconfig
import traceback
from collections.abc import Iterable
from importlib.util import find_spec
from numbers import Integral

import numpy as np
from gymnasium.error import ResetNeeded

_LONGEST_ECHO = 80  # Letters of one value that a message repeats.
_LONGEST_WORD, _LONGEST_MESSAGE = 240, 1500  # A word may be a path.
_PACKAGE = __name__.partition(".")[0]
LIBRARIES = ("<frozen ", *{sysconfig.get_path(part) for part in ("stdlib", "purelib", "platlib")})
"""How the names of the files of Python and of installed packages begin."""


class UserError(ValueError):
    """The error for bad input. Its message names the cause, and a command prints it with no traceback."""

    def __str__(self) -> str:
        return brief(super().__str__())


class RuleError(UserError):
    """A mistake in a game's rule. Its message has the file, the line and what to do."""


class MissingExtra(UserError, ImportError):
    """A feature's optional packages are not installed."""


class _Echo(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        """Python refuses to write out a number with thousands of digits."""
        return super().repr_int(x, level) if x.bit_length() < 1000 else "a number with hundreds of digits"


def need_reset(begun: bool) -> None:
    """Raise Gymnasium's `ResetNeeded` unless a game has begun."""
    if not begun:
        raise ResetNeeded("There is no game yet. Call reset() first.")


def echo(value: object) -> str:
    """A short `repr` of what a user gave, for a message. It is quick however large the value is."""
    writer = _Echo()
    writer.maxlevel, writer.maxstring, writer.maxother = 3, _LONGEST_ECHO, _LONGEST_ECHO
    return _cut(writer.repr(value), _LONGEST_ECHO)


def brief(message: str) -> str:
    """A message without the middle of any very long word, or of the whole if it is still very long."""
    words = re.sub(r"\S+", lambda word: _cut(word[0], _LONGEST_WORD), _cut(message, 10 * _LONGEST_MESSAGE))
    return _cut(words, _LONGEST_MESSAGE)


def _cut(text: str, most: int) -> str:
    end = (most - len("...")) // 2
    return text if len(text) <= most else f"{text[:end]}...{text[-end:]}"


def place_of(error: BaseException) -> str:
    """The last place in the user's own code that an exception passed, as ` (FILE, line N)`, or `""`."""
    places = [
        f" ({frame.f_code.co_filename}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not str(frame.f_globals.get("__name__")).startswith(f"{_PACKAGE}.")
        and not frame.f_code.co_filename.startswith(LIBRARIES)
    ]
    return "".join(places[-1:])


def require_extra(extra: str, *packages: str) -> None:
    """Raise an error that says what to install, unless each of `packages` can be imported."""
    if not all(find_spec(package.replace("-", "_")) for package in packages):
        raise MissingExtra(
            f"This needs the {extra} extra. Run `pip install '.[{extra}]'` in a checkout of Freebooter, "
            f"or `pip install {' '.join(packages)}`."
        )


def unknown(what: str, name: object, known: Iterable[str]) -> UserError:
    """The error for a `name` of some `what` that is not among the `known`. It suggests the nearest one."""
    names = list(known)
    written = name[:_LONGEST_ECHO] if isinstance(name, str) else echo(name)
    nearest = difflib.get_close_matches(written.lower(), names, n=1, cutoff=0.5)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    choices = f" Choose from: {', '.join(names)}." if 0 < len(names) <= 20 else ""
    return UserError(f"Unknown {what} {echo(name)}.{hint}{choices}")


def whole_number(what: str, value: object, low: int, high: int) -> int:
    """`value` as an int from `low` to `high`, or an error that states that range."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise UserError(f"{what} must be a whole number from {low} to {high:,}, not {echo(value)}.")
    return int(value)


def true_or_false(what: str, value: object) -> bool:
    """`value` as a bool, or an error. Python alone would take a text such as `"false"` for true."""
    if not isinstance(value, Integral | np.bool_) or value not in (0, 1):
        raise UserError(f"{what} must be True or False, not {echo(value)}.")
    return bool(value)
