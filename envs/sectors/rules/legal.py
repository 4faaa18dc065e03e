"""The legal actions of each scene. The mask arrives zeroed."""

from ...core import Mask, hot_rule
from ..actions import Action
from ..config import Rules, StationConfig, WeaponsConfig
from ..kinds import CELLS, GOODS, MAX_LEVEL, OFFERS, ROLES, UPGRADES, VAULT, WEAPONS, Good, Phase
from ..state import Chart, Crew, Encounter, Hold, Market, Port, Run, Sector, Ship, Vault
from .archeotech import free_place, relic_cost
from .damage import loaded
from .encounters import affordable, event_row, multipliers
from .market import buy_quote, sell_quote, spread
from .ship import drive_range, on_sale, upgrade_price
from .station import can_retire, hire_price, repair_quote
from .warp import fuel_for


@hot_rule
def legal_actions(run: Run, config: Rules, mask: Mask) -> None:
    """Mark the legal actions of the scene in hand."""
    if run.phase == Phase.COMBAT:
        legal_in_combat(run.hold, config.weapons, mask)
    elif run.phase == Phase.EVENT:
        legal_choices(run.encounter, run.ship, run.hold, config, mask)
    elif run.phase == Phase.CHART:
        legal_jumps(run.chart, run.ship, run.hold, config, mask)
        mask[Action.RETIRE] = can_retire(run)
    else:
        legal_at_station(run, config, mask)


@hot_rule
def legal_in_combat(hold: Hold, config: WeaponsConfig, mask: Mask) -> None:
    """Mark fleeing, and every cell for each weapon that has munitions."""
    mask[Action.FLEE] = True
    for weapon in range(WEAPONS):
        ready = loaded(hold, weapon, config)
        for cell in range(CELLS):
            mask[Action.FIRE + weapon * CELLS + cell] = ready


@hot_rule
def legal_choices(encounter: Encounter, ship: Ship, hold: Hold, config: Rules, mask: Mask) -> None:
    """Mark the choices that the ship can pay for. Declining is always legal, and takes what there is."""
    row, (_, losses) = event_row(encounter, config), multipliers(encounter, ship, config)
    mask[Action.DECLINE] = True
    for place in range(1, row.count):
        mask[Action.DECLINE + place] = affordable(row.choices[place], hold, losses)


@hot_rule
def legal_jumps(chart: Chart, ship: Ship, hold: Hold, config: Rules, mask: Mask) -> None:
    """Mark waiting, and the routes that there is fuel for."""
    mask[Action.WAIT] = True
    reach = drive_range(ship, config.ship, config.buffs)
    for place in range(chart.count):
        mask[Action.JUMP + place] = fuel_for(chart.routes[place].distance, reach) <= hold.stock[Good.FUEL]


@hot_rule
def legal_at_station(run: Run, config: Rules, mask: Mask) -> None:
    """Mark leaving and, while the visit has actions left, the dealings at the counter in hand."""
    mask[Action.DEPART] = mask[Action.RETIRE] = True
    if run.port.actions_left == 0:
        return
    mask[Action.NEXT_COUNTER] = True
    galaxy, margin = run.galaxy, spread(run.ship, config)
    if run.phase == Phase.MARKET:
        legal_trades(galaxy.markets[galaxy.here], run.hold, margin, config, mask)
        legal_at_yard(run.ship, run.hold.credits, config, mask)
    elif run.phase == Phase.ARCHEOTECH:
        legal_relics(run.port, run.vault, galaxy.sectors[galaxy.here], run.hold.credits, margin, config, mask)
    else:
        legal_for_crew(run.port, run.crew, run.hold.credits, config.station, mask)


@hot_rule
def legal_trades(market: Market, hold: Hold, margin: float, config: Rules, mask: Mask) -> None:
    """Mark the goods that can be bought and sold."""
    for good in range(GOODS):
        units, cost = buy_quote(market, hold, good, margin, config)
        mask[Action.BUY + good] = units > 0 and cost <= hold.credits
        mask[Action.SELL + good] = sell_quote(market, hold, good, margin, config)[0] > 0


@hot_rule
def legal_at_yard(ship: Ship, credits: int, config: Rules, mask: Mask) -> None:
    """Mark the repair and the upgrades that the captain can pay for."""
    mended, cost = repair_quote(ship, config.station)
    mask[Action.REPAIR] = mended > 0 and cost <= credits
    for part in range(UPGRADES):
        within_means = upgrade_price(ship, part, config.upgrades) <= credits
        mask[Action.UPGRADE + part] = within_means & on_sale(ship, part, config.upgrades)


@hot_rule
def legal_relics(
    port: Port, vault: Vault, sector: Sector, credits: int, margin: float, config: Rules, mask: Mask
) -> None:
    """Mark the relics that can be bought and sold."""
    for place in range(OFFERS):
        offer = port.offers[place]
        fits = offer.strength > 0 and free_place(vault) >= 0
        mask[Action.BUY_RELIC + place] = fits and relic_cost(offer, sector, margin, config) <= credits
    for place in range(VAULT):
        mask[Action.SELL_RELIC + place] = vault.relics[place].strength > 0


@hot_rule
def legal_for_crew(port: Port, crew: Crew, credits: int, config: StationConfig, mask: Mask) -> None:
    """Mark shore leave, hiring and training, where they would help and can be paid for."""
    mask[Action.SHORE_LEAVE] = not port.rested and config.leave_price <= credits
    for role in range(ROLES):
        skill, candidate = crew.berths[role].skill, port.candidates[role]
        mask[Action.HIRE + role] = candidate.skill > skill and hire_price(candidate, config) <= credits
        mask[Action.TRAIN + role] = 0 < skill < MAX_LEVEL and config.training_price <= credits
