"""Exploration by whole episodes: a policy is urged to take one action at every chance.

PPO strays for a step at a time, so it is slow to find what pays off only much later, such as a dear upgrade.
"""

import time
from dataclasses import replace

import numpy as np

from ..agents import Policy
from ..agents.seating import around
from ..envs.core import GameConfig
from ..envs.core.chance import training_seeds
from ..playtest.analysis.content import Item, items_of
from ..playtest.running.matches import play_matches
from ..playtest.running.playing import CHOSEN, OFFERED

_URGE = 1000.0  # Added to logits. A champion's own may be 60 apart.
_FIRST_EPISODES, _FINALISTS, _FINAL_EPISODES = 12, 3, 64
_SURE = 2.5  # Standard errors.


def urged(policy: Policy, item: Item) -> Policy:
    """A copy of a policy that takes an item's actions whenever it can."""
    wanted, networks, card = np.isin(policy.game.action_names, item.actions), [], policy.card
    for network in policy.networks:
        *hidden, (weights, biases) = network.layers
        networks.append(
            replace(network, layers=[*hidden, (weights, biases + _URGE * wanted[network.actions])])
        )
    return Policy(policy.game, networks, card.activation, card.config, card.recipe, (), card.samples)


def best_urged(policy: Policy, config: GameConfig, seat: int, seed: int, deadline: float) -> Policy:
    """Urge each action in turn, the least chosen first, and keep the best urge if it clearly gains.

    Args:
        policy: Where to start.
        config: The rules.
        seat: The policy's seat. The house has the others.
        seed: The run's seed. The episodes are on its training seeds.
        deadline: The `time.monotonic()` after which no further action is tried.
    """
    game, seeds = policy.game, training_seeds(seed, _FIRST_EPISODES + _FINAL_EPISODES)
    first, final = np.split(seeds, [_FIRST_EPISODES])

    def scores(agent: Policy, seeds: np.ndarray) -> np.ndarray:
        return play_matches(game, config, around(agent, None, seat, config.seats), seeds).scores[:, seat]

    usual = play_matches(
        game, config, around(policy, None, seat, config.seats), final, seat=seat, counting=True
    )
    counts = zip(items_of(game), usual.usage.times.tolist(), strict=True)
    shares = {
        item: row[CHOSEN] / row[OFFERED] for item, row in counts if row[OFFERED] and not item.is_content
    }
    tried = {}
    for item in sorted(shares, key=shares.__getitem__):
        if time.monotonic() < deadline:
            tried[item] = scores(urged(policy, item), first).mean()
    best, most = policy, 0.0
    for item in sorted(tried, key=tried.__getitem__)[-_FINALISTS:]:
        gains = scores(agent := urged(policy, item), final) - usual.scores[:, seat]
        if gains.mean() > max(most, _SURE * gains.std() / len(gains) ** 0.5):
            best, most = agent, gains.mean()
    return best
