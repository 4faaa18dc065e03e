"""A replay plays again to the same end, and outlives a change to the rules."""

import json
from pathlib import Path

import numpy as np
import pytest
from pydantic import create_model

from freebooter.agents import load_agent
from freebooter.agents.network import Network
from freebooter.agents.policies.policy import Policy
from freebooter.envs import load_game
from freebooter.envs.core import UserError
from freebooter.playtest import Replay, record_replay
from support.tables import GAMES, brief, make


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_saved_replay_plays_again_to_the_same_last_state(game, tmp_path):
    config = brief(game)
    lineup = ["novice"] + ["house"] * (config.seats - 1)
    record_replay(game, lineup, seed=5, config=config).save(tmp_path / "a.json")
    saved = Replay.load(tmp_path / "a.json")
    assert saved.resimulated() == saved

    # The file's actions take an env to the very bytes that the agent itself takes one to.
    live, again, bot = make(game, config), make(game, saved.config), load_agent(game, "novice", config=config)
    obs, info = live.reset(seed=5)
    while "score" not in info:
        obs, _, _, _, info = live.step(bot.act(obs, info["action_mask"], live.context()))
    again.reset(seed=saved.seed)
    for action in filter(None, (step.actions[0] for step in saved.steps)):
        again.step(again.action_names.index(action))
    assert (again.snapshot().state, saved.scores[0]) == (live.snapshot().state, info["score"])


def test_a_replay_is_watched_and_played_again_after_a_default_changes(cli):
    game = load_game("sailing")
    cli("watch", "sailing", "--seed", 1, "--out", "a.json")
    shown, saved = cli("watch", "a.json")[1], Replay.load("a.json")

    crew = game.config().crew.model_copy(update={"turn_price": 4})
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(
            vars(game), "config", create_model("Dearer", __base__=game.config, crew=(type(crew), crew))
        )
        assert cli("watch", "sailing", "--seed", 1)[1] != shown
        assert cli("watch", "a.json")[1] == shown
        assert saved.resimulated() == saved


def test_a_replay_is_watched_after_one_of_its_settings_is_gone(cli):
    cli("watch", "sailing", "--config", "short", "--out", "a.json")
    shown, stored = cli("watch", "a.json")[1], json.loads(Path("a.json").read_text())
    stored["config"]["crew"] = {"grog": 2}
    Path("a.json").write_text(json.dumps(stored))
    assert cli("watch", "a.json")[1] == shown
    assert cli("watch", "a.json", "--out", "a.html")[0] == 0


def test_a_policys_probabilities_are_kept_for_its_legal_actions_and_its_seat_alone():
    game = load_game("sailing")
    layer = np.zeros((1, 6)), np.log([1, 2, 3, 4, 5, 6])
    policy = Policy(game, [Network("all", None, [0], list(range(6)), [layer])], "relu", {}, {})
    replay = record_replay(game, [policy, "expert"], config={"base": "short", "seats": 2})
    own = [step for step in replay.steps if step.actions[0]]
    # At rest with no sail set, a ship can neither lower sail nor move.
    wanted = {"raise_sail": 1 / 14, "turn_left": 3 / 14, "turn_right": 4 / 14, "end_turn": 6 / 14}
    assert own[0].probabilities == [pytest.approx(wanted, abs=1e-5), None]
    assert [step for step in replay.steps if step.probabilities] == own


def test_probabilities_of_the_wrong_shape_are_refused():
    class Bot:
        batched = True

        def act(self, obs, mask, context=None):
            return np.array([5])

        def probabilities(self, observations, masks):
            return [1.0]

    with pytest.raises(UserError, match="in the masks' shape"):
        record_replay("sailing", [Bot()], config="short")


def test_a_replay_survives_its_file_and_can_be_watched_under_other_rules(tmp_path):
    replay = record_replay("sailing", ["expert", "random"], seed=1, config={"base": "short", "seats": 2})
    replay.save(tmp_path / "a.json")
    assert Replay.load(tmp_path / "a.json") == replay == replay.resimulated()
    replay.config["crew"]["turn_price"] = 9
    assert list(replay.views())[-1]["endings"][0] == "finished"
    with pytest.raises(UserError, match="another course"):
        replay.resimulated()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version":1', '"format_version":2', "format 2"),
        ('"game":"sailing","seed"', '"game":"os:system","seed"', "damaged"),
        ('"ships"', '"boats"', "cannot be drawn"),
        ("}}]}", "", "cut off"),
        ('"agents":["expert"]', '"agents":["expert","house"]', "different numbers of seats"),
        ('"probabilities":[]', '"probabilities":[{"move":2}]', "damaged"),
    ],
)
def test_a_damaged_replay_is_named(cli, tmp_path, old, new, message):
    text = record_replay("sailing", ["expert"], config="short").model_dump_json()
    (tmp_path / "a.json").write_text(text.replace(old, new))
    for out in ([], ["--out", "a.gif"], ["--out", "a.html"]):
        status, _, error = cli("watch", "a.json", *out)
        assert (status, message in error) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == ["a.json"]
