import math
from dataclasses import replace

import numpy as np
import pytest

from freebooter.agents import Network, Policy, load_agent
from freebooter.agents.policies.formats.fitting import fitted
from freebooter.agents.policies.formats.lapses import unfitted, weakened
from freebooter.agents.policies.skill import _LAPSES
from freebooter.agents.sampling import keyed_uniforms
from freebooter.envs import load_game
from freebooter.envs.core import Assets
from freebooter.envs.core.adapters.learner import Learner
from freebooter.playtest import evaluate
from support.engines import Exported


@pytest.mark.slow
@pytest.mark.parametrize("skill", [0, 0.1, 0.6])
def test_an_export_plays_lapses_and_idles_just_when_our_levels_do(skill):
    game, tables = load_game("sailing"), np.arange(200)
    learner, champion = Learner(game, None, len(tables)), load_agent(game, "champion")
    obs, masks = learner.reset(tables, tables)
    context = learner.context()
    strong, novice = champion.act(obs, masks), load_agent(game, "novice").act(obs, masks, context)
    lapse = keyed_uniforms(context.tick_keys, _LAPSES)
    first, last = (
        weakened(champion, math.inf, obs, masks, strong, skill, lapse, np.full(200, luck))
        for luck in (0, 0.99)
    )
    is_random = first != last
    assert 0.2 < is_random.mean() < 0.9
    ours = load_agent(game, "champion", skill=skill).act(obs, masks, context)
    np.testing.assert_array_equal(np.where(is_random, novice, first), ours)


def test_a_lapse_samples_at_its_temperature_and_resigns_only_when_nothing_else_is_legal():
    """At temperature 2, logits of log 9 and 0 give odds of 3 to 1."""
    game = replace(load_game("sailing"), resignations=(0,))
    layer = np.zeros((1, 3)), np.array([50, math.log(9), 0])
    policy = Policy(game, [Network("all", None, [0], [0, 1, 2], [layer])], "relu", {}, {})
    obs, masks = np.zeros((4, len(game.layout.names))), np.zeros((4, 6), np.int8)
    masks[:, 0], masks[:3, 1:3] = 1, 1
    luck = np.array([0, 0.74, 0.76, 0.5])
    assert weakened(policy, 2, obs, masks, np.zeros(4, int), 0.3, np.full(4, 0.3), luck).tolist() == [
        1,
        1,
        2,
        0,
    ]


@pytest.mark.slow
@pytest.mark.bulk
@pytest.mark.parametrize(("game", "episodes", "within"), [("sailing", 400, 0.2), ("backstory-v1", 800, 0.12)])
def test_each_fitted_level_is_about_as_strong_as_ours_on_other_seeds(game, episodes, within):
    """In Backstory a turn that goes by costs less than a slip, so scores are flat over the lowest skills."""
    champion = load_agent(game, "champion")
    temperature, skills = fitted(champion)
    exported = {f"its {name}": Exported(champion, temperature, skill) for name, skill in skills[0].items()}
    ours, its = (
        [agent.score.mean for agent in evaluate(game, agents, episodes=episodes).agents]
        for agents in (list(skills[0]), exported)
    )
    assert its == pytest.approx(ours, abs=within)


@pytest.mark.slow
@pytest.mark.bulk
def test_a_fitted_lapse_is_about_as_costly_as_ours_and_a_random_one_far_more():
    champion = load_agent("sailing", "champion")
    agents = {"ours": "champion:0.6", "fitted": Exported(champion, fitted(champion).temperature, 0.6)}
    found = evaluate("sailing", agents | {"random": Exported(champion, math.inf, 0.6)}, episodes=200)
    ours, its, random = (agent.score.mean for agent in found.agents)
    assert abs(its - ours) < 0.25 < 1 < ours - random


@pytest.mark.slow
def test_a_role_that_only_the_config_seats_gets_levels_too():
    game = replace(load_game("sailing"), role=lambda config, seat: config)
    policy = Policy(game, load_agent("sailing", "champion").networks, "relu", {}, {})
    assert list(fitted(policy, {"seats": 2, "race.round_limit": 5}).skills) == [0, 1]


def test_a_policy_that_is_no_better_than_its_lapses_keeps_the_games_skills():
    game = load_game("sailing")
    layer = np.zeros((1, 6)), np.zeros(6)
    policy = Policy(game, [Network("all", None, [0], list(range(6)), [layer])], "relu", {}, {})
    assert fitted(policy).skills == unfitted(game, 1).skills


def test_lapses_are_random_in_a_game_with_no_novice():
    game = replace(load_game("sailing"), assets=Assets())
    policy = Policy(game, load_agent("sailing", "champion").networks, "relu", {}, {})
    assert fitted(policy) == unfitted(game, math.inf)
