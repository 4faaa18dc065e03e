"""Each scene's actions, as a person is offered them. Every price is the rules' own quote."""

from collections.abc import Sequence
from dataclasses import replace

from ...core import Menu, Option, too_dear, unless
from ...core.screens import spaced
from ..actions import CELL_NAMES, Action
from ..config import Rules
from ..kinds import CAPTAIN, CELLS, CHOICES, MAX_LEVEL, ROUTES, WEAPONS, Good, Phase, Upgrade, Weapon
from ..render.names import SECTOR_NAMES
from ..render.text import COUNTERS
from ..render.view import Plain, event_view, route_view, station_view
from ..rules.archeotech import free_place
from ..rules.damage import loaded
from ..rules.station import can_retire
from ..state import Run, State


def _purse(run: Run) -> dict[str, int]:
    return {"credits": int(run.hold.credits), **dict(zip(Good.names(), run.hold.stock, strict=True))}


def purchase(run: Run, action: str, key: str, label: str, credits: int, refusal: str = "") -> Option:
    """A menu option that costs credits, or pays them if negative. One with a `refusal` shows no price."""
    price = {} if refusal else {"credits": int(credits)}
    return Option(action, key, label, price, refusal or too_dear(price, _purse(run)))


def _market(run: Run, station: Plain) -> list[Option]:
    options = []
    for number, (name, good) in enumerate(station["goods"].items(), 1):
        (bought, cost), (sold, proceeds) = good["buy"], good["sell"]
        unsold = f"The market is glutted with {name}." if _purse(run)[name] else f"There is no {name} aboard."
        full = unless(bought > 0, "The hold is full.")
        options += [
            purchase(run, f"buy_{name}", f"b{number}", f"buy {bought or 'some'} {name}", cost, full),
            purchase(
                run,
                f"sell_{name}",
                f"s{number}",
                f"sell {sold or 'some'} {name}",
                -proceeds,
                unless(sold, unsold),
            ),
        ]
    mended, cost = station["repair"]
    options.append(
        purchase(
            run, "repair", "r", f"repair {mended or 'the'} hull", cost, unless(mended, "The hull is whole.")
        )
    )
    for part, name in enumerate(Upgrade.names()):
        price = station["upgrades"][name]
        topped = unless(price is not None, f"No further level of {spaced(name)} is on sale.")
        options.append(
            purchase(run, f"upgrade_{name}", f"f{part + 1}", f"fit {spaced(name)}", price or 0, topped)
        )
    return options


def _archeotech(run: Run, station: Plain) -> list[Option]:
    options = []
    for number, offer in enumerate(station["offers"], 1):
        price = offer["price"] if offer else 0
        option = purchase(
            run, f"buy_relic_{number}", f"b{number}", "buy", price, unless(offer, "That stand is empty.")
        )
        full = offer and free_place(run.vault) < 0
        options.append(replace(option, refusal="The vault is full.") if full else option)
    for number, (relic, bid) in enumerate(zip(run.vault.relics, station["bids"], strict=True), 1):
        empty = unless(relic.strength, "That place in the vault is empty.")
        options.append(purchase(run, f"sell_relic_{number}", f"s{number}", "sell yours", -bid, empty))
    return options


def _crew(run: Run, station: Plain) -> list[Option]:
    options = []
    for number, (role, candidate) in enumerate(station["candidates"].items(), 1):
        skill = int(run.crew.berths[number - 1].skill)
        unhired = unless(candidate, f"No {role} is for hire here.") or unless(
            candidate["skill"] > skill, f"Your own {role} is at least as skilled."
        )
        untrained = unless(skill, f"You have no {role}.") or unless(
            skill < MAX_LEVEL, f"Your {role} has nothing left to learn."
        )
        options += [
            purchase(
                run,
                f"hire_{role}",
                f"h{number}",
                f"hire the {role}",
                candidate["price"] if candidate else 0,
                unhired,
            ),
            purchase(
                run, f"train_{role}", f"t{number}", f"train your {role}", station["training_price"], untrained
            ),
        ]
    rested = unless(station["shore_leave"] is not None, "The crew has had its shore leave on this visit.")
    return [*options, purchase(run, "shore_leave", "s", "shore leave", station["shore_leave"] or 0, rested)]


def in_time(run: Run, options: Sequence[Option]) -> list[Option]:
    """The same options, but refused once this visit's actions are used up."""
    late = unless(run.port.actions_left > 0, "This visit's actions are used up.")
    return [replace(option, refusal=late or option.refusal) for option in options]


def station_option(run: Run, action: str, key: str, label: str, credits: int, refusal: str) -> Option:
    """One more thing to buy at a station, refused like the others once credits or actions run out."""
    return in_time(run, [purchase(run, action, key, label, credits, refusal)])[0]


def _station(run: Run, config: Rules) -> Menu:
    phase = Phase(run.phase)
    counter = {Phase.MARKET: _market, Phase.ARCHEOTECH: _archeotech, Phase.CREW: _crew}[phase]
    onward = Option("next_counter", "n", f"to {COUNTERS.get(phase + 1, 'market')}")
    dealings = in_time(run, [*counter(run, station_view(run, config)), onward])
    leaving = [Option("depart", "d", "depart"), Option("retire", "retire", "end the run")]
    return Menu(f"at the {COUNTERS[phase]} counter", dealings + leaving)


def _chart(run: Run, config: Rules, names: Sequence[str], no_retiring: str) -> Menu:
    def lasting(option: Option) -> Option:
        late = run.day + option.price["days"] >= config.run.days
        return replace(option, warning=f"{option.tag} takes you past your last day." if late else "")

    options = []
    for place in range(run.chart.count):
        route = route_view(run.chart.routes[place], run, config, names)
        price, label = {"fuel": route["fuel"], "days": route["fuel"]}, f"jump to {route['name']}"
        options.append(
            lasting(Option(f"jump_{place + 1}", str(place + 1), label, price, too_dear(price, _purse(run))))
        )
    for place in range(run.chart.count, ROUTES):
        options.append(Option(f"jump_{place + 1}", "", "jump", refusal="The chart has no such route."))
    waiting = lasting(Option("wait", "w", "wait", {"days": 1}))
    refusal = unless(can_retire(run), no_retiring)
    return Menu(
        "on the chart", [*options, waiting, Option("retire", "retire", "end the run", refusal=refusal)]
    )


def _event(run: Run, config: Rules) -> Menu:
    choices = event_view(run, config)["choices"]
    options = [Option("decline", "0", choices[0]["label"])]  # It takes what there is, so it has no price.
    for place, choice in enumerate(choices[1:], 1):
        price = {
            name: -amount for name, amount in choice["sure"].items() if name in _purse(run) and amount < 0
        }
        options.append(
            Option(f"choose_{place}", str(place), choice["label"], price, too_dear(price, _purse(run)))
        )
    for place in range(len(choices), CHOICES):
        options.append(Option(f"choose_{place}", "", "choose", refusal="This event has no such choice."))
    return Menu("during an event", options)


def _combat(run: Run, config: Rules, last_action: int) -> Menu:
    """A bare cell fires the weapon of the last shot, or else the first that is loaded."""
    last = (last_action - Action.FIRE) // CELLS
    ready = [
        weapon
        for weapon in (last, *Weapon)
        if 0 <= weapon < WEAPONS and loaded(run.hold, weapon, config.weapons)
    ]
    options = []
    for weapon, name in enumerate(Weapon.names()):
        price = {"munitions": config.weapons.fitted[weapon].munitions}
        refusal = too_dear(price, _purse(run))
        for cell in map(str.upper, CELL_NAMES):
            aliases = (cell,) if weapon == (ready or [0])[0] else ()
            options.append(
                Option(
                    f"{name}_{cell.lower()}",
                    f"{name[0]} {cell}",
                    f"{name} at {cell}",
                    price,
                    refusal,
                    aliases=aliases,
                )
            )
    usage = f"Type a cell from A1 to {CELL_NAMES[-1].upper()}, or a weapon and a cell, as in p B3."
    return Menu("in a fight on the grid", [*options, Option("flee", "f", "flee")], usage)


def run_menu(run: Run, config: Rules, names: Sequence[str], last_action: int, no_retiring: str) -> Menu:
    """The menu of a run's scene in hand.

    Args:
        names: The sectors' names.
        last_action: The captain's, from which a fight takes its default weapon.
        no_retiring: What to tell a captain who cannot retire from the chart.
    """
    if run.phase == Phase.COMBAT:
        return _combat(run, config, last_action)
    if run.phase == Phase.EVENT:
        return _event(run, config)
    return _chart(run, config, names, no_retiring) if run.phase == Phase.CHART else _station(run, config)


def menu(state: State, seat: int, config: Rules) -> Menu:
    """What the captain can do now."""
    run = state.run
    no_retiring = "This sector has no station to retire at."
    return run_menu(run, config, SECTOR_NAMES, state.episode.last_actions[CAPTAIN], no_retiring)
