"""What a game brings besides its rules: agents, presets, recipes, limits, and hints for the tools."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, TypeVar

from .config.settings_files import read_toml
from .errors import UserError, echo
from .records import Kind
from .scenes import Scene
from .storage.files import PathLike

T = TypeVar("T")

TableSource = Mapping[str, Any] | PathLike
"""A dict of settings, or the TOML file that holds them."""


@dataclass(frozen=True)
class Content:
    """A family of things, such as weapons or encounters, which a playtest counts and a config can ban.

    A member is banned as `family.member`. That masks its `actions`, and makes the changes of `without`.

    Attributes:
        items: The enum of the family's members. The `subject` of both events is one of them.
        offered: The kind of event that is emitted when a seat could choose a member.
        chosen: The kind of event that is emitted when it does.
        actions: Patterns for the actions that choose a member, in which `{}` is its name and `*` is any text,
            such as `["buy_{}"]`. By default they are the actions that have its name among their words, or
            none if `without` is given.
        without: `without(name)` is the changes to the config that leave a member out of the game, such as a
            weight of 0. There may be none, if the game itself looks for the member in `config.banned`.
        harmful: Whether the members are threats, which have no worth for a playtest to measure.
    """

    items: type[Kind]
    offered: int
    chosen: int
    actions: Sequence[str] | None = None
    without: Callable[[str], Mapping[str, Any]] | None = None
    harmful: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.actions, str):
            raise UserError(f"Content.actions is a list of patterns, such as [{echo(self.actions)}].")

    def actions_of(self, member: str, names: Iterable[str]) -> tuple[str, ...]:
        """Find the actions that choose a member.

        Args:
            member: Its name.
            names: The names of all the game's actions.

        Returns:
            Those that match `actions`.
        """
        if self.actions is None:
            return tuple(name for name in names if not self.without and f"_{member}_" in f"_{name}_")
        patterns = [pattern.replace("{}", member) for pattern in self.actions]
        return tuple(name for name in names if any(fnmatchcase(name, pattern) for pattern in patterns))


@dataclass(frozen=True, kw_only=True)
class Assets:
    """What a game brings besides its rules. Commands find all of it here, and every part is optional.

    Paths are absolute, such as `Path(__file__).parent / "presets"`, so that they hold in any folder. Names
    match in any letter case. No file is read, and no `module:attr` imported, until it is needed.

    ```python
    Assets(bots={"expert": expert}, presets={"short": {"days": 4}}, recipe={"steps": 200_000})
    ```

    Attributes:
        bots: Compiled bots `(seen, mask, config, dice)` by name, or the `module:attr` of that dict. They play
            in playtests, tournaments and leagues by default. `expert` is what commands take for the best
            one, and `novice` makes the mistakes of a weakened champion.
        agents: Other agents by name, which play when they are asked for. Each is an agent, a function
            `(obs, mask)`, a class, or the `module:attr` of one. A class is given those of `game`, `config`,
            `seed` and `seat` that it asks for.
        champion: The policy file behind `champion`, `master`, `easy`, `normal` and `hard`. Where seats have
            roles, a list of files, one for each seat in order.
        difficulties: The skills of `easy`, `normal` and `hard`, as `freebooter calibrate` finds them, in a
            dict or a TOML file. Tables in it such as `v1`, `seat_1` and `v1.seat_1` hold those of later
            versions and other seats.
        versions: Later sets of default numbers, as `{1: changes, 2: ...}`. Version 0 is the config class's
            defaults. Each of the rest is a dict or a TOML file of changes to the version before.
        presets: Named changes to the config: a folder of TOML files, or a dict of names to dicts or files.
        recipe: The game's changes to the default training recipe, as a dict or a TOML file.
        recipes: Further changes that `--recipe NAME` lays over those, in the forms that `presets` takes.
        playtest: How much a playtest plays, as a dict or a TOML file with `episodes`, `trial_share`,
            `search`, `search_share` and `has_goal`.
        limits: What `playtest --check default` holds the game to, as a dict or a TOML file.
        content: Families of things that a playtest counts and a config can ban, by name.
        currencies: Observed fields that pay for actions, and that the score leaves out.
        commitments: Names of actions that are paid for later, so that a playtest never calls them free.
        scenes: The kinds of decision. If there are any, one fits each decision and has its legal actions.
        horizon: How many ticks of the clock `search` looks ahead by default.
        master_horizon: The same for `master`, if it differs. The champion's critic rates what lies beyond.
    """

    bots: Mapping[str, Any] | str = field(default_factory=dict)
    agents: Mapping[str, Any] = field(default_factory=dict)
    champion: PathLike | Sequence[PathLike] = ()
    difficulties: TableSource | None = None
    versions: Mapping[int, TableSource] = field(default_factory=dict)
    presets: Mapping[str, TableSource] | PathLike = field(default_factory=dict)
    recipe: TableSource | None = None
    recipes: Mapping[str, TableSource] | PathLike = field(default_factory=dict)
    playtest: TableSource | None = None
    limits: TableSource | None = None
    content: Mapping[str, Content] = field(default_factory=dict)
    currencies: tuple[str, ...] = ()
    commitments: tuple[str, ...] = ()
    scenes: tuple[Scene, ...] = ()
    horizon: int = 10
    master_horizon: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.agents, Mapping):
            raise UserError(f"Assets.agents is a dict of agents by name, not {echo(self.agents)}.")
        if not isinstance(self.versions, Mapping) or {*self.versions} != {*range(1, len(self.versions) + 1)}:
            raise UserError(f"Assets.versions is a dict with the keys 1, 2 and so on: {echo(self.versions)}.")
        for path in self._champions():
            _check_path("champion", path)
        for part in ("versions", "presets", "recipes", "recipe", "playtest", "limits", "difficulties"):
            value = getattr(self, part)
            is_named = part in ("versions", "presets", "recipes") and isinstance(value, Mapping)
            for source in value.values() if is_named else [value]:
                if source is not None and not isinstance(source, Mapping):
                    _check_path(part, source)

    def champion_files(self) -> list[Path]:
        """The champion's policy files, by seat. The list is empty if the game has no champion."""
        return list(map(Path, self._champions()))

    def named_presets(self) -> dict[str, TableSource]:
        """Each preset's dict or file, by its name in lower case."""
        return by_name("preset", _named_tables(self.presets), taken=["default"])

    def named_recipes(self) -> dict[str, TableSource]:
        """Each of `recipes` as a dict or a file, by its name in lower case."""
        return by_name("recipe", _named_tables(self.recipes))

    def _champions(self) -> Sequence[Any]:
        return self.champion if isinstance(self.champion, list | tuple) else [self.champion]


def read_table(source: TableSource | None) -> Mapping[str, Any]:
    """The settings in a dict or a TOML file. `None` has none."""
    if source is None:
        return {}
    return source if isinstance(source, Mapping) else read_toml(Path(source))


def by_name(what: str, pairs: Iterable[tuple[str, T]], taken: Iterable[str] = ()) -> dict[str, T]:
    """Declared things by their names in lower case.

    Args:
        what: The word for one of them, for messages.
        pairs: Each name with its thing.
        taken: Names that already mean something.

    Raises:
        UserError: If a name is taken, or is given twice.
    """
    named: dict[str, T] = {}
    for written, thing in pairs:
        name = str(written).strip().lower()
        if name in named or name in taken:
            raise UserError(f"The game declares the {what} {echo(written)}, but that name is taken.")
        named[name] = thing
    return named


def _named_tables(declared: Mapping[str, TableSource] | PathLike) -> Iterable[tuple[str, TableSource]]:
    if isinstance(declared, Mapping):
        return declared.items()
    if not os.path.isdir(declared):
        raise UserError(f"The game's assets name the folder {declared}, and there is no such folder.")
    files = sorted(path for path in Path(declared).iterdir() if path.suffix.lower() == ".toml")
    return [(path.stem, path) for path in files if not path.name.startswith(".")]


def _check_path(part: str, path: object) -> None:
    if not isinstance(path, str | os.PathLike) or not os.path.isabs(path):
        raise UserError(
            f"Assets.{part} has {echo(path)} where it takes an absolute path, "
            "such as Path(__file__).parent / NAME."
        )
