"""`freebooter chronicle`."""

import json
from pathlib import Path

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


def test_names_reach_a_new_world_a_saved_one_and_a_search_and_spare_ones_are_reported(cli, tmp_path):
    (tmp_path / "n.toml").write_bytes('Factions = ["Vael", "Škoda", "Spare"]\r\n'.encode("utf-8-sig"))
    plain = json.loads(cli(*SHORT, "--json", "--out", "plain.json")[1])
    status, told, notes = cli(*SHORT, "--names", "n.toml", "--out", "named.json")
    assert (status, "Škoda" in told, plain["factions"][0]["name"] in told) == (0, True, False)
    assert "factions: the world has no use for the last 1, from 'Spare' on" in notes
    assert cli("chronicle", "--world", "plain.json", "--names", "n.toml")[1] == told
    assert cli("chronicle", "--world", "named.json")[1] == told
    found = cli(*SHORT, "--find", "A war_started B", "--matches", 1, "--names", "n.toml")[1]
    assert (found.count("Vael"), found.count("Škoda")) == (2, 2)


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
        (("chronicle", "--find", "truce then tresure"), "Did you mean 'treasure'"),
        (("chronicle", "--find", "war:spite"), "circumstance"),
        (("chronicle", "--find", "war then"), "Events are"),
        (("chronicle", "--find", "war then truce", "--within", -1), "within must be"),
        (("chronicle", "--names", "none.toml"), "no file at none.toml"),
        (("chronicle", "--tries", 5), "go with --find"),
        ((*SHORT, "--without", 99999), "event id must be"),
        ((*SHORT, "--out", "lore"), "a folder that ends in /"),
        ((*SHORT, "--without", 0), "no order, answer or shot"),
        (("chronicle", "--find", "war", "--without", 9), "--without"),
    ],
)
def test_a_mistake_is_named(cli, arguments, says):
    status, printed, error = cli(*arguments)
    assert (status, printed) == (2, "")
    assert says in error


def test_find_lists_seeds_whose_histories_have_the_events_and_saves_the_first(cli, tmp_path):
    search = "chronicle", "--find", "Truce THEN treasure", "--matches", 2
    result = json.loads(cli(*search, "--json", "--out", "a.json")[1])
    world, (first, second) = json.loads((tmp_path / "a.json").read_text()), result["found"]
    truce, treasure = (world["events"][event["id"]] for event in first["events"])
    assert (world["seed"], result["tried"]) == (first["seed"], second["seed"] + 1)
    assert (truce["how"], treasure["what"], truce["id"] < treasure["id"]) == (
        "truce",
        "treasure_buried",
        True,
    )
    assert f"Turn {treasure['when']}: {treasure['text']} [{treasure['id']}]" in cli(*search)[1]


def test_find_ends_with_status_1_and_saves_nothing_if_no_seed_fits(cli, tmp_path):
    status, _, notes = cli("chronicle", "--find", "war", "--set", "turns=1", "--tries", 3, "--out", "a.html")
    assert (status, notes, list(tmp_path.iterdir())) == (1, "Found none in seeds 0 to 2.\n", [])


@pytest.mark.slow
def test_without_saves_a_branch_says_what_changed_and_can_be_repeated(cli, tmp_path):
    world = json.loads(cli(*SHORT, "--json")[1])
    sinking = world["events"][world["wrecks"][0]["event"]]
    told = cli(*SHORT, "--without", sinking["id"], "--out", "a.json")[1]
    assert f"Before: {sinking['text']} [{sinking['id']}]\nNow: The shot missed" in told
    assert told.startswith(cli("chronicle", "--world", "a.json")[1])
    later = json.loads((tmp_path / "a.json").read_text())["wrecks"][0]["event"]
    _, twig, notes = cli("chronicle", "--world", "a.json", "--without", later, "--json")
    assert (len(json.loads(twig)["without"]), "What Changed" in notes) == (2, True)
    assert cli(*SHORT, "--without", sinking["id"], "--without", later, "--json")[1] == twig


def test_find_says_who_each_actor_is(cli):
    search = *SHORT, "--find", "A declares war on B", "--matches", 1
    actors = json.loads(cli(*search, "--json")[1])["found"][0]["actors"]
    a, b = actors["A"]["name"], actors["B"]["name"]
    assert f": A is {a}, B is {b}\n" in cli(*search)[1]
    assert f"{a} declared war on {b}" in cli(*search)[1]


@pytest.mark.slow
def test_a_folder_gets_a_wiki_and_an_edited_page_is_kept_and_named(cli, tmp_path):
    status, printed, notes = cli(*SHORT, "--out", "lore/")
    assert (status, printed, "Start at Home.md" in notes) == (0, "", True)
    (tmp_path / "lore/Home.md").write_text("Mine.")
    assert str(Path("lore/Home.md")) in cli(*SHORT, "--out", "lore/")[2].partition("Kept 1 file")[2]
    assert (tmp_path / "lore/Home.md").read_text() == "Mine."
