"""What a history leaves open, for players to take up."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, islice
from typing import Literal, NamedTuple

from ..history.names import Position, capital, counted, listed, spelled
from ..history.parts import Clue, Entry, Person, Treasure
from .voice import Voice

_MOST_OF_A_KIND = 2  # Of claims, exiles, grudges and relics. Every wreck and treasure has its hook.
_ON_THE_BRINK = -6.0
_FRESH = 60  # Turns for which a wrecked captain or a deposed ruler is still worth a hook.
_CLAIMS = ("would reward whoever opens its gates", "wants a spy inside its walls")
_REVENGES = ("wants a ship and a crew for revenge", "will sign on with anyone who hunts the same prey")
_BOUNTIES = (
    "offers a bounty",
    "is hiring escorts",
    "would buy them off, if somebody dared to carry the offer",
)
_WITNESSES = ("could find the spot", "remembers the last bearing", "will not speak of it sober")

HookKind = Literal["war", "feud", "claim", "exile", "grudge", "pirates", "relic", "wreck", "treasure"]


class Hook(NamedTuple):
    """A loose end: its `text` for the players, and any `secret` for the game master alone.

    `events` are the ids of those that it rests on, and `where` is the tile that the secret gives away.
    """

    kind: HookKind
    title: str
    text: str
    secret: str
    events: tuple[int, ...]
    where: Position | None


def hooks(voice: Voice) -> list[Hook]:
    """The hooks of a world: quarrels first, then people, then things to find."""
    voice.cited()
    found = [*_war(voice), *_feud(voice)]
    for source in (_claims, _exiles, _grudges):
        found += islice(source(voice), _MOST_OF_A_KIND)
        voice.cited()
    found += [*_pirates(voice), *islice(_relics(voice), _MOST_OF_A_KIND), *_wrecks(voice), *_treasures(voice)]
    return found


def _hook(
    voice: Voice, kind: HookKind, title: str, *sentences: str, secret: str = "", where: Position | None = None
) -> Hook:
    return Hook(kind, capital(title), voice.say(*sentences), secret, voice.cited(), where)


def _ruler(voice: Voice, power: str) -> str:
    return voice.agent(power, voice.events[-1])


def _stands(voice: Voice, power: str) -> bool:
    """Whether a faction or a band is still there at the end."""
    gone = voice.kinds["faction_fell"] + voice.kinds["pirates_routed"]
    return all(entry.who[0] != power for entry in gone)


def _sides(voice: Voice) -> dict[str, int]:
    return dict(zip(voice.factions, voice.world.timeline[-1].sides, strict=True))


def _war(voice: Voice) -> Iterator[Hook]:
    sides = [[power for power, side in _sides(voice).items() if side == one] for one in (1, 2)]
    for war in voice.world.wars[-1:]:
        if war.ended is None and all(sides):
            voice.cite(*(entry.id for entry in voice.during(war) if entry.what.startswith("war_")))
            weaker = min(sides, key=lambda side: sum(voice.factions[power].strength for power in side))
            yield _hook(
                voice,
                "war",
                f"{war.name} goes on",
                f"The war sets {voice.named(sides[0])} against {voice.named(sides[1])}.",
                f"{_ruler(voice, weaker[0])}, on the weaker side, needs ships, or somebody to carry terms.",
            )


def _feud(voice: Voice) -> Iterator[Hook]:
    """The two factions, not at war with each other, who stand worst."""
    world, sides = voice.world, _sides(voice)
    values = {
        (one.id, other.id): world.relations[int(one.sign)][int(other.sign)]
        for one, other in combinations(world.factions, 2)
        if one.survived and other.survived and {sides[one.id], sides[other.id]} != {1, 2}
    }
    if not values:
        return
    pair = min(values, key=values.__getitem__)
    names = voice.named(pair)
    dealings = (entry for entry in reversed(world.events) if set(entry.who) == set(pair))
    sore = next((one for one in dealings if (one.change or 0) < 0 or one.what == "war_started"), None)
    if values[pair] <= _ON_THE_BRINK:
        title, mood = "On the brink", f"{names} are close to war."
    elif values[pair] < 0:
        title, mood = "Bad blood", f"{names} distrust each other."
    else:
        title, mood = "A peace to keep", f"{names} have no quarrel now."
    yield _hook(
        voice,
        "feud",
        title,
        mood,
        f"The latest sore point is {voice.recall(sore.id)}." if sore else "",
        "An envoy could bind them closer, and a false flag could set them fighting.",
        secret=f"Their relationship stands at {values[pair]:g}, on a scale from -10 to 10.",
    )


def _capture_of(voice: Voice, where: Position) -> Entry | None:
    return next((entry for entry in reversed(voice.kinds["building_taken"]) if entry.where == where), None)


def _claims(voice: Voice) -> Iterator[Hook]:
    """Factions whose first city is in other hands."""
    for where, founder in voice.capitals.items():
        port, taken = voice.ports.get(where), _capture_of(voice, where)
        if port and taken and port.owner not in (founder, None) and _stands(voice, founder):
            voice.cite(taken.id, *(one.id for one in voice.kinds["faction_founded"] if one.where == where))
            yield _hook(
                voice,
                "claim",
                f"The keys of {port.name}",
                f"{port.name} was the first city of {voice.names[founder]}, and has been in the hands of "
                f"{voice.names[taken.who[0]]} since turn {taken.when}.",
                f"{_ruler(voice, founder)} {voice.pick('claim', *_CLAIMS)}.",
            )


def _out_of_post(voice: Voice, *hows: str) -> list[Person]:
    """Those whose last post ended in one of these ways, the latest first."""
    people = [person for person in voice.world.people if person.posts[-1].how in hows]
    return sorted(people, key=lambda person: -(person.posts[-1].until or 0))


def _exiles(voice: Voice) -> Iterator[Hook]:
    """Rulers who outlived their factions, or were overthrown of late."""
    for person in _out_of_post(voice, "fell") + _out_of_post(voice, "deposed"):
        post = person.posts[-1]
        voice.cited()
        voice.cite(post.until or 0)
        realm, recent = voice.names[post.power], voice.world.turns - (post.ended or 0) <= _FRESH
        if post.how == "fell":
            first = [where for where, founder in voice.capitals.items() if founder == post.power]
            port = voice.ports.get(first[0]) if first else None
            voice.cite(*(one.id for one in voice.kinds["faction_founded"] if one.who[0] == post.power))
            past = f"the last {post.title} of {realm}, has been in exile since turn {post.ended}"
            wish = voice.pick(
                "exile", f"is raising a fleet to found {realm} anew", f"seeks backers to restore {realm}"
            )
            if port:
                taken = _capture_of(voice, port.where)
                voice.cite(*([taken.id] if taken else []))
                held = (
                    f"now in the hands of {voice.names[port.owner]}" if port.owner else "which stands empty"
                )
                wish += f" at {port.name}, {held}"
        elif recent and _stands(voice, post.power):
            past = f"{post.title} of {realm} until overthrown in turn {post.ended}, is still alive"
            wish = f"wants help against {_ruler(voice, post.power)}"
        else:
            continue
        yield _hook(voice, "exile", f"The return of {person.name}", f"{person.name}, {past}, and {wish}.")


def _grudges(voice: Voice) -> Iterator[Hook]:
    """Captains who lost a ship of late, have none now, and have not had their revenge."""
    for person in _out_of_post(voice, "wrecked"):
        post = person.posts[-1]
        wrongs = [one for one in person.grudges if one.settled is None and one.event == post.until]
        if not wrongs or voice.world.turns - (post.ended or 0) > _FRESH:
            continue
        sinking = voice.events[wrongs[0].event]
        sinker = voice.holder(sinking.ships[-1], sinking.id) if sinking.ships else None
        target = ""
        if (
            sinker
            and sinker.person is not person
            and sinker.post.how is None
            and sinker.post.ship is not None
        ):
            ship = voice.ships[sinker.post.ship].name
            target = f"{sinker.styled}, who did it, still sails {ship}."
        yield _hook(
            voice,
            "grudge",
            f"A crew for {person.name}",
            f"{person.styled} survived {voice.recall(sinking.id)}, and {voice.pick('revenge', *_REVENGES)}.",
            target,
        )


def _pirates(voice: Voice) -> Iterator[Hook]:
    """The bands at large, and who has most cause to be rid of them."""
    for rising in voice.kinds["pirates_rose"]:
        band = rising.who[0]
        if not _stands(voice, band):
            continue
        ships = sum(ship.owner == band and ship.fate == "afloat" for ship in voice.world.ships)
        ports = listed(port.name for port in voice.world.ports if port.owner == band)
        sinkings = [entry for entry in voice.victims(band) if entry.who[-1] in voice.factions]
        sufferers = Counter(entry.who[-1] for entry in sinkings if _stands(voice, entry.who[-1]))
        voice.cite(rising.id, *(entry.id for entry in sinkings))
        bounty = ""
        if sufferers:
            power, lost = sufferers.most_common(1)[0]
            loss = f"{voice.names[power]} has lost {spelled(lost, 'ship')} to them"
            bounty = f"{loss}, and {voice.pick('bounty', *_BOUNTIES)}."
        elif _stands(voice, rising.who[-1]):
            bounty = (
                f"They rose against {voice.names[rising.who[-1]]}, which {voice.pick('bounty', *_BOUNTIES)}."
            )
        base = f"out of {ports}" if ports else "and has no port"
        holding = f"{_ruler(voice, band)} sails {spelled(ships, 'ship')} {base}."
        yield _hook(voice, "pirates", f"A price on {voice.names[band]}", holding, bounty)


def _relics(voice: Voice) -> Iterator[Hook]:
    """Items that did not sink: they are still aboard, or vanished with a routed band."""
    for found in voice.kinds["item_found"]:
        ship = voice.vessels(found)[0]
        if ship.fate == "sunk" or ship.item is None or not (captains := voice.holders(ship.id)):
            continue
        relic, owner = voice.world.item(ship.item), voice.names[ship.owner]
        voice.cite(found.id)
        if ship.where:
            rumour, secret = f"Somewhere in the fleet of {owner} is", f"It is aboard {ship.name}, under"
        else:
            rumour, secret = (
                f"When {owner} were scattered, somebody made off with",
                f"It left {ship.name} with",
            )
        secret = voice.say(f"{secret} {captains[-1].styled}.")
        yield _hook(voice, "relic", relic.name, f"{rumour} {relic.text}.", secret=secret, where=ship.where)


def _clues(voice: Voice, event: int) -> list[Clue]:
    return [clue for clue in voice.world.clues if clue.event == event]


def _answer(voice: Voice, event: int, thing: str, where: Position) -> str:
    """The close clue to a wreck or a treasure, and its very tile."""
    close = [voice.quote(clue.text) for clue in _clues(voice, event) if clue.bearing]
    return " ".join(filter(None, [*close, voice.say(f"{thing} is at column {where[0]}, row {where[1]}.")]))


def _wrecks(voice: Voice) -> Iterator[Hook]:
    for wreck in voice.world.wrecks:
        if wreck.item is None:
            continue
        sinking, relic = voice.events[wreck.event], voice.world.item(wreck.item)
        captain = voice.holder(wreck.ship, wreck.event)
        lives = captain and captain.person.posts[-1].how not in ("drowned", "died")
        voice.cite(sinking.id)
        yield _hook(
            voice,
            "wreck",
            f"The wreck of {wreck.name}",
            f"They say that {wreck.name} carried {relic.text}.",
            f"She went down {voice.place(wreck.where)} in turn {sinking.when}.",
            f"{captain.person.name}, who commanded her, {voice.pick('witness', *_WITNESSES)}."
            if captain and lives
            else "",
            secret=_answer(voice, wreck.event, "The wreck", wreck.where),
            where=wreck.where,
        )


def _whereabouts(voice: Voice, hoard: Treasure) -> str:
    """Where a treasure lies by its close clue, with its worth and its tile."""
    ways = [
        f"{counted(clue.within, 'tile')} {clue.bearing} of {voice.ports[clue.near].name}"
        for clue in _clues(voice, hoard.event)
        if clue.bearing and clue.near in voice.ports
    ]
    way = ways[0] if ways else voice.place(hoard.where)
    return f"{way} (worth {hoard.worth:.0f}, at column {hoard.where[0]}, row {hoard.where[1]})"


def _treasures(voice: Voice) -> Iterator[Hook]:
    """One hook for each band's treasures. Its `where` is the richest."""
    for band in voice.world.pirates:
        if not (hoards := [one for one in voice.world.treasures if one.buried_by == band.id]):
            continue
        voice.cite(*(hoard.event for hoard in hoards))
        islands = listed(dict.fromkeys(voice.world.islands[hoard.island].name for hoard in hoards))
        worth = f"worth {sum(hoard.worth for hoard in hoards):.0f}{' in all' if len(hoards) > 1 else ''}"
        chiefs = voice.holders(band.id)
        richest, *others = sorted(hoards, key=lambda hoard: -hoard.worth)
        answer = _answer(voice, richest.event, f"That hoard, worth {richest.worth:.0f},", richest.where)
        if others:
            rest = "; ".join(_whereabouts(voice, hoard) for hoard in others)
            answer += " " + voice.say(f"The rest of it lies {rest}.")
        yield _hook(
            voice,
            "treasure",
            f"The gold of {band.name}",
            f"They say that {band.name} buried {spelled(len(hoards), 'treasure')}, {worth}, on {islands}.",
            f"{chiefs[-1].person.name}, {'their chief' if band.at_large else 'now in hiding'}, has the map."
            if chiefs
            else "",
            secret=answer,
            where=richest.where,
        )
