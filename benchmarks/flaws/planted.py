"""Plants flaws, and counts how many a playtest names, and how often it raises one on sound rules.

python -m benchmarks.flaws.planted [planted] [sound] [GAME ...]

Results are kept in reports/flaws/ as they come, so a run goes on where the last stopped, and several may
share the work by game. Delete that folder to begin again. exploits.py has the flaws that need a learner.
"""

import json
import sys
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.figures import UNSEEN, print_table
from benchmarks.flaws import variants
from examples import kuhn, leduc, pearls, pig
from freebooter.envs.core import Game
from freebooter.envs.core.storage.files import write_text
from freebooter.playtest import playtest

KEPT = Path("reports", "flaws")
SEEDS, SEED_GAP = 10, 100_000
SOUND: dict[str, str | Game] = {
    **{name: name for name in ("sailing", "sectors", "backstory", "voyage")},
    **{example.GAME.name: example.GAME for example in (pearls, pig, kuhn, leduc)},
    "pig-with-house": variants.PIG,  # With a random house, a playtest leaves much unjudged.
}
# Episodes for each agent, on planted flaws and on sound rules. The examples play their default.
EPISODES = {"sailing": (1000, 1000), "sectors": (300, 100), "backstory": (200, 100), "voyage": (200, 20)}


@dataclass(frozen=True)
class Flaw:
    """A planted flaw, and the finding that names it. One about the whole game has no `subject`."""

    home: str  # The game that it is planted in.
    what: str
    kind: str
    subject: str | None
    config: Mapping[str, Any] = field(default_factory=dict)
    variant: Game | None = None


RICH_FIGHTS = {
    "combat.raider.salvage": "+4000 credits, +2 fuel, +8 munitions",
    "combat.warship.salvage": "+6000 credits, +8 munitions",
    "run.target": 35_000,
}
RICH_WRECK = {
    "boons.derelict": {"weight": 4, "choices": ["leave her be: nothing", "strip her: +9000 credits"]}
}
RICH_CONVOY = {"boons.convoy": {"weight": 4, "choices": ["wave: nothing", "escort them: +9000 credits"]}}
BLUNT_BEAM = {"weapons.beam": {"hull": 0, "shield": 0}}
FLAWS = [
    Flaw("sailing", "A race of 4 rounds", "unwinnable", None, {"race.round_limit": 4}),
    Flaw("sailing", "No CP is regained", "unwinnable", None, {"crew.points_per_round": 0}),
    Flaw("sectors", "A target of 40,000", "unwinnable", None, {"run.target": 40_000}),
    Flaw("sectors", "A target of 300", "trivial", None, {"run.target": 300}),
    Flaw(
        "sectors",
        "Stations pay more than they ask",
        "gain_loop",
        "buy_spice sell_spice",
        {},
        variants.GENEROUS_SECTORS,
    ),
    Flaw("sectors", "A derelict holds 9,000 credits", "overpowered", "boons.derelict", RICH_WRECK),
    Flaw("sectors", "Only fights pay enough", "dominant_strategy", "hunter", RICH_FIGHTS),
    Flaw("sectors", "The drive is free", "dominant_action", "upgrade_drive", {"upgrades.drive.price": 0}),
    Flaw("sectors", "The beam does no harm", "dead_action", "beam_*", BLUNT_BEAM),
    Flaw(
        "sectors",
        "The salvage rig adds nothing",
        "no_benefit",
        "upgrade_salvage_rig",
        {"boons.salvage_rig": 0},
    ),
    Flaw(
        "backstory",
        "One faction starts with 400 more",
        "seat_advantage",
        "seat 0",
        {"economy.head_start": 400},
    ),
    Flaw("voyage", "A convoy pays 9,000 credits", "overpowered", "boons.convoy", RICH_CONVOY),
    Flaw(
        "voyage",
        "Shield levels add nothing",
        "no_benefit",
        "upgrade_shield",
        {"ship.absorption_per_level": 0},
    ),
    Flaw("pearls", "A target of 3", "trivial", None, {"target": 3}),
    Flaw("pearls", "The lamp is free", "dominant_action", "buy_lamp", {"lamp_price": 0}),
    Flaw("pearls", "The lamp costs 20", "dead_action", "buy_lamp", {"lamp_price": 20}),
    Flaw(
        "pearls",
        "Oysters sell for more than they cost",
        "gain_loop",
        "buy_oyster shuck sell_pearl",
        {"oyster_pay": 5},
        variants.REEF,
    ),
    Flaw("pearls", "A net adds 25 pearls a dive", "overpowered", "buy_net", {"net_bonus": 25}, variants.REEF),
    Flaw("pearls", "A net adds nothing", "no_benefit", "buy_net", {"net_bonus": 0}, variants.REEF),
    Flaw(
        "pearls",
        "The beds run dry after 2 days",
        "stalemate",
        None,
        {"rich_days": 2, "target": 20},
        variants.REEF,
    ),
    Flaw("pig", "A goal of 10", "seat_advantage", "seat 0", {"goal": 10}, variants.PIG),
    Flaw("pig", "A goal of 2", "no_skill", None, {"goal": 2}, variants.PIG),
    Flaw("kuhn", "The first seat never gets the jack", "seat_advantage", "seat 0", {}, variants.STACKED_KUHN),
    Flaw("leduc", "The house folds to any raise", "trivial", None, {}, variants.TIMID_LEDUC),
]


@dataclass(frozen=True)
class Run:
    """One playtest of the benchmark."""

    name: str
    home: str
    seed: int
    flaw: Flaw | None = None

    @property
    def path(self) -> Path:
        return KEPT / f"{self.name}.json"

    def play(self) -> None:
        """Playtest, and keep the flaws that were raised."""
        game = (self.flaw and self.flaw.variant) or SOUND[self.home]
        episodes = EPISODES.get(self.home, (None, None))[0 if self.flaw else 1]
        options = {"episodes": episodes, "seed": self.seed, "replays": False, "drama": False}
        started = time.process_time()
        report = playtest(game, config=self.flaw.config if self.flaw else None, **options)
        found = [(one.kind, one.subject, one.text) for one in report.findings if one.is_flaw]
        write_text(self.path, json.dumps({"flaws": found, "seconds": time.process_time() - started}))
        print(self.name, [one[:2] for one in found], file=sys.stderr, flush=True)

    def raised(self) -> list[tuple[str, str]]:
        """The kind and the subject of each flaw in the kept result."""
        return [(kind, subject) for kind, subject, _ in json.loads(self.path.read_text())["flaws"]]


def runs(parts: set[str]) -> Iterator[Run]:
    for number, flaw in enumerate(FLAWS if "planted" in parts else []):
        yield Run(f"planted-{number:02}", flaw.home, UNSEEN + number * SEED_GAP, flaw)
    for number in range(SEEDS if "sound" in parts else 0):
        yield from (Run(f"sound-{home}-{number}", home, UNSEEN + number * SEED_GAP) for home in SOUND)


def summarise() -> None:
    """Print the tables of all the results that are kept."""
    done, rows = [run for run in runs({"planted", "sound"}) if run.path.exists()], []
    for run in done:
        if flaw := run.flaw:
            named = [one for one in run.raised() if one[0] == flaw.kind and flaw.subject in (None, one[1])]
            finding = f"`{flaw.kind}`" + (f": `{flaw.subject}`" if flaw.subject else "")
            rows.append(
                (flaw.home, flaw.what, finding, "yes" if named else "no", len(run.raised()) - len(named))
            )
    print_table(("game", "planted flaw", "the right finding", "named", "other flaws"), rows)
    print(f"{sum(row[3] == 'yes' for row in rows)} of {len(rows)} planted flaws were named.\n")
    rows = []
    for home in SOUND:
        own = [run.raised() for run in done if run.home == home and not run.flaw]
        alarms = sorted({f"`{kind}`: `{subject}`" for raised in own for kind, subject in raised})
        rows.append((home, len(own), sum(map(bool, own)), ", ".join(alarms)))
    print_table(("sound rules", "playtests", "with a flaw", "which"), rows)


def main(words: list[str]) -> None:
    if unknown := set(words) - {"planted", "sound", *SOUND}:
        sys.exit(f"Unknown: {', '.join(sorted(unknown))}. Choose from planted, sound, {', '.join(SOUND)}.")
    for run in runs({"planted", "sound"} & set(words) or {"planted", "sound"}):
        if run.home in (SOUND.keys() & words or SOUND) and not run.path.exists():
            run.play()
    summarise()


if __name__ == "__main__":
    main(sys.argv[1:])
