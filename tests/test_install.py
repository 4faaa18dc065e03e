"""The package as users install it: read-only, in any path, beside their own `envs/` and `train.py`."""

import json
import os
import shutil
import site
import subprocess
import sys
import venv
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent
SOURCES = ("agents", "cli", "configs", "envs", "playtest", "train")


def run(*command, cwd=None):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    ran = subprocess.run(list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def contents(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


def installed_files(home):
    package = next(home.glob("lib/*/site-packages/freebooter"))
    return {path.relative_to(package): path.read_bytes() for path in package.rglob("*") if path.is_file()}


def install(target, home):
    venv.create(home)
    python = home / "bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-compile", target)


def test_a_wheel_and_git_install_the_same_and_the_commands_work(tmp_path, monkeypatch):
    monkeypatch.setenv("FREEBOOTER_CACHE", str(tmp_path / "cache"))
    source, home, project = tmp_path / "source", tmp_path / "mon café", tmp_path / "my projét"
    for name in SOURCES:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, source)
    for words in ("init", "add .", "-c user.name=Test -c user.email=test@example.com commit -m Test"):
        run("git", *words.split(), cwd=source)
    install(f"git+{source.as_uri()}", tmp_path / "from-git")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, source)
    install(next(tmp_path.glob("*.whl")), home)
    assert installed_files(home) == installed_files(tmp_path / "from-git")

    # Borrow the libraries, but not the editable install, which only a .pth file would bring in.
    next(home.glob("lib/*/site-packages")).joinpath("libraries.pth").write_text(site.getsitepackages()[0])

    run("chmod", "-R", "a-w", home)
    installed = contents(home)  # Permissions do not bind root, so the test also looks for writes.

    for name in ("envs/__init__.py", "agents/__init__.py", "train.py"):
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text("def last(obs, mask): return int(mask.nonzero()[0][-1])")
    where = run(home / "bin/python", "-c", "import freebooter.envs as e; print(e.__file__)", cwd=project)
    assert Path(where).is_relative_to(home)
    command = home / "bin/freebooter"
    small = "--steps 128 --tune envs=2 --tune evaluation.episodes=2 --config short"
    run(command, "train", "sailing", *small.split(), cwd=project)
    report = run(
        command, "eval", "sailing", "runs/sailing", "agents:last", "--episodes", 5, "--json", cwd=project
    )
    assert json.loads(report)["agents"][1]["endings"]["out_of_time"] == 5
    assert contents(home) == installed
