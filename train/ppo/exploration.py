"""A pull towards the actions that a policy has all but stopped trying.

The entropy bonus cannot bring one back, because its gradient vanishes with the action's probability. That of
a log barrier does not. `ppo.exploration` puts it only on neglected actions, so the rest of a good policy is
left alone. `league.barrier` puts it on all, so that self-play goes on visiting its rarest lines.
"""

import numpy as np
from scipy.special import softmax

# An action has been tried enough once it has either of these shares.
_OF_ALL_STEPS, _OF_ITS_CHANCES = 0.001, 0.05


def neglect(masks: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """For each action, from 1 if a rollout never tried it to 0 if it did so enough, or never could."""
    enough = np.minimum(_OF_ALL_STEPS * len(chosen), _OF_ITS_CHANCES * masks.sum(axis=0))
    tries = np.bincount(chosen.astype(int), minlength=masks.shape[1])
    return (np.maximum(enough - tries, 0) / np.maximum(enough, 1e-9)).astype(np.float32)


def barrier_gradients(logits: np.ndarray, masks: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """By the logits, the gradients of minus the weighted sum of the legal actions' log probabilities."""
    pulls = masks * weights
    return softmax(np.where(masks, logits, -1e9), axis=1) * pulls.sum(axis=1, keepdims=True) - pulls
