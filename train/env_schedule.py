"""The vector envs of a run, one for each config and seat, which take turns to give a rollout."""

import math
from contextlib import suppress
from functools import cached_property
from itertools import cycle, islice
from typing import Any

import numpy as np

from ..agents import Policy, load_agent
from ..agents.loader import bots
from ..agents.seating import seated_outside
from ..envs.core import Game, GameConfig, UserError, mix
from ..envs.core.config.settings_files import build_settings, leaves
from ..envs.core.jit.fingerprints import fingerprint
from ..envs.core.seated import Seated, label
from .extensions import Extensions
from .league import LeagueVecEnv
from .recipe import Recipe
from .runs import RunCard, read_levels, stored_levels
from .vec_env import GameVecEnv, make_vec_env
from .wrappers import check_wrappers

_NOT_VARIED = ("seats", "shaping")
_TRIES = 20  # Draws for each number that is to change. Some round to no change, or leave their range.


class EnvSchedule:
    """Every vector env that a run trains on, and the order in which they give rollouts.

    Attributes:
        configs: The run's own rules, then the recipe's presets.
        all: The vector envs: one for each config, or in a league one for each config and seat.
        first_configs: The config that each of those began with. A callback may give them others.
        variants: The random changes of those, which the recipe's `[variation]` asks for.
    """

    def __init__(self, game: Game, card: RunCard, recipe: Recipe, opponents: Any, own: Extensions) -> None:
        self._game, self._card, self._recipe, self._opponents = game, card, recipe, opponents
        self._levels = read_levels(card.levels)
        self._options: dict[str, Any] = {
            "levels": self._levels,
            "lean_infos": not (own.callbacks or own.wrappers),
        }
        self._form: dict[str, Any] = {"observation": own.observation, "grid_size": own.grid_size}
        self.configs = [game.stored_config(card.config), *map(game.configure, recipe.presets)]
        if recipe.league.enabled and all(config.seats == 1 for config in self.configs):
            raise UserError("A league needs opponents, and these rules have one seat. Raise `seats`.")
        self._by_config = [self._make_envs(config, config is self.configs[0]) for config in self.configs]
        self.all = [envs for by_seat in self._by_config for envs in by_seat]
        self.first_configs = [envs.config for envs in self.all]
        if own.wrappers:
            spare = self._make_envs(self.configs[0], True, opponents=False)[0]
            spare.seed(card.seed)
            check_wrappers(spare, own.wrappers)
        self._teachers = {id(envs): self._teacher(envs) for envs in self.all}
        self.variants: set[GameConfig] = set()
        for place, envs in enumerate(self.all):
            self._vary(envs, np.random.default_rng([card.seed, place]))
        self.seed(card.seed)

    def _vary(self, envs: GameVecEnv, chance: np.random.Generator) -> None:
        """Have a share of the tables play under random changes of their rules."""
        own, plan = envs.config, self._recipe.variation
        if tables := math.ceil(plan.share * envs.num_envs):
            drawn = [varied(own, plan.settings, plan.change, chance) for _ in range(min(plan.count, tables))]
            self.variants.update(drawn)
            envs.learner.change_rules([*islice(cycle(drawn), tables), *[own] * (envs.num_envs - tables)])

    def _make_envs(self, config: GameConfig, is_own: bool, opponents: bool = True) -> list[GameVecEnv]:
        game, card, recipe = self._game, self._card, self._recipe
        if not recipe.league.enabled or config.seats == 1:
            fits = is_own or config.seats == self.configs[0].seats
            seating = {"seat": card.seat, "opponents": self._opponents if opponents else None} if fits else {}
            return [make_vec_env(game, recipe.envs, config=config, **seating, **self._options, **self._form)]
        # The run's own config has its seat's role, which the other seats must not inherit.
        rules = game.stored_config(card.league_config) if is_own and card.league_config else config
        named = self._opponents if isinstance(self._opponents, list | tuple) else [self._opponents]
        pool = {name: name for name in recipe.league.bots or bots(game)}
        pool |= {label(agent): agent for agent in named or [None]}
        by_seat = [
            LeagueVecEnv(game, rules, recipe.envs, seat, **self._options) for seat in range(config.seats)
        ]
        for envs in by_seat:
            for name, agent in pool.items():
                envs.add_opponent(name, agent)
        return list(by_seat)

    def _teacher(self, envs: GameVecEnv) -> Seated | None:
        name = self._recipe.imitation.teacher
        return Seated(seated_outside(self._game, envs.config, name, envs.seat), warns=True) if name else None

    @cached_property
    def rules_digest(self) -> str:
        """A hash of the rules and seating. Saved states are raw records, which only the same can read."""
        game, pairs = self._game, zip(self.all, self.first_configs, strict=True)
        seating = tuple((config.model_dump_json(), envs.num_envs, envs.seat) for envs, config in pairs)
        return fingerprint(game.state, game.reset, game.step, seating).digest

    def stagger(self, agent: Policy | None) -> None:
        """Stagger each vector env by this agent's play, or else by its teacher's, if it has one."""
        for envs in self.all:
            if player := Seated(agent) if agent else self._teachers[id(envs)]:
                stagger(envs, player)

    def seed(self, seed: int) -> None:
        """Give each vector env a seed of its own, derived from this one, for its next reset."""
        for place, envs in enumerate(self.all):
            envs.seed(mix(seed, place) if place else seed)

    def envs_for(self, rollout: int) -> tuple[GameVecEnv, Seated | None]:
        """The envs for the rollout with this number, and their teacher if the recipe has one.

        Configs take turns, and so do the seats under each.
        """
        lap, place = divmod(rollout, len(self._by_config))
        envs = self._by_config[place][lap % len(self._by_config[place])]
        return envs, self._teachers[id(envs)]

    def curricula(self) -> list[dict[str, Any]]:
        """The levels and configs of each vector env, where a callback has changed them, ready for JSON."""
        found: list[dict[str, Any]] = [{} for _ in self.all]
        for own, envs, first in zip(found, self.all, self.first_configs, strict=True):
            rules = envs.learner.batch.rules
            if envs.levels != self._levels:
                own["levels"] = stored_levels(envs.levels)
            if rules.configs != [first]:
                own["configs"] = [config.model_dump(mode="json") for config in rules.configs]
                own["now"] = rules.now.tolist()
                own["coming"] = own["now"] if rules.coming is None else rules.coming.tolist()
        return found

    def restore_curricula(self, curricula: list[dict[str, Any]]) -> None:
        """Take up what `curricula` gave."""
        for own, envs in zip(curricula, self.all, strict=True):
            if "levels" in own:
                envs.levels = read_levels(own["levels"])
            if "configs" in own:
                rules, configs = envs.learner.batch.rules, list(map(self._game.stored_config, own["configs"]))
                rules.schedule(slice(None), [configs[place] for place in own["now"]])
                rules.begin(slice(None))
                if own["coming"] != own["now"]:
                    rules.schedule(slice(None), [configs[place] for place in own["coming"]])

    def add_opponent(self, name: str, past_self: Policy) -> None:
        """Add a frozen policy to the pool of every league env."""
        for envs in self.all:
            if isinstance(envs, LeagueVecEnv):
                envs.add_opponent(name, past_self)

    def play_itself(self, current: Policy, pool_share: float) -> None:
        """Have every league env play the learner's current policy, but for the pool's share of episodes."""
        for envs in self.all:
            if isinstance(envs, LeagueVecEnv):
                envs.play_itself(current, pool_share)

    def sample_observations(self, steps: int) -> np.ndarray:
        """About `steps` observations of the house's play, under each config and seat."""
        seen, tables = [], 32
        for own, config in zip(self.all, self.first_configs, strict=True):
            envs = make_vec_env(
                self._game,
                tables,
                config=config,
                seat=own.seat,
                seed=self._card.seed,
                levels=self._levels,
            )
            house = load_agent(self._game, "house", config=envs.config)
            obs: Any = envs.reset()
            for _ in range(max(steps // tables // len(self.all), 1)):
                seen.append(obs)
                obs = envs.step(house.act(obs, envs.action_masks(), envs.context()))[0]
        return np.concatenate(seen)


def varied(config: GameConfig, settings: int, change: float, chance: np.random.Generator) -> GameConfig:
    """A config in which some numbers, drawn at random, are each off by up to a share `change` of themselves.

    It changes `settings` of them, or as many as it can.
    """
    left = {key: value for key, _, value in leaves(config) if type(value) in (int, float) and value}
    left, changed = {key: value for key, value in left.items() if key not in _NOT_VARIED}, 0
    for _ in range(_TRIES * settings):
        if changed == settings or not left:
            break
        key = list(left)[chance.integers(len(left))]
        old = left[key]
        new = round(old * (1 + chance.uniform(-change, change)), None if type(old) is int else 6)
        if 0 < abs(new - old) <= change * abs(old):
            with suppress(UserError):
                config, changed = build_settings(config, {key: new}), changed + 1
                del left[key]
    if not changed:
        raise UserError(
            f"No number in these rules can change by {change:.1%} or less, so none can be varied."
        )
    return config


def stagger(envs: GameVecEnv, player: Seated) -> None:
    """Play on until the tables are spread evenly over the stages of an episode.

    Tables that start together stay in step, so each rollout would teach one stage only.
    """

    def step() -> np.ndarray:
        return envs.step(player.ask(envs.observe(), envs.action_masks().view(np.int8), envs.context()))[2]

    ended, length = np.zeros(envs.num_envs, bool), 0
    while ended.mean() < 0.5:
        ended, length = ended | step(), length + 1
    starts = np.arange(envs.num_envs) * length // envs.num_envs
    for now in range(length):
        if len(tables := np.flatnonzero(starts == now)):
            envs.abandon(tables)
        step()
