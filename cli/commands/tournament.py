"""`freebooter tournament`: rates agents against each other."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from ...configs import EVALUATION_SEED
from ..flags import refuse
from ..options import Cluster, Config, GameName, Jobs, Json, JsonOut, Seed, Sets, check_out, configured
from ..terminal import episodes_bar, output_result, say, say_table

if TYPE_CHECKING:
    from ...playtest import Tournament


def command(
    context: Context,
    game: GameName,
    agents: Annotated[list[str] | None, Argument(help="Two or more. [default: all the bots]")] = None,
    episodes: Annotated[int, Option(help="Games in all, rounded up to fill every seating.")] = 2000,
    seat: Annotated[int, Option(help="Where seats have roles, the one to rate agents in.")] = 0,
    config: Config = None,
    sets: Sets = None,
    seed: Seed = EVALUATION_SEED,
    jobs: Jobs = 1,
    cluster: Cluster = None,
    out: JsonOut = None,
    as_json: Json = False,
) -> None:
    """Rate agents against each other."""
    from ...playtest import tournament

    check_out(out)
    found, rules = configured(game, config, sets)
    if not found.role:
        refuse(context, f"Seats have no roles in {found.name}, so agents take turns in all of them.", "seat")
    with episodes_bar() as progress:
        result = tournament(
            found,
            agents or None,
            episodes=episodes,
            seed=seed,
            config=rules,
            seat=seat,
            jobs=jobs,
            cluster=cluster,
            progress=progress,
        )
    output_result(result.as_dict(), as_json, out, lambda: _show(result))


def _show(result: "Tournament") -> None:
    say(f"{result.game}: {result.games:,} games from seed {result.seed}. Intervals are 95%.\n")
    rows = [
        (one.name, one.rating.text("+.0f"), one.win_share.text(".1%"), f"{one.games:,}")
        for one in result.standings
    ]
    say_table(("agent", "rating", f"win share (even is {result.even_share:.1%})", "games"), rows, (1, 2, 3))
    say("\nHow often the row scores more than the column:\n")
    table = result.head_to_head
    rows = [
        (name, *(f"{row[other].mean:.0%}" if other in row else "" for other in table))
        for name, row in table.items()
    ]
    say_table(("", *table), rows, range(1, len(table) + 1))
    say()
    for cycle in result.cycles:
        say(f"A cycle: {' beats '.join([*cycle, cycle[0]])}.")
    if not result.cycles:
        say("No cycle among the clear results.")
