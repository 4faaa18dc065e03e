"""Finds the `TimeLimit` wrappers around an env, whose counts `restore` and `fork` have to follow."""

import sys
from typing import Any

from gymnasium.wrappers import TimeLimit

_RESET = TimeLimit.reset.__code__


def resetting_time_limits() -> list[Any]:
    """The `TimeLimit`s through which the `reset` that calls this was reached, innermost first.

    `gymnasium.make` keeps `max_episode_steps` from the env, and an env has no link to its wrappers. So the
    chain of `reset` calls is the only place where it can meet them.
    """
    found, frame = [], sys._getframe(1).f_back
    while frame and frame.f_code.co_name == "reset":
        if frame.f_code is _RESET:
            found.append(frame.f_locals["self"])
        frame = frame.f_back
    return found
