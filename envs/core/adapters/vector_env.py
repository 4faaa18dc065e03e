"""Any game as a native Gymnasium vector env: one compiled call steps every table."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from gymnasium.wrappers import PassiveEnvChecker

from ..agent import Context
from ..chance import FAMILY, MAX_SEED, check_seed, seed_range
from ..engine.batch import check_actions
from ..engine.driver import STEP
from ..engine.outcomes import LAST_KEYS, gatherer, last_dtype
from ..errors import UserError, need_reset
from ..game import Game
from ..registry import load_game
from .base import EnvBase
from .gym_env import GameEnv
from .infos import last_info, reward_split, spread, take_out
from .learner import ConfigsLike, Learner
from .options import RESET_OPTIONS, check_options, checked, fixed, step_limit
from .presentation import Presentation, part_of
from .rows import EnvRow, set_each
from .views import RENDER_FPS, RENDER_MODES, check_render_mode, close_window

_OPTIONS = (*RESET_OPTIONS, "reset_mask")
_MODES = [*RENDER_MODES, "ansi_list", "rgb_array_list"]  # `gymnasium.make` adds the last two by a wrapper.


class GameVectorEnv(EnvBase, VectorEnv):
    """One seat of many games, as `gymnasium.make_vec("freebooter/Sailing-v0", num_envs, ...)` gives it.

    It gives what `SyncVectorEnv` over `GameEnv` gives, in each of the three autoreset modes, and takes the
    arguments of `GameEnv` and these.

    Args:
        num_envs: The number of games, up to 65,536.
        config: One config for all the envs, or a list with one for each.
        autoreset_mode: `"NextStep"`, `"SameStep"` or `"Disabled"`.
        max_episode_steps: Truncates an episode after this many steps.
        threads: How many threads share each step. The results do not depend on it.
        disable_env_checker: `False` runs Gymnasium's checks on a first reset and step.
    """

    seat: int = fixed()
    opponents: Any = fixed()
    record: bool = fixed()
    num_envs: int = fixed()
    threads: int = fixed()
    autoreset_mode: AutoresetMode = fixed()
    max_episode_steps: int | None = checked(step_limit)
    render_mode: str | None = checked(lambda _, mode: check_render_mode(mode, _MODES))
    _every_seat = False

    def __init__(
        self,
        game: str | Game,
        num_envs: int = 1,
        config: ConfigsLike = None,
        *,
        seat: int = 0,
        opponents: Any = None,
        levels: Any = None,
        observation: str = "flat",
        mask_in_observation: bool = False,
        grid_size: tuple[int, int] | None = None,
        constant_info: bool = False,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        record: bool = False,
        strict: bool = False,
        reward_parts: bool = False,
        threads: int = 1,
        disable_env_checker: bool | None = None,
    ) -> None:
        self.max_episode_steps, self.render_mode = max_episode_steps, render_mode
        game = load_game(game)
        shown = Presentation(game, observation, mask_in_observation, grid_size)
        extras = {"every_seat": self._every_seat, "levels": levels, "presentation": shown, "threads": threads}
        learner = Learner(game, config, num_envs, seat, opponents, record, **extras)
        self._adopt(learner, constant_info)
        self.num_envs, self.seat, self.opponents, self.record = learner.count, seat, opponents, record
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {
            "autoreset_mode": self.autoreset_mode,
            "render_modes": _MODES,
            "render_fps": RENDER_FPS,
        }
        self.strict, self.reward_parts, self.threads = strict, reward_parts, threads
        self._last_keys = [f"_{key}" for key in last_info(game, learner.slots[:0]) if key != "is_success"]
        self._alive = np.zeros(learner.shape, bool).reshape(self.num_envs, -1)
        self._over = np.zeros(self.num_envs, np.int64)
        self._finished = self._over[:0]  # Rows whose episode is over and not yet reset.
        self._unused_last = np.zeros(self._alive.size, last_dtype(game))  # Large, and often left blank.
        self._frames: list[list[Any]] = [[] for _ in range(self.num_envs if render_mode else 0)]
        self._last_random: Any = None  # To notice that a user has assigned `np_random`.
        if disable_env_checker is False:
            options = {
                name: getattr(self, name) for name in ("observation", "mask_in_observation", "grid_size")
            }
            _run_env_checker(GameEnv(game, learner.batch.config_at(0), seat=seat, **options))

    # Made when they are asked for, since a planner forks often and never asks.
    @cached_property
    def single_observation_space(self) -> Any:  # pyright: ignore[reportIncompatibleVariableOverride]
        """One env's observation space."""
        return self.learner.presentation.space()

    @cached_property
    def single_action_space(self) -> Any:  # pyright: ignore[reportIncompatibleVariableOverride]
        """One env's action space."""
        return spaces.Discrete(len(self.action_names))

    @cached_property
    def observation_space(self) -> Any:  # pyright: ignore[reportIncompatibleVariableOverride]
        """The space of all the envs' observations."""
        return batch_space(self.single_observation_space, self.num_envs)

    @cached_property
    def action_space(self) -> Any:  # pyright: ignore[reportIncompatibleVariableOverride]
        """The space of all the envs' actions."""
        return batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Start episodes.

        Args:
            seed: Env `i` starts from `seed + i`, or from its own entry of a list.
            options: Those of `GameEnv.reset`, and `reset_mask` to reset only some envs. `config` may be a
                list with one for each env.

        Returns:
            Every env's observation, and an info with `action_mask` and `seed`.
        """
        asked, learner = check_options(options, _OPTIONS), self.learner
        rows, (seeds, seeded) = self._rows_to_reset(asked.get("reset_mask")), self._seeds(seed)
        streams = self._take_options(asked, rows)
        learner.batch.pin(rows[seeded[rows]], {})
        observations, masks = learner.reset(rows, seeds[rows], streams)
        self._begun, self._last_random = True, self._np_random
        self._finished = np.setdiff1d(self._finished, rows) if len(self._finished) else self._finished
        infos, present = self._started(rows), self._marked(rows)
        infos |= self._standing_infos(present)
        # Every row's mask, since the next step needs them all.
        infos["action_mask"], infos["_action_mask"] = masks, self._by_seat(present)
        if self.render_mode:
            self._draw(rows, rows)
        return learner.show(observations, masks), infos

    def step(self, actions: Any) -> tuple[Any, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        """Play one action in every env.

        Args:
            actions: An array of the actions' numbers.

        Returns:
            Observations, rewards, `terminated`, `truncated`, and an info of arrays. Beside each key, `_key`
            says in which envs it has a value.
        """
        learner, batch, stale, shape = self.learner, self.learner.batch, self._finished, self.learner.shape
        actions = check_actions(self.game, actions, shape)
        if not self._begun or (len(stale) and self.autoreset_mode == AutoresetMode.DISABLED):
            raise ResetNeeded("An env has no episode in play. Call reset(), with a reset_mask for just some.")
        if self.strict:
            learner.check_legal(np.setdiff1d(np.arange(self.num_envs), stale), actions)
        batch.tasks[:] = STEP
        batch.actions[:, slice(None) if self._every_seat else 0] = actions
        if len(stale):
            batch.request_reset(stale, batch.next_seeds(stale))
        observations, masks = learner.advance()
        infos = self._started(stale) if len(stale) else {}

        limit, last, size = self.max_episode_steps or MAX_SEED, self._unused_last, self._alive.size
        rewards, flags = np.zeros(size), np.zeros((LAST_KEYS + len(self._last_keys), size), bool)
        tables = batch.slots, batch.requests, self._alive, learner.first_step, limit
        over, any_ended = gatherer(self.game)(*tables, rewards, flags, last, self._over)
        if self._every_seat:
            rewards, flags = rewards.reshape(shape), flags.reshape(-1, *shape)
        terminated, truncated, illegal, success, stepped, stepped_too, every = flags[:LAST_KEYS]
        self._finished = self._over[:over].copy()
        infos["action_mask"], infos["_action_mask"] = masks, every
        infos["illegal_action"], infos["_illegal_action"] = illegal, stepped
        infos["is_success"], infos["_is_success"] = success, stepped_too
        if self.reward_parts:
            infos |= spread(stepped, {"reward_parts": reward_split(learner.slots)})
        ended = self._last_infos(last, flags) if any_ended and not self.constant_info else {}
        if self.render_mode:
            self._draw(np.arange(self.num_envs), stale)
        if over > 0 and self.autoreset_mode == AutoresetMode.SAME_STEP:
            infos = self._restart(observations, masks, infos, ended)
        else:
            infos |= ended
        infos |= self._standing_infos()
        return learner.show(observations, masks), rewards, terminated, truncated, infos

    def action_masks(self) -> np.ndarray:
        """Which actions are legal now in each env, as an array of bools."""
        need_reset(self._begun)
        return self.learner.slots["mask"].astype(bool)

    def context(self) -> Context:
        """The third argument of `agent.act`, with which a script plays exactly as the runners do."""
        need_reset(self._begun)
        return self.learner.context()

    def events(self) -> tuple[Any, ...]:
        """Each env's events in its episode, as an array of records. It needs `record=True`."""
        return self.call("events")

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Call a method of each env, or read an attribute, as `SyncVectorEnv.call` does.

        Args:
            name: An attribute, or a method that changes nothing: `action_masks`, `view`, `render`, `events`,
                `chronicle`, `context`, `snapshot` or `fork`.
            *args: For the method.
            **kwargs: For the method.

        Returns:
            The result for each env.
        """
        found = (getattr(EnvRow(self, row), name) for row in range(self.num_envs))
        return tuple(one(*args, **kwargs) if callable(one) else one for one in found)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """The attribute called `name` of each env."""
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """Set an attribute of the envs.

        Args:
            name: `next_config`, which each env has its own of, or one that they share: `levels`, `strict`,
                `reward_parts`, `max_episode_steps` or `render_mode`.
            values: One value for all the envs, or a list or tuple with one for each.
        """
        each = isinstance(values, list | tuple) and not (name == "levels" and all(map(np.isscalar, values)))
        if each and len(values) != self.num_envs:
            raise UserError(f"{self.num_envs} envs take {self.num_envs} values of {name}, not {len(values)}.")
        set_each(self, name, values if each else [values] * self.num_envs, range(self.num_envs))

    def render(self) -> tuple[Any, ...] | None:
        """A frame for each env, or the first env in a window. With `record`, frames show their logs.

        In a `_list` mode each env gives its frames since its reset or the last call.
        """
        if self.render_mode is None:
            return None
        need_reset(self._begun)
        if self.render_mode.endswith("_list"):
            frames, self._frames = self._frames, [[] for _ in range(self.num_envs)]
            return tuple(frames or self._frames)
        return EnvRow(self, 0).render() if self.render_mode == "human" else self.call("render")

    def close_extras(self, **kwargs: Any) -> None:
        """Close the window, if there is one."""
        close_window(self.render_mode)

    def _draw(self, rows: np.ndarray, restarted: np.ndarray) -> None:
        """Do what the render mode asks for after a reset or a step of the envs at `rows`."""
        if self.render_mode == "human":
            self.render()
        elif str(self.render_mode).endswith("_list"):
            self._frames = self._frames or [[] for _ in range(self.num_envs)]
            for row in restarted:
                self._frames[row] = []
            for row in rows:
                self._frames[row].append(EnvRow(self, row).render())

    def _marked(self, rows: np.ndarray) -> np.ndarray:
        marked = np.zeros(self.num_envs, bool)
        marked[rows] = True
        return marked

    def _by_seat(self, tables: np.ndarray) -> np.ndarray:
        """A new mask of the caller's seats at these tables."""
        return tables.repeat(self._alive.shape[1]).reshape(self.learner.shape)

    def _started(self, rows: np.ndarray) -> dict[str, Any]:
        """Note that episodes have begun at `rows`, and return the info with their seeds."""
        self._alive[rows] = self.learner.slots["ending"][rows] == 0 if self._every_seat else True
        seeds = np.zeros(self.num_envs, np.int64)
        seeds[rows] = self.learner.batch.requests["seed"][rows]
        return {"seed": seeds, "_seed": self._marked(rows)}

    def _standing_infos(self, tables: np.ndarray | None = None) -> dict[str, Any]:
        """What the env's options add to every info, for the envs in the mask `tables` or for all."""
        learner, constant = self.learner, self.constant_info
        if not constant and learner.batch.levels is None:
            return {}
        tables = np.ones(self.num_envs, bool) if tables is None else tables
        by_seat = spread(self._by_seat(tables), learner.constant_info(self.reward_parts)) if constant else {}
        return spread(tables, learner.table_info(constant)) | by_seat

    def _last_infos(self, last: Any, flags: np.ndarray) -> dict[str, Any]:
        """The keys of the last info, for the seats that have just ended."""
        self._unused_last, last = np.zeros(len(last), last.dtype), last.reshape(self.learner.shape)
        places, endings, summary = flags[LAST_KEYS].nonzero(), np.empty(last.shape, object), last["summary"]
        endings[places] = self.game.ending_names[self.learner.slots["ending"][places]]
        infos = {"score": last["score"], "ending": endings}
        for name in summary.dtype.names:
            infos[name] = summary[name]
        for row, key in enumerate(self._last_keys, LAST_KEYS):
            infos[key] = flags[row]
        return infos

    def _restart(
        self, observations: np.ndarray, masks: np.ndarray, infos: dict[str, Any], ended: dict[str, Any]
    ) -> dict[str, Any]:
        """Reset finished rows within the step. Their own infos move to `final_info`."""
        rows, self._finished, learner = self._finished, self._over[:0], self.learner
        done, final_obs = self._marked(rows), np.empty(self.num_envs, object)
        shown = learner.show(observations[rows], masks[rows], rows)
        for place, row in enumerate(rows.tolist()):
            final_obs[row] = part_of(shown, place)
        # Where the caller has every seat, one may end before its table is done.
        last, ended = (take_out(ended, rows), ended) if self._every_seat else (ended, {})
        final_info = take_out(infos, rows) | last | take_out(self._standing_infos(), rows)
        infos["_action_mask"][rows] = True  # The next episodes bring theirs.
        learner.restart(rows, observations, masks)
        if self.render_mode:
            self._draw(rows, rows)
        final = {
            "final_obs": final_obs,
            "_final_obs": done,
            "final_info": final_info,
            "_final_info": done.copy(),
        }
        return infos | ended | final | self._started(rows)

    def _rows_to_reset(self, mask: Any) -> np.ndarray:
        if mask is None:
            return np.arange(self.num_envs)
        mask = np.asarray(mask)
        if mask.dtype != bool or mask.shape != (self.num_envs,):
            raise UserError(f"reset_mask must be a bool array of shape ({self.num_envs},).")
        if not self._begun and not mask.all():
            raise UserError("The first reset must start every env, so it takes no reset_mask.")
        return np.flatnonzero(mask)

    def _seeds(self, seed: Any) -> tuple[np.ndarray, np.ndarray]:
        """Each env's next seed, and whether the caller gave it."""
        if seed is not None and not isinstance(seed, Sequence | np.ndarray):
            seeds = seed_range(seed, self.num_envs)
            super().reset(seed=int(seed))
            return seeds, np.ones(self.num_envs, bool)
        if seed is not None and len(seed) != self.num_envs:
            raise UserError(f"{self.num_envs} envs take {self.num_envs} seeds, not {len(seed)}.")
        if self._begun and self._np_random is self._last_random:
            seeds = self.learner.batch.next_seeds(np.arange(self.num_envs))
        else:
            seeds = self.np_random.integers(FAMILY, size=self.num_envs)
        seeded = np.zeros(self.num_envs, bool)
        for row, given in enumerate(() if seed is None else seed):
            if given is not None:
                seeds[row], seeded[row] = check_seed(given), True
        return seeds, seeded


def _run_env_checker(env: GameEnv) -> None:
    """What `disable_env_checker=False` asks for: Gymnasium's checks of a first reset and step."""
    checker = PassiveEnvChecker(env)
    checker.step(checker.reset(seed=0)[1]["action_mask"].argmax())
