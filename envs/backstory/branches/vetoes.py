"""The rules' own `step`, run as plain Python, with some of one turn's choices forbidden.

Every choice passes through one of four rules. Those are wrapped in a private copy of the rules, so that the
compiled game needs no switch for it and no other caller is affected.
"""

import sys
from collections.abc import Callable, Mapping, Sequence
from types import FunctionType
from typing import Any

from ...core import NOBODY, Log
from ..config import BackstoryConfig
from ..history.names import power_id
from ..history.parts import Forbidden
from ..rules import answers, battle, game, orders
from ..state import Request, Ship, State

Rule = Callable[..., Any]

_RULES = f"{game.__package__}."


def _with_stand_ins(rule: Rule, stand_ins: Mapping[Rule, Rule]) -> Rule:
    """A copy of a rule in which calls to other rules, however deep, go to any stand-ins for them."""
    modules = {name: dict(vars(one)) for name, one in list(sys.modules.items()) if name.startswith(_RULES)}

    def copy(function: Any) -> Rule:
        return FunctionType(
            function.__code__, modules[function.__module__], None, function.__defaults__, function.__closure__
        )

    for names in modules.values():
        for name, value in list(names.items()):
            if isinstance(value, FunctionType) and value.__module__ in modules:
                names[name] = stand_ins.get(value) or copy(value)
    return copy(rule)


def step_without(forbidden: Sequence[Forbidden]) -> Rule:
    """The game's `step`, for the one turn in which these choices are forbidden."""
    waiting = {one.who for one in forbidden if one.kind == "order"}
    reversed_at = {one.event for one in forbidden if one.kind == "answer"}
    holding_fire = {one.ship for one in forbidden if one.kind == "battle"}
    spared = {one.ship for one in forbidden if one.kind == "sinking"}

    def carry_out(state: State, seat: int, action: int, config: BackstoryConfig, log: Log) -> None:
        if power_id(seat) not in waiting:
            obey(state, seat, action, config, log)

    def answer(state: State, request: Request, granted: bool, config: BackstoryConfig, log: Log) -> None:
        reply(state, request, granted != (log.next_id in reversed_at), config, log)

    def find_foe(state: State, ship: Ship, config: BackstoryConfig) -> int:
        foe = battle.find_foe(state, ship, config)
        return NOBODY if ship.serial in holding_fire else foe

    def fire(state: State, slot: int, foe: int, began: int, config: BackstoryConfig, log: Log) -> bool:
        target = state.ships[foe]
        if target.serial not in spared:
            return battle.fire(state, slot, foe, began, config, log)
        # The shot is rolled as ever, at a hull that is too thick to sink. One that would have sunk it misses.
        health, armour = target.health, config.battle.most_damage
        target.health += armour
        battle.fire(state, slot, foe, began, config, log)
        target.health = target.health - armour if target.health > armour else health
        return False

    shots: dict[Rule, Rule] = {battle.find_foe: find_foe, battle.fire: fire}
    # An order or an answer may start a duel, whose shots may be forbidden too.
    obey, reply = _with_stand_ins(orders.carry_out, shots), _with_stand_ins(answers.answer, shots)
    return _with_stand_ins(game.step, shots | {orders.carry_out: carry_out, answers.answer: answer})
