"""The training loop: learn from one rollout at a time, and between them evaluate, save and stop."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch
from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat

from ..agents import Policy
from ..agents.seating import around, seated_opponents
from ..envs.core import Game, UserError, mix
from ..envs.core.chance import training_seeds
from ..envs.core.seated import label
from ..playtest.running.matches import play_matches
from ..playtest.stats.intervals import mean_of, rate_of
from .checkpoints import load_checkpoint, save_checkpoint
from .curve import draw_curve
from .env_schedule import EnvSchedule
from .league import standings
from .ppo.algorithm import new_model
from .ppo.imitation import imitate_once
from .recipe import Recipe
from .runs import Point, Progress, Run

_EVALUATION = 1  # A purpose of training seeds. The envs use 0.


@dataclass(frozen=True)
class Status:
    """Where a run stands. `train` passes one to its `progress` after each rollout.

    Attributes:
        done: The share of the budget that is spent, from 0 to 1.
        steps: Env steps so far.
        seconds: Training time so far.
        imitating: Whether the rollout was spent on cloning a teacher.
        latest: The most recent evaluation.
    """

    done: float
    steps: int
    seconds: float
    imitating: bool
    latest: Point


class Trainer:
    """Carries out one run. Making one checks the agents' names, and touches no file."""

    def __init__(self, game: Game, run: Run, recipe: Recipe, opponents: Any) -> None:
        self.game, self.run, self.recipe = game, run, recipe
        self.seed, self.seat, self.config = run.card.seed, run.card.seat, game.configure(run.card.config)
        self.opponents = seated_opponents(game, self.config, opponents, self.seat)
        self.schedule = EnvSchedule(game, run.card, recipe, opponents)

    def train(self, report: Callable[[Status], None] | None) -> None:
        """Start or resume the run, and train until its budget is spent or a signal stops it."""
        with _torch_threads(self.recipe.threads), torch.random.fork_rng([]), _held_signals() as stopped:
            self._set_up()
            try:
                self._loop(report, stopped)
            finally:
                self.model.logger.close()
            draw_curve(self.progress.curve, f"{self.game.name}, seed {self.seed}", self.run.curve_picture)

    def _set_up(self) -> None:
        torch.manual_seed(self.seed)
        self.model, checkpoint = new_model(self.schedule.all[0], self.recipe), self.run.checkpoint
        if checkpoint.exists():
            self.progress = load_checkpoint(
                checkpoint, self.model, self.schedule, self.seed, self._add_past_self
            )
        else:
            self.progress = _fresh_progress(self.run)
            for envs in self.schedule.all:
                envs.reset()
            if self.recipe.network.survey:
                self.model.policy.standardise(
                    torch.from_numpy(self.schedule.sample_observations(self.recipe.network.survey))
                )
        self.run.card.progress = self.progress
        self.model.use_envs(self.schedule.all[0])
        logs = str(self.run.folder / "tensorboard")
        self.model.set_logger(Logger(logs, [TensorBoardOutputFormat(logs)]))
        self.model._setup_learn(0, reset_num_timesteps=False)

    def _loop(self, report: Callable[[Status], None] | None, stopped: threading.Event) -> None:
        progress, evaluations = self.progress, self.recipe.evaluation.count
        started, saved_at = time.monotonic() - progress.seconds, progress.seconds
        if not progress.curve:
            self._evaluate()
            self._save()
        while self._done(progress) < 1 and not stopped.is_set():
            imitating = self._learn_once()
            progress.steps, progress.seconds = self.model.num_timesteps, time.monotonic() - started
            self._grow_league()
            due = int(self._done(progress) * evaluations) > int(self._done(progress.curve[-1]) * evaluations)
            if due:
                self._evaluate()
            self.model.dump_logs()
            if due or progress.seconds - saved_at >= self.recipe.checkpoint_seconds:
                self._save()
                saved_at = progress.seconds
            if report:
                report(
                    Status(
                        self._done(progress), progress.steps, progress.seconds, imitating, progress.curve[-1]
                    )
                )
        self._save()

    def _done(self, at: Progress | Point) -> float:
        recipe = self.recipe
        by_steps = at.steps / recipe.steps if recipe.steps else 0.0
        return min(max(by_steps, at.seconds / 60 / recipe.minutes if recipe.minutes else 0.0), 1.0)

    def _learn_once(self) -> bool:
        """Collect one rollout and learn from it. Returns whether that was by imitation."""
        recipe, model, done = self.recipe, self.model, self._done(self.progress)
        # Chance that follows from the step count needs no saving, and a resumed run repeats none of it.
        torch.manual_seed(mix(mix(self.seed, 0), self.progress.steps))
        rollout = recipe.envs * recipe.ppo.rollout_steps
        envs, teacher = self.schedule.envs_for(self.progress.steps // rollout)
        model.use_envs(envs)
        cloning, fall = recipe.imitation.share if teacher else 0.0, 1 - recipe.ppo.final_rate
        if teacher and done < cloning:
            model.set_learning_rate(recipe.imitation.learning_rate * (1 - fall * done / cloning))
            imitate_once(model, teacher, recipe.imitation)
            return True
        model.set_learning_rate(recipe.ppo.learning_rate * (1 - fall * (done - cloning) / (1 - cloning)))
        model.learn(rollout, log_interval=2, reset_num_timesteps=False)
        return False

    def _grow_league(self) -> None:
        league, progress = self.recipe.league, self.progress
        due = min(int(self._done(progress) * (league.past_selves + 1)), league.past_selves)
        if league.enabled and due > len(progress.frozen):
            self._policy().save(self.run.past_self(progress.steps))
            progress.frozen.append(progress.steps)
            self._add_past_self(progress.steps)

    def _add_past_self(self, steps: int) -> None:
        self.schedule.add_opponent(f"self at {steps:,}", Policy.load(self.run.past_self(steps), self.game))

    def _policy(self) -> Policy:
        card = self.run.card
        recipe = card.recipe | {"seed": card.seed, "seat": card.seat, "opponents": card.opponents}
        recipe["steps_trained"] = self.progress.steps
        networks = [actor.frozen() for actor in self.model.policy.actors]
        configs = {envs.config.model_dump_json(): envs.config for envs in self.schedule.all}.values()
        others = [config.model_dump(mode="json") for config in configs if config != self.config]
        return Policy(self.game, networks, self.recipe.network.activation, card.config, recipe, others)

    def _evaluate(self) -> None:
        """Add a point to the curve, playing the very policy that a file would hold."""
        policy, seat, progress = self._policy(), self.seat, self.progress
        seeds = training_seeds(self.seed, self.recipe.evaluation.episodes, _EVALUATION)
        lineup = around(policy, self.opponents, seat, self.config.seats)
        results = play_matches(self.game, self.config, lineup, seeds)
        point = Point.of(progress, mean_of(results.scores[:, seat]), rate_of(results.successes[:, seat]))
        progress.curve.append(point)
        for agent, count in zip(lineup, results.illegal_actions.sum(axis=0).tolist(), strict=True):
            if count:
                progress.illegal_actions[label(agent)] = progress.illegal_actions.get(label(agent), 0) + count
        if progress.best is point:
            policy.save(self.run.best_policy)
        self.model.logger.record("eval/score", point.score)
        self.model.logger.record("eval/success_rate", point.success_rate)

    def _save(self) -> None:
        self._policy().save(self.run.last_policy)
        self.progress.rivals = standings(self.schedule.all)
        save_checkpoint(self.run.checkpoint, self.model, self.schedule, self.seed, self.progress)
        self.run.save()


def _fresh_progress(run: Run) -> Progress:
    if run.card.progress.steps:
        raise UserError(f"{run.checkpoint} is missing, so the run cannot go on. Its policies still play.")
    return Progress()


@contextmanager
def _torch_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def _held_signals() -> Iterator[threading.Event]:
    """Ctrl-C and SIGTERM set the event, and take effect when the block ends. A second one does so at once."""
    stopped, caught = threading.Event(), []
    # Only the main thread gets signals.
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.getsignal(number) for number in numbers}

    def restore() -> None:
        for number, handler in before.items():
            signal.signal(number, handler)

    def hold(number: int, _: Any) -> None:
        caught.append(number)
        stopped.set()
        restore()

    for number in numbers:
        signal.signal(number, hold)
    try:
        yield stopped
    finally:
        restore()
    for number in caught:
        signal.raise_signal(number)
