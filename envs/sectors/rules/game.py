"""Sectors as a game of its own: in each sector the hazard, the boon, the station and the chart, in turn."""

from ...core import NOBODY, Array, Log, Mask, end_seat, hot_rule, rule, tick
from ...core.chance import Chance
from ..config import Rules, SectorsConfig
from ..kinds import CAPTAIN, Ending, Phase
from ..state import Run, State, Summary
from .galaxy import lay_galaxy
from .legal import legal_actions
from .run import arrive, dock, meet_boon, meet_hazard, open_chart, play_action, settle, start_run
from .score import run_potential, run_score, succeeded, summarise_run


@hot_rule
def reset(state: State, config: SectorsConfig, log: Log) -> None:
    """Start a run, at the home station of a new galaxy."""
    lay_galaxy(state.run.galaxy, state.chance.map, config)
    start_run(state.run, state.chance, config)
    next_scene(state.run, state.chance, config, log)


@hot_rule
def step(state: State, actions: Array[int], config: SectorsConfig, log: Log) -> None:
    """Play the captain's action, and all that follows from it up to the next decision."""
    run, dice, sanity_before = state.run, state.chance.dice, state.run.crew.sanity
    play_action(run, actions[CAPTAIN], dice, config, log)
    settle(run, sanity_before, dice, config, log)
    while state.episode.clock < run.day:
        tick(state.episode, log)
    if run.ending == Ending.PLAYING and run.phase >= Phase.ARRIVING:
        next_scene(run, state.chance, config, log)
    if run.ending != Ending.PLAYING:
        end_seat(state.episode, CAPTAIN, run.ending, succeeded(run, config.run))


@rule
def next_scene(run: Run, chance: Chance, config: Rules, log: Log) -> None:
    """Open what comes next in this sector: the hazard, the boon, the station or the chart."""
    if run.phase == Phase.ARRIVING:
        arrive(run, chance, config, log)
    if run.encounter.hazard != NOBODY:
        meet_hazard(run, chance.dice, config, log)
    elif run.encounter.boon != NOBODY:
        meet_boon(run, log)
    elif run.galaxy.sectors[run.galaxy.here].station and not run.port.opened:
        dock(run, chance.weather, config, log)
    else:
        open_chart(run, config, log)


@rule
def decides(state: State, seat: int) -> bool:
    """Whether a seat acts in the next step. The captain always does."""
    return True


@hot_rule
def legal(state: State, seat: int, config: SectorsConfig, mask: Mask) -> None:
    """Mark the captain's legal actions."""
    legal_actions(state.run, config, mask)


@hot_rule
def score(state: State, seat: int, config: SectorsConfig) -> float:
    """The captain's score, as `run_score` gives it."""
    return run_score(state.run, config.run)


@hot_rule
def potential(state: State, seat: int, config: SectorsConfig) -> float:
    """The potential for reward shaping, as `run_potential` gives it."""
    return run_potential(state.run, config)


@rule
def summarise(state: State, seat: int, config: SectorsConfig, summary: Summary) -> None:
    """Fill in the figures of a finished episode."""
    summarise_run(state.run, summary)
