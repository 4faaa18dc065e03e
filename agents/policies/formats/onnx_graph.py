"""A policy as an ONNX graph, with the mask applied inside it."""

import json
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from ....envs.core.errors import require_extra
from ...network import Network
from ...sb3 import SB3Agent
from ..inference import NEVER
from ..policy import Policy

OPSET, IR_VERSION = 13, 7  # Old enough for game engines' runtimes.
_ILLEGAL = np.float32(-3e38)  # Below NEVER, so that a legal action always wins.
_ALMOST_1 = np.float32(1 - 2**-22)  # The total times this is below the total, so a legal action is found.


class _Graph:
    """The nodes and constants of an ONNX graph that is being built."""

    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix  # Keeps its names apart from those of a graph that it extends.
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: Any, name: str = "", **attributes: Any) -> str:
        """Add a node, and return its result's name. Inputs are the names of earlier results, or arrays."""
        from onnx import helper, numpy_helper

        names = []
        for given in inputs:
            if not isinstance(given, str):
                constant = f"{self._prefix}c{len(self.constants)}"
                self.constants.append(numpy_helper.from_array(np.asarray(given), constant))
            names.append(given if isinstance(given, str) else self.constants[-1].name)
        name = name or f"{self._prefix}{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [name], **attributes))
        return name


def _logits(graph: _Graph, network: Network, activation: str, action_count: int) -> str:
    values = graph.add("Gather", "obs", np.array(network.fields, np.int64), axis=1)
    for depth, (weights, biases) in enumerate(network.layers):
        values = graph.add(activation.title(), values) if depth else values
        if depth == len(network.layers) - 1:  # One more column, for every action that it does not have.
            weights, biases = np.pad(weights, ((0, 0), (0, 1))), np.append(biases, NEVER)
        values = graph.add("Gemm", values, weights, biases)
    columns = np.full(action_count, len(network.actions), np.int64)
    columns[network.actions] = range(len(network.actions))
    return graph.add("Gather", values, columns, axis=1)


def _make_sampling(model: Any) -> None:
    """Give a model the input `random`, by which its `action` is drawn from the softmax of its `logits`."""
    from onnx import TensorProto, helper

    graph = _Graph("sampling/")
    totals = graph.add("CumSum", graph.add("Softmax", "logits", axis=1), np.int64(1))
    luck = graph.add("Unsqueeze", graph.add("Clip", "random", np.float32(0), _ALMOST_1), np.array([1]))
    passed = graph.add("Greater", totals, graph.add("Mul", luck, graph.add("ReduceMax", totals, axes=[1])))
    graph.add("ArgMax", graph.add("Cast", passed, to=TensorProto.FLOAT), name="action", axis=1, keepdims=0)
    model.graph.node.remove(next(node for node in model.graph.node if "action" in node.output))
    model.graph.node.extend(graph.nodes)
    model.graph.initializer.extend(graph.constants)
    model.graph.input.append(helper.make_tensor_value_info("random", TensorProto.FLOAT, ["batch"]))


def to_onnx(policy: Policy) -> Any:
    """The ONNX model: inputs `obs` and `action_mask`, outputs `action` and masked `logits`, all batched.

    A policy that samples has a third input, `random`.
    """
    require_extra("onnx", "onnx")
    from onnx import TensorProto, helper

    card, graph, zero = policy.card, _Graph(), np.float32(0)
    fields, actions = len(card.observation_names), len(card.action_names)
    logits: Any = NEVER
    for network in reversed(policy.networks):  # The first that fits is applied last.
        own = _logits(graph, network, card.activation, actions)
        if network.when is not None:
            sign = graph.add("Abs", graph.add("Gather", "obs", np.array([network.when], np.int64), axis=1))
            own = graph.add("Where", graph.add("Greater", sign, zero), own, logits)
        logits = own
    masked = graph.add("Where", graph.add("Greater", "action_mask", zero), logits, _ILLEGAL, name="logits")
    graph.add("ArgMax", masked, name="action", axis=1, keepdims=0)
    port, real = helper.make_tensor_value_info, TensorProto.FLOAT
    model = helper.make_model(
        helper.make_graph(
            graph.nodes,
            f"freebooter {card.game}",
            [port("obs", real, ["batch", fields]), port("action_mask", real, ["batch", actions])],
            [port("action", TensorProto.INT64, ["batch"]), port("logits", real, ["batch", actions])],
            graph.constants,
        ),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
        producer_name="freebooter",
    )
    if card.samples:
        _make_sampling(model)
    return _signed(model, card.model_dump_json(exclude={"networks"}))


def sb3_to_onnx(agent: SB3Agent) -> Any:
    """The ONNX model of what `from_sb3` gave, with the ports of `to_onnx` and any `VecNormalize` inside."""
    require_extra("onnx", "onnx")
    from .sb3_graph import traced

    game, samples = agent.game, not agent.deterministic
    model = traced(agent.with_sampling(False), OPSET, float(_ILLEGAL))
    if samples:
        _make_sampling(model)
    model.producer_name, model.graph.name = "freebooter", f"freebooter {game.name}"
    about = {
        "game": game.name,
        "observation_names": game.layout.names,
        "observation_scales": game.layout.scales.tolist(),
        "action_names": game.action_names,
        "samples": samples,
    }
    return _signed(model, json.dumps(about))


def _signed(model: Any, about: str) -> Any:
    """The checked model, with what it plays and a checksum in its metadata."""
    from onnx import checker, helper

    helper.set_model_props(model, {"freebooter": about, "checksum": _checksum(model)})
    checker.check_model(model, full_check=True)
    return model


def _checksum(model: Any) -> str:
    return str(zlib.crc32(model.graph.SerializeToString()))


def input_names(path: Path) -> list[str]:
    """The inputs of an exported graph."""
    from onnx import load_model_from_string

    return [port.name for port in load_model_from_string(path.read_bytes()).graph.input]


def is_export(path: Path) -> bool:
    """Whether a file is a graph that was exported, and has not changed since."""
    if not path.is_file():
        return False
    require_extra("onnx", "onnx")
    from google.protobuf.message import DecodeError
    from onnx import load_model_from_string

    try:
        model = load_model_from_string(path.read_bytes())
    except DecodeError:
        return False
    notes = {note.key: note.value for note in model.metadata_props}
    return model.producer_name == "freebooter" and notes.get("checksum") in (None, _checksum(model))
