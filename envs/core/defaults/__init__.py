"""The parts that a `Game` gets where it declares none. docs/reference/game-contract.md lists them."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from weakref import WeakSet

from ..errors import UserError
from ..records import dtype_of
from . import rules, showing
from .fields import TO_MOVE, state_fields
from .observing import derive_observation
from .resampling import derive_resample

DERIVED: Any = None
"""The default of a part of `Game` that is worked out from its other parts."""

_derived: WeakSet[Any] = WeakSet()


def is_derived(part: Any) -> bool:
    """Whether a game's rule, function or record class was worked out for it, and not written by its maker."""
    return part in _derived


def missing_parts(game: Any) -> Iterator[tuple[str, Any]]:
    """The name and the value of each part that a `Game` leaves to be worked out.

    What was derived for another game counts as left out, so `dataclasses.replace(game, hidden=...)` gives a
    game whose observation keeps the new secrets.
    """

    def lacks(*names: str) -> bool:
        left_out = [getattr(game, name) is DERIVED or is_derived(getattr(game, name)) for name in names]
        if any(left_out) and not all(left_out):
            raise UserError(f"A game gives both {' and '.join(names)}, or neither.")
        return all(left_out)

    module = sys.modules.get(game.step.__module__)
    if game.name is DERIVED:
        file = Path(getattr(module, "__file__", None) or "game")
        yield "name", re.sub(r"\W", "_", file.parent.name if file.stem == "__init__" else file.stem).lower()
    if game.description is DERIVED:
        yield "description", (getattr(module, "__doc__", None) or "").strip().partition("\n")[0].rstrip(".")
    if game.fallbacks is DERIVED:
        yield "fallbacks", tuple(a for a in range(len(game.actions)) if a not in game.resignations)

    parts: dict[str, Any] = {}
    if lacks("decides"):
        takes_turns = TO_MOVE in (dtype_of(game.state).names or ())
        parts["decides"] = rules.is_to_move if takes_turns else rules.always_decides
    if lacks("summary", "summarise"):
        parts["summary"], parts["summarise"] = rules.Summary, rules.summarise
    if lacks("observation", "observe"):
        parts["observation"], parts["observe"] = derive_observation(state_fields(game), game.most_seats)
    if lacks("resample"):
        parts["resample"] = derive_resample(state_fields(game))
    elif any(hidden.drawn_from for hidden in game.hidden):
        raise UserError("A game with its own resample has no use for Hidden(drawn_from=...). Drop one.")
    if lacks("view"):
        parts["view"] = showing.public_view(state_fields(game))
    if lacks("tell"):
        parts["tell"] = showing.plain_telling(game.events, game.seat_name)
    if lacks("text"):
        parts["text"] = showing.text
    if lacks("picture"):
        parts["picture"] = showing.picture_of(parts.get("text", game.text))
    _derived.update(parts.values())
    yield from parts.items()
