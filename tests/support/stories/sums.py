"""The claims that are not of one event, such as a war's cost, each as a pattern with its test.

`t` is the `Truth`, `c` is the context of the text, and `m` has the fields that the pattern matched.
"""

import re
from collections import Counter

from .truth import tokens

COUNTED = {
    "border": "explored_near_border", "invasion": "territory_taken", "stolen": "building_taken",
    "attack": "ship_attacked", "scare": "grew_too_strong", "refusals? of": "aid_denied",
    "to trade": "trade_route_denied", "failed": "diplomacy_failed", "alone": "battle_aid_denied",
    "route": "trade_route_started", "warm": "diplomacy_succeeded", "gift": "aid_given",
    "rescue": "battle_aid_given", "cit": "city_founded", "dock": "dock_placed", "ship": "ship_launched",
    "tile": "tile",
}  # fmt: skip


def things(text):
    """A list such as "2 cities and a dock" as counts by kind of event."""
    counts = Counter()
    for part in re.split(", | and ", text):
        number = part.split()[0]
        kind = next(kind for word, kind in COUNTED.items() if re.search(word, part))
        counts[kind] = int(number) if number.isdigit() else 1
    return +counts


def sums(t, c):
    """The patterns that a text in this context may have."""
    return _life(t, c) if c.person else _overview(t, c) | _chapters(t, c) | _lines(t, c) | _ending(t, c)


def _overview(t, c):
    """The summary and its turning points."""
    w, war, own, turns = t.w, c.war, c.event, range(1, t.w["turns"] + 1)

    return {
        "{many} shared <sea> for {n} turn": lambda m: (
            (tokens(m.many), m.n) == (list(t.strengths(1)), w["turns"])
        ),
        "{n} wars?, which filled {m} of": lambda m: (
            (m.n, m.m)
            == (
                len(t.of("war_started")),
                len(
                    {
                        turn
                        for n in range(m.n)
                        for one in [t.war(f"<war_{n}>")]
                        for turn in range(one.start.turn, one.last + 1)
                    }
                ),
            )
        ),
        "{n} pirate bands? rose": lambda m: m.n == len(t.of("pirates_rose")),
        "rivals were {a} and {b}, who began {n}": lambda m: (
            m.n == sum({e.who, e.whom} == {m.a, m.b} for e in t.of("war_started"))
        ),
        "{a} was the strongest for {n}": lambda m: m.n == sum(t.leads(m.a, turn) for turn in turns),
        "{a} took the lead for good in turn {turn}": lambda m: (
            m.turn == 1 + max((n for n in turns if not t.leads(m.a, n)), default=0)
        ),
        "{many} did not live": lambda m: tokens(m.many) == [e.who for e in t.of("faction_fell")],
        "{a} fell, from a peak of {n}%": lambda m: (
            (own.what, own.who, m.n) == ("faction_fell", m.a, max(t.share(m.a, turn) for turn in turns))
        ),
        "drew in {n} more": lambda m: (
            m.n + 2 == len({one for side in war.sides for one in side if "faction" in one})
        ),
        "went on to sink {n}": lambda m: m.n == len(t.of("ship_sunk", who=own.who)),
        "{a} (sank|rose) from {n}% to {m}%": lambda m: (
            (t.share(m.a, war.start.turn), t.share(m.a, war.last), m.n > m.m) == (m.n, m.m, "sank" in m.text)
        ),
        "that left {a} the strongest": lambda m: t.leads(m.a, war.last),
        "{a} lost its first city, {port}, to {b}": lambda m: (
            t.first[m.port] == m.a
            and (
                t.of("building_taken", [own.id], who=m.b, whom=m.a, port=m.port)
                or t.captures(war)[m.port] == (m.a, m.b)
            )
        ),
        "(?<=, and ){person} was overthrown": lambda m: t.post(m.person, how="deposed", until=war.end.id),
    }


def _chapters(t, c):
    """What opens and closes a chapter."""
    war, own = c.war, c.event

    def tally(events):
        return Counter(e.what for e in events)

    def dealings(m, sign):
        deeds = [e for e in t.events if e.id in c.ids and {e.who, e.whom} == {m.a, m.b}]
        return sign * sum(e.change for e in deeds) > 0 and things(m.things) == tally(
            e for e in deeds if sign * e.change > 0
        )

    def quarrel(m):
        causes = [t.events[cause] for cause in war.start.why["causes"]]
        since = min(cause.turn for cause in causes)
        return (m.a, m.b, m.turn, things(m.things)) == (war.start.who, war.start.whom, since, tally(causes))

    def claimed(m):
        tiles = [sum(e.tiles for e in t.of("waters_claimed:plain", c.ids, **by)) for by in ({}, {"who": m.a})]
        return tiles == [m.n, m.m or m.n]

    return {
        "explorers claimed {n} tiles, ({m}|all) of them for {a}": claimed,
        "of {n} tiles that were newly claimed, {a} took ({m}|all)": claimed,
        "(built|paid for) {things}": lambda m: (
            things(m.things)
            == tally(
                e
                for kind in ("city_founded", "dock_placed", "ship_launched")
                for e in t.of(f"{kind}:plain", c.ids)
            )
        ),
        "{a} sank {n} ship": lambda m: m.n == len(t.of("ship_sunk", c.ids, who=m.a)),
        "{a} and {b} drew closer, through {things}": lambda m: dealings(m, 1),
        r"(?:(?<=\. )|^){things} brought {a} and {b} closer": lambda m: dealings(m, 1),
        "{a} and {b} fell out, over {things}": lambda m: dealings(m, -1),
        "soured between {a} and {b}, over {things}": lambda m: dealings(m, -1),
        "between {a} and {b} went back to turn {turn}, and had grown through {things}": quarrel,
        "since turn {turn}, bad blood had built up between {a} and {b} over {things}": quarrel,
        "{a} and {b} had been counting grievances since turn {turn}: {things}": quarrel,
        r"{a} (stood alone|(was joined by|had the help of|was backed by) {many})": lambda m: (
            [m.a, *tokens(m.many)] in war.sides
        ),
        "nobody else took part in {war}|{a} and {b} fought alone": lambda m: not t.of("war_joined", war.ids),
        "{many} changed sides": lambda m: set(tokens(m.many)) == set(war.sides[0]) & set(war.sides[1]),
        "{war} (was still raging|goes on)": lambda m: t.war(m.war).end.what != "war_ended",
        "({war}|it had|it) cost {a} {things}": lambda m: (
            things(m.things) == +t.losses(m.a, war) and m.war in (None, war.token)
        ),
        "{a} lost {things}": lambda m: things(m.things) == +t.losses(m.a, war),
        "{a} had lost {things}": lambda m: things(m.things) == +t.losses(m.a, t.war(war.token, own.id)),
        "the war had cost {a} no ground": lambda m: not +t.losses(m.a, t.war(war.token, own.id)),
        "{war} cost the factions no ground": lambda m: not any(+t.losses(one, war) for one in t.strengths(1)),
        "{a} gained {n} tiles(, with {many})?(, for the loss of {things})?": lambda m: (
            -t.losses(m.a, war)["tile"] == m.n
            and set(tokens(m.many)) == {port for port, hands in t.captures(war).items() if hands[1] == m.a}
            and (things(m.things) if m.things else Counter()) == +t.losses(m.a, war)
        ),
        "fiercest around {isle}, where {n} ships": lambda m: (
            m.n <= sum(m.isle in t.coasts(e.where) for e in t.of("ship_sunk:war", war.ids))
        ),
        "{person} of {a} died in turn {turn}, and was followed by {heir}": lambda m: (
            t.succeeds(m.heir, m.person, "died", m.turn) and t.post(m.heir, power=m.a)
        ),
        "by turn {turn}, {a} (had overtaken {b}|was the strongest)": lambda m: (
            t.leads(m.a, m.turn) and (not m.b or t.leads(m.b, t.events[min(c.ids)].turn))
        ),
        "remembered of turns? {n}( to {m})?": lambda m: m.n == t.events[min(c.ids)].turn,
    }


def _lines(t, c):
    """What a line says besides its event."""
    war, own = c.war, c.event

    def bears(who):
        """Whether a power or its ruler is a party to the line's event, and suffered what it recalls."""
        powers = {who, *(p.power for p in t.post(who))} & {own.who, own.whom}
        return any(t.events[event].whom in powers for event in c.ids if event < own.id)

    return {
        "({person}|{a}) (had not forgotten|still smarted|had never "
        "forgiven|had wanted revenge|had long brooded)": lambda m: bears(m.person or m.a),
        "for ({person}|{a}), (it was the answer|it was revenge|that settled)": lambda m: bears(
            m.person or m.a
        ),
        r", in turn {turn}\.": lambda m: m.turn == own.turn,
        "it was the {n} war that began": lambda m: (
            m.n == sum({e.who, e.whom} == {own.who, own.whom} for e in t.of("war_started", range(own.id + 1)))
        ),
        "{a} on (the side|that) of {b}": lambda m: any(side[0] == m.b and m.a in side for side in war.sides),
        "{a} had none ship left": lambda m: (
            len(t.of("ship_launched", range(own.id), who=m.a))
            == len(t.of("ship_sunk", range(own.id), whom=m.a))
        ),
        "(brought down {person}|{ruler} was overthrown for the defeat), and "
        "{heir}(, the captain of {ship},)? took": lambda m: (
            t.succeeds(m.heir, m.person or m.ruler, "deposed", own.turn)
            and (not m.ship or t.post(m.heir, of=m.ship, ended=own.turn))
        ),
        "{person}, who had (been [a-z]+ of|commanded {ship} for) {a} until turn {turn}": lambda m: t.post(
            m.person, of=m.ship or m.a, power=m.a, ended=m.turn
        ),
    }


def _ending(t, c):
    """How things stand, and the hooks."""
    w, own = t.w, c.event

    def hoards(band):
        return [one for one in w["treasures"] if f"<{one['buried_by']}>" == band]

    def buried(m):
        isles = {f"<isle_{one['island']}>" for one in hoards(m.a)}
        worth = round(sum(one["worth"] for one in hoards(m.a)))
        return (len(hoards(m.a)), worth, isles) == (m.n, m.m, set(tokens(m.many)))

    def dig(m):
        way = t.way(t.part(m.port, "ports")["where"], (m.x, m.y))
        sites = [(tuple(t.events[event].where), event) for event in c.ids]
        worths = {one["event"]: round(one["worth"]) for one in w["treasures"]}
        there = [event for where, event in sites if where == (m.x, m.y) and worths.get(event) == m.m]
        return there and max(abs(way)) == m.n and t.points(m.way, way)

    def owner(port):
        return f"<{t.part(port, 'ports')['owner']}>"

    def relation(a, b):
        return w["relations"][int(a[-2])][int(b[-2])]

    def at_war(side):
        return [f"<faction_{n}>" for n, one in enumerate(w["timeline"][-1]["sides"]) if one == side]

    return {
        r"{a}, under {person}, (is the greatest power, with|has) {n}% of all strength: {things}": lambda m: (
            t.post(m.person, of=m.a, how=None)
            and (m.n, things(m.things)) == (t.share(m.a, w["turns"]), t.holdings(m.a))
            and ("greatest" in m.text) == bool(t.of("history_ended", who=m.a))
        ),
        "{many} are still at large": lambda m: (
            set(tokens(m.many))
            == {e.who for e in t.of("pirates_rose")} - {e.who for e in t.of("pirates_routed")}
        ),
        "the war sets {many} against": lambda m: tokens(m.many) == at_war(1),
        r"(?<= against ){many}\. {person} of {a}, on the weaker side": lambda m: (
            tokens(m.many) == at_war(2) and t.post(m.person, of=m.a, how=None)
        ),
        "{a} and {b} (are close to war|distrust each other|have no quarrel "
        "now).*stands at {n}, on a scale from -10 to 10": lambda m: (
            relation(m.a, m.b) == m.n and (m.n < 0) != ("quarrel now" in m.text)
        ),
        "{port} was the first city of {a}, and has been in the hands of {b} since turn {turn}": lambda m: (
            (t.first[m.port], owner(m.port), t.of("building_taken", port=m.port)[-1].turn)
            == (m.a, m.b, m.turn)
        ),
        "(help against )?{person} of {a}(?= would| wants| sails|\\.)": lambda m: t.post(
            m.person, of=m.a, how=None
        ),
        "{person}, the last [a-z]+ of {a}, has been in exile since turn {turn}, .* {b}( "
        "anew)? at {port}, (which stands empty|now in the hands of {who})": lambda m: (
            t.post(m.person, of=m.a, how="fell", ended=m.turn)
            and (t.first[m.port], m.b, owner(m.port)) == (m.a, m.a, m.who or "<None>")
        ),
        "{person}, [a-z]+ of {a} until overthrown in turn {turn}": lambda m: t.post(
            m.person, of=m.a, how="deposed", ended=m.turn
        ),
        "^{person} survived": lambda m: (
            t.post(m.person)[-1].until == own.id and t.post(m.person)[-1].how == "wrecked"
        ),
        "{person}, who did it, still sails {ship}": lambda m: (
            own.ships[1:] == [m.ship] and t.held(m.person, m.ship, own.id) and t.post(m.person, how=None)
        ),
        "sails {n} ships? (out of {many})?": lambda m: (
            t.holdings(own.who)["ship_launched"] == m.n
            and set(tokens(m.many)) == {p for p in t.ports.values() if owner(p) == own.who}
        ),
        "{a} has lost {n} ships? to them": lambda m: m.n == len(t.of("ship_sunk", who=own.who, whom=m.a)),
        "they rose against {a}": lambda m: own.whom == m.a,
        "(fleet of|when) {a} (is|were scattered, somebody made off with) "
        "{item}.*(aboard|left) {ship},? (under|with) {person}": lambda m: (
            (own.who, own.item, own.ship) == (m.a, m.item, m.ship)
            and not t.of("ship_sunk", ship=m.ship)
            and ("fleet" in m.text) == bool(t.post(m.person, of=m.ship, how=None))
        ),
        "that {ship} carried {item}": lambda m: (
            (own.what, own.ship, own.item) == ("ship_sunk", m.ship, m.item)
        ),
        "{person}, who commanded her": lambda m: (
            t.held(m.person, own.ship, own.id) and not t.post(m.person, how="drowned")
        ),
        "snag on {ship} {n} tiles? {way} of {port}. in her lies {item}. the "
        "wreck is at column {x}, row {y}(?P<m>)": lambda m: (
            dig(m) and (m.ship, m.item) == (own.ship, own.item)
        ),
        "{a} buried {n} treasures?, worth {m}( in all)?, on {many}": buried,
        "{person}, (their chief|now in hiding), has": lambda m: t.post(
            m.person, of=own.who, how=None if "chief" in m.text else "scattered"
        ),
        r"hand of {a} remembers digging (their \d+ pit )?{n} tiles? {way} of {port}. that "
        r"hoard, worth {m}, is at column {x}, row {y}": lambda m: dig(m) and m.a == own.who,
        r"{n} tiles? {way} of {port} \(worth {m}, at column {x}, row {y}\)": dig,
    }


def _life(t, c):
    """A biography. Each post that it begins sets `c.post` for the claims after it."""
    end = len(t.events) - 1

    def term():
        """The events in the post that a life has come to."""
        return range(c.post.since, (c.post.until or end) + 1)

    def begins(m):
        found = t.post(c.person, began=m.turn, power=m.a, of=m.ship or m.a)
        c.post = found[0] if found else None
        return found and t.events[c.post.since].turn == m.turn

    def kills(kind):
        return [e for e in t.of(kind, term(), who=c.post.power) if c.post.of in (e.who, *e.ships)]

    def wins():
        return [e for e in t.of("war_ended", term(), who=c.post.power) if e.how in ("collapse", "retreat")]

    def one_or_all(m, events, field):
        return [getattr(e, field) for e in events] == tokens(m.many) if m.many else len(events) == m.n

    def parted(m):
        last = t.events[c.post.until + (c.post.how == "died")]
        causes = {
            "died in office": last.war is None or last.what == "war_started",
            "was overthrown": last.what == "war_ended" and last.whom == c.post.power,
            "went into exile": last.what == "faction_fell" and last.who == c.post.power,
            "drowned": last in t.kinds["ship_sunk:drowned"] and last.ship == c.post.of,
            "was wrecked": last in t.kinds["ship_sunk:wrecked"] and last.ship == c.post.of,
            "came ashore": t.held(c.person, c.post.power, last.id + 1) or last.id == end,
            "went into hiding": last.what == "pirates_routed" and last.who == c.post.power,
        }
        return causes[m.text.partition(" in turn")[0]] and last.turn == m.turn

    return {
        r"(?:^|(?<=\. )){person}": lambda m: m.person == c.person,
        "((was|has been) [a-z]+ of|led|commanded {ship} for) {a} (from|since) turn {turn}": begins,
        "declared ((?=<war){many}|{n} wars)": lambda m: one_or_all(
            m, t.of("war_started", term(), who=c.post.power), "war"
        ),
        "won ({many}|{n} wars)": lambda m: one_or_all(m, wins(), "war"),
        "won it": lambda m: (
            [e.war for e in wins()] == [e.war for e in t.of("war_started", term(), who=c.post.power)]
        ),
        "s[au]nk ({many}|{n} ships)": lambda m: one_or_all(m, kills("ship_sunk"), "ship"),
        "sl(ew|ain) ({many}|{n} monsters)": lambda m: one_or_all(m, kills("monster_slain"), "whom"),
        "(died in office|was overthrown|went into exile|drowned|was wrecked|came "
        "ashore|went into hiding) in turn {turn}": parted,
        "took revenge in turn {turn}": lambda m: any(
            t.of(kind, c.ids, turn=m.turn, by=c.person)
            for kind in ("ship_sunk", "building_taken", "war_ended")
        ),
    }
