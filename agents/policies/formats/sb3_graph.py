"""A Stable-Baselines3 model as an ONNX graph, traced by torch. Only an export of one imports this."""

import copy
import io
import warnings
from typing import Any

import numpy as np
import onnx
import torch
from onnx.reference import ReferenceEvaluator
from torch import Tensor, nn

from ....envs.core import UserError
from ....envs.core.adapters.presentation import FLAT, MASK
from ....envs.core.seated import cause_of
from ...sb3 import SB3Agent
from ...sb3_inputs import parts_of
from .sb3_models import chooses_by, trials


class _Player(nn.Module):
    """From flat observations and masks to actions and masked logits, through the model's `VecNormalize`."""

    def __init__(self, agent: SB3Agent, illegal: float) -> None:
        super().__init__()
        self.policy, self._agent, self._illegal = copy.deepcopy(agent.policy).cpu(), agent, illegal

    def forward(self, obs: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        logits = torch.where(mask > 0, self._logits(self._seen(obs, mask)), torch.tensor(self._illegal))
        return logits.argmax(1), logits

    def _seen(self, obs: Tensor, mask: Tensor) -> Any:
        layout, statistics = self._agent.game.layout, self._agent.statistics
        form, parts = self._agent.inputs.presentation, {FLAT: obs}
        if form.raw:
            units = obs * _tensor(layout.scales)
            parts = {key: units[:, torch.tensor(places)] for key, places in layout.arrays.items()}
        if form.with_mask:
            parts[MASK] = (mask > 0).float()
        for key, own in parts_of(statistics.obs_rms).items() if statistics else ():
            scaled = (parts[key] - _tensor(own.mean)) / _tensor(np.sqrt(own.var + statistics.epsilon))
            parts[key] = scaled.clamp(-statistics.clip_obs, statistics.clip_obs)
        return parts[FLAT] if form.plain else parts

    def _logits(self, seen: Any) -> Tensor:
        policy = self.policy
        if hasattr(policy, "q_net"):
            return policy.q_net(seen)
        if hasattr(policy, "quantile_net"):
            return policy.quantile_net(seen).mean(1)
        features = policy.extract_features(seen)
        features = features if policy.share_features_extractor else features[0]
        return policy.action_net(policy.mlp_extractor.forward_actor(features))


def _tensor(values: np.ndarray) -> Tensor:
    return torch.tensor(values, dtype=torch.float32)


def traced(agent: SB3Agent, opset: int, illegal: float) -> Any:
    """The ONNX model of an agent with no memory, once it is seen to choose as the agent does.

    Args:
        agent: What `from_sb3` gave.
        opset: The version of ONNX's operators.
        illegal: The logit of an illegal action.
    """
    (obs, masks), file = trials(agent), io.BytesIO()
    inputs, outputs = ["obs", "action_mask"], ["action", "logits"]
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # What tracing gets wrong is found below.
            torch.onnx.export(
                _Player(agent, illegal).eval(),
                (torch.from_numpy(obs[:2]), torch.from_numpy(masks[:2])),
                file,  # pyright: ignore
                input_names=inputs,
                output_names=outputs,
                dynamic_axes={name: {0: "batch"} for name in inputs + outputs},
                opset_version=opset,
                dynamo=False,  # The other exporter starts at opset 18.
            )
        model = onnx.load_model_from_string(file.getvalue())
        logits: Any = ReferenceEvaluator(model).run(["logits"], {"obs": obs, "action_mask": masks})[0]  # pyright: ignore
    except Exception as error:
        raise UserError(f"{type(agent.policy).__name__} cannot be exported: {cause_of(error)}") from error
    if not chooses_by(agent, logits):
        raise UserError(
            f"{type(agent.policy).__name__} cannot be exported: it chooses by more than its layers, "
            "so a graph of those would play differently."
        )
    return model
