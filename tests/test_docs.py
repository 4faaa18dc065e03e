"""The docs' tables, code and links, and the examples."""

import re
import runpy
from pathlib import Path

import pytest

from freebooter.envs import game_names

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def test_every_game_has_a_page_and_its_tables_are_up_to_date():
    """`make docs` writes them."""
    pages = runpy.run_path(str(ROOT / "docs/tables.py"))["pages"]()
    assert {page.stem for page in pages} >= set(game_names())
    assert [page.name for page, text in pages.items() if page.read_text(encoding="utf-8") != text] == []


@each_page
def test_links_lead_somewhere_and_python_blocks_run(page, tmp_path, monkeypatch):
    text = page.read_text(encoding="utf-8")
    assert [link for link in re.findall(r"\]\(([^)#]+)", text) if not (page.parent / link).exists()] == []
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(block, names)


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
