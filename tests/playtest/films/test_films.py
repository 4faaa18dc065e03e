"""Replays as screens and pages. The pages run in Chromium."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from freebooter.envs import load_game
from freebooter.playtest import playtest, record_replay
from freebooter.playtest.films import save_page
from freebooter.playtest.reporting.page import save_report
from support.market import MARKET
from support.tables import GAMES, brief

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
        assert f"{'AB'[seat]}{NAMES[seat]} plays {action}" in tab.text_content("#decision")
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
    assert rows[0] == [list(odds)[-1], f"{2 / (len(odds) + 1):.1%}"]
    assert tab.inner_text(".odds.taken").split("\n")[0] == step.actions[0]
    assert sum(float(share[:-1]) for _, share in rows) == pytest.approx(100, abs=0.5)
    assert tab.eval_on_selector("#decision", "panel => panel.scrollHeight <= panel.clientHeight")


@pytest.mark.parametrize("game", GAMES)
def test_every_games_page_draws_its_steps(show, game):
    config = brief(game)
    replay = record_replay(game, ["random"] * config.seats, seed=2, config=config)
    tab = show(replay.model_copy(update={"steps": replay.steps[:12]}))
    first = tab.inner_html("#picture")
    tab.fill("#slider", "11")
    assert tab.text_content("#picture").startswith(game.upper())
    assert tab.inner_html("#picture") != first


def test_an_actions_meaning_has_the_prices_of_its_own_episode(show):
    replay = record_replay("sailing", [lambda obs, mask: 0 if mask[0] else 5], config={"crew.sail_price": 7})
    assert "for crew.sail_price (7)" in show(replay).text_content("#decision")


def test_names_and_the_log_stay_text_on_a_page_and_in_the_terminal(show, race, cli):
    replay, said = race.model_copy(deep=True), "</script></svg><b>x</b> [red]x \x1b[2J"
    replay.steps[0].changes["log"] = [said]
    tab = show(replay, note=said)
    assert tab.title() == tab.inner_text("h1") == "Sailing, seed 1: <b>x</b> against [red]x"
    assert all("<b>x</b> [red]x" in tab.text_content(part) for part in ("#picture", ".note"))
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

    tab.get_by_text("Watch it").nth(1).click()
    tab.wait_for_selector("body[data-ready]")
    assert (tab.inner_text("#place"), finding.text in tab.inner_text(".note")) == (str(finding.step), True)
    assert tab.locator("#picture image").count() == 1  # This game draws pixels, not a canvas.


@pytest.mark.parametrize(("room", "fits"), [((100, 50), True), ((30, 10), False)])
def test_a_terminal_gets_one_screen_a_step_and_no_line_wraps(cli, race, monkeypatch, room, fits):
    race.save(Path("a.json"))
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setattr("shutil.get_terminal_size", lambda: os.terminal_size(room))
    shown = cli("watch", "a.json", "--from", len(race.steps) - 3, "--fps", 100)[1].split("\x1b[H\x1b[2J")[1:]
    assert (len(shown), "the end" in shown[-1], "To see it all" not in shown[-1]) == (3, True, fits)
    assert max(map(len, shown[0].splitlines())) <= room[0]
