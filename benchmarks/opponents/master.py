"""`master` beside `champion` and `search` on the same seeds, and its regret, or its time for a decision.

python benchmarks/opponents/master.py [--time] [--episodes N] [GAME ...]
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

# By game and seat: `master`'s episodes, the first of them that `search` plays, and those that are timed.
EPISODES = {
    ("sailing", 0): (1000, 300, 100),
    ("sectors-v1", 0): (150, 60, 15),
    ("backstory-v1", 0): (2000, 300, 30),
    ("backstory", 0): (1000, 300, 30),
    ("voyage-v1", 0): (300, 12, 4),
    ("voyage-v1", 1): (1000, 300, 100),
}
STEADY_EPISODES = 1000


class Timed:
    """An agent that is asked for one decision at a time, and notes the processor's time for each choice."""

    def __init__(self, agent: Any) -> None:
        self.agent, self.seconds = agent, []

    def act(self, obs: np.ndarray, mask: np.ndarray, context: Context) -> int:
        began = time.thread_time()
        action = self.agent.act(obs, mask, context)
        if np.count_nonzero(mask) > 1:
            self.seconds.append(time.thread_time() - began)
        return action


def scores(name: str, seat: int, agent: Any, episodes: int) -> np.ndarray:
    game, seeds = load_game(name), UNSEEN + np.arange(episodes)
    config = game.configure(seat=seat)
    return play_matches(game, config, around(agent, None, seat, config.seats), seeds).scores[:, seat]


def leads(name: str, seat: int, episodes: int, few: int) -> list[str]:
    master, champion, search = (
        scores(name, seat, load_agent(name, agent, seat=seat), count)
        for agent, count in (("master", episodes), ("champion", episodes), ("search", few))
    )
    pairs = [(master, champion), (master[:few], search), (champion[:few], search)]
    texts = (difference_of(*pair).text("+.3f") for pair in pairs)
    return [f"{episodes:,} and {few}", f"{master.mean():.3f}", *texts]


def pace(name: str, seat: int, episodes: int) -> list[str]:
    timed = Timed(load_agent(name, "master", seat=seat))
    scores(name, seat, timed, episodes)
    times = 1000 * np.array(timed.seconds[1:])  # The first loads the kernels.
    return [f"{len(times):,}", *(f"{ms:.1f}" for ms in (times.mean(), np.quantile(times, 0.99), times.max()))]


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
    games = list(dict.fromkeys(name for name, _ in EPISODES))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=games, help=", ".join(games))
    parser.add_argument("--episodes", type=int)
    parser.add_argument("--time", action="store_true", help="Time it. Run nothing else meanwhile.")
    asked, rows = parser.parse_args(), []
    for name in set(asked.games) - set(games):
        parser.error(f"{name} is not one of {', '.join(games)}")
    for (name, seat), counts in EPISODES.items():
        if name in asked.games:
            episodes, few, timed = (asked.episodes or count for count in counts)
            cells = pace(name, seat, timed) if asked.time else leads(name, seat, episodes, few)
            rows.append([f"`{name}`" + (f", seat {seat}" if seat else ""), *cells])
    if asked.time:
        print_table(("game", "decisions", "mean, ms", "99th percentile", "slowest"), rows)
        return
    heads = ("game", "episodes", "`master`", "less `champion`", "less `search`", "`champion` less `search`")
    print_table(heads, rows)
    if "sailing" in asked.games:
        steady_wind(asked.episodes or STEADY_EPISODES)


if __name__ == "__main__":
    main()
