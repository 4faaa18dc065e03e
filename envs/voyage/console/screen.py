"""What a person sees of a voyage. A raider sees only the sea, its own ship and the fight."""

from ...core import Event, Interface, Menu, Room, View
from ...core.hexgrid.hexes import hex_distance, position
from ...core.screens import WIDTH, beside, flowed, heading
from ...sailing.parts import (
    ARROWS,
    direction_name,
    helm_rules,
    sea_highlights,
    sea_lines,
    sea_window,
    way_ahead,
    wind_rose,
)
from ...sectors.kinds import CAPTAIN, Enemy, Good, Weapon
from ...sectors.parts import RUN_HIGHLIGHTS, crew_moods, run_rules, scene_lines, status_lines
from ..config import VoyageConfig
from ..kinds import RAIDER, Deed, Place
from ..render.text import SIGNS, clue_words, is_refused, port_words, refusal_words
from ..render.view import tell, tell_of_sea, view
from ..rules.legal import has_business
from ..rules.raid import hit_odds
from ..rules.rounds import regained
from ..rules.ships import hold_of, ship_of
from ..rules.waters import tile_of
from ..state import State
from .menu import arcs, menu

_PANEL = 37
_HALF = 18


def _board(state: State, seat: int, shown: View) -> list[str]:
    signs = way_ahead(ship_of(state, seat), state.board.tiles)
    for place, at in shown["sea"]["places"].items():
        if seat == CAPTAIN or has_business(state, seat, Place[place.upper()]):
            signs[tuple(at)] = SIGNS[place]
    for other, ship in enumerate(shown["ships"]):
        signs[tuple(ship["position"])] = ("@" if other == seat else "CR"[other]) + ARROWS[ship["heading"]]
    return sea_lines(shown["sea"]["board"], signs)


def _places(state: State, seat: int, keys: Menu) -> list[str]:
    """Each place's key, sign and distance. The course has a > before it."""
    orders, cells = state.sea.orders[seat], []
    for option in keys.shown("head_for"):
        place = Place[option.action.removeprefix("head_for_").upper()]
        name = place.name.lower()
        hunted = place == Place.HAZARD and state.run.encounter.hazard == Enemy.XENOMORPH
        label = "xenomorph" if hunted else name.partition("_")[0]
        sign = SIGNS.get(name, "CR"[1 - seat])
        away = hex_distance(ship_of(state, seat).tile, tile_of(state, seat, place))
        cells.append(
            f"{option.tag}{'>' if place == orders.course else ' '}{sign} {label} {away}".ljust(_HALF)
        )
    return [" ".join(cells[first : first + 2]) for first in range(0, len(cells), 2)]


def _duel(state: State, seat: int, config: VoyageConfig, keys: Menu) -> list[str]:
    if not state.raider.present:
        return []
    foe = ship_of(state, 1 - seat)
    name = Enemy.name_of(state.raider.enemy).capitalize() if seat == CAPTAIN else "Captain"
    return [
        f"{name}: hull {foe.hull}, shield {foe.shield:.0f}%",
        f"{hit_odds(state, seat, config):.0%} to hit. Rounds left: {state.raider.rounds_left}",
        *(option.line(_PANEL - 3) for option in keys.shown("fire_")),
    ]


def _panel(state: State, seat: int, shown: View, config: VoyageConfig, keys: Menu, height: int) -> list[str]:
    ship = shown["ships"][seat]
    helm = [option.line(_HALF) for option in keys.options[:6]]
    errands = [option.line().replace(":", "") for option in keys.shown("dock", "open_chart", "salvage")]
    blocks = [
        [
            f"Heading {direction_name(ship['heading'])} {ARROWS[ship['heading']]}   Sail {ship['sail']}",
            "Speed {speed}  Inertia {inertia}  CP {crew_points}, +{}".format(
                regained(state, seat, config), **ship
            ),
            f"Next round's wind: {wind_rose(shown['sea']['wind'], config.sailing.wind)}",
        ],
        [*beside((helm[::2], _HALF + 1), (helm[1::2], 0)), " ".join(errands)],
        _duel(state, seat, config, keys),
        _places(state, seat, keys),
    ]
    titled = [*blocks[:-1], ["Tiles away, and the course (>):", *blocks[-1]]]
    spaced_out = [line for block in titled if block for line in [*block, ""]][:-1]
    return spaced_out if len(spaced_out) <= height else [line for block in blocks for line in block]


def _sea(state: State, seat: int, shown: View, config: VoyageConfig, keys: Menu, room: Room) -> list[str]:
    ship, orders, sea = ship_of(state, seat), state.sea.orders[seat], shown["sea"]
    munitions = hold_of(state, seat).stock[Good.MUNITIONS]
    status = f"Hull {ship.hull}  Shield {ship.shield:.0f}%  Munitions {munitions}"
    title = "RAID"
    if seat == CAPTAIN:
        stores = (
            f"  Fuel {shown['hold']['fuel']}  Gruel {shown['hold']['gruel']}  Credits {shown['credits']:,}"
        )
        status = "  ".join([status + stores, *crew_moods(shown["crew"])[:1]])
        when = f"day {shown['day']} of {shown['days']}, round {sea['round']}/{sea['rounds_per_day']}"
        title = f"SEA: {shown['place']}, {when} -- {port_words(shown).removesuffix(', with pirates')}"
    water = Room(room.width - _PANEL - 2, room.height - 2)
    goal = position(tile_of(state, seat, orders.course))
    board = sea_window(_board(state, seat, shown), position(ship.tile), goal, water)
    panel = _panel(state, seat, shown, config, keys, water.height)
    return [status, heading(title)[:WIDTH], *beside((board, max(map(len, board)) + 2), (panel, 0))]


def _annotated(shown: View) -> View:
    """With the clues on the chart, and what kind of port each route has."""
    ports = {sector["number"]: sector["port"] for sector in shown["sectors"]}
    signs = {clue["sector"]: "$" for clue in shown["clues"]}
    for route in shown["routes"]:
        kind = ports[route["sector"]]["kind"]
        port = (
            (", city" if kind == "city" else "")
            if route["station"]
            else ""
            if kind == "none"
            else " friendly"
        )
        route["remark"] = port + (" $" if route["sector"] in signs else "")
    return shown | {"signs": signs}


def screen(state: State, seat: int, config: VoyageConfig, keys: Menu, room: Room) -> list[str]:
    """The lines that a seat sees: the sea, a port that refuses it, or one of Sectors' scenes."""
    shown = view(state, config)
    if config.raid.alone and not keys.options:
        tally = state.tally
        return [
            heading("THE ENCOUNTER IS OVER"),
            "",
            f"The raider did {tally.raider_damage} damage, took {tally.raider_loot:,} credits, "
            f"and lost {tally.raider_losses} hull.",
        ]
    if keys.options and shown["phase"] == "sea":
        return _sea(state, seat, shown, config, keys, room)
    status = status_lines(shown)
    status[-1] = flowed([status[-1], f" {port_words(shown)}", f" Clues {len(shown['clues'])}"])[0]
    if keys.options and is_refused(shown):
        gain = [f"Making amends adds {config.standing.amends:g}."] if keys["make_amends"].price else []
        options = [option.line() for option in keys.shown()]
        return [*status, heading(port_words(shown)), "", refusal_words(shown), *gain, "", *options]
    return [*status, *scene_lines(_annotated(shown), keys)]


def clues(state: State, seat: int, config: VoyageConfig) -> list[str]:
    """The paragraphs of the clues page: known finds, items aboard and standing."""
    if seat != CAPTAIN:
        return ["A raider holds no clues."]
    shown = view(state, config)
    standing = ", ".join(f"{name} {value:+g}" for name, value in shown["world"]["standing"].items())
    return [
        *([clue_words(clue) for clue in shown["clues"]] or ["You hold no clue. Ask around in a city."]),
        *(f"Aboard: {item}" for item in shown["items"]),
        "",
        f"Ports are friendly from standing {shown['friendly_at']:g} up. Yours: {standing}.",
    ]


def rules(state: State, seat: int, config: VoyageConfig) -> list[str]:
    """The paragraphs of the rules page, for the captain or the raider."""
    guns = "; ".join(
        f"{name} {config.guns.fitted[weapon].reach} tiles {arcs(weapon, config)}"
        for weapon, name in enumerate(Weapon.names())
    )
    at_sea = [
        *helm_rules(config.sailing.crew),
        "",
        f"A ship fires up to {config.guns.shots} shots a round: {guns}.",
    ]
    if seat == RAIDER:
        return ["Score by damage and loot, less your own losses. A hit from alongside plunders.", "", *at_sea]
    places = (
        f"Each sector is a sea, where {config.sailing.rounds_per_day} rounds use up a day. Stop beside the "
        "station (S) to dock, or a wreck (W) or treasure (T) to salvage, with speed 0 and inertia "
        f"{config.sailing.docking_inertia} or less. Pass beside a boon (B) to meet it, and keep away from "
        "the hazard (!). Beside the jump point (J), open the chart. Cities sell clues to finds. The g keys "
        "set the course (>) that hint and auto steer for."
    )
    return [places, "", *at_sea, "", *run_rules(config)]


def tell_seat(event: Event, state: State, seat: int, config: VoyageConfig) -> str:
    """An event as a sentence for one seat, or "". The raider is told only of the fight."""
    if seat == CAPTAIN:
        return tell(event, state, config)
    if event.kind == Deed.PLUNDERED:
        return f"Your boarders take {event.amount:,.0f} credits."
    return tell_of_sea(event, seat) if event.kind in (Deed.SHOT, Deed.RAN_AGROUND) else ""


INTERFACE = Interface(
    menu=menu,
    screen=screen,
    tell=tell_seat,
    pages={"rules": rules, "clues": clues},
    highlights=sea_highlights(goals="JSBWT", dangers="!") | RUN_HIGHLIGHTS,
)
