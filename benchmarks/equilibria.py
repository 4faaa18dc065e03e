"""How close `train --league` comes to perfect play in Kuhn poker, Leduc poker and Pig, by default.

    python benchmarks/equilibria.py [--games NAME ...] [--seeds N ...] [--steps N]

It needs the bench extra, for OpenSpiel.
"""

import argparse
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from figures import UNSEEN, print_table

sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("examples", "tests")]

from pig import GAME as PIG
from pig import HOLD, ROLL

from freebooter.agents import Policy, load_agent
from freebooter.envs import load_game
from freebooter.playtest import exploitability
from freebooter.playtest.stats.intervals import mean_of
from freebooter.train import make_vec_env, train
from support.toys.poker import open_spiel_nash_conv

GOAL, PIG_EPISODES = 100, 4000


@cache
def solve_pig() -> np.ndarray:
    """Value iteration. Gives the chance to win by own bank, rival's bank, points at risk, and action."""
    wins, after = np.zeros((GOAL, GOAL, GOAL + 6)), np.zeros((GOAL, GOAL, GOAL, 2))
    mine, _, at_risk = np.indices(wins.shape)
    wins[mine + at_risk >= GOAL] = 1
    for total in range(2 * GOAL - 2, -1, -1):  # Banks only grow, so each total needs only the higher ones.
        own = np.arange(max(total - GOAL + 1, 0), min(total, GOAL - 1) + 1)
        other, change = total - own, 1.0
        while change > 1e-9:
            before = wins[own, other, 0]
            for points in range(GOAL - 1 - own[0], -1, -1):
                roll = (1 - wins[other, own, 0] + wins[own, other, points + 2 : points + 7].sum(axis=1)) / 6
                hold = (1 - wins[other, np.minimum(own + points, GOAL - 1), 0]) * (points > 0)
                wins[own, other, points] = np.where(own + points >= GOAL, 1, np.maximum(roll, hold))
                after[own, other, points, HOLD], after[own, other, points, ROLL] = hold, roll
            change = np.abs(wins[own, other, 0] - before).max()
    print(f"With optimal play, Pig's first player wins {wins[0, 0, 0]:.2%}.\n")
    return after


class OptimalPig:
    batched = True

    def chances(self, obs: np.ndarray) -> np.ndarray:
        seen = PIG.layout.named(obs)
        places = seen.mine.banked, seen.others.banked[:, 0], seen.at_risk
        return solve_pig()[tuple(place.astype(int) for place in places)]

    def act(self, obs: np.ndarray, mask: np.ndarray) -> np.ndarray:
        return self.chances(obs).argmax(axis=1)


def win_rates(policy: Policy, episodes: int = PIG_EPISODES) -> tuple[str, str]:
    """Against optimal play, from both seats: by what its choices give away, and by counting wins.

    Optimal play wins 50% there. Any other wins that, less the chance to win that its choices give away in an
    episode. The mean of that leaves out the luck of the dice, so it is far more precise than a count.
    """
    optimal, rows, lost, wins = OptimalPig(), np.arange(episodes), np.zeros(episodes), np.zeros(episodes)
    for seat in range(2):
        envs = make_vec_env(
            PIG, episodes, seed=UNSEEN, seat=seat, opponents=optimal, exact_seeds=True, lean_infos=True
        )
        obs, going = np.asarray(envs.reset()), np.ones(episodes, bool)
        while going.any():
            actions, chances = policy.act(obs, envs.action_masks(), envs.context()), optimal.chances(obs)
            lost += going * (chances.max(axis=1) - chances[rows, actions]) / 2
            obs, rewards, dones, _ = envs.step(actions)
            wins, going = wins + going * rewards / 2, going & ~dones
    return mean_of(0.5 - lost).text(".2%"), mean_of(wins).text(".1%")


def one_run(name: str, seed: int, steps: int | None) -> tuple[Any, ...]:
    game = load_game(f"{name}:GAME")
    with tempfile.TemporaryDirectory() as folder:
        started = time.process_time()
        run = train(game, out=folder, league=True, seed=seed, steps=steps)
        seconds, policy = time.process_time() - started, load_agent(game, run)
    assert isinstance(policy, Policy)
    row = name, seed, f"{run.card.progress.steps:,}", f"{seconds:.0f}"
    if game is PIG:
        return *row, *win_rates(policy)
    ours, greedy = (exploitability(game, one).nash_conv for one in (policy, policy.with_sampling(False)))
    return *row, f"{ours:.6f}", f"{open_spiel_nash_conv(policy):.6f}", f"{greedy:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", nargs="+", default=["kuhn", "leduc", "pig"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[111, 112, 113])
    parser.add_argument("--steps", type=int, help="in place of the recipe's")
    asked = parser.parse_args()
    for name in asked.games:
        heads = ("win rate", "counted") if name == "pig" else ("NashConv", "OpenSpiel's", "played greedily")
        print_table(
            ("game", "seed", "steps", "CPU seconds", *heads),
            [one_run(name, seed, asked.steps) for seed in asked.seeds],
        )


if __name__ == "__main__":
    main()
