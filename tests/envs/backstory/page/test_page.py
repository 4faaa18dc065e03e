"""The page of a world's history, in Chromium."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from freebooter.envs.backstory import simulate
from freebooter.envs.backstory.narrative import telling
from freebooter.envs.backstory.page import save_page
from support.pages import PHONE, assert_accessible, assert_fit_for_a_phone, assert_readable, resize


@pytest.fixture(scope="module")
def world():
    return simulate(0, {"turns": 80, "relations.start": -6})


@pytest.fixture(scope="module")
def saved(world, tmp_path_factory):
    save_page(world, path := tmp_path_factory.mktemp("page") / "world.html")
    return path


def listed(tab, links="#story .chapter a"):
    addresses = tab.eval_on_selector_all(links, "links => links.map(link => link.hash)")
    return [int(re.search(r"event=(\d+)", address)[1]) for address in addresses]


def told_in_panel(tab):
    return dict(zip(*(tab.locator(f"#event {part}").all_inner_texts() for part in ("dt", "dd")), strict=True))


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)


def reload(tab):
    tab.reload()
    tab.wait_for_selector("body[data-ready]")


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
    tab.click(f'#story .chapter a[href="#event={war.id}"]')
    told = told_in_panel(tab)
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
    tab.select_option("#show", "all")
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
    tab.select_option("#show", "all")
    tab.fill("#slider", "80")
    for count in (0, 1):
        text = tab.text_content("main")
        assert {secret in text for secret in secrets} == {bool(count)}
        assert tab.locator("#treasures circle").count() == count * len(world.treasures)
        tab.click("#spoilers")


def test_the_story_has_its_summary_outcomes_people_and_hooks_and_keeps_their_secrets(browse, saved, world):
    tab, told = browse(saved), telling(world)
    text, secrets = tab.text_content("#story"), [hook.secret for hook in told.hooks if hook.secret]
    public = [
        told.overview,
        *(passage.outcome for passage in told.passages),
        *(hook.text for hook in told.hooks),
    ]
    assert [words for words in public if words not in text] == []
    assert secrets
    assert not any(secret in text for secret in secrets)
    tab.click("#spoilers")
    assert all(secret in tab.text_content("#story") for secret in secrets)

    tab.select_option("#show", "people")
    assert tab.locator("#story a").count() == len(world.people)
    tab.goto(f"{tab.url}&event={world.wars[0].event}")
    tab.locator("#event a.party").first.click()
    life = next(life for life in told.lives if life.person.name in tab.inner_text("#event h2"))
    assert (told_in_panel(tab)["Life"], listed(tab, "#event a")) == (life.text, sorted(life.events))
    assert world.events[world.wars[0].event].who[0] in {post.power for post in life.person.posts}


def test_a_few_keys_open_an_event_follow_a_cause_and_close_it(browse, saved, world):
    tab, war = browse(saved, "#war=0"), world.events[world.wars[0].event]
    tab.focus("#war")
    press(tab, "Tab", "End", "PageUp", "Home", *["ArrowDown"] * listed(tab).index(war.id), "Enter")
    assert (told_in_panel(tab)["What"], tab.locator("#event:focus").count()) == (war.text, 1)
    assert_accessible(tab, 16)
    press(tab, "Tab", "Tab", "End", "Enter")
    assert not tab.inner_text("#event h2").startswith(f"Event {war.id}:")
    tab.go_back()
    press(tab, "Escape")
    assert (tab.is_hidden("#event"), listed(tab, "#story a:focus")) == (True, [war.id])
    press(tab, "ArrowLeft")
    assert tab.url.endswith(f"#war=0&turn={war.when - 1}")


def test_every_choice_is_in_the_address_so_that_back_reload_and_close_work(browse, saved, world):
    def shown():
        values = [tab.input_value(f"#{name}") for name in ("show", "faction", "ship", "war", "slider")]
        parts = [tab.text_content(part) for part in ("#story", "#event")]
        return [*values, *parts, tab.is_checked("#spoilers")]

    tab, before = browse(saved), []
    for choose in (
        lambda: tab.select_option("#war", "0"),
        lambda: tab.click("#close"),
        lambda: tab.select_option("#ship", str(world.wrecks[0].ship)),
        lambda: tab.click("#spoilers"),
    ):
        before.append(shown())
        choose()
        assert (now := shown()) != before[-1]
        reload(tab)
        assert shown() == now
    for state in reversed(before):
        tab.go_back()
        assert shown() == state
    tab.goto(tab.url + "#show=x&faction=x&war=99&event=-1&clue=9999&turn=x")
    assert shown() == before[0]


def test_a_clue_shades_the_tiles_that_fit_it_on_a_map_that_names_its_start(browse, saved, world):
    tab = browse(saved, "#show=clues&spoilers=1")
    assert all(port.name in tab.text_content("#map") for port in world.ports)
    assert "map wraps" in tab.text_content("#key")
    tiles = [(column, row) for column in range(world.map.width) for row in range(world.map.height)]
    for clue in world.clues[:4]:
        tab.locator("#story a.clue", has_text=clue.text).first.click()
        shaded = tab.locator("#trail path[fill^='#f7dc5c']").evaluate(
            "(area, tiles) => tiles.filter(([x, y]) => area.isPointInFill({x: 16 * x + 8, y: 16 * y + 8}))",
            tiles,
        )
        assert list(map(tuple, shaded)) == [tile for tile in tiles if world.fits(clue, tile)]
        told = told_in_panel(tab)
        assert "column {}, row {},".format(*world.target_of(clue).where) in told["Answer"]
        assert re.match("Start at (the heart of )?(.*?),", told["Follow"])[2] in clue.text


def test_the_page_fits_a_phone_where_the_map_zooms_in_on_what_is_chosen(browse, saved, world):
    tab = browse(saved, "#spoilers=1")
    resize(tab, PHONE)
    assert_readable(tab)
    tab.locator("#story a.clue").last.click()
    assert tab.get_attribute("#zoom", "aria-pressed") == "true"
    for part in ("#pins circle", "#trail circle", "#event dd"):
        expect(tab.locator(part).first).to_be_in_viewport()
    assert_fit_for_a_phone(tab, 17)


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
