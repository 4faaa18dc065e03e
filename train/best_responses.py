"""Trains a best response in each seat, for `exploitability` in a game that is too large to walk."""

from tempfile import TemporaryDirectory

from ..agents.seating import AgentLike, is_name, seated
from ..envs.core import Game, GameConfig
from ..playtest.running.matches import play_matches
from ..playtest.running.workers import Progress
from ..playtest.stats.intervals import bonferroni, difference_of
from ..playtest.studies.exploitability import SeatGain
from .exploit import gain_seeds
from .training import train

# It plays the one agent, and its last policy is scored afterwards.
_RECIPE = {"league.enabled": False, "presets": [], "evaluation": {"count": 1, "episodes": 2}}


def trained_gains(
    game: Game,
    rules: GameConfig,
    agent: AgentLike,
    steps: int,
    episodes: int,
    seed: int,
    progress: Progress | None,
) -> list[SeatGain]:
    """What a trained best response gains in each seat, over the agent itself on the same fresh seeds."""
    seeds, table = (
        gain_seeds(seed, episodes),
        [seated(game, rules, agent, seat) for seat in range(rules.seats)],
    )
    before, gains = play_matches(game, rules, table, seeds).scores, []
    for seat in range(rules.seats):
        stage = f"Training seat {seat}"
        with TemporaryDirectory() as folder:
            run = train(
                game,
                out=folder,
                steps=steps,
                config=rules,
                recipe=_RECIPE,
                seed=seed,
                seat=seat,
                opponents=agent if rules.seats > 1 else None,
                imitate=str(agent) if is_name(agent) else None,  # It starts as the agent's equal.
                progress=progress
                and (lambda status, stage=stage: progress(stage, min(status.steps, steps), steps)),
            )
            lineup = [*table[:seat], seated(game, rules, run.last_policy, seat), *table[seat + 1 :]]
        after = play_matches(game, rules, lineup, seeds).scores[:, seat]
        gain = difference_of(after, before[:, seat], bonferroni(rules.seats))
        gains.append(SeatGain(seat, float(before[:, seat].mean()), float(after.mean()), gain))
    return gains
