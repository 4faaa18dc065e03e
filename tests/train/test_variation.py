"""Training under random changes of the rules."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from freebooter.agents import Policy
from freebooter.envs import load_game
from freebooter.envs.core import UserError
from freebooter.envs.core.config.settings_files import leaves
from freebooter.train import train
from freebooter.train.env_schedule import varied
from support.learning import TINY, Spy, interrupt_at, tiny, weights
from support.tables import GAMES

VARIED = TINY | {"variation": {"share": 0.5, "count": 4}}


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.sampled_from(GAMES), st.integers(1, 4), st.floats(0.2, 1), st.integers(0, 2**32))
def test_just_so_many_numbers_change_and_none_by_more_than_its_share(game, count, change, seed):
    config = load_game(game).configure()
    other = varied(config, count, change, np.random.default_rng(seed))
    pairs = [
        (old, new) for (*_, old), (*_, new) in zip(leaves(config), leaves(other), strict=True) if old != new
    ]
    assert len(pairs) == count
    assert all(type(old) is type(new) and abs(new - old) <= change * abs(old) for old, new in pairs)
    assert (other.seats, other.shaping) == (config.seats, config.shaping)


def test_rules_that_cannot_change_so_little_are_refused():
    whole_numbers = load_game("sailing").configure({"wind.shift_chance": 0, "race.place_bonus": 0})
    with pytest.raises(UserError, match="none can be varied"):
        varied(whole_numbers, 3, 0.001, np.random.default_rng(0))


@pytest.mark.slow
def test_a_share_of_the_envs_plays_other_rules_and_resuming_is_exact(tmp_path):
    options = {"config": {"seats": 2}, "league": True, "recipe": VARIED, "steps": 768}
    whole = tiny(tmp_path / "whole", callback=(spy := Spy()), **options)
    configs, own = spy.model.env.config, load_game("sailing").configure(options["config"])
    assert (configs.count(own), len(set(configs))) == (8, 5)
    assert Policy.load(whole.last_policy).card.other_configs == []
    with pytest.raises(KeyboardInterrupt):
        tiny(tmp_path / "broken", progress=interrupt_at(512), **options)
    np.testing.assert_equal(weights(train("sailing", out=tmp_path / "broken", resume=True)), weights(whole))
