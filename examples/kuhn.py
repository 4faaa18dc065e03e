"""Kuhn poker: three cards, one bet, and the smallest game in which it pays to bluff.

Each player antes a chip and gets a card. A player may pass or bet one more chip. To pass after a bet is to
fold, and to bet is to call. If nobody folds, the higher card takes the pot.
"""

from typing import Annotated

from freebooter.envs import core
from freebooter.envs.core import Array, Kind, Log, Mask, PerSeat, rule, setting

PASS, BET = range(2)


class Card(Kind):
    JACK = 0
    QUEEN = 1
    KING = 2


class Move(Kind):
    NONE = 0
    PASSED = 1
    BET = 2


class Config(core.GameConfig):
    seats: int = setting(2, 2, 2, "Players.")


class State(core.GameState):
    to_move: int
    card: Annotated[PerSeat[Card], 2]
    moves: Annotated[Array[Move], 3]  # The betting so far.
    staked: Annotated[PerSeat[int], 2]


@rule
def reset(state: State, config: Config, log: Log) -> None:
    state.card[0] = core.below(state.chance.map, 3)
    state.card[1] = (state.card[0] + core.between(state.chance.map, 1, 2)) % 3
    state.staked[:] = 1


@rule
def legal(state: State, seat: int, config: Config, mask: Mask) -> None:
    mask[PASS] = mask[BET] = True


@rule
def step(state: State, actions: Array[int], config: Config, log: Log) -> None:
    seat, other = state.to_move, 1 - state.to_move
    state.moves[state.episode.clock] = Move.BET if actions[seat] == BET else Move.PASSED
    state.staked[seat] += actions[seat] == BET
    state.to_move = other
    core.tick(state.episode, log)
    if state.staked[seat] < state.staked[other]:  # A fold.
        core.end_game(state.episode, winner=other)
    elif state.staked[seat] == state.staked[other] and state.episode.clock > 1:  # A showdown.
        core.end_game(state.episode, winner=seat if state.card[seat] > state.card[other] else other)


@rule
def score(state: State, seat: int, config: Config) -> float:
    """Chips won or lost."""
    if core.playing(state.episode, seat):
        return 0.0
    return state.staked[1 - seat] if state.episode.successes[seat] else -state.staked[seat]


GAME = core.Game(
    config=Config,
    state=State,
    actions={"pass": "Check, or fold to a bet", "bet": "Bet a chip, or call"},
    hidden=[core.Hidden("card", unless=core.owned, drawn_from=core.Deck(Card))],
    assets=core.Assets(recipe={"steps": 6_000_000}),  # So small a game needs no more.
    reset=reset,
    legal=legal,
    step=step,
    score=score,
)
