"""Saves a policy for a game engine, as an ONNX graph or as source code."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

from ...envs.core import ConfigLike, Game, UserError, game_names, load_game
from ...envs.core.config.versions import split_version
from ...envs.core.errors import echo, unknown
from ...envs.core.seated import Seated
from ...envs.core.storage.files import (
    PathLike,
    check_output,
    check_side_file,
    replacing,
    user_path,
    write_text,
)
from ...envs.core.storage.game_files import file_reference
from ...envs.core.storage.signatures import is_signed, signed
from .. import sb3_files
from ..champions import load_champion
from ..loader import is_reference, policy_file, split_sampling, with_sampling
from ..sb3 import SB3Agent, from_sb3
from .formats.fitting import fitted
from .formats.languages import LANGUAGES, stem_of
from .formats.lapses import unfitted
from .formats.onnx_graph import input_names, is_export, sb3_to_onnx, to_onnx
from .formats.sb3_models import as_policy, check_exportable
from .formats.source import to_source
from .formats.vectors import vectors_text
from .policy import Policy
from .skill import DIFFICULTIES

ONNX = "onnx"
_FILE_ENDINGS = {".onnx", ".c", ".js", *(language.suffix for language in LANGUAGES.values())}


@dataclass(frozen=True)
class Export:
    """The files that `export` wrote.

    Attributes:
        files: Each format's file, by the format's name.
        vectors: The file of test vectors, if any source was written.
        inputs: The inputs of the ONNX graph, if one was written.
        samples: Whether the policy samples, and so needs a random number for each decision.
        temperature: That of the source's lapses. It is `None` if they are random, or with no source.
    """

    files: dict[str, Path]
    vectors: Path | None
    inputs: list[str]
    samples: bool
    temperature: float | None = None

    def as_dict(self) -> dict[str, Any]:
        """The result as JSON-ready data.

        Returns:
            The attributes by name, and as `file` the path of the graph, if there is one.
        """
        files = {kind: str(path) for kind, path in self.files.items()}
        vectors = self.vectors and str(self.vectors)
        return vars(self) | {"files": files, "vectors": vectors, "file": files.get(ONNX)}


def export(
    policy: Any,
    to: str | Sequence[str] = ONNX,
    *,
    game: str | Game | None = None,
    out: PathLike | None = None,
    name: str | None = None,
    config: ConfigLike = None,
    temperature: float | None = None,
) -> Export:
    """Save a policy for a game engine: as source files with no dependency, as an ONNX graph, or as both.

    Args:
        policy: Whatever `export_onnx` takes. Source holds an SB3 model only if it is a plain multilayer
            perceptron with no `VecNormalize`.
        to: Any of `c`, `csharp`, `gdscript`, `js` and `onnx`, as a list or with commas.
        game: The game that it plays, which is needed only for a game of your own.
        out: The folder for the files, or for `onnx` alone the file. By default they go beside the policy, as
            `POLICY-export` or `POLICY.onnx`.
        name: What the files in the folder, and the identifiers in them, are named after. By default the game.
        config: The rules under which the policy plays for its test vectors, and to fit its levels.
        temperature: At lower skills, source has lapses in which it samples from the policy at this
            temperature. By default it and the levels' skills are fitted, so that they score as in Python.

    Returns:
        The files that were written. Source comes with a file of test vectors.

    Raises:
        UserError: If the policy cannot be exported, or a file that `out` does not name would be replaced and
            is not an unchanged export. Nothing is written then.
    """
    formats = _formats(to)
    if formats == [ONNX]:
        for option, value in {"name": name, "config": config, "temperature": temperature}.items():
            if value is not None:
                raise UserError(f"--{option} is for source files, and has no effect on an ONNX graph.")
        path = _beside(policy, ".onnx") if out is None else user_path(out)
        if path.suffix.lower() != ".onnx":
            raise UserError(f"For ONNX alone, --out takes a file that ends in .onnx, not {out}.")
        check_side_file(path, out is not None or is_export(path), "export")
        inputs = input_names(export_onnx(policy, path, game))
        return Export({ONNX: path}, None, inputs, "random" in inputs)
    folder = _beside(policy, "-export") if out is None else user_path(out)
    if folder.suffix.lower() in _FILE_ENDINGS and not folder.is_dir():
        raise UserError(
            f"With source, --out takes a folder, not the file {out}. --name names the files in it."
        )
    if temperature is not None and not (isinstance(temperature, Real) and float(temperature) >= 1):
        raise UserError(f"The temperature is a number from 1 to inf, not {echo(temperature)}.")
    agent = _trained(policy, game)
    agent = as_policy(agent) if isinstance(agent, SB3Agent) else agent
    stem = stem_of(agent.game.name if name is None else name)
    return _export_folder(agent, formats, folder, stem, config, temperature)


def _export_folder(
    policy: Policy, formats: list[str], folder: Path, stem: str, config: ConfigLike, temperature: float | None
) -> Export:
    """Write source and its vectors, once every file is known to be free and every text is made."""
    files = {
        kind: folder / (f"{stem}_policy.onnx" if kind == ONNX else LANGUAGES[kind].file_name(stem))
        for kind in formats
    }
    vectors = folder / f"{stem}_vectors.txt"
    for path in (*files.values(), vectors):
        is_ours = is_export(path) if path.suffix == ".onnx" else is_signed(path, "export")
        check_side_file(path, is_ours, "export")
    lapses = fitted(policy, config) if temperature is None else unfitted(policy.game, float(temperature))
    temperature = lapses.temperature
    texts = {vectors: signed(vectors_text(policy, temperature, config=config), "export")}
    for kind in files.keys() - {ONNX}:
        source = to_source(policy, LANGUAGES[kind], stem, lapses)
        texts[files[kind]] = signed(source, "export", LANGUAGES[kind].comment)
    inputs = input_names(export_onnx(policy, files[ONNX])) if ONNX in files else []
    for path, text in texts.items():
        write_text(path, text)
    return Export(
        files, vectors, inputs, policy.card.samples, None if math.isinf(temperature) else temperature
    )


def _formats(to: str | Sequence[str]) -> list[str]:
    """The formats that `to` names, each once."""
    known, given = [*LANGUAGES, ONNX], to if isinstance(to, list | tuple) else [to]
    formats = [word.strip().lower() for part in given for word in str(part).split(",") if word.strip()]
    for word in formats or [""]:
        if word not in known:
            raise unknown("format", word, known)
    return list(dict.fromkeys(formats))


def _beside(policy: Any, ending: str) -> Path:
    """The default place of an export: the policy's own, or its game's name, with `ending` for its suffix."""
    policy = split_sampling(policy)[0]
    if not isinstance(policy, str | os.PathLike):
        raise UserError("This policy has no file for its export to go beside. Give out.")
    if _names_a_model(policy):
        given = sb3_files.model_files(str(policy))[0]
    elif _names_own_game(policy):
        return Path(load_game(str(policy)).name + ending)
    else:
        given = user_path(policy)
    return given / f"best{ending}" if given.is_dir() else given.parent / f"{given.stem}{ending}"


def _names_a_model(policy: Any) -> bool:
    return isinstance(policy, str) and policy.lower().startswith(sb3_files.PREFIX)


def _names_own_game(policy: Any) -> bool:
    """Whether it is a game's Python file or its `module:attr`."""
    return isinstance(policy, str) and bool(file_reference(split_version(policy)[0]) or is_reference(policy))


def _loaded(policy: Any, game: Game | None) -> Any:
    """The agent that a name or a path stands for."""
    word = policy.lower() if isinstance(policy, str) and not Path(policy).exists() else ""
    if _names_a_model(policy):
        model, statistics = sb3_files.load_model(policy)
        return from_sb3(model, game, normalize=statistics)
    bare = split_version(word)[0]
    if game and (word == "champion" or bare == game.name):  # A user's game may have a built-in one's name.
        return load_champion(game)
    if bare in game_names() or _names_own_game(policy):
        return load_champion(load_game(policy))
    if word == "champion":
        raise UserError(f"To export a champion, give its game: {', '.join(game_names())}, or your own.")
    if word in DIFFICULTIES or word.startswith("champion:"):
        raise UserError(
            f"Export champion and not {policy}. A graph plays at full skill, and source is given one."
        )
    if isinstance(policy, str | os.PathLike):
        return Policy.load(policy_file(user_path(policy)), game)
    return from_sb3(policy, game) if hasattr(policy, "predict") else policy


def _trained(policy: Any, game: str | Game | None) -> Policy | SB3Agent:
    """The policy or the SB3 model that is asked for. What no format can hold is refused."""
    game = None if game is None else load_game(game)
    policy, samples = split_sampling(policy)
    agent = _loaded(policy, game)
    agent = agent if samples is None else with_sampling(policy, agent, samples)
    agent = agent.player if isinstance(agent, Seated) else agent
    if not isinstance(agent, Policy | SB3Agent):
        raise UserError(f"Only a trained policy can be exported, not a {type(agent).__name__}.")
    if game and game.name != agent.game.name:
        raise UserError(f"This is a policy for {agent.game.name}, not for {game.name}.")
    if isinstance(agent, SB3Agent):
        check_exportable(agent)
        if hasattr(agent.policy, "actors") and not agent.statistics:  # A checkpoint of our own learner.
            return as_policy(agent)
    return agent


def export_onnx(policy: Any, out: str | os.PathLike[str], game: str | Game | None = None) -> Path:
    """Save a policy as an ONNX model, for a game engine. The mask is applied inside the graph.

    Args:
        policy: A policy, a policy file, a run folder for its best policy, or for a game's champion what
            `load_game` takes. Or an SB3 model: itself, `sb3:model.zip`, or what `from_sb3` gave. Its
            `VecNormalize` becomes part of the graph, and if it knows no masks, the graph plays its best legal
            action. A name may end in `@sample` or `@greedy`, as in `load_agent`.
        out: The file to write.
        game: The game that it plays, which is needed only for a game of your own.

    Returns:
        The path of the file. Its inputs are `obs` and `action_mask`, and its outputs `action` and `logits`.
        If the policy samples, the input `random` takes a fresh number from 0 to 1 for each row.

    Raises:
        UserError: If it is no trained network, or needs memory or a grid.
    """
    check_output(out)
    agent = _trained(policy, game)
    model, path = to_onnx(agent) if isinstance(agent, Policy) else sb3_to_onnx(agent), user_path(out)
    with replacing(path) as draft:
        draft.write_bytes(model.SerializeToString())
    return path
