"""A run as plain data. It holds only what the captain knows, since people play from its screens."""

from collections.abc import Sequence
from typing import Any

from ...core import NOBODY, View
from ..config import Rules
from ..config.stakes import label_of
from ..kinds import (
    CELLS,
    Boon,
    Curse,
    Ending,
    Enemy,
    Good,
    Hazard,
    Phase,
    Role,
    Shot,
    Stake,
    Trait,
    Upgrade,
    Weapon,
    World,
)
from ..rules.archeotech import has_trait, relic_cost, relic_proceeds
from ..rules.combat import escape_odds
from ..rules.crew import sulking
from ..rules.damage import mean_loss, through_shield, weapon_damage
from ..rules.encounters import affordable, event_row, good_odds, multipliers
from ..rules.market import buy_quote, sell_quote, spread
from ..rules.pending_effects import scaled
from ..rules.score import days_left, run_score
from ..rules.ship import daily_power, drive_range, level, on_sale, reactor_size, upgrade_price
from ..rules.station import docked, hire_price, repair_quote
from ..rules.warp import field_strength, fuel_for
from ..state import Defences, Member, Relic, Route, Run, Ship, Stakes, State
from .names import SECTOR_NAMES, member_name, relic_image, relic_name
from .telling import BOON_WORDS, HAZARD_WORDS, event_choices

DANGER_NAMES = ("calm", "uneasy", "hostile")
Plain = dict[str, Any]


def view(state: State, config: Rules) -> View:
    """The state as JSON-ready data, from which text and pictures are made."""
    return run_view(state.run, config, SECTOR_NAMES)


def run_view(run: Run, config: Rules, sector_names: Sequence[str]) -> View:
    """A run as JSON-ready data. `station`, `event` and `combat` are None outside their scenes."""
    routes = [] if run.phase == Phase.ARRIVING else [run.chart.routes[at] for at in range(run.chart.count)]
    return {
        "phase": Phase.name_of(run.phase),
        "ending": Ending.name_of(run.ending),
        "day": min(int(run.day) + 1, config.run.days),
        "days": config.run.days,
        "days_left": int(days_left(run, config.run)),
        "credits": int(run.hold.credits),
        "worth": int(run.worth),
        "target": config.run.target,
        "score": float(run_score(run, config.run)),
        "here": int(run.galaxy.here),
        "place": sector_names[run.galaxy.here],
        "ship": ship_view(run.ship, config),
        "hold": {good: int(units) for good, units in zip(Good.names(), run.hold.stock, strict=True)},
        "capacity": int(run.hold.capacity),
        "crew": crew_view(run, config),
        "vault": [relic_view(relic) for relic in run.vault.relics],
        "sectors": sectors_view(run, sector_names),
        "routes": [route_view(route, run, config, sector_names) for route in routes],
        "station": station_view(run, config) if docked(run.phase) else None,
        "event": event_view(run, config) if run.phase == Phase.EVENT else None,
        "combat": combat_view(run, config) if run.phase == Phase.COMBAT else None,
    }


def ship_view(ship: Ship, config: Rules) -> Plain:
    """The ship's systems, upgrades and buffs."""
    return {
        "hull": int(ship.defences.hull),
        "shield": float(ship.defences.shield),
        "charge": float(ship.charge),
        "reactor": float(reactor_size(ship, config.ship)),
        "recharge": float(daily_power(ship, config)),
        "range": float(drive_range(ship, config.ship, config.buffs)),
        "levels": {name: level(ship, part) for part, name in enumerate(Upgrade.names())},
        "buffs": {name: int(ship.buffs[role]) for role, name in enumerate(Role.names())},
    }


def _member_view(member: Member) -> Plain | None:
    return {"name": member_name(member.name), "skill": int(member.skill)} if member.skill else None


def crew_view(run: Run, config: Rules) -> Plain:
    """The crew's spirits and berths."""
    crew = run.crew
    return {
        "morale": float(crew.morale),
        "sanity": float(crew.sanity),
        "sulking": bool(sulking(crew, config.crew)),
        "deluded": bool(crew.sanity < config.crew.delusions_below),
        "hungry_days": int(crew.hungry_days),
        "berths": {name: _member_view(crew.berths[role]) for role, name in enumerate(Role.names())},
        "per_point": config.buffs.model_dump(),
    }


def relic_view(relic: Relic) -> Plain | None:
    """A relic with its name and image, or None for an empty place."""
    if not relic.strength:
        return None
    return {
        "name": relic_name(relic.seed),
        "image": relic_image(relic.seed),
        "buff": Role.name_of(relic.buff),
        "strength": int(relic.strength),
        "curse": Curse.name_of(relic.curse) if relic.curse else None,
        "traits": [name for trait, name in enumerate(Trait.names()) if has_trait(relic, trait)],
        "value": int(relic.value),
    }


def sectors_view(run: Run, names: Sequence[str]) -> list[Plain]:
    """The charted sectors. The type of an unvisited one is only a reading, so it is left to the routes."""
    sectors = [(index, run.galaxy.sectors[index]) for index in range(run.galaxy.count)]
    return [
        {
            "number": index,
            "name": names[index],
            "position": [int(sector.x), int(sector.y)],
            "station": bool(sector.station),
            "world": World.name_of(sector.world) if sector.visited else None,
        }
        for index, sector in sectors
        if sector.charted
    ]


def route_view(route: Route, run: Run, config: Rules, names: Sequence[str]) -> Plain:
    """A route's reading, with the fuel and the field that it would take."""
    fuel = fuel_for(route.distance, drive_range(run.ship, config.ship, config.buffs))
    return {
        "sector": int(route.sector),
        "name": names[route.sector],
        "world": World.name_of(route.world),
        "danger": DANGER_NAMES[route.danger],
        "station": bool(route.station),
        "visited": bool(route.visited),
        "desires": Trait.name_of(route.desires) if route.station else None,
        "spice": float(route.spice),
        "fuel": int(fuel),
        "field": float(field_strength(run.ship.charge, route.distance, fuel, config.warp)),
        "hazard_odds": float(route.fight_odds + route.trouble_odds),
        "boon_odds": float(route.boon_odds),
        "hazard": None if route.hazard == NOBODY else Hazard.name_of(route.hazard),
        "boon": None if route.boon == NOBODY else Boon.name_of(route.boon),
    }


def station_view(run: Run, config: Rules) -> Plain:
    """All three counters of this station, with their prices."""
    port, ship, margin = run.port, run.ship, spread(run.ship, config)
    sector, market = run.galaxy.sectors[run.galaxy.here], run.galaxy.markets[run.galaxy.here]
    goods = {
        name: {
            "list_price": config.market.goods[good].price,
            "price": float(market.prices[good]),
            "buy": [int(number) for number in buy_quote(market, run.hold, good, margin, config)],
            "sell": [int(number) for number in sell_quote(market, run.hold, good, margin, config)],
        }
        for good, name in enumerate(Good.names())
    }
    offers = [(relic_view(offer), relic_cost(offer, sector, margin, config)) for offer in port.offers]
    candidates = [(_member_view(member), hire_price(member, config.station)) for member in port.candidates]
    return {
        "world": World.name_of(sector.world),
        "desires": Trait.name_of(sector.desires),
        "scorns": Trait.name_of(sector.scorns),
        "actions_left": int(port.actions_left),
        "goods": goods,
        "repair": [int(number) for number in repair_quote(ship, config.station)],
        "upgrades": {
            name: upgrade_price(ship, part, config.upgrades) if on_sale(ship, part, config.upgrades) else None
            for part, name in enumerate(Upgrade.names())
        },
        "offers": [offer and offer | {"price": price} for offer, price in offers],
        "bids": [relic_proceeds(relic, sector, margin, config) for relic in run.vault.relics],
        "candidates": {
            role: member and member | {"price": price}
            for role, (member, price) in zip(Role.names(), candidates, strict=True)
        },
        "training_price": config.station.training_price,
        "shore_leave": None if port.rested else config.station.leave_price,
        "leave_gives": [config.station.leave_morale, config.station.leave_sanity],
    }


def _stakes_view(stakes: Stakes, gains: float, losses: float) -> dict[str, float]:
    amounts = {
        name: float(scaled(stakes.of[stake], gains, losses)) for stake, name in enumerate(Stake.names())
    }
    return {name: amount for name, amount in amounts.items() if amount}


def event_view(run: Run, config: Rules) -> Plain:
    """The hazard or boon in hand, with its choices' stakes as the ship's equipment makes them."""
    encounter = run.encounter
    row, (gains, losses) = event_row(encounter, config), multipliers(encounter, run.ship, config)
    choices = [
        {
            "label": label_of(written),
            "odds": float(good_odds(choice, run.ship, config)),
            "affordable": place == 0 or bool(affordable(choice, run.hold, losses)),
            **{part: _stakes_view(getattr(choice, part), gains, losses) for part in ("sure", "good", "bad")},
        }
        for place, (written, choice) in enumerate(
            zip(event_choices(encounter.row, encounter.is_boon, config), row.choices, strict=False)
        )
    ]
    return {
        "kind": "boon" if encounter.is_boon else "hazard",
        "name": (Boon if encounter.is_boon else Hazard).name_of(encounter.row),
        "words": (BOON_WORDS if encounter.is_boon else HAZARD_WORDS)[encounter.row],
        "choices": choices,
    }


def foe_view(enemy: int, foe: Defences, ship: Ship, config: Rules) -> Plain:
    """A foe's condition, and what it and the captain's `ship` would do to each other."""
    kind, weapons = config.combat.enemies[enemy], {}
    for weapon, name in enumerate(Weapon.names()):
        to_hull, to_shield = weapon_damage(ship, weapon, config.weapons, config.buffs)
        fitted = config.weapons.fitted[weapon]
        weapons[name] = {
            "hull": float(through_shield(foe, to_hull)),
            "shield": float(min(to_shield, foe.shield)),
            "splash": fitted.splash,
            "munitions": fitted.munitions,
        }
    return {
        "enemy": Enemy.name_of(enemy),
        "hull": int(foe.hull),
        "full_hull": kind.hull,
        "shield": float(foe.shield),
        "aim": kind.aim,
        "threat": float(mean_loss(ship.defences, kind.hull_damage)),
        "terror": kind.terror,
        "weapons": weapons,
    }


def combat_view(run: Run, config: Rules) -> Plain:
    """The foe, the odds of fleeing and the grid."""
    fight = run.fight
    return foe_view(fight.enemy, fight.foe, run.ship, config) | {
        "escape": float(escape_odds(fight, run.ship, config)),
        "possible": [bool(fight.possible >> cell & 1) for cell in range(CELLS)],
        "marks": [Shot.name_of(mark) for mark in fight.marks],
    }
