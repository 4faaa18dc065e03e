"""Very short training runs, and the SB3 parts that a user might bring to one."""

import signal

import torch
from safetensors.numpy import load_file
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.save_util import load_from_zip_file
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import VecEnvWrapper, VecFrameStack

from freebooter.train import train

TINY = {
    "envs": 16,
    "ppo.rollout_steps": 16,
    "ppo.batch_size": 128,
    "evaluation": {"count": 2, "episodes": 4, "gain_episodes": 20},
}


def tiny(out, game="sailing", **options):
    return train(game, out=out, **{"steps": 2048, "recipe": TINY} | options)


def weights(run):
    if run.last_policy.suffix == ".zip":
        return {key: own.numpy() for key, own in load_from_zip_file(run.last_policy)[1]["policy"].items()}
    return load_file(run.last_policy)


def interrupt_at(steps):
    return lambda status: signal.raise_signal(signal.SIGINT) if status.steps == steps else None


class Spy(BaseCallback):
    """Notes its calls, and the levels that are played."""

    def __init__(self):
        super().__init__()
        self.calls, self.levels = [], set()

    def _on_training_start(self):
        self.calls.append("start")

    def _on_rollout_start(self):
        self.calls.append("[")

    def _on_step(self):
        self.calls.append(self.num_timesteps)
        self.levels |= {info.get("level") for info in self.locals["infos"]}
        return True

    def _on_rollout_end(self):
        self.calls.append("]")

    def _on_training_end(self):
        self.calls.append("end")


class Passing(VecEnvWrapper):
    def reset(self):
        return self.venv.reset()

    def step_wait(self):
        return self.venv.step_wait()


def stacked(envs):
    return VecFrameStack(envs, 2)


class Narrow(MaskableActorCriticPolicy):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, net_arch=[5], **options)


class Convolution(BaseFeaturesExtractor):
    def __init__(self, space):
        super().__init__(space, 4)
        self.layer = torch.nn.Conv2d(space["grid"].shape[0], 4, 3, 3)

    def forward(self, obs):
        return self.layer(obs["grid"]).amax((2, 3))


CNN = {"features_extractor_class": Convolution, "net_arch": [8]}
