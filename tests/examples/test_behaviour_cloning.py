import runpy
from pathlib import Path

import pytest


@pytest.mark.slow
def test_a_clone_of_a_few_episodes_beats_random_and_plays_legally():
    main = runpy.run_path(str(Path(__file__).parents[2] / "examples/behaviour_cloning.py"))["main"]
    _, clone, random = main(steps=300, episodes=100).agents
    assert clone.score.above(random.score.high)
    assert clone.illegal_actions == 0
