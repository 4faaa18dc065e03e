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
from ...envs.core.errors import true_or_false, whole_number
from ...envs.core.seated import label
from ..running.matches import Results
from ..running.workers import Match, Progress, Workers
from ..stats.intervals import Estimate, bonferroni
from ..stats.metrics import Sample, samples

MIN_EPISODES, MAX_EPISODES = 30, 1_000_000  # With fewer, a mean's interval cannot be trusted.
MAX_VALUES = 50
_POWER = 0.8


@dataclass(frozen=True)
class Difference:
    """One metric under rules b less the same under rules a.

    All the intervals of a comparison hold together 95% of the time.
    """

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
    """What `compare` returns: how each metric differs between two sets of rules.

    Attributes:
        game: The game's name.
        agent: The name of the agent that played.
        seat: Its seat.
        seed: The first seed.
        episodes: The episodes under each set of rules.
        changes: Each setting that differs, with its values in a and in b.
        metrics: For each metric, b less a, with an interval and a verdict: higher, lower or inconclusive.
        illegal_actions: How many each agent chose, for those that chose any.
        cut_off: How many episodes the step limit ended.
    """

    game: str
    agent: str
    seat: int
    seed: int
    episodes: int
    changes: dict[str, list[Any]]
    metrics: list[Difference]
    illegal_actions: dict[str, int]
    cut_off: int

    def as_dict(self) -> dict[str, Any]:
        """Convert the comparison to plain data.

        Returns:
            What `--json` prints.
        """
        return asdict(self)


@dataclass(frozen=True)
class SweepPoint:
    """The metrics at one value of a swept setting, and how they differ from those at the first value."""

    value: Any
    estimates: dict[str, Estimate]
    metrics: list[Difference]  # Against the first value.


@dataclass(frozen=True)
class Sweep:
    """What `sweep` returns: the metrics at each value of one setting.

    Attributes:
        game: The game's name.
        agent: The name of the agent that played.
        key: The setting.
        seed: The first seed.
        episodes: The episodes at each value.
        points: For each value, the `estimates`, and as `metrics` their differences from the first value's.
        illegal_actions: How many each agent chose, for those that chose any.
        cut_off: How many episodes the step limit ended.
    """

    game: str
    agent: str
    key: str
    seed: int
    episodes: int
    points: list[SweepPoint]
    illegal_actions: dict[str, int]
    cut_off: int

    def as_dict(self) -> dict[str, Any]:
        """Convert the sweep to plain data.

        Returns:
            What `--json` prints.
        """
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
    """Measure what a change of rules does, by playing one agent under both.

    Args:
        game: A built-in game's name, `module:attr`, or a `Game`.
        a: The rules before: a preset's name, a TOML file, a dict of overrides or a config. `None` gives the
            defaults.
        b: The rules after.
        agent: The agent or its name. By default it is the game's best bot.
        opponents: An agent or its name for the other seats, or a list with one for each. `None` is the house.
        seat: The seat that the agent plays.
        episodes: The episodes under each set of rules.
        seed: The first episode's seed. The others count up from it.
        paired: Play both on the same seeds, which narrows the intervals. Otherwise b has later seeds.
        jobs: How many processes play, or -1 for one a core. The results do not depend on it.
        cluster: The address of a Dask scheduler to play on.
        progress: Called with a stage's name, its episodes done, and its episodes in all.

    Returns:
        Each metric under b less the same under a. The intervals hold together 95% of the time.
    """
    game = load_game(game)
    agent = best_bot(game) if agent is None else agent
    configs = [game.configure(config, seat=seat) for config in (a, b)]
    whole_number("episodes", episodes, MIN_EPISODES, MAX_EPISODES)
    paired = true_or_false("paired", paired)
    seeds = [seed_range(seed, episodes), seed_range(seed if paired else seed + episodes, episodes)]
    with Workers(jobs, cluster, progress) as workers:
        first, second = _measured(game, configs, seeds, agent, opponents, seat, workers)
    before, after = ({key: value for key, _, value in leaves(config)} for config in configs)
    changes = {key: [value, after[key]] for key, value in before.items() if value != after[key]}
    asked = game.versioned_name, label(agent), seat, seed, episodes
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
    """Measure what one setting does, by playing an agent on the same seeds at each of its values.

    Args:
        game: A built-in game's name, `module:attr`, or a `Game`.
        key: The setting, such as `crew.points_per_round`.
        values: From 2 to 50 values. The others are compared with the first.
        config: The rules: a preset's name, a TOML file, a dict of overrides or a config. `None` gives the
            defaults.
        agent: The agent or its name. By default it is the game's best bot.
        opponents: An agent or its name for the other seats, or a list with one for each. `None` is the house.
        seat: The seat that the agent plays.
        episodes: The episodes at each value.
        seed: The first episode's seed. The others count up from it.
        jobs: How many processes play, or -1 for one a core. The results do not depend on it.
        cluster: The address of a Dask scheduler to play on.
        progress: Called with a stage's name, its episodes done, and its episodes in all.

    Returns:
        The metrics at each value.
    """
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
        game.versioned_name,
        label(agent),
        key,
        seed,
        episodes,
        points,
        workers.illegal_actions,
        workers.cut_off,
    )


def parse_sweep(text: str) -> tuple[str, list[Any]]:
    """Split `key=v1,v2,...` into the key and its values, which are TOML or else bare words."""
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
    """Each metric of b less that of a, with intervals that hold together over so many `comparisons`."""
    confidence, found = bonferroni(len(a) * comparisons), []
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
    """More games for a four in five chance of a verdict, if the true difference is the one seen."""
    if abs(difference) < 1e-12:
        return None
    z = float(special.ndtri((1 + confidence) / 2))
    error = width / 2 / z
    return max(math.ceil(played * ((z + float(special.ndtri(_POWER))) * error / difference) ** 2) - played, 1)
