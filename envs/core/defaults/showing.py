"""The default view, text, picture and telling: the state's fields by name, less the secrets."""

import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ..events import NOBODY, Event
from ..records import Kind
from ..screens import WIDTH, heading, spaced
from .fields import CLOCK, Field

SECRET = "?"
_IN_HEADING = ("game", "seed", "step", "log")  # Of the keys that every view has.
_WIDTH, _HEIGHT, _MARGIN, _LINE_HEIGHT = 640, 400, 16, 22  # Pixels.
_CARD_LINES = 16


def public_view(fields: Sequence[Field]) -> Callable[[Any, Any], dict[str, Any]]:
    """The function `view` that has each field by its path. A place that any seat cannot see is `SECRET`."""
    shown = [field for field in fields if (field.is_own or field.path == CLOCK) and not field.never_seen]
    # A secret that is not drawn by chance may be a player's choice, which the last actions would tell.
    sealed = any(cover.hidden.drawn_from is None for field in fields for cover in field.covers)

    def view(state: Any, config: Any) -> dict[str, Any]:
        values = {field.path.removeprefix("episode."): _public(field, state, config) for field in shown}
        return {"fields": values} | ({"last_actions": [None] * config.seats} if sealed else {})

    return view


def _public(field: Field, state: Any, config: Any) -> Any:
    values = state
    for part in field.parts:
        values = values[part.name]
    cells = np.empty(field.shape, object)
    for place in np.ndindex(field.shape):
        cells[place] = _plain(field.kind, np.asarray(values)[place])
    for hidden, indices in field.covers:
        for seat in range(config.seats):
            cells[hidden.where(state, seat, field.shape[:indices])] = SECRET
    return (cells[: config.seats] if field.per_seat else cells).tolist()


def _plain(kind: type, value: Any) -> Any:
    return _name(kind, value) if issubclass(kind, Kind) else kind(value)


def _name(kind: type[Kind], value: int) -> str:
    return kind.name_of(value) if value in tuple(kind) else str(value)


def text(view: Mapping[str, Any]) -> str:
    """Any view as text: a line for each of its values, and then the latest events."""
    rest = {key: value for key, value in view.items() if key not in (*_IN_HEADING, "fields")}
    values = {**view.get("fields", {}), **rest}
    lines = [heading(f"{view['game']}, seed {view['seed']}, step {view['step']}")]
    lines += [line for name, value in values.items() for line in _lines(spaced(name), value)]
    return "\n".join([*lines, *view["log"]]) + "\n"


def _lines(name: str, value: Any) -> Iterator[str]:
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _lines(f"{name}.{spaced(str(key))}", inner)
    elif isinstance(value, list) and any(isinstance(item, list | Mapping) for item in value):
        for index, inner in enumerate(value):
            yield from _lines(f"{name}[{index}]", inner)
    else:
        line = f"{name}: {'  '.join(map(_word, value if isinstance(value, list) else [value]))}"
        yield from textwrap.wrap(line, WIDTH, subsequent_indent="    ")


def _word(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def picture_of(text: Callable[[Any], str]) -> Callable[[Any], np.ndarray]:
    """The `picture` that draws a game's text. All have one size, so a long text is set smaller."""
    from ..canvas import GOLD, TEXT, Canvas, Drawn  # It imports the contract, and Pillow.
    from ..canvas.sheet import CARD_WIDTH, card, wrapped

    def draw(view: Any) -> Canvas:
        title, *lines = text(view).splitlines() or [""]
        canvas = Canvas(_WIDTH, _HEIGHT)
        canvas.text((_MARGIN, _MARGIN + _LINE_HEIGHT / 2), title.strip("- "), 16, GOLD)
        room = _HEIGHT - 3 * _MARGIN - _LINE_HEIGHT
        spacing = min(_LINE_HEIGHT, room / max(len(lines), 1))
        for number, line in enumerate(lines):
            top = 2 * _MARGIN + _LINE_HEIGHT + spacing * (number + 0.5)
            canvas.text((_MARGIN, top), line, max(round(spacing * 0.7), 1), TEXT)
        return canvas

    def lines_card(lines: Sequence[str]) -> Canvas:
        canvas, _ = card(_LINE_HEIGHT * len(lines))
        for number, line in enumerate(lines):
            canvas.text((2, _LINE_HEIGHT * (number + 0.5)), line, 14, TEXT)
        return canvas

    def narrow(view: Any) -> list[Canvas]:
        title, *rest = text(view).splitlines() or [""]
        whole = title.strip("- "), *rest
        lines = [part for line in whole for part in wrapped(line, 14, CARD_WIDTH - 4, 100)]
        return [lines_card(lines[top : top + _CARD_LINES]) for top in range(0, len(lines), _CARD_LINES)]

    return Drawn(draw, narrow=narrow)


def plain_telling(kinds: type[Kind], seat_name: str) -> Callable[[Event, Any, Any], str]:
    """The function `tell` that names an event's seat and kind, with its amount."""

    def tell(event: Event, state: Any, config: Any) -> str:
        who = "" if event.who == NOBODY else f"{seat_name} {event.who} "
        amount = f" {event.amount:g}" if event.amount else ""
        sentence = f"{who}{spaced(_name(kinds, event.kind))}{amount}."
        return sentence[0].upper() + sentence[1:]

    return tell
