"""Three of PufferLib's C envs, built from its source without their drawing, and stepped on one thread."""

import ast
import functools
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import platformdirs
from timing import Trial

RELEASE = "pufferlib==3.0.0"
_TAG = f"{sys.implementation.cache_tag}-numpy-{np.__version__}"
_CACHE = platformdirs.user_cache_path("freebooter-benchmarks") / RELEASE.replace("==", "-") / _TAG


class CEnv(NamedTuple):
    """One of PufferLib's envs: its folder there, its spaces, and the steps of each env in a trial."""

    folder: str
    width: int
    actions: int
    action_type: type
    steps: int


GO = "Go 7x7"
C_ENVS = {
    GO: CEnv("go", 100, 50, np.int32, 200),
    "Triple Triad": CEnv("tripletriad", 114, 14, np.int32, 300),
    "Breakout": CEnv("breakout", 118, 3, np.float32, 600),
}

# Each env's header draws only after its `c_step`, though it may name colours and a texture before.
_THROUGH_STEP = re.compile(r".*?^void c_step\(.*?^}", re.DOTALL | re.MULTILINE)
_NO_DRAWING = "#include <stdbool.h>\ntypedef int Texture2D;\n#define c_render(env)\n"
_COLOUR = re.compile(r"^const Color .*", re.MULTILINE)


@functools.cache
def built() -> bool:
    """Whether the envs are there. The first call builds them, or says why it cannot."""
    if _CACHE.exists():
        return True
    if not shutil.which("gcc"):
        print("PufferLib's C envs are skipped: there is no gcc to build them.")
        return False
    _CACHE.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=_CACHE.parent) as scratch:
        if not (ocean := _fetch(Path(scratch))):
            print(f"PufferLib's C envs are skipped: pip cannot fetch the source of {RELEASE}.")
            return False
        try:
            for env in C_ENVS.values():
                _compile(ocean / env.folder)
        except subprocess.CalledProcessError as error:
            print(f"PufferLib's C envs are skipped: gcc cannot build them.\n{error.stderr}")
            return False
        ocean.rename(_CACHE)
    return True


def _fetch(scratch: Path) -> Path | None:
    """The folder of PufferLib's envs. pip unpacks it even where the package's own setup then fails."""
    flags = ["--no-deps", "--no-build-isolation", "--no-clean", "--dest", str(scratch)]
    subprocess.run(
        [sys.executable, "-m", "pip", "download", *flags, RELEASE],
        env=os.environ | {"TMPDIR": str(scratch)},
        capture_output=True,
        check=False,
    )
    return next((found.parent for found in scratch.rglob("ocean/env_binding.h")), None)


def _compile(folder: Path) -> None:
    header = folder / f"{folder.name}.h"
    [rules] = _THROUGH_STEP.findall(header.read_text())
    header.write_text(_COLOUR.sub("", rules).replace('#include "raylib.h"', _NO_DRAWING) + "\n")
    headers = [f"-I{path}" for path in (sysconfig.get_path("include"), np.get_include())]
    command = ["gcc", "-O2", "-fPIC", "-shared", *headers, "binding.c", "-lm", "-o", "binding.so"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)


def _default_settings(folder: Path) -> dict[str, float]:
    """The numbers that the env's Python class takes by default. The C side picks those that it knows."""
    nodes = ast.walk(ast.parse((folder / f"{folder.name}.py").read_text()))
    taken = next(node.args for node in nodes if isinstance(node, ast.FunctionDef) and node.name == "__init__")
    values = [eval(ast.unparse(default), {"__builtins__": {}}) for default in taken.defaults]
    return {name.arg: value for name, value in zip(taken.args[1:], values, strict=True) if value is not None}


def c_env(name: str, envs: int, length: float = 1) -> Trial:
    """A trial of `envs` copies of one env, on random actions chosen beforehand. `length` scales its steps."""
    env = C_ENVS[name]
    spec: Any = importlib.util.spec_from_file_location("binding", _CACHE / env.folder / "binding.so")
    binding = importlib.util.module_from_spec(spec)
    script = np.random.default_rng(0).integers(env.actions, size=(max(1, int(env.steps * length)), envs))
    script = script.astype(env.action_type)
    arrays = [np.zeros((envs, env.width), np.float32)]
    arrays += [np.zeros(envs, kind) for kind in (env.action_type, np.float32, bool, bool)]
    handle = binding.vec_init(*arrays, envs, 0, **_default_settings(_CACHE / env.folder))

    def trial() -> int:
        binding.vec_reset(handle, 0)
        for row in script:
            arrays[1][:] = row
            binding.vec_step(handle)
        return script.size

    return trial
