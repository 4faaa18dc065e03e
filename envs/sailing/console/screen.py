"""What a person sees at the helm: the water around the ship, beside its board and its keys."""

import re
from collections.abc import Sequence
from typing import Any

from ...core import Array, Event, Interface, Menu, Room, View
from ...core.hexgrid.hexes import DIRECTIONS, STEPS, position
from ...core.screens import bar, beside, heading
from ..config import CrewConfig, SailingConfig, WindConfig
from ..render.text import ARROWS, board_signs, sea_lines, ship_status
from ..render.view import direction_name, ship_letter, tell, view
from ..rules.wind import wind_multiplier
from ..state import MAX_SAIL, Ending, Happening, Ship, State, Tile
from .menu import menu

_PANEL = 27
_SEA_ROOM = 4  # Lines or tiles that stay in sight on every side of the ship.


def tile_pattern(sign: str) -> str:
    """A regular expression that matches `sign` as a tile of the board, and not as part of a word."""
    return rf"(?<![^ |>{ARROWS}]){sign}(?![^ |])"


HIGHLIGHTS = {
    tile_pattern(r"\."): "blue",
    tile_pattern("#"): "yellow",
    tile_pattern(r"\d(?= [.#*])") + r"|[<>^v]\w[<>^v]": "bold green",
    tile_pattern(r"\*") + f"|[A-DR@][{ARROWS}]": "bold magenta",
}


def sea_highlights(goals: str, dangers: str) -> dict[str, str]:
    """The colours of a board that has more signs than Sailing's. Each argument is a string of signs."""
    return HIGHLIGHTS | {tile_pattern(f"[{goals}]"): "bold green", tile_pattern(f"[{dangers}]"): "bold red"}


def way_ahead(ship: Ship, tiles: Array[int]) -> dict[tuple[int, int], str]:
    """Signs for the water that the ship's speed will carry it over, unless it turns."""
    signs, tile = {}, ship.tile
    for _ in range(ship.speed):
        tile += STEPS[ship.heading]
        if tiles[tile] != Tile.WATER:
            break
        signs[tuple(position(tile))] = "*"
    return signs


def _window(size: int, room: int, ship: int, goal: int, margin: int) -> slice:
    """Midway between the ship and its goal, as far as that keeps the ship well inside."""
    margin = min(margin, room // 2)
    start = min(max((ship + goal - room) // 2, ship + margin + 1 - room), ship - margin)
    start = max(min(start, size - room), 0)
    return slice(start, start + room)


def sea_window(lines: list[str], ship: Sequence[int], goal: Sequence[int], room: Room) -> list[str]:
    """The part of a board's lines that fits in `room`, around a ship and toward its goal.

    The board's true edges are ruled, and a goal out of sight is pointed at.

    Args:
        ship: Its column and row.
        goal: Likewise.
    """
    width = max(map(len, lines))
    ruled_sides, ruled_ends = width > room.width, len(lines) > room.height
    lines = [line.ljust(width) for line in lines]
    if ruled_ends:
        lines = ["=" * width, *lines, "=" * width]
    if ruled_sides:
        lines = [f"|{line}|" for line in lines]
    x, y = 2 * goal[0] + goal[1] % 2 + ruled_sides, goal[1] + ruled_ends
    across = _window(len(lines[0]), room.width, 2 * ship[0] + ruled_sides, x, 2 * _SEA_ROOM + 1)
    down = _window(len(lines), room.height, ship[1] + ruled_ends, y, _SEA_ROOM)
    window, sign = [line[across] for line in lines[down]], lines[y][x]
    x, y = x - across.start, y - down.start
    pointer = "^" if y < 0 else "v" if y >= len(window) else "<" if x < 0 else ">" * (x >= len(window[0]))
    if pointer:
        x, y = min(max(x - 1, 0), len(window[0]) - 3), min(max(y, 0), len(window) - 1)
        window[y] = f"{window[y][:x]}{pointer}{sign}{pointer}{window[y][x + 3 :]}"
    return window


def wind_rose(wind: dict[str, Any], config: WindConfig) -> str:
    """A line with next round's wind for each heading, which is what a turn made now decides."""
    return " ".join(
        f"{ARROWS[way]}{wind_multiplier(way, wind['forecast'], config)}" for way in range(DIRECTIONS)
    )


def helm_rules(crew: CrewConfig) -> list[str]:
    """The paragraphs of the rules page that explain how a ship sails."""
    return [
        "A round starts by adding sail times wind to the ship's inertia. That is its speed, and all of it "
        "must be sailed before the round can end. The end halves inertia. So sail and heading tell on the "
        "next round, and the arrows show next round's wind for each heading.",
        "",
        f"Crew points (CP) pay for the helm, between any two moves. A level of sail costs {crew.sail_price}. "
        f"A turn of 60 degrees costs {crew.turn_price}, and 1 more for each earlier turn of the round. "
        "Hitting anything stops the ship, and costs as much hull as it had speed.",
    ]


def _way_to(ship: Sequence[int], mark: Sequence[int]) -> str:
    east, south = mark[0] - ship[0], mark[1] - ship[1]
    parts = ((east, "east" if east > 0 else "west"), (south, "south" if south > 0 else "north"))
    return ", ".join(f"{abs(tiles)} {way}" for tiles, way in parts if tiles)


def _board(state: State, seat: int, shown: View) -> list[str]:
    ahead = way_ahead(state.racers[seat].ship, state.board.tiles) if shown["ships"][seat]["racing"] else {}
    return sea_lines(shown["board"], ahead | board_signs(shown))


def _panel(shown: View, seat: int, config: SailingConfig, keys: Menu) -> list[str]:
    ship, wind = shown["ships"][seat], shown["wind"]
    return [
        f"Heading {direction_name(ship['heading'])} {ARROWS[ship['heading']]}",
        f"Speed {ship['speed']}   Inertia {ship['inertia']}",
        f"Sail {bar(ship['sail'], MAX_SAIL)}   Hull {ship['hull']}",
        f"CP {ship['crew_points']}, +{config.crew.points_per_round} a round",
        "",
        f"Wind from the {direction_name(wind['direction'])}",
        "Next round, by heading:",
        wind_rose(wind, config.wind),
        "",
        *(option.line(_PANEL - 2) for option in keys.shown()),
    ]


def screen(state: State, seat: int, config: SailingConfig, keys: Menu, room: Room) -> list[str]:
    """The lines that a seat sees: the board around its ship, beside the ship's state and the keys."""
    shown = view(state, config)
    shown["endings"] = [Ending.name_of(ending) for ending in state.episode.endings]
    ship, marks = shown["ships"][seat], shown["marks"]
    mark = marks[min(ship["marks_passed"], len(marks) - 1)]
    aim = ship_status(shown, seat)
    if ship["racing"]:
        aim += f" of {len(marks)}: {_way_to(ship['position'], mark)}"
    water = Room(room.width - _PANEL - 3, room.height - 2)
    board = sea_window(_board(state, seat, shown), ship["position"], mark, water)
    rivals = [
        f"{ship_letter(other)}: " + re.sub("^(bound for|finished,) ", "", ship_status(shown, other))
        for other in range(config.seats)
        if other != seat
    ]
    return [
        heading(f"ROUND {shown['round']} of {shown['round_limit']} -- {aim}"),
        *beside((board, len(board[0]) + 3), (_panel(shown, seat, config, keys), 0)),
        "  ".join(
            [
                f"{ship_letter(seat)} you  * way ahead  # land",
                *(rivals or [f"1-{len(marks)} marks  = | edge"]),
            ]
        ),
    ]


def rules(state: State, seat: int, config: SailingConfig) -> list[str]:
    """The paragraphs of the rules page."""
    return [
        f"Pass the marks in order, each within {config.board.mark_radius} of its tile, in as few rounds as "
        f"you can. You have {config.race.round_limit}. "
        f"Each round gives back {config.crew.points_per_round} CP.",
        "",
        *helm_rules(config.crew),
    ]


def tell_seat(event: Event, state: State, seat: int, config: SailingConfig) -> str:
    """An event as a sentence for one seat, or "" for the start of another ship's round."""
    return "" if event.kind == Happening.ROUND_STARTED and event.who != seat else tell(event, state, config)


INTERFACE = Interface(
    menu=menu,
    screen=screen,
    tell=tell_seat,
    pages={"rules": rules, "map": lambda state, seat, config: _board(state, seat, view(state, config))},
    highlights=HIGHLIGHTS,
)
