"""`freebooter check`: holds a game to the contract."""

import textwrap
from typing import TYPE_CHECKING

from typer import Exit

from ..options import Config, GameName, Json, Sets, configured
from ..terminal import output_result, say

if TYPE_CHECKING:
    from ...playtest.authoring import Conformance

_INDENT = " " * 6


def command(game: GameName, config: Config = None, sets: Sets = None, as_json: Json = False) -> None:
    """Check that a game keeps the contract that the tools rely on. Exit 1 if it does not."""
    from ...playtest.authoring import check

    found, rules = configured(game, config, sets)
    report = check(found, config=rules if config or sets else None)
    output_result(report.as_dict(), as_json, None, lambda: _show(report))
    raise Exit(1 if report.failures else 0)


def _show(report: "Conformance") -> None:
    for outcome in report.outcomes:
        if outcome.failures:
            say(f"FAIL  {outcome.name}")
        else:
            say(f"ok    {outcome.name}: {outcome.about}")
        for words in (*outcome.failures, *(f"Note: {note}" for note in outcome.notes)):
            # A message of several lines quotes the user's source, which must keep its shape.
            lines = words.splitlines() if "\n" in words else textwrap.wrap(words, 74, break_long_words=False)
            say("\n".join(_INDENT + line for line in lines))
    if report.skipped:
        say(f"Left until that is mended: {', '.join(report.skipped)}.")
    count = len(report.failures)
    say(f"\n{report.game} {f'has {count} failure' + 's' * (count > 1) if count else 'keeps the contract'}.")
