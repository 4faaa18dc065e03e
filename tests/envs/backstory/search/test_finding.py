"""The search for histories, against a plain search through their chronicles."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from freebooter.envs.backstory import find_histories, simulate_many

RULES, SEEDS = {"turns": 80, "relations.start": -6}, range(6)
MEANINGS = {
    "war": lambda event: event.what == "war_started",
    "truce": lambda event: event.how == "truce",
    "retreat": lambda event: event.what == "war_ended" and event.how == "retreat",
    "treasure": lambda event: event.what == "treasure_buried",
    "Faction Fell": lambda event: event.what == "faction_fell",
    "ship_sunk:war": lambda event: event.what == "ship_sunk" and event.circumstance == "war",
}


@pytest.fixture(scope="module")
def worlds():
    return list(simulate_many(SEEDS, RULES))


def has(world, words, within):
    ends = list(filter(MEANINGS[words[0]], world.events))
    for word in words[1:]:
        ends = [
            event
            for event in filter(MEANINGS[word], world.events)
            if any(last.id < event.id and event.when - last.when <= within for last in ends)
        ]
    return bool(ends)


@pytest.mark.slow
@given(st.lists(st.sampled_from(list(MEANINGS)), min_size=1, max_size=3), st.sampled_from([0, 3, 10, 80]))
def test_it_finds_just_the_histories_that_have_the_events_in_order(worlds, words, within):
    found = list(find_histories(" then ".join(words), SEEDS, RULES, within=within))
    assert [one.seed for one in found] == [world.seed for world in worlds if has(world, words, within)]
    for one in found:
        events = [worlds[one.seed].events[sighting.id] for sighting in one.events]
        assert [(event.id, event.when, event.what, event.text) for event in events] == one.events
        assert has(worlds[one.seed].model_copy(update={"events": events}), words, within)


def test_several_patterns_must_all_be_there(worlds):
    wanted = [world.seed for world in worlds if has(world, ["truce"], 0) and has(world, ["retreat"], 0)]
    assert 0 < len(wanted) < len(SEEDS)
    assert [one.seed for one in find_histories(["truce", "war-ended:retreat"], SEEDS, RULES)] == wanted
