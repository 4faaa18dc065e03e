"""The state as plain data, and events as sentences. Both hold only what the captain knows."""

from typing import Any

from ...backstory import Effect
from ...core import NOBODY, Event, View, as_plain
from ...core.hexgrid.hexes import position
from ...sailing.parts import board_rows, ship_view
from ...sailing.state import Tile
from ...sectors.kinds import CAPTAIN, Enemy, Happening, Phase, Weapon
from ...sectors.parts import run_view, tell_run
from ..config import VoyageConfig
from ..kinds import ENDINGS, PIRATES, RAIDER, Building, Deed, Place, Remains
from ..rules.raid import bears, hit_odds, raider_score
from ..rules.ships import ship_of
from ..rules.standing import friendly
from ..rules.waters import on_board, tile_of
from ..state import State
from ..world.pool import atlas_of
from ..world.realm import Atlas

Plain = dict[str, Any]
_OBSTACLES = {Tile.EDGE: "the edge of the sector", Tile.LAND: "land", Tile.SHIP: "the other ship"}


def view(state: State, config: VoyageConfig) -> View:
    """The state as JSON-ready data: Sectors' view of the run, with the sea, the world and the clues added."""
    atlas, run, sea = atlas_of(config, state.realm.seed), state.run, state.sea
    shown = run_view(run, config, atlas.sectors)
    afloat = (CAPTAIN, RAIDER) if state.raider.present else (CAPTAIN,)
    for sector in shown["sectors"]:
        sector["port"] = _port_view(state, sector["number"], atlas, config)
    standing = {name: float(state.realm.standing[faction]) for faction, name in enumerate(atlas.factions)}
    return shown | {
        "phase": "sea" if run.phase >= Phase.ARRIVING else shown["phase"],
        "ending": ENDINGS.name_of(state.episode.endings[CAPTAIN]),
        "on_turn": int(sea.on_turn),
        "ships": [
            ship_view(ship_of(state, seat)) | {"course": Place.name_of(sea.orders[seat].course)}
            for seat in afloat
        ],
        "sea": _sea_view(state, config),
        "world": {"name": atlas.name, "seed": atlas.seed, "faction": atlas.faction, "standing": standing},
        "port": _port_view(state, run.galaxy.here, atlas, config),
        "prices": {"clue": config.finds.clue_price, "amends": config.standing.amends_price},
        "friendly_at": config.standing.friendly_at,
        "clues": _clues_view(state, atlas),
        "items": [
            text for item, text in atlas.items.items() if state.logbook.powers[state.realm.effects[item]]
        ],
        "powers": {name: int(size) for name, size in zip(Effect.names(), state.logbook.powers, strict=True)},
        "raider_score": float(raider_score(state, config)) if config.raid.alone else None,
    }


def _owner_name(owner: int, atlas: Atlas) -> str:
    return "nobody" if owner == NOBODY else "pirates" if owner == PIRATES else atlas.factions[owner]


def _port_view(state: State, sector: int, atlas: Atlas, config: VoyageConfig) -> Plain:
    province = state.realm.provinces[sector]
    owner = int(province.owner)
    return {
        "kind": Building.name_of(province.building),
        "owner": _owner_name(owner, atlas),
        "standing": None if owner in (NOBODY, PIRATES) else float(state.realm.standing[owner]),
        "friendly": bool(friendly(state.realm, owner, config)),
        "pirates": bool(province.pirates),
    }


def _sea_view(state: State, config: VoyageConfig) -> Plain:
    sea, raider = state.sea, state.raider
    places = [place for place in Place if place != Place.FOE and on_board(sea, place)]
    shown = {
        "board": board_rows(state.board),
        "wind": as_plain(sea.wind) | {"multipliers": list(config.sailing.wind.multipliers)},
        "round": int(sea.watch) + 1,
        "rounds_per_day": config.sailing.rounds_per_day,
        "docking_inertia": config.sailing.docking_inertia,
        "places": {place.name.lower(): position(tile_of(state, CAPTAIN, place)) for place in places},
        "raider": None,
    }
    if raider.present:
        ship, target = ship_of(state, sea.on_turn), ship_of(state, 1 - sea.on_turn).tile
        shown["raider"] = {
            "enemy": Enemy.name_of(raider.enemy),
            "shield": float(raider.ship.defences.shield),
            "rounds_left": int(raider.rounds_left),
            "aim": float(hit_odds(state, sea.on_turn, config)),
            "bearing": [
                name for weapon, name in enumerate(Weapon.names()) if bears(ship, target, weapon, config)
            ],
        }
    return shown


def _find_name(atlas: Atlas, sector: int, kind: int) -> str:
    tale = atlas.tales.get((int(sector), int(kind)))
    return tale.name if tale else f"a {Remains.name_of(kind)}"


def _clues_view(state: State, atlas: Atlas) -> list[Plain]:
    clues = []
    for (sector, kind), tale in sorted(atlas.tales.items()):
        find = state.realm.provinces[sector].finds[kind]
        if find.known:
            clues.append(
                {
                    "about": Remains.name_of(kind),
                    "name": tale.name,
                    "sector": sector,
                    "place": atlas.sectors[sector],
                    "worth": int(find.worth),
                    "item": atlas.items.get(int(find.carries)),
                    "text": tale.clue,
                }
            )
    return clues


def tell(event: Event, state: State, config: VoyageConfig) -> str:
    """An event as a sentence for the captain, or "" for one that is only counted."""
    atlas = atlas_of(config, state.realm.seed)
    if event.kind == Happening.FIRED and event.detail == NOBODY:  # At sea, where SHOT tells of it.
        return ""
    if event.kind == Happening.DOCKED:
        building = Building.name_of(state.realm.provinces[event.subject].building)
        return f"You tie up at the {building} of {atlas.sectors[event.subject]}."
    return (
        tell_run(event, config, atlas.sectors) or tell_of_sea(event, CAPTAIN) or _tell_of_realm(event, atlas)
    )


def tell_of_sea(event: Event, seat: int) -> str:
    """An event at sea as a sentence for one seat, or "" for any other event."""
    yours = event.who == seat
    match event.kind:
        case Deed.RAN_AGROUND:
            obstacle = _OBSTACLES[Tile(event.subject)]
            return f"{'You hit' if yours else 'The foe hits'} {obstacle}, for {event.amount:.0f} hull."
        case Deed.SHOT:
            result = "hits" if event.detail else "misses"
            damage = f" and takes off {event.amount:.0f} hull" if event.amount else ""
            whose = "Your" if yours else "The foe's"
            return f"{whose} {Weapon.name_of(event.subject)} shot {result}{damage}."
        case Deed.PLUNDERED:
            return f"Boarders make off with {event.amount:,.0f} credits."
        case Deed.FOE_LEFT:
            return f"The {Enemy.name_of(event.subject)} {'founders' if event.detail else 'breaks off'}."
        case Deed.PARRIED:
            return f"The figurehead takes up to {event.amount:.0f} of that."
    return ""


def _tell_of_realm(event: Event, atlas: Atlas) -> str:
    match event.kind:
        case Deed.REFUSED:
            return f"{atlas.sectors[event.subject]} will have no dealings with you."
        case Deed.SWAYED if event.amount:
            faction, ports = atlas.factions[event.subject], "open" if event.detail else "closed"
            return f"Your standing with {faction} moves by {event.amount:+g}: its ports are {ports}."
        case Deed.ASKED:
            return "Nobody here has any more to tell."
        case Deed.TOLD:
            tale = atlas.tales.get((int(event.detail), int(event.subject)))
            return (
                f"{tale.clue if tale else ''} That is in the sector of {atlas.sectors[event.detail]}.".strip()
            )
        case Deed.SIGHTED:
            return f"The lookout marks {_find_name(atlas, event.detail, event.subject)}."
        case Deed.SALVAGED:
            name = _find_name(atlas, event.detail, event.subject)
            return f"You raise {name}, for {event.amount:,.0f} credits."
        case Deed.ITEM_RAISED:
            return f"You now have {atlas.items.get(int(event.subject), 'an item')}."
        case Deed.REBATED:
            return f"The scales better your dealings by {event.amount:,.0f} credits."
    return ""
