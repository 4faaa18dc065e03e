"""The one rule for illegal and banned actions, and the limit on steps."""

import dataclasses

import gymnasium as gym
import numpy as np
import pytest

from freebooter.agents import load_agent
from freebooter.envs import env_id, load_game
from freebooter.envs.backstory import Item
from freebooter.envs.core import UserError, rule
from freebooter.envs.core.adapters.gym_env import GameEnv
from freebooter.envs.sectors.kinds import Boon
from freebooter.playtest import evaluate, play_matches, record_replay
from freebooter.playtest.analysis.content import items_of
from support import market
from support.tables import GAMES, any_legal, brief


def test_with_depart_banned_nobody_departs_and_nobody_retires_in_its_place():
    env = gym.make("freebooter/Sectors-v0", config={"banned": ["depart"]}).unwrapped
    env.reset(seed=0)
    _, _, over, _, info = env.step(env.action_names.index("depart"))
    assert (over, info["illegal_action"], env.view()["last_actions"]) == (False, True, ["next_counter"])
    replay = record_replay("sectors", ["house"], config=env.config)
    played = [step.actions[0] for step in replay.steps[1:]]
    # Only when the visit's actions are used up is there nothing else to do.
    assert played.index("retire") == env.config.station.actions
    assert "depart" not in played


@pytest.mark.parametrize("game", GAMES)
def test_whatever_is_asked_for_only_what_the_mask_allows_is_played(game):
    found, rng, replaced = load_game(game), np.random.default_rng(0), 0
    for fallback in found.fallbacks:
        config = found.configure(brief(game), [f"banned=['{found.action_names[fallback]}']"])
        env = gym.make(env_id(game), config=config).unwrapped
        info = env.reset(seed=0)[1]
        for _ in range(150):
            mask = info["action_mask"]
            assert not mask[fallback] or mask.sum() == 1
            action = any_legal(rng, mask) if rng.random() < 0.5 else fallback
            _, _, over, _, info = env.step(action)
            played = env.table.episode.last_actions[0]
            assert mask[played]
            assert info["illegal_action"] == (played != action)
            assert played not in found.resignations or played == action or mask.sum() == 1
            replaced += played != action
            info = env.reset()[1] if over else info
    assert replaced > 20


@rule
def ever_singing(state, seat, config, mask):
    mask[market.Action.WORK] = mask[market.Action.SING] = 1


@rule
def singer(seen, mask, config, dice):
    return market.Action.SING if config.wage == 0 else market.Action.WORK


@rule
def deaf(state, seat, config, seen):
    pass


ENDLESS = dataclasses.replace(market.GAME, legal=ever_singing, house=singer, observe=deaf, steps_per_tick=20)


@pytest.mark.slow
def test_play_that_would_never_end_is_cut_off_and_reported():
    """The limit is five ticks' steps, while the clock stands at 0."""
    found = evaluate(ENDLESS, lambda obs, mask: market.Action.SING, episodes=2, config={"tips": 1})
    assert (found.cut_off, found.agents[0].endings["step_limit"], found.agents[0].score.mean) == (2, 2, 100)
    assert evaluate(ENDLESS, "search:20", episodes=2, config={"tips": 9, "dice": 0}).cut_off == 2
    assert evaluate(ENDLESS, "house", episodes=2, config={"wage": 0}).cut_off == 2
    assert evaluate(ENDLESS, "house", episodes=2).cut_off == 0
    assert record_replay(ENDLESS, ["house"], config={"wage": 0}).cut_off


@pytest.mark.slow
def test_a_study_warns_at_once_if_the_house_cannot_end_the_game():
    with pytest.warns(UserWarning, match=r"(?s)market.py.*in step.*had not ended after 100 steps"):
        evaluate(ENDLESS, "house", episodes=2, config={"wage": 0})


@pytest.mark.slow
def test_an_env_tells_it_as_a_truncation():
    env = GameEnv(ENDLESS, {"seats": 2, "wage": 0})
    env.reset(seed=0)
    _, _, terminated, truncated, info = env.step(market.Action.WORK)  # Then the house sings for ever.
    assert (terminated, truncated, info["ending"], info["is_success"]) == (False, True, "step_limit", False)


def uses(game, banned, episodes=40):
    """The times that the expert is offered and chooses each piece of content."""
    game = load_game(game)
    config = game.configure({"banned": banned})
    agents = [load_agent(game, "expert"), *[None] * (config.seats - 1)]
    times = play_matches(game, config, agents, np.arange(episodes), counting=True).usage.times
    return {item.full_name: tuple(own[:2] > 0) for item, own in zip(items_of(game), times, strict=True)}


@pytest.mark.slow
def test_banned_content_is_never_chosen_and_what_is_drawn_never_comes():
    names = ["upgrades.hold", "weapons.plasma", "boons.tomb", "hazards.raider", "hazards.plague"]
    usual, banned = uses("sectors", []), uses("sectors", ["hold", *names[1:]])
    assert [usual[name] for name in names] == [(True, True)] * 5
    assert [banned[name] for name in names] == [(True, False)] * 2 + [(False, False)] * 3
    assert banned["upgrades.plasma"] == (True, True)


@pytest.mark.slow
def test_a_banned_item_is_in_no_wreck_of_a_voyage():
    game = load_game("voyage")

    def carried(banned):
        config = game.configure({"banned": banned})
        realms = [game.opening.make(config, seed) for seed in range(8)]
        return {int(item) for realm in realms for item in realm["provinces"]["finds"]["carries"].flat}

    assert carried([]) - carried(["drum"]) == {Item.DRUM}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"banned": ["plasma"]}, "could be weapons.plasma or upgrades.plasma"),
        ({"banned": ["upgrades.wart"]}, "Did you mean 'upgrades.ward'"),
        ({"banned": ["relics.scout"]}, "cannot be banned"),
        ({"banned": ["tomb"], "banned_seats": [0]}, "holds for every seat"),
        ({"banned": [f"boons.{name}" for name in Boon.names()]}, "nothing to draw"),
    ],
)
def test_a_ban_on_content_that_cannot_hold_is_refused(config, message):
    with pytest.raises(UserError, match=message):
        load_game("sectors").configure(config)
