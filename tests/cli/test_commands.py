import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from freebooter.envs import game_names
from freebooter.playtest import Replay, evaluate


@pytest.mark.slow
def test_help_imports_no_heavy_library():
    code = "import sys, freebooter.cli; print(sorted({'numpy', 'numba', 'torch', 'rich'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


@pytest.mark.slow
def test_output_is_whole_where_the_locale_lacks_its_letters(cli):
    replay = Path(__file__).parents[1] / "samples" / "replay-sailing.json"
    words = ["watch", str(replay), "--fps", "100"]
    narrow = os.environ | {"PYTHONIOENCODING": "cp1252"}
    ran = subprocess.run([sys.executable, "-m", "freebooter.cli", *words], capture_output=True, env=narrow)
    assert ran.stdout.decode() == cli(*words)[1]
    assert not ran.stdout.isascii()


def test_list_names_games_presets_and_agents(cli):
    games = json.loads(cli("list", "--json")[1])["games"]
    assert [game["name"] for game in games] == game_names()
    assert "regatta" in games[0]["presets"]
    assert "expert" in cli("list", "sailing")[1]


def test_a_printed_config_is_one_to_start_from(cli):
    assert cli("config", "sailing", "--config", "short", "--set", "seats=2", "--out", "mine.toml")[0] == 0
    assert "# Ships in the race. (a whole number from 1 to 4)\nseats = 2" in Path("mine.toml").read_text()
    config = json.loads(cli("config", "sailing", "--config", "mine.toml", "--json")[1])
    assert (config["seats"], config["board"]["width"]) == (2, 18)
    assert cli("config", "sailing", "--out", "mine.toml")[0] == 2


def test_eval_gives_the_functions_result(cli):
    options = "--episodes 20 --seed 5 --config regatta --seat 1 --opponents novice,house --opponents random"
    status, out, _ = cli("eval", "sailing", "expert", "random", *options.split(), "--json", "--out", "e.json")
    opponents = ["novice", "house", "random"]
    wanted = evaluate(
        "sailing", ["expert", "random"], episodes=20, seed=5, config="regatta", seat=1, opponents=opponents
    )
    assert (status, json.loads(out)) == (0, wanted.as_dict())
    assert Path("e.json").read_text() == out
    assert wanted.agents[0].score.text(".3f") in cli("eval", "sailing", "expert", *options.split())[1]


@pytest.mark.slow
def test_train_numbers_its_folders_and_resumes_the_last(cli):
    small = ["--tune", "envs=8", "--tune", "evaluation.episodes=2", "--steps", 512, "--json"]
    assert [json.loads(cli("train", "sailing", *small)[1])["folder"] for _ in range(2)] == [
        "runs/sailing",
        "runs/sailing-2",
    ]
    resumed = json.loads(cli("train", "sailing", "--resume", "--steps", 1024, "--json")[1])
    assert (resumed["folder"], resumed["progress"]["steps"]) == ("runs/sailing-2", 1024)


@pytest.mark.slow
def test_watch_saves_a_replay_and_films_it(cli):
    cli("watch", "sailing", "expert", "--config", "short", "--seed", 3, "--out", "race.json")
    replay = Replay.load("race.json")
    assert replay.scores == [
        evaluate("sailing", "expert", episodes=1, seed=3, config="short").agents[0].score.mean
    ]
    assert "finishes in round" in cli("watch", "race.json")[1]
    cli("watch", "race.json", "--out", "race.gif")
    assert Image.open("race.gif").n_frames == len(replay.steps)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("eval sailng expert", "Did you mean 'sailing'"),
        ("eval sailing expert --set board.ilands=1", "Did you mean 'board.islands'"),
        ("eval sailing expert --set seats", "key=value"),
        ("eval sailing expert --episodes 0", "episodes must be"),
        ("eval sailing expert --seed -1", "seed must be"),
        ("eval sailing expert --seat 1", "seat must be"),
        ("eval sailing expert --opponents novice", "no room for opponents"),
        ("train sailing --resume", "no run in"),
        ("train sailing --tune ppo.gama=1", "Did you mean 'ppo.gamma'"),
        ("watch missing.json", "no file at missing.json"),
        ("watch sailing --out a.png", ".gif"),
        ("watch sailing --config short --from 9999 --out a.html", "step to begin at"),
        ("watch sailing --from 3 --out a.json", "has every step"),
    ],
)
def test_a_mistake_gives_one_message_and_status_2(cli, line, message):
    status, out, error = cli(*line.split())
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert message in error


def test_a_name_stays_text(cli):
    name = "[red]x\x1b[2J"
    cli(
        "train",
        "sailing",
        "--tune",
        "envs=8",
        "--tune",
        "evaluation.episodes=2",
        "--steps",
        512,
        "--out",
        name,
    )
    assert "[red]x\\x1b[2J" in cli("eval", "sailing", name, "--episodes", 2)[1]
    assert "\x1b" not in cli("eval", "sailing", f"{name}/no.safetensors")[2]


@pytest.mark.slow
def test_without_the_train_extra_it_says_what_to_install_and_policies_still_play(cli):
    cli(
        "train",
        "sailing",
        "--tune",
        "envs=8",
        "--tune",
        "evaluation.episodes=2",
        "--steps",
        512,
        "--out",
        "run",
    )
    code = """
import sys, freebooter.cli
sys.modules.update(torch=None, stable_baselines3=None)
freebooter.cli.main()
"""

    def without_torch(*arguments):
        return subprocess.run(
            [sys.executable, "-c", code, *arguments], capture_output=True, text=True, env=os.environ
        )

    refused = without_torch("train", "sailing")
    assert (refused.returncode, "pip install '.[train]'" in refused.stderr) == (2, True)
    assert (
        json.loads(without_torch("eval", "sailing", "run", "--episodes", "2", "--json").stdout)["episodes"]
        == 2
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    ["eval sailing expert", "tournament sailing", "compare sailing --b short", "watch sailing", "chronicle"],
)
@pytest.mark.parametrize("out", ["rules.toml", "run.json", "folder.json", ".", "rules.toml/a.json"])
def test_out_never_replaces_another_kind_of_file(cli, command, out):
    files = {Path("rules.toml"): "seats = 2", Path("run.json"): '{"format_version": 1, "recipe": {}}'}
    for path, text in files.items():
        path.write_text(text)
    Path("folder.json").mkdir()
    assert cli(*command.split(), "--out", out)[:2] == (2, "")
    assert {path: path.read_text() for path in files} == files


def test_a_result_is_saved_even_if_stdout_is_closed(cli, monkeypatch):
    def closed(*_, **__):
        raise BrokenPipeError

    monkeypatch.setattr("freebooter.cli.commands.evaluate.say", closed)
    cli("eval", "sailing", "expert", "--episodes", 5, "--out", "e.json")
    assert json.loads(Path("e.json").read_text())["episodes"] == 5


def test_a_bots_prints_stay_out_of_the_json_and_its_constructor_is_checked(cli):
    Path("talker.py").write_text(
        "print('loading')\n"
        "def bot(obs, mask): print('thinking'); return 5\n"
        "class Needy:\n"
        "    def __init__(self, depth): pass\n"
    )
    _, out, error = cli("eval", "sailing", "talker:bot", "--episodes", 1, "--json")
    assert (json.loads(out)["episodes"], "thinking" in error) == (1, True)
    status, _, error = cli("eval", "sailing", "talker:Needy")
    assert (status, "'depth'" in error) == (2, True)


@pytest.mark.slow
def test_train_suggests_an_eval_under_its_own_rules_and_other_rules_warn(cli, recwarn):
    options = (
        "--tune envs=8 --tune evaluation.episodes=2 --steps 512 --config regatta --seat 1 --opponents novice"
    )
    hint = cli("train", "sailing", *options.split())[1].splitlines()[-1].partition("freebooter ")[2]
    result = json.loads(cli(*hint.split(), "--episodes", 2, "--json")[1])
    assert (result["config"]["seats"], result["seat"], result["opponents"]) == (4, 1, ["novice"] * 3)
    assert not [warning for warning in recwarn if "other rules" in str(warning.message)]
    with pytest.warns(UserWarning, match="seats was 4 and is 1"):
        cli("eval", "sailing", "runs/sailing", "--episodes", 2)
