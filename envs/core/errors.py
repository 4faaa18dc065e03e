"""The one error for a user's mistake, and the wording that its messages share."""

import difflib
from collections.abc import Iterable
from importlib.util import find_spec
from numbers import Integral


class UserError(ValueError):
    """Bad input. The message names the cause, and the command line prints it with no traceback."""


class MissingExtra(UserError, ImportError):
    """A feature's optional packages are not installed."""


def require_extra(extra: str, *packages: str) -> None:
    """Say what to install, unless each of `packages` can be imported."""
    if not all(find_spec(package.replace("-", "_")) for package in packages):
        raise MissingExtra(
            f"This needs the {extra} extra. Run `pip install '.[{extra}]'` in a checkout of Freebooter, "
            f"or `pip install {' '.join(packages)}`."
        )


def unknown(what: str, name: object, known: Iterable[str]) -> UserError:
    """The error for a name that does not exist, with the nearest one that does."""
    names = list(known)
    nearest = difflib.get_close_matches(str(name).lower(), names, n=1, cutoff=0.5)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    choices = f" Choose from: {', '.join(names)}." if 0 < len(names) <= 20 else ""
    return UserError(f"Unknown {what} {name!r}.{hint}{choices}")


def whole_number(what: str, value: object, low: int, high: int) -> int:
    """`value` as an int from `low` to `high`, or an error that states that range."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise UserError(f"{what} must be a whole number from {low} to {high:,}, not {value!r}.")
    return int(value)
