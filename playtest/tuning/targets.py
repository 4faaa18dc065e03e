"""The targets that tuning aims at, and when a measurement meets one."""

import math
from dataclasses import dataclass

from ...envs.core import UserError
from ..analysis.limits import Limits
from ..stats.intervals import Estimate


@dataclass(frozen=True)
class Reading(Estimate):
    """A metric's estimate with its standard error, which is 0 if every seed gave the same value."""

    error: float

    @property
    def estimate(self) -> Estimate:
        """The mean and the interval alone."""
        return Estimate(self.mean, self.low, self.high)


@dataclass(frozen=True)
class Target:
    """The bounds on one metric. An open end is infinite."""

    name: str
    low: float = -math.inf
    high: float = math.inf

    def holds(self, value: float) -> bool:
        """Whether a value is within the bounds."""
        return self.low <= value <= self.high

    def shortfall(self, value: float) -> float:
        """How far a value is outside the bounds."""
        return max(self.low - value, value - self.high, 0)

    def is_met(self, reading: Reading) -> bool:
        """Whether the whole interval is within the bounds, or every seed gave one value that is."""
        ends = (reading.low, reading.high) if reading.error else (reading.mean,)
        return all(end is not None and self.holds(end) for end in ends)

    def is_missed(self, reading: Reading) -> bool:
        """Whether the whole interval is past a bound, or every seed gave one value that is."""
        if not reading.error:
            return not self.holds(reading.mean)
        return reading.below(self.low) or reading.above(self.high)

    @property
    def aim(self) -> float:
        """The middle of the bounds, or the only one."""
        ends = [end for end in (self.low, self.high) if math.isfinite(end)]
        return sum(end / len(ends) for end in ends)


def targets_of(limits: Limits) -> list[Target]:
    """One target for each metric that the limits bound."""
    ends: dict[str, dict[str, float]] = {}
    for name, end, value in limits.bounds:
        if not math.isfinite(value):
            raise UserError(f"The {end} of {name} is {value}. Give a finite number, or leave it out.")
        ends.setdefault(name, {})["low" if end == "min" else "high"] = value
    if not ends:
        raise UserError('There is no target. Under [metrics], write "house.success_rate" = { min = 0.5 }.')
    return [Target(name, **own) for name, own in ends.items()]
