"""Rules on which a playtest could give wrong advice, each with the right advice."""

import html
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from freebooter.playtest import Replay, load_limits, playtest
from support.toys.apothecary import APOTHECARY, GAME

pytestmark = pytest.mark.slow

TRADE = {"mix_days": 1, "trades": 1}


def examined(config, game=GAME, episodes=100):
    return playtest(game, config=config, episodes=episodes, replays=False, drama=False)


def flaws(report):
    return [(finding.kind, finding.subject) for finding in report.findings if finding.is_flaw]


@pytest.mark.parametrize(
    ("changes", "repeats"), [({}, 30), ({"deals": 8}, 2), ({"stirs": 7}, 30), ({"stirs": 7, "deals": 20}, 2)]
)
def test_a_trade_that_takes_no_time_is_a_gain_loop_and_its_actions_are_not_dead(changes, repeats):
    report = examined({"potion_price": 5} | changes)
    assert [flaw for flaw in flaws(report) if flaw[0] != "trivial"] == [("gain_loop", "buy mix sell")]
    (loop,) = (finding for finding in report.findings if finding.kind == "gain_loop")
    figures = {figure.name: figure.value.mean for figure in loop.figures}
    assert (figures["gain in one round"], figures["rounds that gained"]) == (2, repeats)


def test_a_trade_that_only_breaks_even_is_no_loop():
    assert flaws(examined({"potion_price": 3})) == [("dead_action", "buy")]


@pytest.mark.parametrize(("price", "goal"), [(9, 80), (30, 200)])
def test_the_same_trade_is_no_flaw_when_mixing_takes_a_day(price, goal):
    assert flaws(examined(TRADE | {"potion_price": price, "goal": goal})) == []


def test_a_game_that_nobody_wins_has_one_finding():
    report = examined({"goal": 10_000})
    assert [(finding.kind, finding.is_flaw) for finding in report.findings] == [("unwinnable", True)]
    assert "succeed in 0 of 200 episodes" in report.findings[0].text


def test_a_limit_on_a_worth_that_was_not_measured_is_broken_and_not_unknown():
    limits = load_limits(
        GAME, {"forbid": ["unwinnable"], "metrics": {"house.worth.tools.mortar": {"min": 1}}}
    )
    assert limits.broken_by(examined({})) == []
    flaw, bound = limits.broken_by(examined({"goal": 10_000}))
    assert flaw.startswith("unwinnable")
    assert bound.startswith("house.worth.tools.mortar was not measured")


def test_a_game_with_no_goal_is_judged_by_its_score():
    game = replace(GAME, assets=replace(GAME.assets, playtest={"has_goal": False}))
    assert flaws(examined({"goal": 10_000}, game)) == [("dead_action", "buy")]


def test_a_game_that_random_play_mostly_wins_is_trivial():
    report = examined({"goal": 48, "potion_price": 3}, episodes=200)
    rate = report.metrics()["random.success_rate"].mean
    assert 0.7 < rate < 0.97
    assert flaws(report)[0] == ("trivial", "apothecary")
    assert "trivial" not in dict(flaws(examined({"potion_price": 3})))


def test_an_upgrade_that_carries_the_result_is_overpowered_and_its_worth_is_the_true_one():
    report = examined({"mortar": 20, "goal": 430})
    assert [subject for kind, subject in flaws(report) if kind == "overpowered"] == ["buy_mortar"]
    (mortar,) = (item.worth for item in report.items if item.full_name == "tools.mortar")
    # It pays 20 on each of 20 days and costs 2, and it puts the kettle off by at most a day.
    assert (mortar.gain.mean, mortar.verdict) == (pytest.approx(397, abs=0.01), "helps")


def test_an_upgrade_that_does_nothing_is_named_though_the_house_buys_it():
    report = examined({"kettle": 0, "goal": 38})
    assert [subject for kind, subject in flaws(report) if kind == "no_benefit"] == ["buy_kettle"]
    assert ("dead_action", "buy_kettle") not in flaws(report)
    verdicts = {item.name: item.worth.verdict for item in report.items if item.worth}
    assert verdicts == {"mortar": "helps", "kettle": "no measurable benefit"}


def test_a_purchase_that_costs_score_a_step_later_is_not_said_to_do_nothing():
    options = {"episodes": 20, "seed": 2199023256452000, "replays": False, "drama": False}
    assert ("no_benefit", "lower_sail") not in flaws(playtest("sailing", ["expert"], **options))


def test_each_upgrade_in_sectors_that_has_lost_its_effect_is_named():
    config = {"hazards.ward": 0, "weapons.per_level": 0}
    report = playtest("sectors", ["expert"], config=config, episodes=20, replays=False, drama=False)
    useless = ["plasma", "beam", "explosive", "ward"]
    assert flaws(report) == [("no_benefit", f"upgrade_{name}") for name in useless]
    assert [item.name for item in report.items if item.worth and item.worth.does_nothing] == useless


def numbers(text):
    return set(re.findall(r"[-+]?\d[\d,]*(?:\.\d+)?%?(?<!,)", text))


def test_the_report_names_its_rules_has_every_number_in_a_table_and_says_what_a_replay_bans(cli):
    Path("mine.toml").write_text("kettle = 0\nmortar = 20\ngoal = 420\ndeals = 6")
    options = "--config mine.toml --set potion_price=4 --episodes 60 --jobs 1 --out r.html"
    status, out, _ = cli("playtest", APOTHECARY, *options.split())
    data, page = json.loads(Path("r.json").read_text()), html.unescape(Path("r.html").read_text())
    changes = {change["key"]: (change["default"], change["tested"]) for change in data["rules"]["changes"]}
    assert changes == {
        "goal": (55, 420),
        "potion_price": (1, 4),
        "mortar": (1, 20),
        "kettle": (1, 0),
        "deals": (1000, 6),
    }
    assert (status, data["rules"]["name"]) == (0, "mine.toml with --set")
    for shown in (out, re.sub("<.*?>", " ", page)):
        assert "Rules: mine.toml with --set." in shown
        assert re.search(r"potion_price +1 +4", shown)
        assert re.search(r"tools\.kettle .*\s+no measurable benefit", shown)

    found = {finding["kind"]: finding for finding in data["findings"]}
    assert found.keys() >= {"gain_loop", "overpowered", "no_benefit", "skill", "luck", "bans"}
    in_tables = numbers(re.sub("<.*?>", " ", " ".join(re.findall("<table>.*?</table>", page, re.DOTALL))))
    for finding in data["findings"]:
        assert numbers(finding["text"]) <= numbers(" ".join(figure["text"] for figure in finding["figures"]))
        assert numbers(finding["text"]) <= in_tables

    for kind, condition in (("overpowered", "tools.mortar banned"), ("no_benefit", "buy_kettle forced")):
        path = Path("r-replays", found[kind]["replay"])
        assert Replay.load(path).agents == [f"house ({condition})"]
        assert f"played with {condition}." in path.with_suffix(".html").read_text()
    played = {
        step.actions[0] for step in Replay.load(Path("r-replays", found["overpowered"]["replay"])).steps
    }
    assert played == {None, "work", "buy_kettle"}


def test_a_report_can_do_without_replays(cli):
    status, out, _ = cli(
        "playtest", APOTHECARY, "--episodes", 30, "--jobs", 1, "--no-replays", "--out", "r.html"
    )
    assert (status, "Rules: default." in out, "freebooter watch" in out) == (0, True, False)
    assert ("Watch it" in Path("r.html").read_text(), list(Path("r-replays").glob("0*"))) == (False, [])
