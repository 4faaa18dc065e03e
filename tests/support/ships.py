"""Set positions for the ship rules."""

from pathlib import Path

import gymnasium as gym

from freebooter.envs.core.hexgrid.hexes import tile_at
from freebooter.envs.sailing import ACTIONS
from freebooter.envs.sailing.state import Tile
from freebooter.envs.voyage.rules.ships import ship_of

SAMPLES = Path(__file__).parents[1] / "samples"
WORLD = str(SAMPLES / "world-map.json")  # Uncompiled, a new history takes a minute.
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


class VoyageHelm(Helm):
    """The captain's ship in Voyage. `legal` has Sailing's six actions, and `offered` has them all."""

    @property
    def ship(self):
        return ship_of(self.env.table, 0)

    def offered(self):
        return super().legal()

    def legal(self):
        return self.offered() & set(ACTIONS)

    def put(self, tile, heading=0, seat=0):
        ship, tiles = ship_of(self.env.table, seat), self.env.table.board.tiles
        tiles[ship.tile], tiles[tile] = Tile.WATER, Tile.SHIP
        ship.tile, ship.heading = tile, heading
        return self.set()


def on_a_voyage(seed=0, options=None, **changes):
    """Like `at_sea`, just out of the home port. Keys under `wind` are those of `sailing.wind`."""
    config = {
        "world": WORLD,
        "board": {"width": 48, "height": 10, "islands": 0},
        "sailing.wind.multipliers": [1, 1, 1, 1],
        "sailing.wind.shift_chance": 0,
    } | {key.replace("wind__", "sailing.wind.").replace("__", "."): value for key, value in changes.items()}
    env = gym.make("freebooter/Voyage-v0", config=config, strict=True, **(options or {})).unwrapped
    env.reset(seed=seed)
    return VoyageHelm(env).do("depart").put(tile_at(5, 4))
