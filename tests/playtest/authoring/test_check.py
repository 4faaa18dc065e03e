"""`check` finds each fault that is planted in a sound game, and asks nothing more of a sound one."""

import itertools
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from freebooter.envs.core import Assets, Kind, Opening, Record, load_game, rule, scratch
from freebooter.playtest.authoring import check, checks
from freebooter.playtest.authoring.conformance import run_check
from support import planted
from support.manual import ROOT
from support.planted import Fault

PLANTED = "support.planted:GAME"
GAME = load_game(PLANTED)

pytestmark = [pytest.mark.slow, pytest.mark.bulk]


def outcome(name, fault=Fault.NONE, /, **changes):
    game = replace(GAME, **changes) if changes else GAME
    return run_check(getattr(checks, name), game, {"": game.configure({"fault": int(fault)})})


@pytest.mark.parametrize(
    ("name", "fault", "says"),
    [
        ("play", Fault.GOLD_OUT_OF_BOUNDS, "00, outside its bounds of 0 to 64"),
        ("play", Fault.SCORE_DRAWS_CHANCE, "Looking at the table changed chance.dice.drawn"),
        ("play", Fault.SCORE_NOT_A_NUMBER, "For seat 0 at step 0, score is infinite or not a number"),
        (
            "play",
            Fault.SCORE_CHANGES_LATE,
            "For seat 0 at step 4, the score changed after the seat had ended",
        ),
        ("play", Fault.COUNT_IN_MASK, "other than 0 or 1 in the mask"),
        ("play", Fault.NOTHING_LEGAL, "no legal action"),
        ("house", Fault.ILLEGAL_HOUSE, "The bot house chose an illegal action, first on seed 0"),
        ("play", Fault.UNKNOWN_ENDING, "an ending that the game's endings do not have"),
        ("play", Fault.SECRET_IN_MASK, "can see: whether sell is legal"),
        ("play", Fault.NOBODY_DECIDES, "No seat has had a decision"),
        ("endings", Fault.NEVER_ENDS, "No episode ended before the step limit"),
        ("secrets", Fault.SECRET_IN_MASK, "whether sell is legal"),
        ("uncompiled", Fault.OVERFLOW, "overflow"),
    ],
)
def test_a_planted_fault_fails_in_a_designers_words(name, fault, says):
    assert says in outcome(name, fault).failures[0]


@pytest.mark.parametrize(
    ("name", "fault", "says"),
    [
        ("endings", Fault.NO_WINNER, "No bot ever succeeded"),
        ("endings", Fault.LOSER_WINS, "A success scores no more than a failure"),
        ("endings", Fault.NO_CLOCK, "The clock never moves"),
        ("endings", Fault.WAITING_IS_FREE, "a player keeps choosing wait"),
        ("play", Fault.NO_CLOCK, "never seen to change: clock."),
    ],
)
def test_what_a_sound_game_may_do_is_only_a_note(name, fault, says):
    found = outcome(name, fault)
    assert found.failures == []
    assert says in found.notes[0]


def meddle(state, config):
    state.turns += 1
    return {}


@pytest.mark.parametrize(
    ("name", "changes", "says"),
    [
        ("declarations", {"name": "two words"}, "is not one word"),
        ("declarations", {"fallbacks": (3,)}, "action numbers, from 0 to 2"),
        ("declarations", {"endings": Kind("Ending", {"WON": 0})}, "must start with PLAYING"),
        ("declarations", {"assets": Assets(currencies=("mine.glod",))}, "Did you mean 'mine.gold'"),
        ("declarations", {"assets": Assets(commitments=("dog",))}, "Did you mean 'dig'"),
        ("declarations", {"assets": Assets(limits={"forbid": ["gain_lop"]})}, "gain_loop"),
        ("showing", {"view": lambda state, config: {"turns": state.turns}}, "cannot be saved as JSON"),
        ("showing", {"view": meddle}, "changed the state"),
        ("showing", {"text": lambda view: view["glod"]}, f"KeyError: 'glod' ({__file__}, line"),
        ("showing", {"picture": lambda view: np.zeros((8, 8, 3))}, "RGB array of uint8"),
        (
            "showing",
            {"picture": lambda view: np.zeros((view["step"] + 1, 8, 3), np.uint8)},
            "changes its size",
        ),
    ],
)
def test_a_faulty_declaration_or_view_fails(name, changes, says):
    assert says in outcome(name, **changes).failures[0]


def test_the_command_exits_1_and_leaves_what_rests_on_a_failure(cli):
    status, out, _ = cli("check", PLANTED, "--set", f"fault={Fault.COUNT_IN_MASK:d}", "--json")
    report = json.loads(out)
    assert (status, report["passed"], report["skipped"][0]) == (1, False, "endings")
    assert [(one["name"], len(one["failures"])) for one in report["outcomes"]] == [
        ("declarations", 0),
        ("play", 1),
    ]


def test_a_sound_game_passes_with_no_pytest_and_no_checkout(tmp_path):
    (tmp_path / "mine.py").write_bytes((ROOT / "tests/support/planted.py").read_bytes())
    program = "import sys; sys.modules['pytest'] = None; from freebooter.cli import main; main()"
    ran = subprocess.run(
        [sys.executable, "-c", program, "check", "mine.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert [line.split()[0] for line in ran.stdout.splitlines() if line] == ["ok"] * 9 + ["mine"]


def test_a_game_written_to_the_docs_of_version_0_1_passes():
    report = check("support.released_pearls:GAME")
    assert (report.failures, report.notes, report.skipped) == ([], [], [])


class Deal(Record):
    lode: int


class Dealt(planted.State):
    deal: Deal


@rule
def score_the_deal(state, seat, config):
    return float(state.deal.lode)


def test_chance_from_outside_the_streams_fails():
    deals = itertools.count()

    def make(config, seed):
        deal = scratch(Deal)
        deal.lode = next(deals)
        return deal

    found = outcome("seeds", state=Dealt, score=score_the_deal, opening=Opening("deal", make))
    assert "A seed gave two different episodes" in found.failures[0]
