"""What every finding is made of: a sentence, the numbers in it, and the episode that shows it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..reporting.report import Figure
from ..running.playing import OFFERED
from ..stats.intervals import Estimate
from .content import Item
from .evidence import Evidence
from .study import Played, Study


class Figures(list[Figure]):
    """The numbers of one finding. Its sentence gets each from `add`, so the report's table has them all."""

    def add(self, name: str, value: Estimate | float, form: str) -> str:
        """Note a number, and return it as text in a format such as `+.3f`."""
        estimate = value if isinstance(value, Estimate) else Estimate(value, None, None)
        self.append(Figure(name, estimate, estimate.text(form)))
        return self[-1].text


@dataclass(frozen=True)
class Claim:
    """A finding whose replay is not recorded yet. `Finding` describes the fields."""

    kind: str
    subject: str
    text: str
    agents: list[str]
    evidence: Evidence
    figures: Sequence[Figure] = field(default_factory=list)


def names_of(played: Sequence[Played]) -> list[str]:
    """The agents' names."""
    return [own.entrant.name for own in played]


def typical(played: Played) -> Evidence:
    """The episode with the median score."""
    seat, results = played.first
    return Evidence(
        played.entrant, int(results.seeds[np.argsort(results.scores[:, seat])[len(results.seeds) // 2]]), seat
    )


def offering(played: Played, index: int, item: Item, column: int = OFFERED) -> Evidence:
    """The first episode in which an item, which is at `index` in `items_of`, is offered or chosen."""
    seat, results = min(played.by_seat.items(), key=lambda pair: pair[1].usage.example[index, column])
    return Evidence(played.entrant, int(results.usage.example[index, column]), seat, moment=item.actions)


def forcing(evidence: Evidence, item: Item) -> Evidence:
    """The same episode, with an item's actions taken at every chance."""
    return replace(evidence, only=item.actions, moment=item.actions, condition=f"{item.full_name} forced")


def banning(study: Study, evidence: Evidence, item: Item) -> Evidence:
    """The same episode, with an item banned."""
    return replace(
        evidence, moment=item.actions, condition=f"{item.full_name} banned", **study.without(item) or {}
    )
