"""The docs' tables, commands, code and links, and the examples."""

import io
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from freebooter.envs import game_names
from support.manual import commands, short_film, shortened

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def test_every_game_has_a_page_and_its_tables_are_up_to_date():
    """`make docs` writes them."""
    pages = runpy.run_path(str(ROOT / "docs/tables.py"))["pages"]()
    assert {page.stem for page in pages} >= set(game_names())
    assert [page.name for page, text in pages.items() if page.read_text(encoding="utf-8") != text] == []


@each_page
def test_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    assert [link for link in re.findall(r"\]\(([^)#]+)", text) if not (page.parent / link).exists()] == []


@each_page
def test_commands_and_code_run(page, cli, monkeypatch):
    """A page's blocks run in order, in one empty folder."""
    monkeypatch.syspath_prepend(ROOT)  # For examples.NAME, as in a checkout.
    monkeypatch.setattr("freebooter.playtest.films.save_gif", short_film)
    names = {}
    for language, block in re.findall(r"```(python|sh)\n(.*?)```", page.read_text(encoding="utf-8"), re.S):
        if language == "python":
            exec(block, names)
            continue
        for program, *arguments in commands(block):
            if program == "freebooter":
                monkeypatch.setattr("sys.stdin", io.StringIO("auto\n"))  # For play.
                status, out, error = cli(*shortened(arguments))
                assert status == 0 or (status == 1 and "--check" in arguments), (arguments, error)
                assert out or "--out" in arguments, arguments
            elif program == "make":
                assert f"\n{arguments[0]}:" in (ROOT / "Makefile").read_text()
            else:  # Installers and benchmarks are not run.
                paths = [word for word in arguments if word.endswith((".py", ".txt"))]
                assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_toy_game_uses_only_what_its_page_teaches():
    source, page = ((ROOT / path).read_text() for path in ("examples/pearls.py", "docs/how-to/add-a-game.md"))
    imported = ", ".join(re.findall(r"from freebooter\S* import (.*)", source)).split(", ")
    used = {*imported, *re.findall(r"\b(?:core|canvas|chance|episode)\.(\w+)", source)}
    assert len(used) > 30
    assert used - set(re.findall(r"\w+", " ".join(re.findall(r"`+([^`]+)`+", page)))) == set()


def test_the_toy_game_passes_the_conformance_suite():
    page = (ROOT / "docs/how-to/add-a-game.md").read_text(encoding="utf-8")
    words = re.findall(r"^pytest .*", page, re.MULTILINE)[0].split()
    run = subprocess.run([sys.executable, "-m", *words, "-v"], cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
    assert len(re.findall(r"\[pearls.* PASSED", run.stdout)) > 50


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
