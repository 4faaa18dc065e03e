"""Measures the playtesting tools themselves.

python benchmarks/playtesting.py [jobs] [memory] [verdicts] [solver] [playtests]
"""

import resource
import statistics
import subprocess
import sys
import time

from figures import UNSEEN

from freebooter.envs import game_names
from freebooter.playtest import compare, evaluate, playtest


def jobs() -> None:
    """Process start-up counts."""
    seconds = {}
    for count in (1, 2):
        started = time.perf_counter()
        evaluate("sailing", "expert", episodes=200_000, jobs=count)
        seconds[count] = time.perf_counter() - started
    one, two = seconds.values()
    print(f"200,000 episodes: one job {one:.1f} s, two jobs {two:.1f} s, {one / two:.2f}x")


def memory() -> None:
    for episodes in (10_000, 100_000):
        code = f"from freebooter.playtest import evaluate; evaluate('sailing', 'expert', episodes={episodes})"
        subprocess.run([sys.executable, "-c", code], check=True)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        print(f"{episodes:,} episodes: peak {peak / 1024:.0f} MB")


def verdicts() -> None:
    """Equal rules on independent seeds, so that every verdict is false."""
    for game, agent in (("sailing", "novice"), ("sectors", "novice")):
        runs = [
            compare(game, None, None, agent=agent, episodes=100, seed=UNSEEN + 200 * run, paired=False)
            for run in range(500)
        ]
        false = sum(any(metric.verdict != "inconclusive" for metric in run.metrics) for run in runs)
        print(
            f"{game}: a false verdict in {false} of {len(runs)} comparisons of {len(runs[0].metrics)} metrics"
        )


def solver() -> None:
    seconds, rounds = [], []
    for seed in range(UNSEEN, UNSEEN + 201):
        started = time.perf_counter()
        rounds.append(
            evaluate("sailing", "optimal", episodes=1, seed=seed, config="steady").agents[0].means["rounds"]
        )
        seconds.append(time.perf_counter() - started)
    print(f"200 courses: median {statistics.median(seconds[1:]):.2f} s, longest {max(seconds[1:]):.2f} s")
    print(f"Perfect play takes {statistics.mean(rounds[1:]):.2f} rounds on average")


def playtests() -> None:
    """With a warm compile cache."""
    for game in game_names():
        started = time.perf_counter()
        flaws = [finding.text for finding in playtest(game, seed=UNSEEN, jobs=-1).findings if finding.is_flaw]
        print(f"{game}: {time.perf_counter() - started:.0f} s, flaws: {flaws}", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (jobs, memory, verdicts, solver, playtests)}
    for name in sys.argv[1:] or parts:
        parts[name]()
