"""One episode with a person in one seat. Every step is kept, so it can be taken back or saved."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...agents.seating import AgentLike, seated_outside
from ...envs.core import NOBODY, Agent, Context, Event, Game, GameConfig, UserError, View, as_plain
from ...envs.core.adapters.views import table_view
from ...envs.core.chance import check_seed
from ...envs.core.engine.batch import Batch
from ...envs.core.engine.driver import LOOK, STEP
from ...envs.core.seated import Seated, ask_agents, label, memories, recall
from ..running.replays import ONLY_ROW, Replay, Step, changes, outcome, told_of

PLAYER = "you"


@dataclass(frozen=True)
class _Moment:
    """The table after one step of the replay."""

    step: Step
    view: View
    state: bytes
    events: np.ndarray
    memories: tuple[Any, ...]  # The opponents'.


class Session:
    """One episode with a person in one seat. Between calls it is the person's turn, or the game is over.

    Args:
        game: The game.
        config: Its rules.
        lineup: An agent or its name for each seat. That of the person's seat is not used.
        seat: The person's seat.
        seed: The episode's seed.
        saved: The steps of a saved game, which are played again first.
    """

    def __init__(
        self,
        game: Game,
        config: GameConfig,
        lineup: Sequence[AgentLike],
        seat: int,
        seed: int,
        saved: Sequence[Step] = (),
    ) -> None:
        self.game, self.config, self.seat, self.seed = game, config, seat, check_seed(seed)
        self.names = [PLAYER if other == seat else label(agent) for other, agent in enumerate(lineup)]
        self._agents = [
            None if other == seat else seated_outside(game, config, agent, other)
            for other, agent in enumerate(lineup)
        ]
        self._batch = Batch(game, config, 1, range(config.seats), recording=True)
        self._batch.slots["watched"] = True
        self._slots, self._moments = self._batch.slots[0], list[_Moment]()
        self._batch.request_reset(0, seed)
        self._advance(saved[0] if saved else None)
        for step in saved[1:]:
            self._follow(step)
        self._let_others_play()

    @property
    def state(self) -> Any:
        """The game's whole state, with the parts that are hidden from the person."""
        return self._batch.states[0]

    @property
    def over(self) -> bool:
        """Whether the episode has ended for the person."""
        return bool(self._slots["ending"][self.seat])

    @property
    def scores(self) -> list[float]:
        """Each seat's score so far."""
        return self._slots["score"].tolist()

    @property
    def summary(self) -> dict[str, Any]:
        """The game's own numbers for the person's seat, once it is over."""
        return as_plain(self._slots["summary"][self.seat])

    @property
    def observation(self) -> np.ndarray:
        """What an agent in the person's seat would observe."""
        return self._shown[0].reshape(self.config.seats, -1)[self.seat]

    @property
    def mask(self) -> np.ndarray:
        """For each action, 1 if the person may take it now."""
        return self._slots["mask"][self.seat].copy()

    @property
    def context(self) -> Context:
        """The third argument of `agent.act`, for the person's seat."""
        return Context(self._batch, ONLY_ROW, self.seat)

    @property
    def steps(self) -> int:
        """The number of steps so far, counting the reset and the opponents' steps."""
        return len(self._moments)

    def play(self, action: str) -> None:
        """Take an action, and let the others play up to the person's next decision.

        Args:
            action: The action's name.

        Raises:
            UserError: If it is not legal now.
        """
        number = self.game.action_names.index(action)
        if self.over or not self.mask[number]:
            raise UserError(f"{action} is not allowed now.")
        start = self.steps
        try:
            self._batch.actions[0, self.seat] = number
            self._step()
            self._let_others_play()
        except BaseException:  # Ctrl-C, or an opponent's fault: half a move is never kept.
            self._go_back(start)
            raise

    def undo(self) -> str | None:
        """Take back the person's last action. Chance is in the state, so it goes back too.

        Returns:
            That action's name, or `None` if there was none.
        """
        for index in reversed(range(self.steps)):
            if action := self._moments[index].step.actions[self.seat]:
                self._go_back(index)
                return action
        return None

    def advice(self, agent: Agent) -> str:
        """Ask an agent what it would do now.

        Args:
            agent: The adviser. One with memory is first shown the person's earlier decisions.

        Returns:
            An action's name.
        """
        adviser = Seated(agent)
        try:
            for moment in self._moments[:-1] if adviser.remembers else ():
                self._show(moment)
                if self._slots["deciding"][self.seat]:
                    adviser.ask(self.observation[None], self.mask[None], self.context)
        finally:
            self._show(self._moments[-1])
        return self.game.action_names[adviser.ask(self.observation[None], self.mask[None], self.context)[0]]

    def news(self, since: int = 0) -> list[str]:
        """Tell what has happened, as far as the person's seat may know it.

        Args:
            since: The first step to tell of.

        Returns:
            A sentence for each event, oldest first.
        """
        told = (self._tell(event) for moment in self._moments[since:] for event in moment.events)
        return [sentence for sentence in told if sentence]

    def replay(self) -> Replay:
        """Record the game so far.

        Returns:
            A replay, which is also what a saved game is.
        """
        return Replay(
            game=self.game.name,
            seed=self.seed,
            agents=self.names,
            player=self.seat,
            **outcome(self._batch),
            config=self.config.model_dump(mode="json"),
            steps=[moment.step for moment in self._moments],
        )

    def _tell(self, event: Event) -> str:
        if self.game.interface.tell:
            return self.game.interface.tell(event, self.state, self.seat, self.config)
        # Another seat's events may be its secrets.
        return self.game.tell(event, self.state, self.config) if event.who in (self.seat, NOBODY) else ""

    def _let_others_play(self) -> None:
        """Once the person is out they play to the end, which settles the scores."""
        while not self._slots["deciding"][self.seat] and not self._slots["ending"].all():
            self._step()

    def _step(self) -> None:
        ask_agents(self._batch, self._agents, ONLY_ROW, *self._shown)
        self._batch.tasks[0] = STEP
        self._advance(None)

    def _follow(self, step: Step) -> None:
        names = self.game.action_names
        on_course = self._slots["deciding"].tolist() == [name is not None for name in step.actions]
        if on_course and any(step.actions) and set(step.actions) <= {None, *names}:
            # Those with memory are shown the game again, but it is the saved actions that are played.
            remembering = [agent if agent and agent.remembers else None for agent in self._agents]
            ask_agents(self._batch, remembering, ONLY_ROW, *self._shown)
            self._batch.actions[0] = [names.index(name) if name else 0 for name in step.actions]
            self._batch.tasks[0] = STEP
            self._advance(step)
            if not self._slots["illegal"].any():
                return
        raise UserError("Under today's rules this game takes another course, so it can only be watched.")

    def _advance(self, saved: Step | None) -> None:
        deciding = self._slots["deciding"].tolist()
        self._shown = self._batch.advance()
        events, before = self._batch.events(), self._moments[-1].view if self._moments else {}
        step = saved or self._recorded(deciding, events, before)
        state = self._batch.states.tobytes()
        self._moments.append(_Moment(step, before | step.changes, state, events, memories(self._agents)))

    def _recorded(self, deciding: list[bool], events: np.ndarray, before: View) -> Step:
        events_by_step = [*(moment.events for moment in self._moments), events]
        view = table_view(self.game, self.state, self.config, events_by_step)
        played = zip(self.state.episode.last_actions, deciding, strict=False)  # A view may keep them back.
        return Step(
            actions=[self.game.action_names[action] if acted else None for action, acted in played],
            changes=changes(before, view),
            told=told_of(self.game, self.state, self.config, events),
        )

    def _go_back(self, steps: int) -> None:
        del self._moments[steps:]
        recall(self._agents, self._moments[-1].memories)
        self._show(self._moments[-1])

    def _show(self, moment: _Moment) -> None:
        self._batch.states.view(np.uint8)[:] = np.frombuffer(moment.state, np.uint8)
        self._batch.tasks[0] = LOOK
        self._shown = self._batch.advance()
