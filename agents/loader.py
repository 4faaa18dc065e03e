"""Finds an agent by name: a bot, a policy file, a run folder, or `module:attr`."""

import inspect
import os
import re
import reprlib
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ..envs.core import Agent, BotRule, ConfigLike, Game, GameConfig, UserError, load_game, mix
from ..envs.core.assets import by_name
from ..envs.core.chance import check_seed
from ..envs.core.errors import echo, true_or_false, unknown, whole_number
from ..envs.core.registry import import_attribute
from ..envs.core.seated import AgentError, Seated, cause_of
from ..envs.core.storage.files import means_a_file
from . import sb3_files
from .bot import Bot, random
from .champions import champion_file, load_champion
from .policies.policy import Policy
from .policies.skill import DIFFICULTIES, Weakened, check_skill
from .sb3 import SB3Agent, from_sb3
from .search import DEFAULT_BUDGET, MASTER_BUDGET, Master, Search

BEST_POLICY = "best.safetensors"
LAST_POLICY = "last.safetensors"
_COMMON_NAMES = ("random", "house", "search", "champion")  # They mean the same in every game.
_NUMBER = re.compile(r"-?(\d+\.?\d*|\.\d+)")
_SEARCH = re.compile(r"(search|master)(?::(-?\d{1,20}))?(?::(-?\d{1,20}))?", re.IGNORECASE)
_SAMPLING = {"sample": True, "greedy": False}  # What may follow an @ at the end of a name.


class OtherRules(UserWarning):
    """A policy is asked to play under rules that it was not trained on."""


def bots(game: Game) -> Mapping[str, BotRule]:
    """The game's compiled bots by name: `random`, `house`, and those that its assets declare."""
    declared = game.assets.bots
    declared = import_attribute(declared) if isinstance(declared, str) else declared
    if not isinstance(declared, Mapping):
        raise UserError(f"The bots of {game.name} must be a dict of rules by name, not {echo(declared)}.")
    for name, bot in declared.items():
        try:
            inspect.signature(bot).bind("seen", "mask", "config", "dice")
        except TypeError:
            raise UserError(
                f"The {game.name} bot {name} is not a rule (seen, mask, config, dice). "
                "Declare any other kind of agent under Assets.agents."
            ) from None
    return {"random": random, "house": game.house, **by_name("bot", declared.items(), _COMMON_NAMES)}


def best_bot(game: Game) -> str:
    """The name of the agent that commands use by default: `expert`, or `house` if the game has none."""
    return "expert" if "expert" in _declared(game) else "house"


def agent_names(game: str | Game) -> list[str]:
    """The names that `load_agent` knows for a game.

    Args:
        game: A game's name, its `module:attr`, or the game.

    Returns:
        Its bots, `search`, its other agents, and if it has a champion, that, `master` and the difficulty
        levels.
    """
    game = load_game(game)
    trained = ["champion", "master", *DIFFICULTIES] if game.assets.champion_files() else []
    return list(dict.fromkeys([*bots(game), "search", *_declared(game), *trained]))


def _declared(game: Game) -> dict[str, Any]:
    """The game's bots and its other agents, by name."""
    known = bots(game)
    return {**known, **by_name("agent", game.assets.agents.items(), [*known, *_COMMON_NAMES])}


def load_agent(
    game: str | Game,
    name: str | os.PathLike[str],
    *,
    seed: int = 0,
    config: ConfigLike = None,
    seat: int = 0,
    skill: float | str | None = None,
    sample: bool | None = None,
) -> Agent:
    """Load an agent by its name or its file.

    Args:
        game: A game's name, its `module:attr`, or the game.
        name: One of `agent_names(game)`, `search:BUDGET:DEPTH`, `master:BUDGET:DEPTH`, a policy file, a
            run folder (for its best policy), `sb3:model.zip` or `module:attr`. That may be an agent, a
            function `(obs, mask)`, or a class, which is given those of `game`, `config`, `seed` and `seat`
            that it asks for.
        seed: For the agent's own chance where `act` is given no context.
        config: The rules that it will play under.
        seat: The seat that it will play.
        skill: From 0 to 1, to weaken the champion or another policy. The names `champion:0.4`, `easy`,
            `normal` and `hard` do the same.
        sample: Whether a trained policy or an SB3 model samples its actions, or always plays the likeliest.
            By default a policy does as its file says. A name that ends in `@sample` or `@greedy` does the
            same, as in `runs/kuhn@greedy`.

    Returns:
        The agent, whose `act(obs, mask)` takes one observation or a batch.

    Raises:
        UserError: If there is no such agent, or it cannot be loaded.
    """
    game = load_game(game)
    whole_number("The seat", seat, 0, game.most_seats - 1)
    rules = game.configure(config)
    bare, suffix = split_sampling(name)
    if suffix is not None and sample is not None:
        raise UserError(f"{name} says already whether it samples. Give {bare} with sample.")
    name, sample = bare, suffix if sample is None else true_or_false("sample", sample)
    own = isinstance(name, str) and name.lower() in _declared(game)  # A game may have an `easy` of its own.
    if isinstance(name, str) and not own and (named := _named_skill(name)) is not None:
        if skill is not None:
            raise UserError(f"{name} has a skill already. Ask for champion with a skill.")
        name, skill = "champion", named
    agent = _find(game, name, rules, seed, seat)
    if sample is None and isinstance(agent, Policy) and agent.card.samples:
        sample = True
    if sample is not None:
        seed = mix(check_seed(seed), seat) if sample else seed  # Or two seats would draw the same numbers.
        agent = with_sampling(str(name), agent, sample, seed)
    warn_of_other_rules(str(name), agent, game, rules, seat)
    if skill is None:
        return agent
    if not isinstance(agent, Policy):
        raise UserError(f"Only the champion and other trained policies take a skill, and {name} is neither.")
    beginner = Bot(game, bots(game).get("novice", random), rules, seed)
    share = check_skill(skill, game, seat)
    return agent if share == 1 else Weakened(game, agent, beginner, share, seed)


def split_sampling(name: Any) -> tuple[Any, bool | None]:
    """A name without its `@sample` or `@greedy`, and whether it asks for samples, if it says."""
    bare, _, suffix = name.rpartition("@") if isinstance(name, str) else ("", "", "")
    if not bare or suffix.lower() not in _SAMPLING or os.path.exists(os.path.expanduser(name)):
        return name, None
    return bare, _SAMPLING[suffix.lower()]


def with_sampling(name: str, agent: Any, samples: bool, seed: int = 0) -> Any:
    """A copy of the policy or SB3 model `name` that samples, or that does not. Other agents are refused."""
    if isinstance(agent, Seated):
        return Seated(with_sampling(name, agent.player, samples, seed), agent.name)
    if not isinstance(agent, Policy | SB3Agent):
        raise UserError(
            f"Only a trained policy or an SB3 model can sample or be greedy, and {name} is neither."
        )
    return agent.with_sampling(samples, seed)


def _named_skill(name: str) -> float | str | None:
    first, colon, skill = name.lower().partition(":")
    if first == "champion" and colon:
        return float(skill) if _NUMBER.fullmatch(skill) else skill
    return first if first in DIFFICULTIES and not colon else None


def _find(game: Game, name: str | os.PathLike[str], rules: GameConfig, seed: int, seat: int) -> Agent:
    known, path, word = bots(game), Path(name).expanduser(), name.lower() if isinstance(name, str) else ""
    offered = {"game": game, "config": rules, "seed": seed, "seat": seat}
    if word in known:
        return Bot(game, known[word], rules, seed)
    if word in (declared := _declared(game)):
        return _from_code(word, declared[word], offered)
    if word == "champion":
        return load_champion(game, seat)
    if asked := _SEARCH.fullmatch(word):
        return _planner(game, rules, seat, *asked.groups())
    if word.startswith(sb3_files.PREFIX):
        model, statistics = sb3_files.load_model(str(name))
        return from_sb3(model, game, normalize=statistics, seed=seed)
    if is_reference(str(name)):
        return _from_code(str(name), str(name), offered)
    if means_a_file(path) or path.is_dir():
        return Policy.load(policy_file(path), game)
    raise unknown(f"{game.name} agent", str(name), agent_names(game))


def _planner(
    game: Game, rules: GameConfig, seat: int, name: str, budget: str | None, depth: str | None
) -> Search:
    assets = game.assets
    if name == "search":
        return Search(game, rules, int(budget or DEFAULT_BUDGET), int(depth or assets.horizon))
    champion_file(game, seat)  # It says so if this seat has none.
    policies = [load_champion(game, role) for role in range(len(assets.champion_files()) if game.role else 1)]
    horizon = assets.master_horizon or assets.horizon
    return Master(game, rules, int(budget or MASTER_BUDGET), int(depth or horizon), policies)


def policy_file(path: Path) -> Path:
    """The policy file that a path stands for: itself, or a run folder's best policy."""
    if (path / sb3_files.BEST_MODEL).is_file() and not (path / BEST_POLICY).is_file():
        raise UserError(
            f"{path} holds an SB3 model. To run it, and the pickles in it, name it {sb3_files.PREFIX}{path}"
        )
    if path.is_dir() and not (path / BEST_POLICY).is_file():
        raise UserError(f"{path} is not a run folder, or has no policy yet: there is no {BEST_POLICY} in it.")
    return path / BEST_POLICY if path.is_dir() else path


def warn_of_other_rules(name: str, agent: Any, game: Game, rules: GameConfig, seat: int) -> None:
    """Warn if `agent` is a policy that was never trained under `rules`."""
    policy = agent.strong if isinstance(agent, Weakened) else agent
    policy = agent.policies[min(seat, len(agent.policies) - 1)] if isinstance(agent, Master) else policy
    if not isinstance(policy, Policy) or policy.game.name != game.name:
        return
    now = (game.role(rules, seat) if game.role else rules).model_dump(mode="json")
    known = [policy.card.config, *policy.card.other_configs]
    first = game.config().model_dump(mode="json")
    if changes := "; ".join(min((list(_changes(then, now, first)) for then in known), key=len)[:3]):
        warnings.warn(f"{name} was trained under other rules ({changes}).", OtherRules, stacklevel=1)


def _changes(
    then: Mapping[str, Any], now: Mapping[str, Any], first: Mapping[str, Any], prefix: str = ""
) -> Iterator[str]:
    """The settings that differ. One that `then` is too old to have was as in `first`, which is version 0."""
    for key, value in now.items():
        was = then.get(key, first.get(key, value))
        if isinstance(value, Mapping) and isinstance(was, Mapping):
            yield from _changes(was, value, first.get(key) or {}, f"{prefix}{key}.")
        elif was != value and key != "shaping":
            yield f"{prefix}{key} was {reprlib.repr(was)} and is {reprlib.repr(value)}"


def is_reference(name: str) -> bool:
    """Whether an agent's name is of code to run, as `module:attr` and `sb3:model.zip` are."""
    name = split_sampling(name)[0]
    ours = _SEARCH.fullmatch(name) or _named_skill(name) is not None
    return ":" in name and not (ours or Path(name).exists() or Path(name).drive)


def _from_code(name: str, source: Any, offered: Mapping[str, Any]) -> Agent:
    """The agent `name`, from an object, a function, a class or the `module:attr` of one."""
    try:
        found = import_attribute(source) if isinstance(source, str) else source
        agent = Seated(_construct(name, found, offered) if isinstance(found, type) else found, name)
        agent.made_for_config = isinstance(found, type) and "config" in inspect.signature(found).parameters
        return agent
    except UserError:
        raise
    except (Exception, SystemExit) as error:
        raise AgentError(f"{name} failed as it was loaded: {cause_of(error)}") from error


def _construct(name: str, agent_class: type, offered: Mapping[str, Any]) -> Any:
    """An instance, made with those of the `offered` arguments that the class asks for."""
    signature = inspect.signature(agent_class)
    given = {key: value for key, value in offered.items() if key in signature.parameters}
    try:
        signature.bind(**given)
    except TypeError as error:
        raise UserError(f"{name} can be given only {', '.join(offered)}: {error}.") from None
    return agent_class(**given)
