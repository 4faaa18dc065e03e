"""Starts or resumes a training run."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..agents import Policy
from ..envs.core import ConfigLike, Game, UserError, load_game
from ..envs.core.agent import by_seat
from ..envs.core.chance import check_seed
from ..envs.core.config.settings_files import build_settings
from ..envs.core.config.settings_text import commented_toml
from ..envs.core.errors import true_or_false
from ..envs.core.seated import label
from ..envs.core.storage.files import remove_drafts, write_text
from ..playtest import evaluate
from .exploit import measure_gain
from .extensions import Extensions
from .recipe import Recipe, RecipeLike, load_recipe, stored_recipe
from .runs import Run, RunCard, check_unused, default_folder, read_levels, stored_levels
from .trainer import Status, Trainer
from .warm_start import InitLike, load_init, network_settings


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
    league: bool = False,
    exploit: Any = None,
    levels: Any = None,
    init: InitLike = None,
    callback: Any = None,
    wrappers: Any = None,
    policy: Any = None,
    policy_kwargs: Any = None,
    observation: str | None = None,
    grid_size: tuple[int, int] | None = None,
    resume: bool = False,
    progress: Callable[[Status], None] | None = None,
) -> Run:
    """Train a policy for a game with MaskablePPO. Ctrl-C saves the run, then raises `KeyboardInterrupt`.

    Args:
        game: A built-in game's name, `module:attr`, or a `Game`.
        out: The run's folder, which must be new or empty. By default the first free one of `runs/GAME`,
            `runs/GAME-2` and so on, or when resuming the last of those that exists.
        steps: Stop after this many env steps. With `minutes`, it replaces the recipe's budget.
        minutes: Stop after this long.
        config: The rules: a preset's name, a TOML file, a dict of overrides or a config. `None` gives the
            defaults.
        recipe: Changes to the game's recipe, as `load_recipe` takes them.
        seed: The seed of the weights and the episodes. It is 0 in a new run.
        seat: The learner's seat. It is 0 in a new run.
        opponents: An agent or its name for the other seats, or a list with one for each. `None` is the house.
        imitate: The name of an agent to clone before PPO starts.
        league: Play every seat against a pool of bots and past selves.
        exploit: An agent to train a best response to. `run.card.gain` then says how much that gains.
        levels: The seeds that episodes draw their map from, such as `range(200)`. The best policy is chosen
            on these too, and `run.card.generalisation` then has its score on them and on unseen levels.
        init: A policy to start from: `champion`, a policy file, a run or a `Policy`. The run takes its
            networks' shape, and clones nobody unless it is asked to.
        callback: An SB3 callback, a class or function that makes one, or a list of those.
        wrappers: A `VecEnvWrapper` class, a function that wraps a `VecEnv`, or a list, innermost first. Only
            `VecNormalize` and `VecFrameStack` may change observations, and none may change actions.
        policy: A subclass of `MaskableActorCriticPolicy`, or one of MaskablePPO's names for one.
        policy_kwargs: Its arguments. This and the three above may each be named as `module:attr`.
        observation: `"flat"`, which is the default, or `"raw"`.
        grid_size: The rows and columns of a raw observation's `grid`.
        resume: Go on with the run in `out`. `steps` and `minutes` are then the new totals, and anything else
            that is given must match the run. Code is never loaded from a run, so give `callback` (or `[]`),
            `wrappers`, a `policy` class and `policy_kwargs` again.
        progress: Called with a `Status` after each rollout.

    Returns:
        The run, which can be given to `evaluate` or `load_agent` as an agent. With `wrappers`, `policy`,
        `policy_kwargs` or raw observations, stock MaskablePPO trains an SB3 model, so give `run.agent`.
    """
    game = load_game(game)
    league, resume = true_or_false("league", league), true_or_false("resume", resume)
    folder = default_folder(game.name, resume) if out is None else Path(out).expanduser()
    stored = Run.open(folder).card if resume else None
    if stored and stored.game != game.name:
        raise UserError(f"{folder} is a run of {stored.game}, not of {game.name}.")
    if stored and game.version not in (0, stored.game_version):
        raise UserError(f"{folder} is a run of {game.name}-v{stored.game_version}, not of v{game.version}.")
    if exploit is not None and (league or opponents is not None):
        raise UserError("The exploited agent takes all other seats, so give no opponents and no league.")
    if stored:
        game = game.at_version(stored.game_version)
        config = game.stored_config(stored.league_config or stored.config) if config is None else config
        exploit = stored.exploit if exploit is None else exploit
        recipe = load_recipe(game, recipe, base=stored_recipe(stored.recipe))
        seed, seat = stored.seed if seed is None else seed, stored.seat if seat is None else seat
        opponents = stored.opponents if opponents is None else opponents
        levels = read_levels(stored.levels) if levels is None else levels
        names = stored.extensions
        observation, grid_size = observation or names.observation, grid_size or names.grid_size
        policy = names.policy if policy is None and ":" not in (names.policy or ":") else policy
        if callback is None and names.callbacks:
            raise UserError(
                f"The run had callbacks: {', '.join(names.callbacks)}. Give them again to resume, or go on "
                "without them by callback=[] or --callback none."
            )
    own = Extensions.of(callback, wrappers, policy, policy_kwargs, observation or "flat", grid_size)
    start = _starting_policy(game, init, seat or 0, stored and Run(folder, stored))
    if exploit is not None:
        opponents = exploit
        cloned = stored.recipe["imitation"]["teacher"] == str(exploit) if stored else not start
        if imitate is None and cloned and not game.role and isinstance(exploit, str | os.PathLike):
            imitate = str(exploit)  # It starts as its victim's equal.
    changes: dict[str, Any] = {} if imitate is None else {"imitation.teacher": imitate}
    if steps is not None or minutes is not None:
        changes |= {"steps": steps or 0, "minutes": minutes or 0}
    plan = build_settings(load_recipe(game, recipe, init=start, league=league), changes)
    rules = game.configure(config, seat=seat or 0)
    card = RunCard(
        game=game.name,
        game_version=game.version,
        seed=check_seed(seed or 0),
        opponents=[label(agent) for agent in by_seat(opponents, seat or 0, rules.seats).values()],
        seat=seat or 0,
        config=rules.model_dump(mode="json"),
        recipe=plan.model_dump(mode="json"),
        league_config=game.configure(config).model_dump(mode="json") if plan.league.enabled else None,
        exploit=None if exploit is None else label(exploit),
        levels=stored_levels(levels),
        init=None if init is None else label(init),
        extensions=own.names(),
    )
    _check_fit(card, plan, start)
    if stored:
        card = _continued(game, stored, card, budget_given="steps" in changes)
        plan = stored_recipe(card.recipe)
    else:
        check_unused(folder)
    run = Run(folder, card)
    trainer = Trainer(game, run, plan, opponents, own, start)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".lock", blocking=False):
            if not stored:
                check_unused(folder)  # Again, now that no other process can be starting here.
                if start:
                    start.save(run.first_policy)
                run.save()
            remove_drafts(folder)
            write_text(run.rules, commented_toml(rules))
            run.card.gain = run.card.generalisation = None  # They would be those of an earlier policy.
            trainer.train(progress)
            episodes = plan.evaluation.gain_episodes
            if exploit is not None:
                run.card.gain = measure_gain(game, run, exploit, episodes)
            if levels is not None:
                table: dict[str, Any] = {"config": rules, "opponents": opponents, "seat": card.seat}
                found = evaluate(game, run.agent, episodes=episodes, levels=levels, **table)
                run.card.generalisation = found.agents[0].generalisation
            run.save()
    except Timeout:
        raise UserError(f"Another process is training in {folder}.") from None
    return run


def _starting_policy(game: Game, init: InitLike, seat: int, resumed: Run | None) -> Policy | None:
    """The policy of a warm start. A run that is resumed has a copy, so the original may have changed."""
    if resumed is None:
        return load_init(game, init, seat)
    if init is not None and label(init) != resumed.card.init:
        raise UserError("The run was started with a different `init`. Leave it out to resume, or start anew.")
    return Policy.load(resumed.first_policy, game) if resumed.card.init else None


def _check_fit(card: RunCard, plan: Recipe, start: Policy | None) -> None:
    """Refuse the parts of a run that cannot go together."""
    if (given := card.extensions.of_the_model()) and (start or plan.league.enabled):
        raise UserError(
            f"{'init' if start else 'A league'} works on Freebooter's own policies, and with {given[0]} "
            "the run trains an SB3 model. Give one or the other."
        )
    if given and plan.ppo.exploration:
        raise UserError(f"With {given[0]} the run trains an SB3 model, which has no ppo.exploration.")
    for key, value in network_settings(start).items() if start else ():
        if (asked := getattr(plan.network, key)) != value:
            raise UserError(
                f"init has network.{key} = {value}, and the recipe asks for {asked}. A warm start keeps its "
                "networks' shape, so leave the key out, or clone the policy with imitate instead."
            )


def _continued(game: Game, stored: RunCard, asked: RunCard, budget_given: bool) -> RunCard:
    """The stored card with the new budget, once nothing else is found to differ."""
    budget = {key: asked.recipe[key] for key in ("steps", "minutes")}
    then = {
        "config": game.stored_config(stored.config).model_dump(mode="json"),
        "recipe": stored_recipe(stored.recipe | budget).model_dump(mode="json"),
    }
    for name in ("config", "recipe", "seed", "seat", "opponents", "exploit", "levels"):
        if getattr(asked, name) != then.get(name, getattr(stored, name)):
            raise UserError(
                f"The run was started with a different `{name}`. Leave it out to resume, or start anew."
            )
    for name, value in stored.extensions.model_dump(exclude={"callbacks"}).items():
        if getattr(asked.extensions, name) != value:
            raise UserError(f"The run was started with `{name}` = {value}. Give the same to resume.")
    recipe = stored.recipe | budget if budget_given else stored.recipe
    return stored.model_copy(update={"recipe": recipe, "extensions": asked.extensions})
