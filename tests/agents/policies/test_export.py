import json
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
import torch
from sb3_contrib import QRDQN, MaskablePPO, RecurrentPPO
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize

from freebooter.agents import Network, Policy, export, export_onnx, from_sb3, load_agent
from freebooter.agents.network import by_scene
from freebooter.agents.policies.formats.onnx_graph import to_onnx
from freebooter.envs import load_game
from freebooter.envs.core import UserError
from freebooter.train import load_recipe, make_vec_env
from freebooter.train.ppo.algorithm import new_model
from support.tables import GAMES, any_legal

SEATS = [(game, 0) for game in GAMES] + [("voyage", 1)]


def met_in_play(envs, steps=150):
    """Observations and masks of the expert's play, with some slips."""
    expert, rng, met = load_agent(envs.game, "expert", config=envs.config), np.random.default_rng(0), []
    obs = envs.reset()
    for _ in range(steps):
        masks = envs.action_masks()
        met.append((obs, masks))
        slips = rng.random(len(obs)) < 0.05
        obs = envs.step(np.where(slips, any_legal(rng, masks), expert.act(obs, masks)))[0]
    return map(np.concatenate, zip(*met, strict=True))


def run_onnx(model, obs, masks):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)
    return session.run(["action", "logits"], {"obs": obs, "action_mask": masks.astype(np.float32)})


def clear_choices(policy, obs, masks):
    second, first = np.sort(np.where(masks, policy.logits(obs), -np.inf))[:, -2:].T
    clear = first - second > 1e-4
    assert clear.mean() > 0.95
    return clear


@pytest.mark.slow
@pytest.mark.parametrize("activation", ["relu", "tanh"])
@pytest.mark.parametrize(("game", "seat"), SEATS)
def test_torch_our_forward_pass_and_onnxruntime_choose_alike(game, seat, activation):
    envs = make_vec_env(game, 16, seed=0, seat=seat)
    obs, masks = met_in_play(envs)
    torch.manual_seed(0)
    learner = new_model(envs, load_recipe(game, {"network.activation": activation})).policy
    learner.standardise(torch.from_numpy(obs))
    for actor in learner.actors:
        actor.linear[-1].weight.data *= 100
    policy = Policy(envs.game, [actor.frozen() for actor in learner.actors], activation, {}, {})
    clear, ours = clear_choices(policy, obs, masks), policy.act(obs, masks)
    with torch.no_grad():
        by_torch = learner(torch.from_numpy(obs), True, masks)[0].numpy()
    by_onnx, logits = run_onnx(to_onnx(policy).SerializeToString(), obs, masks)
    np.testing.assert_array_equal(by_torch[clear], ours[clear])
    np.testing.assert_array_equal(by_onnx[clear], ours[clear])
    assert masks[np.arange(len(obs)), by_onnx].all()
    assert logits[~masks].max() < logits[masks].min()

    # A scene's network can play all that is legal in it.
    counted = 0
    for place, rows in by_scene(policy.networks, obs):
        assert not np.delete(masks[rows], policy.networks[place].actions, axis=1).any()
        counted += len(rows)
    assert counted == len(obs)


@pytest.mark.slow
@pytest.mark.parametrize(("game", "seat"), SEATS)
def test_the_command_exports_a_champion_that_plays_as_ours_does(cli, game, seat):
    assert cli("export", game, "--onnx")[0] == 0
    obs, masks = met_in_play(make_vec_env(game, 8, seed=1, seat=seat))
    champion = load_agent(game, "champion", seat=seat, config={})
    clear = clear_choices(champion, obs, masks)
    np.testing.assert_array_equal(
        run_onnx(f"{game}.onnx", obs, masks)[0][clear], champion.act(obs, masks)[clear]
    )


@pytest.mark.parametrize(
    ("words", "says"),
    [
        (["champion"], "give its game"),
        (["nothing.safetensors"], "nothing"),
        (["sailing", "--out", "a.txt"], ".onnx"),
        (["sailing", "--to", "c,rust"], "Unknown format 'rust'"),
        (["sailing", "--to", "c", "--out", "bot.h"], "takes a folder"),
        (["sailing", "--name", "bot"], "is for source files"),
        (["sailing", "--to", "c", "--temperature", "nan"], "from 1 to inf"),
        (["hard", "--to", "js"], "Export champion"),
    ],
)
def test_a_mistake_gets_a_message_and_no_file(cli, tmp_path, words, says):
    status, _, err = cli("export", *words)
    assert status != 0
    assert says in err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_source_replaces_only_an_unchanged_export_and_else_writes_nothing(cli):
    game = load_game("sailing")
    layer = np.ones((len(game.layout.names), 6)), np.arange(6)
    Policy(game, [Network.whole(game, [layer])], "relu", {}, {}).save(Path("a.safetensors"))
    status, out, _ = cli(
        "export", "a.safetensors", "--to", "C, js", "--onnx", "--name", "My Bot", "--temperature", 2, "--json"
    )
    endings = {"c": "h", "js": "mjs", "onnx": "onnx"}
    assert (status, json.loads(out)["files"]) == (
        0,
        {to: f"a-export/my_bot_policy.{endings[to]}" for to in endings},
    )
    header, again = (
        Path("a-export/my_bot_policy.h"),
        ("export", "a.safetensors", "--name", "my_bot", "--temperature", 2, "--to"),
    )
    written = header.read_bytes()
    header.write_bytes(written.replace(b"\n", b"\r\n"))  # As Git may check it out.
    assert cli(*again, "c")[0] == 0
    assert header.read_text().encode() == written
    for content in (written.replace(b"0.3", b"0.4"), written + b"// Mine.\n", b"\xff"):
        header.write_bytes(content)
        status, _, error = cli(*again, "gdscript,c", "--out", "a-export")
        assert (status, str(header) in error, header.read_bytes()) == (2, True, content)
    assert not list(header.parent.glob("*.gd"))


def untrained(kind, envs, policy="MlpPolicy", **options):
    options |= {"buffer_size": 16} if kind in (DQN, QRDQN) else {"n_steps": 16}
    model = kind(policy, envs, seed=0, **options)
    with torch.no_grad():
        for weights in model.policy.parameters():
            weights.normal_(0, 0.3)
    return model


@pytest.mark.parametrize(
    ("kind", "with_mask"), [(kind, False) for kind in (MaskablePPO, PPO, A2C, DQN, QRDQN)] + [(PPO, True)]
)
@pytest.mark.slow
def test_an_sb3_model_exports_with_its_statistics_and_chooses_as_it_does(cli, kind, with_mask):
    obs, masks = met_in_play(make_vec_env("sailing", 8, seed=0), 40)
    envs = VecNormalize(make_vec_env("sailing", 8, seed=1, mask_in_observation=with_mask), clip_obs=2.0)
    model = untrained(kind, envs, "MultiInputPolicy" if with_mask else "MlpPolicy")
    envs.reset()
    envs.step(np.zeros(8, int))
    model.save("model.zip")
    envs.save("vecnormalize.pkl")
    assert cli("export", "sb3:model.zip", "--game", "sailing")[0] == 0
    export_onnx(from_sb3(model), "direct.onnx")

    given = {"action_masks": masks} if kind is MaskablePPO else {}
    ported = masks if given else np.ones_like(masks)
    seen = {"observation": obs, "action_mask": ported.astype(np.int8)} if with_mask else obs
    wanted = model.predict(envs.normalize_obs(seen), deterministic=True, **given)[0]
    assert len(set(wanted)) > 1
    for file in ("model.onnx", "direct.onnx"):
        np.testing.assert_array_equal(run_onnx(file, obs, ported)[0], wanted)
        assert masks[np.arange(len(obs)), run_onnx(file, obs, masks)[0]].all()


@pytest.mark.slow
@pytest.mark.parametrize("kind", [MaskablePPO, DQN])
def test_a_plain_sb3_model_exports_as_source_that_chooses_as_it_does(tmp_path, kind):
    model = untrained(kind, make_vec_env("sailing", 4), policy_kwargs={"net_arch": [8, 8]})
    rows, layout = (
        np.loadtxt(export(model, "c", out=tmp_path, temperature=2).vectors),
        load_game("sailing").layout,
    )
    fields = len(layout.names)
    obs, logits = (rows[:, 4 : 4 + fields] / layout.scales).astype(np.float32), rows[:, -6:]
    wanted = model.predict(obs, deterministic=True)[0]
    assert len(set(wanted)) > 1
    np.testing.assert_array_equal(logits.argmax(axis=1), wanted)


class Contrary(ActorCriticPolicy):
    def _predict(self, observation, deterministic=False):
        return self.get_distribution(observation).distribution.logits.argmin(1)


@pytest.mark.parametrize(
    ("make", "says"),
    [
        (lambda envs: untrained(RecurrentPPO, envs, "MlpLstmPolicy"), "recurrent"),
        (lambda envs: untrained(PPO, VecFrameStack(envs, 2)), "stacks frames"),
        (lambda envs: from_sb3(untrained(DQN, envs), deterministic=False), "random moves"),
        (lambda _: untrained(PPO, make_vec_env("sailing", 4, observation="raw"), "MultiInputPolicy"), "grid"),
        (lambda envs: untrained(PPO, envs, Contrary), "Contrary cannot be exported"),
    ],
)
def test_what_a_graph_cannot_hold_is_refused(tmp_path, make, says):
    with pytest.raises(UserError, match=says):
        export_onnx(make(make_vec_env("sailing", 4)), tmp_path / "model.onnx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("make", "says"),
    [
        (lambda envs: untrained(PPO, VecNormalize(envs)), "VecNormalize. Use --onnx"),
        (lambda envs: untrained(PPO, envs, policy_kwargs={"activation_fn": torch.nn.ELU}), "ReLU or tanh"),
        (lambda envs: untrained(QRDQN, envs), "no plain multilayer perceptron"),
        (lambda envs: untrained(PPO, envs, Contrary), "Contrary cannot be exported"),
    ],
)
def test_what_source_cannot_hold_is_refused(tmp_path, make, says):
    with pytest.raises(UserError, match=says):
        export(make(make_vec_env("sailing", 4)), "js", out=tmp_path)
    assert not list(tmp_path.iterdir())
