"""The short ways through the compiler give what Numba's own give."""

import itertools
import os
import types

import numba
import numpy as np
import pytest

from freebooter.envs.core.jit.compiling import kernel, rule

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.environ.get("NUMBA_DISABLE_JIT") == "1", reason="Nothing is compiled."),
]
CREW = np.dtype([("pay", "i2"), ("fit", "?")], align=True)
SHIP = np.dtype([("flag", "u1"), ("hold", "i1", (3, 4)), ("crew", CREW, (3,)), ("hull", "f4")], align=True)


def subscripts(ships, grid, a, b):
    ship = ships[a % 2 - 2]
    ship.hold[a, b] += 200
    ship.hold[-1][b] = 2.5
    ship.crew[a].fit = b
    grid[np.uint8(1), b] = ship.crew[a].pay
    grid[a, 0] = True
    return ship.hold[b, a] + ship.hull + grid.T[b, a] + grid[a, ::2][1] + ship["flag"] + ship.hold.size


def loops(ships, grid, a, b):
    total, last, kept = 0, -9, range(b, 3)
    for last in range(a, b):
        for inner in range(b):
            if inner == a:
                continue
            total += last * inner + 1
    for step in range(4, a, -2):
        total = 3 * total + step
    for place, number in enumerate(kept):
        total += place * number
    for small in range(ships[0].flag):
        total += small
    return total, last, len(kept)


def built_ins(ships, grid, a, b):
    flag, hull = ships[0].flag, ships[1].hull
    extremes = min(a, b), max(flag, a), min(hull, b), max(np.nan, a), max(a, np.nan), min(np.uint64(b), a)
    return extremes, min(a, b, 1), int(flag) - flag - flag, int(-hull), int(a > b), bool(a), a**2, 2.0**b


def unusual(ships, grid, a, b):
    def twice(number):
        return 2 * number

    try:
        return twice(6 // a)
    except Exception:
        return b


def maybe(ships, grid, a, b):
    return a if a > b else None


def raises(ships, grid, a, b):
    if a == b:
        raise KeyError("no such berth")
    return 6 // a


@pytest.mark.parametrize(
    ("function", "checks"),
    [(one, False) for one in (subscripts, loops, built_ins, unusual, maybe, raises)]
    + [(subscripts, True), (loops, True)],
)
def test_a_rule_gives_what_numba_gives(function, checks, tmp_path, monkeypatch):
    monkeypatch.setenv("FREEBOOTER_CACHE", str(tmp_path))
    stock, marked = numba.njit(function), rule(types.FunctionType(function.__code__, globals()))
    ours = kernel(lambda ships, grid, a, b: marked(ships, grid, a, b), "test-emitting", checks=checks)

    def outcome(compiled, a, b):
        ships, grid = np.zeros(2, SHIP), np.arange(12.0).reshape(3, 4)
        ships["flag"], ships["hull"], ships["crew"]["pay"] = 200, 1.5, [-7, 8, 9]
        ships["hold"] = np.arange(24).reshape(2, 3, 4)
        try:
            return repr(compiled(ships, grid, a, b)), ships.tobytes(), grid.tobytes()
        except (KeyError, ZeroDivisionError) as error:
            return repr(error)

    for a, b in itertools.product(range(-3, 3), repeat=2):
        assert outcome(ours, a, b) == outcome(stock, a, b)
