"""SB3's own zip, plus the tables in play and the run's progress, written whole or not at all."""

import json
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from ..envs.core import UserError, mix
from ..envs.core.compiling import fingerprint
from ..envs.core.files import replacing
from .ppo import Learning
from .runs import Progress
from .vec_env import GameVecEnv

_NOTES, _TABLES = "freebooter.json", "tables.bin"


def _rules_digest(envs: GameVecEnv) -> str:
    """Saved tables are raw records, which only the same layout and rules can go on with."""
    game = envs.game
    config = envs.config.model_dump_json()
    return fingerprint(game.state, game.reset, game.step, config, envs.num_envs, envs.seat)


def save_checkpoint(path: Path, model: Learning, envs: GameVecEnv, progress: Progress) -> None:
    notes = {
        "progress": progress.model_dump(),
        "rules": _rules_digest(envs),
        "returns": envs.returns.tolist(),
        "lengths": envs.lengths.tolist(),
    }
    with replacing(path) as draft:
        model.save(draft)
        with ZipFile(draft, "a", ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(_NOTES, json.dumps(notes))
            archive.writestr(_TABLES, envs.learner.batch.states.tobytes())


def load_checkpoint(path: Path, model: Learning, envs: GameVecEnv, seed: int) -> Progress:
    """Put a new model and its envs back where they were. If the rules were edited, new episodes start."""
    try:
        with ZipFile(path) as archive:
            if archive.testzip():
                raise BadZipFile("a checksum is wrong")
            notes, tables = json.loads(archive.read(_NOTES)), archive.read(_TABLES)
        progress = Progress.model_validate(notes["progress"])
        # This reads only tensors, and none of the zip's pickled objects.
        model.set_parameters(str(path), device="cpu")
    except (BadZipFile, KeyError, ValueError, RuntimeError) as error:
        raise UserError(
            f"{path} is damaged, or does not fit this run's game and network ({error})."
        ) from None
    model.num_timesteps = progress.steps
    if notes["rules"] == _rules_digest(envs):
        model._last_obs = envs.resume(tables)
        envs.returns[:], envs.lengths[:] = notes["returns"], notes["lengths"]
        model._last_episode_starts = envs.lengths == 0
    else:
        envs.seed(mix(seed, progress.steps))
    return progress
