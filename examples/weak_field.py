"""Is a jump with a weak warp field ever worth it? Sectors' expert, with each least field that it will accept.

This also shows a compiled bot of your own, which plays as fast as the built-in ones.
"""

import sys

from freebooter.agents.bot import Bot
from freebooter.agents.sectors import EXPERT
from freebooter.envs import load_game
from freebooter.envs.core import Mask, Stream, rule
from freebooter.envs.sectors.captain import command
from freebooter.envs.sectors.config import SectorsConfig
from freebooter.envs.sectors.observation import Observation
from freebooter.playtest import evaluate


def captain(field: float) -> Bot:
    style, game = EXPERT._replace(field=field), load_game("sectors")

    @rule
    def weak_field(seen: Observation, mask: Mask, config: SectorsConfig, dice: Stream) -> int:
        return command(seen, mask, style, config, dice)

    return Bot(game, weak_field, game.configure())


fields = [float(word) for word in sys.argv[1:]] or [1.0, 0.75, 0.5, 0.25, 0.0]
result = evaluate(
    "sectors", {f"{field:.0%}": captain(field) for field in fields}, episodes=5000, seed=1_000_000
)
for agent in result.agents:
    score, gain = agent.score.text(".3f"), agent.score_minus_first.text("+.3f")
    print(f"| {agent.name} | {agent.means['weak_jumps']:.1f} | {score} | {gain} |")
