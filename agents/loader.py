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
from ..envs.core.errors import unknown, whole_number
from ..envs.core.registry import import_attribute
from ..envs.core.seated import AgentError, Seated, cause_of
from ..envs.core.storage.files import means_a_file
from . import sb3_files
from .bot import Bot, random
from .champions import champion_file, load_champion
from .policies.policy import Policy
from .policies.skill import DIFFICULTIES, Lapsing, check_skill
from .sb3 import from_sb3
from .search import DEFAULT_BUDGET, Search

BEST_POLICY = "best.safetensors"
LAST_POLICY = "last.safetensors"
_NUMBER = re.compile(r"-?(\d+\.?\d*|\.\d+)")
_SEARCH = re.compile(r"search(?::(-?\d{1,20}))?(?::(-?\d{1,20}))?", re.IGNORECASE)


class OtherRules(UserWarning):
    """A policy is asked to play under rules that it was not trained on."""


def bots(game: Game) -> Mapping[str, BotRule]:
    """Every game has `random` and `house`. The rest are the `BOTS` of the module here with its name."""
    module = f"{__package__}.{game.name}"
    own = getattr(import_module(module), "BOTS", {}) if find_spec(module) else {}
    return {"random": random, "house": game.house, **own}


def best_bot(game: Game) -> str:
    """A user's game may have no `expert`."""
    return "expert" if "expert" in bots(game) else "house"


def agent_names(game: str | Game) -> list[str]:
    game = load_game(game)
    trained = ["champion", *DIFFICULTIES] if champion_file(game).is_file() else []
    return [*bots(game), "search", *(["optimal"] if game.name == "sailing" else []), *trained]


def load_agent(
    game: str | Game,
    name: str | os.PathLike[str],
    *,
    seed: int = 0,
    config: ConfigLike = None,
    seat: int = 0,
    skill: float | str | None = None,
) -> Agent:
    """The agent called `name`, for `seat` under the rules in `config`.

    `name` is a bot, `champion`, `search:BUDGET:DEPTH`, a policy file, a run folder (for its best policy),
    `sb3:model.zip` or `module:attr`. That may be an agent, a function `(obs, mask)`, or a class, which is
    given those of `game`, `config`, `seed` and `seat` that it asks for.

    `skill`, from 0 to 1, weakens the champion or another policy. The names `champion:0.4`, `easy`, `normal`
    and `hard` do the same.
    """
    game = load_game(game)
    whole_number("The seat", seat, 0, game.most_seats - 1)
    rules = game.configure(config)
    if isinstance(name, str) and (named := _named_skill(name)) is not None:
        if skill is not None:
            raise UserError(f"{name} has a skill already. Ask for champion with a skill.")
        name, skill = "champion", named
    agent = _found(game, name, rules, seed, seat)
    warn_of_other_rules(str(name), agent, game, rules, seat)
    if skill is None:
        return agent
    if not isinstance(agent, Policy):
        raise UserError(f"Only the champion and other trained policies take a skill, and {name} is neither.")
    beginner = Bot(game, bots(game).get("novice", random), rules, seed)
    return agent if check_skill(skill) == 1 else Lapsing(game, agent, beginner, check_skill(skill), seed)


def _named_skill(name: str) -> float | str | None:
    first, colon, skill = name.lower().partition(":")
    if first == "champion" and colon:
        return float(skill) if _NUMBER.fullmatch(skill) else skill
    return first if first in DIFFICULTIES and not colon else None


def _found(game: Game, name: str | os.PathLike[str], rules: GameConfig, seed: int, seat: int) -> Agent:
    known, path, word = bots(game), Path(name).expanduser(), name.lower() if isinstance(name, str) else ""
    if word in known:
        return Bot(game, known[word], rules, seed)
    if word == "champion":
        return load_champion(game, seat)
    if asked := _SEARCH.fullmatch(word):
        return Search(game, rules, int(asked[1] or DEFAULT_BUDGET), int(asked[2] or game.horizon))
    if word == "optimal" and game.name == "sailing":
        from .sailing.optimal import Optimal  # Only Sailing's users load its rules.

        return Optimal(game, rules)  # pyright: ignore[reportArgumentType]
    if word.startswith(sb3_files.PREFIX):
        model, statistics = sb3_files.load_model(str(name))
        return from_sb3(model, game, normalize=statistics, seed=seed)
    if is_reference(str(name)):
        try:
            return _users_own(str(name), {"game": game, "config": rules, "seed": seed, "seat": seat})
        except UserError:
            raise
        except (Exception, SystemExit) as error:
            raise AgentError(f"{name} failed as it was loaded: {cause_of(error)}") from error
    if means_a_file(path) or path.is_dir():
        return Policy.load(policy_file(path), game)
    raise unknown(f"{game.name} agent", str(name), agent_names(game))


def policy_file(path: Path) -> Path:
    """A run folder stands for its best policy."""
    if path.is_dir() and not (path / BEST_POLICY).is_file():
        raise UserError(f"{path} is not a run folder, or has no policy yet: there is no {BEST_POLICY} in it.")
    return path / BEST_POLICY if path.is_dir() else path


def warn_of_other_rules(name: str, agent: Any, game: Game, rules: GameConfig, seat: int) -> None:
    """Say so if `agent` is a policy that was trained under none but other rules."""
    policy = agent.strong if isinstance(agent, Lapsing) else agent
    if not isinstance(policy, Policy) or policy.game.name != game.name:
        return
    now = (game.role(rules, seat) if game.role else rules).model_dump(mode="json")
    known = [policy.card.config, *policy.card.other_configs]
    if changes := "; ".join(min((list(_changes(then, now)) for then in known), key=len)[:3]):
        warnings.warn(f"{name} was trained under other rules ({changes}).", OtherRules, stacklevel=1)


def _changes(then: Mapping[str, Any], now: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in now.items():
        if isinstance(value, Mapping) and isinstance(then.get(key), Mapping):
            yield from _changes(then[key], value, f"{prefix}{key}.")
        elif then.get(key, value) != value and key != "shaping":
            yield f"{prefix}{key} was {reprlib.repr(then[key])} and is {reprlib.repr(value)}"


def is_reference(name: str) -> bool:
    """Does it name code to run, as `module:attr` and `sb3:model.zip` do?"""
    ours = _SEARCH.fullmatch(name) or _named_skill(name) is not None
    return ":" in name and not (ours or Path(name).exists() or Path(name).drive)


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
    return Seated(found, reference)
