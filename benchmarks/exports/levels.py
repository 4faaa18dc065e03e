"""The champions' scores at each level: in Python, where `novice` plays the lapses, and as exported source.

python benchmarks/exports/levels.py [--episodes N] [GAME ...]
"""

import argparse
import sys
from pathlib import Path

sys.path += [str(Path(__file__).parents[1]), str(Path(__file__).parents[2] / "tests")]

from figures import UNSEEN, print_table

from freebooter.agents.champions import load_champion
from freebooter.agents.policies.formats.fitting import fitted
from freebooter.agents.policies.skill import DIFFICULTIES
from freebooter.envs import load_game
from freebooter.playtest import evaluate
from support.engines import Exported

GAMES = ("sailing", "sectors-v1", "backstory-v1", "voyage-v1")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=GAMES)
    parser.add_argument("--episodes", type=int, default=1000)
    asked, rows = parser.parse_args(), []
    for game in asked.games:
        champion = load_champion(load_game(game))
        temperature, skills = fitted(champion)
        for seat, levels in skills.items():
            exported = {
                f"its {name}": Exported(champion, temperature, skill) for name, skill in levels.items()
            }
            ours, its = (
                evaluate(game, agents, episodes=asked.episodes, seed=UNSEEN, seat=seat).agents
                for agents in (list(DIFFICULTIES), exported)
            )
            cells = (
                f"{one.score.mean:.2f}, {other.score.mean:.2f}" for one, other in zip(ours, its, strict=True)
            )
            rows.append((f"`{game}`" + (f", seat {seat}" if seat else ""), temperature, *cells))
    print_table(("game", "temperature", *(f"`{level}`" for level in DIFFICULTIES)), rows)


if __name__ == "__main__":
    main()
