"""The research examples, each at a tiny size. benchmarks/examples.py runs them in full."""

import runpy
from pathlib import Path

import gymnasium as gym
import numpy as np
import pettingzoo
import pytest
import torch

from freebooter.envs import env_id
from freebooter.train import make_vec_env
from support.tables import GAMES, brief, fullest

EXAMPLES = Path(__file__).parents[2] / "examples"
pytestmark = [
    pytest.mark.slow,
    pytest.mark.bulk,
    pytest.mark.filterwarnings("ignore:PettingZoo in TorchRL is tested using"),
]


def example(name):
    return runpy.run_path(str(EXAMPLES / f"{name}.py"))


def assert_plays_legally_and_learns(main, steps, **options):
    """The seed is fixed, so without learning the two sizes would play the very same games."""
    before, after = (main(size, episodes=10, **options).agents[1] for size in steps)
    assert (before.illegal_actions, after.illegal_actions) == (0, 0)
    assert before.means != after.means


@pytest.mark.slow
def test_self_play():
    assert_plays_legally_and_learns(example("self_play")["main"], (0, 1))


@pytest.mark.slow
def test_torchrl_ppo():
    assert_plays_legally_and_learns(example("torchrl_ppo")["main"], (16, 48), batch=16)


@pytest.mark.slow
def test_a_cnn_soon_beats_random():
    _, cnn = example("cnn")["main"](6000, episodes=100).agents
    assert cnn.score_minus_first.above(0)
    assert cnn.illegal_actions == 0


def test_the_cnn_finds_each_neighbour_in_one_place_on_odd_and_even_rows():
    cnn = example("cnn")
    rules = cnn["RULES"] | {"wind": {"direction": "east", "shift_chance": 0, "multipliers": [4, 1, 2, 3]}}
    envs = make_vec_env("sailing", 8, config=rules, observation="raw", grid_size=(12, 12), seed=0)
    obs = {key: torch.as_tensor(values).float() for key, values in envs.reset().items()}
    assert {view["ships"][0]["position"][1] % 2 for view in envs.env_method("view")} == {0, 1}
    features = cnn["SeaFeatures"](envs.observation_space)
    features.convolutions = torch.nn.Identity()
    near = features(obs)[:, : -len(cnn["SCALARS"])].reshape(8, -1, 5, 5)
    wind = near[:, cnn["CHANNELS"].index("wind"), 1:4, 1:4]
    assert wind.tolist() == [[[0, 2, 1], [3, 0, 4], [2, 1, 0]]] * 8


@pytest.mark.slow
def test_the_curriculum_moves_on_and_beats_random(capsys):
    _, agent = example("curriculum")["main"](24_000, episodes=50).agents
    assert "Stage 1 after" in capsys.readouterr().out
    assert agent.score_minus_first.above(0)


@pytest.mark.slow
def test_mcts_finishes_a_race_in_40_lines():
    assert example("mcts")["main"](simulations=25, episodes=1)[0] > 1
    assert len((EXAMPLES / "mcts.py").read_text("utf-8").splitlines()) <= 40


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.slow
def test_torchrls_gym_wrapper_carries_a_constant_info_through_an_episode(game):
    from tensordict.nn import TensorDictModule
    from torchrl.envs import GymWrapper, check_env_specs

    inner = gym.make(env_id(game), config=brief(game), constant_info=True, mask_in_observation=True)
    env = GymWrapper(inner, categorical_action_encoding=True).auto_register_info_dict()
    check_env_specs(env, seed=0)

    last_legal = TensorDictModule(lambda mask: mask.nonzero()[-1, 0], ["action_mask"], ["action"])
    played = env.rollout(2000, last_legal)["next"]
    assert played["terminated"][-1]
    assert played["ending_number"].flatten().nonzero().tolist() == [[len(played) - 1]]
    assert not played["illegal_action"].any()


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.slow
def test_torchrls_pettingzoo_wrapper_plays_a_game_out_by_its_masks(game):
    from torchrl.envs import PettingZooWrapper

    short = {"sailing": {"race.round_limit": 2}, "backstory": {"turns": 10}}.get(game, {"run.days": 2})
    inner = pettingzoo.make("parallel", env_id(game), config=fullest(game) | short, constant_info=True)
    torch.manual_seed(0)
    env = PettingZooWrapper(inner, use_mask=True, done_on_any=False, seed=0)
    played = env.rollout(500)["next", inner.game.seat_name]
    assert played["done"][-1].all()
    assert np.all(played["info", "ending_number"].numpy().max(axis=0) > 0)
    assert not played["info", "illegal_action"].any()
