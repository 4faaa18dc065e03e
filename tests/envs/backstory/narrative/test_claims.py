"""Every claim of a story is true of the events."""

import re

import pytest

from freebooter.envs.backstory import simulate, telling
from support.stories.claims import faults, texts
from support.stories.truth import Truth


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seed", "rules"), [(10, "default"), (3, "default-v1"), (2, "ruthless"), (1, "duel")]
)
def test_every_name_place_turn_and_outcome_is_true_of_the_events(seed, rules):
    world = simulate(seed, rules)
    truth = Truth(world)
    assert [fault for text in texts(telling(world)) for fault in faults(truth, *text)] == []


@pytest.mark.slow
def test_the_check_catches_a_wrong_name_place_turn_or_outcome():
    world = simulate(10)
    truth, told = Truth(world), list(texts(telling(world)))
    lies = {
        r"turn (\d+)": lambda found: f"turn {int(found[1]) - 1 or 2}",
        world.factions[0].name: world.factions[1].name,
        world.islands[0].name: world.islands[1].name,
        world.people[0].name: world.people[1].name,
        r"\d+(?= tiles)": lambda found: f"{int(found[0]) + 1}",
        "accepted a truce": "turned down a truce",
        "went down with her": "survived",
    }
    for right, wrong in lies.items():
        changed = [
            (re.sub(right, wrong, text, count=1), *rest) for text, *rest in told if re.search(right, text)
        ]
        assert changed
        assert [text for text, *rest in changed[:12] if not faults(truth, text, *rest)] == []
