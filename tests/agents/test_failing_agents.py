"""A failing agent is never hidden: its illegal actions are counted, and its faults stop the run."""

import json

import gymnasium as gym
import numpy as np
import pytest

from freebooter.agents import AgentError, Network, Policy, load_agent
from freebooter.agents.bot import Bot
from freebooter.envs import load_game
from freebooter.envs.core import UserError, rule
from freebooter.envs.core.seated import IllegalActions
from freebooter.playtest import evaluate
from support import players
from support.market import GAME as MARKET

pytestmark = pytest.mark.filterwarnings("ignore::freebooter.agents.loader.OtherRules")

SHORT = ["--config=short", "--set=race.round_limit=3", "--seed=41"]
PAIR = [*SHORT, "--set=seats=2"]
TINY = ["--tune=envs=2", "--tune=ppo.rollout_steps=4", "--tune=evaluation.episodes=2", "--steps=8"]
COMMANDS = {
    "eval": ["eval", "sailing", "AGENT", "--episodes=4", *SHORT],
    "opponents": ["eval", "sailing", "expert", "--opponents", "AGENT", "--episodes=4", *PAIR],
    "jobs": ["eval", "sailing", "expert", "AGENT", "--episodes=4", "--jobs=2", *SHORT],
    "tournament": ["tournament", "sailing", "expert", "AGENT", "--episodes=10", *PAIR],
    "compare": ["compare", "sailing", "--agent", "AGENT", "--set-b=shaping=0", "--episodes=30", *SHORT],
    "sweep": ["compare", "sailing", "--agent", "AGENT", "--sweep=shaping=0,1", "--episodes=30", *SHORT],
    "playtest": ["playtest", "sailing", "house", "AGENT", "--episodes=20", "--jobs=1", *SHORT],
    "calibrate": ["calibrate", "sailing", "--against", "AGENT", "--win-rate=1", "--episodes=4", *SHORT],
    "watch": ["watch", "sailing", "AGENT", "--out=a.json", *SHORT],
    "train": ["train", "sailing", "--opponents", "AGENT", *TINY, *PAIR],
}
each_command = pytest.mark.parametrize("command", COMMANDS)


def run(cli, command, agent, *more):
    return cli(
        *(f"support.players:{agent}" if word == "AGENT" else word for word in COMMANDS[command]), *more
    )


@pytest.mark.slow
@each_command
def test_illegal_actions_are_shown(command, cli):
    status, out, error = run(cli, command, "lawless")
    assert status == 0, error
    assert "support.players:lawless chose " in out + error
    assert "expert chose" not in out + error


def test_they_are_counted_for_each_seat_as_the_env_counts_them(cli):
    env, count = gym.make("freebooter/Sailing-v0", config={"base": "short", "race.round_limit": 3}), 0
    for seed in range(41, 45):
        obs, info = env.reset(seed=seed)
        while "score" not in info:
            obs, _, _, _, info = env.step(players.lawless(obs, info["action_mask"]))
            count += info["illegal_action"]
    assert count > 0
    assert json.loads(run(cli, "eval", "lawless", "--json")[1])["illegal_actions"] == {
        "support.players:lawless": count
    }
    result = json.loads(run(cli, "opponents", "lawless", "--json")[1])
    assert result["agents"][0]["illegal_by_seat"] == [0, result["illegal_actions"]["support.players:lawless"]]


def test_an_env_warns_of_an_opponents_illegal_action():
    env = gym.make("freebooter/Sailing-v0", config="regatta", opponents="support.players:lawless")
    with pytest.warns(IllegalActions, match="support.players:lawless chose an illegal action on seed 3"):
        [env.reset(seed=3), *(env.step(5) for _ in range(3))]


@pytest.mark.slow
@each_command
@pytest.mark.parametrize("agent", ["raising", "leaving"])
def test_a_fault_stops_every_command_with_the_name_and_the_seed(command, agent, cli):
    status, _, error = run(cli, command, agent)
    assert status == 2
    assert f"support.players:{agent} failed on seed {'' if command == 'train' else 41}" in error
    assert "players.py, line" in error


@pytest.mark.parametrize("agent", ["silent", "fractional", "agreeable", "overreaching"])
def test_nonsense_is_a_fault(agent, cli):
    status, _, error = run(cli, "eval", agent)
    assert (status, f"support.players:{agent} failed on seed 41" in error) == (2, True)


def test_so_is_leaving_while_being_loaded(cli):
    status, _, error = run(cli, "eval", "Stillborn")
    assert (status, "support.players:Stillborn failed as it was loaded" in error) == (2, True)


def test_the_seed_is_found_within_a_batch():
    fourth = gym.make("freebooter/Sailing-v0").reset(seed=13)[0]

    class Fussy:
        batched = True

        def act(self, obs, mask):
            assert not (obs == fourth).all(axis=1).any()
            return 5 - mask[:, ::-1].argmax(axis=1)

    with pytest.raises(AgentError, match="fussy failed on seed 13, at step 0"):
        evaluate("sailing", {"fussy": Fussy()}, episodes=8, seed=10)


@rule
def hoarder(seen, mask, config, dice):
    """Sells a barrel that it has not got. In a long season it has no idea."""
    return 77 if seen.days_left > 50 else 4


@pytest.mark.slow
def test_a_compiled_bots_faults_count_too():
    bot = Bot(MARKET, hoarder, MARKET.configure())
    assert evaluate(MARKET, {"hoarder": bot}, episodes=3).illegal_actions == {"hoarder": 30}
    with pytest.raises(AgentError, match="hoarder failed on seed 5,"):
        evaluate(MARKET, {"hoarder": bot}, episodes=3, seed=5, config={"days": 60})


@pytest.mark.parametrize("name", ["expert", "champion", "normal"])
@pytest.mark.parametrize("value", [np.nan, np.inf, -50])
def test_what_cannot_be_an_observation_is_refused(name, value):
    obs, info = gym.make("freebooter/Sailing-v0").reset(seed=0)
    obs[2] = value
    with pytest.raises(UserError, match=load_game("sailing").layout.names[2]):
        load_agent("sailing", name).act(obs, info["action_mask"])


def test_a_skill_weakens_a_policy_of_a_users_game(tmp_path):
    always_work = [(np.zeros((5, 6)), np.eye(6)[0])]
    Policy(MARKET, [Network.whole(MARKET, always_work)], "relu", {}, {}).save(tmp_path / "a.safetensors")
    agents = [load_agent(MARKET, tmp_path / "a.safetensors", skill=skill) for skill in (1, 0.3)]
    rules = {"harpoon_pay": 0, "net_price": 9}
    assert evaluate(MARKET, agents, episodes=100, config=rules).agents[1].score_minus_first.below(0)
