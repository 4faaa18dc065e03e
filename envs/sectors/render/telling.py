"""Events as plain sentences."""

from collections.abc import Sequence

from ...core import Event
from ...core.screens import spaced
from ..actions import CELL_NAMES
from ..config import Rules
from ..config.stakes import label_of, read_choice
from ..kinds import (
    CELLS,
    ENEMIES,
    HAZARDS,
    Boon,
    Ending,
    Enemy,
    Fate,
    Good,
    Happening,
    Hazard,
    Role,
    Shot,
    Stake,
    Upgrade,
    Weapon,
)
from ..state import State
from .names import SECTOR_NAMES, member_name, relic_name

HAZARD_WORDS = (
    "A raider slips out of the dust, guns hot.",
    "A warship orders you to heave to.",
    "Something vast and hungry uncoils in the dark.",
    "An ion storm boils across your course.",
    "Mines from a forgotten war drift all around.",
    "A customs cutter demands to see your hold.",
    "Fever breaks out on the lower decks.",
    "Something is breeding in the gruel vats.",
    "A fuel line has cracked outside the hull.",
    "A dead ship is calling each of you by name.",
    "Knives are out in the mess.",
)
BOON_WORDS = (
    "A derelict turns slowly, with one light still on.",
    "A sealed tomb orbits a dead star.",
    "A gas giant lies close enough to skim.",
    "A cloud of wild spice is in bloom.",
    "A lifeboat's beacon is still blinking.",
    "Monks hail you from a hollow asteroid.",
    "The wrecks of an old battle litter the sector.",
    "A pilgrim convoy asks for company.",
)
_WARP_WORDS = (
    "Things press their faces to the portholes.",
    "Something comes aboard, and wears one of the crew.",
    "The warp twists the ship until its plates buckle.",
    "A current throws the ship off course.",
    "The ship's clocks run wild.",
    "Rot sweeps through the hold.",
    "The warp leaves a gift on the bridge.",
)
_FATES = {
    Fate.KILLED: "dies",
    Fate.STARVED: "starves",
    Fate.MADDENED: "dies raving",
    Fate.DESERTED: "deserts",
}
ENDING_WORDS = {
    Ending.RETIRED: "You retire",
    Ending.OUT_OF_TIME: "Your last day passes",
    Ending.DESTROYED: "The ship breaks up",
    Ending.MUTINY: "The crew takes the ship",
    Ending.STRANDED: "You are stranded without fuel",
}


def counted(count: float, noun: str) -> str:
    """A number with its noun, such as "1 day" or "3 days"."""
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"


def event_choices(row: int, is_boon: bool, config: Rules) -> tuple[str, ...]:
    """The choices of a hazard or a boon, as the config writes them."""
    return getattr(
        config.boons if is_boon else config.hazards, (Boon if is_boon else Hazard).name_of(row)
    ).choices


def tell(event: Event, state: State, config: Rules) -> str:
    """An event as a sentence, or "" for one that is only counted."""
    return tell_run(event, config, SECTOR_NAMES)


def tell_run(event: Event, config: Rules, sector_names: Sequence[str]) -> str:
    """An event of a run as a sentence, with these names for sectors, or "" for one that is not told."""
    return (
        _travel(event, sector_names)
        or _encounter(event, config)
        or _combat(event)
        or _trade(event)
        or _crew(event)
    )


def _travel(event: Event, names: Sequence[str]) -> str:
    match event.kind:
        case Happening.JUMPED:
            field = {0.0: "no field", 1.0: "a full field"}.get(
                event.amount, f"a {int(100 * event.amount)}% field"
            )
            return (
                f"You jump for {names[event.subject]} with {field}. It takes {counted(event.detail, 'day')}."
            )
        case Happening.WARPED:
            return _WARP_WORDS[event.subject]
        case Happening.ARRIVED:
            return f"You arrive at {names[event.subject]}."
        case Happening.WAITED:
            return "You wait a day."
        case Happening.DOCKED:
            return f"You dock at {names[event.subject]} station."
        case Happening.ENDED:
            return f"{ENDING_WORDS[Ending(event.subject)]}, with a net worth of {event.amount:,.0f}."
    return ""


def _encounter(event: Event, config: Rules) -> str:
    match event.kind:
        case Happening.HAZARD_MET if event.subject < ENEMIES:
            return HAZARD_WORDS[event.subject]
        case Happening.HAZARD_MET:
            return f"Hazard: {spaced(Hazard.name_of(event.subject))}."
        case Happening.BOON_MET:
            return f"Boon: {spaced(Boon.name_of(event.subject))}."
        case Happening.CHOSE:
            is_boon, row = divmod(event.subject, HAZARDS)
            choice = event_choices(row, bool(is_boon), config)[event.detail]
            luck = " It goes well." if event.amount else " It goes badly."
            return f"You choose: {label_of(choice)}.{luck if read_choice(choice).odds < 1 else ''}"
        case Happening.CHANGED if abs(event.amount) >= 0.5:
            size, stake = abs(event.amount), Stake.name_of(event.subject)
            what = counted(size, "day") if event.subject == Stake.DAYS else f"{size:,.0f} {stake}"
            return f"You {'gain' if event.amount > 0 else 'lose'} {what}."
    return ""


def _combat(event: Event) -> str:
    match event.kind:
        case Happening.FIRED:
            shot, cell = divmod(event.detail, CELLS)
            result = {Shot.MISS: "misses", Shot.NEAR: "comes near", Shot.HIT: "hits"}[Shot(shot)]
            damage = f" and takes off {event.amount:.0f} hull" if event.amount or shot == Shot.HIT else ""
            return f"Your {Weapon.name_of(event.subject)} shot at {CELL_NAMES[cell]} {result}{damage}."
        case Happening.FOE_FIRED:
            result = f"hits you for {event.amount:.0f} hull" if event.detail == Shot.HIT else "misses you"
            return f"The {Enemy.name_of(event.subject)} {result}."
        case Happening.FLED:
            verb = "get" if event.detail else "fail to get"
            return f"You {verb} away from the {Enemy.name_of(event.subject)}."
        case Happening.FOE_DESTROYED:
            return f"The {Enemy.name_of(event.subject)} is destroyed."
    return ""


def _trade(event: Event) -> str:
    price = f"for {counted(event.amount, 'credit')}"
    match event.kind:
        case Happening.BOUGHT | Happening.SOLD:
            verb = "buy" if event.kind == Happening.BOUGHT else "sell"
            return f"You {verb} {event.detail} {Good.name_of(event.subject)} {price}."
        case Happening.REPAIRED:
            return f"The yard mends {event.detail} hull {price}."
        case Happening.UPGRADED:
            return f"The yard fits {spaced(Upgrade.name_of(event.subject))} level {event.detail} {price}."
        case Happening.RELIC_BOUGHT | Happening.RELIC_SOLD:
            verb = "buy" if event.kind == Happening.RELIC_BOUGHT else "sell"
            return f"You {verb} the {relic_name(event.detail)} {price}."
        case Happening.RELIC_FOUND:
            scrapped = f" With no room, you scrap it {price}." if event.amount else ""
            return f"You find the {relic_name(event.detail)}.{scrapped}"
    return ""


def _crew(event: Event) -> str:
    def member() -> str:
        return f"{member_name(event.detail)}, the {Role.name_of(event.subject)},"

    price = f"for {counted(event.amount, 'credit')}"
    match event.kind:
        case Happening.HIRED:
            return f"{member()} signs on {price}."
        case Happening.RESCUED:
            return f"{member()} joins the crew."
        case Happening.TRAINED:
            return f"{member()} is trained {price}."
        case Happening.CREW_LOST:
            return f"{member()} {_FATES[Fate(int(event.amount))]}."
        case Happening.SHORE_LEAVE:
            return f"The crew takes shore leave {price}."
        case Happening.WENT_HUNGRY:
            return f"The crew has gone hungry for {counted(event.detail, 'day')}."
        case Happening.TOOK_SPICE:
            return f"The crew takes {event.detail} spice from the hold."
    return ""
