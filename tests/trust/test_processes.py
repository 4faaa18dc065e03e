"""Several processes at once, however they are started."""

import os
import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

from freebooter.envs import env_id, game_names

pytestmark = pytest.mark.slow

SCRIPT = """

from freebooter.envs.core.adapters.gym_env import GameEnv
env = GameEnv("support.market:GAME")
print(env.reset(seed=1)[0].tolist(), env.step(0)[0].tolist())
"""


def test_four_processes_share_a_cold_cache(tmp_path):
    paths = os.pathsep.join([str(Path(__file__).parent.parent), *sys.path])
    environment = os.environ | {"FREEBOOTER_CACHE": str(tmp_path / "caché froid"), "PYTHONPATH": paths}

    def start():
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([sys.executable, "-c", SCRIPT], env=environment, text=True, **pipes)

    first = [process.communicate() for process in [start() for _ in range(4)]]
    shown, said = start().communicate()
    assert (shown[:1], said) == ("[", "")
    assert [output for output, _ in first] == [shown] * 4, first


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_play_as_this_process_does(method):
    ids = [f"freebooter.envs:{env_id(name)}" for name in game_names()]
    for name in ids if method == "fork" else ids[:1]:  # Each spawn imports everything again.
        seen = []
        for mode, options in (("sync", {}), ("async", {"context": method})):
            envs = gym.make_vec(name, 2, vectorization_mode=mode, vector_kwargs=options)
            seen.append([envs.reset(seed=3)[0], *(envs.step([0, 1])[:3] for _ in range(5))])
            envs.close()
        np.testing.assert_equal(*seen)
