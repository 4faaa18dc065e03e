"""The first tables of docs/reference/speed.md. Each figure is a ratio, the median of pairs timed in turn.

    python benchmarks/speed.py [GAME ...] [--only PART ...] [--repeats 5] [--envs 1024] [--length 1]

`--only main` is the first table. `--only peers` is the second, which needs the `bench` extra.
Each game replays actions that `expert` chose beforehand. Observations, masks and resets all count.
"""

import argparse
import functools
import tracemalloc
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np
import puffer
from figures import UNSEEN, print_table, rounded
from peers import CARTPOLE, cartpole, peers
from timing import Trial, in_stretches, in_turn, paired, print_method, single, vector

from freebooter.agents import load_agent
from freebooter.envs import env_id, game_names, load_game, parallel_vec_env
from freebooter.playtest import evaluate
from freebooter.playtest.running.matches import play_matches


class Lengths(NamedTuple):
    """How long a game's trials are."""

    alone: int  # Steps of one env.
    together: int  # Steps of each env in a vector. They span whole episodes.
    episodes: int  # Of a match.
    shared: int  # Episodes for two jobs, which take them 500 at a time.
    seats: int  # At a table with opponents.


LENGTHS = {
    "sailing": Lengths(30_000, 600, 1000, 8000, 4),
    "sectors": Lengths(30_000, 600, 256, 2000, 1),
    "backstory": Lengths(10_000, 250, 64, 1000, 5),
    "voyage": Lengths(30_000, 1000, 128, 1000, 2),
}
Rows = Iterator[tuple[str, Any]]
"""What is measured beside what, and the ratio in each pair."""


@dataclass(frozen=True)
class Bench:
    """One game's ratios. Each public method is a part of a table."""

    game: str
    envs: int
    repeats: int
    length: float

    def c_envs(self) -> Rows:
        if puffer.built():
            ours = vector(self._vector(self.envs), self._script, seed=0)
            go = puffer.c_env(puffer.GO, self.envs, self.length)
            yield f"rate of {self.envs:,} envs beside {puffer.GO}", paired(ours, go, self.repeats)

    def scale(self) -> Rows:
        """A pair is the same stretch of the script. The larger vector plays each seed ten times."""
        few, many = self.envs, 10 * self.envs
        script = self._script[: max(len(self._script) // 2, self.repeats + 1)]
        vectors = {
            (size, threads): self._vector(size, threads=threads) for size in (few, many) for threads in (1, 2)
        }
        trials = {}
        for (size, threads), envs in vectors.items():
            envs.reset(seed=[*range(few)] * (size // few))
            trials[size, threads] = in_stretches(envs, np.tile(script, size // few), self.repeats + 1)
        rate = in_turn(trials, self.repeats)
        for envs in vectors.values():
            envs.close()
        for size in (few, many):
            yield f"rate of `threads=2` beside 1, at {size:,} envs", rate[size, 2] / rate[size, 1]
        yield f"rate of {many:,} envs beside {few:,}", rate[many, 1] / rate[few, 1]
        yield f"peak memory of {many:,} envs beside {few:,}", [self._peak(many) / self._peak(few)]

    def jobs(self) -> Rows:
        """The round that warms up also starts the workers."""
        episodes = self._scaled(LENGTHS[self.game].shared)

        def trial(jobs: int) -> Trial:
            return lambda: (
                evaluate(self.game, "expert", episodes=episodes, seed=UNSEEN, jobs=jobs) and episodes
            )

        yield "rate of `--jobs 2` beside 1", paired(trial(2), trial(1), self.repeats)

    def agents(self) -> Rows:
        steps = paired(self._acts(), cartpole(None, self._scaled(60)), self.repeats)
        yield "cost of `champion`'s `act` beside a CartPole step", 1 / steps
        matches = paired(self._match("champion"), self._match("expert"), self.repeats)
        yield "cost of a step in `champion`'s match beside `expert`'s", 1 / matches
        if LENGTHS[self.game].seats > 1:
            opposed = paired(self._opposed("champion"), self._opposed("expert"), self.repeats)
            yield 'cost of a step with `opponents="champion"` beside `"expert"`', 1 / opposed

    def seats(self) -> Rows:
        """Every seat counts at every step, whether or not it has a decision."""
        size, steps = self._few_envs_and_steps
        every = parallel_vec_env(self.game, size, self._table)
        ours = vector(every, rehearse(self.game, every, steps), seed=0)
        one = vector(self._vector(size), self._script[:steps, :size].copy(), seed=0)
        yield (
            "cost of a seat's step in `parallel_vec_env` beside the one-seat env's",
            1 / paired(ours, one, self.repeats),
        )

    def peers(self) -> Rows:
        same_step = self._vector(1, autoreset_mode="SameStep")
        alone = rehearse(self.game, same_step, self._scaled(LENGTHS[self.game].alone))
        one = single(gym.make(env_id(self.game)), alone[:, 0].tolist())
        many = vector(self._vector(self.envs), self._script, seed=0)
        others = {(CARTPOLE, size): cartpole(size) for size in (None, self.envs)}
        others |= {key: trial for key, (trial, _) in peers().items()}
        for (name, size), trial in others.items():
            ours, what = (many, f"{self.envs:,} envs") if size else (one, "one env")
            yield f"rate of {what} beside {name}", paired(ours, trial, self.repeats)

    @functools.cached_property
    def _script(self) -> np.ndarray:
        steps = max(self._scaled(LENGTHS[self.game].together), self.repeats + 1)
        return rehearse(self.game, self._vector(self.envs), steps)

    @property
    def _table(self) -> dict[str, int]:
        return {"seats": seats} if (seats := LENGTHS[self.game].seats) > 1 else {}

    @property
    def _few_envs_and_steps(self) -> tuple[int, int]:
        return max(1, self.envs // 16), self._scaled(LENGTHS[self.game].together)

    def _scaled(self, count: int) -> int:
        return max(1, int(count * self.length))

    def _vector(self, size: int, **options: Any) -> Any:
        return gym.make_vec(env_id(self.game), size, **options)

    def _peak(self, size: int) -> int:
        """The most bytes that Python and NumPy hold for the envs, from their making to their third step."""
        tracemalloc.start()
        vector(self._vector(size), np.tile(self._script[:3], size // self.envs), seed=0)()
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return peak

    def _acts(self) -> Trial:
        """One observation at a time, of those that the champion meets in its own play."""
        champion, env, met = load_agent(self.game, "champion"), gym.make(env_id(self.game)), []
        obs, info = env.reset(seed=0)
        for _ in range(self._scaled(3000)):
            met.append((obs, info["action_mask"]))
            obs, _, terminated, truncated, info = env.step(champion.act(*met[-1]))
            if terminated or truncated:
                obs, info = env.reset()
        return lambda: len([champion.act(obs, mask) for obs, mask in met])

    def _match(self, agent: str) -> Trial:
        """Whole episodes with the agent in the first seat. Its thinking counts."""
        game = load_game(self.game)
        rules, seeds = game.configure(), UNSEEN + np.arange(self._scaled(LENGTHS[self.game].episodes))
        lineup = [load_agent(game, agent), *[None] * (rules.seats - 1)]
        return lambda: int(play_matches(game, rules, lineup, seeds).steps.sum())

    def _opposed(self, opponents: str) -> Trial:
        size, steps = self._few_envs_and_steps
        envs = self._vector(size, config=self._table, opponents=opponents)
        return vector(envs, rehearse(self.game, envs, steps), seed=0)


def rehearse(game: str, envs: Any, steps: int) -> np.ndarray:
    """The expert's actions from seed 0. An env's do not depend on how many others there are."""
    expert, actions = load_agent(game, "expert"), []
    obs, info = envs.reset(seed=0)
    for _ in range(steps):
        masks = info["action_mask"]
        chosen = expert.act(
            obs.reshape(-1, obs.shape[-1]), masks.reshape(-1, masks.shape[-1]), envs.context()
        )
        actions.append(chosen.reshape(masks.shape[:-1]))
        obs, _, _, _, info = envs.step(actions[-1])
    return np.array(actions)


TABLES = {"main": ("c_envs", "scale", "jobs", "agents", "seats"), "peers": ("peers",)}


def spread(ratios: Any) -> str:
    """The median, and the least and the most."""
    median, least, most = (f"{float(f'{ratio:.3g}'):g}" for ratio in np.quantile(ratios, [0.5, 0, 1]))
    return f"{median}x" + (f" ({least} to {most})" if len(ratios) > 1 else "")


def print_ratios(benches: list[Bench], parts: list[str]) -> None:
    cells: dict[str, dict[str, str]] = {}
    for part in parts:
        for bench in benches:
            for what, ratios in getattr(bench, part)():
                cells.setdefault(what, {})[bench.game] = spread(ratios)
    games = [bench.game for bench in benches]
    if cells:
        print_table(
            ("", *games), [(what, *(row.get(game, "") for game in games)) for what, row in cells.items()]
        )


def print_c_envs(envs: int, repeats: int, length: float) -> None:
    rate = in_turn({name: puffer.c_env(name, envs, length) for name in puffer.C_ENVS}, repeats)
    print_table(
        (f"PufferLib, {envs:,} envs", f"rate beside {puffer.GO}", "steps a second"),
        [(name, spread(own / rate[puffer.GO]), rounded(float(np.median(own)))) for name, own in rate.items()],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", nargs="*", default=game_names())
    parser.add_argument("--only", nargs="+", choices=[*TABLES, *TABLES["main"]], default=list(TABLES))
    parser.add_argument("--repeats", type=int, default=5, help="pairs for each ratio")
    parser.add_argument("--envs", type=int, default=1024)
    parser.add_argument("--length", type=float, default=1, help="scales the length of every trial")
    asked = parser.parse_args()
    benches = [Bench(game, asked.envs, asked.repeats, asked.length) for game in asked.games]
    print_method(asked.repeats)
    for table, offered in TABLES.items():
        parts = [part for part in offered if {table, part} & set(asked.only)]
        print_ratios(benches, parts)
        if "c_envs" in parts and puffer.built():
            print_c_envs(asked.envs, asked.repeats, asked.length)


if __name__ == "__main__":
    main()
