"""Draws valid configs at random, with many settings at the ends of their ranges."""

from random import Random
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from freebooter.envs.core import Game, GameConfig, UserError
from freebooter.envs.core.config.settings_files import build_settings, leaves
from freebooter.envs.core.hexgrid.hexes import MAX_SIDE
from freebooter.envs.sectors.kinds import Stake

SHARES = (0.03, 0.1, 0.3, 1.0)  # Of the settings that one config changes.
MOST = {"history.pool": 3}  # Each world of a pool costs a whole history.


def random_config(game: Game, dice: Random) -> GameConfig:
    start, share = game.configure(dice.choice(list(game.presets()))), dice.choice(SHARES)
    changes = {}
    for key, field, value in leaves(start):
        if key in MOST:
            start = game.configure(start, [f"{key}={dice.randint(1, MOST[key])}"])
        elif dice.random() < share or key == "seats":
            changes[key] = _setting(game, key, field, value, dice)
    while True:
        try:
            return game.configure(build_settings(start, changes))
        except UserError:  # Such as a least above a most.
            changes = {key: value for key, value in changes.items() if dice.random() < 0.8}


def _setting(game: Game, key: str, field: FieldInfo, value: Any, dice: Random) -> Any:
    name = key.rpartition(".")[2]
    if name == "banned":
        return dice.sample(game.action_names, dice.choice([0, 1, 3, len(game.actions) // 2]))
    if name == "ascii":
        return dice.choice(["", _drawing(dice)])
    if name == "choices":
        return [_choice(dice) for _ in range(dice.randint(2, 3))]
    return _stakes(dice) if name in ("stakes", "salvage") else _within(field, value, dice)


def _within(field: FieldInfo, value: Any, dice: Random) -> Any:
    hint = field.annotation
    if get_origin(hint) is Literal:
        return dice.choice(get_args(hint))
    if get_origin(hint) is tuple:
        each = FieldInfo.from_annotation(get_args(hint)[0])
        return [_within(each, None, dice) for _ in value or range(dice.randint(0, 2))]
    if hint is bool:
        return dice.random() < 0.5
    if hint is str:
        return value
    low, high = (getattr(note, end) for end in ("ge", "le") for note in field.metadata if hasattr(note, end))
    return dice.choice([low, high, dice.randint(low, high) if hint is int else dice.uniform(low, high)])


def _stakes(dice: Random) -> str:
    sizes = {"days": [-30, -1, -0.5], "crew": [-6, -1, 0.5, 6], "archeotech": [0.5, 1, 6]}
    usual = [-10_000, -20, -1.5, 1, 50, 10_000]
    names = dice.sample(Stake.names(), dice.randint(1, 3))
    return ", ".join(f"{dice.choice(sizes.get(name, usual)):+} {name}" for name in names)


def _choice(dice: Random) -> str:
    return f"try: {_stakes(dice)}; {dice.choice([0, 50, 100])}% {_stakes(dice)}; else {_stakes(dice)}"


def _drawing(dice: Random) -> str:
    """Unlike a generated board, it may have marks and berths on its very edge."""
    width, height = dice.choice([1, 4, 15, MAX_SIDE]), dice.choice([1, 4, 15, MAX_SIDE])
    signs, land = [*"SSSS", *"12345678"[: dice.randint(1, 8)]], dice.choice([0, 0.1, 0.3])
    signs += ["#" if dice.random() < land else "." for _ in range(width * height - len(signs))]
    dice.shuffle(signs)
    return "\n".join("".join(signs[row * width : (row + 1) * width]) for row in range(height))
