"""Any game as a native Gymnasium vector env: one compiled call steps every table."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from gymnasium.wrappers import PassiveEnvChecker

from ..agent import Context
from ..chance import FAMILY, MAX_SEED, check_seed, seed_range
from ..engine.batch import check_actions, stream_seeds
from ..engine.driver import STEP
from ..engine.outcomes import LAST_KEYS, gatherer, last_dtype
from ..errors import UserError
from ..game import ConfigLike, Game
from ..registry import load_game
from .gym_env import GameEnv
from .learner import Learner, last_info, observation_space, reward_split
from .options import NEW_RULES, RESET_OPTIONS, check_options, checked, fixed, need_reset, step_limit, store
from .single_env import RENDER_FPS, RENDER_MODES, check_render_mode, close_window, render_view, table_view

_OPTIONS = (*RESET_OPTIONS, "reset_mask")


class GameVectorEnv(VectorEnv):
    """Gives what `SyncVectorEnv` over `GameEnv` gives, in each of the three autoreset modes."""

    game: Game = fixed()
    config: Any = fixed(NEW_RULES)
    seat: int = fixed()
    opponents: Any = fixed()
    record: bool = fixed()
    num_envs: int = fixed()
    autoreset_mode: AutoresetMode = fixed()
    max_episode_steps: int | None = checked(step_limit)
    render_mode: str | None = checked(lambda _, mode: check_render_mode(mode))

    def __init__(
        self,
        game: str | Game,
        num_envs: int = 1,
        config: ConfigLike = None,
        *,
        seat: int = 0,
        opponents: Any = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        record: bool = False,
        strict: bool = False,
        reward_parts: bool = False,
        disable_env_checker: bool | None = None,
    ) -> None:
        self.max_episode_steps, self.render_mode = max_episode_steps, render_mode
        self.learner = Learner(load_game(game), config, num_envs, seat, opponents, record)
        self.game, self.config = self.learner.game, self.learner.config
        self.action_names, self.observation_names = self.game.action_names, self.game.layout.names
        self.num_envs, self.seat, self.opponents, self.record = num_envs, seat, opponents, record
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {
            "autoreset_mode": self.autoreset_mode,
            "render_modes": RENDER_MODES,
            "render_fps": RENDER_FPS,
        }
        self.single_observation_space = observation_space(self.game)
        self.single_action_space = spaces.Discrete(len(self.action_names))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.strict, self.reward_parts = strict, reward_parts
        self._last_keys = [
            f"_{key}" for key in last_info(self.game, self.learner.slots) if key != "is_success"
        ]
        self._lengths = np.zeros(num_envs, np.int64)
        self._finished = np.zeros(0, np.int64)  # Rows whose episode is over and not yet reset.
        self._unused_last = np.zeros(num_envs, last_dtype(self.game))  # Large, and most steps leave it blank.
        self._begun = False
        self._last_random: Any = None  # To notice that a user has assigned `np_random`.
        if disable_env_checker is False:
            _run_env_checker(GameEnv(self.game, self.config, seat=seat, reward_parts=reward_parts))

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        """Start episodes. The options are those of `GameEnv.reset`, and `reset_mask` for only some envs."""
        asked = check_options(options, _OPTIONS)
        rows, streams = self._rows_to_reset(asked.get("reset_mask")), stream_seeds(asked)
        seeds, seeded = self._seeds(seed)
        if "config" in asked:
            self.learner.change_rules(asked["config"], len(rows) == self.num_envs)
            store(self, "config", self.learner.config)
        self.learner.batch.pin(rows[seeded[rows]], {})
        seeds = seeds[rows]
        observations, masks = self.learner.reset(rows, seeds, streams)
        self._begun, self._last_random = True, self._np_random
        self._lengths[rows] = 0
        self._finished = np.setdiff1d(self._finished, rows)
        if self.render_mode == "human":
            self.render()
        return observations, self._spread(rows, {"action_mask": masks[rows], "seed": seeds}) | {
            "action_mask": masks  # Every row's, since the next step needs them all.
        }

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        actions = check_actions(self.game, actions, (self.num_envs,))
        learner, batch, stale = self.learner, self.learner.batch, self._finished
        if not self._begun or (len(stale) and self.autoreset_mode == AutoresetMode.DISABLED):
            raise ResetNeeded("An env has no episode in play. Call reset(), with a reset_mask for just some.")
        if self.strict:
            learner.check_legal(np.setdiff1d(np.arange(self.num_envs), stale), actions)
        batch.tasks[:], batch.actions[:, 0] = STEP, actions
        infos: dict[str, Any] = {}
        if len(stale):
            seeds = batch.next_seeds(stale)
            batch.request_reset(stale, seeds)
            infos = self._spread(stale, {"seed": seeds})
        observations, masks = learner.advance()

        count, limit = self.num_envs, self.max_episode_steps or MAX_SEED
        rewards, last = np.empty(count), self._unused_last
        flags = np.zeros((LAST_KEYS + len(self._last_keys), count), bool)
        over = gatherer(self.game)(batch.slots, stale, self._lengths, limit, rewards, flags, last)
        terminated, truncated, finished, illegal, success, stepped, stepped_too, every, *last_masks = flags
        self._finished = finished.nonzero()[0] if over else stale[:0]
        infos["action_mask"], infos["_action_mask"] = masks, every
        infos["illegal_action"], infos["_illegal_action"] = illegal, stepped
        infos["is_success"], infos["_is_success"] = success, stepped_too
        if self.reward_parts:
            rows = np.flatnonzero(stepped)
            infos["reward_parts"] = self._spread(rows, reward_split(learner.slots[rows]))
            infos["_reward_parts"] = stepped.copy()
        if over:
            self._unused_last = np.zeros(count, last.dtype)
            ended = self._last_infos(last, last_masks)
            if self.autoreset_mode == AutoresetMode.SAME_STEP:
                infos = self._restart(observations, masks, infos, ended)
            else:
                infos |= ended
        if self.render_mode == "human":
            self.render()
        return observations, rewards, terminated, truncated, infos

    def _last_infos(self, last: Any, masks: list[np.ndarray]) -> dict[str, Any]:
        rows = masks[0].nonzero()[0]
        if not len(rows):
            return {}
        endings = np.empty(self.num_envs, object)
        endings[rows] = self.game.ending_names[self.learner.slots["ending"][rows]]
        summary = last["summary"]
        columns = {"score": last["score"], "ending": endings} | {
            name: summary[name] for name in summary.dtype.names
        }
        return columns | dict(zip(self._last_keys, masks, strict=True))

    def action_masks(self) -> np.ndarray:
        need_reset(self._begun)
        return self.learner.slots["mask"].astype(bool)

    def context(self) -> Context:
        """The third argument of `agent.act`, with which a script plays exactly as the runners do."""
        need_reset(self._begun)
        return self.learner.context()

    def events(self) -> tuple[Any, ...]:
        """Each env's events in its episode, as an array of records. It needs `record=True`."""
        need_reset(self._begun)
        return tuple(log.events() for log in self.learner.logs)

    def render(self) -> tuple[Any, ...] | None:
        """A frame for each env, or the first env in a window. With `record`, frames show their logs."""
        if self.render_mode is None:
            return None
        need_reset(self._begun)
        if self.render_mode == "human":
            return self._frame(0, "human")
        return tuple(self._frame(row, self.render_mode) for row in range(self.num_envs))

    def _frame(self, row: int, mode: str) -> Any:
        heard = self.learner.logs[row].recent if self.record else None
        view = table_view(self.game, self.learner.batch.states[row], self.config, heard)
        return render_view(self.game, view, mode)

    def close_extras(self, **kwargs: Any) -> None:
        close_window(self.render_mode)

    def _restart(
        self, observations: np.ndarray, masks: np.ndarray, infos: dict[str, Any], last: dict[str, Any]
    ) -> dict[str, Any]:
        """Reset finished rows within the step. Their own infos move to `final_info`."""
        rows, self._finished = self._finished, self._finished[:0]
        done = np.zeros(self.num_envs, bool)
        done[rows] = True
        final_obs = np.full(self.num_envs, None, object)
        for row in rows:
            final_obs[row] = observations[row].copy()
        final: dict[str, Any] = {"final_obs": final_obs, "_final_obs": done, "_final_info": done.copy()}
        final["final_info"] = _only(infos, done) | last
        seeds = self.learner.batch.next_seeds(rows)
        self.learner.restart(rows, observations, masks)
        self._lengths[rows] = 0
        going_on = _only(infos, ~done) | {"action_mask": masks, "_action_mask": infos["_action_mask"]}
        return going_on | final | self._spread(rows, {"seed": seeds})

    def _spread(self, rows: np.ndarray, columns: Mapping[str, np.ndarray]) -> dict[str, Any]:
        """Values for some rows in Gymnasium's form: full arrays, each with a `_key` mask."""
        present, infos = np.zeros(self.num_envs, bool), {}
        present[rows] = True
        for key, values in columns.items():
            blank = np.empty if values.dtype.hasobject else np.zeros
            infos[key], infos[f"_{key}"] = (
                blank((self.num_envs, *values.shape[1:]), values.dtype),
                present.copy(),
            )
            infos[key][rows] = values
        return infos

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


def _only(infos: Mapping[str, Any], rows: np.ndarray) -> dict[str, Any]:
    """Infos with every row outside the mask `rows` blanked."""
    return {
        key: _only(value, rows) if isinstance(value, Mapping) else (value.T * rows).T.copy()
        for key, value in infos.items()
    }
