"""Finds the skill at which the champion wins a given share of its games."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ...agents import load_agent
from ...agents.bisection import bracket
from ...agents.seating import AgentLike, around
from ...configs import EVALUATION_SEED
from ...envs.core import ConfigLike, Game, GameConfig, UserError, load_game
from ...envs.core.chance import seed_range
from ...envs.core.errors import whole_number
from ...envs.core.seated import label
from ..running.workers import Match, Progress, Workers
from ..stats.intervals import Estimate, share_of
from ..stats.metrics import win_shares
from .evaluation import MAX_EPISODES

_HALVINGS = 7
_SLACK = 0.02  # A target this far past either end of the range is met by that end.


@dataclass(frozen=True)
class Calibration:
    """What `calibrate` returns: a skill for the champion, and how often it wins at that skill.

    Attributes:
        game: The game's name.
        against: The name of the agent that it played.
        target: The win rate that was asked for.
        skill: The skill that was found, from 0 to 1.
        agent: The champion at that skill, as a name that `load_agent` and the commands take.
        win_rate: Its win rate, on seeds that the search did not use.
        tried: Each skill that the search tried, with its win rate.
        episodes: The games at each skill.
        seed: The first seed.
        seat: The seat that was played, where seats differ.
        config: The rules that were played.
        illegal_actions: How many each agent chose, for those that chose any.
        cut_off: How many episodes the step limit ended.
    """

    game: str
    against: str
    target: float
    skill: float
    agent: str
    win_rate: Estimate
    tried: list[tuple[float, float]]
    episodes: int
    seed: int
    seat: int
    config: dict[str, Any]
    illegal_actions: dict[str, int]
    cut_off: int

    def as_dict(self) -> dict[str, Any]:
        """Convert the calibration to plain data.

        Returns:
            What `--json` prints.
        """
        return asdict(self)


class _Contest:
    """Games against one agent on fixed seeds. A win is the highest score, and a tie splits it."""

    def __init__(
        self,
        game: Game,
        rules: GameConfig,
        against: AgentLike,
        seat: int,
        seeds: np.ndarray,
        workers: Workers,
    ) -> None:
        self._game, self._rules, self._against, self._seat = game, rules, against, seat
        self._seeds, self._workers = seeds, workers
        self._shared = game.seats_alike(rules)
        self._to_beat = None if self._shared else self._alone(against, f"Playing {label(against)}")

    def _alone(self, agent: AgentLike, stage: str) -> np.ndarray:
        lineup = around(agent, None, self._seat, self._rules.seats)
        played = self._workers.play([Match(self._game, self._rules, lineup, self._seeds)], stage)
        return played[0].scores[:, self._seat]

    def wins(self, agent: AgentLike, stage: str) -> np.ndarray:
        """The agent's share of the win in each game."""
        if self._to_beat is not None:
            return win_shares(np.column_stack([self._alone(agent, stage), self._to_beat]))[:, 0]
        seats = self._rules.seats
        matches = [
            Match(
                self._game, self._rules, around(agent, self._against, seat, seats), self._seeds[seat::seats]
            )
            for seat in range(seats)
        ]
        played = self._workers.play(matches, stage)
        return np.concatenate([win_shares(results.scores)[:, seat] for seat, results in enumerate(played)])


def calibrate(
    game: str | Game,
    against: AgentLike,
    win_rate: float,
    *,
    episodes: int = 2000,
    seed: int = EVALUATION_SEED,
    config: ConfigLike = None,
    seat: int = 0,
    jobs: int = 1,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Calibration:
    """Find the skill at which a game's champion wins a given share of its games, by bisection.

    Where seats are alike, the champion takes each in turn and `against` takes all the others. Otherwise both
    play `seat` on the same seeds, as in a tournament, and the higher score wins.

    Args:
        game: A built-in game's name, `module:attr`, or a `Game`.
        against: The agent to play, or its name.
        win_rate: The share that the champion should win, from 0 to 1.
        episodes: The games at each skill that is tried.
        seed: The first episode's seed. The others count up from it.
        config: The rules: a preset's name, a TOML file, a dict of overrides or a config. `None` gives the
            defaults.
        seat: The seat that both play, where seats differ.
        jobs: How many processes play, or -1 for one a core. The results do not depend on it.
        cluster: The address of a Dask scheduler to play on.
        progress: Called with a stage's name, its episodes done, and its episodes in all.

    Returns:
        The skill, and its win rate on fresh seeds.

    Raises:
        UserError: If the game has no champion, or no skill comes near that win rate.
    """
    game = load_game(game)
    rules = game.configure(config, seat=seat)
    if not 0 <= win_rate <= 1:
        raise UserError(f"The win rate is a share from 0 to 1, such as 0.4, not {win_rate}.")
    count = whole_number("episodes", episodes, 2 * rules.seats, MAX_EPISODES)
    seeds, fresh = seed_range(seed, 2 * count).reshape(2, count)
    tried: dict[float, float] = {}

    def at(skill: float) -> Any:
        return load_agent(game, "champion", config=rules, seat=seat, skill=skill)

    at(1.0)  # A game with no champion is refused before any play.
    with Workers(jobs, cluster, progress) as workers:
        contest = _Contest(game, rules, against, seat, seeds, workers)

        def rate(skill: float) -> float:
            if skill not in tried:
                tried[skill] = float(contest.wins(at(skill), f"Skill {skill:.3f}").mean())
            return tried[skill]

        low, high = 0.0, 1.0
        if not rate(low) - _SLACK <= win_rate <= rate(high) + _SLACK:
            raise UserError(
                f"No skill wins {win_rate:.0%} against {label(against)}: "
                f"skill 0 wins {rate(low):.1%}, and skill 1 wins {rate(high):.1%}."
            )
        low, high = bracket(lambda skill: rate(skill) < win_rate, low, high, _HALVINGS)
        skill = round(min(low, high, key=lambda end: abs(rate(end) - win_rate)), 3)
        wins = _Contest(game, rules, against, seat, fresh, workers).wins(at(skill), "Checking")
    return Calibration(
        game=game.versioned_name,
        against=label(against),
        target=win_rate,
        skill=skill,
        agent=f"champion:{skill:g}",
        win_rate=share_of(wins),
        tried=sorted(tried.items()),
        episodes=count,
        seed=int(seed),
        seat=seat,
        config=rules.model_dump(mode="json"),
        illegal_actions=workers.illegal_actions,
        cut_off=workers.cut_off,
    )
