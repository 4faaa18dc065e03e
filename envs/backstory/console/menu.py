"""A faction's orders and answers, as a person is offered them."""

from ...core import Menu, Option, playing, too_dear, unless
from ..config import BackstoryConfig
from ..history.names import counted, names_of
from ..render.captions import TOWARD
from ..rules.powers import at_war, crowded, enemies, fleet_limit, port_price, ports, rival_of
from ..rules.relations import bond
from ..rules.requests import next_request
from ..rules.war import can_negotiate, tribute_due
from ..state import RIVALS, Building, Plea, State

# Toward a rival. The key is the letter, and then that rival's number on the map.
APPROACHES = {order: (key, words) for key, (order, words) in zip("ateix", TOWARD.items(), strict=True)}


def _priced(state: State, seat: int, action: str, key: str, label: str, cost: float, refusal: str) -> Option:
    """An option that costs resources. It is refused for `refusal`, or else if it is too dear."""
    price = {"resources": float(cost)} if cost else {}
    return Option(
        action, key, label, price, refusal or too_dear(price, {"resources": state.powers[seat].resources})
    )


def _own_orders(state: State, seat: int, config: BackstoryConfig) -> list[Option]:
    """The options for the orders that name no rival."""
    faction, economy = state.powers[seat], config.economy
    limit = fleet_limit(faction, config)
    no_berth = unless(ports(faction) > 0, "You have no port to launch it from.") or unless(
        faction.ships < limit, f"Your fleet is at its limit of {limit}."
    )
    no_site = unless(faction.free_sites > 0, "Your territory has no free site.")
    no_talks = unless(at_war(state, seat), "You are not at war.") or unless(
        can_negotiate(state, seat, config),
        f"Nobody talks in a war's first {counted(config.war.talks_from, 'turn')}.",
    )
    orders = [
        ("wait", "w", "wait a turn", 0, ""),
        ("build_ship", "s", "build a ship", economy.ship_price, no_berth),
        ("place_dock", "d", "place a dock", port_price(faction, Building.DOCK, economy), no_site),
        ("found_city", "c", "found a city", port_price(faction, Building.CITY, economy), no_site),
        ("offer_truce", "o", "offer a truce", 0, no_talks),
        ("retreat", "r", "retreat", 0 if no_talks else tribute_due(state, seat, config), no_talks),
    ]
    return [_priced(state, seat, *order) for order in orders]


def _refusals(state: State, seat: int, rival: int, config: BackstoryConfig) -> dict[str, str]:
    """Why each order toward one rival is not allowed, price apart, or "" where it is."""
    faction, other, dealings = state.powers[seat], state.powers[rival], config.dealings
    name, now, pair = names_of(state).power(rival), state.episode.clock, bond(state, seat, rival)
    barred = unless(playing(state.episode, rival), f"{name} has fallen.") or unless(
        not enemies(state, seat, rival), f"{name} is your enemy in the war."
    )
    peaceful = unless(not at_war(state, seat), "You are at war.")
    in_reach = (
        peaceful
        or unless(faction.ships > 0, "You have no ship.")
        or unless(state.chart.borders[seat, rival] > 0, f"You share no border with {name}.")
    )
    refusals = {
        "ask_aid": unless(
            faction.resources < dealings.shortage,
            f"Only a faction with under {dealings.shortage:g} resources may ask.",
        )
        or unless(now >= faction.aid_from, f"You may ask again in turn {faction.aid_from + 1}.")
        or unless(other.resources >= dealings.gift, f"{name} has too little to give."),
        "propose_trade": peaceful
        or unless(not at_war(state, rival), f"{name} is at war.")
        or unless(not pair.trading, f"You already trade with {name}.")
        or unless(faction.docks > 0, "You have no dock.")
        or unless(other.docks > 0, f"{name} has no dock.")
        or unless(faction.ships > faction.traders, "You have no ship to spare for the route."),
        "try_diplomacy": unless(
            not (at_war(state, seat) and at_war(state, rival)), f"You and {name} are both at war."
        )
        or unless(now >= pair.envoys_from, f"Envoys can go to {name} again in turn {pair.envoys_from + 1}."),
        "invade": in_reach
        or unless(
            other.too_big or crowded(state, seat, config), f"You still have room, and {name} is not too big."
        ),
        "attack_ship": in_reach or unless(other.ships > 0, f"{name} has no ship."),
    }
    return {approach: barred or refusal for approach, refusal in refusals.items()}


def _approaches(state: State, seat: int, index: int, config: BackstoryConfig) -> list[Option]:
    """The options for the orders toward rival number `index`."""
    if index >= config.seats - 1:
        nobody = f"You have {counted(config.seats - 1, 'rival')}, counted from 0."
        return [
            Option(f"{approach}_{index}", "", label, refusal=nobody)
            for approach, (_, label) in APPROACHES.items()
        ]
    rival = rival_of(seat, index, config.seats)
    name, refusals = names_of(state).power(rival), _refusals(state, seat, rival, config)
    costs = {"try_diplomacy": config.dealings.envoy_price, "invade": config.dealings.invasion_price}
    return [
        _priced(
            state,
            seat,
            f"{approach}_{index}",
            f"{letter}{rival}",
            f"{label} {name}",
            costs.get(approach, 0),
            refusals[approach],
        )
        for approach, (letter, label) in APPROACHES.items()
    ]


def menu(state: State, seat: int, config: BackstoryConfig) -> Menu:
    """A faction's choices in this step, each with its key, its price, and any reason that it is refused."""
    if state.answering:
        for_aid = state.requests[next_request(state, seat)].plea == Plea.AID
        accept = Option("accept", "y", "accept", {"resources": config.dealings.gift} if for_aid else {})
        return Menu(
            "while a request waits for your answer", [accept, Option("deny", "n", "deny")], "Type y or n."
        )
    approaches = [option for index in range(RIVALS) for option in _approaches(state, seat, index, config)]
    return Menu("while no request waits", _own_orders(state, seat, config) + approaches)
