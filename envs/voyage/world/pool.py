"""Which world an episode is played in."""

from typing import Any

import numpy as np

from ...backstory import Item
from ...core import NOBODY
from ...core.chance import FAMILY
from ..config import VoyageConfig, realm_settings
from ..state import Realm
from .realm import Atlas, pooled_atlas, saved_atlas


def atlas_of(config: VoyageConfig, seed: int) -> Atlas:
    """The world of a map seed: the config's saved world, or one from the pool of the seed's family."""
    if config.world:
        return saved_atlas(config.world, realm_settings(config))
    history, (family, place) = config.history, divmod(int(seed), FAMILY)
    return pooled_atlas(
        family, place % history.pool, history.pool, history.rules, history.least_finds, realm_settings(config)
    )


def realm_of(config: VoyageConfig, seed: int) -> Realm:
    """A fresh copy of the realm that an episode with this map seed starts in, less any banned item."""
    shared: Any = atlas_of(config, seed).realm
    realms: Any = np.frombuffer(bytearray(shared.tobytes()), shared.dtype)  # copy() goes field by field.
    realms["seed"] = seed
    for name in config.banned:
        if name.startswith("items."):
            carried = realms["provinces"]["finds"]["carries"]
            carried[carried == Item[name.removeprefix("items.").upper()]] = NOBODY
    return realms[0]
