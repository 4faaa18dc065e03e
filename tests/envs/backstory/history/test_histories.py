"""What holds in every history, checked against the table itself."""

from collections import Counter

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

from freebooter.agents import load_agent
from freebooter.envs import backstory_v0
from freebooter.envs.backstory import (
    GAME,
    World,
    causes_of,
    chapters,
    explain,
    simulate,
    simulate_many,
    story,
)
from freebooter.envs.backstory.happenings import DEED_KINDS, Happening, Why
from freebooter.envs.backstory.history.building import world_of
from freebooter.envs.backstory.history.names import words
from freebooter.envs.backstory.history.simulation import histories
from freebooter.envs.backstory.render.view import by_row
from freebooter.envs.backstory.state import Plea
from freebooter.envs.core import UserError
from freebooter.envs.core.config.settings_files import leaves
from support.invariants import recount
from support.tables import any_legal

TABLE = {
    "aid_given": 2, "trade_route_started": 3, "diplomacy_succeeded": 3, "battle_aid_given": 3,
    "aid_denied": -0.5, "explored_near_border": -0.5, "trade_route_denied": -1, "diplomacy_failed": -1,
    "territory_taken": -2, "building_taken": -4, "ship_attacked": -3, "grew_too_strong": -5,
    "battle_aid_denied": -2,
}  # fmt: skip


@pytest.fixture(scope="module")
def worlds():
    return [*simulate_many(range(8)), simulate(0, "ruthless"), simulate(0, "crowded"), simulate(0, "duel")]


@pytest.mark.slow
def test_every_event_has_its_five_ws_and_every_kind_occurs(worlds):
    kinds = set()
    for world in worlds:
        for event in world.model_dump(mode="json")["events"]:
            assert all(event[key] for key in ("who", "what", "where", "when", "text"))
            assert "{" not in event["text"] + event["why"]["reason"]
            assert event.get("change", TABLE.get(event["what"])) == TABLE.get(event["what"])
            assert ("how" in event) == (event["what"] == "war_ended")
            kinds.add(event["what"])
    assert kinds == set(Happening.names())


def test_there_are_over_100_reasons_and_each_list_can_be_reached():

    reasons = words("reasons")
    assert set(reasons) == set(Happening.names())
    assert {key for lists in reasons.values() for key in lists} <= {
        "any",
        *Happening.names(),
        *Why.names(),
        *Plea.names(),
    }
    assert len({reason for lists in reasons.values() for found in lists.values() for reason in found}) >= 100


@pytest.mark.slow
def test_every_wars_causes_lowered_that_pairs_relationship_to_the_bottom(worlds):
    wars = [(world, world.events[war.event]) for world in worlds for war in world.wars]
    assert len(wars) > 20
    for world, declared in wars:
        causes = [world.events[cause] for cause in declared.why.causes]
        assert all(set(cause.who) == set(declared.who) and cause.change < 0 for cause in causes)
        assert sum(cause.change for cause in causes) <= -7  # From -3 at best, after an earlier war.
        first, second = (int(who[-1]) for who in declared.who)
        assert world.timeline[declared.when - 1].relations[first][second] == -10


def test_wrecks_treasures_and_clues_agree_with_the_map():
    config, found = GAME.configure(), Counter()
    for state, events in histories(range(25), config):
        world = world_of(state, config, events, chronicle=False)
        marked = {
            (column, row) for row, column in np.argwhere(by_row(state.chart, state.chart.remains)).tolist()
        }
        assert {thing.where for thing in (*world.wrecks, *world.treasures)} == marked
        for clue in world.clues:
            target, found[clue.about] = world.target_of(clue), found[clue.about] + 1
            across, down = (
                (np.subtract(target.where, clue.near) + np.array([24, 16])) % (48, 32) - (24, 16)
            ).tolist()
            assert max(abs(across), abs(down)) <= clue.within
            for word, holds in (
                ("north", down < 0),
                ("south", down > 0),
                ("west", across < 0),
                ("east", across > 0),
            ):
                assert holds or word not in (clue.bearing or "")
            if clue.about == "wreck":
                assert all(part in clue.text for part in (target.name, world.item(target.item).text))
            elif clue.bearing is None:
                assert (
                    world.islands[by_row(state.chart, state.chart.island)[target.where[::-1]]].name
                    in clue.text
                )
        assert len(world.clues) == 2 * (
            len(world.treasures) + sum(bool(wreck.item) for wreck in world.wrecks)
        )
    assert min(found["wreck"], found["treasure"]) > 20


def test_the_trident_allows_a_speed_of_4_unless_the_config_says_otherwise():
    for config, speed in (({}, 4), ({"items": {"trident": 6}}, 6)):
        trident = simulate(0, config | {"turns": 1}).item("trident")
        assert (trident.effect, trident.amount) == ("speed", speed)
        assert f"speed of {speed}" in trident.text


def test_a_port_is_friendly_with_its_owner_and_its_owners_friends(worlds):
    sizes = set()
    for world in worlds:
        survivors = [faction for faction in world.factions if faction.survived]
        sides = world.timeline[-1].sides
        for port in world.ports:
            expected = [] if port.owner else [faction.id for faction in survivors]
            if port.owner and port.owner.startswith("faction"):
                owner = int(port.owner[-1])
                liked = [
                    s
                    for s in range(len(sides))
                    if world.relations[owner][s] >= 5 and sides[s] + sides[owner] != 3
                ]
                expected = [faction.id for faction in survivors if int(faction.sign) in (owner, *liked)]
            assert list(port.friendly_with) == expected
            sizes.add(len(expected))
    assert {0, 1, 2} <= sizes


def test_the_timeline_redraws_the_table_at_every_turn():
    env, rng, tables = (
        backstory_v0.parallel_env({"base": "ruthless", "turns": 90}, record=True),
        np.random.default_rng(0),
        [],
    )
    _, infos = env.reset(seed=1)
    while env.agents:
        infos = env.step({agent: any_legal(rng, infos[agent]["action_mask"]) for agent in env.agents})[4]
        if not env.table.answering:
            tables.append(env.view())
    world = World.model_validate(env.chronicle())
    owners = np.full((24, 36), ".")
    for frame, view in zip(world.timeline, tables, strict=True):
        for sign, tiles in frame.tiles.items():
            owners.T[tuple(zip(*tiles, strict=True))] = sign
        assert ["".join(row) for row in owners] == view["owners"]
        assert list(map(list, frame.relations)) == view["relations"]
        assert list(zip(frame.strengths, frame.sides, strict=True)) == [
            (f["strength"], f["side"]) for f in view["factions"]
        ]
    assert world.wars


def test_an_env_that_the_house_plays_writes_the_same_chronicle(worlds):

    env, house = (
        gym.make("freebooter/Backstory-v0", config="duel", record=True).unwrapped,
        load_agent("backstory", "house"),
    )
    obs, info = env.reset(seed=0)
    while "score" not in info:
        obs, _, _, _, info = env.step(house.act(obs, info["action_mask"], env.context()))
    assert env.chronicle() == worlds[-1].model_dump(mode="json")


def test_a_chronicle_needs_recording_and_a_game_that_writes_one():
    for game, options, says in (
        ("Backstory", {}, "record=True"),
        ("Sailing", {"record": True}, "no chronicle"),
    ):
        env = gym.make(f"freebooter/{game}-v0", **options).unwrapped
        env.reset(seed=0)
        with pytest.raises(ValueError, match=says):
            env.chronicle()


def test_the_longest_and_busiest_history_loses_no_event():
    config = GAME.configure(
        {"seats": 8, "turns": 1000, "map": {"width": 64, "height": 48}, "ships": {"first_fleet": 8}}
    )
    lengths = []
    for state, events in histories(range(10), config):
        assert events["id"].tolist() == list(range(state.episode.events))
        lengths.append(len(events))
    assert max(lengths) > 16_384  # More than one call's log holds.


def test_a_world_without_its_chronicle_is_otherwise_the_same(worlds):
    light = simulate(0, chronicle=False)
    told = dict.fromkeys(("wars", "events", "timeline", "people", "monsters"), ())
    assert light == worlds[0].model_copy(update=told | {"spelling": light.spelling})
    for tell in (story, chapters):
        with pytest.raises(ValueError, match="without its chronicle"):
            tell(light)


def test_an_unknown_item_is_refused_with_the_nearest_name(worlds):
    assert worlds[0].item("trident").id == "trident"
    with pytest.raises(ValueError, match="Did you mean 'trident'"):
        worlds[0].item("tridnet")


def test_the_story_has_a_chapter_for_each_war_and_leaves_no_event_out_of_them(worlds):
    for world in worlds:
        text, parts = story(world), chapters(world)
        assert [entry for chapter in parts for entry in chapter.entries] == list(world.events)
        assert all(war.name[1:] in text and f"[{war.event}]" in text for war in world.wars)
        assert "faction_" not in text
        assert max(map(len, text.splitlines())) <= 100


def test_why_walks_from_a_treasure_back_to_the_pirates_who_won_it(worlds):
    world = next(world for world in worlds if world.treasures)
    chain = causes_of(world, world.treasures[0].event)
    assert [(depth, entry.what) for depth, entry in chain[:3]] == [
        (0, "treasure_buried"),
        (1, "ship_sunk"),
        (2, "battle_began"),
    ]
    assert "pirates_rose" in [entry.what for _, entry in chain]
    told = explain(world, chain[0][1].id)
    assert all(f"[{entry.id}]" in told for _, entry in chain[:3])
    assert "prying" not in told  # The slights behind a war are left for that war's own question.


@pytest.mark.slow
def test_house_worlds_go_to_war_on_balance_and_no_seat_is_favoured():
    wins, goodwill, wars = np.zeros(5), [], []
    for state, events in histories(range(500), GAME.configure()):
        wins += state.episode.successes[:5]
        goodwill.append(events["amount"][events["kind"] < DEED_KINDS].sum())
        wars.append(state.war.number)
    assert np.mean(goodwill) < -40
    assert np.count_nonzero(wars) >= 495
    assert wins / wins.sum() == pytest.approx(0.2, abs=0.06)


def _extremes():
    """A few settings at the ends of their ranges."""
    ends = [
        f"{key}={getattr(note, end)}"
        for key, field, _ in leaves(GAME.configure())
        for note in field.metadata
        for end in ("ge", "le")
        if hasattr(note, end) and key != "turns"
    ]
    return st.lists(st.sampled_from(ends), max_size=25)


@pytest.mark.slow
@given(_extremes(), st.integers(0, 99_999))
def test_counts_stay_true_and_a_world_can_be_told_under_any_rules(changes, seed):
    try:
        config = GAME.configure({"turns": 40, "relations": {"start": -2}}, changes)
    except UserError:
        reject()
    env, rng = backstory_v0.parallel_env(config, record=True), np.random.default_rng(seed)
    _, infos = env.reset(seed=seed)
    while env.agents:
        obs, _, _, _, infos = env.step(
            {agent: any_legal(rng, infos[agent]["action_mask"]) for agent in env.agents}
        )
        assert all(seen in env.observation_space(agent) for agent, seen in obs.items())
        if env.table.episode.steps % 7 == 0:
            recount(env.table)
    recount(env.table)
    assert story(World.model_validate(env.chronicle()))
