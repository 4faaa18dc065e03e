"""Whether each champion's exported source chooses as Python does, under real compilers and engines.

    python benchmarks/exports/agreement.py [--decisions N] [GAME ...]

It needs gcc, and Debian's mono-mcs and godot3-server. A decision fails if its action or any bit of a logit
differs.
"""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path += [str(Path(__file__).parents[1]), str(Path(__file__).parents[2] / "tests")]

from figures import UNSEEN, print_table

from freebooter.agents import Policy, export
from freebooter.agents.champions import load_champion
from freebooter.agents.policies.formats.vectors import vectors_text
from freebooter.envs import load_game
from support.engines import ENGINES, failures

TEMPERATURE = 4
# The game, the rules to play by, and whether the champion samples.
CASES = [
    ("sailing", "regatta", False),
    ("sectors", None, False),
    ("backstory", None, False),
    ("backstory", None, True),
    ("voyage", None, False),
]


def failed(policy: Policy, text: str, languages: list[str]) -> list[object]:
    """How many of the vectors in `text` the policy's export fails in each language."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        export(policy, languages, out=folder, name="champion", temperature=TEMPERATURE)
        (folder / "champion_vectors.txt").write_text(text)
        return [
            failures(one, folder, "champion") if ENGINES[one].is_installed else "not run" for one in languages
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*")
    parser.add_argument("--decisions", type=int, default=10_000)
    asked, rows = parser.parse_args(), []
    for game, config, samples in (case for case in CASES if not asked.games or case[0] in asked.games):
        policy = load_champion(load_game(game)).with_sampling(samples)
        text = vectors_text(policy, TEMPERATURE, asked.decisions, UNSEEN, config)
        skills = [line.split(" ", 2)[1] for line in text.splitlines() if not line.startswith("#")]
        counts = f"{skills.count('1.0'):,}", f"{len(skills) - skills.count('1.0'):,}"
        rows.append((f"`{game}{'@sample' * samples}`", *counts, *failed(policy, text, list(ENGINES))))
        print(*rows[-1], file=sys.stderr)
    print_table(("champion", "at full skill", "at lower skills", *ENGINES), rows)


if __name__ == "__main__":
    main()
