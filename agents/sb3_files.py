"""Opens the files that Stable-Baselines3 saves. They hold pickles, so only a user who asks gets here."""

import json
import os
import pickle
import random
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from ..envs.core import UserError
from ..envs.core.errors import require_extra
from ..envs.core.storage.files import MEGABYTE, check_file

PREFIX = "sb3:"
BEST_MODEL, LAST_MODEL = "best.zip", "last.zip"  # In the folder of a run that has no policy files.
_MAX_BYTES = 4096 * MEGABYTE
# An algorithm, by the module of its policy. A2C and TRPO share PPO's, and act as it does.
_ALGORITHMS = {"maskable": "MaskablePPO", "recurrent": "RecurrentPPO", "qrdqn": "QRDQN", "dqn": "DQN"}


def model_files(name: str) -> tuple[Path, Path | None]:
    """The files in `sb3:MODEL` or `sb3:MODEL+STATISTICS`. A run's folder stands for its best model."""
    first, second = re.fullmatch(r"(.*?)(?:(?<=\.zip)\+(.+))?", name[len(PREFIX) :], re.DOTALL).groups()  # pyright: ignore
    path = Path(first).expanduser()
    if (path / BEST_MODEL).is_file():
        path /= BEST_MODEL
    path = path if path.is_file() or path.suffix == ".zip" else path.parent / f"{path.name}.zip"
    return path, Path(second).expanduser() if second else None


def statistics_file(model: Path) -> Path:
    """Where a run keeps the `VecNormalize` of one of its models."""
    return model.with_name(f"{model.stem}_vecnormalize.pkl")


def load_model(name: str) -> tuple[Any, Path | None]:
    """The model that an `sb3:` name stands for, and the file of its `VecNormalize`."""
    require_extra("train", "stable-baselines3", "sb3-contrib")
    import sb3_contrib
    import stable_baselines3

    path, statistics = model_files(name)
    check_file(path, _MAX_BYTES)
    try:
        with ZipFile(path) as archive:
            saved = json.loads(archive.read("data"))
        home = saved["policy_class"]["__module__"]
    except (BadZipFile, LookupError, ValueError, TypeError) as error:
        raise UserError(f"{path} is damaged, or is no SB3 model ({error}).") from None
    home += str(saved.get("rollout_buffer_class", ""))  # A user's own policy class tells nothing.
    home += "maskable" * home.startswith("freebooter.train.")
    home += "recurrent" * ("_last_lstm_states" in saved) + "dqn" * ("exploration_rate" in saved)
    found = next((algorithm for word, algorithm in _ALGORITHMS.items() if word in home), "PPO")
    algorithm = getattr(sb3_contrib, found, None) or getattr(stable_baselines3, found)
    with _global_rngs_kept():
        model = algorithm.load(path, device="cpu", custom_objects=_unused(found))
    return model, statistics or _statistics_beside(path)


def _unused(algorithm: str) -> dict[str, Any]:
    """Stand-ins for what only training needs, and which may be large or no longer importable."""
    small = {"buffer_size": 1} if "DQN" in algorithm else {"n_steps": 2}
    return small | {"lr_schedule": lambda _: 0.0, "learning_rate": 0.0, "clip_range": 0.0}


def _statistics_beside(model: Path) -> Path | None:
    """The model's `VecNormalize` file, under a name that SB3's checkpoints, zoo or docs give it."""
    checkpoint = re.sub(r"_(\d+_steps)$", r"_vecnormalize_\1", model.stem)
    own = [f"{checkpoint}.pkl", statistics_file(model).name, f"{model.stem}/vecnormalize.pkl"]
    # A file with no model's name in it could be another model's.
    shared = ["vecnormalize.pkl", "vec_normalize.pkl"] if len(list(model.parent.glob("*.zip"))) == 1 else []
    return next(filter(Path.is_file, (model.parent / name for name in (*own, *shared))), None)


def load_statistics(path: str | os.PathLike[str]) -> Any:
    """A saved `VecNormalize`, without an env."""
    path = Path(path).expanduser()
    check_file(path, _MAX_BYTES)
    try:
        return pickle.loads(path.read_bytes())
    except (pickle.UnpicklingError, EOFError) as error:
        raise UserError(f"{path} is damaged, or is no saved VecNormalize ({error}).") from None


@contextmanager
def _global_rngs_kept() -> Iterator[None]:
    """Restore the global generators, which loading a model seeds and the caller's training may be using."""
    import torch

    before = random.getstate(), np.random.get_state()
    try:
        with torch.random.fork_rng([]):
            yield
    finally:
        random.setstate(before[0])
        np.random.set_state(before[1])
