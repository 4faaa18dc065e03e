"""Kernels for the masked distribution over a scene's actions: sampling, and the two losses' gradients.

Each takes a row of logits for each of `rows`, and a column for each of `actions`. Other arrays are indexed by
`rows`. A loss leaves its gradients in place of the logits.
"""

import math
from typing import Any

from ...envs.core import rule

METRICS: tuple[str, ...] = ("policy_gradient_loss", "entropy_loss", "approx_kl", "clip_fraction")


@rule
def _log_softmax(logits: Any, mask: Any, actions: Any) -> float:
    """Turn logits into log probabilities in place, minus infinity if illegal, and return the entropy."""
    top, total, weighed = -math.inf, 0.0, 0.0
    for place in range(len(actions)):
        logits[place] = logits[place] if mask[actions[place]] else -math.inf
        top = max(top, logits[place])
    for logit in logits:
        if logit > -math.inf:
            odds = math.exp(logit - top)
            total, weighed = total + odds, weighed + odds * logit
    if total == 0:
        return 0.0
    shift = top + math.log(total)
    for place in range(len(actions)):
        logits[place] -= shift
    return shift - weighed / total


def sample_actions(
    logits: Any, rows: Any, actions: Any, masks: Any, uniforms: Any, chosen: Any, log_probs: Any
) -> None:
    """Sample an action for each row by its number in `uniforms`, into `chosen` and `log_probs`."""
    for index, row in enumerate(rows):
        logs, left = logits[index], uniforms[row]
        _log_softmax(logs, masks[row], actions)
        for place in range(len(actions)):
            if left >= 0 and logs[place] > -math.inf:
                chosen[row], log_probs[row] = actions[place], logs[place]
                left -= math.exp(logs[place])


def clipped_loss(
    logits: Any,
    rows: Any,
    actions: Any,
    masks: Any,
    chosen: Any,
    old_logs: Any,
    advantages: Any,
    clip: float,
    entropy_weight: float,
    metrics: Any,
) -> None:
    """The gradients of PPO's clipped loss with its entropy bonus. It adds to the sums of `METRICS`."""
    for index, row in enumerate(rows):
        logs, advantage, taken = logits[index], advantages[row], 0
        entropy = _log_softmax(logs, masks[row], actions)
        for place in range(len(actions)):
            taken += place * (actions[place] == chosen[row])
        change = logs[taken] - old_logs[row] if logs[taken] > -math.inf else 0.0
        ratio = math.exp(change)
        gain, held = advantage * ratio, advantage * min(max(ratio, 1 - clip), 1 + clip)
        pull = gain if gain <= held else 0.0
        for place, log in enumerate(logs):
            logs[place] = (
                math.exp(log) * (pull + entropy_weight * (log + entropy)) if log > -math.inf else 0.0
            )
        logs[taken] -= pull
        metrics[0] -= min(gain, held) - advantage  # A minibatch's advantages sum to 0.
        metrics[1] -= entropy
        metrics[2] += ratio - 1 - change
        metrics[3] += abs(ratio - 1) > clip


def cloning_loss(logits: Any, rows: Any, actions: Any, masks: Any, labels: Any, smoothing: float) -> int:
    """The gradients of the cross-entropy with the teacher's `labels`, smoothed over the legal actions.

    Returns the number of rows whose likeliest action is already the teacher's.
    """
    agreed = 0
    for index, row in enumerate(rows):
        logs, legal = logits[index], 0
        _log_softmax(logs, masks[row], actions)
        agreed += actions[logs.argmax()] == labels[row]
        for log in logs:
            legal += log > -math.inf
        trust = (1 - smoothing) * masks[row, int(labels[row])]  # An illegal label teaches nothing.
        for place in range(len(actions)):
            wanted = trust * (actions[place] == labels[row]) + smoothing / max(legal, 1)
            logs[place] = (
                (trust + smoothing) * math.exp(logs[place]) - wanted if logs[place] > -math.inf else 0
            )
    return agreed
