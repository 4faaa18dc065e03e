"""The game contract. Every env, runner and tool is written once, against this."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from .assets import Assets, TableSource, read_table
from .chance import Stream
from .config.settings import GameConfig
from .config.settings_files import build_settings, parse_assignments, read_toml
from .errors import UserError, unknown
from .events import Event, Log
from .hidden import Hidden, bytes_of
from .interface import Interface
from .jit.compiling import rule
from .observation import ObservationLayout
from .records import Array, Kind, RecordType, dtype_of
from .scenes import Scene
from .storage.files import means_a_file

ConfigLike = str | os.PathLike[str] | Mapping[str, Any] | GameConfig | None
View = dict[str, Any]
Mask = Array[int]
BotRule = Callable[[Any, Mask, Any, Stream], int]
"""A compiled bot: (observation in the game's units, mask, config, its own dice) to a legal action."""


@rule
def _no_hint(state: Any) -> None:
    pass


@dataclass(frozen=True)
class Content:
    """A family of things that a playtest counts. The `subject` of these events is one of `items`."""

    items: type[Kind]
    offered: int
    chosen: int


@dataclass(frozen=True)
class Opening:
    """A part of the state that plain Python makes before each reset, such as a world from a pool."""

    field: str  # Of the state. It holds a record, and is the one part that `reset` does not find zeroed.
    make: Callable[[Any, int], Any]  # config, the seed of the map's stream; the record, which is copied


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    name: str
    description: str
    seat_name: str  # PettingZoo's agents are this, numbered.

    config: type[GameConfig]
    state: RecordType  # Extends GameState.
    observation: RecordType
    summary: RecordType  # Numbers for a seat's last info.
    actions: Mapping[str, str]  # Name to meaning, in the order of the action numbers.
    fallbacks: tuple[int, ...]  # The first legal one replaces an illegal action. One is always legal.
    resignations: tuple[int, ...] = ()  # Actions that quit, so they replace no other while there is a choice.
    # The step limit, for play that would never end: this many steps for each tick of the clock, with five
    # ticks' worth to begin with and a thousand ticks' at most.
    steps_per_tick: int = 1000
    endings: type[Kind]  # Starts with PLAYING.
    events: type[Kind]
    hidden: Sequence[Hidden] = ()  # What a seat cannot see, and `resample` draws anew.
    content: Mapping[str, Content] = field(default_factory=dict)
    currencies: tuple[str, ...] = ()  # Observed fields that pay for actions, and that the score leaves out.
    commitments: tuple[str, ...] = ()  # Actions that are paid for later, so a playtest never calls them free.
    scenes: tuple[Scene, ...] = ()  # If given, one fits every decision and has all its legal actions.
    horizon: int = 10  # How far `search` looks ahead by default, on the game's clock.
    # For seats with different roles, such as a captain and a raider: the config under which `seat` is
    # trained and evaluated. It returns the config itself for seat 0.
    # Runners rotate agents through the seats only in a game that has none.
    role: Callable[[Any, int], Any] | None = None
    opening: Opening | None = None

    # Compiled rules. What they fill in (state, mask, observation, summary) arrives zeroed.
    reset: Callable[[Any, Any, Log], None]  # state, config, log
    step: Callable[[Any, Array[int], Any, Log], None]  # state, each seat's legal action, config, log
    decides: Callable[[Any, int], bool]  # state, a seat still playing
    legal: Callable[[Any, int, Any, Mask], None]  # state, a seat that decides, config, mask
    observe: Callable[[Any, int, Any, Any], None]  # state, any seat, config, observation
    score: Callable[[Any, int, Any], float]  # state, any seat, config
    potential: Callable[[Any, int, Any], float]  # state, a seat still playing, config
    summarise: Callable[[Any, int, Any, Any], None]  # state, a seat that has ended, config, summary
    resample: Callable[[Any, int, Any], None]  # state with fresh chance, the seat that looks, config
    house: BotRule
    warm: Callable[[Any], None] = _no_hint  # state; may `prefetch` what its next step will read

    # Plain Python, run only when somebody looks.
    view: Callable[[Any, Any], View]  # state, config
    tell: Callable[[Event, Any, Any], str]  # event, the state now, config; a sentence, or "" for none
    text: Callable[[View], str]
    picture: Callable[[View], np.ndarray]
    chronicle: Callable[[Any, Any, Any], dict[str, Any]] | None = None  # state, config, all events; JSON
    interface: Interface = field(default_factory=Interface)  # For `freebooter play`.
    assets: Assets = field(default_factory=Assets)

    def __post_init__(self) -> None:
        for hidden in self.hidden:
            for path in hidden.fields:
                bytes_of(dtype_of(self.state), path)  # Refuses a misspelt one.
        if len(self.assets.champion_files()) > 1 and not self.role:
            raise UserError(f"Seats have no roles in {self.name}, so its champion is one file.")

    @cached_property
    def layout(self) -> ObservationLayout:
        return ObservationLayout(self.observation)

    @cached_property
    def action_names(self) -> tuple[str, ...]:
        return tuple(self.actions)

    @cached_property
    def ending_names(self) -> np.ndarray:
        """By number. The last is that of an episode which the step limit cut off."""
        return np.array([*self.endings.names(), "step_limit"], object)

    @cached_property
    def stand_ins(self) -> np.ndarray:
        """Every action, in the order in which they replace one that is illegal or banned."""
        others = [action for action in range(len(self.actions)) if action not in self.resignations]
        return np.array(list(dict.fromkeys(map(int, (*self.fallbacks, *others, *self.resignations)))))

    @cached_property
    def most_seats(self) -> int:
        return self.config.model_json_schema()["properties"]["seats"]["maximum"]

    def seats_alike(self, config: GameConfig) -> bool:
        """Can agents meet at one table on equal terms? Not alone, and not where seats have roles."""
        return config.seats > 1 and not self.role

    def presets(self) -> dict[str, TableSource | None]:
        """Each preset's file or dict, by name. `default` has none: it is the config class's own defaults."""
        return {"default": None} | self.assets.named_presets()

    def configure(self, config: ConfigLike = None, assignments: Sequence[str] = (), seat: int = 0) -> Any:
        """The checked config for a preset's name, a TOML path, a dict of overrides or a config object."""
        given = isinstance(config, self.config)
        layers = [] if given else self._layers(config)
        start = config if isinstance(config, self.config) else self.config()
        built = build_settings(start, *layers, *parse_assignments(assignments))
        for name in built.banned:
            if name not in self.actions:
                raise unknown("action in banned:", name, self.actions)
        return self.role(built, seat) if self.role else built

    def _layers(self, config: Any, within: tuple[str, ...] = ()) -> list[Mapping[str, Any]]:
        if config is None:
            return []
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
        if key not in presets:
            raise unknown(f"{self.name} preset", name, presets)
        if key in within:
            raise UserError(f"The {self.name} preset {key} is its own base: {' > '.join([*within, key])}.")
        return [] if presets[key] is None else self._layers(read_table(presets[key]), (*within, key))

    def __deepcopy__(self, _: Any) -> "Game":
        return self
