"""SB3's own zip, plus the tables in play and the run's progress, written whole or not at all."""

import json
import zlib
from collections.abc import Callable
from pathlib import Path
from pickle import UnpicklingError
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from ..envs.core import UserError, mix
from ..envs.core.jit.compiling import fingerprint
from ..envs.core.storage.files import check_format, replacing
from .env_schedule import EnvSchedule
from .ppo.algorithm import FastMaskablePPO
from .runs import Progress

FORMAT_VERSION = 1
_NOTES, _TABLES = "freebooter.json", "tables-{}.bin"
# What zipfile, torch and our own reading raise for bytes that are not as they were written.
_DAMAGE = (
    BadZipFile,
    zlib.error,
    UnpicklingError,
    EOFError,
    LookupError,
    TypeError,
    ValueError,
    RuntimeError,
)


def _rules_digest(schedule: EnvSchedule) -> str:
    """Saved tables are raw records, which only the same layout and rules can go on with."""
    game = schedule.all[0].game
    seating = tuple((envs.config.model_dump_json(), envs.num_envs, envs.seat) for envs in schedule.all)
    return fingerprint(game.state, game.reset, game.step, seating).digest


def save_checkpoint(
    path: Path, model: FastMaskablePPO, schedule: EnvSchedule, seed: int, progress: Progress
) -> None:
    notes = {
        "format_version": FORMAT_VERSION,
        "seed": seed,
        "progress": progress.model_dump(),
        "rules": _rules_digest(schedule),
        "halls": [envs.notes() for envs in schedule.all],
    }
    with replacing(path) as draft:
        model.save(draft)
        with ZipFile(draft, "a", ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(_NOTES, json.dumps(notes))
            for place, envs in enumerate(schedule.all):
                archive.writestr(_TABLES.format(place), envs.learner.batch.states.tobytes())


def load_checkpoint(
    path: Path, model: FastMaskablePPO, schedule: EnvSchedule, seed: int, readmit: Callable[[int], None]
) -> Progress:
    """Put a new model and its schedule back where they were. If the rules were edited, new episodes start.

    `readmit` brings back a league's past self, given the steps at which it was frozen.
    """
    try:
        notes, tables = _read(path, seed, len(schedule.all))
        progress = Progress.model_validate(notes["progress"])
        # This reads only tensors, and none of the zip's pickled objects.
        model.set_parameters(str(path), device="cpu")
        for steps in progress.frozen:
            readmit(steps)
        if same_rules := notes["rules"] == _rules_digest(schedule):
            for envs, states, own in zip(schedule.all, tables, notes["halls"], strict=True):
                envs.resume(states, own)
    except UserError:
        raise
    except (*_DAMAGE, OSError) as error:
        raise UserError(
            f"{path} is damaged, or does not fit this run's game and network ({error})."
        ) from None
    model.num_timesteps = progress.steps
    if not same_rules:
        schedule.seed(mix(seed, progress.steps))
        for envs in schedule.all:
            envs.reset()
    return progress


def _read(path: Path, seed: int, count: int) -> tuple[dict[str, Any], list[bytes]]:
    with ZipFile(path) as archive:
        if archive.testzip():
            raise BadZipFile("a checksum is wrong")
        notes = {"format_version": 1, "seed": seed} | json.loads(archive.read(_NOTES))
        check_format(str(path), notes["format_version"], FORMAT_VERSION)
        if notes["seed"] != seed:
            raise UserError(f"{path} is from a run with seed {notes['seed']}, and this run's is {seed}.")
        return notes, [archive.read(_TABLES.format(place)) for place in range(count)]
