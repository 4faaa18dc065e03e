"""`balance` on a user's game, as a function and as a command."""

import json
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from freebooter.envs import load_game
from freebooter.envs.core import UserError
from freebooter.playtest import Workers, balance, evaluate, load_limits, playtest
from freebooter.playtest.analysis.study import Study
from freebooter.playtest.tuning.metering import Meter
from support.pages import assert_fit_for_a_phone, assert_rows_keep_their_labels

pytestmark = pytest.mark.slow

PEARLS = str(Path(__file__).parents[3] / "examples/pearls.py")
HARDER = {"metrics": {"house.success_rate": {"max": 0.5}}}
VARY = {"target": (30, 300)}
QUICK = {"episodes": 100}


def run(cli, targets, *words):
    Path("targets.toml").write_text(f"[metrics]\n{targets}\n")
    return cli("balance", PEARLS, "--targets=targets.toml", "--episodes=100", "--jobs=1", *words)


def meter_of(names, workers, agents=None):
    game = load_game(PEARLS)
    return Meter(Study(game, game.configure(), 0, 0, workers), names, agents or {}), game.configure()


def test_every_metric_of_a_playtest_has_the_same_value_here():
    metrics = playtest(PEARLS, episodes=60, seed=7).metrics()
    meter, rules = meter_of(list(metrics), Workers())
    means = [reading.mean for reading in meter.read(rules, 7, 60)]
    assert means == pytest.approx([estimate.mean for estimate in metrics.values()])
    assert metrics["house.worth.buy_lamp"].mean > 0.2
    assert {"variance.dice", "house.seat_1", "house.lead_changes", "house.stalemate_rate"} <= metrics.keys()


def test_a_worth_is_the_score_that_a_ban_loses_and_only_the_named_agent_plays():
    totals = set()
    meter, rules = meter_of(
        ["house.worth.dive", "house.score"], Workers(progress=lambda *now: totals.add(now[2]))
    )
    worth, score = meter.read(rules, 0, 100)
    assert worth.mean == pytest.approx(score.mean)  # With no dive there is no pearl.
    assert totals == {150}  # The house plays both seats at once.


def test_content_has_a_worth_whether_its_ban_is_of_an_action_or_in_the_rules():
    game = load_game("sectors")
    rules, names = game.configure(), ["upgrades.hold", "upgrade_hold", "boons.derelict"]
    meter = Meter(Study(game, rules, 0, 0, Workers()), [f"house.worth.{name}" for name in names], {})
    content, action, boon = meter.read(rules, 0, 50)
    usual, banned = (
        evaluate(game, "house", config={"banned": ban}, episodes=50, seed=0).agents[0].score.mean
        for ban in ([], ["boons.derelict"])
    )
    assert content == action
    assert boon.mean == pytest.approx(usual - banned) != 0


def test_the_command_meets_a_target_and_its_config_gives_the_tuned_rules(cli):
    start = ["--config=long", "--set=deepest=7", "--vary=target=100:400", "--vary=shaping=0:2"]
    status, out, _ = run(
        cli, '"house.success_rate" = { min = 0.3, max = 0.6 }', *start, "--json", "--out=r.toml"
    )
    result, text = json.loads(out), Path("r.toml").read_text()
    assert (status, result["outcome"], result["is_fresh"]) == (0, "met", True)
    assert tomllib.loads(text) == {"base": "long", "deepest": 7, "target": result["changes"]["target"]}
    assert "# Pearls to win with. They score 1. It was 120." in text
    assert load_game(PEARLS).configure("r.toml").model_dump(mode="json") == result["config"]
    again = evaluate(PEARLS, "house", config="r.toml", episodes=4000, seed=5)
    assert 0.3 < again.agents[0].success_rate.mean < 0.6
    assert sorted(path.name for path in Path().iterdir()) == ["r.html", "r.toml", "targets.toml"]
    assert "Which settings mattered" in Path("r.html").read_text()


def test_a_conflict_is_named_and_exits_1_with_the_nearest_rules(cli):
    targets = '"house.pearls".min = 150\n"house.clock".max = 9\n"random.score".min = 0'
    status, out, _ = run(cli, targets, "--vary=days=4:20")
    assert status == 1
    assert "house.pearls and house.clock conflict" in " ".join(out.split())
    assert 4 <= load_game(PEARLS).configure("pearls-tuned.toml").days <= 20


def test_a_rate_that_must_be_exactly_0_is_no_conflict():
    result = balance(PEARLS, {"metrics": {"house.success_rate": {"min": 0, "max": 0}}}, VARY, **QUICK)
    assert (result.outcome, result.targets[0].after.mean) == ("met", 0)
    assert 150 < result.changes["target"] < 300


def test_no_time_exits_1_and_the_same_command_goes_on(cli):
    words = '"house.success_rate".max = 0.5', "--vary=target=30:300", "--json"
    status, out, error = run(cli, *words, "--minutes=1e-9")
    assert (status, json.loads(out)["outcome"], json.loads(out)["conflicts"]) == (1, "out_of_time", [])
    assert "Loading the game" in error
    assert run(cli, *words)[0] == 0


def test_rules_that_meet_the_targets_give_an_empty_config(tmp_path):
    result = balance(
        PEARLS, {"metrics": {"house.clock": {"min": 8, "max": 8}}}, VARY, out=tmp_path / "r.toml"
    )
    assert (result.outcome, result.changes, result.candidates) == ("unchanged", {}, 1)
    assert tomllib.loads((tmp_path / "r.toml").read_text()) == {}


@pytest.fixture
def interrupted(tmp_path):
    def stop(stage, candidates, seconds):
        if candidates == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        balance(PEARLS, HARDER, VARY, out=tmp_path / "r.toml", progress=stop, **QUICK)
    return tmp_path / "r.toml"


def test_a_resumed_search_ends_as_an_unbroken_one_and_plays_less(interrupted):
    whole, rest = (balance(PEARLS, HARDER, VARY, out=out, **QUICK) for out in (None, interrupted))
    assert replace(rest, episodes=whole.episodes, seconds=whole.seconds) == whole
    assert rest.episodes <= whole.episodes - 250
    assert not interrupted.with_suffix(".search.json").exists()


def test_a_different_problem_is_not_resumed(interrupted):
    kept = interrupted.with_suffix(".search.json").read_bytes()
    same = {"game": PEARLS, "targets": HARDER, "vary": VARY, "out": interrupted, **QUICK}
    for change, says in [
        ({"vary": {"target": (30, 200)}}, "ranges"),
        ({"targets": {"metrics": {"house.success_rate": {"max": 0.4}}}}, "targets"),
        ({"config": "long"}, "rules"),
        ({"seed": 1}, "seed"),
        ({"extra": {"house": "random"}}, "code of the game or its agents"),
    ]:
        with pytest.raises(UserError, match=f"differs in the {says}"):
            balance(**same | change)
    assert interrupted.with_suffix(".search.json").read_bytes() == kept


@pytest.mark.parametrize("name", ["r.toml", "r.html", "r.search.json"])
def test_another_file_is_never_replaced(tmp_path, name):
    (tmp_path / name).write_text("days = 3\n")
    with pytest.raises(UserError, match="would be replaced"):
        balance(PEARLS, HARDER, VARY, out=tmp_path / "r.toml")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "days = 3\n")]


def test_tuned_rules_are_replaced_until_they_are_edited(tmp_path):
    out = tmp_path / "r.toml"
    balance(PEARLS, HARDER, VARY, out=out, minutes=1e-9)
    out.write_bytes(out.read_bytes().replace(b"\n", b"\r\n"))
    balance(PEARLS, HARDER, VARY, out=out, minutes=1e-9)
    out.write_text("days = 3\n" + out.read_text())
    with pytest.raises(UserError, match="would be replaced"):
        balance(PEARLS, HARDER, VARY, out=out)


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"targets": {"metrics": {"house.sucess_rate": {"min": 0}}}}, "Did you mean 'house.success_rate'"),
        ({"targets": {"metrics": {"house.score": {"min": 2, "max": 1}}}}, "above its max"),
        ({"targets": {"metrics": {"house.score": {"min": float("inf")}}}}, "finite"),
        ({"targets": load_limits("sailing", {"forbid": ["gain_loop"]})}, "There is no target"),
        ({"extra": {"mine": "random"}}, "No target names mine"),
        ({"minutes": 0}, "minutes must be"),
        ({"episodes": 3}, "episodes must be"),
        ({"out": "rules.json"}, r"ends in \.toml"),
    ],
)
def test_bad_input_is_refused(change, says):
    with pytest.raises(UserError, match=says):
        balance(**{"game": PEARLS, "targets": HARDER, "vary": VARY} | change)


def test_the_page_fits_a_phone_and_a_label_stays_text(tmp_path, browse):
    targets = {"metrics": {"<b>$x$.success_rate": {"max": 0.5}}}
    balance(PEARLS, targets, VARY, extra={"<b>$X$": "house"}, out=tmp_path / "r.toml", **QUICK)
    page = browse(tmp_path / "r.html")
    assert page.locator("th[scope=row]", has_text="<b>$x$.success_rate").count() == 1
    assert_fit_for_a_phone(page, 10)
    assert_rows_keep_their_labels(page)
