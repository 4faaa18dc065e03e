"""Fills in the observation, one part at a time. Each part arrives zeroed."""

from ...core import Array, hot_rule, rule
from ...core.jit.indexing import flag
from ..config import Rules, SectorsConfig
from ..config.stakes import Choice
from ..kinds import (
    CELLS,
    CURSES,
    GOODS,
    MAX_HULL,
    OFFERS,
    ROLES,
    SCENES,
    UPGRADES,
    VAULT,
    WEAPONS,
    Curse,
    Good,
    Phase,
    Stake,
)
from ..rules.archeotech import relic_cost, relic_proceeds, relics_held
from ..rules.combat import count_cells, escape_odds
from ..rules.crew import crew_size
from ..rules.damage import mean_loss, through_shield, weapon_damage
from ..rules.encounters import event_row, good_odds, hull_at_stake, multipliers, worst_loss
from ..rules.market import buy_quote, sell_quote, spread
from ..rules.pending_effects import past_defences, scaled
from ..rules.score import days_left
from ..rules.ship import daily_power, drive_range, on_sale, reactor_size, room, upgrade_price
from ..rules.station import docked, repair_quote
from ..rules.warp import field_strength, fuel_for
from ..state import (
    Chart,
    Crew,
    Defences,
    Encounter,
    Fight,
    Hold,
    Market,
    Port,
    Relic,
    Run,
    Ship,
    State,
    Vault,
)
from . import (
    PLENTY,
    ChoiceSeen,
    CombatSeen,
    DealerSeen,
    EventSeen,
    FoeSeen,
    HallSeen,
    MarketSeen,
    Observation,
    RelicSeen,
    RouteSeen,
    StationSeen,
    Status,
)


@hot_rule
def observe(state: State, seat: int, config: SectorsConfig, seen: Observation) -> None:
    """Fill in the captain's observation."""
    see_run(seen, state.run, config)


@hot_rule
def see_run(seen: Observation, run: Run, config: Rules) -> None:
    """Fill in the status, and the part for the scene in hand."""
    see_status(seen.status, run, config)
    if run.phase < SCENES:
        seen.phase[run.phase] = 1
    if run.phase == Phase.COMBAT:
        see_combat(seen.combat, run.fight, run.ship, config)
    elif run.phase == Phase.EVENT:
        see_event(seen.event, run.encounter, run.ship, config)
    elif run.phase != Phase.ARRIVING:
        see_routes(seen.routes, run.chart, run.ship, run.vault, config)
        if docked(run.phase):
            see_station(seen.station, run, config)


@hot_rule
def see_status(seen: Status, run: Run, config: Rules) -> None:
    """Fill in the ship, its hold and its crew."""
    ship, hold, crew = run.ship, run.hold, run.crew
    seen.days_left, seen.credits = days_left(run, config.run), min(hold.credits, PLENTY)
    seen.progress = min(run.worth / config.run.target, PLENTY)
    seen.station = flag(run.phase != Phase.ARRIVING and run.galaxy.sectors[run.galaxy.here].station)
    seen.hull, seen.shield, seen.charge = ship.defences.hull, ship.defences.shield, ship.charge
    seen.recharge = min(daily_power(ship, config), reactor_size(ship, config.ship) - ship.charge)
    seen.room, seen.relics = room(hold), relics_held(run.vault)
    seen.morale, seen.sanity = crew.morale, crew.sanity
    seen.crew, seen.hungry_days = crew_size(crew.berths), crew.hungry_days
    for good in range(GOODS):
        seen.stock[good] = hold.stock[good]
    for part in range(UPGRADES):
        seen.levels[part] = ship.levels[part]
    for role in range(ROLES):
        seen.buffs[role] = ship.buffs[role]
    for curse in range(1, CURSES):
        seen.curses[curse - 1] = ship.curses[curse]


@hot_rule
def see_routes(seen: Array[RouteSeen], chart: Chart, ship: Ship, vault: Vault, config: Rules) -> None:
    """Fill in the routes from their readings, with the fuel and the field that each would take."""
    reach, traits = drive_range(ship, config.ship, config.buffs), 0
    for place in range(VAULT):
        traits |= int(vault.relics[place].traits)
    for place in range(chart.count):
        route, shown = chart.routes[place], seen[place]
        fuel = fuel_for(route.distance, reach)
        shown.fuel, shown.field = fuel, field_strength(ship.charge, route.distance, fuel, config.warp)
        shown.station, shown.visited = flag(route.station), flag(route.visited)
        shown.spice = min(route.spice / config.market.goods[Good.SPICE].price, PLENTY)
        shown.wants_relic = shown.station * (traits >> int(route.desires) & 1)
        shown.fight, shown.trouble, shown.boon = route.fight_odds, route.trouble_odds, route.boon_odds


@hot_rule
def see_station(seen: StationSeen, run: Run, config: Rules) -> None:
    """Fill in the visit, and the one counter that the captain stands at."""
    seen.actions_left, seen.toured = run.port.actions_left, flag(run.port.toured)
    if run.phase == Phase.MARKET:
        see_market(seen.market, run.galaxy.markets[run.galaxy.here], run.ship, run.hold, config)
    elif run.phase == Phase.ARCHEOTECH:
        see_dealer(seen.dealer, run, config)
    else:
        see_hall(seen.hall, run.port, run.crew)


@hot_rule
def see_market(seen: MarketSeen, market: Market, ship: Ship, hold: Hold, config: Rules) -> None:
    """Fill in the prices of goods, repairs and upgrades."""
    margin = spread(ship, config)
    seen.spread, seen.repair = margin, repair_quote(ship, config.station)[1]
    for good in range(GOODS):
        quote = seen.goods[good]
        quote.cost = min(buy_quote(market, hold, good, margin, config)[1], PLENTY)
        quote.proceeds = min(sell_quote(market, hold, good, margin, config)[1], PLENTY)
        quote.dearness = min(market.prices[good] / config.market.goods[good].price - 1, PLENTY)
    for part in range(UPGRADES):
        seen.upgrades[part] = upgrade_price(ship, part, config.upgrades) * on_sale(
            ship, part, config.upgrades
        )


@hot_rule
def see_dealer(seen: DealerSeen, run: Run, config: Rules) -> None:
    """Fill in the relics on offer and those in the vault."""
    sector, margin = run.galaxy.sectors[run.galaxy.here], spread(run.ship, config)
    for place in range(OFFERS):
        offer = run.port.offers[place]
        _see_relic(seen.offers[place], offer, relic_cost(offer, sector, margin, config), run.chart)
    for place in range(VAULT):
        relic = run.vault.relics[place]
        _see_relic(seen.vault[place], relic, relic_proceeds(relic, sector, margin, config), run.chart)


@hot_rule
def _see_relic(seen: RelicSeen, relic: Relic, price: int, chart: Chart) -> None:
    if relic.strength > 0:
        seen.strength, seen.buff, seen.cursed = relic.strength, relic.buff, flag(relic.curse != Curse.NONE)
        seen.price, seen.dearness = price, price / int(relic.value) - 1
        seen.wanted = flag(int(relic.traits) & chart.wanted != 0)


@hot_rule
def see_hall(seen: HallSeen, port: Port, crew: Crew) -> None:
    """Fill in the skills of the crew and of the candidates."""
    for role in range(ROLES):
        seen.skills[role], seen.candidates[role] = crew.berths[role].skill, port.candidates[role].skill


@rule
def see_event(seen: EventSeen, encounter: Encounter, ship: Ship, config: Rules) -> None:
    """Fill in each choice's odds and mean stakes, with the ship's equipment allowed for."""
    row, (gains, losses) = event_row(encounter, config), multipliers(encounter, ship, config)
    seen.is_boon = encounter.is_boon
    for place in range(row.count):
        choice = row.choices[place]
        odds = good_odds(choice, ship, config)
        _see_choice(seen.choices[place], choice, odds, gains, losses, ship, config)


@hot_rule
def _see_choice(
    seen: ChoiceSeen, choice: Choice, odds: float, gains: float, losses: float, ship: Ship, config: Rules
) -> None:
    def mean(stake: int) -> float:
        good, bad = scaled(choice.good.of[stake], gains, losses), scaled(choice.bad.of[stake], gains, losses)
        return scaled(choice.sure.of[stake], gains, losses) + odds * good + (1 - odds) * bad

    for good in range(GOODS):
        seen.goods[good] = mean(good)
    seen.odds, seen.credits = odds, mean(Stake.CREDITS)
    seen.morale, seen.sanity, seen.days = mean(Stake.MORALE), mean(Stake.SANITY), mean(Stake.DAYS)
    seen.crew, seen.archeotech = mean(Stake.CREW), mean(Stake.ARCHEOTECH)
    lucky = past_defences(hull_at_stake(choice, choice.good, gains, losses), ship.defences, config)
    unlucky = past_defences(hull_at_stake(choice, choice.bad, gains, losses), ship.defences, config)
    seen.hull = odds * lucky + (1 - odds) * unlucky
    seen.worst_hull = min(worst_loss(odds, lucky, unlucky), MAX_HULL)


@hot_rule
def see_foe(seen: FoeSeen, enemy: int, foe: Defences, ship: Ship, config: Rules) -> None:
    """Fill in the defences of a `foe` of some `Enemy` kind, and what it and `ship` would do to each other."""
    seen.kind[enemy], seen.hull, seen.shield = 1, foe.hull, foe.shield
    seen.threat = mean_loss(ship.defences, config.combat.enemies[enemy].hull_damage)
    for weapon in range(WEAPONS):
        to_hull, to_shield = weapon_damage(ship, weapon, config.weapons, config.buffs)
        seen.weapons[weapon].hull = through_shield(foe, to_hull)
        seen.weapons[weapon].shield = min(to_shield, foe.shield)


@hot_rule
def see_combat(seen: CombatSeen, fight: Fight, ship: Ship, config: Rules) -> None:
    """Fill in the foe, the odds of fleeing and the cells where the foe may be."""
    see_foe(seen.foe, fight.enemy, fight.foe, ship, config)
    seen.escape, share = escape_odds(fight, ship, config), 1 / count_cells(fight.possible)
    for cell in range(CELLS):
        seen.cells[cell] = share * (fight.possible >> cell & 1)
