"""Every seat of many games at once gives what PettingZoo's env gives for each game."""

import numpy as np
import pettingzoo
import pytest
from gymnasium.error import ResetNeeded

from freebooter.agents import load_agent
from freebooter.envs import env_id, load_game, parallel_vec_env
from freebooter.envs.core import UserError
from freebooter.envs.core.adapters.presentation import part_of
from support.tables import GAMES, any_legal, brief, fullest, sloppy

COUNT = 3
DEADLY = {"backstory": {"base": "ruthless", "turns": 120}, "sailing": {"base": "regatta", "ship.hull": 2}}


def crowded(game):
    """Short games with every seat taken, in which some seats end before others."""
    return DEADLY.get(game) or brief(game).model_dump() | fullest(game)


def at(infos, row, seat):
    """One seat's info out of a vector env's, as PettingZoo would give it."""
    found = {}
    for key, values in infos.items():
        if key[0] != "_" and key not in ("alive", "decides", "final_obs", "final_info"):
            place = (row, seat)[: infos[f"_{key}"].ndim]
            if infos[f"_{key}"][place]:
                found[key] = at(values, row, seat) if isinstance(values, dict) else values[place]
    return found


@pytest.mark.slow
@pytest.mark.parametrize("variant", ["plain", "research"])
@pytest.mark.parametrize("mode", ["NextStep", "SameStep", "Disabled"])
@pytest.mark.parametrize("game", GAMES)
def test_each_row_equals_pettingzoo_through_deaths_and_resets(game, mode, variant):
    options = {"config": crowded(game), "reward_parts": True}
    if variant == "research":
        options |= {"mask_in_observation": True, "constant_info": True, "levels": range(5), "max_cycles": 30}
    envs, rng = (
        parallel_vec_env(f"{game}-v0", COUNT, autoreset_mode=mode, **options),
        np.random.default_rng(0),
    )
    alone = [pettingzoo.make("parallel", env_id(game), **options) for _ in range(COUNT)]
    agents, episodes, early_ends = envs.possible_agents, 0, 0

    def same(row, obs, infos, their_obs, their_infos):
        for agent in their_obs:
            np.testing.assert_equal(part_of(obs, (row, agents.index(agent))), their_obs[agent])
            np.testing.assert_equal(at(infos, row, agents.index(agent)), their_infos[agent])

    obs, infos = envs.reset(seed=40)
    for row, env in enumerate(alone):
        same(row, obs, infos, *env.reset(seed=40 + row))
    while episodes < 2 * COUNT:
        assert obs in envs.observation_space
        assert infos["alive"].tolist() == [[agent in env.agents for agent in agents] for env in alone]
        assert (infos["action_mask"].sum(-1)[~infos["decides"] & infos["alive"].any(1)[:, None]] == 1).all()
        actions = sloppy(rng, envs.action_masks().reshape(COUNT * envs.seats, -1)).reshape(COUNT, -1)
        obs, rewards, terminated, truncated, infos = envs.step(actions)
        for row, env in enumerate(alone):
            if not env.agents:
                assert not np.any([rewards[row], terminated[row], truncated[row]])
                same(row, obs, infos, *env.reset())
                continue
            theirs = env.step({agent: actions[row, agents.index(agent)] for agent in env.agents})
            for ours, their in zip((rewards, terminated, truncated), theirs[1:4], strict=True):
                assert ours[row].tolist() == [their.get(agent, 0) for agent in agents]
            episodes, early_ends = (
                episodes + (not env.agents),
                early_ends + (0 < len(env.agents) < len(agents)),
            )
            if env.agents or mode != "SameStep":
                same(row, obs, infos, theirs[0], theirs[4])
                continue
            for agent in theirs[0]:
                seat = agents.index(agent)
                np.testing.assert_equal(part_of(infos["final_obs"][row], seat), theirs[0][agent])
                np.testing.assert_equal(at(infos["final_info"], row, seat), theirs[4][agent])
            same(row, obs, infos, *env.reset())
        if mode == "Disabled" and (over := ~infos["alive"].any(axis=1)).any():
            with pytest.raises(ResetNeeded):
                envs.step(actions)
            obs, infos = envs.reset(options={"reset_mask": over})
            for row in np.flatnonzero(over):
                same(row, obs, infos, *alone[row].reset())
    assert early_ends or variant == "research" or game != "sailing"


@pytest.mark.parametrize("game", GAMES)
def test_the_sb3_env_has_a_row_for_each_seat_and_ends_a_games_seats_together(game):
    from freebooter.train import make_parallel_vec_env

    options, rng = {"config": crowded(game), "max_episode_steps": 80}, np.random.default_rng(1)
    ours = make_parallel_vec_env(game, COUNT, seed=7, exact_seeds=True, **options)
    native = parallel_vec_env(game, COUNT, autoreset_mode="SameStep", **options)
    np.testing.assert_equal(ours.reset(), np.concatenate(native.reset(seed=7)[0]))
    returns, scores, endings = np.zeros(ours.num_envs), np.full(ours.num_envs, np.nan), 0
    while endings < 2 * ours.num_envs:
        actions = any_legal(rng, np.array(ours.env_method("action_masks")))
        obs, rewards, dones, infos = ours.step(actions)
        theirs, their_rewards, *_, info = native.step(actions.reshape(COUNT, -1))
        np.testing.assert_equal((obs, rewards), (np.concatenate(theirs), np.float32(their_rewards.ravel())))
        assert dones.tolist() == info.get("_final_obs", np.zeros(COUNT, bool)).repeat(native.seats).tolist()
        returns += their_rewards.ravel()
        for last in (info, info.get("final_info", {})):
            scores = (
                np.where(last["_score"].ravel(), last["score"].ravel(), scores) if "score" in last else scores
            )
        for row in np.flatnonzero(dones):
            assert infos[row]["episode"]["r"] == pytest.approx(returns[row])
            np.testing.assert_equal(infos[row].get("score", np.nan), scores[row])
            assert infos[row]["TimeLimit.truncated"] == np.isnan(scores[row])
            returns[row], scores[row], endings = 0, np.nan, endings + 1


@pytest.mark.parametrize("game", GAMES)
def test_an_agent_plays_all_seats_in_one_batch_as_it_plays_each(game):
    envs, bot = parallel_vec_env(game, COUNT, crowded(game)), load_agent(game, "random")
    obs, infos = envs.reset(seed=0)
    for _ in range(10):
        masks = infos["action_mask"]
        each = np.stack(
            [bot.act(obs[:, seat], masks[:, seat], envs.context(seat)) for seat in range(envs.seats)], 1
        )
        assert (
            bot.act(np.concatenate(obs), np.concatenate(masks), envs.context()).tolist()
            == each.ravel().tolist()
        )
        obs, *_, infos = envs.step(each)


def test_what_does_not_apply_is_refused_by_name():
    for options, says in [
        ({"opponents": "expert"}, "no opponents"),
        ({"seat": 1}, "no seat"),
        ({"config": ["regatta", "default"]}, "differ in seats"),
        ({"max_cycles": 3, "max_episode_steps": 4}, "one limit"),
    ]:
        with pytest.raises(UserError, match=says):
            parallel_vec_env("sailing", 2, **options)
    with pytest.raises(TypeError, match="colour"):
        parallel_vec_env("sailing", 2, colour="red")
    with pytest.raises(UserError, match="sailing has no version 7"):
        load_game("sailing-v7")
    envs = parallel_vec_env("freebooter/Sailing-v0", 2, "regatta", strict=True)
    infos = envs.reset(seed=0)[1]
    with pytest.raises(UserError, match=r"shape \(2, 4\)"):
        envs.step(np.zeros(2, int))
    with pytest.raises(UserError, match=f"Env 0, seat {infos['decides'][0].argmax()}: .* is illegal"):
        envs.step(infos["action_mask"].argmin(-1))
    envs.step(np.where(infos["decides"], infos["action_mask"].argmax(-1), 0))
