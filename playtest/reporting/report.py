"""What a playtest gives: findings first, then the numbers behind them."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from ...envs.core import Game
from ..analysis.trials import Trial
from ..running.replays import Replay
from ..stats.intervals import Estimate

FLAWS = (
    "gain_loop",
    "dominant_strategy",
    "dominant_action",
    "seat_advantage",
    "dead_action",
    "stalemate",
    "no_skill",
)


@dataclass(frozen=True)
class Finding:
    kind: str  # One of FLAWS, or a kind of remark.
    is_flaw: bool
    subject: str  # The action, agent, seat or content that it is about.
    text: str
    agents: list[str]  # For whom it holds.
    replay: str  # A key of the playtest's `replays`, and the name of its file.
    step: int  # Where to look in the replay.

    @property
    def page(self) -> str:
        """The name of the page that shows the replay."""
        return f"{self.replay.removesuffix('.json')}.html"


@dataclass(frozen=True)
class Rung:
    """One agent of the ladder, against the house."""

    name: str
    episodes: int
    metrics: dict[str, Estimate]
    over_next: Estimate | None  # Its score less the next rung's, paired by seed.
    clock_deciles: list[float]


@dataclass(frozen=True)
class Use:
    offered: int
    chosen: int
    episodes_offered: int
    episodes_chosen: int


@dataclass(frozen=True)
class ItemReport:
    group: str
    name: str
    use: dict[str, Use]  # By agent.
    trials: list[Trial]


@dataclass(frozen=True)
class Mirror:
    """One agent in every seat."""

    agent: str
    episodes: int
    win_shares: list[Estimate]  # Corrected for the number of seats.
    lead_changes: Estimate


@dataclass(frozen=True)
class Playtest:
    game: str
    seed: int
    seats: list[int]
    findings: list[Finding]
    ladder: list[Rung]  # Best first.
    variance: dict[str, Estimate]
    mirrors: list[Mirror]
    items: list[ItemReport]
    config: dict[str, Any]
    illegal_actions: dict[str, int]  # By agent, in any seat. Only those that chose any are in it.
    cut_off: int  # Episodes that the step limit ended.
    replays: dict[str, Replay] = field(repr=False)
    tested: Game = field(repr=False)

    def as_dict(self) -> dict[str, Any]:
        """All but the replays, which are files of their own."""
        plain = asdict(replace(self, replays={}, tested=None))
        return {key: value for key, value in plain.items() if key not in ("replays", "tested")}

    def metrics(self) -> dict[str, Estimate]:
        """Every number that a limit can be set on."""
        found = {f"{rung.name}.{name}": value for rung in self.ladder for name, value in rung.metrics.items()}
        found |= {f"variance.{name}": share for name, share in self.variance.items()}
        for mirror in self.mirrors:
            found[f"{mirror.agent}.lead_changes"] = mirror.lead_changes
            found |= {f"{mirror.agent}.seat_{seat}": share for seat, share in enumerate(mirror.win_shares)}
        return found
