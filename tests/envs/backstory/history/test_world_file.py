"""The world file: what is saved comes back, and what is damaged is refused with its cause."""

import json

import pytest

from freebooter.envs.backstory import World, simulate
from freebooter.envs.core import UserError

EVENTFUL = {
    "base": "duel",
    "turns": 30,
    "relations": {"start": -9},
    "pirates": {"chance": 0.2, "bury_chance": 1},
    "items": {"chance": 1},
}


@pytest.fixture(scope="module")
def world():
    worlds = (simulate(seed, EVENTFUL) for seed in range(50))
    return next(w for w in worlds if w.wars and w.treasures and w.clues[0].about == "wreck")


def edited(world, path, value, folder):
    stored = part = world.model_dump(mode="json")
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value(stored) if callable(value) else value
    (folder / "world.json").write_text(json.dumps(stored))
    return folder / "world.json"


def test_a_saved_world_comes_back_even_as_windows_saves_it(world, tmp_path):
    world.save(tmp_path / "world.json")
    assert World.load(tmp_path / "world.json") == world
    pretty = json.dumps(world.model_dump(mode="json"), indent=1).replace("\n", "\r\n")
    (tmp_path / "windows.json").write_bytes(pretty.encode("utf-8-sig"))
    assert World.load(tmp_path / "windows.json") == world


@pytest.mark.parametrize(
    ("path", "value", "says"),
    [
        (["format_version"], 3, "Upgrade"),
        (["game"], "sailing", "game"),
        (["map", "width"], 33, "not 33x24"),
        (["map", "owners", 0], "7" * 32, "stand for nothing"),
        (["relations", 0, 1], 9.25, "differ by direction"),
        (["relations", 0, 1], 11, "relations.0.1"),
        (["factions", 1, "id"], "faction_0", "out of its place"),
        (["ports", 0, "where"], [32, 0], "off the map"),
        (["ports", 0, "where"], [-1, 0], "ports.0.where"),
        (["ports", 0, "where"], lambda stored: stored["wrecks"][0]["where"], "on no island"),
        (["ports", 0, "owner"], "pirates_15", "another owner"),
        (["ports", 0, "friendly_with"], ["faction_5"], "unknown faction"),
        (["items", 0, "effect"], "flight", "not one of speed"),
        (["wrecks", 0, "where"], lambda stored: stored["ports"][0]["where"], "on land"),
        (["wrecks", 0, "ship"], 9999, "no sunk ship"),
        (["treasures", 0, "worth"], float("nan"), "finite"),
        (["treasures", 0, "island"], 39, "on no island"),
        (["clues", 0, "target"], 99, "tells of no wreck"),
        (["clues", 1, "within"], 0, "not true"),
        (["events", 3, "why", "causes"], [4], "before its cause"),
        (["wars", 0, "event"], 0, "no war_started"),
        (["timeline", 2, "strengths"], [1], "turn 3 of the timeline"),
    ],
)
def test_a_damaged_world_is_refused_with_the_cause(world, tmp_path, path, value, says):
    with pytest.raises(UserError, match=says):
        World.load(edited(world, path, value, tmp_path))
