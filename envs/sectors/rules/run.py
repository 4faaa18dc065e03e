"""A run's scenes: how each opens, what an action does in it, and how days pass.

A scene that is over leaves the phase UNDERWAY, and a jump leaves it ARRIVING. What comes next is up to
the game that holds the run: it calls `arrive`, then `meet_hazard`, `meet_boon`, `dock` and `open_chart`.
"""

from ...core import NOBODY, Log, Stream, draw, emit, hot_rule, rule
from ...core.chance import Chance
from ..actions import Action
from ..config import Rules
from ..kinds import (
    CAPTAIN,
    CELLS,
    ENEMIES,
    ROLES,
    VAULT,
    Curse,
    Ending,
    Happening,
    Phase,
    Role,
    Upgrade,
)
from ..state import Crew, Run, Ship, Vault
from .chart import delusion_odds, plot_routes, read_routes
from .combat import fire_at_cell, flee, start_fight, take_fire
from .crew import change_spirits, live_a_day, sign_on, sulking
from .encounters import DECLINED, choose, salvage_yield
from .galaxy import boon_in, boon_odds, chart_around, hazard_in, lay_hazard
from .market import drift
from .modifiers import apply_modifiers
from .pending_effects import add_stakes, pay_out
from .score import end_run, net_worth
from .ship import buff, change_charge, daily_power, fit_out, level
from .station import can_retire, docked, open_port, play_at_station
from .warp import can_jump, jump


@rule
def start_run(run: Run, chance: Chance, config: Rules) -> None:
    """Start a run in a galaxy that is already laid out. The phase is ARRIVING, at home."""
    fit_out(run.ship, run.hold, config)
    sign_on(run.crew, chance.map, config.crew)
    count_buffs(run.ship, run.crew, run.vault, config)
    run.phase, run.worth = Phase.ARRIVING, net_worth(run, config)


@rule
def arrive(run: Run, chance: Chance, config: Rules, log: Log) -> None:
    """Chart the sector's surroundings, and find what is to be met in it. At the start that is nothing."""
    galaxy, encounter = run.galaxy, run.encounter
    sector = galaxy.sectors[galaxy.here]
    encounter.hazard = encounter.boon = encounter.foreseen = NOBODY
    if run.tally.jumps > 0:
        encounter.hazard = hazard_in(sector, run.crew.sanity, config)
        encounter.boon = boon_in(sector, run.crew.sanity, config)
        _expect_boon(run, config)
        emit(log, Happening.ARRIVED, who=CAPTAIN, subject=galaxy.here)
    lay_hazard(sector, chance.weather, config)  # For the next visit.
    run.tally.sectors_visited += int(not sector.visited)
    update_chart(run, config)
    galaxy.mirage = draw(chance.weather)
    run.phase, run.port.opened = Phase.UNDERWAY, False
    read_chart(run, config)


@rule
def _expect_boon(run: Run, config: Rules) -> None:
    """Note what the captain can tell of this sector's boon, while the chart is still the last sector's."""
    encounter, sanity = run.encounter, run.crew.sanity
    odds = boon_odds(run.galaxy.sectors[run.galaxy.here], sanity, config)
    for place in range(run.chart.count):
        route = run.chart.routes[place]
        if route.sector == run.galaxy.here and level(run.ship, Upgrade.SCANNER) > 0:
            encounter.foreseen = route.boon
            odds = odds * delusion_odds(sanity, config.crew) if route.boon == NOBODY else 1.0
    encounter.boon_odds = odds


@hot_rule
def update_chart(run: Run, config: Rules) -> None:
    """Chart the sectors around the ship, and plot the routes anew. `read_chart` must follow."""
    chart_around(run.galaxy, config.galaxy)
    plot_routes(run.chart, run.galaxy)


@rule
def read_chart(run: Run, config: Rules) -> None:
    """Take the routes' readings anew."""
    read_routes(run.chart, run.galaxy, run.crew.sanity, level(run.ship, Upgrade.SCANNER) > 0, run.day, config)


@rule
def meet_hazard(run: Run, dice: Stream, config: Rules, log: Log) -> None:
    """Open this sector's hazard, as a fight or as an event."""
    encounter = run.encounter
    encounter.row, encounter.is_boon, encounter.hazard = encounter.hazard, False, NOBODY
    emit(log, Happening.HAZARD_MET, who=CAPTAIN, subject=encounter.row)
    run.phase = Phase.COMBAT if encounter.row < ENEMIES else Phase.EVENT
    if run.phase == Phase.COMBAT:
        start_fight(run.fight, encounter.row, dice, config.combat)


@rule
def meet_boon(run: Run, log: Log) -> None:
    """Open this sector's boon, as an event."""
    encounter = run.encounter
    encounter.row, encounter.is_boon, encounter.boon = encounter.boon, True, NOBODY
    emit(log, Happening.BOON_MET, who=CAPTAIN, subject=encounter.row)
    run.phase = Phase.EVENT


@rule
def dock(run: Run, weather: Stream, config: Rules, log: Log) -> None:
    """Open the station's market. Docking again before the next jump finds the station as it was left."""
    galaxy = run.galaxy
    emit(log, Happening.DOCKED, who=CAPTAIN, subject=galaxy.here)
    if not run.port.opened:
        drift(galaxy.markets[galaxy.here], int(galaxy.sectors[galaxy.here].world), run.day, weather, config)
        open_port(run.port, run.ship, weather, config, log)
    run.phase = Phase.MARKET


@rule
def open_chart(run: Run, config: Rules, log: Log) -> None:
    """Open the chart. With no fuel for any route and no station to retire at, the ship is stranded."""
    run.phase = Phase.CHART
    read_chart(run, config)
    if not can_retire(run) and not can_jump(run.chart, run.ship, run.hold, config):
        end_run(run, Ending.STRANDED, config, log)


@hot_rule
def play_action(run: Run, action: int, dice: Stream, config: Rules, log: Log) -> int:
    """Play a legal action of the scene in hand, and return any blow from a foe. `settle` must follow."""
    if action == Action.RETIRE:
        end_run(run, Ending.RETIRED, config, log)
    elif action == Action.DEPART:
        run.phase = Phase.UNDERWAY
    elif docked(run.phase):
        play_at_station(run, action, config, log)
        if action == Action.UPGRADE + Upgrade.SCANNER:
            read_chart(run, config)
    elif run.phase == Phase.COMBAT:
        return _fight(run, action, dice, config, log)
    elif run.phase == Phase.EVENT:
        choose(run.encounter, action - Action.DECLINE, run.ship, run.pending, dice, config, log)
        run.tally.boons_taken += int(run.encounter.is_boon and action - Action.DECLINE != DECLINED)
        run.phase = Phase.UNDERWAY
    elif action == Action.WAIT:
        emit(log, Happening.WAITED, who=CAPTAIN)
        run.pending.days, run.phase = run.pending.days + 1, Phase.UNDERWAY
    else:
        jump(run, run.chart.routes[action - Action.JUMP], dice, config, log)
        run.phase = Phase.ARRIVING
    return 0


@rule
def _fight(run: Run, action: int, dice: Stream, config: Rules, log: Log) -> int:
    fight = run.fight
    if action != Action.FLEE:
        weapon, cell = divmod(action - Action.FIRE, CELLS)
        fire_at_cell(run, weapon, cell, dice, config, log)
    elif flee(fight, run.ship, dice, config, log):
        run.phase, run.encounter.boon = Phase.UNDERWAY, NOBODY
        return 0
    if fight.foe.hull > 0:
        return take_fire(run.ship, run.crew, fight.enemy, dice, config.combat, log)
    win_salvage(run, fight.enemy, config, log)
    run.phase = Phase.UNDERWAY
    return 0


@rule
def win_salvage(run: Run, enemy: int, config: Rules, log: Log) -> None:
    """Count a foe of an `Enemy` kind as destroyed, and leave its salvage pending."""
    emit(log, Happening.FOE_DESTROYED, who=CAPTAIN, subject=enemy)
    add_stakes(run.pending, config.combat.enemies[enemy].spoils, salvage_yield(run.ship, config), 1.0)
    run.tally.fights_won += 1


@hot_rule
def settle(run: Run, sanity_before: float, dice: Stream, config: Rules, log: Log) -> None:
    """End a step: pay out the stakes, live the days that are pending, and see whether the run has ended.

    Args:
        sanity_before: The crew's sanity when the step began.
    """
    first_day = run.day
    if run.pending.has_stakes:
        pay_out(run, dice, config, log)
    if run.ship.defences.hull == 0:
        end_run(run, Ending.DESTROYED, config, log)
    count_buffs(run.ship, run.crew, run.vault, config)
    while run.pending.days > 0 and run.ending == Ending.PLAYING:
        run.pending.days -= 1
        _pass_day(run, dice, config, log)
    if run.ending == Ending.PLAYING:
        apply_modifiers(run, run.day - first_day, sanity_before, config)
    run.worth = net_worth(run, config)


@rule
def _pass_day(run: Run, dice: Stream, config: Rules, log: Log) -> None:
    ship, curses = run.ship, config.archeotech
    run.day += 1
    change_charge(ship, daily_power(ship, config), config.ship)
    solace = config.buffs.chaplain * buff(ship, Role.CHAPLAIN) - curses.whispers * int(
        ship.curses[Curse.WHISPERS]
    )
    change_spirits(run.crew, -curses.gloom * int(ship.curses[Curse.GLOOM]), solace)
    if live_a_day(run.crew, run.hold, dice, config.crew, log):
        end_run(run, Ending.MUTINY, config, log)
    elif run.day >= config.run.days:
        end_run(run, Ending.OUT_OF_TIME, config, log)
    count_buffs(ship, run.crew, run.vault, config)


@rule
def count_buffs(ship: Ship, crew: Crew, vault: Vault, config: Rules) -> None:
    """Total the ship's buffs and curses: the crew's skill unless it sulks, and every relic held."""
    for role in range(ROLES):
        ship.buffs[role] = 0 if sulking(crew, config.crew) else int(crew.berths[role].skill)
    ship.curses[:] = 0
    for place in range(VAULT):
        relic = vault.relics[place]
        ship.buffs[int(relic.buff)] += relic.strength
        ship.curses[int(relic.curse)] += 1
