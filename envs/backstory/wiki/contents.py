"""The players' pages about the whole world: its overview, history, map, rumours and lists."""

from collections.abc import Iterator

from .lore import Lore, public
from .markdown import Link, Page, joined
from .subjects import MENU, dated, ending, fate, office, port_table, rumour_of, span


def content_pages(lore: Lore) -> Iterator[Page]:
    """Every page of the players' that is not about one thing."""
    return (write(lore) for write in (_overview, _history, _map, _rumours, _people, _ships))


def _overview(lore: Lore) -> Page:
    world, page = lore.world, Page(lore.site, "overview", *MENU, "people", "ships")
    page.paragraph(lore.told.overview)
    page.picture("chart", f"A map of {world.name}")
    page.facts(
        {
            "Factions": joined(Link(faction.id) for faction in world.factions),
            "Pirates": joined(Link(band.id) for band in world.pirates),
        }
    )
    page.heading("How things stand")
    page.items(lore.told.standings)
    page.heading("Turning points")
    dated(page, public(lore.told.turning_points))
    page.heading("Wars")
    page.table(
        ("war", "turns", "attackers", "defenders", "ended by"),
        (
            (Link(("war", number)), span(war.began, war.ended), *sides, ending(lore, war))
            for number, war in enumerate(world.wars)
            for sides in [[joined(map(lore.power, side)) for side in (war.attackers, war.defenders)]]
        ),
    )
    return page


def _history(lore: Lore) -> Page:
    page = Page(lore.site, "history", *MENU)
    for passage in lore.told.passages:
        page.heading(f"{passage.heading} ({passage.turns})")
        page.paragraph(passage.summary)
        dated(page, public(passage.lines))
        page.paragraph(passage.outcome)
    return page


def _map(lore: Lore) -> Page:
    world, page = lore.world, Page(lore.site, "map", *MENU)
    page.picture("chart", f"A map of {world.name}")
    page.paragraph(
        f"This is {world.name} in turn {world.turns}. North is up, and a ship that sails off one edge "
        "comes in at the opposite one. Distances are in tiles, and a diagonal step counts as one. "
        "An island's heart is its most central tile."
    )
    page.heading("Islands")
    islands = sorted(range(len(world.islands)), key=lambda number: world.islands[number].name)
    page.paragraph(joined(Link(("island", number)) for number in islands))
    page.heading("Ports")
    port_table(lore, page, sorted(world.ports, key=lambda port: port.name), "island", "held by")
    return page


def _rumours(lore: Lore) -> Page:
    page = Page(lore.site, "rumours", *MENU)
    page.heading("Work for the bold")
    page.labelled(
        (hook.title, hook.text) for hook in lore.told.hooks if hook.kind not in ("wreck", "treasure")
    )
    page.heading("Treasures and wrecks")
    page.items(map(rumour_of, lore.hoards))
    return page


def _people(lore: Lore) -> Page:
    page = Page(lore.site, "people", *MENU)
    for role, heading in (("ruler", "Rulers"), ("chief", "Pirate chiefs"), ("captain", "Captains")):
        posts = [(post, person) for person in lore.world.people for post in person.posts if post.role == role]
        page.heading(heading)
        page.table(
            ("name", "post", "turns"),
            (
                (Link(("person", person.id)), office(post), span(post.began, post.ended))
                for post, person in sorted(posts, key=lambda one: (one[0].power, one[0].since))
            ),
        )
    return page


def _ships(lore: Lore) -> Page:
    page, fleets = Page(lore.site, "ships", *MENU), sorted(lore.world.ships, key=lambda ship: ship.owner)
    rows = ((Link(("ship", one.id)), Link(one.owner), str(one.launched), fate(lore, one)) for one in fleets)
    page.table(("ship", "flag", "launched in turn", "fate"), rows)
    return page
