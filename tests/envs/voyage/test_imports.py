"""Voyage is built from the other games' public parts, and from nothing else of theirs."""

import ast
import inspect
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path

import pytest

from freebooter.envs import backstory, voyage

DECLARATIONS = ("actions", "config", "kinds", "observation", "scenes", "state")


def imports_of_voyage():
    """Each module and name that a file of Voyage imports. A module that is imported whole has no name."""
    root = Path(voyage.__file__).parent
    for path in root.rglob("*.py"):
        package = ".".join((voyage.__name__, *path.parent.relative_to(root).parts))
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((alias.name, None) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                for alias in node.names:
                    value = getattr(import_module(module), alias.name, None)
                    yield (value.__name__, None) if inspect.ismodule(value) else (module, alias.name)


def taken_from(game):
    prefix = f"freebooter.envs.{game}"
    found = {(module, name) for module, name in imports_of_voyage() if module.startswith(prefix)}
    return {(module.removeprefix(prefix).lstrip("."), name) for module, name in found}


@pytest.mark.parametrize("game", ["sailing", "sectors"])
def test_voyage_takes_only_parts_and_declarations(game):
    def is_public(module, name):
        if module in DECLARATIONS:
            declared = import_module(f"freebooter.envs.{game}.{module}")
            return name is None or not inspect.isfunction(getattr(declared, name))
        return (module == "parts" and name is not None) or (module, name) == ("", "GAME")

    assert [taken for taken in taken_from(game) if not is_public(*taken)] == []


@pytest.mark.parametrize("game", ["sailing", "sectors"])
def test_the_parts_are_exactly_those_that_voyage_needs(game):
    used = {name for module, name in taken_from(game) if module == "parts"}
    assert used == set(import_module(f"freebooter.envs.{game}.parts").__all__)


def test_voyage_takes_only_what_backstory_exports():
    taken = taken_from("backstory")
    assert ("", "World") in taken
    assert taken <= {("", name) for name in backstory.__all__}
