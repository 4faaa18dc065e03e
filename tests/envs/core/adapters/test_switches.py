"""An argument that is on or off takes only those, and a limit is never assigned in vain."""

from functools import partial

import gymnasium as gym
import numpy as np
import pytest

from freebooter.envs import parallel_vec_env, sailing_v0
from freebooter.envs.core import UserError
from freebooter.playtest import compare

MAKERS = {
    "lone": partial(gym.make, "freebooter/Sailing-v0"),
    "vector": partial(gym.make_vec, "freebooter/Sailing-v0", 2),
    "parallel": sailing_v0.parallel_env,
    "aec": sailing_v0.env,
    "every seat": partial(parallel_vec_env, "sailing", 2),
}


@pytest.mark.parametrize("kind", MAKERS)
@pytest.mark.parametrize("name", ["mask_in_observation", "constant_info", "record", "strict", "reward_parts"])
def test_an_env_takes_no_text_for_a_bool(kind, name):
    with pytest.raises(UserError, match=f"{name} must be True or False, not 'false'"):
        MAKERS[kind](**{name: "false"})
    assert getattr(MAKERS[kind](**{name: np.True_}).unwrapped, name)


@pytest.mark.parametrize("kind", MAKERS)
@pytest.mark.parametrize("name", ["strict", "reward_parts"])
def test_a_refused_assignment_changes_nothing(kind, name):
    env = MAKERS[kind]().unwrapped
    with pytest.raises(UserError, match=name):
        setattr(env, name, "no")
    assert getattr(env, name) is False


@pytest.mark.parametrize("kind", ["lone", "parallel", "aec"])
def test_a_limit_that_the_env_does_not_keep_cannot_be_assigned(kind):
    env = MAKERS[kind]().unwrapped
    with pytest.raises(UserError, match="max_episode_steps cannot be assigned"):
        env.max_episode_steps = 3
    assert not hasattr(env, "max_episode_steps")


def test_a_comparison_takes_no_text_for_a_bool():
    with pytest.raises(UserError, match="paired must be True or False"):
        compare("sailing", "short", "gale", paired="no")


@pytest.mark.parametrize("name", ["exact_seeds", "lean_infos", "strict", "league", "resume"])
def test_training_takes_no_text_for_a_bool(name):
    pytest.importorskip("sb3_contrib")
    from freebooter.train import make_vec_env, train

    with pytest.raises(UserError, match=f"{name} must be True or False"):
        (train if name in ("league", "resume") else make_vec_env)("sailing", **{name: "no"})
