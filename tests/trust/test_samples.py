"""One file of each stored format, as a release wrote it. They stay for good, and are never written again."""

import io
import json
import shutil
import warnings

import gymnasium as gym
import pytest

from freebooter.envs import game_names, load_game
from freebooter.envs.backstory import World
from freebooter.envs.core.storage.stored import Altered
from freebooter.playtest import Replay, evaluate
from freebooter.train import train
from support.ships import SAMPLES


@pytest.fixture(autouse=True)
def _unaltered():
    with warnings.catch_warnings(action="error", category=Altered):
        yield


def test_the_config_and_the_policy_open():
    rules = load_game("sailing").configure(SAMPLES / "run/rules.toml")
    assert (rules.board.width, rules.race.round_limit) == (18, 24)
    report = evaluate("sailing", SAMPLES / "run/best.safetensors", config=rules, episodes=50).agents[0]
    assert report.success_rate.mean > 0.8


def test_the_run_goes_on(tmp_path):
    folder = shutil.copytree(SAMPLES / "run", tmp_path / "run")
    progress = train("sailing", out=folder, resume=True, steps=151_553).card.progress
    assert [point.steps for point in progress.curve] == [0, 151_552, 153_600]
    assert progress.curve[-1].success_rate > 0.8


@pytest.mark.parametrize("game", game_names())
def test_a_replay_is_watched(cli, game, tmp_path):
    path = SAMPLES / f"replay-{game}.json"
    last = len(Replay.load(path).steps) - 1
    assert f"Step {last} of {last}: the end" in cli("watch", path)[1]
    assert cli("watch", path, "--out", "page.html")[0] == 0
    assert (tmp_path / "page.html").stat().st_size > 10_000


def test_the_saved_game_is_played_to_its_end(cli, monkeypatch, tmp_path):
    path = shutil.copy(SAMPLES / "saved-game.json", tmp_path)
    before = [step.actions for step in Replay.load(path).steps]
    monkeypatch.setattr("sys.stdin", io.StringIO("auto\n"))
    assert cli("play", path)[0] == 0
    after = [step.actions for step in Replay.load(path).steps]
    assert after[: len(before)] == before != after


def test_a_world_of_format_1_gains_people_and_loses_nothing():
    stored = json.loads((SAMPLES / "world.json").read_text(encoding="utf-8"))
    loaded = World.load(SAMPLES / "world.json").model_dump(mode="json")
    loaded["events"] = [{key: one[key] for key in one.keys() - {"monster"}} for one in loaded["events"]]
    assert {key: loaded[key] for key in stored} == stored | {"format_version": 2}
    assert (len(loaded["people"]) > len(stored["factions"]), len(loaded["monsters"])) == (True, 1)


def test_a_world_with_a_writers_names_opens_as_it_was_saved(cli):
    stored = json.loads((SAMPLES / "world-named.json").read_text(encoding="utf-8"))
    loaded = World.load(SAMPLES / "world-named.json").model_dump(mode="json")
    assert {key: loaded[key] for key in stored} == stored
    assert "Queen Mab" in cli("chronicle", "--world", SAMPLES / "world-named.json")[1]


def test_one_world_is_told_and_the_other_is_sailed(cli):
    world = World.load(SAMPLES / "world.json")
    assert (len(world.timeline), len(world.factions)) == (21, 2)
    assert world.name in cli("chronicle", "--world", SAMPLES / "world.json")[1]
    env = gym.make("freebooter/Voyage-v0", config={"world": str(SAMPLES / "world-map.json")})
    assert env.reset(seed=0)[0] in env.observation_space
