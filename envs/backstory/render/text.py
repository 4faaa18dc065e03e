"""The `ansi` screen."""

from ...core import View
from ..history.names import capital

_LEGEND = (
    "Owner (0-7 faction, a-p pirates), then: # land  C city  D dock  ^ ship  x wreck  $ treasure  && monster"
)
SIDE_NAMES = ("", "attacker", "defender")
PLEAS = {"aid": "aid", "trade": "trade", "battle_aid": "help in battle", "truce": "a truce"}


def headline(view: View) -> str:
    """Whether the world is at war, as "Peace" or as "War 2, since turn 61"."""
    war = view["war"]
    return f"War {war['number']}, since turn {war['since']}" if war else "Peace"


def faction_status(view: View, seat: int) -> str:
    """A faction's ending, or while it plays, its side in the war and whether it is feared."""
    faction, ending = view["factions"][seat], view["endings"][seat]
    if ending != "playing":
        return ending
    return ", ".join(filter(None, [SIDE_NAMES[faction["side"]], "feared" if faction["too_big"] else ""]))


def _map_lines(view: View) -> list[str]:
    """The map, at two characters a tile. A ship shows its own owner, and anything else the tile's."""
    cells = [
        [owner + ("#" if tile == "#" else " ") for owner, tile in zip(owners, land, strict=True)]
        for owners, land in zip(view["owners"], view["land"], strict=True)
    ]
    marks = [(at, "x") for at in view["wrecks"]] + [(at, "$") for at in view["treasures"]]
    for (column, row), sign in marks + [
        (port["position"], port["kind"][0].upper()) for port in view["ports"]
    ]:
        cells[row][column] = view["owners"][row][column] + sign
    for ship in view["ships"]:
        column, row = ship["position"]
        cells[row][column] = "&&" if ship["owner"] == "monster" else ship["owner"] + "^"
    return ["".join(row).rstrip() for row in cells]


def _faction_lines(view: View) -> list[str]:
    seats = range(len(view["factions"]))
    lines = [f"{'':12}share  res ships docks cities tiles " + "".join(f"{f'to {seat}':>6}" for seat in seats)]
    for seat, faction in enumerate(view["factions"]):
        numbers = "{sign} {name:10}{share:5.0%}{resources:5.0f}{ships:6}{docks:6}{cities:7}{tiles:6} ".format(
            **faction
        )
        values = "".join(
            f"{'':6}" if other == seat else f"{view['relations'][seat][other]:+6.1f}" for other in seats
        )
        notes = filter(None, [faction_status(view, seat), view["last_actions"][seat]])
        lines.append(f"{numbers}{values}  {', '.join(notes)}".rstrip())
    for band in view["pirates"]:
        side = f", {SIDE_NAMES[band['side']]}" if band["side"] else ""
        lines.append(
            f"{band['sign']} {capital(band['name'])}: ships {band['ships']}, tiles {band['tiles']}{side}"
        )
    for faction in view["factions"]:
        if request := faction["request"]:
            asker = view["factions"][request["by"]]["name"]
            lines.append(f"{faction['name']} must answer {asker}, which asks for {PLEAS[request['for']]}.")
    return lines


def text(view: View) -> str:
    """Write a view as the `ansi` screen: the map, the table of factions, and the latest events."""
    title = (
        f"{capital(view['sea'])}, turn {view['turn']} of {view['turns']}: {view['phase']}.  {headline(view)}."
    )
    return "\n".join([title, *_map_lines(view), _LEGEND, *_faction_lines(view), *view["log"]]) + "\n"
