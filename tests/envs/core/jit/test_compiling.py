import dataclasses
import os
import subprocess
import sys
import time
from enum import IntEnum

import numba
import pytest

from freebooter.envs import game_names, load_game
from freebooter.envs.core.adapters.gym_env import GameEnv
from freebooter.envs.core.engine.batch import Batch
from freebooter.envs.core.engine.driver import STEP, driver
from freebooter.envs.core.jit.compiling import hot_rule, rule
from freebooter.envs.core.jit.fingerprints import fingerprint
from freebooter.envs.core.jit.kernel_cache import prune
from freebooter.envs.core.jit.linking import RuleCompiler
from support import market

KERNEL = """
import price
from freebooter.envs.core.jit.compiling import kernel

def total_of(goods):
    return lambda count: count * price.each() * len(goods) // 2

compiled = kernel(total_of(getattr(price, "goods", ("rum", "rum"))), "toy")
print(compiled(3), sum(compiled.stats.cache_hits.values()))
"""
RULE = """
from freebooter.envs.core import rule

PRICE = {price}

@rule
def each():
    return PRICE {sign} 1
"""


def run(folder, cache, price=2, sign="+", first="", source=None):
    (folder / "price.py").write_text(source or RULE.format(price=price, sign=sign))
    if not (folder / "main.py").exists():
        (folder / "main.py").write_text(KERNEL)
    environment = os.environ | {"FREEBOOTER_CACHE": str(cache), "NUMBA_DISABLE_JIT": "0"}
    ran = subprocess.run(
        [sys.executable, "-B", "-c", f"{first}\nimport main"],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
    )
    return ran.stdout.split(), "compiling" in ran.stderr


@pytest.mark.slow
def test_the_cache_is_used_until_a_rule_or_constant_in_another_file_changes(tmp_path):
    cache = tmp_path / "caché folder"
    assert run(tmp_path, cache) == (["9", "0"], True)
    assert run(tmp_path, cache) == (["9", "1"], False)
    assert run(tmp_path, cache, price=3) == (["12", "0"], True)
    assert run(tmp_path, cache, sign="-") == (["3", "0"], True)


@pytest.mark.slow
def test_the_cache_is_used_when_an_equal_closure_pickles_to_other_bytes(tmp_path):
    """As one does in the run in which Python first makes a module's bytecode."""
    two_objects = "import price; price.goods = ('rum', 'RUM'.lower())"
    assert run(tmp_path, tmp_path / "cache") == (["9", "0"], True)
    assert run(tmp_path, tmp_path / "cache", first=two_objects) == (["9", "1"], False)


@pytest.mark.slow
def test_another_processor_says_that_it_compiles(tmp_path, monkeypatch):
    assert run(tmp_path, tmp_path / "cache") == (["9", "0"], True)
    monkeypatch.setenv("NUMBA_CPU_NAME", "generic")
    assert run(tmp_path, tmp_path / "cache") == (["9", "0"], True)


@pytest.mark.slow
def test_it_compiles_where_no_cache_can_be_written(tmp_path):
    assert run(tmp_path, tmp_path / "price.py" / "cache") == (["9", "0"], True)


@pytest.mark.slow
def test_it_outlives_a_full_disk_and_cache_files_that_were_cut_off(tmp_path):
    cache, no_room = tmp_path / "cache", "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (2000, 2000))"
    assert run(tmp_path, cache, first=no_room) == (["9", "0"], True)
    assert run(tmp_path, cache) == (["9", "0"], True)
    for pattern, kept in (("*.nbc", 100), ("*.nbi", 0)):
        for path in cache.rglob(pattern):
            os.truncate(path, kept)
        assert run(tmp_path, cache) == (["9", "0"], True)
    assert run(tmp_path, cache) == (["9", "1"], False)


@pytest.mark.slow
def test_only_hot_rules_are_forced_inline_and_what_they_call_is_compiled_once(monkeypatch, tmp_path):
    monkeypatch.setenv("FREEBOOTER_CACHE", str(tmp_path))
    compiled, define = [], RuleCompiler.define_pipelines

    def note(compiler):
        pipelines = define(compiler)
        compiled.append((compiler.state.func_id.func_name, compiler.state.flags.forceinline))
        return pipelines

    @rule
    def price(count):
        return 2 * count

    @hot_rule
    def haggle(count):
        return price(count) - 1

    @rule
    def trade(count):
        return price(count) + haggle(count)

    monkeypatch.setattr(RuleCompiler, "define_pipelines", note)
    assert numba.njit(lambda count: trade(count))(3) == 11
    assert sorted(compiled) == [("haggle", True), ("price", False), ("trade", False)]


def test_a_plain_enums_values_are_part_of_the_caches_name():
    def rule_with(price):
        goods = IntEnum("Goods", {"RUM": price})
        return lambda: goods.RUM

    assert (
        fingerprint(rule_with(1)).digest
        == fingerprint(rule_with(1)).digest
        != fingerprint(rule_with(2)).digest
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", game_names())
def test_an_edit_to_any_file_whose_rules_run_renames_the_cache(name, monkeypatch):
    """The files are found by running the driver as Python, and not by the search that is under test."""
    game, ran = load_game(name), {}
    batch, advance = Batch(game, game.configure(), 1, [0]), driver(game).py_func
    batch.request_reset(0, 0)
    arrays = (batch.states, batch.requests, batch.slots, batch.setups, batch.logs, *batch.advance())

    def note(frame, *_):
        function = frame.f_globals.get(frame.f_code.co_name)
        if getattr(function, "__code__", None) is frame.f_code and "freebooter." in function.__module__:
            ran.setdefault(function.__module__, function)

    before = sys.gettrace()
    sys.settrace(note)
    try:
        for _ in range(8):
            batch.tasks[0] = STEP
            advance(*arrays)
    finally:
        sys.settrace(before)
    del ran["freebooter.envs.core.records"]  # Python's stand-ins for what `lowering` compiles.
    names = {fingerprint(advance).digest}
    for function in ran.values():
        code = function.__code__
        monkeypatch.setattr(function, "__code__", code.replace(co_consts=(*code.co_consts, "edited")))
        names.add(fingerprint(advance).digest)
    assert len(names) == len(ran) + 1 > 6


PAIR = """
from typing import NamedTuple
from freebooter.envs.core import rule

class Pair(NamedTuple):
    {}: int
    {}: int

@rule
def each():
    return Pair(7, 10).price
"""
OVERLOADED = """
from numba.extending import overload

def each():
    pass

overload(each)(lambda: lambda: {})
"""


@pytest.mark.slow
def test_swapping_a_named_tuples_fields_compiles_again(tmp_path):
    assert run(tmp_path, tmp_path / "cache", source=PAIR.format("price", "weight")) == (["21", "0"], True)
    assert run(tmp_path, tmp_path / "cache", source=PAIR.format("weight", "price")) == (["30", "0"], True)


@pytest.mark.slow
def test_what_cannot_be_described_is_not_cached(tmp_path):
    assert run(tmp_path, tmp_path / "cache", source=OVERLOADED.format(1)) == (["3", "0"], True)
    assert run(tmp_path, tmp_path / "cache", source=OVERLOADED.format(2)) == (["6", "0"], True)


def test_a_new_docstring_compiles_nothing():
    def told():
        """One."""
        return 1

    documented = fingerprint(told).digest
    told.__doc__ = "Just one."
    told.__code__ = told.__code__.replace(co_consts=(told.__doc__, 1))
    assert fingerprint(told).digest == documented
    told.__code__ = told.__code__.replace(co_consts=(told.__doc__, 2))
    assert fingerprint(told).digest != documented


@pytest.mark.slow
def test_an_env_plays_a_rule_that_was_edited_in_place_as_a_notebook_does(monkeypatch, tmp_path):
    monkeypatch.setenv("FREEBOOTER_CACHE", str(tmp_path))
    monkeypatch.setattr("freebooter.envs.core.jit.compiling._CHECK_SECONDS", 0)
    names = {}
    exec("PAY = 1\ndef score(state, seat, config): return 3.0 * PAY * state.episode.clock", names)
    names["score"].__module__ = __name__
    game = dataclasses.replace(market.GAME, score=rule(names["score"]))

    def first_reward(env):
        env.reset(seed=0)
        return env.step(market.Action.WORK)[1]

    old = GameEnv(game)
    assert first_reward(old) == 3
    code = game.score.__code__
    game.score.__code__ = code.replace(co_consts=tuple(50.0 if one == 3 else one for one in code.co_consts))
    assert first_reward(GameEnv(game)) == 50
    names["PAY"] = 2
    assert first_reward(old) == 100


def test_the_cache_prunes_its_own_old_entries_and_nothing_else(tmp_path, monkeypatch):
    def entry(name, days, file="a.1.nbc"):
        (tmp_path / name).mkdir()
        (tmp_path / name / file).write_bytes(bytes(100))
        os.utime(tmp_path / name, (0, time.time() - days * 86_400))
        return name

    kept = [entry("notes", 99), entry(f"mine-{'0' * 16}", 99, "diary.txt"), entry(f"new-{'1' * 16}", 1)]
    used = entry(f"used-{'2' * 16}", 29)
    entry(f"old-{'3' * 16}", 31)
    kept.append(entry("rules", 99, "notes.rule"))
    for digit, days in (("a", 29), ("b", 31)):
        (tmp_path / "rules" / f"{digit * 32}.rule").write_bytes(bytes(100))
        os.utime(tmp_path / "rules" / f"{digit * 32}.rule", (0, time.time() - days * 86_400))
    prune(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {*kept, used}
    assert {path.stem for path in (tmp_path / "rules").iterdir()} == {"notes", "a" * 32}
    monkeypatch.setattr("freebooter.envs.core.jit.kernel_cache.KEPT_BYTES", 150)
    prune(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == set(kept)
