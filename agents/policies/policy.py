"""Trained policies: safetensors files that store by name and run without torch."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt, PositiveFloat
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from ...envs.core import Context, Game, UserError, game_names, load_game
from ...envs.core.storage.files import MEGABYTE, check_file, replacing
from ...envs.core.storage.stored import parse_stored, sealed
from ..base import BatchAgent
from ..network import Layer, Network, by_scene

FORMAT_VERSION = 1
MAX_BYTES = 256 * MEGABYTE
NEVER = np.float32(-1e30)  # The logit of an action that no network was trained with.


class NetworkCard(BaseModel):
    """A `Network`. Its numbers are places in the card's lists of names."""

    scene: str
    when: NonNegativeInt | None
    fields: list[NonNegativeInt] = Field(min_length=1)
    actions: list[NonNegativeInt] = Field(min_length=1)
    depth: int = Field(ge=1, le=64)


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


class Policy(BatchAgent):
    """Plays the legal action with the highest logit."""

    def __init__(
        self,
        game: Game,
        networks: Sequence[Network],
        activation: str,
        config: dict[str, Any],
        recipe: dict[str, Any],
        other_configs: Sequence[dict[str, Any]] = (),
    ) -> None:
        super().__init__(f"A {game.name} policy", game)
        self.networks = [
            replace(one, layers=[(np.array(w, "f4", order="C"), np.array(b, "f4")) for w, b in one.layers])
            for one in networks
        ]
        self.card = PolicyCard.model_validate(
            {
                "game": game.name,
                "observation_names": game.layout.names,
                "observation_scales": game.layout.scales.tolist(),
                "action_names": game.action_names,
                "activation": activation,
                "networks": [vars(one) | {"depth": len(one.layers)} for one in networks],
                "config": config,
                "other_configs": other_configs,
                "recipe": recipe,
            }
        )

    def logits(self, observations: np.ndarray) -> np.ndarray:
        observations = np.asarray(observations, np.float32)
        logits = np.full((len(observations), len(self.card.action_names)), NEVER)
        for place, rows in by_scene(self.networks, observations):
            network = self.networks[place]
            inputs = observations.take(rows, 0).take(network.fields, 1)
            logits[rows[:, None], network.actions] = network.forward(self.card.activation, inputs)
        return logits

    def probabilities(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """For a batch: how likely training would be to try each action. Illegal ones get 0."""
        logits = np.where(masks, self.logits(observations), -np.inf)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def choose(self, observations: np.ndarray, masks: np.ndarray, context: Context | None) -> np.ndarray:
        logits = self.logits(observations)
        chosen = np.where(masks, logits, -np.inf).argmax(axis=1)
        lost = logits[np.arange(len(chosen)), chosen] == NEVER
        if lost.any() and ((logits[lost] == NEVER).all(axis=1) & (masks[lost].sum(axis=1) > 1)).any():
            scenes = ", ".join(network.scene for network in self.networks)
            raise UserError(f"This policy was trained for another seat. It knows only the scenes: {scenes}.")
        return chosen

    def save(self, path: Path) -> None:
        tensors = {}
        for place, network in enumerate(self.networks):
            for depth, (weights, biases) in enumerate(network.layers):
                tensors |= {f"{place}.{depth}.weights": weights, f"{place}.{depth}.biases": biases}
        card = sealed(self.card, (tensors[name] for name in sorted(tensors)))
        with replacing(path, MAX_BYTES) as draft:
            draft.write_bytes(save(tensors, {"freebooter": card}))

    @classmethod
    def load(cls, path: Path, game: Game | None = None) -> "Policy":
        """Without a `game`, the file must be for a registered one."""
        card, layers = _read(path)
        if game is None and card.game not in game_names():
            raise UserError(f"{path} is a policy for {card.game}, which is not one of the registered games.")
        game = game or load_game(card.game)
        if card.game != game.name:
            raise UserError(f"{path} is a policy for {card.game}, not for {game.name}.")
        networks = _matched_by_name(path, card, layers, game)
        return cls(game, networks, card.activation, card.config, card.recipe, card.other_configs)


def _read(path: Path) -> tuple[PolicyCard, list[list[Layer]]]:
    check_file(path, MAX_BYTES)
    try:
        with safe_open(path, "numpy") as file:
            text = (file.metadata() or {})["freebooter"]
            tensors = {name: file.get_tensor(name) for name in sorted(file.keys())}
        card = parse_stored(text, path, PolicyCard, "policy", tensors.values())
        layers = [
            [
                (tensors[f"{place}.{depth}.weights"], tensors[f"{place}.{depth}.biases"])
                for depth in range(network.depth)
            ]
            for place, network in enumerate(card.networks)
        ]
    except (SafetensorError, KeyError, TypeError, AttributeError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        hint = (
            " To run an SB3 model, and the pickles in it, name it sb3:FILE." if path.suffix == ".zip" else ""
        )
        raise UserError(f"{path} is damaged, or is no Freebooter policy ({cause}).{hint}") from None
    if not all(_sound(card, *pair) for pair in zip(card.networks, layers, strict=True)):
        raise UserError(
            f"{path} is damaged: its layers do not fit its names, or hold numbers that are not finite."
        )
    return card, layers


def _sound(card: PolicyCard, network: NetworkCard, layers: list[Layer]) -> bool:
    width, fields = len(network.fields), len(card.observation_names)
    sound = len(card.observation_scales) == fields > max(*network.fields, network.when or 0)
    for listed in (card.observation_names, card.action_names, network.fields, network.actions):
        sound &= len(set(listed)) == len(listed)
    for weights, biases in layers:
        sound &= biases.ndim == 1 and weights.shape == (width, biases.size)
        sound &= bool(np.isfinite(weights).all() and np.isfinite(biases).all())
        width = biases.size
    return sound and width == len(network.actions) and max(network.actions) < len(card.action_names)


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
