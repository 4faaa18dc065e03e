"""`new` writes a game that works, and loses nothing."""

import json
import runpy
from pathlib import Path

import pytest

from freebooter.envs.core import UserError
from freebooter.playtest import playtest
from freebooter.playtest.authoring import new


@pytest.mark.slow
@pytest.mark.bulk
@pytest.mark.parametrize(("seats", "name"), [(1, "dice_run"), (2, "last_stone")])
def test_a_new_game_passes_its_own_tests_and_its_playtest(seats, name, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    tests = runpy.run_path(str(new(name, seats=seats, folder=tmp_path).test))
    assert (tests["GAME"].name, tests["GAME"].most_seats) == (name, seats)
    tests["test_it_keeps_the_contract"]()
    tests["test_the_house_beats_random_play"]()
    findings = playtest(tests["GAME"]).findings
    assert "skill" in {finding.kind for finding in findings}
    assert [finding.text for finding in findings if finding.is_flaw] == []


def test_the_command_makes_a_file_name_of_the_name(cli):
    status, out, _ = cli("new", " Tic-Tac Toe.PY", "--out", "my games", "--json")
    assert (status, json.loads(out)["file"]) == (0, str(Path("my games/tic_tac_toe.py")))
    assert "freebooter check 'my games/other.py'" in cli("new", "other", "--out", "my games")[1]


@pytest.mark.parametrize(
    "name",
    [
        "",
        "../up",
        "a/b",
        '"""; import os',
        "{name}",
        "a\nb",
        "2048",
        "é",
        "x" * 41,
        None,
        "random",
        "numpy",
        "class",
        "Sailing",
        "con",
    ],
)
def test_a_name_that_cannot_be_a_games_writes_nothing(name, tmp_path):
    with pytest.raises(UserError, match="name"):
        new(name, folder=tmp_path / "games")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("taken", ["hog.py", "test_hog.py"])
@pytest.mark.parametrize("is_link", [False, True])
def test_no_file_is_replaced_or_written_through(taken, is_link, tmp_path):
    path = tmp_path / taken
    path.symlink_to(tmp_path / "elsewhere") if is_link else path.write_text("mine")
    with pytest.raises(UserError, match=f"{taken} exists"):
        new("hog", folder=tmp_path)
    assert list(tmp_path.iterdir()) == [path]
    assert is_link or path.read_text() == "mine"


def test_there_are_games_for_one_seat_and_two(tmp_path):
    with pytest.raises(UserError, match="from 1 to 2"):
        new("hog", seats=3, folder=tmp_path)
