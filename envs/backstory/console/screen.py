"""What a faction's leader sees: a small map, its own affairs, and each rival with the keys toward it."""

import textwrap
from collections import Counter

import numpy as np

from ...core import Event, Interface, Menu, Room, View, playing
from ...core.screens import WIDTH, beside, heading
from ..config import BackstoryConfig
from ..happenings import Happening
from ..history.names import capital, counted
from ..render.telling import tell
from ..render.text import PLEAS, headline
from ..render.view import view
from ..rules.powers import allies, at_war, enemies, fleet_limit, income, rival_of
from ..rules.relations import bond, frozen
from ..state import Ending, State
from .menu import APPROACHES, menu

_PANEL = 44
_COLUMNS = ("aid", "trade", "envoy", "invade", "attack")
_ANSWERED = {
    "aid": (Happening.AID_GIVEN, Happening.AID_DENIED),
    "trade": (Happening.TRADE_ROUTE_STARTED, Happening.TRADE_ROUTE_DENIED),
    "battle_aid": (Happening.BATTLE_AID_GIVEN, Happening.BATTLE_AID_DENIED),
}
# Told even when the seat has no part in them.
_WORLD_NEWS = {
    Happening.BUILDING_TAKEN,
    Happening.WAR_STARTED,
    Happening.WAR_JOINED,
    Happening.WAR_LEFT,
    Happening.WAR_ENDED,
    Happening.MONSTER_APPEARED,
    Happening.PIRATES_ROSE,
    Happening.PIRATES_ROUTED,
    Happening.FACTION_FELL,
    Happening.HISTORY_ENDED,
}


def _small_map(shown: View, seat: int, room: Room) -> list[str]:
    """The map shrunk to fit `room`.

    Each character is a block of tiles: the seat's if it has any there, or else its main owner's.
    """
    owners, land = (np.array([list(row) for row in shown[part]]) for part in ("owners", "land"))
    lines = []
    for rows in np.array_split(np.arange(len(land)), min(room.height, len(land))):
        line = ""
        for columns in np.array_split(
            np.arange(land.shape[1]), min(room.width, 3 * room.height, land.shape[1])
        ):
            block = np.ix_(rows, columns)
            held = Counter(owners[block][owners[block] != "."].tolist())
            wild = "#" if (land[block] == "#").mean() > 1 / 3 else "."
            line += "@" if str(seat) in held else held.most_common(1)[0][0] if held else wild
        lines.append(line)
    return lines


def _request(state: State, shown: View, seat: int, config: BackstoryConfig, keys: Menu) -> list[str]:
    """The lines for the request to be answered, with what each answer does to the relationship."""
    request = shown["factions"][seat]["request"]
    words = f"{shown['factions'][request['by']]['name']} asks for {PLEAS[request['for']]}."
    lines = [option.line() for option in keys.shown()]
    if request["for"] in _ANSWERED and not frozen(state, seat, request["by"]):
        changes = (config.relations.changes.by_kind[kind] for kind in _ANSWERED[request["for"]])
        lines = [f"{line}, relationship {change:+g}" for line, change in zip(lines, changes, strict=True)]
    return ["", *textwrap.wrap(words, _PANEL), *lines]


def _affairs(state: State, shown: View, seat: int, config: BackstoryConfig, keys: Menu) -> list[str]:
    """The panel beside the map: the faction's holdings, and its own orders or the request before it."""
    faction = state.powers[seat]
    lines = [
        f"Resources {int(faction.resources)}, {income(faction, config.economy):+.1f} a turn before trade",
        f"Ships {faction.ships} of {fleet_limit(faction, config)}  Docks {faction.docks}  "
        f"Cities {faction.cities}  Sites {faction.free_sites}",
    ]
    if not keys.options:
        return lines
    if state.answering:
        return lines + _request(state, shown, seat, config, keys)
    orders = [keys[name].line(_PANEL - 8) for name in ("build_ship", "place_dock", "found_city", "retreat")]
    return [*lines, f"{keys['wait'].line()}  {keys['offer_truce'].line()}", *orders]


def _standing(state: State, seat: int, other: int) -> str:
    """A word or two on a faction as the seat sees it, such as "enemy", "trade" or "big"."""
    if state.episode.endings[other] == Ending.FALLEN:
        return "fallen"
    if other == seat:
        war = "at war" if at_war(state, seat) else ""
    else:
        war = "enemy" if enemies(state, seat, other) else "ally" if allies(state, seat, other) else ""
        war = war or (
            "at war" if at_war(state, other) else "trade" if bond(state, seat, other).trading else ""
        )
    return " ".join(filter(None, [war, "big" if state.powers[other].too_big else ""]))


def _factions(state: State, shown: View, seat: int, config: BackstoryConfig, keys: Menu) -> list[str]:
    """The table of factions, with the keys toward each rival.

    A rival's resources are left out, since no agent observes them.
    """
    ordering = bool(keys.shown("ask_aid"))
    heads = "".join(f"{head:<7}" for head in _COLUMNS) if ordering else ""
    lines = [f"{'':<13}{'share':>5}{'ships':>6}{'relation':>9}{'':<12}{heads}"]
    for index in range(-1, config.seats - 1):
        other = rival_of(seat, index, config.seats)
        faction, relation = shown["factions"][other], f"{shown['relations'][seat][other]:+.1f}"
        line = (
            f"{'@' if other == seat else other} {faction['name']:<11.11}"
            f"{faction['share']:>5.0%}{faction['ships']:>6}"
            f"{'you' if other == seat else relation:>9} {_standing(state, seat, other):<11}"
        )
        if ordering and other == seat:  # Its own row has no keys, so it has their prices.
            prices = (keys[f"{approach}_0"].price.get("resources") for approach in APPROACHES)
            line += "".join(f"{f'for {price:g}' if price else 'free':<7}" for price in prices)
        elif ordering and playing(state.episode, other):
            line += "".join(f"{keys[f'{approach}_{index}'].tag:<7}" for approach in APPROACHES)
        lines.append(line)
    return lines


def screen(state: State, seat: int, config: BackstoryConfig, keys: Menu, room: Room) -> list[str]:
    """The lines of a faction's main screen, made to fit `room`. `keys` is its menu for this step."""
    shown = view(state, config)
    factions = _factions(state, shown, seat, config, keys)
    chart = _small_map(
        shown, seat, Room(max(room.width, WIDTH) - _PANEL - 2, max(room.height - len(factions) - 2, 4))
    )
    affairs = _affairs(state, shown, seat, config, keys)
    title = (
        f"{shown['factions'][seat]['name']}, TURN {shown['turn']} of {shown['turns']} -- {headline(shown)}"
    )
    return [
        heading(title),
        *beside(([*chart, "@ you  # land  a-p pirates"], max(len(chart[0]), 26) + 2), (affairs, 0)),
        *factions,
    ]


def whole_map(state: State, seat: int, config: BackstoryConfig) -> list[str]:
    """The lines of the `map` page: every tile as one character, beside a legend."""
    shown = view(state, config)
    cells = [
        ["#" if tile == "#" else owner for owner, tile in zip(owners, land, strict=True)]
        for owners, land in zip(shown["owners"], shown["land"], strict=True)
    ]
    signs = [(port["position"], port["kind"][0].upper()) for port in shown["ports"]]
    signs += [(ship["position"], "&" if ship["owner"] == "monster" else "^") for ship in shown["ships"]]
    for (column, row), sign in signs:
        cells[row][column] = sign
    powers = [f"{power['sign']} {capital(power['name'])}" for power in shown["factions"] + shown["pirates"]]
    legend = ["# land  . open sea", "C city  D dock", "^ ship  & monster", "", "The waters of", *powers]
    return beside((["".join(row) for row in cells], len(cells[0]) + 2), (legend, 0))


def rules(state: State, seat: int, config: BackstoryConfig) -> list[str]:
    """The paragraphs of the `rules` page, with the numbers of the config that is being played."""
    strength, dealings = config.strength, config.dealings
    return [
        f"Have the largest share of all strength after {counted(config.turns, 'turn')}. A ship counts "
        f"{strength.ship:g}, a dock {strength.dock:g}, a city {strength.city:g} "
        f"and a tile {strength.tile:g}.",
        "",
        "All factions give one order at once, and then answer any requests. Ships steer themselves: they "
        "explore and claim tiles, fish, trade and fight. New tiles bring sites for docks and cities, and "
        "docks raise the fleet's limit. An order that another's has made impossible costs nothing.",
        "",
        f"A trade route pays both partners {dealings.trip_income:g} a trip. Aid, trade and envoys raise a "
        f"relationship. Refusals and attacks lower it, and so does growing too big. "
        f"At {config.relations.war_at:g} "
        f"war breaks out, and friends from {config.relations.friendly_at:g} up join in.",
        "",
        "Most turns are spent saving. w*20 waits for twenty, or until somebody asks you something.",
    ]


def tell_seat(event: Event, state: State, seat: int, config: BackstoryConfig) -> str:
    """An event's sentence if the faction took part in it or it is world news, or else ""."""
    return tell(event, state, config) if seat in (event.who, event.whom) or event.kind in _WORLD_NEWS else ""


INTERFACE = Interface(
    menu=menu,
    screen=screen,
    tell=tell_seat,
    pages={"rules": rules, "map": whole_map},
    highlights={r"\.{2,}": "blue", "#+": "yellow", "@+": "bold magenta", r"\benemy\b|War \d+": "bold red"},
)
