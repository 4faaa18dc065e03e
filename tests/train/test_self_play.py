"""Self-play: it nears an equilibrium, and leaves a policy that samples where that is needed."""

import json

import numpy as np
import pytest
from safetensors.numpy import load_file

from freebooter.agents import load_agent
from freebooter.envs import load_game
from freebooter.playtest import exploitability
from freebooter.train import Recipe, load_recipe, train
from freebooter.train.league import should_sample
from support.learning import TINY
from support.manual import ROOT
from support.toys.pennies import PENNIES

with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(ROOT)
    KUHN, PIG = (load_game(f"examples.{name}:GAME") for name in ("kuhn", "pig"))
pytestmark = pytest.mark.slow


@pytest.mark.bulk
def test_a_short_run_bluffs_better_than_any_policy_that_does_not_sample(tmp_path):
    run = train(KUHN, out=tmp_path, league=True, steps=1_000_000, recipe={"evaluation.count": 3})
    assert exploitability(KUHN, run).nash_conv < 0.2
    assert exploitability(KUHN, f"{run}@greedy").nash_conv >= 1 / 3 - 1e-9
    np.testing.assert_equal(load_file(run.best_policy), load_file(run.last_policy))


@pytest.mark.parametrize(
    ("game", "league", "samples"),
    [
        (KUHN, {"enabled": True}, True),
        (PENNIES, {"enabled": True}, True),
        (PIG, {"enabled": True}, False),
        (KUHN, {}, False),
        (KUHN, {"enabled": True, "play": "greedy"}, False),
        (PIG, {"enabled": True, "play": "sample"}, True),
    ],
)
def test_a_leagues_policy_samples_where_moves_are_hidden_or_simultaneous(game, league, samples):
    assert should_sample(load_recipe(game, {"league": league}).league, game, [game.configure()]) == samples


def test_self_plays_defaults_lie_under_the_games_recipe_and_the_users_changes():
    asked = load_recipe(PENNIES, {"ppo.gamma": 0.5}, league=True)
    assert asked == load_recipe(PENNIES, {"ppo.gamma": 0.5}, ["league.enabled=true"])
    assert (asked.ppo.gamma, asked.ppo.momentum) == (0.5, 0)
    assert load_recipe(PENNIES) == Recipe()
    assert load_recipe(PIG, league=True).league.magnet == 0 < asked.league.magnet
    assert load_recipe("sailing", league=True).ppo == load_recipe("sailing").ppo


def test_a_league_from_the_first_release_goes_on_against_its_pool_alone(tmp_path):
    keys = {
        "pool_share": 1,
        "final_pool_share": 1,
        "entropy": 0,
        "averaging": 0,
        "magnet": 0,
        "play": "greedy",
    }
    ends = []
    for folder in (tmp_path / "old", tmp_path / "new"):
        train(KUHN, out=folder, league=True, steps=512, recipe=TINY | {"league": keys})
        card = json.loads((folder / "run.json").read_text())
        for key in keys if folder.name == "old" else ():
            del card["recipe"]["league"][key]
        (folder / "run.json").write_text(json.dumps(card))
        run = train(KUHN, out=folder, resume=True, steps=1024)
        assert not load_agent(KUHN, run).card.samples
        assert run.card.progress.best.score == max(point.score for point in run.card.progress.curve)
        ends.append(load_file(run.last_policy))
    np.testing.assert_equal(*ends)
