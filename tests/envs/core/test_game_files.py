"""A game that is named by its Python file."""

import json
import pickle
import sys

import pytest

from freebooter.envs import load_game
from freebooter.envs.core import UserError
from support.manual import ROOT

PIG = (ROOT / "examples/pig.py").read_text("utf-8")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", list(sys.path))


@pytest.mark.parametrize(
    ("file", "name"), [("my hog.PY", "my_hog"), ("random.py", "random"), ("sow.py", "sow")]
)
def test_a_file_is_run_once_as_editors_save_it_and_shadows_no_module(file, name, tmp_path):
    (tmp_path / file).write_bytes(b"\xef\xbb\xbf" + PIG.replace("\n", "\r\n").encode())
    game = load_game(file)
    assert game.name == name
    assert game is load_game(f"{tmp_path / file}:GAME") is pickle.loads(pickle.dumps(game))
    assert hasattr(sys.modules["random"], "shuffle")


@pytest.mark.parametrize(
    ("source", "named", "says"),
    [
        ("", "boar.py", "boar.py has no GAME"),
        ("", "gone.py", "There is no file at"),
        ("", "boar", "For the one in your file, say boar.py"),
        ("\nGAME = Gmae()", "boar.py", r"boar.py, line 2: NameError"),
        ("\ndef", "boar.py", r"SyntaxError.*line 2"),
        (PIG.replace(", score=score", ""), "boar.py", r"boar.py, line \d+: .*missing.*'score'"),
    ],
    ids=range(6),
)
def test_a_file_that_gives_no_game_says_why(source, named, says, tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "boar", raising=False)
    (tmp_path / "boar.py").write_text(source)
    with pytest.raises(UserError, match=says):
        load_game(named)


@pytest.mark.slow
def test_workers_find_the_file(cli, tmp_path):
    (tmp_path / "my games").mkdir()
    (tmp_path / "my games/pig.py").write_text(PIG)
    words = [
        "eval",
        "my games/pig.py",
        "random",
        "house",
        "--episodes",
        20,
        "--set",
        "goal=9",
        "--json",
        "--jobs",
    ]
    assert json.loads(cli(*words, 2)[1])["agents"] == json.loads(cli(*words, 1)[1])["agents"]
