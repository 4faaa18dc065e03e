"""A flag takes effect, or is refused by name."""

import json
from pathlib import Path

import pytest
import typer.main

from freebooter.cli import app

SAMPLES = Path(__file__).parents[1] / "samples"
COMMANDS = typer.main.get_command(app).commands
NEEDED = {name: ["expert"] for name in ("collect", "eval", "exploitability")}
NEEDED["calibrate"] = ["--against=expert", "--win-rate=0.5"]


@pytest.mark.slow
@pytest.mark.parametrize("name", COMMANDS)
def test_every_flag_with_one_value_is_refused_when_repeated(cli, name):
    flags = [flag for flag in COMMANDS[name].params if flag.opts[0].startswith("--") and not flag.multiple]
    assert flags
    for flag in flags:
        words = [flag.opts[0], *["1"] * (0 if flag.is_flag else flag.nargs)]
        needed = [one for one in NEEDED.get(name, []) if not one.startswith(f"{flag.opts[0]}=")]
        status, out, error = cli(name, "sailing", *needed, *words, *words)
        assert (status, out, flag.opts[0] in error, "is given 2 times" in error) == (2, "", True, True), error


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("compare sailing --a short --config gale --b steady", "--a/--config is given 2 times"),
        ("compare sailing --b short --paired --independent", "--paired/--independent is given 2 times"),
        ("config sailing --set seats=2 --set SEATS=3", "'seats' is given twice"),
        ("config sailing --set board={width=20} --set board.width=30", "'board.width' is given twice"),
        ("config sailing --set seats=2\nshaping=0", "seats must be"),
        ("compare sailing --set ship.hull=9 --sweep ship.hull=3,4", "--set ship.hull has no effect"),
        ("eval sailing expert --opponents=", "--opponents is empty"),
        ("eval sailing expert --opponents=,", "--opponents is empty"),
        ("eval sailing expert --config=", "--config is empty"),
        ("playtest sailing --check=", "--check is empty"),
        ("watch sailing ", "AGENT is empty"),
        ("eval sailing expert --jobs 1 --cluster tcp://127.0.0.1:1", "--jobs cannot be used"),
        ("playtest sailing --config regatta --seat 1", "--seat cannot be used"),
        ("tournament sailing --seat 0", "--seat cannot be used"),
        ("watch a.json --seed 0", "--seed cannot be used"),
        ("watch a.json --seat 0", "--seat cannot be used"),
        ("watch sailing --fps 8 --out a.json", "--fps cannot be used"),
        ("chronicle --find war --within 5", "--within"),
        ("train sailing --steps 9 --tune minutes=1", "--steps cannot be used"),
        ("train sailing --league --tune league.enabled=false", "--league cannot be used"),
        ("train sailing --tune league.past_selves=2", "no effect without --league"),
        ("train sailing --tune imitation.share=0.5", "no effect without --imitate"),
    ],
)
def test_a_flag_that_would_have_no_effect_is_named(cli, line, says):
    status, out, error = cli(*line.split(" "))
    assert (status, out, list(Path().iterdir())) == (2, "", [])
    assert says in error


def test_set_b_overrides_set_in_b_alone(cli):
    line = "compare sailing --config short --set ship.hull=9 --set-b ship.hull=7 --episodes 30 --json"
    assert json.loads(cli(*line.split())[1])["changes"] == {"ship.hull": [9, 7]}


def test_fps_paces_a_pipe_only_if_it_is_given(cli, monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    cli("watch", SAMPLES / "saved-game.json")
    assert waits == []
    cli("watch", SAMPLES / "saved-game.json", "--fps", 4)
    assert set(waits) == {0.25}
