"""What happens in Backstory's worlds, and how its bots fare.

python benchmarks/backstory_worlds.py [--config PRESET] [--worlds N] [--seed N] [--set KEY=VALUE ...]
"""

import argparse
from collections.abc import Iterator

import numpy as np
from figures import print_table

from freebooter.agents.backstory import DIPLOMAT
from freebooter.envs.backstory import GAME, BackstoryConfig
from freebooter.envs.backstory.happenings import DEED_KINDS, Happening, Why
from freebooter.envs.backstory.history.simulation import histories
from freebooter.playtest.stats.intervals import mean_of, rate_of

ENDINGS = (Why.TRUCE, Why.RETREAT, Why.COLLAPSE, Why.EXHAUSTION)

Row = tuple[str, str]


def house_rows(config: BackstoryConfig, seeds: np.ndarray) -> Iterator[Row]:
    counts, goodwill, peace, wins, endings = [], [], [], [], []
    for state, events in histories(seeds.tolist(), config):
        kinds, won = events["kind"], state.episode.successes[: config.seats]
        counts.append(np.bincount(kinds, minlength=len(Happening)))
        goodwill.append(events["amount"][kinds < DEED_KINDS].sum())
        peace.append(1 - state.tally.turns_at_war / (state.episode.clock + 1))
        wins.append(won / max(won.sum(), 1))
        endings += events["detail"][kinds == Happening.WAR_ENDED].tolist()
    count = np.array(counts)
    yield "worlds with a war", rate_of(count[:, Happening.WAR_STARTED] > 0).text(".1%")
    yield "wars in a world", mean_of(count[:, Happening.WAR_STARTED]).text(".2f")
    yield "sum of a world's relationship changes", mean_of(np.array(goodwill)).text("+.1f")
    yield "worlds in which that sum is negative", rate_of(np.array(goodwill) < 0).text(".1%")
    yield "turns of peace", mean_of(np.array(peace)).text(".1%")
    for how in ENDINGS:
        yield f"ended wars that end in {Why.name_of(how)}", rate_of(np.array(endings) == how).text(".1%")
    yield "worlds with pirates", rate_of(count[:, Happening.PIRATES_ROSE] > 0).text(".1%")
    yield "worlds with treasure", rate_of(count[:, Happening.TREASURE_BURIED] > 0).text(".1%")
    worlds_with = (count > 0).sum(axis=0)
    rarest = f"`{Happening.name_of(int(worlds_with.argmin()))}`, in {worlds_with.min()} worlds"
    yield (
        "kinds of event that occur",
        f"{(worlds_with > 0).sum()} of {len(Happening)}; the rarest is {rarest}",
    )
    yield "each seat's share of wins", ", ".join(f"{share:.1%}" for share in np.mean(wins, axis=0))


def diplomat_rows(config: BackstoryConfig, seeds: np.ndarray) -> Iterator[Row]:
    """The `diplomat` is the house with another temperament."""
    config = GAME.configure(config.model_dump() | {"house": DIPLOMAT._asdict()})
    worlds = [events for _, events in histories(seeds.tolist(), config)]
    wars = np.array([(events["kind"] == Happening.WAR_STARTED).any() for events in worlds])
    goodwill = np.array([events["amount"][events["kind"] < DEED_KINDS].sum() for events in worlds])
    yield "all `diplomat`: worlds with a war", rate_of(wars).text(".1%")
    yield "all `diplomat`: sum of relationship changes", mean_of(goodwill).text("+.1f")
    yield "all `diplomat`: worlds in which that sum is negative", rate_of(goodwill < 0).text(".1%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--config", metavar="PRESET|FILE")
    parser.add_argument("--worlds", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1_000_000)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    arguments = parser.parse_args()
    config = GAME.configure(arguments.config, arguments.set)
    seeds = arguments.seed + np.arange(arguments.worlds)
    print(f"{len(seeds):,} worlds from seed {seeds[0]}, with 95% intervals\n")
    print_table(("measure", "value"), (*house_rows(config, seeds), *diplomat_rows(config, seeds)))


if __name__ == "__main__":
    main()
