"""Set positions for the ship rules."""

import gymnasium as gym

import freebooter.envs  # noqa: F401

OPEN_SEA = "\n".join(["." * 48] * 4 + ["." * 5 + "S" + "." * 41 + "1"] + ["." * 48] * 4)


class Helm:
    """An env in strict mode, whose ship can be set, steered by action names and read."""

    def __init__(self, env):
        self.env, self.info = env, None

    @property
    def ship(self):
        return self.env.table.racers[self.env.seat].ship

    def set(self, **parts):
        for name, value in parts.items():
            self.ship[name] = value
        self.env.restore(self.env.snapshot())
        return self

    def do(self, *names):
        for name in names:
            *_, self.info = self.env.step(self.env.action_names.index(name))
        return self

    def sail_round(self):
        return self.do(*["move"] * self.ship.speed, "end_turn")

    def legal(self):
        return {
            name for name, legal in zip(self.env.action_names, self.env.action_masks(), strict=True) if legal
        }


def at_sea(art=OPEN_SEA, seed=0, options=None, **changes):
    """Heading east in a steady wind of 1 on every heading. `wind__direction="west"` changes that key."""
    config = {
        "board.ascii": art,
        "board.heading": "east",
        "board.mark_radius": 0,
        "wind.multipliers": [1, 1, 1, 1],
        "wind.shift_chance": 0,
    } | {key.replace("__", "."): value for key, value in changes.items()}
    env = gym.make("freebooter/Sailing-v0", config=config, strict=True, **(options or {})).unwrapped
    env.reset(seed=seed)
    return Helm(env)
