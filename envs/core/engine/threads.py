"""Threads that share each step of a batch, and hand it over in microseconds.

A thread that finds the GIL taken goes to sleep, and waking it takes as long as a small step. So threads
signal to each other from inside kernels, once they have let go of the GIL. Those signals only say when to
look: what is really handed out and done is kept in Python, under a lock.
"""

import os
import threading
import weakref
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..jit.atomics import load_now
from ..jit.calls import address_of, call_at, entry_point, type_name
from ..jit.compiling import kernel, kernel_factory

MAX_THREADS = 256
_SPINS = 1_000_000  # Some 0.3 ms, after which a thread sleeps.
_LONGEST_PAUSE = 64  # Rounds.
_STRIDE = 16  # Words between two threads' signals, which keeps them on separate cache lines.
Share = tuple[Any, ...]
"""The arguments with which one thread calls a kernel."""


@kernel_factory
def _follower() -> Callable[..., bool]:
    def rest(signals: Any, thread: int, last_round: int, spins: int) -> bool:
        signals[thread * _STRIDE] = 0
        for _ in range(spins):
            if load_now(signals, 0) > last_round:
                return True
        return False

    return kernel(rest, "waiting")


@kernel_factory
def _leader(share_types: str) -> Callable[..., None]:
    def lead(address: int, signals: Any, this_round: int, spins: int, share: Share) -> None:
        signals[0] = this_round
        call_at(address, share)
        for place in range(_STRIDE, len(signals), _STRIDE):
            while spins > 0 and load_now(signals, place):
                spins -= 1

    return kernel(lead, "sharing", share_types)


class _Board:
    """What the threads have in common.

    Attributes:
        signals: The round that has begun, and then for each further thread 1 while it is at work.
        untaken: This round's shares that nobody has started on, by the thread that each is meant for.
        working: How many threads are at work, besides the caller's.
    """

    def __init__(self, threads: int) -> None:
        self.signals, self.lock = np.zeros(threads * _STRIDE, np.int64), threading.Lock()
        self.begun, self.done = threading.Condition(self.lock), threading.Condition(self.lock)
        self.round, self.working, self.closed = 0, 0, False
        self.untaken: dict[int, Share] = {}
        self.function: Any = None
        self.errors: list[BaseException] = []
        self._rest = entry_point(_follower(), self.signals, 0, 0, 0)

    def work(self, thread: int) -> None:
        """Do this thread's share of each round, until the board is closed."""
        last_round = spin_from = pause = 0
        while not self.closed:
            # Spinning in vain takes the core from whoever needs it, so each failure puts the next try off.
            if last_round < spin_from:
                self._rest(self.signals, thread, last_round, 0)
            elif self._rest(self.signals, thread, last_round, _SPINS):
                pause = 0
            else:
                spin_from, pause = last_round + pause, min(2 * pause + 1, _LONGEST_PAUSE)
            with self.lock:
                while self.round == last_round:
                    self.begun.wait()
                last_round = self.round
                if (share := self.untaken.pop(thread, None)) is None:
                    continue
                self.working += 1
            self.signals[thread * _STRIDE] = 1
            try:
                self.function(*share)
            except BaseException as error:
                self.errors.append(error)
            del share  # Or the step's arrays would outlive it.
            with self.lock:
                self.working -= 1
                self.done.notify()

    def close(self) -> None:
        """End the threads."""
        with self.lock:
            self.closed, self.round = True, self.round + 1
            self.begun.notify_all()


class ThreadTeam:
    """Calls a kernel on `count` threads at once, of which the caller's is the first.

    The threads start at the first round, again in a forked process, and end with the team. The caller's
    thread takes over the share of any that is late, as on a busy machine.
    """

    def __init__(self, count: int) -> None:
        self.count, self._process = count, 0

    def __reduce__(self) -> tuple[Any, ...]:
        return ThreadTeam, (self.count,)

    def sharing(self, function: Callable[..., None], *idle: Any) -> Callable[[Sequence[Share]], None]:
        """Prepare a kernel for the team.

        Args:
            function: The kernel.
            *idle: Arguments that give it nothing to do. Every share must have the very same types.

        Returns:
            A function that takes a share for each thread, and returns when the kernel has been called with
            them all. What one of those calls raises is passed on.
        """
        address, no_signals = address_of(function, *idle), np.zeros(1, np.int64)
        lead = entry_point(_leader(type_name(idle)), address, no_signals, 0, 0, idle)
        return partial(self._run, partial(lead, address), entry_point(function, *idle))

    def _run(self, lead: Callable[..., None], function: Callable[..., None], shares: Sequence[Share]) -> None:
        if self._process != os.getpid():
            self._start()
        board, untaken = self._board, dict(enumerate(shares))
        first = untaken.pop(0)
        with board.lock:
            board.round, board.function, board.untaken = board.round + 1, function, untaken
            board.begun.notify_all()
        try:
            lead(board.signals, board.round, _SPINS, first)
            for thread in range(1, self.count):
                if (late := untaken.pop(thread, None)) is not None:
                    function(*late)
        finally:
            with board.lock:
                untaken.clear()
                while board.working:
                    board.done.wait()
            errors, board.errors = board.errors, []
        if errors:
            raise errors[0]

    def _start(self) -> None:
        self._board, self._process = _Board(self.count), os.getpid()
        weakref.finalize(self, self._board.close)
        for thread in range(1, self.count):
            threading.Thread(target=self._board.work, args=(thread,), name="freebooter", daemon=True).start()
