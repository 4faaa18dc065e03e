"""Starts a game for a person, or resumes a saved one."""

import math
import os
import secrets
from collections.abc import Sequence

from ...agents import load_agent
from ...agents.loader import best_bot, is_reference
from ...agents.seating import AgentLike, around, labelled
from ...envs.core import ConfigLike, Game, UserError, game_names, load_game
from ...envs.core.storage.files import check_writable, user_path
from ..running.replays import Replay
from ..studies.evaluation import evaluate
from .console import Console
from .saves import FOLDER, Saves, name_taken
from .session import Session

_SEEDS = 100_000  # Short enough to read out to a friend.


def new_game(
    game: str | Game,
    *,
    opponents: AgentLike | Sequence[AgentLike] = None,
    seat: int = 0,
    config: ConfigLike = None,
    seed: int | None = None,
    hints: str | None = None,
    out: str | os.PathLike[str] | None = None,
) -> Console:
    """Start a game for a person to play.

    Args:
        game: A built-in game's name, `module:attr`, or a `Game`.
        opponents: An agent or its name for the other seats, or a list of them. Where the rules seat one, they
            get seats of their own. If the game has no more seats, they play the same seed and set a score to
            beat.
        seat: The person's seat.
        config: The rules: a preset's name, a TOML file, a dict of overrides or a config. `None` gives the
            defaults.
        seed: The episode's seed. `None` draws one.
        hints: The name of the agent that gives hints. By default it is the game's best bot.
        out: The file to save the game in, which must not exist. By default it is a new one in `saves/`.

    Returns:
        The console, at the person's first decision.
    """
    game, out = load_game(game), user_path(out) if out else None
    rules, seed = game.configure(config, seat=seat), secrets.randbelow(_SEEDS) if seed is None else seed
    if out and out.exists():
        raise UserError(f"{out} exists already. Add --resume to go on with it, or choose another --out.")
    if out:
        check_writable(out)
    if opponents and rules.seats == 1 < game.most_seats:
        rules = game.configure(rules, [f"seats={1 + len(labelled(opponents))}"])
    session = Session(game, rules, _lineup(opponents, seat, rules.seats), seat, seed)
    return _console(session, Saves(out or FOLDER / f"{game.name}-{seed}.json"), hints, opponents)


def resumed_game(
    path: str | os.PathLike[str],
    game: str | Game | None = None,
    *,
    opponents: AgentLike | Sequence[AgentLike] = None,
    hints: str | None = None,
    out: str | os.PathLike[str] | None = None,
) -> Console:
    """Go on with a saved game.

    Args:
        path: The saved game.
        game: The game that it is of, which is needed only if that is not built in.
        opponents: Agents to take over the other seats. By default they are those that the file names.
        hints: The name of the agent that gives hints. By default it is the game's best bot.
        out: A new file to save in from now on, instead of `path`.

    Returns:
        The console, where the person left off.

    Raises:
        UserError: If the file is damaged, or the rules have changed so that its moves play out otherwise.
    """
    path, out = user_path(path), user_path(out) if out else None
    saved = Replay.load(path)
    if saved.player is None:
        raise UserError(f"{path} is a replay in which no person played. `freebooter watch` shows it.")
    if game is None and saved.game not in game_names():
        raise UserError(
            f"{path} is a game of {saved.game}. Say where that is, with --game FILE.py or MODULE:ATTR."
        )
    game = saved.its_game(game)
    rules = game.stored_config(saved.config)
    if len(saved.agents) != rules.seats or any(saved.steps[0].actions):
        raise UserError(f"{path} is damaged: its steps do not fit its seats.")
    if not opponents:
        opponents = [name for seat, name in enumerate(saved.agents) if seat != saved.player]
        for name in filter(is_reference, opponents):
            raise UserError(f"{path} was played against {name}. A file imports nothing, so give --opponents.")
    if out and out.exists() and not out.samefile(path):
        raise name_taken(out)
    check_writable(out or path)
    lineup = _lineup(opponents, saved.player, rules.seats)
    session = Session(game, rules, lineup, saved.player, saved.seed, saved.steps)
    if not all(map(math.isclose, session.scores, saved.scores)):
        raise UserError("Under today's rules this game has another score, so it can only be watched.")
    saves = Saves(out or path)
    saves.adopt(path)
    return _console(session, saves, hints, opponents)


def _lineup(opponents: AgentLike, seat: int, seats: int) -> list[AgentLike]:
    return around(None, opponents if seats > 1 else None, seat, seats)


def _console(session: Session, saves: Saves, hints: str | None, opponents: AgentLike) -> Console:
    game, config, rivals = session.game, session.config, {}
    if opponents and config.seats == 1:
        played = evaluate(game, opponents, episodes=1, seed=session.seed, config=config)
        rivals = {agent.name: agent.score.mean for agent in played.agents}
    name = hints or best_bot(game)
    return Console(session, saves, name, load_agent(game, name, config=config, seat=session.seat), rivals)
