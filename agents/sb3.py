"""A user's own Stable-Baselines3 model as an agent, which sees what it saw in training."""

import copy
import inspect
import os
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from gymnasium import spaces

from ..envs.core import Agent, Context, Game, UserError, game_names, load_game
from ..envs.core.adapters.presentation import FLAT, GRID
from ..envs.core.errors import brief, true_or_false
from ..envs.core.seated import Seated
from .base import BatchAgent
from .sampling import Uniforms, sample_actions
from .sb3_files import load_statistics
from .sb3_inputs import ModelInputs, parts_of


class SB3Agent(BatchAgent):
    """An SB3 model with no memory as an agent.

    Attributes:
        policy: The model's network.
        inputs: The form of its observations.
        statistics: Its `VecNormalize`, if it had one.
        deterministic: Whether it plays its likeliest action.
        exploration: For DQN and its kin, the share of random actions when it samples. Otherwise `None`.
    """

    def __init__(
        self, model: Any, inputs: ModelInputs, deterministic: bool, statistics: Any, seed: int
    ) -> None:
        game = inputs.presentation.game
        super().__init__(f"This {game.name} model", game)
        self.__name__ = type(model).__name__
        # The model itself holds envs and logs, which no other process could be sent.
        self.policy, self.statistics = getattr(model, "policy", model), statistics
        self.inputs, self.deterministic = inputs, deterministic
        self._maskable = "action_masks" in inspect.signature(self.policy.predict).parameters
        self._uniforms = None if deterministic else Uniforms(seed)
        self.exploration = getattr(model, "exploration_rate", None)

    def with_sampling(self, samples: bool, seed: int = 0) -> Self:
        """A copy that samples its actions, by `seed` where it has no context, or that plays the likeliest."""
        other = copy.copy(self)
        other.deterministic, other._uniforms = not samples, Uniforms(seed) if samples else None
        return other

    def act(self, obs: Any, mask: np.ndarray, context: Context | None = None) -> Any:
        """Choose actions. Observations in the model's own form are used as they are, and need no context."""
        single, rows = self.inputs.single, np.shape(mask)[:-1]
        if not isinstance(obs, Mapping) or any(
            np.shape(obs.get(key, ())) != (*rows, *part.shape) for key, part in single.items()
        ):
            return super().act(obs, mask, context)
        shown = {key: np.reshape(obs[key], (-1, *part.shape)) for key, part in single.items()}
        chosen = self._play(shown, np.atleast_2d(mask), context)
        return chosen if rows else int(chosen[0])

    def choose(self, observations: np.ndarray, masks: np.ndarray, context: Context | None) -> np.ndarray:
        """The model's action for each row, from observations in the form that it trained on."""
        return self._play(self._shown(observations, masks, context), masks, context)

    def sampled_chances(self, observations: np.ndarray, masks: np.ndarray, context: Context) -> np.ndarray:
        """The probability of each action in each row, for a model that samples and has no memory."""
        seen = self._whole(self._normalised(self._shown(observations, masks, context)))
        return self._predict(seen, masks, None)[1]

    def _shown(self, observations: np.ndarray, masks: np.ndarray, context: Context | None) -> dict[str, Any]:
        if context is None and GRID in self.inputs.single:
            raise UserError(
                f"{self._description} reads a grid of shape {self.inputs.single[GRID].shape}. Give it raw "
                "observations with that grid, or the env's context()."
            )
        shown = self.inputs.presentation.show(observations, masks, lambda shape: context.grids(shape))  # pyright: ignore
        return parts_of(shown)

    def _play(self, shown: dict[str, Any], masks: np.ndarray, context: Context | None) -> np.ndarray:
        return self._decide(self._whole(self._normalised(shown)), masks, context, None)[0]

    def _whole(self, parts: dict[str, Any]) -> Any:
        return parts[FLAT] if self.inputs.presentation.plain else parts

    def _normalised(self, parts: dict[str, Any]) -> dict[str, Any]:
        """The observations under the statistics, or as they are if those are of another shape."""
        if not self.statistics or not _fit(self.statistics, {key: own[0] for key, own in parts.items()}):
            return parts
        return parts_of(self.statistics.normalize_obs(self._whole(parts)))

    def _decide(self, seen: Any, masks: np.ndarray, context: Context | None, state: Any) -> Any:
        """The actions, and a recurrent policy's next state."""
        best, probabilities, after = self._predict(seen, masks, state)
        if self._uniforms is None:
            return best, after
        return sample_actions(probabilities, self._uniforms.next(len(probabilities), context)), after

    def _predict(self, seen: Any, masks: np.ndarray, state: Any) -> tuple[Any, Any, Any]:
        """The likeliest actions, every action's probability if it samples, and the next state."""
        given = {"action_masks": masks.astype(bool)} if self._maskable else {}
        recurrent = {} if state is None else {"state": state}
        best, after = self.policy.predict(seen, deterministic=True, **given, **recurrent)
        if self.deterministic:
            return best, None, after
        if self.exploration is not None:
            probabilities = np.full(masks.shape, self.exploration / masks.shape[1])
            probabilities[np.arange(len(best)), best] += 1 - self.exploration
        else:
            probabilities = self._probabilities(seen, given, state, after)
        return best, probabilities, after

    def _probabilities(self, seen: Any, given: dict[str, Any], state: Any, after: Any) -> np.ndarray:
        import torch

        policy, inputs = self.policy, self.policy.obs_to_tensor(seen)[0]
        with torch.no_grad():
            if after is None:
                found = policy.get_distribution(inputs, **given)
            else:
                before = map(np.zeros_like, after) if state is None else state
                tensors = tuple(torch.as_tensor(part, device=policy.device) for part in before)
                found = policy.get_distribution(inputs, tensors, torch.zeros(1, device=policy.device))[0]
        return found.distribution.probs.cpu().numpy()


class SB3AgentWithMemory(SB3Agent):
    """A model with stacked frames or a recurrent state. It plays one episode at a time."""

    _frames: Any = None
    _state: Any = None

    def reset(self) -> None:
        """Forget the frames and the recurrent state, to begin an episode."""
        self._frames = self._state = None

    def __deepcopy__(self, _: Any) -> Self:
        """Copies share the network. Their frames and state are replaced at each step, never changed."""
        return copy.copy(self)

    def _play(self, shown: dict[str, Any], masks: np.ndarray, context: Context | None) -> np.ndarray:
        seen = self._normalised(shown)
        if self.inputs.stacks:
            self._frames = self.inputs.pushed(self._frames, seen)
            seen = self._normalised(self._frames)
        actions, self._state = self._decide(self._whole(seen), masks, context, self._state)
        return actions


def from_sb3(
    model: Any,
    game: str | Game | None = None,
    *,
    normalize: Any = None,
    deterministic: bool = True,
    seed: int = 0,
) -> Agent:
    """An agent that plays a Stable-Baselines3 model as it trained.

    Args:
        model: A trained model, such as a MaskablePPO, PPO, RecurrentPPO or DQN. It may have trained on flat
            or raw observations, with or without the mask in them. Its frame stack and recurrent state are
            kept for each episode.
        game: The game that it plays. By default its spaces tell.
        normalize: Its `VecNormalize`, or the path to which that was saved. The default is that of the
            model's own env. `False` says that it had none.
        deterministic: Play the likeliest action. Otherwise it samples, by the episode's seed.
        seed: For its samples where `act` is given no context.

    Returns:
        The agent. If the model knows no masks, its illegal actions are played as the env plays them.
    """
    if not hasattr(model, "predict"):
        raise UserError(
            f"from_sb3 takes a loaded model, such as PPO.load(path), not a {type(model).__name__}."
        )
    deterministic = true_or_false("deterministic", deterministic)
    inputs = _inputs_of(model, game)
    statistics = _statistics(model, inputs, normalize)
    if statistics and not (_fit(statistics, inputs.single) or _fit(statistics, inputs.stacked)):
        own = {key: part.mean for key, part in parts_of(statistics.obs_rms).items()}
        raise UserError(f"normalize is for observations of {_shapes(own)}, not {_shapes(inputs.stacked)}.")
    if inputs.stacks or hasattr(getattr(model, "policy", None), "lstm_actor"):
        return Seated(SB3AgentWithMemory(model, inputs, deterministic, statistics, seed))
    return SB3Agent(model, inputs, deterministic, statistics, seed)


def _inputs_of(model: Any, named: str | Game | None) -> ModelInputs:
    space, actions = model.observation_space, getattr(model, "action_space", None)
    for game in map(load_game, game_names() if named is None else [named]):
        if inputs := ModelInputs.of(game, space):
            if actions is not None and actions != spaces.Discrete(len(game.actions)):
                raise UserError(
                    f"This model's actions are {actions}, and {game.name} has {len(game.actions)}."
                )
            return inputs
    raise UserError(
        f"This model's observation space, of {_shapes(parts_of(space))}, is not that of "
        f"{getattr(named, 'name', named or 'any game')}, alone or in stacked frames."
    )


def _shapes(parts: dict[str, Any]) -> str:
    return f"shape {parts[FLAT].shape}" if list(parts) == [FLAT] else f"the keys {brief(', '.join(parts))}"


def _fit(statistics: Any, parts: dict[str, Any]) -> bool:
    """Whether the statistics are for observations that have the shapes of these parts."""
    own = parts_of(statistics.obs_rms)
    return isinstance(statistics.obs_rms, dict) == (list(parts) != [FLAT]) and all(
        key in parts and parts[key].shape == part.mean.shape for key, part in own.items()
    )


def _statistics(model: Any, inputs: ModelInputs, normalize: Any) -> Any:
    """The `VecNormalize` that scales the model's observations, or `None`."""
    if normalize is False:
        return None
    if isinstance(normalize, str | os.PathLike):
        normalize = load_statistics(normalize)
    elif normalize is None and hasattr(model, "get_vec_normalize_env"):
        normalize = model.get_vec_normalize_env()
    if normalize is None:
        if _was_normalised(model, inputs):
            raise UserError(
                "This model trained under VecNormalize, whose statistics SB3 keeps in a file of their own. "
                "Give from_sb3 that file as normalize=, or name both, as in sb3:model.zip+vecnormalize.pkl."
            )
        return None
    if not hasattr(normalize, "normalize_obs"):
        raise UserError(f"normalize takes a VecNormalize or its file, not a {type(normalize).__name__}.")
    return normalize if normalize.norm_obs else None


def _was_normalised(model: Any, inputs: ModelInputs) -> bool:
    """Whether the model trained under `VecNormalize`, judged by the last observations that it kept."""
    seen, raw = getattr(model, "_last_obs", None), getattr(model, "_last_original_obs", None)
    if raw is None:  # SB3 keeps the observation before normalising only if it may have normalised.
        return False
    if seen is None:  # It was loaded with a new env. Only those with a replay buffer always keep `raw`.
        return not hasattr(model, "replay_buffer")
    # Normalising takes fields below 0 that never are.
    lows = {
        key: np.minimum(part.low if part.low.ndim == 1 else part.low.min(), 0)
        for key, part in inputs.single.items()
    }
    return any((own.reshape(-1, lows[key].size) < lows[key]).any() for key, own in parts_of(seen).items())
