"""SB3's own zip, plus the tables in play and the run's progress, written whole or not at all."""

import json
from collections.abc import Callable
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from ..envs.core import UserError, mix
from ..envs.core.compiling import fingerprint
from ..envs.core.files import replacing
from .halls import Halls
from .ppo import Learning
from .runs import Progress

_NOTES, _TABLES = "freebooter.json", "tables-{}.bin"


def _rules_digest(halls: Halls) -> str:
    """Saved tables are raw records, which only the same layout and rules can go on with."""
    game = halls.all[0].game
    seating = tuple((hall.config.model_dump_json(), hall.num_envs, hall.seat) for hall in halls.all)
    return fingerprint(game.state, game.reset, game.step, seating)


def save_checkpoint(path: Path, model: Learning, halls: Halls, progress: Progress) -> None:
    notes = {
        "progress": progress.model_dump(),
        "rules": _rules_digest(halls),
        "halls": [hall.notes() for hall in halls.all],
    }
    with replacing(path) as draft:
        model.save(draft)
        with ZipFile(draft, "a", ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(_NOTES, json.dumps(notes))
            for place, hall in enumerate(halls.all):
                archive.writestr(_TABLES.format(place), hall.learner.batch.states.tobytes())


def load_checkpoint(
    path: Path, model: Learning, halls: Halls, seed: int, readmit: Callable[[int], None]
) -> Progress:
    """Put a new model and its halls back where they were. If the rules were edited, new episodes start.

    `readmit` brings back a league's past self, given the steps at which it was frozen.
    """
    try:
        with ZipFile(path) as archive:
            if archive.testzip():
                raise BadZipFile("a checksum is wrong")
            notes = json.loads(archive.read(_NOTES))
            tables = [archive.read(_TABLES.format(place)) for place in range(len(halls.all))]
        progress = Progress.model_validate(notes["progress"])
        # This reads only tensors, and none of the zip's pickled objects.
        model.set_parameters(str(path), device="cpu")
    except (BadZipFile, KeyError, ValueError, RuntimeError) as error:
        raise UserError(
            f"{path} is damaged, or does not fit this run's game and network ({error})."
        ) from None
    model.num_timesteps = progress.steps
    for steps in progress.frozen:
        readmit(steps)
    if notes["rules"] == _rules_digest(halls):
        for hall, states, own in zip(halls.all, tables, notes["halls"], strict=True):
            hall.resume(states, own)
    else:
        halls.seed(mix(seed, progress.steps))
        for hall in halls.all:
            hall.reset()
    return progress
