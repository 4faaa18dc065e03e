"""Leduc poker: six cards and two rounds of betting, with a shared card turned up between them.

Each player antes a chip and gets a card. A round allows two raises, of 2 chips in the first and 4 in the
second. If nobody folds, a pair with the board takes the pot, or else the higher rank. Equal ranks split it.
"""

from typing import Annotated

from freebooter.envs import core
from freebooter.envs.core import Array, Grid, Kind, Log, Mask, PerSeat, rule, setting

FOLD, CALL, RAISE = range(3)
MOST_RAISES = 2  # In a round.
RAISE_BY = (2, 4)  # In each round.


class Card(Kind):
    NONE = 0
    RED_JACK = 1
    BLACK_JACK = 2
    RED_QUEEN = 3
    BLACK_QUEEN = 4
    RED_KING = 5
    BLACK_KING = 6


class Move(Kind):
    NONE = 0
    CALLED = 1
    RAISED = 2


class Config(core.GameConfig):
    seats: int = setting(2, 2, 2, "Players.")


class State(core.GameState):
    to_move: int
    card: Annotated[PerSeat[Card], 2]
    board: Card
    moves: Annotated[Grid[Move], 2, MOST_RAISES + 2]  # The betting in each round.
    staked: Annotated[PerSeat[int], 2]


CARDS = tuple(range(Card.RED_JACK, Card.BLACK_KING + 1))


@rule
def deal(state: State, left: int) -> int:
    """One of the `left` cards that no player holds."""
    skipped = core.below(state.chance.map, left)
    for card in CARDS:
        skipped -= card != state.card[0] and card != state.card[1]
        if skipped < 0:
            return card
    return Card.NONE


@rule
def betting_round(state: State) -> int:
    return 0 if state.board == Card.NONE else 1


@rule
def count(state: State, move: int) -> int:
    """How often a move was made in this round."""
    times = 0
    for made in state.moves[betting_round(state)]:
        times += made == move
    return times


@rule
def strength(state: State, seat: int) -> int:
    """A hand's rank from 1 to 3, or 4 for a pair."""
    rank = (state.card[seat] + 1) // 2
    return 4 if rank == (state.board + 1) // 2 else rank


@rule
def reset(state: State, config: Config, log: Log) -> None:
    state.card[0] = deal(state, 6)
    state.card[1] = deal(state, 5)
    state.staked[:] = 1


@rule
def legal(state: State, seat: int, config: Config, mask: Mask) -> None:
    mask[FOLD] = state.staked[seat] < state.staked[1 - seat]
    mask[CALL] = True
    mask[RAISE] = count(state, Move.RAISED) < MOST_RAISES


@rule
def step(state: State, actions: Array[int], config: Config, log: Log) -> None:
    seat, other, now = state.to_move, 1 - state.to_move, betting_round(state)
    core.tick(state.episode, log)
    if actions[seat] == FOLD:
        core.end_game(state.episode, winner=other)
        return
    raises, earlier = actions[seat] == RAISE, count(state, Move.CALLED) + count(state, Move.RAISED)
    state.moves[now, earlier] = Move.RAISED if raises else Move.CALLED
    state.staked[seat] = state.staked[other] + (RAISE_BY[now] if raises else 0)
    if raises or earlier == 0:
        state.to_move = other
    elif now == 0:
        state.board, state.to_move = deal(state, 4), 0
    else:
        lead = strength(state, 0) - strength(state, 1)
        core.end_game(state.episode, winner=core.NOBODY if lead == 0 else 0 if lead > 0 else 1)


@rule
def score(state: State, seat: int, config: Config) -> float:
    """Chips won or lost."""
    if state.episode.successes[seat]:
        return state.staked[1 - seat]
    return -state.staked[seat] if state.episode.successes[1 - seat] else 0.0


GAME = core.Game(
    config=Config,
    state=State,
    actions={"fold": "Give up the pot", "call": "Check, or match the stake", "raise": "Raise the stake"},
    hidden=[core.Hidden("card", unless=core.owned, drawn_from=core.Deck(CARDS, face_up="board"))],
    reset=reset,
    legal=legal,
    step=step,
    score=score,
)
