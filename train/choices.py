"""The masked distribution over a scene's actions: draws from it, and the slopes of the two losses on it.

Each kernel takes a row of logits for each of `rows`, and a column for each of `actions`. Other arrays are
indexed by `rows`. A loss leaves its slopes in place of the logits.
"""

import math
from typing import Any

from ..envs.core import rule

MEASURES: tuple[str, ...] = ("policy_gradient_loss", "entropy_loss", "approx_kl", "clip_fraction")


@rule
def _to_logs(logits: Any, mask: Any, actions: Any) -> None:
    """Logits become log probabilities, and those of illegal actions minus infinity."""
    top, total = -math.inf, 0.0
    for place in range(len(actions)):
        logits[place] = logits[place] if mask[actions[place]] else -math.inf
        top = max(top, logits[place])
    for logit in logits:
        total += _chance(logit - top)
    shift = top + math.log(total) if total else 0.0
    for place in range(len(actions)):
        logits[place] -= shift


@rule
def _chance(log: float) -> float:
    return math.exp(log) if log > -math.inf else 0.0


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
        logs, advantage, entropy, change = logits[index], advantages[row], 0.0, 0.0
        _to_logs(logs, masks[row], actions)
        for place in range(len(actions)):
            if logs[place] > -math.inf:
                entropy -= math.exp(logs[place]) * logs[place]
                change += logs[place] - old_logs[row] if actions[place] == chosen[row] else 0.0
        ratio = math.exp(change)
        gain, held = advantage * ratio, advantage * min(max(ratio, 1 - clip), 1 + clip)
        pull = gain if gain <= held else 0.0
        for place in range(len(actions)):
            log, chance = logs[place], _chance(logs[place])
            taken = actions[place] == chosen[row]
            logs[place] = pull * (chance - taken) + bonus * chance * (log + entropy) if log > -math.inf else 0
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
