"""Holds a game's rules to the contract: before they are compiled, and a user's also in play."""

from collections.abc import Callable
from typing import Any

from ..episode import end_seat
from ..game import Game, Mask
from ..jit.compiling import hot_rule, rule
from ..jit.mistakes.faults import NO_LEGAL_ACTION, NOBODY_DECIDES, PlayError
from ..jit.mistakes.places import is_users, mark_of, mistake
from ..jit.mistakes.reading import ACTION, NUMBER, TRUTH, check_rule, reached_from

_BOT = (("seen", "mask", "config", "dice"), ACTION)
_CALLS: dict[str, Any] = {
    "reset": (("state", "config", "log"), None),
    "step": (("state", "actions", "config", "log"), None),
    "decides": (("state", "seat"), TRUTH),
    "legal": (("state", "seat", "config", "mask"), None),
    "observe": (("state", "seat", "config", "seen"), None),
    "score": (("state", "seat", "config"), NUMBER),
    "potential": (("state", "seat", "config"), NUMBER),
    "summarise": (("state", "seat", "config", "summary"), None),
    "resample": (("state", "seat", "config"), None),
    "house": _BOT,
}


def check_rules(game: Game) -> None:
    """Raise a `RuleError` if a rule takes the wrong arguments, or if nothing could ever end the game."""
    for role, call in _CALLS.items():
        check_rule(getattr(game, role), role, *call)
    if is_checked(game, game.step):
        reached = reached_from(game.reset, game.step)
        if end_seat not in reached and not any(
            "endings" in f.__code__.co_names for f in reached if is_users(f)
        ):
            words = "The game never ends: neither this rule nor any that it calls has end_game or end_seat. "
            raise mistake(game.step, None, words + "Call one once the game is over.")


def check_bot(bot: Any) -> None:
    """Raise a `RuleError` if a bot takes the wrong arguments."""
    check_rule(bot, "bot", *_BOT)


def checked_legal(game: Game) -> Callable[..., None]:
    """The game's `legal`, which if it is checked raises when it marks no action."""
    legal = game.legal
    if not is_checked(game, legal):
        return legal
    mark = mark_of(legal)

    @hot_rule
    def some_legal(state: Any, seat: int, config: Any, mask: Mask) -> None:
        legal(state, seat, config, mask)
        for allowed in mask:
            if allowed:
                return
        raise PlayError(mark, 0, NO_LEGAL_ACTION)

    return some_legal


def stall_check(game: Game) -> Callable[[int], None]:
    """The rule that is told, at the step limit, how many steps ago a seat last had a decision."""
    checked = [one for one in (game.decides, game.step) if is_checked(game, one)]
    if not checked:
        return _never_stalled
    mark, most = mark_of(checked[0]), game.steps_per_tick

    @rule
    def check_stall(steps: int) -> None:
        if steps >= most:
            raise PlayError(mark, 0, NOBODY_DECIDES, most)

    return check_stall


@rule
def _never_stalled(steps: int) -> None:
    pass


def is_checked(game: Game, function: Any) -> bool:
    """Whether one of a game's rules is a user's, and the game has its checks on."""
    return game.checks and "rule" in vars(function) and is_users(function)
