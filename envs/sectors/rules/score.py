"""Net worth, the endings and the score."""

from ...core import Log, emit, hot_rule, rule
from ..config import Rules, RunConfig
from ..kinds import CAPTAIN, FULL, GOODS, ROLES, Ending, Happening
from ..state import Hold, Run, Summary
from .archeotech import vault_value
from .crew import crew_size
from .ship import spent_on_upgrades

PROSPECTS = 0.5  # The share of the target that a whole run's days are taken to be worth.


@hot_rule
def cargo_value(hold: Hold, config: Rules) -> float:
    """The list price of all the goods in the hold."""
    value = 0.0
    for good in range(GOODS):
        value += hold.stock[good] * config.market.goods[good].price
    return value


@hot_rule
def net_worth(run: Run, config: Rules) -> int:
    """The credits, plus the resale value of goods, relics and upgrades."""
    owned = (
        cargo_value(run.hold, config) + vault_value(run.vault) + spent_on_upgrades(run.ship, config.upgrades)
    )
    return run.hold.credits + int(config.run.resale * owned)


@hot_rule
def days_left(run: Run, config: RunConfig) -> int:
    """Days that can still be spent. One more ends the run."""
    return max(config.days - 1 - run.day, 0)


@rule
def end_run(run: Run, ending: int, config: Rules, log: Log) -> None:
    """End the run with an `Ending`, unless it has ended already."""
    if run.ending == Ending.PLAYING:
        run.ending, run.worth = ending, net_worth(run, config)
        emit(log, Happening.ENDED, who=CAPTAIN, subject=ending, amount=float(run.worth))


@hot_rule
def succeeded(run: Run, config: RunConfig) -> bool:
    """Whether the captain has retired with at least the target."""
    return run.ending == Ending.RETIRED and run.worth >= config.target


@hot_rule
def run_score(run: Run, config: RunConfig) -> float:
    """Net worth over the target, less the forfeit after a bad end."""
    kept = 1.0 if run.ending <= Ending.RETIRED else 1 - config.forfeit
    return kept * run.worth / config.target


@hot_rule
def run_potential(run: Run, config: Rules) -> float:
    """The potential for reward shaping: what net worth leaves out, as a share of the target.

    With it, a fair purchase is no loss on the spot, and damage is. Cargo and relics count at their list
    price. Hull, upgrades, crew and time count while days are left.
    """
    station, crew, skill = config.station, run.crew, 0
    for role in range(ROLES):
        skill += int(crew.berths[role].skill)
    unsold = 1 - config.run.resale
    wares = unsold * (cargo_value(run.hold, config) + vault_value(run.vault))
    outfit = unsold * spent_on_upgrades(run.ship, config.upgrades) + station.hire_price * skill
    spirits = station.leave_price * 3 * (crew.morale + crew.sanity) / FULL
    hull = 2 * station.repair_price * run.ship.defences.hull
    ahead = days_left(run, config.run) / config.run.days
    return (wares + hull + ahead * (outfit + spirits)) / config.run.target + ahead * PROSPECTS


@rule
def summarise_run(run: Run, summary: Summary) -> None:
    """Fill in the figures of a finished run."""
    tally = run.tally
    summary.worth, summary.days = run.worth, run.day
    summary.hull, summary.crew = run.ship.defences.hull, crew_size(run.crew.berths)
    summary.jumps, summary.weak_jumps = tally.jumps, tally.weak_jumps
    summary.sectors_visited = tally.sectors_visited
    summary.fights_won, summary.boons_taken = tally.fights_won, tally.boons_taken
