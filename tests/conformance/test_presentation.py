"""Raw observations, masks in observations and constant infos."""

import gymnasium as gym
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test

from freebooter.agents import load_agent
from freebooter.envs import env_id, load_game
from freebooter.envs.core.adapters.presentation import Presentation, flattened
from support.tables import EXPERT, GAMES, any_legal, brief, fullest, make, play

each_game = pytest.mark.parametrize("game", GAMES)


@each_game
def test_raw_arrays_are_the_flat_fields_in_the_games_units(game):
    flat, raw = (
        make(game, fullest(game)),
        make(game, fullest(game), observation="raw", mask_in_observation=True),
    )
    layout = flat.game.layout
    for (obs, *rest), (shown, *same) in zip(play(flat, 4, steps=40), play(raw, 4, steps=40), strict=True):
        np.testing.assert_equal(rest, same)
        assert shown in raw.observation_space
        np.testing.assert_equal(shown["action_mask"], same[-1]["action_mask"])
        np.testing.assert_equal(flattened(flat.game, shown), obs)
    for name in layout.names:
        path = name.replace("]", "").replace("[", ".").split(".")
        key, index = "_".join(p for p in path if not p.isdigit()), tuple(int(p) for p in path if p.isdigit())
        assert shown[key][index or 0] == eval(f"seen.{name}", {"seen": layout.named(obs)})


@pytest.mark.slow
@each_game
def test_a_raw_observation_shows_nothing_that_is_drawn_anew_for_a_planner(game):
    for seat in range(min(load_game(game).most_seats, 2)):
        env, rng = make(game, fullest(game), seat=seat, observation="raw"), np.random.default_rng(seat)
        bot, (obs, info) = load_agent(game, EXPERT, config=env.config), env.reset(seed=seat)
        for step in range(120):
            if step % 8 == 0:
                copies = env.fork(4, seed=step).reset()[0]
                np.testing.assert_equal(copies, {key: np.stack([values] * 4) for key, values in obs.items()})
            mask = info["action_mask"]
            obs, _, over, _, info = env.step(any_legal(rng, mask) if step % 9 == 0 else bot.act(obs, mask))
            obs, info = env.reset() if over else (obs, info)


@each_game
def test_a_constant_info_has_the_same_keys_and_types_and_the_usual_values(game):
    options = {"config": brief(game), "levels": [5], "reward_parts": True}
    constant, usual, forms = make(game, constant_info=True, **options), make(game, **options), set()
    for seed in (0, 1):
        for (*_, info), (*_, known) in zip(play(constant, seed), play(usual, seed), strict=True):
            forms.add(frozenset((key, type(value), np.shape(value)) for key, value in info.items()))
            assert all(np.asarray(info[key]).dtype.kind in "bif" for key in info.keys() - {"reward_parts"})
            info["ending"] = constant.game.ending_names[info["ending_number"]]
            np.testing.assert_equal({key: info[key] for key in known}, known)
            if "ending" not in known:
                assert info["ending"] == "playing"
                assert not any(info[name] for name in constant.game.summary.__annotations__)
    assert len(forms) == 1


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("form", ["flat", "raw"])
@each_game
def test_the_libraries_checkers_accept_each_form(game, form):
    options = {"config": brief(game), "observation": form, "mask_in_observation": True, "constant_info": True}
    env = gym.make(env_id(game), **options).unwrapped
    env.action_space.seed(0)
    check_env(env, skip_render_check=True)
    assert Presentation.of_space(env.game, env.observation_space).raw == (form == "raw")
    parallel_api_test(pettingzoo.make("parallel", env_id(game), **options), num_cycles=8)
    if form == "flat":  # Its test knows only the classic games' form.
        api_test(pettingzoo.make("aec", env_id(game), **options), num_cycles=8)


@each_game
def test_sb3_builds_a_policy_for_a_raw_observation(game):
    from sb3_contrib import MaskablePPO

    from freebooter.train import make_vec_env

    envs = make_vec_env(game, 2, config=brief(game), observation="raw", max_episode_steps=3)
    model = MaskablePPO(
        "MultiInputPolicy", envs, n_steps=4, batch_size=8, n_epochs=1, policy_kwargs={"net_arch": [2]}
    )
    assert model.learn(8).num_timesteps == 8
