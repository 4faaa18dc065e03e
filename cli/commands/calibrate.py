"""`freebooter calibrate`: finds the skills of the difficulties, or the skill for a win rate."""

import json
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ...configs import EVALUATION_SEED
from ..options import Cluster, Config, GameName, Jobs, Json, JsonOut, Seat, Seed, Sets, check_out, configured
from ..terminal import episodes_bar, output_result, say, say_table

if TYPE_CHECKING:
    from ...playtest import Calibration, Difficulties


def command(
    game: GameName,
    against: Annotated[
        str | None,
        Option(metavar="AGENT", help="The agent that the champion plays, or that hard scores as much as."),
    ] = None,
    win_rate: Annotated[
        float | None, Option(help="The share of games for the champion to win, such as 0.4.")
    ] = None,
    episodes: Annotated[int, Option(help="Episodes at each skill that is tried.")] = 2000,
    seat: Seat = 0,
    config: Config = None,
    sets: Sets = None,
    seed: Seed = EVALUATION_SEED,
    jobs: Jobs = 1,
    cluster: Cluster = None,
    out: JsonOut = None,
    as_json: Json = False,
) -> None:
    """Find the champion's skills for easy, normal and hard, or for a win rate."""
    from ...envs.core import UserError
    from ...playtest import calibrate, calibrate_difficulties

    if win_rate is not None and against is None:
        raise UserError("--win-rate needs --against, the agent that the champion plays.")
    check_out(out)
    found, rules = configured(game, config, sets)
    common = {
        "episodes": episodes,
        "seed": seed,
        "config": rules,
        "seat": seat,
        "jobs": jobs,
        "cluster": cluster,
    }
    if against is None or win_rate is None:
        with episodes_bar() as progress:
            levels = calibrate_difficulties(found, against, progress=progress, **common)
        output_result(levels.as_dict(), as_json, out, lambda: _show_difficulties(levels))
    else:
        with episodes_bar() as progress:
            result = calibrate(found, against, win_rate, progress=progress, **common)
        output_result(result.as_dict(), as_json, out, lambda: _show(result))


def _show_difficulties(result: "Difficulties") -> None:
    rows = [
        (name, f"{skill:g}", f"{result.targets[name]:.3f}", result.scores[name].text(".3f"))
        for name, skill in result.skills.items()
    ]
    say_table(("difficulty", "skill", "aim", "score"), rows, (1, 2, 3))
    say(
        f"\nOn {result.episodes:,} fresh seeds, the aims are the score of {result.weakest}, that of "
        f"{result.strongest}, and midway."
    )
    for name in result.out_of_reach:
        say(f"No skill reaches the aim of {name}, so it has the nearest.")
    say(f"Give the game Assets(difficulties={json.dumps(result.table)}).")


def _show(result: "Calibration") -> None:
    say_table(("skill", "wins"), [(f"{skill:.3f}", f"{rate:.1%}") for skill, rate in result.tried], (0, 1))
    say(
        f"\nAt skill {result.skill:g} the champion wins {result.win_rate.text('.1%')} against "
        f"{result.against}, on {result.episodes:,} fresh seeds.\nIts name as an agent is {result.agent}."
    )
