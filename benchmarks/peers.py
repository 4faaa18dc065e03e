"""Other projects' environments, under random actions. All but CartPole need the `bench` extra."""

import random
from typing import Any

import gymnasium as gym
import numpy as np
from timing import Trial, parallel, single, vector

CARTPOLE, GRID = "CartPole-v1", "MiniGrid-DoorKey-8x8-v0"
TAG = "mpe2 simple_tag_v4"
_POOL = 1024


def _battleship(episodes: int) -> tuple[Trial, int]:
    """Each step also fetches the player's tensor and legal actions, as a learner would."""
    import pyspiel

    game, dice, scripts = pyspiel.load_game("battleship"), random.Random(0), []
    for _ in range(episodes):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(dice.choice(state.legal_actions()))
        scripts.append(state.history())

    def trial() -> int:
        for script in scripts:
            state = game.new_initial_state()
            for action in script:
                state.information_state_tensor()
                state.legal_actions()
                state.apply_action(action)
        return sum(map(len, scripts))

    return trial, game.information_state_tensor_size()


def cartpole(envs: int | None, steps: int = 600) -> Trial:
    pushes = np.random.default_rng(0).integers(2, size=(steps, envs or 50))
    if envs is None:
        return single(gym.make(CARTPOLE), pushes.ravel().tolist())
    return vector(gym.make_vec(CARTPOLE, envs, vectorization_mode="vector_entry_point"), pushes, seed=0)


def peers() -> dict[tuple[str, int | None], tuple[Trial, int]]:
    """By name and number of envs: a trial, and the numbers in one observation."""
    import envpool
    import minigrid
    from mpe2 import simple_tag_v4

    gym.register_envs(minigrid)
    rng, tag, grid = np.random.default_rng(0), simple_tag_v4.parallel_env(), gym.make(GRID)
    space: Any = grid.observation_space
    image = int(np.prod(space["image"].shape))
    chases = [{agent: int(rng.integers(5)) for agent in tag.possible_agents} for _ in range(500)]
    tag_size = sum(tag.observation_space(agent).shape[0] for agent in tag.possible_agents)
    pool = envpool.make_gymnasium(GRID, num_envs=_POOL, num_threads=1)
    return {
        (GRID, None): (single(grid, rng.integers(7, size=2000).tolist()), image),
        (f"EnvPool {GRID}", _POOL): (vector(pool, rng.integers(7, size=(100, _POOL))), image),
        (TAG, None): (parallel(tag, chases), tag_size),
        ("OpenSpiel battleship", None): _battleship(20),
    }
