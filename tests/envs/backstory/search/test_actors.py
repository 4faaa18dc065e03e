"""Patterns with actors, against a search that tries every cast and every chain of events."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from freebooter.envs.backstory import find_histories, simulate
from freebooter.envs.backstory.happenings import Happening
from freebooter.envs.backstory.search.matching import match
from freebooter.envs.backstory.search.patterns import read_patterns
from freebooter.envs.backstory.state import FIRST_BAND, MONSTERS
from freebooter.envs.core import NOBODY, Event, UserError
from freebooter.envs.core.records import dtype_of

CAST = (0, 1, FIRST_BAND)
KINDS = AID, ATTACK, TRADE = Happening.AID_GIVEN, Happening.SHIP_ATTACKED, Happening.TRADE_ROUTE_STARTED
# For each verb, the pairs of a doer and a target that an event shows.
VERBS = {
    "aids": lambda kind, who, whom: [(who, whom)] * (kind == AID),
    "ship_attacked": lambda kind, who, whom: [(who, whom)] * (kind == ATTACK),
    "trades with": lambda kind, who, whom: [(who, whom), (whom, who)] * (kind == TRADE),
}
PAIRS = [*permutations(CAST, 2), (0, NOBODY), (MONSTERS, 1)]
SIDES = [*permutations(["A", "B", "C", "someone"], 2), ("", "")]
deeds = st.tuples(st.integers(0, 2), st.sampled_from(KINDS), st.sampled_from(PAIRS))
clauses = st.tuples(st.sampled_from(list(VERBS)), st.sampled_from(SIDES))


def log_of(history):
    events = np.zeros(len(history), dtype_of(Event))
    events["when"] = np.cumsum([pause for pause, _, _ in history])
    events["kind"] = [kind for _, kind, _ in history]
    events["who"], events["whom"] = np.transpose([pair for _, _, pair in history])
    return events


def fits(event, clause, cast):
    verb, sides = clause
    pairs = VERBS[verb](int(event["kind"]), int(event["who"]), int(event["whom"]))
    return any(
        all(cast.get(s, power) == power for s, power in zip(sides, pair, strict=True)) for pair in pairs
    )


def soonest_end(events, pattern, cast, within):
    ends = None
    for clause in pattern:
        ends = [
            number
            for number, event in enumerate(events)
            if fits(event, clause, cast)
            and (
                ends is None or any(e < number and event["when"] - events[e]["when"] <= within for e in ends)
            )
        ]
    return min(ends, default=len(events))


@pytest.mark.slow
@given(
    st.lists(deeds, min_size=20, max_size=40),
    st.lists(st.lists(clauses, min_size=1, max_size=3), min_size=1, max_size=2),
    st.sampled_from([0, 2, 5, 1000]),
)
def test_it_matches_just_when_some_cast_has_every_pattern(history, patterns, within):
    events = log_of(history)
    texts = [", then ".join(f"{doer} {verb} {target}" for verb, (doer, target) in one) for one in patterns]
    letters = sorted({side for one in patterns for _, sides in one for side in sides if len(side) == 1})
    casts = [dict(zip(letters, powers, strict=True)) for powers in permutations(CAST, len(letters))]
    end = min(max(soonest_end(events, one, cast, within) for one in patterns) for cast in casts)
    found = match(events, read_patterns(texts), within)
    assert (max(found.events) if found else len(events)) == end
    if found:
        assert found.cast in casts
        wanted = [clause for one in patterns for clause in one]
        assert all(
            fits(events[id], clause, found.cast) for id, clause in zip(found.events, wanted, strict=True)
        )


def test_an_early_event_gives_way_to_a_later_one_that_is_near_enough():
    history = [(0, AID, (0, 1)), (0, AID, (1, 0)), (9, AID, (0, 1)), (1, ATTACK, (0, 1)), (1, ATTACK, (1, 0))]
    betrayal = read_patterns(["A aids B, then B attacks A"])
    assert match(log_of(history), betrayal, 10) == ([1, 3], {"A": 1, "B": 0})
    assert match(log_of(history), betrayal, 2) == ([2, 4], {"A": 0, "B": 1})
    assert match(log_of(history), betrayal, 1) is None


@pytest.mark.slow
def test_a_betrayal_that_is_found_is_in_the_chronicle():
    found = next(find_histories("A aids B, then B attacks A", range(20), {"turns": 100}))
    world, (a, b) = simulate(found.seed, {"turns": 100}), found.actors.values()
    aid, attack = (world.events[event.id] for event in found.events)
    assert (aid.what.endswith("aid_given"), aid.who, attack.who) == (True, (a.id, b.id), (b.id, a.id))
    assert (aid.id < attack.id, world.powers[a.id].name) == (True, a.name)


@pytest.mark.parametrize(
    "text", ["a aids b then b attacks a", " A  AIDS B,B attacks A.", "A aids B, and then\nB attacks A"]
)
def test_case_spaces_and_joining_words_make_no_difference(text):
    assert read_patterns([text]) == read_patterns(["A aids B, then B attacks A"])


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("A atacks B", "Did you mean 'attacks'"),
        ("A aids A", "A is on both sides"),
        ("Ravenna aids B", "an actor as one letter"),
        ("A aids B B attacks A", "put 'then' between"),
        ("A falls B", "only one actor"),
        ("A monster", "takes no actor"),
        ("a war then a truce", "leave out 'a'"),
        ("A B", "has no event"),
        ("A defeats:truce B", "never has the circumstance"),
        ("A aids B, C aids D, E falls", "4 actors, and this has 5"),
        ("A attacks B, " * 20 + "A falls", "20 events in all"),
        (7, "A pattern is text"),
    ],
)
def test_a_mistake_is_named_before_any_history_is_played(text, says):
    with pytest.raises(UserError, match=says):
        find_histories([text], [])
