"""Checks that a world's parts agree with each other and with its map."""

from collections.abc import Iterable, Sized
from typing import TYPE_CHECKING

from ..state import FIRST_BAND, MONSTERS
from .names import power_id, power_sign

if TYPE_CHECKING:
    from .world import World

_AT_PORTS = {"dock_placed", "city_founded", "building_taken", "pirates_rose"}
_OF_SHIPS = {
    "ship_launched",
    "item_found",
    "ship_attacked",
    "ship_sunk",
    "battle_aid_given",
    "treasure_buried",
}
_OF_FACTIONS = {"faction_founded", "faction_fell", "grew_too_strong", "war_started", "war_ended", "war_left"}


def check_world(world: "World") -> None:
    """Raise a `ValueError` that names the first thing in a world that does not hold together."""
    for check in (_check_powers, _check_map, _check_places, _check_remains, _check_chronicle):
        check(world)
    if world.events:
        _check_parties(world)
        _check_wars(world)
    _check_people(world)


def _require(holds: object, problem: str) -> None:
    if not holds:
        raise ValueError(problem)


def _sized(rows: Iterable[Sized], count: int, length: int) -> bool:
    """Whether there are `count` rows, each of this `length`."""
    return [len(row) for row in rows] == [length] * count


def _check_powers(world: "World") -> None:
    """Each power has the id and sign of its place, and relationships are the same both ways."""
    seats = len(world.factions)
    numbered = [*enumerate(world.factions), *enumerate(world.pirates, FIRST_BAND)]
    for power, own in numbered:
        _require((own.id, own.sign) == (power_id(power), power_sign(power)), f"{own.id} is out of its place")
    _require(_sized(world.relations, seats, seats), f"relations must be {seats} rows of {seats}")
    _require(world.relations == tuple(zip(*world.relations, strict=True)), "relations differ by direction")


def _check_map(world: "World") -> None:
    """The map has its stated size and only known signs, and every position is on it."""
    chart = world.map
    holders = [own for own in world.factions if own.survived] + [own for own in world.pirates if own.at_large]
    for name, rows, signs in (
        ("land", chart.land, "#"),
        ("owners", chart.owners, [own.sign for own in holders]),
    ):
        _require(_sized(rows, chart.height, chart.width), f"map.{name} is not {chart.width}x{chart.height}")
        strays = set("".join(rows)) - {".", *signs}
        _require(not strays, f"map.{name} has {sorted(strays)[:5]}, which stand for nothing there")
    places = {
        "islands": [island.centre for island in world.islands],
        "factions and pirates": [power.home for power in world.powers.values()],
        "ships": [ship.where for ship in world.ships if ship.where],
        "clues": [clue.near for clue in world.clues],
        "timeline": [at for frame in world.timeline for tiles in frame.tiles.values() for at in tiles],
    }
    for name in ("ports", "wrecks", "treasures", "events"):
        places[name] = [part.where for part in getattr(world, name)]
    for name, positions in places.items():
        outside = [at for at in positions if at[0] >= chart.width or at[1] >= chart.height]
        _require(not outside, f"{name}: {outside[:1]} is off the map")


def _check_places(world: "World") -> None:
    """Ports and ships agree with the map, and name only known powers and items."""
    factions, powers = {faction.id for faction in world.factions}, world.powers
    items = {None, *(relic.id for relic in world.items)}
    _require(len(items) == len(world.items) + 1, "items lists one twice")
    _require(len({port.where for port in world.ports}) == len(world.ports), "two ports share a tile")
    for port in world.ports:
        _require(
            world.is_land(port.where) and port.island < len(world.islands), f"{port.name} is on no island"
        )
        _require(port.owner == world.owner_at(port.where), f"the map gives {port.name} another owner")
        _require(factions.issuperset(port.friendly_with), f"{port.name} is friendly with an unknown faction")
    for ship in world.ships:
        _require(ship.owner in powers and ship.item in items, f"{ship.name} has an unknown owner or item")
        afloat = ship.fate == "afloat"
        _require(afloat == (ship.where is not None) == (ship.health > 0), f"{ship.name} is and is not afloat")
        _require(not (ship.where and world.is_land(ship.where)), f"{ship.name} is on land")


def _check_remains(world: "World") -> None:
    """Wrecks are of sunk ships, treasures are on land, and every clue is true."""
    sunk = {ship.id: ship.item for ship in world.ships if ship.fate == "sunk"}
    for wreck in world.wrecks:
        _require(not world.is_land(wreck.where), f"the wreck of {wreck.name} is on land")
        _require(sunk.pop(wreck.ship, "") == wreck.item, f"the wreck of {wreck.name} matches no sunk ship")
    for number, treasure in enumerate(world.treasures):
        on_land = world.is_land(treasure.where) and treasure.island < len(world.islands)
        _require(on_land, f"treasure {number} is on no island")
        _require(
            treasure.buried_by in {band.id for band in world.pirates}, f"no pirates buried treasure {number}"
        )
    for number, clue in enumerate(world.clues):
        _require(
            clue.target < len(getattr(world, f"{clue.about}s")), f"clue {number} tells of no {clue.about}"
        )
        target = world.target_of(clue)
        same = (clue.event, clue.item) == (
            target.event,
            world.wrecks[clue.target].item if clue.about == "wreck" else None,
        )
        _require(same and world.fits(clue, target.where), f"clue {number} is not true")


def _check_chronicle(world: "World") -> None:
    """Events are in order and after their causes, and the wars and the timeline agree with them."""
    known, seats = {*world.powers, power_id(MONSTERS)}, len(world.factions)
    ships = {ship.id for ship in world.ships}
    for number, entry in enumerate(world.events):
        _require(entry.id == number and entry.when <= world.turns, f"event {number} is out of its place")
        _require(known.issuperset(entry.who), f"event {number} names an unknown power")
        _require(ships.issuperset(entry.ships or ()), f"event {number} names an unknown ship")
        _require(all(cause < number for cause in entry.why.causes), f"event {number} comes before its cause")
    cited = [(war.event, "war_started") for war in world.wars]
    if world.events:
        cited += [(wreck.event, "ship_sunk") for wreck in world.wrecks]
        cited += [(treasure.event, "treasure_buried") for treasure in world.treasures]
    for event, what in cited:
        _require(
            event < len(world.events) and world.events[event].what == what, f"event {event} is no {what}"
        )
    for war in world.wars:
        _require(known.issuperset(war.attackers + war.defenders), f"{war.name} names an unknown power")
        _require(war.began <= (war.ended or world.turns) <= world.turns, f"{war.name} has impossible dates")
    for choice in world.without:
        _require(choice.who in known and choice.when <= world.turns, "without has a choice of another world")
    turns = [frame.turn for frame in world.timeline]
    _require(
        turns == list(range(1, world.turns + 1 if world.events else 1)), "the timeline needs one frame a turn"
    )
    signs = {".", *(power.sign for power in world.powers.values())}
    for frame in world.timeline:
        whole = _sized((frame.strengths, frame.sides, *frame.relations), seats + 2, seats)
        _require(
            whole and signs.issuperset(frame.tiles), f"turn {frame.turn} of the timeline fits other powers"
        )


def _check_parties(world: "World") -> None:
    """Each event has the port, ship, item, treasure or monster that its kind tells of."""
    ports, factions = {port.where for port in world.ports}, {faction.id for faction in world.factions}
    laden = {ship.id for ship in world.ships if ship.item}
    buried = {treasure.event for treasure in world.treasures}
    _require(world.islands, "there are no islands")
    for entry in world.events:
        what, ships = entry.what, entry.ships or ()
        whole = (
            (what not in _AT_PORTS or entry.where in ports)
            and (what not in _OF_SHIPS or ships)
            and (what not in _OF_FACTIONS or factions.issuperset(entry.who))
            and (what != "item_found" or laden.issuperset(ships))
            and (what != "treasure_buried" or entry.id in buried)
            and (entry.monster is None or entry.monster < len(world.monsters))
            and all(past < entry.id for past in entry.recalls or ())
        )
        if not whole or entry.when < world.events[max(entry.id - 1, 0)].when:
            raise ValueError(f"event {entry.id} does not fit a {what} at that time and place")


def _check_wars(world: "World") -> None:
    """Wars are fought one at a time, and each has its record."""
    raging, starts = False, []
    for entry in world.events:
        if entry.what.startswith("war_"):
            _require(raging != (entry.what == "war_started"), f"event {entry.id} fits no war")
            _require((entry.what == "war_ended") == bool(entry.how), f"event {entry.id} has the wrong `how`")
            starts += [] if raging else [entry.id]
            raging = entry.what != "war_ended"
    _require(starts == [war.event for war in world.wars], "wars must list each war that started, in order")


def _check_people(world: "World") -> None:
    """People name only known powers, ships and events."""
    powers, ships = world.powers, {ship.id for ship in world.ships}
    for number, person in enumerate(world.people):
        cited = [event for post in person.posts for event in (post.since, post.until)]
        cited += [event for grudge in person.grudges for event in (grudge.event, grudge.settled)]
        whole = (
            person.id == number
            and all(event is None or event < len(world.events) for event in cited)
            and all(grudge.against in powers for grudge in person.grudges)
            and all(post.power in powers for post in person.posts)
            and all(post.ship in ships for post in person.posts if post.role == "captain")
            and all(
                (post.how is None) == (post.until is None) == (post.ended is None) for post in person.posts
            )
        )
        _require(whole, f"person {number} does not fit the history")
