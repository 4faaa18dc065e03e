"""Multi-agent PPO with masks in Backstory, on TorchRL. An argument sets the number of steps."""

import sys

import numpy as np
import pettingzoo
import torch
from tensordict.nn import TensorDictModule
from torchrl.collectors import Collector
from torchrl.envs import PettingZooWrapper, RewardScaling
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

from freebooter.playtest import Evaluation, evaluate

# TorchRL stacks the agents faction_0, faction_1 and so on in one group.
OBS, MASK, LOGITS, ACTION, VALUE, REWARD, DONE, TERMINATED = (
    ("faction", key)
    for key in ("observation", "action_mask", "logits", "action", "value", "reward", "done", "terminated")
)


def main(steps: int = 20_000, episodes: int = 1000, batch: int = 500) -> Evaluation:
    """Train one policy in all the seats for `steps` of the game, then score it against the house."""
    torch.manual_seed(0)
    # TorchRL takes its specs from the first info, so every info must have the same keys.
    game = pettingzoo.make("parallel", "freebooter/Backstory-v0", constant_info=True)
    env = PettingZooWrapper(game, use_mask=True, done_on_any=False, seed=0)  # Play on when a faction falls.
    env = env.append_transform(RewardScaling(0, 10, in_keys=[REWARD]))
    fields, actions = env.observation_spec[OBS].shape[-1], game.action_space("faction_0").n

    network = MLP(fields, int(actions), num_cells=[64, 64])
    actor = ProbabilisticActor(
        TensorDictModule(network, [OBS], [LOGITS]),
        in_keys={"logits": LOGITS, "mask": MASK},
        out_keys=[ACTION],
        distribution_class=MaskedCategorical,
        return_log_prob=True,
    )
    critic = TensorDictModule(MLP(fields, 1, num_cells=[64, 64]), [OBS], [VALUE])
    advantage = GAE(gamma=0.99, lmbda=0.9, value_network=critic)
    ppo = ClipPPOLoss(actor, critic, normalize_advantage=True, normalize_advantage_exclude_dims=[-2])
    for module in (advantage, ppo):
        module.set_keys(value=VALUE, reward=REWARD, done=DONE, terminated=TERMINATED)
    optimizer = torch.optim.Adam(ppo.parameters(), lr=2e-3)

    for data in Collector(
        env, actor, frames_per_batch=batch, total_frames=steps, auto_register_policy_transforms=False
    ):
        with torch.no_grad():
            advantage(data)
        for _ in range(8):
            losses = ppo(data)
            optimizer.zero_grad()
            (losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]).backward()
            optimizer.step()

    agents = {"random": "random", "torchrl": Greedy(network)}
    return evaluate("backstory", agents, episodes=episodes)


class Greedy:
    """Plays the legal action to which a network gives the highest logit."""

    batched = True

    def __init__(self, network: torch.nn.Module) -> None:
        self.network = network

    @torch.no_grad()
    def act(self, obs: np.ndarray, mask: np.ndarray) -> np.ndarray:
        return np.where(mask, self.network(torch.as_tensor(obs)).numpy(), -np.inf).argmax(-1)


if __name__ == "__main__":
    for agent in main(*map(int, sys.argv[1:])).agents:
        print(f"{agent.name}: score {agent.score.text('.3f')}, success {agent.success_rate.text('.1%')}")
