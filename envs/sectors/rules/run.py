"""A run's scenes: how each opens, what an action does in it, and how days pass.

A scene that is over leaves the phase UNDERWAY, and a jump leaves it ARRIVING. What comes next is up to
the game that holds the run: it calls `arrive`, then `meet_hazard`, `meet_boon`, `dock` and `open_chart`.
"""

from ...core import NOBODY, Log, Stream, draw, hot_rule, rule
from ...core.chance import Chance
from ..actions import Action
from ..config import Rules
from ..kinds import CELLS, ENEMIES, ROLES, VAULT, Curse, Ending, Happening, Phase, Role, Upgrade, note
from ..state import Crew, Run, Ship, Vault
from .chart import delusion_odds, plot_routes, read_routes
from .combat import fire, flee, start_fight, take_fire
from .crew import live_a_day, shake, sign_on, sulking
from .encounters import DECLINED, choose, salvage_yield
from .galaxy import boon_in, boon_odds, chart_around, hazard_in, lay_hazard
from .market import drift
from .pending_effects import owe, pay_out
from .score import end_run, net_worth
from .ship import buff, change_charge, commission, daily_power, level
from .station import deal, docked, open_port
from .warp import can_jump, jump


@rule
def begin(run: Run, chance: Chance, config: Rules) -> None:
    """Start a run in a galaxy that is already laid out. The phase is ARRIVING, at home."""
    commission(run.ship, run.hold, config)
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
        note(log, Happening.ARRIVED, galaxy.here, NOBODY, 0.0)
    lay_hazard(sector, chance.weather, config)  # For the next visit.
    run.tally.sectors_visited += int(not sector.visited)
    chart_around(galaxy, config.galaxy)
    plot_routes(run.chart, galaxy)
    galaxy.mirage = draw(chance.weather)
    run.phase, run.port.opened = Phase.UNDERWAY, False
    survey(run, config)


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


@rule
def survey(run: Run, config: Rules) -> None:
    """Take the chart's readings anew."""
    read_routes(run.chart, run.galaxy, run.crew.sanity, level(run.ship, Upgrade.SCANNER) > 0, run.day, config)


@rule
def meet_hazard(run: Run, dice: Stream, config: Rules, log: Log) -> None:
    encounter = run.encounter
    encounter.row, encounter.is_boon, encounter.hazard = encounter.hazard, False, NOBODY
    note(log, Happening.HAZARD_MET, encounter.row, NOBODY, 0.0)
    run.phase = Phase.COMBAT if encounter.row < ENEMIES else Phase.EVENT
    if run.phase == Phase.COMBAT:
        start_fight(run.fight, encounter.row, dice, config.combat)


@rule
def meet_boon(run: Run, log: Log) -> None:
    encounter = run.encounter
    encounter.row, encounter.is_boon, encounter.boon = encounter.boon, True, NOBODY
    note(log, Happening.BOON_MET, encounter.row, NOBODY, 0.0)
    run.phase = Phase.EVENT


@rule
def dock(run: Run, weather: Stream, config: Rules, log: Log) -> None:
    """Docking again before the next jump finds the station as it was left."""
    galaxy = run.galaxy
    note(log, Happening.DOCKED, galaxy.here, NOBODY, 0.0)
    if not run.port.opened:
        drift(galaxy.markets[galaxy.here], int(galaxy.sectors[galaxy.here].world), run.day, weather, config)
        open_port(run.port, run.ship, weather, config, log)
    run.phase = Phase.MARKET


@rule
def open_chart(run: Run, config: Rules, log: Log) -> None:
    """With no fuel for any route and no station to retire at, the ship is stranded."""
    run.phase = Phase.CHART
    survey(run, config)
    if not run.galaxy.sectors[run.galaxy.here].station and not can_jump(
        run.chart, run.ship, run.hold, config
    ):
        end_run(run, Ending.STRANDED, config, log)


@hot_rule
def act(run: Run, action: int, armour: int, dice: Stream, config: Rules, log: Log) -> int:
    """Play a legal action of the scene in hand, and return any blow from a foe. `settle` must follow."""
    if action == Action.RETIRE:
        end_run(run, Ending.RETIRED, config, log)
    elif action == Action.DEPART:
        run.phase = Phase.UNDERWAY
    elif docked(run.phase):
        deal(run, action, config, log)
        if action == Action.UPGRADE + Upgrade.SCANNER:
            survey(run, config)
    elif run.phase == Phase.COMBAT:
        return _fight(run, action, armour, dice, config, log)
    elif run.phase == Phase.EVENT:
        choose(run.encounter, action - Action.DECLINE, run.ship, run.due, dice, config, log)
        run.tally.boons_taken += int(run.encounter.is_boon and action - Action.DECLINE != DECLINED)
        run.phase = Phase.UNDERWAY
    elif action == Action.WAIT:
        note(log, Happening.WAITED, NOBODY, NOBODY, 0.0)
        run.due.days, run.phase = run.due.days + 1, Phase.UNDERWAY
    else:
        jump(run, run.chart.routes[action - Action.JUMP], dice, config, log)
        run.phase = Phase.ARRIVING
    return 0


@rule
def _fight(run: Run, action: int, armour: int, dice: Stream, config: Rules, log: Log) -> int:
    fight = run.fight
    if action != Action.FLEE:
        if fight.shots == 0:
            note(log, Happening.HAZARD_FACED, fight.enemy, NOBODY, 0.0)
        weapon, cell = divmod(action - Action.FIRE, CELLS)
        fire(fight, run.ship, run.hold, weapon, cell, dice, config, log)
    elif flee(fight, run.ship, dice, config, log):
        run.phase, run.encounter.boon = Phase.UNDERWAY, NOBODY
        return 0
    if fight.foe.hull > 0:
        return take_fire(run.ship, armour, run.crew, fight.enemy, dice, config.combat, log)
    win_salvage(run, fight.enemy, config, log)
    run.phase = Phase.UNDERWAY
    return 0


@rule
def win_salvage(run: Run, enemy: int, config: Rules, log: Log) -> None:
    note(log, Happening.FOE_DESTROYED, enemy, NOBODY, 0.0)
    owe(run.due, config.combat.enemies[enemy].spoils, salvage_yield(run.ship, config), 1.0)
    run.tally.fights_won += 1


@hot_rule
def settle(run: Run, armour: int, dice: Stream, config: Rules, log: Log) -> None:
    """Pay out the stakes and live the days that are due, then see whether the run has ended."""
    if run.due.pending:
        pay_out(run, armour, dice, config, log)
    if run.ship.defences.hull == 0:
        end_run(run, Ending.DESTROYED, config, log)
    count_buffs(run.ship, run.crew, run.vault, config)
    while run.due.days > 0 and run.ending == Ending.PLAYING:
        run.due.days -= 1
        _pass_day(run, dice, config, log)
    run.worth = net_worth(run, config)


@rule
def _pass_day(run: Run, dice: Stream, config: Rules, log: Log) -> None:
    ship, curses = run.ship, config.archeotech
    run.day += 1
    change_charge(ship, daily_power(ship, config), config.ship)
    solace = config.buffs.chaplain * buff(ship, Role.CHAPLAIN) - curses.whispers * int(
        ship.curses[Curse.WHISPERS]
    )
    shake(run.crew, -curses.gloom * int(ship.curses[Curse.GLOOM]), solace)
    if live_a_day(run.crew, run.hold, dice, config.crew, log):
        end_run(run, Ending.MUTINY, config, log)
    elif run.day >= config.run.days:
        end_run(run, Ending.OUT_OF_TIME, config, log)
    count_buffs(ship, run.crew, run.vault, config)


@rule
def count_buffs(ship: Ship, crew: Crew, vault: Vault, config: Rules) -> None:
    """Members give their skill unless they sulk. Relics work, and so do their curses, while they are held."""
    for role in range(ROLES):
        ship.buffs[role] = 0 if sulking(crew, config.crew) else int(crew.berths[role].skill)
    ship.curses[:] = 0
    for place in range(VAULT):
        relic = vault.relics[place]
        ship.buffs[int(relic.buff)] += relic.strength
        ship.curses[int(relic.curse)] += 1
