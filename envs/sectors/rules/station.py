"""A visit to a station: the market with its shipyard, the archeotech dealer and the hiring hall."""

from ...core import Log, Stream, between, clear, copy_into, emit, happens, hot_rule, rule
from ..actions import Action
from ..config import ArcheotechConfig, Rules, StationConfig
from ..kinds import CAPTAIN, MAX_HULL, MAX_LEVEL, OFFERS, ROLES, UPGRADES, Happening, Phase
from ..state import Crew, Hold, Member, Port, Run, Ship
from .archeotech import buy_relic, emit_relic, relic_cost, relic_proceeds, roll_relic, sell_relic
from .crew import change_spirits, fill_a_berth
from .market import buy, sell, spread
from .ship import level, on_sale, refit, upgrade_price


@hot_rule
def docked(phase: int) -> bool:
    """Whether a `Phase` is one of a station's counters."""
    return Phase.MARKET <= phase <= Phase.CREW


@hot_rule
def can_retire(run: Run) -> bool:
    """Whether the captain may turn back from the chart and retire: only to a station that was docked at."""
    return run.galaxy.sectors[run.galaxy.here].station and run.port.opened


@rule
def open_port(port: Port, ship: Ship, weather: Stream, config: Rules, log: Log) -> None:
    """Lay out the relics and recruits of one visit."""
    clear(port)
    port.opened, port.actions_left = True, config.station.actions
    lay_offers(port, weather, config.archeotech)
    lay_candidates(port, weather, config.station)
    for place in range(OFFERS):
        if port.offers[place].strength > 0:
            emit_relic(log, Happening.RELIC_OFFERED, port.offers[place], 0)
    for role in range(ROLES):
        if port.candidates[role].skill > 0:
            emit(
                log,
                Happening.RECRUIT_OFFERED,
                who=CAPTAIN,
                subject=role,
                detail=int(port.candidates[role].name),
            )
    for part in range(UPGRADES):
        if on_sale(ship, part, config.upgrades):
            emit(log, Happening.UPGRADE_OFFERED, who=CAPTAIN, subject=part)


@rule
def lay_offers(port: Port, weather: Stream, config: ArcheotechConfig) -> None:
    """Draw the relics that a station has for sale."""
    for place in range(OFFERS):
        clear(port.offers[place])
        if happens(weather, config.on_offer):
            roll_relic(port.offers[place], weather, config)


@rule
def lay_candidates(port: Port, weather: Stream, config: StationConfig) -> None:
    """Draw the recruits that a station has for hire."""
    for role in range(ROLES):
        clear(port.candidates[role])
    for _ in range(config.candidates):
        fill_a_berth(port.candidates, between(weather, 1, MAX_LEVEL), weather)


@hot_rule
def repair_quote(ship: Ship, config: StationConfig) -> tuple[int, int]:
    """The hull that one repair mends, and its cost."""
    mended = min(config.repair_lot, MAX_HULL - ship.defences.hull)
    return mended, mended * config.repair_price


@hot_rule
def hire_price(candidate: Member, config: StationConfig) -> int:
    """The credits to hire a candidate."""
    return config.hire_price * int(candidate.skill)


@rule
def play_at_station(run: Run, action: int, config: Rules, log: Log) -> None:
    """Play any action at a counter but departing and retiring."""
    run.port.actions_left -= 1
    if action == Action.NEXT_COUNTER:
        run.port.toured |= run.phase == Phase.CREW
        run.phase = Phase.MARKET if run.phase == Phase.CREW else run.phase + 1
    elif action < Action.REPAIR:
        market, margin = run.galaxy.markets[run.galaxy.here], spread(run.ship, config)
        if action < Action.SELL:
            buy(market, run.hold, action - Action.BUY, margin, config, log)
        else:
            sell(market, run.hold, action - Action.SELL, margin, config, log)
    elif action < Action.BUY_RELIC:
        _deal_at_yard(run.ship, run.hold, action, config, log)
    elif action < Action.HIRE:
        _deal_in_relics(run, action, config, log)
    else:
        _deal_with_crew(run.port, run.crew, run.hold, action, config.station, log)


@rule
def _deal_at_yard(ship: Ship, hold: Hold, action: int, config: Rules, log: Log) -> None:
    if action == Action.REPAIR:
        mended, cost = repair_quote(ship, config.station)
        ship.defences.hull += mended
        emit(log, Happening.REPAIRED, who=CAPTAIN, detail=mended, amount=float(cost))
    else:
        part = action - Action.UPGRADE
        cost = upgrade_price(ship, part, config.upgrades)
        ship.levels[part] += 1
        refit(ship, hold, config.ship)
        emit(log, Happening.UPGRADED, who=CAPTAIN, subject=part, detail=level(ship, part), amount=float(cost))
    hold.credits -= cost


@rule
def _deal_in_relics(run: Run, action: int, config: Rules, log: Log) -> None:
    sector, margin = run.galaxy.sectors[run.galaxy.here], spread(run.ship, config)
    if action < Action.SELL_RELIC:
        offer = run.port.offers[action - Action.BUY_RELIC]
        buy_relic(run.vault, run.hold, offer, relic_cost(offer, sector, margin, config), log)
    else:
        relic = run.vault.relics[action - Action.SELL_RELIC]
        sell_relic(run.hold, relic, relic_proceeds(relic, sector, margin, config), log)


@rule
def _deal_with_crew(port: Port, crew: Crew, hold: Hold, action: int, config: StationConfig, log: Log) -> None:
    if action == Action.SHORE_LEAVE:
        cost, port.rested = config.leave_price, True
        change_spirits(crew, config.leave_morale, config.leave_sanity)
        emit(log, Happening.SHORE_LEAVE, who=CAPTAIN, amount=float(cost))
    elif action < Action.TRAIN:
        role = action - Action.HIRE
        cost = hire_price(port.candidates[role], config)
        copy_into(crew.berths[role], port.candidates[role])
        clear(port.candidates[role])
        emit(
            log,
            Happening.HIRED,
            who=CAPTAIN,
            subject=role,
            detail=int(crew.berths[role].name),
            amount=float(cost),
        )
    else:
        role, cost = action - Action.TRAIN, config.training_price
        crew.berths[role].skill += 1
        emit(
            log,
            Happening.TRAINED,
            who=CAPTAIN,
            subject=role,
            detail=int(crew.berths[role].name),
            amount=float(cost),
        )
    hold.credits -= cost
