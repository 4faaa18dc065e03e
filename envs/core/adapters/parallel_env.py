"""Any game as a PettingZoo env, with an agent in every seat."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo import ParallelEnv

from ..agent import Context
from ..chance import FAMILY, MAX_SEED, check_seed
from ..config.settings import GameConfig
from ..engine.batch import Batch, check_actions, stream_seeds
from ..engine.driver import LOOK, STEP
from ..errors import UserError, unknown
from ..game import ConfigLike, Game
from ..registry import load_game
from .event_log import EventLog
from .learner import illegal_error, info_rows, last_row, observation_space, reward_split
from .options import check_options, checked, need_reset, step_limit
from .single_env import INTEGERS, RENDER_FPS, RENDER_MODES, SingleEnvBase, Snapshot

ByAgent = dict[str, Any]
_API_TEST_OPTIONS = {"options": 1}  # PettingZoo's API tests reset with exactly this, and demand no error.


class GameParallelEnv(SingleEnvBase, ParallelEnv[str, np.ndarray, Any]):
    """An agent with no decision has one legal action. Whatever it plays is ignored, and it may be left out.

    `max_cycles` truncates after that many steps. The other options are those of the Gymnasium env.
    """

    max_cycles: int | None = checked(step_limit)

    def __init__(
        self,
        game: str | Game,
        config: ConfigLike = None,
        *,
        max_cycles: int | None = None,
        render_mode: str | None = None,
        record: bool = False,
        strict: bool = False,
        reward_parts: bool = False,
    ) -> None:
        game = load_game(game)
        rules = game.configure(config)
        self._setup(_open_table(game, rules), EventLog(record), render_mode, record)
        self.metadata = {"name": f"{game.name}_v0", "render_modes": RENDER_MODES, "render_fps": RENDER_FPS}
        self.max_cycles = max_cycles
        self.possible_agents = [f"{game.seat_name}_{seat}" for seat in range(rules.seats)]
        self.agents = []
        self.observation_spaces = {agent: observation_space(game) for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.Discrete(len(game.actions)) for agent in self.possible_agents}
        low, high = np.minimum(game.layout.low, 0), np.maximum(game.layout.high, 0)
        self.state_space = spaces.Box(np.tile(low, game.most_seats), np.tile(high, game.most_seats))
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.strict, self.reward_parts, self._action_count = strict, reward_parts, len(game.actions)
        self._np_random: np.random.Generator | None = None

    def _attach(self) -> None:
        slots = self._batch.slots[0]
        names = ("action", "deciding", "reward", "ending", "illegal")
        self._cells = (self._batch.tasks.data, *(slots[name].data for name in names))

    @property
    def np_random(self) -> np.random.Generator:
        """A generator for wrappers, which follows the episode's seed. The game never draws from it."""
        if self._np_random is None:
            self._np_random = np.random.default_rng(int(self.table.episode.seed) if self._begun else None)
        return self._np_random

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        """Start an episode. The options are those of the Gymnasium env."""
        asked = check_options(None if options == _API_TEST_OPTIONS else options)
        streams = stream_seeds(asked)
        if seed is not None:
            seed, streams = check_seed(seed), streams or {}
        else:
            seed = int(self._batch.next_seeds(0) if self._begun else np.random.default_rng().integers(FAMILY))
        if "config" in asked:
            self._change_rules(self.game.configure(asked["config"]))
        self._log.clear()
        self._batch.request_reset(0, seed, streams)
        self._begun, self._np_random = True, None
        return self._take_seats({"seed": seed})

    def _change_rules(self, rules: GameConfig) -> None:
        if rules.seats != self.config.seats:
            raise UserError(
                f"This config has seats = {rules.seats}, and the env's {self.config.seats} possible_agents "
                "are fixed. Make a new env."
            )
        if rules != self.config:
            batch = _open_table(self.game, rules)
            batch.requests["stream_seeds"] = self._batch.requests["stream_seeds"]
            self._use(batch)

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        if not self.agents:
            if self._begun and actions == {}:  # SuperSuit's `black_death` learns of the end by such a step.
                return {}, {}, {}, {}, {}
            raise ResetNeeded("No episode is in play. Call reset() first.")
        self.take_actions(actions, self.agents)
        task, _, _, reward, ending, illegal = self._cells
        task[0] = STEP
        shown, masks = self._advance()
        self._cycles += 1
        cut_short = self._cycles >= (self.max_cycles or MAX_SEED)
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
        if cut_short or True in terminations.values():
            ended = list(filter(terminations.get, self.agents))
            self.agents = [] if cut_short else [agent for agent in self.agents if agent not in ended]
            for agent in ended:
                infos[agent] |= last_row(self.game, self._batch.slots[0], self._seats[agent])
                if self._batch.slots["cut"][0, self._seats[agent]]:
                    terminations[agent], truncations[agent] = False, True
        return observations, rewards, terminations, truncations, infos

    def state(self) -> np.ndarray:
        """Every seat's observation, one after another, with zeros for the seats that the game could add."""
        need_reset(self._begun)
        self._batch.tasks[0] = LOOK
        observations = self._batch.advance()[0]
        return np.pad(
            observations, (0, self.game.most_seats * len(self.observation_names) - len(observations))
        )

    def action_masks(self) -> dict[str, np.ndarray]:
        need_reset(self._begun)
        return {agent: self._batch.slots["mask"][0, self._seats[agent]].astype(bool) for agent in self.agents}

    def context(self, agent: str) -> Context:
        """The third argument of `agent.act`, with which a script plays exactly as the runners do."""
        if agent not in self._seats:
            raise unknown("agent", agent, self._seats)
        need_reset(self._begun)
        return Context(self._batch, np.zeros(1, np.int64), self._seats[agent])

    def restore(self, snapshot: Snapshot) -> tuple[ByAgent, ByAgent]:
        """Go back to a snapshot, and return the observations and infos there."""
        self._load(snapshot)
        self._batch.tasks[0] = LOOK
        return self._take_seats({})

    def _take_seats(self, info: dict[str, Any]) -> tuple[ByAgent, ByAgent]:
        shown, masks = self._advance()
        self._cycles = int(self.table.episode.steps)
        seated = {
            agent: seat for agent, seat in self._seats.items() if not self._batch.slots["ending"][0, seat]
        }
        self.agents = list(seated)
        infos = {agent: {"action_mask": masks[seat]} | info for agent, seat in seated.items()}
        return {agent: shown[seat] for agent, seat in seated.items()}, infos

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

    def _advance(self) -> tuple[np.ndarray, np.ndarray]:
        """New arrays of observations and masks, one row a seat."""
        observations, masks = self._batch.advance()
        if self._batch.recording:
            self._log.add(self._batch.events(), self.game, self.table, self.config)
            self._show()
        return observations.reshape(len(self._seats), -1), masks.reshape(len(self._seats), -1)


def _open_table(game: Game, rules: GameConfig) -> Batch:
    batch = Batch(game, rules, 1, range(rules.seats))
    batch.slots["watched"] = True
    return batch
