"""The trained policies that ship with Freebooter: `GAME.safetensors`, and `GAME-SEAT` for another role."""

from pathlib import Path

from ...envs.core import Game, UserError
from ..policies.policy import Policy


def champion_file(game: Game, seat: int = 0) -> Path:
    role = f"-{seat}" if game.role and seat else ""
    return Path(__file__).parent / f"{game.name}{role}.safetensors"


def load_champion(game: Game, seat: int = 0) -> Policy:
    """Like a bot, it plays whichever role its observation shows. `seat` picks whose card it carries."""
    if not champion_file(game, seat).is_file():
        raise UserError(f"{game.name} has no champion. Train an agent with `freebooter train`.")
    paths = dict.fromkeys(champion_file(game, one) for one in (seat, *range(game.most_seats)))
    policies = [Policy.load(path, game) for path in paths if path.is_file()]
    order, card = [scene.name for scene in game.scenes], policies[0].card
    networks = [network for policy in policies for network in policy.networks]
    networks.sort(key=lambda network: order.index(network.scene) if network.scene in order else len(order))
    return Policy(game, networks, card.activation, card.config, card.recipe, card.other_configs)
