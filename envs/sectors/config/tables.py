"""The content tables of the config: hazards, boons and the effects of the warp."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from ...core import Settings, setting
from ..kinds import CHOICES, ENEMIES, Boon, Hazard, WarpEffect
from .stakes import Table, read_choice, read_stakes, read_table

Odds = Annotated[float, Field(ge=0, le=1)]


def _readable(stakes: str) -> str:
    read_stakes(stakes)
    return stakes


StakesText = Annotated[str, AfterValidator(_readable)]


class EventConfig(Settings):
    """One hazard or boon: how often it is drawn, and its choices."""

    weight: float = setting(1.0, 0, 100, "How often it is drawn, against the others of its table.")
    choices: tuple[str, ...] = Field(description="What `decline` does, then one or two other choices.")

    @model_validator(mode="after")
    def _playable(self) -> Self:
        if not 2 <= len(self.choices) <= CHOICES:
            raise ValueError(f"an event has 2 or {CHOICES} choices, not {len(self.choices)}")
        for choice in self.choices:
            read_choice(choice)
        return self


def _event(*choices: str) -> EventConfig:
    return EventConfig(choices=choices)


def _table_of(settings: Settings, names: tuple[str, ...]) -> tuple[tuple[float, tuple[str, ...]], ...]:
    return tuple((row.weight, row.choices) for row in (getattr(settings, name) for name in names))


def _check_weights(table: Table) -> None:
    if not any(table.weights):
        raise ValueError("every weight is 0, so there is nothing to draw")


class HazardsConfig(Settings):
    """The `hazards` settings: the odds of meeting one, and the table of fights and events."""

    odds: tuple[Odds, Odds, Odds] = Field(
        default=(0.2, 0.4, 0.6),
        description="Chance of meeting the hazard in a calm, uneasy and hostile sector.",
    )
    madness: float = setting(0.4, 0, 1, "Chance that is added as sanity falls from 100 to 0.")
    severity: float = setting(1.0, 0, 5, "Multiplies every loss in this table.")
    ward: float = setting(0.35, 0, 1, "Share of those losses that each level of ward takes off.")
    raider_weight: float = setting(3.5, 0, 100, "How often the hazard is a raider.")
    warship_weight: float = setting(1.5, 0, 100, "How often it is a warship.")
    xenomorph_weight: float = setting(2.0, 0, 100, "How often it is a xenomorph.")
    ion_storm: EventConfig = _event(
        "ride it out: 40% nothing; else -5 hull",
        "burn around it: -3 fuel",
        "shelter behind a moon: -1 days",
    )
    minefield: EventConfig = _event(
        "hold your course: 50% nothing; else -7 hull",
        "shoot a lane clear: -8 munitions",
        "creep through: -1 days; 80% nothing; else -2 hull",
    )
    customs: EventConfig = _event(
        "let them search: 30% nothing; else -10 spice, -5 morale",
        "pay the bribe: -70 credits",
        "run the cordon: -1 fuel; 55% nothing; else -4 hull",
    )
    plague: EventConfig = _event(
        "let it burn out: -8 morale; 50% nothing; else -1 crew",
        "buy medicine: -90 credits",
        "dose them with spice: -3 spice, -6 sanity",
    )
    vermin: EventConfig = _event(
        "put up with them: 20% nothing; else -8 gruel, -8 morale",
        "hunt them deck by deck: -4 munitions; 70% nothing; else -2 hull",
    )
    fuel_leak: EventConfig = _event(
        "let it seal itself: 25% nothing; else -3 fuel",
        "send someone outside: 80% nothing; else -1 crew",
        "patch it with hull plate: -3 hull",
    )
    ghost_signal: EventConfig = _event(
        "stop your ears: -14 sanity",
        "drown it in drink: -50 credits, -4 sanity",
        "follow it: 35% +1 archeotech; else -30 sanity, -2 hull",
    )
    brawl: EventConfig = _event(
        "let them settle it: -12 morale; 75% nothing; else -1 crew",
        "pay a bonus: -70 credits, +5 morale",
        "break out the spice: -3 spice, -5 sanity, +5 morale",
    )

    @property
    def table(self) -> Table:
        """The hazards read into numbers, by `Hazard`. Fights have no choices."""
        fights = ((self.raider_weight, ()), (self.warship_weight, ()), (self.xenomorph_weight, ()))
        return read_table(fights + _table_of(self, Hazard.names()[ENEMIES:]))

    @model_validator(mode="after")
    def _drawable(self) -> Self:
        _check_weights(self.table)
        return self


class BoonsConfig(Settings):
    """The `boons` settings: the odds of meeting one, and their table."""

    odds: float = setting(0.55, 0, 1, "Chance of meeting the boon on the first visit, at full sanity.")
    wilds: float = setting(0.35, 0, 1, "Chance that is added in a sector with no station.")
    madness: float = setting(0.6, 0, 1, "Chance that is taken off as sanity falls from 100 to 0.")
    richness: float = setting(1.0, 0, 5, "Multiplies every gain in this table.")
    salvage_rig: float = setting(0.2, 0, 2, "Share that each level of rig adds to boons and to salvage.")
    derelict: EventConfig = _event(
        "leave her be: nothing",
        "strip the plating: -1 days, +110 credits",
        "board her: 60% +220 credits; else -3 hull, -8 sanity",
    )
    tomb: EventConfig = _event(
        "let the dead lie: +5 sanity",
        "dig with care: -2 days, +1 archeotech",
        "break the seal: -8 sanity; 65% +1 archeotech; else -1 crew",
    )
    gas_giant: EventConfig = _event(
        "pass it by: nothing",
        "skim the clouds: +4 fuel",
        "dive for rare gases: 60% +150 credits, +3 fuel; else -4 hull",
    )
    spice_bloom: EventConfig = _event(
        "keep clear: nothing",
        "net the fringe: +5 spice, -3 sanity",
        "fly into its heart: +12 spice, -14 sanity",
    )
    lifeboat: EventConfig = _event(
        "look away: -3 morale",
        "take the survivor on: -2 gruel, +1 crew",
        "tow it in for the reward: -1 fuel, +110 credits",
    )
    hermitage: EventConfig = _event(
        "fly on: nothing",
        "rest with the monks: -1 days, +25 sanity, +15 morale",
        "trade gruel for an heirloom: -8 gruel; 60% +1 archeotech; else +40 credits",
    )
    old_battle: EventConfig = _event(
        "salute and go: +4 morale",
        "gather shells and plate: +8 munitions, +3 hull",
        "cut into the flagship: 50% +1 archeotech, +60 credits; else -5 hull",
    )
    convoy: EventConfig = _event(
        "wish them well: nothing",
        "share a meal: +6 gruel, +12 morale",
        "escort them: -4 munitions; 75% +200 credits; else -3 hull",
    )

    @property
    def table(self) -> Table:
        """The boons read into numbers, by `Boon`."""
        return read_table(_table_of(self, Boon.names()))

    @model_validator(mode="after")
    def _drawable(self) -> Self:
        _check_weights(self.table)
        return self


class EffectConfig(Settings):
    """One effect of the warp: how often it strikes, and what it does."""

    weight: float = setting(1.0, 0, 100, "How often it strikes, against the other effects.")
    stakes: StakesText = Field(description="What it does.")


class WarpConfig(Settings):
    """The `warp` settings: the power that a jump draws, and what gets through a weak field."""

    drive_draw: float = setting(0.3, 0, 10, "Power that the drive draws for each parsec. It draws first.")
    field_draw: float = setting(3.5, 0.1, 50, "Power that a full field needs for each day in the warp.")
    dread: float = setting(2.5, 0, 100, "Sanity that every jump costs, even under a full field.")
    horrors: EffectConfig = EffectConfig(weight=3, stakes="-35 sanity, -20 morale")
    possession: EffectConfig = EffectConfig(weight=2, stakes="-1 crew, -15 sanity")
    buckling: EffectConfig = EffectConfig(weight=3, stakes="-8 hull")
    off_course: EffectConfig = EffectConfig(weight=2, stakes="-2 days")
    lost_days: EffectConfig = EffectConfig(weight=2, stakes="-6 days")
    rot: EffectConfig = EffectConfig(weight=2, stakes="-20 spice, -8 gruel")
    gift: EffectConfig = EffectConfig(weight=0.7, stakes="+1 archeotech")

    @property
    def table(self) -> Table:
        """The effects read into numbers, by `WarpEffect`. Each is a row with one forced choice."""
        effects = [getattr(self, name) for name in WarpEffect.names()]
        return read_table(tuple((effect.weight, (f"warp: {effect.stakes}",)) for effect in effects))

    @model_validator(mode="after")
    def _drawable(self) -> Self:
        _check_weights(self.table)
        return self
