"""Steps one env by hand, then a thousand at once."""

import gymnasium as gym

import freebooter.envs  # noqa: F401  (registers the ids)
from freebooter.agents import load_agent

env = gym.make("freebooter/Sailing-v0", config="short", render_mode="ansi")
expert = load_agent("sailing", "expert", config="short")
obs, info = env.reset(seed=7)
terminated = truncated = False
while not (terminated or truncated):
    obs, reward, terminated, truncated, info = env.step(expert.act(obs, info["action_mask"]))
print(env.render())
print(f"One ship: {info['ending']} in {info['rounds']} rounds, with score {info['score']:.3f}")

envs = gym.make_vec("freebooter/Sailing-v0", num_envs=1000, config="short")
obs, infos = envs.reset(seed=0)
races = 0
for _ in range(200):
    obs, rewards, terminations, truncations, infos = envs.step(expert.act(obs, infos["action_mask"]))
    races += terminations.sum()
print(f"A thousand ships: {races} races in 200 steps")
