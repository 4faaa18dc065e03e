"""The quick version of benchmarks/crashes.py, and a disk that fills."""

import resource
from random import Random

import pytest

from freebooter.train import train
from support.crashing import RECIPE, RUNS, kill_and_resume, outcome

pytestmark = pytest.mark.slow


def test_a_run_that_is_killed_at_any_moment_resumes_to_the_same_bytes(tmp_path):
    assert kill_and_resume(tmp_path, RUNS[0], 2048, 3, Random(0)).total() == 3


def test_a_write_that_fails_leaves_the_last_checkpoint_whole(tmp_path):
    """A limit on the size of files stands in for the full disk. Each size stops another kind of file."""
    options, usual = {"steps": 1024, "recipe": RECIPE}, resource.getrlimit(resource.RLIMIT_FSIZE)
    whole, folder = train("sailing", out=tmp_path / "whole", **options), tmp_path / "full"
    sizes = [path.stat().st_size * 3 // 4 for path in (whole.checkpoint, whole.last_policy)]
    for resume, size in enumerate(sizes):
        kept = []

        def fill(_, size=size, kept=kept):
            kept.append((folder / "checkpoint.zip").read_bytes())
            resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))

        try:
            with pytest.raises(OSError, match="too large"):
                train("sailing", out=folder, resume=bool(resume), progress=fill, **options)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        assert [(folder / "checkpoint.zip").read_bytes()] == kept
        assert not list(folder.glob(".*.draft.*"))
    assert outcome(train("sailing", out=folder, resume=True)) == outcome(whole)
