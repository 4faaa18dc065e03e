"""The threads that share a step: waking, failing, ending and forking."""

import gc
import multiprocessing
import threading
import time

import gymnasium as gym
import pytest

from freebooter.envs import env_id
from freebooter.envs.core import UserError
from freebooter.envs.core.engine.threads import ThreadTeam


def test_each_job_runs_once_on_its_own_thread_however_long_anyone_waits():
    team, ran = ThreadTeam(3), []
    for pause, slow in [(0, 0), (0.02, 0), (0, 0.02), (0, 0)]:
        time.sleep(pause)
        team.run(
            [
                lambda job=job, slow=slow: time.sleep(slow * job) or ran.append((job, threading.get_ident()))
                for job in range(3)
            ]
        )
    assert len(ran) == 12
    assert len(set(ran)) == len({thread for _, thread in ran}) == 3


def test_an_error_is_passed_on_and_the_threads_end_with_their_team():
    before, team = set(threading.enumerate()), ThreadTeam(2)
    with pytest.raises(ZeroDivisionError):
        team.run([int, lambda: 1 / 0])
    team.run([int, int])
    (worker,) = set(threading.enumerate()) - before
    del team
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
