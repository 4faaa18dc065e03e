"""Plays a world's history again from its seed, with some choices forbidden."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import numpy as np

from ...core import NOBODY, Stream, UserError, load_game, scratch
from ...core.chance import start
from ...core.engine.batch import Batch
from ...core.engine.driver import LOOK, RESUME, stand_in
from ...core.episode import MAX_SEATS, NO_ACTION
from ..config import BackstoryConfig
from ..happenings import Happening
from ..history.names import power_id
from ..history.parts import Forbidden
from ..history.simulation import house_batch, play_turns
from ..history.world import World
from ..rules.grid import position
from ..state import State
from .vetoes import step_without


def rules_of(world: World) -> BackstoryConfig:
    """The settings to replay a world under. A world that has no chronicle is refused."""
    if not world.events:
        raise UserError(
            "This world was made without its chronicle, so it has no events to forbid. "
            f"Simulate seed {world.seed} again, under the same rules."
        )
    try:
        return load_game("backstory").stored_config(world.config)
    except UserError as error:
        raise UserError(f"This world cannot be replayed, because of its config: {error}") from None


def replay(seed: int, config: BackstoryConfig, forbidden: Sequence[Forbidden]) -> tuple[State, Any]:
    """Let the house play a seed without these choices. Returns the last state and all the events."""
    batch, clock = house_batch(config), 0
    batch.request_reset(0, seed)
    batch.slots["by_house"] = False  # So that play stops before the first turn, which may have such a choice.
    batch.advance()
    heard = [batch.events()]
    batch.slots["by_house"], batch.tasks[:] = True, RESUME
    for turn in sorted({one.when for one in forbidden}):
        heard += play_turns(batch, clock, turn - 1)
        heard.append(_play_turn(batch, [one for one in forbidden if one.when == turn]))
        clock = turn
    heard += play_turns(batch, clock, config.turns)
    return batch.states[0], np.concatenate(heard)


def _play_turn(batch: Batch, forbidden: Sequence[Forbidden]) -> np.ndarray:
    """Play the next turn as the driver would, but in Python and without some choices. Returns its events."""
    state, config, step = batch.states[0], batch.setups[0].config, step_without(forbidden)
    episode, log = state.episode, batch.logs.copy()[0]
    turn = episode.clock
    log.count, log.now, log.next_id = 0, turn, episode.events
    while episode.clock == turn and (actions := _house_actions(batch)).max() != NO_ACTION:
        step(state, actions, config, log)
        episode.steps, episode.events = episode.steps + 1, log.next_id
    batch.tasks[:] = RESUME
    return log.events[: log.count].copy()


def _house_actions(batch: Batch) -> np.ndarray:
    """What the house chooses for each seat in the next step. At the end, no seat has an action."""
    game, state, config = batch.game, batch.states[0], batch.setups[0].config
    actions = np.full(MAX_SEATS, NO_ACTION)
    batch.tasks[:] = LOOK
    batch.advance()
    for slot in batch.slots[0][batch.slots[0]["deciding"]]:
        seen, dice = scratch(game.observation), scratch(Stream)
        game.observe(state, slot.seat, config, seen)
        start(dice, slot.key)
        action = game.house(seen, slot.mask, config, dice)
        actions[slot.seat] = action if slot.mask[action] else stand_in(slot.mask, game.stand_ins)
    return actions


def check_replay(world: World, events: np.ndarray) -> None:
    """Refuse a world whose events are not those of its replay, and say where they part."""
    told = [(entry.when, entry.what, [*entry.who], [*entry.where]) for entry in world.events]
    played = [
        (when + 1, Happening.name_of(kind), [power_id(one) for one in pair if one != NOBODY], position(where))
        for when, kind, *pair, where in events[["when", "kind", "who", "whom", "where"]].tolist()
    ]
    if told == played:
        return
    if told == played[: len(told)]:
        raise UserError(
            f"This world cannot be replayed, because it was saved in turn {world.turns}, before its history "
            f"ended. Simulate seed {world.seed} to the end, under the same rules."
        )
    number = next(number for number, (one, other) in enumerate(zip_longest(told, played)) if one != other)
    raise UserError(
        f"This world cannot be replayed: from event {number}, in turn {told[number][0]}, the house plays its "
        f"seed differently. Either a player or another agent took part in it, or its seed, its config, its "
        "events or the game's rules have been changed since."
    )
