"""Kills training at random moments, resumes it, and holds the result against an unbroken run."""

import multiprocessing
import time
from collections import Counter
from pathlib import Path
from random import Random
from typing import Any

from freebooter.train import Run, train

# A checkpoint after every rollout, so that many kills fall within a write.
RECIPE = {
    "envs": 16,
    "checkpoint_seconds": 0,
    "ppo": {"rollout_steps": 16, "batch_size": 128},
    "evaluation": {"count": 4, "episodes": 4},
    "network.survey": 64,
    "league.past_selves": 2,
}
RUNS: list[dict[str, Any]] = [
    {"game": "sailing", "config": {"base": "short", "seats": 2}, "league": True},
    {"game": "sectors", "imitate": "expert"},
    {"game": "backstory", "config": "duel", "opponents": "random", "seat": 1},
    {"game": "voyage", "config": {"history.pool": 2}},
]


def train_for(seconds: float | None, folder: Path, options: dict[str, Any]) -> float:
    """Trains in another process, which is killed that long after its folder appears. Returns the time."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["freebooter.train", "torch._dynamo"])  # The slow imports.
    process = context.Process(target=train, kwargs=options | {"out": folder})
    process.start()
    try:
        while not folder.exists() and process.is_alive():
            time.sleep(0.001)
        started = time.monotonic()
        process.join(seconds)
        assert not process.exitcode, "training failed by itself"
        return time.monotonic() - started
    finally:
        process.kill()
        process.join()


def outcome(run: Run) -> tuple[Any, ...]:
    """All that a run leaves, but for its times."""
    policies = {path.name: path.read_bytes() for path in run.folder.rglob("*.safetensors")}
    curve = [point.model_dump(exclude={"seconds"}) for point in run.card.progress.curve]
    return policies, curve, run.card.progress.rivals, sorted(path.name for path in run.folder.iterdir())


def kill_and_resume(home: Path, run: dict[str, Any], steps: int, kills: int, dice: Random) -> Counter[str]:
    """Counts when the kills fell."""
    options, fell = run | {"steps": steps, "recipe": RECIPE}, Counter[str]()
    whole = outcome(train(out=home / "unbroken", **options))
    seconds = train_for(None, home / "timed", options)
    for kill in range(kills):
        folder = home / f"killed {kill}"
        train_for(seconds * (kill + dice.random()) / kills, folder, options)
        if not (folder / "run.json").exists():
            fell["before the run began"] += 1
            again = train(out=folder, **options)
        else:
            progress = Run.open(folder).card.progress
            when = "before the first checkpoint" if not progress.curve else "between two checkpoints"
            when = "after the last checkpoint" if progress.steps == steps else when
            fell["within a write" if any(folder.rglob(".*.draft.*")) else when] += 1
            again = train(run["game"], out=folder, resume=True)
        assert outcome(again) == whole, f"{run} differs after kill {kill}"
    return fell
