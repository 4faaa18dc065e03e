"""Planted flaws are found and named, and sound rules raise none."""

import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from freebooter.agents import load_agent
from freebooter.playtest import Replay, load_limits, playtest
from freebooter.playtest.analysis.findings import about_skill
from freebooter.playtest.stats.metrics import Sample
from support.market import FOR_SCORE, MARKET
from support.planted import Fault


def flaws(config, agents=("house", "random"), episodes=200, **options):
    """Nobody has a reason to trade barrels, which is a flaw of its own unless it is a gain loop."""
    report = playtest(FOR_SCORE, list(agents), config=config, episodes=episodes, **options)
    found = {(finding.kind, finding.subject): finding for finding in report.findings if finding.is_flaw}
    assert bool(found.pop(("dead_action", "buy_barrel"), None)) == (config.get("resale", 0) < 1)
    return found, report


def test_sound_rules_raise_nothing_else():
    assert flaws({"seats": 3})[0] == {}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("config", "kind", "subject"),
    [
        ({"net_price": 0}, "dominant_action", "buy_net"),
        ({"harpoon_pay": 0.5}, "dead_action", "harpoon"),
        ({"seats": 3, "head_start": 1}, "seat_advantage", "seat 2"),
        ({"resale": 1.1}, "gain_loop", "buy_barrel sell_barrel"),
    ],
)
def test_a_planted_flaw_is_named(config, kind, subject):
    found, _ = flaws(config)
    assert list(found) == [(kind, subject)]
    assert found[kind, subject].agents


def test_a_loops_replay_shows_it_at_the_step_that_is_named():
    found, report = flaws({"tips": 0.25})
    finding = found["gain_loop", "sing"]
    views = list(report.replays[finding.replay].views(finding.step))
    assert views[30]["coins"][0] - views[0]["coins"][0] == pytest.approx(30 * 0.25)
    assert sum(kind == "gain_loop" for kind, _ in found) == 1


def test_a_style_that_beats_all_others_is_named():
    both = ["support.market:whaler", "support.market:worker"]
    assert ("dominant_strategy", both[0]) not in flaws({"harpoon_pay": 9}, both, episodes=60)[0]
    found, _ = flaws({"harpoon_pay": 9}, [], episodes=60, styles=both)
    assert found["dominant_strategy", "support.market:whaler"].agents == [
        "support.market:whaler",
        "support.market:worker",
    ]


def test_a_game_in_which_nothing_happens_is_a_stalemate_without_skill():
    report = playtest(FOR_SCORE, config={"wage": 0, "dice": 0, "harpoon_pay": 0, "net_price": 9}, episodes=50)
    assert "stalemate" in {finding.kind for finding in report.findings}
    report = playtest(
        FOR_SCORE, ["random", "support.market:whaler"], config={"harpoon_pay": 0, "wage": 9}, episodes=50
    )
    assert "no_skill" in {finding.kind for finding in report.findings}


@pytest.mark.slow
def test_a_game_whose_clock_never_moves_is_not_searched_for_loops():
    report = playtest("support.planted:GAME", config={"fault": int(Fault.NO_CLOCK)}, episodes=20)
    assert "no_clock" in {finding.kind for finding in report.findings}


def test_skill_is_judged_against_random_and_not_against_a_worse_bot():
    rules, coin = {"harpoon_pay": 0, "wage": 9}, load_agent(FOR_SCORE, "random")
    report = playtest(
        FOR_SCORE, {"a": coin, "random": "random", "b": "support.market:whaler"}, config=rules, episodes=50
    )
    kinds = {finding.kind for finding in report.findings}
    assert ("no_skill" in kinds, "skill" in kinds) == (True, False)


def test_a_planner_that_leads_on_too_few_episodes_does_not_hide_the_skill_of_the_rest():
    def played(name, scores):
        scores = np.array(scores, float)
        return SimpleNamespace(
            entrant=SimpleNamespace(name=name),
            scores=scores,
            samples={"success_rate": Sample((scores > 0).astype(float), True)},
            first=(0, SimpleNamespace(seeds=np.arange(len(scores)), scores=scores[:, None])),
        )

    ladder = [played("search", [9, 0, 0]), played("house", [1] * 100), played("random", [0] * 100)]
    assert [(claim.kind, claim.subject) for claim in about_skill(ladder)] == [("skill", "house")]


@pytest.mark.parametrize("seed", range(0, 500, 100))
def test_a_small_sample_of_sound_rules_shows_no_flaw(seed):
    report = playtest(FOR_SCORE, ["house", "random"], config={"seats": 3, "dice": 9}, episodes=20, seed=seed)
    assert {finding.subject for finding in report.findings if finding.is_flaw} <= {"buy_barrel"}
    assert {finding.kind for finding in report.findings} & {"skill", "unclear_skill"}


def test_counts_and_ban_costs_are_the_true_ones():
    _, report = flaws({"dice": 0})
    items = {item.name: item for item in report.items}
    # Nets pay while more than 4 days are left: six of them, for 3 + 2.5 + 2 + 1.5 + 1 + 0.5.
    assert (items["buy_net"].use["house"].offered, items["buy_net"].use["house"].chosen) == (2000, 1200)
    assert items["buy_net"].trials[0].banned.mean == pytest.approx(-10.5)
    assert items["buy_net"].trials[0].forced.mean == pytest.approx(-0.5 - 1 - 1.5)
    whales = items["whale"].use["house"]
    assert (
        whales.offered == whales.chosen == items["harpoon"].use["house"].chosen == pytest.approx(600, abs=60)
    )
    assert any(finding.kind == "unseen" and "kraken" in finding.text for finding in report.findings)


@pytest.mark.slow
def test_the_variance_is_split_as_the_rules_say():
    # Over ten days the map adds 10 * U(0, 0.4) and the dice ten times U(0, 1). Nets put the agents 3 apart.
    config = {"seats": 2, "head_start": 2, "harbour": 0.4, "harpoon_pay": 0, "net_price": 3.5}
    report = playtest(MARKET, ["house", "support.market:worker"], config=config, episodes=6000)
    truth = {"skill": (3 / 2) ** 2, "seat": 1, "map": 16 / 12, "dice": 10 / 12}
    for source, share in report.variance.items():
        assert share.mean == pytest.approx(truth[source] / sum(truth.values()), abs=0.04)


@pytest.mark.slow
def test_the_command_writes_a_page_json_and_replays_and_checks_limits(cli):
    limits = Path("limits.toml")
    limits.write_bytes(b'\xef\xbb\xbfForbid = ["Gain_Loop"]\r\n[metrics]\r\n"house.score" = { MIN = 20 }\r\n')
    arguments = [
        "playtest",
        MARKET,
        "--episodes",
        50,
        "--jobs",
        1,
        "--check",
        limits,
        "--out",
        "out/a b.html",
    ]
    status, out, _ = cli(*arguments, "--json")
    assert (status, json.loads(out)) == (0, json.loads(Path("out/a b.json").read_text()))
    for finding in json.loads(out)["findings"]:
        assert Replay.load(Path("out/a b-replays", finding["replay"])).steps[finding["step"]]
        page = Path(finding["replay"]).with_suffix(".html")
        assert f'href="./a%20b-replays/{page}"' in Path("out/a b.html").read_text()
        assert Path("out/a b-replays", page).is_file()
    status, _, error = cli(*arguments, "--set", "resale=2", "--set", "days=2")
    assert (status, error.count("Limit broken")) == (1, 2)


@pytest.mark.slow
def test_an_agents_name_stays_text_on_the_page(tmp_path):
    from freebooter.playtest.reporting.page import save_report

    report = playtest(MARKET, {"<b>x</b> $\\oops$": "house", "random": "random"}, episodes=30)
    page = save_report(report, tmp_path).page.read_text()
    assert "&lt;b&gt;x&lt;/b&gt;" in page
    assert "<b>x" not in page


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('forbid = ["gain_lop"]', "Did you mean 'gain_loop'"),
        ('forbid = "gain_loop"', "list of names"),
        ("metrics.house.score.least = 1", "Unknown key"),
        ('metrics.house.score.min = "1"', "must be a number"),
        ("metrics.house.scor.min = 1", "Did you mean 'house.score'"),
        ("", "sets no limit"),
    ],
)
def test_a_mistake_in_the_limits_is_named(tmp_path, text, message):
    (tmp_path / "limits.toml").write_text(text)
    with pytest.raises(ValueError, match=message):
        load_limits(MARKET, tmp_path / "limits.toml").broken_by(playtest(MARKET, episodes=20))
