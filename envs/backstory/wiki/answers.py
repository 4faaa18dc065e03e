"""The game master's pages: where everything lies, the secrets behind the hooks, and every event."""

from collections.abc import Iterator

from ..history.causes import causes_of
from ..history.names import capital
from ..history.parts import Treasure
from ..narrative import Passage
from .lore import MASTER, PLAYERS, Hoard, Lore, tile
from .markdown import Link, Page, Plain, Text
from .subjects import dated

_MENU = ("home", "answers")


def answer_pages(lore: Lore) -> Iterator[Page]:
    """Every page that the players are not meant to see."""
    yield from (_home(lore), _answers(lore))
    yield from (_answer(lore, hoard) for hoard in lore.hoards)
    yield from (_events(lore, number, passage) for number, passage in enumerate(lore.told.passages))


def _home(lore: Lore) -> Page:
    world, page = lore.world, Page(lore.site, "home")
    source = f"a branch of seed {world.seed}" if world.without else f"seed {world.seed}"
    page.paragraph(f"{lore.told.title}, from {source} of Freebooter's Backstory.")
    page.items(
        [
            [
                Link("overview"),
                f" leads to all that the players may know. Give them the folder '{PLAYERS}' alone: no "
                "page in it holds an answer, or links to one.",
            ],
            [
                Link("answers"),
                f" and the rest of the folder '{MASTER}' are for the game master. They say where each "
                "treasure lies, and list every event.",
            ],
        ]
    )
    page.paragraph(
        "Add notes, and edit any page. If this folder is written again, your files and the pages that you "
        "have changed are left as they are."
    )
    return page


def _prize(lore: Lore, hoard: Hoard) -> str:
    remains = hoard.remains
    if isinstance(remains, Treasure):
        return f"treasure worth {remains.worth:.0f}"
    return lore.world.item(remains.item or "").name


def _answers(lore: Lore) -> Page:
    world, page = lore.world, Page(lore.site, "answers", *_MENU, "overview")
    page.picture("marked chart", "The map, with every wreck, and the treasures by their numbers")
    page.heading("Treasures and wrecks")
    page.table(
        ("on the map", "answer", "holds", "lies at"),
        (
            (
                str(one.number),
                Link(("answer", one.number), one.title),
                _prize(lore, one),
                tile(one.remains.where),
            )
            for one in lore.hoards
        ),
    )
    page.heading("Behind the hooks")
    hooks = (hook for hook in lore.told.hooks if hook.secret and hook.kind not in ("wreck", "treasure"))
    page.labelled((hook.title, f"{hook.text} The secret: {hook.secret}") for hook in hooks)
    page.heading("Where the items are")
    page.items(_items(lore))
    page.heading("Relationships")
    page.paragraph("They run from -10 to 10.")
    standing = [faction for faction in world.factions if faction.survived]
    page.table(
        ["faction", *(Link(faction.id) for faction in standing)],
        (
            [Link(one.id), *("" if one is other else f"{row[int(other.sign)]:g}" for other in standing)]
            for one in standing
            for row in [world.relations[int(one.sign)]]
        ),
    )
    page.heading("Every event")
    chapters = enumerate(lore.told.passages)
    page.items([Link(("events", number), one.heading), f" ({one.turns})"] for number, one in chapters)
    return page


def _items(lore: Lore) -> Iterator[Text]:
    wrecks = {getattr(hoard.remains, "ship", None): hoard for hoard in lore.hoards}
    for ship in lore.world.ships:
        if ship.item:
            hull = Link(("ship", ship.id))
            where: Text = ["It left ", hull, " when ", Link(ship.owner), " were scattered"]
            if ship.id in wrecks:
                where = ["It lies in ", Link(("answer", wrecks[ship.id].number), f"the wreck of {ship.name}")]
            elif ship.where:
                where = ["It is aboard ", hull, " of ", Link(ship.owner), f", at {tile(ship.where)}"]
            yield [f"{capital(lore.world.item(ship.item).text)}. ", where, "."]


def _answer(lore: Lore, hoard: Hoard) -> Page:
    page, where = Page(lore.site, ("answer", hoard.number), *_MENU), hoard.remains.where
    event = lore.events[hoard.remains.event]
    # A sinking's first ship is the one that sank, and a burial's only one is the one that put ashore.
    captain = lore.holder(event.ships[0], event.id) if event.ships else None
    page.facts(
        {
            "Lies at": [
                f"{tile(where)}, {lore.place(where)}. It is number {hoard.number} on ",
                Link("answers", "the map"),
            ],
            "Holds": _prize(lore, hoard),
            "That tile is held by": lore.power(lore.world.owner_at(where)),
            "Captain at the time": Link(("person", captain.person.id), captain.styled) if captain else "",
            "The players' page": Link(("hoard", hoard.number)),
        }
    )
    page.heading("What the players have heard")
    page.items(clue.text for clue in hoard.rumours)
    page.heading("A closer clue, to hand out")
    page.items(clue.text for clue in hoard.close_clues)
    page.heading("How it came there")
    dated(page, (), (entry for _, entry in causes_of(lore.world, event.id, past_wars=False)))
    return page


def _events(lore: Lore, number: int, passage: Passage) -> Page:
    page = Page(lore.site, ("events", number), *_MENU)
    page.paragraph("An id is what the options --why and --without of freebooter chronicle take.")
    # With no links, since so many would bury the others in a list of backlinks.
    page.table(
        ("id", "turn", "event"),
        ((str(one.id), str(one.when), Plain(one.text)) for one in passage.chapter.entries),
    )
    return page
