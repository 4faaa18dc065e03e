"""A captain's tastes, and the prices in credits that all its parts put on things."""

from typing import NamedTuple

from ...core import rule
from ..config import Rules
from ..kinds import FULL, MAX_HULL
from ..observation import Status


class Style(NamedTuple):
    trading: float  # Weight of the profit on spice. At 0 it buys none.
    fight_worth: float  # Credits that it expects of a fight, with a whole hull.
    boon_worth: float  # Credits that it expects of a boon.
    caution: float  # Hull that it wants to have left after a fight.
    field: float  # The weakest warp field that it jumps with, if waiting would help.
    munitions: int  # What it keeps in stock.
    collects: bool  # Whether it buys relics to sell elsewhere.
    invests_until: float  # Share of the days that must be left for it to buy upgrades and skill.
    levels: tuple[int, int, int, int, int, int, int, int, int, int]  # That it wants of each Upgrade.
    skills: tuple[int, int, int, int, int, int]  # That it wants in each Role.


@rule
def day_worth(config: Rules) -> float:
    return config.run.target / config.run.days


@rule
def hull_worth(status: Status, config: Rules) -> float:
    """A point is dearer than its repair as the hull runs low."""
    return config.station.repair_price + day_worth(config) * 2 * (1 - status.hull / MAX_HULL) ** 2


@rule
def spirit_worth(spirit: float, config: Rules) -> float:
    """A point of morale or sanity, which matters more as it runs low."""
    return day_worth(config) * 0.25 * (1.1 - spirit / FULL)


@rule
def investing(status: Status, style: Style, config: Rules) -> bool:
    return status.days_left >= style.invests_until * config.run.days
