"""The compiled driver: one generic loop over a batch of tables, closed over a game's rules."""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, NamedTuple, get_type_hints

import numpy as np

from ..chance import STREAMS, Chance, Stream, mix, next_seed, start
from ..config.settings import settings_dtype
from ..episode import MAX_SEATS, NO_ACTION, Episode, playing
from ..errors import UserError
from ..events import Log
from ..game import Game, Mask
from ..jit.compiling import hot_rule, kernel, kernel_factory, rule
from ..jit.indexing import unsigned
from ..jit.prefetch import prefetch, prefetch_head
from ..records import Array, Byte, Record, clear, copy_into, dtype_of, record_dtype, scratch
from .rule_checks import check_rules, checked_legal, stall_check

FROM_SEED = -1  # A stream with no seed of its own.
MAP_STREAM = STREAMS.index("map")
_STREAM_COUNT = len(STREAMS)
_FIRST_TICKS, _MOST_TICKS = 5, 1000  # See `Game.steps_per_tick`.
_HEAD_BYTES = 1280  # A state keeps its small, busy fields first.
_AHEAD = 2  # Tables. One is played in less time than memory may take to answer.

# Tasks. They are plain integers, because NumPy is slow to take an enum and every step writes them.
SKIP = 0
LOOK = 1  # Report on the table as it stands.
RESUME = 2  # Let the house play until a caller is needed.
RESET = 3
STEP = 4
FOLLOW = 5  # A step whose reward adds to that of the step before it.


class Request(Record):
    """What the caller wants of one table."""

    task: int
    seed: int
    until: int  # If above 0, play pauses once the clock gets there, and RESUME goes on.
    episodes: int  # Counts the resets, by which agents with memory tell that an episode is new.
    steps: int  # Counts the caller's steps in this episode.
    rules: int  # The place of its config among the setups.
    level: int  # The map's seed under a level set, and otherwise FROM_SEED.
    stream_seeds: Annotated[Array[int], _STREAM_COUNT]


class Slot(Record):
    """One seat that the caller follows. Each game adds its `mask` and `summary`."""

    seat: int
    action: int
    key: int
    ending: int
    score: float
    potential: float
    score_before: float
    potential_before: float
    reward: float
    by_house: bool  # As are all the seats that have no slot.
    watched: bool  # Observed even when it has no decision.
    deciding: bool
    illegal: bool
    success: bool
    cut: bool  # The step limit ended it. Its `ending` is then the last of `Game.ending_names`.


class Actions(Record):
    of_seat: Annotated[Array[int], MAX_SEATS]


class Layouts(NamedTuple):
    state: np.dtype
    slot: np.dtype
    setup: np.dtype


@cache
def layouts(game: Game) -> Layouts:
    mask = np.dtype((np.int8, (len(game.actions),)))
    common: Any = dtype_of(Slot)
    slot = {name: common[name] for name in common.names} | {"mask": mask, "summary": dtype_of(game.summary)}
    setup = {
        "config": settings_dtype(game.config),
        "any_banned": np.bool_,
        "banned": (np.int8, (MAX_SEATS, len(game.actions))),
    }
    return Layouts(dtype_of(game.state), record_dtype(slot), record_dtype(setup))


@hot_rule
def setup_of(setups: Any, row: int) -> Any:
    """A row's setup, from an array that has one for all rows or one for each."""
    return setups[min(row, len(setups) - 1)]


@rule
def agent_key(episode: Episode, chance: Chance, seat: int) -> int:
    """The key to an agent's own chance, from the episode's seed, the seat and the step."""
    return mix(chance.agents.key, episode.steps * MAX_SEATS + seat)


@rule
def _stream_key(request: Request, stream: int) -> int:
    own = request.stream_seeds[stream]
    if stream == MAP_STREAM and request.level != FROM_SEED:
        own = request.level
    return mix(mix(request.seed if own == FROM_SEED else own, 0), stream)


@rule
def _open_episode(episode: Episode, chance: Chance, request: Request, seats: int) -> None:
    episode.seed, episode.next_seed, episode.seats = request.seed, next_seed(request.seed), seats
    episode.last_actions[:] = NO_ACTION
    start(chance.map, _stream_key(request, 0))
    start(chance.weather, _stream_key(request, 1))
    start(chance.dice, _stream_key(request, 2))
    start(chance.agents, _stream_key(request, 3))


@rule
def stand_in(mask: Mask, stand_ins: Any) -> int:
    """The action that is played in place of one that `mask` forbids. `stand_ins` are the game's."""
    for action in stand_ins:
        if mask[action]:
            return action
    return stand_ins[0]


@rule
def _ban(mask: Mask, banned: Any, seat: int, stand_ins: Any) -> None:
    fallback, left = stand_in(mask, stand_ins), 0
    for action in range(len(mask)):
        if banned[seat, action]:
            mask[action] = 0
        left += int(mask[action])
    if left == 0:
        mask[fallback] = 1


@hot_rule
def _past_step_limit(episode: Episode, steps_per_tick: int) -> bool:
    return episode.steps >= steps_per_tick * min(episode.clock + _FIRST_TICKS, _MOST_TICKS)


def _bind(function: Any, game: Game) -> Any:
    """Mark a closure as a rule, under a name that no other game's copy of it has."""
    function.__qualname__ = f"{game.name}_{function.__name__}"
    return hot_rule(function)


def _wiper(game: Game) -> Callable[[Any], None]:
    """The rule that zeroes a state for `reset`, all but the game's opening."""
    if game.opening is None:
        return clear
    field = game.opening.field
    Kept = get_type_hints(game.state)[field]

    def wipe(state: Any) -> None:
        kept = scratch(Kept)
        copy_into(kept, state[field])
        clear(state)
        copy_into(state[field], kept)

    return _bind(wipe, game)


@kernel_factory
def driver(game: Game) -> Callable[..., None]:
    """The kernel that carries out each table's request, then lets the house play until a caller is needed."""
    check_rules(game)
    reset, step, decides, observe = game.reset, game.step, game.decides, game.observe
    legal, check_stall = checked_legal(game), stall_check(game)
    score, potential, summarise, house = game.score, game.potential, game.summarise, game.house
    wipe, warm, head = _wiper(game), game.warm, min(layouts(game).state.itemsize, _HEAD_BYTES)
    Observation, observation_dtype, shrink = game.observation, game.layout.dtype, 1 / game.layout.scales
    stand_ins, idle, action_count = game.stand_ins, int(game.fallbacks[-1]), len(game.actions)
    steps_per_tick, cut_off = game.steps_per_tick, len(game.endings)

    class HouseMask(Record):
        of_action: Annotated[Array[Byte], action_count]

    def fill_mask(state: Any, seat: int, setup: Any, mask: Mask) -> None:
        for action in range(action_count):
            mask[action] = 0
        legal(state, seat, setup.config, mask)
        if setup.any_banned:
            _ban(mask, setup.banned, seat, stand_ins)

    def house_action(state: Any, seat: int, setup: Any) -> int:
        seen, mask, dice = scratch(Observation), scratch(HouseMask).of_action, scratch(Stream)
        observe(state, seat, setup.config, seen)
        fill_mask(state, seat, setup, mask)
        start(dice, agent_key(state.episode, state.chance, seat))
        action = house(seen, mask, setup.config, dice)
        if not 0 <= action < action_count:
            raise UserError("The house chose a number that is no action.")
        if mask[action]:
            return action
        state.episode.illegal_actions[seat] += not setup.any_banned  # A bot is not expected to know of bans.
        return stand_in(mask, stand_ins)

    def caller_action(state: Any, slot: Any) -> int:
        if slot.mask[slot.action]:
            return slot.action
        slot.illegal = True
        state.episode.illegal_actions[slot.seat] += 1
        return stand_in(slot.mask, stand_ins)

    def report(state: Any, slot: Any, setup: Any) -> None:
        episode, seat, config = state.episode, slot.seat, setup.config
        slot.ending, slot.success = episode.endings[seat], episode.successes[seat]
        slot.score = score(state, seat, config)
        slot.potential = config.shaping * potential(state, seat, config) if playing(episode, seat) else 0.0
        slot.cut = playing(episode, seat) and _past_step_limit(episode, steps_per_tick)
        if slot.cut:
            slot.ending = cut_off
        if slot.ending:
            clear(slot.summary)
            summarise(state, seat, config, slot.summary)
        slot.deciding = slot.ending == 0 and decides(state, seat)
        slot.key = agent_key(episode, state.chance, seat)
        if slot.deciding:
            fill_mask(state, seat, setup, slot.mask)
        else:
            slot.mask[:] = 0
            slot.mask[idle] = 1

    for helper in (fill_mask, house_action, caller_action, report):
        _bind(helper, game)

    # `reset` and `step` are called from the kernel itself, since Numba optimises a function again for
    # every level of calls above it.
    def advance(
        states: Any, requests: Any, slots: Any, setups: Any, logs: Any, observations: Any, masks: Any
    ) -> None:
        log, width = logs[0], slots.shape[1]
        named, actions = observations.view(observation_dtype), scratch(Actions).of_seat
        log.count = 0
        for row in range(len(states)):
            task = requests[row].task
            if task == SKIP:
                continue
            if row + _AHEAD < len(states):  # A large batch outgrows the processor's cache.
                warm(states[row + _AHEAD])
            prefetch(named[row * width])
            state, setup = states[row], setups[requests[row].rules]
            episode, config = state.episode, setup.config
            requests[row].steps += task == STEP
            if task == RESET:
                requests[row].steps = 0
                requests[row].episodes += 1
                wipe(state)
                _open_episode(episode, state.chance, requests[row], config.seats)
            log.now, log.next_id = episode.clock, episode.events
            if task == RESET:
                reset(state, config, log)

            answered, decided_at = task >= STEP, episode.steps
            while task != LOOK:
                for seat in range(episode.seats):
                    actions[seat] = NO_ACTION
                followed, waiting = False, False
                for column in range(width):
                    slot = slots[row, column]
                    if answered and task == STEP:
                        slot.score_before, slot.potential_before, slot.illegal = (
                            slot.score,
                            slot.potential,
                            False,
                        )
                    followed |= playing(episode, slot.seat)
                    if not slot.by_house and playing(episode, slot.seat) and decides(state, slot.seat):
                        if answered:
                            actions[slot.seat] = caller_action(state, slot)
                        else:
                            waiting = True
                if waiting or not followed or 0 < requests[row].until <= episode.clock:
                    break
                if _past_step_limit(episode, steps_per_tick):
                    check_stall(episode.steps - decided_at)
                    break
                for seat in range(episode.seats):
                    if actions[seat] == NO_ACTION and playing(episode, seat) and decides(state, seat):
                        actions[seat] = house_action(state, seat, setup)
                    if actions[seat] != NO_ACTION:
                        episode.last_actions[seat], decided_at = actions[seat], episode.steps
                step(state, actions, config, log)
                episode.steps += 1
                answered = False
            episode.events = log.next_id
            if row + 2 * _AHEAD < len(states):  # Apart from `warm`, to keep each burst of hints short.
                prefetch_head(states[row + 2 * _AHEAD], head)

            for column in range(width):
                slot, index = slots[row, column], row * width + column
                report(state, slot, setup)
                if task < STEP:
                    slot.score_before, slot.potential_before, slot.illegal = slot.score, slot.potential, False
                slot.reward = (slot.score - slot.score_before) + (slot.potential - slot.potential_before)
                if slot.watched or slot.deciding:
                    clear(named[index])
                    observe(state, slot.seat, config, named[index])
                    _publish(observations, masks, index, shrink, slot.mask)

    return kernel(
        advance, game.name, game.state, game.summary, Request, Log, *layouts(game), checks=game.checks
    )


@hot_rule
def _publish(observations: Any, masks: Any, index: int, shrink: Any, mask: Mask) -> None:
    for field in range(len(shrink)):
        observations[unsigned(index * len(shrink) + field)] *= shrink[field]
    for action in range(len(mask)):
        masks[unsigned(index * len(mask) + action)] = mask[action]


@kernel_factory
def resampler(game: Game) -> Callable[..., None]:
    """The kernel that redraws, in place, the chance and the hidden parts of copied states."""
    resample = game.resample

    def redraw(states: Any, seats: Any, keys: Any, setups: Any) -> None:
        for row in range(len(states)):
            state = states[row]
            state.episode.seed = state.episode.next_seed = 0  # All that is hidden follows from them.
            start(state.chance.map, mix(keys[row], 0))
            start(state.chance.weather, mix(keys[row], 1))
            start(state.chance.dice, mix(keys[row], 2))
            start(state.chance.agents, mix(keys[row], 3))  # Or a planner would know what bots will roll.
            resample(state, seats[row], setup_of(setups, row).config)

    return kernel(redraw, f"{game.name}-resampling", *layouts(game), checks=game.checks)


@kernel_factory
def grid_filler(game: Game) -> Callable[..., None]:
    """The kernel that draws the boards of the tables at `rows` into zeroed grids, as `seats` may see them."""
    assert game.grid
    fill = game.grid.fill

    def draw(states: Any, requests: Any, setups: Any, rows: Any, seats: Any, grids: Any) -> None:
        for place in range(len(rows)):
            row = rows[place]
            fill(states[row], seats[place], setups[requests[row].rules].config, grids[place])

    return kernel(draw, f"{game.name}-grid", Request, *layouts(game), checks=game.checks)
