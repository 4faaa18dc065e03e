"""`freebooter chronicle`."""

import json

import pytest

SHORT = ("chronicle", "--config", "duel", "--set", "relations.start=-9", "--set", "turns=40", "--seed", 3)


def test_it_tells_a_story_saves_the_world_and_tells_the_same_from_the_file(cli):
    status, told, notes = cli(*SHORT, "--out", "worlds/a.json")
    assert (status, "Saved" in notes) == (0, True)
    assert "I. The Age of Discovery" in told
    assert "declared war on" in told
    assert cli("chronicle", "--world", "worlds/a.json")[1] == told


def test_json_is_the_saved_world_and_why_walks_back_through_its_causes(cli, tmp_path):
    world = json.loads(cli(*SHORT, "--json", "--out", "a.json")[1])
    assert world == json.loads((tmp_path / "a.json").read_text())
    war = world["events"][world["wars"][0]["event"]]
    assert all(f"<- [{cause}]" in cli(*SHORT, "--why", war["id"])[1] for cause in war["why"]["causes"])
    chain = json.loads(cli(*SHORT, "--why", war["id"], "--json")[1])["events"]
    assert [event["id"] for event in chain[:2]] == [war["id"], war["why"]["causes"][0]]


def test_a_name_in_a_saved_world_cannot_drive_the_terminal(cli, tmp_path):
    world = json.loads(cli(*SHORT, "--json")[1]) | {"name": "the \x1b[2J Sea"}
    (tmp_path / "a.json").write_text(json.dumps(world))
    assert "the \\x1b[2J Sea" in cli("chronicle", "--world", "a.json")[1]


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ((*SHORT, "--why", 99999), "event id must be"),
        (("chronicle", "--seed", -1), "seed must be"),
        (("chronicle", "--set", "seats=9"), "from 2 to 8"),
        (("chronicle", "--world", "none.json"), "no file"),
        (("chronicle", "--world", "none.json", "--seed", 0), "its own seed"),
    ],
)
def test_a_mistake_is_named(cli, arguments, says):
    status, printed, error = cli(*arguments)
    assert (status, printed) == (2, "")
    assert says in error
