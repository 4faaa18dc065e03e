"""What-if branches: each is its parent up to the forbidden choice, lacks that, and is a world like any."""

import json
import re
from pathlib import Path

import gymnasium
import pytest

from freebooter.envs import backstory_v0
from freebooter.envs.backstory import GAME, World, differences, simulate, with_names, without
from freebooter.envs.backstory.branches.replaying import replay
from freebooter.envs.backstory.history.parts import Forbidden
from freebooter.envs.core import UserError

pytestmark = pytest.mark.slow

SAMPLES = Path(__file__).parents[3] / "samples"
BUSY = {
    "seats": 4,
    "turns": 45,
    "map": {"width": 32, "height": 24, "islands": 5},
    "relations": {"start": -3},
    "dealings": {"crowded_at": 60},
    "pirates": {"chance": 0.1},
    "monsters": {"chance": 0.3},
    "house": {"aid": 3, "trade": 1, "diplomacy": 0.5, "invade": 1, "attack": 0.3, "truce": 3, "retreat": 1},
}
# Events, each with its circumstance or request if that matters, and the kind of choice that each is.
CHOSEN = {
    "ship_launched:plain": "order",
    "dock_placed:plain": "order",
    "city_founded:plain": "order",
    "request_received:aid": "order",
    "request_received:trade": "order",
    "request_received:truce": "order",
    "diplomacy_succeeded": "order",
    "diplomacy_failed": "order",
    "territory_taken:crowding": "order",
    "building_taken:crowding": "order",
    "ship_attacked": "order",
    "battle_began:grudge": "order",
    "war_left": "order",
    "war_ended:retreat": "order",
    "request_granted": "answer",
    "aid_given": "answer",
    "aid_denied": "answer",
    "trade_route_started": "answer",
    "trade_route_denied": "answer",
    "battle_aid_given": "answer",
    "battle_aid_denied": "answer",
    "truce_refused": "answer",
    "war_ended:truce": "answer",
    "battle_began:war": "battle",
    "ship_sunk:war": "sinking",
    "ship_sunk:grudge": "sinking",
    "ship_sunk:piracy": "sinking",
    "monster_slain": "sinking",
}


@pytest.fixture(scope="module")
def worlds():
    return [simulate(seed, BUSY) for seed in range(6)]


def first(worlds, words):
    """The first world that has such an event, and the event."""
    what, _, detail = words.partition(":")
    return next(
        (world, entry)
        for world in worlds
        for entry in world.events
        if entry.what == what and detail in ("", entry.request or entry.circumstance)
    )


def facts(entry):
    return entry.when, entry.what, entry.who, entry.ships, entry.request, entry.how, entry.where


@pytest.mark.parametrize("more", [{}, {"banned": ["accept", "build_ship"], "banned_seats": [1]}])
def test_a_turn_in_which_nothing_is_forbidden_is_played_as_the_compiled_game_plays_it(more):
    rules = GAME.configure(BUSY | more | {"turns": 20})
    idle = [Forbidden(event=0, when=turn, kind="battle", who="faction_0", ship=9999) for turn in range(1, 21)]
    assert replay(1, rules, idle)[1].tolist() == replay(1, rules, ())[1].tolist()


@pytest.mark.parametrize(("words", "kind"), CHOSEN.items())
def test_a_branch_is_its_parent_up_to_the_choice_and_then_lacks_it(worlds, words, kind):
    world, entry = first(worlds, words)
    branch = without(world, entry.id)
    (choice,) = branch.without
    assert (choice.kind, choice.when) == (kind, entry.when)
    assert entry.id - 2 <= choice.event <= entry.id
    assert branch.events[: choice.event] == world.events[: choice.event]
    assert branch.timeline[: entry.when - 1] == world.timeline[: entry.when - 1]
    assert facts(entry) not in map(facts, branch.events[choice.event :])
    assert differences(world, branch).shared == choice.event


@pytest.mark.parametrize(
    ("was", "now"),
    [("aid_given", "aid_denied"), ("aid_denied", "request_granted"), ("war_ended:truce", "truce_refused")],
)
def test_a_forbidden_answer_becomes_the_other_and_forbidding_that_gives_back_the_world(worlds, was, now):
    world, entry = first(worlds, was)
    branch = without(world, entry.id)
    instead = branch.events[branch.without[0].event]
    assert (instead.what, set(instead.who)) == (now, set(entry.who))
    assert without(branch, instead.id) == world


@pytest.mark.parametrize(
    "words", ["war_started", "treasure_buried", "request_received:battle_aid", "trade_trip_completed"]
)
def test_an_event_that_nobody_chose_is_refused_with_a_cause_that_can_be_forbidden(worlds, words):
    world, entry = first(worlds, words)
    with pytest.raises(UserError, match="no order, answer or shot") as refusal:
        without(world, entry.id)
    cause = int(re.findall(r"Try without (\d+)", str(refusal.value))[0])
    assert cause in entry.why.causes
    assert world.events[cause].text in str(refusal.value)
    assert without(world, cause).events != world.events


@pytest.mark.parametrize("words", ["monster_appeared", "ship_launched:founding", "waters_claimed:plain"])
def test_an_event_with_no_choice_behind_it_is_refused_as_chance(worlds, words):
    world, entry = first(worlds, words)
    with pytest.raises(UserError, match="came of chance"):
        without(world, entry.id)


def test_a_saved_branch_opens_and_branches_again_later_or_earlier(worlds, tmp_path):
    world, entry = first(worlds, "ship_attacked")
    without(world, entry.id).save(tmp_path / "branch.json")
    branch = World.load(tmp_path / "branch.json")
    assert branch == without(world, entry.id)
    later = next(one for one in branch.events[entry.id :] if one.what == "ship_sunk")
    twig = without(branch, later.id)
    assert [one.event for one in twig.without] == [entry.id, later.id]
    assert twig.events[: later.id] == branch.events[: later.id]
    earlier = next(one for one in world.events[: entry.id] if one.what == "request_received")
    assert without(twig, earlier.id) == without(world, earlier.id)


def test_all_the_orders_of_one_turn_can_be_forbidden_one_after_another():
    world = simulate(
        0, BUSY | {"turns": 1, "house": {"wait": 0.01, "diplomacy": 100}, "economy": {"start": 20}}
    )
    for left in (4, 3, 2, 1):
        orders = [entry.id for entry in world.events if entry.what.startswith("diplomacy")]
        assert len(orders) == left
        world = without(world, orders[0])
    assert sorted(one.who for one in world.without) == [faction.id for faction in world.factions]


def test_a_branch_keeps_a_writers_names_phrases_and_edits(worlds, tmp_path):
    world, entry = first(worlds, "ship_attacked")
    stored = with_names(world, {"factions": ["Ys"], "phrases": {"ship_sunk": ["Glug {place}."]}}).model_dump()
    stored["islands"][0]["name"], stored["events"][5]["text"] = "Avalon", "It began."
    (tmp_path / "mine.json").write_text(json.dumps(stored))
    branch = without(World.load(tmp_path / "mine.json"), entry.id)
    later = " ".join(one.text for one in branch.events[entry.id :])
    assert all(word in later for word in ("Ys", "Glug", "Avalon"))
    assert world.factions[0].name not in later
    assert branch.events[5].text == "It began."


def test_voyage_is_played_in_a_branch(worlds, tmp_path):
    world, entry = first(worlds, "city_founded:plain")
    without(world, entry.id).save(tmp_path / "branch.json")
    env = gymnasium.make("freebooter/Voyage-v0", config={"world": str(tmp_path / "branch.json")})
    assert env.observation_space.contains(env.reset(seed=0)[0])


def test_the_differences_are_true_of_both_worlds(worlds):
    world, entry = first(worlds, "ship_attacked")
    branch = without(world, entry.id)
    found = differences(world, branch)
    tiles = [(column, row) for column in range(32) for row in range(24)]
    assert found.tiles == sum(world.owner_at(at) != branch.owner_at(at) for at in tiles) > 0
    assert ("Wrecks", str(len(world.wrecks)), str(len(branch.wrecks))) in found.outcomes
    assert f"Before: {entry.text} [{entry.id}]" in found.opening
    for lines, own in ((found.lost, world), (found.gained, branch)):
        cited = [own.events[int(line.rpartition("[")[2][:-1])] for line in lines]
        assert {one.what for one in cited} in ({"war_started"}, {"war_started", "faction_fell"})
    assert differences(world, world)[3:] == (0, [], [])
    with pytest.raises(UserError, match="same seed"):
        differences(worlds[0], worlds[1])


def test_a_world_of_the_release_branches():
    world = World.load(SAMPLES / "world.json")
    sinking = world.wrecks[-1].event
    branch = without(world, sinking)
    assert branch.events[:sinking] == world.events[:sinking]
    assert facts(world.events[sinking]) not in map(facts, branch.events)


def test_a_world_that_cannot_be_replayed_says_why(worlds):
    world, entry = first(worlds, "city_founded:plain")
    env = backstory_v0.parallel_env(config=BUSY, record=True)
    env.reset(seed=0)
    unfinished = World.model_validate(env.chronicle())
    while env.agents:
        env.step(dict.fromkeys(env.agents, 0))
    for stored, says in (
        (World.load(SAMPLES / "world-map.json"), "without its chronicle"),
        (unfinished, "saved in turn 1, before its history ended"),
        (World.model_validate(env.chronicle()), r"from event \d+, in turn \d+, .* a player"),
        (world.model_copy(update={"seed": 99}), "from event 0"),
        (world.model_copy(update={"config": {"tides": 1}}), "its config: .*tides"),
    ):
        with pytest.raises(UserError, match=says):
            without(stored, min(entry.id, len(unfinished.events) - 1))
