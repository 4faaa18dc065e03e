"""Agents as users write them, good and bad, for tests that name them as `support.players:NAME`."""

import sys

import numpy as np


def _nth_legal(mask, number):
    legal = np.flatnonzero(mask)
    return int(legal[number % len(legal)])


def forgetful(obs, mask):
    return _nth_legal(mask, int(abs(obs.sum()) * 1000))


class Counting:
    """Plays by the number of its decisions in this episode."""

    def reset(self):
        self.decisions = 0

    def act(self, obs, mask):
        self.decisions += 1
        return _nth_legal(mask, self.decisions**2 // 3)


class CountingBatches(Counting):
    batched = True

    def act(self, obs, mask):
        return np.array([super().act(obs[0], mask[0])])


class Restless:
    """Has no reset(), so its chance runs on from one episode to the next."""

    def __init__(self):
        self.rng = np.random.default_rng(0)

    def act(self, obs, mask):
        return _nth_legal(mask, self.rng.integers(100))


CALLS = [0]


class Reader:
    """Everything in a raw observation tells on its action."""

    observation, grid_size = "raw", (24, 32)

    def act(self, obs, mask):
        total = sum(np.ravel(part) @ np.arange(1.0, 1 + part.size) for part in obs.values())
        return np.flatnonzero(mask)[int(total) % np.count_nonzero(mask)]


class BatchReader(Reader):
    batched, mask_in_observation = True, True

    def act(self, obs, mask):
        rows = [{key: part[row] for key, part in obs.items()} for row in range(len(mask))]
        return np.array([Reader.act(self, row, row["action_mask"]) for row in rows])


def tallying(obs, mask):
    CALLS[0] += 1
    return _nth_legal(mask, CALLS[0] ** 2 // 3)


def lawless(obs, mask):
    return int(np.argmin(mask))


def raising(obs, mask):
    raise KeyError("rudder")


def leaving(obs, mask):
    sys.exit()


def silent(obs, mask):
    return None


def fractional(obs, mask):
    return 1.5


def agreeable(obs, mask):
    return True


def overreaching(obs, mask):
    return 99


class Stillborn:
    def __init__(self):
        sys.exit()
