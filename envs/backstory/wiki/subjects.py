"""The players' page for each power, person, ship, island, war and treasure."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from ..history.names import bearing, listed, offset, spelled
from ..history.parts import Band, Entry, Faction, Person, Port, Post, Treasure, Vessel, WarRecord
from ..history.wording.reasons import recalled
from ..narrative import Line, Passage
from .lore import SECRET_EVENTS, Hoard, Lore, public
from .markdown import Link, Page, Plain, Text, joined

MENU = ("overview", "history", "map", "rumours")
_NEIGHBOURS = 3
_MOODS = ((5, "friends"), (0.5, "on good terms"), (-0.5, "indifferent"), (-6, "distrustful"))  # From here up.
_ROUTINE_AT_SEA = {"trade_trip_completed": "trading trip", "explored_near_border": "border incident"}
_ON_ISLANDS = ("dock_placed", "city_founded", "ship_sunk", "monster_appeared", "monster_slain")
_PARTINGS = {
    "died": "died in office",
    "deposed": "overthrown",
    "fell": "exiled when the realm fell",
    "drowned": "went down with the ship",
    "wrecked": "survived the wreck",
    "promoted": "came ashore to rule",
    "scattered": "went into hiding",
}


def subject_pages(lore: Lore) -> Iterator[Page]:
    """Every page about one thing."""
    world, logs, scenes = lore.world, defaultdict(list), defaultdict(list)
    for entry in world.events:
        for ship in (entry.ships or ()) if entry.what not in SECRET_EVENTS else ():
            logs[ship].append(entry)
        if entry.what in _ON_ISLANDS:
            scenes[lore.island(entry.where)].append(entry)
    yield from (_power(lore, power) for power in world.powers.values())
    yield from (_person(lore, life.person, life.text, logs) for life in lore.told.lives)
    yield from (_ship(lore, ship, logs[ship.id]) for ship in world.ships)
    yield from (_island(lore, number, scenes[number]) for number in range(len(world.islands)))
    wars = [passage for passage in lore.told.passages if passage.chapter.war]
    yield from (_war(lore, number, passage) for number, passage in enumerate(wars))
    yield from (_hoard(lore, hoard) for hoard in lore.hoards)


def dated(page: Page, lines: Iterable[Line], entries: Iterable[Entry] = ()) -> None:
    """List events in order, with their turns: the story's `lines`, and any of `entries` that has no line."""
    texts = {entry.id: (entry.when, entry.text) for entry in entries}
    texts |= {line.entry.id: (line.entry.when, line.text) for line in lines}
    page.labelled((f"Turn {when}", text) for _, (when, text) in sorted(texts.items()))


def span(began: int, ended: int | None) -> str:
    """The turns that something lasted, as for a table."""
    return f"since {began}" if ended is None else f"{began} to {ended}" if ended > began else str(began)


def ending(lore: Lore, war: WarRecord) -> str:
    """How a war ended, such as "the retreat of Galdor"."""
    if war.how in ("retreat", "collapse"):
        return f"the {war.how} of {lore.names[lore.during(war)[-1].who[-1]]}"
    return {"truce": "a truce", None: "not yet"}.get(war.how, "exhaustion")


def fate(lore: Lore, ship: Vessel) -> str:
    """What became of a ship. It does not say where a wreck lies."""
    if sinking := lore.sinkings.get(ship.id):
        by = lore.monster(sinking) if sinking.who[0] == "monsters" else lore.names[sinking.who[0]]
        return f"sunk by {by} in turn {sinking.when}"
    return "lost from sight when her band was scattered" if ship.fate == "scattered" else ship.fate


def office(post: Post) -> Text:
    """A post in words, such as "Captain of the Sea Hare, for Galdor"."""
    ship: list[Text] = [] if post.ship is None else [Link(("ship", post.ship)), ", for "]
    return [f"{post.title} of ", *ship, Link(post.power)]


def port_table(lore: Lore, page: Page, ports: Iterable[Port], *more: str) -> None:
    """Add a table of ports. `more` are its last columns, out of "island" and "held by"."""

    def row(port: Port) -> list[Text]:
        cells = {"island": Link(("island", port.island)), "held by": lore.power(port.owner)}
        return [Plain(port.name), port.kind, str(port.built), *(cells[head] for head in more)]

    page.table(("port", "kind", "built in turn", *more), map(row, ports))


def _tenure(post: Post) -> tuple[str, str]:
    return span(post.began, post.ended), _PARTINGS.get(post.how or "", "")


def _holders(lore: Lore, page: Page, of: str | int) -> None:
    rows = ((Link(("person", one.person.id), one.styled), *_tenure(one.post)) for one in lore.holders(of))
    page.table(("name", "turns", "end"), rows)


def _open_threads(lore: Lore, page: Page, hoards: Iterable[Hoard] = ()) -> None:
    """The hooks that name this page's subject, and the rumours of these hoards."""
    page.heading("Rumours and hooks")
    hooks = (hook for hook in lore.hooks[page.key] if hook.kind not in ("wreck", "treasure"))
    page.labelled((hook.title, hook.text) for hook in hooks)
    page.items(map(rumour_of, hoards))


def rumour_of(hoard: Hoard) -> Text:
    """A link to a hoard, and what is said of it."""
    return [Link(("hoard", hoard.number)), ": ", " ".join(clue.text for clue in hoard.rumours)]


def _power(lore: Lore, power: Faction | Band) -> Page:
    world, page = lore.world, Page(lore.site, power.id, *MENU)
    end = [one for one in lore.kinds["faction_fell"] + lore.kinds["pirates_routed"] if one.who[0] == power.id]
    start = [
        one for one in lore.kinds["faction_founded"] + lore.kinds["pirates_rose"] if one.who[0] == power.id
    ]
    leader = None if end else lore.holder(power.id, len(world.events) - 1)
    is_faction = isinstance(power, Faction)
    page.facts(
        {
            "In full": power.title if is_faction else "",
            "Founded" if is_faction else "Rose": [
                f"turn {one.when}, {lore.place(one.where)}" for one in start
            ],
            "Fell" if is_faction else "Scattered": [f"turn {one.when}" for one in end],
            "Led by": Link(("person", leader.person.id), leader.styled) if leader else "",
            "Capital" if is_faction else "Lair": [
                port.name for port in world.ports if port.where == power.home and port.owner == power.id
            ],
            "Strength": f"{lore.share(power.id, world.turns):.0%} of all" if is_faction and not end else "",
        }
    )
    buried = (
        one for one in lore.hoards if isinstance(one.remains, Treasure) and one.remains.buried_by == power.id
    )
    _open_threads(lore, page, buried)
    page.heading("Rulers" if is_faction else "Chiefs")
    _holders(lore, page, power.id)
    page.heading("Relations")
    page.items(_relations(lore, power) if is_faction and power.survived else ())
    page.heading("Wars")
    page.table(
        ("war", "turns", "against", "ended by"),
        (
            (
                Link(("war", number)),
                span(war.began, war.ended),
                joined(map(lore.power, foes)),
                ending(lore, war),
            )
            for number, war in enumerate(world.wars)
            for side, other in ((war.attackers, war.defenders), (war.defenders, war.attackers))
            if power.id in side
            for foes in [[foe for foe in other if foe != power.id]]
        ),
    )
    page.heading("Ports")
    port_table(lore, page, (port for port in world.ports if port.owner == power.id), "island")
    page.heading("Ships")
    fleet = sorted(
        (ship for ship in world.ships if ship.owner == power.id), key=lambda one: one.fate != "afloat"
    )
    rows = ((Link(("ship", ship.id)), str(ship.launched), fate(lore, ship)) for ship in fleet)
    page.table(("ship", "launched in turn", "fate"), rows)
    page.heading("History")
    dated(page, lore.lines[power.id])
    return page


def _relations(lore: Lore, faction: Faction) -> Iterator[Text]:
    world, seat = lore.world, int(faction.sign)
    sides = world.timeline[-1].sides
    for other, value, side in zip(world.factions, world.relations[seat], sides, strict=True):
        if other is not faction and other.survived:
            mood = next((words for least, words in _MOODS if value >= least), "close to war")
            if side and sides[seat]:
                mood = "on the same side of the war" if side == sides[seat] else "at war"
            yield [Link(other.id), f": {mood}"]


def _person(lore: Lore, person: Person, life: str, logs: dict[int, list[Entry]]) -> Page:
    page = Page(lore.site, ("person", person.id), *MENU, "people")
    page.paragraph(life)
    page.table(("post", "turns", "end"), ((office(post), *_tenure(post)) for post in person.posts))
    _open_threads(lore, page)
    page.heading("Grudges")
    page.table(
        ("against", "over", "settled"),
        (
            (lore.power(grudge.against), recalled(lore, lore.events[grudge.event]), settled)
            for grudge in person.grudges
            for settled in ["no" if grudge.settled is None else f"in turn {lore.events[grudge.settled].when}"]
        ),
    )
    page.heading("History")
    deeds = (
        entry
        for post in person.posts
        if post.ship is not None
        for entry in logs[post.ship]
        if post.since <= entry.id <= (post.until or entry.id)
        and entry.what in ("ship_launched", "ship_sunk", "monster_slain", "battle_aid_given", "ship_attacked")
    )
    dated(page, lore.lines[page.key], deeds)
    return page


def _ship(lore: Lore, ship: Vessel, log: list[Entry]) -> Page:
    page = Page(lore.site, ("ship", ship.id), *MENU, "ships")
    routine = Counter(entry.what for entry in log)
    counts = (spelled(routine[what], noun) for what, noun in _ROUTINE_AT_SEA.items() if routine[what])
    page.facts(
        {
            "Flag": Link(ship.owner),
            "Launched": f"turn {ship.launched}",
            "Fate": fate(lore, ship),
            "Known for": listed(counts),
        }
    )
    _open_threads(lore, page, (one for one in lore.hoards if getattr(one.remains, "ship", None) == ship.id))
    page.heading("Captains")
    _holders(lore, page, ship.id)
    page.heading("Log")
    told = {entry.id: entry for entry in log if entry.what not in _ROUTINE_AT_SEA}
    lines = (line for line in lore.lines[ship.owner] if line.entry.id in told)
    dated(page, lines, told.values())
    return page


def _island(lore: Lore, number: int, scenes: list[Entry]) -> Page:
    world, page = lore.world, Page(lore.site, ("island", number), *MENU)
    centre, size = world.islands[number].centre, (world.map.width, world.map.height)
    ways = {
        other: offset(centre, one.centre, *size) for other, one in enumerate(world.islands) if other != number
    }
    nearest = sorted(ways, key=lambda other: ways[other][0] ** 2 + ways[other][1] ** 2)[:_NEIGHBOURS]
    holders = Counter(world.owner_at(where) for where in lore.land[number])
    page.facts(
        {
            "Size": spelled(holders.total(), "tile"),
            "Held by": joined(lore.power(power) for power, _ in holders.most_common()),
            "Neighbours": joined(
                [Link(("island", one)), f" to the {bearing(*ways[one])}"] for one in nearest
            ),
        }
    )
    _open_threads(
        lore, page, (one for one in lore.hoards if any(clue.near == centre for clue in one.rumours))
    )
    page.heading("Ports")
    port_table(lore, page, (port for port in world.ports if port.island == number), "held by")
    page.heading("History")
    dated(page, (line for line in lore.lines[page.key] if lore.island(line.entry.where) == number), scenes)
    return page


def _war(lore: Lore, number: int, passage: Passage) -> Page:
    world, page = lore.world, Page(lore.site, ("war", number), *MENU)
    war = world.wars[number]

    def neighbour(other: int) -> Text:
        return Link(("war", other)) if 0 <= other < len(world.wars) else ""

    page.facts(
        {
            "Turns": span(war.began, war.ended),
            "Attackers": joined(map(lore.power, war.attackers)),
            "Defenders": joined(map(lore.power, war.defenders)),
            "Ended by": ending(lore, war) if war.how else "",
            "The war before": neighbour(number - 1),
            "The next war": neighbour(number + 1),
        }
    )
    page.paragraph(passage.summary)
    _open_threads(lore, page)
    during = lore.during(war)
    page.heading("Course")
    fought = {*war.attackers, *war.defenders}
    lines = (
        line
        for line in public(passage.lines)
        if line.entry.id <= during[-1].id and fought.intersection(line.entry.who)
    )
    dated(page, lines, (one for one in during if one.what == "ship_sunk" and one.circumstance == "war"))
    page.heading("Outcome")
    page.paragraph(passage.outcome)
    page.heading("The grievances behind it")
    dated(page, (), (lore.events[cause] for cause in during[0].why.causes))
    return page


def _hoard(lore: Lore, hoard: Hoard) -> Page:
    page, remains = Page(lore.site, ("hoard", hoard.number), *MENU), hoard.remains
    for clue in hoard.rumours:
        page.paragraph(clue.text)
    event = lore.events[remains.event]
    if isinstance(remains, Treasure):
        facts: dict[str, Text] = {
            "Buried by": Link(remains.buried_by),
            "Island": Link(("island", remains.island)),
        }
        holder = lore.holder(remains.buried_by, event.id)
    else:
        ship = lore.ships[remains.ship]
        facts = {"Ship": [Link(("ship", ship.id)), " of ", Link(ship.owner)], "Fate": fate(lore, ship)}
        holder = lore.holder(ship.id, event.id)
    if holder and holder.person.posts[-1].how not in ("died", "drowned"):
        facts["Who may know more"] = Link(("person", holder.person.id))
    page.facts(facts)
    return page
