"""Spreads matches over processes or a Dask cluster. The results are the same wherever they are played."""

import inspect
import os
import pickle
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, redirect_stdout
from dataclasses import dataclass, field, replace
from typing import Any, Self

import cloudpickle
import numpy as np

from ...agents.base import BatchAgent
from ...agents.bot import Bot
from ...agents.seating import AgentLike, around, is_name, seated
from ...envs.core import Game, GameConfig, RuleError, UserError
from ...envs.core.engine.rule_checks import is_checked
from ...envs.core.errors import require_extra, whole_number
from ...envs.core.jit.mistakes.places import mistake
from ...envs.core.seated import AgentError, Seated, label
from .matches import TABLES, Results, play_matches

Progress = Callable[[str, int, int], None]
"""Told a stage's name, its episodes done, and its episodes in all."""

MAX_JOBS = 1024
_PIECE, _SLOW_PIECE = 500, 10  # Episodes in one piece of work.
_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Match:
    """Episodes to be played, in a form that `Workers` can split up and send to other processes.

    The attributes are the arguments of `play_matches`, except that agents may also be names.
    """

    game: Game
    config: GameConfig
    lineup: Sequence[AgentLike]
    seeds: np.ndarray
    streams: Mapping[str, np.ndarray] = field(default_factory=dict)
    seat: int = 0
    only: Sequence[str] = ()
    counting: bool = False
    tables: int = TABLES

    def agents(self) -> list[Seated | None]:
        """Load the lineup.

        Returns:
            An agent for each seat, or `None` for the house.
        """
        return [seated(self.game, self.config, agent, seat) for seat, agent in enumerate(self.lineup)]

    def play(self) -> Results:
        """Play the episodes in this process.

        Returns:
            A row of results for each seed.
        """
        options = {"streams": self.streams, "seat": self.seat, "only": self.only, "counting": self.counting}
        return play_matches(self.game, self.config, self.agents(), self.seeds, tables=self.tables, **options)

    def part(self, first: int, size: int) -> "Match":
        """Take some of the episodes.

        Args:
            first: The place of the first seed.
            size: The most seeds to take.

        Returns:
            The same match on only those seeds.
        """
        streams = {name: own[first : first + size] for name, own in self.streams.items()}
        return replace(self, seeds=self.seeds[first : first + size], streams=streams)


def changes_itself(match: Match, seat: int, agent: Seated) -> bool:
    """Whether play changes an agent that has no `reset()`. It is tried on a copy, for one episode."""
    if agent.remembers or isinstance(agent.player, BatchAgent):
        return False
    try:
        copy = pickle.loads(cloudpickle.dumps(agent))
        before = _contents(copy.player)
    except Exception:  # What cannot be copied cannot be sent to a worker either.
        return True
    replace(match.part(0, 1), lineup=around(copy, None, seat, match.config.seats)).play()
    try:
        if _contents(copy.player) == before:
            return False
        choose = getattr(copy.player, "act", copy.player)
        for name, value in before.items():  # The copy shares its module's variables, so they are put back.
            if name and cloudpickle.dumps(choose.__globals__[name]) != value:
                choose.__globals__[name] = pickle.loads(value)
    except (pickle.PicklingError, TypeError):
        pass
    return True


def _contents(player: Any) -> dict[str, bytes]:
    """A function of a module is pickled as its name, so the module's variables that it uses are added."""
    choose = getattr(player, "act", player)
    used = inspect.getclosurevars(choose).globals if inspect.isroutine(choose) else {}
    return {name: cloudpickle.dumps(value) for name, value in {"": player, **used}.items()}


def _start_worker(folder: str, paths: list[str]) -> None:
    """Let a worker import what its caller can, such as a user's game or bot."""
    os.chdir(folder)
    sys.path[:] = paths


def _play_in_worker(match: Match) -> Results:
    """Play with stdout sent to stderr: a worker shares the command's, which is for the result alone."""
    with redirect_stdout(sys.stderr):
        return match.play()


class Workers:
    """Plays matches in this process, in several, or on a Dask cluster. Use it in a `with` block.

    Args:
        jobs: How many processes play, or -1 for one a core. The results do not depend on it.
        cluster: The address of a Dask scheduler to play on.
        progress: Called with a stage's name, its episodes done, and its episodes in all.

    Attributes:
        illegal_actions: How many each agent has chosen so far in any seat, for those that chose any.
        cut_off: How many episodes the step limit has ended so far.
    """

    def __init__(self, jobs: int = 1, cluster: str | None = None, progress: Progress | None = None) -> None:
        self._jobs = jobs if jobs == -1 else whole_number("jobs, unless it is -1,", jobs, 1, MAX_JOBS)
        self._cluster, self._progress, self._client, self._exits = cluster, progress, None, ExitStack()
        self._tried: set[Game] = set()
        self._stateful: dict[str | int, bool] = {}
        self.illegal_actions: dict[str, int] = {}  # By agent, over all seats. Only those that chose any.
        self.cut_off = 0  # Episodes that the step limit ended.

    def __enter__(self) -> Self:
        if self._cluster:
            require_extra("cluster", "dask", "distributed")
            from distributed import Client

            try:
                client = Client(self._cluster, timeout=_CONNECT_SECONDS, set_as_default=False)
            except (OSError, ValueError) as error:
                raise UserError(f"No Dask scheduler answers at {self._cluster}: {error}") from None
            self._client = self._exits.enter_context(client)
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def play(self, matches: Sequence[Match], stage: str = "Playing") -> list[Results]:
        """Play matches, and add their illegal actions and cut episodes to this object's counts.

        Args:
            matches: What to play.
            stage: The name that `progress` is given for this work.

        Returns:
            Each match's results, in order.
        """
        pieces = [self._pieces(match) for match in matches]
        for match in matches:
            self._try_first(match)
        total, done = sum(len(match.seeds) for match in matches), 0
        stream, played = self._results([piece for own in pieces for piece in own]), []
        for own in pieces:
            parts = []
            for _ in own:
                parts.append(next(stream))
                done += len(parts[-1].seeds)
                if self._progress:
                    self._progress(stage, done, total)
            played.append(Results.joined(parts))
        next(stream, None)  # Lets joblib see that its work is done.
        for match, results in zip(matches, played, strict=True):
            self.cut_off += int((results.endings == len(match.game.endings)).any(axis=1).sum())
            for agent, count in zip(match.lineup, results.illegal_actions.sum(axis=0).tolist(), strict=True):
                if count:
                    self.illegal_actions[label(agent)] = self.illegal_actions.get(label(agent), 0) + count
        return played

    def _try_first(self, match: Match) -> None:
        """Warn at once if a user's game seems never to end, since each episode would then take very long."""
        game = match.game
        if game in self._tried or not is_checked(game, game.step):
            return
        self._tried.add(game)
        first = Match(game, match.config, [None] * len(match.lineup), match.seeds[:1]).play()
        if (first.endings == len(game.endings)).any():
            words = (
                f"With the house in every seat, the game had not ended after {first.steps[0]:,} steps. "
                "See that the rules reach end_game, or end_seat for every seat."
            )
            warnings.warn(str(mistake(game.step, None, words)), stacklevel=1)

    def _pieces(self, match: Match) -> list[Match]:
        """Names are looked up here, so that a mistake shows at once and workers need none of the files."""
        agents = match.agents()
        size = _SLOW_PIECE if any(agent and agent.slow for agent in agents) else _PIECE
        in_order = any(agent and self._keeps_state(match, seat, agent) for seat, agent in enumerate(agents))
        ready = replace(match, lineup=agents, tables=1 if in_order else match.tables)
        return [ready.part(first, size) for first in range(0, len(match.seeds), size)]

    def _keeps_state(self, match: Match, seat: int, agent: Seated) -> bool:
        given = match.lineup[seat]
        key = str(given) if is_name(given) else id(agent.player)
        if key not in self._stateful:
            self._stateful[key] = changes_itself(match, seat, agent)
            if self._stateful[key] and (self._client or self._jobs != 1):
                warnings.warn(
                    f"{agent.name} changes as it plays, or cannot be copied, so it plays one episode after "
                    "another in this process. If it has reset(), each episode gets a copy of its own.",
                    stacklevel=1,
                )
        return self._stateful[key]

    def _results(self, pieces: list[Match]) -> Iterator[Results]:
        if any(piece.tables == 1 for piece in pieces):
            yield from map(Match.play, pieces)
        elif self._client:
            futures = self._client.map(Match.play, pieces, pure=False)[::-1]
            while futures:
                yield futures.pop().result()
        elif self._jobs == 1 or len(pieces) <= 1:
            yield from map(Match.play, pieces)
        else:
            from joblib import Parallel, delayed

            # Compile here first, or every worker would do so at once.
            for piece in {tuple(map(label, piece.lineup)): piece for piece in pieces}.values():
                bots = [one if one and isinstance(one.player, Bot) else None for one in piece.lineup]
                Match(piece.game, piece.config, bots, piece.seeds[:1]).play()
            # joblib keeps its workers for as long as these arguments stay the same.
            start: Any = {"initializer": _start_worker, "initargs": (os.getcwd(), list(sys.path))}
            parallel: Any = Parallel(self._jobs, return_as="generator", batch_size=1, **start)  # pyright: ignore
            try:
                yield from parallel(delayed(_play_in_worker)(piece) for piece in pieces)
            except RuleError as error:  # The worker's own traceback says nothing more.
                raise error.with_traceback(None) from None
            except BrokenExecutor as error:
                names = ", ".join(dict.fromkeys(label(one) for piece in pieces for one in piece.lineup))
                raise AgentError(f"A worker died in play among {names}. Try it with --jobs 1.") from error
