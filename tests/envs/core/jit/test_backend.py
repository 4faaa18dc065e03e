"""Numba's private parts are used in one place, can be done without, and are left as they were."""

import ast
import os
import subprocess
import sys
from pathlib import Path

import pytest

import support
from freebooter.envs.core import jit

JIT = Path(jit.__file__).resolve().parent
SOURCE = JIT.parents[2]
TUNED = ("tuned", "linking", "passes", "typing_memo", "emitting", "rule_cache", "kernel_cache", "guards")
# What Numba's guide to extending it imports.
PUBLIC = {
    "numba",
    "numba.extending",
    "numba.core.cgutils",
    "llvmlite.ir",
}

EPISODES = """
import hashlib, sys
import numpy as np
from freebooter.agents import load_agent
from freebooter.envs.core.adapters.gym_env import GameEnv
from freebooter.envs.core.jit.backend import backend
from support import market

env, played = GameEnv(market.GAME, config={"seats": 2, "harbour": 2.0}), []
agent = load_agent(market.GAME, "search:8", config=env.config)  # It calls three kernels by address.
for seed in range(3):
    (obs, info), over = env.reset(seed=seed), False
    while not over:
        obs, reward, over, _, info = env.step(agent.act(obs, info["action_mask"], env.context()))
        played.append((obs.tobytes(), float(reward).hex(), info["action_mask"].tobytes()))
print(backend.__name__.rpartition(".")[2], len(played), hashlib.sha256(repr(played).encode()).hexdigest())
"""
EDIT = """
from freebooter.envs.core.jit.compiling import follow_edits, kernel
PRICE = 2
print(kernel(lambda: PRICE, "toy")())
PRICE = 3
follow_edits()
"""
NEIGHBOUR = """
import enum, re, sys
import numba, numpy as np

class Side(enum.IntEnum):
    PORT = 1

def compile_our_own():
    @numba.extending.register_jitable
    def doubled(ship):
        return np.full(2, ship.hull)

    ships = np.ones(1, [("hull", "i8")])
    total = numba.njit(lambda ships: (doubled(ships[0]).sum(), Side.PORT))
    result = total(ships)
    code = total.inspect_llvm(total.signatures[0])
    return result, total.nopython_signatures, re.findall(r"^ +(?:%\\S+ = )?([a-z]+) ", code, re.MULTILINE)

def numbas_code():
    modules = [module for name, module in sys.modules.items() if name.startswith(("numba", "llvmlite"))]
    owners = modules + [kind for module in modules for kind in vars(module).values() if type(kind) is type]
    owners += [kind for kind in vars(numba.types).values() if isinstance(kind, type)]
    return {(owner, name): code for owner in owners for name, code in vars(owner).items() if callable(code)}

compiled, code, settings = compile_our_own(), numbas_code(), dict(vars(numba.config))
from freebooter.envs.core.adapters.gym_env import GameEnv
from support import market
GameEnv(market.GAME).reset(seed=0)
now = numbas_code()
assert len(code) > 5000 and len(compiled[2]) > 50
assert not [key for key in code if now[key] is not code[key]]
assert vars(numba.config) == settings
assert compile_our_own() == compiled
"""


def python(code, **environment):
    paths = os.pathsep.join([str(Path(support.__file__).parents[1]), os.environ.get("PYTHONPATH", "")])
    usual = {"PYTHONPATH": paths, "NUMBA_DISABLE_JIT": "0", "FREEBOOTER_STOCK_NUMBA": "0"}
    return subprocess.run(
        [sys.executable, "-c", code], env=os.environ | usual | environment, capture_output=True, text=True
    )


def numba_imports(path):
    """The modules of Numba and llvmlite that a file imports."""
    found = set()
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module in ("numba.core", "llvmlite"):
            found |= {f"{node.module}.{alias.name}" for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            found.add(node.module)
    return {name for name in found if name.partition(".")[0] in ("numba", "llvmlite")}


def test_only_jit_imports_numba_and_only_its_tuned_files_import_private_parts():
    packages = ("agents", "cli", "configs", "envs", "playtest", "train")
    imports = {path: numba_imports(path) for name in packages for path in (SOURCE / name).rglob("*.py")}
    assert {path.parent for path, names in imports.items() if names} == {JIT, JIT / "mistakes"}
    assert {path.stem for path, names in imports.items() if names - PUBLIC} < set(TUNED)


@pytest.mark.slow
def test_stock_numba_plays_the_same_episodes_without_the_tuned_files():
    barred = f"import sys; sys.modules.update(dict.fromkeys({[f'{jit.__name__}.{name}' for name in TUNED]}))"
    tuned, stock = python(EPISODES), python(barred + EPISODES, FREEBOOTER_STOCK_NUMBA="1")
    assert tuned.returncode == stock.returncode == 0, tuned.stderr + stock.stderr
    name, steps, digest = tuned.stdout.split()
    assert name == "tuned"
    assert int(steps) >= 30
    assert stock.stdout.split() == ["stock", steps, digest]


@pytest.mark.slow
def test_stock_numba_refuses_an_edit_that_it_cannot_follow():
    ran = python(EDIT, FREEBOOTER_STOCK_NUMBA="1")
    assert ran.stdout.split() == ["2"]
    assert "restart Python" in ran.stderr


@pytest.mark.slow
def test_a_switch_that_is_neither_on_nor_off_is_refused():
    ran = python("import freebooter.envs.core", FREEBOOTER_STOCK_NUMBA="yes")
    assert "FREEBOOTER_STOCK_NUMBA must be 1 or 0, not 'yes'" in ran.stderr


@pytest.mark.slow
def test_another_user_of_numba_is_compiled_as_before(tmp_path):
    ran = python(NEIGHBOUR, FREEBOOTER_CACHE=str(tmp_path))
    assert ran.returncode == 0, ran.stderr
    assert "compiling market" in ran.stderr
