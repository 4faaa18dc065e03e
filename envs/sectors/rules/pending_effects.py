"""Stakes: scenes note what is won and lost, and one rule pays it out."""

from ...core import NOBODY, Log, Stream, between, clear, rule, scratch
from ..config import Rules
from ..kinds import GOODS, MAX_HULL, MAX_LEVEL, STAKES, Fate, Happening, Stake, note
from ..state import Crew, Due, Relic, Run, Stakes
from .archeotech import keep, unearth
from .crew import fill_a_berth, lose_member, shake
from .luck import round_by_chance
from .ship import stow


@rule
def scaled(amount: float, gains: float, losses: float) -> float:
    return amount * (gains if amount > 0 else losses)


@rule
def owe(due: Due, stakes: Stakes, gains: float, losses: float) -> None:
    """Note stakes, with a multiplier for the gains among them and one for the losses."""
    due.pending = True
    for stake in range(STAKES):
        due.stakes.of[stake] += scaled(stakes.of[stake], gains, losses)


@rule
def past_armour(hull: float, armour: int) -> float:
    """A stake of hull, once armour has taken its part of a loss."""
    return min(hull + armour, 0.0) if hull < 0 else hull


@rule
def pay_out(run: Run, armour: int, dice: Stream, config: Rules, log: Log) -> None:
    """Fractions round by chance. Goods go before goods come, so that a swap fits a full hold."""
    run.due.stakes.of[Stake.HULL] = past_armour(run.due.stakes.of[Stake.HULL], armour)
    for sign in (-1, 1):
        for stake in range(STAKES):
            if run.due.stakes.of[stake] * sign > 0:
                amount = round_by_chance(dice, run.due.stakes.of[stake])
                if stake == Stake.CREW:
                    _change_crew(run.crew, amount, dice, log)
                elif stake == Stake.ARCHEOTECH:
                    relic = scratch(Relic)
                    for _ in range(amount):
                        unearth(relic, dice, config.archeotech)
                        keep(run.vault, run.hold, relic, config, log)
                else:
                    note(log, Happening.CHANGED, stake, NOBODY, _change(run, stake, amount))
    clear(run.due.stakes)
    run.due.pending = False


@rule
def _change_crew(crew: Crew, members: int, dice: Stream, log: Log) -> None:
    for _ in range(-members):
        lose_member(crew, Fate.KILLED, dice, log)
    for _ in range(members):
        role = fill_a_berth(crew.berths, between(dice, 1, MAX_LEVEL), dice)
        if role != NOBODY:
            note(log, Happening.RESCUED, role, int(crew.berths[role].name), 0.0)


@rule
def _change(run: Run, stake: int, amount: int) -> float:
    """Returns as much of the change as there was room for."""
    defences, crew = run.ship.defences, run.crew
    if stake < GOODS:
        return float(stow(run.hold, stake, amount))
    if stake == Stake.CREDITS:
        amount = max(amount, -run.hold.credits)
        run.hold.credits += amount
    elif stake == Stake.HULL:
        amount = min(max(amount, -defences.hull), MAX_HULL - defences.hull)
        defences.hull += amount
    elif stake == Stake.DAYS:
        run.due.days -= amount
    else:
        before = crew.morale + crew.sanity
        shake(crew, float(amount * (stake == Stake.MORALE)), float(amount * (stake == Stake.SANITY)))
        return crew.morale + crew.sanity - before
    return float(amount)
