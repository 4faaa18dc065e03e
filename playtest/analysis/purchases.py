"""What actions cost, and whether what they buy does anything.

A small benefit is lost in the noise of any ban. But no benefit at all can be shown exactly, with twins: two
copies of a position pay the price, only one gets the goods, and both then play the same actions on the same
dice. The goods do nothing if the twins never come to differ by more than they did at first.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ...agents.base import fallback_actions
from ...agents.seating import seated_outside
from ...envs.core import UserError
from ...envs.core.hidden import bytes_of, leaf_paths
from ...envs.core.seated import Seated
from .content import Item, item_of_action, items_of
from .positions import SAME, SCORE, Positions, Tables, covering, richer
from .study import Entrant, Study

_SAMPLES = 16  # Positions for each action, in which its effects are watched.
# Of a stock. What more kinds of action use up is a limit on actions, such as a visit's length.
_MOST_USES = 3
_LEAST_TWINS, _MOST_TWINS = 30, 64  # For one agent.
_MOST_STEPS = 5000
_ROUNDING = 0.15  # Of a gap between twins, as when a resale value is rounded.


@dataclass(frozen=True)
class Prices:
    """What single actions were seen to do.

    Attributes:
        purchases: The actions that take no time and make the seat poorer, or that choose content for nothing.
        spenders: The actions that use up a stock that was paid for, as selling does. They are not free.
    """

    purchases: frozenset[str]
    spenders: frozenset[str]


@dataclass(frozen=True)
class _Start:
    """How each owner of the goods differs from its twin to begin with."""

    gaps: np.ndarray  # In what is observed, by kind, pair and field: none, at once, and after one step.
    lead: np.ndarray  # In score, such as a resale value.


def watch_prices(tables: Tables, positions: Positions) -> Prices:
    """Play every legal action in some of the positions, and sort the actions by what they did."""
    game, sample = tables.game, positions[covering(positions.masks, _SAMPLES)]
    rows, actions = sample.masks.nonzero()
    if not len(rows):
        return Prices(frozenset(), frozenset())
    after = tables.after(sample, rows, actions)
    before, moves = sample.seen[rows], np.sign(after.seen - sample.seen[rows])
    ticks, poorer = after.clocks != sample.clocks[rows], richer(sample.wealth[rows], after.wealth)
    gains = richer(after.wealth, sample.wealth[rows])
    cases = {int(action): (actions == action) & ~after.over for action in np.unique(actions[~after.over])}
    instant = {action: own for action, own in cases.items() if not ticks[own].any()}

    uses = {action: (moves[own] < 0).all(axis=0) for action, own in instant.items()}
    users = np.zeros((len(items_of(game)), before.shape[1]), bool)
    for action, used in uses.items():
        users[item_of_action(game)[action]] |= used
    empty = (before == before.min(axis=0)) & (ticks & ~after.over)[:, None]
    renewed_by_time = empty.any(axis=0) & ((moves > 0) | ~empty).all(axis=0)
    stocks = (users.sum(axis=0) <= _MOST_USES) & ~renewed_by_time
    spenders: set[int] = set()
    while True:  # What a spender makes was paid for too.
        paid = (ticks | poorer | np.isin(actions, list(spenders))) & ~after.over
        bought = stocks & (moves[paid] > 0).any(axis=0)
        if (found := {action for action, used in uses.items() if (used & bought).any()}) == spenders:
            break
        spenders = found

    names, for_content = (
        game.action_names,
        {name for item in items_of(game) if item.is_content for name in item.actions},
    )
    purchases = [
        names[action]
        for action, own in instant.items()
        if poorer[own].all() or (names[action] in for_content and not gains[own].any())
    ]
    return Prices(frozenset(purchases), frozenset(names[action] for action in spenders))


def find_useless(
    study: Study, tables: Tables, positions: Positions, prices: Prices, players: Sequence[Entrant]
) -> dict[str, int]:
    """Find the purchases that do nothing. Returns how many pairs of twins showed it for each."""
    found = {}
    for item in items_of(study.game):
        if not item.is_content and len(item.actions) == 1 and item.actions[0] in prices.purchases:
            try:
                pairs = _identical_twins(study, tables, positions, item, players)
            except (UserError, ArithmeticError, LookupError):  # The rules never meet a twin's state in play.
                continue
            if pairs:
                found[item.actions[0]] = pairs
    return found


def _identical_twins(
    study: Study, tables: Tables, positions: Positions, item: Item, players: Sequence[Entrant]
) -> int:
    """How many pairs of twins were played, or 0 if any differed or there are too few."""
    game, seat = study.game, study.seats[0]
    action = game.action_names.index(item.actions[0])
    rows = np.flatnonzero(positions.masks[:, action])[:_MOST_TWINS]
    if len(rows) < _LEAST_TWINS:
        return 0
    before, after = positions[rows], tables.after(positions, rows, np.full(len(rows), action))
    dtype = tables.batch.states.dtype
    dice = _bytes_under(dtype, "chance")
    opens_more = (after.masks & ~before.masks).any()
    if opens_more or after.over.any() or (after.states[:, dice] != before.states[:, dice]).any():
        return 0
    # A game may bring its score up to date only in a step, so states are compared one step later.
    idle = fallback_actions(game, after.masks)

    def settled(states: np.ndarray) -> Positions:
        tables.load(states)
        return tables.play(idle)[np.arange(len(rows))]

    unbought = settled(before.states).wealth
    cheated = _price_only(
        dtype,
        before.states,
        after.states,
        lambda own: richer(before.wealth, tables.load(own).wealth),
        lambda own: richer(unbought, settled(own).wealth),
    )
    owner, twin = settled(after.states), settled(cheated)
    if (owner.wealth[:, SCORE] > unbought[:, SCORE] + SAME).any():
        return 0
    gaps = [np.zeros_like(after.seen), after.seen - tables.load(cheated).seen, owner.seen - twin.seen]
    start = _Start(np.array(gaps), (owner.wealth - twin.wealth)[:, SCORE])
    # To buy again would cost the twins different prices.
    config = study.config.model_copy(update={"banned": (*study.config.banned, *item.actions)})
    owners, twins = Tables(game, config, seat, len(rows)), Tables(game, config, seat, len(rows))
    for number, player in enumerate(players):
        owners.load(after.states)
        twins.load(cheated)
        agent = seated_outside(game, study.config, player.agent, seat)
        if _come_to_differ(owners, twins, start, agent, np.random.default_rng([study.seed, number])):
            return 0
    return len(rows) * len(players)


def _price_only(
    dtype: np.dtype, before: np.ndarray, after: np.ndarray, *is_poorer: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """The states as they would be if the price had been paid for nothing.

    The price is in the fields whose change, made alone, leaves the seat poorer by the first test that finds
    any. A loss that comes later than the price is the work of the goods, as when less sail gives fewer moves.
    """
    states, field_of_byte, episode = before.copy(), _fields(dtype), _bytes_under(dtype, "episode")
    states[:, episode] = after[:, episode]
    changed, paid = np.unique(field_of_byte[(states != after).any(axis=0)]), np.zeros(len(states), bool)
    for test in is_poorer:
        unpaid = ~paid
        for field in changed if unpaid.any() else ():
            own, trial = np.flatnonzero(field_of_byte == field), before.copy()
            trial[:, own] = after[:, own]
            pays = test(trial) & unpaid
            states[np.ix_(pays, own)] = after[np.ix_(pays, own)]
            paid |= pays
    return states


def _come_to_differ(
    owners: Tables, twins: Tables, start: _Start, agent: Seated, rng: np.random.Generator
) -> bool:
    """Whether any owner of the goods ever sees, can do or scores anything more than at the start."""
    most_lead, playing = np.maximum(start.lead, 0) * (1 + _ROUNDING) + SAME, ~owners.now.over
    slack = _ROUNDING * np.abs(start.gaps) + SAME
    for _ in range(_MOST_STEPS):
        actions = owners.choose(agent, playing, rng)
        owner, twin = owners.play(actions), twins.play(actions)
        leads = (owner.wealth - twin.wealth)[:, SCORE] > most_lead
        wins_alone = owners.slots["success"] & (start.lead <= SAME)  # A resale value may tip the scales.
        outlives = twin.over & ~twins.slots["success"] & (~owner.over | wins_alone)
        if (playing & (leads | outlives)).any():
            return True
        playing &= ~(owner.over | twin.over)
        differs: np.ndarray = np.abs(owner.seen - twin.seen - start.gaps) > slack
        sees_more = np.asarray(differs.all(axis=0)).any(axis=1)
        can_do_more = (owner.masks & ~twin.masks).any(axis=1)
        if (playing & (sees_more | can_do_more | (owner.clocks != twin.clocks))).any():
            return True
        if not playing.any():
            break
    return False


@cache
def _fields(dtype: np.dtype) -> np.ndarray:
    """For each byte of a state, the offset of the number that it is a part of."""
    starts = np.arange(dtype.itemsize)
    for path in leaf_paths(dtype):
        offsets = bytes_of(dtype, path)
        starts[offsets] = offsets[..., :1]
    return starts


def _bytes_under(dtype: np.dtype, field: str) -> np.ndarray:
    return bytes_of(dtype, field).reshape(-1)
