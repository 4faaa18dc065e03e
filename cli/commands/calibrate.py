"""`freebooter calibrate`: finds the skill for a win rate."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from ...configs import EVALUATION_SEED
from ..options import Cluster, Config, GameName, Jobs, Json, JsonOut, Seat, Seed, Sets, check_out, configured
from ..terminal import episodes_bar, output_result, say, say_table

if TYPE_CHECKING:
    from ...playtest import Calibration


def command(
    game: GameName,
    against: Annotated[str, Option(metavar="AGENT", help="The agent that the champion plays.")],
    win_rate: Annotated[float, Option(help="The share of games for the champion to win, such as 0.4.")],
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
    """Find the skill at which the champion wins a given share of games."""
    from ...playtest import calibrate

    check_out(out)
    found, rules = configured(game, config, sets)
    with episodes_bar() as progress:
        result = calibrate(
            found,
            against,
            win_rate,
            episodes=episodes,
            seed=seed,
            config=rules,
            seat=seat,
            jobs=jobs,
            cluster=cluster,
            progress=progress,
        )
    output_result(result.as_dict(), as_json, out, lambda: _show(result))


def _show(result: "Calibration") -> None:
    say_table(("skill", "wins"), [(f"{skill:.3f}", f"{rate:.1%}") for skill, rate in result.tried], (0, 1))
    say(
        f"\nAt skill {result.skill:g} the champion wins {result.win_rate.text('.1%')} against "
        f"{result.against}, on {result.episodes:,} fresh seeds.\nIts name as an agent is {result.agent}."
    )
