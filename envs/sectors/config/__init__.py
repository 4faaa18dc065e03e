"""Every number of Sectors that a designer may tune. The design gives rules, and none of these numbers."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from ...core import GameConfig, Settings, setting
from ..kinds import MAX_DAYS, MAX_HULL, MAX_LEVEL, MAX_SECTORS, MAX_STATION_ACTIONS, ROLES, Upgrade
from ..state import Stakes
from .stakes import read_stakes
from .tables import BoonsConfig, HazardsConfig, StakesText, WarpConfig

MAX_ABSORPTION = 0.95
Bias = Annotated[float, Field(ge=0.2, le=4)]
Biases = tuple[Bias, Bias, Bias, Bias]


class RunConfig(Settings):
    """The `run` settings: its length, its target and how it is scored."""

    days: int = setting(60, 2, MAX_DAYS, "Days in which to retire.")
    credits: int = setting(800, 0, 100_000, "Credits at the start.")
    target: int = setting(4200, 1, 1_000_000, "Net worth to retire with. It scores 1.")
    resale: float = setting(0.5, 0, 1, "Share of their list price at which goods, relics and upgrades count.")
    forfeit: float = setting(0.75, 0, 1, "Share of the score that a bad end takes.")


class GalaxyConfig(Settings):
    """The `galaxy` settings: its size, its stations and how far a ship charts."""

    sectors: int = setting(30, 8, MAX_SECTORS, "Sectors, about 10 parsecs apart.")
    stations: float = setting(0.6, 0, 1, "Chance that a sector has a station. Home always has.")
    chart_radius: float = setting(18.0, 18, 200, "Parsecs around a visited sector that are charted.")


class ShipConfig(Settings):
    """The `ship` settings: its systems at the start, and what each level of upgrade adds."""

    hull: int = setting(MAX_HULL, 1, MAX_HULL, "Hull at the start.")
    absorption: float = setting(0.4, 0, MAX_ABSORPTION, "Share of damage that a whole shield takes off.")
    absorption_per_level: float = setting(0.18, 0, 1, "What a level of shield adds, up to 0.95 in all.")
    shields_events: bool = Field(
        default=False, description="Whether it softens hazards, boons and warp effects too, beside gunfire."
    )
    shield_recharge: float = setting(50.0, 0, 100, "Shield integrity that a jump restores, in percent.")
    drive_range: float = setting(6.0, 1, 100, "Parsecs for 1 fuel, which burns for one day.")
    range_per_level: float = setting(1.5, 0, 50, "What a level of drive adds.")
    reactor: float = setting(18.0, 5, 200, "Power that the reactor stores.")
    reactor_per_level: float = setting(3.0, 0, 100, "What a level of reactor adds.")
    recharge: float = setting(3.5, 0.1, 200, "Power regained each day.")
    recharge_per_level: float = setting(0.8, 0, 100, "What a level of reactor adds to that.")
    least_power: float = setting(1.0, 0.1, 5, "Power that the reactor never falls below.")
    hold: int = setting(60, 1, 400, "Units of goods that the hold takes, all kinds together.")
    hold_per_level: int = setting(12, 0, 200, "What a level of hold adds.")


class BuffsConfig(Settings):
    """The `buffs` settings: what a point of each role does. Skill and relics both give points."""

    gunner: float = setting(0.2, 0, 1, "Share added to every weapon's damage.")
    engineer: float = setting(0.35, 0, 10, "Power added to each day's recharge.")
    navigator: float = setting(0.6, 0, 10, "Parsecs added to the drive's range.")
    quartermaster: float = setting(0.2, 0, 1, "Share taken off the spread.")
    chaplain: float = setting(0.7, 0, 10, "Sanity regained each day.")
    scout: float = setting(0.07, 0, 1, "Added to the odds of an event's gamble and of fleeing.")


class CrewConfig(Settings):
    """The `crew` settings: its needs, and what low morale and sanity do."""

    members: int = setting(3, 0, ROLES, "Members at the start, with random roles and skill 1.")
    morale: float = setting(70.0, 0, 100, "Morale at the start.")
    sanity: float = setting(90.0, 0, 100, "Sanity at the start.")
    ration: float = setting(0.3, 0, 5, "Gruel that a member eats each day.")
    tedium: float = setting(1.0, 0, 100, "Morale lost each day.")
    hunger: float = setting(10.0, 0, 100, "Morale lost on a day without enough gruel.")
    starving_after: int = setting(3, 0, MAX_DAYS, "Hungry days in a row that the crew survives.")
    starving: float = setting(0.3, 0, 1, "Chance of a death on each hungry day after those.")
    craving: float = setting(0.14, 0, 5, "Spice that a member takes each day at morale 0. At 100 it is none.")
    spice_morale: float = setting(7.0, 0, 100, "Morale gained for each unit of spice taken.")
    spice_sanity: float = setting(3.0, 0, 100, "Sanity lost for each unit.")
    sulking_below: float = setting(40.0, 0, 100, "Morale below which the crew's buffs are suspended.")
    deserting_below: float = setting(25.0, 0, 100, "Morale below which members desert.")
    deserting: float = setting(0.1, 0, 1, "Chance of a desertion on each such day.")
    mutiny_below: float = setting(10.0, 0, 100, "Morale below which the crew may mutiny.")
    mutiny: float = setting(0.2, 0, 1, "Chance of mutiny on each such day.")
    delusions_below: float = setting(50.0, 0, 100, "Sanity below which chart readings may be false.")
    madness_below: float = setting(20.0, 0, 100, "Sanity below which madness kills.")
    madness: float = setting(0.1, 0, 1, "Chance of a death on each such day.")


class GoodConfig(Settings):
    """One good's price, lot and first stock."""

    price: float = setting(1.0, 1, 500, "List price of one unit.")
    lot: int = setting(1, 1, 100, "Units in one trade.")
    start: int = setting(0, 0, 400, "Units in the hold at the start.")


class MarketConfig(Settings):
    """The `market` settings: the goods, how their prices move, and each type of world's bias."""

    spread: float = setting(0.07, 0, 0.9, "Share added to the price when buying, and taken off when selling.")
    impact: float = setting(
        0.003, 0, 0.1, "Share of the list price by which each unit traded moves the price."
    )
    drift: float = setting(0.2, 0, 0.9, "The most that a price drifts between visits, as a share.")
    recovery: float = setting(
        0.08, 0, 1, "Share of the way back to its usual level that a price goes in a day."
    )
    spice: GoodConfig = GoodConfig(price=24, lot=8, start=0)
    gruel: GoodConfig = GoodConfig(price=4, lot=5, start=10)
    fuel: GoodConfig = GoodConfig(price=8, lot=3, start=8)
    munitions: GoodConfig = GoodConfig(price=3, lot=6, start=12)
    farm: Biases = Field(
        default=(0.9, 0.6, 1.1, 1.2), description="Multiplies spice, gruel, fuel and munitions."
    )
    mine: Biases = Field(default=(1.35, 1.3, 0.6, 1.0), description="The same for a mine world.")
    forge: Biases = Field(default=(1.15, 1.2, 0.9, 0.6), description="The same for a forge world.")
    desert: Biases = Field(default=(0.55, 1.4, 1.2, 1.1), description="The same for a desert world.")
    hive: Biases = Field(default=(1.5, 1.2, 1.3, 1.0), description="The same for a hive world.")
    shrine: Biases = Field(default=(0.7, 0.9, 1.0, 1.4), description="The same for a shrine world.")

    @property
    def goods(self) -> tuple[GoodConfig, GoodConfig, GoodConfig, GoodConfig]:
        """The goods' settings, by `Good`."""
        return self.spice, self.gruel, self.fuel, self.munitions

    @property
    def biases(self) -> tuple[Biases, Biases, Biases, Biases, Biases, Biases]:
        """The multipliers of prices, by `World` and then by `Good`."""
        return self.farm, self.mine, self.forge, self.desert, self.hive, self.shrine


class Part(Settings):
    """One upgrade's price and levels."""

    price: int = setting(100, 0, 100_000, "Credits for the first level. Level n costs n times this.")
    levels: int = setting(MAX_LEVEL, 0, MAX_LEVEL, "Levels on sale.")


class UpgradesConfig(Settings):
    """The `upgrades` settings: what a shipyard sells."""

    plasma: Part = Part(price=60)
    beam: Part = Part(price=30)
    explosive: Part = Part(price=40)
    shield: Part = Part(price=110)
    drive: Part = Part(price=250)
    reactor: Part = Part(price=230)
    hold: Part = Part(price=260)
    scanner: Part = Part(price=240, levels=1)
    salvage_rig: Part = Part(price=240, levels=2)
    ward: Part = Part(price=60, levels=2)

    @property
    def parts(self) -> tuple[Part, Part, Part, Part, Part, Part, Part, Part, Part, Part]:
        """The upgrades' settings, by `Upgrade`."""
        return tuple(getattr(self, name) for name in Upgrade.names())


class StationConfig(Settings):
    """The `station` settings: the length of a visit, and the prices of repairs and crew."""

    actions: int = setting(32, 1, MAX_STATION_ACTIONS, "Actions in one visit, changes of counter included.")
    repair_price: int = setting(12, 0, 1000, "Credits for a point of hull.")
    repair_lot: int = setting(3, 1, MAX_HULL, "Hull mended by one repair.")
    candidates: int = setting(3, 0, ROLES, "Recruits on offer, each for a different role.")
    hire_price: int = setting(45, 0, 10_000, "Credits for each level of a recruit's skill.")
    training_price: int = setting(70, 0, 10_000, "Credits to raise a member's skill by 1.")
    leave_price: int = setting(50, 0, 10_000, "Credits for shore leave.")
    leave_morale: float = setting(20.0, 0, 100, "Morale that shore leave restores.")
    leave_sanity: float = setting(15.0, 0, 100, "Sanity that shore leave restores.")


class ArcheotechConfig(Settings):
    """The `archeotech` settings: relics' prices and curses."""

    price: int = setting(80, 1, 4000, "A piece's list price is about this times one more than its strength.")
    variety: float = setting(
        0.25, 0, 0.9, "The most that one piece's list price differs from that, as a share."
    )
    desired: float = setting(1.4, 1, 5, "Multiplies the price where one of its traits is desired.")
    scorned: float = setting(0.8, 0.1, 1, "Multiplies the price where one is scorned.")
    on_offer: float = setting(0.6, 0, 1, "Chance that each of a station's two stands has a piece.")
    cursed: float = setting(0.35, 0, 1, "Chance that a piece is cursed.")
    whispers: float = setting(0.8, 0, 100, "Sanity that this curse takes each day.")
    gloom: float = setting(1.0, 0, 100, "Morale that this curse takes each day.")
    leech: float = setting(0.5, 0, 100, "Power that this curse takes from each day's recharge.")


class WeaponConfig(Settings):
    """One weapon's damage and munitions."""

    hull: float = setting(1.0, 0, 50, "Damage to the hull, before the shield takes its share.")
    shield: float = setting(1.0, 0, 100, "Shield integrity that a hit takes off, in percent.")
    splash: float = setting(0.0, 0, 1, "Share of its damage that a near miss does.")
    munitions: int = setting(1, 1, 20, "Munitions for one shot.")


class WeaponsConfig(Settings):
    """The `weapons` settings."""

    per_level: float = setting(0.4, 0, 2, "Share that each level adds to a weapon's damage.")
    plasma: WeaponConfig = WeaponConfig(hull=5, shield=8, munitions=2)
    beam: WeaponConfig = WeaponConfig(hull=1.5, shield=60, munitions=1)
    explosive: WeaponConfig = WeaponConfig(hull=3.2, shield=30, splash=0.25, munitions=2)

    @property
    def fitted(self) -> tuple[WeaponConfig, WeaponConfig, WeaponConfig]:
        """The weapons' settings, by `Weapon`."""
        return self.plasma, self.beam, self.explosive


class EnemyConfig(Settings):
    """One kind of foe: its defences, its shots and its salvage."""

    hull: int = setting(1, 1, MAX_HULL, "Its hull.")
    shield: float = setting(0.0, 0, 100, "Its shield's integrity, in percent.")
    aim: float = setting(0.5, 0, 1, "Chance that its shot hits.")
    hull_damage: float = setting(1.0, 0, 50, "Its damage to the hull, before the shield takes its share.")
    shield_damage: float = setting(0.0, 0, 100, "Shield integrity that its hit takes off.")
    terror: float = setting(0.0, 0, 100, "Sanity that its hit takes.")
    escape: float = setting(0.5, 0, 1, "Chance of fleeing it at the first try.")
    salvage: StakesText = Field(description="What beating it brings.")

    @property
    def spoils(self) -> Stakes:
        """`salvage`, read into numbers."""
        return read_stakes(self.salvage)


class CombatConfig(Settings):
    """The `combat` settings: the foes, and fleeing from them."""

    absorption: float = setting(
        0.9, 0, MAX_ABSORPTION, "Share of damage that a foe's whole shield takes off."
    )
    persistence: float = setting(0.15, 0.01, 1, "What each failed try adds to the chance of fleeing.")
    raider: EnemyConfig = EnemyConfig(
        hull=9,
        shield=50,
        hull_damage=3,
        shield_damage=15,
        escape=0.4,
        salvage="+200 credits, +2 fuel, +4 munitions, +5 morale",
    )
    warship: EnemyConfig = EnemyConfig(
        hull=14,
        shield=100,
        hull_damage=4.5,
        shield_damage=20,
        escape=0.6,
        salvage="+520 credits, +8 munitions, +10 morale",
    )
    xenomorph: EnemyConfig = EnemyConfig(
        hull=13,
        aim=0.6,
        hull_damage=3,
        shield_damage=5,
        terror=3,
        salvage="+130 credits, +0.5 archeotech, +10 morale",
    )

    @property
    def enemies(self) -> tuple[EnemyConfig, EnemyConfig, EnemyConfig]:
        """The foes' settings, by `Enemy`."""
        return self.raider, self.warship, self.xenomorph


class Rules(Settings):
    """All that a `Run` is played by. Another game's config may hold it as a group, or extend it."""

    run: RunConfig = RunConfig()
    galaxy: GalaxyConfig = GalaxyConfig()
    ship: ShipConfig = ShipConfig()
    buffs: BuffsConfig = BuffsConfig()
    crew: CrewConfig = CrewConfig()
    market: MarketConfig = MarketConfig()
    upgrades: UpgradesConfig = UpgradesConfig()
    station: StationConfig = StationConfig()
    archeotech: ArcheotechConfig = ArcheotechConfig()
    weapons: WeaponsConfig = WeaponsConfig()
    combat: CombatConfig = CombatConfig()
    warp: WarpConfig = WarpConfig()
    hazards: HazardsConfig = HazardsConfig()
    boons: BoonsConfig = BoonsConfig()

    @model_validator(mode="after")
    def _stores_fit(self) -> Self:
        stores = sum(good.start for good in self.market.goods)
        if stores > self.ship.hold:
            raise ValueError(f"The goods' start values add up to {stores}, and ship.hold is {self.ship.hold}")
        return self


class SectorsConfig(Rules, GameConfig):
    """All of Sectors' settings."""
