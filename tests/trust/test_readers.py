"""Fuzzes what reads users' files. Each must work or give a message, and damage must not pass in silence.

Some edits must be accepted and some refused, or a reader that refused everything would pass.
For more than the quick sample: pytest tests/trust/test_readers.py --hypothesis-profile thorough
"""

import io
import json
import shutil
import tomllib
import warnings
from dataclasses import replace

import gymnasium as gym
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from freebooter.agents import Policy
from freebooter.envs import env_id, game_names, load_game
from freebooter.envs.backstory import World, explain, story
from freebooter.envs.core import UserError
from freebooter.envs.core.storage.stored import Altered
from freebooter.playtest import Replay, evaluate
from freebooter.playtest.films import game_of, save_page, screens
from freebooter.train import Run, train
from support.edits import accepted_share, damaged, one_edit
from support.ships import SAMPLES

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
POLICY = SAMPLES / "run/best.safetensors"
READERS = {
    "replay-sailing.json": Replay.load,
    "world.json": World.load,
    "run/run.json": lambda path: Run.open(path.parent).card,
}


def parsed(name):
    return json.loads((SAMPLES / name).read_text(encoding="utf-8"))


def written(path, stored):
    path.write_text(json.dumps(stored), encoding="utf-8")
    return path


def plays_a_little(name, config):
    env = gym.make(env_id(name), config=config)
    obs, info = env.reset(seed=0)
    assert obs in env.observation_space
    assert env.step(info["action_mask"].argmax())[0] in env.observation_space


@pytest.mark.slow
@pytest.mark.parametrize("game", game_names())
def test_an_edited_replay(game, tmp_path):
    def watch(draw):
        stored = parsed(f"replay-{game}.json")
        stored["steps"] = stored["steps"][:3]
        if draw(st.booleans()):
            stored = draw(one_edit(stored, "sectors", "move"))
        else:  # Most of a replay is its views.
            stored["steps"][0]["changes"] = draw(one_edit(stored["steps"][0]["changes"]))
        replay = Replay.load(written(tmp_path / "edited.json", stored))
        assert all(screens(game_of(replay), replay))
        save_page(game_of(replay), replay, tmp_path / "page.html")

    assert 0 < accepted_share(watch) < 1


@pytest.mark.slow
@pytest.mark.parametrize("game", [game for game in game_names() if game != "voyage"])
def test_an_edited_replay_is_played_again(game, tmp_path):
    """Voyage is left out, since an edited config may ask for many histories."""
    stored = parsed(f"replay-{game}.json")
    # Only a person's game may stop before its end.
    stored |= {"steps": stored["steps"][:3], "player": 0}

    def play_again(draw):
        edited = draw(one_edit(stored, "sectors", "move"))
        assert Replay.load(written(tmp_path / "edited.json", edited)).resimulated().steps

    assert 0 < accepted_share(play_again) < 1


@pytest.mark.slow
def test_an_edited_saved_game(cli, monkeypatch, tmp_path):
    def play(draw):
        path = written(tmp_path / "game.json", draw(one_edit(parsed("saved-game.json"), "move", "os:abort")))
        monkeypatch.setattr("sys.stdin", io.StringIO("hint\nundo\n"))
        status, _, error = cli("play", path)
        if status:
            assert "Error: " in error
            raise UserError(error)

    assert 0 < accepted_share(play) < 1


@pytest.mark.slow
def test_an_edited_world(tmp_path):
    def tell(draw):
        stored = draw(one_edit(parsed("world.json"), "monsters", "war_ended", "faction_1"))
        world = World.load(written(tmp_path / "world.json", stored))
        assert world.name in story(world)
        assert explain(world, len(world.events) - 1)

    assert 0 < accepted_share(tell, effort=3) < 1


@pytest.mark.slow
def test_an_edited_world_for_voyage(tmp_path_factory):
    def sail(draw):
        stored = draw(one_edit(parsed("world-map.json"), "faction_1", "city", 10**9, 2, 3, 5))
        plays_a_little("voyage", {"world": str(written(tmp_path_factory.mktemp("w") / "w.json", stored))})

    assert 0 < accepted_share(sail, effort=3) < 1


def test_an_edited_policy(tmp_path):
    def play(draw):
        with safe_open(POLICY, "numpy") as file:
            card = draw(one_edit(json.loads(file.metadata()["freebooter"]), "sectors", "tanh", "move"))
        save_file(load_file(POLICY), tmp_path / "p.safetensors", {"freebooter": json.dumps(card)})
        assert evaluate("sailing", tmp_path / "p.safetensors", episodes=1).agents[0].illegal_actions == 0

    assert 0 < accepted_share(play) < 1


@pytest.fixture
def copy_of_run(tmp_path_factory, monkeypatch):
    """Makes a new copy of the sample run, which resumes without drawing its curve."""
    monkeypatch.setattr("freebooter.train.trainer.draw_curve", lambda *_: None)
    return lambda: shutil.copytree(SAMPLES / "run", tmp_path_factory.mktemp("run") / "run")


@pytest.mark.slow
def test_an_edited_run(copy_of_run):
    def resume(draw):
        stored = draw(one_edit(parsed("run/run.json")).filter(lambda run: "1000000" not in str(run)))
        folder = written(copy_of_run() / "run.json", stored).parent
        assert train("sailing", out=folder, resume=True, steps=1).card.progress.steps == 151_552

    assert 0 < accepted_share(resume) < 1


def test_an_edited_config():
    stored = tomllib.loads((SAMPLES / "run/rules.toml").read_text(encoding="utf-8"))
    share = accepted_share(lambda draw: plays_a_little("sailing", draw(one_edit(stored, float("nan")))))
    assert 0 < share < 1


def test_a_drawn_board():
    def sail(draw):
        tiles = list("S.......\n..#.....\n........\n.....#..\n........\n......1.")
        for place in draw(st.lists(st.integers(0, len(tiles) - 1), min_size=1, max_size=4)):
            tiles[place] = draw(st.sampled_from(["", *"...##S12 x\r\n"]))
        plays_a_little("sailing", {"board.ascii": "".join(tiles)})

    assert 0 < accepted_share(sail) < 1


def test_a_damaged_snapshot_is_refused():
    env = gym.make(env_id("sailing")).unwrapped
    env.reset(seed=0)
    snapshot = env.snapshot()
    env.restore(replace(snapshot, state=snapshot.state))

    @given(damaged(snapshot.state))
    def is_refused(state):
        with pytest.raises(UserError, match="damaged"):
            env.restore(replace(snapshot, state=state))

    is_refused()


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("replay-sailing.json", Replay.load),
        ("run/best.safetensors", lambda path: Policy.load(path).networks[0].layers[0][0].tolist()),
    ],
)
def test_damage_to_a_replay_or_a_policy_never_passes_in_silence(tmp_path, name, read):
    def read_damaged(draw):
        (path := tmp_path / "damaged").write_bytes(draw(damaged((SAMPLES / name).read_bytes())))
        with warnings.catch_warnings(action="error", category=Altered):
            assert read(path) == whole

    with warnings.catch_warnings(action="error", category=Altered):
        whole = read(shutil.copy(SAMPLES / name, tmp_path / "whole"))
    assert accepted_share(read_damaged, Altered) < 0.5


@pytest.mark.slow
def test_a_damaged_checkpoint(copy_of_run):
    whole = (SAMPLES / "run/checkpoint.zip").read_bytes()

    def resume(checkpoint):
        (path := copy_of_run() / "checkpoint.zip").write_bytes(checkpoint)
        weights = load_file(train("sailing", out=path.parent, resume=True).last_policy)
        assert all((weights[name] == kept).all() for name, kept in load_file(POLICY).items())

    resume(whole)
    assert accepted_share(lambda draw: resume(draw(damaged(whole)))) < 0.5


@pytest.mark.parametrize("name", READERS)
def test_a_stored_file_reads_alike_however_it_is_saved_and_says_what_is_wrong(tmp_path, name):
    read, stored, path = READERS[name], parsed(name), tmp_path / "run.json"
    text = "\n" + json.dumps(stored, indent=2) + "\n\n"
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    with warnings.catch_warnings(action="error"):
        assert read(path) == read(SAMPLES / name)
    other = parsed(next(one for one in READERS if one != name))
    for content, says in (
        (text[: len(text) // 2], "cut off"),
        (json.dumps(stored | {"format_version": 99}), "has format 99"),
        (json.dumps(other), "damaged, or is no"),
        ("[" * 100_000, "not JSON"),
    ):
        path.write_text(content, encoding="utf-8")
        with pytest.raises(UserError, match=says):
            read(path)


def test_a_file_of_another_game_says_so(cli, tmp_path):
    folder = shutil.copytree(SAMPLES / "run", tmp_path / "run")
    assert "is a run of sailing" in cli("train", "sectors", "--out", folder, "--resume")[2]
    with pytest.raises(UserError, match="sailing"):
        Policy.load(POLICY, load_game("sectors"))
    with pytest.raises(UserError, match="of sectors"):
        Replay.load(SAMPLES / "replay-sectors.json").resimulated("sailing")
