"""Set positions for Voyage."""

from freebooter.envs.core import NOBODY, Log, scratch
from freebooter.envs.core.hexgrid.hexes import tile_at
from freebooter.envs.sectors.kinds import Phase
from freebooter.envs.voyage.kinds import Building, Place
from freebooter.envs.voyage.rules.raid import raider_appears
from freebooter.envs.voyage.rules.standing import open_ports
from freebooter.envs.voyage.rules.waters import tile_of
from support.ships import on_a_voyage

CENTRE = tile_at(20, 4)


def seen(helm):
    return helm.env.game.layout.named(helm.env.restore(helm.env.snapshot())[0])


def off_a_port(building=Building.CITY, standing=0.0, **changes):
    """At rest beside this sector's port, which is still to be visited."""
    helm = on_a_voyage(**changes)
    state = helm.env.table
    province = state.realm.provinces[state.run.galaxy.here]
    province.building, state.realm.standing[province.owner] = building, standing
    state.run.port.opened = False
    open_ports(state, helm.env.config)
    return helm.put(tile_of(state, 0, Place.STATION) + 1)


def standing_here(helm):
    return helm.env.view()["port"]["standing"]


def in_a_fight(offset, enemy=0, raider="end_turn", **changes):
    """The captain heads east, with a raider `offset` away that only ever tries the action named."""

    def opponent(obs, mask):
        return helm.env.action_names.index(raider)

    options = {"opponents": opponent, "record": True}
    helm = on_a_voyage(options=options, **{"guns__aim": 1, "guns__falloff": 0} | changes).put(CENTRE)
    state = helm.env.table
    state.run.encounter.hazard, state.sea.hazard_tile = enemy, CENTRE + offset
    state.run.crew.berths["skill"][:] = state.run.ship.buffs[:] = 0
    raider_appears(state, helm.env.config, scratch(Log))
    assert (state.run.phase, state.run.encounter.hazard) == (Phase.UNDERWAY, NOBODY)
    return helm.set()
