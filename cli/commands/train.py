"""`freebooter train`: trains an agent, or resumes a run."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Exit, Option

from ..flags import refuse
from ..options import (
    Config,
    GameName,
    GridSize,
    Json,
    Levels,
    Opponents,
    Sets,
    configured,
    level_set,
    rows_and_columns,
    set_keys,
    split_names,
)
from ..terminal import INTERRUPTED, fault_lines, output_result, progress_bar, say, say_status, say_table

if TYPE_CHECKING:
    from ...train import Recipe, Run, Status

# The recipe keys that each flag sets.
_FLAG_KEYS = {
    "steps": {"steps", "minutes"},
    "minutes": {"steps", "minutes"},
    "imitate": {"imitation.teacher"},
    "league": {"league.enabled"},
}


def command(
    context: Context,
    game: GameName,
    out: Annotated[
        Path | None, Option(metavar="FOLDER", help="The run's folder. [default: runs/GAME]")
    ] = None,
    steps: Annotated[int | None, Option(help="Stop after this many steps.")] = None,
    minutes: Annotated[float | None, Option(help="Stop after this long.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on from the run's last checkpoint.")] = False,
    imitate: Annotated[str | None, Option(metavar="AGENT", help="Clone this agent before PPO.")] = None,
    league: Annotated[bool, Option("--league", help="Self-play, with bots and past selves.")] = False,
    exploit: Annotated[str | None, Option(metavar="AGENT", help="Train a best response to it.")] = None,
    init: Annotated[
        str | None, Option(metavar="POLICY", help="Start from a policy file, a run folder or champion.")
    ] = None,
    levels: Levels = None,
    recipe: Annotated[
        Path | None, Option(metavar="NAME|FILE", help="Changes to the game's recipe, such as champion.")
    ] = None,
    tune: Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="Change one recipe key.")] = None,
    opponents: Opponents = None,
    seat: Annotated[int | None, Option(help="The learner's seat. [default: 0]")] = None,
    config: Config = None,
    sets: Sets = None,
    seed: Annotated[int | None, Option(help="The run's seed. [default: 0]")] = None,
    callback: Annotated[
        list[str] | None, Option(metavar="MODULE:ATTR", help="An SB3 callback, or none. Repeatable.")
    ] = None,
    wrapper: Annotated[
        list[str] | None, Option(metavar="MODULE:ATTR", help="A VecEnv wrapper. Repeatable, innermost first.")
    ] = None,
    policy: Annotated[
        str | None, Option(metavar="MODULE:ATTR", help="An SB3 policy class, or a name such as MlpPolicy.")
    ] = None,
    policy_kwargs: Annotated[
        str | None, Option(metavar="MODULE:ATTR", help="A dict of the SB3 policy's arguments.")
    ] = None,
    observation: Annotated[
        str | None, Option(metavar="FORM", help="What the policy sees: flat or raw. [default: flat]")
    ] = None,
    grid_size: GridSize = None,
    as_json: Json = False,
) -> None:
    """Train an agent with MaskablePPO. Ctrl-C saves."""
    found, rules = configured(game, config, sets)
    from ...envs.core.storage.files import user_path
    from ...train import load_recipe, train
    from ...train.recipe import stored_recipe
    from ...train.runs import Run, default_folder
    from ...train.warm_start import load_init

    folder, told = user_path(out) if out else default_folder(found.name, resume), []
    stored = Run.open(folder).card if resume else None
    base = stored_recipe(stored.recipe) if stored else None
    if stored and stored.game == found.name and not found.version:  # A bare name finds a run of any version.
        rules = found.at_version(stored.game_version).configure(config, sets or ())
    start = None if resume else load_init(found, init, seat or 0)
    plan, tuned = (
        load_recipe(found, recipe, tune or (), start, base, league) if recipe or tune else None,
        set_keys(tune),
    )
    for flag, keys in _FLAG_KEYS.items():
        for key in sorted(keys & tuned):
            refuse(context, f"--tune {key} is given too. Give one of them.", flag)
    if plan and resume and tuned & _FLAG_KEYS["steps"]:
        steps, minutes = plan.steps, plan.minutes
    if plan and not resume:
        _check_tuned(plan, tuned, league, imitates=bool(imitate or (exploit and not init)), warm=bool(init))

    def report(status: "Status") -> None:
        point = status.latest
        note = f"{status.steps:,} steps, score {point.score:.3f}, success {point.success_rate:.0%}"
        update(completed=status.done, description="Cloning" if status.imitating else "Training", note=note)
        if not sys.stderr.isatty() and point.steps and point not in told:
            told.append(point)
            say_status(f"{status.done:4.0%} {status.seconds:5.0f} s  {note}")

    try:
        with progress_bar("Training", 1) as update:
            run = train(
                found,
                out=folder,
                steps=steps,
                minutes=minutes,
                config=rules if config or sets else None,
                recipe=plan,
                seed=seed,
                seat=seat,
                opponents=split_names(opponents),
                imitate=imitate,
                league=league,
                exploit=exploit,
                levels=level_set(levels),
                init=init,
                callback=[name for name in callback if name.lower() != "none"] if callback else None,
                wrappers=wrapper,
                policy=policy,
                policy_kwargs=policy_kwargs,
                observation=observation,
                grid_size=rows_and_columns(grid_size),
                resume=resume,
                progress=report,
            )
    except KeyboardInterrupt:
        code = {
            "--callback": callback,
            "--wrapper": wrapper,
            "--policy": [policy],
            "--policy-kwargs": [policy_kwargs],
        }
        own = [word for flag, names in code.items() for name in names or () if name for word in (flag, name)]
        again = shlex.join(["freebooter", "train", game, "--out", str(folder), "--resume", *own])
        say_status(f"Stopped. To go on from the last checkpoint: {again}" if folder.exists() else "Stopped.")
        raise Exit(INTERRUPTED) from None
    output_result({"folder": str(folder)} | run.card.model_dump(), as_json, None, lambda: _show(game, run))


def _check_tuned(plan: "Recipe", tuned: set[str], league: bool, imitates: bool, warm: bool) -> None:
    """Refuse a --tune for a part of training that this run does not have."""
    from ...envs.core import UserError

    for key in sorted(tuned - _FLAG_KEYS["league"] - _FLAG_KEYS["imitate"]):
        if key.startswith("league.") and not (league or plan.league.enabled):
            raise UserError(f"--tune {key} has no effect without --league.")
        if key.startswith("imitation.") and not (imitates or plan.imitation.teacher):
            raise UserError(f"--tune {key} has no effect without --imitate.")
        if key.startswith("warm_start.") and not warm:
            raise UserError(f"--tune {key} has no effect without --init.")
        if key.startswith("warm_start.") and (imitates or plan.imitation.teacher):
            raise UserError(f"--tune {key} has no effect, since cloning trains the value function.")


def _show(game: str, run: "Run") -> None:
    from ...agents.loader import best_bot

    progress, (played, default) = run.card.progress, configured(game, None, None)
    say(f"Trained for {progress.steps:,} steps in {progress.seconds:.0f} s, into {run}")
    if best := progress.best:
        which = "Last" if progress.keeps_latest else "Best"
        say(
            f"{which} check: score {best.score:.3f}, success {best.success_rate:.1%}, at {best.steps:,} steps"
        )
    _show_opposition(run)
    _show_generalisation(run)
    for line in fault_lines(progress.illegal_actions, 0):
        say(f"In the checks, {line}")
    say(f"Learning curve: {run.curve_picture}")
    name = run.agent if isinstance(run.agent, str) else str(run)
    words = ["freebooter", "eval", game, name, best_bot(played)]
    if run.card.config != default.model_dump(mode="json"):
        words += ["--config", str(run.rules)]
    if run.card.seat:
        words += ["--seat", str(run.card.seat)]
    if set(run.card.opponents) - {"house"}:
        rivals = run.card.opponents
        named = rivals[:1] if len(set(rivals)) == 1 else rivals
        words += [word for name in named for word in ("--opponents", name)]
    say(f"For figures on fresh seeds: {shlex.join(words)}")


def _show_generalisation(run: "Run") -> None:
    if found := run.card.generalisation:
        say("\nThe best policy on fresh seeds. Intervals are 95%. Those of the gap count levels.")
        parts = (("seen", found.seen, ""), ("unseen", found.unseen, ""), ("gap", found.gap, "+"))
        rows = [
            (name, one.score.text(f"{sign}.3f"), one.success_rate.text(f"{sign}.1%"))
            for name, one, sign in parts
        ]
        say_table(("levels", "score", "success"), rows, numbers=(1, 2))


def _show_opposition(run: "Run") -> None:
    card = run.card
    if rivals := [rival for rival in card.progress.rivals if rival.seat == card.seat and rival.games]:
        rows = [(rival.name, f"{rival.games:,}", f"{rival.loss_rate:.0%}") for rival in rivals]
        say_table((f"rival of seat {card.seat}", "games", "recent losses"), rows, numbers=(1, 2))
    if gain := card.gain:
        say(f"\nAgainst {card.exploit}, on {gain.episodes:,} fresh seeds. Intervals are 95%.")
        rows = [
            (gain.baseline, gain.baseline_score.text(".3f"), gain.baseline_success_rate.text(".1%")),
            ("best response", gain.score.text(".3f"), gain.success_rate.text(".1%")),
        ]
        say_table((f"in seat {card.seat}", "score", "success"), rows, numbers=(1, 2))
        say(f"The best response gains {gain.gain.text('+.3f')} in score.\n")
