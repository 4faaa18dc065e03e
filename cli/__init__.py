"""The `freebooter` command. A command imports what it needs when it runs, so that `--help` is quick."""

import io
import sys
import warnings

import typer

from .commands import (
    balance,
    calibrate,
    check,
    chronicle,
    collect,
    compare,
    config,
    evaluate,
    exploitability,
    export,
    listing,
    new,
    play,
    playtest,
    tournament,
    train,
    watch,
)
from .flags import StrictCommand
from .terminal import printable, say_error

app = typer.Typer(
    help="Train, evaluate and playtest agents on fast game environments.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_COMMANDS = {
    "train": train,
    "eval": evaluate,
    "tournament": tournament,
    "calibrate": calibrate,
    "exploitability": exploitability,
    "collect": collect,
    "export": export,
    "playtest": playtest,
    "compare": compare,
    "balance": balance,
    "play": play,
    "watch": watch,
    "chronicle": chronicle,
    "new": new,
    "check": check,
    "config": config,
    "list": listing,
}
for _name, _module in _COMMANDS.items():
    app.command(_name, cls=StrictCommand)(_module.command)


def main() -> None:
    """Run the command in `sys.argv`. A user's mistake is one line on stderr, and exit status 2."""
    sys.path.append("")  # For `module:attr`. Last, so that a user's files shadow no library.
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows has no letters for arrows or for names.
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {printable(message)}\n"
    try:
        app(prog_name="freebooter")
    except (ValueError, OSError) as error:
        from ..envs.core.errors import UserError, brief

        if not isinstance(error, UserError | OSError):
            raise
        say_error(brief(str(error)))
        sys.exit(2)
    except MemoryError as error:
        say_error(f"There is not enough memory for this. {error}")
        sys.exit(2)
