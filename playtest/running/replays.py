"""Replays: an episode's config, seed and actions, with views that can be watched without the rules."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, islice
from operator import or_
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, Field, model_validator

from ...agents.seating import AgentLike, seated_outside
from ...envs.core import ConfigLike, Game, GameConfig, UserError, View, load_game
from ...envs.core.adapters.views import table_view
from ...envs.core.chance import check_seed
from ...envs.core.engine.batch import Batch, stream_seeds
from ...envs.core.engine.driver import STEP
from ...envs.core.errors import unknown, whole_number
from ...envs.core.seated import Seated, ask_agents, label
from ...envs.core.storage.stored import read_stored, write_checksummed

FORMAT_VERSION = 1
_DIGITS = 5  # Of a probability.
ONLY_ROW = np.zeros(1, np.int64)

Probabilities = dict[str, Annotated[float, Field(ge=0, le=1)]]
"""Of each legal action, by name."""


class Told(BaseModel):
    """The sentence for one event, and the seats that took part in it."""

    text: str
    seats: list[int] = []


class Step(BaseModel):
    """One step of a replay: the actions that were played, what came of them, and how the view changed."""

    actions: list[str | None]  # By seat. None for a seat that had no decision.
    probabilities: list[Probabilities | None] = []  # By seat, if any agent that decided gives them.
    told: list[Told] | None = None  # None in early replays, which have only the last lines of a view's log.
    changes: dict[str, Any]  # The keys of the view that differ from the view before.


class Replay(BaseModel, allow_inf_nan=False):
    """A recorded episode. It holds every step's view, so it can be watched even after the rules change.

    Attributes:
        game: The game's name.
        seed: The episode's seed.
        streams: The seeds of chance streams that had one of their own.
        agents: The name of each seat's agent.
        player: The seat that a person played, if any. Such a replay may stop before the end.
        scores: Each seat's score at the last step.
        illegal_actions: How many each seat chose, or empty if none did.
        cut_off: Whether the step limit ended the episode.
        config: The rules that were played.
        steps: Each step's actions, sentences and changes to the view. The first is the reset.
    """

    format_version: int = FORMAT_VERSION
    game: str = Field(pattern=r"^\w+$")
    seed: int
    streams: dict[str, int] = {}
    agents: list[str]
    player: int | None = None
    scores: list[float]
    illegal_actions: list[int] = []
    cut_off: bool = False
    config: dict[str, Any]
    steps: list[Step] = Field(min_length=1)

    @model_validator(mode="after")
    def _has_one_of_each_for_a_seat(self) -> Self:
        by_seat = [self.scores, *(step.actions for step in self.steps)]
        by_seat += filter(None, (self.illegal_actions, *(step.probabilities for step in self.steps)))
        if not self.agents or {len(values) for values in by_seat} != {len(self.agents)}:
            raise ValueError("its agents, scores and actions are for different numbers of seats")
        return self

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Replay":
        """Read a replay or a saved game.

        Args:
            path: Its JSON file.

        Returns:
            The replay.

        Raises:
            UserError: If the file is damaged, or is of another kind or a later format.
        """
        return read_stored(Path(path).expanduser(), cls, "replay")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the replay as JSON, whole or not at all.

        Args:
            path: The file to write or replace.
        """
        write_checksummed(Path(path).expanduser(), self)

    def views(self, start: int = 0) -> Iterator[View]:
        """Rebuild the view at each step from the stored changes.

        Args:
            start: The first step.

        Returns:
            The views in order, as the game's `text` and `picture` take them.
        """
        whole_number("The step to begin at", start, 0, len(self.steps) - 1)
        return islice(accumulate((step.changes for step in self.steps), or_), start, None)

    def illegal_by_agent(self) -> dict[str, int]:
        """Count illegal actions by agent instead of by seat.

        Returns:
            The count for each agent that chose any.
        """
        counts = Counter[str]()
        for name, count in zip(self.agents, self.illegal_actions, strict=False):
            counts[name] += count
        return dict(+counts)

    def its_game(self, game: str | Game | None = None) -> Game:
        """Load the game that was played.

        Args:
            game: The game or its `module:attr`, which is needed only if it is not built in.

        Returns:
            The game.

        Raises:
            UserError: If `game` is not the one that was played.
        """
        found = load_game(game or self.game)
        if found.name != self.game:
            raise UserError(f"This is a replay of {self.game}, not of {found.name}.")
        return found

    def resimulated(self, game: str | Game | None = None) -> "Replay":
        """Play the same actions again under today's rules.

        Args:
            game: The game or its `module:attr`, which is needed only if it is not built in.

        Returns:
            A new replay, which equals this one unless the rules have changed.

        Raises:
            UserError: If the actions no longer fit the course of the game.
        """
        game, script = self.its_game(game), iter(self.steps[1:])
        config = game.stored_config(self.config)

        def follow(batch: Batch, _: Any) -> list[Probabilities | None]:
            step = next(script, None)
            deciding = batch.slots["deciding"][0].tolist()
            if step is None or deciding != [name is not None for name in step.actions]:
                raise UserError("Under today's rules this replay takes another course.")
            for seat, name in enumerate(step.actions):
                if name is not None and name not in game.actions:
                    raise unknown("action", name, game.actions)
                batch.actions[0, seat] = game.action_names.index(name) if name else 0
            return step.probabilities

        most = None if self.player is None else len(self.steps)
        played = _played(game, config, self.seed, self.streams, self.agents, follow, most)
        for step, stored in zip(played.steps, self.steps, strict=False):
            if stored.told is None:  # An early replay kept less, which is no change in the rules.
                kept = {key: value for key, value in step.changes.items() if key in self.steps[0].changes}
                step.told, step.changes = None, kept
        return played.model_copy(update={"player": self.player})


def record_replay(
    game: str | Game,
    lineup: Sequence[AgentLike],
    *,
    seed: int = 0,
    config: ConfigLike = None,
    streams: dict[str, int] | None = None,
    labels: Sequence[str] | None = None,
) -> Replay:
    """Play one episode and record it. It is the episode that `evaluate` or an env plays on that seed.

    Args:
        game: A built-in game's name, `module:attr`, or a `Game`.
        lineup: An agent or its name for each seat. `None` is the house.
        seed: The episode's seed.
        config: The rules: a preset's name, a TOML file, a dict of overrides or a config. `None` gives the
            defaults.
        streams: Seeds for chance streams, such as `map`, that should not follow from `seed`.
        labels: A name to show for each agent, instead of its own.

    Returns:
        The replay.
    """
    game = load_game(game)
    rules = game.configure(config)
    if len(lineup) != rules.seats:
        raise UserError(f"{rules.seats} seats take {rules.seats} agents, not {len(lineup)}.")
    agents = [seated_outside(game, rules, agent, seat) for seat, agent in enumerate(lineup)]
    names = list(labels or map(label, lineup))
    if len(names) != len(lineup):
        raise UserError(f"{len(lineup)} agents take {len(lineup)} labels, not {len(names)}.")

    def choose(batch: Batch, shown: Any) -> list[Probabilities | None]:
        ask_agents(batch, agents, ONLY_ROW, *shown)
        observations, masks = (flat.reshape(len(agents), 1, -1) for flat in shown)
        found = [
            _probabilities(game, agent, observations[seat], masks[seat]) if deciding else None
            for seat, (agent, deciding) in enumerate(zip(agents, batch.slots["deciding"][0], strict=True))
        ]
        return found if any(found) else []

    return _played(game, rules, seed, streams or {}, names, choose)


def outcome(batch: Batch) -> dict[str, Any]:
    """The fields of a replay that say how its table stands."""
    slots = batch.slots[0]
    illegal = batch.states["episode"]["illegal_actions"][0, : len(slots)].tolist()
    found = {"scores": slots["score"].tolist(), "cut_off": bool(slots["cut"].any())}
    return found | {"illegal_actions": illegal if any(illegal) else []}


def changes(before: View, view: View) -> View:
    """The entries of `view` that are new or differ from those of `before`."""
    return {key: value for key, value in view.items() if key not in before or before[key] != value}


def told_of(game: Game, state: Any, config: GameConfig, events: np.ndarray) -> list[Told]:
    """The sentences for one step's events, in order. `state` is the table after that step."""
    return [
        Told(text=text, seats=[seat for seat in range(config.seats) if seat in (event.who, event.whom)])
        for event in events
        if (text := game.tell(event, state, config))
    ]


def _probabilities(
    game: Game, agent: Seated, observations: np.ndarray, masks: np.ndarray
) -> Probabilities | None:
    weigh = agent.probabilities
    if not callable(weigh):
        return None
    shares = np.asarray(weigh(observations, masks), float).round(_DIGITS)
    if shares.shape != masks.shape or not ((shares >= 0) & (shares <= 1)).all():
        raise UserError(f"An agent's probabilities must be from 0 to 1, in the masks' shape {masks.shape}.")
    return {game.action_names[action]: float(shares[0, action]) for action in np.flatnonzero(masks)}


def _played(
    game: Game,
    config: GameConfig,
    seed: int,
    streams: dict[str, int],
    names: list[str],
    choose: Callable[[Batch, Any], list[Probabilities | None] | None],
    most_steps: int | None = None,
) -> Replay:
    batch = Batch(game, config, 1, range(config.seats), recording=True)
    batch.request_reset(0, check_seed(seed), stream_seeds({"streams": streams}))
    slots, events_by_step, steps, before = batch.slots[0], [], [], {}
    actions: list[str | None] = [None] * config.seats
    probabilities = None
    while True:
        shown = batch.advance()
        events_by_step.append(batch.events())
        view = table_view(game, batch.states[0], config, events_by_step)
        told = told_of(game, batch.states[0], config, events_by_step[-1])
        steps.append(
            Step(actions=actions, probabilities=probabilities or [], changes=changes(before, view), told=told)
        )
        if slots["ending"].all() or len(steps) == most_steps:
            break
        probabilities = choose(batch, shown)
        actions = [game.action_names[slot["action"]] if slot["deciding"] else None for slot in slots]
        batch.tasks[0], before = STEP, view
    return Replay(
        game=game.name,
        seed=seed,
        streams=streams,
        agents=names,
        **outcome(batch),
        config=config.model_dump(mode="json"),
        steps=steps,
    )
