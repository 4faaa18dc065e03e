"""Intervals cover what they say, and verdicts and ratings are right on known truths."""

import json
from pathlib import Path

import choix
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from freebooter.playtest import compare, tournament
from freebooter.playtest.analysis.luck import variance_shares
from freebooter.playtest.analysis.trials import Trial, hardly_helps, is_dominant
from freebooter.playtest.stats.intervals import Estimate, mean_of, rate_difference, rate_of, share_of
from freebooter.playtest.stats.ratings import ELO, ratings, strengths
from freebooter.playtest.studies.tournaments import cycles, tables_for
from support.market import MARKET


def coverage(estimates, truth):
    return np.mean([estimate.low <= truth <= estimate.high for estimate in estimates])


@pytest.mark.parametrize(
    ("interval", "draw", "truth"),
    [
        (mean_of, lambda rng: rng.exponential(size=1000), 1),
        (rate_of, lambda rng: rng.random(200) < 0.05, 0.05),
        (share_of, lambda rng: rng.binomial(5, rng.beta(1, 4, 200)) / 5, 0.2),
        (rate_difference, lambda rng: rng.choice([-1, 0, 1], 200, p=[0.02, 0.92, 0.06]), 0.04),
    ],
)
def test_an_interval_covers_the_truth_95_times_in_100(interval, draw, truth):
    rng = np.random.default_rng(0)
    assert 0.93 <= coverage([interval(draw(rng)) for _ in range(1500)], truth) <= 0.975


def test_variance_shares_cover_the_truth():
    rng, skill = np.random.default_rng(0), np.array([-1, 1])[:, None, None, None]
    found = [
        variance_shares(skill + rng.normal(size=(1, 1, 150, 1)) + rng.normal(size=(2, 1, 150, 3)))
        for _ in range(40)
    ]
    for source in ("skill", "map", "dice"):
        assert coverage([shares[source] for shares in found], 1 / 3) >= 0.85


@pytest.mark.slow
def test_equal_rules_on_independent_seeds_seldom_get_a_verdict():
    results = [
        compare(MARKET, None, None, agent="random", episodes=60, seed=120 * run, paired=False)
        for run in range(200)
    ]
    assert (
        np.mean([any(metric.verdict != "inconclusive" for metric in one.metrics) for one in results]) <= 0.06
    )


def test_a_comparison_gives_b_minus_a_and_the_games_still_needed(cli):
    Path("b.toml").write_text("wage = 1.5\nharpoon_pay = 4.5")
    result = json.loads(
        cli("compare", MARKET, "--a", "default", "--b", "b.toml", "--agent", "house", "--json")[1]
    )
    metrics = {metric["name"]: metric for metric in result["metrics"]}
    assert result["changes"] == {"wage": [1, 1.5], "harpoon_pay": [4, 4.5]}
    assert metrics["score"]["difference"] == pytest.approx(5)
    assert 4.99 < metrics["score"]["low"] < 5 < metrics["score"]["high"] < 5.01
    assert [metrics[name]["verdict"] for name in ("score", "clock")] == ["higher", "inconclusive"]

    def score(episodes):
        return compare(
            MARKET, None, {"wage": 0.9}, agent="house", episodes=episodes, paired=False, seed=7
        ).metrics[0]

    assert score(60).verdict == "inconclusive"
    assert score(60).games_needed > 60
    assert (score(3000).verdict, score(3000).games_needed) == ("lower", 0)
    assert score(3000).low < -0.7 < score(3000).high


def test_a_sweep_plots_one_setting(cli):
    arguments = (
        "compare",
        MARKET,
        "--agent",
        "support.market:worker",
        "--set",
        "dice=0",
        "--episodes",
        30,
        "--json",
    )
    result = json.loads(cli(*arguments, "--sweep", "wage=1,2,0.5", "--out", "wage.png")[1])
    assert [point["estimates"]["score"]["mean"] for point in result["points"]] == [10, 20, 5]
    assert Path("wage.png").read_bytes().startswith(b"\x89PNG")


def test_strengths_are_those_that_choix_fits():
    rng = np.random.default_rng(0)
    orders = np.array([rng.permutation(5)[:3] for _ in range(200)])
    ours = strengths(orders, np.ones(200), 5, prior=1e-6)
    np.testing.assert_allclose(ours, choix.ilsr_rankings(5, orders.tolist()), atol=1e-4)


def test_ratings_cover_known_strengths():
    rng, truth, players = (
        np.random.default_rng(0),
        np.array([-0.6, 0.1, 0.5]),
        np.tile(np.arange(3), (200, 1)),
    )
    found = [ratings(players, truth + rng.gumbel(size=(200, 3)), np.arange(200)) for _ in range(25)]
    assert (
        np.mean([coverage([one[player] for one in found], ELO * truth[player]) for player in range(3)])
        >= 0.88
    )


def test_a_trial_with_a_wide_interval_is_settled_only_by_seeds_that_all_agree():
    def trial(gained, lost, seeds=40, forced=2):
        return Trial(
            "house", None, Estimate(0, -forced, forced), Estimate(5, 3, 7), True, gained, lost, seeds
        )

    assert (hardly_helps(trial(0, 3), 0.1), hardly_helps(trial(1, 3), 0.1)) == (True, False)
    assert (is_dominant(trial(0, 0), 0.1), is_dominant(trial(0, 40), 0.1)) == (True, False)
    assert (hardly_helps(trial(0, 3, seeds=10), 0.1), hardly_helps(trial(0, 10, seeds=10), 0.1)) == (
        False,
        True,
    )
    assert not is_dominant(trial(1, 0, seeds=10, forced=4), 0.1)
    assert not is_dominant(trial(20, 20, forced=4), 0.1)


def test_cycles_are_found_once_each():
    beats = np.zeros((4, 4), bool)
    beats[[0, 1, 3, 3], [1, 2, 0, 1]] = True
    assert cycles(beats) == []
    beats[2, 0] = True
    assert cycles(beats) == [[0, 1, 2]]


@given(st.integers(2, 16), st.integers(2, 8))
def test_every_pair_meets_and_all_take_equally_many_seats(players, seats):
    tables = tables_for(players, seats)
    assert len(set(np.bincount(np.ravel(tables)))) == 1
    assert (
        len({(a, b) for table in tables for a in table for b in table if a < b})
        == players * (players - 1) // 2
    )


@pytest.mark.parametrize("seats", [1, 2, 3])
def test_a_tournament_orders_agents_whatever_seat_is_favoured(seats):
    config = {"seats": seats, "head_start": 9, "harpoon_pay": 0}
    result = tournament(
        MARKET, ["support.market:whaler", "house", "support.market:worker"], config=config, episodes=120
    )
    assert [standing.name for standing in result.standings] == [
        "house",
        "support.market:worker",
        "support.market:whaler",
    ]
    assert result.head_to_head["house"]["support.market:whaler"].mean == 1
    assert np.mean([standing.win_share.mean for standing in result.standings]) == pytest.approx(
        result.even_share
    )
    assert result.cycles == []


def test_the_tournament_command(cli):
    out = cli("tournament", "sailing", "expert", "novice", "--config", "regatta", "--episodes", 80)[1]
    assert out.index("expert") < out.index("novice")
    assert "even is 25.0%" in out


def test_agents_that_always_tie_are_rated_alike():
    result = tournament(MARKET, {"one": "house", "other": "house"}, episodes=20)
    assert [standing.rating.mean for standing in result.standings] == pytest.approx([0, 0], abs=1e-6)
