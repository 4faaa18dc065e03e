"""What a small game gets for nothing. The derived rules are called as plain Python."""

from collections import Counter
from dataclasses import replace
from typing import Annotated

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from freebooter.envs import core
from freebooter.envs.core import (
    Array,
    Deck,
    Die,
    Grid,
    Hidden,
    Kind,
    PerSeat,
    Record,
    UserError,
    Within,
    owned,
)
from freebooter.envs.core.adapters.views import table_view
from freebooter.envs.core.secrecy import find_leaks


class Suit(Kind):
    CUPS = 0
    COINS = 1


class Config(core.GameConfig):
    seats: int = core.setting(3, 2, 3, "Players.")


class Player(Record):
    gold: Annotated[int, Within(0, 1000)]
    hand: Annotated[Array[int], 2]
    die: int


class State(core.GameState):
    to_move: int
    players: Annotated[PerSeat[Player], 3]
    stock: Annotated[Array[int], 2]
    table: int
    trumps: Annotated[Grid[Suit], 1, 2]
    cups_up: bool


DECK = Deck(range(1, 11), face_up="table")  # One card is never dealt.
HIDDEN = [
    Hidden("players.hand", unless=lambda state, seat, player, card: player == seat, drawn_from=DECK),
    Hidden("stock", drawn_from=DECK),
    Hidden("players.die", unless=lambda state, seat, player: state.cups_up, drawn_from=Die(range(1, 7))),
]


@core.rule
def reset(state, config, log):
    first = core.below(state.chance.map, 10)
    state.table = first + 1
    for place in range(2):
        state.stock[place] = (first + 1 + place) % 10 + 1
        for seat in range(3):
            state.players[seat].hand[place] = (first + 3 + 2 * seat + place) % 10 + 1
            state.players[seat].die = core.between(state.chance.dice, 1, 6)


@core.rule
def legal(state, seat, config, mask):
    mask[0] = True


@core.rule
def step(state, actions, config, log):
    state.cups_up, state.to_move = not state.cups_up, (state.to_move + 1) % config.seats
    core.tick(state.episode, log)
    if state.episode.clock == 40:
        core.end_game(state.episode)


@core.rule
def score(state, seat, config):
    return 0.0


LEAST = {
    "state": State,
    "actions": {"go": "Go on"},
    "reset": reset,
    "legal": legal,
    "step": step,
    "score": score,
}
GAME = core.Game(**LEAST, config=Config, hidden=HIDDEN)
CONFIG = GAME.configure()


def dealt(cards=range(1, 11), dice=(1, 2, 3), cups_up=False):
    state, cards = core.scratch(State), list(cards)
    state.players["hand"], state.stock, state.table = np.reshape(cards[:6], (3, 2)), cards[6:8], cards[8]
    state.players["die"], state.players["gold"], state.cups_up = dice, (100, 200, 300), cups_up
    return state


def observed(state, seat, game=GAME, config=CONFIG):
    seen = core.scratch(game.observation)
    game.observe(state, seat, config, seen)
    return seen


def resampled(state, seat, key):
    copy = core.scratch(State)
    core.copy_into(copy, state)
    core.start(copy.chance.dice, key)
    GAME.resample(copy, seat, CONFIG)
    return copy


def test_six_parts_make_a_solo_game_named_after_its_file():
    game = core.Game(**LEAST)
    assert (game.name, game.configure().seats, game.fallbacks) == ("test_defaults", 1, (0,))
    assert (
        game.description == "What a small game gets for nothing. The derived rules are called as plain Python"
    )
    assert game.endings.names() == ("playing", "game_over")


def test_a_seat_sees_its_own_place_first_and_then_those_after_it():
    seen = observed(dealt(cups_up=True), 1)
    assert (seen.seat, seen.mine.players.gold, seen.table) == (1, 200, 9)
    assert (seen.mine.players.hand.tolist(), seen.mine.players.die) == ([3, 4], 2)
    others = seen.others["players"]
    assert (others["gold"].tolist(), others["die"].tolist()) == ([300, 100], [3, 1])
    assert (others["hand"].any(), others["hand_known"].any(), others["die_known"].all()) == (
        False,
        False,
        True,
    )
    two = observed(dealt(), 1, config=GAME.configure({"seats": 2}))
    assert two.others["players"]["gold"].tolist() == [100, 0]


def test_scales_come_from_the_declarations_and_a_kind_is_a_flag_for_each_member():
    scales = dict(zip(GAME.layout.names, GAME.layout.scales.tolist(), strict=True))
    assert [scales[name] for name in ("mine.players.gold", "table", "cups_up", "seat")] == [1024, 16, 1, 2]
    assert not any("stock" in name or "chance" in name or "seed" in name for name in scales)
    state = dealt()
    state.trumps[0, 1] = Suit.COINS
    flat = np.frombuffer(observed(state, 0).tobytes(), np.float32) / GAME.layout.scales
    assert {"trumps[0][0] cups", "trumps[0][1] coins", "table 9"} <= set(GAME.layout.in_words(flat))


@given(
    st.permutations([1, 2, 5, 6, 7, 8, 10]),
    st.lists(st.integers(1, 6), min_size=3, max_size=3),
    st.integers(0, 99),
)
def test_no_secret_reaches_an_observation_a_copy_or_a_view(unseen, dice, key):
    one, other = dealt(), dealt([*unseen[:2], 3, 4, *unseen[2:6], 9], dice)
    assert observed(one, 1).tobytes() == observed(other, 1).tobytes()
    assert core.as_plain(resampled(one, 1, key)) == core.as_plain(resampled(other, 1, key))
    assert table_view(GAME, one, CONFIG) == table_view(GAME, other, CONFIG)


def test_a_copy_keeps_what_the_seat_sees_and_deals_the_rest_evenly():
    copies = [resampled(dealt(cups_up=True), 1, key) for key in range(350)]
    for copy in copies:
        assert (copy.players[1].hand.tolist(), copy.table, copy.players["die"].tolist()) == (
            [3, 4],
            9,
            [1, 2, 3],
        )
        assert len({*copy.players["hand"].ravel(), *copy.stock, copy.table}) == 9
    counts = Counter(int(copy.stock[1]) for copy in copies)
    assert set(counts) == {1, 2, 5, 6, 7, 8, 10}
    assert 30 < min(counts.values()) <= max(counts.values()) < 70  # Three deviations around 50.
    assert {int(resampled(dealt(), 1, key).players[1].die) for key in range(60)} == set(range(1, 7))


def test_a_hidden_place_that_holds_no_card_of_its_deck_is_refused():
    with pytest.raises(
        UserError, match="A hidden place of stock holds a value that its Deck or Die does not"
    ):
        resampled(dealt([1, 2, 3, 4, 5, 6, 0, 8, 9]), 0, 0)


def test_a_changed_copy_of_a_game_derives_its_parts_again():
    stricter = replace(GAME, hidden=[*HIDDEN, Hidden("players.gold", unless=owned, drawn_from=Die([0]))])
    assert "others[0].players.gold" in set(GAME.layout.names) - set(stricter.layout.names)
    assert observed(dealt(), 2, stricter).mine.players.gold == 300
    assert table_view(stricter, dealt(), CONFIG)["fields"]["players.gold"] == ["?"] * 3


def test_the_text_and_the_picture_show_the_fields():
    view = table_view(GAME, dealt(), CONFIG)
    assert {
        "players.gold: 100  200  300",
        "trumps[0]: cups  cups",
        "players.die: ?  ?  ?",
        "cups up: no",
    } <= set(GAME.text(view).splitlines())
    assert (GAME.picture(view) != GAME.picture(table_view(GAME, dealt(cups_up=True), CONFIG))).any()


def test_the_view_keeps_the_last_actions_back_where_a_secret_may_be_chosen():
    sealed = core.Game(**LEAST, config=Config, hidden=[Hidden("table")], resample=legal)
    assert table_view(GAME, dealt(), CONFIG)["last_actions"] == ["go"] * 3
    assert table_view(sealed, dealt(), CONFIG)["last_actions"] == [None] * 3


def test_an_event_is_told_by_its_seat_kind_and_amount():
    event = core.scratch(core.Event)
    event.who, event.kind, event.amount = 2, Suit.COINS, 5
    assert replace(GAME, events=Suit).tell(event, dealt(), CONFIG) == "Player 2 coins 5."


class Clashing(core.GameState):
    seat: int


class Short(core.GameState):
    gold: Annotated[PerSeat[int], 2]


class Listed(core.GameState):
    cards: list[int]


@pytest.mark.parametrize(
    ("changes", "says"),
    [
        ({"hidden": [Hidden("stock")]}, "stock is hidden, so planners need a way to draw it anew"),
        ({"hidden": HIDDEN, "resample": legal}, "no use for Hidden"),
        ({"hidden": [*HIDDEN, Hidden("stock", drawn_from=Die([1]))]}, "two different things"),
        ({"hidden": [Hidden("stock", drawn_from=Deck([1], "tabel"))]}, "Did you mean 'table'"),
        ({"observe": legal}, "both observation and observe"),
        ({"summary": Player}, "both summary and summarise"),
        ({"state": Clashing}, "its own use for the name seat"),
        ({"state": Short}, "a place for each of 3 seats"),
        ({"state": Listed}, r"cannot be list\[int]"),
        ({"state": Player}, "extends GameState"),
        ({"actions": ["go"]}, "a dict of names to meanings"),
        ({"horizon": 2, "assets": core.Assets(horizon=3)}, "horizon is given both"),
    ],
)
def test_what_cannot_be_derived_is_asked_for(changes, says):
    with pytest.raises(UserError, match=says):
        core.Game(**LEAST | {"config": Config} | changes)


def test_the_hints_that_version_0_1_took_as_fields_reach_the_assets():
    hints = {
        "content": {"suits": core.Content(Suit, 0, 1)},
        "currencies": ("table",),
        "commitments": ("go",),
        "scenes": (core.Scene("all", "table", ("",), ("",)),),
        "horizon": 3,
    }
    assert core.Game(**LEAST, **hints).assets == core.Assets(**hints)


@pytest.mark.slow
@pytest.mark.bulk
def test_the_derived_rules_compile_and_leak_nothing():
    assert find_leaks(GAME) == []
