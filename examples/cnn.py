"""A small convolutional network sails by Sailing's grid. An argument sets the number of steps."""

import sys

import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import VecNormalize
from torch import nn

from freebooter.agents import from_sb3
from freebooter.envs import load_game
from freebooter.playtest import Evaluation, evaluate
from freebooter.train import make_vec_env

RULES = {"base": "short", "board": {"width": 12, "height": 12, "leg": 5}}
CHANNELS = list(load_game("sailing").grid.channels)
# Only the ship's own bars. All that it knows of the board and the wind comes from the grid.
SCALARS = ("ship_sail", "ship_speed", "ship_inertia", "ship_crew_points", "ship_turn_price")


class SeaFeatures(BaseFeaturesExtractor):
    """What two convolutions make of the sea around the ship, and the ship's bars."""

    def __init__(self, space: spaces.Dict) -> None:
        super().__init__(space, features_dim=32 + len(SCALARS))
        self.convolutions = nn.Sequential(
            nn.Conv2d(len(CHANNELS), 16, 3), nn.ReLU(), nn.Conv2d(16, 32, 3), nn.ReLU()
        )

    def forward(self, obs: dict[str, torch.Tensor]) -> torch.Tensor:
        grid = nn.functional.pad(obs["grid"], (3, 3, 2, 2))
        games, row, column = grid[:, CHANNELS.index("ship")].nonzero().T[..., None, None]
        # Five rows of five hexes around the ship, sheared so that a neighbour is always in the same place.
        rows = row + torch.arange(-2, 3)[:, None]
        columns = column + torch.arange(-2, 3) + rows // 2 - row // 2
        near = grid[games, :, rows, columns].permute(0, 3, 1, 2)
        distance = near[:, CHANNELS.index("distance")]
        distance.copy_((distance - distance[:, 2:3, 2:3]).clamp(-2, 2) * near[:, CHANNELS.index("water")])
        return torch.cat([self.convolutions(near).flatten(1), *(obs[name] / 4 for name in SCALARS)], dim=1)


def main(steps: int = 200_000, episodes: int = 1000) -> Evaluation:
    """Train for `steps` on small boards, then score the network on new ones."""
    envs = make_vec_env("sailing", 64, config=RULES, observation="raw", grid_size=(12, 12))
    model = MaskablePPO(
        "MultiInputPolicy",
        VecNormalize(envs, norm_obs=False, gamma=0.98),  # Scales the rewards, which are faint.
        policy_kwargs={"features_extractor_class": SeaFeatures},
        n_steps=32,
        batch_size=512,
        n_epochs=4,
        learning_rate=2e-3,
        gamma=0.98,
        ent_coef=0.01,
        seed=0,
    )
    model.learn(steps)
    return evaluate("sailing", {"random": "random", "cnn": from_sb3(model)}, config=RULES, episodes=episodes)


if __name__ == "__main__":
    for agent in main(*map(int, sys.argv[1:])).agents:
        print(f"{agent.name}: score {agent.score.text('.3f')}, success {agent.success_rate.text('.1%')}")
