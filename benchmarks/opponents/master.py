"""`master` beside `champion` and `search` on the same seeds, its time for a decision, and its regret.

    python benchmarks/opponents/master.py [--episodes N] [GAME ...]

A game may name a version, as `voyage-v1` does.
"""

import argparse
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

sys.path.append(str(Path(__file__).parents[1]))

from figures import UNSEEN, print_table

from freebooter.agents import Context, load_agent
from freebooter.agents.seating import around
from freebooter.envs import load_game
from freebooter.playtest import evaluate
from freebooter.playtest.running.matches import play_matches
from freebooter.playtest.stats.intervals import difference_of

# Planners are slow, so each game has few episodes, and `search` plays the first of them only.
EPISODES = {"sailing": (300, 300), "sectors": (80, 80), "backstory": (200, 200), "voyage": (24, 10)}
STEADY_EPISODES = 300


class Timed:
    """An agent that is asked for one decision at a time, and notes the processor's time for each."""

    def __init__(self, agent: Any) -> None:
        self.agent, self.seconds = agent, []

    def act(self, obs: np.ndarray, mask: np.ndarray, context: Context) -> int:
        began = time.thread_time()
        action = self.agent.act(obs, mask, context)
        self.seconds.append(time.thread_time() - began)
        return action


def row(name: str, episodes: int, few: int) -> list[object]:
    game, seeds = load_game(name), UNSEEN + np.arange(episodes)
    config, timed = game.configure(), Timed(load_agent(game, "master"))
    master, champion, search = (
        play_matches(game, config, around(agent, None, 0, config.seats), seeds[:count], tables=8).scores[:, 0]
        for agent, count in (
            (timed, episodes),
            (load_agent(game, "champion"), episodes),
            (load_agent(game, "search"), few),
        )
    )
    pairs = [(master, champion), (master[:few], search), (champion[:few], search)]
    times = 1000 * np.array(timed.seconds[1:])  # The first loads the kernels.
    pace = f"{times.mean():.1f}, {np.quantile(times, 0.99):.1f}"
    return [
        f"`{name}`",
        f"{episodes}, {few}",
        f"{master.mean():.3f}",
        *(difference_of(*pair).text("+.3f") for pair in pairs),
        pace,
    ]


def steady_wind(episodes: int) -> None:
    names = ["optimal", "master", "champion"]
    rows = []
    for agent in evaluate("sailing", names, episodes=episodes, seed=UNSEEN, config="steady").agents:
        assert agent.regret
        rows.append(
            (f"`{agent.name}`", f"{agent.means['rounds']:.2f}", agent.regret.rounds_ratio.text(".3f"))
        )
    print_table(("agent", "rounds", "times `optimal`'s"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(EPISODES))
    parser.add_argument("--episodes", type=int)
    asked = parser.parse_args()
    heads = ["game", "episodes", "`master`", "less `champion`", "less `search`", "`champion` less `search`"]
    rows = [
        row(name, *(asked.episodes or count for count in EPISODES[load_game(name).name]))
        for name in asked.games
    ]
    print_table([*heads, "ms: mean, 99th percentile"], rows)
    if "sailing" in asked.games:
        steady_wind(asked.episodes or STEADY_EPISODES)


if __name__ == "__main__":
    main()
