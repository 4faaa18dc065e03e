"""The `ansi` screen."""

from typing import Any

from ...core import View
from ..state import MAX_CREW_POINTS, MAX_HULL, MAX_SAIL, MAX_SPEED, MAX_TURNS
from .view import direction_name, ship_letter

ARROWS = "→↗↖←↙↘"
BARS = (
    ("sail", "Sail", MAX_SAIL),
    ("turn_left", "Turns left", MAX_TURNS),
    ("turn_right", "Turns right", MAX_TURNS),
    ("crew_points", "Crew points", MAX_CREW_POINTS),
    ("hull", "Hull", MAX_HULL),
    ("speed", "Speed", MAX_SPEED),
    ("inertia", "Inertia", MAX_SPEED),
)


def wind_sentence(wind: dict[str, Any]) -> str:
    """Where the wind blows from, and where it will next round."""
    later = "holding" if wind["forecast"] == wind["direction"] else f"next {direction_name(wind['forecast'])}"
    return f"Wind from the {direction_name(wind['direction'])}, {later}"


def sea_lines(rows: list[str], signs: dict[tuple[int, int], str]) -> list[str]:
    """A board's rows at two characters a tile, with `signs`, by column and row, laid over it."""
    return [
        (
            " " * (row % 2)
            + "".join(signs.get((column, row), tile).ljust(2) for column, tile in enumerate(line))
        ).rstrip()
        for row, line in enumerate(rows)
    ]


def ship_status(view: View, seat: int) -> str:
    """A few words on how a seat's race stands, such as "bound for mark 2"."""
    ship, ending = view["ships"][seat], view["endings"][seat]
    if ship["racing"]:
        return f"bound for mark {ship['marks_passed'] + 1}"
    if ship["place"] and len(view["ships"]) > 1:
        return f"finished, place {ship['place']}"
    return "over the line" if ending == "playing" else ending.replace("_", " ")


def board_signs(view: View) -> dict[tuple[int, int], str]:
    """The signs of the marks and the racing ships, by column and row."""
    signs = {(column, row): str(number) for number, (column, row) in enumerate(view["marks"], 1)}
    for seat, ship in enumerate(view["ships"]):
        if ship["racing"]:
            signs[tuple(ship["position"])] = ship_letter(seat) + ARROWS[ship["heading"]]
    return signs


def text(view: View) -> str:
    """The `ansi` frame of a view."""
    lines = []
    for seat, ship in enumerate(view["ships"]):
        turn = "*" if seat == view["on_turn"] and ship["racing"] else " "
        last = f", last action {view['last_actions'][seat]}" if view["last_actions"][seat] else ""
        heading = direction_name(ship["heading"])
        lines += [
            f"{turn}Ship {ship_letter(seat)} heading {heading}, {ship_status(view, seat)}{last}",
            "  sail {sail}  turns L{turn_left} R{turn_right}  CP {crew_points}  hull {hull}  speed {speed}  "
            "inertia {inertia}".format(**ship),
        ]
    blowing = ARROWS[(view["wind"]["direction"] + 3) % len(ARROWS)]
    title = f"Round {view['round']} of {view['round_limit']}.  {wind_sentence(view['wind'])} {blowing}"
    return "\n".join([title, *sea_lines(view["board"], board_signs(view)), *lines, *view["log"]]) + "\n"
