"""Measures `balance` on problems that are made from hidden configs.

    python benchmarks/balance.py [--draw N] [--jobs N] [--only GAME ...]

A problem has three settings and three metrics, drawn from a game's lists below, and a hidden value for each
setting. Each target is the hidden config's mean, give or take a tenth of an episode's standard deviation. The
default rules must miss at least two, and no band may have zero width. This script checks each answer itself,
on seeds that `balance` never met. The search was developed on draws 0 and 1, so the docs report draw 2.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from figures import UNSEEN, print_table

from freebooter.agents.seating import around
from freebooter.envs import load_game
from freebooter.envs.core import Game, UserError
from freebooter.envs.core.chance import FAMILY, seed_range
from freebooter.playtest import Match, balance
from freebooter.playtest.stats.metrics import samples

MINUTES, TOLERANCE = 4, 0.1
PEARLS = str(Path(__file__).parents[1] / "examples/pearls.py")
GAMES = {  # The problems to make, the episodes of a check, the settings and the metrics.
    "sailing": (
        2,
        10_000,
        {
            "ship.hull": (4, 15),
            "crew.points_per_round": (2, 8),
            "wind.shift_chance": (0.0, 0.5),
            "board.islands": (2, 20),
            "race.round_limit": (15, 60),
        },
        ["novice.success_rate", "novice.ending.sunk", "novice.collisions", "expert.rounds", "expert.hull"],
    ),
    PEARLS: (
        2,
        20_000,
        {"days": (4, 20), "deepest": (3, 9), "target": (30, 200), "lamp_price": (0, 12)},
        ["house.success_rate", "house.pearls", "house.steps", "random.score", "random.pearls"],
    ),
    "sectors": (
        4,
        10_000,
        {
            "run.days": (35, 90),
            "run.credits": (300, 1600),
            "run.target": (2500, 6000),
            "ship.hull": (7, 15),
            "hazards.severity": (0.4, 2.0),
            "market.spread": (0.02, 0.15),
            "boons.odds": (0.2, 0.9),
            "combat.raider.aim": (0.2, 0.9),
        },
        [
            "novice.success_rate",
            "novice.ending.destroyed",
            "novice.clock",
            "expert.success_rate",
            "expert.score",
            "expert.fights_won",
        ],
    ),
    "backstory": (
        2,
        15_000,
        {
            "economy.ship_price": (15.0, 50.0),
            "economy.city_income": (0.7, 2.0),
            "relations.war_at": (-10.0, -3.0),
            "pirates.chance": (0.0, 0.03),
            "battle.miss_chance": (0.1, 0.6),
        },
        ["house.wars", "house.turns_at_war", "house.ships", "house.cities", "house.pirate_bands"],
    ),
}


def measure(game: Game, changes: dict, names: list[str], seed: int, episodes: int) -> dict[str, np.ndarray]:
    """Each metric in each episode of each seat. The house plays all the seats at once."""
    rules, found = game.configure(changes), {name: [] for name in names}
    seeds = seed_range(seed, episodes // rules.seats)
    for agent in {name.partition(".")[0] for name in names}:
        results = None
        for seat in range(rules.seats):
            if results is None or agent != "house":
                results = Match(game, rules, around(agent, None, seat, rules.seats), seeds).play()
            for name, sample in samples(game, results, seat).items():
                found.get(f"{agent}.{name}", []).append(sample.values)
    return {name: np.concatenate(parts) for name, parts in found.items()}


def misses(bounds: dict, found: dict[str, np.ndarray]) -> int:
    return sum(not own["min"] <= found[name].mean() <= own["max"] for name, own in bounds.items())


def make_problem(name: str, default: dict, random: np.random.Generator) -> tuple[dict, dict, dict]:
    """The ranges, the hidden config and the bounds."""
    _, episodes, settings, metrics = GAMES[name]
    while True:
        vary = {str(key): settings[key] for key in random.choice(list(settings), 3, replace=False)}
        hidden = {
            key: int(random.integers(low, high + 1)) if type(low) is int else random.uniform(low, high)
            for key, (low, high) in vary.items()
        }
        try:
            chosen = random.choice(metrics, 3, replace=False).tolist()
            found = measure(load_game(name), hidden, chosen, UNSEEN, episodes)
        except UserError:
            continue
        bounds = {
            metric: {"min": own.mean() - TOLERANCE * own.std(), "max": own.mean() + TOLERANCE * own.std()}
            for metric, own in found.items()
        }
        if misses(bounds, default) >= 2 and all(own.std() for own in found.values()):
            return vary, hidden, bounds


def main() -> None:
    """Print a row for each problem, and the count."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draw", type=int, default=2)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--only", nargs="+")
    asked, rows = parser.parse_args(), []
    for number, (name, (count, episodes, _, metrics)) in enumerate(GAMES.items()):
        game, random = load_game(name), np.random.default_rng([asked.draw, number])
        if asked.only and game.name not in asked.only:
            continue
        default = measure(game, {}, metrics, UNSEEN, episodes)
        for _ in range(count):
            vary, hidden, bounds = make_problem(name, default, random)
            began = time.process_time()
            result = balance(game, {"metrics": bounds}, vary, minutes=MINUTES, jobs=asked.jobs)
            cpu = time.process_time() - began
            missed = misses(bounds, measure(game, result.changes, list(bounds), UNSEEN + FAMILY, episodes))
            old = {one.key: one.before for one in result.settings}
            moves = [abs(hidden[key] - old[key]) / (high - low) for key, (low, high) in vary.items()]
            is_solved = result.met and not missed and result.seconds <= 60 * MINUTES
            rows.append(
                [
                    game.name,
                    ", ".join(f"`{key}`" for key in vary),
                    "solved" if is_solved else f"{result.outcome}, {missed} missed",
                    f"{result.distance:.2f}",
                    f"{sum(0.1 + move for move in moves if move):.2f}",
                    result.candidates,
                    f"{result.episodes:,}",
                    f"{cpu:.0f}" if asked.jobs == 1 else "",
                    f"{result.seconds:.0f}",
                ]
            )
            print(*rows[-1], f"{hidden=}", result.changes, list(bounds), flush=True)
    heads = ["game", "settings", "verdict", "distance", "hidden config's", "candidates", "episodes"]
    print_table([*heads, "CPU s", "s"], rows)
    print(f"{sum(row[2] == 'solved' for row in rows)} of {len(rows)} solved")


if __name__ == "__main__":
    main()
