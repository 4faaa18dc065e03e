"""Any game as a PettingZoo env, with an agent in every seat."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo import ParallelEnv

from ..agent import Context
from ..chance import FAMILY, MAX_SEED, check_seed
from ..engine.batch import check_actions
from ..engine.driver import LOOK, STEP
from ..errors import UserError, need_reset, unknown
from ..game import ConfigLike, Game
from ..registry import load_game
from .infos import info_rows, last_row, reward_split
from .learner import Learner, illegal_error
from .options import absent, check_options, checked, step_limit
from .presentation import Presentation, part_of
from .single_env import INTEGERS, SingleEnvBase, Snapshot
from .views import RENDER_FPS, RENDER_MODES

if TYPE_CHECKING:
    from .parallel_vec_env import ParallelVecEnv

ByAgent = dict[str, Any]
_API_TEST_OPTIONS = {"options": 1}  # PettingZoo's API tests reset with exactly this, and demand no error.


class GameParallelEnv(SingleEnvBase, ParallelEnv[str, Any, Any]):
    """Every seat of one game, as `pettingzoo.make("parallel", "freebooter/Backstory-v0", ...)` gives it.

    An agent with no decision has one legal action. Whatever it plays is ignored, and it may be left out.
    The arguments are those of `GameEnv` without `seat` and `opponents`, and this.

    Args:
        max_cycles: Truncates the game after this many steps.
    """

    max_cycles: int | None = checked(step_limit)
    max_episode_steps = absent("max_episode_steps", "Assign max_cycles.")

    def __init__(
        self,
        game: str | Game,
        config: ConfigLike = None,
        *,
        max_cycles: int | None = None,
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
        learner = Learner(game, config, 1, record=record, every_seat=True, levels=levels, presentation=shown)
        self._setup(learner, render_mode, record, constant_info)
        name = f"{game.name}_v{game.version}"
        self.metadata = {"name": name, "render_modes": RENDER_MODES, "render_fps": RENDER_FPS}
        self.max_cycles = max_cycles
        self.possible_agents = [f"{game.seat_name}_{seat}" for seat in range(self.config.seats)]
        self.agents = []
        self.observation_spaces = {agent: shown.space() for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.Discrete(len(game.actions)) for agent in self.possible_agents}
        low, high = np.minimum(game.layout.low, 0), np.maximum(game.layout.high, 0)
        self.state_space = spaces.Box(np.tile(low, game.most_seats), np.tile(high, game.most_seats))
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.strict, self.reward_parts, self._action_count = strict, reward_parts, len(game.actions)
        self._np_random: np.random.Generator | None = None

    def _attach(self) -> None:
        slots = self._batch.slots[0]
        names = ("action", "deciding", "reward", "ending", "illegal")
        self._cells = (self._batch.tasks.data, *(slots[name].data for name in names), self._batch.steps.data)

    @property
    def np_random(self) -> np.random.Generator:
        """A generator for wrappers, which follows the episode's seed. The game never draws from it."""
        if self._np_random is None:
            self._np_random = np.random.default_rng(int(self.table.episode.seed) if self._begun else None)
        return self._np_random

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """An agent's observation space, which is the same object at every call."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """An agent's action space, which is the same object at every call."""
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        """Start an episode.

        Args:
            seed: The episode's seed.
            options: Those of `GameEnv.reset`. A new config must keep the number of seats.

        Returns:
            Each agent's observation, and its info with `action_mask` and `seed`.
        """
        if seeded := seed is not None:
            seed = check_seed(seed)
        else:
            seed = int(self._batch.next_seeds(0) if self._begun else np.random.default_rng().integers(FAMILY))
        streams = self._take_options(check_options(None if options == _API_TEST_OPTIONS else options))
        self._log.clear()
        self._batch.request_reset(0, seed, streams or {} if seeded else streams)
        self._begun, self._np_random = True, None
        return self._take_seats({"seed": seed})

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        """Play one action for each agent that has a decision.

        Args:
            actions: The actions' numbers, by agent.

        Returns:
            Observations, rewards, terminations, truncations and infos, for the agents that were alive.
        """
        if not self.agents:
            if self._begun and actions == {}:  # SuperSuit's `black_death` learns of the end by such a step.
                return {}, {}, {}, {}, {}
            raise ResetNeeded("No episode is in play. Call reset() first.")
        self.take_actions(actions, self.agents)
        task, _, _, reward, ending, illegal, steps = self._cells
        task[0] = STEP
        shown, masks = self._seen()
        cut_short = steps[0] >= (self.max_cycles or MAX_SEED)
        observations, rewards, terminations, infos = {}, {}, {}, {}
        for agent in self.agents:
            seat = self._seats[agent]
            observations[agent], rewards[agent], terminations[agent] = (
                shown[seat],
                reward[seat],
                ending[seat] != 0,
            )
            infos[agent] = {"action_mask": masks[seat], "illegal_action": illegal[seat], "is_success": False}
        truncations = dict.fromkeys(self.agents, cut_short)
        if self.reward_parts:
            parts = info_rows(reward_split(self._batch.slots[0]))
            for agent, info in infos.items():
                info["reward_parts"] = parts[self._seats[agent]]
        if self._dressed:
            observations = self._dress(shown, masks, infos)
        if cut_short or True in terminations.values():
            ended = list(filter(terminations.get, self.agents))
            self.agents = [] if cut_short else [agent for agent in self.agents if agent not in ended]
            for agent in ended:
                if not self.constant_info:
                    infos[agent] |= last_row(self.game, self._batch.slots[0], self._seats[agent])
                if self._batch.slots["cut"][0, self._seats[agent]]:
                    terminations[agent], truncations[agent] = False, True
        return observations, rewards, terminations, truncations, infos

    def state(self) -> np.ndarray:
        """Every seat's flat observation in a row, with zeros for the seats that the game could add."""
        need_reset(self._begun)
        self._batch.tasks[0] = LOOK
        observations = self._batch.advance()[0]
        return np.pad(
            observations, (0, self.game.most_seats * len(self.observation_names) - len(observations))
        )

    def action_masks(self) -> dict[str, np.ndarray]:
        """Which actions are legal now for each agent that is alive, as arrays of bools."""
        need_reset(self._begun)
        return {agent: self._batch.slots["mask"][0, self._seats[agent]].astype(bool) for agent in self.agents}

    def context(self, agent: str) -> Context:
        """The third argument of `agent.act`, with which a script plays exactly as the runners do."""
        return self.learner.context(self._seat_of(agent))

    def fork(
        self, n: int, seed: int | None = None, *, agent: str | None = None, **options: Any
    ) -> "ParallelVecEnv":
        """Copies of this moment for one agent's planner, like `GameEnv.fork` but with every seat to play.

        Args:
            n: The number of copies.
            seed: Makes the draws repeatable.
            agent: Whose knowledge is kept. It must have a decision, and may be left out if no other has one.
            **options: Arguments of `parallel_vec_env`, in place of this env's own.

        Returns:
            An env whose arrays have the shape `(n, seats, ...)`.
        """
        need_reset(self._begun)
        deciding = np.flatnonzero(self._batch.slots["deciding"][0]).tolist()
        if agent is None and len(deciding) > 1:
            raise UserError("Several agents have a decision. Say with agent= whose knowledge the fork keeps.")
        seat = (deciding or [0])[0] if agent is None else self._seat_of(agent)
        if deciding and seat not in deciding:  # The others' decisions may be secrets that a copy drops.
            raise UserError(f"{agent} has no decision now. A fork is for an agent that has one to plan.")
        return self._fork(n, seat, seed, self.max_cycles, options)

    def _seat_of(self, agent: str) -> int:
        if agent not in self._seats:
            raise unknown("agent", agent, self._seats)
        need_reset(self._begun)
        return self._seats[agent]

    def restore(self, snapshot: Snapshot) -> tuple[ByAgent, ByAgent]:
        """Go back to a snapshot, and return the observations and infos there."""
        self._load(snapshot)
        self._batch.tasks[0] = LOOK
        return self._take_seats({})

    def _take_seats(self, info: dict[str, Any]) -> tuple[ByAgent, ByAgent]:
        shown, masks = self._seen()
        seated = {
            agent: seat for agent, seat in self._seats.items() if not self._batch.slots["ending"][0, seat]
        }
        self.agents = list(seated)
        infos = {agent: {"action_mask": masks[seat]} | info for agent, seat in seated.items()}
        return self._dress(shown, masks, infos), infos

    def _dress(self, observations: np.ndarray, masks: np.ndarray, infos: ByAgent) -> ByAgent:
        """Add to `infos` what the env's options ask for, and return those agents' observations."""
        learner, seats = self.learner, self._seats
        if not self._dressed:
            return {agent: observations[seats[agent]] for agent in infos}
        shared = {key: int(values[0]) for key, values in learner.table_info(self.constant_info).items()}
        own = info_rows(part_of(learner.constant_info(self.reward_parts), 0)) if self.constant_info else None
        for agent, info in infos.items():
            info |= shared | (own[seats[agent]] if own else {})
        shown = learner.show(observations[None], masks[None])
        return {agent: part_of(shown, (0, seats[agent])) for agent in infos}

    def take_actions(self, actions: Mapping[str, Any], agents: list[str]) -> None:
        """Check these agents' actions, and note them for the next step."""
        if type(actions) is not dict and not isinstance(actions, Mapping):
            raise UserError(f"step() takes a dict of actions by agent, not a {type(actions).__name__}.")
        if not actions.keys() <= self._seats.keys():
            raise unknown("agent", next(agent for agent in actions if agent not in self._seats), self._seats)
        chosen, deciding = self._cells[1:3]
        for agent in agents:
            seat = self._seats[agent]
            action: Any = actions.get(agent)
            if type(action) not in INTEGERS or not 0 <= action < self._action_count:
                if action is None and not deciding[seat]:
                    continue
                if agent not in actions:
                    raise UserError(f"{agent} has a decision to make, and was given no action.")
                action = int(check_actions(self.game, action, ()))
            chosen[seat] = action
            if self.strict and deciding[seat] and not (mask := self._batch.slots["mask"][0, seat])[action]:
                raise UserError(f"{agent}: {illegal_error(self.game, chosen[seat], mask)}")

    def _seen(self) -> tuple[np.ndarray, np.ndarray]:
        """Carry out the table's task, and return new arrays of observations and masks, one row a seat."""
        if not self._plain:
            return self._advance()
        observations, masks = self._batch.advance()
        return observations.reshape(len(self._seats), -1), masks.reshape(len(self._seats), -1)
