"""The `ansi` screens: one for each phase, within 80 columns and 24 lines."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...core import View
from ...core.screens import WIDTH, bar, beside, heading, spaced
from ..kinds import MAX_HULL, MAX_LEVEL, SIDE, Phase
from .names import IMAGE_SIDE

BODY_LINES, LOG_LINES = 14, 4
_MAP_WIDTH, _MAP_HEIGHT = 25, 11
CARD_WIDTH = 26
COUNTERS: dict[int, str] = {Phase.MARKET: "market", Phase.ARCHEOTECH: "archeotech", Phase.CREW: "crew"}
_MARKS = {"miss": "x", "near": "~", "hit": "*", "untried": "."}
BUFFS = {
    "gunner": "+{:.0%} damage",
    "engineer": "+{:.2g} power a day",
    "navigator": "+{:.2g} drive range",
    "quartermaster": "-{:.0%} spread",
    "chaplain": "+{:.2g} sanity a day",
    "scout": "+{:.0%} to gambles",
}
UPGRADES = {
    "plasma": "more damage",
    "beam": "more damage",
    "explosive": "more damage",
    "shield": "absorbs more",
    "drive": "longer range",
    "reactor": "more power",
    "hold": "more room",
    "scanner": "sees ahead",
    "salvage_rig": "richer finds",
    "ward": "softer hazards",
}


def crew_moods(crew: dict[str, Any]) -> list[str]:
    """Those of "hungry", "sulking" and "deluded" that a crew's view shows."""
    moods = {"hungry": crew["hungry_days"], "sulking": crew["sulking"], "deluded": crew["deluded"]}
    return [mood for mood, holds in moods.items() if holds]


def status_lines(view: View) -> list[str]:
    """The four lines at the top of each screen: the run, the ship, the hold and the crew."""
    ship, crew, hold = view["ship"], view["crew"], view["hold"]
    stock = "  ".join(f"{units} {good}" for good, units in hold.items())
    heads = sum(member is not None for member in crew["berths"].values())
    moods = f" ({', '.join(crew_moods(crew))})" if crew_moods(crew) else ""
    return [
        f"{view['place']}, day {view['day']} of {view['days']}   Credits {view['credits']:,}   "
        f"Net worth {view['worth']:,} of {view['target']:,}",
        f"Hull {bar(ship['hull'], MAX_HULL)}   Shield {ship['shield']:.0f}%   "
        f"Reactor {ship['charge']:.1f} of {ship['reactor']:.0f}, +{ship['recharge']:.1f} a day",
        f"Hold {sum(hold.values())} of {view['capacity']}: {stock}   Relics {sum(map(bool, view['vault']))}",
        f"Crew {heads}   Morale {int(crew['morale'])}   Sanity {int(crew['sanity'])}{moods}",
    ]


def map_lines(view: View, marked: Mapping[int, str]) -> list[str]:
    """A map of the charted sectors, stretched to fill a box. `marked` gives some of them a sign."""
    routes = {route["sector"]: str(number) for number, route in enumerate(view["routes"], 1)}
    signs = {**marked, **routes, view["here"]: "@"}
    xs, ys = zip(*(sector["position"] for sector in view["sectors"]), strict=True)
    grid = [[" "] * _MAP_WIDTH for _ in range(_MAP_HEIGHT)]
    across = (_MAP_WIDTH - 1) / max(max(xs) - min(xs), _MAP_WIDTH)
    down = (_MAP_HEIGHT - 1) / max(max(ys) - min(ys), 2 * _MAP_HEIGHT)
    for sector in sorted(view["sectors"], key=lambda sector: sector["number"] in signs):
        x, y = sector["position"]
        sign = signs.get(sector["number"], "o" if sector["station"] else ".")
        grid[round((y - min(ys)) * down)][round((x - min(xs)) * across)] = sign
    return ["".join(row) for row in grid]


def outlook(route: dict[str, Any], what: str) -> str:
    """A route's "hazard" or "boon" in words: its name if it was scanned, and otherwise its odds."""
    odds = route[f"{what}_odds"]
    return spaced(route[what]) if route[what] else f"{odds:.0%} {what}" if odds else f"no {what}"


def station_words(route: dict[str, Any]) -> tuple[str, str]:
    """Words for the station at a route's end, and for the relics that it wants."""
    if not route["station"]:
        return "none", ""
    return f"{route['world']}, spice {route['spice']:.0f}", f", wants {route['desires']}"


def chart_screen(view: View) -> list[str]:
    """The lines of the chart: the map beside the routes."""
    table = ["jump   to        fuel  field  station"]
    for number, route in enumerate(view["routes"], 1):
        port, wants = station_words(route)
        short = "!" if route["fuel"] > view["hold"]["fuel"] else " "
        cost = f"{route['fuel']:>3}{short} {int(100 * route['field']):>4}%"
        table += [
            f"jump_{number} {route['name']:<10.10}{cost}  {port}",
            f"       {outlook(route, 'hazard')}, {outlook(route, 'boon')}{wants}",
        ]
    key = ["", "@ you  o station  . none"]
    doubt = " (readings may be false)" if view["crew"]["deluded"] else ""
    dry = (
        " (! marks too little fuel)"
        if any(route["fuel"] > view["hold"]["fuel"] for route in view["routes"])
        else ""
    )
    return [
        heading(f"CHART{doubt}{dry}"),
        *beside(([*map_lines(view, {}), *key], _MAP_WIDTH + 3), (table, 0)),
    ]


def counter_heading(view: View) -> str:
    """A station's heading, with the counter in hand in capitals."""
    station = view["station"]
    tabs = " > ".join(name.upper() if name == view["phase"] else name for name in COUNTERS.values())
    return heading(f"{tabs} -- {station['world']} world, {station['actions_left']} actions left")


def deal_words(units: int, credits: int) -> str:
    """A trade in words, such as "8 for 200", or a dash if none can be made."""
    return f"{units} for {credits:,}" if units else "-"


def spice_nearby(view: View) -> str:
    """A line with the likely price of spice at each route's station."""
    nearby = ", ".join(
        f"{route['name']} {route['spice']:.0f}" for route in view["routes"] if route["station"]
    )
    return textwrap.shorten(f"Spice nearby: {nearby or 'no station'}", WIDTH, placeholder=" ...")


def market_screen(view: View) -> list[str]:
    """The lines of the market and the shipyard."""
    station, levels = view["station"], view["ship"]["levels"]
    lines = [
        counter_heading(view),
        f"{'':<11}{'aboard':>6}{'price':>8}{'list':>9}{'buy':>15}{'sell':>15}",
    ]
    for name, good in station["goods"].items():
        prices = f"{good['price']:>8.1f}{good['list_price']:>9.0f}"
        lines += [
            f"{name:<11}{view['hold'][name]:>6}{prices}{deal_words(*good['buy']):>15}{deal_words(*good['sell']):>15}"
        ]
    parts = [
        f"{name:<12}{levels[name]}{'-' if price is None else price:>7}  {UPGRADES[name]}"
        for name, price in station["upgrades"].items()
    ]
    half, title = len(parts) // 2, f"{'upgrade':<8}level   next"
    mended, cost = station["repair"]
    return [
        *lines,
        spice_nearby(view),
        f"repair: {mended} hull for {cost:,}" if mended else "The hull needs no repair.",
        *beside(([title, *parts[:half]], 39), ([title, *parts[half:]], 0)),
    ]


def relic_card(relic: dict[str, Any] | None, action: str, price: int) -> list[str]:
    """A relic's image and facts, under the action that buys or sells it."""
    if relic is None:
        return [f"{action}: nothing", *[""] * IMAGE_SIDE]
    facts = [
        relic["name"],
        f"{relic['buff']} +{relic['strength']}",
        f"cursed: {relic['curse']}" if relic["curse"] else "no curse",
        ", ".join(relic["traits"]),
        f"list price {relic['value']:,}",
    ]
    return [f"{action} for {price:,}", *beside((relic["image"], IMAGE_SIDE + 2), (facts, 0))]


def taste_lines(view: View) -> list[str]:
    """The traits that this station desires and scorns, and those desired nearby."""
    station = view["station"]
    wanted = (
        ", ".join(sorted({route["desires"] for route in view["routes"] if route["station"]})) or "nothing"
    )
    tastes = [
        f"Desired here: {station['desires']}",
        f"Scorned here: {station['scorns']}",
        "",
        "Desired nearby:",
    ]
    return tastes + textwrap.wrap(wanted, CARD_WIDTH)


def archeotech_screen(view: View) -> list[str]:
    """The lines of the dealer's counter: its offers, then the vault."""
    station = view["station"]
    offers = [
        relic_card(offer, f"buy_relic_{number}", offer["price"] if offer else 0)
        for number, offer in enumerate(station["offers"], 1)
    ]
    vault = [
        relic_card(relic, f"sell_relic_{number}", bid)
        for number, (relic, bid) in enumerate(zip(view["vault"], station["bids"], strict=True), 1)
    ]
    return [
        counter_heading(view),
        *beside(*((card, CARD_WIDTH) for card in [*offers, taste_lines(view)])),
        heading("your vault: buffs and curses work while a piece is held"),
        *beside(*((card, CARD_WIDTH) for card in vault)),
    ]


def member_words(member: dict[str, Any] | None) -> str:
    """A crew member's name with a star for each level of skill, or a dash for nobody."""
    return f"{member['name']:<12}{'*' * member['skill']}" if member else "-"


def crew_screen(view: View) -> list[str]:
    """The lines of the hiring hall."""
    station, crew = view["station"], view["crew"]
    lines = [counter_heading(view), f"{'role':<14}{'each * gives':<19}{'aboard':<16}{'train':>5}  hire"]
    for role, member in crew["berths"].items():
        candidate, effect = station["candidates"][role], BUFFS[role].format(crew["per_point"][role])
        training = f"{station['training_price']:,}" if member and member["skill"] < MAX_LEVEL else "-"
        hiring = f"{member_words(candidate):<16}{candidate['price']:>6,}" if candidate else "-"
        lines += [f"{role:<14}{effect:<19}{member_words(member):<16}{training:>5}  {hiring}"]
    morale, sanity = station["leave_gives"]
    leave = "The crew has had its shore leave."
    if station["shore_leave"] is not None:
        leave = f"shore_leave: +{morale:g} morale and +{sanity:g} sanity for {station['shore_leave']:,}"
    buffs = ", ".join(f"{role} {points}" for role, points in view["ship"]["buffs"].items() if points)
    return [*lines, "", leave, "", *textwrap.wrap(f"Buffs with relics: {buffs or 'none'}", WIDTH)]


def stakes_words(stakes: dict[str, float]) -> str:
    """Stakes as a designer would write them, such as "+120 credits, -2 hull"."""
    amounts = {name: round(amount, 0 if abs(amount) >= 10 else 1) for name, amount in stakes.items()}
    words = (
        f"{amount:+g} {'day' if (name, amount) == ('days', -1) else name}" for name, amount in amounts.items()
    )
    return ", ".join(words) or "nothing"


def choice_words(choice: dict[str, Any]) -> str:
    """A choice's sure stakes and its gamble, in words."""
    sure, good = stakes_words(choice["sure"]), stakes_words(choice["good"])
    if choice["odds"] < 1:
        gamble = f"{choice['odds']:.0%} {good}; else {stakes_words(choice['bad'])}"
    else:
        gamble = good if choice["good"] else ""
    return f"{sure}, then {gamble}" if choice["sure"] and gamble else gamble or sure


def event_screen(view: View) -> list[str]:
    """The lines of a hazard or a boon, with its choices."""
    event = view["event"]
    lines = [heading(f"{event['kind'].upper()}: {spaced(event['name'])}"), "", event["words"], ""]
    for place, choice in enumerate(event["choices"]):
        action, barred = (
            f"choose_{place}" if place else "decline",
            "" if choice["affordable"] else " (cannot pay)",
        )
        stakes = textwrap.wrap(choice_words(choice), WIDTH - 12, max_lines=2)
        lines += [f"{action:<10}{choice['label']}{barred}", *(f"{'':<12}{line}" for line in stakes), ""][:3]
    return lines


def grid_lines(combat: dict[str, Any]) -> list[str]:
    """The combat grid, with what is known of each cell."""
    signs = [
        "?" if maybe else _MARKS[mark]
        for maybe, mark in zip(combat["possible"], combat["marks"], strict=True)
    ]
    border, lines = "  " + "+---" * SIDE + "+", ["    " + "   ".join("abcd"[:SIDE])]
    for row in range(SIDE):
        lines += [border, f"{row + 1} | {' | '.join(signs[row * SIDE : (row + 1) * SIDE])} |"]
    return [*lines, border]


def foe_lines(foe: dict[str, Any]) -> list[str]:
    """A foe's condition, and a table of what each weapon would do to it."""
    terror = f" and {foe['terror']:g} sanity" if foe["terror"] else ""
    lines = [
        f"Its hull {bar(foe['hull'], foe['full_hull'])}   Its shield {foe['shield']:.0f}%",
        f"{foe['aim']:.0%} of its shots hit, for {foe['threat']:.1f} hull{terror}.",
        "",
        f"{'a hit takes':<12}{'hull':>5}{'shield':>8}{'munitions':>11}",
    ]
    for name, weapon in foe["weapons"].items():
        splash = f"  {weapon['splash']:.0%} when near" if weapon["splash"] else ""
        lines += [
            f"{name:<12}{weapon['hull']:>5.1f}{weapon['shield']:>7.0f}%{weapon['munitions']:>11}{splash}"
        ]
    return lines


def combat_screen(view: View) -> list[str]:
    """The lines of a fight on the grid."""
    combat = view["combat"]
    advice = ["", f"flee: {combat['escape']:.0%} to get away, giving up this sector's boon"]
    return [
        heading(f"COMBAT: {combat['enemy']}"),
        *beside((grid_lines(combat), 24), (["", *foe_lines(combat), *advice], 0)),
        "",
        "? it may be here   ~ near   x miss   * last hit, after which it shifts a cell",
        "Name a weapon and a cell, as in plasma_b2. Near is any of the 8 cells around.",
    ]


def ending_screen(view: View) -> list[str]:
    """The lines that say how the run ended and what it scored."""
    lost = 1 - view["score"] * view["target"] / view["worth"] if view["worth"] > 0 else 1.0
    forfeit = f"A bad end forfeits {'most' if lost > 0.5 else f'{abs(lost):.0%}'} of it."
    kept = "You keep all of it." if view["ending"] == "retired" else forfeit
    return [
        heading(spaced(view["ending"]).upper()),
        "",
        f"Your net worth is {view['worth']:,}, and the target was {view['target']:,}. {kept}",
        f"Score {view['score']:.2f}",
    ]


SCREENS: dict[str, Callable[[View], list[str]]] = {
    "chart": chart_screen,
    "market": market_screen,
    "archeotech": archeotech_screen,
    "crew": crew_screen,
    "event": event_screen,
    "combat": combat_screen,
}


def log_lines(log: list[str]) -> list[str]:
    """The latest sentences of the log that fit, run together."""
    fitting: list[str] = []
    for first in reversed(range(len(log))):
        lines = textwrap.wrap(" ".join(log[first:]), WIDTH)
        if len(lines) > LOG_LINES:
            break
        fitting = lines
    return fitting


def scene_text(view: View) -> list[str]:
    """The lines of the scene in hand, or of the ending."""
    return SCREENS[view["phase"]](view) if view["ending"] == "playing" else ending_screen(view)


def text_page(view: View, scene: Sequence[str], notes: Sequence[str] = ()) -> str:
    """A whole screen: the status, the lines of a scene, and under a rule any notes and the latest events."""
    lines = [*status_lines(view), *scene, "-" * WIDTH, *notes, *log_lines(view["log"])]
    return "".join(f"{line.rstrip()}\n" for line in lines)


def text(view: View) -> str:
    """The `ansi` frame of a view."""
    scene = scene_text(view)
    return text_page(view, scene + [""] * (BODY_LINES - len(scene)))
