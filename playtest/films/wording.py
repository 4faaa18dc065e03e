"""Each step of a replay in its game's own words: who did what to whom, and what came of it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from ...envs.core import Game, View
from ...envs.core.adapters.event_log import LOG_LINES
from ...envs.core.screens import spaced
from ..running.replays import Step, Told

_MOST_CHANGES = 24  # Of one seat's readings in one step. A board that is drawn anew has hundreds.


def meanings_of(game: Game, config: dict[str, Any]) -> dict[str, str]:
    """Each action's meaning. A setting that it names in backticks gets its value in `config`."""

    def valued(name: re.Match[str]) -> str:
        value: Any = config
        for key in name[1].split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return f"{name[1]} ({_shown(value)})" if isinstance(value, int | float) else name[1]

    return {name: re.sub("`(.*?)`", valued, meaning) for name, meaning in game.actions.items()}


def plays(game: Game, agents: Sequence[str], view: View, step: Step) -> Iterator[str]:
    """A few words for each action that `step` plays from `view`."""
    for seat, (agent, action, odds) in enumerate(zip_longest(agents, step.actions, step.probabilities)):
        if action:
            remarks = [game.captions.actions(view, seat).get(action), odds and f"{odds.get(action, 0):.0%}"]
            remark = ", ".join(filter(None, remarks))
            yield f"{agent} plays {action}" + (f" ({remark})" if remark else "")


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def _changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    """Each reading that differs, with both its values."""
    changed = [
        f"{spaced(name)} {_shown(before[name])} → {_shown(value)}"
        for name, value in after.items()
        if before.get(name, value) != value
    ]
    more = len(changed) - _MOST_CHANGES
    return changed if more <= 0 else [*changed[:_MOST_CHANGES], f"and {more:,} more"]


def _from_logs(before: list[str], after: list[str]) -> list[Told]:
    """What an early replay has of a step's sentences: those of the last few that are new."""
    kept = next((count for count in range(len(before), 0, -1) if before[-count:] == after[:count]), 0)
    lost = ["This replay was saved with only the last lines of each step."] * (len(after) - kept >= LOG_LINES)
    return [Told(text=str(line)) for line in (*after[kept:], *lost)]


def _play(game: Game, view: View, after: View, step: Step, seat: int) -> dict[str, Any] | None:
    """One seat's action, with the one that replaced it if it was illegal, and any probabilities."""
    if not (action := step.actions[seat]):
        return None
    own, played = game.captions.actions(view, seat), after["last_actions"][seat]
    played = played if played in game.action_names else action  # A view may keep the last actions back.
    odds = step.probabilities[seat] if step.probabilities else None

    def words(name: str) -> str:
        return str(own.get(name, spaced(name)))

    return {
        "action": played,
        "words": words(played),
        "illegal": action if action != played else None,
        "odds": odds and [(name, words(name), share) for name, share in odds.items()],
    }


def worded_steps(game: Game, views: Sequence[View], following: Sequence[Step]) -> Iterator[dict[str, Any]]:
    """For each view, as a page's data: what is played from it, what is told of that, and what changes."""
    seats = range(len(following[0].actions))
    readings = [game.captions.readings(views[0], seat) for seat in seats]
    for view, after, step in zip(views, views[1:], following, strict=False):
        told = _from_logs(view["log"], after["log"]) if step.told is None else step.told
        before, readings = readings, [game.captions.readings(after, seat) for seat in seats]
        yield {
            "plays": [_play(game, view, after, step, seat) for seat in seats],
            "told": [(line.text, line.seats) for line in told],
            "changes": list(map(_changes, before, readings)),
        }
    yield {"plays": [], "told": [], "changes": []}
