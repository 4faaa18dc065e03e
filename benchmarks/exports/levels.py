"""The champions' scores at each level: in Python, where `novice` plays the lapses, and as exported source.

python benchmarks/exports/levels.py [--episodes N] [GAME ...]
"""

import argparse
import sys
from pathlib import Path

sys.path += [str(Path(__file__).parents[1]), str(Path(__file__).parents[2] / "tests")]

from figures import UNSEEN, print_table

from freebooter.agents.champions import load_champion
from freebooter.agents.policies.formats.lapses import fitted_temperature
from freebooter.agents.policies.skill import DIFFICULTIES, difficulties
from freebooter.envs import load_game
from freebooter.playtest import evaluate
from support.engines import Exported

GAMES = ("sailing", "sectors-v1", "backstory-v1", "voyage-v1")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=GAMES)
    parser.add_argument("--episodes", type=int, default=500)
    asked, rows = parser.parse_args(), []
    for game in asked.games:
        champion = load_champion(load_game(game))
        temperature = fitted_temperature(champion)
        skills = difficulties(champion.game)
        exported = {level: Exported(champion, temperature, skill) for level, skill in skills.items()}
        for lapses, agents in (("`novice`", list(DIFFICULTIES)), (f"temperature {temperature}", exported)):
            found = evaluate(game, agents, episodes=asked.episodes, seed=UNSEEN).agents
            rows.append((f"`{game}`", lapses, *(agent.score.text(".2f") for agent in found)))
    print_table(("game", "lapses", *(f"`{level}`" for level in DIFFICULTIES)), rows)


if __name__ == "__main__":
    main()
