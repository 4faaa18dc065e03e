"""Replays as screens and pages. The pages run in Chromium."""

import os
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from freebooter.envs import load_game
from freebooter.playtest import Replay, playtest, record_replay
from freebooter.playtest.films import save_page
from freebooter.playtest.reporting.page import save_report
from freebooter.playtest.running.replays import Told
from support.market import MARKET
from support.pages import (
    PHONE,
    assert_accessible,
    assert_fit_for_a_phone,
    assert_readable,
    assert_rows_keep_their_labels,
    resize,
)
from support.ships import SAMPLES
from support.tables import GAMES

NAMES = ["<b>x</b>", "[red]x"]


@pytest.fixture(scope="module")
def race():
    config = {"base": "short", "seats": 2}
    return record_replay("sailing", ["house", "house"], seed=1, config=config, labels=NAMES)


@pytest.fixture
def show(browse, tmp_path):
    def save_and_open(replay, fragment="", game=None, **options):
        save_page(load_game(game or replay.game), replay, tmp_path / "a.html", **options)
        return browse(tmp_path / "a.html", fragment)

    return save_and_open


def test_the_slider_shows_each_steps_picture_and_the_action_played_from_it(show, race):
    tab, views = show(race), list(race.views())
    for number in (7, len(views) - 2, 0):
        tab.fill("#slider", str(number))
        seat, action = next(pair for pair in enumerate(race.steps[number + 1].actions) if pair[1])
        assert f"Round {views[number]['round']} of 24Seed 1, step {number}" in tab.text_content("#picture")
        assert f"Ship {'AB'[seat]} ({NAMES[seat]}) plays" in tab.text_content("#decision")
        assert tab.inner_text("#decision code") == action
    tab.fill("#slider", str(len(views) - 1))
    assert "ends here" in tab.text_content("#decision")
    assert tab.text_content("#moves").count("finishes in round") == 2


def test_buttons_keys_rows_and_the_address_move_the_slider(show, race):
    tab, last = show(race, "#step=5", fps=100), len(race.steps) - 1
    place = tab.locator("#place")
    expect(place).to_have_text("5")
    tab.click("#forward")
    expect(place).to_have_text("6")
    tab.keyboard.press("ArrowLeft")
    expect(place).to_have_text("5")
    tab.locator("#moves a").nth(last - 3).click()
    expect(place).to_have_text(str(last - 3))
    tab.click("#play")
    expect(place).to_have_text(str(last))


def test_space_plays_after_a_click_and_the_list_is_one_stop_that_the_arrows_walk(show, race):
    tab = show(race, fps=0.1)
    place = tab.locator("#place")
    tab.click("#forward")
    for playing in ("true", "false"):
        tab.keyboard.press("Space")
        assert (tab.get_attribute("#play", "aria-pressed"), place.inner_text()) == (playing, "1")
    for key in ("Shift+ArrowRight", *["Tab"] * 5, "ArrowDown", "ArrowDown", "ArrowUp"):
        tab.keyboard.press(key)
    assert (place.inner_text(), tab.locator("#moves [aria-current]:focus").count()) == ("12", 1)
    assert_accessible(tab, 9)


def test_the_address_follows_the_step_seat_and_speed_so_that_reload_and_back_work(show, race):
    def shown():
        return [tab.input_value(control) for control in ("#slider", "#seat", "#speed")]

    tab = show(race, "#step=5")
    tab.keyboard.press("ArrowRight")
    tab.select_option("#speed", "2")
    tab.select_option("#seat", "1")
    tab.locator("#moves a").nth(20).click()
    tab.reload()
    tab.wait_for_selector("body[data-ready]")
    assert (tab.url.partition("#")[2], shown()) == ("step=20&speed=2&seat=1", ["20", "1", "2"])
    for before in (["6", "1", "2"], ["6", "0", "2"]):
        tab.go_back()
        assert shown() == before

    tab.evaluate("for (let n = 0; n < 40; n++) document.getElementById(n % 10 ? 'back' : 'forward').click()")
    tab.click("#forward")
    tab.wait_for_url("**#step=1&speed=2")
    tab.goto(tab.url.partition("#")[0] + "#step=x&seat=9&speed=-1")
    expect(tab.locator("#speed")).to_have_value("8")
    assert shown() == ["0", "0", "8"]


def test_a_step_shows_the_followed_seats_target_and_all_its_results_on_a_phones_first_screen(show):
    replay = record_replay("backstory", ["random"] * 5, seed=2, config={"turns": 60})
    views = list(replay.views())
    number, seat, action = next(
        (number, seat, action)
        for number, step in enumerate(replay.steps[1:])
        for seat, action in enumerate(step.actions)
        if str(action).startswith("attack_ship") and seat and len(step.told) > 6
    )
    names, told = [one["name"] for one in views[0]["factions"]], replay.steps[number + 1].told
    target = names[(seat + 1 + int(action[-1])) % 5]
    steps = [replay.steps[0].model_copy(update={"changes": views[number]}), replay.steps[number + 1]]
    tab = show(replay.model_copy(update={"steps": steps}), f"#seat={seat}")
    resize(tab, PHONE)
    assert tab.text_content(".action") == f"attack a ship of {target}"
    assert all(line.text in tab.text_content("#decision") for line in told)
    assert f"relationship with {target}" in tab.text_content(".changes")
    expect(tab.locator(".told li", has_text=f"{names[seat]} attacked")).to_be_in_viewport(ratio=1)


def test_an_illegal_action_is_told_apart_from_the_one_that_replaced_it(show):
    tab = show(record_replay("sailing", [lambda obs, mask: 4], config={"race.round_limit": 2}))
    assert tab.text_content(".action") == "end turn"
    assert "It chose move, which was not legal" in tab.text_content("#decision")


def test_a_policys_probabilities_are_shown_and_the_action_taken_is_always_among_them(show):
    class Unlikely:
        """It plays its first legal action, and gives that one the least weight."""

        batched = True

        def act(self, obs, mask, context=None):
            return mask.argmax(axis=1)

        def probabilities(self, observations, masks):
            weights = masks.cumsum(axis=1) * masks
            return weights / weights.sum()

    replay = record_replay("sectors", [Unlikely()], config={"banned": ["wait", "retire"], "run.days": 10})
    number, step = max(enumerate(replay.steps[1:12]), key=lambda pair: len(pair[1].probabilities[0]))
    odds = step.probabilities[0]
    assert len(odds) > 10
    tab = show(replay.model_copy(update={"steps": replay.steps[:12]}), start=number)
    rows = [row.split("\n") for row in tab.locator(".odds").all_inner_texts()]
    assert tab.get_attribute(".odds [title]", "title") == list(odds)[-1]
    assert rows[0][1] == f"{2 / (len(odds) + 1):.1%}"
    assert tab.get_attribute(".odds.taken [title]", "title") == step.actions[0]
    assert sum(float(share[:-1]) for _, share in rows) == pytest.approx(100, abs=0.5)
    assert tab.eval_on_selector("#decision", "panel => panel.scrollHeight <= panel.clientHeight")


@pytest.mark.parametrize("game", GAMES)
def test_every_games_stored_replay_is_drawn_and_fits_a_phone(show, game):
    replay = Replay.load(SAMPLES / f"replay-{game}.json")
    tab = show(replay.model_copy(update={"steps": replay.steps[:6]}))
    first = tab.inner_html("#picture")
    tab.fill("#slider", "4")
    assert tab.text_content("#picture").startswith(game.upper())
    assert tab.inner_html("#picture") != first
    assert_fit_for_a_phone(tab, 9)
    expect(tab.locator(".action").first).to_be_in_viewport()


def test_each_scene_of_a_voyage_can_be_read_on_a_phone(show):
    """Voyage draws Sailing's sea and all of Sectors' scenes."""
    replay = record_replay("voyage", ["house"] * 2, seed=3, config={"run.days": 25})
    scenes = {(view["phase"], len(view["ships"])): view for view in replay.views()}
    assert {phase for phase, _ in scenes} >= {"sea", "chart", "market", "archeotech", "crew", "event"}
    steps = [replay.steps[0].model_copy(update={"changes": view}) for view in scenes.values()]
    tab = show(replay.model_copy(update={"steps": steps}))
    resize(tab, PHONE)
    for _ in steps:
        assert_readable(tab)
        tab.click("#forward")


@pytest.mark.parametrize(
    ("game", "changed"), [("pig", r"\w+ \d+ → \d+"), ("pearls", r"divers\[\d\]\.\w+ \d+ → \d+")]
)
def test_a_users_game_tells_what_changed_and_fits_a_phone(show, game, changed):
    """Pig has the default picture, and Pearls draws its own."""
    game = load_game(str(SAMPLES.parents[1] / f"examples/{game}.py"))
    replay = record_replay(game, ["house"] * game.configure().seats, seed=1)
    tab = show(replay.model_copy(update={"steps": replay.steps[:6]}), game=game)
    assert re.search(changed, tab.text_content(".changes"))
    assert_fit_for_a_phone(tab, 9)


def test_an_actions_meaning_has_the_prices_of_its_own_episode(show):
    replay = record_replay("sailing", [lambda obs, mask: 0 if mask[0] else 5], config={"crew.sail_price": 7})
    assert "for crew.sail_price (7)" in show(replay).text_content("#decision")


def test_names_and_the_log_stay_text_on_a_page_and_in_the_terminal(show, race, cli):
    replay, said = race.model_copy(deep=True), "</script></svg><b>x</b> [red]x \x1b[2J"
    replay.steps[0].changes["log"] = [said]
    replay.steps[1].told = [Told(text=said)]
    tab = show(replay, note=said)
    assert tab.title() == tab.inner_text("h1") == "Sailing, seed 1: <b>x</b> against [red]x"
    assert all(
        "<b>x</b> [red]x" in tab.text_content(part) for part in ("#picture", ".note", "#decision", "#moves")
    )
    assert tab.locator("b").count() == 0

    replay.save("a.json")
    _, shown, notes = cli("watch", "a.json")
    assert all(f"{name} plays " in shown and f"{name} " in notes for name in NAMES)
    assert ("[red]x \\x1b[2J" in shown, "\x1b" in shown) == (True, False)


@pytest.mark.slow
def test_a_finding_links_to_its_replay_at_its_step_and_an_agents_name_stays_text(browse, tmp_path):
    agents = dict(zip(NAMES, ["house", "random"], strict=True))
    report = playtest(MARKET, agents, config={"resale": 1.1}, episodes=30)
    finding = report.findings[1] = replace(report.findings[1], step=3)
    tab = browse(save_report(report, tmp_path / "a #1.html").page)
    assert all(name in tab.inner_text("table") for name in NAMES)
    assert tab.locator("b").count() == 0
    assert np.all(tab.eval_on_selector_all("img", "charts => charts.map(chart => chart.naturalWidth)"))
    assert_fit_for_a_phone(tab, 30)
    assert_rows_keep_their_labels(tab)
    tab.get_by_role("link", name="Skill ladder").press("Enter")
    tab.reload()
    expect(tab.locator("#ladder h2")).to_be_in_viewport()

    tab.get_by_text("Watch it").nth(1).click()
    tab.wait_for_selector("body[data-ready]")
    assert (tab.inner_text("#place"), finding.text in tab.inner_text(".note")) == (str(finding.step), True)
    assert tab.locator("#picture image").count() == 1  # This game draws pixels, not a canvas.
    assert_fit_for_a_phone(tab, 11)


@pytest.mark.parametrize(("room", "fits"), [((100, 50), True), ((30, 10), False)])
def test_a_terminal_gets_one_screen_a_step_and_no_line_wraps(cli, race, monkeypatch, room, fits):
    race.save(Path("a.json"))
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setattr("shutil.get_terminal_size", lambda: os.terminal_size(room))
    shown = cli("watch", "a.json", "--from", len(race.steps) - 3, "--fps", 100)[1].split("\x1b[H\x1b[2J")[1:]
    assert (len(shown), "the end" in shown[-1], "To see it all" not in shown[-1]) == (3, True, fits)
    assert max(map(len, shown[0].splitlines())) <= room[0]
