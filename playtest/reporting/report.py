"""What a playtest gives: findings first, then the numbers behind them."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from ...envs.core import Game
from ..analysis.content import Item
from ..analysis.trials import Trial
from ..analysis.worth import Worth
from ..drama.measures import Drama
from ..films import Chances
from ..learning.results import Learning
from ..running.replays import Replay
from ..stats.intervals import Estimate
from .rules import RulesTested

FLAWS = (
    "unwinnable",
    "trivial",
    "gain_loop",
    "overpowered",
    "exploit",
    "dominant_strategy",
    "dominant_action",
    "seat_advantage",
    "dead_action",
    "no_benefit",
    "stalemate",
    "no_skill",
)


@dataclass(frozen=True)
class Figure:
    """One number in a finding: what it measures, its value, and how the finding writes it."""

    name: str
    value: Estimate
    text: str


@dataclass(frozen=True)
class Finding:
    """One thing that a playtest found, with a replay that shows it.

    Attributes:
        kind: A kind of flaw, such as `gain_loop`, or of remark, such as `luck`.
        is_flaw: Whether it is a flaw of the rules, which limits can forbid.
        subject: The action, agent, seat or content that it is about.
        text: The finding in a sentence or two.
        agents: The agents for which it holds.
        replay: A key of the playtest's `replays`, and the name of that replay's file. It is empty if
            replays were not recorded.
        step: Where to look in the replay.
        condition: What is banned or forced in the replay, such as `move banned`, or empty if nothing is.
        figures: The numbers in the text.
    """

    kind: str
    is_flaw: bool
    subject: str
    text: str
    agents: list[str]
    replay: str
    step: int
    condition: str = ""
    figures: list[Figure] = field(default_factory=list)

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
    """How many times one agent was offered an item and chose it, and in how many episodes."""

    offered: int
    chosen: int
    episodes_offered: int
    episodes_chosen: int


@dataclass(frozen=True)
class ItemReport:
    """One action or piece of content: its use by each agent, an action's trials, and content's worth."""

    group: str
    name: str
    use: dict[str, Use]  # By agent.
    trials: list[Trial]
    worth: Worth | None = None

    @property
    def full_name(self) -> str:
        """An action's name, or for content `family.member`."""
        return Item(self.group, self.name).full_name

    def worths(self) -> dict[str, Estimate]:
        """The score that each agent that was tried loses without it, which is 0 if it does not take it."""
        nothing = Estimate(0.0, 0.0, 0.0)
        losses = {trial.agent: -trial.banned if trial.banned else nothing for trial in self.trials}
        if self.worth:
            losses[self.worth.agent] = nothing if self.worth.forced else self.worth.gain
        return {f"{agent}.worth.{self.full_name}": loss for agent, loss in losses.items()}


@dataclass(frozen=True)
class Mirror:
    """The outcome of games in which one agent takes every seat."""

    agent: str
    episodes: int
    win_shares: list[Estimate]  # Corrected for the number of seats.
    lead_changes: Estimate


@dataclass(frozen=True)
class Playtest:
    """What `playtest` returns: the findings, and the numbers behind them.

    Attributes:
        game: The game's name.
        seed: The first seed.
        seats: The seats that the agents played.
        findings: Flaws first, then remarks.
        ladder: Each agent's results against the house, best first.
        variance: The shares of the variance in score that are due to `skill`, `seat`, `map` and `dice`.
        mirrors: Each seat's share of wins when one agent takes them all.
        items: The use, the trials and the worth of each action and piece of content.
        drama: Comebacks and early decisions, in the games of the best agent and of the weakest.
        learning: What the learner did, or `None` without `learn`.
        rules: The name of the rules that were played, and how they differ from the default.
        config: All their settings.
        illegal_actions: How many each agent chose, for those that chose any.
        cut_off: How many episodes the step limit ended.
        replays: The findings' replays, by file name.
        chances: The chance of winning at each of their steps, by the same names.
        tested: The game itself.
    """

    game: str
    seed: int
    seats: list[int]
    findings: list[Finding]
    ladder: list[Rung]
    variance: dict[str, Estimate]
    mirrors: list[Mirror]
    items: list[ItemReport]
    drama: list[Drama]
    learning: Learning | None
    rules: RulesTested
    config: dict[str, Any]
    illegal_actions: dict[str, int]
    cut_off: int
    replays: dict[str, Replay] = field(repr=False)
    chances: dict[str, Chances] = field(repr=False)
    tested: Game = field(repr=False)

    def as_dict(self) -> dict[str, Any]:
        """Convert the playtest to plain data.

        Returns:
            What `--json` prints: all but the replays, which are files of their own.
        """
        plain = asdict(replace(self, replays={}, chances={}, tested=None))
        return {key: value for key, value in plain.items() if key not in ("replays", "chances", "tested")}

    def metrics(self) -> dict[str, Estimate]:
        """Collect every number that a limit can be set on.

        Returns:
            Estimates by name, such as `expert.success_rate` or `variance.dice`.
        """
        found = {f"{rung.name}.{name}": value for rung in self.ladder for name, value in rung.metrics.items()}
        found |= {f"variance.{name}": share for name, share in self.variance.items()}
        found |= {name: value for drama in self.drama for name, value in drama.metrics().items()}
        found |= {name: value for item in self.items for name, value in item.worths().items()}
        for mirror in self.mirrors:
            found[f"{mirror.agent}.lead_changes"] = mirror.lead_changes
            found |= {f"{mirror.agent}.seat_{seat}": share for seat, share in enumerate(mirror.win_shares)}
        return found
