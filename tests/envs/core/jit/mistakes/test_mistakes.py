"""Each kind of mistake in one rule is told with its file, its line and a hint."""

import gc
import pickle
import runpy
import traceback

import numpy as np
import pytest

from freebooter.envs.core import RuleError
from freebooter.envs.core.jit import compiling
from freebooter.envs.core.jit.compiling import kernel
from freebooter.envs.core.jit.fingerprints import fingerprint
from freebooter.envs.core.records import dtype_of

SOURCE = """
import random
from random import randint as roll
from typing import Annotated
import numpy as np
from freebooter.envs import core
from freebooter.envs.core import Array, Grid, rule

class Ship(core.Record):
    hull: int

class State(core.GameState):
    total: int
    ships: Annotated[Array[Ship], 3]
    board: Annotated[Grid[int], 2, 4]

class Action(core.Kind):
    ROLL = 0

PRICES, GENERATOR, SHUFFLED = [1, 2], np.random.default_rng(), random.Random(0)

def plain(n):
    return n

@rule
def maybe(n):
    if n > 100:
        return 1

@rule
def step(state, n):
    {}

@rule
def play(state, n):
    step(state, n)
"""
LINE = SOURCE.splitlines().index("    {}") + 1


@pytest.fixture
def written(tmp_path, monkeypatch):
    """Gives the names of a user's file, in which `step` has these lines."""
    monkeypatch.setenv("FREEBOOTER_CACHE", str(tmp_path))

    def write(body, above=""):
        (tmp_path / "mine.py").write_text(above + SOURCE.format(body))
        return runpy.run_path(str(tmp_path / "mine.py"))

    return write


def run(names, checks=True, n=5):
    play, states = names["play"], np.zeros(2, dtype_of(names["State"]))
    kernel(lambda states, n: play(states[0], n), "toy", checks=checks)(states, n)
    return states


def told(names):
    with pytest.raises(RuleError) as raised:
        run(names)
    return raised.value


@pytest.mark.parametrize(
    ("body", "hint"),
    [
        ("state.totl += 1", "state has no field 'totl'. Did you mean 'total'?"),
        ("state.ships[0].mast = 1", "state.ships[0] has no field 'mast'. Its fields are: hull."),
        ("state.total = Action.ROL", "Action has no 'ROL'. Did you mean 'ROLL'?"),
        ("state.total = mabye(n)", "'mabye' is not defined. Did you mean 'maybe'?"),
        ("state.total = [1, n][n]", "cannot make a list"),
        ("state.total = {1: n}[n]", "cannot make a list, dict"),
        ("state.total = np.zeros(3)[0]", "scratch(SomeRecord)"),
        ("state.total = PRICES[n]", "PRICES is a list"),
        ("state.total = plain(n)", "put @rule above it"),
        ("maybe(n, 2)", "maybe takes (n), and this call does not fit: too many"),
        (
            "core.between(state, 1, 6)",
            "between cannot use what it is given here. It takes (stream, low, high)",
        ),
        ("print(f'{n}')", "cannot make, keep or compare text"),
        ("state.total = n == 'roll'", "cannot make, keep or compare text"),
        ("print(state.board)", "print shows numbers and fixed text, and not an array"),
        ("state.total = None", "gives None where a whole number is needed"),
        ("state.ships[n / 2].hull = 1", "An index must be a whole number, and this one is a float"),
        ("step(state, n - 1)", "cannot call itself"),
        ("if (more := n + 1) > 2: state.total = more", "cannot follow this `:=`"),
        ("class Crew: pass", "This cannot be compiled"),
        ("state.ships[n].hull = 1", "Index 5 is out of range: ships has 3 items"),
        ("state.total = state.board[1, -n]", "Index -5 is out of range: board has 4 columns"),
        ("state.board[2][0] = (lambda: n)()", "Index 2 is out of range: board has 2 rows"),
        ("core.end_seat(state.episode, n + 3, 1, True)", "end_seat was given seat 8"),
        ("state.total = n // state.total", "divides by zero"),
        ("state.total = maybe(n) + 1", "A value here is None"),
        ("assert n < 2, 'too many'", "AssertionError: too many"),
        ("while n: state.total += 1", "went round 10,000,000 times"),
    ],
)
def test_a_mistake_is_told_in_three_lines(written, tmp_path, body, hint):
    error = told(written(body))
    place, text, words = str(error).splitlines()
    assert (place, text) == (f'File "{tmp_path / "mine.py"}", line {LINE}, in step', f"    {body}")
    assert hint in words
    shown = "".join(traceback.format_exception(error))
    assert "numba" not in shown.replace(str(tmp_path), "")
    assert shown.count("Traceback") == 1
    assert str(pickle.loads(pickle.dumps(error))) == str(error)
    assert gc.isenabled()


@pytest.mark.parametrize("uncompiled", [False, True])
@pytest.mark.parametrize(
    "chance",
    [
        "random.randint(1, 6)",
        "roll(1, 6)",
        "np.random.rand()",
        "np.random.default_rng().integers(6)",
        "GENERATOR.integers(6)",
        "SHUFFLED.random()",
        "(lambda: random.random())()",
        "numbers = np; numbers.random.rand()",
        "from numpy import random as drawn; drawn.rand()",
    ],
)
def test_chance_from_outside_the_game_is_refused(written, monkeypatch, chance, uncompiled):
    if uncompiled:
        monkeypatch.setattr(compiling, "STOCK", True)
        monkeypatch.setattr(compiling.NUMBA_CONFIG, "DISABLE_JIT", 1)
    error = str(told(written(chance)))
    assert f"line {LINE}, in step" in error
    assert "between(state.chance.dice, 1, 6)" in error


def test_a_rule_that_moves_is_not_compiled_again_and_is_told_at_its_new_line(written):
    body = "state.ships[n].hull = 1"
    first = written(body)
    assert f"line {LINE}," in str(told(first))
    moved = written(body, above="# Two more\n# lines.\n")
    assert fingerprint(moved["play"]).digest == fingerprint(first["play"]).digest
    assert f"line {LINE + 2}," in str(told(moved))
    assert f"line {LINE + 1}," in str(told(written(f"# One more.\n    {body}")))


def test_the_cache_keeps_rules_with_checks_apart_from_those_without(written):
    """Unchecked, the write lands in the next field, which is this test's own memory."""
    names = written("state.ships[n].hull = 7")
    for _ in range(2):
        assert run(names, checks=False, n=3)[0].board[0, 0] == 7
        assert "Index 5 is out of range" in str(told(names))


def test_a_loop_is_counted_from_each_time_that_it_is_entered(written):
    body = "for _ in range(n):\n        left = 6_000_000\n        while left: left -= 1; state.total += 1"
    assert run(written(body))[0].total == 30_000_000


def test_a_compiled_rule_prints(written, capsys):
    run(written("print('n is', n, n / 2, n > 1)"))
    assert capsys.readouterr().out == "n is 5 2.5 True\n"
