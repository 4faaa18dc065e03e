from functools import partial

import gymnasium as gym
import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from stable_baselines3.common.callbacks import CheckpointCallback, EvalCallback, StopTrainingOnRewardThreshold
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.vec_env import VecNormalize

from freebooter.agents import export_onnx, load_agent
from freebooter.envs import game_names
from freebooter.envs.core import UserError
from freebooter.playtest import evaluate
from freebooter.train import make_vec_env, train
from support.learning import CNN, TINY, Narrow, Passing, Spy, interrupt_at, stacked, tiny, weights

BRIEF = {"base": "short", "race.round_limit": 4}
brief = partial(tiny, config=BRIEF, steps=768)
either_learner = pytest.mark.parametrize("own", [{}, {"wrappers": VecNormalize}], ids=["fast", "stock"])


@either_learner
@pytest.mark.slow
def test_a_callback_is_called_as_by_sb3_and_changes_nothing(tmp_path, own):
    run = brief(tmp_path / "watched", callback=(ours := Spy()), **own)
    np.testing.assert_equal(weights(run), weights(brief(tmp_path / "alone", **own)))
    MaskablePPO("MlpPolicy", make_vec_env("sailing", 16), n_steps=16, n_epochs=1).learn(768, stock := Spy())
    assert ours.calls == stock.calls
    for name in ("obs_tensor", "action_masks", "values", "log_probs", "new_obs", "rewards", "dones"):
        assert ours.locals[name].shape == stock.locals[name].shape
    assert ours.locals["total_timesteps"] == 768
    assert ours.locals["infos"][0].keys() >= {"action_mask", "is_success"}


@pytest.mark.slow
@either_learner
@pytest.mark.parametrize("kind", [EvalCallback, MaskableEvalCallback])
def test_sb3s_callbacks_save_models_that_play_and_stop_the_run(tmp_path, own, kind):
    envs = own.get("wrappers", lambda envs: envs)(make_vec_env("sailing", 2, config=BRIEF))
    callbacks = [
        kind(envs, StopTrainingOnRewardThreshold(-1e9), eval_freq=20),
        CheckpointCallback(20, tmp_path, save_vecnormalize=True),
    ]
    run = brief(tmp_path / "run", callback=callbacks, **own)
    assert run.card.progress.steps == run.card.progress.curve[-1].steps == 320
    saved, last = f"sb3:{tmp_path}/rl_model_320_steps.zip", f"{'sb3:' * bool(own)}{run.last_policy}"
    first, second = evaluate("sailing", [saved, last], config=BRIEF, episodes=10).agents
    assert (first.score, first.illegal_actions) == (second.score, 0)
    assert export_onnx(saved, tmp_path / "saved.onnx").is_file()
    with pytest.raises(UserError, match="had callbacks"):
        train("sailing", out=run, resume=True, **own)
    assert train("sailing", out=run, resume=True, callback=[], **own).card.progress.steps >= 768


class Curriculum(Spy):
    def _on_step(self):
        if self.num_timesteps == 480:
            self.training_env.set_attr("next_config", BRIEF | {"race.round_limit": 2}, range(8))
            self.training_env.set_attr("levels", [7])
        return super()._on_step()


@pytest.mark.slow
@pytest.mark.parametrize(
    "own",
    [
        {},
        {"wrappers": [VecNormalize, Passing, stacked], "imitate": "expert"},
        {
            "observation": "raw",
            "policy_kwargs": CNN,
            "grid_size": (18, 18),
            "wrappers": [stacked, VecNormalize],
            "recipe": TINY | {"presets": ["short"], "ppo.epochs": 1},
        },
    ],
)
def test_a_curriculum_takes_effect_and_resuming_keeps_it_and_the_wrappers_memory(tmp_path, own):
    whole = tiny(tmp_path / "whole", callback=(spy := Curriculum()), config=BRIEF, **own)
    assert 7 in spy.levels
    assert {rules.race.round_limit == 2 for rules in spy.training_env.get_attr("config")} == {True, False}
    with pytest.raises(KeyboardInterrupt):
        tiny(
            tmp_path / "broken",
            callback=Curriculum,
            config=BRIEF,
            progress=interrupt_at(512),
            **own,
        )
    again = {
        "callback": Curriculum,
        "wrappers": own.get("wrappers"),
        "policy_kwargs": own.get("policy_kwargs"),
    }
    np.testing.assert_equal(
        weights(train("sailing", out=tmp_path / "broken", resume=True, **again)), weights(whole)
    )


@pytest.mark.slow
def test_the_run_scores_what_its_model_does_in_its_own_loop(cli, tmp_path):
    normalize = "stable_baselines3.common.vec_env:VecNormalize"
    own = [
        "--wrapper",
        normalize,
        "--wrapper",
        "support.learning:stacked",
        "--policy",
        "support.learning:Narrow",
    ]
    rules, tunes = (
        ["--config", "short", "--set", "race.round_limit=4"],
        ["--tune", "envs=4", "--tune", "evaluation.episodes=2"],
    )
    status, out, _ = cli("train", "sailing", "--out", "a", "--steps", 256, *rules, *tunes, *own)
    assert (status, "eval sailing sb3:a" in out) == (0, True)
    assert "name it sb3:a" in " ".join(cli("eval", "sailing", "a")[2].split())
    assert "support.learning:stacked" in cli("train", "sailing", "--out", "a", "--resume")[2]
    assert cli("train", "sailing", "--out", "a", "--resume", "--steps", 512, *own)[0] == 0

    model, scores = MaskablePPO.load("a/best.zip"), []
    envs = VecNormalize.load(
        "a/best_vecnormalize.pkl", make_vec_env("sailing", 1, config=BRIEF, exact_seeds=True)
    )
    envs.training, envs = False, stacked(envs)
    for seed in range(6):
        envs.seed(seed)
        obs, over = envs.reset(), [False]
        while not over[0]:
            obs, _, over, infos = envs.step(
                model.predict(obs, deterministic=True, action_masks=envs.action_masks())[0]
            )
        scores.append(infos[0]["score"])
    assert isinstance(model.policy, Narrow)
    assert evaluate("sailing", "sb3:a", config=BRIEF, seed=0, episodes=6).agents[0].score.mean == np.mean(
        scores
    )


@pytest.mark.slow
@pytest.mark.parametrize("game", game_names())
def test_a_cnn_trains_on_every_games_grid(tmp_path, game):
    recipe = TINY | {"envs": 2, "ppo.batch_size": 32, "evaluation": {"count": 1, "episodes": 2}}
    run = tiny(
        tmp_path, game, steps=64, recipe=recipe, observation="raw", policy_kwargs="support.learning:CNN"
    )
    assert load_agent(game, run.agent).inputs.presentation.grid_shape


@pytest.mark.slow
def test_an_sb3_policy_clones_a_teacher(tmp_path):
    recipe = {"imitation.share": 1, "envs": 64, "ppo.rollout_steps": 32, "evaluation.count": 1}
    run = train(
        "sailing",
        out=tmp_path,
        steps=100_000,
        config="short",
        imitate="expert",
        recipe=recipe,
        policy="MlpPolicy",
    )
    first, last = run.card.progress.curve
    assert last.score_low > first.score_high


class Doubling(Passing):
    def step_wait(self):
        obs, *rest = self.venv.step_wait()
        obs *= 2
        return obs, *rest


class Idling(Passing):
    def step_async(self, actions):
        self.venv.step_async(actions * 0)


@pytest.mark.parametrize(
    ("own", "says"),
    [
        ({"wrappers": lambda envs: VecNormalize(Doubling(envs))}, "Doubling changes observations"),
        ({"wrappers": Idling}, "Idling changes actions"),
        ({"wrappers": gym.wrappers.NormalizeReward}, "Gymnasium wrapper"),
        ({"wrappers": lambda env: gym.wrappers.TimeLimit(env, 5)}, "Gymnasium wrapper"),
        ({"wrappers": lambda envs: None}, "must return"),
        ({"wrappers": [VecNormalize, VecNormalize]}, "twice"),
        ({"policy": ActorCriticPolicy}, "ActorCriticPolicy is not"),
        ({"policy": "MlpPolcy"}, "MlpPolicy"),
        ({"policy_kwargs": {"depth": 3}}, "depth"),
        ({"policy": Narrow, "recipe": {"network.layers": [9]}}, "network.layers has no effect"),
        ({"policy": Narrow, "league": True, "config": "regatta"}, "league"),
        ({"callback": CheckpointCallback}, "no arguments"),
        ({"callback": 3}, "BaseCallback"),
        ({"observation": "pixels"}, "pixels"),
        ({"grid_size": (5, 5)}, "grid_size"),
    ],
)
def test_what_cannot_be_honoured_is_refused_before_any_file_is_written(tmp_path, own, says):
    with pytest.raises(UserError, match=says):
        tiny(tmp_path / "run", **own)
    assert not (tmp_path / "run").exists()


def test_a_curriculum_that_a_wrapper_would_swallow_is_refused(tmp_path):
    def assign(variables, _):
        variables["env"].levels = [1]
        return True

    with pytest.raises(UserError, match="set_attr"):
        brief(tmp_path, wrappers=Passing, callback=assign)
