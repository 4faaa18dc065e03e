import json
import shutil
import subprocess
import sys
import time
from zipfile import ZipFile

import gymnasium as gym
import numpy as np
import pytest
from sb3_contrib import MaskablePPO

from freebooter.agents import load_agent
from freebooter.envs import game_names
from freebooter.envs.core import UserError
from freebooter.envs.core.chance import TRAINING_SEEDS
from freebooter.playtest import evaluate
from freebooter.train import Run, load_recipe, make_vec_env, train
from freebooter.train.ppo.algorithm import FastMaskablePPO
from support.learning import TINY, interrupt_at, tiny, weights
from support.ships import SAMPLES


@pytest.mark.slow
def test_it_learns_to_finish_a_short_course(tmp_path):
    run = train("sailing", out=tmp_path, steps=250_000, config="short", recipe={"evaluation.count": 2})
    assert run.card.progress.curve[0].success_rate < 0.1
    assert evaluate("sailing", run, config="short", episodes=200).agents[0].success_rate.mean > 0.8
    names = {path.name for path in tmp_path.iterdir()} - {".lock"}
    assert names == {
        "run.json",
        "rules.toml",
        "best.safetensors",
        "last.safetensors",
        "checkpoint.zip",
        "curve.png",
        "tensorboard",
    }

    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    logged = EventAccumulator(str(tmp_path / "tensorboard")).Reload().Tags()["scalars"]
    assert {"eval/score", "rollout/ep_rew_mean", "train/value_loss"} <= set(logged)
    assert MaskablePPO.load(run.checkpoint).num_timesteps == Run.open(tmp_path).card.progress.steps


@pytest.mark.slow
def test_cloning_alone_learns_to_finish(tmp_path):
    recipe = {"imitation.share": 1, "envs": 64, "evaluation.count": 1}
    run = train("sailing", out=tmp_path, steps=150_000, config="short", imitate="house", recipe=recipe)
    assert run.card.progress.curve[-1].success_rate > 0.8


@pytest.mark.slow
@pytest.mark.parametrize("game", game_names())
def test_every_game_trains_and_imitates(tmp_path, game):
    run = tiny(tmp_path, game, steps=1024, imitate="expert")
    assert run.card.progress.steps == 1024
    assert evaluate(game, run, episodes=2).agents[0].illegal_actions == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", [{}, {"config": "regatta", "opponents": "random", "seat": 1, "imitate": "expert"}]
)
def test_ctrl_c_saves_and_the_resumed_run_equals_an_unbroken_one(tmp_path, options):
    with pytest.raises(KeyboardInterrupt):
        tiny(tmp_path / "broken", progress=interrupt_at(256), **options)
    assert Run.open(tmp_path / "broken").card.progress.steps == 256
    resumed, unbroken = (
        train("sailing", out=tmp_path / "broken", resume=True),
        tiny(tmp_path / "whole", **options),
    )
    np.testing.assert_equal(weights(resumed), weights(unbroken))
    assert resumed.best_policy.read_bytes() == unbroken.best_policy.read_bytes()


@pytest.mark.slow
def test_a_killed_run_resumes_and_is_locked_while_it_lives(tmp_path):
    recipe = TINY | {"checkpoint_seconds": 0}
    code = f"""
from freebooter.train import train
train("sailing", out={str(tmp_path)!r}, minutes=5, recipe={recipe})
"""
    with subprocess.Popen([sys.executable, "-c", code]) as process:
        try:
            while not (tmp_path / "run.json").exists() or Run.open(tmp_path).card.progress.steps < 1024:
                assert process.poll() is None
                time.sleep(0.05)
            with pytest.raises(UserError, match="Another process"):
                train("sailing", out=tmp_path, resume=True)
        finally:
            process.kill()
    total = Run.open(tmp_path).card.progress.steps + 1024
    assert train("sailing", out=tmp_path, resume=True, steps=total).card.progress.steps == total


def test_a_run_is_never_overwritten_or_resumed_as_another(tmp_path):
    tiny(tmp_path)
    files = {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}
    with pytest.raises(UserError, match="never overwrites"):
        tiny(tmp_path)
    for other in ({"seed": 1}, {"config": "short"}, {"recipe": {"envs": 8}}):
        with pytest.raises(UserError, match=f"different `{next(iter(other))}`"):
            train("sailing", out=tmp_path, resume=True, **other)
    assert {path: path.read_bytes() for path in files} == files
    (tmp_path / "checkpoint.zip").write_bytes(files[tmp_path / "checkpoint.zip"][:999])
    with pytest.raises(UserError, match="damaged"):
        train("sailing", out=tmp_path, resume=True)


@pytest.mark.parametrize("key", ["format_version", "seed"])
def test_a_checkpoint_that_lacks_its_version_or_seed_is_damaged(tmp_path, key):
    folder = shutil.copytree(SAMPLES / "run", tmp_path / "run")
    with ZipFile(SAMPLES / "run/checkpoint.zip") as whole, ZipFile(folder / "checkpoint.zip", "w") as edited:
        members = {name: whole.read(name) for name in whole.namelist()}
        metadata = json.loads(members["freebooter.json"])
        del metadata[key]
        for name, content in (members | {"freebooter.json": json.dumps(metadata)}).items():
            edited.writestr(name, content)
    with pytest.raises(UserError, match=f"damaged.*{key}"):
        train("sailing", out=folder, resume=True)


def test_a_mistake_leaves_no_folder(tmp_path):
    for mistake in ({"imitate": "nobody"}, {"seat": 1}, {"steps": -1}, {"resume": True}):
        with pytest.raises(UserError):
            tiny(tmp_path / "run", **mistake)
    assert not (tmp_path / "run").exists()


def test_the_policy_file_plays_as_the_torch_model_does(tmp_path):
    run, envs = tiny(tmp_path), make_vec_env("sailing", 200, seed=0)
    obs, masks = envs.reset(), envs.action_masks()
    wanted = FastMaskablePPO.load(run.checkpoint).predict(obs, action_masks=masks, deterministic=True)[0]
    np.testing.assert_array_equal(load_agent("sailing", run.last_policy).act(obs, masks), wanted)
    assert min(info["seed"] for info in envs.reset_infos) >= TRAINING_SEEDS


def test_a_limit_in_a_recipe_replaces_the_default_budget():
    budgets = [
        (recipe.steps, recipe.minutes)
        for recipe in (
            load_recipe("sectors", {"Minutes": 30}),
            load_recipe("sectors", {"minutes": 30}, ["steps=99"]),
            load_recipe("sectors", None, ["minutes=30", "steps=99"]),
        )
    ]
    assert budgets == [(0, 30), (99, 0), (99, 30)]


def test_a_run_resumes_with_its_own_changes_though_the_defaults_have_moved(tmp_path):
    folder = shutil.copytree(SAMPLES / "run", tmp_path / "run")
    stored = Run.open(folder).card.recipe
    assert stored["ppo"]["epochs"] != load_recipe("sailing").ppo.epochs
    run = train("sailing", out=folder, resume=True, recipe={"envs": stored["envs"]})
    assert run.card.recipe == stored


@pytest.mark.slow
def test_a_kept_scene_goes_on_cloning_while_ppo_trains_the_others(tmp_path):
    def agreement(keeps):
        imitation = {"teacher": "expert", "share": 0.0, "keeps": keeps}
        ppo = {"ppo.learning_rate": 0.01, "ppo.batch_size": 64, "network.survey": 0}
        run = tiny(
            tmp_path / str(len(keeps)), "sectors", steps=8192, recipe=TINY | ppo | {"imitation": imitation}
        )
        learner, expert = load_agent("sectors", run.last_policy), load_agent("sectors", "expert")
        env = gym.make("freebooter/Sectors-v0")
        openings = [(obs, info["action_mask"]) for obs, info in (env.reset(seed=seed) for seed in range(40))]
        return np.mean([learner.act(*opening) == expert.act(*opening) for opening in openings])

    assert agreement(["market"]) > 0.5 > agreement([])
    with pytest.raises(UserError, match="harbour"):
        agreement(["harbour", "market"])
