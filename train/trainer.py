"""The training loop: learn from one rollout at a time, and between them evaluate, save and stop."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat
from stable_baselines3.common.utils import ConstantSchedule

from ..agents import Critic, Network, Policy, from_sb3
from ..agents.sb3_files import statistics_file
from ..agents.seating import around, seated_opponents
from ..envs.core import Game, UserError, mix
from ..envs.core.chance import training_seeds
from ..envs.core.engine.levels import LevelSet
from ..envs.core.errors import echo, unknown
from ..envs.core.seated import label
from ..envs.core.storage.files import replacing
from ..playtest.running.matches import play_matches
from ..playtest.stats.intervals import mean_of, rate_of
from .checkpoints import load_checkpoint, save_checkpoint
from .curve import draw_curve
from .env_schedule import EnvSchedule
from .extensions import Extensions
from .league import should_sample, standings
from .magnet import Magnet
from .ppo.algorithm import new_model, recipe_networks
from .ppo.stock import new_stock_model
from .recipe import MAX_STEPS, Recipe
from .runs import Point, Progress, Run, read_levels
from .warm_start import open_new_actions, starting_critic, starting_networks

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
    """Carries out one run. Making one checks the agents' names and builds the model, and writes no file."""

    def __init__(
        self, game: Game, run: Run, recipe: Recipe, opponents: Any, own: Extensions, init: Policy | None
    ) -> None:
        self.game, self.run, self.recipe, self.callback = game, run, recipe, own.callback()
        self.seed, self.seat, self.config = run.card.seed, run.card.seat, game.stored_config(run.card.config)
        self.opponents = seated_opponents(game, self.config, opponents, self.seat)
        self.schedule = EnvSchedule(game, run.card, recipe, opponents, own)
        self.levels, first = read_levels(run.card.levels), self.schedule.all[0]
        self.is_stock = bool(run.card.extensions.of_the_model())
        self._start: list[Network] = starting_networks(init, recipe_networks(first, recipe)) if init else []
        widths = recipe.network.value_layers or recipe.network.layers
        self._first_critic = starting_critic(init, widths, recipe.ppo.reward_scale)
        with _torch_threads(recipe.threads), torch.random.fork_rng([]):
            torch.manual_seed(self.seed)
            self.model: Any = (
                new_stock_model(self.schedule.all, recipe, own)
                if self.is_stock
                else new_model(first, recipe, self._start)
            )
        scenes = [] if self.is_stock else [network.scene for network in self.model.policy.networks]
        if strange := [scene for scene in recipe.imitation.scenes if scene not in scenes]:
            known = f"Its scenes are {', '.join(scenes)}" if scenes else "It trains one SB3 model"
            raise UserError(
                f"imitation.scenes has {echo(strange[0])}, and the run has no such network. {known}."
            )
        names = [scene.name for scene in game.assets.scenes]
        if strange := [scene for scene in recipe.imitation.keeps if scene not in names]:
            raise UserError(unknown("scene in imitation.keeps:", strange[0], names))
        # A run for another seat, or with one network, lacks some of them.
        self._kept = [scene for scene in recipe.imitation.keeps if scene in scenes]
        self._own_rate = self.model.lr_schedule
        self._samples = should_sample(recipe.league, game, self.schedule.configs)
        self._magnet = Magnet(self._learner)

    def train(self, report: Callable[[Status], None] | None) -> None:
        """Start or resume the run, and train until its budget is spent or a signal or callback stops it."""
        with _torch_threads(self.recipe.threads), torch.random.fork_rng([]), _held_signals() as stopped:
            torch.manual_seed(self.seed)
            self._set_up()
            try:
                self._loop(report, stopped)
            finally:
                self.model.logger.close()
            draw_curve(self.progress.curve, f"{self.game.name}, seed {self.seed}", self.run.curve_picture)

    def _set_up(self) -> None:
        model, checkpoint, survey = self.model, self.run.checkpoint, self.recipe.network.survey
        self._play_itself(0.0)
        for envs in self.schedule.all:
            model.reset_envs(envs)
        if checkpoint.exists():
            self.progress = load_checkpoint(
                checkpoint, model, self.schedule, self.seed, self._add_past_self, self._magnet
            )
        else:
            self.progress, league = _fresh_progress(self.run), self.recipe.league
            self.progress.keeps_latest = league.enabled and league.final_pool_share < 1
            if survey and not self.is_stock:
                model.policy.standardise(torch.from_numpy(self.schedule.sample_observations(survey)))
            for place, network in enumerate(self._start):
                if network.layers:
                    model.policy.actors[place].load(network.layers)
            if self._first_critic:
                model.policy.critic.load(self._first_critic)
        self.run.card.progress = self.progress
        if not checkpoint.exists() and not self.is_stock:  # Wrappers would not see those steps.
            self.schedule.stagger(self._policy() if self._start else None)
        model.use_envs(self.schedule.all[0])
        logs = str(self.run.folder / "tensorboard")
        model.set_logger(Logger(logs, [TensorBoardOutputFormat(logs)]))
        left = (self.recipe.steps or MAX_STEPS) - model.num_timesteps
        total, callback = model._setup_learn(left, self.callback, reset_num_timesteps=False)
        callback.on_training_start({"self": model, "total_timesteps": total, "callback": callback}, {})

    def _loop(self, report: Callable[[Status], None] | None, stopped: threading.Event) -> None:
        progress, evaluations = self.progress, self.recipe.evaluation.count
        started, saved_at, going = time.monotonic() - progress.seconds, progress.seconds, True
        if not progress.curve:
            self._evaluate()
            self._save()
        while going and self._done(progress) < 1 and not stopped.is_set():
            going, imitating = self._learn_once()
            progress.steps, progress.seconds = self.model.num_timesteps, time.monotonic() - started
            self._grow_league()
            due = int(self._done(progress) * evaluations) > int(self._done(progress.curve[-1]) * evaluations)
            if due or not going:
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
        if self.callback:
            self.callback.on_training_end()

    def _done(self, at: Progress | Point) -> float:
        recipe = self.recipe
        by_steps = at.steps / recipe.steps if recipe.steps else 0.0
        return min(max(by_steps, at.seconds / 60 / recipe.minutes if recipe.minutes else 0.0), 1.0)

    def _learn_once(self) -> tuple[bool, bool]:
        """Collect one rollout and learn from it. Returns whether to go on, and whether it was imitating."""
        recipe, model, done = self.recipe, self.model, self._done(self.progress)
        # Chance that follows from the step count needs no saving, and a resumed run repeats none of it.
        torch.manual_seed(chance := mix(mix(self.seed, 0), self.progress.steps))
        envs, teacher = self.schedule.envs_for(
            self.progress.steps // (recipe.envs * recipe.ppo.rollout_steps)
        )
        model.use_envs(envs)
        self._play_itself(done)
        warm, fall = recipe.warm_start, 1 - recipe.ppo.final_rate
        # Cloning trains the value function too, so a warm start then needs no time for that alone.
        before_ppo = recipe.imitation.share if teacher else warm.value_share if self._start else 0.0
        imitating = teacher is not None and done < before_ppo
        fill = partial(model.fill_buffer, teacher if imitating else None, self.callback)
        if imitating:
            rate = recipe.imitation.learning_rate * (1 - fall * done / before_ppo)
            update = partial(model.imitate, recipe.imitation)
        elif done < before_ppo:
            rate, update = warm.value_learning_rate, model.learn_values
        else:
            spent = (done - before_ppo) / (1 - before_ppo)
            rate, update = recipe.ppo.learning_rate * (1 - fall * spent), model.train
            if teacher and self._kept:
                fill = partial(model.fill_buffer, teacher, self.callback, self._kept)
                update = partial(model.train, recipe.imitation)
        if self._start and (imitating or done >= before_ppo):
            open_new_actions(model.policy.actors)
        # An untrained value function is nothing to lean on, so it first learns from whole returns.
        model.rollout_buffer.gae_lambda = 1.0 if done < before_ppo and not imitating else model.gae_lambda
        if model.lr_schedule is self._own_rate:  # Otherwise a callback has given it a schedule.
            model.lr_schedule = self._own_rate = ConstantSchedule(rate)
        model._current_progress_remaining = 1 - done
        if whole := fill():
            self._magnet.pull(model.rollout_buffer, recipe.league.magnet)
            with _numpy_seeded(chance):  # SB3 shuffles its minibatches by NumPy's global generator.
                update()
            if recipe.league.enabled and recipe.league.averaging and done >= before_ppo:
                rollout = (
                    done * model.rollout_buffer.count / max(self.progress.steps, 1)
                )  # Its share of the run.
                memory = min(recipe.league.averaging, done - before_ppo)
                self._magnet.follow(rollout / (rollout + memory) if memory else 1.0)
        return whole, imitating

    def _play_itself(self, done: float) -> None:
        """Set a league's opponents and its bonuses, for when this share of the run is done."""
        league, model = self.recipe.league, self.model
        if league.enabled:
            pool_share = league.pool_share * (1 - done) + league.final_pool_share * done
            self.schedule.play_itself(self._learner(), pool_share)
            model.barrier = league.barrier * (1 - done)
            if league.entropy:
                model.ent_coef = self.recipe.ppo.entropy + league.entropy * (1 - done)

    def _grow_league(self) -> None:
        league, progress = self.recipe.league, self.progress
        due = min(int(self._done(progress) * (league.past_selves + 1)), league.past_selves)
        if league.enabled and due > len(progress.frozen):
            self._policy().save(self.run.past_self(progress.steps))
            progress.frozen.append(progress.steps)
            self._add_past_self(progress.steps)

    def _add_past_self(self, steps: int) -> None:
        self.schedule.add_opponent(f"self at {steps:,}", Policy.load(self.run.past_self(steps), self.game))

    def _learner(self) -> Policy:
        """The learner as it plays in training."""
        networks = [actor.frozen() for actor in self.model.policy.actors]
        return Policy(self.game, networks, self.recipe.network.activation, {}, {}, samples=True)

    def _policy(self) -> Policy:
        card = self.run.card
        recipe = card.recipe | {"seed": card.seed, "seat": card.seat, "opponents": card.opponents}
        recipe["steps_trained"] = self.progress.steps
        networks, activation = (
            self._magnet.networks or self._learner().networks,
            self.recipe.network.activation,
        )
        in_play = [config for envs in self.schedule.all for config in envs.learner.batch.rules.configs]
        in_play = [config for config in in_play if config not in self.schedule.variants]
        configs = {
            config.model_dump_json(): config for config in self.schedule.first_configs + in_play
        }.values()
        others = [config.model_dump(mode="json") for config in configs if config != self.config]
        critic = Critic(self.model.policy.critic.arrays(), self.model.gamma, self.recipe.ppo.reward_scale)
        return Policy(self.game, networks, activation, card.config, recipe, others, self._samples, 0, critic)

    def _save_policy(self, path: Path) -> None:
        if not self.is_stock:
            return self._policy().save(path)
        with replacing(path) as draft:
            self.model.save(draft)
            if statistics := self.model.get_vec_normalize_env():
                with replacing(statistics_file(path)) as other:
                    statistics.save(other)

    def _evaluate(self) -> None:
        """Add a point to the curve, playing the very policy that a file would hold."""
        policy = from_sb3(self.model, self.game) if self.is_stock else self._policy()
        seat, progress = self.seat, self.progress
        seeds = training_seeds(self.seed, self.recipe.evaluation.episodes, _EVALUATION)
        lineup = around(policy, self.opponents, seat, self.config.seats)
        # The best policy is chosen by these scores, so they must owe nothing to levels outside the run's.
        streams = {"map": LevelSet(self.levels).draw(seeds)} if self.levels else None
        results = play_matches(self.game, self.config, lineup, seeds, streams=streams)
        point = Point.of(progress, mean_of(results.scores[:, seat]), rate_of(results.successes[:, seat]))
        progress.curve.append(point)
        for agent, count in zip(lineup, results.illegal_actions.sum(axis=0).tolist(), strict=True):
            if count:
                progress.illegal_actions[label(agent)] = progress.illegal_actions.get(label(agent), 0) + count
        if progress.best is point:
            self._save_policy(self.run.best_policy)
        self.model.logger.record("eval/score", point.score)
        self.model.logger.record("eval/success_rate", point.success_rate)

    def _save(self) -> None:
        self._save_policy(self.run.last_policy)
        self.progress.rivals = standings(self.schedule.all)
        save_checkpoint(
            self.run.checkpoint, self.model, self.schedule, self.seed, self.progress, self._magnet
        )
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
def _numpy_seeded(seed: int) -> Iterator[None]:
    before = np.random.get_state()
    np.random.seed(seed % 2**32)
    try:
        yield
    finally:
        np.random.set_state(before)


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
