"""Warm starts: a run's actors begin as the networks of a trained policy."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from ..agents import Critic, Network, Policy
from ..agents.champions import load_champion
from ..agents.loader import is_reference, policy_file
from ..agents.network import Layer
from ..envs.core import Game, UserError
from ..envs.core.config.settings_files import flattened
from ..envs.core.errors import echo
from ..envs.core.storage.files import means_a_file, user_path

InitLike = str | os.PathLike[str] | Policy | None
# A policy is the best answer only to its own objective, and its weights suit the inputs that it had.
_INHERITED = ("ppo.gamma", "ppo.entropy", "ppo.reward_scale", "network.survey")
# Small steps, and advantages that lean little on the new value function. More of either undoes a champion.
_GENTLE = {"ppo.learning_rate": 1e-4, "ppo.gae_lambda": 0.98}
_CLOSED = 1e4  # Taken from the logit of an action that the policy never had, until the first update.


def load_init(game: Game, init: InitLike, seat: int = 0) -> Policy | None:
    """The policy that `init` names: `champion`, a policy file, or a run folder for its best policy."""
    if isinstance(init, Policy) and init.game.name != game.name:
        raise UserError(f"init is a policy for {init.game.name}, not for {game.name}.")
    if init is None or isinstance(init, Policy):
        return init
    if isinstance(init, str) and init.lower() == "champion":
        return load_champion(game, seat)
    if isinstance(init, str | os.PathLike) and not is_reference(str(init)):
        path = user_path(init)
        if means_a_file(path) or path.is_dir():
            return Policy.load(policy_file(path), game)
    raise UserError(f"init takes champion, a policy file or a run folder, and not {echo(init)}.")


def hidden_widths(network: Network | Critic) -> list[int]:
    """The widths of a trained network's hidden layers."""
    return [len(biases) for _, biases in network.layers[:-1]]


def network_settings(policy: Policy) -> dict[str, Any]:
    """The keys of a recipe's `[network]` that a policy fixes."""
    return {
        "layers": tuple(hidden_widths(policy.networks[0])),
        "activation": policy.card.activation,
        "by_scene": not policy.game.assets.scenes or policy.networks[0].when is not None,
    }


def recipe_changes(policy: Policy) -> dict[str, Any]:
    """What a warm start changes in a game's default recipe."""
    own = {key: value for key, value in flattened(policy.card.recipe) if key in _INHERITED}
    shape = {f"network.{key}": value for key, value in network_settings(policy).items()}
    if policy.critic:
        shape["network.value_layers"] = tuple(hidden_widths(policy.critic))
    return own | shape | _GENTLE | {"imitation.teacher": "", "imitation.keeps": ()}


def starting_critic(policy: Policy | None, widths: Sequence[int], reward_scale: float) -> list[Layer]:
    """The layers of the policy's critic at this scale of rewards, or none unless it has these widths."""
    if policy is None or policy.critic is None or hidden_widths(policy.critic) != list(widths):
        return []
    *hidden, (weights, biases) = policy.critic.layers
    factor = reward_scale / policy.critic.reward_scale
    return [*hidden, (weights.astype(np.float32) * factor, biases * factor)]


def starting_networks(policy: Policy, wanted: list[Network]) -> list[Network]:
    """The policy's networks for the scenes that a run plays, grown to today's fields and actions.

    Args:
        policy: Where the run starts.
        wanted: The run's networks, with no layers. Those that the policy lacks stay so.
    """
    fresh = {network.scene: network for network in wanted}
    today = {"all": Network.whole(policy.game)} | fresh
    unplayed = (
        {scene.name for scene in policy.game.assets.scenes} - today.keys() if "all" not in fresh else ()
    )
    kept = [_grown(one, today.get(one.scene, one)) for one in policy.networks if one.scene not in unplayed]
    if not kept:
        scenes = ", ".join(network.scene for network in policy.networks)
        raise UserError(f"init was trained for another seat. It knows only the scenes: {scenes}.")
    if any(network.when is None for network in kept):
        return kept
    return kept + [one for one in wanted if one.scene not in {network.scene for network in kept}]


def _grown(old: Network, today: Network) -> Network:
    """The same function of the old fields. New ones have no weight, and new actions are closed."""
    fields = [field for field in today.fields if field not in old.fields]
    actions = [action for action in today.actions if action not in old.actions]
    layers = list(old.layers)
    layers[0] = np.pad(layers[0][0], ((0, len(fields)), (0, 0))), layers[0][1]
    weights, biases = (
        np.pad(part, [(0, 0)] * (part.ndim - 1) + [(0, len(actions))], "mean") for part in layers[-1]
    )
    biases[len(old.actions) :] -= _CLOSED
    layers[-1] = weights, biases
    return replace(old, fields=old.fields + fields, actions=old.actions + actions, layers=layers)


@torch.no_grad()
def open_new_actions(actors: Any) -> None:
    """Let a run try the actions that its starting policy never had. Each begins at the others' mean logit."""
    for actor in actors:
        biases = actor.linear[-1].bias
        biases[biases < -_CLOSED / 2] += _CLOSED
