"""Checkpoints: SB3's own zip, plus the episodes in play and the run's progress."""

import io
import json
import zlib
from collections.abc import Callable
from pathlib import Path
from pickle import UnpicklingError
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import numpy as np

from ..envs.core import UserError, mix
from ..envs.core.storage.files import check_format, replacing
from .env_schedule import EnvSchedule
from .magnet import Magnet
from .ppo.algorithm import FastMaskablePPO
from .ppo.stock import StockMaskablePPO
from .runs import Progress

FORMAT_VERSION = 1
Model = FastMaskablePPO | StockMaskablePPO
_METADATA, _TABLES, _WRAPPERS = "freebooter.json", "tables-{}.bin", "wrappers.npz"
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


def save_checkpoint(
    path: Path, model: Model, schedule: EnvSchedule, seed: int, progress: Progress, magnet: Magnet
) -> None:
    """Write all that a run needs to resume. The file is written whole or not at all."""
    metadata = {
        "format_version": FORMAT_VERSION,
        "seed": seed,
        "progress": progress.model_dump(),
        "rules": schedule.rules_digest,
        "curricula": schedule.curricula(),
        "halls": [envs.episode_metadata() for envs in schedule.all],  # The name that format 1 gives the envs.
    }
    with replacing(path) as draft:
        model.save(draft)
        with ZipFile(draft, "a", ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(_METADATA, json.dumps(metadata))
            if arrays := model.wrapper_arrays() | magnet.arrays():
                np.savez(file := io.BytesIO(), allow_pickle=False, **arrays)
                archive.writestr(_WRAPPERS, file.getvalue())
            for place, envs in enumerate(schedule.all):
                archive.writestr(_TABLES.format(place), envs.learner.batch.states.tobytes())


def load_checkpoint(
    path: Path,
    model: Model,
    schedule: EnvSchedule,
    seed: int,
    add_past_self: Callable[[int], None],
    magnet: Magnet,
) -> Progress:
    """Put a new model and its envs back where a checkpoint left them, and return the run's progress.

    If the rules were edited since, new episodes start. `add_past_self` is called for each policy in the
    league, with the steps at which it was frozen.
    """
    try:
        metadata, tables, arrays = _read(path, seed, len(schedule.all))
        progress = Progress.model_validate(metadata["progress"])
        # This reads only tensors, and none of the zip's pickled objects.
        model.set_parameters(str(path), device="cpu")
        for steps in progress.frozen:
            add_past_self(steps)
        if "curricula" in metadata:
            schedule.restore_curricula(metadata["curricula"])
        if same_rules := metadata["rules"] == schedule.rules_digest:
            for envs, states, own in zip(schedule.all, tables, metadata["halls"], strict=True):
                envs.restore_episodes(states, own)
        model.restore_wrappers(arrays)
        magnet.restore(arrays)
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
            model.reset_envs(envs)
    return progress


def _read(path: Path, seed: int, count: int) -> tuple[dict[str, Any], list[bytes], Any]:
    with ZipFile(path) as archive:
        if archive.testzip():
            raise BadZipFile("a checksum is wrong")
        metadata = json.loads(archive.read(_METADATA))
        check_format(str(path), metadata["format_version"], FORMAT_VERSION)
        if metadata["seed"] != seed:
            raise UserError(f"{path} is from a run with seed {metadata['seed']}, and this run's is {seed}.")
        arrays = np.load(io.BytesIO(archive.read(_WRAPPERS))) if _WRAPPERS in archive.namelist() else {}
        return metadata, [archive.read(_TABLES.format(place)) for place in range(count)], arrays
