"""Tunes the numbers of each `expert`, and says whether fresh seeds confirm that they gain.

python benchmarks/opponents/tune_experts.py [--effort 1.0] [EXPERT ...]

An expert is a rule `(seen, mask, style, config, dice)` and a style, which is a named tuple of numbers. The
search is an evolution strategy that starts from today's style. Each generation plays new seeds, which its
candidates share, and moves toward its better half. So no lucky candidate is ever kept. Three quarters of the
episodes are under the versions' default rules, and the rest under the newest version's presets.

Copy a confirmed style into agents/GAME, then run set_difficulties.py, since `hard` follows `expert`.
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from freebooter.agents import backstory, sailing, sectors, voyage
from freebooter.agents.compiled import CompiledAgent
from freebooter.agents.seating import around
from freebooter.envs import load_game
from freebooter.envs.core import Game, GameConfig, Stream, scratch, start
from freebooter.envs.core.chance import FAMILY
from freebooter.envs.core.engine.driver import layouts, setup_of
from freebooter.envs.core.jit.compiling import kernel
from freebooter.playtest import play_matches
from freebooter.playtest.stats.intervals import Estimate, difference_of

TUNING, CONFIRMING = 1001 * FAMILY, 1002 * FAMILY
GENERATIONS, PAIRS, CONFIRMING_EPISODES = 16, 10, 12_000
FIRST_STEP, LAST_STEP = 0.2, 0.08  # As shares of a range.

Ranges = dict[str, tuple[float, float]]


@dataclass(frozen=True)
class Expert:
    """What to tune. A range is named after a field, and holds for each number in it."""

    game: str
    rule: Any
    style: Any
    ranges: Ranges
    episodes: int  # For each candidate.
    seat: int = 0


def within(field: str, ranges: Ranges) -> Ranges:
    return {f"{field}.{name}": ends for name, ends in ranges.items()}


HELM: Ranges = {
    "pace": (3, 12),
    "crew_worth": (0.05, 1.2),
    "hull_worth": (0.1, 3),
    "overshoot": (0.1, 2),
    "carry_on": (0, 1.2),
    "drive": (0.2, 1.6),
}
CAPTAIN: Ranges = {
    "trading": (0.1, 2.5),
    "fight_worth": (-200, 900),
    "boon_worth": (20, 500),
    "caution": (0, 9),
    "field": (0.3, 1),
    "munitions": (4, 32),
    "invests_until": (0.1, 0.9),
    "levels": (0, 3),
    "skills": (0, 3),
}
STRATEGY: Ranges = {
    "berths": (4, 10),
    "truce_odds": (0.3, 2),
    "retreat_odds": (0.3, 2),
    "retreat_holding": (0.7, 1.3),
    "spare_ships": (-6, 5),
    "last_turns": (0, 60),
}
TACTICS: Ranges = {
    "daring": (0, 1.2),
    "engages": (2, 14),
    "station": (1, 6),
    "drift": (0, 1.2),
    "lead": (0, 2),
    "patience": (0.3, 1.1),
    "shield_worth": (0, 6),
    "munition_worth": (0, 0.8),
    "crew_worth": (0, 0.8),
    "hull_worth": (0.2, 3),
} | within("helm", HELM)
VOYAGER: Ranges = {"zeal": (0.1, 3), "daring": (0.2, 1.6), "detour": (0, 20), "courts_until": (0.1, 1)}
VOYAGER |= within("ashore", CAPTAIN) | within("helm", HELM)
EXPERTS = {
    "sailing": Expert("sailing", sailing.race, sailing.RACING, HELM, 400),
    "sectors": Expert("sectors", sectors.command, sectors.EXPERT, CAPTAIN, 400),
    "backstory": Expert("backstory", backstory.by_strategy, backstory.EXPERT, STRATEGY, 160),
    "voyage": Expert("voyage", voyage.command, voyage.EXPERT, VOYAGER, 160),
    "raider": Expert("voyage", voyage.raid, voyage.EXPERT_RAIDER, TACTICS, 400, seat=1),
}


def numbers(style: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """Each number of a style, in order, with the name of its field."""
    if not isinstance(style, tuple):
        yield name, style
        return
    fields = [f"{name}.{field}".lstrip(".") for field in getattr(style, "_fields", ())]
    for field, value in zip(fields or [name] * len(style), style, strict=True):
        yield from numbers(value, field)


def rebuilt(like: Any, values: Iterator[float]) -> Any:
    """A style of the same shape as `like` with other numbers, rounded so that a person can read them."""
    if isinstance(like, tuple):
        parts = [rebuilt(part, values) for part in like]
        return type(like)(*parts) if hasattr(like, "_fields") else tuple(parts)
    return float(f"{next(values):.2g}") if isinstance(like, float) else type(like)(round(next(values)))


def record_type(style: Any) -> np.dtype:
    """The record that has a style's fields, with a float for each number."""
    if hasattr(style, "_fields"):
        return np.dtype([(field, record_type(value)) for field, value in style._asdict().items()])
    return np.dtype((float, (len(style),)) if isinstance(style, tuple) else float)


class Candidate(CompiledAgent):
    """An expert's rule that reads its style from `data`, so that a new style compiles nothing."""

    def __init__(self, game: Game, expert: Expert) -> None:
        super().__init__("A candidate", game)
        rule, seen_type, style_type = expert.rule, game.layout.dtype, record_type(expert.style)
        scales, width, count = game.layout.scales, len(game.layout.names), len(game.actions)

        def choose(observations, masks, keys, tick_keys, salt, lenient, setups, data, room, chosen):  # noqa: ANN001, ANN202
            unscaled, dice, style = room[:width], scratch(Stream), data.view(style_type)[0]
            for row in range(len(keys)):
                for field in range(width):
                    unscaled[field] = observations[row * width + field] * scales[field]
                start(dice, keys[row])
                seen, mask = unscaled.view(seen_type)[0], masks[row * count : (row + 1) * count]
                chosen[row] = rule(seen, mask, style, setup_of(setups, row).config, dice)

        self.room, self._kernel = width, kernel(choose, f"{game.name}-candidate", *layouts(game))

    def kernel(self) -> Callable[..., None]:
        return self._kernel


class Trials:
    """Plays an expert's styles against the house, under each set of rules."""

    def __init__(self, expert: Expert) -> None:
        game = self.game = load_game(expert.game)
        self.agent, self.seat = Candidate(game, expert), expert.seat
        defaults = [f"default-v{version}" for version in game.versions]
        presets = [f"{name}-v{game.versions[-1]}" for name in game.assets.named_presets()]
        self.shares = dict.fromkeys(defaults, 0.75 / len(defaults)) | dict.fromkeys(
            presets, 0.25 / len(presets)
        )
        self.rules: dict[str, GameConfig] = {
            name: game.configure(name, seat=self.seat) for name in self.shares
        }

    def scores(self, style: Any, seed: int, episodes: int) -> dict[str, np.ndarray]:
        self.agent.data = np.array([value for _, value in numbers(style)], float).view(np.int64)
        found = {}
        for name, rules in self.rules.items():
            seeds = seed + np.arange(max(round(episodes * self.shares[name]), 2))
            lineup = around(self.agent, None, self.seat, rules.seats)
            found[name], seed = (
                play_matches(self.game, rules, lineup, seeds).scores[:, self.seat],
                seeds[-1] + 1,
            )
        return found


def pooled(scores: dict[str, np.ndarray]) -> np.ndarray:
    return np.concatenate(list(scores.values()))


def search(expert: Expert, trials: Trials, episodes: int) -> Any:
    """The style in the middle of the last generations."""
    low, high = np.array(
        [expert.ranges.get(name, (value, value)) for name, value in numbers(expert.style)], float
    ).T
    middle, dice = np.array([value for _, value in numbers(expert.style)], float), np.random.default_rng(0)
    weights, middles = np.log(PAIRS + 0.5) - np.log(np.arange(1, PAIRS + 1)), []
    for generation, step in enumerate(np.geomspace(FIRST_STEP, LAST_STEP, GENERATIONS)):
        moves = step * (high - low) * dice.normal(size=(PAIRS, len(middle)))
        points, seed = middle + np.concatenate([moves, -moves]), TUNING + 2 * generation * episodes
        styles = [rebuilt(expert.style, iter(np.clip(point, low, high))) for point in points]
        means = np.array([pooled(trials.scores(style, seed, episodes)).mean() for style in styles])
        middle = np.clip(np.average(points[np.argsort(-means)[:PAIRS]], axis=0, weights=weights), low, high)
        middles.append(middle)
        print(f"  generation {generation + 1}: {means.mean():.3f}", flush=True)
    return rebuilt(expert.style, iter(np.mean(middles[-GENERATIONS // 4 :], axis=0)))


def tune(expert: Expert, effort: float) -> tuple[Any, Estimate]:
    """A tuned style, and its gain on fresh seeds."""
    trials, episodes = Trials(expert), round(effort * expert.episodes)
    tuned = search(expert, trials, episodes)
    old, new = (trials.scores(style, CONFIRMING, CONFIRMING_EPISODES) for style in (expert.style, tuned))
    for name in old:
        print(f"  {name}: {old[name].mean():.3f}, {difference_of(new[name], old[name]).text('+.3f')}")
    return tuned, difference_of(pooled(new), pooled(old))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("experts", nargs="*", default=list(EXPERTS), help=", ".join(EXPERTS))
    parser.add_argument("--effort", type=float, default=1.0, help="Multiplies each candidate's episodes.")
    asked = parser.parse_args()
    for name in asked.experts:
        print(name)
        style, gain = tune(EXPERTS[name], asked.effort)
        verdict = "Confirmed" if gain.above(0) else "Not confirmed, so keep today's style"
        print(f"{style}\nIt gains {gain.text('+.3f')}. {verdict}.", flush=True)


if __name__ == "__main__":
    main()
