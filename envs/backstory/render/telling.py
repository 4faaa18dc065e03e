"""Events as sentences."""

from ...core import Event
from ..config import BackstoryConfig
from ..happenings import Happening, Why
from ..history.names import Names, capital, counted, names_of
from ..rules.items import LORE
from ..state import MONSTERS, Building, Item, Plea, State

_SENTENCES = {
    Happening.AID_GIVEN: "{who} sent supplies to {whom}.",
    Happening.TRADE_ROUTE_STARTED: "{who} opened a trade route to {whom}, sailed by {ship}.",
    Happening.DIPLOMACY_SUCCEEDED: "Envoys of {who} won over the court of {whom}.",
    Happening.BATTLE_AID_GIVEN: "{who} sent {ship} to the rescue of {whom} {place}.",
    Happening.AID_DENIED: "{who} refused supplies to {whom}.",
    Happening.EXPLORED_NEAR_BORDER: "{ship} of {who} was seen prying along the border of {whom}, {place}.",
    Happening.TRADE_ROUTE_DENIED: "{who} refused to trade with {whom}.",
    Happening.DIPLOMACY_FAILED: "Envoys of {who} gave offence at the court of {whom}.",
    Happening.TERRITORY_TAKEN: "{who} took {tiles} from {whom} {place}.",
    Happening.BUILDING_TAKEN: "{who} seized {port} from {whom}.",
    Happening.SHIP_ATTACKED: "{who} attacked {their_ship} of {whom} {place}, with no war declared.",
    Happening.GREW_TOO_STRONG: "{who} grew strong enough to frighten {whom}.",
    Happening.BATTLE_AID_DENIED: "{who} left a ship of {whom} to fight alone {place}.",
    Happening.TRADE_TRIP_COMPLETED: "{ship} came home to {who} with a cargo from {whom}.",
    Happening.FACTION_FOUNDED: "{realm} was founded {place}.",
    Happening.WATERS_CLAIMED: "{who} claimed {tiles} {place}.",
    Happening.SHIP_LAUNCHED: "{who} launched {ship} {place}.",
    Happening.DOCK_PLACED: "{who} built {port} {place}.",
    Happening.CITY_FOUNDED: "{who} founded {port} {place}.",
    Happening.ITEM_FOUND: "{ship} of {who} put to sea with {item} aboard.",
    Happening.REQUEST_RECEIVED: "{whom} asked {who} for {plea}.",
    Happening.REQUEST_GRANTED: "{who} agreed when {whom} asked for {plea}.",
    Happening.REQUEST_LAPSED: "{whom} had asked {who} for {plea}, but it could no longer be given.",
    Happening.TRADE_ROUTE_ENDED: "The trade route from {who} to {whom} closed.",
    Happening.BATTLE_BEGAN: "{ship}{of_who} fell upon {foe}{of_whom} {place}.",
    Happening.SHIP_SUNK: "{who} sank {their_ship} of {whom} {place}.",
    Happening.WAR_STARTED: "{who} declared war on {whom}.",
    Happening.WAR_JOINED: "{who} joined the war against {whom}.",
    Happening.WAR_LEFT: "{who} paid tribute to {whom} and left the war.",
    Happening.TRUCE_REFUSED: "{who} turned down a truce offered by {whom}.",
    Happening.MONSTER_APPEARED: "{ship} rose from the deep {place}.",
    Happening.MONSTER_SLAIN: "{who} slew {their_ship} {place}.",
    Happening.MONSTER_DEPARTED: "{ship} sank back into the deep {place}.",
    Happening.PIRATES_ROSE: "Pirates calling themselves {who} rose against {whom} {place}.",
    Happening.PIRATES_ROUTED: "{who} were scattered, and their waters lay open.",
    Happening.TREASURE_BURIED: "{who} buried a treasure worth {amount:.0f} {place}.",
    Happening.FACTION_FELL: "{realm} was no more.",
    Happening.HISTORY_ENDED: "At the close of the age, none was stronger than {realm}.",
}
_BY_CIRCUMSTANCE = {
    (Happening.BUILDING_TAKEN, Why.ABANDONED): "{who} took over {port}, which stood abandoned.",
    (Happening.SHIP_SUNK, Why.MONSTER): "A sea monster destroyed {their_ship} of {whom} {place}.",
    (Happening.WAR_JOINED, Why.FRIENDSHIP): "{who} joined the war at the side of {whom}.",
    (Happening.WAR_ENDED, Why.TRUCE): "{who} accepted a truce with {whom}, and the war was over.",
    (Happening.WAR_ENDED, Why.RETREAT): "{whom} retreated and paid tribute to {who}, and the war was over.",
    (Happening.WAR_ENDED, Why.COLLAPSE): "The side of {whom} collapsed, and {who} had won the war.",
    (Happening.WAR_ENDED, Why.EXHAUSTION): "The war between {who} and {whom} died of exhaustion.",
}
PLEAS = {
    Plea.AID: "supplies",
    Plea.TRADE: "a trade route",
    Plea.BATTLE_AID: "help in a battle",
    Plea.TRUCE: "a truce",
}
# Too many, or too slight, for the log under a screen.
_ROUTINE = {Happening.WATERS_CLAIMED, Happening.TRADE_TRIP_COMPLETED, Happening.REQUEST_GRANTED}


class _Phrases:
    """The words for a template's fields, each worked out only if the template asks for it."""

    def __init__(self, event: Event, state: State, names: Names) -> None:
        self.event, self.state, self.names = event, state, names

    def __getitem__(self, field: str) -> object:
        event, names = self.event, self.names
        match field:
            case "who" | "whom":
                return names.power(getattr(event, field))
            case "of_who" | "of_whom":
                power = getattr(event, field.removeprefix("of_"))
                return "" if power == MONSTERS else f" of {names.power(power)}"
            case "ship":
                return names.ship(event.subject, event.who)
            case "their_ship":
                return names.ship(event.subject, event.whom)
            case "foe":
                return names.ship(int(event.amount), event.whom)
            case "place":
                return names.place(event.where)
            case "realm":
                return names.realm(event.who)
            case "tiles":
                return counted(int(event.subject).bit_count(), "tile")
            case "port":
                city = self.state.chart.sites[event.subject].building == Building.CITY
                return f"the {'city of' if city else 'dock at'} {names.port(event.subject)}"
            case "item":
                return LORE[Item(int(event.amount))].name
            case "plea":
                return PLEAS[Plea(event.subject)]
            case _:
                return getattr(event, field)


def template(kind: Happening, why: Why) -> str:
    """The sentence for a kind of event in a circumstance, with fields in braces."""
    return _BY_CIRCUMSTANCE.get((kind, why)) or _SENTENCES[kind]


def sentence(event: Event, state: State, names: Names) -> str:
    """Tell any event in one sentence, with the world's own names."""
    words = template(Happening(event.kind), Why(event.detail))
    return capital(words.format_map(_Phrases(event, state, names)))


def tell(event: Event, state: State, config: BackstoryConfig) -> str:
    """An event's sentence for the log under a screen, or "" if the event is too routine for it."""
    return "" if event.kind in _ROUTINE else sentence(event, state, names_of(state))
