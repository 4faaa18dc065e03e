"""The names of one world's factions, ships and places. They follow from the map's seed."""

import random
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ...core import NOBODY
from ..rules.grid import gap, position
from ..rules.powers import is_band, is_faction
from ..state import FIRST_BAND, MAX_HEIGHT, MAX_WIDTH, MONSTERS, State

COMPASS = ("east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east")
_IN_SIGHT = 3  # A tile this near an island is "off" it.
_NUMERALS = {"C": 100, "XC": 90, "L": 50, "XL": 40, "X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}

Position = tuple[int, int]


def roman(number: int) -> str:
    """A number in Roman numerals."""
    numeral = ""
    for sign, value in _NUMERALS.items():
        numeral, number = numeral + sign * (number // value), number % value
    return numeral


@cache
def words(name: str) -> dict[str, Any]:
    """The contents of `names.toml` or `reasons.toml`, given its name without the suffix."""
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def power_id(power: int) -> str:
    """What the API and the world file call a power."""
    if is_band(power):
        return f"pirates_{power - FIRST_BAND}"
    return f"faction_{power}" if is_faction(power) else "monsters"


def power_sign(power: int) -> str:
    """One character for the owner of a tile: a faction's seat, a band's letter, or a dot for none."""
    if is_band(power):
        return chr(ord("a") + power - FIRST_BAND)
    return str(power) if is_faction(power) else "."


def offset(start: Position, end: Position, width: int, height: int) -> Position:
    """The shortest way from one position to another, across and down."""
    return gap(start[0], end[0], width), gap(start[1], end[1], height)


def bearing(across: int, down: int) -> str:
    """The nearest of the eight compass points to a way across and down, such as "north-east"."""
    return COMPASS[round(np.arctan2(down, across) / (np.pi / 4)) % len(COMPASS)]


class Names:
    """The names in one world, dealt from the lists in `names.toml`. Get it from `names_of`."""

    def __init__(self, key: int, width: int, height: int, islands: bytes) -> None:
        self.key, self.width, self.height = key, width, height
        # Python promises the same numbers from `random()` in every version, but not the same shuffles.
        dice = random.Random(key)
        lists = {name: found for name, found in words("names").items() if isinstance(found, list)}
        self._words = {name: sorted(found, key=lambda _: dice.random()) for name, found in lists.items()}
        self._island_at = np.frombuffer(islands, np.int8).reshape(MAX_HEIGHT, MAX_WIDTH)
        self._rows, self._columns = np.nonzero(self._island_at != NOBODY)
        self._places: dict[int, str] = {}
        self.sea = f"the {self._words['seas'][0]} Sea"

    def _pair(self, kind: str, number: int, joint: str = " ") -> str:
        """The two-part name of the thing of this kind and number.

        The two lists' lengths share no factor, so every pair comes up before any comes twice.
        """
        firsts, seconds = self._words[f"{kind}_first"], self._words[f"{kind}_second"]
        lap = number // (len(firsts) * len(seconds))
        again = f" {roman(lap + 1)}" if lap else ""
        return firsts[number % len(firsts)] + joint + seconds[number % len(seconds)] + again

    def power(self, power: int) -> str:
        """The name of a faction or a band. Any other power is "the deep"."""
        if is_band(power):
            return f"the {self._pair('band', power - FIRST_BAND)}"
        return self._words["factions"][power] if is_faction(power) else "the deep"

    def realm(self, seat: int) -> str:
        """A faction's full title, in the form "the Kingdom of Ravenna"."""
        return f"the {self._words['realms'][seat]} of {self.power(seat)}"

    def ship(self, serial: int, owner: int) -> str:
        """The name of a ship or a monster, with its "the"."""
        return f"the {self._pair('monster' if owner == MONSTERS else 'ship', serial)}"

    def port(self, site: int) -> str:
        """The name of the dock or city on a site."""
        return self._pair("port", site, "")

    def island(self, number: int) -> str:
        """The name of the island with this number."""
        return self._pair("island", number)

    def landfall(self, tile: int) -> tuple[int, int, int]:
        """The nearest island's number, and the way from its coast to the tile, across and down."""
        column, row = position(tile)
        across = (column - self._columns + self.width // 2) % self.width - self.width // 2
        down = (row - self._rows + self.height // 2) % self.height - self.height // 2
        nearest = np.argmin(across * across + down * down)
        island = self._island_at[self._rows[nearest], self._columns[nearest]]
        return int(island), int(across[nearest]), int(down[nearest])

    def place(self, tile: int) -> str:
        """Where a tile is, in words such as "on Gull Rock", "off Gull Rock" or "north of Gull Rock"."""
        if tile not in self._places:
            island, across, down = self.landfall(tile)
            apart = max(abs(across), abs(down))
            word = "on" if apart == 0 else "off" if apart <= _IN_SIGHT else f"{bearing(across, down)} of"
            self._places[tile] = f"{word} {self.island(island)}"
        return self._places[tile]


_names = lru_cache(maxsize=16)(Names)


def names_of(state: State) -> Names:
    """The names of the world in which a game is played."""
    chart = state.chart
    return _names(
        int(state.name_key), int(chart.width), int(chart.height), np.asarray(chart.island).tobytes()
    )


def capital(text: str) -> str:
    """The text with its first letter in upper case, and the rest as it was."""
    return text[:1].upper() + text[1:]


def counted(count: float, noun: str, plural: str = "") -> str:
    """A rounded count with its noun: "no ships", "1 ship", "2 ships". `plural` is for an irregular one."""
    return f"{round(count) or 'no'} {noun if round(count) == 1 else plural or noun + 's'}"
