import io
import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from freebooter.agents import Network, Policy
from freebooter.envs import game_names, load_game
from freebooter.playtest import Replay, evaluate
from support.terminals import CTRL_C, CTRL_D, Terminal

# Short rules, keys that a person would start with, and a key that is then refused, with its reason.
SITTINGS = {
    "sailing": ("--config short", "+*4", "+", "The sail is full."),
    "sectors": ("--set run.days=12", "b3 n", "s1", "That place in the vault is empty."),
    "backstory": ("--set turns=30", "w", "retreat", "You are not at war."),
    "voyage": ("--set run.days=4", "b3 d +", "fire_beam", "There is no ship to fire at."),
}


def table(screen):
    """The part above the line of commands."""
    return screen.partition("-- ? help")[0]


def going_on(terminal):
    return shlex.split(terminal.screen.partition("Go on with: freebooter")[2])


@pytest.fixture
def typed(cli, monkeypatch):
    """Runs `freebooter play` with lines piped in."""

    def run(lines, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO(lines))
        return cli("play", *arguments)

    return run


@pytest.mark.slow
@pytest.mark.parametrize("game", game_names())
def test_a_game_is_played_to_its_end_in_a_terminal(game, tmp_path):
    rules, keys, refused, reason = SITTINGS[game]
    with Terminal(tmp_path, "play", game, "--seed", 3, *rules.split()) as terminal:
        start = table(terminal.screen)
        for wrong in ("zz", "99", "*", "é→", b"\xfe", "w*0"):
            assert "is not a key" in terminal.type(wrong)
            assert table(terminal.screen) == start
        assert "take back your last action" in terminal.type("?")
        assert table(terminal.type("")) == start
        assert "Hint from expert: [" in terminal.type("h")
        assert table(terminal.type(keys)) != start
        assert reason in " ".join(terminal.type(refused).split())
        assert table(terminal.type("u*")) == start
        left_at = table(terminal.type(keys))
        assert terminal.leave(CTRL_D) == 0

    with Terminal(tmp_path, *going_on(terminal)) as terminal:
        assert table(terminal.screen) == left_at
        left_at = table(terminal.type("auto*5"))
        assert terminal.leave(CTRL_C) == 130
        assert "Traceback" not in terminal.screen

    with Terminal(tmp_path, "play", game, "--resume") as terminal:
        assert table(terminal.screen) == left_at
        assert any("GAME OVER" in terminal.type("auto*") for _ in range(100))
        assert terminal.leave("q\n") == 0

    (path,) = (tmp_path / "saves").iterdir()
    replay = Replay.load(path)
    assert f"you {replay.scores[0]:.3f}" in terminal.screen
    assert "playing" not in list(replay.views())[-1]["endings"]
    assert replay.resimulated() == replay


@pytest.mark.slow
def test_names_stay_text_and_colour_adds_nothing(tmp_path):
    names = ["[red]x", "<b>x</b>", "\x1b[5mx"]
    game = load_game("sailing")
    layer = np.zeros((len(game.layout.names), len(game.actions))), np.zeros(len(game.actions))
    for name in names:
        Policy(game, [Network.whole(game, [layer])], "relu", {}, {}).save(tmp_path / name)
    arguments = ["play", "sailing", "--config", "regatta", "--seed", 1, "--opponents", ",".join(names)]
    with Terminal(tmp_path, *arguments) as coloured, Terminal(tmp_path, *arguments, NO_COLOR="1") as plain:
        assert coloured.screen == plain.screen
        assert [bool(re.search(r"\x1b\[[\d;]*3\dm", one.raw)) for one in (coloured, plain)] == [True, False]
        assert r"0 you, 1 [red]x, 2 <b>x</b>, 3 \x1b[5mx." in coloured.type("?")
        assert "'[red]x' is not a key" in coloured.type("[red]x")
        assert "'[/b]' is not a key" in coloured.type("[/b]")


def test_piped_lines_may_come_from_any_editor(typed):
    typed("+ +\ne\nm\n", "sailing", "--seed", 3, "--out", "plain.json")
    typed("\ufeff+ +\r\n\r\n End Turn \r\nM", "Sailing", "--seed", 3, "--out", "windows.json")
    assert Replay.load("windows.json") == Replay.load("plain.json")
    assert len(Replay.load("plain.json").steps) == 5


def test_leaving_at_once_leaves_no_file(typed):
    status, out, _ = typed("", "sailing", "--seed", 3)
    assert (status, list(Path().iterdir())) == (0, [])
    assert "The seed was 3." in out


def test_opponents_get_seats_in_a_race_and_keep_them(typed):
    typed("e\n", "sailing", "--opponents", "novice,random", "--out", "race.json")
    typed("e\n", "race.json")
    assert Replay.load("race.json").agents == ["you", "novice", "random"]


def test_in_a_game_for_one_an_opponent_sets_the_score_to_beat(typed):
    score = evaluate("sectors", "expert", episodes=1, seed=3).agents[0].score.mean
    out = typed("b3\n", "sectors", "--seed", 3, "--opponents", "expert")[1]
    assert f"expert {score:.3f}" in " ".join(out.split())
    out = typed("retire\n", *shlex.split(out.partition("Go on with: freebooter play")[2]))[1]
    assert re.search(rf"GAME OVER: retired\. Scores: you 0\.\d+, expert {score:.3f}", out)


def test_a_saved_game_can_be_watched(typed, cli):
    typed("auto*9\n", "sailing", "--out", "mine.json")
    assert cli("watch", "mine.json", "--out", "mine.html")[0] == 0
    assert Path("mine.html").is_file()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("sailng", "sailing"),
        ("sailing --out mine.json", "exists already"),
        ("sailing --seat 1", "The seat"),
        ("sailing --seed -1", "seed"),
        ("sailing --hints nobody", "nobody"),
        ("sailing --opponents a,b,c,d", "seats"),
        ("sectors --resume", "no saved game of sectors"),
        ("sectors --resume --out mine.json", "a replay of sailing, not of sectors"),
        ("mine.json --seed 1", "its own seat, rules and seed"),
        ("missing.json", "no file"),
        ("cut.json", "cut off"),
        ("watched.json", "no person played"),
        ("imports.json", "A file imports nothing"),
        ("astray.json", "another course"),
        ("short.json", "damaged"),
    ],
)
def test_a_mistake_gets_one_message_and_harms_no_file(typed, arguments, says):
    typed("+ e m\n", "sailing", "--seed", 3, "--set", "seats=2", "--out", "mine.json")
    saved = json.loads(Path("mine.json").read_text())
    first, step = saved["steps"][:2]
    Path("cut.json").write_text(json.dumps(saved)[:500])
    for name, change in {
        "watched": {"player": None},
        "imports": {"agents": ["you", "os:abort"]},
        "astray": {"steps": [first, step | {"actions": ["move", None]}]},
        "short": {"scores": [0]},
    }.items():
        Path(f"{name}.json").write_text(json.dumps(saved | change))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, _, error = typed("m\n", *arguments.split())
    assert (status, error.count("\n")) == (2, 1)
    assert says in error
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
