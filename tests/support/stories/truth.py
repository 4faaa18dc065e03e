"""What really happened in a world, worked out from its JSON alone."""

import re
from collections import Counter, defaultdict
from types import SimpleNamespace

import numpy as np

NUMBERS = "nought one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
ORDINALS = "second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905


def tokens(text):
    return re.findall(r"<\w+>", text or "")


class Truth:
    """A world's JSON, with each event as the tokens that a story may say of it."""

    def __init__(self, world):
        self.w = w = world.model_dump(mode="json")
        self.names = {w["name"]: "<sea>"} | {one["title"]: f"<{one['id']}>" for one in w["factions"]}
        self.names |= {one["name"]: f"<{one['id']}>" for one in w["factions"] + w["pirates"]}
        self.names |= {one["name"]: f"<item_{one['id']}>" for one in w["items"]}
        self.names |= {one["name"]: f"<ship_{one['id']}>" for one in w["ships"]}
        groups = {
            "isle": "islands",
            "port": "ports",
            "person": "people",
            "war": "wars",
            "monster": "monsters",
        }
        for token, group in groups.items():
            self.names |= {one["name"]: f"<{token}_{number}>" for number, one in enumerate(w[group])}
        self.posts = [
            SimpleNamespace(**post | {"person": f"<person_{one['id']}>", "power": f"<{post['power']}>"})
            for one in w["people"]
            for post in one["posts"]
        ]
        for post in self.posts:
            post.of = post.power if post.ship is None else f"<ship_{post.ship}>"
            self.names[f"{post.title} {self.part(post.person, 'people')['name']}"] = post.person
        self.names = {name.lower(): token for name, token in self.names.items()}
        longest_first = sorted(self.names, key=len, reverse=True)
        self.name = re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b")
        self.ports = {tuple(one["where"]): f"<port_{n}>" for n, one in enumerate(w["ports"])}
        self.items = {f"<ship_{one['id']}>": f"<item_{one['item']}>" for one in w["ships"]}
        self.events, self.kinds, self.first, war = [], defaultdict(list), {}, None
        for event in w["events"]:
            war = f"<war_{len(self.kinds['war_started'])}>" if event["what"] == "war_started" else war
            self.add(event, war)
            war = None if event["what"] == "war_ended" else war
        self.land = self.islands()

    def part(self, token, group):
        return self.w[group][int(token[:-1].rpartition("_")[2])]

    def add(self, event, war):
        who, whom = (
            f"<{one}>".replace("monsters", f"monster_{event.get('monster')}")
            for one in event["who"][:1] + event["who"][-1:]
        )
        ships, where = [f"<ship_{ship}>" for ship in event.get("ships", [])], tuple(event["where"])
        e = SimpleNamespace(**{"tiles": 0, "change": 0} | event | {"who": who, "whom": whom, "ships": ships})
        e.turn, e.war, e.port, e.ship = e.when, war, self.ports.get(where), ships[0] if ships else None
        if e.what == "faction_founded":
            self.first[e.port] = who
        e.founder, e.item = self.first.get(e.port), self.items.get(e.ship)
        notes = [e.circumstance, "earliest" * (not self.kinds[e.what]), "first" * (e.founder == whom)]
        if e.what == "ship_sunk":
            notes += [post.how for post in self.posts if (post.of, post.until) == (e.ship, e.id)]
        if e.what == "building_taken" and any((p.port, p.whom) == (e.port, who) for p in self.kinds[e.what]):
            notes.append("retaken")
        self.events.append(e)
        for kind in (e.what, *(f"{e.what}:{note}" for note in notes)):
            self.kinds[kind].append(e)

    def islands(self):
        """Each land tile, as its column, its row and its island."""
        land = np.array([[tile == "#" for tile in row] for row in self.w["map"]["land"]])
        numbers = np.full(land.shape, -1)
        for number, island in enumerate(self.w["islands"]):
            numbers[tuple(island["centre"][::-1])] = number
        for _ in range(20):
            near = [np.roll(numbers, step, axis) for step in (-1, 1) for axis in (0, 1)]
            numbers = np.where(land, np.max([numbers, *near], axis=0), -1)
        return np.array([(x, y, numbers[y, x]) for y, x in np.argwhere(land)])

    def way(self, start, end):
        size = np.array([self.w["map"]["width"], self.w["map"]["height"]])
        return (np.subtract(end, start) + size // 2) % size - size // 2

    def points(self, word, way):
        signs = {"north": way[1] < 0, "south": way[1] > 0, "west": way[0] < 0, "east": way[0] > 0}
        return all(holds for name, holds in signs.items() if name in word)

    def coasts(self, where):
        """The islands that are nearest to a tile, each with the ways from its nearest shores."""
        ways, found = self.way(self.land[:, :2], where), defaultdict(list)
        apart = (ways**2).sum(axis=1)
        for shore in np.flatnonzero(apart == apart.min()):
            found[f"<isle_{self.land[shore, 2]}>"].append(ways[shore])
        return found

    def lies(self, where, place):
        """Whether a place names the nearest coast, and says rightly how the tile lies to it."""
        word, *_, island = place.split()
        return any(
            (word == "on") != way.any() and self.points(word, way) for way in self.coasts(where)[island]
        )

    def post(self, person, **fields):
        """A person's posts that have these fields."""
        return [p for p in self.posts if p.person == person and fields.items() <= vars(p).items()]

    def succeeds(self, heir, ruler, how, turn):
        old = self.post(ruler, how=how, ended=turn, role="ruler")
        return old and self.post(heir, power=old[0].power, began=turn, role="ruler")

    def held(self, person, of, event):
        return any(
            (post.person, post.of) == (person, of) and post.since <= event and event <= (post.until or event)
            for post in self.posts
        )

    def strengths(self, turn):
        return {f"<faction_{n}>": one for n, one in enumerate(self.w["timeline"][turn - 1]["strengths"])}

    def share(self, faction, turn):
        return round(100 * self.strengths(turn)[faction] / sum(self.strengths(turn).values()))

    def leads(self, faction, turn):
        strengths = self.strengths(turn)
        return all(strengths[faction] > other for key, other in strengths.items() if key != faction)

    def says(self, e, field, value):
        """Whether a field of a claim is true of an event."""
        match field:
            case "by":
                return any(self.held(value, of, e.id) for of in (e.who, *e.ships[e.what == "ship_sunk" :]))
            case "ruler" | "captain":
                return self.held(value, e.whom if field == "ruler" else e.ship, e.id)
            case "place":
                return self.lies(e.where, value)
            case "share":
                return self.share(e.who, e.turn) == value
        return getattr(e, field) == value

    def of(self, kind, among=None, **fields):
        """The events of a kind that have these fields."""
        found = self.kinds[kind] if among is None else [e for e in self.kinds[kind] if e.id in among]
        return [e for e in found if all(self.says(e, *field) for field in fields.items())]

    def captures(self, war):
        """Each port that a war left in other hands: who lost it, and who took it."""
        taken = self.of("building_taken:war", war.ids)
        lost, kept = {e.port: e.whom for e in reversed(taken)}, {e.port: e.who for e in taken}
        return {port: (lost[port], kept[port]) for port in lost if lost[port] != kept[port]}

    def losses(self, power, war):
        taken = self.of("territory_taken:war", war.ids)
        lost = Counter(tile=sum(e.tiles * ((e.whom == power) - (e.who == power)) for e in taken))
        lost["ship_launched"] = len(self.of("ship_sunk:war", war.ids, whom=power))
        for port in [port for port, hands in self.captures(war).items() if hands[0] == power]:
            lost["city_founded" if self.part(port, "ports")["kind"] == "city" else "dock_placed"] += 1
        return lost

    def war(self, token, until=None):
        events = [e for e in self.events[:until] if e.war == token]
        joined = [e.who for e in events if e.what == "war_joined"]
        record = self.part(token, "wars")
        sides = [[f"<{power}>" for power in record[side]] for side in ("attackers", "defenders")]
        assert {*sides[0], *sides[1]} >= {events[0].who, events[0].whom, *joined}
        ids, last = {e.id for e in events}, record["ended"] or self.w["turns"]
        return SimpleNamespace(token=token, start=events[0], end=events[-1], ids=ids, sides=sides, last=last)

    def holdings(self, power):
        ports = [port["kind"] for port in self.w["ports"] if f"<{port['owner']}>" == power]
        ships = len(self.of("ship_launched", who=power)) - len(self.of("ship_sunk", whom=power))
        return +Counter(
            city_founded=ports.count("city"), dock_placed=ports.count("dock"), ship_launched=ships
        )

    def tokenised(self, text):
        text = self.name.sub(lambda found: self.names[found[0]], text.lower())
        text = re.sub(r"(?<=\d),(?=\d{3})", "", re.sub(r", which \w+s [^.]+", self.unless_an_item, text))
        text = re.sub(r"\bno (?=cities|docks|ships)", "0 ", re.sub(r"(not|no) one\b", "none", text))
        text = re.sub(rf"\b({'|'.join(NUMBERS)})\b", lambda found: str(NUMBERS.index(found[0])), text)
        return re.sub(rf"\b({'|'.join(ORDINALS)})\b", lambda found: str(ORDINALS.index(found[0]) + 2), text)

    def unless_an_item(self, found):
        """Drop an item's power, if it is that of the item just named."""
        named = tokens(found.string[: found.start()])[-1:]
        powers = [one["text"].lower() for one in self.w["items"] if [f"<item_{one['id']}>"] == named]
        return "" if any(power.endswith(found[0]) for power in powers) else found[0]
