"""Golden playthroughs: one episode of each game as text, so that a change of rules shows as a diff.

python tests/playthrough.py [GAME ...]   writes tests/golden/GAME.txt
"""

import hashlib
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np

from freebooter.agents import load_agent
from freebooter.envs import env_id, game_names

GOLDEN = Path(__file__).parent / "golden"
SEED = 7
SCREEN_EVERY = 100


def playthrough(game):
    env = gym.make(env_id(game), render_mode="ansi", record=True).unwrapped
    expert = load_agent(game, "expert")
    obs, info = env.reset(seed=SEED)
    lines = [f"{game}, seed {SEED}, played by expert", "", env.render()]
    over, step, told = False, 0, len(env.events())
    while not over:
        action = expert.act(obs, info["action_mask"], env.context())
        choices = int(info["action_mask"].sum())
        obs, reward, over, _, info = env.step(action)
        step += 1
        # Rounded, since the last bits of a float differ between processors.
        digest = hashlib.sha256(np.rint(obs * 256).astype(np.int32).tobytes()).hexdigest()[:6]
        name = env.action_names[action]
        lines.append(f"{step:4} {name} (of {choices}), reward {round(reward, 4) + 0:+.4f}, sees {digest}")
        events = env.events()[told:]
        told += len(events)
        sentences = [text for event in events if (text := env.game.tell(event, env.table, env.config))]
        lines += [f"       {text}" for text in sentences[:3]]
        if len(sentences) > 3:
            lines.append(f"       ... and {len(sentences) - 3} more")
        if over or step % SCREEN_EVERY == 0:
            lines += ["", env.render()]
    del info["action_mask"]
    lines += [
        f"{key}: {round(value, 4) if isinstance(value, float) else value}" for key, value in info.items()
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    for name in sys.argv[1:] or game_names():
        (GOLDEN / f"{name}.txt").write_text(playthrough(name), encoding="utf-8")
