"""The menu that the person gets: the game's own, held to the mask, and what a typed line means in it."""

import difflib
import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from ...envs.core import Game, Menu, Option
from ...envs.core.config.bans import banned_actions
from .session import Session

MAX_REPEATS = 1000
_MOST_WORDS = 3  # In an action's name, as in "buy relic 1".
_REPEAT = re.compile(r"(.+)\*([1-9]\d*)?", re.ASCII)


def menu_of(session: Session) -> Menu:
    """The person's menu now. It has every legal action, and exactly the illegal ones have a refusal."""
    game, config, seat = session.game, session.config, session.seat
    if session.over:
        return Menu("once the game is over", [], "Type u to take back a move, or q to leave.")
    if game.interface.menu:
        own = game.interface.menu(session.state, seat, config)
    else:
        numbered = enumerate(game.action_names, 1)
        own = Menu("here", [Option(name, str(number), name.replace("_", " ")) for number, name in numbered])
    legal = dict(zip(game.action_names, session.mask.tolist(), strict=True))
    banned = banned_actions(game, config) if seat in (config.banned_seats or [seat]) else ()

    def held_to_mask(option: Option) -> Option:
        if legal[option.action]:
            return replace(option, key=option.key or option.action, refusal="")
        ban = "The config bans it." if option.action in banned else ""
        return replace(option, refusal=ban or option.refusal or "The rules do not allow it now.", warning="")

    listed = {option.action for option in own.options}
    forgotten = [Option(name, "", name) for name in legal if legal[name] and name not in listed]
    return replace(own, options=[held_to_mask(option) for option in (*own.options, *forgotten)])


def option_for(action: str, game: Game, menu: Menu) -> Option:
    """An action's option in the menu, or one with a refusal if the action belongs to another scene."""
    for option in menu.options:
        if option.action == action:
            return option
    return Option(action, "", action, refusal=f"It is not on offer {menu.scene}. ({game.actions[action]}.)")


def _bare(words: str) -> str:
    """Letter case, spaces and underscores do not count."""
    return "".join(words.split()).replace("_", "").lower()


def spellings(game: Game, menu: Menu) -> dict[str, str]:
    """Each action of the game by its name, and those of the menu by their keys too."""
    keys = {key: option.action for option in menu.options for key in (option.key, *option.aliases) if key}
    return {_bare(key): action for key, action in ({name: name for name in game.actions} | keys).items()}


def next_word(words: list[str], known: Collection[str]) -> tuple[str, int]:
    """Take one key, name or command off the front of `words`, with the times that it is to be repeated."""
    for word, times, length in _readings(words):
        if word in known:
            del words[:length]
            return word, min(times, MAX_REPEATS)
    return words.pop(0), 1


def _readings(words: list[str]) -> Iterator[tuple[str, int, int]]:
    """The longest first, so that "h 1" hires and gives no hint. Numbers never run together."""
    for length in range(1 if words[0][0].isdigit() else _MOST_WORDS, 0, -1):
        word = _bare("".join(words[:length]))
        yield word, 1, length
        if repeat := _REPEAT.fullmatch(word):
            yield repeat[1], int(repeat[2] or MAX_REPEATS), length
    word = _bare(words[0])
    if len(set(word)) == 1 and not word.isdigit():
        yield word[0], len(word), 1


def unknown_word_message(word: str, menu: Menu, commands: Collection[str]) -> str:
    """The message for a word that means nothing here, with the nearest one that does."""
    names = [*(option.action for option in menu.shown()), *commands]
    nearest = difflib.get_close_matches(word.lower(), names, 1, 0.7)
    guess = f"Did you mean {nearest[0]}?" if nearest else "Type list for the keys, or ? for help."
    return f"'{word[:20]}' is not a key {menu.scene}. {menu.usage or guess}"
