"""The agents that plan in any game: `search`, guided by the house, and `master`, guided by the champion."""

import math
import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ..envs.core import Context, Game, GameConfig, UserError
from ..envs.core.engine.batch import Batch
from ..envs.core.engine.buffers import buffers_of
from ..envs.core.engine.driver import driver, resampler
from ..envs.core.errors import whole_number
from ..envs.core.jit.calls import address_of
from ..envs.core.records import dtype_of
from .base import BatchAgent
from .bot import Bot
from .compiled import NO_WORDS
from .plans import LONGEST_PLAN, Guide, Plan, Progress, SearchWorkspace, Style, search_kernel
from .policies.inference import logits_kernel, pack, room_for
from .policies.policy import Policy

DEFAULT_BUDGET, MASTER_BUDGET = 100, 32
MAX_BUDGET = 100_000


class Planner(BatchAgent):
    """An agent that plays from copies of the state."""

    slow = True  # Runners give it few episodes at a time.
    needs_one_config = True

    def __init__(self, name: str, game: Game, config: GameConfig) -> None:
        super().__init__(name, game)
        self.config = config

    def roots(self, context: Context | None) -> Any:
        """A copy of each row's state, with all that its seat cannot see drawn anew."""
        if context is None:
            raise UserError(f"{self._description} plans: call act(obs, mask, env.unwrapped.context()).")
        return context.states()


class Search(Planner):
    """The `search` agent. `budget` is rollouts for each decision, and `depth` their length in ticks."""

    needs_one_config = False
    name = "search"
    # An episode tries thousands of plans, so with less caution the lucky ones add up to worse play than the
    # house's.
    style = Style(longest=8, noisy_longest=8, calm_after=MAX_BUDGET, most_surprise=math.inf, errors=3.0)

    def __init__(self, game: Game, config: GameConfig, budget: int, depth: int) -> None:
        super().__init__(self.name, game, config)
        self.budget = whole_number(f"The {self.name} budget", budget, 1, MAX_BUDGET)
        self.depth = whole_number(f"The {self.name} depth", depth, 1, MAX_BUDGET)

    def choose(self, observations: np.ndarray, masks: np.ndarray, context: Context | None) -> np.ndarray:
        """Search from each row's state, and return the first action of its best plan."""
        return self._search(context, None)

    def _search(self, context: Context | None, policy: Policy | None) -> np.ndarray:
        """Each row's action, with the policy as the guide, or else the house."""
        roots = self.roots(context)
        assert context is not None
        game, setups, chosen = self.game, context.setups, np.zeros(len(roots), np.int64)
        if policy and policy.critic:  # It rates what is left over after the shaping that it learned under.
            setups = setups.copy()
            setups["config"]["shaping"] = policy.card.config.get("shaping", self.config.shaping)
        room = _workspace(game, policy, self.style, self.budget, threading.get_ident(), driver(game))
        workspace = room._replace(buffers=room.buffers._replace(setups=setups))
        search_kernel(game)(workspace, roots, context.seats, context.keys, self.budget, self.depth, chosen)
        return chosen


class Master(Search):
    """The `master` agent: a search that policies guide. Where seats have roles, there is one for each."""

    name = "master"
    # A champion's mistakes are small, so under chance it takes all the draws to rate single actions.
    style = Style(longest=LONGEST_PLAN, noisy_longest=1, calm_after=3, most_surprise=24.0, errors=2.0)

    def __init__(
        self, game: Game, config: GameConfig, budget: int, depth: int, policies: Sequence[Policy]
    ) -> None:
        super().__init__(game, config, budget, depth)
        self.policies = list(policies)

    def choose(self, observations: np.ndarray, masks: np.ndarray, context: Context | None) -> np.ndarray:
        """Search from each row's state, under the policy of its seat."""
        if context is None or len(self.policies) == 1:
            return self._search(context, self.policies[0])
        chosen, roles = np.zeros(len(masks), np.int64), np.minimum(context.seats, len(self.policies) - 1)
        for role in np.unique(roles):
            rows = np.flatnonzero(roles == role)
            chosen[rows] = self._search(context.part(rows), self.policies[role])
        return chosen


def _guide(game: Game, policy: Policy | None) -> Guide:
    """What the kernel reads of a policy. Without one, all actions are equally likely and nothing is rated."""
    prior, critic, scale = policy.data if policy else NO_WORDS, NO_WORDS, 1.0
    if policy and policy.critic:
        critic = pack([policy.critic.network()], policy.card.activation, False)
        scale = float(policy.critic.reward_scale)
    room = np.zeros(max((room_for(words, 0) for words in (prior, critic) if len(words)), default=0), "f4")
    logits = np.zeros((1, len(game.actions)), "f4")
    rater = address_of(logits_kernel(), logits, prior, room, logits) if policy else 0
    return Guide(rater, prior, critic, scale, room, logits)


@lru_cache(maxsize=8)
def _workspace(
    game: Game, policy: Policy | None, style: Style, budget: int, _thread: int, _driver: Any
) -> SearchWorkspace:
    """Room to work in, which each decision starts afresh. Each thread has its own, as do edited rules."""
    config = game.configure()
    batch = Batch(game, config, 1, [0])
    batch.slots["watched"] = True  # PettingZoo also asks a seat that is not on turn.
    player = policy or Bot(game, game.house, config)
    buffers, cell = buffers_of(batch, [player.program(game)]), np.zeros(1, np.int64)
    return SearchWorkspace(
        buffers,
        address_of(resampler(game), buffers.states, cell, cell, buffers.setups),
        _guide(game, policy),
        style,
        cell,
        buffers.states.copy(),
        np.zeros(1, dtype_of(Progress)),
        np.zeros(3 * budget + len(game.actions) + 1, dtype_of(Plan)),
        np.zeros(budget),
        np.zeros(len(game.actions)),
    )
