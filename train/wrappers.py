"""A user's `VecEnv` wrappers around a run's envs: checking them, and saving what SB3's own remember."""

import copy
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import gymnasium as gym
import numpy as np
from stable_baselines3.common.vec_env import VecEnv, VecEnvWrapper, VecFrameStack, VecNormalize

from ..agents.sb3_inputs import parts_of
from ..envs.core import UserError
from ..envs.core.seated import cause_of
from .extensions import name_of
from .vec_env import GameVecEnv

_REPLAYED = (VecNormalize, VecFrameStack)  # What `from_sb3` repeats when the model plays.
_TRIAL_STEPS = 32
_NO_SINGLE_ENVS = (
    "A run steps all its envs in one compiled call, so there is no single env for a Gymnasium wrapper. "
    "Give a VecEnvWrapper, or give MaskablePPO a DummyVecEnv of wrapped envs yourself."
)


def wrapped(envs: GameVecEnv, wrappers: Sequence[Any]) -> VecEnv:
    """The envs inside each wrapper in turn, so the first is the innermost."""
    outer: Any = envs
    for wrapper in wrappers:
        name, kind = name_of(wrapper), getattr(wrapper, "func", wrapper)
        if isinstance(kind, type) and issubclass(kind, gym.Wrapper | gym.vector.VectorWrapper):
            raise UserError(f"{name} is a Gymnasium wrapper. {_NO_SINGLE_ENVS}")
        try:
            outer = wrapper(outer)
        except Exception as error:
            hint = f" {_NO_SINGLE_ENVS}" if "gymnasium" in str(error).lower() else ""
            raise UserError(f"The wrapper {name} failed on a VecEnv: {cause_of(error)}{hint}") from error
        if getattr(outer, "unwrapped", None) is not envs or not isinstance(outer, VecEnv):
            raise UserError(f"The wrapper {name} must return a VecEnvWrapper of the envs that it is given.")
    return outer


def layers(envs: Any) -> list[Any]:
    """The wrappers around a vector env, from the outermost in."""
    return [envs, *layers(envs.venv)] if isinstance(envs, VecEnvWrapper) else []


class _Tap(VecEnvWrapper):
    """Notes the last observations and actions that passed."""

    seen: Any = None
    played: Any = None

    def reset(self) -> Any:
        self.seen = copy.deepcopy(obs := self.venv.reset())
        return obs

    def step_async(self, actions: np.ndarray) -> None:
        self.played = np.array(actions)
        self.venv.step_async(actions)

    def step_wait(self) -> Any:
        self.seen = copy.deepcopy((result := self.venv.step_wait())[0])
        return result


def check_wrappers(envs: GameVecEnv, wrappers: Sequence[Any]) -> None:
    """Try wrappers on spare envs, and refuse any without which the trained model would play differently."""
    stack = layers(outer := wrapped(envs, wrappers))
    for kind in _REPLAYED:
        if sum(isinstance(layer, kind) for layer in stack) > 1:
            raise UserError(f"wrappers has {kind.__name__} twice. Give it once.")
    taps, rng = [_Tap(outer)], np.random.default_rng(0)
    for layer in stack:
        layer.venv = _Tap(layer.venv)
        taps.append(layer.venv)
    taps[0].reset()
    for _ in range(_TRIAL_STEPS):
        masks = envs.action_masks()
        taps[0].step((rng.random(masks.shape) * masks).argmax(1))
        for layer, above, below in zip(stack, taps, taps[1:], strict=False):
            if not isinstance(layer, _REPLAYED) and (changed := _change(above, below)):
                raise UserError(
                    f"The wrapper {type(layer).__name__} changes {changed}, so the model would play "
                    "differently outside training. Only VecNormalize and VecFrameStack are repeated there. "
                    "To transform observations, use a features_extractor_class in policy_kwargs."
                )
    outer.close()


def _change(above: _Tap, below: _Tap) -> str | None:
    if above.action_space != below.action_space or not np.array_equal(above.played, below.played):
        return "actions"
    shown, given = parts_of(above.seen), parts_of(below.seen)
    same = above.observation_space == below.observation_space
    return None if same and all(np.array_equal(shown[key], given[key]) for key in given) else "observations"


def check_assignments(envs: VecEnv) -> None:
    """Refuse a curriculum that was assigned to a wrapper, which would not pass it on."""
    for name in ("levels", "next_config"):
        if any(name in vars(layer) for layer in layers(envs)):
            raise UserError(f'A wrapper does not pass {name} on. Use training_env.set_attr("{name}", ...).')


def share_statistics(all_envs: Sequence[VecEnv]) -> None:
    """Have every `VecNormalize` of a run update the first one's statistics, since one model sees them all."""
    found = [layer for envs in all_envs for layer in layers(envs) if isinstance(layer, VecNormalize)]
    for other in found[1:]:
        vars(other).update({key: vars(found[0])[key] for key in ("obs_rms", "ret_rms") if key in vars(other)})


def memory(envs: VecEnv) -> Iterator[tuple[str, Any, Callable[[Any], None]]]:
    """Each array that `VecNormalize` and `VecFrameStack` keep: a name, its value, and how to set it."""
    held: dict[str, tuple[Any, str]] = {}
    for layer in layers(envs):
        if isinstance(layer, VecNormalize):
            held["returns"] = layer, "returns"
            running = parts_of(vars(layer).get("obs_rms", {})) | {"the return": layer.ret_rms}
            held |= {f"{part} of {key}": (own, part) for key, own in running.items() for part in vars(own)}
        elif isinstance(layer, VecFrameStack):
            stacks = getattr(layer.stacked_obs, "sub_stacked_observations", {"all": layer.stacked_obs})
            held |= {f"frames of {key}": (own, "stacked_obs") for key, own in stacks.items()}
    for name, (owner, attribute) in held.items():
        yield name, getattr(owner, attribute), partial(setattr, owner, attribute)
