"""Any game as a Stable-Baselines3 VecEnv, over the batch driver."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecEnv

from ..envs.core import Context, Game, UserError, load_game
from ..envs.core.adapters.base import EnvBase
from ..envs.core.adapters.infos import info_rows, last_info, reward_split
from ..envs.core.adapters.learner import ConfigsLike, Learner
from ..envs.core.adapters.options import check_options, checked, fixed, step_limit
from ..envs.core.adapters.presentation import Presentation, part_of
from ..envs.core.adapters.rows import EnvRow, same, set_each
from ..envs.core.adapters.views import RENDER_FPS
from ..envs.core.chance import FAMILY, MAX_SEED, seed_range, training_seeds
from ..envs.core.engine.batch import check_actions, stream_seeds
from ..envs.core.engine.driver import FROM_SEED, LOOK, STEP
from ..envs.core.errors import need_reset, true_or_false


class GameVecEnv(EnvBase, VecEnv):
    """A Stable-Baselines3 `VecEnv` in which one compiled call steps every env.

    Make one with `make_vec_env` or `make_parallel_vec_env`, which document the arguments. Each seat that the
    learner plays is an env, and a table resets itself when all of those have ended.
    """

    seat: int = fixed()
    opponents: Any = fixed()
    record: bool = fixed()
    max_episode_steps: int | None = checked(step_limit)
    _most_told: int | None = None  # Of the episodes that end in one step, how many get infos.

    def __init__(
        self,
        learner: Learner,
        *,
        max_episode_steps: int | None = None,
        exact_seeds: bool = False,
        lean_infos: bool = False,
        constant_info: bool = False,
        strict: bool = False,
        reward_parts: bool = False,
    ) -> None:
        self._exact_seeds = true_or_false("exact_seeds", exact_seeds)
        self._lean_infos = true_or_false("lean_infos", lean_infos)
        if lean_infos and constant_info:
            raise UserError("lean_infos leaves most infos empty, so it cannot go with constant_info.")
        self._adopt(learner, constant_info)
        self.seat, self.opponents, self.record, self.render_mode = (
            learner.seat,
            learner.opponents,
            False,
            "rgb_array",
        )
        self._width = learner.slots.size // learner.count  # The learner's seats at each table.
        self.single_observation_space = learner.presentation.space()
        self.single_action_space = spaces.Discrete(len(self.action_names))
        VecEnv.__init__(self, learner.slots.size, self.single_observation_space, self.single_action_space)
        self.metadata = {**self.metadata, "render_fps": RENDER_FPS}
        self.max_episode_steps, self.strict, self.reward_parts = max_episode_steps, strict, reward_parts
        self.returns = np.zeros(self.num_envs)

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Seed the next `reset`.

        Args:
            seed: The seed from which each table's is derived. `None` draws one.

        Returns:
            The seed of each env's next episode.
        """
        seed = int(np.random.default_rng().integers(FAMILY // 2)) if seed is None else seed
        seeds = (seed_range if self._exact_seeds else training_seeds)(seed, self.learner.count)
        self._seeds = seeds.repeat(self._width).tolist()
        return self._seeds

    def set_options(self, options: list[dict[str, Any]] | dict[str, Any] | None = None) -> None:
        """Give the next `reset` the options that `GameEnv.reset` takes.

        Args:
            options: One dict for all the envs, or a list with one for each.
        """
        each = list(options) if isinstance(options, list | tuple) else [options] * self.num_envs
        if len(each) != self.num_envs:
            raise UserError(f"{self.num_envs} envs take {self.num_envs} sets of options, not {len(each)}.")
        each = [dict(check_options(own)) for own in each]
        for own in each:
            stream_seeds(own)
            if ("levels" in own) != ("levels" in each[0]) or not same(
                own.get("levels"), each[0].get("levels")
            ):
                raise UserError(
                    "All the envs share one level set, so their options must give the same levels."
                )
        self._by_table("options", each)
        self._options = each

    def reset(self) -> Any:
        """Start a new episode in every env, and return the first observations."""
        if self._seeds[0] is None and not self._begun:
            self.seed()
        learner, seeded, options = self.learner, self._seeds[0] is not None, self._options[:: self._width]
        tables = np.arange(learner.count)
        seeds = np.array(self._seeds[:: self._width]) if seeded else learner.batch.next_seeds(tables)
        self._reset_options()
        shared = {key: value for key, value in options[0].items() if key == "levels"}
        if any("config" in own for own in options):
            configs = [own.get("config", EnvRow(self, row).next_config) for row, own in enumerate(options)]
            # A list in the options that all envs share has a config for each.
            shared["config"] = configs[0] if all(one is configs[0] for one in configs) else configs
        self._take_options(shared)
        for table, own in enumerate(options):
            if seeded or "streams" in own:
                learner.batch.pin(table, stream_seeds(own) or {})
        self._starting(tables, seeds)
        observations, masks = learner.reset(tables, seeds)
        self._note_reset(tables, masks)
        self._reset_seeds()
        self._begun = True
        return self._shown(observations, masks)

    def observe(self) -> Any:
        """The observations of the tables as they stand."""
        need_reset(self._begun)
        self.learner.batch.tasks[:] = LOOK
        return self._shown(*self.learner.advance())

    def episode_metadata(self) -> dict[str, Any]:
        """What `restore_episodes` needs beside the tables, ready for JSON."""
        batch = self.learner.batch
        levels = batch.requests["level"].tolist()
        return {"returns": self.returns.tolist(), "lengths": batch.steps.tolist(), "levels": levels}

    def restore_episodes(self, states: bytes, metadata: dict[str, Any]) -> None:
        """Take up the tables of an env with the same game, configs and seats, from bytes and metadata."""
        self.learner.batch.take_up(states, metadata["lengths"], metadata.get("levels", FROM_SEED))
        self.returns[:] = metadata["returns"]
        self._begun = True
        self.observe()  # So that the masks are those of these tables.

    def _starting(self, rows: np.ndarray, seeds: np.ndarray) -> None:
        """For a subclass: episodes with these seeds are about to start at the tables `rows`."""

    def _ended(self, rows: np.ndarray) -> None:
        """For a subclass: the episodes at the tables `rows` are over, and their results still stand."""

    def step_async(self, actions: np.ndarray) -> None:
        """Check an action for each env, and note them for `step_wait`."""
        need_reset(self._begun)
        actions = check_actions(self.game, actions, (self.num_envs,)).reshape(self.learner.shape)
        if self.strict:
            self.learner.check_legal(np.arange(self.learner.count), actions)
        self.learner.slots["action"] = actions

    def step_wait(self) -> tuple[Any, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        """Play the noted actions, and return the observations, rewards, dones and infos."""
        learner, batch = self.learner, self.learner.batch
        batch.tasks[:] = STEP
        observations, masks = learner.advance()
        slots = learner.slots.reshape(-1)
        rewards, ended = slots["reward"].astype(np.float32), slots["ending"] != 0
        self.returns += slots["reward"]
        over = ended.reshape(learner.count, -1).all(axis=1) | (
            batch.steps >= (self.max_episode_steps or MAX_SEED)
        )
        tables, dones = np.flatnonzero(over), over.repeat(self._width)
        told = tables[: self._most_told]
        tells = (
            dones
            if len(told) == len(tables)
            else dones & (np.arange(self.num_envs) // self._width <= told[-1])
        )
        infos = self._infos(slots, masks.reshape(self.num_envs, -1), tells)
        if len(tables):
            rows, final = np.flatnonzero(tells), self._shown(observations[told], masks[told], told)
            lasts = info_rows(last_info(self.game, slots[rows]))
            for place, row in enumerate(rows.tolist()):
                infos[row] |= lasts[place] if ended[row] and not self.constant_info else {}
                infos[row]["TimeLimit.truncated"] = bool(slots["cut"][row] or not ended[row])
                infos[row]["terminal_observation"] = part_of(final, place)
                infos[row]["episode"] = {
                    "r": float(self.returns[row]),
                    "l": int(batch.steps[row // self._width]),
                }
            self._ended(tables)
            self._restart(tables, observations, masks)
        return self._shown(observations, masks), rewards, dones, infos

    def _restart(self, tables: np.ndarray, observations: np.ndarray, masks: np.ndarray) -> None:
        self._starting(tables, self.learner.batch.next_seeds(tables))
        self.learner.restart(tables, observations, masks)
        self._note_reset(tables, masks)

    def abandon(self, tables: np.ndarray) -> None:
        """Drop the episodes at some tables, and start their next ones."""
        need_reset(self._begun)
        self.learner.batch.tasks[:] = LOOK
        self._restart(tables, *self.learner.advance())

    def _infos(self, slots: Any, masks: np.ndarray, dones: np.ndarray) -> list[dict[str, Any]]:
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        told = np.flatnonzero(dones | slots["illegal"]) if self._lean_infos else np.arange(self.num_envs)
        flags = slots["illegal"][told].tolist(), slots["success"][told].tolist()
        for row, mask, illegal, success in zip(told.tolist(), masks[told], *flags, strict=True):
            infos[row] = {
                "action_mask": mask,
                "illegal_action": illegal,
                "is_success": success,
                "TimeLimit.truncated": False,
            }
        if self.reward_parts:
            for info, parts in zip(infos, info_rows(reward_split(slots)), strict=True):
                info["reward_parts"] = parts
        self._add_standing(infos, told)
        return infos

    def _add_standing(self, infos: list[dict[str, Any]], rows: np.ndarray) -> None:
        """Add to the infos at `rows` what the env's options ask for."""
        learner, tables = self.learner, rows // self._width
        columns = {key: values[tables] for key, values in learner.table_info(self.constant_info).items()}
        if self.constant_info:
            columns |= part_of(
                learner.constant_info(self.reward_parts), np.unravel_index(rows, learner.shape)
            )
        if learner.every_seat:
            slots = learner.slots.reshape(-1)
            columns |= {"decides": slots["deciding"][rows], "alive": slots["ending"][rows] == 0}
        for row, extra in zip(rows.tolist(), info_rows(columns), strict=False):
            infos[row] |= extra

    def _note_reset(self, tables: np.ndarray, masks: np.ndarray) -> None:
        rows = (tables[:, None] * self._width + np.arange(self._width)).reshape(-1)
        self.returns[rows], rows = 0.0, rows[: self._most_told]
        seeds = self.learner.batch.requests["seed"][rows // self._width].tolist()
        for row, mask, seed in zip(rows.tolist(), masks.reshape(self.num_envs, -1)[rows], seeds, strict=True):
            self.reset_infos[row] = {"action_mask": mask, "seed": seed}
        self._add_standing(self.reset_infos, rows)

    def _shown(self, observations: np.ndarray, masks: np.ndarray, tables: Any = slice(None)) -> Any:
        """The observations of some tables in the form that was asked for, with a row for each seat."""
        shown = self.learner.show(observations, masks, tables)
        if not self.learner.every_seat:
            return shown
        if isinstance(shown, dict):
            return {key: values.reshape(-1, *values.shape[2:]) for key, values in shown.items()}
        return shown.reshape(-1, shown.shape[-1])

    def _by_table(self, name: str, each: Sequence[Any]) -> Sequence[Any]:
        """Values that were given for each env, as one for each table."""
        if not all(same(value, each[row - row % self._width]) for row, value in enumerate(each)):
            raise UserError(f"The {self._width} seats of a game share their {name}.")
        return each[:: self._width]

    def action_masks(self) -> np.ndarray:
        """Which actions are legal now, as an array of bools with a row for each env."""
        need_reset(self._begun)
        return self.learner.slots["mask"].astype(bool).reshape(self.num_envs, -1)

    def context(self) -> Context:
        """The third argument of `agent.act`."""
        need_reset(self._begun)
        return self.learner.context(None)

    def get_images(self) -> list[np.ndarray | None]:
        """A picture of each env's table."""
        return [self.game.picture(row.view()) for row in self._rows(None)]

    def _rows(self, indices: Any) -> list[EnvRow]:
        return [EnvRow(self, index // self._width) for index in self._indices(indices)]

    def _indices(self, indices: Any) -> list[int]:
        return [range(self.num_envs)[index] for index in self._get_indices(indices)]

    def env_method(
        self, method_name: str, *method_args: Any, indices: Any = None, **method_kwargs: Any
    ) -> Any:
        """Call a method that changes nothing, such as `action_masks` or `view`, on the envs at `indices`."""
        if method_name != "action_masks":
            return [getattr(row, method_name)(*method_args, **method_kwargs) for row in self._rows(indices)]
        masks = self.action_masks(*method_args, **method_kwargs)
        return masks if indices is None else masks[self._indices(indices)]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        """An attribute of each env at `indices`."""
        return [getattr(row, attr_name) for row in self._rows(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        """Set `next_config` of the envs at `indices`, or an attribute that all share, such as `levels`."""
        rows = self._indices(indices)
        tables = sorted({row // self._width for row in rows})
        if len(set(rows)) < len(tables) * self._width:
            raise UserError(f"The {self._width} seats of a game share their {attr_name}.")
        set_each(self, attr_name, [value] * len(tables), tables)

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        """Whether the envs count as wrapped: only in `Monitor`, whose `episode` their last infos have."""
        return [wrapper_class.__name__ == "Monitor" for _ in self._get_indices(indices)]

    def close(self) -> None:
        """Do nothing, since there is no process or window to close."""


def make_vec_env(
    game: str | Game,
    n_envs: int = 256,
    *,
    config: ConfigsLike = None,
    seed: int | None = None,
    seat: int = 0,
    opponents: Any = None,
    levels: Any = None,
    observation: str = "flat",
    mask_in_observation: bool = False,
    grid_size: tuple[int, int] | None = None,
    constant_info: bool = False,
    max_episode_steps: int | None = None,
    exact_seeds: bool = False,
    lean_infos: bool = False,
    strict: bool = False,
    reward_parts: bool = False,
) -> GameVecEnv:
    """Make many copies of a game as one vector env, for any Stable-Baselines3 algorithm.

    Args:
        game: A built-in game's name, `module:attr`, or a `Game`.
        n_envs: How many copies.
        config: The rules: a preset's name, a TOML file, a dict of overrides or a config, or a list with
            one for each env. `None` gives the defaults.
        seed: Seeds the first reset. It is hashed into the range of seeds that is reserved for training.
        seat: The learner's seat.
        opponents: An agent or its name for the other seats, or a list with one for each. `None` is the house.
        levels: The seeds that episodes draw their map from, such as `range(200)`.
        observation: `"flat"`, or `"raw"` for a `Dict` of named arrays and the board's `grid`.
        mask_in_observation: Make the observation a `Dict` that also has `action_mask`.
        grid_size: The rows and columns of `grid`. By default the game's largest board fits.
        constant_info: Give every info the same keys, beside those that SB3 adds to an episode's last.
        max_episode_steps: Truncate an episode after this many steps.
        exact_seeds: Start env `i` from `seed + i` without hashing, as a `DummyVecEnv` does.
        lean_infos: Leave an info empty unless its step ended an episode or its action was illegal, which is
            faster.
        strict: Raise on an illegal action, instead of playing the game's stand-in for it.
        reward_parts: Add `reward_parts` to each info, as `gymnasium.make` does.

    Returns:
        The vector env, which needs a `reset` before its first step.
    """
    game = load_game(game)
    shown = Presentation(game, observation, mask_in_observation, grid_size)
    envs = GameVecEnv(
        Learner(game, config, n_envs, seat, opponents, levels=levels, presentation=shown),
        max_episode_steps=max_episode_steps,
        exact_seeds=exact_seeds,
        lean_infos=lean_infos,
        constant_info=constant_info,
        strict=strict,
        reward_parts=reward_parts,
    )
    if seed is not None:
        envs.seed(seed)
    return envs


def make_parallel_vec_env(
    game: str | Game,
    n_games: int = 64,
    *,
    config: ConfigsLike = None,
    seed: int | None = None,
    levels: Any = None,
    observation: str = "flat",
    mask_in_observation: bool = False,
    grid_size: tuple[int, int] | None = None,
    **options: Any,
) -> GameVecEnv:
    """Make a vector env in which one policy plays every seat of many games, for self-play.

    Env `i` is seat `i % seats` of game `i // seats`. A seat with no decision has one legal action, so it
    gives a masked policy no gradient. So does a seat that has ended: it earns 0 until its game is over, and
    all the seats of a game are `done` together. Infos also have `decides` and `alive`.

    Args:
        game: A built-in game's name, `module:attr`, or a `Game`.
        n_games: How many games. There are `n_games * seats` envs.
        config: The rules, for all the games or for each. They must have the same number of seats.
        seed: Seeds the first reset.
        levels: As in `make_vec_env`.
        observation: As in `make_vec_env`.
        mask_in_observation: As in `make_vec_env`.
        grid_size: As in `make_vec_env`.
        **options: Its other arguments, but for `seat` and `opponents`.

    Returns:
        The vector env, which needs a `reset` before its first step.
    """
    game = load_game(game)
    shown = Presentation(game, observation, mask_in_observation, grid_size)
    envs = GameVecEnv(
        Learner(game, config, n_games, every_seat=True, levels=levels, presentation=shown), **options
    )
    if seed is not None:
        envs.seed(seed)
    return envs
