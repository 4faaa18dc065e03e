"""Loads a game's champion. The built-in games keep their champions' policy files in this folder."""

from pathlib import Path

from ...envs.core import Game, UserError
from ..policies.policy import Policy


def champion_file(game: Game, seat: int = 0) -> Path:
    """The policy file that the game declares for `seat`. The seat matters only where seats have roles."""
    files, role = game.assets.champion_files(), seat if game.role else 0
    if role >= len(files):
        whose = f" for seat {seat}" if files else ""
        raise UserError(
            f"{game.name} has no champion{whose}. Train an agent with `freebooter train`, and give the game "
            "its best.safetensors as Assets(champion=...)."
        )
    if not files[role].is_file():
        raise UserError(
            f"The champion that {game.name} declares is missing: there is no file at {files[role]}."
        )
    return files[role]


def load_champion(game: Game, seat: int = 0) -> Policy:
    """The game's champion, as one policy that plays whichever role its observation shows.

    `seat` picks the file whose critic and card, with the rules and recipe of its training, the policy has.
    """
    paths = dict.fromkeys([champion_file(game, seat), *game.assets.champion_files()])
    policies = [Policy.load(path, game) for path in paths]
    order, card = [scene.name for scene in game.assets.scenes], policies[0].card
    networks = [network for policy in policies for network in policy.networks]
    networks.sort(key=lambda network: order.index(network.scene) if network.scene in order else len(order))
    trained = card.config, card.recipe, card.other_configs
    return Policy(game, networks, card.activation, *trained, card.samples, critic=policies[0].critic)
