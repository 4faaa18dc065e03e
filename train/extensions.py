"""What a user brings to a run from Stable-Baselines3: callbacks, wrappers and a policy class."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.callbacks import BaseCallback, CallbackList, ConvertCallback

from ..envs.core import UserError
from ..envs.core.errors import echo, unknown
from ..envs.core.registry import import_attribute
from ..envs.core.seated import cause_of
from .runs import ExtensionNames


@dataclass(frozen=True)
class Extensions:
    """The arguments of `train` that are SB3 objects, imported and checked. `train` says what each means."""

    callbacks: list[BaseCallback] = field(default_factory=list)
    wrappers: list[Any] = field(default_factory=list)
    policy: Any = None
    policy_kwargs: dict[str, Any] = field(default_factory=dict)
    observation: str = "flat"
    grid_size: Any = None

    @classmethod
    def of(
        cls, callback: Any, wrappers: Any, policy: Any, policy_kwargs: Any, observation: str, grid_size: Any
    ) -> "Extensions":
        """Check what `train` was given. Each object may be named as `module:attr`."""
        policy_kwargs = {} if policy_kwargs is None else _imported(policy_kwargs)
        if not isinstance(policy_kwargs, Mapping):
            raise UserError(f"policy_kwargs is a dict, and not {echo(policy_kwargs)}.")
        callbacks, policy = [own for one in _each(callback) for own in _callbacks(one)], _policy(policy)
        return cls(callbacks, _each(wrappers), policy, dict(policy_kwargs), observation, grid_size)

    def callback(self) -> BaseCallback | None:
        """All the callbacks as one, if there are any."""
        return CallbackList(self.callbacks) if self.callbacks else None

    def names(self) -> ExtensionNames:
        """What `run.json` keeps of them."""
        return ExtensionNames(
            callbacks=[
                name_of(getattr(one, "callback", None) if type(one) is ConvertCallback else one)
                for one in self.callbacks
            ],
            wrappers=name_of(self.wrappers),
            policy=name_of(self.policy),
            policy_kwargs=name_of(self.policy_kwargs),
            observation=self.observation,
            grid_size=name_of(self.grid_size),
        )


def name_of(value: Any) -> Any:
    """A value as JSON that is the same in every process. Code is named by `module:attr`."""
    if isinstance(value, Mapping):
        return {str(key): name_of(own) for key, own in value.items()}
    if isinstance(value, list | tuple):
        return [name_of(own) for own in value]
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, partial):
        given = [repr(name_of(own)) for own in value.args]
        given += [f"{key}={name_of(own)!r}" for key, own in sorted(value.keywords.items())]
        return f"{name_of(value.func)}({', '.join(given)})"
    if value is None or isinstance(value, str | int | float | Path):
        return str(value) if isinstance(value, Path) else value
    named: Any = value if hasattr(value, "__qualname__") else type(value)
    return f"{named.__module__}:{named.__qualname__}"


def _imported(given: Any) -> Any:
    return import_attribute(given) if isinstance(given, str) else given


def _each(given: Any) -> list[Any]:
    """One thing, none or a list, as a flat list of objects."""
    given = _imported(given)
    if isinstance(given, list | tuple):
        return [own for one in given for own in _each(one)]
    return [] if given is None else [given]


def _callbacks(given: Any) -> list[BaseCallback]:
    if isinstance(given, BaseCallback):
        return [given]
    if inspect.isroutine(given) and _takes(given, "locals", "globals") and not _takes(given):
        return [ConvertCallback(given)]
    if not callable(given):
        raise UserError(f"A callback is an SB3 BaseCallback, and not {echo(given)}.")
    try:
        made = _each(given())
    except Exception as error:
        raise UserError(
            f"The callback {name_of(given)} cannot be made with no arguments: {cause_of(error)}"
        ) from error
    if not made or not all(isinstance(one, BaseCallback) for one in made):
        raise UserError(f"{name_of(given)} gives {echo(made)}, which is no SB3 BaseCallback.")
    return made


def _takes(function: Any, *arguments: Any) -> bool:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        return False
    return True


def _policy(given: Any) -> Any:
    if isinstance(given, str) and ":" not in given:
        if given not in MaskablePPO.policy_aliases:
            raise unknown("policy", given, MaskablePPO.policy_aliases)
        return given
    found = _imported(given)
    if found is not None and not (isinstance(found, type) and issubclass(found, MaskableActorCriticPolicy)):
        raise UserError(f"policy is a subclass of MaskableActorCriticPolicy, and {name_of(found)} is not.")
    return found
