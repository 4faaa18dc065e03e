"""The shape of a story, and the people in it."""

import re
from collections import Counter

import pytest

from freebooter.envs.backstory import simulate, story, telling
from freebooter.envs.backstory.history.lookup import Lookup
from freebooter.envs.backstory.history.names import Names, varied
from freebooter.envs.backstory.history.wording.sentences import own_sentence
from freebooter.envs.backstory.state import MAX_HEIGHT, MAX_WIDTH, MONSTERS

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def worlds():
    return [simulate(10), simulate(3, "default-v1")]


def sentences(text):
    plain = re.sub(r"\[\d+\]|^Turn \d+|^- |^[-=]+$|For the game master:", "", text, flags=re.MULTILINE)
    return Counter(re.split(r"(?<=[.!?]) ", " ".join(plain.split())))


def test_no_sentence_is_said_more_than_three_times_even_in_a_writers_words(worlds):
    phrases = {"war_started": "To arms! It was war.", "ship_sunk": ["Down she went."]}
    wordy = simulate(3, {"base": "ruthless", "turns": 400}, names={"phrases": phrases, "reasons": phrases})
    assert [max(sentences(story(world)).values()) <= 3 for world in [*worlds, wordy]] == [True] * 3
    assert sentences(story(wordy))["It was war."] == 3
    assert all(f"[{war.event}]" in story(wordy) for war in wordy.wars[-1:])


def test_a_story_opens_with_a_page_of_turning_points_and_ends_with_hooks(worlds):
    for world in worlds:
        text, told = story(world), telling(world)
        assert text[: text.index("\nI. ")].count("\n") <= 50
        falls = {entry.id for entry in world.events if entry.what == "faction_fell"}
        assert falls
        assert falls < {line.entry.id for line in told.turning_points}
        assert text.index("In Brief") < text.index("\nPeople\n") < text.index("Hooks for Players")
        assert sum(len(passage.lines) for passage in told.passages) < len(world.events) / 15
        assert not re.search(r"the \w+ \w+ joined the war", text, re.IGNORECASE)  # Pirates get no such line.


def test_a_chapters_turns_are_those_of_its_events(worlds):
    for passage in (passage for world in worlds for passage in telling(world).passages):
        stated, held = re.findall(r"\d+", passage.turns), [entry.when for entry in passage.chapter.entries]
        assert (int(stated[0]), int(stated[-1])) == (min(held), max(held))


def test_every_treasure_and_lost_item_has_a_hook_whose_secret_alone_gives_its_tile(worlds):
    for world in worlds:
        told = telling(world)
        secrets = " ".join(hook.secret for hook in told.hooks)
        finds = [*world.treasures, *(wreck for wreck in world.wrecks if wreck.item)]
        assert all(f"column {one.where[0]}, row {one.where[1]}" in secrets for one in finds)
        assert not any("column" in hook.text for hook in told.hooks)
        assert len({clue.text for clue in world.clues}) == len(world.clues) > 0


def test_each_faction_band_and_ship_has_one_leader_for_as_long_as_it_lasts(worlds):
    for world in worlds:
        assert len({person.name for person in world.people}) == len(world.people)
        posts = [post for person in world.people for post in person.posts]
        held = [post.power if post.ship is None else post.ship for post in posts if post.how is None]
        standing = [one.id for one in world.factions if one.survived]
        standing += [one.id for one in world.pirates if one.at_large]
        assert Counter(held) == Counter(standing + [one.id for one in world.ships if one.fate == "afloat"])
        for person in world.people:
            for earlier, later in zip(person.posts, person.posts[1:], strict=False):
                assert earlier.how in ("wrecked", "deposed", "promoted")
                assert earlier.until <= later.since
            for grudge in person.grudges:
                assert world.events[grudge.event].who[0] == grudge.against
                assert world.events[grudge.event].who[1] in {post.power for post in person.posts}
    assert any(len({post.role for post in one.posts}) > 1 for world in worlds for one in world.people)


def test_a_reason_recalls_only_earlier_dealings_of_the_same_parties(worlds):
    between = ("aid_given", "aid_denied", "ship_attacked", "truce_refused", "war_started", "diplomacy_failed")
    for world in worlds:
        pairs = [(one, world.events[past]) for one in world.events for past in one.recalls or ()]
        assert all(past.id < one.id for one, past in pairs)
        assert all(set(one.who) == set(past.who) for one, past in pairs if one.what in between)
        assert all(world.events[war.event].recalls for war in world.wars)


def test_the_world_alone_words_an_event_and_its_place_as_the_game_did(worlds):
    for world in worlds:
        look = Lookup(world)
        assert [own_sentence(look, entry) for entry in world.events] == [one.text for one in world.events]


def test_no_ship_or_monster_is_numbered_or_shares_a_name():
    names = Names(1, 8, 8, bytes(MAX_WIDTH * MAX_HEIGHT))
    given = [names.ship(serial, owner) for owner in (0, MONSTERS) for serial in range(2000)]
    assert len(set(given)) == len(given)
    assert not [name for name in given if re.search(r" [IVX]+$", name)]
    assert varied("Tern", 0) == "Tern"
