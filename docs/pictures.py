"""Draws docs/pictures/GAME.png: `python docs/pictures.py`. Each is the fullest moment of one episode."""

from collections.abc import Callable
from pathlib import Path

from PIL import Image

from freebooter.envs import load_game
from freebooter.envs.core import View
from freebooter.playtest import record_replay

FOLDER = Path(__file__).with_name("pictures")


def _racing(view: View) -> float:
    ship = view["ships"][view["on_turn"]]
    return (ship["marks_passed"] == 1) * sum(one["inertia"] + one["speed"] for one in view["ships"])


def _fighting(view: View) -> float:
    shots = view["combat"] and sum(mark != "untried" for mark in view["combat"]["marks"])
    return bool(shots) * (view["day"] + 20 * sum(map(bool, view["vault"])))


def _warring(view: View) -> float:
    return bool(view["war"]) * (len(view["ships"]) + 5 * len(view["pirates"]) - view["turn"] / 10)


def _raided(view: View) -> float:
    found = len(view["clues"]) + len(view["items"]) + len(view["sea"]["places"])
    return (len(view["ships"]) > 1) * (10 * found + sum(ship["inertia"] for ship in view["ships"]))


SCENES: dict[str, tuple[str, int, Callable[[View], float]]] = {
    "sailing": ("regatta", 3, _racing),
    "sectors": ("default", 3, _fighting),
    "backstory": ("default", 7, _warring),
    "voyage": ("default", 3, _raided),
}

if __name__ == "__main__":
    for name, (preset, seed, fullness) in SCENES.items():
        game = load_game(name)
        replay = record_replay(game, ["house"] * game.configure(preset).seats, seed=seed, config=preset)
        Image.fromarray(game.picture(max(replay.views(), key=fullness))).save(
            FOLDER / f"{name}.png", optimize=True
        )
