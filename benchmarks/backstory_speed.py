"""Backstory's PettingZoo env and whole histories, and how their cost grows with ships and tiles.

    python benchmarks/backstory_speed.py

The parallel env replays actions that `expert` chose beforehand for all five seats. Resets count.
"""

import numpy as np
from figures import print_table
from peers import CARTPOLE, TAG, cartpole, peers
from timing import Trial, parallel, rates

from freebooter.agents import load_agent
from freebooter.envs import backstory_v0
from freebooter.envs.backstory import GAME, simulate_many, story
from freebooter.envs.backstory.history.simulation import histories
from freebooter.playtest import evaluate

STEPS, HISTORIES, WORLDS = 5000, 100, 10
SIZES = [
    {"seats": 2, "map": {"width": 32, "height": 24, "islands": 7}},
    {"seats": 5},
    {"seats": 5, "map": {"width": 64, "height": 48, "islands": 28}},
    {
        "seats": 8,
        "map": {"width": 64, "height": 48, "islands": 28},
        "ships": {"first_fleet": 8, "per_dock": 3},
    },
]


def rehearse(steps: int) -> list[dict[str, int]]:
    env, expert, script = backstory_v0.parallel_env(), load_agent("backstory", "expert"), []
    obs, infos = env.reset(seed=0)
    for _ in range(steps):
        script.append({agent: expert.act(obs[agent], infos[agent]["action_mask"]) for agent in env.agents})
        obs, _, _, _, infos = env.step(script[-1])
        if not env.agents:
            obs, infos = env.reset()
    return script


def house_histories(config: dict) -> Trial:
    """One table, played from its reset to its end by the house, with its events recorded."""
    return lambda: sum(1 for _ in histories(range(HISTORIES), GAME.configure(config)))


def worlds(chronicle: bool) -> Trial:
    return lambda: sum(1 for _ in simulate_many(range(WORLDS), chronicle=chronicle))


def stories() -> int:
    return sum(bool(story(world)) for world in simulate_many(range(WORLDS)))


def ships_and_tiles(config: dict) -> tuple[float, int]:
    """The factions' ships at the end, and the map's tiles."""
    rules = GAME.configure(config)
    seats = [
        evaluate(GAME, "house", episodes=HISTORIES, config=rules, seat=seat) for seat in range(rules.seats)
    ]
    return float(
        np.sum([seat.agents[0].means["ships"] for seat in seats])
    ), rules.map.width * rules.map.height


def main() -> None:
    trials = {
        CARTPOLE: cartpole(None),
        TAG: peers()[TAG, None][0],
        "the five-seat parallel_env": parallel(backstory_v0.parallel_env(), rehearse(STEPS)),
        "a World without its chronicle": worlds(chronicle=False),
        "a World with it": worlds(chronicle=True),
        "a World with it, and its story": stories,
    }
    rate = rates({**trials, **dict(enumerate(map(house_histories, SIZES)))}, 5)
    print_table(("what", "microseconds each"), [(name, f"{1e6 / rate[name]:,.1f}") for name in trials])
    print_table(
        ("seats", "ships", "tiles", "ms for a house history", "microseconds for each ship or tile"),
        [
            (
                config["seats"],
                f"{ships:.0f}",
                tiles,
                f"{1e3 / rate[row]:.2f}",
                f"{1e6 / rate[row] / (ships + tiles):.2f}",
            )
            for row, config in enumerate(SIZES)
            for ships, tiles in [ships_and_tiles(config)]
        ],
    )


if __name__ == "__main__":
    main()
