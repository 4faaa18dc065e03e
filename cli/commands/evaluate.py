"""`freebooter eval`: scores agents."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ...configs import EVALUATION_SEED
from ..options import (
    Cluster,
    Config,
    GameName,
    Jobs,
    Json,
    Levels,
    Opponents,
    Seat,
    Seed,
    Sets,
    check_out,
    configured,
    level_set,
    split_names,
)
from ..terminal import episodes_bar, output_result, say, say_status, say_table

if TYPE_CHECKING:
    from ...playtest import Evaluation


def command(
    game: GameName,
    agents: Annotated[
        list[str] | None, Argument(help="Bots, policy files, run folders or module:attr.")
    ] = None,
    groups: Annotated[
        list[str] | None,
        Option(
            "--group",
            metavar="NAME=RUNS",
            help="Runs of one recipe, for their interquartile mean: a pattern such as 'ppo=runs/ppo-*', a "
            "folder of runs, or a list with commas. Repeatable.",
        ),
    ] = None,
    episodes: Annotated[int, Option(help="Episodes for each agent.")] = 1000,
    opponents: Opponents = None,
    seat: Seat = 0,
    levels: Levels = None,
    config: Config = None,
    sets: Sets = None,
    seed: Seed = EVALUATION_SEED,
    jobs: Jobs = 1,
    cluster: Cluster = None,
    out: Annotated[
        Path | None,
        Option("--out", metavar="FILE", help="Also save the result (.json), or a row an episode (.csv)."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Score agents on the same seeds, with 95% intervals."""
    from ...playtest import evaluate

    check_out(out, (".json", ".csv"))
    found, rules = configured(game, config, sets)
    with episodes_bar() as progress:
        result = evaluate(
            found,
            agents or [],
            groups=_groups(groups or []),
            episodes=episodes,
            seed=seed,
            config=rules,
            opponents=split_names(opponents),
            seat=seat,
            levels=level_set(levels),
            jobs=jobs,
            cluster=cluster,
            progress=progress,
        )
    table = out if out and out.suffix.lower() == ".csv" else None
    try:
        if table:
            result.save_csv(table)
            say_status(f"Saved {table}")
    finally:
        output_result(result.as_dict(), as_json, None if table else out, lambda: _show(result))


def _groups(options: list[str]) -> dict[str, list[str]]:
    from ...envs.core import UserError

    groups: dict[str, list[str]] = {}
    for option in options:
        name, _, runs = (part.strip() for part in option.partition("="))
        if not name or not (sources := split_names([runs])):
            raise UserError(f"--group takes NAME=RUNS, such as 'ppo=runs/ppo-*', and not {option}.")
        if name in groups:
            raise UserError(f"--group {name} is given twice. List its runs with commas.")
        groups[name] = sources
    return groups


def _show(result: "Evaluation") -> None:
    against = f", in seat {result.seat} against {', '.join(result.opponents)}" if result.opponents else ""
    against += f", on levels {result.levels}" if result.levels else ""
    say(f"{result.game}: {result.episodes:,} episodes from seed {result.seed}{against}. Intervals are 95%.\n")
    rows = [
        (
            agent.name,
            agent.score.text(".3f"),
            agent.success_rate.text(".1%"),
            agent.score_minus_first.text("+.3f"),
        )
        for agent in result.agents
    ]
    rows[0] = (*rows[0][:-1], "")
    heads = ("agent", "score", "success", "score less the first's")[: 4 if len(rows) > 1 else 3]
    say_table(heads, [row[: len(heads)] for row in rows], numbers=(1, 2, 3))
    _show_generalisation(result)
    _show_groups(result)
    regrets = [(agent.name, agent.regret) for agent in result.agents if agent.regret]
    if regrets:
        say("\nRegret against optimal. Rounds count the episodes in which both succeeded.\n")
        cells = [
            (
                name,
                *(
                    part.text(".3f") if part else ""
                    for part in (regret.score, regret.rounds, regret.rounds_ratio)
                ),
            )
            for name, regret in regrets
        ]
        say_table(("agent", "score lost", "more rounds", "times the rounds"), cells, numbers=(1, 2, 3))


def _show_generalisation(result: "Evaluation") -> None:
    rows = [
        (
            agent.name,
            f"{found.levels_played:,}",
            found.seen.score.text(".3f"),
            found.unseen.score.text(".3f"),
            found.gap.score.text("+.3f"),
        )
        for agent in result.agents
        if (found := agent.generalisation)
    ]
    if rows:
        say("\nScores on seen and unseen levels. A gap's interval counts levels, so one level gives none.\n")
        say_table(("agent", "levels played", "seen", "unseen", "gap"), rows, numbers=(1, 2, 3, 4))


def _show_groups(result: "Evaluation") -> None:
    columns = {
        "group": [group.name for group in result.groups],
        "runs": [len(group.runs) for group in result.groups],
        "score": [group.score.text(".3f") for group in result.groups],
        "success": [group.success_rate.text(".1%") for group in result.groups],
        "score less the first's": [
            group.minus_first.score.text("+.3f") if group.minus_first else "" for group in result.groups
        ],
        "gap": [group.gap.score.text("+.3f") if group.gap else "" for group in result.groups],
    }
    if shown := {head: cells for head, cells in columns.items() if any(cells)}:
        say("\nInterquartile means of the groups. Intervals are over training seeds and episodes.\n")
        say_table(list(shown), zip(*shown.values(), strict=True), numbers=range(1, len(shown)))
