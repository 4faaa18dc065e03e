"""The figures of docs/games/voyage.md, as Markdown tables with 95% intervals.

python benchmarks/voyage.py [--episodes N] [--seed N]
"""

import argparse
from typing import Any

import numpy as np
from figures import UNSEEN, print_table

from freebooter.envs import load_game
from freebooter.playtest import evaluate
from freebooter.playtest.studies.evaluation import AgentReport

STYLES = ("merchant", "hunter", "treasure_seeker", "expert", "champion")
RAIDERS = ("novice", "house", "expert", "champion")
MEANS = ("finds", "salvaged", "fights_won")


class RetireAtOnce:
    batched = True

    def act(self, obs: np.ndarray, mask: np.ndarray, context: object = None) -> np.ndarray:
        return np.full(len(obs), load_game("voyage").action_names.index("retire"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=UNSEEN)
    sample = vars(parser.parse_args())

    def play(agent: Any, **options: Any) -> AgentReport:
        return evaluate("voyage-v1", [agent], **sample, **options).agents[0]

    print(f"Retiring at once scores {play(RetireAtOnce()).score.text('.3f')}.\n")
    captains = {f"`{name}`": play(name) for name in STYLES}
    captains["`treasure_seeker`, `ask_around` banned"] = play(
        "treasure_seeker", config={"banned": ["ask_around"]}
    )
    print_table(
        ("captain", *MEANS),
        [(name, *(f"{report.means[mean]:.2f}" for mean in MEANS)) for name, report in captains.items()],
    )
    hunted = {f"`{name}`": play("expert", opponents=name) for name in RAIDERS}
    print_table(
        ("`expert` captain against", "score", "success"),
        [
            (name, report.score.text(".3f"), report.success_rate.text(".1%"))
            for name, report in hunted.items()
        ],
    )


if __name__ == "__main__":
    main()
