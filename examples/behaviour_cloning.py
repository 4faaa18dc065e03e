"""Clones Sailing's expert from a Minari dataset. An argument sets the number of gradient steps."""

import sys

import minari
import numpy as np
import torch
from torch import nn

from freebooter.playtest import Evaluation, collect, evaluate


class Clone(nn.Module):
    """A network that gives each legal action a logit, and plays the highest."""

    batched = True

    def __init__(self, fields: int, actions: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(fields, 256), nn.ReLU(), nn.Linear(256, 256), nn.ReLU(), nn.Linear(256, actions)
        )

    def forward(self, obs: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return self.layers(obs).masked_fill(mask == 0, -torch.inf)

    @torch.no_grad()
    def act(self, obs: np.ndarray, mask: np.ndarray) -> np.ndarray:
        return self(torch.as_tensor(obs), torch.as_tensor(mask)).argmax(-1).numpy()


def main(steps: int = 10_000, episodes: int = 2000) -> Evaluation:
    """Learn from `episodes` of the expert, then score the clone on as many seeds that are not among them."""
    name = f"freebooter/sailing/expert-{episodes}-v0"
    if name not in minari.list_local_datasets():
        collect("sailing", "expert", name, episodes=episodes)
    data = list(minari.load_dataset(name))
    # An episode's last observation and mask have no action.
    obs = torch.as_tensor(np.concatenate([episode.observations[:-1] for episode in data]))
    masks = torch.as_tensor(np.concatenate([episode.infos["action_mask"][:-1] for episode in data]))
    actions = torch.as_tensor(np.concatenate([episode.actions for episode in data]))

    torch.manual_seed(0)
    clone = Clone(obs.shape[1], masks.shape[1])
    optimizer = torch.optim.Adam(clone.parameters(), lr=2e-3)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, steps)
    for _ in range(steps):
        rows = torch.randint(len(obs), (256,))
        optimizer.zero_grad()
        nn.functional.cross_entropy(clone(obs[rows], masks[rows]), actions[rows]).backward()
        optimizer.step()
        schedule.step()
    return evaluate("sailing", {"expert": "expert", "clone": clone, "random": "random"}, episodes=episodes)


if __name__ == "__main__":
    for agent in main(*map(int, sys.argv[1:])).agents:
        print(f"{agent.name}: score {agent.score.text('.3f')}, success {agent.success_rate.text('.1%')}")
