"""A playtest's forecasts: one for each lineup that it measures or shows a replay of."""

from dataclasses import dataclass, field, replace

import numpy as np

from ...agents.seating import seated_outside
from ...envs.core.chance import seed_range
from ...envs.core.seated import Seated
from ..analysis.evidence import Evidence
from ..analysis.study import Played, Study
from ..films import Chances
from ..running.replays import Replay
from ..running.workers import Match, changes_itself
from .measures import Drama, drama_of
from .moments import Contest
from .regression import Forecast, fit_forecast

_MOST_EPISODES = 2000
_TABLES = 1000


@dataclass
class Forecasts:
    """Fits forecasts as they are needed. A chance of winning holds only for those who play.

    Attributes:
        study: The playtest's setting.
        ladder: Its agents, best first.
        episodes: How many each of them played. As many fit a forecast, and as many others measure drama.
    """

    study: Study
    ladder: list[Played]
    episodes: int
    _fitted: dict[tuple[str, int | None], Forecast] = field(default_factory=dict)

    def drama(self) -> list[Drama]:
        """Measure the games of the best agent and of the weakest, random and the planning ones apart."""
        judges = [played for played in self.ladder if played.entrant.is_judge]
        return [self.measure(played) for played in (judges[:1] + judges[1:][-1:])]

    def chances(self, evidence: Evidence, replay: Replay) -> Chances:
        """The curve of a finding's replay. A planner is too slow to fit to, so the best other stands in."""
        quick = [played for played in self.ladder if not played.entrant.slow]
        played = next((one for one in quick if one.entrant.name == evidence.entrant.name), quick[0])
        forecast = self._forecast(played, None if evidence.everywhere else evidence.seat)
        contest = replace(self._contest, config=evidence.config or self.study.config)
        curve = np.concatenate([forecast.chances(now) for now in contest.replayed(replay)])
        return Chances(self._contest.seats, curve.round(3).tolist(), played.entrant.name)

    @property
    def _contest(self) -> Contest:
        return Contest(self.study.game, self.study.config, self.study.seat)

    def _seeds(self, part: int) -> np.ndarray:
        """Part 0 is for measuring, and part 1 for fitting. It lies past every seed that a replay may have."""
        return seed_range(self.study.seed + part * self.episodes, min(self.episodes, _MOST_EPISODES))

    def _table(self, played: Played, seat: int | None) -> tuple[list[Seated], int]:
        """The agent in one seat or in all, the house in the rest, and how many tables may play at once."""
        study, agent = self.study, played.entrant.agent
        lineup = [agent] * study.config.seats if seat is None else study.lineup(agent, seat)
        agents = [seated_outside(study.game, study.config, one, place) for place, one in enumerate(lineup)]
        match = Match(study.game, study.config, lineup, self._seeds(1))
        return agents, 1 if changes_itself(match, seat or 0, agents[seat or 0]) else _TABLES

    def _forecast(self, played: Played, seat: int | None) -> Forecast:
        if (key := (played.entrant.name, seat)) not in self._fitted:
            (agents, tables), seeds = self._table(played, seat), self._seeds(1)
            length = max(float(played.pooled("steps").mean()), 1.0)
            self._fitted[key] = fit_forecast(self._contest.played(agents, seeds, tables), len(seeds), length)
        return self._fitted[key]

    def measure(self, played: Played) -> Drama:
        """Measure one agent's games."""
        seats = self._contest.seats
        seat = None if len(seats) > 1 else seats[0]
        forecast, (agents, tables) = self._forecast(played, seat), self._table(played, seat)
        moments = self._contest.played(agents, self._seeds(0), tables)
        steps = [(now.episodes, forecast.chances(now)) for now in moments]
        owners, chances = map(np.concatenate, zip(*steps, strict=True))
        curves = np.split(chances[np.argsort(owners, kind="stable")], np.cumsum(np.bincount(owners))[:-1])
        return drama_of(played.entrant.name, seats, curves, forecast.length)
