"""A captain's tastes, and the prices in credits that all its parts put on things."""

from typing import NamedTuple

from ...core import rule
from ..config import Rules
from ..kinds import FULL, MAX_HULL
from ..observation import Status


class Style(NamedTuple):
    """A captain's tastes, which make one bot a merchant and another a hunter."""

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
    """The credits that a day must bring for the run to reach its target."""
    return config.run.target / config.run.days


@rule
def hull_worth(status: Status, config: Rules) -> float:
    """The credits that a point of hull is worth: its repair, and more as the hull runs low."""
    return config.station.repair_price + day_worth(config) * 2 * (1 - status.hull / MAX_HULL) ** 2


@rule
def spirit_worth(spirit: float, config: Rules) -> float:
    """The credits that a point of morale or sanity is worth, which grow as it runs low."""
    return day_worth(config) * 0.25 * (1.1 - spirit / FULL)


@rule
def investing(status: Status, style: Style, config: Rules) -> bool:
    """Whether enough days are left for upgrades and skill to pay."""
    return status.days_left >= style.invests_until * config.run.days
