"""The compiled Monte Carlo search behind `search` and `master`. It knows the rules only by playing them.

A plan is a few actions, after which a guide plays the seat until the horizon. Plans are tried on the same
redrawn states as the guide's own play, and valued by how much more they score. The budget goes to more draws
while the best first action is in doubt, and to longer plans once it is not.

A guide that is a policy has a critic to rate what lies past the horizon. It also says which plans are worth a
trial: an action's surprise is how far its logit lies below that of the guide's own.
"""

import math
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

from ..envs.core import Array, Game, Record, copy_into, mix, rule
from ..envs.core.engine.buffers import KernelBuffers, advance_table, ask_agent
from ..envs.core.engine.driver import LOOK, STEP, layouts
from ..envs.core.jit.calls import call_at
from ..envs.core.jit.compiling import kernel, kernel_factory
from ..envs.core.records import clear, dtype_of

LONGEST_PLAN = 32
_FIRST_DRAWS = 2  # The fewest that show a spread.
_UPPER_ERRORS = 1.0  # Standard errors by which a plan might be better than it looks.
_POOL_WEIGHT = 4  # Draws that the spread of all plans counts for, beside a plan's own.
_TIE = 1e-9
# The weight of a critic's ratings during a rollout. Scores such as whole rounds hide a small lead, and it may
# take two of those to gain one.
_ON_THE_WAY = 0.15


class Style(NamedTuple):
    """How widely and how boldly a search looks."""

    longest: int  # Actions in a plan.
    noisy_longest: int  # The same, once chance is seen to change a plan's gain.
    calm_after: int  # If so many further draws change no gain, a plan that gains nothing gets only one.
    most_surprise: float  # The likeliest other action is tried up to this surprise, the next up to half.
    errors: float  # Standard errors by which a plan must look better than the guide's play.


class Guide(NamedTuple):
    """A policy's networks, packed for the kernel at `rater`. Either may be empty."""

    rater: int
    prior: Any
    critic: Any
    reward_scale: float
    room: Any
    logits: Any  # One row.


class Plan(Record):
    """A few actions to begin with, and the statistics of their rollouts."""

    length: int
    actions: Annotated[Array[int], LONGEST_PLAN]
    surprise: float  # Of those actions together.
    draws: int
    total: float  # Of its gains over the guide's play, and of their squares.
    squares: float
    expanded: bool


class Progress(Record):
    """How far the search for one decision has got."""

    key: int
    horizon: int  # The clock at which a rollout stops.
    spent: int
    plans: int
    guide_draws: int
    repeated: int  # Draws that were not their plan's first.
    is_noisy: bool  # Whether any of those gave another gain.


class SearchWorkspace(NamedTuple):
    """The arrays and the kernels' addresses that a search works with."""

    buffers: KernelBuffers  # One table, on which rollouts are played. Its agent is the guide.
    resampler: int
    guide: Guide
    style: Style
    seat: Any
    root: Any
    progress: Any
    plans: Any
    guide_values: Any
    surprises: Any  # By action.


@rule
def _determinize(workspace: SearchWorkspace, draw: int) -> None:
    """Copy the root to the rollouts' table, with its chance and hidden parts drawn anew."""
    buffers, rules = workspace.buffers, workspace.buffers.requests[0].rules
    copy_into(buffers.states[0], workspace.root[0])
    buffers.cells[0] = mix(workspace.progress[0].key, draw)
    setups = buffers.setups[rules : rules + 1]
    call_at(workspace.resampler, (buffers.states, workspace.seat, buffers.cells, setups))
    advance_table(buffers, 0, LOOK)


@rule
def _rate(workspace: SearchWorkspace, networks: Any) -> None:
    """Put the outputs of the prior or the critic, for the table as it stands, in the guide's logits."""
    guide = workspace.guide
    call_at(guide.rater, (workspace.buffers.observations[0], networks, guide.room, guide.logits))


@rule
def _is_over(workspace: SearchWorkspace) -> bool:
    """Whether the rollout has reached the seat's end or the horizon."""
    buffers = workspace.buffers
    return buffers.slots[0, 0].ending != 0 or buffers.states[0].episode.clock >= workspace.progress[0].horizon


@rule
def _play(workspace: SearchWorkspace, plan: Plan, step: int) -> None:
    """Play that step of the plan, or the guide's action if the plan has no legal one."""
    buffers = workspace.buffers
    slot = buffers.slots[0, 0]
    planned = step < plan.length and slot.mask[plan.actions[step]]
    slot.action = plan.actions[step] if planned else ask_agent(buffers, 0, 0, True)
    advance_table(buffers, 0, STEP)


@rule
def _worth(workspace: SearchWorkspace) -> float:
    """The score and the potential as the table stands, and what any critic expects to come."""
    slot, guide = workspace.buffers.slots[0, 0], workspace.guide
    if slot.ending != 0 or not len(guide.critic):
        return slot.score + slot.potential
    _rate(workspace, guide.critic)
    return slot.score + slot.potential + float(guide.logits[0, 0]) / guide.reward_scale


@rule
def _rollout(workspace: SearchWorkspace, plan: Plan, draw: int) -> float:
    """What the plan is worth on one draw: its worth at the end, and a little its mean worth on the way."""
    workspace.progress[0].spent += 1
    _determinize(workspace, draw)
    episode, step, ticks, total = workspace.buffers.states[0].episode, 0, 0, 0.0
    while not _is_over(workspace):
        clock = episode.clock
        _play(workspace, plan, step)
        step += 1
        if episode.clock != clock and len(workspace.guide.critic) and not _is_over(workspace):
            ticks, total = ticks + 1, total + _worth(workspace)
    last = _worth(workspace)
    return last + _ON_THE_WAY * (total - ticks * last) / (ticks + 1)


@rule
def _add_rollout(workspace: SearchWorkspace, plan: Plan) -> None:
    """Try the plan on its next draw, and add its gain over the guide's play on the same one."""
    progress = workspace.progress[0]
    if plan.draws == progress.guide_draws:
        workspace.guide_values[plan.draws] = _rollout(workspace, workspace.plans[0], plan.draws)
        progress.guide_draws += 1
    gain = _rollout(workspace, plan, plan.draws) - workspace.guide_values[plan.draws]
    if plan.draws > 0:
        progress.repeated += 1
        progress.is_noisy |= abs(gain - plan.total / plan.draws) > _TIE
    plan.draws += 1
    plan.total += gain
    plan.squares += gain * gain


@rule
def _weigh_actions(workspace: SearchWorkspace, usual: int) -> int:
    """Note each action's surprise, or infinity if it is not to be tried. Returns how many are."""
    mask, surprises = workspace.buffers.slots[0, 0].mask, workspace.surprises
    logits, count = workspace.guide.logits[0], 0
    if len(workspace.guide.prior):
        _rate(workspace, workspace.guide.prior)
    for action in range(len(surprises)):
        surprise, rank = max(float(logits[usual]) - float(logits[action]), 0.0), 0
        for other in range(len(surprises) if mask[action] and surprise > 0 else 0):
            rank += mask[other] != 0 and other != usual and logits[other] >= logits[action]
        is_tried = mask[action] != 0 and rank * surprise <= workspace.style.most_surprise
        surprises[action] = surprise if is_tried else math.inf
        count += is_tried
    return count


@rule
def _expand(workspace: SearchWorkspace, parent: Plan, budget: int) -> None:
    """Add and try a plan for each action that may follow `parent`. The guide's own needs no trial."""
    buffers, progress, count = workspace.buffers, workspace.progress[0], len(workspace.surprises)
    parent.expanded = True
    _determinize(workspace, 0)
    for step in range(parent.length):
        if not _is_over(workspace):
            _play(workspace, parent, step)
    if _is_over(workspace):
        return
    usual = ask_agent(buffers, 0, 0, True)
    _weigh_actions(workspace, usual)
    # From a random action on, so that a budget too small for all of them favours none.
    first = mix(progress.key, -progress.plans) % count
    for offset in range(count):
        action = (first + offset) % count
        room = progress.spent + 2 * _FIRST_DRAWS <= budget or action == usual
        if workspace.surprises[action] < math.inf and room and progress.plans < len(workspace.plans):
            child = workspace.plans[progress.plans]
            progress.plans += 1
            copy_into(child, parent)
            child.actions[parent.length] = action
            child.length, child.expanded = parent.length + 1, False
            child.surprise += workspace.surprises[action]
            if action != usual:
                child.draws, child.total, child.squares = 0, 0.0, 0.0
                is_calm = not progress.is_noisy and progress.repeated >= workspace.style.calm_after
                while child.draws < (1 if is_calm and child.total <= _TIE else _FIRST_DRAWS):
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
    if plan.draws == 0:  # It is the guide's own play.
        return 0.0
    variance = (_squared_deviations(plan) + _POOL_WEIGHT * pooled) / (plan.draws - 1 + _POOL_WEIGHT)
    return plan.total / plan.draws + errors * math.sqrt(variance / plan.draws)


@rule
def _safest(workspace: SearchWorkspace, pooled: float) -> Plan:
    """The plan with the highest lower bound. A tie goes to the guide, which is first."""
    best, floor = workspace.plans[0], 0.0
    for plan in workspace.plans[1 : workspace.progress[0].plans]:
        bound = _bound(plan, pooled, -workspace.style.errors)
        if bound > floor + _TIE:
            best, floor = plan, bound
    return best


@rule
def _improve(workspace: SearchWorkspace, budget: int) -> bool:
    """Spend a little more of the budget. False if there is nothing left to learn."""
    plans, pooled, style = workspace.plans, _pooled_variance(workspace), workspace.style
    best = _safest(workspace, pooled)
    rival, hope = -1, _bound(best, pooled, 0.0) + _TIE
    first = -1
    longest = style.noisy_longest if workspace.progress[0].is_noisy else style.longest
    for index in range(workspace.progress[0].plans):
        plan = plans[index]
        if (
            plan.draws > 0
            and plan.actions[0] != best.actions[0]
            and _bound(plan, pooled, _UPPER_ERRORS) > hope
        ):
            rival, hope = index, _bound(plan, pooled, _UPPER_ERRORS)
        grows = not plan.expanded and plan.length < longest
        if grows and (first < 0 or _comes_before(plan, plans[first])):
            first = index
    if rival >= 0:
        _add_rollout(workspace, best if 0 < best.draws < plans[rival].draws else plans[rival])
    elif first >= 0:
        _expand(workspace, plans[first], budget)
    return rival >= 0 or first >= 0


@rule
def _comes_before(plan: Plan, other: Plan) -> bool:
    """Whether to expand `plan` first. Short, likely ones are, so the next decision finds this one's plan."""
    if plan.length + plan.surprise != other.length + other.surprise:
        return plan.length + plan.surprise < other.length + other.surprise
    return _bound(plan, 0.0, 0.0) > _bound(other, 0.0, 0.0)


@kernel_factory
def search_kernel(game: Game) -> Callable[..., None]:
    """The kernel that searches from each root, and chooses the first action of its best plan."""

    def search(
        workspace: SearchWorkspace, roots: Any, seats: Any, keys: Any, budget: int, depth: int, chosen: Any
    ) -> None:
        buffers, progress, own = workspace.buffers, workspace.progress[0], workspace.plans[0]
        for row in range(len(roots)):
            copy_into(workspace.root[0], roots[row])
            clear(progress)
            clear(own)
            workspace.seat[0] = buffers.slots[0, 0].seat = seats[row]
            buffers.requests[0].rules = min(row, len(buffers.setups) - 1)
            progress.key, progress.horizon, progress.plans = keys[row], roots[row].episode.clock + depth, 1
            _determinize(workspace, 0)
            own.actions[0] = ask_agent(buffers, 0, 0, True)
            if _weigh_actions(workspace, own.actions[0]) > 1:
                while progress.spent + 2 <= budget and _improve(workspace, budget):
                    pass
            chosen[row] = _safest(workspace, _pooled_variance(workspace)).actions[0]

    return kernel(search, f"{game.name}-search", dtype_of(Plan), dtype_of(Progress), *layouts(game))
