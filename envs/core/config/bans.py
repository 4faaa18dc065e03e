"""What a config's `banned` means: actions to mask out, and content to leave out of the game."""

from typing import TYPE_CHECKING, TypeVar

from ..assets import Content
from ..errors import UserError, unknown
from .settings import GameConfig
from .settings_files import build_settings

if TYPE_CHECKING:
    from ..game import Game

C = TypeVar("C", bound=GameConfig)


def with_checked_bans(game: "Game", config: C) -> C:
    """The config with each banned piece of content under its full name. A ban that cannot hold is refused."""
    if all(name in game.actions for name in config.banned):
        return config
    config = config.model_copy(update={"banned": tuple(_full_name(game, name) for name in config.banned)})
    for name, family, member in _banned_content(game, config):
        if not (family.without or family.actions_of(member, game.actions)):
            raise UserError(
                f"{name} cannot be banned, since its Content has no `actions` or `without` for it."
            )
        if family.without and config.banned_seats:
            raise UserError(f"A ban on {name} holds for every seat, so it cannot go with banned_seats.")
    without_banned_content(game, config)  # Refuses rules that cannot do without it.
    return config


def banned_actions(game: "Game", config: GameConfig) -> set[str]:
    """The actions that a config bans by name, and those that choose the content that it bans."""
    found = {name for name in config.banned if name in game.actions}
    for _, family, member in _banned_content(game, config):
        found.update(family.actions_of(member, game.actions))
    return found


def without_banned_content(game: "Game", config: C) -> C:
    """The config that the rules are given: with the changes that leave out the content that it bans."""
    changes = [
        family.without(member) for _, family, member in _banned_content(game, config) if family.without
    ]
    return build_settings(config, *changes) if any(changes) else config


def _members(game: "Game") -> dict[str, tuple[Content, str]]:
    return {
        f"{group}.{member}": (family, member)
        for group, family in game.assets.content.items()
        for member in family.items.names()
    }


def _banned_content(game: "Game", config: GameConfig) -> list[tuple[str, Content, str]]:
    return [
        (name, *_members(game)[_full_name(game, name)]) for name in config.banned if name not in game.actions
    ]


def _full_name(game: "Game", name: str) -> str:
    """A member's own name will do, if only one family has it."""
    members = _members(game)
    if name in game.actions or name in members:
        return name
    matches = [full for full, (_, member) in members.items() if member == name]
    if len(matches) > 1:
        raise UserError(f"{name} in banned could be {' or '.join(matches)}. Say which.")
    if not matches:
        raise unknown(f"action{' or content' if members else ''} in banned:", name, [*game.actions, *members])
    return matches[0]
