"""Calibrates `easy`, `normal` and `hard` in each version and role of our games, and writes their files.

python benchmarks/opponents/set_difficulties.py [--episodes N] [GAME ...]

Run it whenever a champion, a `novice`, an `expert` or a version changes.
"""

import argparse
from collections.abc import Iterator

from freebooter.agents.policies.formats.lapses import role_seats
from freebooter.configs import SKILLS
from freebooter.envs import game_names, load_game
from freebooter.envs.core.chance import FAMILY
from freebooter.playtest import calibrate_difficulties

SEED = 1003 * FAMILY
EPISODES, MORE = 2000, {"backstory": 6000}  # Its scores owe the most to chance.


def lines(name: str, episodes: int) -> Iterator[str]:
    yield "# The champion's skills, from benchmarks/opponents/set_difficulties.py."
    for version in load_game(name).versions:
        game = load_game(name).at_version(version)
        for seat in role_seats(game, None):
            found = calibrate_difficulties(game, episodes=episodes, seed=SEED, seat=seat)
            if table := ".".join([f"v{version}"] * bool(version) + [f"seat_{seat}"] * bool(seat)):
                yield f"\n[{table}]"
            for level, skill in found.skills.items():
                score, aim = found.scores[level].text(".3f"), found.targets[level]
                print(f"{found.game}, seat {seat}, {level}: {skill} scores {score} for {aim:.3f}", flush=True)
                yield f"{level} = {skill}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=game_names())
    parser.add_argument("--episodes", type=int)
    asked = parser.parse_args()
    for name in asked.games:
        text = "\n".join(lines(name, asked.episodes or MORE.get(name, EPISODES)))
        (SKILLS / f"{name}.toml").write_text(text + "\n", encoding="utf-8")
