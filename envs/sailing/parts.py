"""The parts of Sailing that another game can be built from, as Voyage is.

The game keeps a `Ship`, a `Board` and a `Wind` in its state. It calls `lay_sea` and `launch`, then for each
round `catch_wind`, and `take_action` until the round ends.

Besides this module it may import the declarations at the top of the package, such as `actions`, `config`
and `state`, and the records of `observation`. All else is Sailing's own.
"""

from .console.menu import helm_options
from .console.screen import helm_rules, sea_highlights, sea_window, way_ahead, wind_rose
from .grid import SEA_CHANNELS, plot, plot_sea, plot_ship
from .house import CAUTIOUS, Style, steer, turn_toward, turns_price
from .observation.lookout import FAR, locate, look_out, sight_ship
from .prefetching import warm_lookout
from .render.captions import helm_words, ship_readings
from .render.picture import SEA_KEY, draw_ship_board, draw_wind
from .render.sea_picture import SeaPicture
from .render.text import ARROWS, sea_lines, wind_sentence
from .render.view import board_rows, direction_name, ship_view
from .rules.board import lay_sea
from .rules.ship import launch, legal_actions, take_action, tile_ahead
from .rules.water import measure_distances
from .rules.wind import advance_wind, catch_wind, in_shadow

__all__ = [  # noqa: RUF022
    # Rules
    "advance_wind",
    "catch_wind",
    "in_shadow",
    "launch",
    "lay_sea",
    "legal_actions",
    "measure_distances",
    "take_action",
    "tile_ahead",
    # Observing
    "FAR",
    "SEA_CHANNELS",
    "locate",
    "look_out",
    "plot",
    "plot_sea",
    "plot_ship",
    "sight_ship",
    "warm_lookout",
    # Playing as the house does
    "CAUTIOUS",
    "Style",
    "steer",
    "turn_toward",
    "turns_price",
    # Showing it to people
    "ARROWS",
    "SEA_KEY",
    "SeaPicture",
    "board_rows",
    "direction_name",
    "draw_ship_board",
    "draw_wind",
    "helm_options",
    "helm_rules",
    "helm_words",
    "sea_highlights",
    "sea_lines",
    "sea_window",
    "ship_readings",
    "ship_view",
    "way_ahead",
    "wind_rose",
    "wind_sentence",
]
