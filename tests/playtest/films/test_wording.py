"""The words for a replay's steps, and the charts of reports."""

import re

import pytest

from freebooter.envs import load_game
from freebooter.envs.core.adapters.event_log import LOG_LINES
from freebooter.playtest import Replay, record_replay
from freebooter.playtest.films import screens
from freebooter.playtest.films.wording import meanings_of, worded_steps
from freebooter.playtest.reporting.charts import add_key, rows_chart
from support.tables import GAMES, brief


@pytest.fixture(scope="module", params=GAMES)
def played(request):
    config = brief(request.param)
    replay = record_replay(request.param, ["novice"] * config.seats, seed=2, config=config)
    return load_game(request.param), replay


def worded(game, replay):
    return list(worded_steps(game, list(replay.views()), replay.steps[1:]))


@pytest.mark.parametrize("name", GAMES)
def test_every_setting_in_an_actions_meaning_gets_its_value(name):
    game = load_game(name)
    meanings = meanings_of(game, game.configure().model_dump(mode="json"))
    named = [(action, key) for action, words in game.actions.items() for key in re.findall("`(.*?)`", words)]
    assert named
    assert [(action, key) for action, key in named if f"{key} (" not in meanings[action]] == []


@pytest.mark.slow
def test_no_action_is_told_by_its_number_and_the_sentences_are_those_of_the_log(played):
    game, replay = played
    steps, log = worded(game, replay), [line.text for line in replay.steps[0].told]
    plays = [play for step in steps for play in step["plays"] if play]
    assert len(plays) > 10
    assert [play for play in plays if re.search(r"_| \d$", play["words"]) or play["illegal"]] == []
    for step, after in zip(steps, replay.views(1), strict=False):
        log += [text for text, _ in step["told"]]
        assert log[-LOG_LINES:] == after["log"]


@pytest.mark.slow
def test_a_replay_without_sentences_is_told_from_its_logs_and_plays_again_unchanged(played):
    game, replay = played
    stored = replay.model_dump()
    for step in stored["steps"]:
        del step["told"]
        step["changes"].pop("islands", None)
    early = Replay.model_validate(stored)
    assert early.resimulated() == early
    pairs = list(zip(worded(game, early), worded(game, replay), strict=True))
    assert all(old["plays"] == new["plays"] and old["changes"] == new["changes"] for old, new in pairs)
    assert any(old["told"] for old, _ in pairs)
    for old, new in pairs:
        texts = [text for text, _ in old["told"]]
        assert len(new["told"]) <= LOG_LINES or "only the last lines" in texts[-1]


@pytest.mark.slow
def test_the_rival_that_an_order_names_is_the_one_that_it_reaches():
    game, checked = load_game("backstory"), 0
    replay = record_replay(game, ["random"] * 5, seed=2, config={"turns": 12})
    names = [faction["name"] for faction in next(replay.views())["factions"]]
    for step, screen in zip(worded(game, replay), screens(game, replay), strict=True):
        for seat, play in enumerate(step["plays"]):
            for text, _ in step["told"]:
                if reached := re.match(rf"Envoys of {names[seat]} .* court of (\w+)", text):
                    assert play["words"] == f"send envoys to {reached[1]}"
                    assert f"{play['action']} ({play['words']})" in " ".join(screen.split())
                    checked += 1
    assert checked > 5


@pytest.mark.slow
def test_no_text_of_a_chart_is_cut_off_however_long_its_names():
    name = "runs/2031-04-05-league-with-a-wider-network/best.safetensors"
    chart, axes = rows_chart(f"{name}.success_rate: from 0.4 to 0.6", [name, "house"])
    axes.plot([-1000.5, 1000.5], [0, 1], label=f"{name} in every seat")
    add_key(chart)
    chart.draw_without_rendering()
    drawn, (width, height) = chart.get_tightbbox(), chart.get_size_inches()
    assert min(drawn.x0, drawn.y0, width - drawn.x1, height - drawn.y1) >= 0
    assert axes.get_position().width > 0.4
