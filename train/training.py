"""Starts a run, or takes one up again."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..envs.core import ConfigLike, Game, UserError, load_game
from ..envs.core.agent import by_seat
from ..envs.core.chance import check_seed
from ..envs.core.files import write_text
from ..envs.core.settings_files import build_settings
from ..envs.core.settings_text import commented_toml
from ..playtest.lineups import label
from .recipe import Recipe, RecipeLike, load_recipe
from .runs import Run, RunCard, check_unused, default_folder
from .trainer import Status, Trainer


def train(
    game: str | Game,
    *,
    out: str | os.PathLike[str] | None = None,
    steps: int | None = None,
    minutes: float | None = None,
    config: ConfigLike = None,
    recipe: RecipeLike = None,
    seed: int | None = None,
    seat: int | None = None,
    opponents: Any = None,
    imitate: str | None = None,
    resume: bool = False,
    progress: Callable[[Status], None] | None = None,
) -> Run:
    """Train MaskablePPO on a game, into the folder `out`. Ctrl-C saves, then raises `KeyboardInterrupt`.

    `steps` and `minutes` replace the recipe's budget. With `resume` they are the new totals, and anything
    else that is given must match the run. `seed` and `seat` are 0 in a new run.
    """
    game = load_game(game)
    folder = default_folder(game.name, resume) if out is None else Path(out).expanduser()
    stored = Run.open(folder).card if resume else None
    if stored and stored.game != game.name:
        raise UserError(f"{folder} is a run of {stored.game}, not of {game.name}.")
    if stored:
        config = stored.config if config is None else config
        recipe = build_settings(Recipe(), stored.recipe) if recipe is None else recipe
        seed, seat = stored.seed if seed is None else seed, stored.seat if seat is None else seat
        opponents = stored.opponents if opponents is None else opponents
    changes: dict[str, Any] = {} if imitate is None else {"imitation.teacher": imitate}
    if steps is not None or minutes is not None:
        changes |= {"steps": steps or 0, "minutes": minutes or 0}
    plan, rules = build_settings(load_recipe(game, recipe), changes), game.configure(config, seat=seat or 0)
    card = RunCard(
        game=game.name,
        seed=check_seed(seed or 0),
        opponents=[label(agent) for agent in by_seat(opponents, seat or 0, rules.seats).values()],
        seat=seat or 0,
        config=rules.model_dump(mode="json"),
        recipe=plan.model_dump(mode="json"),
    )
    if stored:
        card = _continued(game, stored, card, budget_given="steps" in changes)
        plan = build_settings(Recipe(), card.recipe)
    else:
        check_unused(folder)
    run = Run(folder, card)
    trainer = Trainer(game, run, plan, opponents)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".lock", blocking=False):
            if not stored:
                check_unused(folder)  # Again, now that no other process can be starting here.
                run.save()
            write_text(run.rules, commented_toml(rules))
            trainer.train(progress)
    except Timeout:
        raise UserError(f"Another process is training in {folder}.") from None
    return run


def _continued(game: Game, stored: RunCard, asked: RunCard, budget_given: bool) -> RunCard:
    """The stored card with the new budget, once nothing else is found to differ."""
    budget = {key: asked.recipe[key] for key in ("steps", "minutes")}
    then = {
        "config": game.configure(stored.config).model_dump(mode="json"),
        "recipe": build_settings(Recipe(), stored.recipe, budget).model_dump(mode="json"),
    }
    for name in ("config", "recipe", "seed", "seat", "opponents"):
        if getattr(asked, name) != then.get(name, getattr(stored, name)):
            raise UserError(
                f"The run was started with a different `{name}`. Leave it out to resume, or start anew."
            )
    return stored.model_copy(update={"recipe": stored.recipe | budget} if budget_given else {})
