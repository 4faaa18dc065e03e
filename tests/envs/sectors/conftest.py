import numpy as np
import pytest

from freebooter.envs.core import NOBODY, Log, Stream, scratch, start
from freebooter.envs.core.engine.driver import LOOK
from freebooter.envs.sectors.kinds import Good, Happening, Phase, Role, Trait, World
from freebooter.envs.sectors.rules import run as scenes
from support.tables import make

# Nothing happens unless a test asks for it.
QUIET = {
    "crew": {"members": 0},
    "galaxy": {"stations": 1},
    "hazards": {"odds": [0, 0, 0], "madness": 0},
    "boons": {"odds": 0, "wilds": 0},
    "archeotech": {"on_offer": 0},
}


class Position:
    """A run at the home market, with no crew, to be arranged by hand and played by action names."""

    def __init__(self, settings):
        game = make("sectors").game
        self.config = game.configure(
            game.configure(QUIET), [f"{key}={value!r}" for key, value in settings.items()]
        )
        self.env = make("sectors", self.config, record=True, strict=True, render_mode="ansi")
        self.env.reset(seed=0)
        self.run, self.log = self.env.table.run, scratch(Log)
        self.ship, self.hold, self.crew, self.galaxy = (
            self.run.ship,
            self.run.hold,
            self.run.crew,
            self.run.galaxy,
        )
        self.sector, self.market = (
            self.galaxy.sectors[self.galaxy.here],
            self.galaxy.markets[self.galaxy.here],
        )
        self.sector.world, self.sector.desires, self.sector.scorns = World.FARM, Trait.ORNATE, Trait.ALIEN
        self.run.port.candidates["skill"] = 0

    def look(self):
        """The observation by name, after arranging."""
        scenes.settle(self.run, self.crew.sanity, self.env.table.chance.dice, self.config, self.log)
        self.env._batch.tasks[:] = LOOK
        return self.env.game.layout.named(self.env._batch.advance()[0])

    def legal(self):
        self.look()
        return {self.env.action_names[action] for action in np.flatnonzero(self.env.action_masks())}

    def play(self, *names):
        """Returns the last info."""
        self.look()
        return [self.env.step(self.env.action_names.index(name)) for name in names][-1][-1]

    def stock(self, **goods):
        for name, units in goods.items():
            self.hold.stock[Good[name.upper()]] = units

    def hire(self, **skills):
        for name, skill in skills.items():
            self.crew.berths[Role[name.upper()]].skill = skill

    def relic(
        self, place=0, *, offer=False, buff=Role.SCOUT, strength=1, curse=0, traits=(Trait.SACRED,), value=200
    ):
        relic = (self.run.port.offers if offer else self.run.vault.relics)[place]
        relic.buff, relic.strength, relic.curse, relic.value = buff, strength, curse, value
        relic.traits, relic.seed = sum(1 << trait for trait in traits), 77 + place
        return relic

    def chart(self, distance=12):
        """At the chart, with route 1 this long. Returns the sector that it leads to."""
        self.run.phase, route = Phase.CHART, self.run.chart.routes[0]
        route.distance = distance
        return self.galaxy.sectors[route.sector]

    def meet(self, hazard=NOBODY, boon=NOBODY):
        self.run.encounter.hazard, self.run.encounter.boon = hazard, boon
        if hazard == NOBODY:
            scenes.meet_boon(self.run, self.log)
        else:
            scenes.meet_hazard(self.run, self.env.table.chance.dice, self.config, self.log)
        return self.run.fight

    def events(self, kind: Happening):
        return self.env.events()[self.env.events()["kind"] == kind]

    def tries(self, count, *names):
        """Plays the same actions from this position with other dice each time, and yields after each."""
        self.look()
        saved = self.env.snapshot()
        for key in range(count):
            self.env.restore(saved)
            start(self.env.table.chance.dice, key)
            for name in names:
                self.env.step(self.env.action_names.index(name))
            yield self


@pytest.fixture(scope="session")
def position():
    """Settings are keywords, with two underscores for a dot."""
    return lambda **settings: Position({key.replace("__", "."): value for key, value in settings.items()})


@pytest.fixture
def dice():
    stream = scratch(Stream)
    start(stream, 1)
    return stream
