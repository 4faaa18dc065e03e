"""Checks every claim of a story against the events.

Each name in a text becomes a token such as `<ship_3>`. Every phrase that a pattern knows must then be true of
the world's JSON, and no name or number may be left over. A new way to word a claim needs a pattern here.
"""

import re
from functools import cache
from types import SimpleNamespace

from .sums import sums

POWER, WHEN = r"<(?:faction|pirates|monster)_\d+>", "( in turn {turn})?"
FIELDS = {
    "place": r"(?:on|off|[a-z-]+ of) <isle_\d+>",
    "many": r"<\w+>(?:(?:, | and )<\w+>)*",
    "things": r"(?:\d+|an?) [a-z ]+?(?:(?:, | and )(?:\d+|an?) [a-z ]+?)*(?=[.;]|, for| brought)",
    "port": r"<port_\d+>",
    "ship": r"<ship_\d+>",
    "war": r"<war_\d+>",
    "item": r"<item_\w+>",
    "isle": r"<isle_\d+>",
    "way": r"[a-z-]+",
    **dict.fromkeys(("by", "captain", "ruler", "person", "heir"), r"<person_\d+>"),
    **dict.fromkeys(("who", "whom", "a", "b", "founder"), POWER),
    **dict.fromkeys(("turn", "tiles", "share", "n", "m", "x", "y"), r"-?[\d.]*\d"),
}
AGENT, PORT = "({by} of )?{who}", "(the city of |the dock at )?{port}"
# By kind of event, with any circumstance: phrases that claim one. Without a turn, it is the line's own.
EVENTS = {
    "faction_founded": ["{who} was founded {place}, by settlers under {by}"],
    "war_started": [
        f"{AGENT} declared war on {{whom}}",
        f"the war that {{who}} declared on {{whom}}{WHEN}",
        "{who} began {war} against {whom}",
        "{war} broke out between {who} and {whom}",
    ],
    "war_joined:friendship": [f"{AGENT} joined the war at the side of {{whom}}"],
    "war_joined:grudge": [f"{AGENT} joined the war against {{whom}}", "{who} and {whom} brought their own"],
    "war_left": [f"{AGENT} paid tribute to {{whom}} and left"],
    "truce_refused": [f"{AGENT} turned down a truce offered by {{whom}}"],
    "request_granted:war": [f"{AGENT} accepted a truce offered by {{whom}}"],
    "war_ended": [f"the defeat of {{whom}} by {{who}}{WHEN}", "the end of {war} had left"],
    "war_ended:truce": ["it ended in a truce in turn {turn}"],
    "war_ended:retreat": [
        "{ruler} of {whom} retreated, and paid tribute to {who}",
        "{whom} bought peace in turn {turn}",
    ],
    "war_ended:collapse": [
        f"the side of {{whom}} collapsed(, and {AGENT} had won| in turn {{turn}})",
    ],
    "war_ended:exhaustion": ["the war between {who} and {whom} died of", "it burned out in turn {turn}"],
    "faction_fell": ["{who} was no more", "{by} went into exile", "{who} fell in turn {turn}"],
    "pirates_rose": [
        f"pirates calling themselves {{who}} seized {PORT} from {{whom}}",
        "{who} rose at {port} under {by}",
        "(led by|chief was) {by}",
        "{by} was the chief",
    ],
    "pirates_routed": ["(?<!when ){who} were scattered", "{by} was never caught"],
    "building_taken": [
        f"(?<!themselves ){{who}} (took|seized|captured) {PORT}(, the first "
        f"city of {{founder}},)? from {{whom}}",
        f"the seizure of {{port}} by {{who}}{WHEN}",
        "it had been lost to {who} in turn {turn}",
        "{who} had taken it in turn {turn}",
    ],
    "building_taken:abandoned": [f"{{who}} took over {PORT}, which stood abandoned"],
    "building_taken:retaken": [f"{{who}} won back (its first city, )?{PORT},? from {{whom}}"],
    "building_taken:first": ["{port}, the first city of {whom}, fell to {who}"],
    "ship_sunk": [
        f"{AGENT} sank {{ship}} of {{whom}} {{place}}",
        f"{{ship}} of {{whom}} picked a fight {{place}}, and {AGENT} sank her",
        "{who} dragged down {ship} of {whom} {place}",
        f"the sinking of {{ship}} by {{who}}{WHEN}",
        "{item} sank with {ship}",
        "{who} had taken revenge",
        "she went down {place} in turn {turn}",
    ],
    "ship_sunk:drowned": ["her captain, {captain}, (drowned|went down|was never seen)"],
    "ship_sunk:wrecked": ["her captain, {captain}, (survived|was pulled|got away)"],
    "ship_attacked": ["{who} attacked {ship} of {whom} {place}", f"the attack by {{who}} on {{ship}}{WHEN}"],
    "monster_slain": [f"{AGENT} slew {{whom}} {{place}}"],
    "territory_taken": [
        f"{AGENT} took {{tiles}} tiles? from {{whom}} {{place}}",
        f"the inroad that {{who}} made {{place}}{WHEN}",
    ],
    "grew_too_strong": [
        "{who}, with {share}% of all strength, began",
        f"the growing might of {{who}}{WHEN}",
        "{who} had come to hold {share}% of all strength( by turn {turn})?, and {whom} dared",
        "{whom} feared {who}, which had reached {share}% of all strength( by turn {turn})?",
    ],
    "grew_too_strong:earliest": ["{who} under {by} was the first power"],
    "explored_near_border": [f"the trespass of {{ship}} of {{who}} {{place}}{WHEN}"],
    "aid_given": [f"the supplies that {{who}} sent to {{whom}}{WHEN}"],
    "aid_denied": [f"the supplies that {{who}} refused {{whom}}{WHEN}"],
    "trade_route_started": [f"the trade route that {{who}} opened to {{whom}}{WHEN}"],
    "trade_route_denied": [f"the refusal of {{who}} to trade with {{whom}}{WHEN}"],
    "diplomacy_succeeded": [f"the embassy of {{who}} to {{whom}}{WHEN}"],
    "diplomacy_failed": [f"the failed embassy of {{who}} to {{whom}}{WHEN}"],
    "battle_aid_given": [f"the help that {{who}} brought {{whom}} {{place}}{WHEN}"],
    "battle_aid_denied": [f"the call for help that {{who}} ignored {{place}}{WHEN}"],
}


@cache
def compiled(pattern):
    return re.compile(re.sub(r"\{([a-z]+)\}", lambda field: f"(?P<{field[1]}>{FIELDS[field[1]]})", pattern))


def number(value):
    is_number = value and re.fullmatch(FIELDS["n"], value)
    return (float(value) if "." in value else int(value)) if is_number else value or None


def faults(t, text, ids, event=None, person=None):
    """What is false or unchecked in a text that rests on the events `ids`, the chief of which is `event`."""
    text, own = t.tokenised(text), None if event is None else t.events[event]
    wars = [e.war for e in ([own] if own else [t.events[min(ids)]] if ids else []) if e.war]
    context = SimpleNamespace(ids=set(ids), event=own, person=person, war=t.war(wars[0]) if wars else None)
    tests = sums(t, context)
    claims = [(found, tests[pattern]) for pattern in tests for found in compiled(pattern).finditer(text)]
    for kind, patterns in EVENTS.items():

        def happened(m, kind=kind):
            fields = {key: value for key, value in vars(m).items() if value is not None and key != "text"}
            when = {} if "turn" in fields or not own else {"turn": own.turn}
            return t.of(kind, context.ids or None, **fields | when)

        claims += [(found, happened) for one in patterns for found in compiled(one).finditer(text)]
    false, left = [], list(text)
    for found, test in sorted(claims, key=lambda claim: claim[0].start()):
        fields = {key: number(value) for key, value in found.groupdict().items()}
        false += [] if test(SimpleNamespace(**fields, text=found[0])) else [f"false: {found[0]}"]
        left[found.start() : found.end()] = " " * len(found[0])
    return false + [f"unchecked: {word} in: {text}" for word in re.findall(r"<\w+>|\d+", "".join(left))[:1]]


def texts(told):
    """Each text of a telling, with the arguments for `faults`."""
    yield told.overview, (), None, None
    yield from ((line, (), None, None) for line in told.standings)
    for line in [*told.turning_points, *(line for passage in told.passages for line in passage.lines)]:
        yield line.text + line.secret, line.events, line.entry.id, None
    for passage in told.passages:
        ids = [entry.id for entry in passage.chapter.entries]
        yield f"{passage.summary} {passage.outcome}", ids, None, None
    yield from ((life.text, life.events, None, f"<person_{life.person.id}>") for life in told.lives)
    for hook in told.hooks:
        yield f"{hook.text} {hook.secret}", hook.events, hook.events[0] if hook.events else None, None
