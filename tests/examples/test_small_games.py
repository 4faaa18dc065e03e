"""Pig by its rules, and Kuhn and Leduc poker against OpenSpiel's."""

import numpy as np
import pytest

from freebooter.envs import load_game
from freebooter.envs.core.engine.batch import Batch
from freebooter.envs.core.engine.driver import LOOK, STEP
from freebooter.playtest import playtest
from support.manual import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.bulk]


@pytest.fixture(autouse=True)
def _examples(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)


def dealt(name, count):
    game = load_game(f"examples.{name}:GAME")
    batch = Batch(game, game.configure(), count, [0, 1])
    batch.request_reset(np.arange(count), np.arange(count))
    return batch


def decisions(batch):
    """Plays every table out at random. Gives each decision's table, seat, observation, mask and action."""
    random, count = np.random.default_rng(0), len(batch.states)
    keenness = [0.3 if name == "fold" else 1 for name in batch.game.actions]  # Or long hands are too rare.
    while True:
        seen = batch.advance()[0].reshape(count, 2, -1)
        deciding, masks = batch.slots["deciding"], batch.slots["mask"]
        if not deciding.any():
            return
        batch.actions[:] = (random.random(masks.shape) * masks * keenness).argmax(axis=2)
        for row, seat in np.argwhere(deciding):
            yield row, seat, seen[row, seat], masks[row, seat], batch.actions[row, seat]
        batch.tasks[:] = np.where(deciding.any(axis=1), STEP, LOOK)


@pytest.mark.parametrize(
    ("name", "hands", "lowest", "states"), [("kuhn", 300, 0, 12), ("leduc", 40_000, 1, 936)]
)
def test_poker_has_openspiels_moves_information_states_and_returns(name, hands, lowest, states):
    theirs = pytest.importorskip("pyspiel").load_game(f"{name}_poker")
    batch, tables, pairs = dealt(name, hands), [theirs.new_initial_state() for _ in range(hands)], set()
    cards = batch.states["card"]
    for row, seat, seen, mask, action in decisions(batch):
        table = tables[row]
        while table.is_chance_node():
            place = len(table.history())
            card = int(cards[row, place] if place < 2 else batch.states["board"][row]) - lowest
            assert card in table.legal_actions()
            table.apply_action(card)
        assert (seat, mask.tolist()) == (table.current_player(), table.legal_actions_mask())
        pairs.add((seen.tobytes(), table.information_state_string()))
        table.apply_action(action)
    assert all(table.is_terminal() for table in tables)
    assert batch.slots["score"].tolist() == [table.returns() for table in tables]
    assert len(pairs) == len(dict(pairs)) == len({words for _, words in pairs}) == states
    _, deals = np.unique(cards, axis=0, return_counts=True)
    assert np.abs(deals - deals.mean()).max() < 4 * deals.mean() ** 0.5


def test_pig_banks_what_is_held_loses_it_on_a_one_and_ends_at_the_goal():
    batch = dealt("pig", 600)
    batch.advance()
    states = batch.states
    assert batch.slots["mask"][0, 0].tolist() == [0, 1]  # There is nothing to hold yet.
    states["at_risk"], states["banked"] = 10, (85, 40)
    batch.tasks[:] = LOOK
    batch.advance()
    batch.tasks[:], batch.actions[:], batch.actions[0] = STEP, 1, 0
    batch.advance()
    after = np.column_stack([states["banked"], states["at_risk"], states["to_move"], batch.slots["score"]])
    assert after[0].tolist() == [95, 40, 0, 1, 0, 0]
    assert np.unique(after[1:], axis=0).tolist() == [
        [85, 40, 0, 1, 0, 0],
        *([85, 40, 10 + die, 0, 0, 0] for die in (2, 3, 4)),
        *([95 + die, 40, 0, 1, 1, 0] for die in (5, 6)),
    ]


def test_pig_is_under_sixty_lines():
    assert len((ROOT / "examples/pig.py").read_text("utf-8").splitlines()) < 60


@pytest.mark.parametrize("name", ["pig", "kuhn", "leduc"])
def test_a_playtest_raises_no_flaw_and_says_what_it_left_open(name):
    for seed in (0, 10_000, 20_000):
        findings = playtest(f"examples.{name}:GAME", episodes=400, seed=seed).findings
        assert [finding.text for finding in findings if finding.is_flaw] == []
        assert "random_house" in {finding.kind for finding in findings}


def hold_at_twenty(obs, mask):
    return int(load_game("examples.pig:GAME").layout.named(obs).at_risk < 20)


def test_a_game_that_scores_only_at_its_end_does_not_stall_and_a_random_opponent_settles_no_action():
    report = playtest("examples.pig:GAME", [hold_at_twenty, "random"], episodes=20)
    assert [rung.metrics["stalemate_rate"].mean for rung in report.ladder] == [0, 0]
    assert any(finding.text.startswith("Actions and styles were not judged") for finding in report.findings)
