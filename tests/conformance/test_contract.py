"""Each built-in game passes `freebooter check`, and gives it nothing to remark on."""

import pytest

from freebooter.envs import game_names
from freebooter.playtest.authoring import check


@pytest.mark.slow
@pytest.mark.bulk
def test_the_game_keeps_the_contract(checked_game):
    report = check(checked_game)
    assert not report.failures, "\n".join(report.failures)
    assert report.notes == [] or checked_game not in game_names()
