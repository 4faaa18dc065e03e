"""The course of a voyage: its start, what follows each action, its end and the score."""

from ...core import NOBODY, Array, Log, emit, end_seat, hot_rule, rule, tick
from ...core.hexgrid.hexes import hex_distance
from ...sectors.actions import Action
from ...sectors.kinds import CAPTAIN, Ending, Enemy, Phase, Upgrade
from ...sectors.parts import (
    PROSPECTS,
    arrive,
    dock,
    docked,
    lay_galaxy,
    meet_boon,
    meet_hazard,
    open_chart,
    play_action,
    run_potential,
    run_score,
    settle,
    start_run,
    succeeded,
    summarise_run,
)
from ..actions import Order
from ..config import VoyageConfig
from ..kinds import CLUES_SEEN, RAIDER, Deed, Outcome, Place
from ..state import State, Summary
from .finds import ask_around, salvage
from .item_effects import emit_parry, rebate
from .legal import find_alongside
from .raid import end_encounter, raider_appears, raider_leaves, raider_score, shoot, stage_encounter
from .rounds import pass_turn, steer
from .routes import hazard_in_province, read_leads
from .ships import ship_of
from .standing import change_standing, open_ports, port_is_open, province_here
from .waters import beside, follow_course, lay_waters, on_board, remove_place, usual_course

_CLUE_PROMISE = 0.25  # For shaping: the share of a find that knowing of it is worth.


@hot_rule
def reset(state: State, config: VoyageConfig, log: Log) -> None:
    """Start a voyage, with the captain ashore at home, or at sea if the episode is one encounter."""
    run = state.run
    lay_galaxy(run.galaxy, state.chance.map, config)
    run.galaxy.here = state.realm.home
    open_ports(state, config)
    start_run(run, state.chance, config)
    enter_sector(state, config, log)
    if config.raid.alone:
        state.sea.on_turn = RAIDER
    else:
        _go_ashore(state, config, log)


@rule
def enter_sector(state: State, config: VoyageConfig, log: Log) -> None:
    """Arrive in a sector: lay out its sea, launch any raider, and read the routes."""
    encounter = state.run.encounter
    arrive(state.run, state.chance, config, log)
    if config.raid.alone:
        stage_encounter(state.run, state.chance.map, config)
    else:
        encounter.hazard = hazard_in_province(province_here(state), encounter.hazard)
    lay_waters(state, config, log)
    if encounter.hazard == Enemy.RAIDER or encounter.hazard == Enemy.WARSHIP:
        raider_appears(state, config, log)
    if config.raid.alone:
        for place in range(Place.STATION, Place.HAZARD):
            remove_place(state, place)
    read_leads(state, config)


@hot_rule
def step(state: State, actions: Array[int], config: VoyageConfig, log: Log) -> None:
    """Play the action of the seat on turn, and all that follows from it up to the next decision."""
    run, seat, sanity_before = state.run, state.sea.on_turn, state.run.crew.sanity
    action = actions[seat]
    if action < Order.HELM:
        _play_scene(state, action, config, log)
    elif action < Order.HEAD_FOR:
        steer(state, seat, action - Order.HELM, config, log)
    else:
        _play_order(state, seat, action, config, log)
    if state.raider.present:
        _dismiss_raider_if_done(state, seat, action, config, log)
    _settle_step(state, action, sanity_before, config, log)
    if run.ending != Ending.PLAYING:
        _end_voyage(state, seat, config)
    elif run.phase == Phase.ARRIVING:
        enter_sector(state, config, log)
    elif run.phase == Phase.UNDERWAY:
        _meet_what_is_near(state, config, log)


@hot_rule
def _settle_step(state: State, action: int, sanity_before: float, config: VoyageConfig, log: Log) -> None:
    """Pay out what is pending and let the days pass. Most steps at sea have nothing to settle."""
    run = state.run
    plain_sailing = Order.HELM <= action < Order.SHOOT and run.ship.defences.hull > 0
    if not plain_sailing or run.pending.days > 0 or run.pending.has_stakes:
        settle(run, sanity_before, state.chance.dice, config, log)
        if action == Action.WAIT and run.ending == Ending.PLAYING:
            open_chart(run, config, log)
            read_leads(state, config)
    while state.episode.clock < run.day:
        tick(state.episode, log)


@hot_rule
def _play_scene(state: State, action: int, config: VoyageConfig, log: Log) -> None:
    """One of Sectors' actions."""
    run, ship = state.run, state.run.ship.defences
    casts_off = docked(run.phase) and (action == Action.DEPART or action == Action.RETIRE)
    if casts_off and port_is_open(state) and run.hold.credits != state.logbook.credits_at_dock:
        rebate(state, log)
        change_standing(state, config.standing.trade, config, log)
    blow = play_action(run, action, state.chance.dice, config, log)
    emit_parry(ship, blow, log)
    if action == Action.FLEE and run.encounter.boon == NOBODY:
        remove_place(state, Place.BOON)
    elif action == Action.UPGRADE + Upgrade.SCANNER:
        read_leads(state, config)


@rule
def _play_order(state: State, seat: int, action: int, config: VoyageConfig, log: Log) -> None:
    """One of Voyage's own actions."""
    run, orders = state.run, state.sea.orders[seat]
    if action < Order.SHOOT:
        orders.course, orders.course_set = action - Order.HEAD_FOR, True
    elif action < Order.DOCK:
        shoot(state, seat, action - Order.SHOOT, config, log)
    elif action == Order.DOCK:
        _go_ashore(state, config, log)
    elif seat == CAPTAIN:
        if action == Order.SALVAGE:
            kind, run.ship.defences.inertia = find_alongside(state), 0
            salvage(state, kind, config, log)
            remove_place(state, Place.WRECK + kind)
        elif action == Order.OPEN_CHART:
            open_chart(run, config, log)
        elif action == Order.ASK_AROUND:
            ask_around(state, config, log)
        else:
            run.hold.credits -= config.standing.amends_price
            state.logbook.credits_at_dock -= config.standing.amends_price  # This is no dealing.
            change_standing(state, config.standing.amends, config, log)
        run.port.actions_left -= int(docked(run.phase))
        read_leads(state, config)


@rule
def _go_ashore(state: State, config: VoyageConfig, log: Log) -> None:
    dock(state.run, state.chance.weather, config, log)
    state.logbook.credits_at_dock, state.logbook.questions = state.run.hold.credits, 0
    ship_of(state, CAPTAIN).inertia = 0
    usual_course(state)
    if not port_is_open(state):
        emit(log, Deed.REFUSED, who=CAPTAIN, subject=state.run.galaxy.here)


@rule
def _dismiss_raider_if_done(state: State, seat: int, action: int, config: VoyageConfig, log: Log) -> None:
    """It is gone once it sinks, withdraws or tires, or the captain docks or leaves the board."""
    raider, left = state.raider, action == Order.OPEN_CHART
    if left or action == Order.DOCK or raider.ship.defences.hull == 0 or raider.rounds_left == 0:
        raider_leaves(state, config, log)
        if config.raid.alone:
            end_encounter(state, left and seat == CAPTAIN, config)
        elif state.sea.on_turn == RAIDER:
            pass_turn(state, config)


@hot_rule
def _meet_what_is_near(state: State, config: VoyageConfig, log: Log) -> None:
    """The hazard strikes within its reach, and the boon is met alongside."""
    sea = state.sea
    if sea.on_turn == CAPTAIN:
        tile = ship_of(state, CAPTAIN).tile
        if on_board(sea, Place.HAZARD) and hex_distance(tile, sea.hazard_tile) <= config.board.hazard_reach:
            remove_place(state, Place.HAZARD)
            meet_hazard(state.run, state.chance.dice, config, log)
        elif beside(state, CAPTAIN, Place.BOON):
            remove_place(state, Place.BOON)
            meet_boon(state.run, log)
    if sea.orders[sea.on_turn].course >= Place.HAZARD:
        follow_course(state, sea.on_turn)


@rule
def _end_voyage(state: State, seat: int, config: VoyageConfig) -> None:
    """The raider wins if the captain goes down while it is on the board."""
    run = state.run
    won = state.raider.present and run.ending == Ending.DESTROYED
    end_seat(state.episode, CAPTAIN, run.ending, succeeded(run, config.run))
    end_seat(state.episode, RAIDER, Outcome.VICTORIOUS if won else Outcome.STANDOFF, won)


@hot_rule
def decides(state: State, seat: int) -> bool:
    """Whether a seat acts in the next step. At sea, the captain and a raider take turns."""
    return seat == state.sea.on_turn


@hot_rule
def score(state: State, seat: int, config: VoyageConfig) -> float:
    """A seat's score: Sectors' for the captain, and `raider_score` for the raider."""
    return run_score(state.run, config.run) if seat == CAPTAIN else raider_score(state, config)


@hot_rule
def potential(state: State, seat: int, config: VoyageConfig) -> float:
    """The potential for reward shaping: Sectors', less each round as it passes, plus some for clues held."""
    if seat == RAIDER:
        return 0.0
    logbook, promised = state.logbook, 0
    for index in range(min(logbook.clue_count, CLUES_SEEN)):
        promised += logbook.clues[index].worth
    spent = state.sea.watch / (config.sailing.rounds_per_day * config.run.days)
    return run_potential(state.run, config) + _CLUE_PROMISE * promised / config.run.target - PROSPECTS * spent


@rule
def summarise(state: State, seat: int, config: VoyageConfig, summary: Summary) -> None:
    """Fill in the figures of a finished episode, which are the same for both seats."""
    tally = state.tally
    summarise_run(state.run, summary)
    summary.rounds, summary.collisions = tally.rounds, tally.collisions
    summary.clues, summary.finds = tally.clues, tally.finds
    summary.salvaged, summary.items = tally.salvaged, tally.items
    summary.raider_damage, summary.raider_loot = tally.raider_damage, tally.raider_loot
    summary.raider_losses = tally.raider_losses
