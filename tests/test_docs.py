"""The docs' tables, commands, code, links and paths, and the examples. `make site` checks the rest."""

import re
import runpy

import pytest
from markdown.extensions.toc import slugify

from freebooter.envs import game_names
from support.manual import FENCE, ROOT, SOURCE, blocks, follow, follow_with_edits, short_film

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
FOLDERS = (*SOURCE, "benchmarks", "docs", "examples", "tests")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    return {slugify(heading, "-") for heading in re.findall(r"^#+ (.*)", prose(page), re.M)}


def test_every_game_has_a_page_and_the_tables_are_up_to_date():
    """`make docs` writes them."""
    pages = runpy.run_path(str(ROOT / "docs/tables.py"))["pages"]()
    assert {page.stem for page in (ROOT / "docs/games").iterdir()} >= set(game_names())
    assert [page.name for page, text in pages.items() if page.read_text(encoding="utf-8") != text] == []


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@each_page
def test_the_source_files_that_a_page_names_exist(page):
    """GAME and NAME stand for any name. A `.py` file with no folder may be anywhere, or be the reader's."""
    text = page.read_text(encoding="utf-8")
    for path in re.findall(rf"(?<![\w/.(-])(?:{'|'.join(FOLDERS)})/[\w/.-]*\w", text):
        assert any(ROOT.glob(re.sub("GAME|NAME", "*", path))), path
    for path in re.findall(r"`([\w/]+\.py)`", text):
        if not path.startswith(tuple(f"{folder}/" for folder in FOLDERS)) and f'title="{path}"' not in text:
            assert any(any((ROOT / folder).rglob(path)) for folder in FOLDERS), path


def test_the_pages_that_the_source_names_exist():
    source = "".join(path.read_text("utf-8") for folder in FOLDERS for path in (ROOT / folder).rglob("*.py"))
    named = set(re.findall(r"docs/[a-z/-]+\.md", source))
    assert len(named) > 3
    assert [path for path in named if not (ROOT / path).exists()] == []


@pytest.mark.slow
@each_page
def test_commands_and_code_run_and_print_what_is_shown(page, tmp_path, monkeypatch):
    """A page's blocks run in order, in one empty folder. `make pictures` writes the outputs."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(ROOT)  # For examples.NAME, as in a checkout.
    monkeypatch.setattr("freebooter.playtest.films.save_gif", short_film)
    found = blocks(page)
    edits = any(block.language == "diff" for block in found)
    outputs = follow_with_edits(page, tmp_path, short=True) if edits else follow(page, short=True)

    # A shortened command prints other figures, and so does code that uses a shortened training run.
    trained, shown = False, iter(outputs)
    for block in found:
        trained |= "freebooter train" in block.text
        if block.title == "Output":
            language, printed = next(shown)
            assert printed == block.text or (printed and (trained or language == "sh"))


def test_the_toy_games_use_only_what_the_docs_teach():
    names = ("pearls", "pig", "kuhn", "leduc")
    source = "".join((ROOT / f"examples/{name}.py").read_text("utf-8") for name in names)
    pages = (
        "how-to/rules/add-a-game",
        "how-to/rules/add-a-rule",
        "reference/game-contract",
        "explanation/hidden-information",
    )
    taught = "".join((ROOT / f"docs/{page}.md").read_text("utf-8") for page in pages)
    imported = ", ".join(re.findall(r"from freebooter\S* import (.*)", source)).split(", ")
    used = {*imported, *re.findall(r"\b(?:core|canvas|chance|episode)\.(\w+)", source)}
    assert len(used) > 30
    assert used - set(re.findall(r"\w+", " ".join(re.findall(r"`+([^`]+)`+", taught)))) == set()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "arguments", "says"),
    [
        ("step_from_a_script", [], "One ship: finished"),
        ("own_bot", [], "Beeline: score 0."),
        ("stock_sb3", ["512"], "DQN: score"),
    ],
)
def test_an_example_runs(name, arguments, says, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", [name, *arguments])
    runpy.run_path(str(ROOT / f"examples/{name}.py"), run_name="__main__")
    assert says in capsys.readouterr().out


def test_the_tutorials_game_is_the_example():
    written = [
        block.text for block in blocks(ROOT / "docs/tutorials/build-a-game.md") if block.title == "hog.py"
    ]
    assert (ROOT / "examples/pig.py").read_text("utf-8").endswith("\n\n".join(written[:3]))
