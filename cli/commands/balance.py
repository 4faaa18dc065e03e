"""`freebooter balance`: finds the smallest change of the rules that meets targets."""

import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Exit, Option

from ...configs import EVALUATION_SEED
from ..flags import refuse
from ..options import Cluster, Config, GameName, Jobs, Json, Seed, Sets, configured, split_names
from ..terminal import INTERRUPTED, output_result, progress_bar, say, say_status, say_table

if TYPE_CHECKING:
    from ...playtest import Balance

_QUIET_SECONDS = 15  # Off a terminal, a stage that was told before is told again only after so long.


def command(
    context: Context,
    game: GameName,
    targets: Annotated[
        str,
        Option(metavar="FILE", help="Limits whose [metrics] are the targets. `default` is the game's own."),
    ] = "default",
    vary: Annotated[
        list[str] | None,
        Option(metavar="KEY=LOW:HIGH", help="A setting that may move, and where to. Repeatable."),
    ] = None,
    minutes: Annotated[float, Option(help="The most time to take. It stops sooner if it can.")] = 4.0,
    extra: Annotated[
        list[str] | None,
        Option("--with", metavar="AGENT", help="An agent that a target names, such as a run."),
    ] = None,
    episodes: Annotated[
        int | None, Option(help="Episodes for each agent under each candidate, at first. [default: by game]")
    ] = None,
    seat: Annotated[int, Option(help="Where seats have roles, the one to tune for.")] = 0,
    config: Config = None,
    sets: Sets = None,
    seed: Seed = EVALUATION_SEED,
    jobs: Jobs = -1,
    cluster: Cluster = None,
    out: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="The tuned rules. Their page goes beside them. [default: GAME-tuned.toml]"
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Find the smallest change of the rules that meets targets, or exit 1."""
    from ...playtest import balance, load_limits
    from ...playtest.tuning.files import BalanceFiles
    from ...playtest.tuning.space import parse_ranges

    found, rules = configured(game, config, sets)
    if not found.role:
        refuse(context, f"Seats have no roles in {found.name}, so every seat is played.", "seat")
    limits, files = load_limits(found, targets), BalanceFiles.at(out or f"{found.versioned_name}-tuned.toml")
    try:
        with _search_bar(60 * minutes) as progress:
            result = balance(
                found,
                limits,
                parse_ranges(vary or ()),
                minutes=minutes,
                out=files.rules,
                extra=split_names(extra) or (),
                episodes=episodes,
                seed=seed,
                config=rules,
                seat=seat,
                jobs=jobs,
                cluster=cluster,
                progress=progress,
            )
    except KeyboardInterrupt:
        say_status(f"Stopped.{f' The same command resumes from {files.journal}.' * files.journal.exists()}")
        raise Exit(INTERRUPTED) from None
    output_result(result.as_dict(), as_json, None, lambda: _show(result))
    say_status(f"Saved {files.rules} and {files.page}, after {result.seconds:.0f} s.")
    if files.journal.exists():
        say_status(f"The same command goes on from {files.journal}.")
    if limits.forbid:
        say_status("Only [metrics] were tuned for. To check forbid, give playtest these rules and --check.")
    raise Exit(0 if result.met else 1)


@contextmanager
def _search_bar(seconds: float) -> Iterator[Callable[[str, int, float], None]]:
    """A bar of the time that is allowed. Off a terminal, a line for each stage and now and then."""
    told: dict[str, float] = {}

    def progress(stage: str, candidates: int, gone: float) -> None:
        update(description=stage, completed=gone, note=f"{candidates} played")
        if not sys.stderr.isatty() and (stage not in told or gone > max(told.values()) + _QUIET_SECONDS):
            told[stage] = gone
            say_status(f"{gone:3.0f} s, {candidates} played. {stage}")

    with progress_bar("Loading the game", seconds) as update:
        yield progress


def _show(result: "Balance") -> None:
    say(textwrap.fill(f"{result.game}: {' '.join(result.verdict())}", 100) + "\n")
    settings = [
        (
            one.key,
            one.before,
            one.after if one.key in result.changes else "unchanged",
            ", ".join(result.needed_for(one)),
        )
        for one in result.settings
    ]
    columns = 4 if any(row[-1] for row in settings) else 3
    say_table(
        ("setting", "before", "after", "needed for")[:columns], [row[:columns] for row in settings], (1, 2)
    )
    say()
    targets = [
        (one.name, one.wanted, one.before.text(".3g"), one.after.text(".3g"), one.status)
        for one in result.targets
    ]
    say_table(("metric", "target", "before", "after", "verdict"), targets, (2, 3))
    seeds = "fresh seeds" if result.is_fresh else "the search's own seeds"
    say(f"\nBrackets are 95% intervals. After is on {seeds}: {result.after_episodes:,} episodes an agent.")
    if result.refused:
        say(f"{result.refused:,} candidates were refused, the first because: {result.refusal}")
