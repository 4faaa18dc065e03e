"""Any game as a Gymnasium env: one seat, with opponents or the house in the others."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded

from ..agent import Context
from ..chance import FAMILY, MAX_SEED
from ..engine.batch import check_actions
from ..engine.driver import RESUME, STEP
from ..errors import need_reset, whole_number
from ..game import ConfigLike, Game
from ..registry import load_game
from .infos import info_rows, last_row, reward_split
from .learner import Learner, illegal_error
from .options import absent, check_options, fixed
from .presentation import Presentation, part_of
from .single_env import INTEGERS, SingleEnvBase, Snapshot
from .time_limits import resetting_time_limits
from .views import RENDER_FPS, RENDER_MODES

if TYPE_CHECKING:
    from .vector_env import GameVectorEnv


class GameEnv(SingleEnvBase, gymnasium.Env[Any, Any]):  # pyright: ignore[reportIncompatibleVariableOverride]
    """One seat of one game, as `gymnasium.make("freebooter/Sailing-v0", ...)` gives it.

    Args:
        game: A game, its name, or `module:attr`.
        config: The rules: a preset's name, a TOML path, a nested dict of overrides, or a config object.
        seat: The seat that the caller plays.
        opponents: One agent or name for all the other seats, or a list. The default is the house.
        levels: The seeds that episodes draw their map from, such as `range(200)`. Infos then have `level`.
        observation: `"flat"` for one scaled array, or `"raw"` for a `Dict` of named arrays in the game's
            units, with the board as `grid`.
        mask_in_observation: Makes the observation a `Dict` that also has `action_mask`.
        grid_size: The rows and columns of `grid`. By default the game's largest board fits.
        constant_info: Gives every info, from a reset or a step, the same keys, and only NumPy numbers. In
            place of `ending` it has `ending_number`, which is its place in `game.ending_names`.
        render_mode: `"ansi"`, `"rgb_array"` or `"human"`.
        record: Keeps every event, for `events`.
        strict: Raises on an illegal action, which is otherwise replaced by a legal one.
        reward_parts: Adds `info["reward_parts"]`, which splits the reward into `score` and `shaping`.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}  # noqa: RUF012
    seat: int = fixed()
    opponents: Any = fixed()
    max_episode_steps = absent("max_episode_steps", "Give it to gymnasium.make, which adds a TimeLimit.")

    def __init__(
        self,
        game: str | Game,
        config: ConfigLike = None,
        *,
        seat: int = 0,
        opponents: Any = None,
        levels: Any = None,
        observation: str = "flat",
        mask_in_observation: bool = False,
        grid_size: tuple[int, int] | None = None,
        constant_info: bool = False,
        render_mode: str | None = None,
        record: bool = False,
        strict: bool = False,
        reward_parts: bool = False,
    ) -> None:
        game = load_game(game)
        shown = Presentation(game, observation, mask_in_observation, grid_size)
        learner = Learner(game, config, 1, seat, opponents, record, levels=levels, presentation=shown)
        self._setup(learner, render_mode, record, constant_info)
        self.observation_space = shown.space()
        self.action_space = gymnasium.spaces.Discrete(len(self.action_names))
        self.seat, self.opponents, self.strict, self.reward_parts = seat, opponents, strict, reward_parts
        self._action_count = len(self.action_names)
        self._running = False
        self._last_random: Any = None  # To notice that a user has assigned `np_random`.
        self._time_limits: list[Any] = []

    def _attach(self) -> None:
        slots, names = self.learner.slots, ("action", "reward", "ending", "illegal")
        self._cells = (self._batch.tasks.data, *(slots[name].data for name in names))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Start an episode.

        Args:
            seed: The episode's seed, whose 64th bit is dropped. It also frees any pinned streams.
            options: `config` gives the rules, and `levels` the level set, from this episode on. `streams`
                pins chance streams to seeds of their own, until a reset with a seed or with other `streams`.

        Returns:
            The first observation, and an info with `action_mask` and `seed`.
        """
        if seeded := seed is not None:
            # Tools such as Minari's collector draw seeds of 64 bits, and an episode's has 63.
            seed = whole_number("A seed", seed, 0, 2**64 - 1) & MAX_SEED
        elif self._begun and self._np_random is self._last_random:
            seed = int(self._batch.next_seeds(0))
        else:
            seed = int(self.np_random.integers(FAMILY))
        streams = None if options is None else self._take_options(check_options(options))
        if seeded:
            streams = streams or {}
            super().reset(seed=seed)
        if self._log.recent:
            self._log.clear()
        self._batch.request_reset(0, seed, streams)
        self._begun = self._running = True
        self._last_random, self._time_limits = self._np_random, resetting_time_limits()
        observation, mask = self._batch.advance() if self._plain else self._advance()
        info = {"action_mask": mask, "seed": seed}
        return self._dress(observation, info) if self._dressed else observation, info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Play an action, and go on until this seat has its next decision or has ended.

        Args:
            action: The action's number.

        Returns:
            The observation, the reward, `terminated`, `truncated`, and an info with `action_mask`,
            `illegal_action` and `is_success`. The last one adds `score`, `ending` and the game's own numbers.
        """
        if type(action) not in INTEGERS or not 0 <= action < self._action_count:
            action = int(check_actions(self.game, action, ()))
        if not self._running:
            raise ResetNeeded("No episode is in play. Call reset() first.")
        if self.strict and not self.action_masks()[action]:
            raise illegal_error(self.game, action, self.action_masks())
        task, chosen, reward, ending, illegal = self._cells
        task[0], chosen[0] = STEP, action
        observation, mask = self._batch.advance() if self._plain else self._advance()
        info = {"action_mask": mask, "illegal_action": illegal[0]}
        if self.reward_parts:
            info["reward_parts"] = info_rows(reward_split(self.learner.slots))[0]
        if not ending[0]:
            info["is_success"] = False
            return (
                self._dress(observation, info) if self._dressed else observation,
                reward[0],
                False,
                False,
                info,
            )
        if self._dressed:
            observation = self._dress(observation, info)
        self._running, cut = False, bool(self.learner.slots["cut"][0])
        if not self.constant_info:
            info |= last_row(self.game, self.learner.slots, 0)
        return observation, reward[0], not cut, cut, info

    def _dress(self, observation: np.ndarray, info: dict[str, Any]) -> Any:
        """Add to `info` what the env's options ask for, and return the observation in its form."""
        learner, constant = self.learner, self.constant_info
        columns = learner.table_info(constant)
        if constant:  # As NumPy's scalars, since TorchRL asks each value for its dtype.
            info |= part_of(columns | learner.constant_info(self.reward_parts), 0)
        elif columns:
            info |= info_rows(columns)[0]
        return part_of(learner.show(observation[None], info["action_mask"][None]), 0)

    def action_masks(self) -> np.ndarray:
        """Which actions are legal now, as the array of bools that `MaskablePPO` asks for."""
        need_reset(self._begun)
        return self._batch.slots["mask"][0, 0].astype(bool)

    def context(self) -> Context:
        """The third argument of `agent.act`, with which a script plays exactly as the runners do."""
        need_reset(self._begun)
        return self.learner.context()

    def snapshot(self) -> Snapshot:
        """This moment, to go back to with `restore`."""
        return replace(super().snapshot(), elapsed=tuple(limit._elapsed_steps for limit in self._time_limits))

    def restore(self, snapshot: Snapshot) -> tuple[Any, dict[str, Any]]:
        """Go back to a snapshot. So do the opponents' memories and the count toward `max_episode_steps`.

        Args:
            snapshot: What `snapshot` returned, in this env or in one with the same game and config.

        Returns:
            The observation there, and an info with `action_mask`.
        """
        self._load(snapshot)
        same_wrappers = len(snapshot.elapsed) == len(self._time_limits)
        for place, limit in enumerate(self._time_limits):
            limit._elapsed_steps = snapshot.elapsed[place] if same_wrappers else snapshot.steps
        self._batch.tasks[0], self._last_random = RESUME, self.np_random
        observation, mask = self._advance()
        self._running, info = not self.learner.slots["ending"][0], {"action_mask": mask}
        return self._dress(observation, info), info

    def fork(self, n: int, seed: int | None = None, **options: Any) -> "GameVectorEnv":
        """Copies of this moment for a planner, with chance and all that this seat cannot see drawn anew.

        The fork is ready to step, and this env is left as it is. Every reset of the fork, an autoreset too,
        goes back to this moment with new draws. Opponents play on in it, and any with a memory start afresh,
        since what they remember may be a secret.

        Args:
            n: The number of copies.
            seed: Makes the draws repeatable. Without one they differ at every call.
            **options: Arguments of the vector env, such as `autoreset_mode`, in place of this env's own.

        Returns:
            A vector env, with as many steps left before its limit as this env has.
        """
        need_reset(self._begun)
        left = min(
            (limit._max_episode_steps - limit._elapsed_steps for limit in self._time_limits), default=None
        )
        return self._fork(
            n, self.seat, seed, None if left is None else int(self._batch.steps[0]) + left, options
        )
