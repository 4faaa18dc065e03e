"""Voyage's expert, in both seats."""

import pytest

from freebooter.playtest import evaluate

pytestmark = [pytest.mark.slow, pytest.mark.bulk]


def test_the_expert_raider_clearly_beats_the_house():
    _, expert = evaluate(
        "voyage-v1", ["house", "expert"], episodes=200, seat=1, config={"history.pool": 8}
    ).agents
    assert expert.score_minus_first.low > 0.1
    assert expert.illegal_actions == 0


def test_the_expert_lives_by_trade_raiding_and_treasure_in_version_1():
    usual, without = (
        evaluate("voyage-v1", "expert", episodes=100, config={"history.pool": 8, "banned": banned}).agents[0]
        for banned in ([], ["buy_spice"])
    )
    assert without.score.mean < 0.9 * usual.score.mean
    assert usual.means["salvaged"] > 0.1 * usual.means["worth"]
    assert usual.means["fights_won"] > 2
