"""A game outside the package declares its agents, presets, recipes and limits, and the commands use them."""

import dataclasses
import importlib
import io
import json
import pickle
import shlex
import sys
from pathlib import Path

import pytest

from freebooter.agents import Network, Policy, agent_names, load_agent
from freebooter.envs import load_game
from freebooter.envs.core import Assets, UserError
from freebooter.envs.core.adapters.gym_env import GameEnv
from freebooter.playtest import load_limits
from freebooter.train import Recipe, load_recipe

ROOT = Path(__file__).parents[3]
OWN = "own_game:GAME"
# It has a built-in game's name, and must get nothing of that game's.
SOURCE = """
import dataclasses
from pathlib import Path

from examples.pearls import GAME as PEARLS, Action
from freebooter.envs.core import Assets, rule

HERE = Path(__file__).parent


@rule
def timid(seen, mask, config, dice):
    return Action.SURFACE if seen.depth else Action.DIVE


class Idler:
    def __init__(self, game):
        self.surface = game.action_names.index("surface")

    def act(self, obs, mask):
        return self.surface


BOTS = {"Timid": timid}
BARE = dataclasses.replace(PEARLS, name="sailing", assets=Assets())
GAME = dataclasses.replace(
    BARE,
    assets=Assets(
        bots="own_game:BOTS",
        agents={"idler": Idler},
        champion=HERE / "best.safetensors",
        presets=HERE / "presets",
        recipe={"steps": 1234},
        recipes={"slow": {"ppo.gamma": 0.5}},
        playtest={"episodes": 24},
        limits={"metrics": {"timid.score": {"min": 5}}},
    ),
)
"""


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    (folder / "own_game.py").write_text(SOURCE)
    (folder / "presets").mkdir()
    (folder / "presets/Brief.TOML").write_text("days = 2\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        patch.syspath_prepend(ROOT)
        game = load_game(OWN)
        always_dives = Network.whole(game, [([[0, 0, 0]] * len(game.layout.names), [0, 1, 0])])
        Policy(game, [always_dives], "relu", {}, {}).save(folder / "best.safetensors")
        yield game
    del sys.modules["own_game"]


def declaring(game, **parts):
    return dataclasses.replace(game, assets=Assets(**parts))


def test_list_shows_what_the_game_declares(game, cli):
    (listed,) = json.loads(cli("list", OWN, "--json")[1])["games"]
    assert listed["presets"] == ["default", "brief"]
    assert " ".join(listed["agents"]) == "random house timid search idler champion master easy normal hard"
    assert listed["env_id"] is None


def test_config_prints_its_preset_and_its_recipes(game, cli):
    assert json.loads(cli("config", OWN, "--config", "brief", "--json")[1])["days"] == 2
    recipe = json.loads(cli("config", OWN, "--recipe", "--config", "slow", "--json")[1])
    assert (recipe["steps"], recipe["ppo"]["gamma"]) == (1234, 0.5)


@pytest.mark.slow
def test_eval_plays_its_bot_its_class_and_its_champion(game, cli):
    report = cli("eval", OWN, "timid", "idler", "champion", "--config", "brief", "--episodes", 20, "--json")
    timid, idler, champion = (agent["means"]["pearls"] for agent in json.loads(report[1])["agents"])
    assert 2 <= timid <= 18  # One safe dive on each of two days, for 1 to 9 pearls.
    assert idler == champion == 0  # One never dives, and the other never surfaces.


@pytest.mark.slow
def test_playtest_follows_its_plan_and_checks_its_limits(game, cli):
    status, out, err = cli("playtest", OWN, "--check", "default", "--jobs", 1, "--json")
    assert {rung["name"] for rung in json.loads(out)["ladder"]} == {"random", "house", "timid"}
    assert {mirror["episodes"] for mirror in json.loads(out)["mirrors"]} == {24}
    assert status == 1
    assert "Limit broken: timid.score" in err


@pytest.mark.slow
@pytest.mark.parametrize("named", [[OWN], ["sailing", "--game", OWN]])
def test_export_saves_its_champion_and_not_the_built_in_games(game, cli, named):
    import onnx

    assert cli("export", *named)[0] == 0
    notes = {note.key: note.value for note in onnx.load("sailing.onnx").metadata_props}
    assert json.loads(notes["freebooter"])["action_names"] == list(game.action_names)


def test_export_refuses_a_difficulty_level(game, cli):
    assert "plays at full skill" in cli("export", "easy", "--game", OWN)[2]


@pytest.mark.slow
def test_calibrate_weakens_its_champion(game, cli):
    """The champion never surfaces, so it ties with the idler unless a lapse brings up some pearls."""
    asked = ("--against", "idler", "--win-rate", 0.99, "--episodes", 8, "--config", "brief")
    assert "skill 1 wins 50.0%" in cli("calibrate", OWN, *asked)[2]


@pytest.mark.slow
def test_play_says_how_to_go_on_with_its_saved_game(game, cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("d\nq\n"))
    again = shlex.split(cli("play", OWN, "--out", "mine.json")[1].partition("Go on with: freebooter")[2])
    assert again == ["play", "mine.json", "--game", OWN]
    monkeypatch.setattr("sys.stdin", io.StringIO("q\n"))
    assert "depth 1" in cli(*again)[1]
    assert "--game cannot be used here" in cli("play", OWN, "--game", OWN)[2]


def test_a_module_that_fails_is_told_with_its_line(cli):
    Path("broken_game.py").write_text("\nGAME = Gaem()\n")
    importlib.invalidate_caches()
    status, _, err = cli("list", "broken_game:GAME")
    assert (status, "'Gaem' is not defined" in err, "broken_game.py, line 2" in err) == (2, True, True)


def test_an_env_seats_its_bot_by_name(game):
    env = GameEnv(game, config="brief", opponents="timid")
    env.reset(seed=0)
    assert [env.step(0)[2] for _ in range(2)] == [False, True]


def test_a_game_gets_nothing_from_a_built_in_games_name(game):
    bare = load_game("own_game:BARE")
    assert agent_names(bare) == ["random", "house", "search"]
    assert list(bare.presets()) == ["default"]
    assert load_recipe(bare) == Recipe()
    with pytest.raises(UserError, match="declares no limits"):
        load_limits(bare)
    with pytest.raises(UserError, match="has no champion"):
        load_agent(bare, "hard")
    assert pickle.loads(pickle.dumps(bare)) is bare


def test_a_preset_may_be_a_dict_with_a_base(game):
    presets = {"rich": {"base": "long", "target": 7}, "long": {"days": 30}, "loop": {"base": "LOOP"}}
    config = declaring(game, presets=presets).configure("Rich")
    assert (config.days, config.target) == (30, 7)
    with pytest.raises(UserError, match="loop is its own base"):
        declaring(game, presets=presets).configure("loop")


def test_a_games_own_easy_is_not_a_weakened_champion(game):
    assert load_agent(declaring(game, bots={"easy": game.house}), "easy").rule is game.house


def test_a_bot_added_to_a_built_in_games_bots_has_a_name(monkeypatch):
    from freebooter.agents.sailing import BOTS, novice

    monkeypatch.setitem(BOTS, "mine", novice)
    assert load_agent("sailing", "mine").rule is novice


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"presets": "presets"}, "Assets.presets has 'presets' where it takes an absolute path"),
        ({"recipes": {"slow": "slow.toml"}}, "Assets.recipes has 'slow.toml'"),
        ({"champion": [ROOT / "a", ROOT / "b"]}, "its champion is one file"),
        ({"presets": ROOT / "nowhere"}, "no such folder"),
        ({"presets": {"Default": {}}}, "preset 'Default', but that name is taken"),
        ({"agents": {"search": print}}, "agent 'search', but that name is taken"),
        ({"agents": [print]}, "Assets.agents is a dict"),
        ({"bots": [print]}, "must be a dict"),
        ({"bots": {"plain": lambda obs, mask: 0}}, "bot plain is not a rule"),
        ({"bots": "own_game:BOATS"}, "Cannot import own_game:BOATS"),
    ],
)
def test_a_wrong_declaration_is_explained(game, parts, message):
    with pytest.raises(UserError, match=message):
        load_agent(declaring(game, **parts), "house", config="default")
