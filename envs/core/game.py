"""The game contract. Every env, runner and tool is written once, against this."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import InitVar, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from .assets import Assets, Content, TableSource, read_table
from .captions import Captions
from .chance import Stream
from .config.bans import with_checked_bans
from .config.settings import GameConfig
from .config.settings_files import build_settings, parse_assignments, read_toml
from .config.versions import split_version
from .defaults import DERIVED, missing_parts, rules
from .episode import GameState
from .errors import UserError, echo, unknown
from .events import Event, Log
from .grids import BoardGrid
from .hidden import Hidden, bytes_of
from .interface import Interface
from .observation import ObservationLayout
from .records import Array, Kind, RecordType, dtype_of
from .scenes import Scene
from .storage.files import means_a_file

ConfigLike = str | os.PathLike[str] | Mapping[str, Any] | GameConfig | None
"""Rules to play by: a preset's name, a TOML path, a dict of changes, a config, or `None` for the defaults."""
View = dict[str, Any]
"""One moment of a game as a JSON-ready dict, from which text and pictures are made."""
Mask = Array[int]
"""One number for each action, which is 1 if the action is legal and 0 if it is not."""
BotRule = Callable[[Any, Mask, Any, Stream], int]
"""A compiled bot: (observation in the game's units, mask, config, its own dice) to a legal action."""

_HINTS = ("content", "currencies", "commitments", "scenes", "horizon")


@dataclass(frozen=True)
class Opening:
    """A part of the state that plain Python makes before each reset, such as a world from a pool.

    Attributes:
        field: A field of the state that holds a record. It is all that `reset` does not find zeroed.
        make: `make(config, seed)` returns the record, which is copied. The seed is that of the `map` stream.
    """

    field: str
    make: Callable[[Any, int], Any]


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    """A whole game: its data, its rules and how it is shown. Every env and tool works from this object.

    It needs `state`, `actions`, `reset`, `legal`, `step` and `score`, as in `examples/pig.py`. The defaults
    of the rest are in docs/reference/game-contract.md.

    The fields from `reset` to `warm` are compiled rules. What they fill in (state, mask, observation or
    summary) arrives zeroed. Those from `view` on are plain Python.

    Attributes:
        name: One word in lower case, which saved policies and replays carry.
        description: One line, for `freebooter list`.
        seat_name: The word for a player. PettingZoo's agents are this, numbered.
        config: The class of the game's settings, which extends `GameConfig`.
        state: The record of all that changes in an episode, which extends `GameState`.
        observation: The record of what one seat may know, with a `Seen` on each field.
        summary: The record of numbers for a seat's last `info`.
        actions: Each action's name and meaning, in the order of the action numbers.
        fallbacks: Actions, of which the first legal one replaces an illegal action. One is always legal.
        resignations: Actions that quit, so they replace an illegal action only when nothing else is legal.
        steps_per_tick: The step limit, for play that would never end. An episode may take this many steps for
            each tick of its clock, with five ticks' worth to begin with and a thousand ticks' in all.
        endings: The enum of the ways in which a seat's episode ends. Its first member is `PLAYING`.
        events: The enum of the kinds of event that the rules emit.
        hidden: The fields of the state that a seat cannot see, and that `resample` draws anew.
        checks: Whether your own rules are checked as they run, for an index out of range, an endless loop
            and the like. False is for speed, once they are right. The built-in games' rules are not checked.
        role: For seats with different roles, such as a captain and a raider. `role(config, seat)` is the
            config under which that seat is trained and evaluated, and for seat 0 it is `config` itself.
            Runners rotate agents through the seats only in a game that has no `role`.
        opening: A part of the state that plain Python makes before each reset.
        grid: The board as planes, which `observation="raw"` shows.
        reset: `reset(state, config, log)` sets up an episode.
        step: `step(state, actions, config, log)` plays each seat's action, which is legal or `NO_ACTION`.
        decides: `decides(state, seat)` is whether a seat that is still playing has a decision now.
        legal: `legal(state, seat, config, mask)` marks the legal actions of a seat that decides.
        observe: `observe(state, seat, config, seen)` fills in what any seat may know.
        score: `score(state, seat, config)` is any seat's score so far. The reward is its change.
        potential: `potential(state, seat, config)` shapes the reward of a seat that is still playing.
        summarise: `summarise(state, seat, config, summary)` fills in the summary of a seat that has ended.
        resample: `resample(state, seat, config)` draws anew all that the seat cannot see, so that search
            cannot cheat. The state's streams are already fresh.
        house: `house(seen, mask, config, dice)` is the legal action of a seat that no agent takes.
        warm: `warm(state)` may `prefetch` what the next step will read. It only affects speed.
        view: `view(state, config)` is the moment as a `View`.
        tell: `tell(event, state, config)` is a sentence about an event, or `""` for none.
        text: `text(view)` is the screen of the `ansi` render mode.
        picture: `picture(view)` is an RGB array.
        chronicle: `chronicle(state, config, events)` is the episode's whole history as a JSON-ready dict.
        captions: The words for each step of a replay, in `freebooter watch`.
        interface: Menus and screens for `freebooter play`.
        assets: What only tools read: the game's agents, presets, recipes and limits, and hints about it.
        version: Which of `assets.versions` gives the default numbers. `at_version` sets it.
    """

    name: str = DERIVED
    description: str = DERIVED
    seat_name: str = "player"

    config: type[GameConfig] = GameConfig
    state: RecordType
    observation: RecordType = DERIVED
    summary: RecordType = DERIVED
    actions: Mapping[str, str]
    fallbacks: tuple[int, ...] = DERIVED
    resignations: tuple[int, ...] = ()
    steps_per_tick: int = 1000
    endings: type[Kind] = rules.Ending
    events: type[Kind] = rules.NoEvents
    hidden: Sequence[Hidden] = ()
    checks: bool = True
    role: Callable[[Any, int], Any] | None = None
    opening: Opening | None = None
    grid: BoardGrid | None = None

    # Compiled rules.
    reset: Callable[[Any, Any, Log], None]
    step: Callable[[Any, Array[int], Any, Log], None]
    decides: Callable[[Any, int], bool] = DERIVED
    legal: Callable[[Any, int, Any, Mask], None]
    observe: Callable[[Any, int, Any, Any], None] = DERIVED
    score: Callable[[Any, int, Any], float]
    potential: Callable[[Any, int, Any], float] = rules.no_potential
    summarise: Callable[[Any, int, Any, Any], None] = DERIVED
    resample: Callable[[Any, int, Any], None] = DERIVED
    house: BotRule = rules.random
    warm: Callable[[Any], None] = rules.no_prefetch

    # Plain Python, run only when somebody looks.
    view: Callable[[Any, Any], View] = DERIVED
    tell: Callable[[Event, Any, Any], str] = DERIVED
    text: Callable[[View], str] = DERIVED
    picture: Callable[[View], np.ndarray] = DERIVED
    chronicle: Callable[[Any, Any, Any], dict[str, Any]] | None = None
    captions: Captions = field(default_factory=Captions)
    interface: Interface = field(default_factory=Interface)
    assets: Assets = field(default_factory=Assets)
    version: int = 0

    # Version 0.1 took these parts of `assets` here, and its games must go on working.
    content: InitVar[Mapping[str, Content] | None] = None
    currencies: InitVar[tuple[str, ...] | None] = None
    commitments: InitVar[tuple[str, ...] | None] = None
    scenes: InitVar[tuple[Scene, ...] | None] = None
    horizon: InitVar[int | None] = None

    def __post_init__(self, *hints: Any) -> None:  # pyright: ignore[reportGeneralTypeIssues]
        for name, hint in zip(_HINTS, hints, strict=True):
            if hint is not None:
                if getattr(self.assets, name) != getattr(Assets(), name):
                    raise UserError(f"{name} is given both to the Game and to its Assets. Keep the second.")
                object.__setattr__(self, "assets", replace(self.assets, **{name: hint}))
        self._check_declarations()
        for name, part in missing_parts(self):
            object.__setattr__(self, name, part)

    def _check_declarations(self) -> None:
        if not (isinstance(self.state, type) and issubclass(self.state, GameState)):
            raise UserError(f"A game's state is a class that extends GameState, not {echo(self.state)}.")
        if not (isinstance(self.config, type) and issubclass(self.config, GameConfig)):
            raise UserError(f"A game's config is a class that extends GameConfig, not {echo(self.config)}.")
        if not (isinstance(self.actions, Mapping) and self.actions):
            raise UserError(f"A game's actions are a dict of names to meanings, not {echo(self.actions)}.")
        for hidden in self.hidden:
            for path in hidden.fields:
                bytes_of(dtype_of(self.state), path)  # Refuses a misspelt one.
        if len(self.assets.champion_files()) > 1 and not self.role:
            raise UserError("Seats have no roles in this game, so its champion is one file.")
        self._check_version(self.version)

    def _check_version(self, version: int) -> None:
        if type(version) is not int or version not in self.versions:
            known = ", ".join(f"{self.name}-v{number}" for number in self.versions)
            raise UserError(f"{self.name} has no version {echo(version)}. It has only {known}.")

    @property
    def versions(self) -> range:
        """The numbers of the game's versions, from 0."""
        return range(len(self.assets.versions) + 1)

    @property
    def versioned_name(self) -> str:
        """The name that commands know this version by: `sectors-v1`, or `sectors` for version 0."""
        return f"{self.name}-v{self.version}" if self.version else self.name

    def at_version(self, version: int) -> "Game":
        """The same game, with another version's default numbers.

        Args:
            version: One of `versions`.

        Returns:
            A game with the same rules, which is the same object each time.
        """
        self._check_version(version)
        if version not in self._by_version:
            other = self._by_version[version] = replace(self, version=version)
            vars(other)["_by_version"] = self._by_version
        return self._by_version[version]

    def same_rules(self, other: "Game") -> bool:
        """Whether two games differ in nothing but their version.

        Args:
            other: The game to compare with.

        Returns:
            True if it is this game, or one that `at_version` gives.
        """
        return other._by_version is self._by_version

    @cached_property
    def _by_version(self) -> "dict[int, Game]":
        return {self.version: self}

    @cached_property
    def layout(self) -> ObservationLayout:
        """The names, scales and bounds of the numbers in a flat observation."""
        return ObservationLayout(self.observation)

    @cached_property
    def action_names(self) -> tuple[str, ...]:
        """Each action's name, by its number."""
        return tuple(self.actions)

    @cached_property
    def ending_names(self) -> np.ndarray:
        """Each ending's name, by its number. The last is for an episode that the step limit cut off."""
        return np.array([*self.endings.names(), "step_limit"], object)

    @cached_property
    def stand_ins(self) -> np.ndarray:
        """Every action, in the order in which they replace one that is illegal or banned."""
        others = [action for action in range(len(self.actions)) if action not in self.resignations]
        return np.array(list(dict.fromkeys(map(int, (*self.fallbacks, *others, *self.resignations)))))

    @cached_property
    def most_seats(self) -> int:
        """The largest number of seats that the config allows."""
        return self.config.model_json_schema()["properties"]["seats"]["maximum"]

    @cached_property
    def fewest_seats(self) -> int:
        """The smallest number of seats that the config allows."""
        return self.config.model_json_schema()["properties"]["seats"].get("minimum", 1)

    def seats_alike(self, config: GameConfig) -> bool:
        """Whether agents can meet in one episode on equal terms.

        Args:
            config: The rules to play by.

        Returns:
            True if there are several seats, and they have no roles.
        """
        return config.seats > 1 and not self.role

    def presets(self) -> dict[str, TableSource | None]:
        """The game's presets.

        Returns:
            Each one's file or dict, by name. `default` has `None`, since it changes nothing.
        """
        return {"default": None} | self.assets.named_presets()

    def configure(self, config: ConfigLike = None, assignments: Sequence[str] = (), seat: int = 0) -> Any:
        """Build and check the game's config, over the default numbers of its version.

        Args:
            config: A preset's name, a TOML path, a dict of changes, a config, or `None` for the defaults. A
                file or a dict may name the preset that it starts from, as `base`. A preset's name may end in
                a version of its own, as `hard-v1` and `default-v0` do.
            assignments: Further changes, each as `key=value`.
            seat: Where seats have roles, the one whose config is wanted.

        Returns:
            An instance of the game's config class.

        Raises:
            UserError: If a preset or a key is unknown, or a value is out of range.
        """
        if isinstance(config, self.config):
            # What its maker left out is the version's to give. One that was built here leaves out nothing.
            given = [config.model_dump(exclude_unset=True)] if self.version else []
            start, layers = config, [*self._layers(None), *given]
        else:
            start, layers = self.config(), self._layers(config)
        built = build_settings(start, *layers, *parse_assignments(assignments))
        built = with_checked_bans(self, built)
        return self.role(built, seat) if self.role else built

    def stored_config(self, values: Mapping[str, Any]) -> Any:
        """Build the config that a replay, a run or a policy holds, which is the same under every version.

        Args:
            values: Its settings. One that is missing is younger than the file, and takes version 0's value.

        Returns:
            An instance of the game's config class.
        """
        return self.at_version(0).configure(values)

    def _layers(self, config: Any, within: tuple[str, ...] = ()) -> list[Mapping[str, Any]]:
        if config is None:
            return [read_table(self.assets.versions[number]) for number in range(1, self.version + 1)]
        if isinstance(config, Mapping):
            bases = [value for key, value in config.items() if str(key).lower() == "base"]
            if len(bases) > 1:
                raise UserError("base is given twice, in different spellings.")
            own = {key: value for key, value in config.items() if str(key).lower() != "base"}
            return [*self._preset(bases[0] if bases else "default", within), own]
        if not isinstance(config, str | os.PathLike):
            raise UserError(
                f"A config for {self.name} is a preset's name, a TOML path, a dict or a "
                f"{self.config.__name__}, not a {type(config).__name__}."
            )
        path = Path(config)
        if isinstance(config, str) and (config.lower() in self.presets() or not means_a_file(path)):
            return self._preset(config)
        return self._layers(read_toml(path.expanduser()))

    def _preset(self, name: object, within: tuple[str, ...] = ()) -> list[Mapping[str, Any]]:
        """A preset's layers. `within` are the presets that have it as their base."""
        presets, key = self.presets(), str(name).strip().lower()
        bare, version = split_version(key)
        if key not in presets and bare in presets and version is not None:
            return self.at_version(version)._preset(bare, within)
        if key not in presets:
            raise unknown(f"{self.name} preset", name, presets)
        if key in within:
            raise UserError(f"The {self.name} preset {key} is its own base: {' > '.join([*within, key])}.")
        return self._layers(None if presets[key] is None else read_table(presets[key]), (*within, key))

    def __deepcopy__(self, _: Any) -> "Game":
        return self
