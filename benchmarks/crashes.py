"""Kills training at random moments, and checks that each resumed run ends as an unbroken one does.

python benchmarks/crashes.py [--kills 20] [--seed 0]
"""

import argparse
import sys
import tempfile
from pathlib import Path
from random import Random

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # The tests run a quick version of this.

from support.crashing import RUNS, kill_and_resume

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20, help="Shared among the four games.")
    parser.add_argument("--seed", type=int, default=0)
    asked = parser.parse_args()
    chance = Random(asked.seed)
    for each in RUNS:
        with tempfile.TemporaryDirectory() as scratch:
            counts = kill_and_resume(Path(scratch), each, 16_384, -(-asked.kills // len(RUNS)), chance)
        print(f"{each['game']}: all resumed to the unbroken run's bytes. Killed {dict(counts)}", flush=True)
