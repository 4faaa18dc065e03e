"""Policies that sample: their draws have the right odds, and follow from the episode's seed alone."""

import pickle

import gymnasium as gym
import numpy as np
import onnxruntime
import pytest
from sb3_contrib import MaskablePPO

from freebooter.agents import Network, Policy, export_onnx, load_agent
from freebooter.agents.loader import is_reference
from freebooter.agents.sampling import sample_actions
from freebooter.envs import load_game
from freebooter.envs.core import UserError
from freebooter.playtest import evaluate, play_matches
from freebooter.train import make_vec_env

GAME = load_game("sailing")
DUEL = GAME.configure({"base": "short", "seats": 2})
ODDS = np.array([0.4, 0.25, 0.15, 0.1, 0.06, 0.04])


@pytest.fixture
def file(tmp_path):
    """A sampling policy that has the same odds whatever it sees."""
    layer = np.zeros((len(GAME.layout.names), 6)), np.log(ODDS)
    Policy(GAME, [Network.whole(GAME, [layer])], "relu", {}, {}, samples=True).save(
        tmp_path / "a.safetensors"
    )
    return str(tmp_path / "a.safetensors")


def moments(count):
    envs = make_vec_env(GAME, count, config=DUEL, seed=0)
    return envs.reset(), np.tile([1, 0, 1, 1, 0, 1], (count, 1)), envs.context()


@pytest.mark.parametrize("with_context", [True, False])
def test_legal_actions_are_drawn_by_their_probabilities(file, with_context):
    obs, masks, context = moments(8000)
    drawn = load_agent(GAME, file).act(obs, masks, context if with_context else None)
    shares, wanted = np.bincount(drawn, minlength=6) / len(drawn), ODDS * masks[0]
    np.testing.assert_allclose(shares, wanted / wanted.sum(), atol=0.02)
    assert not shares[masks[0] == 0].any()


def test_one_seats_draws_tell_nothing_of_anothers(file):
    obs, masks, context = moments(4000)
    envs = make_vec_env(GAME, 4000, config=DUEL, seed=0, seat=1)
    envs.reset()
    for contexts in ((context, envs.context()), (None, None)):
        first, second = (load_agent(GAME, file, seat=at).act(obs, masks, contexts[at]) for at in range(2))
        assert abs(np.corrcoef(first, second)[0, 1]) < 0.05


@pytest.mark.slow
@pytest.mark.parametrize("skill", [None, 0.6])
def test_a_seed_gives_one_episode_in_every_runner(file, skill):
    agent, seeds = load_agent(GAME, file, config=DUEL, skill=skill), np.arange(6)

    def in_python(obs, mask, context):
        return agent.act(obs, mask, context)

    def scores(lineup, seeds=seeds):
        return play_matches(GAME, DUEL, lineup, seeds).scores

    wanted = scores([agent, agent])
    greedy = load_agent(GAME, file, config=DUEL, skill=skill, sample=False)
    assert (scores([greedy, greedy]) != wanted).any()
    np.testing.assert_array_equal(scores([pickle.loads(pickle.dumps(agent))] * 2), wanted)
    np.testing.assert_array_equal(scores([agent, agent], seeds[4:]), wanted[4:])
    rows = evaluate(GAME, in_python, opponents=agent, config=DUEL, seed=0, episodes=6).rows()
    assert [row["score"] for row in rows] == pytest.approx(wanted[:, 0])
    env = gym.make("freebooter/Sailing-v0", config=DUEL, opponents=agent).unwrapped
    (obs, info), over = env.reset(seed=3), False
    while not over:
        obs, _, over, _, info = env.step(agent.act(obs, info["action_mask"], env.context()))
    assert info["score"] == pytest.approx(wanted[3, 0])


def test_a_name_or_an_argument_overrules_the_file(file):
    obs, masks, context = moments(50)
    assert not load_agent(GAME, f"{file}@greedy").act(obs, masks, context).any()
    assert not load_agent(GAME, "champion").card.samples
    assert load_agent(GAME, "champion@SAMPLE").card.samples
    assert load_agent(GAME, "hard@sample").strong.card.samples
    assert not is_reference("champion:0.4@sample")
    assert is_reference("mine:Bot@sample")
    for name, options, says in [
        ("expert@sample", {}, "expert is neither"),
        (f"{file}@greedy", {"sample": True}, "says already"),
        (file, {"sample": "no"}, "sample"),
    ]:
        with pytest.raises(UserError, match=says):
            load_agent(GAME, name, **options)


@pytest.mark.slow
@pytest.mark.parametrize("is_model", [False, True])
def test_a_graph_samples_by_its_random_input(cli, file, is_model):
    obs, masks, _ = moments(1000)
    masks[:500] = [0, 1, 1, 0, 1, 0]
    if is_model:
        model = MaskablePPO("MlpPolicy", make_vec_env(GAME, 2), n_steps=32, seed=0)
        model.policy.action_net.weight.data *= 100
        model.save("model.zip")
        seen = model.policy.obs_to_tensor(obs)[0]
        odds = model.policy.get_distribution(seen, masks).distribution.probs.detach().numpy()
    else:
        odds = load_agent(GAME, file).probabilities(obs, masks)
    status, out, _ = cli("export", "sb3:model.zip@sample" if is_model else file, "--out", "a.onnx")
    assert (status, "give random a fresh number" in out) == (0, True)
    luck = np.random.default_rng(0).random(1000, np.float32)
    luck[[0, 1, -1, -2]] = 0, 1, 0, 1
    given = {"obs": obs, "action_mask": masks.astype(np.float32), "random": luck}
    (drawn,) = onnxruntime.InferenceSession("a.onnx").run(["action"], given)
    np.testing.assert_array_equal(drawn, sample_actions(odds * masks, np.minimum(luck, 0.999999)))
    greedy = onnxruntime.InferenceSession(export_onnx(f"{file}@greedy", "b.onnx"))
    assert [port.name for port in greedy.get_inputs()] == ["obs", "action_mask"]
