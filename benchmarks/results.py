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
EPISODES = 2000
PLANNED = {"sailing": 200, "sectors": 200, "backstory": 200, "voyage": 50}  # Planners are slow.
LADDER = ("champion:0", *DIFFICULTIES, "champion")
TARGETS = {"sailing": 0.4, "sectors": 0.4, "backstory": 0.3, "voyage": 0.4}
HEAD = f"""# Results

`python benchmarks/results.py` writes this page from the commands that it shows. Their seeds start at
{UNSEEN}, a family that training and tuning never met. Brackets are 95% intervals, and "less `expert`" is
paired by seed. Each game's page says what its score and success are.
[Set an opponent's difficulty](../how-to/agents/set-difficulty.md) explains `champion`, `easy`, `normal`
and `hard`.
`champion:0` is the lowest skill.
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


def calibration(game: str) -> Iterator[str]:
    found, command = run("calibrate", game, "--against", "expert", "--win-rate", TARGETS[game])
    yield (
        f"{command.strip()} finds skill {found['skill']}. On {found['episodes']:,} further seeds, that wins "
        f"{shown(found['win_rate'], '.1%')}.\n"
    )


def sailing() -> Iterator[str]:
    yield "### In a regatta against three experts\n"
    yield from standings(
        "sailing", ["expert", "champion"], EPISODES, "--config", "regatta", "--opponents", "expert"
    )
    yield "### Beside perfect play, in steady wind\n"
    report, command = run(
        "eval", "sailing", "optimal", "expert", "champion", "--config", "steady", "--episodes", 200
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


def backstory() -> Iterator[str]:
    yield "### The champion against four of a kind\n\nAn even share of wins is 20%.\n"
    rows = []
    for rival in [name for name in bots(load_game("backstory")) if name not in ("random", "house")]:
        words = ("expert", "champion", "--episodes", EPISODES, "--opponents", rival)
        report, command = run("eval", "backstory", *words)
        rows.append((f"`{rival}`", *cells(report["agents"][1])))
        if rival == "expert":
            yield f"{command.strip()}, and the same for each other bot.\n"
    yield table(("against", "score", "wins", "less `expert`"), rows)


def voyage() -> Iterator[str]:
    yield "### As the raider, in one encounter\n"
    yield from standings("voyage", ["random", "novice", "house", "expert", *LADDER], EPISODES, "--seat", 1)


def sections(game: str) -> Iterator[str]:
    yield f"## {game.title()}\n"
    yield from standings(game, [*bots(load_game(game)), *LADDER], EPISODES)
    yield from calibration(game)
    yield "### Planning, on fewer seeds\n"
    yield from standings(game, ["house", "search:10", "search:30", "search"], PLANNED[game])
    yield from {"sailing": sailing, "backstory": backstory, "voyage": voyage}.get(game, tuple)()


if __name__ == "__main__":
    kept = re.split(r"\n(?=## )", PAGE.read_text(encoding="utf-8"))[1:]
    by_game = {section.split()[1].lower(): section for section in kept}
    for name in sys.argv[1:] or game_names():
        by_game[name] = "\n".join(sections(name))
        PAGE.write_text("\n".join([HEAD, *by_game.values()]), encoding="utf-8")
