"""`freebooter compare`: measures a change of rules, or sweeps one setting."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ...configs import EVALUATION_SEED
from ..options import (
    Cluster,
    GameName,
    Jobs,
    Json,
    Opponents,
    Seat,
    Seed,
    check_out,
    configured,
    set_keys,
    split_names,
)
from ..terminal import episodes_bar, output_result, say, say_status, say_table

if TYPE_CHECKING:
    from ...playtest import Comparison, Sweep

_SIGNS = {"higher": " +", "lower": " -", "inconclusive": ""}


def command(
    game: GameName,
    a: Annotated[str | None, Option("--a", "--config", metavar="CONFIG", help="The rules before.")] = None,
    b: Annotated[str | None, Option("--b", metavar="CONFIG", help="The rules after. [default: as a]")] = None,
    sets: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a rule in both.")
    ] = None,
    changes: Annotated[
        list[str] | None, Option("--set-b", metavar="KEY=VALUE", help="Change one in b.")
    ] = None,
    swept: Annotated[str | None, Option("--sweep", metavar="KEY=V1,V2", help="Plot one setting.")] = None,
    agent: Annotated[str | None, Option(help="Who plays. [default: the best bot]")] = None,
    episodes: Annotated[int, Option(help="Episodes under each config.")] = 1000,
    paired: Annotated[bool, Option("--paired/--independent", help="Play both on the same seeds.")] = True,
    opponents: Opponents = None,
    seat: Seat = 0,
    seed: Seed = EVALUATION_SEED,
    jobs: Jobs = 1,
    cluster: Cluster = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Save JSON, or a sweep's .png or .svg.")] = None,
    as_json: Json = False,
) -> None:
    """Measure what a change of rules does, as b minus a."""
    from ...envs.core import UserError
    from ...envs.core.config.settings_files import parse_sweep
    from ...envs.core.storage.files import check_side_file, user_path
    from ...playtest import compare, sweep

    is_plot = out is not None and out.suffix.lower() in (".png", ".svg")
    if bool(swept) == bool(b or changes):
        raise UserError(
            "Give the other rules with --b or --set-b, or else one setting's values with --sweep."
        )
    if swept and not paired:
        raise UserError("A sweep is always paired, so it takes no --independent.")
    check_out(out, (".json", ".png", ".svg") if swept else (".json",))
    found, before = configured(game, a, sets)
    options: dict[str, Any] = {"agent": agent, "opponents": split_names(opponents), "seat": seat}
    options |= {"episodes": episodes, "seed": seed, "jobs": jobs, "cluster": cluster}
    if not swept:
        shared = [one for one in sets or () if not set_keys([one]) <= set_keys(changes)]
        after = found.configure(b or a, [*shared, *(changes or ())])
        with episodes_bar() as progress:
            pair = compare(found, before, after, paired=paired, progress=progress, **options)
        return output_result(pair.as_dict(), as_json, out, lambda: _show(pair))

    from ...playtest.reporting.plots import is_sweep_plot, save_sweep

    key, values = parse_sweep(swept)
    if set_keys([f"{key}=0"]) & set_keys(sets):
        raise UserError(f"--set {key} has no effect, since --sweep gives its values.")
    plot = user_path(out) if out else Path("reports", f"{found.name}-{key}.json")
    if not is_plot:
        plot = plot.with_suffix(".png")
        check_side_file(plot, is_sweep_plot(plot), "sweep")
    with episodes_bar() as progress:
        line = sweep(found, key, values, config=before, progress=progress, **options)
    save_sweep(line, plot)
    say_status(f"Saved {plot}")
    output_result(line.as_dict(), as_json, None if is_plot else out, lambda: _show_sweep(line))


def _show(result: "Comparison") -> None:
    say(f"{result.game}: {result.agent}, {result.episodes:,} episodes a side from seed {result.seed}.")
    for key, (before, after) in result.changes.items():
        say(f"  {key}: {before!r} in a, {after!r} in b")
    if not result.changes:
        say("  The rules are the same.")
    say(f"The intervals hold together 95% of the time, over all {len(result.metrics)} metrics.\n")
    rows = [
        (
            metric.name,
            f"{metric.a:.4g}",
            f"{metric.b:.4g}",
            f"{metric.difference:+.3g} [{metric.low:+.3g}, {metric.high:+.3g}]",
            metric.verdict,
            f"{metric.games_needed:,}" if metric.games_needed else "",
        )
        for metric in result.metrics
    ]
    say_table(("metric", "a", "b", "b minus a", "verdict", "games needed"), rows, (1, 2, 3, 5))


def _show_sweep(result: "Sweep") -> None:
    say(f"{result.game}: {result.agent}, {result.episodes:,} episodes a value from seed {result.seed}.")
    say(f"+ and - mark a clear difference from the first value of {result.key}.\n")
    signs = [{metric.name: _SIGNS[metric.verdict] for metric in point.metrics} for point in result.points]
    rows = [
        (
            name,
            *(
                f"{point.estimates[name].mean:.4g}{own.get(name, '')}"
                for point, own in zip(result.points, signs, strict=True)
            ),
        )
        for name in result.points[0].estimates
    ]
    say_table(("metric", *(str(point.value) for point in result.points)), rows)
