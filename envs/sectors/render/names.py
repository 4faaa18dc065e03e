"""Names and images. Each follows from a number in the state, so the state holds no text."""

from collections.abc import Sequence
from functools import lru_cache

from ...core import mix
from ..kinds import MAX_SECTORS

IMAGE_SIDE = 5
_STARS = [
    "Acheron",
    "Belisar",
    "Calyx",
    "Dolmen",
    "Erebus",
    "Fathom",
    "Gallow",
    "Harrow",
    "Ichor",
    "Jubal",
    "Karst",
    "Lethe",
    "Morrow",
    "Nadir",
    "Obol",
    "Pyre",
    "Quietus",
    "Rook",
    "Sable",
    "Tithe",
    "Umber",
    "Vesper",
    "Wormwood",
    "Xeric",
    "Yarrow",
    "Zenith",
    "Anvil",
    "Brume",
    "Cinder",
    "Dirge",
    "Ember",
    "Furrow",
    "Gyre",
    "Hallow",
    "Ingot",
    "Jet",
    "Knell",
    "Lumen",
    "Marrow",
    "Nave",
    "Ossuary",
    "Pall",
    "Quarrel",
    "Relict",
    "Shroud",
    "Thorn",
    "Urn",
    "Vigil",
]
_FIRST = [
    "Ada",
    "Bram",
    "Cass",
    "Dov",
    "Edda",
    "Finch",
    "Greer",
    "Hale",
    "Isk",
    "Juno",
    "Kesh",
    "Lio",
    "Mara",
    "Noll",
    "Orla",
    "Pike",
]
_LAST = [
    "Ash",
    "Brand",
    "Crake",
    "Dunn",
    "Esk",
    "Frey",
    "Gault",
    "Holt",
    "Ives",
    "Jory",
    "Kade",
    "Lorn",
    "Mott",
    "Nye",
    "Orr",
    "Pell",
    "Rusk",
    "Sarn",
    "Voss",
]
_QUALITIES = [
    "Humming",
    "Cold",
    "Weeping",
    "Gilded",
    "Blind",
    "Hollow",
    "Burnt",
    "Silent",
    "Folded",
    "Ticking",
    "Pale",
    "Sunken",
    "Black",
]
_OBJECTS = [
    "Orrery",
    "Lens",
    "Idol",
    "Engine",
    "Key",
    "Lantern",
    "Mask",
    "Coil",
    "Tablet",
    "Crown",
    "Prism",
    "Heart",
    "Bell",
    "Spindle",
]
_GLYPHS = ("#+", "@o", "%:", "H=", "X*", "8-", "Wv", "O.")

SECTOR_NAMES: Sequence[str] = _STARS[:MAX_SECTORS]


@lru_cache(maxsize=4096)  # Uncompiled, `mix` is slow, and every screen asks again.
def _hashed(key: int, salt: int) -> int:
    return mix(key, salt)


def _pick(words: Sequence[str], key: int, salt: int) -> str:
    return words[_hashed(int(key), salt) % len(words)]


def member_name(name: int) -> str:
    """The name that a crew member's number stands for."""
    return f"{_pick(_FIRST, name, 0)} {_pick(_LAST, name, 1)}"


def relic_name(seed: int) -> str:
    """The name that a relic's seed stands for."""
    return f"{_pick(_QUALITIES, seed, 0)} {_pick(_OBJECTS, seed, 1)}"


def relic_image(seed: int) -> list[str]:
    """A relic's picture: a square of characters, mirrored left to right so that it looks made."""
    glyphs, half = f" {_pick(_GLYPHS, seed, 2)}", range(IMAGE_SIDE // 2 + 1)
    lefts = [
        "".join(_pick(glyphs, seed, 3 + row * IMAGE_SIDE + at) for at in half) for row in range(IMAGE_SIDE)
    ]
    return [left + left[-2::-1] for left in lefts]
