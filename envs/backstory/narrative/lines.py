"""Chooses the events of a chapter that mattered, and tells each with the people in it."""

from collections.abc import Iterator, Mapping, Sequence

from ..history.lookup import Holder
from ..history.names import capital, ordinal, spelled
from ..history.parts import Entry, Person
from ..history.wording.sentences import in_writers_words, own_sentence
from .voice import Line, Voice

_ALWAYS = 10  # An event of this weight is always told.
_WEIGHTS = {
    "faction_founded": _ALWAYS, "war_started": _ALWAYS, "war_left": _ALWAYS, "war_ended": _ALWAYS,
    "faction_fell": _ALWAYS, "pirates_rose": _ALWAYS, "pirates_routed": _ALWAYS, "monster_slain": 4,
}  # fmt: skip
_MOST_OTHERS = 5  # The lines in a chapter, besides those that are always told.


def _more_special(voice: Voice, lists: Mapping[str, Sequence[str]], kind: str) -> set[int]:
    """The events of a kind for whose circumstance a writer has other words."""
    return {entry.id for entry in voice.kinds.get(kind, ()) if lists.get(f"{kind}:{entry.circumstance}")}


class Lines:
    """Tells the events of one world."""

    def __init__(self, voice: Voice) -> None:
        self.voice, world = voice, voice.world
        self.laden = {wreck.event: world.item(wreck.item).name for wreck in world.wrecks if wreck.item}
        self.writers_reasons = in_writers_words(voice, world.writer.reasons)
        # Each key that a writer has words for is told at least once.
        self.wanted = {
            min(in_writers_words(voice, {key: phrases}).keys() - _more_special(voice, lists, key), default=-1)
            for lists in (world.writer.phrases, world.writer.reasons)
            for key, phrases in lists.items()
        }
        self.first_scares = set({e.who[0]: e.id for e in reversed(voice.kinds["grew_too_strong"])}.values())
        # The last straws, which are told with the declaration or the entry into a war that they led to.
        calls = voice.kinds["war_started"] + voice.kinds["war_joined"]
        straws = [voice.events[cause] for entry in calls for cause in entry.why.causes[:1]]
        self.straws = {(one.what, one.who[0], one.when) for one in straws if (one.change or 0) < 0}
        self.revenges = {
            event
            for person in world.people
            for grudge in person.grudges
            if grudge.settled is not None and self._avenger(voice.events[grudge.settled]) is person
            for event in (grudge.event, grudge.settled)
        }

    def _avenger(self, entry: Entry) -> Person | None:
        """The captain who sank a ship."""
        ships = (entry.ships or ())[1:] if entry.what == "ship_sunk" else ()
        holder = self.voice.holder(ships[0], entry.id) if ships else None
        return holder and holder.person

    def of(self, entries: Sequence[Entry]) -> list[Line]:
        """The lines of a chapter."""
        captures = [entry for entry in entries if entry.what == "building_taken"]
        first = {entry.where: entry for entry in reversed(captures)}
        # Of a port that changed hands again and again, only the capture that lasted is told.
        last = {entry.where: entry for entry in captures}
        lasting = {entry.id for where, entry in last.items() if entry.who[:1] != first[where].who[1:]}
        weights, seen = {}, set()
        for entry in entries:
            if weight := self._weight(entry, lasting):
                again = (entry.what, entry.who[0]) in seen and weight < _ALWAYS
                weights[entry.id] = weight - 2 * again
                seen.add((entry.what, entry.who[0]))
        ranked = sorted((event for event in weights if weights[event] > 1), key=lambda event: -weights[event])
        told = ranked[: sum(weight >= _ALWAYS for weight in weights.values()) + _MOST_OTHERS]
        lines: list[Line] = []
        for entry in (self.voice.events[event] for event in sorted(told)):
            if not (lines and entry.id in lines[-1].events):
                lines.append(self._line(entry))
        return [line for line in lines if line.text]

    def _weight(self, entry: Entry, lasting: set[int]) -> int:
        """How much an event matters, from 0 to `_ALWAYS`."""
        voice = self.voice
        if entry.id in self.wanted or entry.id in self.laden:
            return _ALWAYS
        if entry.what != "building_taken" and (entry.what, entry.who[0], entry.when) in self.straws:
            return 0
        match entry.what:
            case "war_joined":
                return _ALWAYS if entry.who[0] in voice.factions else 0
            case "building_taken" if entry.id in lasting and voice.ports[entry.where].kind == "city":
                rising = any(
                    one.where == entry.where and one.who == entry.who for one in voice.kinds["pirates_rose"]
                )
                return 0 if rising else 7 if entry.where in voice.capitals else 4
            case "ship_sunk":
                return (
                    8 if entry.id in self.revenges else {"grudge": 6, "monster": 4}.get(entry.circumstance, 0)
                )
            case "ship_attacked":
                return 0 if self._sinking_after(entry) else 3
            case "grew_too_strong":
                return 6 if entry.id in self.first_scares else 0
            case "territory_taken":
                return 3 if entry.circumstance in ("crowding", "envy") else 0
            case "truce_refused" if war := voice.war_at(entry.id):
                end = voice.during(war)[-1]
                return 3 if end.how in ("collapse", "retreat") and end.who[-1] == entry.who[0] else 0
        return _WEIGHTS.get(entry.what, 0)

    def _sinking_after(self, attack: Entry) -> bool:
        """Whether an attack in peace sank a ship. Its battle comes next, and then any sinking."""
        return any(
            entry.what == "ship_sunk" and entry.why.causes == (attack.id + 1,)
            for entry in self.voice.events[attack.id + 2 : attack.id + 3]
        )

    def _line(self, entry: Entry) -> Line:
        """An event in our words, or in those of a writer who has given it a phrase or edited its text."""
        voice = self.voice
        voice.cite(entry.id)
        lead, reason, *sequel = self._sentences(entry)
        own = own_sentence(voice, entry)
        text = (entry.text != own and voice.quote(entry.text)) or voice.say(lead or own)
        text = text or voice.say(f"{(lead or own)[:-1]}, in turn {entry.when}.")
        if entry.id in self.writers_reasons or entry.what == "faction_founded":
            reason = voice.quote(entry.why.reason)
        else:
            reason = voice.say(reason)
        item = self.laden.get(entry.id)
        secret = f" {capital(item)} sank with {voice.vessels(entry)[0].name}." if item else ""
        # A ship's captain is told of before the reason names other ships.
        parts = (voice.say(*sequel), reason) if entry.what == "ship_sunk" else (reason, voice.say(*sequel))
        told = " ".join(filter(None, (text, *parts)))
        return Line(entry, text and told, secret, voice.cited())

    def _sentences(self, entry: Entry) -> Sequence[str]:
        """What happened, or "" for the game's own sentence; why; and then whatever came of it."""
        voice, (who, whom) = self.voice, (entry.who[0], entry.who[-1])
        doer, other, place = voice.names[who], voice.names[whom], voice.place(entry.where)
        leader, agent = voice.holder(who, entry.id), voice.agent(who, entry)
        match entry.what:
            case "faction_founded" if leader:
                return (
                    f"{voice.factions[who].title} was founded {place}, by settlers under {leader.styled}.",
                    "",
                )
            case "war_started":
                return f"{agent} declared war on {other}.", voice.reason(entry), *self._old_quarrel(entry)
            case "war_joined" if entry.circumstance == "friendship":
                return f"{agent} joined the war at the side of {other}.", voice.reason(entry)
            case "war_joined" if (rival := self._joined_back(entry)) and (war := voice.war_at(entry.id)):
                voice.cite(rival.id, war.event)
                leaders = voice.events[war.event].who
                ours, theirs = leaders[:: 1 if self._side(entry) == 1 else -1]
                sides = (
                    f"{doer} on the side of {voice.names[ours]}, and {other} on that of {voice.names[theirs]}"
                )
                return f"{doer} and {other} brought their own quarrel into the war: {sides}.", voice.reason(
                    rival
                )
            case "war_joined":
                return f"{agent} joined the war against {other}.", voice.reason(entry)
            case "war_left":
                return f"{agent} paid tribute to {other} and left the war.", voice.reason(entry)
            case "truce_refused":
                return f"{agent} turned down a truce offered by {other}.", voice.reason(entry)
            case "war_ended":
                return *self._peace(entry), *self._reckoning(entry)
            case "faction_fell":
                return "", voice.reason(entry), f"{leader.styled} went into exile." if leader else ""
            case "pirates_rose":
                rising = f"Pirates calling themselves {doer} seized {voice.port(entry.where)} from {other}."
                return rising, voice.reason(entry), self._chief(leader) if leader else ""
            case "pirates_routed":
                escape = f"{leader.styled} was never caught." if leader else ""
                return f"{doer} were scattered.", voice.reason(entry), escape
            case "building_taken" if who != whom:
                return self._capture(entry)
            case "ship_sunk":
                return *self._sinking(entry), self._captains_fate(entry)
            case "monster_slain" if entry.ships:
                prey = [one for one in voice.victims("monsters") if one.monster == entry.monster]
                slaying = f"{voice.agent(who, entry, entry.ships[0])} slew {voice.monster(entry)} {place}."
                return slaying, f"That avenged {voice.recall(prey[-1].id)}." if prey else ""
            case "grew_too_strong":
                share = f"{voice.share(who, entry.when):.0%} of all strength"
                return f"{doer}, with {share}, began to frighten its rivals." * (
                    entry.id in self.first_scares
                ), ""
            case "territory_taken" if entry.circumstance in ("crowding", "envy"):
                tiles = spelled(entry.tiles or 0, "tile")
                return f"With no war declared, {agent} took {tiles} from {other} {place}.", voice.reason(
                    entry
                )
        return "", voice.reason(entry)

    def _side(self, entry: Entry) -> int:
        """The side that a faction joined. Joining is the last thing that happens in a turn."""
        faction = self.voice.factions.get(entry.who[0])
        return self.voice.world.timeline[entry.when - 1].sides[int(faction.sign)] if faction else 0

    def _joined_back(self, entry: Entry) -> Entry | None:
        """The next event, if in it the enemy of a faction that has just joined a war joins it too."""
        voice = self.voice
        for rival in voice.events[entry.id + 1 : entry.id + 2]:
            if (rival.what, rival.who) == (entry.what, entry.who[::-1]):
                as_written = all(one.text == own_sentence(voice, one) for one in (entry, rival))
                return rival if as_written and rival.id not in self.wanted else None
        return None

    def _old_quarrel(self, entry: Entry) -> Iterator[str]:
        """The grudge that a ruler brings to a war, and how many wars the pair has had."""
        voice, ruler = self.voice, self.voice.holder(entry.who[0], entry.id)
        for grudge in ruler.person.grudges if ruler else ():
            is_open = grudge.event < entry.id < (grudge.settled or len(voice.events))
            if (
                ruler
                and is_open
                and grudge.against == entry.who[-1]
                and grudge.event not in entry.why.causes[:1]
            ):
                name, wrong = ruler.person.name, voice.recall(grudge.event)
                yield voice.pick(
                    "grudge",
                    f"{name} had wanted revenge since {wrong}.",
                    f"{name} had long brooded on {wrong}.",
                )
        wars = [one for one in voice.kinds["war_started"] if set(one.who) == set(entry.who)]
        if number := wars.index(entry):
            yield f"It was the {ordinal(number + 1)} war that began between them."

    def _peace(self, entry: Entry) -> tuple[str, str]:
        voice, (who, whom) = self.voice, (entry.who[0], entry.who[-1])
        winner, loser = voice.names[who], voice.names[whom]
        if entry.how == "truce":
            asker = voice.events[entry.why.causes[0]].who[-1] if entry.why.causes else whom
            voice.cite(*entry.why.causes[:1])
            return f"{voice.agent(who, entry)} accepted a truce offered by {voice.names[asker]}.", ""
        if entry.how == "retreat":
            return f"{voice.agent(whom, entry)} retreated, and paid tribute to {winner} to end the war.", ""
        if entry.how == "exhaustion":
            return f"The war between {winner} and {loser} died of exhaustion, with no terms made.", ""
        launched = sum(one.who[0] == whom and one.id < entry.id for one in voice.kinds["ship_launched"])
        sunk = sum(one.who[-1] == whom and one.id < entry.id for one in voice.kinds["ship_sunk"])
        no_fleet = launched == sunk and voice.holder(whom, entry.id)
        collapse = f"The side of {loser} collapsed, and {voice.agent(who, entry)} had won the war."
        return collapse, f"{loser} had not one ship left." if no_fleet else ""

    def _reckoning(self, entry: Entry) -> Iterator[str]:
        """What the end of a war meant for the two rulers."""
        voice = self.voice
        victor, old = voice.holder(entry.who[0], entry.id), voice.holder(entry.who[-1], entry.id)
        for grudge in victor.person.grudges if victor else ():
            war = voice.war_at(entry.id)
            if victor and grudge.settled == entry.id and war and grudge.event < war.event:
                yield f"For {victor.person.name}, that settled the score for {voice.recall(grudge.event)}."
        if old and old.post.how == "deposed" and old.post.until == entry.id and (new := voice.successor(old)):
            name, earlier = new.person.name, new.person.posts[: new.person.posts.index(new.post)]
            if earlier and earlier[-1].ship is not None:
                voice.cite(earlier[-1].since)
                name += f", the captain of {voice.ships[earlier[-1].ship].name},"
            yield voice.pick(
                "deposed",
                f"{old.styled} was overthrown for the defeat, and {name} took power.",
                f"The defeat brought down {old.styled}, and {name} took power.",
            )

    def _chief(self, chief: Holder) -> str:
        voice, posts = self.voice, chief.person.posts
        if not (earlier := posts[: posts.index(chief.post)]):
            return voice.pick(
                "chief", f"The band was led by {chief.person.name}.", f"{chief.person.name} was the chief."
            )
        last = earlier[-1]
        voice.cite(last.until or last.since)
        if last.ship is None:
            past = f"had been {last.title} of {voice.names[last.power]}"
        else:
            past = f"had commanded {voice.ships[last.ship].name} for {voice.names[last.power]}"
        return f"The band's chief was {chief.person.name}, who {past} until turn {last.ended}."

    def _capture(self, entry: Entry) -> tuple[str, str]:
        voice, port = self.voice, self.voice.ports[entry.where].name
        taker, loser = (voice.names[power] for power in entry.who)
        founder = voice.capitals.get(entry.where)
        if founder == entry.who[0]:
            return f"{taker} won back its first city, {port}, from {loser}.", voice.reason(entry)
        if founder == entry.who[1]:
            forms = (
                f"{loser} lost its first city, {port}, to {taker}.",
                f"{port}, the first city of {loser}, fell to {taker}.",
            )
            return voice.pick("first city", *forms), ""
        before = [
            one for one in voice.kinds["building_taken"] if one.where == entry.where and one.id < entry.id
        ]
        if any(one.who[1:] == entry.who[:1] for one in before):
            return f"{taker} won back {voice.port(entry.where)} from {loser}.", voice.reason(entry)
        if entry.circumstance in ("crowding", "envy"):
            return f"With no war declared, {taker} seized {voice.port(entry.where)} from {loser}.", ""
        verb = voice.pick("capture", "took", "seized", "captured")
        if founder:
            return f"{taker} {verb} {port}, the first city of {voice.names[founder]}, from {loser}.", ""
        return f"{taker} {verb} {voice.port(entry.where)} from {loser}.", ""

    def _sinking(self, entry: Entry) -> tuple[str, str]:
        voice, (who, whom) = self.voice, (entry.who[0], entry.who[-1])
        sunk, *victors = voice.vessels(entry)
        prey, place = f"{sunk.name} of {voice.names[whom]}", voice.place(entry.where)
        if not victors:
            return f"{voice.monster(entry)} dragged down {prey} {place}." if who == "monsters" else "", ""
        victor, attack = voice.agent(who, entry, victors[0].id), voice.events[max(entry.id - 2, 0)]
        if attack.what != "ship_attacked" or not self._sinking_after(attack):
            return f"{victor} sank {prey} {place}.", voice.reason(entry)
        voice.cite(attack.id)
        reason = voice.reason(entry) or voice.reason(attack)
        if attack.who[0] == who:
            return f"With no war declared, {victor} sank {prey} {place}.", reason
        return f"With no war declared, {prey} picked a fight {place}, and {victor} sank her.", reason

    def _captains_fate(self, entry: Entry) -> str:
        voice = self.voice
        captain = voice.holder(voice.vessels(entry)[0].id, entry.id)
        if captain is None:
            return ""
        if captain.post.how == "drowned":
            fate = voice.pick("drowned", "went down with her", "drowned", "was never seen again")
        elif entry.id in self.revenges and any(grudge.event == entry.id for grudge in captain.person.grudges):
            fate = "survived, and swore revenge"
        else:
            fate = voice.pick("survived", "survived", "was pulled from the water", "got away in a boat")
        return f"Her captain, {captain.person.name}, {fate}."
