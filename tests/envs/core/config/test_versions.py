"""A version is a set of default numbers, under every name of a game, and stored files keep their own."""

import io
import json
import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import gymnasium as gym
import pettingzoo
import pytest

from freebooter.agents import Policy, load_agent
from freebooter.agents.loader import OtherRules
from freebooter.envs import backstory_v1, env_id, game_names, load_game, parallel_vec_env, voyage_v1
from freebooter.envs.backstory import BackstoryConfig
from freebooter.envs.core import Assets, UserError
from freebooter.playtest import Replay, evaluate, record_replay
from freebooter.playtest.console import resumed_game

# Sailing's own rules, so that nothing new is compiled.
OWN = """
from dataclasses import replace
from freebooter.envs.sailing import GAME as SAILING

VERSIONS = {1: {"crew.points_per_round": 5, "ship.hull": 9}, 2: {"ship.hull": 7}}
PRESETS = {"frail": {"ship.hull": 2}, "lazy": {"crew.start_points": 3}}
GAME = replace(SAILING, assets=replace(SAILING.assets, versions=VERSIONS, presets=PRESETS))
"""


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    path = tmp_path_factory.mktemp("versions") / "versioned_yacht.py"
    path.write_text(OWN)
    return str(path)


def numbers(config):
    return config.ship.hull, config.crew.points_per_round, config.crew.start_points


@pytest.mark.parametrize(
    ("suffix", "config", "sets", "right"),
    [
        ("", None, [], (15, 4, 10)),
        ("-v0", None, [], (15, 4, 10)),
        ("-V1", None, [], (9, 5, 10)),
        (":GAME-v2", None, [], (7, 5, 10)),
        ("-v1", "lazy", [], (9, 5, 3)),
        ("-v1", "frail", ["crew.points_per_round=4"], (2, 4, 10)),
        ("-v2", {"base": "lazy", "ship.hull": 15}, [], (15, 5, 3)),
        ("", "lazy-v1", [], (9, 5, 3)),
        ("-v2", {"base": "default-v0"}, [], (15, 4, 10)),
    ],
)
def test_changes_lie_over_the_versions_numbers(own, suffix, config, sets, right):
    assert numbers(load_game(own + suffix).configure(config, sets)) == right


def test_a_config_object_keeps_what_it_was_given_and_takes_the_rest_from_the_version():
    first, second = load_game("backstory"), load_game("backstory-v1")
    config = second.configure(BackstoryConfig(seats=3, dealings={"trips": 50}))
    assert (config.seats, config.dealings.trips, config.dealings.envoy_wait) == (3, 50, 100)
    assert second.configure(first.configure()) == first.configure() == BackstoryConfig()
    assert first.configure(second.configure()) == second.configure() != BackstoryConfig()


def test_a_version_that_a_game_lacks_is_refused():
    with pytest.raises(UserError, match=r"sailing has no version 1\. It has only sailing-v0"):
        load_game("sailing-v1")
    with pytest.raises(UserError, match="only sectors-v0, sectors-v1"):
        load_game("sectors").configure("hard-v7")
    for versions in ({2: {}}, {0: {}}, [{}]):
        with pytest.raises(UserError, match="keys 1, 2"):
            Assets(versions=versions)


def test_a_version_is_one_object_that_shares_its_agents_and_can_be_pickled(own):
    for name in ("sectors", own):
        first, second = load_game(name), load_game(f"{name}-v1")
        assert second is first.at_version(1) is pickle.loads(pickle.dumps(second))
        assert first is second.at_version(0) is pickle.loads(pickle.dumps(first))
        assert first.same_rules(second)
        assert not first.same_rules(replace(second))
    assert load_agent("sectors", "expert").program(load_game("freebooter/Sectors-v1"))


@pytest.mark.parametrize("name", game_names())
def test_each_version_has_an_id_and_numbers_of_its_own(name):
    game = load_game(name)
    ids = [spec.id for spec in gym.registry.values() if spec.name == name.title()]
    assert ids == [env_id(name, version) for version in game.versions]
    assert len({load_game(one).configure() for one in ids}) == len(ids)


@pytest.mark.slow
def test_every_kind_of_env_plays_the_version_of_its_id():
    name, duel = "freebooter/Backstory-v1", load_game("backstory-v1").configure("duel")
    envs = [
        gym.make(name, config="duel"),
        gym.make_vec(name, 2, config="duel"),
        pettingzoo.make("parallel", name, config="duel"),
        pettingzoo.make("aec", name, config="duel"),
        backstory_v1.parallel_env("duel"),
        backstory_v1.env("duel"),
    ]
    assert duel.ships.seen_claiming
    assert [env.unwrapped.config for env in envs] == [duel] * 6
    assert parallel_vec_env("backstory-v1", 2, config="duel").config == duel
    assert voyage_v1.parallel_env().metadata["name"] == "voyage_v1"
    envs[0].reset(seed=0, options={"config": "crowded"})
    assert pickle.loads(pickle.dumps(envs[0].unwrapped)).config == load_game(name).configure("crowded")


@pytest.mark.slow
def test_an_earlier_id_still_works_where_python_turns_warnings_into_errors():
    program = "import gymnasium, freebooter.envs; gymnasium.make('freebooter/Sectors-v0').reset(seed=0)"
    subprocess.run([sys.executable, "-W", "error::DeprecationWarning", "-c", program], check=True)


@pytest.mark.slow
def test_a_replay_plays_again_by_either_name_though_it_lacks_a_newer_setting():
    first, second = (
        record_replay(name, [None] * 2, config={"base": "duel", "turns": 40}, seed=1)
        for name in ("backstory", "backstory-v1")
    )
    assert first.steps != second.steps
    del first.config["ships"]["seen_claiming"]
    for name in (None, "backstory-v1"):
        assert (first.resimulated(name).steps, second.resimulated(name)) == (first.steps, second)


@pytest.mark.slow
def test_a_saved_game_goes_on_under_its_own_rules(cli, monkeypatch):
    for name in ("sectors", "sectors-v1"):
        monkeypatch.setattr("sys.stdin", io.StringIO("d\n"))
        assert cli("play", name, "--seed=1", f"--out={name}.json")[0] == 0
    old = Replay.load("sectors.json")
    del old.config["ship"]["shields_events"]
    old.save("sectors.json")
    assert not resumed_game("sectors.json", "sectors-v1").session.config.ship.shields_events
    assert resumed_game("sectors-v1.json").session.config.ship.shields_events


@pytest.mark.slow
def test_a_run_resumes_in_its_own_version(own, cli):
    from freebooter.train import train
    from support.learning import TINY

    run = train(f"{own}-v1", out="run", steps=256, recipe=TINY | {"presets": ["lazy"]})
    assert load_game(own).configure(run.rules) == load_game(f"{own}-v1").configure()
    status, out, _ = cli("train", own, "--out=run", "--resume", "--steps=1024", "--config=default")
    assert (status, "--config run/rules.toml" in out) == (0, True)
    card = load_agent(f"{own}-v1", run.last_policy).card
    assert [numbers(load_game(own).stored_config(one)) for one in card.other_configs] == [(9, 5, 3)]
    with pytest.raises(UserError, match="a run of sailing-v1, not of v2"):
        train(f"{own}-v2", out="run", resume=True)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["", "-v1"])
def test_tuned_rules_mean_the_same_by_every_name(own, cli, suffix):
    Path("targets.toml").write_text('[metrics]\n"house.score" = { min = -9 }\n')
    words = ["--targets=targets.toml", "--vary=wind.shift_chance=0:0.3", "--episodes=100", "--jobs=1"]
    tuned = json.loads(cli("balance", own + suffix, *words, "--out=tuned.toml", "--json")[1])
    assert tuned["game"] == f"sailing{suffix}"
    for name in (own, f"{own}-v1", f"{own}-v2"):
        assert load_game(name).configure("tuned.toml").model_dump(mode="json") == tuned["config"]


@pytest.mark.slow
def test_commands_take_a_version_and_say_so(cli):
    assert "versions: sectors-v0, sectors-v1" in cli("list")[1]
    assert "shields_events = true" in cli("config", "sectors-v1")[1]
    assert cli("eval", "sectors-v1", "house", "--episodes=4", "--jobs=1")[1].startswith("sectors-v1: 4 ")
    world = json.loads(cli("chronicle", "backstory-v1", "--set=turns=5", "--json")[1])
    assert world["config"]["ships"]["seen_claiming"]


@pytest.mark.slow
def test_a_policy_plays_a_later_version_and_warns_of_a_setting_that_is_newer_than_itself():
    champion = load_agent("sectors", "champion")
    rules = champion.card.config | {"ship": dict(champion.card.config["ship"])}
    del rules["ship"]["shields_events"]
    older = Policy(champion.game, champion.networks, champion.card.activation, rules, {})
    with pytest.warns(OtherRules, match=r"ship\.shields_events was False and is True"):
        result = evaluate("sectors-v1", ["expert", older], episodes=100)
    assert result.agents[1].score_minus_first.low > 0
