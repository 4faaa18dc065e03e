"""The wiki, as a Markdown reader sees it: its links, its secrets, and writers' names."""

import posixpath
import re
import unicodedata
from pathlib import Path
from urllib.parse import unquote

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from PIL import Image

from freebooter.envs.backstory import World, simulate, telling, with_names
from freebooter.envs.backstory.wiki import pages_of, save_wiki
from freebooter.envs.backstory.wiki.charts import chart
from freebooter.envs.backstory.wiki.lore import Lore
from freebooter.envs.backstory.wiki.markdown import Link, Page, Site
from freebooter.envs.core import UserError

SAMPLES = Path(__file__).parents[3] / "samples"
EVENTFUL = {
    "base": "duel",
    "turns": 40,
    "relations": {"start": -9},
    "pirates": {"chance": 0.2, "bury_chance": 1},
    "items": {"chance": 1},
}
READER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
AWKWARD = [
    "<script>x</script>", "[a](b)", "![[Answers]]", "a|b", "**b** _i_ `c` ~~s~~", "# 1. #tag", "1. One",
    "- two", "../../up", "CON", "con", "nul.txt", "Home", "Map", "a:b?", "a*b", "A\\B", "...", "&amp; 5%%",
    "$x$ ==y==", "Ys", "YS", "\u00c5land", "A\u030aland", "\u6d77" * 80, "\u6d77" * 79, "Hey!", "a://b",
]  # fmt: skip
LETTERS = "aAiI\u0130\u0131\u00e5\u030a\u00df\u6d77\U00020000\U0001f30a\uff0f\u202e\0\n .:/\\()-"


@pytest.fixture(scope="module")
def world():
    worlds = (simulate(seed, EVENTFUL) for seed in range(50))
    return next(w for w in worlds if w.wars and w.treasures and any(s.item and s.where for s in w.ships))


def inlines(markdown):
    return [token.children for token in READER.parse(markdown) if token.type == "inline"]


def shown(markdown):
    """The text that a reader sees in each heading, paragraph, item and cell."""
    return ["".join(one.content for one in tokens if one.type == "text") for tokens in inlines(markdown)]


def links(path, markdown):
    """The paths in the folder that a page's links and pictures lead to."""
    found = (one.attrs.get("href") or one.attrs.get("src") for tokens in inlines(markdown) for one in tokens)
    return {posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(to))) for to in found if to}


def check_links(pages, pictures=("players/Map.png", "game-master/Answers.png")):
    """Every link resolves, every file is reached, and the players' links stay among the players' pages."""
    graph = {path: links(path, text) for path, text in pages.items()}
    reached = {"Home.md"}
    while more := {to for path in reached for to in graph.get(path, ())} - reached:
        reached |= more
    assert reached == {*pages, *pictures}
    assert all(
        to.startswith("players/") for path in graph if path.startswith("players/") for to in graph[path]
    )


def check_file_names(paths):
    names = [posixpath.basename(path) for path in paths]
    assert len({unicodedata.normalize("NFD", name).upper().lower() for name in names}) == len(names)
    for name in names:
        stem = name.removesuffix(".md")
        assert not re.search(r'[<>:"/\\|?*#^\[\]%.\x00-\x1f]|^ | $|^$', stem)
        assert not re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)[0-9\u00b9\u00b2\u00b3]", stem)
        assert len(name.encode()) <= 255


@pytest.mark.slow
def test_everything_has_a_page_and_every_link_resolves(world, tmp_path):
    saved = save_wiki(world, tmp_path)
    pages = {
        path.relative_to(tmp_path).as_posix(): path.read_text("utf-8") for path in tmp_path.rglob("*.md")
    }
    check_links(pages)
    assert [Image.open(path).format for path in saved.written if path.suffix == ".png"] == ["PNG", "PNG"]
    for folder in ("Factions", "Pirates", "People", "Ships", "Islands", "Wars"):
        titles = [
            shown(text)[0].lower() for path, text in pages.items() if path.startswith(f"players/{folder}/")
        ]
        assert sorted(titles) == sorted(part.name.lower() for part in getattr(world, folder.lower()))
    hoards = [*world.treasures, *(wreck for wreck in world.wrecks if wreck.item)]
    assert sum(path.startswith("players/Treasures/") for path in pages) == len(hoards)
    wreck, sinking = world.wrecks[0], world.events[world.wrecks[0].event]
    path = f"players/Ships/{wreck.name.removeprefix('the ')}.md"
    flag = world.powers[sinking.who[-1]].name.removeprefix("the ")
    assert f"in turn {sinking.when}" in pages[path]
    assert f"{flag}.md" in map(posixpath.basename, links(path, pages[path]))


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["the release's", {"turns": 1}])
def test_a_stored_world_and_a_world_with_no_past_have_whole_wikis(rules):
    check_links(
        pages_of(Lore(simulate(0, rules) if isinstance(rules, dict) else World.load(SAMPLES / "world.json")))
    )


def test_a_world_without_its_chronicle_is_refused(tmp_path):
    with pytest.raises(UserError, match="without its chronicle"):
        save_wiki(World.load(SAMPLES / "world-map.json"), tmp_path / "lore")
    assert not any(tmp_path.iterdir())


@pytest.mark.slow
def test_the_players_have_the_rumours_and_only_the_game_master_has_the_answers(world):
    told = {"item_found": ["SECRET: {item} is in {ship}."], "treasure_buried": ["SECRET: they dug {place}."]}
    world = with_names(world, {"phrases": told})
    players, master = (
        "\n".join(line for path, text in pages.items() if path.startswith(part) for line in shown(text))
        for pages in [pages_of(Lore(world))]
        for part in ("players/", "game-master/")
    )
    secrets = [hook.secret for hook in telling(world).hooks if hook.secret]
    assert not any(words in players for words in ("SECRET", "column", "seed", *secrets))
    assert "SECRET" in master
    for clue in world.clues:
        column, row = world.target_of(clue).where
        assert (clue.text in players, clue.text in master) == (clue.bearing is None, True)
        assert f"column {column}, row {row}" in master
    for ship in (ship for ship in world.ships if ship.item and ship.where):
        item = world.item(ship.item).name[1:]
        assert not any(item in line and ship.name[1:] in line for line in players.splitlines())
        assert any(item in line and ship.name[1:] in line for line in master.splitlines())


@pytest.mark.slow
def test_the_players_map_is_the_same_wherever_the_finds_lie(world):
    bare, full = Lore(world.model_copy(update={"wrecks": (), "treasures": (), "clues": ()})), Lore(world)
    assert chart(bare, answers=False) == chart(full, answers=False)


@pytest.mark.slow
def test_awkward_names_stay_text_and_each_has_a_file_of_its_own(world):
    groups = ("factions", "pirates", "islands", "ships", "people", "ports")
    names, stored = iter(AWKWARD * 9), world.model_dump()
    for part in (part for group in groups for part in stored[group]):
        part["name"] = next(names)
    renamed = with_names(World.model_validate(stored), {"sea": "<b>Sea</b>"})
    pages = pages_of(Lore(renamed))
    check_links(pages)
    check_file_names(pages)
    kinds = {one.type for text in pages.values() for tokens in inlines(text) for one in tokens}
    assert kinds == {"text", "link_open", "link_close", "image", "strong_open", "strong_close"}
    assert {name.lower() for name in AWKWARD} <= {shown(text)[0].lower() for text in pages.values()}


@given(st.lists(st.text(LETTERS, min_size=1, max_size=90) | st.sampled_from(AWKWARD), min_size=1, max_size=6))
@example(AWKWARD)
@example(["i", "\u0131", "I (ship)", "COM\u00b9", "the ", "Stra\u00dfe", "STRASSE"])
def test_any_titles_make_safe_and_distinct_file_names(titles):
    site = Site()
    for number, title in enumerate(titles):
        site.add(number, "", title, "ship")
    check_file_names(site.paths.values())
    assert len(site.paths) == len(titles)


@given(
    st.text("\\`*_{}[]()<>#+-.!|~&;=:1a ", min_size=1, max_size=12).map(lambda text: " ".join(text.split()))
)
def test_any_text_is_shown_as_it_is_wherever_it_stands(text):
    text, site = text or "a", Site()
    site.add("here", "", "Here")
    site.add("there", "", "There")
    page = Page(site, "here")
    page.heading(text)
    page.paragraph([text, Link("there", text), text])
    page.items([text])
    page.table([text], [[text]])
    assert shown(str(page)) == ["Here", text, text * 3, text, text, text]
    assert links("Here.md", str(page)) == {"There.md"}


def test_the_longest_name_links_once_and_a_shared_name_links_nowhere():
    site = Site()
    for key, name in enumerate(["Ys", "the Isle of Ys", "Ann", "Ann", "Here"]):
        site.add(key, "", name)
        site.name(name, key)
    page = Page(site, 4)
    page.paragraph("The Isle of Ys, Yss, Ann, Here, Ys and Ys.")
    assert str(page).endswith("[The Isle of Ys](Isle%20of%20Ys.md), Yss, Ann, Here, [Ys](Ys.md) and Ys.\n")
