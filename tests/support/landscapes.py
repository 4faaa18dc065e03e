"""Searches on made-up metrics, whose true values are known and which cost nothing to play."""

import math
import zlib

import numpy as np

from freebooter.envs.core import UserError
from freebooter.playtest.tuning.journal import Journal
from freebooter.playtest.tuning.lab import Clock, Lab
from freebooter.playtest.tuning.search import Search
from freebooter.playtest.tuning.space import Space
from freebooter.playtest.tuning.targets import Reading


def search_of(truth, knobs, targets, *, refuses=None, unplayable=None, spread=0.5, seed=0, clock=None):
    """Runs a search. `truth` gives each metric's mean, and an episode is off by about `spread`."""

    def check(candidate):
        if refuses and refuses(*candidate):
            raise UserError("Refused.")

    def read(candidate, offset, episodes):
        if unplayable and unplayable(*candidate):
            raise UserError("No map.")
        assert not (refuses and refuses(*candidate))
        random = np.random.default_rng([seed, offset, episodes, zlib.crc32(repr(candidate).encode())])
        error = spread / math.sqrt(episodes)
        means = [float(mean + error * random.normal()) for mean in truth(*candidate)]
        return [Reading(mean, mean - 1.96 * error, mean + 1.96 * error, error) for mean in means]

    lab = Lab(check, read, Journal(problem={}), None, clock or Clock(600), 0)
    search = Search(Space(knobs), targets, lab, 500, seed, lambda stage: None)
    search.run()
    return search, lab
