"""The difficulties that a game declares, and the calibration that finds them."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from freebooter.agents import load_agent
from freebooter.agents.policies.formats.languages import LANGUAGES
from freebooter.agents.policies.formats.lapses import unfitted
from freebooter.agents.policies.formats.source import to_source
from freebooter.agents.policies.skill import difficulties
from freebooter.envs import load_game
from freebooter.envs.core import UserError
from freebooter.playtest import calibrate_difficulties, evaluate
from freebooter.playtest.studies.difficulties import skill_for


def declaring(name, table):
    game = load_game(name)
    return replace(game, assets=replace(game.assets, difficulties=table))


def test_a_version_or_a_seat_inherits_what_it_leaves_out():
    table = {"easy": 0.1, "seat_1": {"hard": 0.7}, "v1": {"normal": 0.4, "hard": 1, "seat_1": {"easy": 0}}}
    game = declaring("voyage", table)
    found = [list(difficulties(game.at_version(v), seat).values()) for v in (0, 1) for seat in (0, 1)]
    assert found == [[0.1, 0.6, 0.85], [0.1, 0.6, 0.7], [0.1, 0.4, 1], [0, 0.4, 0.7]]


def test_a_file_from_another_system_gives_the_same_skills(tmp_path):
    (tmp_path / "skills.toml").write_bytes(b"\xef\xbb\xbfEasy = 0.1\r\n\r\n[V1]\r\nHARD = 0.5\r\n")
    game = declaring("sectors-v1", tmp_path / "skills.toml")
    assert difficulties(game) == {"easy": 0.1, "normal": 0.6, "hard": 0.5}


@pytest.mark.parametrize(
    ("table", "says"),
    [
        ({"esay": 0.1}, "easy"),
        ({"v2": {}}, "v2"),
        ({"v1": 0.5}, "a table of skills"),
        ({"v1": {"hard": 85}}, "from 0 to 1"),
        ({"easy": True}, "from 0 to 1"),
    ],
)
def test_a_wrong_table_is_refused(table, says):
    with pytest.raises(UserError, match=says):
        difficulties(declaring("sectors", table))


@pytest.mark.filterwarnings("ignore::freebooter.agents.loader.OtherRules")
def test_names_and_exports_have_the_skills_of_their_version_and_seat():
    game = declaring("voyage-v1", {"easy": 0.125, "v1": {"easy": 0.25, "seat_1": {"easy": 0.375}}})
    assert [load_agent(game, "easy", seat=seat).skill for seat in (0, 1)] == [0.25, 0.375]
    champion = load_agent(game, "champion")
    champion.networks = champion.networks[:1]  # Less to write.
    source = to_source(champion, LANGUAGES["js"], "voyage", unfitted(game, 2.0))
    assert "const EASY = 0.25;" in source
    assert "const SEAT_1_EASY = 0.375;" in source


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.floats(-2, 2), min_size=5, max_size=5), st.floats(-3, 3), st.floats(0, 1))
def test_a_higher_aim_never_gets_less_skill(scores, aim, more):
    curve = dict(zip((0, 0.2, 0.5, 0.7, 1), scores, strict=True))
    assert 0 <= skill_for(curve, aim) <= skill_for(curve, aim + more) <= 1


@pytest.mark.slow
def test_calibrated_difficulties_score_as_the_bots_do_on_other_seeds(cli):
    found = json.loads(cli("calibrate", "sailing", "--episodes", 600, "--json")[1])
    names = ["novice", "expert", *(f"champion:{skill}" for skill in found["table"].values())]
    low, high, *levels = (one.score.mean for one in evaluate("sailing", names, episodes=600, seed=5).agents)
    assert levels == pytest.approx([low, (low + high) / 2, high], abs=0.2)


def test_hard_must_aim_above_easy():
    with pytest.raises(UserError, match="not clearly better than novice"):
        calibrate_difficulties("sailing", "random", episodes=50)


def test_a_win_rate_needs_an_opponent(cli):
    status, _, err = cli("calibrate", "sailing", "--win-rate", 0.4)
    assert status != 0
    assert "needs --against" in err


@pytest.mark.slow
@pytest.mark.bulk
@pytest.mark.filterwarnings("ignore::freebooter.agents.loader.OtherRules")
@pytest.mark.parametrize("game", ["sailing", "sectors-v1"])
def test_the_shipped_difficulties_follow_novice_and_expert(game):
    names = ["novice", "expert", "easy", "normal", "hard"]
    low, high, *levels = (one.score.mean for one in evaluate(game, names, episodes=300).agents)
    assert levels == pytest.approx([low, (low + high) / 2, high], abs=0.15 * (high - low))
