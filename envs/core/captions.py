"""What a game adds so that each step of a replay reads in its own words. All of it is plain Python."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

_SHARED = ("game", "seed", "step", "last_actions", "log")  # The keys of every view that are no results.


def _leaves(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _leaves(f"{name}.{key}", inner)
    elif isinstance(value, list | tuple):
        for index, inner in enumerate(value):
            yield from _leaves(f"{name}[{index}]", inner)
    else:
        yield name, value


def _every_value(view: Any, seat: int) -> dict[str, Any]:
    """Each value in the view by its path, such as `divers[0].depth`."""
    own = (pair for key, value in view.items() if key not in _SHARED for pair in _leaves(key, value))
    return {name.removeprefix("fields."): value for name, value in own}


def _no_name(view: Any, seat: int) -> str:
    return ""


def _no_words(view: Any, seat: int) -> dict[str, str]:
    return {}


@dataclass(frozen=True, kw_only=True)
class Captions:
    """The words in which `freebooter watch` tells a step. A part that is left out has a plain default.

    Each part reads only a view, so it also serves replays that were saved before it was written.

    Attributes:
        seat: `seat(view, seat)` is the seat's name in the game, such as `Ship A`.
        actions: `actions(view, seat)` has words for the actions whose names do not say enough at this
            moment, as in `{"jump_2": "jump to Sable"}`.
        readings: `readings(view, seat)` has the values that matter to the seat, by name. A page shows those
            that a step changed. By default they are all of the view's.
    """

    seat: Callable[[Any, int], str] = _no_name
    actions: Callable[[Any, int], Mapping[str, str]] = _no_words
    readings: Callable[[Any, int], Mapping[str, Any]] = _every_value
