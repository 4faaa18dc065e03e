"""The shipped champions, and their skill levels. benchmarks/results.py has the full-size figures."""

import subprocess
import sys
import warnings
from itertools import pairwise

import gymnasium as gym
import numpy as np
import pytest

from freebooter.agents import Policy, load_agent
from freebooter.agents.champions import champion_file
from freebooter.agents.loader import OtherRules
from freebooter.envs import load_game
from freebooter.envs.core import UserError
from freebooter.playtest import calibrate, evaluate
from freebooter.train import Recipe, load_recipe
from freebooter.train.recipe import stored_recipe
from support.tables import GAMES

SEATS = [(game, 0) for game in GAMES] + [("voyage", 1)]
UNSEEN = 3_000_000
# Fixed scores to beat, by game and seat: at least those of the tuned experts in version 0.
BASELINES = {
    ("sailing", 0): 1.71,
    ("sectors", 0): 1.79,
    ("backstory", 0): 0.81,
    ("voyage", 0): 1.56,
    ("voyage", 1): 0.33,
}


@pytest.mark.parametrize(("game", "seat"), SEATS)
def test_a_champion_is_small_and_comes_from_its_recipe_under_todays_rules(game, seat):
    path = champion_file(load_game(game), seat)
    assert path.stat().st_size <= 2_000_000
    made = {key: value for key, value in Policy.load(path).card.recipe.items() if key in Recipe.model_fields}
    then, now = stored_recipe(made), load_recipe(game, "raider" if seat else "champion", init=path)
    assert then.imitation.teacher.startswith("master")
    unused = set() if then.league.enabled or now.league.enabled else {"league"}
    assert then.model_dump(exclude=unused) == now.model_dump(exclude=unused)
    with warnings.catch_warnings(action="error"):
        for version in load_game(game).versions:
            assert load_agent(f"{game}-v{version}", "champion", seat=seat).critic


@pytest.mark.slow
@pytest.mark.parametrize(("game", "seat"), SEATS)
def test_a_champion_scores_above_the_house_and_a_fixed_baseline(game, seat):
    episodes = {("voyage", 0): 100, ("voyage", 1): 1500}.get((game, seat), 400)  # A raider's lead is small.
    _, champion = evaluate(game, ["house", "champion"], episodes=episodes, seed=UNSEEN, seat=seat).agents
    assert champion.score_minus_first.low > 0
    assert champion.score.low > BASELINES[game, seat]
    assert champion.illegal_actions == 0


def test_a_champion_warns_of_other_rules():
    with pytest.warns(OtherRules, match=r"crew\.points_per_round was 4 and is 3"):
        load_agent("sailing", "champion", config={"crew.points_per_round": 3})


@pytest.mark.slow
def test_champions_play_where_torch_cannot_be_imported():
    code = """
import sys
sys.modules.update(torch=None, stable_baselines3=None, sb3_contrib=None, onnx=None)
from freebooter.playtest import evaluate
for game in ("sailing", "sectors"):
    assert min(agent.score.mean for agent in evaluate(game, ["champion", "hard"], episodes=20).agents) > 0.7
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.slow
@pytest.mark.parametrize("game", ["sailing", "sectors"])
def test_strength_rises_with_skill(game):
    names = ["champion:0", "champion:0.2", "Normal", "champion:0.8", "champion"]
    scores = [agent.score.mean for agent in evaluate(game, names, episodes=300, seed=UNSEEN).agents]
    assert all(weaker < stronger for weaker, stronger in pairwise(scores))


def test_a_mistake_is_what_a_novice_would_do():
    envs = gym.make_vec("freebooter/Sailing-v0", 256)
    agents = [load_agent("sailing", "champion", skill=0.5)]
    agents += [load_agent("sailing", name) for name in ("champion", "novice")]
    (obs, info), lapses = envs.reset(seed=0), 0
    for _ in range(30):
        lapsing, best, novice = (agent.act(obs, info["action_mask"], envs.context()) for agent in agents)
        assert ((lapsing == best) | (lapsing == novice)).all()
        lapses += np.count_nonzero(lapsing != best)
        obs, _, _, _, info = envs.step(lapsing)
    assert lapses > 100


@pytest.mark.parametrize(
    ("name", "skill", "says"),
    [
        ("champion", 1.5, "from 0 to 1"),
        ("champion", float("nan"), "from 0 to 1"),
        ("champion:fierce", None, "easy, normal, hard"),
        ("easy", 0.5, "has a skill already"),
        ("expert", 0.5, "Only the champion"),
    ],
)
def test_a_wrong_skill_is_refused(name, skill, says):
    with pytest.raises(UserError, match=says):
        load_agent("sailing", name, skill=skill)


@pytest.mark.slow
def test_a_calibrated_opponent_lands_near_its_target_on_fresh_seeds():
    found = calibrate("sailing", "house", 0.4, episodes=1500)
    assert found.win_rate.mean == pytest.approx(0.4, abs=0.04)
    assert load_agent("sailing", found.agent).skill == found.skill


def test_calibrate_names_the_range_that_it_can_reach(cli):
    status, _, err = cli("calibrate", "sailing", "--against", "random", "--win-rate", 0.01, "--episodes", 50)
    assert status != 0
    assert "skill 1 wins 100.0%" in err
