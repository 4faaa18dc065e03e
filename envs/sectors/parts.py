"""The parts of Sectors that another game can be built from, as Voyage is.

The game keeps a `Run` in its state. It calls `lay_galaxy` and `start_run`, and `arrive` in each sector. It
opens scenes when it likes, with `meet_hazard`, `meet_boon`, `dock` and `open_chart`. A step is
`play_action`, then `settle`.

Besides this module it may import the declarations at the top of the package, such as `actions`, `config`
and `state`, and the records of `observation`. All else is Sectors' own.
"""

from .captain import command
from .captain.gunner import weapon_gain
from .captain.style import Style
from .console.menu import run_menu, station_option
from .console.screen import RUN_HIGHLIGHTS, run_rules, scene_lines
from .house import STEADY
from .observation.observe import see_foe, see_run
from .render.captions import run_readings, run_words
from .render.chart_picture import draw_marked_chart
from .render.names import SECTOR_NAMES
from .render.picture import (
    SHIP_AND_CREW_HEIGHT,
    draw_scene,
    draw_ship_and_crew,
    heading,
    narrow_scene,
    relic_words,
    ship_and_crew_cards,
)
from .render.telling import tell_run
from .render.text import crew_moods, scene_text, status_lines, text_page
from .render.view import run_view
from .rules.combat import arm_foe, captain_fires, foe_fires
from .rules.crew import sulking
from .rules.damage import loaded
from .rules.encounters import salvage_yield
from .rules.galaxy import columns, lay_galaxy, parsecs_between
from .rules.hidden import HIDDEN_IN_A_RUN, fit_to_sighting, resample_run
from .rules.legal import legal_actions
from .rules.run import (
    arrive,
    dock,
    meet_boon,
    meet_hazard,
    open_chart,
    play_action,
    read_chart,
    settle,
    start_run,
    update_chart,
    win_salvage,
)
from .rules.score import PROSPECTS, net_worth, run_potential, run_score, succeeded, summarise_run
from .rules.ship import randomise_ship
from .rules.station import docked

__all__ = [  # noqa: RUF022
    # Rules
    "HIDDEN_IN_A_RUN",
    "PROSPECTS",
    "arm_foe",
    "arrive",
    "captain_fires",
    "columns",
    "dock",
    "docked",
    "fit_to_sighting",
    "foe_fires",
    "lay_galaxy",
    "legal_actions",
    "loaded",
    "meet_boon",
    "meet_hazard",
    "net_worth",
    "open_chart",
    "parsecs_between",
    "play_action",
    "randomise_ship",
    "read_chart",
    "resample_run",
    "run_potential",
    "run_score",
    "salvage_yield",
    "settle",
    "start_run",
    "succeeded",
    "sulking",
    "summarise_run",
    "update_chart",
    "win_salvage",
    # Observing
    "see_foe",
    "see_run",
    # Playing as the house does
    "STEADY",
    "Style",
    "command",
    "weapon_gain",
    # Showing it to people
    "RUN_HIGHLIGHTS",
    "SECTOR_NAMES",
    "SHIP_AND_CREW_HEIGHT",
    "crew_moods",
    "draw_marked_chart",
    "draw_scene",
    "draw_ship_and_crew",
    "heading",
    "narrow_scene",
    "relic_words",
    "run_menu",
    "run_readings",
    "run_rules",
    "run_view",
    "run_words",
    "scene_lines",
    "scene_text",
    "ship_and_crew_cards",
    "station_option",
    "status_lines",
    "tell_run",
    "text_page",
]
