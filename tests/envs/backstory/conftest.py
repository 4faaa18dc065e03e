"""A bare sea on which a test sets up a position. The rules run on it as plain Python."""

import numpy as np
import pytest

from freebooter.envs.backstory import GAME
from freebooter.envs.backstory.happenings import Happening, Why
from freebooter.envs.backstory.rules import fleet, game, relations, territory, war
from freebooter.envs.backstory.rules.grid import tile_at
from freebooter.envs.backstory.rules.powers import update_strengths
from freebooter.envs.backstory.state import FIRST_BAND, WILD, Building, State
from freebooter.envs.core import NOBODY, Log, scratch, start

# Nothing happens by chance, nobody earns anything, and every shot does 3.
CALM = [
    "seats=4", "map.width=32", "map.height=24", "items.chance=0", "monsters.chance=0", "pirates.chance=0",
    "pirates.after_war_chance=0", "ships.explore_chance=0", "ships.restless_chance=0", "ships.seen_chance=1",
    "battle.miss_chance=0", "battle.least_damage=3", "battle.most_damage=3", "dealings.envy_ratio=10",
    "economy.city_income=0", "economy.dock_income=0", "economy.tile_income=0", "economy.catch=0",
    "economy.upkeep=0", "war.collapse_ships=0", "war.collapse_share=0", "war.talks_from=0",
]  # fmt: skip


class Sea:
    """Each faction has 100 resources and a city on the bottom row, out of the way."""

    def __init__(self, *changes, seed=0):
        by_key = {change.partition("=")[0]: change for change in (*CALM, *changes)}  # The test's own win.
        self.config = GAME.configure(None, list(by_key.values()))
        self.state, self.log = scratch(State), scratch(Log)
        state, chart, self.powers = self.state, self.state.chart, self.state.powers
        self.log.recording, state.episode.seats, state.war.ended = True, self.config.seats, NOBODY
        start(state.chance.dice, seed)
        chart.width, chart.height, self.powers[WILD].tiles = 32, 24, 32 * 24
        chart.owner[:], chart.ship[:], chart.island[:], chart.site[:] = WILD, NOBODY, NOBODY, NOBODY
        state.bonds["grievance"] = state.bonds["favour"] = NOBODY
        for seat in range(self.config.seats):
            state.turn_order[seat], self.powers[seat].resources = seat, 100
            self.powers[seat].home = self.port(seat, (4 * seat, 20), Building.CITY)

    def land(self, at):
        self.state.chart.island[tile_at(*at)] = 0

    def own(self, power, corner, far_corner=None):
        (left, top), (right, bottom) = corner, far_corner or corner
        for column, row in np.ndindex(right - left + 1, bottom - top + 1):
            territory.set_owner(self.state, tile_at(left + column, top + row), power)

    def owner(self, at):
        return self.state.chart.owner[tile_at(*at)]

    def port(self, power, at, building=Building.DOCK):
        chart, tile = self.state.chart, tile_at(*at)
        self.land(at)
        self.own(WILD, at)
        chart.sites[chart.site_count].tile, chart.site[tile] = tile, chart.site_count
        chart.site_count += 1
        self.own(power, at)
        if building != Building.NONE:
            territory.build_port(
                self.state, power, chart.site_count - 1, building, Why.PLAIN, NOBODY, self.log
            )
        return tile

    def ship(self, power, at, health=None):
        slot = fleet.launch(self.state, power, tile_at(*at), Why.PLAIN, NOBODY, self.config, self.log)
        ship = self.state.ships[slot]
        ship.health = health or ship.health
        return ship

    def slot(self, ship):
        return int(self.state.chart.ship[ship.tile])

    def band(self, corner, far_corner=None):
        """A pirate band that holds these tiles. It needs a ship before the turn ends."""
        band = FIRST_BAND + self.state.bands
        self.state.bands += 1
        self.powers[band].at_large, self.powers[band].home = True, tile_at(*corner)
        self.own(band, corner, far_corner)
        return band

    def value(self, seat, other):
        return relations.bond(self.state, seat, other).value

    def relate(self, seat, other, value):
        pair = relations.bond(self.state, seat, other)
        pair.value, pair.wronged = value, seat

    def war(self, attacker=0, defender=1):
        """A war that began a turn ago."""
        self.relate(attacker, defender, -10)
        war.start_or_join_war(self.state, self.config, self.log)
        self.state.episode.clock += 1

    def legal(self, seat):
        update_strengths(self.state, self.config)
        mask = np.zeros(len(GAME.actions), np.int8)
        game.legal(self.state, seat, self.config, mask)
        return {GAME.action_names[action] for action in np.flatnonzero(mask)}

    def play(self, actions=None):
        """One step. `actions` are names by seat, and the others wait or deny."""
        chosen = [GAME.action_names.index("deny" if self.state.answering else "wait")] * self.config.seats
        for seat, name in (actions or {}).items():
            assert game.decides(self.state, seat)
            assert name in self.legal(seat)
            chosen[seat] = GAME.action_names.index(name)
        game.step(self.state, chosen, self.config, self.log)

    def turns(self, count):
        until = self.state.episode.clock + count
        while self.state.episode.clock < until:
            self.play()

    def events(self, name):
        events = self.log.events[: self.log.count]
        return list(events[events["kind"] == Happening[name.upper()]])

    def event(self, name):
        (event,) = self.events(name)
        return event


@pytest.fixture
def sea_with():
    return Sea


@pytest.fixture
def sea():
    return Sea()
