"""The masked distribution over a scene's actions: draws from it, and the gradients of the two losses on it.

Each kernel takes a row of logits for each of `rows`, and a column for each of `actions`. Other arrays are
indexed by `rows`. A loss leaves its gradients in place of the logits.
"""

import math
from typing import Any

from ...envs.core import rule

MEASURES: tuple[str, ...] = ("policy_gradient_loss", "entropy_loss", "approx_kl", "clip_fraction")


@rule
def _to_logs(logits: Any, mask: Any, actions: Any) -> float:
    """Logits become log probabilities, and those of illegal actions minus infinity. Returns the entropy."""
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


def draw(logits: Any, rows: Any, actions: Any, masks: Any, rolls: Any, chosen: Any, log_probs: Any) -> None:
    for index, row in enumerate(rows):
        logs, left = logits[index], rolls[row]
        _to_logs(logs, masks[row], actions)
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
    bonus: float,
    measures: Any,
) -> None:
    """PPO's loss less `bonus` times the entropy. It adds to the sums of `MEASURES`."""
    for index, row in enumerate(rows):
        logs, advantage, taken = logits[index], advantages[row], 0
        entropy = _to_logs(logs, masks[row], actions)
        for place in range(len(actions)):
            taken += place * (actions[place] == chosen[row])
        change = logs[taken] - old_logs[row] if logs[taken] > -math.inf else 0.0
        ratio = math.exp(change)
        gain, held = advantage * ratio, advantage * min(max(ratio, 1 - clip), 1 + clip)
        pull = gain if gain <= held else 0.0
        for place, log in enumerate(logs):
            logs[place] = math.exp(log) * (pull + bonus * (log + entropy)) if log > -math.inf else 0.0
        logs[taken] -= pull
        measures[0] -= min(gain, held) - advantage  # A minibatch's advantages sum to 0.
        measures[1] -= entropy
        measures[2] += ratio - 1 - change
        measures[3] += abs(ratio - 1) > clip


def cloning_loss(logits: Any, rows: Any, actions: Any, masks: Any, advice: Any, smoothing: float) -> int:
    """Cross-entropy with the advice, smoothed over legal actions. Counts the rows that already agree."""
    agreed = 0
    for index, row in enumerate(rows):
        logs, legal = logits[index], 0
        _to_logs(logs, masks[row], actions)
        agreed += actions[logs.argmax()] == advice[row]
        for log in logs:
            legal += log > -math.inf
        trust = (1 - smoothing) * masks[row, int(advice[row])]  # Advice that is illegal teaches nothing.
        for place in range(len(actions)):
            wanted = trust * (actions[place] == advice[row]) + smoothing / max(legal, 1)
            logs[place] = (
                (trust + smoothing) * math.exp(logs[place]) - wanted if logs[place] > -math.inf else 0
            )
    return agreed
