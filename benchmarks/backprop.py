"""Times one PPO update with the hand-written gradients, and the same update under torch's autograd.

    python benchmarks/backprop.py [GAME ...] [--pairs N]

Both use the game's default recipe with Adam, one thread, and the same rollout, weights and minibatches.
Autograd gets every other saving too: the compiled gather, no actor's work where one action is legal, and no
critic's work on fields that are always 0 in a scene.
"""

import argparse
import copy
import statistics
import time

import numpy as np
import torch
from figures import print_table
from stable_baselines3.common.logger import Logger
from torch import Tensor, nn
from torch.nn import functional

from freebooter.train import load_recipe, make_vec_env
from freebooter.train.ppo.algorithm import FastMaskablePPO, new_model
from freebooter.train.ppo.backprop import RowGroup, gathered


def values_of(model: FastMaskablePPO, groups: list[RowGroup]) -> Tensor:
    """The critic's value of each row of each group in turn."""
    critic, table = model.policy.critic, model.rollout_buffer.table
    (weights, biases), *deeper = critic.layers()
    parts = []
    for rows, fields in groups:
        used = weights.index_select(1, torch.from_numpy(fields)) if len(fields) < table.shape[1] else weights
        parts.append(functional.linear(gathered(table, rows, fields), used, biases))
    sums = torch.cat(parts) if len(parts) > 1 else parts[0]
    for layer in deeper:
        sums = functional.linear(critic.activation(sums), *layer)
    return sums[:, 0]


def autograd_update(model: FastMaskablePPO) -> None:
    """What `FastMaskablePPO.train` does, less its logs, with the losses written as tensors."""
    policy, buffer, clip = model.policy, model.rollout_buffer, model.clip_range(1.0)
    advantages, parameters = buffer.advantages.ravel(), list(policy.parameters())
    for _ in range(model.n_epochs):
        for minibatch in buffer.minibatches(model.batch_size):
            mean, spread = advantages[minibatch].mean(), advantages[minibatch].std(ddof=1) + 1e-8
            groups, loss = buffer.groups(minibatch), 0.0
            for actor, (rows, _) in zip(policy.actors, groups, strict=False):
                if not len(rows := rows[buffer.has_choice[rows]]):
                    continue
                illegal = torch.from_numpy(~buffer.masks.take(rows, 0).take(actor.actions, 1))
                taken = torch.from_numpy((buffer.actions.ravel()[rows, None] == actor.actions).argmax(1))
                logits = actor(gathered(buffer.table, rows, actor.fields)).masked_fill(illegal, -1e8)
                logs = logits.log_softmax(1)
                old_logs = torch.from_numpy(buffer.log_probs.ravel()[rows])
                ratio = (logs.gather(1, taken[:, None])[:, 0] - old_logs).exp()
                own = torch.from_numpy((advantages[rows] - mean) / spread)
                gain = torch.minimum(own * ratio, own * ratio.clamp(1 - clip, 1 + clip)).sum()
                # Not logs.exp(), which is many times slower where it underflows.
                entropy = -(logits.softmax(1) * logs).sum()
                loss = loss - (gain + model.ent_coef * entropy) / len(minibatch)
            groups = [group for group in groups if len(group.rows)]
            returns = buffer.returns.ravel()[np.concatenate([group.rows for group in groups])]
            value_loss = functional.mse_loss(values_of(model, groups), torch.from_numpy(returns))
            policy.optimizer.zero_grad()
            (loss + model.vf_coef * value_loss).backward()
            nn.utils.clip_grad_norm_(parameters, model.max_grad_norm, foreach=True)
            policy.optimizer.step()


def row(game: str, pairs: int) -> list[str]:
    """Medians of interleaved pairs, after one that warms up. Fails if the two updates disagree."""
    torch.manual_seed(0)
    recipe = load_recipe(game, {"optimizer": "adam"})
    envs = make_vec_env(game, recipe.envs, seed=0, lean_infos=True)
    envs.reset()
    model = new_model(envs, recipe)
    model.set_logger(Logger(None, []))
    model.use_envs(envs)
    model._setup_learn(0, reset_num_timesteps=False)
    model.fill_buffer()
    start = copy.deepcopy(model.policy.state_dict())
    before = nn.utils.parameters_to_vector(model.policy.parameters())
    seconds, changes = {FastMaskablePPO.train: [], autograd_update: []}, {}
    for pair in range(pairs + 1):
        for update, times in seconds.items():
            model.policy.load_state_dict(start)
            model.policy.optimizer.state.clear()
            torch.manual_seed(pair)
            started = time.perf_counter()
            update(model)
            times.append(time.perf_counter() - started)
            changes[update] = nn.utils.parameters_to_vector(model.policy.parameters()) - before
        ours, theirs = changes.values()
        assert (ours - theirs).norm() < 0.05 * ours.norm(), "The two updates end at different weights."
    by_hand, autograd = (times[1:] for times in seconds.values())
    ratios = [slow / fast for fast, slow in zip(by_hand, autograd, strict=True)]
    medians = (f"{1000 * statistics.median(times):.0f}" for times in (by_hand, autograd))
    return [game, *medians, f"{statistics.median(ratios):.2f}x", f"{min(ratios):.2f} to {max(ratios):.2f}"]


def main() -> None:
    """Print a row for each game."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["sailing", "sectors"])
    parser.add_argument("--pairs", type=int, default=15)
    asked = parser.parse_args()
    torch.set_num_threads(1)
    heads = ("game", "by hand, ms", "autograd, ms", "median ratio", "range")
    print_table(heads, [row(game, asked.pairs) for game in asked.games])


if __name__ == "__main__":
    main()
