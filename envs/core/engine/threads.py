"""Threads that share each step of a batch, and hand it over in microseconds."""

import os
import threading
import weakref
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..jit.atomics import load_now
from ..jit.compiling import kernel, kernel_factory
from ..jit.entry import entry_point

MAX_THREADS = 256
_SPINS = 1_000_000  # Some 0.3 ms, after which a thread sleeps. Waking one takes as long as a small step.
_GRACE = (
    8_000  # Spins in which the thread that gave the signal lets go of the GIL, so that nobody sleeps for it.
)
_STRIDE = 16  # Words between two threads' counters, which keeps them on separate cache lines.
Job = Callable[[], None]


@kernel_factory
def _spinner() -> Callable[..., bool]:
    def spin_until(counters: Any, index: int, wanted: int) -> bool:
        for _ in range(_SPINS):
            if load_now(counters, index) >= wanted:
                for _ in range(_GRACE):
                    load_now(counters, index)
                return True
        return False

    return kernel(spin_until, "waiting")


class _Board:
    """What the threads share. Counter 0 has the rounds given out, and the rest those that each has done."""

    def __init__(self, threads: int) -> None:
        self.counters, self.changed = np.zeros(threads * _STRIDE, np.int64), threading.Condition()
        self.jobs: Sequence[Job] = ()
        self.errors: list[BaseException] = []
        self._spin = entry_point(_spinner(), self.counters, 0, 0)

    def post(self, thread: int, rounds: int) -> None:
        """Set a thread's counter, and wake whoever sleeps."""
        with self.changed:
            self.counters[thread * _STRIDE] = rounds
            self.changed.notify_all()

    def wait(self, thread: int, rounds: int) -> None:
        """Return once a thread's counter has reached `rounds`."""
        index = thread * _STRIDE
        if self.counters[index] < rounds and not self._spin(self.counters, index, rounds):
            with self.changed:
                self.changed.wait_for(lambda: self.counters[index] >= rounds)

    def work(self, thread: int) -> None:
        """Do this thread's job in every round, until a round has none."""
        rounds = 1
        while self.wait(0, rounds) or self.jobs:
            try:
                self.jobs[thread]()
            except BaseException as error:
                self.errors.append(error)
            self.post(thread, rounds)
            rounds += 1

    def close(self) -> None:
        """End the threads."""
        self.jobs = ()
        self.post(0, np.iinfo(np.int64).max)


class ThreadTeam:
    """Runs one job on each of `count` threads, of which the caller's is the first.

    The threads start at the first round, again in a forked process, and end with the team.
    """

    def __init__(self, count: int) -> None:
        self.count, self._process = count, 0

    def __reduce__(self) -> tuple[Any, ...]:
        return ThreadTeam, (self.count,)

    def run(self, jobs: Sequence[Job]) -> None:
        """Run a job on each thread, and return when all are done. What one of them raises is passed on."""
        if self._process != os.getpid():
            self._start()
        board = self._board
        self._rounds += 1
        board.jobs = jobs
        board.post(0, self._rounds)
        try:
            jobs[0]()
        finally:
            for thread in range(1, self.count):
                board.wait(thread, self._rounds)
            board.jobs, errors, board.errors = (), board.errors, []
        if errors:
            raise errors[0]

    def _start(self) -> None:
        self._board, self._rounds, self._process = _Board(self.count), 0, os.getpid()
        weakref.finalize(self, self._board.close)
        for thread in range(1, self.count):
            threading.Thread(target=self._board.work, args=(thread,), name="freebooter", daemon=True).start()
