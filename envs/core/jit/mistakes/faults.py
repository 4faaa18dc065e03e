"""Mistakes that show only in play, as compiled code reports them."""

from typing import Any

import numpy as np

from ...errors import RuleError
from .places import marked, mistake

MOST_ROUNDS = 10_000_000
"""How often one `while` loop of a checked rule may go round."""
NUMBERS = np.zeros((256, 2), np.int64)
"""Where a failed check leaves an index and a size. Checks use different rows, since threads fail at once."""

OUT_OF_RANGE = "Index {index} is out of range: {name} has {size} {items}, numbered from 0."
NO_SEAT = "{name} was given seat {index}, and there is no such seat."
ENDLESS_LOOP = (
    f"This loop went round {MOST_ROUNDS:,} times, so it seems never to end. "
    "If it does end, give the Game checks=False."
)
NO_RESULT = "The rule ends here without a result. It must return {name} on every path."
RAISED = "{name}"
NO_LEGAL_ACTION = "A seat has a decision, and no legal action. Set at least one item of the mask to True."
NOBODY_DECIDES = (
    "No seat has had a decision for {name:,} steps, and the game has not ended. "
    "Give a seat the turn, or call end_seat for every seat."
)


class PlayError(RuleError):
    """A rule's mistake that showed in play. Compiled code can give an error only constants.

    Args:
        rule: The rule's `mark_of`.
        offset: How many lines into the rule it is.
        words: One of this module's sentences.
        name: What that sentence is about.
        items: For an index, the word for what it counts.
        row: For an index, its row of `NUMBERS`.
    """

    def __init__(
        self, rule: str, offset: int, words: str, name: Any = "", items: str = "", row: int = 0
    ) -> None:
        index, size = NUMBERS[row].tolist()
        function, words = marked(rule), words.format(name=name, items=items, index=index, size=size)
        super().__init__(*mistake(function, function.__code__.co_firstlineno + offset, words).args)

    def __reduce__(self) -> tuple[Any, ...]:
        return RuleError, self.args


def raised(kind: type[BaseException], arguments: tuple[Any, ...]) -> str:
    """A sentence for one of Python's own errors, which a rule's `raise` or an operation in it gives."""
    words = " ".join(map(str, arguments))
    if kind is ZeroDivisionError:
        return "This divides by zero."
    if kind is TypeError and words.endswith("got None"):
        return "A value here is None. A rule that gives a result must return one on every path."
    return f"{kind.__name__}: {words}" if words else kind.__name__
