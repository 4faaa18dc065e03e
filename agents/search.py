"""Monte Carlo search for any game. It knows the rules only by playing them, so it needs no retraining.

A plan is a few actions, after which the house plays the seat until the horizon. Plans are tried on the same
redrawn states as the house's own play, and valued by how much more they score. The budget goes to more draws
while the best first action is in doubt, and to longer plans once it is not.
"""

import math
import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

import numpy as np

from ..envs.core import Array, Context, Game, GameConfig, Record, UserError, copy_into, mix, rule
from ..envs.core.engine.batch import Batch
from ..envs.core.engine.buffers import KernelBuffers, advance_table, ask_agent, buffers_of
from ..envs.core.engine.driver import LOOK, STEP, driver, layouts, resampler
from ..envs.core.errors import whole_number
from ..envs.core.jit.calls import address_of, call_at
from ..envs.core.jit.compiling import kernel, kernel_factory
from ..envs.core.records import clear, dtype_of
from .base import BatchAgent
from .bot import Bot

DEFAULT_BUDGET = 100
MAX_BUDGET = 100_000
_LONGEST_PLAN = 8
_FIRST_DRAWS = 2  # The fewest that show a spread.
_UPPER_ERRORS = 1.0  # Standard errors by which a plan might be better than it looks.
# Standard errors by which a plan must look better than the house's play. An episode tries thousands of plans,
# so with less caution the lucky ones add up to worse play than the house's.
_LOWER_ERRORS = 3.0
_POOL_WEIGHT = 4  # Draws that the spread of all plans counts for, beside a plan's own.
_TIE = 1e-9


class Plan(Record):
    """A few actions to begin with, and the statistics of their rollouts."""

    length: int
    actions: Annotated[Array[int], _LONGEST_PLAN]
    draws: int
    total: float  # Of its gains over the house's play, and of their squares.
    squares: float
    expanded: bool


class Progress(Record):
    """How far the search for one decision has got."""

    key: int
    horizon: int  # The clock at which a rollout stops.
    spent: int
    plans: int
    house_draws: int


class SearchWorkspace(NamedTuple):
    """The arrays and the kernels' addresses that a search works with."""

    buffers: KernelBuffers  # One table, on which rollouts are played.
    resampler: int
    seat: Any
    root: Any
    progress: Any
    plans: Any
    house_values: Any
    choices: Any


@rule
def _determinize(workspace: SearchWorkspace, draw: int) -> None:
    """Copy the root to the rollouts' table, with its chance and hidden parts drawn anew."""
    buffers = workspace.buffers
    copy_into(buffers.states[0], workspace.root[0])
    buffers.cells[0] = mix(workspace.progress[0].key, draw)
    call_at(workspace.resampler, (buffers.states, workspace.seat, buffers.cells, buffers.setups))
    advance_table(buffers, 0, LOOK)


@rule
def _play(workspace: SearchWorkspace, plan: Plan, to_horizon: bool) -> None:
    """Play the plan, and after it the house's actions if `to_horizon`."""
    buffers, played = workspace.buffers, 0
    slot, episode = buffers.slots[0, 0], buffers.states[0].episode
    while (
        slot.ending == 0
        and episode.clock < workspace.progress[0].horizon
        and (to_horizon or played < plan.length)
    ):
        planned = played < plan.length and slot.mask[plan.actions[played]]
        slot.action = plan.actions[played] if planned else ask_agent(buffers, 0, 0, True)
        advance_table(buffers, 0, STEP)
        played += 1


@rule
def _rollout(workspace: SearchWorkspace, plan: Plan, draw: int) -> float:
    """The score, with the potential, that the plan reaches at the horizon on one draw."""
    workspace.progress[0].spent += 1
    _determinize(workspace, draw)
    _play(workspace, plan, True)
    return workspace.buffers.slots[0, 0].score + workspace.buffers.slots[0, 0].potential


@rule
def _add_rollout(workspace: SearchWorkspace, plan: Plan) -> None:
    """Try the plan on its next draw, and add its gain over the house's play on the same one."""
    progress = workspace.progress[0]
    if plan.draws == progress.house_draws:
        workspace.house_values[plan.draws] = _rollout(workspace, workspace.plans[0], plan.draws)
        progress.house_draws += 1
    gain = _rollout(workspace, plan, plan.draws) - workspace.house_values[plan.draws]
    plan.draws += 1
    plan.total += gain
    plan.squares += gain * gain


@rule
def _expand(workspace: SearchWorkspace, parent: Plan, budget: int) -> None:
    """Add and try a plan for each action that can follow `parent`. The house's own needs no trial."""
    buffers, progress, count = workspace.buffers, workspace.progress[0], len(workspace.choices)
    parent.expanded = True
    _determinize(workspace, 0)
    _play(workspace, parent, False)
    if buffers.slots[0, 0].ending != 0 or buffers.states[0].episode.clock >= progress.horizon:
        return
    usual = ask_agent(buffers, 0, 0, True)
    for action in range(count):
        workspace.choices[action] = buffers.slots[0, 0].mask[action]
    # From a random action on, so that a budget too small for all of them favours none.
    first = mix(progress.key, -progress.plans) % count
    for offset in range(count):
        action = (first + offset) % count
        room = progress.spent + 2 * _FIRST_DRAWS <= budget or action == usual
        if workspace.choices[action] and room and progress.plans < len(workspace.plans):
            child = workspace.plans[progress.plans]
            progress.plans += 1
            copy_into(child, parent)
            child.actions[parent.length] = action
            child.length, child.expanded = parent.length + 1, parent.length + 1 == _LONGEST_PLAN
            if action != usual:
                child.draws, child.total, child.squares = 0, 0.0, 0.0
                for _ in range(_FIRST_DRAWS):
                    _add_rollout(workspace, child)


@rule
def _squared_deviations(plan: Plan) -> float:
    return max(plan.squares - plan.total * plan.total / plan.draws, 0.0)


@rule
def _pooled_variance(workspace: SearchWorkspace) -> float:
    spread, freedom = 0.0, 0
    for plan in workspace.plans[: workspace.progress[0].plans]:
        if plan.draws > 0:
            spread, freedom = spread + _squared_deviations(plan), freedom + plan.draws - 1
    return spread / max(freedom, 1)


@rule
def _bound(plan: Plan, pooled: float, errors: float) -> float:
    """Its mean gain plus some standard errors. A few draws say little, so all plans' spread counts too."""
    if plan.draws == 0:  # It is the house's own play.
        return 0.0
    variance = (_squared_deviations(plan) + _POOL_WEIGHT * pooled) / (plan.draws - 1 + _POOL_WEIGHT)
    return plan.total / plan.draws + errors * math.sqrt(variance / plan.draws)


@rule
def _safest(workspace: SearchWorkspace, pooled: float) -> Plan:
    """The plan with the highest lower bound. A tie goes to the house, which is first."""
    best = workspace.plans[0]
    for plan in workspace.plans[1 : workspace.progress[0].plans]:
        if _bound(plan, pooled, -_LOWER_ERRORS) > _bound(best, pooled, -_LOWER_ERRORS) + _TIE:
            best = plan
    return best


@rule
def _improve(workspace: SearchWorkspace, budget: int) -> bool:
    """Spend a little more of the budget. False if there is nothing left to learn."""
    plans, pooled = workspace.plans, _pooled_variance(workspace)
    best = _safest(workspace, pooled)
    rival, hope = -1, _bound(best, pooled, 0.0) + _TIE
    shortest = -1
    for index in range(workspace.progress[0].plans):
        plan = plans[index]
        if (
            plan.draws > 0
            and plan.actions[0] != best.actions[0]
            and _bound(plan, pooled, _UPPER_ERRORS) > hope
        ):
            rival, hope = index, _bound(plan, pooled, _UPPER_ERRORS)
        if not plan.expanded and (shortest < 0 or _comes_before(plan, plans[shortest])):
            shortest = index
    if rival >= 0:
        _add_rollout(workspace, best if 0 < best.draws < plans[rival].draws else plans[rival])
    elif shortest >= 0:
        _expand(workspace, plans[shortest], budget)
    return rival >= 0 or shortest >= 0


@rule
def _comes_before(plan: Plan, other: Plan) -> bool:
    """Whether to expand `plan` first. Short ones go first, so the next decision finds this one's plan."""
    if plan.length != other.length:
        return plan.length < other.length
    return _bound(plan, 0.0, 0.0) > _bound(other, 0.0, 0.0)


@kernel_factory
def _search_kernel(game: Game) -> Callable[..., None]:
    def search(
        workspace: SearchWorkspace, roots: Any, seats: Any, keys: Any, budget: int, depth: int, chosen: Any
    ) -> None:
        progress, own = workspace.progress[0], workspace.plans[0]
        for row in range(len(roots)):
            copy_into(workspace.root[0], roots[row])
            clear(progress)
            clear(own)
            workspace.seat[0] = workspace.buffers.slots[0, 0].seat = seats[row]
            progress.key, progress.horizon, progress.plans = keys[row], roots[row].episode.clock + depth, 1
            _determinize(workspace, 0)
            own.actions[0], legal = ask_agent(workspace.buffers, 0, 0, True), 0
            for action in range(len(workspace.choices)):
                legal += int(workspace.buffers.slots[0, 0].mask[action])
            while legal > 1 and progress.spent + 2 <= budget and _improve(workspace, budget):
                pass
            chosen[row] = _safest(workspace, _pooled_variance(workspace)).actions[0]

    return kernel(search, f"{game.name}-search", dtype_of(Plan), dtype_of(Progress), *layouts(game))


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

    def __init__(self, game: Game, config: GameConfig, budget: int, depth: int) -> None:
        super().__init__("search", game, config)
        self.budget = whole_number("The search budget", budget, 1, MAX_BUDGET)
        self.depth = whole_number("The search depth", depth, 1, MAX_BUDGET)

    def choose(self, observations: np.ndarray, masks: np.ndarray, context: Context | None) -> np.ndarray:
        """Search from each row's state, and return the first action of its best plan."""
        roots, chosen = self.roots(context), np.zeros(len(masks), np.int64)
        assert context is not None
        workspace = _workspace(
            self.game, context.config, self.budget, threading.get_ident(), driver(self.game)
        )
        _search_kernel(self.game)(
            workspace, roots, context.seats, context.keys, self.budget, self.depth, chosen
        )
        return chosen


@lru_cache(maxsize=8)
def _workspace(game: Game, config: GameConfig, budget: int, _thread: int, _driver: Any) -> SearchWorkspace:
    """Room to work in, which each decision starts afresh. Each thread has its own, as do edited rules."""
    batch = Batch(game, config, 1, [0])
    batch.slots["watched"] = True  # PettingZoo also asks a seat that is not on turn.
    buffers, cell = buffers_of(batch, [Bot(game, game.house, config).program(game)]), np.zeros(1, np.int64)
    return SearchWorkspace(
        buffers,
        address_of(resampler(game), buffers.states, cell, cell, buffers.setups),
        cell,
        buffers.states.copy(),
        np.zeros(1, dtype_of(Progress)),
        np.zeros(budget + len(game.actions) + 1, dtype_of(Plan)),
        np.zeros(budget),
        np.zeros(len(game.actions), np.int8),
    )
