"""Every number of Voyage that a designer may tune. It has all those of Sectors too."""

from typing import ClassVar, Self

from pydantic import Field, model_validator

from ..backstory import BEST, WORST
from ..core import GameConfig, Settings, setting
from ..core.hexgrid.hexes import MAX_SIDE
from ..sailing.config import CrewConfig, WindConfig
from ..sailing.config import ShipConfig as SailingShip
from ..sailing.state import MAX_CREW_POINTS, MAX_SPEED
from ..sectors.config import CombatConfig, EnemyConfig, Rules, RunConfig
from ..sectors.config import ShipConfig as SectorsShip
from ..sectors.kinds import MAX_HULL
from .kinds import MAX_FIND, MAX_ROUNDS, MAX_SHOTS, RAIDER, SEATS
from .world.realm import RealmSettings, check_history, saved_atlas

_SPAN = BEST - WORST


class HistoryConfig(Settings):
    """The `history` settings: the pool of Backstory histories that worlds are made from."""

    rules: str = Field(
        default="default",
        description="The Backstory preset or TOML file of pooled histories. Name a version as in `duel-v1`.",
    )
    pool: int = setting(256, 1, 4096, "Histories in the pool of each family of seeds.")
    least_finds: int = setting(4, 1, 12, "Wrecks and treasures with clues that a pooled history must leave.")


class ShipConfig(SailingShip, SectorsShip):
    """Every setting of the ship in Sailing and in Sectors."""

    max_inertia: ClassVar[int]  # Its key here is `sailing.max_inertia`.  # pyright: ignore


class SailingRules(Settings):
    """The `sailing` settings: Sailing's crew and wind, and how rounds at sea fit into a run."""

    max_inertia: int = setting(MAX_SPEED, 1, MAX_SPEED, "Given: the top of the inertia and speed bars.")
    docking_inertia: int = setting(2, 0, MAX_SPEED, "The most inertia with which to dock or salvage.")
    rounds_per_day: int = setting(8, 1, MAX_ROUNDS, "Rounds that use up a day.")
    navigator: float = setting(0.5, 0, 5, "CP regained for each navigator's point, rounded down in all.")
    eager_above: float = setting(80.0, 0, 100, "Morale above which a crew regains 1 more CP.")
    sulking: int = setting(1, 0, MAX_CREW_POINTS, "CP fewer that a sulking crew regains.")
    crew: CrewConfig = CrewConfig()
    wind: WindConfig = WindConfig()


class BoardConfig(Settings):
    """The `board` settings: each sector's sea, and the hazard that drifts on it."""

    width: int = setting(20, 10, MAX_SIDE, "Columns of a sector's board.")
    height: int = setting(16, 10, MAX_SIDE, "Rows.")
    islands: int = setting(5, 0, 40, "Islands tried for. They keep clear of the places.")
    island_size: int = setting(2, 1, 12, "The most patches of seven tiles that make one island.")
    leg: int = setting(5, 4, MAX_SIDE, "The least tiles from one place to the next, where there is room.")
    hazard_drift: int = setting(2, 0, MAX_SPEED, "Tiles that the hazard drifts toward the ship each round.")
    hazard_reach: int = setting(2, 1, MAX_SIDE, "The hazard strikes within this many tiles.")


class Gun(Settings):
    """One weapon's range and arcs at sea."""

    reach: int = setting(3, 1, 12, "Its range, in tiles.")
    bow: bool = Field(default=False, description="Whether it fires within 30 degrees of dead ahead.")
    sides: bool = Field(default=True, description="Whether it fires between the bow and the stern.")
    stern: bool = Field(default=False, description="Whether it fires within 30 degrees of dead astern.")


class GunsConfig(Settings):
    """The `guns` settings: gunnery at sea. Damage and munitions are under `weapons`."""

    price: int = setting(2, 0, MAX_CREW_POINTS, "CP for a shot.")
    shots: int = setting(2, 1, MAX_SHOTS, "The most shots in a round.")
    aim: float = setting(0.9, 0, 1, "The captain's chance to hit a ship alongside.")
    falloff: float = setting(0.08, 0, 1, "Taken off any ship's chance for each further tile.")
    plasma: Gun = Gun(reach=3)
    beam: Gun = Gun(reach=5, bow=True)
    explosive: Gun = Gun(reach=4, bow=True, stern=True)

    @property
    def fitted(self) -> tuple[Gun, Gun, Gun]:
        """The guns' settings, by `Weapon`."""
        return self.plasma, self.beam, self.explosive


class RaidConfig(Settings):
    """The `raid` settings: what a raider brings, how long it stays and how it scores."""

    alone: bool = Field(
        default=False, description="The episode is one generated encounter. Seat 1 turns it on."
    )
    rounds: int = setting(14, 1, MAX_ROUNDS, "Rounds after which a raider breaks off.")
    munitions: int = setting(18, 0, 400, "Munitions that a raider brings.")
    steadiness: float = setting(0.35, 0, 1, "Added to its `combat` aim, for its chance to hit alongside.")
    rout: int = setting(2, 0, MAX_HULL, "Damage after which a captain who leaves counts as driven off.")
    plunder: int = setting(40, 0, 10_000, "Credits that a raider's hit from alongside takes.")
    loot_unit: int = setting(1000, 1, 1_000_000, "Loot that scores 1 for the raider, as 15 damage does.")
    losses: float = setting(0.5, 0, 10, "What hull lost costs the raider, against damage done.")


class StandingConfig(Settings):
    """The `standing` settings: what moves a faction's regard, and when its ports open."""

    friendly_at: float = setting(-7.0, WORST + 0.5, BEST, "Ports are friendly from this standing up.")
    trade: float = setting(0.5, 0, _SPAN, "Gained by a visit with any dealing in a faction's port.")
    raider_sunk: float = setting(2.0, 0, _SPAN, "Gained by sinking a raider in a faction's sector.")
    warship_sunk: float = setting(2.0, 0, _SPAN, "Lost by sinking a warship there.")
    digging: float = setting(1.0, 0, _SPAN, "Lost by salvaging there.")
    amends: float = setting(3.0, 0, _SPAN, "Gained by making amends.")
    amends_price: int = setting(120, 0, 100_000, "Credits to make amends.")


class FindsConfig(Settings):
    """The `finds` settings: wrecks, treasures and the clues to them."""

    clue_price: int = setting(40, 0, 100_000, "Credits to ask around.")
    questions: int = setting(2, 1, 20, "Times that the captain can ask in one visit.")
    spotting: float = setting(
        0.08, 0, 1, "Chance of sighting a find with no clue, on arriving in its sector."
    )
    days: int = setting(1, 0, 30, "Days that salvage takes.")
    wreck: int = setting(80, 1, MAX_FIND, "Credits in a wreck with no item.")
    item_wreck: int = setting(180, 1, MAX_FIND, "Credits in a wreck with an item.")
    treasure: int = setting(220, 1, MAX_FIND, "Credits in any treasure.")
    per_resource: float = setting(2.0, 0, 1000, "More credits for each of the resources buried in it.")


def _richer(enemy: EnemyConfig, salvage: str) -> EnemyConfig:
    """A fight at sea takes days of sailing, so it pays more than one in Sectors."""
    return enemy.model_copy(update={"salvage": salvage})


class VoyageConfig(Rules, GameConfig):
    """All of Voyage's settings."""

    seats: int = setting(SEATS, SEATS, SEATS, "The captain and the raider.")
    world: str = Field(
        default="", description="A file from `freebooter chronicle --out`. Empty for the pool."
    )
    run: RunConfig = RunConfig(target=4000)
    ship: ShipConfig = ShipConfig()  # pyright: ignore[reportIncompatibleVariableOverride]
    combat: CombatConfig = CombatConfig(
        raider=_richer(CombatConfig().raider, "+440 credits, +2 fuel, +6 munitions, +8 morale"),
        warship=_richer(CombatConfig().warship, "+900 credits, +10 munitions, +12 morale"),
        # The only foe left on the grid has a hide to wear down, or the beam would be of no use there.
        xenomorph=CombatConfig().xenomorph.model_copy(update={"hull": 10, "shield": 60.0}),
    )
    history: HistoryConfig = HistoryConfig()
    sailing: SailingRules = SailingRules()
    board: BoardConfig = BoardConfig()
    guns: GunsConfig = GunsConfig()
    raid: RaidConfig = RaidConfig()
    standing: StandingConfig = StandingConfig()
    finds: FindsConfig = FindsConfig()

    @property
    def captains_ship(self) -> SailingShip:
        """The settings that Sailing's ship rules are given for the captain."""
        given = dict(self.ship) | {"max_inertia": self.sailing.max_inertia}
        return SailingShip(**{name: given[name] for name in SailingShip.model_fields})

    @property
    def raiders_ships(self) -> tuple[SailingShip, SailingShip]:
        """The ship's settings for a raider and for a warship, which have hulls of their own."""
        ship, raider, warship = self.captains_ship, self.combat.raider, self.combat.warship
        return ship.model_copy(update={"hull": raider.hull}), ship.model_copy(update={"hull": warship.hull})

    @model_validator(mode="after")
    def _has_a_world(self) -> Self:
        if self.world:
            saved_atlas(self.world, realm_settings(self))
        else:
            check_history(self.history.rules)
        return self


def realm_settings(config: VoyageConfig) -> RealmSettings:
    """The part of a config that a realm depends on, by which realms are cached."""
    finds, friendly_at = config.finds, config.standing.friendly_at
    return RealmSettings(
        config.galaxy.sectors, friendly_at, finds.wreck, finds.item_wreck, finds.treasure, finds.per_resource
    )


def role(config: VoyageConfig, seat: int) -> VoyageConfig:
    """The config that a seat plays under. The raider's episode is one encounter."""
    if seat != RAIDER:
        return config
    return config.model_copy(update={"raid": config.raid.model_copy(update={"alone": True})})
