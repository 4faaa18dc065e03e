"""Explains events by what had happened before, above all between the same parties."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..lookup import Lookup, toll
from ..names import Position, capital, listed, spelled
from ..parts import Entry
from ..world import World
from .sentences import reworded

# How much a deed weighs in the memory of whoever it was done to.
_WRONGS = {
    "building_taken": 6, "ship_sunk": 5, "ship_attacked": 5, "battle_aid_denied": 4, "war_started": 4,
    "aid_denied": 3, "trade_route_denied": 2, "diplomacy_failed": 2, "territory_taken": 1,
    "explored_near_border": 0,
}  # fmt: skip
_FAVOURS = {"battle_aid_given": 5, "aid_given": 4, "diplomacy_succeeded": 2, "trade_route_started": 2}
_FADING = 15  # Turns in which a memory loses 1 of its weight. It loses 2 each time that it is brought up.
_FORGOTTEN = -1  # The weight at which it is gone.
_UNKIND = {"aid_denied", "trade_route_denied", "battle_aid_denied", "ship_attacked", "truce_refused"}
_NOUNS = {
    "aid_given": "the supplies that {who} sent to {whom}",
    "trade_route_started": "the trade route that {who} opened to {whom}",
    "diplomacy_succeeded": "the embassy of {who} to {whom}",
    "battle_aid_given": "the help that {who} brought {whom} {place}",
    "aid_denied": "the supplies that {who} refused {whom}",
    "explored_near_border": "the trespass of {ship} of {who} {place}",
    "trade_route_denied": "the refusal of {who} to trade with {whom}",
    "diplomacy_failed": "the failed embassy of {who} to {whom}",
    "territory_taken": "the inroad that {who} made {place}",
    "building_taken": "the seizure of {port} by {who}",
    "ship_attacked": "the attack by {who} on {ship}",
    "grew_too_strong": "the growing might of {who}",
    "battle_aid_denied": "the call for help that {who} ignored {place}",
    "ship_sunk": "the sinking of {ship} by {who}",
    "war_started": "the war that {who} declared on {whom}",
    "war_ended": "the defeat of {whom} by {who}",
}
_UNFORGOTTEN = (
    "{0} had not forgotten {1}.",
    "{0} still smarted from {1}.",
    "For {0}, it was the answer to {1}.",
    "{0} had never forgiven {1}.",
)
_LAST_STRAWS = ("The last straw was {}.", "It came to a head with {}.", "The spark was {}.")
_FEARS = ("{0} had come to hold {2}, and {1} dared wait no longer.", "{1} feared {0}, which had reached {2}.")


class Reason(NamedTuple):
    """A sentence that explains an event, and the ids of the earlier events that it speaks of."""

    text: str
    recalls: tuple[int, ...] = ()


def recalled(look: Lookup, past: Entry, now: int = 0) -> str:
    """An event as it is remembered in turn `now`, such as "the seizure of Saltby by Galdor in turn 62"."""
    noun = _NOUNS.get(past.what, "what {who} did {place}").format(
        who=look.monster(past) if past.who[0] == "monsters" else look.names[past.who[0]],
        whom=look.names[past.who[-1]],
        place=look.place(past.where),
        port=look.ports[past.where].name if past.where in look.ports else "",
        ship=look.ships[past.ships[0]].name if past.ships else "a ship",
    )
    return noun if past.when == now else f"{noun} in turn {past.when}"


def losses(look: Lookup, entries: Sequence[Entry], power: str) -> str:
    """What a power lost to acts of war, such as "74 tiles, two cities and one ship", or "" for nothing."""
    cost = toll(entries)
    ports = Counter(look.ports[where].kind for where, hands in cost.ports.items() if hands[0] == power)
    counts = (
        (-cost.tiles[power], "tile", ""),
        (ports["city"], "city", "cities"),
        (ports["dock"], "dock", ""),
        (cost.sunk[power], "ship", ""),
    )
    return listed(spelled(*count) for count in counts if count[0] > 0)


class _Memory:
    """What the powers remember. Ask for each event's `reason`, and then `note` it."""

    def __init__(self, look: Lookup) -> None:
        self.look, self.now = look, 0
        # By doer and sufferer: the last deed of each kind.
        self.deeds: defaultdict[tuple[str, ...], dict[str, Entry]] = defaultdict(dict)
        self.prying: Counter[tuple[str, ...]] = Counter()
        self.brought_up: Counter[int] = Counter()
        self.gained: dict[Position, Entry] = {}  # How each port came to its owner.
        self.lost: dict[tuple[str, Position], Entry] = {}

    def note(self, entry: Entry) -> None:
        if entry.what in _WRONGS or entry.what in _FAVOURS:
            self.deeds[entry.who][entry.what] = entry
        if entry.what == "explored_near_border":
            self.prying[entry.who] += 1
        elif entry.what in ("dock_placed", "city_founded", "building_taken"):
            self.gained[entry.where] = entry
            if len(entry.who) > 1:
                self.lost[entry.who[1], entry.where] = entry

    def strongest(self, doer: str, sufferer: str, weights: dict[str, int]) -> Entry | None:
        """The deed, among the kinds in `weights`, that is best remembered."""

        def weight(past: Entry) -> float:
            return weights[past.what] - (self.now - past.when) / _FADING - 2 * self.brought_up[past.id]

        deeds = (past for what, past in self.deeds[doer, sufferer].items() if what in weights)
        return max((past for past in deeds if weight(past) > _FORGOTTEN), key=weight, default=None)

    def citing(self, sentence: str, past: Entry) -> Reason:
        self.brought_up[past.id] += 1
        return Reason(sentence.format(recalled(self.look, past, self.now)), (past.id,))

    def resentment(self, entry: Entry, bearer: str, other: str) -> Reason | None:
        """A wrong that `bearer` suffered from `other`, or else a favour that it is ungrateful for."""
        if past := self.strongest(other, bearer, _WRONGS):
            ruler = self.look.holder(bearer, entry.id)
            name = ruler.person.name if ruler and ruler.post.since <= past.id else self.look.names[bearer]
            self.brought_up[past.id] += 1
            form = _UNFORGOTTEN[entry.id % len(_UNFORGOTTEN)]
            return Reason(form.format(name, recalled(self.look, past, self.now)), (past.id,))
        past = self.strongest(other, bearer, _FAVOURS)
        return past and self.citing("It was poor thanks for {}.", past)

    def gratitude(self, bearer: str, other: str) -> Reason | None:
        if past := self.strongest(other, bearer, _FAVOURS):
            return self.citing("It was a return for {}.", past)
        past = self.strongest(other, bearer, _WRONGS)
        return past and self.citing("That was in spite of {}.", past)

    def reason(self, entry: Entry) -> Reason | None:
        """Why an event happened, or `None` if nothing in the past bears on it."""
        look, what, who, whom = self.look, entry.what, entry.who[0], entry.who[-1]
        self.now = entry.when
        if what in _UNKIND or (what == "territory_taken" and entry.circumstance == "crowding"):
            return self.resentment(entry, who, whom)
        if what == "diplomacy_failed":
            return self.resentment(entry, whom, who)
        if what in _FAVOURS:
            return self.gratitude(who, whom)
        causes = [look.events[cause] for cause in entry.why.causes]
        match what:
            case "explored_near_border" if past := self.deeds[entry.who].get(what):
                times = spelled(self.prying[entry.who], "such visit")
                return Reason(f"{look.names[whom]} had counted {times} by turn {past.when}.", (past.id,))
            case "territory_taken" if entry.circumstance == "envy" and causes:
                return self.citing("It was the answer to {}.", causes[0])
            case "territory_taken" | "battle_began" if entry.circumstance == "war":
                war = look.war_at(entry.id)
                return war and Reason(f"They were on opposite sides in {war.name}.", (war.event,))
            case "building_taken":
                return self.capture(entry)
            case "ship_sunk":
                return self.revenge(entry)
            case "grew_too_strong":
                return Reason(f"It held {look.share(who, entry.when):.0%} of all strength.")
            case "war_started" | "war_joined" if causes and set(causes[0].who) == set(entry.who):
                return self.call_to_arms(entry, causes[0])
            case "war_left" | "war_ended":
                return self.peace(entry)
            case "pirates_rose" if causes and (war := look.war_at(causes[0].id)):
                return Reason(f"The end of {war.name} had left sailors with no pay.", (causes[0].id,))
            case "pirates_routed" if causes and causes[0].what == "ship_sunk":
                return self.citing("They had no ship left after {}.", causes[0])
            case "treasure_buried" if causes:
                return self.citing("They had come by plunder at {}.", causes[0])
            case "faction_fell" if causes:
                return self.citing("It had neither ship nor port after {}.", max(causes, key=lambda e: e.id))
        return None

    def capture(self, entry: Entry) -> Reason | None:
        names = self.look.names
        if past := self.lost.get((entry.who[0], entry.where)):
            text = f"It had been lost to {names[past.who[0]]} in turn {past.when}."
            return Reason(text, (past.id,))
        if len(entry.who) > 1 and (past := self.gained.get(entry.where)):
            verb = "taken" if past.what == "building_taken" else "built"
            return Reason(f"{names[past.who[0]]} had {verb} it in turn {past.when}.", (past.id,))
        return None

    def revenge(self, entry: Entry) -> Reason | None:
        """The grudge of the victor's captain, or else a ship that the sunken one had sunk."""
        look = self.look
        sunk, *victors = (ship.id for ship in look.vessels(entry))
        captain = look.holder(victors[0], entry.id) if victors else None
        for grudge in captain.person.grudges if captain else ():
            if captain and grudge.settled == entry.id:
                past = look.events[grudge.event]
                doer, sufferer = (
                    look.holder((past.ships or (sunk,))[-1], past.id),
                    look.holder(sunk, entry.id),
                )
                same = doer and sufferer and doer.person is sufferer.person
                revenge = "revenge on the very captain behind" if same else "revenge for"
                return Reason(
                    f"For {captain.person.name}, it was {revenge} {recalled(look, past)}.", (past.id,)
                )
        past = self.deeds[entry.who[::-1]].get("ship_sunk")
        if past and sunk in (past.ships or ())[1:]:
            return Reason(
                f"{look.names[entry.who[0]]} had taken revenge for {recalled(look, past)}.", (past.id,)
            )
        return None

    def call_to_arms(self, entry: Entry, cause: Entry) -> Reason:
        if entry.circumstance == "friendship":
            return self.citing("Their friendship had been sealed by {}.", cause)
        if cause.what == "pirates_rose":
            return Reason(
                f"They had risen against {self.look.names[cause.who[-1]]} in turn {cause.when}.", (cause.id,)
            )
        if cause.what == "grew_too_strong":
            giant, afraid = (self.look.names[power] for power in (cause.who[0], cause.who[-1]))
            share = f"{self.look.share(cause.who[0], cause.when):.0%} of all strength"
            share += f" by turn {cause.when}" if cause.when < entry.when else ""
            return Reason(_FEARS[entry.id % len(_FEARS)].format(giant, afraid, share), (cause.id,))
        if cause.who[0] == entry.who[0]:
            return self.citing("It was a quarrel of its own making, which came to a head with {}.", cause)
        return self.citing(_LAST_STRAWS[entry.id % len(_LAST_STRAWS)], cause)

    def peace(self, entry: Entry) -> Reason | None:
        """What the war had cost those who stopped fighting it."""
        look, war = self.look, self.look.war_at(entry.id)
        if war is None:
            return None
        fought = look.events[war.event : entry.id]
        weary = entry.who[:1] if entry.what == "war_left" else entry.who[::-1]
        costs = [(look.names[power], losses(look, fought, power)) for power in weary]
        if text := "; ".join(f"{name} had lost {cost}" for name, cost in costs if cost):
            return Reason(f"{text}.", (war.event,))
        return Reason(f"The war had cost {look.named(weary)} no ground and no ship.", (war.event,))


def reasons_of(look: Lookup) -> dict[int, Reason]:
    """The reason for each event that the past bears on, by its id."""
    memory, reasons = _Memory(look), {}
    for entry in look.events:
        if reason := memory.reason(entry):
            reasons[entry.id] = Reason(capital(reason.text), reason.recalls)
        memory.note(entry)
    return reasons


def with_reasons(world: World) -> World:
    """The world with a reason from the past, in place of a stock one, wherever there is one."""
    return reworded(world, {}, reasons_of(Lookup(world)))
