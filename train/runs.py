"""Run folders: what a run was asked to do, and how far it has come."""

from dataclasses import astuple
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from ..agents.loader import BEST_POLICY, LAST_POLICY
from ..agents.sb3_files import BEST_MODEL, LAST_MODEL, PREFIX
from ..envs.core import UserError
from ..envs.core.engine.levels import Levels, check_levels
from ..envs.core.storage.files import check_writable, user_path
from ..envs.core.storage.stored import read_stored, write_stored
from ..playtest.running.level_sets import levels_text, parse_levels
from ..playtest.stats.intervals import Estimate
from ..playtest.studies.evaluation import Generalisation

FORMAT_VERSION = 1
DEFAULT_HOME = Path("runs")
_PACKAGES = ("freebooter", "gymnasium", "numba", "numpy", "sb3-contrib", "stable-baselines3", "torch")


class Point(BaseModel):
    """One evaluation on the learning curve, with 95% intervals."""

    steps: int
    seconds: float
    score: float
    score_low: float
    score_high: float
    success_rate: float
    success_low: float
    success_high: float

    @classmethod
    def of(cls, at: "Progress", score: Estimate, success: Estimate) -> "Point":
        """The point for an evaluation that was made at this stage of a run."""
        numbers = (at.steps, at.seconds, *astuple(score), *astuple(success))
        return cls.model_validate(dict(zip(cls.model_fields, numbers, strict=True)))


class Rival(BaseModel):
    """A member of a league's pool, and how the learner has fared against it from one seat."""

    name: str
    seat: int
    games: int = 0
    loss_rate: float = 1.0  # Over recent games. A newcomer starts high, so that it is tried.


class Gain(BaseModel):
    """A best response beside a baseline, in the same seat on the same fresh seeds."""

    baseline: str
    episodes: int
    baseline_score: Estimate
    baseline_success_rate: Estimate
    score: Estimate
    success_rate: Estimate
    gain: Estimate


class ExtensionNames(BaseModel, extra="forbid"):
    """The user's own SB3 parts of a run. Code is named by `module:attr`, and never imported from here."""

    callbacks: list[str] = []
    wrappers: list[Any] = []
    policy: str | None = None
    policy_kwargs: dict[str, Any] = {}
    observation: str = "flat"
    grid_size: Any = None

    def of_the_model(self) -> list[str]:
        """Which of them were given that make the result an SB3 model, and not a policy file."""
        return list(self.model_dump(exclude={"callbacks"}, exclude_defaults=True))


class Progress(BaseModel):
    """How far a run has come: its steps, time, learning curve and league."""

    steps: int = 0
    seconds: float = 0.0
    curve: list[Point] = []
    frozen: list[int] = []  # The steps at which a league's past selves were taken.
    rivals: list[Rival] = []
    illegal_actions: dict[str, int] = {}  # By opponent, in the evaluations.
    keeps_latest: bool = False  # In self-play, a score against the house does not say which policy is best.

    @property
    def best(self) -> Point | None:
        """The evaluation of the best policy: the highest, or in self-play the latest. `None` before any."""
        if self.keeps_latest:
            return self.curve[-1] if self.curve else None
        return max(self.curve, key=lambda point: point.score, default=None)


class RunCard(BaseModel, extra="forbid"):
    """The contents of `run.json`: what a run was asked to do, the library versions, and its progress."""

    format_version: int = FORMAT_VERSION
    game: str
    game_version: int = 0  # Whose numbers the recipe's presets lie over.
    seed: int
    seat: int
    opponents: list[str]
    config: dict[str, Any]
    recipe: dict[str, Any]
    league_config: dict[str, Any] | None = None  # In a league: the rules, before a seat's role changes them.
    exploit: str | None = None
    gain: Gain | None = None
    levels: str | None = None  # As `--levels` takes them.
    generalisation: Generalisation | None = None  # Of the best policy, on fresh seeds.
    init: str | None = None
    extensions: ExtensionNames = ExtensionNames()
    versions: dict[str, str] = Field(default_factory=lambda: {name: version(name) for name in _PACKAGES})
    progress: Progress = Progress()


class Run:
    """A training run's folder. Wherever an agent is taken, a run stands for its best policy.

    Args:
        folder: Where the run's files are.
        card: The contents of its `run.json`.

    Attributes:
        card: What the run was asked to do. `card.progress` has its steps and learning curve.
        best_policy: The file of the policy that scored highest in the run's evaluations. After self-play,
            it is the one that was evaluated last.
        last_policy: The file of the latest policy.
        agent: The best policy as an agent. Where the policies are SB3 models, the run itself is refused as
            an agent, and this is its `sb3:` name, which is your consent to their pickles.
        first_policy: A copy of the policy that a warm start began from.
        rules: The rules that it trained under, as a TOML file.
        checkpoint: The file that resuming reads.
        curve_picture: The learning curve, as a PNG.
    """

    def __init__(self, folder: Path, card: RunCard) -> None:
        self.folder, self.card = folder, card
        is_model = bool(card.extensions.of_the_model())
        best, last = (BEST_MODEL, LAST_MODEL) if is_model else (BEST_POLICY, LAST_POLICY)
        self.best_policy, self.last_policy = folder / best, folder / last
        self.agent: str | Path = f"{PREFIX}{folder}" if is_model else self.best_policy
        self.first_policy = folder / "init.safetensors"
        self.rules = folder / "rules.toml"
        self.checkpoint, self.curve_picture = folder / "checkpoint.zip", folder / "curve.png"

    def past_self(self, steps: int) -> Path:
        """Find a policy that a league froze.

        Args:
            steps: The training steps at which it was frozen, from `card.progress.frozen`.

        Returns:
            The policy's file.
        """
        return self.folder / "league" / f"{steps}.safetensors"

    def __fspath__(self) -> str:
        return str(self.folder)

    def __str__(self) -> str:
        return str(self.folder)

    @classmethod
    def open(cls, folder: str | Path) -> "Run":
        """Read a run from its folder.

        Args:
            folder: A folder that `train` wrote.

        Returns:
            The run, as it was last saved.

        Raises:
            UserError: If there is no run there, or its `run.json` is damaged.
        """
        path = user_path(folder) / "run.json"
        if not path.is_file():
            raise UserError(f"There is no run in {folder}: it has no {path.name}.")
        return cls(path.parent, read_stored(path, RunCard, "run"))

    def save(self) -> None:
        """Write the card to `run.json`."""
        write_stored(self.folder / "run.json", self.card, indent=2)


def stored_levels(levels: Any) -> str | None:
    """A level set, checked, as the text that a run's files hold. `None` is every level."""
    checked = check_levels(levels)
    return None if checked is None else levels_text(checked)


def read_levels(text: str | None) -> Levels | None:
    """The level set that `stored_levels` wrote."""
    return None if text is None else parse_levels(text, "The run's levels")


def check_unused(folder: Path) -> None:
    """Refuse a folder that has files in it, or cannot be written.

    Hidden files do not count: they are the lock, and drafts of a run that was killed as it began.
    """
    if folder.is_file() or any(folder.glob("[!.]*")):
        raise UserError(f"{folder} is not empty, and a run never overwrites. Use --resume, or another --out.")
    check_writable(folder / "run.json")


def default_folder(game: str, resume: bool) -> Path:
    """The first free one of runs/GAME, runs/GAME-2, ..., or to resume, the one before it."""
    last = folder = DEFAULT_HOME / game
    number = 1
    while folder.exists() or folder.is_symlink():
        number += 1
        last, folder = folder, DEFAULT_HOME / f"{game}-{number}"
    return last if resume else folder
