"""Makes the docs' pictures, and the outputs that tutorials show: `python docs/pictures.py [TUTORIAL ...]`.

A game's picture is the fullest moment of a few episodes. A tutorial is followed in full, as it is written.
With tutorials named, nothing else is made.
"""

import os
import re
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

from freebooter.envs import load_game
from freebooter.envs.backstory import page, simulate
from freebooter.envs.core import View
from freebooter.playtest import films, record_replay

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.manual import FENCE, follow_with_edits

FOLDER = Path(__file__).with_name("pictures")
TUTORIALS = {  # The picture that each one leaves in the reader's folder.
    "step-an-env": "race.png",
    "train-an-agent": "runs/first/curve.png",
    "change-a-rule": "mending.png",
    "build-a-game": None,
    "balance-a-game": None,
    "add-an-opponent": "regatta.png",
}


def _racing(view: View) -> float:
    ship = view["ships"][view["on_turn"]]
    return (ship["marks_passed"] == 1) * sum(one["inertia"] + one["speed"] for one in view["ships"])


def _fighting(view: View) -> float:
    shots = view["combat"] and sum(mark != "untried" for mark in view["combat"]["marks"])
    return bool(shots) * (view["day"] + 40 * sum(map(bool, view["vault"])))


def _warring(view: View) -> float:
    return bool(view["war"]) * (len(view["ships"]) + 5 * len(view["pirates"]) - view["turn"] / 10)


def _raided(view: View) -> float:
    found = len(view["clues"]) + len(view["items"]) + len(view["sea"]["places"])
    return (len(view["ships"]) > 1) * (10 * found + sum(ship["inertia"] for ship in view["ships"]))


SCENES: dict[str, tuple[str, tuple[int, ...], Callable[[View], float]]] = {
    "sailing": ("regatta", (3,), _racing),
    "sectors": ("default", (0, 1, 2, 3), _fighting),
    "backstory": ("default", (7,), _warring),
    "voyage": ("default", (3,), _raided),
}


def draw_games() -> None:
    for name, (preset, seeds, fullness) in SCENES.items():
        game = load_game(name)
        lineup = ["house"] * game.configure(preset).seats
        replays = (record_replay(game, lineup, seed=seed, config=preset) for seed in seeds)
        fullest = max((view for replay in replays for view in replay.views()), key=fullness)
        Image.fromarray(game.picture(fullest)).save(FOLDER / f"{name}.png", optimize=True)


def photograph_pages(scratch: Path) -> None:
    world = simulate(7)
    page.save_page(world, scratch / "world.html", world.wars[0].event)
    race = record_replay("sailing", ["champion"], seed=3)
    films.save_page(load_game("sailing"), race, scratch / "replay.html", start=30)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM", "/usr/bin/chromium"))
        tab = browser.new_page(viewport={"width": 1366, "height": 768})
        for path in scratch.iterdir():
            tab.goto(path.as_uri())
            tab.wait_for_selector("body[data-ready]")
            tab.screenshot(path=FOLDER / f"{path.stem}-page.png")


def follow_tutorial(name: str, scratch: Path) -> None:
    """Run a tutorial, and put its real outputs and its picture in the docs."""
    path = FOLDER.with_name("tutorials") / f"{name}.md"
    outputs = iter(follow_with_edits(path, scratch, short=False))

    def refilled(block: re.Match[str]) -> str:
        return f'```text title="Output"\n{next(outputs)[1]}```' if block[2] == "Output" else block[0]

    path.write_text(FENCE.sub(refilled, path.read_text(encoding="utf-8")), encoding="utf-8")
    if picture := TUTORIALS[name]:
        shutil.copy(scratch / picture, FOLDER / f"{name}.png")


if __name__ == "__main__":
    for tutorial in sys.argv[1:] or TUTORIALS:
        with TemporaryDirectory() as folder:
            follow_tutorial(tutorial, Path(folder))
    if not sys.argv[1:]:
        draw_games()
        with TemporaryDirectory() as folder:
            photograph_pages(Path(folder))
