"""Each champion's lead over `expert` in each version, and under random changes of the newest one's rules.

    python benchmarks/opponents/champions.py [--episodes N] [GAME ...]

A change moves three numbers by up to 25% each. It counts if the whole interval of the lead is above 0.
"""

import argparse
import sys
import warnings
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1]))

from figures import UNSEEN, print_table

from freebooter.agents.loader import OtherRules
from freebooter.envs import load_game
from freebooter.envs.core import Game, GameConfig
from freebooter.playtest import evaluate
from freebooter.playtest.stats.intervals import Estimate
from freebooter.train.env_schedule import varied

EPISODES = {"sailing": 1000, "sectors": 150, "backstory": 2500, "voyage": 200}
RAIDER_EPISODES = 2500  # One encounter each.
TIMES = 4  # As many for a version's own rules.
CHANGES, SETTINGS, MOST = 10, 3, 0.25


def lead(game: Game, config: GameConfig | None, seat: int, episodes: int) -> Estimate:
    found = evaluate(game, ["expert", "champion"], episodes=episodes, seed=UNSEEN, config=config, seat=seat)
    assert found.agents[1].score_minus_first
    return found.agents[1].score_minus_first


def row(game: Game, seat: int, episodes: int) -> list[object]:
    newest, chance = game.at_version(max(game.versions)), np.random.default_rng(UNSEEN)
    plain = [
        lead(game.at_version(version), None, seat, TIMES * episodes).text("+.3f") for version in game.versions
    ]
    configs = [varied(newest.configure(), SETTINGS, MOST, chance) for _ in range(CHANGES)]
    leads = [lead(newest, config, seat, episodes) for config in configs]
    ahead = f"{sum(one.above(0) for one in leads)} of {CHANGES}"
    name = game.name.title() + (f", seat {seat}" if seat else "")
    return [name, f"{episodes:,}", *[*plain, ""][:2], ahead, f"{min(one.mean for one in leads):+.3f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(EPISODES))
    parser.add_argument("--episodes", type=int)
    asked = parser.parse_args()
    warnings.simplefilter("ignore", OtherRules)
    rows = [
        row(game, seat, asked.episodes or (RAIDER_EPISODES if seat else EPISODES[game.name]))
        for game in map(load_game, asked.games)
        for seat in range(len(game.assets.champion_files()))
    ]
    print_table(("champion", "episodes", "version 0", "version 1", "changes led", "least lead"), rows)


if __name__ == "__main__":
    main()
