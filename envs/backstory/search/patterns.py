"""Reads patterns such as "truce then treasure" and "A aids B, then B attacks A"."""

import re
from collections.abc import Sequence
from typing import NamedTuple, get_args

from ...core import UserError
from ...core.errors import echo, unknown
from ..happenings import Happening, Why
from ..history.parts import How

# Each actor multiplies the work by the number of powers, and each event adds to it.
MOST_ACTORS, MOST_EVENTS = 4, 20

_THEN = re.compile(r",?\s?\b(?:and )?then\b|,", re.IGNORECASE)
_ANYONE = ("someone", "somebody", "anyone", "anybody")
_SHORT = {
    "war": "war_started",
    "peace": "war_ended",
    "pirates": "pirates_rose",
    "treasure": "treasure_buried",
    "monster": "monster_appeared",
    "wreck": "ship_sunk",
} | {how: f"war_ended:{how}" for how in get_args(How)}
# The events that each verb stands for. With a "~", the verb's subject is the event's second party.
_VERBS = {
    "aids": "aid_given battle_aid_given",
    "asks": "~request_received",
    "refuses": "aid_denied trade_route_denied battle_aid_denied truce_refused",
    "trades_with": "trade_route_started ~trade_route_started",
    "befriends": "diplomacy_succeeded",
    "offends": "diplomacy_failed",
    "frightens": "grew_too_strong",
    "attacks": "ship_attacked battle_began territory_taken war_started",
    "invades": "territory_taken",
    "sinks": "ship_sunk",
    "declares_war_on": "war_started",
    "sides_with": "war_joined:friendship",
    "defeats": "war_ended:collapse war_ended:retreat",
    "makes_peace_with": "war_ended ~war_ended war_left ~war_left",
    "rises_against": "pirates_rose",
    "buries_treasure": "treasure_buried",
    "falls": "faction_fell",
    "wins": "history_ended",
}
_NO_ACTOR = {Happening.MONSTER_APPEARED, Happening.MONSTER_DEPARTED}
_ONE_ACTOR = {
    Happening.FACTION_FOUNDED, Happening.WATERS_CLAIMED, Happening.SHIP_LAUNCHED, Happening.DOCK_PLACED,
    Happening.CITY_FOUNDED, Happening.ITEM_FOUND, Happening.MONSTER_SLAIN, Happening.PIRATES_ROUTED,
    Happening.TREASURE_BURIED, Happening.FACTION_FELL, Happening.HISTORY_ENDED,
}  # fmt: skip


class Form(NamedTuple):
    """A kind of event, with its circumstance if that matters. If `turned`, its parties swap places."""

    kind: int
    circumstance: int | None
    turned: bool


class Clause(NamedTuple):
    """One event of a pattern: the forms that it may take, and the letter of who does it and to whom."""

    forms: tuple[Form, ...]
    actors: tuple[str | None, str | None]


Pattern = list[Clause]


def letters_of(patterns: Sequence[Pattern]) -> list[str]:
    """The actors of some patterns, in the order of the alphabet."""
    return sorted(
        {letter for pattern in patterns for clause in pattern for letter in clause.actors if letter}
    )


def has_actors(pattern: Pattern) -> bool:
    """Whether any event of a pattern names an actor."""
    return any(any(clause.actors) for clause in pattern)


def read_patterns(texts: Sequence[str]) -> list[Pattern]:
    """Parse patterns, which share their actors. A mistake, or too costly a search, is a `UserError`."""
    patterns = []
    for text in texts:
        if not isinstance(text, str):
            raise UserError(f"A pattern is text, such as 'war then truce', not {echo(text)}.")
        patterns.append([_clause(words) for words in _THEN.split(" ".join(text.split()).removesuffix("."))])
    if len(letters := letters_of(patterns)) > MOST_ACTORS:
        raise UserError(
            f"A search may have {MOST_ACTORS} actors, and this has {len(letters)}: {', '.join(letters)}. "
            "Write 'someone' for one who does not come back."
        )
    if (count := sum(map(len, filter(has_actors, patterns)))) > MOST_EVENTS:
        raise UserError(f"Patterns with actors may have {MOST_EVENTS} events in all, and these have {count}.")
    return patterns


def _is_actor(word: str) -> bool:
    return (len(word) == 1 and word.isascii() and word.isalpha()) or word.lower() in _ANYONE


def _clause(text: str) -> Clause:
    words = text.split()
    doer = words.pop(0) if words and _is_actor(words[0]) else ""
    target = words.pop() if words and _is_actor(words[-1]) else ""
    name, _, why = (re.sub(r"[\s-]+", "_", part.strip()) for part in " ".join(words).lower().partition(":"))
    quoted = echo(text.strip())
    forms = _forms(name, why, quoted)
    if doer == "a" and not target and name not in _VERBS:
        raise UserError(f"In {quoted}, leave out 'a'. For an actor, write a capital A.")
    first, second = (word.upper() if len(word) == 1 else None for word in (doer, target))
    if first and first == second:
        raise UserError(f"In {quoted}, {first} is on both sides. Give the other party another letter.")
    if (first or second) and forms[0].kind in _NO_ACTOR:
        raise UserError(
            f"In {quoted}, {name} takes no actor: a letter stands for a faction or a pirate band."
        )
    if second and forms[0].kind in _ONE_ACTOR:
        raise UserError(f"In {quoted}, {name} has only one actor, who goes before it.")
    return Clause(forms, (first, second))


def _forms(name: str, why: str, quoted: str) -> tuple[Form, ...]:
    """The forms of a verb, an event or its short name, in the circumstance `why` if there is one."""
    meaning = _VERBS.get(name) or _SHORT.get(name) or (name if name in Happening.names() else "")
    if not meaning:
        raise _not_understood(name, quoted)
    if why and why not in Why.names():
        raise unknown("circumstance", why, Why.names())
    forms = []
    for form in meaning.split():
        kind, _, implied = form.lstrip("~").partition(":")
        if not (name in _VERBS and why and implied not in ("", why)):
            circumstance = Why[(why or implied).upper()] if why or implied else None
            forms.append(Form(Happening[kind.upper()], circumstance, form.startswith("~")))
    if not forms:
        raise UserError(f"In {quoted}, {name} never has the circumstance {why}: it means {meaning}.")
    return tuple(forms)


def _not_understood(name: str, quoted: str) -> UserError:
    known = [*Happening.names(), *_SHORT, *_VERBS]
    if any(f"_{word}_" in f"_{name}_" for word in _VERBS):
        return UserError(
            f"{quoted} is not understood. Write an actor as one letter, or as 'someone', and put 'then' "
            "between events, as in 'A aids B, then B attacks A'."
        )
    problem = unknown("event", name, known) if name else "A part of the pattern has no event."
    return UserError(
        f"{problem} Events are: {', '.join(Happening.names())}. Short for some: {', '.join(_SHORT)}. "
        f"Verbs, as in 'A aids B': {', '.join(_VERBS).replace('_', ' ')}."
    )
