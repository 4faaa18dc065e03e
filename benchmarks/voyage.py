"""The figures of docs/voyage.md, as Markdown tables with 95% intervals.

python benchmarks/voyage.py [--episodes N] [--seed N]
"""

import argparse
from typing import Any

import numpy as np

from freebooter.envs import load_game
from freebooter.envs.core.chance import FAMILY
from freebooter.playtest import evaluate
from freebooter.playtest.evaluation import AgentReport
from freebooter.playtest.intervals import Estimate

UNSEEN = 1000 * FAMILY  # A family of seeds, and so a pool of worlds, that tuning never met.
CAPTAINS = ("random", "novice", "house", "expert", "merchant", "hunter", "treasure_seeker")
RAIDERS = ("random", "novice", "house", "expert")


class RetireAtOnce:
    batched = True

    def act(self, obs: np.ndarray, mask: np.ndarray, context: object = None) -> np.ndarray:
        return np.full(len(obs), load_game("voyage").action_names.index("retire"))


def shown(estimate: Estimate, form: str) -> str:
    return f"{estimate.mean:{form}} ({estimate.low:{form}} to {estimate.high:{form}})"


def table(first: str, reports: dict, *means: str) -> None:
    print(
        "\n| " + " | ".join((first, "score", "success", *means)) + " |\n" + "| --- " * (3 + len(means)) + "|"
    )
    for name, report in reports.items():
        cells = [name, shown(report.score, ".3f"), shown(report.success_rate, ".1%")]
        print("| " + " | ".join(cells + [f"{report.means[mean]:.2f}" for mean in means]) + " |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=UNSEEN)
    sample = vars(parser.parse_args())

    def play(agent: Any, **options: Any) -> AgentReport:
        return evaluate("voyage", [agent], **sample, **options).agents[0]

    captains = {"retiring at once": play(RetireAtOnce())} | {f"`{name}`": play(name) for name in CAPTAINS}
    captains["`treasure_seeker`, `ask_around` banned"] = play(
        "treasure_seeker", config={"banned": ["ask_around"]}
    )
    table("captain", captains, "finds", "salvaged", "fights_won")
    table("`expert` captain against", {f"`{name}`": play("expert", opponents=name) for name in RAIDERS})
    table("raider, in one encounter", {f"`{name}`": play(name, seat=1) for name in RAIDERS}, "raider_damage")


if __name__ == "__main__":
    main()
