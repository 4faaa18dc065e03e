"""Pearls: a game that replaces most defaults, as docs/how-to/rules/add-a-game.md describes.

`freebooter play examples.pearls:GAME`

Each day the divers go down until they surface with their catch, or meet the shark and drop it.
"""

from typing import Annotated

from freebooter.envs import core
from freebooter.envs.core import Array, Kind, Log, Mask, Menu, Option, Record, Seen, View, rule, setting
from freebooter.envs.core.canvas import GOOD, Canvas, Drawn

MAX_DIVERS, MAX_DAYS, MAX_DEPTH = 3, 50, 9
MAX_CATCH = MAX_DEPTH * MAX_DEPTH


class Config(core.GameConfig):
    """The numbers that a designer may change."""

    seats: int = setting(2, 1, MAX_DIVERS, "Divers.")
    days: int = setting(8, 1, MAX_DAYS, "Days in the season.")
    deepest: int = setting(6, 2, MAX_DEPTH, "The shark waits at a depth from 2 to this.")
    target: int = setting(60, 1, 10_000, "Pearls to win with. They score 1.")
    lamp_price: int = setting(2, 0, 100, "Pearls for a lamp, which shows the day's shark.")


class Action(Kind):
    """What a diver can do."""

    SURFACE = 0
    DIVE = 1
    BUY_LAMP = 2


class Ending(Kind):
    """How a seat's episode ends."""

    PLAYING = 0
    SEASON_OVER = 1


class Happening(Kind):
    """The kinds of event."""

    SURFACED = 0  # amount: pearls kept
    MET_SHARK = 1  # amount: pearls dropped


class Diver(Record):
    """One player."""

    pearls: int
    catch: int
    depth: int
    shark: int  # Its depth.
    lamp: bool
    ashore: bool


class State(core.GameState):
    """All that changes in a season."""

    bed: int  # Pearls from each dive today.
    divers: Annotated[Array[Diver], MAX_DIVERS]


class Observation(Record):
    """What one diver knows."""

    days_left: Annotated[float, Seen("Days left", 0, MAX_DAYS, typical=8)]
    bed: Annotated[float, Seen("Pearls from each dive today", 0, MAX_DEPTH)]
    pearls: Annotated[float, Seen("Pearls ashore", 0, MAX_DAYS * MAX_CATCH, typical=64)]
    catch: Annotated[float, Seen("Pearls in hand", 0, MAX_CATCH, typical=16)]
    depth: Annotated[float, Seen("Depth", 0, MAX_DEPTH, typical=4)]
    dives_to_shark: Annotated[float, Seen("With a lamp; otherwise 0", 0, MAX_DEPTH, typical=2)]


class Summary(Record):
    """What the last `info` reports."""

    pearls: int


@rule
def dawn(state: State, config: Config) -> None:
    """Begin a day, with a new pearl bed and a new shark for each diver."""
    state.bed = core.between(state.chance.map, 1, MAX_DEPTH)
    for seat in range(config.seats):
        diver = state.divers[seat]
        diver.depth, diver.lamp, diver.ashore = 0, False, False
        diver.shark = core.between(state.chance.weather, 2, config.deepest)


@rule
def reset(state: State, config: Config, log: Log) -> None:
    """Begin the season."""
    dawn(state, config)


@rule
def decides(state: State, seat: int) -> bool:
    """A diver decides until it is ashore for the day."""
    return not state.divers[seat].ashore


@rule
def legal(state: State, seat: int, config: Config, mask: Mask) -> None:
    """A diver can always dive or surface. A lamp is bought before the first dive."""
    diver = state.divers[seat]
    mask[Action.SURFACE] = mask[Action.DIVE] = True
    mask[Action.BUY_LAMP] = diver.depth == 0 and not diver.lamp and diver.pearls >= config.lamp_price


@rule
def step(state: State, actions: Array[int], config: Config, log: Log) -> None:
    """Play every diver's action, and end the day once all are ashore."""
    diving = False
    for seat in range(config.seats):
        diver, action = state.divers[seat], actions[seat]
        if action == Action.BUY_LAMP:
            diver.pearls, diver.lamp = diver.pearls - config.lamp_price, True
        elif action == Action.DIVE and diver.depth + 1 < diver.shark:
            diver.depth, diver.catch = diver.depth + 1, diver.catch + state.bed
        elif action != core.NO_ACTION:
            safe = action == Action.SURFACE
            core.emit(log, Happening.SURFACED if safe else Happening.MET_SHARK, seat, amount=diver.catch)
            diver.pearls, diver.catch, diver.ashore = diver.pearls + safe * diver.catch, 0, True
        diving |= not diver.ashore
    if not diving:
        dusk(state, config, log)


@rule
def dusk(state: State, config: Config, log: Log) -> None:
    """End the day, and after the last one the season."""
    core.tick(state.episode, log)
    if state.episode.clock < config.days:
        dawn(state, config)
        return
    for seat in range(config.seats):
        core.end_seat(state.episode, seat, Ending.SEASON_OVER, state.divers[seat].pearls >= config.target)


@rule
def observe(state: State, seat: int, config: Config, seen: Observation) -> None:
    """Show a diver its own numbers, and its shark if it has a lamp."""
    diver = state.divers[seat]
    seen.days_left, seen.bed = config.days - state.episode.clock, state.bed
    seen.pearls, seen.catch, seen.depth = diver.pearls, diver.catch, diver.depth
    seen.dives_to_shark = diver.shark - diver.depth if diver.lamp else 0


@rule
def score(state: State, seat: int, config: Config) -> float:
    """Pearls ashore, as a share of the target."""
    return state.divers[seat].pearls / config.target


@rule
def potential(state: State, seat: int, config: Config) -> float:
    """Pearls in hand, so that a learner is rewarded for a dive at once."""
    return state.divers[seat].catch / config.target


@rule
def summarise(state: State, seat: int, config: Config, summary: Summary) -> None:
    """Report the diver's pearls."""
    summary.pearls = state.divers[seat].pearls


@rule
def lit(state: State, seat: int, diver: int) -> bool:
    """The divers see each other, but a shark shows only to its own diver, and only by a lamp."""
    return diver == seat and state.divers[diver].lamp


@rule
def resample(state: State, seat: int, config: Config) -> None:
    """Place anew each shark that the seat cannot see, deeper than its diver is now."""
    for other in range(config.seats):
        diver = state.divers[other]
        if not lit(state, seat, other):
            diver.shark = core.between(state.chance.weather, max(diver.depth + 1, 2), config.deepest)


@rule
def house(seen: Observation, mask: Mask, config: Config, dice: core.Stream) -> int:
    """Buy a lamp on a rich day. Dive while it shows no shark, or without one, halfway down."""
    if mask[Action.BUY_LAMP] and seen.bed > config.lamp_price:
        return Action.BUY_LAMP
    safe = seen.dives_to_shark > 1 if seen.dives_to_shark else seen.depth < config.deepest // 2
    return Action.DIVE if safe else Action.SURFACE


def view(state: State, config: Config) -> View:
    """The day and the divers, for `text` and `draw`."""
    return {"day": int(state.episode.clock) + 1, "divers": core.as_plain(state.divers)[: config.seats]}


def tell(event: core.Event, state: State, config: Config) -> str:
    """A sentence for an event."""
    what = "surfaces with" if event.kind == Happening.SURFACED else "meets the shark, and drops"
    return f"Diver {event.who} {what} {event.amount:.0f} pearls."


def text(view: View) -> str:
    """A line for each diver."""
    rows = ["{pearls} ashore, {catch} in hand, depth {depth}".format(**diver) for diver in view["divers"]]
    return "\n".join([f"Day {view['day']}, step {view['step']}", *rows]) + "\n"


def draw(view: View) -> Canvas:
    """The text, with a dot at each diver's depth."""
    canvas = Canvas(320, 200)
    for number, line in enumerate(text(view).splitlines()):
        canvas.text((12, 16 + 18 * number), line)
    for seat, diver in enumerate(view["divers"]):
        canvas.circle((60 + 100 * seat, 100 + 10 * diver["depth"]), 8, GOOD)
    return canvas


def menu(state: State, seat: int, config: Config) -> Menu:
    """The keys for `freebooter play`, and why a lamp cannot be bought."""
    diver, price = state.divers[seat], {"pearls": config.lamp_price}
    refusal = (
        core.unless(not diver.lamp, "You have one.")
        or core.unless(diver.depth == 0, "Nobody sells lamps under water.")
        or core.too_dear(price, {"pearls": diver.pearls})
    )
    lamp = Option("buy_lamp", "l", "buy a lamp", price, refusal)
    return Menu("on the reef", [Option("dive", "d", "dive"), Option("surface", "s", "surface"), lamp])


GAME = core.Game(
    description="Dive for pearls, and surface before the shark",
    seat_name="diver",
    config=Config,
    state=State,
    observation=Observation,
    summary=Summary,
    actions={"surface": "Keep the catch", "dive": "Go one deeper", "buy_lamp": "See today's shark"},
    fallbacks=(Action.SURFACE,),
    endings=Ending,
    events=Happening,
    hidden=[core.Hidden("divers.shark", unless=lit)],
    reset=reset,
    step=step,
    decides=decides,
    legal=legal,
    observe=observe,
    score=score,
    potential=potential,
    summarise=summarise,
    resample=resample,
    house=house,
    view=view,
    tell=tell,
    text=text,
    picture=Drawn(draw),
    interface=core.Interface(menu=menu),
    assets=core.Assets(presets={"long": {"days": 16, "target": 120}}, limits={"forbid": ["gain_loop"]}),
)
