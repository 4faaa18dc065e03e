"""`freebooter collect`: saves an agent's episodes as a Minari dataset."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..options import (
    Config,
    GameName,
    GridSize,
    Json,
    Levels,
    Opponents,
    Seat,
    Seed,
    Sets,
    configured,
    level_set,
    rows_and_columns,
    split_names,
)
from ..terminal import episodes_bar, output_result, say

if TYPE_CHECKING:
    from ...playtest import Collection


def command(
    game: GameName,
    agent: Annotated[str, Argument(help="A bot, a policy file, a run folder or module:attr.")],
    dataset_id: Annotated[
        str | None,
        Option("--id", metavar="NAME-v0", help="The dataset's name. By default freebooter/GAME/AGENT-v0."),
    ] = None,
    episodes: Annotated[int, Option(help="Episodes to save.")] = 1000,
    opponents: Opponents = None,
    seat: Seat = 0,
    levels: Levels = None,
    observation: Annotated[str, Option(metavar="flat|raw", help="The form of the observations.")] = "flat",
    mask_in_observation: Annotated[
        bool, Option("--mask-in-observation", help="Put the mask in the observations too.")
    ] = False,
    grid_size: GridSize = None,
    config: Config = None,
    sets: Sets = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Save an agent's episodes as a Minari dataset, with masks."""
    from ...playtest import collect

    found, rules = configured(game, config, sets)
    with episodes_bar() as progress:
        result = collect(
            found,
            agent,
            dataset_id,
            episodes=episodes,
            seed=seed,
            config=rules,
            opponents=split_names(opponents),
            seat=seat,
            levels=level_set(levels),
            observation=observation,
            mask_in_observation=mask_in_observation,
            grid_size=rows_and_columns(grid_size),
            progress=progress,
        )
    output_result(result.as_dict(), as_json, None, lambda: _show(result))


def _show(result: "Collection") -> None:
    say(f"{result.game}: {result.episodes:,} episodes from seed {result.seed}, with {result.steps:,} steps.")
    say(f"{result.agent}: score {result.score.text('.3f')}, success {result.success_rate.text('.1%')}.")
    say(f'Saved in {result.path}. Open it with minari.load_dataset("{result.dataset_id}").')
