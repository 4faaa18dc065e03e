"""Which events somebody chose, and the nearest choice behind one that nobody did."""

from collections import deque
from collections.abc import Sequence

from ...core import Event, UserError
from ..history.parts import Choice, Entry, Forbidden
from ..history.world import World

_INVASIONS = ("crowding", "envy")  # The circumstances in which tiles are taken by order.
_ORDERS = {"diplomacy_succeeded", "diplomacy_failed", "ship_attacked", "war_left"}
_WORKS = {"ship_launched", "dock_placed", "city_founded"}
_ANSWERS = {"request_granted", "aid_denied", "trade_route_denied", "battle_aid_denied", "truce_refused"}
_GRANTS = {"aid_given", "trade_route_started", "battle_aid_given"}
_DUELS = {"ship_attacked", "battle_aid_given"}
_WORDS = {"order": "order", "answer": "answer", "battle": "shot", "sinking": "shot"}


def _kind(entry: Entry) -> Choice | None:
    """The kind of choice that an event is, if it is one. Ask `_first_part` first."""
    what, circumstance = entry.what, entry.circumstance
    if (
        what in _ORDERS
        or entry.how == "retreat"
        or (what in _WORKS and circumstance not in ("founding", "piracy"))
        or (what == "territory_taken" and circumstance in _INVASIONS)
        or (what == "request_received" and entry.request != "battle_aid")
    ):
        return "order"
    if what in _ANSWERS:
        return "answer"
    if what in ("ship_sunk", "monster_slain"):
        return "sinking"
    return "battle" if what == "battle_began" else None


def _first_part(world: World, entry: Entry) -> Entry:
    """The first event of a choice that has several, such as the yes before a gift, or else `entry` itself."""
    while entry.why.causes:
        cause = world.events[entry.why.causes[0]]
        if not (
            entry.what in _GRANTS
            or entry.how == "truce"
            or (entry.what == "building_taken" and entry.circumstance in _INVASIONS)
            or (entry.what == "battle_began" and cause.what in _DUELS)
        ):
            break
        entry = cause
    return entry


def _cited(entry: Entry) -> str:
    return f"[{entry.id}] Turn {entry.when}: {entry.text}"


def choice_behind(world: World, event: int) -> Entry:
    """The event with which the choice of this one began. One that nobody chose is a `UserError`."""
    entry = world.events[event]
    if _kind(first := _first_part(world, entry)):
        return first
    refusal = f"Event {event} was no order, answer or shot, so it cannot be forbidden.\n  {_cited(entry)}\n"
    waiting, seen = deque(entry.why.causes), set(entry.why.causes)
    while waiting:
        cause = world.events[waiting.popleft()]
        if kind := _kind(_first_part(world, cause)):
            raise UserError(
                f"{refusal}Its nearest cause that somebody chose is this {_WORDS[kind]}. "
                f"Try without {cause.id}.\n  {_cited(cause)}"
            )
        waiting += [earlier for earlier in cause.why.causes if earlier not in seen]
        seen.update(cause.why.causes)
    raise UserError(
        f"{refusal}Nor was any of its causes: it came of chance, and of ships steering themselves."
    )


def forbidding(before: Sequence[Forbidden], entry: Entry, event: Event) -> tuple[Forbidden, ...]:
    """All that a new branch forbids: a choice, given both as `entry` and `event`, and what came before it.

    What its parent forbade later on is dropped, since the new branch never gets there.
    """
    kind = _kind(entry)
    assert kind
    # A request's first party is the one who was asked, and a retreat's is the one who was paid.
    chooser = entry.who[-1 if entry.what == "request_received" or entry.how == "retreat" else 0]
    ship = int(event.subject) if kind in ("battle", "sinking") else None
    new = Forbidden(event=entry.id, when=entry.when, kind=kind, who=chooser, ship=ship)
    kept = [old for old in before if old.event <= new.event]
    # To forbid an answer that was itself forced gives back the first one.
    return tuple(old for old in kept if old != new) if new in kept else (*kept, new)
