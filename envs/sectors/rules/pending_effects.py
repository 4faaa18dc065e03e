"""Pending effects: scenes note what is won and lost, and one rule pays it out."""

from ...core import NOBODY, Log, Stream, between, clear, emit, rule, scratch
from ..config import Rules
from ..kinds import CAPTAIN, GOODS, MAX_HULL, MAX_LEVEL, STAKES, Fate, Happening, Stake
from ..state import Crew, Defences, Pending, Relic, Run, Stakes
from .archeotech import roll_relic, stow_relic
from .crew import change_spirits, fill_a_berth, lose_member
from .damage import through_shield
from .luck import round_by_chance
from .ship import stow


@rule
def scaled(amount: float, gains: float, losses: float) -> float:
    """A stake times `gains` if it is a gain, and times `losses` if it is a loss."""
    return amount * (gains if amount > 0 else losses)


@rule
def add_stakes(pending: Pending, stakes: Stakes, gains: float, losses: float) -> None:
    """Add stakes to those pending, with a multiplier for the gains among them and one for the losses."""
    pending.has_stakes = True
    for stake in range(STAKES):
        pending.stakes.of[stake] += scaled(stakes.of[stake], gains, losses)


@rule
def past_defences(hull: float, defences: Defences, config: Rules) -> float:
    """A stake of hull, once a loss has met the shield, if that stands against events, and then the armour."""
    if hull >= 0:
        return hull
    loss = through_shield(defences, -hull) if config.ship.shields_events else -hull
    return min(defences.armour - loss, 0.0)


@rule
def pay_out(run: Run, dice: Stream, config: Rules, log: Log) -> None:
    """Apply the pending stakes to the run.

    Fractions round by chance. Goods go before goods come, so that a swap fits a full hold.
    """
    run.pending.stakes.of[Stake.HULL] = past_defences(
        run.pending.stakes.of[Stake.HULL], run.ship.defences, config
    )
    for sign in (-1, 1):
        for stake in range(STAKES):
            if run.pending.stakes.of[stake] * sign > 0:
                amount = round_by_chance(dice, run.pending.stakes.of[stake])
                if stake == Stake.CREW:
                    _change_crew(run.crew, amount, dice, log)
                elif stake == Stake.ARCHEOTECH:
                    relic = scratch(Relic)
                    for _ in range(amount):
                        roll_relic(relic, dice, config.archeotech)
                        stow_relic(run.vault, run.hold, relic, config, log)
                else:
                    emit(
                        log, Happening.CHANGED, who=CAPTAIN, subject=stake, amount=_change(run, stake, amount)
                    )
    clear(run.pending.stakes)
    run.pending.has_stakes = False


@rule
def _change_crew(crew: Crew, members: int, dice: Stream, log: Log) -> None:
    for _ in range(-members):
        lose_member(crew, Fate.KILLED, dice, log)
    for _ in range(members):
        role = fill_a_berth(crew.berths, between(dice, 1, MAX_LEVEL), dice)
        if role != NOBODY:
            emit(log, Happening.RESCUED, who=CAPTAIN, subject=role, detail=int(crew.berths[role].name))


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
        run.pending.days -= amount
    else:
        before = crew.morale + crew.sanity
        change_spirits(crew, float(amount * (stake == Stake.MORALE)), float(amount * (stake == Stake.SANITY)))
        return crew.morale + crew.sanity - before
    return float(amount)
