"""A user's own Stable-Baselines3 model as an agent, which sees what it saw in training."""

import copy
import inspect
import os
from typing import Any, Self

import numpy as np
from gymnasium import spaces

from ..envs.core import Agent, Context, Game, UserError, game_names, load_game
from ..envs.core.seated import Seated
from .base import BatchAgent
from .sampling import Uniforms, sample_actions
from .sb3_files import load_statistics


class SB3Agent(BatchAgent):
    """An SB3 model with no memory as an agent. `statistics` is its `VecNormalize`, if it had one."""

    def __init__(self, model: Any, game: Game, deterministic: bool, statistics: Any, seed: int) -> None:
        super().__init__(f"This {game.name} model", game)
        self.__name__ = type(model).__name__
        # The model itself holds envs and logs, which no other process could be sent.
        self._policy, self._statistics = getattr(model, "policy", model), statistics
        self._maskable = "action_masks" in inspect.signature(self._policy.predict).parameters
        self._uniforms = None if deterministic else Uniforms(seed)
        self._exploration = getattr(model, "exploration_rate", None)  # Of DQN and its kin.

    def choose(self, observations: np.ndarray, masks: np.ndarray, context: Context | None) -> np.ndarray:
        """The model's action for each row, from observations that are normalised as in training."""
        return self._decide(self._normalised(observations), masks, context, None)[0]

    def _normalised(self, observations: np.ndarray) -> np.ndarray:
        """The observations under the statistics, or as they are if those are of another shape."""
        fits = self._statistics and self._statistics.obs_rms.mean.shape == observations.shape[1:]
        return self._statistics.normalize_obs(observations) if fits else observations

    def _decide(self, seen: np.ndarray, masks: np.ndarray, context: Context | None, state: Any) -> Any:
        """The actions, and a recurrent policy's next state."""
        given = {"action_masks": masks.astype(bool)} if self._maskable else {}
        recurrent = {} if state is None else {"state": state}
        best, after = self._policy.predict(seen, deterministic=True, **given, **recurrent)
        if self._uniforms is None:
            return best, after
        if self._exploration is not None:
            probabilities = np.full(masks.shape, self._exploration / masks.shape[1])
            probabilities[np.arange(len(best)), best] += 1 - self._exploration
        else:
            probabilities = self._probabilities(seen, given, state, after)
        return sample_actions(probabilities, self._uniforms.next(len(probabilities), context)), after

    def _probabilities(self, seen: np.ndarray, given: dict[str, Any], state: Any, after: Any) -> np.ndarray:
        import torch

        policy, inputs = self._policy, self._policy.obs_to_tensor(seen)[0]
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

    def __init__(self, model: Any, game: Game, deterministic: bool, statistics: Any, seed: int) -> None:
        super().__init__(model, game, deterministic, statistics, seed)
        self._shape = model.observation_space.shape
        self.reset()

    def reset(self) -> None:
        """Forget the frames and the recurrent state, to begin an episode."""
        self._frames: Any = None
        self._state: Any = None

    def __deepcopy__(self, _: Any) -> Self:
        """Copies share the network. Their frames and state are replaced at each step, never changed."""
        return copy.copy(self)

    def choose(self, observations: np.ndarray, masks: np.ndarray, context: Context | None) -> np.ndarray:
        """Add the one observation to the stack of frames, and return the model's action for that."""
        frame = self._normalised(observations)
        if self._frames is None:
            # Gymnasium's wrapper adds an axis and repeats the first frame. SB3's begins with zeros.
            first = frame if len(self._shape) == 2 else np.zeros_like(frame)
            self._frames = np.repeat(first, np.prod(self._shape) // frame.size, axis=0)
        self._frames = np.concatenate([self._frames[1:], frame])
        seen = self._frames.reshape(1, *self._shape)
        seen = seen if seen.shape == frame.shape else self._normalised(seen)
        actions, self._state = self._decide(seen, masks, context, self._state)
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
        model: A trained model, such as a MaskablePPO, PPO, RecurrentPPO or DQN. Its frame stack and
            recurrent state are kept for each episode.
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
    game = _game_of(model, game)
    fields, shape = (len(game.layout.names),), model.observation_space.shape
    statistics = _statistics(model, game, normalize)
    if statistics and statistics.obs_rms.mean.shape not in (fields, shape):
        raise UserError(
            f"normalize is for observations of shape {statistics.obs_rms.mean.shape}, not {shape}."
        )
    if shape != fields or hasattr(getattr(model, "policy", None), "lstm_actor"):
        return Seated(SB3AgentWithMemory(model, game, deterministic, statistics, seed))
    return SB3Agent(model, game, deterministic, statistics, seed)


def _game_of(model: Any, named: str | Game | None) -> Game:
    space, actions = model.observation_space, getattr(model, "action_space", None)
    for game in map(load_game, game_names() if named is None else [named]):
        if _is_space_of(space, game):
            if actions is not None and actions != spaces.Discrete(len(game.actions)):
                raise UserError(
                    f"This model's actions are {actions}, and {game.name} has {len(game.actions)}."
                )
            return game
    raise UserError(
        f"This model's observation space, of shape {space.shape}, is not that of "
        f"{getattr(named, 'name', named or 'any game')}, alone or in stacked frames."
    )


def _is_space_of(space: Any, game: Game) -> bool:
    """Whether `space` is the game's observation space, or a stack of that."""
    if not isinstance(space, spaces.Box):
        return False
    frames, rest = divmod(space.low.size, len(game.layout.names))
    # VecFrameStack repeats each bound where it should repeat them all.
    return not rest and any(
        np.array_equal(space.low.ravel(), stack(game.layout.low, frames))
        and np.array_equal(space.high.ravel(), stack(game.layout.high, frames))
        for stack in (np.tile, np.repeat)
    )


def _statistics(model: Any, game: Game, normalize: Any) -> Any:
    """The `VecNormalize` that scales the model's observations, or `None`."""
    if normalize is False:
        return None
    if isinstance(normalize, str | os.PathLike):
        normalize = load_statistics(normalize)
    elif normalize is None and hasattr(model, "get_vec_normalize_env"):
        normalize = model.get_vec_normalize_env()
    if normalize is None:
        if _was_normalised(model, game):
            raise UserError(
                "This model trained under VecNormalize, whose statistics SB3 keeps in a file of their own. "
                "Give from_sb3 that file as normalize=, or name both, as in sb3:model.zip+vecnormalize.pkl."
            )
        return None
    if not hasattr(normalize, "normalize_obs"):
        raise UserError(f"normalize takes a VecNormalize or its file, not a {type(normalize).__name__}.")
    return normalize if normalize.norm_obs else None


def _was_normalised(model: Any, game: Game) -> bool:
    """Whether the model trained under `VecNormalize`, judged by the last observations that it kept."""
    seen, raw = getattr(model, "_last_obs", None), getattr(model, "_last_original_obs", None)
    if raw is None:  # SB3 keeps the observation before normalising only if it may have normalised.
        return False
    if seen is None:  # It was loaded with a new env. Only those with a replay buffer always keep `raw`.
        return not hasattr(model, "replay_buffer")
    # Normalising takes fields below 0 that never are.
    return bool((seen.reshape(-1, len(game.layout.low)) < np.minimum(game.layout.low, 0)).any())
