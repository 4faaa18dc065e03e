"""Follows a page of the docs as a reader would: runs its code and commands, and makes its edits.

A `python` block runs after the page's earlier ones. With `title="FILE"`, it or a `toml` block is added to
that file. An `sh` block's `freebooter` commands run. A block that opens with `diff title="PATH"` is an edit
of that source file, and one that opens with `text title="Output"` shows what the block before it prints. This
is also the one place where commands are made short to test.
"""

import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pytest
import typer.main

from freebooter.cli import app, main
from freebooter.playtest.films import save_gif

ROOT = Path(__file__).parents[2]
FENCE = re.compile(r'^```(\w*)(?: title="(.*?)")?\n(.*?)^```$', re.M | re.S)
SOURCE = ("agents", "cli", "configs", "envs", "playtest", "train")

# For each command that takes the option, in place of its own value.
_SHORT = {"--episodes": "30", "--jobs": "1"}
_SHORT_RECIPE = [
    "envs=4",
    "ppo.rollout_steps=16",
    "network.survey=0",
    "evaluation.count=1",
    "evaluation.episodes=2",
    "evaluation.gain_episodes=2",
]
_SMALL_COURSE = ["board.width=12", "board.height=12", "board.marks=1", "board.islands=0"]  # For the solver.
_STEPS = 128  # And as many again for a run that is resumed.
_UNCOMPILED = os.environ.get("NUMBA_DISABLE_JIT") == "1"
_BRIEF_EPISODES = {  # For rules that run as plain Python, where a new history would take a minute.
    "sailing": [*_SMALL_COURSE, "race.round_limit=2"],
    "voyage": [f"world={ROOT / 'tests/samples/world-map.json'}", "run.days=2", "sailing.rounds_per_day=1"],
}


class Block(NamedTuple):
    language: str
    title: str
    text: str


def blocks(page):
    return [Block(*found) for found in FENCE.findall(page.read_text(encoding="utf-8"))]


def follow(page, short):
    """Runs a page in the current folder. Gives the language and the real output behind each output shown."""
    names, outputs, latest = {}, [], None
    for language, title, text in blocks(page):
        if title == "Output":
            outputs.append(latest)
        elif language in ("python", "toml") and title:
            with open(title, "a", encoding="utf-8") as file:
                file.write(f"{text}\n\n")
            sys.modules.pop(title.removesuffix(".py"), None)  # A reader's next command is a new process.
        elif language in ("python", "sh"):
            with redirect_stdout(io.StringIO()) as printed:
                if language == "python":
                    exec(text, names)
                else:
                    _run_commands(text, short)
            latest = [language, re.sub(r" +$", "", printed.getvalue(), flags=re.M)]
    return outputs


def follow_with_edits(page, folder, short):
    """The same in a new process, on a copy of the source with the page's edits. If short, uncompiled."""
    environment = edited_source(page, folder / "source") | ({"NUMBA_DISABLE_JIT": "1"} if short else {})
    command = [sys.executable, "-m", "support.manual", str(page), *(["--short"] if short else [])]
    return json.loads(subprocess.check_output(command, cwd=folder, env=environment))


def edited_source(page, folder):
    """Copies the source, and makes a page's edits there. Gives the environment that imports the copy."""
    for part in SOURCE:
        shutil.copytree(ROOT / part, folder / "freebooter" / part)
    for language, title, text in blocks(page):
        if language == "diff":
            lines, path = text.splitlines(keepends=True), folder / "freebooter" / title
            before, after = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
            source = path.read_text(encoding="utf-8")
            assert source.count(before) == 1, f"{page.name} misquotes {title}"
            path.write_text(source.replace(before, after), encoding="utf-8")
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (folder, ROOT / "tests")))}


def _run_commands(block, short):
    for program, *arguments in commands(block):
        if program == "freebooter":
            before = sys.stdout.tell()
            with (
                patch("sys.argv", [program, *(shortened(arguments) if short else arguments)]),
                patch("sys.stdin", io.StringIO("auto\n")),  # For play.
                patch("sys.path", list(sys.path)),
                pytest.raises(SystemExit) as stopped,
            ):
                main()
            assert stopped.value.code in ((0, 1) if _may_fail(arguments, short) else (0,)), arguments
            assert sys.stdout.tell() > before or "--out" in arguments, arguments
        elif program == "make":
            assert f"\n{arguments[0]}:" in (ROOT / "Makefile").read_text()
        else:  # Installers, tests and benchmarks are not run.
            paths = [word for word in arguments if word.endswith((".py", ".txt"))]
            assert [path for path in paths if not (ROOT / path).exists()] == []


def _may_fail(arguments, short):
    return "--check" in arguments or (short and arguments[0] == "balance")


def commands(block):
    """The words of each command, with no comments, variables or redirections."""
    for line in block.replace("\\\n", " ").splitlines():
        for joint, part in groupby(shlex.split(line, comments=True), {"&&", "|", "&"}.__contains__):
            words = list(part)
            while words and "=" in words[0]:
                del words[0]
            if words and not joint:
                yield words[: words.index(">")] if ">" in words else words


def shortened(arguments):
    """The same command with few episodes or steps, in this process."""
    if arguments[0] == "exploitability" and "--steps" not in arguments:
        return arguments  # It is exact, and a count of episodes would ask for training.
    name, words = arguments[0], _without(arguments, "--cluster", "--minutes", "--steps", *_SHORT)
    command = typer.main.get_command(app).commands.get(name)
    options = {option for parameter in command.params for option in parameter.opts} if command else set()
    words += [f"{option}={value}" for option, value in _SHORT.items() if option in options]
    if _UNCOMPILED and "--episodes" in options:
        words += _added(words, "--set", _BRIEF_EPISODES[words[1]])
    if name == "playtest" and words[1].startswith("sectors") and "--check" not in words:
        words += _added(words, "--set", ["run.days=8"])
    if "optimal" in words:
        words += _added(words, "--set", _SMALL_COURSE)
    if name == "exploitability":
        return [*words, f"--steps={_STEPS}"]
    if name == "balance":
        return [*words, "--minutes=0.005"]
    if name == "train" and "--resume" in words:
        return [*words, f"--steps={2 * _STEPS}"]
    if name == "train":
        return [*words, f"--steps={_STEPS}", *_added(words, "--tune", _SHORT_RECIPE)]
    return words


def short_film(game, replay, path, fps, start):
    """Stands in for `save_gif`, and films the last two steps."""
    assert start < len(replay.steps)
    save_gif(game, replay, path, fps, len(replay.steps) - 2)


def _added(words, option, changes):
    """The changes to keys that the command does not set itself."""
    own = {word.removeprefix(f"{option}=").partition("=")[0] for word in words}
    return [f"{option}={change}" for change in changes if change.partition("=")[0] not in own]


def _without(words, *options):
    return [
        word
        for before, word in zip(["", *words], words, strict=False)
        if before not in options and word.partition("=")[0] not in options
    ]


if __name__ == "__main__":
    print(json.dumps(follow(Path(sys.argv[1]), short="--short" in sys.argv)))
