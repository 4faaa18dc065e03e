"""Small input that would cost much time or memory gets a quick, short refusal."""

import gc
import time
from contextlib import contextmanager
from copy import deepcopy
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

from freebooter.agents.sailing import solver
from freebooter.envs import game_names, load_game
from freebooter.envs.core import UserError
from freebooter.envs.core.config.settings_files import read_toml
from freebooter.playtest import Replay, evaluate
from freebooter.playtest.films import save_gif, save_page, screens
from freebooter.playtest.running.replays import Step
from support.ships import SAMPLES

HUGE = 100_000_000
TEXTS = {
    "deep key": "a." * 30_000 + "b=1",
    "deep key under a setting": "seats." + "a." * 2000 + "b=1",
    "deep quoted key": '"a".' * 30_000 + "b=1",
    "deep table": "[" + "a." * 30_000 + "b]",
    "deep inline key": "seats={" + "a." * 30_000 + "b=1}",
    "deep list": "banned=" + "[" * 400 + "]" * 400,
    "long number": "seats=0x" + "f" * 9000,
    "long bound": "metrics.a.min=0x" + "f" * 9000,
    "long key": "a" * 60_000 + "=1",
    "long word": 'banned=["' + "a " * 30_000 + '"]',
    "many mistakes": "banned=[" + "1," * 5000 + "]",
    "open strings": "seats=" + '"\\' * 30_000,
}
READERS = [
    ("config", "sailing", "--config", "in.toml"),
    ("config", "sailing", "--recipe", "--config", "in.toml"),
    ("playtest", "sailing", "--check", "in.toml"),
    ("config", "sailing", "--set", "TEXT"),
    ("compare", "sailing", "--sweep", "TEXT,2"),
]


@contextmanager
def within(seconds):
    gc.freeze()  # A full collection of the test process's many objects takes a second by itself.
    started = time.thread_time()
    try:
        yield
    finally:
        gc.unfreeze()
    assert time.thread_time() - started < seconds


@pytest.mark.slow
@pytest.mark.parametrize("words", READERS, ids=lambda words: words[2])
def test_settings_past_a_limit_get_one_short_line_at_once(cli, words):
    Path("in.toml").write_text("=")
    cli(*words)  # Its imports are not timed.
    for name, text in TEXTS.items():
        Path("in.toml").write_text(text)
        with within(1):
            status, _, error = cli(*(word.replace("TEXT", text) for word in words))
        assert (status, error.count("\n"), len(error) < 500) == (2, 1, True), (name, error[:600])


def test_dots_and_brackets_in_strings_and_comments_are_not_depth(tmp_path):
    row, path = ".[" * 40, tmp_path / "a.toml"
    path.write_text(
        f'# {row}\na = \'{row}\'\nb = "\\"{row}"\nc = \'\'\'\n\'{row}\'\'\'\nd = """\n{row}""""\n'
    )
    assert read_toml(path) == {"a": row, "b": f'"{row}', "c": f"'{row}", "d": f'{row}"'}


def test_a_pasted_letter_that_looks_plain_is_named(tmp_path):
    (path := tmp_path / "a.toml").write_text("seats =\N{NO-BREAK SPACE}2", encoding="utf-8")
    with pytest.raises(UserError, match="no-break space"):
        read_toml(path)


def edited(replay, view, place, value):
    """A replay of one view, in which the value at `place` is replaced."""
    view = deepcopy(view)
    reduce(getitem, place[:-1], view)[place[-1]] = value
    return replay.model_copy(update={"steps": [Step(actions=replay.steps[0].actions, changes=view)]})


def numbers(value, place=()):
    """Where a view has a number. In a list, the first item stands for all."""
    if type(value) in (int, float):
        yield place
    elif isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value[:1])):
            yield from numbers(value[key], (*place, key))


@pytest.mark.parametrize("name", game_names())
def test_no_number_in_a_view_stalls_its_text_or_its_picture(name):
    game, replay, drawn = load_game(name), Replay.load(SAMPLES / f"replay-{name}.json"), 0
    view = list(replay.views())[len(replay.steps) // 2]
    game.picture.draw(view)
    for place in numbers(view):
        (changed,) = edited(replay, view, place, HUGE).views()
        for draw in (lambda view: len(game.text(view)), lambda view: len(game.picture.draw(view).shapes)):
            with within(1):
                try:
                    assert draw(changed) < 10_000, place
                    drawn += 1
                except (ValueError, LookupError):
                    pass
    assert drawn > 10


@pytest.mark.parametrize(
    ("place", "value"),
    [
        (("mark_radius",), HUGE),
        (("ships", 0, "speed"), HUGE),
        (("ships", 0, "inertia"), HUGE),
        (("marks", 0, 0), HUGE),
        (("board",), ["." * 900] * 900),
        (("log",), ["a"] * 5000),
    ],
    ids=lambda given: str(given)[:20],
)
@pytest.mark.parametrize("save", [save_gif, save_page])
def test_a_replay_that_cannot_be_drawn_is_called_damaged(tmp_path, save, place, value):
    replay = Replay.load(SAMPLES / "replay-sailing.json")
    with within(1), pytest.raises(UserError, match="The replay is damaged"):
        save(load_game("sailing"), edited(replay, next(replay.views()), place, value), tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_a_bar_of_text_has_a_limit():
    replay = Replay.load(SAMPLES / "replay-sectors.json")
    with pytest.raises(UserError, match="The replay is damaged"):
        list(screens(load_game("sectors"), edited(replay, next(replay.views()), ("ship", "hull"), HUGE)))


@pytest.mark.slow
def test_optimal_reports_progress_finds_the_same_course_and_stops_at_its_limit(monkeypatch, caplog):
    def played():
        return evaluate("sailing", "optimal", episodes=1, config="steady").as_dict()

    unpaused = played()
    monkeypatch.setattr(solver, "_STRETCH", 5000)
    assert played() == unpaused
    assert "5,000 positions of at most" in caplog.text
    monkeypatch.setattr(solver, "MAX_POSITIONS", 5000)
    with pytest.raises(UserError, match="limit of 5,000 positions"):
        played()
