import os
import subprocess
import sys

KERNEL = """
import price
from freebooter.envs.core.compiling import kernel

def total(count):
    return count * price.each()

compiled = kernel(total, "toy")
print(compiled(3), sum(compiled.stats.cache_hits.values()))
"""
RULE = """
from freebooter.envs.core import rule

PRICE = {price}

@rule
def each():
    return PRICE {sign} 1
"""


def run(folder, cache, price=2, sign="+"):
    (folder / "price.py").write_text(RULE.format(price=price, sign=sign))
    if not (folder / "main.py").exists():
        (folder / "main.py").write_text(KERNEL)
    environment = os.environ | {"FREEBOOTER_CACHE": str(cache), "NUMBA_DISABLE_JIT": "0"}
    ran = subprocess.run(
        [sys.executable, "-B", folder / "main.py"], env=environment, capture_output=True, text=True
    )
    return ran.stdout.split(), "compiling toy" in ran.stderr


def test_the_cache_is_used_until_a_rule_or_constant_in_another_file_changes(tmp_path):
    cache = tmp_path / "caché folder"
    assert run(tmp_path, cache) == (["9", "0"], True)
    assert run(tmp_path, cache) == (["9", "1"], False)
    assert run(tmp_path, cache, price=3) == (["12", "0"], True)
    assert run(tmp_path, cache, sign="-") == (["3", "0"], True)


def test_it_compiles_where_no_cache_can_be_written(tmp_path):
    assert run(tmp_path, tmp_path / "price.py" / "cache") == (["9", "0"], True)
