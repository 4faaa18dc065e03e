"""Trains stock Stable-Baselines3 models and evaluates them. An argument sets the number of steps."""

import sys

import gymnasium as gym
from sb3_contrib import MaskablePPO
from stable_baselines3 import DQN, PPO

from freebooter.agents import from_sb3
from freebooter.playtest import evaluate
from freebooter.train import make_vec_env

ENV_ID = "freebooter.envs:freebooter/Sailing-v0"
steps = int(sys.argv[1]) if len(sys.argv) > 1 else 20_000

models = {
    "MaskablePPO": MaskablePPO("MlpPolicy", gym.make(ENV_ID), n_steps=512, seed=0),
    # These two know no masks. An illegal action plays the game's fallback.
    "PPO": PPO("MlpPolicy", gym.make(ENV_ID), n_steps=512, seed=0),
    "DQN": DQN("MlpPolicy", gym.make(ENV_ID), buffer_size=100_000, seed=0),
    "MaskablePPO, 64 envs": MaskablePPO("MlpPolicy", make_vec_env("sailing", 64), n_steps=32, seed=0),
}
agents = {name: from_sb3(model.learn(steps)) for name, model in models.items()}
for agent in evaluate("sailing", agents, episodes=100, seed=1_000_000).agents:
    print(f"{agent.name}: score {agent.score.text('.3f')}")
