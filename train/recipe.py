"""Recipes: everything about a training run but the game's rules."""

import os
from collections.abc import Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from ..envs.core import Game, Settings, load_game, setting
from ..envs.core.assets import TableSource, read_table
from ..envs.core.config.settings_files import build_settings, parse_assignments
from ..envs.core.engine.batch import MAX_ENVS
from ..envs.core.engine.simultaneous import moves_at_once
from ..envs.core.errors import unknown
from ..envs.core.storage.files import means_a_file, user_path
from .warm_start import InitLike, load_init, recipe_changes

MAX_STEPS = 10**12
MAX_ROLLOUT = 2**22
_POOL_ALONE = {"pool_share": 1, "final_pool_share": 1, "averaging": 0, "play": "greedy"}
# Self-play's defaults where moves are hidden or simultaneous. The best answer changes as the opponent learns,
# so steps are quick and follow only the newest games, and a run's average takes out their noise.
_BLUFFING = {
    "steps": 16_000_000,
    "envs": 512,
    "ppo": {"rollout_steps": 16, "batch_size": 4096, "epochs": 1, "gamma": 1, "entropy": 0.015},
    "ppo.learning_rate": 0.015,
    "ppo.final_rate": 0.2,
    "ppo.momentum": 0,
    "ppo.gae_lambda": 0.7,
    "ppo.value_weight": 0.05,  # Or the errors of the value function decide how far all gradients are clipped.
    "league": {"entropy": 0.04, "barrier": 0.01, "magnet": 0.3, "averaging": 0.17},
    "league.pool_share": 0,  # Bots would outnumber the learner in its rarest lines, and it would answer them.
}
# Those where all is in the open. Nothing needs damping there, and small differences in value decide.
_OPEN_PLAY = {
    "steps": 16_000_000,
    "envs": 1024,
    "network.survey": 20_000,
    "ppo": {"rollout_steps": 16, "batch_size": 4096, "epochs": 1, "gamma": 1, "gae_lambda": 0.85},
    "ppo.learning_rate": 0.005,
    "league.entropy": 0.05,
}


Widths = tuple[Annotated[int, Field(ge=1, le=4096)], ...]


class Network(Settings):
    """A recipe's `[network]`: the shape of the policy and of the value function."""

    layers: Widths = Field(
        default=(64, 64), max_length=8, description="Widths of the policy's hidden layers."
    )
    value_layers: Widths = Field(
        default=(), max_length=8, description="The same for the value function. Empty means `layers`."
    )
    activation: Literal["relu", "tanh"] = Field(default="relu", description="After each hidden layer.")
    by_scene: bool = Field(
        default=True, description="In a game with scenes, such as market and combat: a network for each."
    )
    survey: int = setting(
        0,
        0,
        1_000_000,
        "Steps of the house's play by which inputs are standardised. 0 leaves them as they are.",
    )


class Ppo(Settings):
    """A recipe's `[ppo]`: the hyperparameters of PPO."""

    rollout_steps: int = setting(64, 2, 65_536, "Steps of each env between updates.")
    batch_size: int = setting(2048, 2, MAX_ROLLOUT, "Samples in a minibatch.")
    epochs: int = setting(3, 1, 100, "Passes over each rollout.")
    learning_rate: float = setting(2e-3, 0, 1, "The optimizer's rate at the start of PPO.")
    final_rate: float = setting(0.05, 0, 1, "The share of it that is left at the end. It falls evenly.")
    momentum: float = setting(0.9, 0, 0.999, "The share of its last direction that the optimizer keeps.")
    gamma: float = setting(0.98, 0, 1, "Discount for each step.")
    gae_lambda: float = setting(0.95, 0, 1, "Lower leans more on the value function.")
    clip_range: float = setting(0.2, 0.001, 1, "How far an update may move an action's probability.")
    entropy: float = setting(0.01, 0, 1, "Weight of the bonus for keeping choices open.")
    exploration: float = setting(
        0.0, 0, 1, "Weight of a pull towards the legal actions that are hardly ever tried."
    )
    value_weight: float = setting(0.5, 0, 100, "Weight of the value loss.")
    reward_scale: float = setting(1.0, 0.0001, 10_000, "Rewards are multiplied by this for the learner.")


class Imitation(Settings):
    """A recipe's `[imitation]`: behaviour cloning of a teacher, before PPO."""

    teacher: str = Field(default="", description="An agent to clone before PPO goes on. Empty for none.")
    scenes: tuple[str, ...] = Field(
        default=(), description="The scenes whose networks clone it. Empty means all."
    )
    keeps: tuple[str, ...] = Field(
        default=(), description="The scenes that go on cloning to the end, while PPO trains the others."
    )
    share: float = setting(0.25, 0, 1, "The share of the run that is spent on cloning.")
    batch_size: int = setting(512, 2, MAX_ROLLOUT, "Samples in a minibatch.")
    epochs: int = setting(2, 1, 100, "Passes over each rollout.")
    learning_rate: float = setting(2e-3, 0, 1, "The rate at the start of cloning. It falls like PPO's.")
    smoothing: float = setting(
        0.02, 0, 1, "Probability spread over all legal actions, so that PPO still explores afterwards."
    )


class WarmStart(Settings):
    """A recipe's `[warm_start]`: how a run with `init` begins."""

    value_share: float = setting(
        0.25, 0, 0.9, "The share of the run in which only the value function learns."
    )
    value_learning_rate: float = setting(2e-3, 0, 1, "The optimizer's rate during that.")


class Variation(Settings):
    """A recipe's `[variation]`: random changes of the rules, so that the policy does not lean on one set."""

    share: float = setting(0.0, 0, 1, "The share of the envs that play under changed rules.")
    count: int = setting(16, 1, 256, "Sets of changed rules that are drawn from each config.")
    settings: int = setting(3, 1, 1000, "Numbers that each of those changes.")
    change: float = setting(0.25, 0.001, 1, "The most that a number changes by, as a share of itself.")


class League(Settings):
    """A recipe's `[league]`: play against the learner itself, and against a pool of opponents."""

    enabled: bool = Field(default=False, description="Play itself, bots and past selves, in every seat.")
    bots: tuple[str, ...] = Field(
        default=(), description="The bots in the pool, beside the run's opponents. Empty means all."
    )
    past_selves: int = setting(8, 0, 100, "Policies that are frozen and join the pool, evenly over the run.")
    pool_share: float = setting(
        0.05, 0, 1, "The share of episodes against the pool, at the start. The rest are against itself."
    )
    final_pool_share: float = setting(
        0.0, 0, 1, "The same at the end. Below 1, the run's best policy is its latest."
    )
    entropy: float = setting(0.0, 0, 1, "Added to ppo.entropy at the start. It falls evenly to 0.")
    barrier: float = setting(
        0.0, 0, 1, "Weight of a log barrier that keeps all actions in use. It falls too."
    )
    averaging: float = setting(
        0.1, 0, 1, "The run's policy is an average of the learner over about this share of the run."
    )
    magnet: float = setting(0.0, 0, 10, "Weight of the learner's KL divergence from that average.")
    play: Literal["auto", "sample", "greedy"] = Field(
        default="auto",
        description="How its policies play. auto samples where moves are hidden or simultaneous.",
    )


class Evaluations(Settings):
    """A recipe's `[evaluation]`: how often the policy is scored during a run, and on how many episodes."""

    count: int = setting(20, 1, 10_000, "Evaluations over the run, after the one at its start.")
    episodes: int = setting(200, 2, 100_000, "Episodes in each, on seeds that the learner never trains on.")
    gain_episodes: int = setting(
        2000, 2, 1_000_000, "Episodes in which `--exploit` measures its gain, and `--levels` its gap."
    )


class Recipe(Settings):
    """The settings of a training run: its budget, networks, PPO, imitation, league and evaluations.

    Make one with `load_recipe`. `freebooter config GAME --recipe` lists every key with its meaning.
    """

    steps: int = setting(2_000_000, 0, MAX_STEPS, "Stop after this many steps. 0 for no such limit.")
    minutes: float = setting(0.0, 0, 1_000_000, "Stop after this long. 0 for no such limit.")
    envs: int = setting(256, 1, MAX_ENVS, "Tables played at once.")
    threads: int = setting(1, 1, 256, "Torch's threads. Small networks gain little from more.")
    optimizer: Literal["soap", "adam"] = Field(
        default="soap", description="SOAP takes longer over each update, and needs far fewer than Adam."
    )
    checkpoint_seconds: float = setting(30.0, 0, 86_400, "The longest time between checkpoints.")
    presets: tuple[str, ...] = Field(
        default=(), max_length=16, description="More rules to train under, taking turns with the run's own."
    )
    variation: Variation = Variation()
    network: Network = Network()
    ppo: Ppo = Ppo()
    imitation: Imitation = Imitation()
    warm_start: WarmStart = WarmStart()
    league: League = League()
    evaluation: Evaluations = Evaluations()

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if not self.steps and not self.minutes:
            raise ValueError("steps and minutes are both 0, so the run would never end")
        if self.envs * self.ppo.rollout_steps > MAX_ROLLOUT:
            raise ValueError(f"envs times ppo.rollout_steps is past the limit of {MAX_ROLLOUT:,}")
        return self


RecipeLike = str | os.PathLike[str] | Mapping[str, Any] | Recipe | None


def stored_recipe(stored: Mapping[str, Any]) -> Recipe:
    """The recipe that a run or a policy holds. Keys that the first release lacked get its behaviour."""
    return build_settings(Recipe(optimizer="adam"), {"league": _POOL_ALONE}, stored)


def load_recipe(
    game: str | Game,
    recipe: RecipeLike = None,
    assignments: Sequence[str] = (),
    init: InitLike = None,
    base: Recipe | None = None,
    league: bool = False,
) -> Recipe:
    """Load a game's default recipe, with changes laid over it.

    Args:
        game: A built-in game's name, `module:attr`, or a `Game`.
        recipe: A TOML file, a dict of overrides, or the name of one of the game's recipes, such as
            `champion`. A whole `Recipe` replaces the default.
        assignments: Last changes, each as `key=value`, such as `ppo.gamma=0.99`.
        init: The policy of a warm start. The default recipe then has its networks' shape and its objective,
            clones nobody, and has a small learning rate.
        base: A recipe to change in place of the default, such as that of a run which is resumed.
        league: Turn self-play on. It has defaults of its own, which the game's recipe overrules.

    Returns:
        The checked recipe.
    """
    switch = {"league.enabled": True} if league else {}
    if isinstance(recipe, Recipe):
        return _changed(_changed(recipe, *parse_assignments(assignments)), switch)
    game = load_game(game)
    changes = recipe if recipe is None or isinstance(recipe, Mapping) else _recipe_source(game, Path(recipe))
    layers = [[read_table(changes)], parse_assignments(assignments), [switch]]
    if base is None:
        start = load_init(game, init)
        layers[:0] = [read_table(game.assets.recipe)], [recipe_changes(start) if start else {}]

    def over(bottom: Recipe) -> Recipe:
        return reduce(lambda below, layer: _changed(below, *layer), layers, bottom)

    found = over(base or Recipe())
    return over(_changed(Recipe(), _self_play(game))) if found.league.enabled and base is None else found


def _self_play(game: Game) -> Mapping[str, Any]:
    """The defaults of self-play that suit a game."""
    seats = min(max(game.configure().seats, 2), game.most_seats)
    return _BLUFFING if game.hidden or moves_at_once(game, game.configure({"seats": seats})) else _OPEN_PLAY


def _changed(recipe: Recipe, *changes: Mapping[str, Any]) -> Recipe:
    """The recipe with changes. A limit in steps or minutes replaces both, or the other might cut it short."""
    given = {str(key).strip().lower(): value for layer in changes for key, value in layer.items()}
    limits = {"steps": 0, "minutes": 0} if given.get("steps") or given.get("minutes") else {}
    return build_settings(recipe, limits, *changes)


def _recipe_source(game: Game, given: Path) -> TableSource:
    if means_a_file(given):
        return user_path(given)
    named = game.assets.named_recipes()
    if given.name.lower() not in named:
        raise unknown(f"{game.name} recipe", given.name, named)
    return named[given.name.lower()]
