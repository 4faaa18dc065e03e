"""Nothing replaces or deletes a file that it was not told to write, and all paths follow one rule."""

import json
import os
import shutil
from pathlib import Path

import pytest
from PIL import Image

from freebooter.agents import Policy
from freebooter.agents.policies.export import export_onnx
from freebooter.envs import load_game
from freebooter.envs.backstory import World
from freebooter.envs.core import UserError
from freebooter.envs.core.storage.file_kinds import stored_kind
from freebooter.playtest import Replay, playtest
from freebooter.playtest.films import save_gif, save_page
from freebooter.playtest.reporting.page import ReportFiles, save_report

SAMPLES = Path(__file__).parents[1] / "samples"
STORED = {
    "saved game": "saved-game.json",
    "replay": "replay-sailing.json",
    "world": "world.json",
    "run": "run/run.json",
    "checkpoint": "run/checkpoint.zip",
    "policy": "run/best.safetensors",
    "config": "run/rules.toml",
}
SWEEP = "compare sailing --config short --sweep ship.hull=3,9 --episodes 30 --out s.json"


def saved_game():
    return Replay.load(SAMPLES / STORED["saved game"])


def last_step(save):
    return lambda path: save(load_game("sailing"), saved_game(), path, start=len(saved_game().steps) - 1)


SAVERS = {
    "saved game": lambda path: saved_game().save(path),
    "replay": lambda path: saved_game().model_copy(update={"player": None}).save(path),
    "world": lambda path: World.load(SAMPLES / STORED["world"]).save(path),
    "policy": lambda path: Policy.load(SAMPLES / STORED["policy"]).save(path),
    "onnx": lambda path: export_onnx(SAMPLES / STORED["policy"], path),
    "film": last_step(save_gif),
    "page": last_step(save_page),
}


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def _at_home(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))


@pytest.fixture(scope="module")
def report():
    whole = playtest("sailing", ["expert", "random"], episodes=20, config="short")
    first = whole.findings[0]
    replay = whole.replays[first.replay]
    short = replay.model_copy(update={"steps": replay.steps[: first.step + 1]})
    kept = {"findings": [first], "replays": {first.replay: short}, "chances": {first.replay: None}}
    return type(whole)(**vars(whole) | kept)


@pytest.mark.slow
@pytest.mark.parametrize("saver", SAVERS)
def test_a_stored_file_is_replaced_only_by_its_own_kind(saver):
    for kind, sample in STORED.items():
        path = Path(shutil.copyfile(SAMPLES / sample, "kept"))
        if kind == saver:
            SAVERS[saver](path)
            continue
        with pytest.raises(UserError, match=f"holds a {kind}, which would be lost"):
            SAVERS[saver](path)
        assert contents() == {path: (SAMPLES / sample).read_bytes()}


@pytest.mark.parametrize("saver", SAVERS)
def test_every_save_finds_home_follows_links_keeps_modes_and_spares_read_only_files(saver):
    real, link = Path("real"), Path("home/link")
    real.write_text("old")
    real.chmod(0o640)
    link.parent.mkdir()
    link.symlink_to("../real")
    SAVERS[saver]("~/link")
    assert (link.is_symlink(), real.read_bytes() != b"old", real.stat().st_mode & 0o777) == (
        True,
        True,
        0o640,
    )
    real.write_text("old")
    real.chmod(0o400)
    with pytest.raises(UserError, match="read-only"):
        SAVERS[saver](link)
    assert (real.read_text(), sorted(os.listdir())) == ("old", ["home", "real"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_saved_game_is_known_however_an_editor_left_it(encoding):
    path, stored = Path("mine.json"), saved_game().model_dump(mode="json")
    path.write_text(json.dumps(stored, indent=4, sort_keys=True), encoding, newline="\r\n")
    assert stored_kind(path) == "saved game"
    path.write_text(json.dumps(stored)[:500], encoding)
    assert stored_kind(path) == "saved game"


@pytest.mark.parametrize(
    "command",
    [
        "watch sailing",
        "eval sailing expert",
        "chronicle",
        "playtest sailing",
        "config sailing",
        "play sailing",
    ],
)
def test_no_command_loses_a_saved_game_at_home(cli, command):
    saved_game().save("~/mine.json")
    before = contents()
    assert cli(*command.split(), "--out=~/mine.json")[:2] == (2, "")
    assert contents() == before


def test_a_result_is_saved_at_home(cli):
    cli("eval", "sailing", "expert", "--episodes", 2, "--out=~/e.json")
    assert list(contents()) == [Path("home/e.json")]


@pytest.mark.parametrize(
    ("theirs", "out"),
    [
        ("r.json", ["--out", "r.html"]),
        ("r.html", ["--out", "r.json"]),
        ("r/report.json", ["--out", "r"]),
        ("r-replays", ["--out", "r.html"]),
        ("r-replays/01-dead_action.html", ["--out", "r.html"]),
        ("reports/sailing.html", []),
    ],
)
def test_a_playtest_refuses_before_any_work_if_a_file_is_in_its_way(cli, monkeypatch, theirs, out):
    monkeypatch.setattr("freebooter.playtest.playtest", None)
    Path(theirs).parent.mkdir(exist_ok=True)
    Path(theirs).write_text("{}")
    status, _, error = cli("playtest", "sailing", *out)
    assert (status, theirs in error, contents()) == (2, True, {Path(theirs): b"{}"})


@pytest.mark.slow
@pytest.mark.parametrize("has_record", [True, False])
def test_a_report_replaces_an_earlier_one_and_nothing_else(report, has_record):
    files = save_report(report, "r.html")
    if not has_record:
        files.record.unlink()
    (files.replays / "12-notes.html").write_text("mine")
    saved_game().save(files.replays / "01-my-best.json")
    save_report(type(report)(**vars(report) | {"findings": [], "replays": {}}), "r.html")
    assert sorted(os.listdir(files.replays)) == [files.record.name, "01-my-best.json", "12-notes.html"]
    assert json.loads(files.data.read_text())["findings"] == []


@pytest.mark.slow
def test_a_side_file_that_was_edited_is_no_longer_the_reports(report):
    files = save_report(report, "r.html")
    for path in (files.data, files.replays / report.findings[0].page):
        written = path.read_bytes()
        path.write_bytes(written + b" ")
        with pytest.raises(UserError, match=path.name):
            ReportFiles.at("r.html").check()
        path.write_bytes(written)


@pytest.mark.slow
def test_a_sweep_replaces_only_its_own_plot(cli):
    assert [cli(*SWEEP.split())[0] for _ in range(2)] == [0, 0]
    Image.new("RGB", (4, 4)).save("s.png")
    before = contents()
    status, _, error = cli(*SWEEP.split())
    assert (status, "s.png" in error, contents()) == (2, True, before)


def test_export_replaces_only_an_export_unless_it_is_told_the_name(cli):
    import onnx

    shutil.copyfile(SAMPLES / STORED["policy"], "a.safetensors")
    assert [cli("export", "a.safetensors")[0] for _ in range(2)] == [0, 0]
    edited = onnx.load("a.onnx")
    edited.graph.name = "mine"
    for content in (edited.SerializeToString(), b"my notes"):
        Path("a.onnx").write_bytes(content)
        assert (cli("export", "a.safetensors")[0], Path("a.onnx").read_bytes()) == (2, content)
    assert cli("export", "a.safetensors", "--out", "a.onnx")[0] == 0
