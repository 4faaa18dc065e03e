"""What a person sees of a run: the `ansi` screens' parts, with a key and a price beside each thing."""

import textwrap
from collections.abc import Callable

from ...core import Interface, Menu, Option, Room, View
from ...core.screens import WIDTH, beside, flowed, heading, spaced
from ..config import Rules
from ..kinds import Weapon
from ..render.names import IMAGE_SIDE
from ..render.telling import tell
from ..render.text import (
    BUFFS,
    CARD_WIDTH,
    UPGRADES,
    choice_words,
    counter_heading,
    ending_screen,
    foe_lines,
    grid_lines,
    map_lines,
    member_words,
    outlook,
    relic_card,
    spice_nearby,
    station_words,
    status_lines,
    taste_lines,
)
from ..render.view import Plain, view
from ..state import State
from .menu import menu

_MAP_COLUMN = 27
RUN_HIGHLIGHTS = {
    r"(?<=\| )\?(?= \|)": "bold yellow",
    r"(?<=\| )\*(?= \|)|cursed: \w+": "bold red",
    "@": "bold magenta",
}


def _credits(option: Option) -> str:
    return f"{abs(option.price['credits']):,}" if option.price else "-"


def _leaving(keys: Menu) -> list[str]:
    """The keys that no counter's table shows."""
    tabled = keys.shown("buy_", "sell_", "upgrade_", "repair", "hire_", "train_", "shore_leave")
    return flowed(option.line() for option in keys.shown() if option not in tabled)


def _market(shown: View, keys: Menu) -> list[str]:
    lines = [counter_heading(shown), f"{'':<10}{'aboard':>6}{'price':>8}{'list':>6}    {'buy':<22}sell"]
    for name, good in shown["station"]["goods"].items():
        deals = ""
        for side in ("buy", "sell"):
            option = keys[f"{side}_{name}"]
            terms = f"{good[side][0]} for {_credits(option)}" if option.price else "-"
            deals += f"{option.tag} {terms}".ljust(22)
        lines.append(
            f"{name:<10}{shown['hold'][name]:>6}{good['price']:>8.1f}{good['list_price']:>6.0f}    {deals}"
        )
    parts = []
    for name, level in shown["ship"]["levels"].items():
        option = keys[f"upgrade_{name}"]
        parts.append(f"{option.tag:<6}{spaced(name):<12}{level}{_credits(option):>6} {UPGRADES[name]}")
    half = len(parts) // 2
    return [
        *lines,
        spice_nearby(shown),
        f"{'Shipyard':<14}level  next".ljust(39) + keys["repair"].line(),
        *beside((parts[:half], 39), (parts[half:], 0)),
        *_leaving(keys),
    ]


def _archeotech(shown: View, keys: Menu) -> list[str]:
    def cards(relics: list[Plain | None], action: str, empty: str) -> list[list[str]]:
        return [
            relic_card(relic, f"{option.tag} {option.label}", int(abs(option.price["credits"])))
            if relic
            else [f"{option.tag} {empty}", *[""] * IMAGE_SIDE]
            for relic, option in zip(relics, keys.shown(action), strict=True)
        ]

    offers = [*cards(shown["station"]["offers"], "buy_", "empty stand"), taste_lines(shown)]
    return [
        counter_heading(shown),
        *beside(*((card, CARD_WIDTH) for card in offers)),
        *beside(*((card, CARD_WIDTH) for card in cards(shown["vault"], "sell_", "room in the vault"))),
        *_leaving(keys),
    ]


def _crew(shown: View, keys: Menu) -> list[str]:
    station, crew = shown["station"], shown["crew"]
    lines = [counter_heading(shown), f"{'role':<14}{'each * gives':<19}{'aboard':<17}{'train':<12}hire"]
    for role, member in crew["berths"].items():
        train, hire, candidate = keys[f"train_{role}"], keys[f"hire_{role}"], station["candidates"][role]
        hiring = f"{'*' * candidate['skill']:<3} {_credits(hire):>5}" if candidate else "-"
        effect = BUFFS[role].format(crew["per_point"][role])
        lines.append(
            f"{role:<14}{effect:<19}{member_words(member):<17}"
            f"{train.tag} {_credits(train):<7}{hire.tag} {hiring}"
        )
    leave = "{}, for +{:g} morale and +{:g} sanity".format(
        keys["shore_leave"].line(), *station["leave_gives"]
    )
    buffs = ", ".join(f"{role} {points}" for role, points in shown["ship"]["buffs"].items() if points)
    in_force = textwrap.wrap(f"In force, with relics: {buffs or 'no buff'}", WIDTH)
    return [*lines, "", *in_force, "", leave, *_leaving(keys)]


def _chart(shown: View, keys: Menu) -> list[str]:
    """A game that holds the run may give a route a `remark`, and the view `signs` for the map."""
    table = [f"{'    jump to':<15}fuel field  station"]
    for route, option in zip(shown["routes"], keys.shown("jump_"), strict=True):
        port, wants = station_words(route)
        cost = f"{option.price['fuel']:>3} {int(100 * route['field']):>4}%"
        table += [
            f"{option.tag} {route['name']:<12.12}{cost}  {port}{route.get('remark', '')}",
            f"    {outlook(route, 'hazard')}, {outlook(route, 'boon')}{wants}",
        ]
    signs = shown.get("signs", {})
    legend = "@ you  o station" + ("  $ clue" if signs else "  . none")
    left = [*map_lines(shown, signs), legend, f"{keys['wait'].tag} wait a day  {keys['retire'].tag}"]
    doubt = "readings may be false" if shown["crew"]["deluded"] else "each unit of fuel takes a day"
    return [heading(f"CHART -- {doubt}"), *beside((left, _MAP_COLUMN), (table, 0))]


def _event(shown: View, keys: Menu) -> list[str]:
    event = shown["event"]
    lines = [heading(f"{event['kind'].upper()}: {spaced(event['name'])}"), "", event["words"], ""]
    for choice, option in zip(event["choices"], keys.shown(), strict=True):
        stakes = textwrap.wrap(choice_words(choice), WIDTH - 6, max_lines=2)
        lines += [f"{option.tag} {option.label}", *(f"{'':<6}{line}" for line in stakes), ""][:3]
    return lines


def _combat(shown: View, keys: Menu) -> list[str]:
    combat = shown["combat"]
    letters, *grid = grid_lines(combat)
    facts = foe_lines(combat)
    shots = [keys[f"{weapon}_b3"] for weapon in Weapon.names()]
    tags = ["   ", *(shot.tag[:2] + shot.tag[-1] for shot in shots)]
    facts[-len(tags) :] = [f"{tag} {line}" for tag, line in zip(tags, facts[-len(tags) :], strict=True)]
    bare = next(shot for shot in shots if shot.aliases).action.partition("_")[0]
    fleeing = f"{keys['flee'].tag} flee: {combat['escape']:.0%} to get away, giving up any boon here"
    return [
        heading(f"COMBAT: {combat['enemy']}"),
        *beside(([letters.upper(), *grid], 22), (["", *facts, "", fleeing], 0)),
        "? it may be here   ~ near: within a cell   x miss   * hit, and then it shifts",
        "",
        f"Type a cell, such as B3, to fire {bare}, or a weapon and a cell: b C2.",
    ]


_SCENES: dict[str, Callable[[View, Menu], list[str]]] = {
    "chart": _chart,
    "market": _market,
    "archeotech": _archeotech,
    "crew": _crew,
    "event": _event,
    "combat": _combat,
}


def scene_lines(shown: View, keys: Menu) -> list[str]:
    """The lines of the scene in hand with its keys, or of the ending if the menu is empty."""
    return _SCENES[shown["phase"]](shown, keys) if keys.options else ending_screen(shown)


def screen(state: State, seat: int, config: Rules, keys: Menu, room: Room) -> list[str]:
    """The lines that the captain sees: the status, then the scene."""
    shown = view(state, config)
    return [*status_lines(shown), *scene_lines(shown, keys)]


def run_rules(config: Rules) -> list[str]:
    """The paragraphs of the rules page."""
    run, crew, curses = config.run, config.crew, config.archeotech
    return [
        f"Retire at a station within {run.days} days, worth {run.target:,} or more. Goods, relics and "
        f"upgrades count at {run.resale:.0%} of their list price. Any other end forfeits {run.forfeit:.0%}.",
        "",
        "Spice is the cargo: buy it where it is cheap. The crew eats gruel, jumps burn fuel, and shots use "
        "munitions. A jump drains the reactor. If its field is under 100%, the rest is the chance that the "
        "warp gets in, and waiting a day recharges it.",
        "",
        f"Below morale {crew.sulking_below:g} the crew gives no buffs, and below {crew.mutiny_below:g} "
        f"it may mutiny. Below sanity {crew.delusions_below:g} the chart may lie.",
        "",
        "A relic gives its buff while you hold it, and fetches more where one of its traits is desired. Each "
        f"day, the curse of whispers takes {curses.whispers:g} sanity, gloom {curses.gloom:g} morale, and "
        f"leech {curses.leech:g} power.",
    ]


INTERFACE = Interface(
    menu=menu,
    screen=screen,
    tell=lambda event, state, seat, config: tell(event, state, config),
    pages={"rules": lambda state, seat, config: run_rules(config)},
    highlights=RUN_HIGHLIGHTS,
)
