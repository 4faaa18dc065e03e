"""`freebooter list`: shows the games, their presets and their agents."""

from typing import Annotated, Any

from typer import Argument

from ..options import Json
from ..terminal import output_result, say


def command(
    game: Annotated[str | None, Argument(metavar="[GAME]", help="Only this game.")] = None,
    as_json: Json = False,
) -> None:
    """Show the games, with their presets and agents."""
    from ...agents import agent_names
    from ...envs import env_id, game_names, load_game
    from ...envs.core.registry import is_registered

    games = [
        {
            "name": found.name,
            "description": found.description,
            "env_id": env_id(found.name, found.version) if is_registered(found) else None,
            "versions": [f"{found.name}-v{version}" for version in found.versions],
            "presets": list(found.presets()),
            "agents": agent_names(found),
        }
        for found in map(load_game, [game] if game else game_names())
    ]
    output_result({"games": games}, as_json, None, lambda: _show(games))


def _show(games: list[dict[str, Any]]) -> None:
    for game in games:
        say(f"{game['name']} ({game['env_id'] or 'not registered'})\n  {game['description']}")
        if len(game["versions"]) > 1:
            say(f"  versions: {', '.join(game['versions'])}")
        say(f"  presets: {', '.join(game['presets'])}\n  agents:  {', '.join(game['agents'])}\n")
    say("An agent can also be a policy file, a run folder, or module:attr for your own bot.")
