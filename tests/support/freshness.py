"""Checks that no figure which a state keeps worked out has gone stale."""

from copy import deepcopy

from freebooter.envs.sectors.kinds import Phase
from freebooter.envs.sectors.rules.chart import plot_routes
from freebooter.envs.sectors.rules.run import count_buffs
from freebooter.envs.sectors.rules.score import net_worth
from freebooter.envs.sectors.rules.ship import refit
from freebooter.envs.voyage.rules.routes import read_leads
from freebooter.envs.voyage.rules.standing import open_ports
from freebooter.envs.voyage.rules.waters import mark_of, tile_of


def run_is_fresh(run, config):
    """What a run keeps worked out must equal what the rules would work out now."""
    if run.ending:
        return
    fresh = deepcopy(run)
    plot_routes(fresh.chart, fresh.galaxy)
    refit(fresh.ship, fresh.hold, config.ship)
    count_buffs(fresh.ship, fresh.crew, fresh.vault, config)
    for part in ("chart", "ship", "hold"):
        assert run[part] == fresh[part], f"stale {part}"
    assert run.worth == net_worth(run, config), "stale worth"
    routes = run.chart.routes[: run.chart.count]
    for part in ("station", "visited"):
        assert (routes[part] == run.galaxy.sectors[part][routes["sector"]]).all(), f"stale {part}"


def voyage_is_fresh(state, config):
    """The same for the ports, the clues and the way to the lookout's mark."""
    if state.episode.endings[0]:
        return
    run_is_fresh(state.run, config)
    fresh = deepcopy(state)
    open_ports(fresh, config)
    assert state.run.galaxy == fresh.run.galaxy, "stale ports"
    read_leads(fresh, config)
    assert state.logbook == fresh.logbook, "stale clues"
    if state.run.phase == Phase.UNDERWAY:
        seat = state.sea.on_turn
        goal = tile_of(state, seat, state.sea.orders[seat].course)
        assert state.board.marks[mark_of(state.sea, seat)] == goal, "stale course"
