"""The threads that share a step: waking, failing, ending and forking."""

import gc
import multiprocessing
import threading
import time

import gymnasium as gym
import numpy as np
import pytest

from freebooter.envs import env_id
from freebooter.envs.core import UserError
from freebooter.envs.core.engine.threads import ThreadTeam
from freebooter.envs.core.jit.compiling import kernel


def count_to(counts, work):
    """Adds 1 to the first count, after some work. Negative work fails."""
    if work < 0:
        raise ValueError("negative work")
    for step in range(work):
        counts[1] = (counts[1] * 31 + step) % 1_000_003
    counts[0] += 1


COUNT_TO = kernel(count_to, "counting")


def counting(team):
    return team.sharing(COUNT_TO, np.zeros(2, np.int64), 0)


def test_each_share_is_done_once_and_in_time_however_long_anyone_waits():
    run, counts, rng = counting(ThreadTeam(3)), np.zeros((3, 2), np.int64), np.random.default_rng(0)
    for rounds in range(1, 201):
        time.sleep(rng.choice([0, 0, 0, 0.002]))
        run(list(zip(counts, rng.choice([0, 3000, 300_000], 3).tolist(), strict=True)))
        assert counts[:, 0].tolist() == [rounds] * 3


def test_the_other_thread_does_its_share_while_the_caller_is_busy():
    run, counts = counting(ThreadTeam(2)), np.zeros((2, 2), np.int64)
    spent = time.thread_time()
    run([(counts[0], 10_000_000), (counts[1], 0)])
    alone, spent = time.thread_time() - spent, time.thread_time()
    run([(counts[0], 10_000_000), (counts[1], 50_000_000)])
    assert time.thread_time() - spent < 4 * alone


@pytest.mark.parametrize("works", [(-1, 300_000), (0, -1), (3_000_000, -1)])
def test_an_error_is_passed_on_and_the_threads_end_with_their_team(works):
    before, run, counts = set(threading.enumerate()), counting(ThreadTeam(2)), np.zeros((2, 2), np.int64)
    with pytest.raises(ValueError, match="negative work"):
        run(list(zip(counts, works, strict=True)))
    counts[:] = 0
    run([(counts[0], 0), (counts[1], 0)])
    assert counts[:, 0].tolist() == [1, 1]
    (worker,) = set(threading.enumerate()) - before
    del run
    gc.collect()
    worker.join(5)
    assert not worker.is_alive()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_starts_threads_of_its_own():
    envs = gym.make_vec(env_id("sailing"), 4, threads=2)
    envs.reset(seed=0)
    child = multiprocessing.get_context("fork").Process(target=envs.reset, daemon=True)
    child.start()
    child.join(20)
    assert child.exitcode == 0


def test_bad_threads_are_refused_by_name():
    for options in ({"threads": 0}, {"threads": 2.0}, {"threads": 2, "record": True}):
        with pytest.raises(UserError, match="threads"):
            gym.make_vec(env_id("sailing"), 4, **options)
