import json

import numpy as np
import pytest

from freebooter.envs.core import UserError
from freebooter.playtest import evaluate
from freebooter.train import Run, train, trainer
from support.learning import TINY, Spy, interrupt_at, tiny, weights

BRIEF = {"race.round_limit": 3}


@pytest.mark.parametrize("options", [{}, {"config": BRIEF | {"seats": 2}, "league": True}])
def test_training_and_the_choice_of_the_best_policy_meet_only_the_levels(tmp_path, monkeypatch, options):
    maps, play = set(), trainer.play_matches

    def noting(*match, streams):
        maps.update(streams["map"].tolist())
        return play(*match, streams=streams)

    monkeypatch.setattr(trainer, "play_matches", noting)
    tiny(tmp_path, levels=[9, 3], callback=(spy := Spy()), steps=512, **{"config": BRIEF} | options)
    assert spy.levels == maps == {3, 9}


@pytest.mark.slow
def test_the_gap_is_that_of_the_best_policy_and_resuming_is_exact(tmp_path):
    options = {"levels": range(5, 50, 5), "config": BRIEF, "steps": 1024}
    with pytest.raises(KeyboardInterrupt):
        tiny(tmp_path / "broken", progress=interrupt_at(256), **options)
    with pytest.raises(UserError, match="different `levels`"):
        train("sailing", out=tmp_path / "broken", resume=True, levels=[5])
    resumed = train("sailing", out=tmp_path / "broken", resume=True)
    np.testing.assert_equal(weights(resumed), weights(tiny(tmp_path / "whole", **options)))
    wanted = evaluate("sailing", resumed, config=BRIEF, episodes=20).agents[0].generalisation
    assert Run.open(resumed).card.generalisation == wanted
    assert wanted.seen != wanted.unseen


@pytest.mark.slow
def test_the_command_reports_the_gap(cli, tmp_path):
    tunes = [word for key in ("envs", "ppo.rollout_steps") for word in ("--tune", f"{key}={TINY[key]}")]
    status, out, _ = cli("train", "sailing", "--steps", 256, "--levels", "0-9", "--out", "a", *tunes)
    card = json.loads((tmp_path / "a/run.json").read_text())
    assert (status, card["levels"]) == (0, "0-9")
    assert f"{card['generalisation']['gap']['score']['mean']:+.3f}" in out


def test_an_empty_level_set_is_refused(tmp_path):
    with pytest.raises(UserError, match="levels is empty"):
        tiny(tmp_path / "run", levels=[])
    assert not (tmp_path / "run").exists()
