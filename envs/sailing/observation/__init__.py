"""A seat's observation: its lookout, the course ahead and its rivals."""

from typing import Annotated

from ...core import Array, Record, Seen, hot_rule
from ...core.hexgrid.flood import FARTHEST
from ..config import SailingConfig
from ..rules.game import course_left, racing
from ..rules.wind import in_shadow
from ..state import MAX_MARKS, MAX_ROUNDS, MAX_SAIL, MAX_SHIPS, State
from .lookout import (
    Lookout,
    Pointer,
    Sighting,
    locate,
    look_out,
    see_tile,
    sight_ship,
)

_LONGEST = MAX_MARKS * FARTHEST


class Rival(Record):
    """Another ship in the race, starting with the next seat's. All 0 for one that is off the board."""

    racing: Annotated[float, Seen("1 while it is on the board")]
    at: Sighting
    heading: Pointer
    sail: Annotated[float, Seen("Its sail level", 0, MAX_SAIL)]
    lead: Annotated[float, Seen("Tiles of course by which it is ahead", -_LONGEST, _LONGEST, 16)]


class Observation(Record):
    """All that a seat sees."""

    ship: Lookout
    following_mark: Sighting  # The mark after the next, or 0 on the last leg.
    marks_left: Annotated[float, Seen("Marks still to pass", 0, MAX_MARKS, 4)]
    course_left: Annotated[float, Seen("Moves by water to the finish", 0, _LONGEST, 64)]
    rounds_left: Annotated[float, Seen("Rounds left after this one", 0, MAX_ROUNDS, 32)]
    on_turn: Annotated[float, Seen("1 if it is this ship's turn")]
    finishers: Annotated[float, Seen("Ships over the line", 0, MAX_SHIPS)]
    rivals: Annotated[Array[Rival], MAX_SHIPS - 1]


@hot_rule
def observe(state: State, seat: int, config: SailingConfig, seen: Observation) -> None:
    """Fill in a seat's observation, which arrives zeroed."""
    racer, board = state.racers[seat], state.board
    ship, mark = racer.ship, min(racer.next_mark, board.mark_count - 1)
    look_out(seen.ship, ship, board, state.wind, mark, config.board.mark_radius, config.crew, config.wind)
    if config.seats > 1:
        seen.ship.shadowed = in_shadow(ship.tile, state.wind.direction, board.tiles, config.wind)
    if mark + 1 < board.mark_count:
        see_tile(seen.following_mark, ship, board.marks[mark + 1])
    to_sail = course_left(state, racer, config)
    seen.marks_left, seen.course_left = board.mark_count - racer.next_mark, to_sail
    seen.rounds_left = config.race.round_limit - 1 - state.episode.clock
    seen.on_turn, seen.finishers = seat == state.on_turn and racing(state, seat), state.finishers
    for index in range(config.seats - 1):
        other = (seat + 1 + index) % config.seats
        if racing(state, other):
            rival, view = state.racers[other], seen.rivals[index]
            view.racing, view.sail = 1, rival.ship.sail
            view.lead = to_sail - course_left(state, rival, config)
            locate(view.at, view.heading, ship, rival.ship)
            if racing(state, seat):  # A rival may be on the very tile that this ship left the board from.
                sight_ship(seen.ship, ship, rival.ship.tile)
