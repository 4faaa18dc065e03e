"""Settings: pydantic models that designers edit, and the records that carry them into compiled rules."""

from functools import cache
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, field_validator

from ..episode import MAX_SEATS
from ..records import RecordType, field_dtype, record_dtype


class Settings(BaseModel):
    """A group of settings that a designer may change: a frozen pydantic model that refuses unknown keys.

    Compiled rules see its numbers, booleans, fixed-length tuples, groups and properties. They do not
    see text or lists, so a property turns those into numbers or a record.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _refuse_true_as_a_number(cls, value: Any, info: Any) -> Any:
        values = value if isinstance(value, list | tuple) else [value]
        if cls.model_fields[info.field_name].annotation is not bool and any(type(v) is bool for v in values):
            raise ValueError("true and false are not allowed here")
        return value


def setting(default: Any, low: float, high: float, description: str) -> Any:
    """Declare a number that a designer may tune, as in `days: int = setting(8, 1, 50, "Days to play.")`.

    Args:
        default: Its value unless a config changes it.
        low: The least value that is allowed.
        high: The greatest.
        description: What it means, for `freebooter config`.

    Returns:
        A pydantic field, for a class that extends `Settings` or `GameConfig`.
    """
    return Field(default, ge=low, le=high, description=description)


class GameConfig(Settings):
    """The base of every game's config. A game with more than one seat declares `seats` again.

    Attributes:
        seats: How many seats play.
        shaping: The weight of reward shaping. At 0 the reward is the change in score.
        banned: Names of actions to mask out, and of content to leave out, as `family.member`. Where that
            leaves no action, the fallback stays legal.
        banned_seats: The seats that `banned` applies to. Empty means all.
    """

    seats: int = setting(1, 1, 1, "Seats at the table.")
    shaping: float = setting(1.0, 0, 10, "Weight of reward shaping. At 0 the reward is the change in score.")
    banned: tuple[str, ...] = Field(
        default=(),
        description="Actions, or content as `family.member`. If no action is left, a fallback stays legal.",
    )
    banned_seats: tuple[Annotated[int, Field(ge=0, le=MAX_SEATS - 1)], ...] = Field(
        default=(), description="The seats that `banned` applies to. Empty means all."
    )


def _packed_dtype(hint: Any) -> np.dtype | None:
    if get_origin(hint) is Annotated:
        return _packed_dtype(get_args(hint)[0])
    if get_origin(hint) is tuple:
        elements = get_args(hint)
        element = None if ... in elements else _packed_dtype(elements[0])
        return None if element is None else np.dtype((element, (len(elements),)))
    if isinstance(hint, type) and issubclass(hint, Settings):
        return settings_dtype(hint)
    return field_dtype(hint) if hint in (int, float, bool) or isinstance(hint, RecordType) else None


@cache
def settings_dtype(model: type[Settings]) -> np.dtype:
    """The NumPy dtype of the record in which compiled rules get a class's settings."""
    hints = {name: field.annotation for name, field in model.model_fields.items()}
    for name in sorted(set(dir(model)) - set(dir(Settings))):
        member = getattr(model, name)
        if isinstance(member, property):
            hints[name] = get_type_hints(member.fget)["return"]
    packed = {name: _packed_dtype(hint) for name, hint in hints.items()}
    return record_dtype({name: dtype for name, dtype in packed.items() if dtype is not None})


def pack(settings: Settings, record: Any) -> None:
    """Write settings into a record of `settings_dtype`."""
    for name in record.dtype.names:
        value = getattr(settings, name)
        if isinstance(value, Settings):
            pack(value, record[name])
        elif isinstance(value, tuple) and isinstance(value[0], Settings):
            for group, element in zip(value, record[name], strict=True):
                pack(group, element)
        else:
            record[name] = value
