"""An agent's reach: for each end of a tree, the probability that it plays all its own actions on the way."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ...agents.base import fallback_actions
from ...agents.bot import Bot
from ...agents.policies.policy import Policy
from ...agents.policies.skill import Weakened
from ...agents.sb3 import SB3Agent
from ...envs.core import NO_ACTION, Context, UserError
from ...envs.core.chance import mix_each
from ...envs.core.engine.batch import MAX_ENVS
from ...envs.core.engine.enumeration import Enumerator, NotEnumerable
from ...envs.core.seated import Seated, memories, recall
from .tree import GameTree, Layer

Chances = Callable[[np.ndarray, np.ndarray, Context], np.ndarray]
"""From observations, masks and their context to the probability with which each action is chosen."""


def exact_reach(tree: GameTree, agent: Seated, seat: int) -> np.ndarray:
    """The reach of an agent whose probabilities can be worked out. Any other raises `NotEnumerable`."""
    shares, players = zip(*_mixture(agent), strict=True)
    kept, reach = [], []
    for layer in tree.layers:
        # A weight for each player of the mixture, one of which is drawn for each tick of the clock.
        weights, ticks = np.tile(shares, (len(layer.chance), 1)), np.full(len(layer.chance), -1)
        if layer.above >= 0:
            weights, ticks, chances = (part[layer.parents] for part in kept[layer.above])
            played = np.flatnonzero(layer.actions[:, seat] != NO_ACTION)
            weights[played] *= chances[played, :, layer.actions[played, seat]]
        reach.append(weights.sum(axis=1)[layer.ended])
        chances = np.zeros((*weights.shape, len(tree.game.actions)))
        if len(rows := np.flatnonzero(layer.deciding[:, seat])):
            batch, observations, masks = tree.tables(layer.states[rows])
            clocks, context = batch.states["episode"]["clock"], Context(batch, np.arange(len(rows)), seat)
            anew, ticks[rows] = rows[ticks[rows] != clocks], clocks
            weights[anew] = weights[anew].sum(axis=1, keepdims=True) * shares
            seen, legal = observations[:, seat].copy(), masks[:, seat].copy()
            for place, player in enumerate(players):
                chances[rows, place] = _as_played(player(seen, legal, context), legal, context)
        kept.append((weights, ticks, chances))
    return np.concatenate(reach)


def _mixture(agent: Seated) -> list[tuple[float, Chances]]:
    player = agent.player
    if type(player) is Weakened:
        parts = (_chances_of(player.strong), _chances_of(player.beginner), _idling)
        return list(zip(player.shares(), parts, strict=True))
    if agent.remembers:
        raise NotEnumerable("it keeps memory")
    return [(1.0, _chances_of(player))]


def _chances_of(player: Any) -> Chances:
    if callable(declared := getattr(player, "action_chances", None)):
        return partial(_declared, declared)
    if type(player) is Bot:
        return partial(_of_bot, player, Enumerator(player.kernel()))
    if type(player) is Policy and player.card.samples:
        return lambda seen, masks, _: player.probabilities(seen, masks)
    if type(player) is SB3Agent and not player.deterministic:
        return player.sampled_chances
    if type(player) in (Policy, SB3Agent):
        return lambda seen, masks, context: np.eye(masks.shape[1])[player.act(seen, masks, context)]
    raise NotEnumerable("it does not give its probabilities")


def _declared(action_chances: Any, seen: np.ndarray, masks: np.ndarray, _: Context) -> np.ndarray:
    chances = np.asarray(action_chances(seen, masks), float)
    if chances.shape != masks.shape or chances.min() < 0 or not np.allclose(chances.sum(axis=1), 1):
        raise UserError(f"action_chances must give rows that sum to 1, in the masks' shape {masks.shape}.")
    return chances


def _idling(_: np.ndarray, masks: np.ndarray, context: Context) -> np.ndarray:
    return np.eye(masks.shape[1])[fallback_actions(context.game, masks)]


def _of_bot(
    bot: Bot, enumerator: Enumerator, seen: np.ndarray, masks: np.ndarray, context: Context
) -> np.ndarray:
    """A bot's probabilities, from every way that its dice can fall."""
    _, rows, inverse = np.unique(np.hstack([seen, masks]), True, True, axis=0)
    chances, chosen = np.zeros((len(rows), masks.shape[1])), np.zeros(1, np.int64)
    for own, row in zip(chances, rows, strict=True):
        keys = bot.keys(seen[row : row + 1], masks[row : row + 1], context.row(row))
        arguments = seen[row], masks[row], *keys, bot.data, np.zeros(bot.room, np.float32), chosen
        for probability in enumerator.outcomes(partial(tuple, arguments)):
            if not 0 <= chosen[0] < len(own):
                raise UserError("A bot chose a number that is no action.")
            own[chosen[0]] += probability
    return chances[inverse.ravel()]


def _as_played(chances: np.ndarray, masks: np.ndarray, context: Context) -> np.ndarray:
    """The probabilities once the fallback has replaced each illegal action."""
    chances = chances / chances.sum(axis=1, keepdims=True, dtype=float)
    played = chances * masks
    played[np.arange(len(masks)), fallback_actions(context.game, masks)] += (chances - played).sum(axis=1)
    return played


def sampled_reach(tree: GameTree, agent: Seated, seat: int, samples: int, seed: int) -> np.ndarray:
    """Whether an agent plays to each end, in each of several samples of its own chance: ends by samples.

    In a sample it is asked at each decision that its own choices lead to, whatever the others do.
    """
    keys, kept, reach = mix_each(np.arange(samples), seed), [], []
    for layer in tree.layers:
        shape = len(layer.chance), samples
        reached, recalled = np.ones(shape, bool), np.empty(shape if agent.remembers else shape[0], object)
        if layer.above >= 0:
            reached, chosen, recalled = (part[layer.parents] for part in kept[layer.above])
            reached &= chosen == layer.actions[:, seat, None]
        reach.append(reached[layer.ended])
        chosen = np.full(shape, NO_ACTION, np.int16)
        asked = np.argwhere(reached & layer.deciding[:, seat, None])
        size = 1 if agent.remembers else MAX_ENVS // 8
        for first in range(0, len(asked), size):
            rows, own = asked[first : first + size].T
            if agent.remembers:
                recall([agent], recalled.item(rows[0], own[0]) or ())
            chosen[rows, own] = _ask(tree, layer, agent, seat, rows, keys[own])
            if agent.remembers:
                recalled[rows[0], own[0]] = memories([agent])
        kept.append((reached, chosen, recalled))
    return np.concatenate(reach)


def _ask(tree: GameTree, layer: Layer, agent: Seated, seat: int, rows: np.ndarray, keys: Any) -> np.ndarray:
    batch, observations, masks = tree.tables(layer.states[rows], keys)
    every, legal = np.arange(len(rows)), masks[:, seat].copy()
    actions = agent.ask(observations[:, seat].copy(), legal, Context(batch, every, seat))
    return np.where(legal[every, actions], actions, fallback_actions(tree.game, legal))
