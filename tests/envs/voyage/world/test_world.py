"""Worlds, standing and clues."""

import itertools
import json

import gymnasium as gym
import numpy as np
import pytest

from freebooter.agents import load_agent
from freebooter.envs import load_game
from freebooter.envs.backstory import Effect, simulate
from freebooter.envs.backstory.state import Item
from freebooter.envs.core import Log, UserError, scratch
from freebooter.envs.core.chance import FAMILY
from freebooter.envs.core.engine.batch import Batch
from freebooter.envs.core.engine.driver import RESUME
from freebooter.envs.sectors.kinds import ENEMIES, Good
from freebooter.envs.voyage import GAME, Order
from freebooter.envs.voyage.config import realm_settings
from freebooter.envs.voyage.kinds import PIRATES, RAIDER, Building, Deed, Place, Remains
from freebooter.envs.voyage.rules.finds import salvage
from freebooter.envs.voyage.rules.standing import open_ports
from freebooter.envs.voyage.rules.waters import tile_of
from freebooter.envs.voyage.world.pool import atlas_of
from freebooter.envs.voyage.world.realm import sector_at, shortcoming
from support.ships import VoyageHelm
from support.voyages import off_a_port, seen, standing_here


def make(config=None, **options):
    return gym.make("freebooter/Voyage-v0", config=config, **options).unwrapped


def pirates_sank_the_trident():
    """The first history in which pirates sank the ship that carried it, with that wreck."""
    for seed in range(200):
        if any(wreck.item == "trident" for wreck in simulate(seed, chronicle=False).wrecks):
            world = simulate(seed)
            wreck = next(wreck for wreck in world.wrecks if wreck.item == "trident")
            if world.events[wreck.event].who[0] in {band.id for band in world.pirates}:
                return world, wreck
    raise AssertionError("Pirates never sink the trident.")


@pytest.mark.slow
def test_a_thread_from_a_sinking_in_the_history_to_the_tridents_speed(tmp_path):
    world, wreck = pirates_sank_the_trident()
    world.save(tmp_path / "world.json")
    assert world.events[wreck.event].what == "ship_sunk"
    calm = {"hazards.odds": [0, 0, 0], "hazards.madness": 0, "finds.spotting": 0, "run.days": 200}
    calm |= {"crew.tedium": 0, "warp.dread": 0}
    env = make(
        {"world": str(tmp_path / "world.json"), "finds.questions": 20, "run.credits": 5000} | calm,
        record=True,
    )
    obs, info = env.reset(seed=0)
    seeker, sector = (
        load_agent("voyage", "treasure_seeker", config=env.config),
        sector_at(world, wreck.where, 30),
    )
    while not env.table.logbook.powers[Effect.SPEED]:
        mask = info["action_mask"]
        action = Order.ASK_AROUND if mask[Order.ASK_AROUND] else seeker.act(obs, mask, env.context())
        obs, _, over, _, info = env.step(int(action))
        assert not over

    events = env.events()
    about = events[(events["subject"] == Remains.WRECK) & (events["detail"] == sector)]
    told, raised = (about[about["kind"] == kind][0] for kind in (Deed.TOLD, Deed.SALVAGED))
    assert told["id"] < raised["id"]
    clue = GAME.tell(told, env.table, env.config)
    assert any(known.text in clue for known in world.clues if world.target_of(known) == wreck)
    assert "the Trident of Poseidon, which lets a ship move at a speed of 4" in clue
    helm = VoyageHelm(env).set(sail=1, inertia=0, heading=int(env.table.sea.wind.forecast))
    assert helm.do("end_turn").ship.speed == 4


@pytest.mark.parametrize("building", [Building.DOCK, Building.CITY])
def test_an_unfriendly_port_refuses_trade_and_questions_until_amends_are_made(building):
    helm = off_a_port(building, standing=-9).do("dock")
    assert helm.offered() == {"depart", "make_amends"}
    assert (seen(helm).realm.amends, helm.do("make_amends").env.view()["port"]["friendly"]) == (1, True)
    assert {"buy_spice", "retire"} <= helm.offered()
    assert ("ask_around" in helm.offered()) == (building == Building.CITY)


def test_pirates_take_no_amends():
    helm = off_a_port()
    state = helm.env.table
    state.realm.provinces[state.run.galaxy.here].owner = PIRATES
    open_ports(state, helm.env.config)
    assert helm.set().do("dock").offered() == {"depart"}


def test_dealing_raises_standing_and_looking_does_not():
    assert standing_here(off_a_port().do("dock", "depart")) == 0
    assert standing_here(off_a_port().do("dock", "buy_fuel", "depart")) == 0.5


def test_making_amends_is_no_dealing():
    assert standing_here(off_a_port(standing=-9).do("dock", "make_amends", "depart")) == -6


def test_a_city_with_only_its_own_waters_left_to_tell_of_leaves_them_to_other_cities():
    helm = off_a_port(finds__spotting=0).do("dock")
    finds = helm.env.table.realm.provinces["finds"]
    finds["rumoured"] = False
    finds["rumoured"][helm.env.table.run.galaxy.here, 0], finds["known"] = True, False
    assert "ask_around" not in helm.set().do("ask_around").offered()
    assert not seen(helm).realm.heard_all


def test_waiting_takes_the_charts_readings_anew():
    helm = off_a_port()
    helm.put(tile_of(helm.env.table, 0, Place.JUMP_POINT) + 1).do("open_chart")
    before = seen(helm).run.routes[0]
    helm.env.table.run.crew.sanity = 60
    after = seen(helm.do("wait")).run.routes[0]
    assert after.fight + after.trouble > before.fight + before.trouble


def test_a_planner_learns_nothing_of_what_waits_on_the_board():
    env, drawn = make(), []
    env.reset(seed=0)
    env.table.sea.marks[[Place.BOON, Place.HAZARD]] = 0
    for hazard, boon in ((3, 0), (7, 5)):
        env.table.run.encounter.hazard, env.table.run.encounter.boon = hazard, boon
        drawn.append(
            [env.context().states(draw)["run"]["encounter"][["hazard", "boon"]].item() for draw in range(9)]
        )
    assert drawn[0] == drawn[1]
    assert len(set(drawn[0])) > 4
    assert min(drawn[0])[0] >= ENEMIES


def test_a_planner_does_not_know_where_the_uncharted_ports_are():
    env = make()
    env.reset(seed=0)
    charted, true = env.table.run.galaxy.sectors["charted"][:30], env.table.realm.provinces["building"][:30]
    drawn = np.array(
        [env.context().states(draw)["realm"]["provinces"]["building"][0, :30] for draw in range(30)]
    )
    assert ((drawn == true).all(axis=0) == charted).all()


def test_a_raiders_planner_does_not_see_the_captains_arms():
    env = make(seat=1)
    env.reset(seed=0)
    drawn = env.context().states()["run"]
    env.table.run.hold.stock[Good.MUNITIONS], env.table.run.ship.levels[0] = 1, 3
    again = env.context().states()["run"]
    np.testing.assert_equal(again["hold"]["stock"], drawn["hold"]["stock"])
    np.testing.assert_equal(again["ship"]["levels"], drawn["ship"]["levels"])


def test_a_planner_knows_neither_the_uncharted_owners_nor_which_world_it_is_in():
    env = make()
    env.reset(seed=5)
    drawn = env.context().states()["realm"][0]
    uncharted = ~env.table.run.galaxy.sectors["charted"][:30]
    env.table.realm.provinces["owner"][:30][uncharted] = PIRATES
    env.table.realm.seed = 6
    assert env.context().states()["realm"][0] == drawn


def test_a_raiders_planner_makes_up_a_captain_with_whom_the_voyage_can_be_played_out():
    batch = Batch(GAME, GAME.configure(), 24, [RAIDER])
    rows = np.arange(24)
    batch.request_reset(rows, rows)
    batch.advance()
    met = batch.slots["deciding"][:, 0]
    assert met.sum() > 12
    batch.states["run"]["hold"]["credits"] = 816
    copies = batch.resampled(rows, np.full(24, RAIDER), rows)
    assert len(set(copies["run"]["hold"]["credits"][met])) > 10
    batch.states[:], batch.slots["by_house"], batch.tasks[:] = copies, True, RESUME
    batch.advance()
    assert batch.slots["ending"].all()
    assert not batch.slots["cut"].any()
    assert not batch.states["episode"]["illegal_actions"].any()


def test_clues_are_true_and_nearest_first_and_then_run_out():
    helm = off_a_port(finds__questions=20, finds__spotting=0, finds__clue_price=1).do("dock")
    atlas, home = atlas_of(helm.env.config, 0), helm.env.view()["here"]
    world = simulate(atlas.seed, chronicle=False)
    assert seen(helm).realm.clue_count == 0
    while "ask_around" in helm.offered():
        helm.do("ask_around")
    clues, realm = helm.env.view()["clues"], seen(helm).realm
    assert (
        len(clues)
        == realm.clue_count
        == sum(bool(tale.clue) for (at, _), tale in atlas.tales.items() if at != home)
    )
    assert realm.heard_all == (not any(tale.clue for (at, _), tale in atlas.tales.items() if at == home))
    assert 0 < realm.clues[0].distance <= realm.clues[1].distance
    for clue in clues:
        targets = [world.target_of(known) for known in world.clues if known.text == clue["text"]]
        assert clue["sector"] in {sector_at(world, target.where, 30) for target in targets}


def test_salvage_pays_takes_a_day_offends_the_owner_and_gives_the_item():
    helm = off_a_port()
    state = helm.env.table
    find, credits = (
        state.realm.provinces[state.run.galaxy.here].finds[Remains.WRECK],
        int(state.run.hold.credits),
    )
    find.worth, find.carries = 300, Item.CANNON
    salvage(state, Remains.WRECK, helm.env.config, scratch(Log))
    assert (state.run.hold.credits, state.run.pending.days, find.worth) == (credits + 300, 1, 0)
    assert (standing_here(helm), state.run.ship.modifiers.damage) == (-1, 0.25)


def test_a_planner_learns_nothing_of_unknown_finds():
    env = make({"finds.spotting": 0})
    env.reset(seed=0)
    drawn = env.context().states()["realm"]["provinces"]["finds"][0, :30]
    env.table.realm.provinces["finds"]["worth"] += 7
    assert (env.context().states()["realm"]["provinces"]["finds"][0, :30] == drawn).all()


def test_sectors_take_their_stations_and_standing_from_the_history():
    config = GAME.configure()
    for seed in range(8):
        atlas = atlas_of(config, seed)
        world, realm = simulate(atlas.seed, chronicle=False), atlas.realm
        assert not shortcoming(atlas, realm_settings(config), config.history.least_finds)
        held = [port for port in world.ports if port.owner]
        assert {sector_at(world, port.where, 30) for port in held} == set(
            realm.provinces["building"].nonzero()[0]
        )
        home = int(realm.provinces[realm.home].owner)
        assert world.factions[home].survived
        assert all(
            realm.standing[other] == value
            for other, value in enumerate(world.relations[home])
            if other != home
        )


@pytest.mark.parametrize("count", [8, 13, 30, 48])
def test_every_sector_gets_some_of_the_map(count):
    world = simulate(0, chronicle=False)
    tiles = itertools.product(range(world.map.width), range(world.map.height))
    assert {sector_at(world, tile, count) for tile in tiles} == set(range(count))


def test_each_family_of_seeds_has_its_own_pool():
    config = GAME.configure({"history.pool": 2})
    first, second, third, abroad = (atlas_of(config, seed).seed for seed in (0, 1, 2, FAMILY))
    assert first == third != second
    assert abroad // FAMILY == 1


@pytest.mark.slow
def test_worlds_that_cannot_be_played_are_refused_with_the_reason(tmp_path):
    path = tmp_path / "world.json"
    with pytest.raises(UserError, match="no file"):
        make({"world": str(path)})
    path.write_text(json.dumps(simulate(0, chronicle=False).model_dump(mode="json") | {"ports": []}))
    with pytest.raises(UserError, match="cannot be played: no surviving faction holds a station"):
        make({"world": str(path)})
    path.write_text("{")
    with pytest.raises(UserError, match="cut off"):
        make({"world": str(path)})
    (tmp_path / "peace.toml").write_text("turns = 1")
    with pytest.raises(UserError, match="None of 100 histories"):
        make({"history.rules": str(tmp_path / "peace.toml")}).reset(seed=0)


@pytest.mark.slow
def test_an_edit_of_the_historys_rules_takes_effect(tmp_path):
    path = tmp_path / "rules.toml"
    path.write_text("")
    config = GAME.configure({"history.rules": str(path)})
    assert atlas_of(config, 0).realm.tobytes() == atlas_of(GAME.configure(), 0).realm.tobytes()
    path.write_text("turns = 1")
    with pytest.raises(UserError, match="None of 100 histories"):
        atlas_of(config, 0)


def test_in_version_1_a_faction_is_friendly_just_when_the_history_says_so():
    config, answers = GAME.configure("default-v1"), set()
    assert config.standing.friendly_at == load_game("backstory-v1").configure().relations.friendly_at
    assert config.ship.shields_events
    for seed in range(8):
        atlas = atlas_of(config, seed)
        world = simulate(atlas.seed, "default-v1", chronicle=False)
        names = {faction.name: faction.id for faction in world.factions}
        owners = {faction.id: number for number, faction in enumerate(world.factions)}
        for port in (port for port in world.ports if port.owner in owners):
            is_open = atlas.realm.standing[owners[port.owner]] >= config.standing.friendly_at
            assert is_open == (names[atlas.faction] in (port.owner, *port.friendly_with))
            answers.add(bool(is_open))
    assert answers == {True, False}


@pytest.mark.parametrize(("standing", "trades"), [(-7, False), (4.5, False), (5, True)])
def test_in_version_1_only_a_friends_dock_trades(standing, trades):
    helm = off_a_port(Building.DOCK, standing, base="default-v1").do("dock")
    assert ("buy_fuel" in helm.offered(), "make_amends" in helm.offered()) == (trades, not trades)
