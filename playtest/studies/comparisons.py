"""What a change of rules does, on paired seeds."""

import math
import tomllib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from scipy import special

from ...agents.loader import best_bot
from ...agents.seating import AgentLike, around
from ...configs import EVALUATION_SEED
from ...envs.core import ConfigLike, Game, GameConfig, UserError, load_game
from ...envs.core.chance import seed_range
from ...envs.core.config.settings_files import build_settings, leaves
from ...envs.core.errors import whole_number
from ...envs.core.seated import label
from ..running.matches import Results
from ..running.workers import Match, Progress, Workers
from ..stats.intervals import Estimate, shared
from ..stats.metrics import Sample, samples

MIN_EPISODES, MAX_EPISODES = 30, 1_000_000  # With fewer, a mean's interval cannot be trusted.
MAX_VALUES = 50
_POWER = 0.8


@dataclass(frozen=True)
class Difference:
    """b minus a. All the intervals of a comparison hold together 95% of the time."""

    name: str
    difference: float
    low: float
    high: float
    verdict: str  # higher, lower or inconclusive
    a: float
    b: float
    games_needed: int | None  # More for each side, to settle a difference this large. None if it is 0.


@dataclass(frozen=True)
class Comparison:
    game: str
    agent: str
    seat: int
    seed: int
    episodes: int
    changes: dict[str, list[Any]]  # Each setting that differs, in a and in b.
    metrics: list[Difference]
    illegal_actions: dict[str, int]  # By agent, in any seat. Only those that chose any are in it.
    cut_off: int  # Episodes that the step limit ended.

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class SweepPoint:
    value: Any
    estimates: dict[str, Estimate]
    metrics: list[Difference]  # Against the first value.


@dataclass(frozen=True)
class Sweep:
    game: str
    agent: str
    key: str
    seed: int
    episodes: int
    points: list[SweepPoint]
    illegal_actions: dict[str, int]  # By agent, in any seat. Only those that chose any are in it.
    cut_off: int  # Episodes that the step limit ended.

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def compare(
    game: str | Game,
    a: ConfigLike,
    b: ConfigLike,
    *,
    agent: AgentLike = None,
    opponents: Any = None,
    seat: int = 0,
    episodes: int = 1000,
    seed: int = EVALUATION_SEED,
    paired: bool = True,
    jobs: int = 1,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Play `agent`, by default the best bot, under both configs. Unless `paired`, b has later seeds."""
    game = load_game(game)
    agent = best_bot(game) if agent is None else agent
    configs = [game.configure(config, seat=seat) for config in (a, b)]
    whole_number("episodes", episodes, MIN_EPISODES, MAX_EPISODES)
    seeds = [seed_range(seed, episodes), seed_range(seed if paired else seed + episodes, episodes)]
    with Workers(jobs, cluster, progress) as workers:
        first, second = _measured(game, configs, seeds, agent, opponents, seat, workers)
    before, after = ({key: value for key, _, value in leaves(config)} for config in configs)
    changes = {key: [value, after[key]] for key, value in before.items() if value != after[key]}
    asked = game.name, label(agent), seat, seed, episodes
    return Comparison(*asked, changes, differences(first, second), workers.illegal_actions, workers.cut_off)


def sweep(
    game: str | Game,
    key: str,
    values: Sequence[Any],
    *,
    config: ConfigLike = None,
    agent: AgentLike = None,
    opponents: Any = None,
    seat: int = 0,
    episodes: int = 1000,
    seed: int = EVALUATION_SEED,
    jobs: int = 1,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Sweep:
    """Play `agent` on the same seeds at each value of one setting."""
    game = load_game(game)
    agent = best_bot(game) if agent is None else agent
    if not 2 <= len(values) <= MAX_VALUES:
        raise UserError(f"A sweep takes 2 to {MAX_VALUES} values, not {len(values)}.")
    configs = [
        game.configure(build_settings(game.configure(config), {key: value}), seat=seat) for value in values
    ]
    seeds = seed_range(seed, whole_number("episodes", episodes, MIN_EPISODES, MAX_EPISODES))
    with Workers(jobs, cluster, progress) as workers:
        measured = _measured(game, configs, [seeds] * len(configs), agent, opponents, seat, workers)
    points = [
        SweepPoint(
            value,
            {name: sample.estimate() for name, sample in own.items()},
            differences(measured[0], own, len(values) - 1) if own is not measured[0] else [],
        )
        for value, own in zip(values, measured, strict=True)
    ]
    return Sweep(
        game.name, label(agent), key, seed, episodes, points, workers.illegal_actions, workers.cut_off
    )


def parse_sweep(text: str) -> tuple[str, list[Any]]:
    """`key=v1,v2,...`, where the values are TOML or else bare words."""
    key, equals, listed = text.partition("=")
    if not equals:
        raise UserError(f"Expected key=v1,v2,..., not {text!r}.")
    try:
        return key.strip(), tomllib.loads(f"values = [{listed}]")["values"]
    except tomllib.TOMLDecodeError:
        return key.strip(), [word.strip() for word in listed.split(",") if word.strip()]


def _measured(
    game: Game,
    configs: Sequence[GameConfig],
    seeds: Sequence[np.ndarray],
    agent: AgentLike,
    opponents: Any,
    seat: int,
    workers: Workers,
) -> list[dict[str, Sample]]:
    matches = [
        Match(game, config, around(agent, opponents, seat, config.seats), own, counting=config.seats > 1)
        for config, own in zip(configs, seeds, strict=True)
    ]
    seats = min(config.seats for config in configs)
    return [
        samples(game, results, seat) | _table_samples(results, seat, seats)
        for results in workers.play(matches)
    ]


def _table_samples(results: Results, seat: int, seats: int) -> dict[str, Sample]:
    others = {
        f"seat_{other}.success_rate": Sample(results.successes[:, other].astype(float), True)
        for other in range(seats)
        if other != seat
    }
    return others | ({"lead_changes": Sample(results.lead_changes.astype(float))} if others else {})


def differences(a: dict[str, Sample], b: dict[str, Sample], comparisons: int = 1) -> list[Difference]:
    confidence, found = shared(len(a) * comparisons), []
    for name in a:
        change = b[name].minus(a[name], confidence)
        assert change.low is not None
        assert change.high is not None
        verdict = "higher" if change.above(0) else "lower" if change.below(0) else "inconclusive"
        needed = _games_needed(change.mean, change.high - change.low, len(a[name].values), confidence)
        means = float(a[name].values.mean()), float(b[name].values.mean())
        found.append(
            Difference(
                name,
                change.mean,
                change.low,
                change.high,
                verdict,
                *means,
                needed if verdict == "inconclusive" else 0,
            )
        )
    return found


def _games_needed(difference: float, width: float, played: int, confidence: float) -> int | None:
    """For a four in five chance of a verdict, if the true difference is the one that was seen."""
    if abs(difference) < 1e-12:
        return None
    z = float(special.ndtri((1 + confidence) / 2))
    error = width / 2 / z
    return max(math.ceil(played * ((z + float(special.ndtri(_POWER))) * error / difference) ** 2) - played, 1)
