"""What each way of playing is worth to the champions: the share of the score that they lose without it.

python benchmarks/opponents/bans.py [--episodes N]

The ban holds for the champion alone, which is not trained again. Intervals are 95%, and paired by seed.
"""

import argparse
import sys
import warnings
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))

import numpy as np
from figures import UNSEEN, print_table

from freebooter.agents.loader import OtherRules
from freebooter.playtest import evaluate
from freebooter.playtest.stats.intervals import difference_of

BANS = {
    "voyage-v1": (["buy_spice"], ["ask_around"], ["fire_plasma", "fire_beam", "fire_explosive"]),
    "backstory-v1": (["retreat"],),
}


def scores(game: str, banned: list[str], episodes: int) -> np.ndarray:
    config = {"banned": banned, "banned_seats": [0]} if banned else None
    played = evaluate(game, "champion", episodes=episodes, seed=UNSEEN, config=config)
    return np.array([row["score"] for row in played.rows()])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=1000)
    episodes, rows = parser.parse_args().episodes, []
    warnings.simplefilter("ignore", OtherRules)
    for game, bans in BANS.items():
        usual = scores(game, [], episodes)
        for banned in bans:
            loss = difference_of(usual / usual.mean(), scores(game, banned, episodes) / usual.mean())
            names = ", ".join(f"`{name}`" for name in banned)
            rows.append((f"`{game}`", f"{usual.mean():.3f}", names, loss.text(".1%")))
    print_table(("game", "`champion`'s score", "without", "share lost"), rows)
