"""A curriculum in Sailing: the course grows as the agent succeeds. An argument sets the number of steps."""

import sys

import numpy as np
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import VecNormalize

from freebooter.agents import from_sb3
from freebooter.playtest import Evaluation, evaluate
from freebooter.train import make_vec_env

STAGES = (
    {"board": {"islands": 0, "marks": 1, "leg": 4}},
    {"board": {"islands": 4, "marks": 2, "leg": 10}},
    {"board": {"islands": 8, "marks": 3, "leg": 14}},
    "default",
)


class Curriculum(BaseCallback):
    """Moves to the next stage once 70% of the last 100 episodes of this one were successes."""

    def __init__(self, n_envs: int) -> None:
        super().__init__()
        self.stage, self.successes = 0, []
        self.playing = np.zeros(
            n_envs, int
        )  # Each env's stage, since an episode keeps the rules it began with.

    def _on_step(self) -> bool:
        for env in np.flatnonzero(self.locals["dones"]):
            if self.playing[env] == self.stage:
                self.successes.append(self.locals["infos"][env]["is_success"])
            self.playing[env] = self.stage
        if sum(self.successes[-100:]) >= 70 and self.stage + 1 < len(STAGES):
            self.stage, self.successes = self.stage + 1, []
            self.training_env.set_attr("next_config", STAGES[self.stage])
            print(f"Stage {self.stage} after {self.num_timesteps:,} steps")
        return True


def main(steps: int = 300_000, episodes: int = 1000) -> Evaluation:
    """Train for `steps`, then score the agent under the default rules, which are the last stage."""
    envs = make_vec_env("sailing", 64, config=STAGES[0])
    model = MaskablePPO(
        "MlpPolicy",
        VecNormalize(envs, norm_obs=False, gamma=0.98),  # Scales the rewards, which are faint.
        n_steps=32,
        batch_size=512,
        n_epochs=4,
        learning_rate=2e-3,
        gamma=0.98,
        ent_coef=0.01,
        seed=0,
    )
    model.learn(steps, Curriculum(envs.num_envs))
    return evaluate("sailing", {"random": "random", "curriculum": from_sb3(model)}, episodes=episodes)


if __name__ == "__main__":
    for agent in main(*map(int, sys.argv[1:])).agents:
        print(f"{agent.name}: score {agent.score.text('.3f')}, success {agent.success_rate.text('.1%')}")
