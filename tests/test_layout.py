"""The shape of the source: imports run one way, generic code knows no game, and folders stay small."""

import ast
import re
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = ["configs", "envs", "agents", "playtest", "train", "cli"]  # Each may import those before it.
GAMES = {path.parent.name for path in ROOT.glob("envs/*/rules")}
MOST_FILES = 20


@pytest.fixture(scope="module")
def sources():
    """Each source file's syntax tree, by its path from the root."""
    files = [path for layer in LAYERS for path in sorted((ROOT / layer).rglob("*.py"))]
    return {path.relative_to(ROOT): ast.parse(path.read_text("utf-8")) for path in files}


def imports(path, tree):
    """The parts of each name in this package that a file imports, at its top or in a function."""
    package = ".".join(["freebooter", *path.parent.parts])
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{module}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        yield from (name.split(".")[1:] for name in names if name.startswith("freebooter."))


def words(tree):
    """The words in a file's strings, docstrings apart."""
    prose = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    strings = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in prose]
    return set(re.findall("[a-z]+", " ".join(text for text in strings if isinstance(text, str)).lower()))


@pytest.mark.slow
def test_imports_run_one_way(sources):
    edges = {(path, parts[0]) for path, tree in sources.items() for parts in imports(path, tree)}
    assert (Path("agents/loader.py"), "envs") in edges
    assert [(path, to) for path, to in edges if LAYERS.index(to) > LAYERS.index(path.parts[0])] == []


def test_the_modules_at_the_top_of_core_import_each_other_in_no_cycle(sources):
    graph = {
        path.stem: {parts[2] for parts in imports(path, tree) if parts[:2] == ["envs", "core"]}
        for path, tree in sources.items()
        if path.parent == Path("envs/core")
    }
    order = list(TopologicalSorter(graph).static_order())
    assert order.index("game") < order.index("registry")


def test_generic_code_imports_no_game_and_names_none(sources):
    knowing = {
        path.as_posix()
        for path, tree in sources.items()
        if not GAMES & {re.sub(r"_v\d+\.py", "", part) for part in path.parts}
        and GAMES & words(tree).union(*imports(path, tree))
    }
    assert knowing == {"envs/__init__.py", "cli/commands/chronicle.py"}  # The games, and a command of one.


@pytest.mark.slow
def test_an_env_with_no_opponents_loads_no_layer_above_it():
    program = (
        "import sys, gymnasium, freebooter.envs\n"
        "gymnasium.make('freebooter/Sailing-v0', config='regatta').reset(seed=0)\n"
        "print(*{name.split('.')[1] for name in sys.modules if name.startswith('freebooter.')})"
    )
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert set(ran.stdout.split()) == {"configs", "envs"}


def test_no_folder_holds_more_than_twenty_files():
    tops = [*LAYERS, "benchmarks", "docs", "examples", "tests"]
    counts = Counter(path.parent for top in tops for path in (ROOT / top).rglob("*") if path.is_file())
    full = {folder for folder, count in counts.items() if count > MOST_FILES}
    assert counts[ROOT / "cli"] > 1
    assert {folder for folder in full if folder.name != "__pycache__"} == set()
