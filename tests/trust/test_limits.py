"""Past a limit of docs/reference/limits.md, the refusal names it and comes at once, within little memory."""

import subprocess
import sys

import pytest

SCRIPT = """
import resource, time
import gymnasium as gym
from freebooter.agents import load_agent
from freebooter.envs import backstory_v0, env_id, game_names, load_game
from freebooter.envs.backstory import World
from freebooter.envs.core import UserError
from freebooter.playtest import Replay, evaluate

def make(game, **config):
    return gym.make(env_id(game), config=config)

with open("huge.json", "wb") as file:
    file.truncate(2**36)
list(map(load_game, game_names()))
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**28,) * 2)
for limit, attempt in [
    ("48", lambda: make("sailing", board={"width": 10**9})),
    ("48x48", lambda: make("sailing", board={"ascii": ("." * 900 + "\\n") * 900})),
    ("4", lambda: make("sailing", seats=10**9)),
    ("1000", lambda: make("sailing", race={"round_limit": 10**9})),
    ("48", lambda: make("sectors", galaxy={"sectors": 10**9})),
    ("500", lambda: make("voyage", run={"days": 10**9})),
    ("8", lambda: backstory_v0.parallel_env({"seats": 10**9})),
    ("64", lambda: backstory_v0.parallel_env({"map.width": 10**9})),
    ("1000", lambda: backstory_v0.parallel_env({"turns": 10**9})),
    ("65536", lambda: gym.make_vec(env_id("sailing"), 10**9)),
    ("10000000", lambda: evaluate("sailing", "house", episodes=10**12)),
    ("100000", lambda: load_agent("sailing", "search:999999999")),
    ("1 MB", lambda: gym.make(env_id("sailing"), config="huge.json")),
    ("64 MB", lambda: Replay.load("huge.json")),
    ("64 MB", lambda: World.load("huge.json")),
    ("256 MB", lambda: load_agent("sailing", "huge.json")),
]:
    started = time.process_time()
    try:
        attempt()
    except UserError as error:
        assert limit in str(error).replace(",", ""), (limit, error)
        assert time.process_time() - started < 1, error
        print("refused")
"""


@pytest.mark.slow
def test_each_limit_is_named_at_once_under_a_memory_cap(tmp_path):
    ran = subprocess.run([sys.executable, "-c", SCRIPT], cwd=tmp_path, capture_output=True, text=True)
    assert ran.stdout.count("refused") == SCRIPT.count("lambda"), ran.stderr
