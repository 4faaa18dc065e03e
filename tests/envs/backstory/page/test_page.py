"""The page of a world's history, in Chromium."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from freebooter.envs.backstory import simulate
from freebooter.envs.backstory.page import save_page


@pytest.fixture(scope="module")
def world():
    return simulate(0, {"turns": 80, "relations.start": -6})


@pytest.fixture(scope="module")
def saved(world, tmp_path_factory):
    save_page(world, path := tmp_path_factory.mktemp("page") / "world.html")
    return path


def listed(tab, links="#story a.line"):
    addresses = tab.eval_on_selector_all(links, "links => links.map(link => link.hash)")
    return [int(address.removeprefix("#event=")) for address in addresses]


def test_the_slider_shows_each_turns_map_and_strengths(browse, saved, world):
    tab, maps = browse(saved), set()
    for turn in (1, 40, 80):
        tab.fill("#slider", str(turn))
        maps.add(tab.inner_html("#map"))
        for faction, strength in zip(world.factions, world.timeline[turn - 1].strengths, strict=True):
            assert f"{faction.name}{strength:.0f}" in tab.text_content("#powers")
    assert len(maps) == 3


def test_an_event_has_its_five_ws_and_links_to_its_causes_and_back(browse, saved, world):
    tab = browse(saved)
    war = max((world.events[war.event] for war in world.wars), key=lambda event: len(event.why.causes))
    tab.click(f'#story a[href="#event={war.id}"]')
    told = dict(zip(*(tab.locator(f"#event {part}").all_inner_texts() for part in ("dt", "dd")), strict=True))
    assert (told["What"], told["When"]) == (war.text, f"Turn {war.when}")
    assert all(world.powers[power].name in told["Who"] for power in war.who)
    assert told["Where"].endswith("column {}, row {}".format(*war.where))
    assert told["Why"].startswith(war.why.reason)
    assert listed(tab, "a.cause") == list(war.why.causes)

    cause = world.events[war.why.causes[-1]]
    assert cause.when < war.when
    tab.locator("a.cause").last.click()
    expect(tab.locator("#event h2")).to_contain_text(f"Event {cause.id}:")
    assert (tab.inner_text("#place"), war.id in listed(tab, "a.effect")) == (str(cause.when), True)
    tab.go_back()
    expect(tab.locator("#place")).to_have_text(str(war.when))


def test_the_filters_keep_a_factions_a_ships_or_a_wars_events(browse, saved, world):
    tab, faction, war = browse(saved), world.factions[1], world.wars[0]
    public = [event for event in world.events if event.what not in ("treasure_buried", "item_found")]
    tab.select_option("#faction", faction.id)
    tab.select_option("#detail", "all")
    assert listed(tab) == [event.id for event in public if faction.id in event.who]

    wreck = world.wrecks[0]
    tab.select_option("#ship", str(wreck.ship))
    tab.select_option("#faction", "")
    life = [world.events[number] for number in listed(tab)]
    assert (life[0].what, life[-1].id) == ("ship_launched", wreck.event)
    named = {event.id for event in public if wreck.name.removeprefix("the ") in event.text}
    assert named <= {event.id for event in life}

    tab.select_option("#war", "0")
    tab.select_option("#ship", "")
    causes = world.events[war.event].why.causes
    during = [world.events[number] for number in listed(tab) if number not in causes]
    assert (during[0].id, during[-1].what, during[-1].when) == (war.event, "war_ended", war.ended)


def test_treasures_and_clues_are_behind_the_switch(browse, saved, world):
    buried = world.events[world.treasures[0].event]
    secrets = [buried.text, *(clue.text for clue in world.clues)]
    tab = browse(saved, f"#event={buried.id}")
    tab.select_option("#detail", "all")
    tab.fill("#slider", "80")
    for count in (0, 1):
        text = tab.text_content("main")
        assert {secret in text for secret in secrets} == {bool(count)}
        assert tab.locator("#treasures circle").count() == count * len(world.treasures)
        tab.click("#spoilers")


def test_a_factions_name_stays_text_on_the_page_and_in_the_terminal(browse, world, cli):
    names, text = ["<b>x</b>", "[red]x", "</script>"], world.model_dump_json()
    for faction, name in zip(world.factions, names, strict=False):
        text = text.replace(faction.name, name)
    Path("a.json").write_text(json.dumps(json.loads(text) | {"name": "<b>x</b>"}))
    assert all(name in cli("chronicle", "--world", "a.json")[1] for name in names)

    cli("chronicle", "--world", "a.json", "--why", world.wars[0].event, "--out", "a.html")
    tab = browse(Path("a.html"))
    tab.fill("#slider", "1")
    for part in ("#map", "#powers", "#story", "#faction"):
        assert all(name in tab.text_content(part) for name in names)
    assert (tab.title(), tab.locator("b").count()) == ("A History of <b>x</b>", 0)
    assert "war started" in tab.inner_text("#event h2")


def test_a_history_of_one_turn_has_a_page(browse, tmp_path):
    save_page(simulate(0, {"turns": 1}), tmp_path / "a.html")
    assert "was founded" in browse(tmp_path / "a.html").inner_text("#story")
