"""The envs inside a vector env, one by one, for `call`, `get_attr` and `set_attr`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..agent import Context
from ..errors import UserError, need_reset
from .single_env import TableAccess
from .views import render_view

_SETTABLE = ("strict", "reward_parts", "max_episode_steps", "render_mode", "levels")
_FIXED = (
    *("game", "config", "seat", "opponents", "record"),
    *("observation", "mask_in_observation", "grid_size", "constant_info"),
)
_SHARED = (*_SETTABLE, *_FIXED, "action_names", "observation_names", "metadata", "spec", "possible_agents")


class EnvRow(TableAccess):
    """One env of a vector env, with the attributes and the methods of a lone env that change nothing."""

    def __init__(self, envs: Any, row: int) -> None:
        self._envs, self._row, self._begun, self.learner = envs, row, envs._begun, envs.learner

    def __getattr__(self, name: str) -> Any:
        if name in _SHARED:
            return getattr(self._envs, name)
        raise AttributeError(f"The envs are rows of one batch, and have no {name!r}.")

    @property
    def config(self) -> Any:
        """The rules of this env's episode."""
        return self._rules

    @property
    def next_config(self) -> Any:
        """The rules of this env's next episode."""
        rules = self.learner.batch.rules
        return rules.configs[(rules.now if rules.coming is None else rules.coming)[self._row]]

    @property
    def observation_space(self) -> Any:
        """One env's observation space."""
        return self._envs.single_observation_space

    @property
    def action_space(self) -> Any:
        """One env's action space."""
        return self._envs.single_action_space

    def action_masks(self) -> np.ndarray:
        """Which actions are legal now."""
        need_reset(self._begun)
        return self.learner.slots["mask"][self._row].astype(bool)

    def context(self) -> Context:
        """The third argument of `agent.act`, for this env alone."""
        if self.learner.every_seat:
            raise UserError("A context is one seat's. Ask the vector env for it.")
        return self._envs.context().row(self._row)

    def render(self) -> Any:
        """This env's frame."""
        mode = self._envs.render_mode
        return mode and render_view(self.game, self.view(), mode.removesuffix("_list"))

    def fork(self, n: int, seed: int | None = None, **options: Any) -> Any:
        """Copies of this env's moment, as `GameEnv.fork` makes them."""
        if self.learner.every_seat:
            raise UserError("A fork is one seat's guess at the table, so it needs an env with one seat.")
        return self._fork(n, self.learner.seat, seed, self._envs.max_episode_steps, options)


def set_each(envs: Any, name: str, values: Sequence[Any], rows: Sequence[int]) -> None:
    """Give the envs at `rows` one of `values` each, or refuse by name what they cannot hold apart."""
    if name == "next_config":
        if isinstance(values[0], list | tuple) and len(rows) == envs.learner.count:
            values = values[0] if len(values[0]) == len(rows) else values  # A config for each, through SB3.
        each = [EnvRow(envs, row).next_config for row in range(envs.learner.count)]
        for row, config in zip(rows, values, strict=True):
            each[row] = config
        envs.next_config = each
    elif name not in (*_SETTABLE, *_FIXED):
        raise AttributeError(f"The envs are rows of one batch, so {name!r} cannot be set on them.")
    elif len(set(rows)) < envs.learner.count or not all(same(value, values[0]) for value in values):
        raise UserError(f"All the envs share one {name}, so it must be set to one value for all of them.")
    else:
        setattr(envs, name, values[0])


def same(one: Any, other: Any) -> bool:
    """Whether two values that a user gave are equal. Either may be an array."""
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return np.array_equal(one, other)
    return one is other or one == other
