"""A writer's names and phrases, and names that are edited in a saved world."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from freebooter.envs.backstory import World, simulate, story, telling, with_names
from freebooter.envs.backstory.happenings import Happening
from freebooter.envs.backstory.history.wording.sentences import fields_of
from freebooter.envs.backstory.naming import read_names, unused_names
from freebooter.envs.core import UserError
from support.ships import SAMPLES
from support.stories.claims import faults, texts
from support.stories.truth import Truth

EVENTFUL = {
    "base": "duel",
    "turns": 40,
    "relations": {"start": -7},
    "pirates": {"chance": 0.2, "bury_chance": 1},
    "monsters": {"chance": 0.3},
    "items": {"chance": 1},
}
GROUPS = ("factions", "islands", "ports", "ships", "pirates", "monsters", "people")


@pytest.fixture(scope="module")
def world():
    worlds = (simulate(seed, EVENTFUL) for seed in range(50))
    return next(w for w in worlds if w.wars and w.treasures and w.monsters and w.clues[0].about == "wreck")


def words(world):
    """All that a world says, in its file and in its story."""
    return world.model_dump_json() + " ".join(story(world).split())


def facts(world):
    return [entry.model_dump(exclude={"text": True, "why": {"reason"}}) for entry in world.events]


def test_a_full_set_of_names_leaves_no_old_one_changes_no_event_and_is_saved(world, tmp_path):
    names = {group: [f"Q{group[:2]}{n}q" for n in range(len(getattr(world, group)))] for group in GROUPS}
    named = with_names(world, names | {"sea": "Oceanus"})
    old = [world.name, *(part.name for group in GROUPS for part in getattr(world, group))]
    said = words(named).lower()
    assert [name for name in old if re.search(rf"\b{re.escape(name.lower())}\b", said)] == []
    assert facts(named) == facts(world)
    truth = Truth(named)
    assert [fault for text in texts(telling(named)) for fault in faults(truth, *text)] == []
    named.save(tmp_path / "w.json")
    assert World.load(tmp_path / "w.json") == named == simulate(world.seed, EVENTFUL, names=named.writer)


def test_what_is_left_out_is_generated_and_never_clashes(world):
    first, second = (faction.name for faction in world.factions)
    named = with_names(world, {"factions": [second], "ships": ["the Sea Wolf"]})
    assert [faction.name for faction in named.factions] == [second, first]
    assert [ship.name for ship in named.ships] == ["the Sea Wolf", *(ship.name for ship in world.ships[1:])]
    assert with_names(named, {"factions": [first], "ships": [world.ships[0].name]}).events == world.events


def test_the_first_people_rule_the_factions_and_keep_their_own_titles(world):
    named = with_names(world, {"people": ["Queen Mab", "Oberon"], "factions": ["the Fair Folk", "Athens"]})
    founders = {one.posts[0].power: one for one in reversed(named.people) if one.posts[0].role == "ruler"}
    assert founders["faction_0"].styled == "Queen Mab"
    assert founders["faction_1"].styled == f"{founders['faction_1'].posts[-1].title} Oberon"
    assert named.factions[0].title == "the Fair Folk"
    assert named.factions[1].title == world.factions[1].title.replace(world.factions[1].name, "Athens")
    assert "The Fair Folk was founded" in story(named)


def test_every_kind_takes_phrases_and_reasons_with_each_of_its_fields(world):
    phrases = {
        kind: [f"Lo {kind} {field} {{{field}}}" for field in fields_of(kind)] for kind in Happening.names()
    }
    named = with_names(world, {"phrases": phrases, "reasons": dict.fromkeys(phrases, "Fate, in turn {turn}")})
    for entry in named.events:
        assert re.fullmatch(rf"Lo {entry.what} \w+ [^{{}}]+\.", entry.text)
        assert entry.why.reason == f"Fate, in turn {entry.when}."
    told = " ".join(story(named).split())
    assert all(f"Lo {kind} " in told for kind in {entry.what for entry in world.events})
    unused = {note.split(":")[0] for note in unused_names(world, {"phrases": phrases})}
    assert unused == {f"phrases.{kind}" for kind in set(phrases) - {entry.what for entry in world.events}}


def test_a_phrase_is_filled_from_its_event_and_a_circumstance_comes_first(world):
    phrases = {
        "ship_launched": "{ship} joined {who}. {captain} took her out",
        "Ship launched:founding": "Old",
    }
    named = with_names(world, {"phrases": phrases})
    for entry in (entry for entry in named.events if entry.what == "ship_launched"):
        ship = next(ship for ship in world.ships if ship.id == entry.ships[0])
        captain = next(
            one
            for one in world.people
            for post in one.posts
            if (post.since, post.ship) == (entry.id, ship.id)
        )
        full = f"T{ship.name[1:]} joined {world.powers[ship.owner].name}. {captain.name} took her out."
        assert entry.text == ("Old." if entry.circumstance == "founding" else full)


@pytest.mark.parametrize("sample", [None, "world.json"])
@pytest.mark.parametrize("group", ["factions", "islands", "ports", "ships", "pirates", "items"])
def test_a_name_that_is_edited_in_a_saved_world_changes_everywhere(world, tmp_path, group, sample):
    stored = json.loads((SAMPLES / sample).read_text(encoding="utf-8") if sample else world.model_dump_json())
    part = next(
        one for one in stored[group] if "centre" not in one or one["name"] in stored["events"][0]["text"]
    )
    old, part["name"] = part["name"], "Zanzibar"
    stored["events"][1]["text"] = "My own words."
    (tmp_path / "w.json").write_text(json.dumps(stored))
    loaded = World.load(tmp_path / "w.json")
    assert not re.search(rf"\b{re.escape(old)}\b", words(loaded), re.IGNORECASE)
    assert any("Zanzibar" in entry.text for entry in loaded.events)
    assert loaded.events[1].text == "My own words."


def test_a_faction_and_an_island_of_one_name_can_be_renamed_apart(world):
    shared = with_names(world, {"factions": ["Ithaca"], "islands": ["Ithaca"]})
    apart, direct = (
        with_names(one, {"factions": ["Troy"], "islands": ["Ithaca"]}) for one in (shared, world)
    )
    assert [entry.text for entry in apart.events] == [entry.text for entry in direct.events]
    assert story(apart) == story(direct)


@pytest.mark.slow
@settings(max_examples=8)
@given(
    st.lists(
        st.text("aB{}\\.$é <0", min_size=1, max_size=80).map(str.strip).filter(bool), min_size=3, max_size=3
    )
)
def test_any_name_stays_text(world, names):
    faction, ship, person = (" ".join(name.split()) for name in names)
    named = with_names(world, {"factions": [faction], "ships": [ship], "people": [person]})
    assert World.model_validate_json(named.model_dump_json()) == named
    launch = next(entry for entry in named.events if entry.ships == (named.ships[0].id,))
    assert f" launched {ship} " in launch.text or f" launched {ship[0].upper()}{ship[1:]} " in launch.text
    assert person[1:] in " ".join(life.text for life in telling(named).lives)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('fractions = ["A"]', "Unknown key 'fractions'. Did you mean 'factions'"),
        ('factions = "A, B"', "factions must be a list"),
        ('ships = ["A", 7]', "ships, entry 2, must be text"),
        ('islands = ["A", " "]', "islands, entry 2, is empty"),
        ('people = ["Ann", "ann"]', "people, entry 2, repeats 'ann'"),
        ('ports = ["\\u001b[2J"]', "ports, entry 1, has a control character"),
        (f'sea = "{"x" * 81}"', "sea is longer than the limit of 80"),
        ('ships = ["A"]\nShips = ["B"]', "ships is given twice"),
        ('ship_sunk = ["A"]', r"goes under \[phrases\]"),
        ('phrases = ["A"]', "phrases must be a table"),
        ('[phrases]\nship_sank = ["A"]', "phrases.ship_sank: .* Did you mean 'ship_sunk'"),
        ('[phrases]\n"ship_sunk:spite" = ["A"]', "phrases.ship_sunk:spite: Unknown circumstance"),
        ('[phrases]\nships = ["A"]', r"Move `ships` above the line \[phrases\]"),
        ('[reasons]\nwar_started = ["A", "{ship}"]', "reasons.war_started, entry 2, has '{ship}'. .* whom"),
        ('[phrases]\nwar_started = "{who.title}"', "phrases.war_started, entry 1, has '{who.title}'"),
        ('[phrases]\nwar_started = "{who"', "phrases.war_started, entry 1, has a brace"),
        ("factions = [A]", "not valid TOML"),
        ("# Nothing yet.", "has no names"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_key(tmp_path, text, says):
    (tmp_path / "names.toml").write_text(text, encoding="utf-8")
    with pytest.raises(UserError, match=f"names.toml.*{says}"):
        read_names(tmp_path / "names.toml")
