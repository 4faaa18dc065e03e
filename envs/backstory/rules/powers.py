"""The powers: which are factions or pirates, who is on whose side, and their resources and strength."""

from ...core import NOBODY, hot_rule, playing, rule
from ..config import BackstoryConfig, EconomyConfig, StrengthConfig
from ..state import (
    FIRST_BAND,
    MAX_FLEET,
    MAX_RESOURCES,
    MONSTERS,
    NEUTRAL,
    SIDES,
    WILD,
    Building,
    Power,
    State,
)


@hot_rule
def is_faction(power: int) -> bool:
    """Whether a power is one of the seats' factions."""
    return 0 <= power < FIRST_BAND


@hot_rule
def is_band(power: int) -> bool:
    """Whether a power is a pirate band."""
    return FIRST_BAND <= power < MONSTERS


@hot_rule
def other_side(side: int) -> int:
    """The side that fights `side`. For NEUTRAL it is a number that no power has."""
    return SIDES - side


@hot_rule
def at_war(state: State, power: int) -> bool:
    """Whether a power is on either side of the war."""
    return state.powers[power].side != NEUTRAL


@hot_rule
def enemies(state: State, power: int, other: int) -> bool:
    """Whether two powers are on opposite sides of the war."""
    return state.powers[power].side == other_side(state.powers[other].side)


@hot_rule
def allies(state: State, power: int, other: int) -> bool:
    """Whether two powers are on the same side of the war."""
    return at_war(state, power) and state.powers[power].side == state.powers[other].side


@hot_rule
def rival_of(seat: int, index: int, seats: int) -> int:
    """The seat of a faction's rival number `index`. Rival 0 is the next seat on."""
    rival = seat + 1 + index
    return rival if rival < seats else rival - seats


@hot_rule
def ports(power: Power) -> int:
    """How many docks and cities a power has."""
    return power.docks + power.cities


@hot_rule
def room(state: State, power: int) -> int:
    """A power's room to grow: how many edges of its territory lie on unowned tiles."""
    return int(state.chart.borders[power, WILD])


@hot_rule
def crowded(state: State, seat: int, config: BackstoryConfig) -> bool:
    """Whether a faction has almost no room left, which lets it invade in peace."""
    return room(state, seat) <= config.dealings.crowded_at


@hot_rule
def fleet_limit(faction: Power, config: BackstoryConfig) -> int:
    """The most ships that a faction's docks allow."""
    return min(config.ships.first_fleet + faction.docks * config.ships.per_dock, MAX_FLEET)


@hot_rule
def port_price(faction: Power, building: int, config: EconomyConfig) -> float:
    """The price of a faction's next dock or city. Each port that it already has adds to it."""
    base = config.dock_price if building == Building.DOCK else config.city_price
    return base + config.sprawl * ports(faction)


@hot_rule
def income(faction: Power, config: EconomyConfig) -> float:
    """A faction's resources each turn from ports and tiles, less upkeep, before fishing and trade."""
    taxes = faction.cities * config.city_income + faction.docks * config.dock_income
    return taxes + faction.tiles * config.tile_income - faction.ships * config.upkeep


@hot_rule
def earn(faction: Power, amount: float) -> None:
    """Add `amount`, which may be negative, to a faction's resources, keeping them from 0 to the limit."""
    faction.resources = min(max(faction.resources + amount, 0.0), MAX_RESOURCES)


@rule
def pay(faction: Power, amount: float, event: int) -> float:
    """Take `amount` from a faction, or all that it has, and return what was taken.

    `event` is what it pays for. If it later asks for aid, that is named as the cause.
    """
    paid = min(amount, faction.resources)
    if paid > 0:
        faction.resources, faction.last_expense = faction.resources - paid, event
    return paid


@hot_rule
def strength_of(ships: int, docks: int, cities: int, tiles: int, config: StrengthConfig) -> float:
    """The strength of a faction with these holdings."""
    return ships * config.ship + docks * config.dock + cities * config.city + tiles * config.tile


@rule
def update_strengths(state: State, config: BackstoryConfig) -> None:
    """Bring every faction's strength up to date, and with it who is too big."""
    state.total_strength, rivals = 0.0, -1
    for seat in range(config.seats):
        faction = state.powers[seat]
        faction.strength = strength_of(
            faction.ships, faction.docks, faction.cities, faction.tiles, config.strength
        )
        state.total_strength += faction.strength
        rivals += playing(state.episode, seat)
    for seat in range(config.seats):
        faction = state.powers[seat]
        theirs = state.total_strength - faction.strength
        faction.too_big = rivals > 0 and faction.strength * rivals > config.dealings.envy_ratio * theirs


@hot_rule
def share(state: State, seat: int) -> float:
    """A faction's share of all strength, from 0 to 1."""
    return state.powers[seat].strength / state.total_strength if state.total_strength > 0 else 0.0


@rule
def lead(state: State, seat: int) -> float:
    """A faction's share of all strength, less that of its strongest rival."""
    best = 0.0
    for rival in range(state.episode.seats):
        if rival != seat:
            best = max(best, share(state, rival))
    return share(state, seat) - best


@rule
def port_of(state: State, power: int, building: int) -> int:
    """The tile of one of a power's ports, of the kind `building` if it has any. NOBODY if it has none."""
    chart, found = state.chart, NOBODY
    for index in range(chart.site_count):
        site = chart.sites[index]
        if site.building != Building.NONE and chart.owner[site.tile] == power:
            found = int(site.tile)
            if site.building == building:
                break
    return found


@rule
def home_of(state: State, power: int) -> int:
    """The tile of a power's capital. If that has been lost, this moves it to another of its ports."""
    own = state.powers[power]
    if state.chart.owner[own.home] != power and ports(own) > 0:
        own.home = port_of(state, power, Building.CITY)
    return own.home
