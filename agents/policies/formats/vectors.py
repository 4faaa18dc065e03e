"""Test vectors: decisions from real play, each with what an exported policy must choose."""

from collections.abc import Iterator

import numpy as np

from ....envs.core import ConfigLike, mix
from ....envs.core.adapters.learner import Learner
from ....envs.core.engine.driver import STEP
from ...network import by_scene
from ...sampling import SAMPLES, keyed_uniforms
from ..policy import Policy
from ..skill import DIFFICULTIES
from .lapses import role_seats, weakened

_STEPS = 200  # At each table.
_KEPT = 25  # Decisions for each table.
_SLIPS = 0.05  # The share of random moves, which lead where the policy alone would not go.
_SKILLS = (0.0, 0.1, *DIFFICULTIES.values())
_HEAD = """\
# Test vectors for an exported policy. Give this text to its check function.
# Each line is one decision: the action to choose, then skill, lapse and luck, then {fields} fields in the
# game's units, {actions} flags for the legal actions, and {actions} logits.
"""


def vectors_text(
    policy: Policy, temperature: float, decisions: int = 200, seed: int = 0, config: ConfigLike = None
) -> str:
    """The file of test vectors: `decisions` at full skill, then a quarter of them again at lower skills.

    Args:
        policy: The policy, whose own `act` and `logits` give the answers.
        temperature: That of its lapses.
        decisions: How many to take from play. There are fewer if the game has too few for the policy.
        seed: The first episode's.
        config: The rules to play by.
    """
    game, rng = policy.game, np.random.default_rng(seed)
    obs, masks = _met_in_play(policy, decisions, seed, config)
    rows, again = len(obs), len(obs) // 4
    obs, masks = np.concatenate([obs, obs[:again]]), np.concatenate([masks, masks[:again]])
    skills, lapses = np.concatenate([np.ones(rows), rng.choice(_SKILLS, again)]), rng.random(len(obs))
    # The numbers that a policy with this seed samples by, where it has no context.
    luck = keyed_uniforms(np.array([mix(seed, row) for row in range(len(obs))], np.int64), SAMPLES)
    chosen = policy.with_sampling(policy.card.samples, seed).act(obs, masks)
    chosen = weakened(policy, temperature, obs, masks, chosen, skills, lapses, luck)
    chance, numbers = np.c_[skills, lapses, luck], np.c_[obs * game.layout.scales, masks, policy.logits(obs)]
    lines = (
        " ".join([str(action), *map(str, own), *(f"{number:.9g}" for number in rest)]) + "\n"
        for action, own, rest in zip(chosen, chance.tolist(), numbers.tolist(), strict=True)
    )
    return _HEAD.format(fields=obs.shape[1], actions=masks.shape[1]) + "".join(lines)


def _met_in_play(policy: Policy, count: int, seed: int, config: ConfigLike) -> tuple[np.ndarray, np.ndarray]:
    """Distinct observations and their masks, from each scene in turn. Those with no choice come last."""
    game, seats = policy.game, role_seats(policy.game, config)
    tables = -(-count // _KEPT)
    met = [step for seat in seats for step in _play(policy, Learner(game, config, tables, seat), seed)]
    obs, masks = map(np.concatenate, zip(*met, strict=True))
    distinct = {obs[row].tobytes() + masks[row].tobytes(): row for row in range(len(obs))}
    rows = np.random.default_rng(seed).permutation(np.fromiter(distinct.values(), int))
    turns = np.zeros(len(rows))
    for _, own in by_scene(policy.networks, obs[rows]):
        turns[own] = range(len(own))
    kept = rows[np.lexsort((turns, masks[rows].sum(axis=1) == 1))[:count]]
    return obs[kept], masks[kept]


def _play(policy: Policy, learner: Learner, seed: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """At each step, the observations and masks of the tables whose scene the policy knows."""
    tables, rng = np.arange(learner.count), np.random.default_rng(seed)
    obs, masks = learner.reset(tables, seed + tables)
    player = policy.with_sampling(True, seed)  # For more kinds of decision than its likeliest play has.
    for _ in range(_STEPS):
        known = np.zeros(len(tables), bool)
        for _, rows in by_scene(policy.networks, obs):
            known[rows] = True
        yield obs[known], masks[known].astype(np.int8)
        actions = (rng.random(masks.shape) + masks).argmax(axis=1)  # Any legal one.
        plays = known & (rng.random(len(tables)) > _SLIPS)
        actions[plays] = player.act(obs[plays], masks[plays])
        learner.batch.tasks[:], learner.batch.actions[:, 0] = STEP, actions
        obs, masks = learner.advance()
        if len(ended := np.flatnonzero(learner.slots["ending"])):
            learner.restart(ended, obs, masks)
