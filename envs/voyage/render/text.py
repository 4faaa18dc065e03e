"""The `ansi` screens: those of Sectors, the sea, and the clues held."""

import textwrap

from ...core import View
from ...core.screens import WIDTH, beside, heading, spaced
from ...sailing.parts import ARROWS, direction_name, sea_lines, wind_sentence
from ...sectors.parts import scene_text, text_page
from ..kinds import CLUES_SEEN

SIGNS = {"jump_point": "J", "station": "S", "boon": "B", "wreck": "W", "treasure": "T", "hazard": "!"}


def port_words(view: View) -> str:
    """This sector's port and its owner, such as "Friendly city of the League"."""
    port = view["port"]
    if port["kind"] == "none":
        return f"Waters of {port['owner']}" + (", with pirates" if port["pirates"] else "")
    return f"{'Friendly' if port['friendly'] else 'Unfriendly'} {port['kind']} of {port['owner']}"


def refusal_words(view: View) -> str:
    """What an unfriendly port refuses, and what would open it."""
    port = view["port"]
    refuses = "trade and questions" if port["kind"] == "city" else "trade"
    if port["standing"] is None:
        return f"It refuses {refuses}, and pirates take no amends."
    return f"It refuses {refuses}. Standing is {port['standing']:g}, and it opens at {view['friendly_at']:g}."


def refusal_lines(view: View) -> list[str]:
    """The lines of an unfriendly port: its refusal, and the price of any amends."""
    price = [] if view["port"]["standing"] is None else [f"make_amends costs {view['prices']['amends']:,}."]
    return [refusal_words(view), *price]


def is_refused(view: View) -> bool:
    """Whether the captain is ashore in an unfriendly port."""
    return view["station"] is not None and not view["port"]["friendly"]


def foe_lines(view: View) -> list[str]:
    """The raider's condition and the weapons that bear, or nothing if there is no raider."""
    raider = view["sea"]["raider"]
    if not raider:
        return []
    return [
        f"{raider['enemy'].capitalize()}: hull {view['ships'][1]['hull']}, shield {raider['shield']:.0f}%",
        f"It stays {raider['rounds_left']} more rounds",
        f"{raider['aim']:.0%} to hit: {', '.join(raider['bearing'])}"
        if raider["bearing"]
        else "No weapon bears",
    ]


def sea_screen(view: View) -> list[str]:
    """The lines of the sea: the board, beside the ship on turn and the places."""
    sea, ship = view["sea"], view["ships"][min(view["on_turn"], len(view["ships"]) - 1)]
    signs = {tuple(position): SIGNS[place] for place, position in sea["places"].items()}
    signs |= {
        tuple(one["position"]): sign + ARROWS[one["heading"]]
        for sign, one in zip("@R", view["ships"], strict=False)
    }
    board = sea_lines(sea["board"], signs)
    panel = [
        f"{'R' if view['on_turn'] else '@'} heading {direction_name(ship['heading'])}",
        f"Course: {spaced(ship['course'])}",
        "Sail {sail}  CP {crew_points}  turns L{turn_left} R{turn_right}".format(**ship),
        "Speed {speed}  inertia {inertia}".format(**ship),
        *wind_sentence(sea["wind"]).split(", "),
        "",
        *(f"{SIGNS[place]} {spaced(place)}" for place in sea["places"]),
        *foe_lines(view),
        f"To dock or salvage: speed 0, inertia {sea['docking_inertia']}",
    ]
    title = heading(f"SEA, round {sea['round']} of {sea['rounds_per_day']} today -- {port_words(view)}")
    return [title, *beside((board, 2 * len(sea["board"][0]) + 2), (panel, 0))]


def clue_words(clue: dict) -> str:
    """A known find in words: where it is, what it is and what it holds."""
    item = f", and {clue['item']}" if clue["item"] else ""
    return f"{clue['place']}: {clue['name']}, {clue['worth']:,} credits{item}"


def encounter_words(view: View) -> str:
    """How an encounter by itself has ended, or nothing."""
    if view["raider_score"] is None or view["ending"] == "playing":
        return ""
    return "Captain: {}. Raider: {}, scoring {:.2f}.".format(*view["endings"], view["raider_score"])


def _scene(view: View) -> list[str]:
    if outcome := encounter_words(view):
        return [heading("THE ENCOUNTER IS OVER"), "", outcome]
    if view["ending"] != "playing":
        return scene_text(view)
    if view["phase"] == "sea":
        return sea_screen(view)
    if is_refused(view):
        return [heading(port_words(view)), "", *refusal_lines(view)]
    asking = f". ask_around costs {view['prices']['clue']:,}" if view["port"]["kind"] == "city" else ""
    return scene_text(view) + ([f"{port_words(view)}{asking}."] if view["phase"] == "market" else [])


def text(view: View) -> str:
    """The `ansi` frame of a view."""
    held = [f"Clue, {clue_words(clue)}" for clue in view["clues"][:CLUES_SEEN]]
    if len(view["clues"]) > CLUES_SEEN:
        held.append("More clues: " + ", ".join(clue["place"] for clue in view["clues"][CLUES_SEEN:]))
    held += [f"Aboard: {item}" for item in view["items"]]
    notes = [line for words in held for line in textwrap.wrap(words, WIDTH, subsequent_indent="  ")]
    return text_page(view, _scene(view), notes)
