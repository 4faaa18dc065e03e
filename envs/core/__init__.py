"""The game contract, and what a game's rules are written with."""

from .agent import Agent, Context
from .assets import Assets, Content
from .captions import Captions
from .chance import Stream, below, between, draw, happens, mix, start, uniform
from .config.settings import GameConfig, Settings, setting
from .episode import (
    GAME_OVER,
    MAX_SEATS,
    NO_ACTION,
    PLAYING,
    Episode,
    GameState,
    end_game,
    end_seat,
    playing,
    tick,
)
from .errors import RuleError, UserError
from .events import NOBODY, Event, Log, emit
from .game import BotRule, ConfigLike, Game, Mask, Opening, View
from .grids import BoardGrid, Planes
from .hidden import Deck, Die, Hidden, owned
from .interface import Interface, Menu, Option, Room, too_dear, unless
from .jit.compiling import hot_rule, rule
from .observation import Seen
from .records import (
    Array,
    Byte,
    Grid,
    Kind,
    PerSeat,
    Record,
    Short,
    Within,
    as_plain,
    clear,
    copy_into,
    scratch,
)
from .registry import env_id, game_names, load_game, register_game
from .scenes import Scene

__all__ = [
    "GAME_OVER",
    "MAX_SEATS",
    "NOBODY",
    "NO_ACTION",
    "PLAYING",
    "Agent",
    "Array",
    "Assets",
    "BoardGrid",
    "BotRule",
    "Byte",
    "Captions",
    "ConfigLike",
    "Content",
    "Context",
    "Deck",
    "Die",
    "Episode",
    "Event",
    "Game",
    "GameConfig",
    "GameState",
    "Grid",
    "Hidden",
    "Interface",
    "Kind",
    "Log",
    "Mask",
    "Menu",
    "Opening",
    "Option",
    "PerSeat",
    "Planes",
    "Record",
    "Room",
    "RuleError",
    "Scene",
    "Seen",
    "Settings",
    "Short",
    "Stream",
    "UserError",
    "View",
    "Within",
    "as_plain",
    "below",
    "between",
    "clear",
    "copy_into",
    "draw",
    "emit",
    "end_game",
    "end_seat",
    "env_id",
    "game_names",
    "happens",
    "hot_rule",
    "load_game",
    "mix",
    "owned",
    "playing",
    "register_game",
    "rule",
    "scratch",
    "setting",
    "start",
    "tick",
    "too_dear",
    "uniform",
    "unless",
]  # fmt: skip
