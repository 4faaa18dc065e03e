from dataclasses import replace

import numpy as np
import pytest

from freebooter.agents import Policy, load_agent
from freebooter.envs.core.seated import Seated
from freebooter.train import Run, make_vec_env, train
from freebooter.train.env_schedule import stagger
from support.learning import TINY, interrupt_at, tiny, weights
from support.tables import GAMES


def in_play(game, seat=0):
    envs, champion, met = (
        make_vec_env(game, 8, seed=0, seat=seat),
        load_agent(game, "champion", seat=seat),
        [],
    )
    obs = envs.reset()
    for _ in range(100):
        met.append((obs, envs.action_masks()))
        obs = envs.step(champion.act(*met[-1]))[0]
    return [np.concatenate(part) for part in zip(*met, strict=True)]


def stopped_at(steps, out, **options):
    with pytest.raises(KeyboardInterrupt):
        tiny(out, progress=interrupt_at(steps), **options)
    return Run.open(out)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "seat", "survey"), [*((game, 0, 0) for game in GAMES), ("voyage", 1, 0), ("sailing", 0, 500)]
)
def test_it_plays_as_the_old_policy_while_the_values_are_learned(tmp_path, game, seat, survey):
    recipe = TINY | {"network.survey": survey}
    run = stopped_at(256, tmp_path, game=game, seat=seat, init="champion", recipe=recipe)
    (obs, masks), old = in_play(game, seat), load_agent(game, "champion", seat=seat)
    new = Policy.load(run.last_policy)
    np.testing.assert_array_equal(new.act(obs, masks), old.act(obs, masks))
    np.testing.assert_allclose(new.probabilities(obs, masks), old.probabilities(obs, masks), atol=1e-4)


@pytest.mark.slow
def test_the_critic_is_kept_at_the_runs_scale_of_rewards(tmp_path):
    recipe = TINY | {"network.survey": 500, "ppo.reward_scale": 2, "warm_start.value_learning_rate": 0}
    run = stopped_at(256, tmp_path, init="champion", recipe=recipe)
    old, new = load_agent("sailing", "champion"), Policy.load(run.last_policy)
    obs = in_play("sailing")[0]
    before, after = (
        Policy(one.game, [one.critic.network()], "relu", {}, {}).logits(obs)[:, 0] / one.critic.reward_scale
        for one in (old, new)
    )
    np.testing.assert_allclose(after, before, atol=2e-3)
    assert (new.critic.reward_scale, new.critic.discount) == (2, old.card.recipe["ppo"]["gamma"])


@pytest.mark.slow
def test_only_the_named_scenes_clone_the_teacher(tmp_path):
    recipe = TINY | {
        "network.survey": 0,
        "imitation": {"teacher": "expert", "share": 1, "scenes": ["market"]},
    }
    run = tiny(tmp_path, "sectors", steps=512, init="champion", recipe=recipe)
    pairs = zip(
        load_agent("sectors", "champion").networks, Policy.load(run.last_policy).networks, strict=True
    )
    assert [old.scene for old, new in pairs if (old.layers[-1][0] != new.layers[-1][0]).any()] == ["market"]


@pytest.mark.slow
def test_it_learns_fields_and_actions_that_the_old_policy_lacks(tmp_path):
    champion, (obs, masks) = load_agent("sailing", "champion"), in_play("sailing")
    (whole,), lost = champion.networks, np.bincount(champion.act(obs, masks)).argmax()
    (first, first_biases), *middle, (last, biases) = whole.layers
    layers = [(first[:0:-1], first_biases), *middle, (np.delete(last, lost, 1), np.delete(biases, lost))]
    actions = [action for action in whole.actions if action != lost]
    older = replace(whole, fields=whole.fields[:0:-1], actions=actions, layers=layers)
    old = Policy(champion.game, [older], champion.card.activation, champion.card.config, {})
    run = stopped_at(256, tmp_path, init=old)
    np.testing.assert_array_equal(Policy.load(run.last_policy).act(obs, masks), old.act(obs, masks))
    new = Policy.load(train("sailing", out=tmp_path, resume=True).last_policy)
    assert new.probabilities(obs, masks)[:, lost].max() > 1e-3
    assert new.networks[0].layers[0][0][new.networks[0].fields.index(0)].any()


@pytest.mark.slow
def test_the_first_updates_keep_the_champions_score(tmp_path):
    run = train("sailing", out=tmp_path, steps=80_000, init="champion", recipe={"evaluation.count": 5})
    first, *later = run.card.progress.curve
    assert min(point.score for point in later) > first.score - 0.01
    assert later[-1].score != first.score


def test_the_envs_are_spread_over_the_stages_of_an_episode():
    envs = make_vec_env("sailing", 64, seed=0, config={"race.round_limit": 8})
    envs.reset()
    stagger(envs, Seated(load_agent("sailing", "champion")))
    steps = envs.learner.batch.steps
    assert np.histogram(steps, 3, (0, steps.max()))[0].min() >= 12


@pytest.mark.slow
def test_resuming_is_exact_and_needs_no_original(tmp_path):
    source = tiny(
        tmp_path / "source", steps=256, recipe=TINY | {"network": {"layers": [7], "activation": "tanh"}}
    )
    whole = tiny(tmp_path / "whole", init=source)
    stopped_at(512, tmp_path / "broken", init=source)
    source.best_policy.unlink()
    np.testing.assert_equal(weights(train("sailing", out=tmp_path / "broken", resume=True)), weights(whole))
    assert weights(whole)["0.0.biases"].shape == (7,)


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("--init champion --tune network.layers=[64,64]", "network.layers"),
        ("--init sectors.safetensors", "policy for sectors, not for sailing"),
        ('--imitate expert --tune imitation.scenes=["market"]', "Its scenes are all"),
        ("--init expert", "init takes champion"),
        ("--init champion --policy MlpPolicy", "with policy"),
        ("--tune warm_start.value_share=0.5", "without --init"),
    ],
)
def test_what_cannot_be_kept_is_refused(cli, tmp_path, words, says):
    load_agent("sectors", "champion").save(tmp_path / "sectors.safetensors")
    status, _, err = cli("train", "sailing", *words.split())
    assert status != 0
    assert says in " ".join(err.split())
    assert not (tmp_path / "runs").exists()
