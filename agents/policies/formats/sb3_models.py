"""Which Stable-Baselines3 models can be exported, and the `Policy` that a plain one amounts to."""

from typing import Any

import numpy as np

from ....envs.core import UserError
from ...network import Network
from ...sb3 import SB3Agent, SB3AgentWithMemory
from ..policy import Policy

_TRIALS = 64  # Observations on which an export must choose as its model does.


def check_exportable(agent: SB3Agent) -> None:
    """Refuse a model that no format can hold."""
    obstacles = {
        "it stacks frames, and an export remembers nothing": agent.inputs.stacks,
        "it has a recurrent state, and an export remembers nothing": isinstance(agent, SB3AgentWithMemory),
        "it reads the board's grid, for which an export has no input": agent.inputs.presentation.grid_shape,
        "its samples are a learner's random moves, not a strategy": (
            not agent.deterministic and agent.exploration is not None
        ),
    }
    if cause := next((cause for cause, holds in obstacles.items() if holds), None):
        raise UserError(f"This {agent.__name__} cannot be exported: {cause}.")


def trials(agent: SB3Agent) -> tuple[np.ndarray, np.ndarray]:
    """Random observations, and masks that allow everything, on which to try an export of `agent`."""
    layout, rng = agent.game.layout, np.random.default_rng(0)
    obs = rng.uniform(layout.low, layout.high, (_TRIALS, len(layout.names))).astype(np.float32)
    return obs, np.ones((_TRIALS, len(agent.game.actions)), np.float32)


def chooses_by(agent: SB3Agent, logits: np.ndarray) -> bool:
    """Whether the agent's likeliest action in each of the `trials` is the top one of these logits."""
    chosen = agent.with_sampling(False).act(*trials(agent))
    return np.allclose(logits[np.arange(_TRIALS), chosen], logits.max(1), 1e-4, 1e-6)


def as_policy(agent: SB3Agent) -> Policy:
    """The policy that plays as a checkpoint of our own learner, or a stock multilayer perceptron, does."""
    model, game, samples = agent.policy, agent.game, not agent.deterministic

    def refusal(cause: str) -> UserError:
        return UserError(f"This {agent.__name__} cannot be exported as source: {cause}. Use --onnx.")

    if agent.statistics:
        raise refusal("it has a VecNormalize")
    if hasattr(model, "actors"):
        networks = [actor.frozen() for actor in model.actors]
        return Policy(game, networks, model.activation_fn.__name__.lower(), {}, {}, samples=samples)
    if not agent.inputs.presentation.plain:
        raise refusal("its observation is a Dict")
    modules = _modules(model)
    kinds = [type(module).__name__.lower() for module in modules]
    activation = "tanh" if "tanh" in kinds else "relu"
    if kinds != ["flattenextractor", *["linear", activation] * (len(kinds) // 2 - 1), "linear"]:
        raise refusal("it is no plain multilayer perceptron with ReLU or tanh")
    layers = [(one.weight.numpy(force=True).T, one.bias.numpy(force=True)) for one in modules[1::2]]
    policy = Policy(game, [Network.whole(game, layers)], activation, {}, {}, samples=samples)
    if not chooses_by(agent, policy.logits(trials(agent)[0])):
        raise UserError(f"{type(model).__name__} cannot be exported: it chooses by more than its layers.")
    return policy


def _modules(model: Any) -> list[Any]:
    """The modules from an observation to its logits. There are none for an unknown kind of model."""
    if hasattr(model, "q_net"):
        return [model.q_net.features_extractor, *model.q_net.q_net]
    if hasattr(getattr(model, "mlp_extractor", None), "policy_net"):
        return [model.pi_features_extractor, *model.mlp_extractor.policy_net, model.action_net]
    return []
