"""Trained policies: safetensors files that store by name and run without torch."""

import json
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, PositiveFloat, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from ..envs.core import Context, Game, UserError
from ..envs.core.files import MEGABYTE, check_file, check_format, replacing
from .base import BatchAgent
from .network import Layer, forward

FORMAT_VERSION = 1
MAX_BYTES = 256 * MEGABYTE
_NEVER = np.float32(-1e30)  # The logit of an action that the policy was not trained with.


class PolicyCard(BaseModel, allow_inf_nan=False):
    """What a policy file says about itself."""

    format_version: int = FORMAT_VERSION
    game: str
    observation_names: list[str]
    observation_scales: list[PositiveFloat]
    action_names: list[str]
    activation: Literal["relu", "tanh"]
    config: dict[str, Any]
    recipe: dict[str, Any]


class Policy(BatchAgent):
    """Plays the legal action with the highest logit."""

    def __init__(
        self, game: Game, layers: list[Layer], activation: str, config: dict[str, Any], recipe: dict[str, Any]
    ) -> None:
        super().__init__(f"A {game.name} policy", len(game.layout.names), len(game.actions))
        self.layers = [(np.array(w, np.float32, order="C"), np.array(b, np.float32)) for w, b in layers]
        self.card = PolicyCard.model_validate(
            {
                "game": game.name,
                "observation_names": game.layout.names,
                "observation_scales": game.layout.scales.tolist(),
                "action_names": game.action_names,
                "activation": activation,
                "config": config,
                "recipe": recipe,
            }
        )

    def logits(self, observations: np.ndarray) -> np.ndarray:
        return forward(self.layers, self.card.activation, np.ascontiguousarray(observations, np.float32))

    def choose(self, observations: np.ndarray, masks: np.ndarray, context: Context | None) -> np.ndarray:
        return np.where(masks, self.logits(observations), -np.inf).argmax(axis=1)

    def save(self, path: Path) -> None:
        tensors = {}
        for depth, (weights, biases) in enumerate(self.layers):
            tensors |= {f"{depth}.weights": weights, f"{depth}.biases": biases}
        with replacing(path) as draft:
            draft.write_bytes(save(tensors, {"freebooter": self.card.model_dump_json()}))

    @classmethod
    def load(cls, path: Path, game: Game) -> "Policy":
        card, layers = _read(path)
        if card.game != game.name:
            raise UserError(f"{path} is a policy for {card.game}, not for {game.name}.")
        return cls(
            game, _matched_by_name(path, card, layers, game), card.activation, card.config, card.recipe
        )


def _read(path: Path) -> tuple[PolicyCard, list[Layer]]:
    check_file(path, MAX_BYTES)
    try:
        with safe_open(path, "numpy") as file:
            stored = json.loads((file.metadata() or {})["freebooter"])
            check_format(str(path), stored["format_version"], FORMAT_VERSION)
            depths = range(len(file.keys()) // 2)
            layers = [
                (file.get_tensor(f"{depth}.weights"), file.get_tensor(f"{depth}.biases")) for depth in depths
            ]
        card = PolicyCard.model_validate(stored)
    except (SafetensorError, KeyError, TypeError, json.JSONDecodeError, ValidationError) as error:
        hint = " For an SB3 model, use from_sb3." if path.suffix == ".zip" else ""
        raise UserError(f"{path} is damaged, or is no Freebooter policy ({error}).{hint}") from None
    width = len(card.observation_names)
    sound = bool(layers) and len(card.observation_scales) == width
    for weights, biases in layers:
        sound &= biases.ndim == 1 and weights.shape == (width, biases.size)
        sound &= bool(np.isfinite(weights).all() and np.isfinite(biases).all())
        width = biases.size
    if not sound or width != len(card.action_names):
        raise UserError(
            f"{path} is damaged: its layers do not fit its names, or hold numbers that are not finite."
        )
    return card, layers


def _matched_by_name(path: Path, card: PolicyCard, layers: list[Layer], game: Game) -> list[Layer]:
    """The same network over today's fields and actions. It ignores new fields and avoids new actions."""
    names = game.layout.names
    gone = [name for name in card.observation_names if name not in names]
    gone += [name for name in card.action_names if name not in game.actions]
    if gone:
        raise UserError(f"{path} needs {', '.join(gone[:5])}, which {game.name} does not have.")
    rows = [names.index(name) for name in card.observation_names]
    weights = np.zeros((len(names), layers[0][1].size), np.float32)
    weights[rows] = layers[0][0] * (game.layout.scales[rows] / card.observation_scales)[:, None]
    layers = [(weights, layers[0][1]), *layers[1:]]

    columns = [game.action_names.index(name) for name in card.action_names]
    weights = np.zeros((len(layers[-1][0]), len(game.actions)), np.float32)
    biases = np.full(len(game.actions), _NEVER)
    weights[:, columns], biases[columns] = layers[-1]
    return [*layers[:-1], (weights, biases)]
