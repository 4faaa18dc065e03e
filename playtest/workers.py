"""Spreads matches over processes or a Dask cluster. The results are the same wherever they are played."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, redirect_stdout
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from ..agents.bot import Bot
from ..envs.core import Game, GameConfig, UserError
from ..envs.core.errors import require_extra, whole_number
from .lineups import AgentLike, is_users_own, seated
from .matches import Results, play_matches

Progress = Callable[[str, int, int], None]
"""Told a stage's name, its episodes done, and its episodes in all."""

MAX_JOBS = 1024
# Episodes in one piece of work. It never depends on the workers, since a user's bot starts anew in each.
_PIECE, _SLOW_PIECE = 500, 10
_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Match:
    """The arguments of `play_matches`. Agents may be names."""

    game: Game
    config: GameConfig
    lineup: Sequence[AgentLike]
    seeds: np.ndarray
    streams: Mapping[str, np.ndarray] = field(default_factory=dict)
    seat: int = 0
    only: Sequence[str] = ()
    counting: bool = False

    def agents(self) -> list[Any]:
        return [seated(self.game, self.config, agent, seat) for seat, agent in enumerate(self.lineup)]

    def play(self) -> Results:
        options = {"streams": self.streams, "seat": self.seat, "only": self.only, "counting": self.counting}
        return play_matches(self.game, self.config, self.agents(), self.seeds, **options)

    def pieces(self) -> list["Match"]:
        """Names are looked up here, so that a mistake shows at once and workers need none of the files."""
        agents = self.agents()
        size = _SLOW_PIECE if any(getattr(agent, "slow", False) for agent in agents) else _PIECE
        lineup = [
            name if is_users_own(name) else agent for name, agent in zip(self.lineup, agents, strict=True)
        ]
        return [
            replace(
                self,
                lineup=lineup,
                seeds=self.seeds[first : first + size],
                streams={name: own[first : first + size] for name, own in self.streams.items()},
            )
            for first in range(0, len(self.seeds), size)
        ]


def _play_aside(match: Match) -> Results:
    """A worker shares the command's stdout, which is for the result alone."""
    with redirect_stdout(sys.stderr):
        return match.play()


class Workers:
    """Plays in this process, in `jobs` processes (-1 for one a core), or on the Dask `cluster`."""

    def __init__(self, jobs: int = 1, cluster: str | None = None, progress: Progress | None = None) -> None:
        self._jobs = jobs if jobs == -1 else whole_number("jobs, unless it is -1,", jobs, 1, MAX_JOBS)
        self._cluster, self._progress, self._client, self._exits = cluster, progress, None, ExitStack()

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
        pieces = [match.pieces() for match in matches]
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
        return played

    def _results(self, pieces: list[Match]) -> Iterator[Results]:
        if self._client:
            futures = self._client.map(Match.play, pieces, pure=False)[::-1]
            while futures:
                yield futures.pop().result()
        elif self._jobs == 1 or len(pieces) <= 1:
            yield from map(Match.play, pieces)
        else:
            from joblib import Parallel, delayed

            # Compile here first, or every worker would do so at once.
            for piece in {tuple(map(repr, piece.lineup)): piece for piece in pieces}.values():
                bots = [agent if isinstance(agent, Bot) else None for agent in piece.lineup]
                Match(piece.game, piece.config, bots, piece.seeds[:1]).play()
            parallel: Any = Parallel(self._jobs, return_as="generator", batch_size=1)  # pyright: ignore
            yield from parallel(delayed(_play_aside)(piece) for piece in pieces)
