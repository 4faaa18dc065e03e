"""The first tables of docs/reference/speed.md: steps per second beside other projects' envs, in one run.

    python benchmarks/speed.py [GAME ...] [--envs 64 1024] [--repeats 5]

Each game replays actions that `expert` chose beforehand. Observations, masks and resets all count.
"""

import argparse
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import gymnasium as gym
import numpy as np
from figures import print_table, rounded
from peers import CARTPOLE, cartpole, peers
from timing import Trial, rates, single, vector

from freebooter.agents import load_agent
from freebooter.envs import env_id, game_names, load_game
from freebooter.playtest.running.matches import play_matches

# Steps of one env, steps of each env in a vector, and episodes of a rollout. Each spans whole episodes.
LENGTHS = {
    "sailing": (30_000, 600, 4000),
    "sectors": (30_000, 600, 1000),
    "backstory": (10_000, 250, 200),
    "voyage": (30_000, 1000, 500),
}
USUAL = 1024


def rehearse(game: str, envs: Any, steps: int) -> np.ndarray:
    """The expert's actions from seed 0. An env's do not depend on how many others there are."""
    expert, actions = load_agent(game, "expert"), []
    obs, info = envs.reset(seed=0)
    for _ in range(steps):
        actions.append(expert.act(obs, info["action_mask"], envs.context()))
        obs, _, _, _, info = envs.step(actions[-1])
    return np.array(actions)


def rollouts(name: str, episodes: int, threads: int) -> Trial:
    """Whole episodes with `expert` in the first seat. Its thinking counts."""
    game = load_game(name)
    rules = game.configure()
    lineup = [load_agent(game, "expert"), *[None] * (rules.seats - 1)]

    def play(seeds: np.ndarray) -> int:
        return int(play_matches(game, rules, lineup, seeds).steps.sum())

    def trial() -> int:
        with ThreadPoolExecutor(threads) as pool:
            return sum(pool.map(play, np.array_split(np.arange(episodes), threads)))

    return trial


def writing(width: int) -> Trial:
    """No game at all: only a new array of observations, filled."""

    def trial() -> int:
        for _ in range(600):
            np.empty((USUAL, width), np.float32).fill(1)
        return 600 * USUAL

    return trial


def game_trials(game: str, sizes: list[int]) -> dict[tuple[str, Any], Trial]:
    alone, together, episodes = LENGTHS[game]
    one = rehearse(game, gym.make_vec(env_id(game), 1, autoreset_mode="SameStep"), alone)
    many = rehearse(game, gym.make_vec(env_id(game), max(sizes)), together)
    trials = {None: single(gym.make(env_id(game)), one[:, 0].tolist())}
    trials |= {
        size: vector(gym.make_vec(env_id(game), size), many[:, :size].copy(), seed=0) for size in sizes
    }
    trials |= {f"threads {count}": rollouts(game, episodes, count) for count in (1, 2)}
    trials |= {"writing": writing(len(load_game(game).layout.names))}
    return {(game, key): trial for key, trial in trials.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=game_names())
    parser.add_argument("--envs", type=int, nargs="*", default=[64, 8192, 10 * USUAL])
    parser.add_argument("--repeats", type=int, default=5)
    asked = parser.parse_args()
    sizes, others = sorted({USUAL, *asked.envs}), peers()
    trials: dict[tuple[str, Any], Trial] = {(CARTPOLE, size): cartpole(size) for size in (None, *sizes)}
    for game in asked.games:
        trials |= game_trials(game, sizes)
    rate = rates(trials | {key: trial for key, (trial, _) in others.items()}, asked.repeats)

    widths = {game: len(load_game(game).layout.names) for game in asked.games} | {CARTPOLE: 4}
    widths |= {name: width for (name, _), (_, width) in others.items()}
    print_table(
        ("steps a second", "observation", "one env", *(f"{size:,} envs" for size in sizes)),
        [
            (
                name,
                width,
                *(rounded(rate[name, size]) if (name, size) in rate else "" for size in (None, *sizes)),
            )
            for name, width in widths.items()
        ],
    )
    beside = ("one env beside CartPole", f"{USUAL:,} beside vector CartPole", "beside only writing")
    print_table(
        ("game", *beside, f"cost at {sizes[-1]:,}", "rollouts, one thread", "two threads"),
        [
            (
                game,
                f"{rate[game, None] / rate[CARTPOLE, None]:.2f}x",
                f"{rate[game, USUAL] / rate[CARTPOLE, USUAL]:.3f}x",
                f"{rate[game, USUAL] / rate[game, 'writing']:.1%}",
                f"{rate[game, USUAL] / rate[game, sizes[-1]]:.2f}x",
                *(rounded(rate[game, f"threads {count}"]) for count in (1, 2)),
            )
            for game in asked.games
        ],
    )


if __name__ == "__main__":
    main()
