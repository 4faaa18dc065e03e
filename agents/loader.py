"""Finds an agent by name: a bot, a policy file, a run folder, or `module:attr`."""

import inspect
import os
import re
import reprlib
import warnings
from collections.abc import Iterator, Mapping
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..envs.core import Agent, BotRule, ConfigLike, Game, GameConfig, UserError, load_game
from ..envs.core.agent import as_agent
from ..envs.core.errors import unknown, whole_number
from ..envs.core.registry import import_attribute
from .bot import Bot, random
from .policy import Policy
from .search import DEFAULT_BUDGET, Search

BEST_POLICY = "best.safetensors"
LAST_POLICY = "last.safetensors"
_SEARCH = re.compile(r"search(?::(-?\d{1,20}))?(?::(-?\d{1,20}))?", re.IGNORECASE)


class OtherRules(UserWarning):
    """A policy is asked to play under rules that it was not trained on."""


def bots(game: Game) -> Mapping[str, BotRule]:
    """Every game has `random` and `house`. The rest are the `BOTS` of the module here with its name."""
    module = f"{__package__}.{game.name}"
    own = getattr(import_module(module), "BOTS", {}) if find_spec(module) else {}
    return {"random": random, "house": game.house, **own}


def agent_names(game: str | Game) -> list[str]:
    game = load_game(game)
    return [*bots(game), "search", *(["optimal"] if game.name == "sailing" else [])]


def load_agent(
    game: str | Game, name: str | os.PathLike[str], *, seed: int = 0, config: ConfigLike = None, seat: int = 0
) -> Agent:
    """The agent called `name`, for `seat` under the rules in `config`.

    `name` is a bot, `search:BUDGET:DEPTH`, a policy file, a run folder (for its best policy), or
    `module:attr`. That may be an agent, a function `(obs, mask)`, or a class, which is given those of
    `game`, `config`, `seed` and `seat` that it asks for.
    """
    game = load_game(game)
    rules, known, path = game.configure(config), bots(game), Path(name).expanduser()
    whole_number("The seat", seat, 0, game.most_seats - 1)
    if isinstance(name, str) and name.lower() in known:
        return Bot(game, known[name.lower()], rules, seed)
    if isinstance(name, str) and (asked := _SEARCH.fullmatch(name)):
        return Search(game, rules, int(asked[1] or DEFAULT_BUDGET), int(asked[2] or game.horizon))
    if isinstance(name, str) and name.lower() == "optimal" and game.name == "sailing":
        from .optimal import Optimal  # Only Sailing's users load its rules.

        return Optimal(game, rules)
    if path.is_dir():
        if not (path / BEST_POLICY).is_file():
            raise UserError(
                f"{path} is not a run folder, or has no policy yet: there is no {BEST_POLICY} in it."
            )
        return _trained(path / BEST_POLICY, game, rules)
    if is_reference(str(name)):
        return _users_own(str(name), {"game": game, "config": rules, "seed": seed, "seat": seat})
    if path.exists() or path.suffix or len(path.parts) > 1:
        return _trained(path, game, rules)
    raise unknown(f"{game.name} agent", str(name), agent_names(game))


def _trained(path: Path, game: Game, rules: GameConfig) -> Policy:
    policy = Policy.load(path, game)
    if changes := "; ".join(list(_changes(policy.card.config, rules.model_dump(mode="json")))[:3]):
        warnings.warn(f"{path} was trained under other rules ({changes}).", OtherRules, stacklevel=1)
    return policy


def _changes(then: Mapping[str, Any], now: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in now.items():
        if isinstance(value, Mapping) and isinstance(then.get(key), Mapping):
            yield from _changes(then[key], value, f"{prefix}{key}.")
        elif then.get(key, value) != value and key != "shaping":
            yield f"{prefix}{key} was {reprlib.repr(then[key])} and is {reprlib.repr(value)}"


def is_reference(name: str) -> bool:
    """Is it a `module:attr`?"""
    return ":" in name and not (_SEARCH.fullmatch(name) or Path(name).exists() or Path(name).drive)


def _users_own(reference: str, offered: Mapping[str, Any]) -> Agent:
    found = import_attribute(reference)
    if isinstance(found, type):
        signature = inspect.signature(found)
        given = {name: value for name, value in offered.items() if name in signature.parameters}
        try:
            signature.bind(**given)
        except TypeError as error:
            raise UserError(f"{reference} can be given only {', '.join(offered)}: {error}.") from None
        found = found(**given)
    return as_agent(found)
