"""The fewest rounds in which a lone ship can finish in steady wind, without a collision.

This is iterative-deepening A* over the ship's own actions. It drops a position when even the best wind on
every heading could not carry the ship home in time, or when the same position has failed with as many CP.
"""

import logging
from collections.abc import Callable
from typing import Annotated, Any

import numpy as np

from ...envs.core import Record, UserError, copy_into, hot_rule, mix, rule, scratch
from ...envs.core.engine.driver import layouts
from ...envs.core.hexgrid.hexes import DIRECTIONS, STEPS, TILES
from ...envs.core.jit.compiling import kernel, kernel_factory
from ...envs.core.records import Array, dtype_of
from ...envs.sailing import GAME
from ...envs.sailing.actions import Action
from ...envs.sailing.config import SailingConfig
from ...envs.sailing.rules.ship import (
    end_round,
    legal_actions,
    move,
    spend_crew_points,
    start_round,
    tile_ahead,
)
from ...envs.sailing.rules.water import mark_after
from ...envs.sailing.rules.wind import wind_multiplier
from ...envs.sailing.state import (
    MAX_CREW_POINTS,
    MAX_MARKS,
    MAX_SAIL,
    MAX_SPEED,
    MAX_TURNS,
    Board,
    Ship,
    State,
    Tile,
)

MAX_POSITIONS = 1_000_000_000  # For one course: about two minutes.
_STRETCH = 25_000_000  # Positions between two lines of progress, and two chances for Ctrl-C.
_PAUSED = -1
_ROUNDS, _DEPTH, _BUDGET = range(3)  # A cursor, which lets a search pause. A depth of -1 starts it anew.
_FAR = 30_000
_MEMORY = 1 << 22  # Failed positions. One that is overwritten is only searched again.
_ROUND_ACTIONS = MAX_SPEED + 2 * MAX_TURNS + MAX_SAIL + 1
_POINTS = MAX_CREW_POINTS + 1
_ORDER = np.array(
    [Action.MOVE, Action.TURN_LEFT, Action.TURN_RIGHT, Action.RAISE_SAIL, Action.END_TURN, Action.LOWER_SAIL]
)
_ACTIONS = len(_ORDER)


class Node(Record):
    """One position on the search's path, and how many of its actions have been tried."""

    ship: Ship
    mark: int
    rounds_left: int  # After this one.
    trimmed: int  # The sail action that led here, or -1.
    tried: int
    legal: Annotated[Array[bool], _ACTIONS]


def solve(state: Any, setups: Any) -> list[int] | None:
    """The actions of one fastest finish from a Sailing state, or None if there is none within the limit."""
    states = np.array([state], layouts(GAME).state)
    rounds = int(setups[0].config.race.round_limit - state.episode.clock)
    path = np.zeros(rounds * _ROUND_ACTIONS + 1, dtype_of(Node))
    to_go = np.full((MAX_MARKS + 1, TILES), _FAR, np.int16)
    reach = np.zeros((rounds, MAX_SPEED + 1, MAX_SAIL + 1, _POINTS), np.int16)
    failed, cursor = np.zeros(_MEMORY, np.int64), np.array([0, -1, 0], np.int64)
    for searched in range(_STRETCH, MAX_POSITIONS + 1, _STRETCH):
        cursor[_BUDGET] = _STRETCH
        length = _solver()(states, setups, path, to_go, reach, failed, cursor)
        if length != _PAUSED:
            return _ORDER[path["tried"][:length] - 1].tolist() if length else None
        logging.getLogger(__name__).warning(
            f"optimal is trying to finish a hard course in {cursor[_ROUNDS] + 1} rounds: "
            f"{searched:,} positions of at most {MAX_POSITIONS:,}."
        )
    raise UserError(
        f"This course takes optimal past its limit of {MAX_POSITIONS:,} positions. "
        "Try a smaller board, fewer marks or more CP."
    )


@kernel_factory
def _solver() -> Callable[..., int]:
    def deepen(states: Any, setups: Any, path: Any, to_go: Any, reach: Any, failed: Any, cursor: Any) -> int:
        state, config = states[0], setups[0].config
        racer = state.racers[0]
        state.board.tiles[racer.ship.tile] = Tile.WATER
        _chart_course(state.board, config.board.mark_radius, to_go)
        for rounds_left in range(cursor[_ROUNDS], len(reach)):
            if cursor[_DEPTH] < 0:
                if rounds_left > 0:
                    _extend_reach(reach[rounds_left - 1], reach[rounds_left], config)
                copy_into(path[0].ship, racer.ship)
                path[0].mark, path[0].rounds_left, path[0].trimmed = racer.next_mark, rounds_left, -1
                _open(path[0], state.board, config)
                cursor[_ROUNDS], cursor[_DEPTH] = rounds_left, 0
            length = _search(state, config, path, to_go, reach, failed, cursor)
            if length != 0:
                return length
        return 0

    return kernel(deepen, "sailing-optimal", dtype_of(Node), *layouts(GAME))


@rule
def _chart_course(board: Board, radius: int, to_go: Any) -> None:
    """The fewest moves to the finish from each tile, for each next mark."""
    to_go[board.mark_count, :] = 0
    for mark in range(board.mark_count - 1, -1, -1):
        shortened = True
        while shortened:
            shortened = False
            for tile in range(TILES):
                if board.tiles[tile] == Tile.WATER:
                    for step in STEPS:
                        if board.tiles[tile + step] == Tile.WATER:
                            moves = 1 + to_go[mark_after(board, mark, tile + step, radius), tile + step]
                            shortened |= moves < to_go[mark, tile]
                            to_go[mark, tile] = min(to_go[mark, tile], moves)


@rule
def _extend_reach(shorter: Any, longer: Any, config: SailingConfig) -> None:
    """The most moves that one more round can bring, from each inertia, sail and CP at a round's end."""
    ship, wind = scratch(Ship), 0
    for strength in config.wind.multipliers:
        wind = max(wind, strength)
    for inertia in range(MAX_SPEED + 1):
        for sail in range(MAX_SAIL + 1):
            for points in range(_POINTS):
                for raised in range(min(MAX_SAIL - sail, points // config.crew.sail_price) + 1):
                    ship.inertia, ship.sail = inertia, sail + raised
                    ship.crew_points = points - raised * config.crew.sail_price
                    end_round(ship, config.crew.points_per_round)
                    start_round(ship, wind, config.ship)
                    moves = ship.speed + shorter[ship.inertia, ship.sail, ship.crew_points]
                    longer[inertia, sail, points] = max(longer[inertia, sail, points], moves)


@rule
def _search(
    state: State, config: SailingConfig, path: Any, to_go: Any, reach: Any, failed: Any, cursor: Any
) -> int:
    """Depth first from the cursor. Returns the length of a path that finishes in time, 0 or `_PAUSED`."""
    depth, budget = cursor[_DEPTH], cursor[_BUDGET]
    while depth >= 0:
        node = path[depth]
        if node.tried == _ACTIONS:
            key = _key(node)
            failed[mix(key, 0) % _MEMORY] = key * _POINTS + node.ship.crew_points
            depth -= 1
            continue
        action = int(_ORDER[node.tried])
        node.tried += 1
        if not node.legal[action]:
            continue
        child = path[depth + 1]
        _play(node, action, child, state, config)
        if child.mark == state.board.mark_count:
            return depth + 1
        ship = child.ship
        in_reach = ship.speed + reach[child.rounds_left, ship.inertia, ship.sail, ship.crew_points]
        if to_go[child.mark, ship.tile] <= in_reach and not _has_failed(child, failed):
            _open(child, state.board, config)
            depth, budget = depth + 1, budget - 1
            if budget == 0:
                cursor[_DEPTH] = depth
                return _PAUSED
    cursor[_DEPTH], cursor[_BUDGET] = depth, budget
    return 0


@hot_rule
def _open(node: Node, board: Board, config: SailingConfig) -> None:
    """The legal actions, less those that collide and those that only change the order of others."""
    ship, legal = node.ship, node.legal
    node.tried = 0
    legal_actions(ship, config.crew, legal)  # pyright: ignore[reportArgumentType]
    legal[Action.MOVE] &= board.tiles[tile_ahead(ship)] == Tile.WATER
    # The sail tells only on the next round, so it is trimmed last, and one way.
    legal[Action.RAISE_SAIL] &= ship.speed == 0 and node.trimmed != Action.LOWER_SAIL
    legal[Action.LOWER_SAIL] &= ship.speed == 0 and node.trimmed != Action.RAISE_SAIL
    legal[Action.TURN_LEFT] &= node.trimmed < 0
    legal[Action.TURN_RIGHT] &= node.trimmed < 0
    legal[Action.END_TURN] &= node.rounds_left > 0


@hot_rule
def _play(node: Node, action: int, child: Node, state: State, config: SailingConfig) -> None:
    ship = child.ship
    copy_into(ship, node.ship)
    child.mark, child.rounds_left, child.trimmed = node.mark, node.rounds_left, -1
    if action == Action.MOVE:
        move(ship, state.board.tiles)
        state.board.tiles[ship.tile] = Tile.WATER
        child.mark = mark_after(state.board, node.mark, ship.tile, config.board.mark_radius)
    elif action == Action.END_TURN:
        end_round(ship, config.crew.points_per_round)
        start_round(ship, wind_multiplier(ship.heading, state.wind.direction, config.wind), config.ship)
        child.rounds_left -= 1
    else:
        spend_crew_points(ship, action, config.crew)
        if action == Action.RAISE_SAIL or action == Action.LOWER_SAIL:
            child.trimmed = action


@hot_rule
def _key(node: Node) -> int:
    """All that decides a position's future but its CP. It is never 0, since tile 0 is off the board."""
    ship = node.ship
    key = (node.rounds_left * MAX_MARKS + node.mark) * TILES + ship.tile
    key = (key * DIRECTIONS + ship.heading) * (MAX_SAIL + 1) + ship.sail
    key = (key * (MAX_SPEED + 1) + ship.speed) * (MAX_SPEED + 1) + ship.inertia
    key = (key * (MAX_TURNS + 1) + ship.turn_left) * (MAX_TURNS + 1) + ship.turn_right
    return key * (_ACTIONS + 1) + node.trimmed + 1


@hot_rule
def _has_failed(node: Node, failed: Any) -> bool:
    """More CP is never worse, so a failure with at least as many is a failure here."""
    key = _key(node)
    remembered = failed[mix(key, 0) % _MEMORY]
    return remembered // _POINTS == key and remembered % _POINTS >= node.ship.crew_points
