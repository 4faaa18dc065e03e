"""Sea monsters: they surface anywhere, attack the factions' ships, and dive again."""

from ...core import NOBODY, Log, emit, happens, rule
from ..config import BackstoryConfig
from ..happenings import Happening, Why
from ..state import MONSTERS, State
from .battle import attack, find_foe
from .fleet import is_free, launch, remove, wander
from .grid import random_tile


@rule
def maybe_spawn_monster(state: State, config: BackstoryConfig, log: Log) -> None:
    """Roll for a new monster, which surfaces on a random tile if that is free."""
    # Both are drawn every turn, so that the weather of a seed does not depend on the play.
    stirs = happens(state.chance.weather, config.monsters.chance)
    tile = random_tile(state.chart, state.chance.weather)
    if stirs and is_free(state.chart, tile) and state.powers[MONSTERS].ships < config.monsters.at_once:
        launch(state, MONSTERS, tile, Why.PLAIN, NOBODY, config, log)


@rule
def monster_turn(state: State, slot: int, config: BackstoryConfig, log: Log) -> None:
    """Play a monster's turn: dive if its time is up, or else attack a ship in range, or wander."""
    monster = state.ships[slot]
    monster.legs += 1
    if monster.legs > config.monsters.stay:
        emit(
            log,
            Happening.MONSTER_DEPARTED,
            who=MONSTERS,
            where=monster.tile,
            subject=monster.serial,
            detail=Why.PLAIN,
            cause=monster.launched,
        )
        remove(state, slot)
        return
    prey = find_foe(state, monster, config)
    if prey == NOBODY:
        wander(state, slot, NOBODY, config.ships.reach)
    else:
        attack(state, slot, prey, config, log)
