"""Checks on what a user hands to an env after making it: reset options and assigned attributes."""

from collections.abc import Callable, Mapping
from numbers import Integral
from typing import Any

from ..chance import MAX_SEED
from ..errors import UserError, unknown, whole_number

RESET_OPTIONS = ("config", "levels", "streams")


def check_options(options: Any, known: tuple[str, ...] = RESET_OPTIONS) -> Mapping[str, Any]:
    """A reset's options as a mapping, or an error that names the first unknown one."""
    if options is None:
        return {}
    if not isinstance(options, Mapping):
        raise UserError(f"A reset's options are a dict, not a {type(options).__name__}.")
    for name in options:
        if name not in known:
            raise unknown("reset option", name, known)
    return options


def step_limit(name: str, value: Any) -> int | None:
    """A checked limit on an episode's steps. `None` is no limit, and so is -1, as in `gymnasium.make`."""
    if value is None or (isinstance(value, Integral) and value == -1):
        return None
    return whole_number(name, value, 1, MAX_SEED)


def store(env: Any, name: str, value: Any) -> None:
    """Set an attribute past its guard, as only the env itself may."""
    # A new dict, since the one that `vars` exposes makes Python slower at every attribute of the env.
    env.__dict__ = {**vars(env), name: value}


# These two have no `__get__`, so reading such an attribute is a plain look-up in the env's own dict.
class _Attribute:
    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name


class _Checked(_Attribute):
    def __init__(self, check: Callable[[str, Any], Any]) -> None:
        self._check = check

    def __set__(self, env: Any, value: Any) -> None:
        store(env, self._name, self._check(self._name, value))


class _Fixed(_Attribute):
    def __init__(self, advice: str) -> None:
        self._advice = advice

    def __set__(self, env: Any, value: Any) -> None:
        if self._name in vars(env):
            raise UserError(f"An env's {self._name} cannot be assigned. {self._advice}")
        store(env, self._name, value)


def checked(check: Callable[[str, Any], Any]) -> Any:
    """An attribute whose every value passes through `check(name, value)`."""
    return _Checked(check)


def fixed(advice: str = "Make a new env.") -> Any:
    """An attribute that the env sets once. Assigning it would change nothing, so that is refused."""
    return _Fixed(advice)


def absent(name: str, advice: str) -> Any:
    """An attribute that only other kinds of env have. Assigning it would change nothing, so it is refused."""

    def refuse(env: Any, value: Any) -> None:
        raise UserError(f"This env's {name} cannot be assigned. {advice}")

    return property(fset=refuse)
