"""Finds the skills at which `easy`, `normal` and `hard` mean the same in every game."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ...agents import load_agent
from ...agents.loader import best_bot, bots
from ...agents.seating import AgentLike, around
from ...configs import EVALUATION_SEED
from ...envs.core import ConfigLike, Game, UserError, load_game
from ...envs.core.chance import seed_range
from ...envs.core.errors import whole_number
from ...envs.core.seated import label
from ..running.workers import Match, Progress, Workers
from ..stats.intervals import Estimate, difference_of, mean_of
from .evaluation import MAX_EPISODES

_WAY_UP = {"easy": 0.0, "normal": 0.5, "hard": 1.0}  # From the weak bot's score to the strong one's.
_FIRST_SKILLS = (0.0, 0.2, 0.6, 1.0)
_REFINEMENTS = 2


@dataclass(frozen=True)
class Difficulties:
    """What `calibrate_difficulties` returns: a skill for each difficulty, and how it scores on fresh seeds.

    Attributes:
        game: The game's name.
        weakest: The agent whose score `easy` aims at.
        strongest: The agent whose score `hard` aims at.
        skills: The skill of `easy`, `normal` and `hard`.
        table: The same as `Assets.difficulties` takes them, under this version and seat.
        targets: The score that each aims at, on the fresh seeds.
        scores: The score that each has there.
        out_of_reach: Those whose aim is clearly above the champion, or below its lowest skill.
        episodes: The episodes at each skill.
        seed: The first seed.
        seat: The seat that was played.
        config: The rules that were played.
        illegal_actions: How many each agent chose, for those that chose any.
        cut_off: How many episodes the step limit ended.
    """

    game: str
    weakest: str
    strongest: str
    skills: dict[str, float]
    table: dict[str, Any]
    targets: dict[str, float]
    scores: dict[str, Estimate]
    out_of_reach: list[str]
    episodes: int
    seed: int
    seat: int
    config: dict[str, Any]
    illegal_actions: dict[str, int]
    cut_off: int

    def as_dict(self) -> dict[str, Any]:
        """Convert the result to plain data.

        Returns:
            What `--json` prints.
        """
        return asdict(self)


def skill_for(curve: Mapping[float, float], score: float) -> float:
    """The skill that gives `score`, read off noisy scores by skill once they are made to rise."""
    skills, scores = np.array(sorted(curve.items())).T
    rising = (np.maximum.accumulate(scores) + np.minimum.accumulate(scores[::-1])[::-1]) / 2
    return round(float(np.interp(score, rising, skills)), 3)


def calibrate_difficulties(
    game: str | Game,
    against: AgentLike = None,
    *,
    episodes: int = 2000,
    seed: int = EVALUATION_SEED,
    config: ConfigLike = None,
    seat: int = 0,
    jobs: int = 1,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Difficulties:
    """Find the skills at which a game's champion scores as `novice` does, as `expert` does, and midway.

    The house has the other seats. In a game with no `novice`, `easy` aims at `random`.

    Args:
        game: A built-in game's name, `module:attr`, or a `Game`.
        against: The agent that `hard` scores as much as, or its name. By default it is the game's best bot.
        episodes: The episodes at each skill that is tried.
        seed: The first episode's seed. The others count up from it.
        config: The rules: a preset's name, a TOML file, a dict of overrides or a config. `None` gives the
            defaults.
        seat: The seat that is played.
        jobs: How many processes play, or -1 for one a core. The results do not depend on it.
        cluster: The address of a Dask scheduler to play on.
        progress: Called with a stage's name, its episodes done, and its episodes in all.

    Returns:
        The skills, and their scores on fresh seeds.

    Raises:
        UserError: If the game has no champion, or the strong agent is not clearly better than the weak one.
    """
    game = load_game(game)
    rules, count = game.configure(config, seat=seat), whole_number("episodes", episodes, 2, MAX_EPISODES)
    seeds, fresh = seed_range(seed, 2 * count).reshape(2, count)
    weak, strong = (
        "novice" if "novice" in bots(game) else "random",
        best_bot(game) if against is None else against,
    )
    load_agent(game, "champion", config=rules, seat=seat)  # A game with none is refused before any play.
    with Workers(jobs, cluster, progress) as workers:

        def play(agent: AgentLike, seeds: np.ndarray) -> np.ndarray:
            match = Match(game, rules, around(agent, None, seat, rules.seats), seeds)
            return workers.play([match], f"Playing {label(agent)}")[0].scores[:, seat]

        def aims(low: np.ndarray, high: np.ndarray) -> dict[str, np.ndarray]:
            return {name: low + way * (high - low) for name, way in _WAY_UP.items()}

        low, high = play(weak, seeds), play(strong, seeds)
        if not (lead := difference_of(high, low)).above(0):
            raise UserError(
                f"hard aims at {label(strong)}, which is not clearly better than {weak}: it leads by "
                f"{lead.text('+.3f')}. Play more episodes, or name a stronger agent with --against."
            )
        wanted = {name: float(aim.mean()) for name, aim in aims(low, high).items()}
        curve = {skill: float(play(f"champion:{skill}", seeds).mean()) for skill in _FIRST_SKILLS}
        for score in [*wanted.values()] * _REFINEMENTS:
            if (skill := skill_for(curve, score)) not in curve:
                curve[skill] = float(play(f"champion:{skill}", seeds).mean())
        skills = {name: skill_for(curve, score) for name, score in wanted.items()}
        targets = aims(play(weak, fresh), play(strong, fresh))
        scores = {name: play(f"champion:{skill}", fresh) for name, skill in skills.items()}
    misses = {name: difference_of(scores[name], targets[name]) for name in skills}
    table: dict[str, Any] = {f"seat_{seat}": skills} if seat else skills
    return Difficulties(
        game=game.versioned_name,
        weakest=weak,
        strongest=label(strong),
        skills=skills,
        table={f"v{game.version}": table} if game.version else table,
        targets={name: float(target.mean()) for name, target in targets.items()},
        scores={name: mean_of(own) for name, own in scores.items()},
        out_of_reach=[
            name
            for name, skill in skills.items()
            if (skill == 1 and misses[name].below(0)) or (skill == 0 and misses[name].above(0))
        ],
        episodes=count,
        seed=int(seed),
        seat=seat,
        config=rules.model_dump(mode="json"),
        illegal_actions=workers.illegal_actions,
        cut_off=workers.cut_off,
    )
