"""Every number of Backstory that a designer may tune. All are ours but those described as "Given"."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ..core import MAX_SEATS, Array, GameConfig, Record, Settings, scratch, setting
from .happenings import DEED_KINDS, Happening
from .state import (
    BEST,
    MAX_BAND_SHIPS,
    MAX_BANDS_AT_ONCE,
    MAX_FLEET,
    MAX_HEALTH,
    MAX_HEIGHT,
    MAX_ISLANDS,
    MAX_MONSTERS,
    MAX_RANGE,
    MAX_RESOURCES,
    MAX_TURNS,
    MAX_WIDTH,
    TILES,
    WORST,
)

MAX_ISLAND_SIZE = 40


class MapConfig(Settings):
    """The size of the sea, and the islands in it."""

    width: int = setting(48, 32, MAX_WIDTH, "Columns. The map wraps both ways.")
    height: int = setting(32, 24, MAX_HEIGHT, "Rows.")
    islands: int = setting(14, 0, MAX_ISLANDS - MAX_SEATS, "Islands beside the homes, where there is room.")
    island_size: int = setting(22, 6, MAX_ISLAND_SIZE, "The most tiles of one island.")
    site_spacing: int = setting(3, 2, 6, "The least tiles between an island's sites, but for a home's.")


class EconomyConfig(Settings):
    """What a faction earns, and what ships and ports cost."""

    start: float = setting(30, 0, MAX_RESOURCES, "Resources at the start.")
    head_start: float = setting(0.0, 0, MAX_RESOURCES, "More resources for seat 0 alone, as a handicap.")
    city_income: float = setting(1.3, 0, 20, "Resources from a city each turn.")
    dock_income: float = setting(0.5, 0, 20, "Resources from a dock each turn.")
    tile_income: float = setting(0.002, 0, 1, "Resources from a tile each turn.")
    catch: float = setting(0.8, 0, 20, "Resources from a ship that spends its turn fishing.")
    upkeep: float = setting(0.4, 0, 20, "Resources that a ship costs each turn.")
    ship_price: float = setting(30, 0, MAX_RESOURCES, "Resources to build a ship.")
    dock_price: float = setting(35, 0, MAX_RESOURCES, "Resources to place a dock.")
    city_price: float = setting(50, 0, MAX_RESOURCES, "Resources to found a city.")
    sprawl: float = setting(10, 0, 100, "Added to a dock's or a city's price for each one already owned.")


class StrengthConfig(Settings):
    """What each holding adds to a faction's strength, which decides the winner."""

    ship: float = setting(4, 0, 100, "Strength of a ship.")
    dock: float = setting(6, 0, 100, "Strength of a dock.")
    city: float = setting(11, 0, 100, "Strength of a city.")
    tile: float = setting(0.15, 0.01, 10, "Strength of a tile of territory.")


class ShipConfig(Settings):
    """The factions' fleets: their size and health, and how ships explore."""

    first_fleet: int = setting(2, 1, MAX_FLEET, "Ships at the start, and the fleet's limit with no dock.")
    per_dock: int = setting(1, 0, MAX_FLEET, f"More ships allowed for each dock, up to {MAX_FLEET} in all.")
    health: int = setting(10, 1, MAX_HEALTH, "A new ship's health.")
    repair: int = setting(1, 0, MAX_HEALTH, "Health regained in a quiet turn of peace in its own waters.")
    reach: int = setting(2, 1, MAX_RANGE, "A ship's range: the tiles that it sees, shoots and sails across.")
    claims: int = setting(3, 1, 49, "Unowned tiles that an explorer claims in a turn.")
    explore_chance: float = setting(0.7, 0, 1, "Chance each turn that an idle ship sets out to explore.")
    restless_chance: float = setting(0.15, 0, 1, "The same, when its faction has almost no room left.")
    seen_chance: float = setting(0.6, 0, 1, "Chance that exploring near a neighbour's border is noticed.")
    seen_claiming: bool = Field(
        default=False, description="Whether that holds while it claims tiles too, and not only after."
    )


class BattleConfig(Settings):
    """Shots, sinkings and calls for help."""

    miss_chance: float = setting(0.3, 0, 1, "Chance that a shot misses.")
    least_damage: int = setting(1, 0, MAX_HEALTH, "The least damage of a hit.")
    most_damage: int = setting(5, 0, MAX_HEALTH, "The most damage of a hit.")
    sinking_loss: float = setting(40, 0, MAX_RESOURCES, "Resources that a sunk ship's owner loses.")
    sinking_gain: float = setting(5, 0, MAX_RESOURCES, "Resources that the winning faction gains.")
    volleys: int = setting(4, 1, 20, "Shots from each ship in an attack in peace, or in aid of another.")
    call_range: int = setting(8, 0, MAX_WIDTH, "A call for battle aid reaches ships within this many tiles.")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.least_damage > self.most_damage:
            raise ValueError("least_damage is above most_damage")
        return self


class DealingsConfig(Settings):
    """What factions do to each other in peace: aid, diplomacy, trade, invasion and envy."""

    shortage: float = setting(
        10, 0, MAX_RESOURCES, "A faction may ask for aid with fewer resources than this."
    )
    gift: float = setting(15, 1, MAX_RESOURCES, "Resources given as aid.")
    aid_wait: int = setting(40, 0, MAX_TURNS, "Turns before a faction may ask for aid again.")
    envoy_price: float = setting(10, 0, MAX_RESOURCES, "Resources to try diplomacy.")
    envoy_chance: float = setting(0.45, 0, 1, "Chance that diplomacy succeeds at a relationship of 0.")
    envoy_sway: float = setting(0.025, 0, 0.1, "Added to that chance for each point of the relationship.")
    envoy_wait: int = setting(50, 0, MAX_TURNS, "Turns before a pair may try diplomacy again.")
    trip_turns: int = setting(2, 2, 20, "Given: turns for one trip of a trade route, there and back.")
    trips: int = setting(50, 1, MAX_TURNS, "Trips after which a trade route has run its course.")
    trip_income: float = setting(1.5, 0, 100, "Resources for both partners from each trip.")
    crowded_at: int = setting(6, 0, TILES, "A faction has almost no room with this few edges on open tiles.")
    invasion_price: float = setting(8, 0, MAX_RESOURCES, "Resources to invade in peace.")
    invasion_tiles: int = setting(12, 1, 49, "The most tiles that an invasion in peace takes.")
    envy_ratio: float = setting(
        1.4, 1, 10, "A faction is too big at this many times its rivals' mean strength."
    )
    envy_growth: float = setting(1.25, 1.01, 10, "It frightens them again when it has grown by this factor.")


class Changes(Record):
    """The change in a relationship for each kind of deed, as an array that rules can index."""

    by_kind: Annotated[Array[float], DEED_KINDS]


def _change(default: float, description: str) -> float:
    return setting(default, WORST - BEST, BEST - WORST, description)


class RelationsConfig(Settings):
    """What each deed does to a relationship, and the values at which war and friendship begin."""

    start: float = setting(0, WORST + 1, BEST, "Every pair's value at the start.")
    war_at: float = setting(WORST, WORST, 0, "War breaks out at this value.")
    friendly_at: float = setting(5, 0.5, BEST, "A pair is friendly from this value up.")
    after_war: float = setting(-3, WORST + 1, BEST, "The value between enemies when their war ends.")
    trade_bonus: Literal["once", "every_trip"] = Field(
        default="once",
        description="Whether a trade route's change counts only at its start, or after each trip too.",
    )
    aid_given: float = _change(2, "Given: change for giving resources.")
    trade_route_started: float = _change(3, "Given: change for starting a trade route.")
    diplomacy_succeeded: float = _change(3, "Given: change for diplomacy that succeeds.")
    battle_aid_given: float = _change(3, "Change for help against a pirate or a monster.")
    aid_denied: float = _change(-0.5, "Given: change for denying resources.")
    explored_near_border: float = _change(-0.5, "Given: change for exploring close to the other's territory.")
    trade_route_denied: float = _change(-1, "Given: change for denying a trade route.")
    diplomacy_failed: float = _change(-1, "Given: change for diplomacy that fails.")
    territory_taken: float = _change(-2, "Given: change for taking territory.")
    building_taken: float = _change(-4, "Change for taking a dock or a city.")
    ship_attacked: float = _change(-3, "Given: change for attacking a ship.")
    grew_too_strong: float = _change(-5, "Given: change with every rival for growing too strong.")
    battle_aid_denied: float = _change(-2, "Change for denying help in a battle.")

    @property
    def changes(self) -> Changes:
        """The settings above, indexed by `Happening`."""
        changes = scratch(Changes)
        for kind in range(Happening.TRADE_TRIP_COMPLETED):
            changes.by_kind[kind] = getattr(self, Happening.name_of(kind))
        if self.trade_bonus == "every_trip":
            changes.by_kind[Happening.TRADE_TRIP_COMPLETED] = self.trade_route_started
        return changes

    @model_validator(mode="after")
    def _leaves_room_for_peace(self) -> Self:
        if min(self.start, self.after_war) <= self.war_at:
            raise ValueError("start and after_war must be above war_at, or there would never be peace")
        return self


class WarConfig(Settings):
    """When a war may end, and what a retreat costs."""

    talks_from: int = setting(4, 0, MAX_TURNS, "Turns of war before a faction may offer a truce or retreat.")
    shortest: int = setting(14, 1, MAX_TURNS, "The earliest turn of a war at which it ends by exhaustion.")
    longest: int = setting(26, 1, MAX_TURNS, "The latest. The turn is drawn when the war starts.")
    tribute: float = setting(
        0.5, 0, 1, "The share of its resources that a retreating faction pays the enemy."
    )
    least_tribute: float = setting(0.0, 0, MAX_RESOURCES, "It pays at least this, or else it cannot retreat.")
    collapse_ships: int = setting(1, 0, MAX_FLEET, "A side collapses with fewer ships than this.")
    collapse_share: float = setting(
        0.6, 0, 1, "Or with less than this share of the territory that it brought."
    )

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.shortest > self.longest:
            raise ValueError("shortest is above longest")
        return self


class PirateConfig(Settings):
    """How often pirates rise, how strong they grow, and how they bury their loot."""

    chance: float = setting(0.006, 0, 1, "Chance each turn that pirates take over a port.")
    after_war_chance: float = setting(0.4, 0, 1, "Chance that they do so when a war ends.")
    bands: int = setting(3, 0, MAX_BANDS_AT_ONCE, "The most bands at one time.")
    ships: int = setting(2, 1, MAX_BAND_SHIPS, "The most ships of a band.")
    launch_wait: int = setting(8, 1, MAX_TURNS, "Turns between the launches of a band that holds a port.")
    health: int = setting(16, 1, MAX_HEALTH, "A pirate ship's health.")
    claims: int = setting(5, 1, 49, "Tiles that a pirate ship takes in a turn of peace.")
    most_tiles: int = setting(36, 2, TILES, "A band's largest territory.")
    bury_chance: float = setting(0.6, 0, 1, "Chance that a pirate's loot becomes treasure after a sinking.")
    large_battle: int = setting(4, 2, 49, "Ships within range, its own included, that make a battle large.")


class MonsterConfig(Settings):
    """How often sea monsters surface, how tough they are, and how long they stay."""

    chance: float = setting(0.02, 0, 1, "Chance each turn that a sea monster surfaces.")
    at_once: int = setting(2, 0, MAX_MONSTERS, "The most monsters at one time.")
    health: int = setting(14, 1, MAX_HEALTH, "A monster's health.")
    stay: int = setting(15, 1, MAX_TURNS, "Turns before it dives again.")


class ItemConfig(Settings):
    """How often a ship carries a special item, and the size of each item's effect.

    An item does nothing in the history. Its power is for whoever raises it from the wreck.
    """

    chance: float = setting(0.12, 0, 1, "Chance that a new ship carries an item, while any is left.")
    trident: int = setting(4, 1, 12, "Given: the speed that the trident allows.")
    drum: int = setting(1, 1, 15, "More crew points each round with the drum.")
    figurehead: int = setting(1, 1, 15, "Less hull lost to each blow with the figurehead.")
    cannon: int = setting(25, 1, 100, "Percent more damage with the cannon.")
    scales: int = setting(10, 1, 50, "Percent of a port visit's balance that the scales add.")
    lantern: int = setting(50, 1, 100, "Percent less sanity lost with the lantern.")
    shell: int = setting(1, 1, 15, "Hull mended each day with the shell.")
    cauldron: int = setting(50, 1, 100, "Percent less food eaten with the cauldron.")


class Temperament(Settings):
    """How the house plays: the weight of each order, and its chance of granting a request.

    Relationships and the course of a war tilt these numbers.
    """

    wait: float = setting(10, 0.01, 100, "Weight of waiting.")
    ship: float = setting(1.5, 0, 100, "Weight of building a ship.")
    dock: float = setting(1.5, 0, 100, "Weight of placing a dock.")
    city: float = setting(8, 0, 100, "Weight of founding a city.")
    aid: float = setting(0.5, 0, 100, "Weight of asking a faction for aid.")
    trade: float = setting(0.2, 0, 100, "Weight of proposing trade to a faction.")
    diplomacy: float = setting(0.08, 0, 100, "Weight of diplomacy with a faction.")
    invade: float = setting(0.04, 0, 100, "Weight of invading a faction.")
    attack: float = setting(0.01, 0, 100, "Weight of attacking a faction's ship.")
    truce: float = setting(0.4, 0, 100, "Weight of offering a truce. It rises as the war goes badly.")
    retreat: float = setting(0.12, 0, 100, "Weight of retreating. It rises as the war goes badly.")
    grant: float = setting(0.7, 0, 1, "Chance of granting a request at a relationship of 0.")
    grant_truce: float = setting(0.35, 0, 1, "Chance of accepting a truce in an even war.")


class BackstoryConfig(GameConfig):
    """Backstory's settings: the number of factions and turns, and a group for each part of the rules.

    Give any of them by keyword, with a group as a dict: `BackstoryConfig(seats=3, war={"tribute": 0.25})`.
    The rest keep their defaults.
    """

    seats: int = setting(5, 2, MAX_SEATS, "Factions.")
    turns: int = setting(200, 1, MAX_TURNS, "Turns in a history.")
    map: MapConfig = MapConfig()
    economy: EconomyConfig = EconomyConfig()
    strength: StrengthConfig = StrengthConfig()
    ships: ShipConfig = ShipConfig()
    battle: BattleConfig = BattleConfig()
    dealings: DealingsConfig = DealingsConfig()
    relations: RelationsConfig = RelationsConfig()
    war: WarConfig = WarConfig()
    pirates: PirateConfig = PirateConfig()
    monsters: MonsterConfig = MonsterConfig()
    items: ItemConfig = ItemConfig()
    house: Temperament = Temperament()
