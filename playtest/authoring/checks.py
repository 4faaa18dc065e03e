"""The checks that a game is held to. Each raises a `Breach` or yields one, and yields a string for a note.

A breach is something that makes a tool give a wrong result or fail. What a sound game may do, such as never
being won by its bots, is only a note.
"""

import io
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import redirect_stdout
from typing import Any

import numpy as np
from gymnasium.utils.env_checker import check_env

from ...agents import load_agent
from ...agents.loader import best_bot, bots
from ...agents.seating import seated
from ...envs.core import Game, GameConfig, UserError
from ...envs.core.adapters.gym_env import GameEnv
from ...envs.core.adapters.parallel_env import GameParallelEnv
from ...envs.core.engine.batch import Batch
from ...envs.core.engine.driver import SKIP, STEP
from ...envs.core.errors import unknown
from ...envs.core.observation import OneHot
from ...envs.core.registry import reference_to
from ...envs.core.secrecy import find_leaks
from ..analysis.limits import load_limits
from ..console.layout import LEAST_ROOM, frame
from ..console.menus import menu_of
from ..console.session import Session
from ..running.matches import Results, play_matches
from ..studies.playtests import plan_of
from .playouts import Breach, Playout
from .uncompiled import trace, uncompiled_trace

Tables = dict[str, GameConfig]
"""The rules to check a game under, by what a message calls them. The first are the usual ones."""
Findings = Iterator[Breach | str]

_TABLES, _STEPS = 96, 450
_EPISODES = 60
_PATIENCE = 20_000  # Steps of one action.
_SHOWN_STEPS = 40
_PICTURES = 4


def declarations(game: Game, tables: Tables) -> Findings:
    """Names, hints, limits and the playtest's plan fit the game."""
    assets = game.assets
    if not re.fullmatch(r"\w+", game.name):
        yield Breach(f"The name {game.name!r} is not one word, so no replay of the game can be saved.")
    if not game.fallbacks or not {*game.fallbacks, *game.resignations} <= set(range(len(game.actions))):
        yield Breach(f"fallbacks and resignations are action numbers, from 0 to {len(game.actions) - 1}.")
    if game.endings.names()[:1] != ("playing",) or list(game.endings) != list(range(len(game.endings))):
        yield Breach("The game's endings must start with PLAYING = 0, and count up from there.")
    for what, names, known in (
        ("observed field in currencies:", assets.currencies, game.layout.names),
        ("action in commitments:", assets.commitments, game.action_names),
    ):
        yield from (Breach(unknown(what, name, known)) for name in names if name not in known)
    plan_of(game)
    if assets.limits is not None:
        load_limits(game, "default")


def play(game: Game, tables: Tables) -> Findings:
    """In good and bad play, masks, observations and scores keep to the contract."""
    varies = np.zeros(len(game.layout.names), bool)
    for label, config in tables.items():
        try:
            playout = Playout(game, config, _TABLES, 0)
            playout.play(_STEPS)
        except Breach as breach:
            raise Breach(f"{breach}{_under(label, tables)}") from None
        varies |= playout.lowest < playout.highest
    # An array counts as one field, since its last places may be needed only rarely. So does a Kind.
    fields = [
        re.sub(r"\[\d+]", "", name.rpartition(".")[0] if isinstance(seen, OneHot) else name)
        for name, seen in game.layout.fields.items()
    ]
    varied = {field for field, changed in zip(fields, varies, strict=True) if changed}
    if constant := [field for field in dict.fromkeys(fields) if field not in varied]:
        yield f"Observed, but never seen to change: {', '.join(constant)}."


def endings(game: Game, tables: Tables) -> Findings:
    """Episodes end, can be won, and score more when they are."""
    for label, config in tables.items():
        where = _under(label, tables)
        results = Results.joined([_matches(game, config, name) for name in (best_bot(game), "random")])
        cut = (results.endings == len(game.endings)).any(axis=1)
        if cut.all():
            raise Breach(_NEVER_ENDS + where)
        if cut.any():
            yield f"The step limit cut off {cut.mean():.0%} of the episodes that were tried.{where}"
        scores, won = results.scores, results.successes
        if not won.any():
            yield f"No bot ever succeeded. Name a winner in end_game, or pass success to end_seat.{where}"
        elif not won.all() and scores[won].mean() <= scores[~won].mean():
            yield f"A success scores no more than a failure, so a learner will not try for one.{where}"
        if not results.clocks.any():
            yield _NO_CLOCK + where
    if endless := _endless_actions(game, _usual(tables)):
        yield f"Only the step limit ends an episode in which a player keeps choosing {' or '.join(endless)}."


def house(game: Game, tables: Tables) -> Findings:
    """The house and the game's other bots choose only legal actions."""
    for name in (name for name in bots(game) if name != "random"):
        for label, config in tables.items():
            results = _matches(game, config.model_copy(update={"banned": ()}), name)
            if len(seeds := results.seeds[results.illegal_actions.any(axis=1)]):
                yield Breach(_ILLEGAL.format(bot=name, seed=seeds[0]) + _under(label, tables))
                break


def seeds(game: Game, tables: Tables) -> Findings:
    """A seed gives the same episode whatever is played before it or beside it."""
    config, order = _fullest(tables), np.arange(12)
    for name in (best_bot(game), "random"):
        together, apart = _matches(game, config, name, order), _matches(game, config, name, order[::-1], 5)
        if (together.scores != apart.scores[::-1]).any() or (together.steps != apart.steps[::-1]).any():
            yield Breach(
                "A seed gave two different episodes. Draw all chance from the streams in state.chance."
            )
            return


def secrets(game: Game, tables: Tables) -> Findings:
    """A seat sees nothing that is hidden from it, and nor does a planner that plays it."""
    yield from map(Breach, find_leaks(game, _fullest(tables)))


def showing(game: Game, tables: Tables) -> Findings:
    """The view, the text, the picture and the terminal's screen can be made, and change nothing."""
    config = _usual(tables)
    env, bot = GameEnv(game, config, record=True), load_agent(game, "random", config=config)
    (seen, info), shapes = env.reset(seed=0), set()
    for step in range(_SHOWN_STEPS):
        before, view = env.table.tobytes(), _as_stored(env.view())
        text = game.text(view)
        if not isinstance(text, str) or not text.strip():
            raise Breach("text must return a string that is not blank.")
        if step < _PICTURES:
            shapes.add(_shape_of(game.picture(view)))
        if env.table.tobytes() != before:
            raise Breach("view or tell changed the state. They may only read it.")
        seen, _, ended, cut, info = env.step(bot.act(seen, info["action_mask"], env.context()))
        if ended or cut:
            game.text(_as_stored(env.view()))
            seen, info = env.reset()
    if len(shapes) > 1:
        yield Breach("The picture changes its size in play, so no film can be made of it.")
    session = Session(game, config, ["house"] * config.seats, 0, 0)
    frame(session, menu_of(session), [], "", LEAST_ROOM)


def libraries(game: Game, tables: Tables) -> Findings:
    """The checkers of Gymnasium and PettingZoo accept the game's envs."""
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # About its own examples.
        from pettingzoo.test import parallel_api_test  # It is slow to import.

    env, parallel = GameEnv(game, _usual(tables)), GameParallelEnv(game, _usual(tables))
    env.action_space.seed(0)
    parallel.reset(seed=0)
    for seat, agent in enumerate(parallel.possible_agents):
        parallel.action_space(agent).seed(seat)
    with warnings.catch_warnings(record=True) as heard, redirect_stdout(io.StringIO()):
        warnings.simplefilter("always")
        check_env(env, skip_render_check=True)
        parallel_api_test(parallel, 100)
    yield from dict.fromkeys(re.sub(r"\x1b\[\d+m", "", str(warning.message)) for warning in heard)


def uncompiled(game: Game, tables: Tables) -> Findings:
    """The rules play the same as plain Python, which is how a debugger runs them."""
    try:
        reference_to(game)
    except UserError:
        yield "Not checked, since another process cannot find this game. Give it by its file or module:attr."
        return
    config = _usual(tables)
    differs = ~np.isclose(trace(game, config), uncompiled_trace(game, config), atol=1e-5)
    for step, column in np.argwhere(differs)[:1]:
        yield Breach(_DIFFERS.format(step=step + 1, what=[*game.layout.names, "the reward"][column]))


BASICS = (declarations, play)
"""The checks that the others rest on."""
CHECKS = (*BASICS, endings, house, seeds, secrets, showing, libraries, uncompiled)


def _usual(tables: Tables) -> GameConfig:
    return next(iter(tables.values()))


def _fullest(tables: Tables) -> GameConfig:
    return max(tables.values(), key=lambda config: config.seats)


def _under(label: str, tables: Tables) -> str:
    """Words that say which rules a message is about, unless they are the usual ones."""
    return "" if label == next(iter(tables)) else f" (This is with {label}.)"


def _matches(
    game: Game, config: GameConfig, agent: str, seeds: Any = range(_EPISODES), at_once: int = 16
) -> Results:
    """Episodes with one agent in every seat."""
    lineup = [seated(game, config, agent, seat) for seat in range(config.seats)]
    return play_matches(game, config, lineup, np.array(seeds), tables=at_once)


def _endless_actions(game: Game, config: GameConfig) -> list[str]:
    """The actions with which an episode against the house goes on and on, if they are always chosen."""
    every = np.arange(len(game.actions))
    batch = Batch(game, config, len(every), [0])
    batch.request_reset(every, every)
    for _ in range(_PATIENCE):
        batch.advance()
        playing = batch.slots["ending"][:, 0] == 0
        if not playing.any():
            break
        batch.tasks[:], batch.actions[:, 0] = np.where(playing, STEP, SKIP), every
    ended = batch.states["episode"]["endings"][:, 0] != 0
    return [name for name, over in zip(game.action_names, ended, strict=True) if not over]


def _as_stored(view: Any) -> Any:
    """A view as a replay gives it back."""
    try:
        return json.loads(json.dumps(view, allow_nan=False))
    except (TypeError, ValueError) as error:
        raise Breach(
            f"The view cannot be saved as JSON: {error}. Use int(), float() or as_plain()."
        ) from None


def _shape_of(picture: Any) -> tuple[int, ...]:
    if not (isinstance(picture, np.ndarray) and picture.dtype == np.uint8 and picture.shape[2:] == (3,)):
        raise Breach("picture must return an RGB array of uint8. Drawn(draw) makes one of a Canvas.")
    return picture.shape


_NEVER_ENDS = (
    "No episode ended before the step limit, with the best bot or with random play. "
    "Call end_game when the game is over, and after a last turn if it could go on for ever."
)
_ILLEGAL = (
    "The bot {bot} chose an illegal action, first on seed {seed} with itself in every seat. "
    "It must return an action whose place in the mask is set."
)
_NO_CLOCK = "The clock never moves. Call tick after each turn, or search looks to the very end of the game."
_DIFFERS = (
    "At step {step}, {what} is not the same when the rules run as plain Python. Look for a Byte or a Short "
    "that overflows, or a global that is changed, since compiled rules keep its first value."
)
