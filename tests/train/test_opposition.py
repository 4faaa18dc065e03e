"""Leagues and best responses."""

import signal

import numpy as np
import pytest
from safetensors.numpy import load_file

from freebooter.agents import load_agent
from freebooter.envs import load_game
from freebooter.envs.core import UserError
from freebooter.playtest import evaluate
from freebooter.train import train
from freebooter.train.league import LeagueVecEnv
from freebooter.train.recipe import load_recipe

TINY = {"envs": 16, "ppo.rollout_steps": 16, "ppo.batch_size": 128, "evaluation": {"count": 2, "episodes": 4}}
DUEL = {"base": "short", "seats": 2}


@pytest.mark.slow
@pytest.mark.parametrize(("game", "config"), [("sailing", DUEL), ("backstory", "duel"), ("voyage", "short")])
def test_a_league_takes_every_seat_and_freezes_past_selves(tmp_path, game, config):
    recipe = TINY | {"league": {"past_selves": 2, "bots": ["novice"]}, "imitation.teacher": ""}
    run = train(game, out=tmp_path, steps=1536, config=config, league=True, recipe=recipe)
    names = ["novice", "house", "self at 512", "self at 1,024"]
    assert [(rival.seat, rival.name) for rival in run.card.progress.rivals] == [
        (seat, name) for seat in range(2) for name in names
    ]
    assert sorted(path.stem for path in (tmp_path / "league").iterdir()) == ["1024", "512"]
    for seat in range(2):
        assert evaluate(game, run, episodes=2, config=config, seat=seat).agents[0].illegal_actions == 0


@pytest.mark.slow
def test_a_league_favours_the_rivals_that_the_learner_loses_to():
    game = load_game("sailing")
    envs = LeagueVecEnv(game, game.configure(DUEL), 64, seat=1)
    for name in ("random", "expert"):
        envs.add_opponent(name, name)
    envs.seed(0)
    obs, learner = envs.reset(), load_agent(game, "house", config=DUEL)
    for _ in range(400):
        obs = envs.step(learner.act(obs, envs.action_masks(), envs.context()))[0]
    random, expert = envs.rivals
    assert random.loss_rate < 0.2 < 0.6 < expert.loss_rate
    assert expert.games > 3 * random.games > 0


@pytest.mark.slow
def test_a_resumed_league_equals_an_unbroken_one(tmp_path):
    recipe = TINY | {
        "ppo.rollout_steps": 64,
        "league": {"past_selves": 3, "bots": ["novice", "random"], "pool_share": 0.5, "magnet": 0.2},
    }
    options = {"steps": 8192, "config": DUEL, "league": True, "recipe": recipe}
    with pytest.raises(KeyboardInterrupt):
        train(
            "sailing",
            out=tmp_path / "broken",
            progress=lambda status: status.steps == 5120 and signal.raise_signal(signal.SIGINT),
            **options,
        )
    resumed = train("sailing", out=tmp_path / "broken", resume=True)
    whole = train("sailing", out=tmp_path / "whole", **options)
    np.testing.assert_equal(load_file(resumed.last_policy), load_file(whole.last_policy))
    assert resumed.card.progress.rivals == whole.card.progress.rivals
    assert sum(rival.games for rival in whole.card.progress.rivals) > 0


def test_a_league_needs_a_second_seat(tmp_path):
    with pytest.raises(UserError, match="one seat"):
        train("sailing", out=tmp_path / "run", league=True)
    assert not (tmp_path / "run").exists()


@pytest.mark.slow
def test_a_best_response_gains_on_a_weak_opponent_and_the_command_says_how_much(cli):
    tunes = "envs=64 evaluation.count=1 evaluation.episodes=20 evaluation.gain_episodes=200 imitation.share=1"
    options = [word for tune in tunes.split() for word in ("--tune", tune)]
    options += ["--config", "short", "--set", "seats=2", "--steps", 80_000, "--imitate", "expert"]
    status, out, _ = cli("train", "sailing", "--exploit", "random", *options)
    assert status == 0
    gain = train("sailing", out="runs/sailing", resume=True).card.gain
    assert gain.gain.low > 0.5
    assert gain.gain.mean == pytest.approx(gain.score.mean - gain.baseline_score.mean)
    assert f"gains {gain.gain.text('+.3f')}" in out


@pytest.mark.slow
def test_a_best_response_resumes_with_the_words_that_started_it(tmp_path):
    evaluations = {"count": 1, "episodes": 2, "gain_episodes": 2}
    asked = {"config": "regatta", "exploit": "novice", "recipe": {"envs": 4, "evaluation": evaluations}}
    train("sailing", steps=256, out=tmp_path, **asked)
    assert train("sailing", steps=512, out=tmp_path, resume=True, **asked).card.progress.steps == 512


def test_a_recipe_keeps_the_case_of_paths_and_names_its_longest_list():
    bots = load_recipe("sailing", {"league.bots": ["Expert", "runs/Best", "mine:Bot"]}).league.bots
    assert bots == ("expert", "runs/Best", "mine:Bot")
    with pytest.raises(UserError, match="a list of up to 8"):
        load_recipe("sailing", {"network.layers": [8] * 9})
