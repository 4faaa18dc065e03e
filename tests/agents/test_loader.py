import json

import gymnasium as gym
import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from freebooter.agents import Network, Policy, from_sb3, load_agent
from freebooter.envs import load_game
from freebooter.envs.core import UserError
from freebooter.playtest import evaluate

GAME = load_game("sailing")


@pytest.fixture
def seen():
    obs, info = gym.make_vec("freebooter/Sailing-v0", 64).reset(seed=0)
    return obs, info["action_mask"]


@pytest.fixture
def saved(tmp_path):
    rng, width = np.random.default_rng(0), len(GAME.layout.names)
    layers = [(rng.normal(size=(width, 16)), rng.normal(size=16)), (rng.normal(size=(16, 6)), np.zeros(6))]
    Policy(GAME, [Network.whole(GAME, layers)], "tanh", {}, {}).save(tmp_path / "a.safetensors")
    return tmp_path / "a.safetensors"


def rewrite(path, change):
    tensors = load_file(path)
    with safe_open(path, "numpy") as file:
        card = json.loads(file.metadata()["freebooter"])
    change(card, tensors)
    save_file({name: array.copy() for name, array in tensors.items()}, path, {"freebooter": json.dumps(card)})


def test_expert_beats_novice_who_beats_random_with_intervals_apart():
    expert, novice, random = evaluate("sailing", ["expert", "novice", "random"], seed=1_000_000).agents
    assert expert.success_rate.mean >= 0.98
    assert expert.score.low > novice.score.high > novice.score.low > random.score.high


@pytest.mark.parametrize(
    "change", [{"crew.points_per_round": 2}, {"crew.turn_price": 3}, {"ship.max_inertia": 6}]
)
def test_expert_stays_competent_when_a_number_changes(change):
    assert evaluate("sailing", "expert", episodes=200, config=change).agents[0].success_rate.mean > 0.9


def test_without_a_context_a_bot_draws_from_its_own_seed(seen):
    first, again, other = (load_agent("sailing", "Random", seed=seed).act(*seen) for seed in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()
    assert type(load_agent("sailing", "expert").act(seen[0][0], seen[1][0])) is int


def test_a_bot_refuses_what_is_not_its_games_observation(seen):
    bot, (obs, mask) = load_agent("sailing", "expert"), seen
    for arguments, message in (
        ((obs[:, 1:], mask), "shapes"),
        ((obs * np.nan, mask), "space"),
        ((obs, mask * 0), "no legal"),
    ):
        with pytest.raises(UserError, match=message):
            bot.act(*arguments)


def test_a_users_bot_is_a_function_or_a_class(tmp_path, monkeypatch, seen):
    (tmp_path / "mine.py").write_text(
        "def last(obs, mask): return int(mask.nonzero()[0][-1])\n"
        "class Seated:\n"
        "    def __init__(self, seat): self.seat = seat\n"
        "    def act(self, obs, mask): return self.seat\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    assert set(load_agent("sailing", "mine:last").act(*seen)) == {5}
    assert set(load_agent("sailing", "mine:Seated", seat=2).act(*seen)) == {2}


def test_a_batched_bot_need_not_take_the_context():
    class Batched:
        batched = True

        def act(self, obs, mask):
            return mask.argmax(axis=1)

    batched, single = evaluate(
        GAME, {"a": Batched(), "b": lambda obs, mask: mask.argmax()}, episodes=4
    ).agents
    assert batched.score == single.score


def test_a_dawdling_champion_keeps_to_a_ban_on_the_fallback(seen):
    obs, mask = seen
    mask[:, GAME.fallbacks] = 0
    assert mask[np.arange(len(mask)), load_agent(GAME, "champion", skill=0).act(obs, mask)].all()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("exprt", "Did you mean 'expert'"),
        ("no_such:bot", "Cannot import"),
        ("a/b.safetensors", "no file"),
        (".", "not a run"),
    ],
)
def test_a_wrong_name_is_explained(name, message):
    with pytest.raises(UserError, match=message):
        load_agent("sailing", name)


def test_a_policys_row_does_not_depend_on_its_batch(saved, seen):
    policy = load_agent("sailing", saved)
    np.testing.assert_array_equal(policy.logits(seen[0]), [policy.logits(row[None])[0] for row in seen[0]])


def test_a_policy_finds_its_fields_and_actions_by_name(saved, seen):
    before = load_agent("sailing", saved).logits(seen[0])

    def as_if_older(card, tensors):
        for key in ("observation_names", "observation_scales", "action_names"):
            card[key].reverse()
        card["observation_scales"] = [2 * scale for scale in card["observation_scales"]]
        tensors["0.0.weights"] = 2 * tensors["0.0.weights"]
        card["networks"][0]["fields"].reverse()
        card["networks"][0]["actions"].reverse()

    rewrite(saved, as_if_older)
    np.testing.assert_array_equal(load_agent("sailing", saved).logits(seen[0]), before)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda card, _: card.update(format_version=99), "format 99"),
        (lambda card, _: card.update(game="chess"), "policy for chess"),
        (lambda card, _: card["action_names"].pop(), "do not fit"),
        (lambda card, _: card["observation_names"].__setitem__(0, "gone"), "needs gone"),
        (lambda _, tensors: tensors.update({"0.0.biases": np.full(16, np.nan, np.float32)}), "not finite"),
    ],
)
def test_an_unsound_policy_is_refused(saved, change, message):
    rewrite(saved, change)
    with pytest.raises(UserError, match=message):
        load_agent("sailing", saved)


def test_a_cut_off_policy_is_refused(saved):
    saved.write_bytes(saved.read_bytes()[:-9])
    with pytest.raises(UserError, match="damaged"):
        load_agent("sailing", saved)


@pytest.mark.slow
def test_an_sb3_model_plays_as_it_predicts_and_is_not_corrected(seen):
    from sb3_contrib import MaskablePPO
    from stable_baselines3 import DQN

    obs, mask = seen
    masked, unmasked = (
        kind("MlpPolicy", gym.make("freebooter/Sailing-v0"), seed=0) for kind in (MaskablePPO, DQN)
    )
    wanted = masked.predict(obs, action_masks=mask, deterministic=True)[0]
    np.testing.assert_array_equal(from_sb3(masked).act(obs, mask), wanted)
    only_end_turn = np.eye(6, dtype=np.int8)[[5] * len(obs)]
    wanted = unmasked.predict(obs, deterministic=True)[0]
    assert set(wanted) != {5}
    np.testing.assert_array_equal(from_sb3(unmasked).act(obs, only_end_turn), wanted)
