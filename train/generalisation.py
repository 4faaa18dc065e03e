"""How much better a policy plays on the levels that it trained on than on others."""

from collections.abc import Callable

import numpy as np

from ..envs.core.chance import training_seeds
from ..envs.core.engine.levels import Levels, LevelSet
from ..playtest.running.matches import Results
from ..playtest.stats.intervals import difference_of, mean_of, rate_of
from .runs import Generalisation, RunCard

_EPISODES, _UNSEEN = (
    3,
    4,
)  # Purposes of training seeds, which neither the learner nor its evaluations have met.


def measure_generalisation(
    card: RunCard, levels: Levels, episodes: int, play: Callable[[np.ndarray, np.ndarray], Results]
) -> Generalisation | None:
    """Score a policy on its run's levels, and with the same fresh seeds on levels that nothing has met.

    Args:
        card: The run.
        levels: Its level set.
        episodes: How many to play of each kind.
        play: Plays the policy on some seeds, with a level for each.

    Returns:
        The scores, or `None` if the set is so large that it leaves no level unseen.
    """
    seeds, others = (training_seeds(card.seed, episodes, purpose) for purpose in (_EPISODES, _UNSEEN))
    known = levels if isinstance(levels, range) else set(levels)
    fresh = np.array([level not in known for level in others.tolist()])
    if fresh.sum() < 2:
        return None
    seeds = seeds[fresh]
    seen, unseen = play(seeds, LevelSet(levels).draw(seeds)), play(seeds, others[fresh])
    return Generalisation(
        episodes=len(seeds),
        seen_score=mean_of(seen.scores[:, card.seat]),
        seen_success_rate=rate_of(seen.successes[:, card.seat]),
        unseen_score=mean_of(unseen.scores[:, card.seat]),
        unseen_success_rate=rate_of(unseen.successes[:, card.seat]),
        gap=difference_of(seen.scores[:, card.seat], unseen.scores[:, card.seat]),
    )
