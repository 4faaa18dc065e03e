"""Trained policies: safetensors files that store by name and run without torch."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt, PositiveFloat
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from ...envs.core import Context, Game, UserError, game_names, load_game
from ...envs.core.chance import check_seed
from ...envs.core.engine.buffers import FROM_EPISODE
from ...envs.core.engine.driver import layouts
from ...envs.core.errors import true_or_false
from ...envs.core.storage.files import MEGABYTE, check_file, replacing
from ...envs.core.storage.stored import checksummed_json, parse_stored
from ..compiled import NO_WORDS, CompiledAgent, Keys
from ..network import Critic, Layer, Network
from .inference import logits_kernel, pack, policy_kernel, room_for

FORMAT_VERSION = 2  # Adds `samples`. A policy that does not sample is saved as 1, which every release reads.
MAX_BYTES = 256 * MEGABYTE
_CRITIC = "critic"  # In its tensors' names, where a network has its place.


class NetworkCard(BaseModel):
    """A `Network`. Its numbers are places in the card's lists of names."""

    scene: str
    when: NonNegativeInt | None
    fields: list[NonNegativeInt] = Field(min_length=1)
    actions: list[NonNegativeInt] = Field(min_length=1)
    depth: int = Field(ge=1, le=64)


class CriticCard(BaseModel, allow_inf_nan=False):
    """A `Critic`. It reads every field in the card's list."""

    depth: int = Field(ge=1, le=64)
    discount: float = Field(ge=0, le=1)
    reward_scale: PositiveFloat


class PolicyCard(BaseModel, allow_inf_nan=False):
    """What a policy file says about itself."""

    format_version: int = FORMAT_VERSION
    game: str
    observation_names: list[str]
    observation_scales: list[PositiveFloat]
    action_names: list[str]
    activation: Literal["relu", "tanh"]
    networks: list[NetworkCard] = Field(min_length=1, max_length=256)
    config: dict[str, Any]
    other_configs: list[dict[str, Any]] = []  # That it was also trained under.
    recipe: dict[str, Any]
    samples: bool = False
    critic: CriticCard | None = None  # Releases that do not know it ignore it.


class Policy(CompiledAgent):
    """A trained agent, which plays its likeliest legal action or samples one. It needs no torch.

    Samples follow from the episode's seed, so a seed gives the same episode in every runner.

    Args:
        game: The game that it plays.
        networks: One for each scene. A decision goes to the first that fits it.
        activation: `relu` or `tanh`.
        config: The rules that it was trained under, as JSON-ready data.
        recipe: The recipe that trained it, likewise.
        other_configs: Any other rules that it was also trained under.
        samples: Whether it draws each action by its `probabilities`, as a bluff needs.
        seed: For its samples where `act` is given no context.
        critic: Its value function, by which `master` rates positions. Its weights keep half precision.

    Attributes:
        card: What its file says about it, such as the names of its fields and actions.
    """

    def __init__(
        self,
        game: Game,
        networks: Sequence[Network],
        activation: str,
        config: dict[str, Any],
        recipe: dict[str, Any],
        other_configs: Sequence[dict[str, Any]] = (),
        samples: bool = False,
        seed: int = 0,
        critic: Critic | None = None,
    ) -> None:
        super().__init__(f"A {game.name} policy", game)
        self.networks = [
            replace(one, layers=[(np.array(w, "f4", order="C"), np.array(b, "f4")) for w, b in one.layers])
            for one in networks
        ]
        self.critic = critic and replace(critic, layers=[_halved(*layer) for layer in critic.layers])
        self.data = pack(self.networks, activation, true_or_false("samples", samples))
        self._seed, self._choices = check_seed(seed), 0
        self.room, self._no_setups = room_for(self.data, len(game.actions)), np.zeros(0, layouts(game).setup)
        self.card = PolicyCard.model_validate(
            {
                "format_version": FORMAT_VERSION if samples else 1,
                "game": game.name,
                "observation_names": game.layout.names,
                "observation_scales": game.layout.scales.tolist(),
                "action_names": game.action_names,
                "activation": activation,
                "networks": [vars(one) | {"depth": len(one.layers)} for one in networks],
                "config": config,
                "other_configs": other_configs,
                "recipe": recipe,
                "samples": samples,
                "critic": critic and vars(critic) | {"depth": len(critic.layers)},
            }
        )

    def with_sampling(self, samples: bool, seed: int = 0) -> "Policy":
        """Make a copy that samples its actions, or one that always plays the likeliest.

        Args:
            samples: Whether the copy samples.
            seed: For its samples where `act` is given no context.

        Returns:
            The copy. A file that it saves keeps the choice.
        """
        return type(self)(*self._arguments(), samples, seed, self.critic)

    def _arguments(self) -> tuple[Any, Any, Any, Any, Any, Any]:
        card = self.card
        return self.game, self.networks, card.activation, card.config, card.recipe, card.other_configs

    def logits(self, observations: np.ndarray) -> np.ndarray:
        """Rate every action, legal or not.

        Args:
            observations: A batch of observations.

        Returns:
            An array of shape (rows, actions). An action that the row's network lacks gets a very low logit.
        """
        observations, fields = np.ascontiguousarray(observations, np.float32), len(self.game.layout.names)
        if observations.shape[1:] != (fields,):
            raise UserError(f"logits takes an array of shape (rows, {fields}), not {observations.shape}.")
        logits = np.empty((len(observations), len(self.game.actions)), np.float32)
        logits_kernel()(observations, self.data, np.empty(self.room, np.float32), logits)
        return logits

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """How likely each action is when the policy samples, as it did in training.

        Args:
            observations: A batch of observations.
            masks: Their legal actions.

        Returns:
            An array of shape (rows, actions) whose rows sum to 1. Illegal actions get 0.
        """
        logits = np.where(masks, self.logits(observations), -np.inf)
        weights = np.exp(logits - logits.max(axis=1, keepdims=True))
        return weights / weights.sum(axis=1, keepdims=True)

    def kernel(self) -> Callable[..., None]:
        """The kernel that runs the networks, and chooses each row's action."""
        return policy_kernel(self.game)

    def keys(self, observations: np.ndarray, masks: np.ndarray, context: Context | None) -> Keys:
        """The context's chance, or without one the policy's own. It reads no rules."""
        if not self.card.samples:
            return NO_WORDS, NO_WORDS, 0, 0, self._no_setups
        if context is not None:
            return context.keys, NO_WORDS, FROM_EPISODE, 0, self._no_setups
        first, self._choices = self._choices, self._choices + len(masks)
        return np.arange(first, self._choices), NO_WORDS, self._seed, 0, self._no_setups

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = *self._arguments(), self.card.samples, self._seed, self.critic
        return type(self), arguments, {"_choices": self._choices}

    def save(self, path: Path) -> None:
        """Save the policy as a safetensors file, whole or not at all.

        Args:
            path: The file to write.
        """
        tensors = {}
        for place, network in [*enumerate(self.networks), *([(_CRITIC, self.critic)] if self.critic else [])]:
            for depth, (weights, biases) in enumerate(network.layers):
                tensors |= {f"{place}.{depth}.weights": weights, f"{place}.{depth}.biases": biases}
        card = checksummed_json(self.card, (tensors[name] for name in sorted(tensors)))
        with replacing(path, MAX_BYTES) as draft:
            draft.write_bytes(save(tensors, {"freebooter": card}))

    @classmethod
    def load(cls, path: Path, game: Game | None = None) -> "Policy":
        """Read a policy file. Its fields and actions are matched to the game's by name.

        Args:
            path: The safetensors file.
            game: The game that it plays. By default it is the registered game that the file names.

        Returns:
            The policy.

        Raises:
            UserError: If the file is damaged, is another game's, or needs a field or action that is gone.
        """
        card, layers, critic_layers = _read(path)
        if game is None and card.game not in game_names():
            raise UserError(
                f"{path} is a policy for {card.game}, which is not built in. "
                "Name that game too, as with --game FILE.py."
            )
        game = game or load_game(card.game)
        if card.game != game.name:
            raise UserError(f"{path} is a policy for {card.game}, not for {game.name}.")
        networks = _matched_by_name(path, card, layers, game)
        trained = card.config, card.recipe, card.other_configs
        critic = _matched_critic(card, critic_layers, game)
        return cls(game, networks, card.activation, *trained, card.samples, critic=critic)


def _halved(weights: np.ndarray, biases: np.ndarray) -> Layer:
    """A critic's layer as it is stored. A critic reads every field, so it is a large part of a file."""
    most = float(np.finfo("f2").max)
    return np.array(np.clip(weights, -most, most), "f2", order="C"), np.array(biases, "f4")


def _read(path: Path) -> tuple[PolicyCard, list[list[Layer]], list[Layer]]:
    """The card, each network's layers, and the critic's."""
    check_file(path, MAX_BYTES)
    try:
        with safe_open(path, "numpy") as file:
            text = (file.metadata() or {})["freebooter"]
            tensors = {name: file.get_tensor(name) for name in sorted(file.keys())}
        card = parse_stored(text, path, PolicyCard, "policy", tensors.values())
        layers = [_layers(tensors, place, network.depth) for place, network in enumerate(card.networks)]
        critic = _layers(tensors, _CRITIC, card.critic.depth if card.critic else 0)
    except (SafetensorError, KeyError, TypeError, AttributeError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        hint = (
            " To run an SB3 model, and the pickles in it, name it sb3:FILE." if path.suffix == ".zip" else ""
        )
        raise UserError(f"{path} is damaged, or is no Freebooter policy ({cause}).{hint}") from None
    consistent = all(_is_consistent(card, *pair) for pair in zip(card.networks, layers, strict=True))
    if not consistent or (critic and not _leads(len(card.observation_names), critic, 1)):
        raise UserError(
            f"{path} is damaged: its layers do not fit its names, or hold numbers that are not finite."
        )
    return card, layers, critic


def _layers(tensors: dict[str, np.ndarray], owner: int | str, count: int) -> list[Layer]:
    return [(tensors[f"{owner}.{at}.weights"], tensors[f"{owner}.{at}.biases"]) for at in range(count)]


def _is_consistent(card: PolicyCard, network: NetworkCard, layers: list[Layer]) -> bool:
    fields = len(card.observation_names)
    consistent = len(card.observation_scales) == fields > max(*network.fields, network.when or 0)
    for listed in (card.observation_names, card.action_names, network.fields, network.actions):
        consistent &= len(set(listed)) == len(listed)
    consistent &= max(network.actions) < len(card.action_names)
    return consistent and _leads(len(network.fields), layers, len(network.actions))


def _leads(width: int, layers: list[Layer], outputs: int) -> bool:
    """Whether the layers are finite, and lead from `width` inputs to so many outputs."""
    consistent = True
    for weights, biases in layers:
        consistent &= biases.ndim == 1 and weights.shape == (width, biases.size)
        consistent &= bool(np.isfinite(weights).all() and np.isfinite(biases).all())
        width = biases.size
    return consistent and width == outputs


def _matched_critic(card: PolicyCard, layers: list[Layer], game: Game) -> Critic | None:
    """The same critic over today's fields, which include the card's."""
    if card.critic is None:
        return None
    (weights, biases), *deeper = layers
    fields = [game.layout.names.index(name) for name in card.observation_names]
    first = np.zeros((len(game.layout.names), len(biases)))
    first[fields] = weights * (game.layout.scales[fields] / card.observation_scales)[:, None]
    return Critic([(first, biases), *deeper], card.critic.discount, card.critic.reward_scale)


def _matched_by_name(path: Path, card: PolicyCard, layers: list[list[Layer]], game: Game) -> list[Network]:
    """The same networks over today's fields and actions. They ignore new fields and avoid new actions."""
    names = game.layout.names
    gone = [name for name in card.observation_names if name not in names]
    gone += [name for name in card.action_names if name not in game.actions]
    if gone:
        raise UserError(f"{path} needs {', '.join(gone[:5])}, which {game.name} does not have.")
    fields = [names.index(name) for name in card.observation_names]
    actions = [game.action_names.index(name) for name in card.action_names]
    rescaled = game.layout.scales[fields] / card.observation_scales
    return [
        Network(
            stored.scene,
            None if stored.when is None else fields[stored.when],
            [fields[place] for place in stored.fields],
            [actions[place] for place in stored.actions],
            [(weights * rescaled[stored.fields, None], biases), *deeper],
        )
        for stored, ((weights, biases), *deeper) in zip(card.networks, layers, strict=True)
    ]
