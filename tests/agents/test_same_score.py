"""Every kind of agent scores in every runner what it scores in a plain loop over the same seeds.

The loops of SB3 models use SB3 alone, and none of our code for them.
"""

import copy
from functools import cache

import gymnasium as gym
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecFrameStack, VecNormalize

from freebooter.agents import from_sb3, load_agent
from freebooter.agents.sb3 import SB3Agent
from freebooter.envs import backstory_v0
from freebooter.envs.core import UserError
from freebooter.playtest import calibrate, compare, evaluate, playtest, record_replay, tournament
from freebooter.train import make_vec_env
from support import players

pytestmark = pytest.mark.filterwarnings("ignore::freebooter.agents.loader.OtherRules")

GAME, ID = "backstory", "freebooter/Backstory-v0"  # Almost any choice shows in its scores.
RULES = {"base": "duel", "turns": 10, "economy.ship_price": 3}  # The agents are loaded for the default ones.
FIRST, COUNT = 700, 30
RAW = {"observation": "raw", "grid_size": players.Reader.grid_size}


def trained(kind, wrap=lambda envs: envs, policy="MlpPolicy", single=lambda env: env, form={}, **options):  # noqa: B006
    """A model with large random weights, so that all that it is shown tells on its actions."""
    envs = wrap(DummyVecEnv([lambda: single(gym.make(ID, config=RULES, **form))]))
    if kind is not DQN:
        options |= {"n_steps": 64, "n_epochs": 1}
    model = kind(policy, envs, seed=0, **options).learn(64)
    torch.manual_seed(1)
    with torch.no_grad():
        for weights in model.policy.parameters():
            weights.normal_(0, 0.4)
    if model.get_vec_normalize_env():
        model.get_vec_normalize_env().training = False
    return model


def on_dicts(kind, wrap=lambda envs: envs, single=lambda env: env, **form):
    return trained(kind, wrap, "MultiInputPolicy", single, form, policy_kwargs={"net_arch": [32]})


MODELS = {
    "raw": lambda: on_dicts(MaskablePPO, VecNormalize, **RAW),
    "mask in it": lambda: on_dicts(PPO, mask_in_observation=True),
    "raw, stacked": lambda: on_dicts(
        MaskablePPO,
        lambda envs: VecNormalize(VecFrameStack(envs, 2)),
        mask_in_observation=True,
        **RAW,
    ),
    "raw, stacked as channels": lambda: on_dicts(PPO, lambda envs: VecFrameStack(envs, 2, "first"), **RAW),
    "normalised": lambda: trained(MaskablePPO, VecNormalize),
    "unmasked": lambda: trained(DQN, buffer_size=100),
    "stacked": lambda: trained(PPO, lambda envs: VecFrameStack(envs, 3)),
    "normalised, then stacked": lambda: trained(PPO, lambda envs: VecFrameStack(VecNormalize(envs), 2)),
    "stacked, then normalised": lambda: trained(PPO, lambda envs: VecNormalize(VecFrameStack(envs, 2))),
    "stacked by gymnasium": lambda: trained(
        PPO, single=lambda env: gym.wrappers.FrameStackObservation(env, 2)
    ),
    "recurrent": lambda: trained(RecurrentPPO, policy="MlpLstmPolicy", policy_kwargs={"lstm_hidden_size": 8}),
}
model_of = cache(lambda kind: MODELS[kind]())
FORMS = {  # The env of a plain loop shows these agents what they want, and they get no context.
    "raw": RAW,
    "raw, batched": RAW | {"mask_in_observation": True},
    "raw model": RAW,
    "model with the mask": {"mask_in_observation": True},
}
KINDS = {
    "raw": players.Reader,
    "raw, batched": players.BatchReader,
    "raw model": lambda: from_sb3(model_of("raw")),
    "model with the mask": lambda: from_sb3(model_of("mask in it")),
    "function": lambda: players.forgetful,
    "memory": players.Counting,
    "memory, by name": lambda: "support.players:Counting",
    "memory, batched": players.CountingBatches,
    "memory, as a method": lambda: players.Counting().act,
    "bot": lambda: load_agent(GAME, "expert"),
    "random": lambda: load_agent(GAME, "random"),
    "difficulty": lambda: load_agent(GAME, "normal"),
    "search": lambda: load_agent(GAME, "search:40:2"),
    "sampled": lambda: from_sb3(model_of("normalised"), deterministic=False),
    "sampled, recurrent": lambda: from_sb3(model_of("recurrent"), deterministic=False),
    "normalised": lambda: from_sb3(model_of("normalised")),
    "stacked": lambda: from_sb3(model_of("normalised, then stacked")),
}
each_kind = pytest.mark.parametrize("kind", KINDS)


def plain_loop(lineup, seeds, config=RULES, form=None):
    """Scores by seed and seat. Our own agents are loaded for the rules, and are given the context."""
    env, scores = backstory_v0.parallel_env(config=config, **form or {}), []
    seats = dict(zip(env.possible_agents, lineup, strict=True))
    for name, agent in seats.items():
        agent = load_agent(GAME, agent, config=config) if isinstance(agent, str) else agent
        seats[name] = getattr(agent, "__self__", agent)
    for seed in seeds:
        for agent in seats.values():
            getattr(agent, "reset", int)()
        (obs, infos), last = env.reset(seed=seed), {}
        while env.agents:
            deciding = [name for name in env.agents if env._batch.slots["deciding"][0, int(name[-1])]]
            actions = {
                name: act(seats[name], obs[name], infos[name]["action_mask"], env.context(name))
                for name in deciding
            }
            obs, _, _, _, infos = env.step(actions)
            last |= infos
        scores.append([last[name]["score"] for name in seats])
    return np.array(scores)


def act(agent, obs, mask, context):
    if isinstance(agent, players.BatchReader):
        return agent.act({key: part[None] for key, part in obs.items()}, mask[None])[0]
    if isinstance(agent, SB3Agent) and isinstance(obs, dict):
        return agent.act(obs, mask)
    if type(agent).__module__.startswith("freebooter"):
        return agent.act(obs, mask, context)
    if getattr(agent, "batched", False):
        return agent.act(obs[None], mask[None])[0]
    return getattr(agent, "act", agent)(obs, mask)


def own(kind):
    """The bot is given by name, so that it is loaded for these rules."""
    return "expert" if kind == "bot" else KINDS[kind]()


@cache
def beside(kind, rival="house", seat=0):
    """Its scores in `seat`, and its rival's, on each seed."""
    lineup = [own(kind), rival][:: -1 if seat else 1]
    return plain_loop(lineup, range(FIRST, FIRST + COUNT), form=FORMS.get(kind))[:, [seat, 1 - seat]].T


def alone(kind):
    return beside(kind)[0]


def share(first, second):
    return np.mean((1 + np.sign(first - second)) / 2)


@pytest.mark.slow
def test_these_rules_tell_agents_apart():
    alike = ("memory, by name", "memory, batched", "memory, as a method")
    assert len({alone(kind).mean() for kind in KINDS}) == len(KINDS) - len(alike)


@pytest.mark.slow
@each_kind
def test_eval_compare_tournament_and_watch(kind):
    agent, scores, asked = KINDS[kind](), alone(kind), {"episodes": COUNT, "seed": FIRST}
    assert evaluate(GAME, agent, config=RULES, **asked).agents[0].score.mean == scores.mean()
    assert compare(GAME, RULES, RULES, agent=agent, **asked).metrics[0].b == scores.mean()
    rated = tournament(GAME, {"it": agent, "house": "house"}, config=RULES, episodes=2 * COUNT, seed=FIRST)
    wanted = (share(*beside(kind)) + share(*beside(kind, seat=1))) / 2
    assert rated.head_to_head["it"]["house"].mean == pytest.approx(wanted)
    assert record_replay(GAME, [agent, None], seed=FIRST + 2, config=RULES).scores[0] == scores[2]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["memory", "bot", "difficulty", "sampled", "stacked", "raw"])
def test_playtest(kind):
    """It plays as the others do, and takes far longer."""
    report = playtest(GAME, {"house": "house", "it": KINDS[kind]()}, episodes=20, seed=FIRST, config=RULES)
    (rung,) = (rung for rung in report.ladder if rung.name == "it")
    wanted = np.mean([alone(kind)[:10], beside(kind, seat=1)[0, :10]])
    assert rung.metrics["score"].mean == pytest.approx(wanted, abs=1e-12)


@pytest.mark.slow
@each_kind
def test_calibrate(kind, monkeypatch):
    monkeypatch.setattr("freebooter.playtest.studies.calibration._HALVINGS", 0)
    monkeypatch.setattr("freebooter.playtest.studies.calibration._SLACK", 1)
    first = plain_loop(["champion", own(kind)], range(FIRST, FIRST + 12, 2), form=FORMS.get(kind))
    second = plain_loop([own(kind), "champion"], range(FIRST + 1, FIRST + 12, 2), form=FORMS.get(kind))[
        :, ::-1
    ]
    found = calibrate(GAME, KINDS[kind](), 0.5, episodes=12, seed=FIRST, config=RULES)
    assert dict(found.tried)[1.0] == pytest.approx(share(*np.concatenate([first, second]).T))


@pytest.mark.slow
def test_two_jobs():
    agents = {kind: make() for kind, make in KINDS.items()}
    found = evaluate(GAME, agents, episodes=COUNT, seed=FIRST, config=RULES, jobs=2)
    assert {one.name: one.score.mean for one in found.agents} == {one: alone(one).mean() for one in KINDS}


@pytest.mark.slow
@each_kind
def test_opponents(kind):
    agent, house, scores = KINDS[kind](), load_agent(GAME, "house"), beside(kind, seat=1)[1, :6]
    found = evaluate(GAME, "house", episodes=6, seed=FIRST, config=RULES, opponents=agent)
    assert found.agents[0].score.mean == scores.mean()

    envs = gym.make_vec(ID, 6, config=RULES, opponents=agent)
    for _ in range(2):  # The second time, each table has played before.
        (obs, info), got = envs.reset(seed=FIRST), {}
        while len(got) < 6:
            obs, _, over, _, info = envs.step(house.act(obs, info["action_mask"], envs.context()))
            got = {row: info["score"][row] for row in np.flatnonzero(over)} | got
        assert [got[row] for row in range(6)] == scores.tolist()

    envs, got = make_vec_env(GAME, 6, config=RULES, opponents=agent, seed=FIRST, exact_seeds=True), {}
    obs = envs.reset()
    while len(got) < 6:
        obs, _, over, infos = envs.step(house.act(obs, envs.action_masks(), envs.context()))
        got = {row: infos[row]["score"] for row in np.flatnonzero(over)} | got
    assert [got[row] for row in range(6)] == scores.tolist()


def test_a_bot_reads_the_rules_that_are_being_played():
    agents, rules = ["expert", load_agent("sailing", "expert")], {"crew.points_per_round": 2}
    by_name, as_object = evaluate("sailing", agents, episodes=50, config=rules).agents
    assert by_name.score == as_object.score


def test_each_seat_has_its_own_memory():
    config, seeds = RULES | {"seats": 3}, range(FIRST, FIRST + 5)
    scores = plain_loop([players.Counting() for _ in range(3)], seeds, config)[:, 0]
    one = players.Counting()
    found = evaluate(GAME, one, episodes=5, seed=FIRST, config=config, opponents=one)
    assert found.agents[0].score.mean == scores.mean()
    assert vars(one) == {}


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2])
def test_an_agent_that_changes_and_has_no_reset_plays_its_episodes_in_order(jobs, monkeypatch, recwarn):
    monkeypatch.setattr("freebooter.playtest.running.workers._PIECE", 4)
    monkeypatch.setattr(players, "CALLS", [0])
    seeds = range(FIRST, FIRST + 10)
    restless, tallying = (
        plain_loop([one, "house"], seeds)[:, 0].mean() for one in (players.Restless(), players.tallying)
    )
    players.CALLS[0] = 0
    agents = [players.Restless(), "support.players:Restless", "support.players:tallying"]
    found = evaluate(GAME, agents, episodes=10, seed=FIRST, config=RULES, jobs=jobs)
    assert [one.score.mean for one in found.agents] == [restless, restless, tallying]
    assert sum("one episode after another" in str(one.message) for one in recwarn) == 3 * (jobs - 1)


def owners_loop(model, seeds):
    """The model in the very wrappers that it trained in. Gives the scores and the illegal actions."""
    envs, scores, illegal = model.get_env(), [], 0
    for seed in seeds:
        envs.seed(seed)
        obs, state, over = envs.reset(), None, [False]
        while not over[0]:
            masks = {"action_masks": np.array(envs.env_method("action_masks"))}
            given = masks if isinstance(model, MaskablePPO) else {}
            actions, state = model.predict(obs, state=state, deterministic=True, **given)
            obs, _, over, infos = envs.step(actions)
            illegal += infos[0]["illegal_action"]
        scores.append(infos[0]["score"])
    return np.array(scores), illegal


@pytest.mark.slow
@pytest.mark.parametrize("kind", MODELS)
def test_an_sb3_model_plays_as_in_its_owners_loop_also_from_its_files(kind, tmp_path):
    model, path = model_of(kind), tmp_path / "model.zip"
    model.save(path)
    if statistics := model.get_vec_normalize_env():
        with pytest.raises(UserError, match="VecNormalize"):
            load_agent(GAME, f"sb3:{path}")
        statistics.save(tmp_path / "vecnormalize.pkl")
        statistics.save(tmp_path / "other.pkl")
    agents = [from_sb3(model), f"sb3:{path}", *[f"sb3:{path}+{tmp_path}/other.pkl"] * bool(statistics)]
    scores, illegal = owners_loop(model, range(FIRST, FIRST + 8))
    assert (illegal == 0) == isinstance(model, MaskablePPO)
    for found in evaluate(GAME, agents, episodes=8, seed=FIRST, config=RULES).agents:
        assert (found.score.mean, found.illegal_actions) == (scores.mean(), illegal)


def test_an_agent_that_asks_for_an_unknown_form_is_refused():
    with pytest.raises(UserError, match="pixels"):
        evaluate(GAME, type("Viewer", (players.Reader,), {"observation": "pixels"})(), episodes=2)


def test_samples_follow_the_models_probabilities():
    model = model_of("normalised")
    obs, info = gym.make(ID, config=RULES).reset(seed=1)
    seen = model.policy.obs_to_tensor(model.get_vec_normalize_env().normalize_obs(obs))[0]
    odds = model.policy.get_distribution(seen, info["action_mask"]).distribution.probs.detach().numpy()[0]
    drawn = from_sb3(model, deterministic=False).act(
        *(np.tile(one, (4000, 1)) for one in (obs, info["action_mask"]))
    )
    assert odds.max() < 0.99
    np.testing.assert_allclose(np.bincount(drawn, minlength=len(odds)) / 4000, odds, atol=0.03)


def test_a_model_with_other_actions_is_refused_with_both_sizes():
    model = copy.copy(model_of("unmasked"))
    model.action_space = gym.spaces.Discrete(9)
    with pytest.raises(UserError, match=r"Discrete\(9\).* 43"):
        from_sb3(model)


@pytest.mark.slow
@pytest.mark.parametrize("game", ["sailing", "sectors"])
def test_a_difficulty_is_as_strong_without_a_context(game):
    envs, agent = gym.make_vec(f"freebooter/{game.title()}-v0", 1500), load_agent(game, "normal")
    (obs, info), scores = envs.reset(seed=0), np.full(1500, np.nan)
    while np.isnan(scores).any():
        obs, _, over, _, info = envs.step(agent.act(obs, info["action_mask"]))
        scores = np.where(over & np.isnan(scores), info.get("score", 0), scores)
    with_context = evaluate(game, "normal", episodes=1500, seed=0).agents[0].score.mean
    assert abs(scores.mean() - with_context) < 3 * scores.std() * np.sqrt(2 / 1500)


def test_the_default_seeds_are_not_those_that_an_env_meets():
    from freebooter.envs.core.chance import FAMILY, TRAINING_SEEDS

    first = evaluate(GAME, "random", episodes=2, config=RULES).seed
    assert FAMILY <= first < TRAINING_SEEDS - 10**7  # An env stays in its first seed's family.
