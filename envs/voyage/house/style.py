"""The style that makes one of Voyage's captains differ from another."""

from typing import NamedTuple

from ...sailing.parts import CAUTIOUS
from ...sailing.parts import Style as HelmStyle
from ...sectors.parts import Style


class VoyageStyle(NamedTuple):
    """A captain's tastes, ashore and at sea."""

    ashore: Style  # For Sectors' captain, who runs the stations, the events and the chart.
    zeal: float  # Weight of wrecks and treasures. At 0 it neither asks nor digs.
    daring: float  # It fights a ship while its own hull is at least this many times the foe's.
    detour: float  # The farthest that it sails for a boon.
    helm: HelmStyle = CAUTIOUS  # For Sailing's helmsman.
    courts_until: float = (
        1.0  # While over this share of the days is left, it calls at closed ports to make amends.
    )
