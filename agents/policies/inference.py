"""A policy's forward pass in compiled code, from its networks packed into one array of words.

A layer adds up the rows of weights of its inputs that are not 0, in their order. Half or more are 0, both in
an observation and after a ReLU, and no row's result depends on its batch or on the processor.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...envs.core import Game, UserError, hot_rule, mix, rule
from ...envs.core.engine.buffers import FROM_EPISODE
from ...envs.core.engine.driver import layouts
from ...envs.core.jit.compiling import kernel, kernel_factory
from ...envs.core.jit.indexing import unsigned
from ...envs.core.jit.vectors import BLOCK, aligned, sum_rows, whole_lines
from ..network import Network
from ..sampling import SAMPLES, keyed_uniform

NEVER = np.float32(-1e30)  # The logit of an action that no network was trained with.
_ANY_SCENE = -1
# The words start with these, and the place of each network.
_NETWORKS, _IS_TANH, _WIDEST, _DRAWS, _PLACES = range(5)
# A network starts with these. Then come its fields, its actions, and each layer's width and first float.
_WHEN, _FIELDS, _ACTIONS, _DEPTH, _LISTS = range(5)


def pack(networks: Sequence[Network], activation: str, samples: bool) -> np.ndarray:
    """The networks, and whether actions are sampled, as the words that the kernels read."""
    sizes = [_LISTS + len(one.fields) + len(one.actions) + 2 * len(one.layers) for one in networks]
    widths = [max(weights.shape) for one in networks for weights, _ in one.layers]
    head = [len(networks), activation == "tanh", _padded(max(widths)), samples]
    head += (_PLACES + len(networks) + np.cumsum([0, *sizes[:-1]])).tolist()
    floats, tables = 2 * len(whole_lines(range(len(head) + sum(sizes)))), []
    for one in networks:
        head += [
            _ANY_SCENE if one.when is None else one.when,
            len(one.fields),
            len(one.actions),
            len(one.layers),
        ]
        head += [*one.fields, *one.actions]
        for weights, biases in one.layers:
            head += [len(biases), floats]
            # For each block of outputs: its biases, then its weights for each input.
            table = np.pad(np.vstack([biases, weights]), ((0, 0), (0, -len(biases) % BLOCK)))
            tables.append(table.reshape(len(table), -1, BLOCK).swapaxes(0, 1).ravel())
            floats += table.size
    return aligned(
        np.concatenate([whole_lines(head), np.concatenate(tables, dtype=np.float32).view(np.int64)])
    )


def room_for(data: np.ndarray, actions: int) -> int:
    """The floats that a forward pass needs for a layer's outputs, inputs and places, and for the logits."""
    return 3 * int(data[_WIDEST]) + actions


def _padded(width: int) -> int:
    return width + -width % BLOCK


@hot_rule
def _tanh(value: Any) -> Any:
    """Lambert's fraction for a quarter of the value, doubled twice. It is within 1e-6, and needs no call."""
    quarter = min(max(value, np.float32(-9)), np.float32(9)) * np.float32(0.25)
    square = quarter * quarter
    above = np.float32(135135) + square * (np.float32(17325) + square * (np.float32(378) + square))
    below = np.float32(135135) + square * (
        np.float32(62370) + square * (np.float32(3150) + square * np.float32(28))
    )
    result = quarter * above / below
    for _ in range(2):
        result = (result + result) / (np.float32(1) + result * result)
    return result


@rule
def _rate(observation: Any, data: Any, room: Any, logits: Any) -> bool:
    """Set one observation's logits, and return whether any network fits it."""
    logits[:], first = NEVER, 0
    for network in range(data[_NETWORKS] - 1, -1, -1):
        when = data[data[_PLACES + network] + _WHEN]
        if when == _ANY_SCENE or observation[when] != 0:
            first = data[_PLACES + network]
    if first == 0:
        return False
    widest, numbers, width = data[_WIDEST], data.view(np.float32), data[first + _FIELDS]
    sums, factors, places = (
        room[:widest],
        room[widest : 2 * widest],
        room[2 * widest : 3 * widest].view(np.int32),
    )
    actions = first + _LISTS + width
    layers, count = actions + data[first + _ACTIONS], 0
    for index in range(width):
        value = observation[unsigned(data[unsigned(first + _LISTS + index)])]
        factors[unsigned(count)], places[unsigned(count)] = value, (index + 1) * BLOCK
        count += value != 0
    for layer in range(data[first + _DEPTH]):
        if layer > 0 and data[_IS_TANH]:
            count = width
            for index in range(width):
                factors[index], places[index] = _tanh(sums[index]), (index + 1) * BLOCK
        elif layer > 0:
            count = 0
            for index in range(width):
                factors[unsigned(count)], places[unsigned(count)] = sums[index], (index + 1) * BLOCK
                count += sums[index] > 0
        rows, width, start = width + 1, data[layers + 2 * layer], data[layers + 2 * layer + 1]
        for output in range(0, width, BLOCK):
            sum_rows(sums[output:], numbers[start + output * rows :], places, factors, count)
    for index in range(width):
        logits[data[actions + index]] = sums[index]
    return True


@rule
def _sample(logits: Any, mask: Any, best: int, luck: float) -> int:
    """The legal action on which `luck`, from 0 to 1, falls under the softmax. `best` has the top logit."""
    top, total = logits[best], 0.0
    for action in range(len(mask)):
        logits[action] = math.exp(logits[action] - top) if mask[action] else 0.0
        total += float(logits[action])
    left = luck * total
    for action in range(len(mask)):
        left -= float(logits[action])
        if left < 0:
            return action
    return best


@kernel_factory
def logits_kernel() -> Callable[..., None]:
    """The kernel that fills in a row of logits for each observation."""

    def rate(observations: Any, data: Any, room: Any, logits: Any) -> None:
        for row in range(len(observations)):
            _rate(observations[row], data, room, logits[row])

    return kernel(rate, "logits")


@kernel_factory
def policy_kernel(game: Game) -> Callable[..., None]:
    """The kernel of a `Policy`, which samples each row's action or takes its likeliest."""
    width, count = len(game.layout.names), len(game.actions)

    def choose(
        observations: Any,
        masks: Any,
        keys: Any,
        tick_keys: Any,
        salt: int,
        lenient: int,
        setups: Any,
        data: Any,
        room: Any,
        chosen: Any,
    ) -> None:
        logits = room[len(room) - count :]
        for row in range(len(chosen)):
            mask, legal, best = masks[row * count : (row + 1) * count], 0, 0
            for action in range(count - 1, -1, -1):
                legal, best = legal + (mask[action] != 0), action if mask[action] else best
            if legal > 1:
                if not _rate(observations[row * width : (row + 1) * width], data, room, logits):
                    raise UserError(
                        "This policy was trained for another seat. It knows no scene like this one."
                    )
                for action in range(best + 1, count):
                    best = action if mask[action] and logits[action] > logits[best] else best
                if data[_DRAWS]:
                    key = keys[row] if salt == FROM_EPISODE else mix(salt, keys[row])
                    best = _sample(logits, mask, best, keyed_uniform(key, SAMPLES))
            chosen[row] = best

    return kernel(choose, f"{game.name}-policy", *layouts(game))
