"""Offline datasets: an agent's episodes in Minari's format, with masks."""

import os
import re
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec

from ..agents.loader import agent_names, is_reference, split_sampling
from ..agents.sb3_files import PREFIX
from ..agents.seating import AgentLike, around, is_name, seated_outside
from ..envs.core import ConfigLike, Game, UserError, env_id, load_game
from ..envs.core.adapters.gym_env import GameEnv
from ..envs.core.adapters.learner import Learner
from ..envs.core.adapters.presentation import Presentation
from ..envs.core.agent import by_seat
from ..envs.core.chance import seed_range
from ..envs.core.engine.levels import MAX_LISTED, check_levels
from ..envs.core.errors import echo, require_extra, whole_number
from ..envs.core.registry import reference_to
from ..envs.core.seated import label
from ..envs.core.storage.files import check_writable, user_path
from .running.matches import TABLES
from .running.trajectories import Trajectory, play_trajectories
from .running.workers import Match, Progress, changes_itself
from .stats.intervals import Estimate, mean_of, rate_of
from .studies.evaluation import MAX_EPISODES

_ID = re.compile(r"([\w-]{2,100}/){0,8}[\w-]{1,100}-v(0|[1-9]\d{0,8})", re.ASCII)
_TAKEN = ("id", "seed", "options", "total_steps", "level")  # Keys of an episode's metadata.
_STEP_VALUES = 1 << 18  # In one step of a batch, so that large observations come in smaller batches.


@dataclass(frozen=True)
class Collection:
    """What `collect` returns: where the dataset is, and how its agent did.

    Attributes:
        dataset_id: The name that `minari.load_dataset` takes.
        path: The dataset's folder.
        game: The game's name.
        agent: The agent's name.
        seed: The first seed.
        episodes: The episodes in the dataset.
        steps: Their steps in all.
        score: The agent's mean score in them.
        success_rate: Its rate of success.
        illegal_actions: How many each agent chose, for those that chose any.
        cut_off: How many episodes the step limit ended.
    """

    dataset_id: str
    path: str
    game: str
    agent: str
    seed: int
    episodes: int
    steps: int
    score: Estimate
    success_rate: Estimate
    illegal_actions: dict[str, int]
    cut_off: int

    def as_dict(self) -> dict[str, Any]:
        """Convert the result to plain data.

        Returns:
            What `--json` prints.
        """
        return asdict(self)


def collect(
    game: str | Game,
    agent: AgentLike,
    dataset_id: str | None = None,
    *,
    episodes: int = 1000,
    seed: int = 0,
    config: ConfigLike = None,
    opponents: Any = None,
    seat: int = 0,
    levels: Any = None,
    observation: str = "flat",
    mask_in_observation: bool = False,
    grid_size: tuple[int, int] | None = None,
    progress: Progress | None = None,
) -> Collection:
    """Save an agent's episodes as a Minari dataset, with masks in `infos["action_mask"]`.

    It goes where Minari keeps datasets: in `MINARI_DATASETS_PATH`, or else in `~/.minari/datasets`. It is
    saved whole or not at all, and never in the place of another. This needs the `offline` extra.

    Args:
        game: A built-in game's name, `module:attr`, or a `Game` that is registered.
        agent: An agent, or a name that `load_agent` takes.
        dataset_id: Minari's name for the dataset. The default is `freebooter/GAME/AGENT-v0`.
        episodes: How many episodes to play.
        seed: The first episode's seed. The others count up from it. The default is far from `evaluate`'s.
        config: The rules: a preset's name, a TOML file, a dict of overrides or a config.
        opponents: An agent's name for the other seats, or a list with one for each. `None` is the house.
        seat: The seat that the agent plays.
        levels: The seeds that episodes draw their map from, such as `range(200)`.
        observation: `"flat"` or `"raw"`, as the envs take it.
        mask_in_observation: Whether the observations hold the mask too.
        grid_size: The rows and columns of a raw observation's `grid`, which takes most of the space.
        progress: Called with a stage's name, its episodes done, and its episodes in all.

    Returns:
        The dataset's id and size, and the agent's results in it.
    """
    require_extra("offline", "minari", "h5py")
    game = load_game(game)
    rules = game.configure(config, seat=seat)
    seeds = seed_range(seed, whole_number("episodes", episodes, 1, MAX_EPISODES))
    levels = check_levels(levels)
    if levels and len(levels) > MAX_LISTED:
        raise UserError(f"A dataset lists its env's levels, so levels may have {MAX_LISTED:,} seeds at most.")
    others = [_lasting_name(game, one) for one in by_seat(opponents, seat, rules.seats).values()]
    others = others if any(others) else None
    player = seated_outside(game, rules, agent, seat)
    dataset_id = _default_id(game, agent) if dataset_id is None else dataset_id
    folder = _free_folder(dataset_id)

    shown = Presentation(game, observation, mask_in_observation, grid_size)
    lineup = around(player, others, seat, rules.seats)
    match = Match(game, rules, lineup, seeds)
    in_order = any(one and changes_itself(match, place, one) for place, one in enumerate(match.agents()))
    tables = 1 if in_order else min(len(seeds), TABLES, max(_STEP_VALUES // spaces.flatdim(shown.space()), 1))
    learner = Learner(game, rules, tables, seat, others, levels=levels, presentation=shown)
    arguments = {
        "game": reference_to(game),
        "config": rules.model_dump(mode="json"),
        "seat": int(seat),
        "opponents": others,
        "levels": levels and list(levels),
        "observation": observation,
        "mask_in_observation": bool(mask_in_observation),
        "grid_size": shown.grid_shape and shown.grid_shape[1:],
    }
    scores, successes = np.zeros(len(seeds)), np.zeros(len(seeds), bool)
    illegal, steps, cut_off = Counter[str](), 0, 0
    with _new_dataset(dataset_id, folder, game, arguments, shown.space(), player.name) as storage:
        for first in range(0, len(seeds), tables):
            played = list(play_trajectories(learner, player, seeds[first : first + tables]))
            _add_episodes(storage, first, played)
            for place, one in enumerate(played, first):
                scores[place], successes[place] = one.outcome["score"], one.outcome["is_success"]
                steps, cut_off = steps + len(one.actions), cut_off + one.cut_off
                for seated, count in zip(lineup, one.illegal_by_seat, strict=False):
                    illegal[label(seated)] += count
            if progress:
                progress("Collecting", first + len(played), len(seeds))
    asked = dataset_id, str(folder), game.versioned_name, player.name, int(seed), len(seeds)
    return Collection(*asked, steps, mean_of(scores), rate_of(successes), dict(+illegal), cut_off)


def _lasting_name(game: Game, opponent: AgentLike) -> str | None:
    """An opponent as the dataset's env names it, so that it is found from any folder."""
    if opponent is None:
        return None
    if not is_name(opponent):
        raise UserError(
            f"A dataset names its env's opponents, and {label(opponent)} is an object. "
            "Give opponents as names, files or module:attr."
        )
    name = os.fspath(opponent)
    if (bare := split_sampling(opponent)[0]) != opponent:
        return _lasting_name(game, bare) + name[len(bare) :]
    if name.lower().startswith(PREFIX):
        return PREFIX + str(user_path(name[len(PREFIX) :]).absolute())
    known = isinstance(opponent, str) and (name.lower() in agent_names(game) or is_reference(name))
    return name if known or not user_path(name).exists() else str(user_path(name).absolute())


def _default_id(game: Game, agent: AgentLike) -> str:
    word = re.sub(r"[^a-z0-9_]+", "-", Path(label(agent)).name.lower()).strip("-")
    return f"freebooter/{game.versioned_name}/{word[:60] or 'agent'}-v0"


def _free_folder(dataset_id: object) -> Path:
    """Where Minari keeps the dataset with this id, which must not be there yet."""
    from minari.storage import get_dataset_path

    if not isinstance(dataset_id, str) or not _ID.fullmatch(dataset_id) or "data" in dataset_id.split("/"):
        raise UserError(
            "A dataset's id has letters, digits, - and _, and ends in a version, as in my-data/expert-v0. "
            "A part before a / has two characters or more, and none may be called data. "
            f"This is {echo(dataset_id)}."
        )
    folder = get_dataset_path(dataset_id).absolute()
    if os.path.lexists(folder):
        raise UserError(
            f"There is a dataset {dataset_id} already, in {folder}, and it is left as it is. "
            f"Choose another id, or run `minari delete {dataset_id}`."
        )
    for parent in folder.parents[: dataset_id.count("/")]:
        if (parent / "data").exists():
            raise UserError(f"The id {dataset_id} lies inside another dataset, {parent}. Choose another id.")
    check_writable(folder)
    return folder


@contextmanager
def _new_dataset(
    dataset_id: str, folder: Path, game: Game, arguments: dict[str, Any], space: Any, agent: str
) -> Iterator[Any]:
    """Yield the Minari storage of a hidden draft, which becomes `folder` once it is complete."""
    import minari
    from minari.dataset.minari_storage import MinariStorage
    from minari.namespace import create_namespace, list_local_namespaces
    from minari.storage import get_dataset_path

    entry_point = f"{GameEnv.__module__}:{GameEnv.__name__}"
    spec = EnvSpec(
        env_id(game.name, game.version),
        entry_point,
        order_enforce=False,
        disable_env_checker=True,
        kwargs=arguments,
    )
    draft = get_dataset_path() / f".{os.urandom(8).hex()}.freebooter.draft"
    draft.mkdir()
    try:
        actions = spaces.Discrete(len(game.actions))
        storage = MinariStorage.new(draft / "data", space, actions, spec, "hdf5", jpeg_encoding=False)
        storage.update_metadata(
            {
                "dataset_id": dataset_id,
                "minari_version": minari.__version__,
                "algorithm_name": agent,
                "description": f"Episodes of {agent} in {game.versioned_name}. Masks: infos['action_mask'].",
                "action_names": list(game.action_names),
                "observation_names": list(game.layout.names),
            }
        )
        yield storage
        _free_folder(dataset_id)  # Another process may have taken it meanwhile.
        if (namespace := dataset_id.rpartition("/")[0]) and namespace not in list_local_namespaces():
            create_namespace(namespace)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _add_episodes(storage: Any, first: int, played: Sequence[Trajectory]) -> None:
    """An outcome is its episode's metadata, since each key of `infos` costs as much as the observations."""
    storage.update_episodes(map(_buffer, played))
    outcomes = (
        {"level": one.level} | {"game." * (key in _TAKEN) + key: value for key, value in one.outcome.items()}
        for one in played
    )
    storage.update_episode_metadata(outcomes, range(first, first + len(played)))


def _buffer(played: Trajectory) -> Any:
    from minari.data_collector import EpisodeBuffer

    last = np.arange(len(played.actions)) == len(played.actions) - 1
    arrays: dict[str, Any] = {
        "observations": played.observations,
        "actions": played.actions,
        "rewards": played.rewards,
        "terminations": last & (not played.cut_off),
        "truncations": last & played.cut_off,
        "infos": {"action_mask": played.masks, "illegal_action": played.illegal},
    }
    return EpisodeBuffer(seed=played.seed, **arrays)
