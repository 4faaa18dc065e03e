"""After an edit only the edited rule and its callers are compiled, and old code never runs."""

import json
import os
import subprocess
import sys
from typing import NamedTuple

import numba
import numpy as np
import pytest

from freebooter.envs.core.jit.compiling import kernel, rule
from freebooter.envs.core.jit.rule_cache import describe

pytestmark = pytest.mark.skipif(os.environ.get("NUMBA_DISABLE_JIT") == "1", reason="Nothing is compiled.")
GAME = """
import json
from typing import NamedTuple
import numpy as np
from freebooter.envs.core.jit.compiling import hot_rule, kernel, rule
from freebooter.envs.core.jit.linking import RuleCompiler

TAXES = np.array([1, {tax}])

class Bill(NamedTuple):
    goods: int
    tax: int

@hot_rule
def tax(count):
    return TAXES[count % 2]

@rule
def price(ship, count, off=0):
    if count < 0:
        raise ValueError("nothing to sell")
    return max(ship.hull ** count, 1, 2) - off

@rule
def bill(ship, count):
    def goods():
        return price(ship, count)

    return Bill(goods(), tax(count))

@rule
def total(ship, count):
    owed = bill(ship, count)
    return owed.goods {sign} owed.tax + price(ship, 1, 1)

compiled, define = set(), RuleCompiler.define_pipelines
RuleCompiler.define_pipelines = lambda self: compiled.add(self.state.func_id.func_name) or define(self)
ships = np.zeros(1, {fields})
ships["hull"] = 5
sell = kernel(lambda ships, count: total(ships[0], count), "toy", ships.dtype)
try:
    sell(ships, -1)
except ValueError as error:
    print(json.dumps([sell(ships, 3), str(error), sorted(compiled)]))
"""
ALL = ["bill", "price", "tax", "total"]


def run(folder, tax=10, sign="+", fields=(("hull", "i8"), ("mast", "i8"))):
    (folder / "game.py").write_text(GAME.format(tax=tax, sign=sign, fields=list(fields)))
    environment = os.environ | {"FREEBOOTER_CACHE": str(folder / "cache")}
    command = [sys.executable, "-B", "game.py"]
    ran = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    total, error, compiled = json.loads(ran.stdout)
    assert error.endswith("ValueError: nothing to sell")
    return total, compiled


@pytest.mark.slow
def test_a_new_process_compiles_only_what_an_edit_reaches(tmp_path):
    assert run(tmp_path) == (139, ALL)
    assert run(tmp_path, sign="-") == (119, ["total"])
    assert run(tmp_path, tax=20) == (149, ["bill", "tax", "total"])
    assert run(tmp_path, fields=[("mast", "i8"), ("hull", "i8")]) == (139, ["bill", "price", "total"])

    first, second, *rest = sorted((tmp_path / "cache" / "rules").iterdir())
    second.write_bytes(first.read_bytes())  # Whole, but another rule's.
    for path in (first, *rest):
        os.truncate(path, path.stat().st_size // 2)
    assert run(tmp_path, tax=20, sign="-") == (109, ALL)


@pytest.mark.slow
def test_a_rule_edited_between_two_compiles_leaves_no_old_code_in_its_callers(tmp_path, monkeypatch):
    monkeypatch.setenv("FREEBOOTER_CACHE", str(tmp_path))
    names = {"rule": rule, "PRICE": 2, "__name__": __name__}
    exec("@rule\ndef price(): return PRICE\n@rule\ndef twice(): return 2 * price()", names)
    price, twice = names["price"], names["twice"]
    first, second = kernel(lambda: price(), "toy"), kernel(lambda: twice(), "toy")
    assert first() == 2
    names["PRICE"] = 3
    assert second() == 6
    assert kernel(lambda: twice() + 1, "toy")() == 7


@pytest.mark.slow
def test_a_rule_that_holds_an_address_is_not_stored_nor_are_its_callers(tmp_path, monkeypatch):
    monkeypatch.setenv("FREEBOOTER_CACHE", str(tmp_path))
    prices = np.arange(8)[::2]  # Numba copies only a contiguous array into the code.
    price, plain = rule(lambda good: prices[good]), rule(lambda good: good + 1)
    total = rule(lambda good: price(good) + plain(good))
    assert numba.njit(lambda good: total(good))(2) == 7
    assert len(list((tmp_path / "rules").iterdir())) == 1


def test_types_that_numba_spells_alike_are_told_apart():
    one = NamedTuple("Pair", [("price", int), ("weight", int)])(1, 2)
    other = NamedTuple("Pair", [("weight", int), ("price", int)])(1, 2)
    assert str(numba.typeof(one)) == str(numba.typeof(other))
    assert describe(numba.typeof(one)) != describe(numba.typeof(other))
    assert describe(numba.typeof((np.zeros(1), "text"))) is None
