"""Chances of winning are true, and the measures of drama read them rightly."""

import json

import numpy as np
import pytest
from scipy.special import ndtr

from freebooter.envs import load_game
from freebooter.playtest import playtest, record_replay
from freebooter.playtest.drama.measures import drama_of
from freebooter.playtest.drama.moments import STANDING, Contest, Moments
from freebooter.playtest.drama.regression import fit_forecast
from freebooter.playtest.reporting.page import save_report
from support.market import MARKET


def duel(*chances):
    return np.array([[chance, 1 - chance] for chance in chances])


@pytest.mark.parametrize(
    ("curve", "comeback", "changes", "decided"),
    [
        (duel(0.5, 0.95, 0.97, 0.99, 1), 0, 0, 0.25),
        (duel(0.5, 0.2, 0.7, 0.95, 1), 1, 1, 0.75),
        (duel(0.5, 0.95, 0.6, 0.3, 0), 1, 1, 1),
        (duel(0.52, 0.48, 0.52, 0.48, 1), 0, 0, 1),
        (duel(0.5, 0.95, 0.5), 0, 0, 1),
        (np.array([[0.8], [0.2], [1]]), 1, 2, 1),
        (np.array([[0.8], [0.05], [0]]), 0, 1, 0.5),
        (np.array([[0.95], [0.99], [1]]), 0, 0, 0),
    ],
)
def test_one_episodes_measures(curve, comeback, changes, decided):
    drama = drama_of("any", range(curve.shape[1]), [curve, curve], len(curve))
    assert (drama.comebacks.mean, drama.favourite_changes.mean) == (comeback, changes)
    assert (drama.decided_at.mean, drama.decided_early.mean) == (decided, decided <= 0.5)


def test_a_forecast_that_is_too_sure_shows_in_its_calibration():
    drama = drama_of("any", [0], [np.array([[0.9], [won]]) for won in (1, 0) * 50], 1)
    assert drama.error == pytest.approx(0.4)
    assert drama.skill < 0
    assert drama.bands[0].won.below(0.9)


def walks(seed, episodes, steps=20):
    """Random walks that succeed by ending above 0, among 30 fields of noise, and the true chances."""
    dice = np.random.default_rng(seed)
    places = np.pad(dice.normal(size=(steps, episodes)).cumsum(0), ((1, 0), (0, 0)))
    for step, place in enumerate(places):
        features = dice.normal(size=(episodes, 1, 34)).astype(np.float32)
        features[:, 0, 0], features[:, 0, 1:4], over = place, 0, np.full(episodes, step == steps)
        now = Moments(step, np.arange(episodes), features, over, (place > 0)[over, None].astype(float))
        yield now, ndtr(place / max(steps - step, 1e-9) ** 0.5)


def test_the_forecast_is_near_the_true_chance_of_a_random_walk():
    forecast = fit_forecast((now for now, _ in walks(0, 600)), 600, 20)
    gaps = [np.abs(forecast.chances(now)[:, 0] - true).mean() for now, true in walks(1, 300)]
    assert np.mean(gaps) < 0.04
    assert gaps[-1] < 1e-3


@pytest.mark.slow
def test_a_seat_is_seen_afresh_while_another_has_the_turn():
    game, config = load_game("sailing"), {"base": "short", "seats": 2}
    replay = record_replay(game, ["house", "house"], config=config)
    moments = list(Contest(game, game.configure(config), 0).replayed(replay))
    on_turn = STANDING + game.layout.names.index("on_turn")
    assert len(moments) == len(replay.steps)
    for now, step in zip(moments[:20], replay.steps[1:], strict=False):
        assert now.features[0, :, on_turn].tolist() == [0.5 if action else -0.5 for action in step.actions]


@pytest.fixture(scope="module")
def report():
    return playtest(MARKET, ["house", "random"], config={"seats": 3}, episodes=600)


def test_a_playtests_forecast_is_calibrated_on_episodes_that_it_never_saw(report):
    (drama,) = report.drama
    assert drama.error < 0.04
    assert drama.skill > 0.15
    assert [course.seat for course in drama.courses] == [0, 1, 2]
    assert report.metrics()["house.comebacks"] == drama.comebacks
    assert json.loads(json.dumps(report.as_dict(), allow_nan=False))["drama"][0]["agent"] == "house"


def test_a_head_start_decides_games_at_once(report):
    (unfair,) = playtest(MARKET, ["house"], config={"seats": 3, "head_start": 9}, episodes=60).drama
    assert unfair.decided_at.below(0.1)
    assert report.drama[0].decided_at.above(0.5)
    assert unfair.comebacks.mean == 0
    assert report.drama[0].comebacks.above(0.05)


def test_each_replays_curve_has_every_step_and_ends_in_its_outcome(report):
    for name, replay in report.replays.items():
        curve = np.array(report.chances[name].by_step)
        assert curve.shape == (len(replay.steps), 3)
        np.testing.assert_allclose(curve.sum(axis=1), 1, atol=0.002)
        assert curve[-1, np.argmax(replay.scores)] == 1


@pytest.mark.slow
def test_a_findings_page_marks_the_step_on_its_curve(report, browse, tmp_path):
    finding = report.findings[0]
    tab = browse(save_report(report, tmp_path).replays / finding.page, "")
    curve = report.chances[finding.replay].by_step
    assert tab.locator("#curve polyline").count() == 3
    tab.fill("#slider", "4")
    assert tab.get_attribute("#now", "d") == f"M{4 / (len(curve) - 1)} 0V1"
    shown = [int(text[1:-1]) for text in tab.locator("#chances-now > span").all_text_contents()]
    np.testing.assert_allclose(shown, 100 * np.array(curve[4]), atol=0.51)
    tab.click("#curve", position={"x": 1, "y": 20})
    assert tab.input_value("#slider") == "0"
