"""What `balance` gives: the change, and each target before and after it."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from ..stats.intervals import Estimate

Outcome = Literal["met", "unchanged", "conflict", "out_of_time"]


@dataclass(frozen=True)
class TargetReport:
    """One target, and its metric under the old rules and the new.

    Attributes:
        name: The metric.
        min: Its lower bound, if it has one.
        max: Its upper bound.
        before: Its estimate under the rules that tuning started from.
        after: Its estimate under the tuned rules, or the nearest.
        status: `met`, `missed`, or `unclear` if the interval lies across a bound.
    """

    name: str
    min: float | None
    max: float | None
    before: Estimate
    after: Estimate
    status: Literal["met", "missed", "unclear"]

    @property
    def wanted(self) -> str:
        """The bounds in words."""
        if self.min is not None and self.max is not None:
            return f"{self.min:g} to {self.max:g}"
        return f"at most {self.max:g}" if self.min is None else f"at least {self.min:g}"

    def rules_out(self, estimate: Estimate) -> bool:
        """Compare an estimate with the bounds.

        Args:
            estimate: Of this metric.

        Returns:
            Whether its mean is outside them.
        """
        too_low = self.min is not None and estimate.mean < self.min
        return too_low or (self.max is not None and estimate.mean > self.max)


@dataclass(frozen=True)
class SettingReport:
    """One setting that was free to move, and what it does to each target's metric.

    Attributes:
        key: The setting.
        low: The least value that it could move to.
        high: The greatest.
        before: Its value in the rules that tuning started from.
        after: Its tuned value.
        at_low: The metrics under the old rules with this setting alone at `low`. Empty if not measured.
        at_high: The same at `high`.
        put_back: The metrics under the tuned rules with this setting alone put back. Empty if not measured.
    """

    key: str
    low: float
    high: float
    before: float
    after: float
    at_low: dict[str, Estimate]
    at_high: dict[str, Estimate]
    put_back: dict[str, Estimate]


@dataclass(frozen=True)
class Balance:
    """What `balance` returns.

    Attributes:
        game: The game's name.
        outcome: `met` if a change meets every target on fresh seeds, and `unchanged` if none was needed.
            With `conflict` or `out_of_time`, the change is only the nearest that was found.
        changes: The new value of each setting that moved.
        distance: The change's size: for each such setting, 0.1 plus its move as a share of its range.
        targets: Each target, before and after.
        settings: Each setting that was free to move.
        conflicts: Sets of targets that no candidate met together.
        config: The whole of the tuned rules, which any function takes as its `config`.
        is_finished: Whether the search ended before its time did. If not, it can be resumed.
        seed: The first seed that candidates were compared on.
        after_seed: The first seed of the `after` figures.
        after_episodes: Their episodes for each agent.
        is_fresh: Whether those seeds had no part in choosing the change.
        candidates: How many sets of rules were played.
        refused: How many the config or the game refused.
        refusal: The reason for the first of those.
        episodes: All that this call played.
        seconds: The time that it took.
        illegal_actions: How many each agent chose, for those that chose any.
        cut_off: How many episodes the step limit ended.
    """

    game: str
    outcome: Outcome
    changes: dict[str, float]
    distance: float
    targets: list[TargetReport]
    settings: list[SettingReport]
    conflicts: list[list[str]]
    config: dict[str, Any]
    is_finished: bool
    seed: int
    after_seed: int
    after_episodes: int
    is_fresh: bool
    candidates: int
    refused: int
    refusal: str | None
    episodes: int
    seconds: float
    illegal_actions: dict[str, int]
    cut_off: int

    @property
    def met(self) -> bool:
        """Whether `config` meets every target."""
        return self.outcome in ("met", "unchanged")

    def needed_for(self, setting: SettingReport) -> list[str]:
        """Say why a setting moved.

        Args:
            setting: One of `settings`.

        Returns:
            The targets that the tuned rules meet, and miss once that setting is put back.
        """
        met = [target for target in self.targets if setting.put_back and target.status == "met"]
        return [target.name for target in met if target.rules_out(setting.put_back[target.name])]

    def verdict(self) -> list[str]:
        """Put the outcome in words.

        Returns:
            A sentence for the outcome, and one for each conflict.
        """
        if self.outcome == "unchanged":
            return ["The rules meet every target as they are, so nothing changes."]
        if self.outcome == "met":
            moved = f"{len(self.changes)} of {len(self.settings)} setting{'s' * (len(self.settings) > 1)}"
            cut = [] if self.is_finished else ["The time ran out, so a smaller change may do."]
            return [f"A change to {moved} meets every target.", *cut]
        if self.outcome == "out_of_time":
            return ["The time ran out before any rules were shown to meet the targets. These came nearest."]
        conflicts = [
            f"{', '.join(names[:-1])} and {names[-1]} conflict: no rules within the ranges met them together."
            if len(names) > 1
            else f"{names[0]} is out of reach: no rules within the ranges met it."
            for names in self.conflicts
        ]
        return ["The targets cannot all be met.", *conflicts, "These rules came nearest."]

    def as_dict(self) -> dict[str, Any]:
        """Convert the result to plain data.

        Returns:
            What `--json` prints.
        """
        return asdict(self) | {"met": self.met}
