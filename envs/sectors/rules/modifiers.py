"""The ship's `Modifiers` that act when a step is settled. That for damage is read in `damage.py`."""

from ...core import hot_rule, rule
from ..config import CrewConfig, Rules
from ..kinds import MAX_HULL, Good
from ..state import Run
from .crew import change_spirits, rations
from .ship import stow


@hot_rule
def apply_modifiers(run: Run, days: int, sanity_before: float, config: Rules) -> None:
    """Spare sanity, mend the hull and save gruel, for a step in which `days` passed."""
    ship, crew = run.ship, run.crew
    if ship.modifiers.sanity:
        change_spirits(crew, 0.0, max(sanity_before - crew.sanity, 0.0) * int(ship.modifiers.sanity) / 100)
    if ship.modifiers.mending:
        ship.defences.hull = min(ship.defences.hull + days * int(ship.modifiers.mending), MAX_HULL)
    if ship.modifiers.rations and days > 0 and crew.hungry_days == 0:
        _save_gruel(run, days, config.crew)


@rule
def _save_gruel(run: Run, days: int, config: CrewConfig) -> None:
    crew = run.crew
    crew.gruel_saved += rations(crew, days, config) * int(run.ship.modifiers.rations) / 100
    stow(run.hold, Good.GRUEL, int(crew.gruel_saved))
    crew.gruel_saved %= 1
