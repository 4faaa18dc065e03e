"""Voyage's actions, as a person is offered them: Sailing's helm, Sectors' scenes, and its own."""

from copy import deepcopy
from dataclasses import replace

from ...core import NOBODY, Log, Menu, Option, scratch, too_dear, unless
from ...core.screens import spaced
from ...sailing.parts import helm_options
from ...sectors.kinds import CAPTAIN, Good, Phase, Weapon
from ...sectors.parts import docked, run_menu, station_option
from ..config import VoyageConfig
from ..kinds import PIRATES, Building, Place
from ..rules.item_effects import rebate
from ..rules.legal import find_alongside, has_business
from ..rules.raid import bears, tiles_apart
from ..rules.rounds import hove_to
from ..rules.ships import hold_of, ship_of
from ..rules.standing import port_is_open, province_here
from ..rules.waters import beside, on_board
from ..state import State
from ..world.pool import atlas_of


def _courses(state: State, seat: int) -> list[Option]:
    orders, options = state.sea.orders[seat], []
    for place, name in enumerate(Place.names()):
        there = has_business(state, seat, place)
        refusal = (
            unless(there, f"There is no {spaced(name)} for you to head for.")
            or unless(place != orders.course, "That is the course already.")
            or unless(not orders.course_set, "The course has been changed once in this round.")
        )
        options.append(
            Option(f"head_for_{name}", f"g{name[0]}" if there else "", spaced(name), refusal=refusal)
        )
    return options


def _guns(state: State, seat: int, config: VoyageConfig) -> list[Option]:
    if not state.raider.present:
        return [
            Option(f"fire_{name}", "", name, refusal="There is no ship to fire at.")
            for name in Weapon.names()
        ]
    orders, target, options = state.sea.orders[seat], ship_of(state, 1 - seat).tile, []
    purse = {"CP": ship_of(state, seat).crew_points, "munitions": hold_of(state, seat).stock[Good.MUNITIONS]}
    for weapon, name in enumerate(Weapon.names()):
        price = {"CP": config.guns.price, "munitions": config.weapons.fitted[weapon].munitions}
        reach = config.guns.fitted[weapon].reach
        refusal = (
            unless(orders.shots < config.guns.shots, "This round's shots have all been fired.")
            or unless(
                tiles_apart(state) <= reach,
                f"Its range is {reach}, and the other ship is {tiles_apart(state)} tiles off.",
            )
            or unless(
                bears(ship_of(state, seat), target, weapon, config), f"It fires only {arcs(weapon, config)}."
            )
            or too_dear(price, purse)
        )
        options.append(Option(f"fire_{name}", f"f{name[0]}", name, price, refusal))
    return options


def arcs(weapon: int, config: VoyageConfig) -> str:
    """The directions that a weapon fires in, in words."""
    gun = config.guns.fitted[weapon]
    ways = {"ahead": gun.bow, "to the sides": gun.sides, "astern": gun.stern}
    return " or ".join(way for way, fires in ways.items() if fires) or "in no direction"


def _place_actions(state: State, seat: int, config: VoyageConfig) -> list[Option]:
    ship, most = ship_of(state, seat), config.sailing.docking_inertia
    far = unless(beside(state, seat, Place.JUMP_POINT), "The ship is not beside the jump point.")
    leave = Option("open_chart", "c", "chart" if seat == CAPTAIN else "withdraw", refusal=far)
    if seat != CAPTAIN:
        return [
            leave,
            *(Option(name, "", name, refusal="Only the captain can.") for name in ("dock", "salvage")),
        ]
    under_way = unless(hove_to(ship, config), f"It takes speed 0 and inertia {most} or less.")
    undocked = (
        unless(on_board(state.sea, Place.STATION), "There is no station here.")
        or unless(has_business(state, seat, Place.STATION), "You have docked once on this visit.")
        or unless(beside(state, seat, Place.STATION), "The ship is not beside the station.")
        or under_way
    )
    unraised = (
        unless(find_alongside(state) != NOBODY, "The ship is beside no wreck or treasure.")
        or unless(not state.raider.present, "The other ship must be gone first.")
        or under_way
    )
    salvage = Option("salvage", "s", "salvage", {"days": config.finds.days}, unraised)
    return [Option("dock", "d", "dock", refusal=undocked), leave, salvage]


def _refused(state: State, config: VoyageConfig) -> Menu:
    never = unless(province_here(state).owner != PIRATES, "Pirates take no amends.")
    amends = station_option(state.run, "make_amends", "a", "make amends", config.standing.amends_price, never)
    return Menu("in an unfriendly port", [amends, Option("depart", "d", "depart")])


def _asking(state: State, config: VoyageConfig) -> Option:
    if province_here(state).building != Building.CITY:
        return Option("ask_around", "", "ask around", refusal="Only a city has news, and this is a dock.")
    refusal = unless(not state.logbook.heard_all, "Nobody has any more to tell.") or unless(
        state.logbook.questions < config.finds.questions, "You have asked all that you may on this visit."
    )
    return station_option(state.run, "ask_around", "a", "ask", config.finds.clue_price, refusal)


def _with_rebate(state: State, option: Option) -> Option:
    """The scales pay when the ship casts off. The rule has no quote, so it is tried on a copy."""
    if option.action not in ("depart", "retire"):
        return option
    trial = deepcopy(state)
    rebate(trial, scratch(Log))
    paid = int(state.run.hold.credits - trial.run.hold.credits)
    return replace(option, price={"credits": paid}) if paid else option


def menu(state: State, seat: int, config: VoyageConfig) -> Menu:
    """What a seat can do now."""
    run = state.run
    if run.phase == Phase.UNDERWAY:
        helm = helm_options(ship_of(state, seat), state.board.tiles, config.sailing.crew)
        return Menu(
            "at sea",
            helm + _place_actions(state, seat, config) + _guns(state, seat, config) + _courses(state, seat),
        )
    if docked(run.phase) and not port_is_open(state):
        return _refused(state, config)
    no_retiring = "You have not docked at a friendly port here."
    names = atlas_of(config, state.realm.seed).sectors
    scene = run_menu(run, config, names, state.episode.last_actions[CAPTAIN], no_retiring)
    if not docked(run.phase):
        return scene
    asking = [_asking(state, config)] if run.phase == Phase.MARKET else []
    return replace(scene, options=[*(_with_rebate(state, option) for option in scene.options), *asking])
