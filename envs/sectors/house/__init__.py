"""The house in Sectors: a captain of a steady style, who plays wherever no agent does."""

from ...core import Mask, Stream, rule
from ..captain import command
from ..captain.style import Style
from ..config import SectorsConfig
from ..observation import Observation

STEADY = Style(
    trading=1.0,
    fight_worth=0.0,
    boon_worth=100.0,
    caution=6.0,
    field=1.0,
    munitions=12,
    collects=False,
    invests_until=0.6,
    levels=(0, 0, 0, 1, 0, 1, 0, 0, 0, 1),
    skills=(1, 1, 1, 1, 1, 1),
)


@rule
def house(seen: Observation, mask: Mask, config: SectorsConfig, dice: Stream) -> int:
    """The built-in player's action: that of a steady trader."""
    return command(seen, mask, STEADY, config, dice)
