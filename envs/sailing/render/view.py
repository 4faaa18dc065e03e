"""The state as plain data, and events as sentences."""

from typing import Any

import numpy as np

from ...core import Event, View, as_plain
from ...core.hexgrid.hexes import DIRECTION_NAMES, position, tile_at
from ..config import SailingConfig
from ..rules.game import racing
from ..state import Board, Happening, Ship, State, Tile

OBSTACLES = {Tile.EDGE: "the edge of the board", Tile.LAND: "land", Tile.SHIP: "another ship"}
_PARTS = [part for part in Ship.__annotations__ if part not in ("tile", "armour")]


def direction_name(direction: int) -> str:
    """A direction in words, such as "north-east"."""
    return DIRECTION_NAMES[direction].replace("_", "-")


def ship_view(ship: Ship) -> dict[str, Any]:
    """A ship as plain data: its position, its heading and its bars."""
    plain = as_plain(ship)
    return {"position": position(plain["tile"])} | {part: plain[part] for part in _PARTS}


def board_rows(board: Board) -> list[str]:
    """A board as one string a row, with `#` for land and `.` for water."""
    signs = np.where(np.asarray(board.tiles) == Tile.LAND, b"#", b".").tobytes().decode()
    width = int(board.width)
    return [signs[tile_at(0, row) : tile_at(width, row)] for row in range(board.height)]


def view(state: State, config: SailingConfig) -> View:
    """The whole state as JSON-ready data, from which text and pictures are made."""
    board = state.board
    ships = []
    for seat in range(config.seats):
        racer = state.racers[seat]
        progress = {
            "marks_passed": int(racer.next_mark),
            "moves": int(racer.moves),
            "place": int(racer.place),
        }
        ships.append(ship_view(racer.ship) | progress | {"racing": bool(racing(state, seat))})
    return {
        "round": int(state.episode.clock) + 1,
        "round_limit": config.race.round_limit,
        "on_turn": int(state.on_turn),
        "wind": as_plain(state.wind) | {"multipliers": list(config.wind.multipliers)},
        "board": board_rows(board),
        "marks": [position(board.marks[mark]) for mark in range(board.mark_count)],
        "mark_radius": config.board.mark_radius,
        "ships": ships,
    }


def ship_letter(seat: int) -> str:
    """The letter that stands for a seat's ship: A for seat 0."""
    return chr(ord("A") + seat)


def tell(event: Event, state: State, config: SailingConfig) -> str:
    """An event as a sentence."""
    ship = f"Ship {ship_letter(event.who)}"
    match event.kind:
        case Happening.ROUND_STARTED:
            return (
                f"{ship} starts round {event.when + 1} with wind {event.detail} and speed {event.amount:.0f}."
            )
        case Happening.COLLIDED:
            return f"{ship} hits {OBSTACLES[Tile(event.subject)]} and loses {event.amount:.0f} hull."
        case Happening.SANK:
            return f"{ship} sinks."
        case Happening.MARK_PASSED:
            return f"{ship} passes mark {event.subject + 1}."
        case Happening.FINISHED:
            place = f", in place {event.detail}" if config.seats > 1 else ""
            return f"{ship} finishes in round {event.when + 1}{place}."
        case Happening.WIND_SHIFTED:
            return f"The wind shifts, and now blows from the {direction_name(event.subject)}."
        case _:
            return f"{ship} runs out of time."
