"""The rule for every command's flags: each one that is given takes effect, or is refused by name."""

from collections import Counter
from typing import Any, NoReturn

from typer import BadParameter, Context
from typer.core import TyperCommand

_GIVEN = "freebooter.given"


class StrictCommand(TyperCommand):
    """A command that refuses a flag that is empty, or that is repeated and takes only one value."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Parse as Typer does, note which flags were given, and refuse those that would be ignored."""
        values, _, order = self.make_parser(ctx).parse_args(list(args))
        try:
            rest = super().parse_args(ctx, args)
        except BadParameter as error:
            from ..envs.core.errors import brief

            error.message = brief(error.message)
            raise
        counts = Counter(flag for flag in order if values.get(flag.name) not in (None, ()))
        ctx.meta[_GIVEN] = {flag.name: _spelling(flag) for flag in counts}
        for flag, count in counts.items():
            value = values[flag.name]
            if count > 1 and not flag.multiple:
                _fail(f"{_spelling(flag)} is given {count} times. Give it once.")
            if any(map(_is_blank, value if isinstance(value, list | tuple) else [value])):
                _fail(f"{_spelling(flag)} is empty. Give it a value, or leave it out.")
        if given(ctx, "cluster"):
            refuse(ctx, "With --cluster, the cluster's own workers play.", "jobs")
        return rest


def given(context: Context, name: str) -> bool:
    """Whether the user gave the command's parameter `name`, even at its default value."""
    return name in context.meta[_GIVEN]


def refuse(context: Context, reason: str, *names: str) -> None:
    """Refuse any of the command's parameters `names` that was given, since it has no effect for `reason`."""
    if flags := [context.meta[_GIVEN][name] for name in names if given(context, name)]:
        _fail(f"{' and '.join(flags)} cannot be used here. {reason}")


def _spelling(flag: Any) -> str:
    return "/".join([*flag.opts, *flag.secondary_opts]) if flag.opts[0].startswith("-") else flag.name.upper()


def _is_blank(value: object) -> bool:
    """A list with commas that names nothing counts too."""
    return isinstance(value, str) and not value.replace(",", "").strip()


def _fail(message: str) -> NoReturn:
    from ..envs.core import UserError

    raise UserError(message)
