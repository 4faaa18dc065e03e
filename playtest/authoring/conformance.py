"""Runs every check on a game, and gathers what they say."""

import inspect
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from dataclasses import asdict, dataclass
from typing import Any

from ...envs.core import ConfigLike, Game, UserError, load_game
from ...envs.core.seated import cause_of
from .checks import BASICS, CHECKS, Findings, Tables
from .playouts import Breach


@dataclass(frozen=True)
class Outcome:
    """What one check found.

    Attributes:
        name: One word, such as `secrets`.
        about: What holds if it passes, as a sentence.
        failures: What is wrong, each with what to do about it.
        notes: What is worth a look, though a sound game may do it.
    """

    name: str
    about: str
    failures: list[str]
    notes: list[str]


@dataclass(frozen=True)
class Conformance:
    """What `check` returns.

    Attributes:
        game: The game's name.
        outcomes: The checks that were made, in order.
        skipped: The names of those that were not, because they rest on one that failed.
    """

    game: str
    outcomes: list[Outcome]
    skipped: list[str]

    @property
    def failures(self) -> list[str]:
        """The failures of all the checks. A game passes if there are none."""
        return [failure for outcome in self.outcomes for failure in outcome.failures]

    @property
    def notes(self) -> list[str]:
        """The notes of all the checks."""
        return [note for outcome in self.outcomes for note in outcome.notes]

    def as_dict(self) -> dict[str, Any]:
        """The result as plain data.

        Returns:
            What `--json` prints.
        """
        return {"passed": not self.failures, **asdict(self)}


def check(game: str | Game, *, config: ConfigLike = None) -> Conformance:
    """Play a game in many ways, and report wherever it breaks the contract that the tools rely on.

    Args:
        game: A built-in game's name, a Python file, `module:attr`, or a `Game`.
        config: The only rules to check it under. By default, each preset, and the fewest and the most seats.

    Returns:
        Each check's failures and notes. Whatever a rule raises is one of the failures.

    Raises:
        UserError: If the game or its config cannot be loaded.
    """
    game = load_game(game)
    tables = tables_of(game) if config is None else {"the given rules": game.configure(config)}
    outcomes = []
    with redirect_stdout(sys.stderr):  # What a rule prints is no part of a result.
        for each in CHECKS:
            outcomes.append(run_check(each, game, tables))
            if outcomes[-1].failures and each in BASICS:
                break
    return Conformance(game.versioned_name, outcomes, [each.__name__ for each in CHECKS[len(outcomes) :]])


def tables_of(game: Game) -> Tables:
    """A config for each preset and later version, and for the fewest seats, two and the most."""
    later = [f"default-v{version}" for version in game.versions if version > game.version]
    tables = {f"--config {preset}": game.configure(preset) for preset in (*game.presets(), *later)}
    fewest, most = game.fewest_seats, game.most_seats
    for seats in sorted({fewest, min(max(2, fewest), most), most} - {one.seats for one in tables.values()}):
        with suppress(UserError):  # So many seats may need other settings too.
            tables[f"--set seats={seats}"] = game.configure({"seats": seats})
    return tables


def run_check(each: Callable[[Game, Tables], Findings], game: Game, tables: Tables) -> Outcome:
    """Make one check. Whatever it raises is a failure, since a game's own code may raise anything."""
    failures, notes = [], []
    try:
        for found in each(game, tables):
            (failures if isinstance(found, Breach) else notes).append(str(found))
    except Breach as breach:
        failures.append(str(breach))
    except Exception as error:
        failures.append(cause_of(error))
    return Outcome(each.__name__, inspect.getdoc(each) or "", failures, notes)
