"""`freebooter playtest`: looks for flaws, and checks limits."""

import textwrap
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Exit, Option

from ...configs import EVALUATION_SEED
from ..flags import refuse
from ..options import Cluster, Config, GameName, Jobs, Json, Seed, Sets, configured, split_names
from ..playtest_tables import show_drama, show_learning, show_worth
from ..terminal import episodes_bar, output_result, say, say_status, say_table

if TYPE_CHECKING:
    from ...playtest import Playtest
    from ...playtest.reporting.page import ReportFiles


def command(
    context: Context,
    game: GameName,
    agents: Annotated[list[str] | None, Argument(help="Who tests it. [default: the game's bots]")] = None,
    extra: Annotated[
        list[str] | None, Option("--with", metavar="AGENT", help="One more agent, such as search:50.")
    ] = None,
    styles: Annotated[
        list[str] | None, Option("--style", metavar="AGENT", help="One more personality.")
    ] = None,
    episodes: Annotated[int | None, Option(help="Episodes for each agent. [default: by game]")] = None,
    check: Annotated[
        str | None,
        Option(metavar="FILE", help="Exit 1 if these limits are broken. `default` is the game's own."),
    ] = None,
    seat: Annotated[int, Option(help="Where seats have roles, the one to test.")] = 0,
    learn: Annotated[
        float | None, Option(metavar="MINUTES", help="Train an agent for this long, to look for exploits.")
    ] = None,
    replays: Annotated[bool, Option(help="Save a replay and its page for each finding.")] = True,
    config: Config = None,
    sets: Sets = None,
    seed: Seed = EVALUATION_SEED,
    jobs: Jobs = -1,
    cluster: Cluster = None,
    out: Annotated[
        Path | None, Option(metavar="PATH", help="A .html, a .json or a folder. [default: reports/GAME.html]")
    ] = None,
    as_json: Json = False,
) -> None:
    """Look for flaws in the rules, and write a report."""
    from ...playtest import load_limits, playtest
    from ...playtest.reporting.page import ReportFiles, save_report

    found, rules = configured(game, config, sets)
    if not found.role:
        refuse(context, f"Seats have no roles in {found.name}, so every seat is tested.", "seat")
    limits = load_limits(found, check) if check else None
    files = ReportFiles.at(out) if out else ReportFiles.default(found.name)
    files.check()
    with episodes_bar() as progress:
        report = playtest(
            found,
            agents or None,
            extra=split_names(extra) or (),
            styles=split_names(styles) or (),
            episodes=episodes,
            seed=seed,
            config=rules,
            seat=seat,
            learn=learn,
            jobs=jobs,
            cluster=cluster,
            progress=progress,
            replays=replays,
        )
    if config:
        report = replace(report, rules=replace(report.rules, name=config + " with --set" * bool(sets)))
    try:
        save_report(report, files)
    finally:
        output_result(report.as_dict(), as_json, None, lambda: _show(report, files))
    rest = f", and each finding's replay and page in {files.replays}" if replays else ""
    say_status(f"Saved {files.page} and {files.data}{rest}")
    if limits:
        broken = limits.broken_by(report)
        say_status("\n".join(f"Limit broken: {reason}" for reason in broken) or "Every limit holds.")
        raise Exit(1 if broken else 0)


def _show(report: "Playtest", files: "ReportFiles") -> None:
    flaws = sum(finding.is_flaw for finding in report.findings)
    say(f"{report.game}: {flaws or 'no'} flaw{'' if flaws == 1 else 's'} found. Brackets are 95% intervals.")
    say(f"{report.rules.text}\n")
    if report.rules.changes:
        say_table(("setting", "default", "tested"), [(one.key, *one.texts) for one in report.rules.changes])
        say()
    for finding in report.findings:
        text = (
            f"{'FLAW' if finding.is_flaw else 'note'}  {finding.text} Holds for {', '.join(finding.agents)}."
        )
        say(textwrap.fill(text, 80, subsequent_indent=" " * 6))
        say(f"      {files.watch_command(report, finding)}\n" if finding.replay else "")
    rows = [
        (
            rung.name,
            rung.metrics["score"].text(".3f"),
            rung.metrics["success_rate"].text(".1%"),
            f"{rung.metrics['clock'].mean:.1f}",
            f"{rung.episodes:,}",
        )
        for rung in report.ladder
    ]
    say_table(("agent", "score", "success", "clock", "episodes"), rows, (1, 2, 3, 4))
    show_worth(report.items)
    show_learning(report.learning)
    show_drama(report.drama)
