"""The docs' shell commands, and the one place where they are made short enough to test."""

import shlex
from itertools import groupby

import typer.main

from freebooter.cli import app
from freebooter.playtest.films import save_gif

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
    name, words = arguments[0], _without(arguments, "--cluster", "--minutes", "--steps", *_SHORT)
    command = typer.main.get_command(app).commands.get(name)
    options = {option for parameter in command.params for option in parameter.opts} if command else set()
    words += [f"{option}={value}" for option, value in _SHORT.items() if option in options]
    if "optimal" in words:
        words += _added(words, "--set", _SMALL_COURSE)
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
