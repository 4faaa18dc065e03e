"""Writes docs/reference/results.md by running the commands that it shows.

python benchmarks/results.py [GAME ...]

With games named, the other games' sections stay as they are.
"""

import json
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from figures import UNSEEN, table

from freebooter.agents.loader import bots
from freebooter.agents.policies.skill import DIFFICULTIES
from freebooter.envs import game_names, load_game
from freebooter.playtest.stats.intervals import Estimate

PAGE = Path(__file__).parent.parent / "docs/reference/results.md"
EPISODES, FEWER = 2000, 1000  # The fewer are for Voyage, whose episodes are long, and for the lesser tables.
LADDER = (*DIFFICULTIES, "champion")
HEAD = f"""# Results

`python benchmarks/results.py` writes this page from the commands that it shows. Their seeds start at
{UNSEEN}, a family that training and tuning never met. Brackets are 95% intervals, and "less `expert`" is
paired by seed. Each game's page says what its score and success are.
Each game's newest version comes first, and a bare name is version 0.
[Set an opponent's difficulty](../how-to/agents/set-difficulty.md) explains `easy`, `normal` and `hard`, and
[Agents](agents.md#planning-agents) has the planners.
"""


def run(*words: object) -> tuple[Any, str]:
    """A command's JSON, and the command as a paragraph."""
    typed = [*map(str, words), "--seed", str(UNSEEN)]
    print(*typed, file=sys.stderr)
    command = [sys.executable, "-m", "freebooter.cli", *typed, "--json"]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return json.loads(printed), f"`freebooter {shlex.join(typed)}`\n"


def shown(estimate: dict[str, float], form: str) -> str:
    return Estimate(**estimate).text(form)


def cells(agent: dict[str, Any]) -> list[str]:
    lead = "" if agent["name"] == "expert" else shown(agent["score_minus_first"], "+.3f")
    return [shown(agent["score"], ".3f"), shown(agent["success_rate"], ".1%"), lead]


def standings(game: str, agents: Sequence[str], episodes: int, *options: object) -> Iterator[str]:
    names = dict.fromkeys(["expert", *agents])
    report, command = run("eval", game, *names, "--episodes", episodes, *options)
    by_name = {agent["name"]: agent for agent in report["agents"]}
    yield command
    rows = [(f"`{name}`", *cells(by_name[name])) for name in agents]
    yield table(("agent", "score", "success", "less `expert`"), rows)


def sailing(game: str) -> Iterator[str]:
    yield "### In a regatta against three experts\n"
    yield from standings(
        game, ["expert", "champion"], EPISODES, "--config", "regatta", "--opponents", "expert"
    )
    yield "### Beside perfect play, in steady wind\n"
    report, command = run(
        "eval", game, "optimal", "expert", "champion", "--config", "steady", "--episodes", 200
    )
    yield command
    rows = [
        (
            f"`{agent['name']}`",
            shown(agent["success_rate"], ".1%"),
            f"{agent['means']['rounds']:.2f}",
            shown(agent["regret"]["rounds_ratio"], ".3f"),
        )
        for agent in report["agents"]
    ]
    yield table(("agent", "finishes", "rounds", "times `optimal`'s rounds"), rows)


def backstory(game: str) -> Iterator[str]:
    yield "### The champion against four of a kind\n\nAn even share of wins is 20%.\n"
    rows = []
    for rival in [name for name in bots(load_game(game)) if name not in ("random", "house")]:
        words = ("expert", "champion", "--episodes", FEWER // 2, "--opponents", rival)
        report, command = run("eval", game, *words)
        rows.append((f"`{rival}`", *cells(report["agents"][1])))
        if rival == "expert":
            yield f"{command.strip()}, and the same for each other bot.\n"
    yield table(("against", "score", "wins", "less `expert`"), rows)


def voyage(game: str) -> Iterator[str]:
    yield "### As the raider, in one encounter\n"
    yield from standings(game, ["random", "novice", "house", "expert", *LADDER], EPISODES, "--seat", 1)


def sections(name: str) -> Iterator[str]:
    first = load_game(name)
    game = first.at_version(first.versions[-1]).versioned_name
    yield f"## {name.title()}\n"
    yield from standings(game, [*bots(first), *LADDER], FEWER if name == "voyage" else EPISODES)
    if more := {"sailing": sailing, "backstory": backstory, "voyage": voyage}.get(name):
        yield from more(game)
    if game != name:
        yield "### Version 0\n"
        yield from standings(name, ["house", "novice", "expert", *LADDER], FEWER)
        if first.role:
            yield from standings(name, ["house", "novice", "expert", *LADDER], FEWER, "--seat", 1)


if __name__ == "__main__":
    kept = re.split(r"\n(?=## )", PAGE.read_text(encoding="utf-8"))[1:]
    by_game = {section.split()[1].lower(): section for section in kept}
    for name in sys.argv[1:] or game_names():
        by_game[name] = "\n".join(sections(name))
        PAGE.write_text("\n".join([HEAD, *by_game.values()]), encoding="utf-8")
