"""Clues: two true rumours, a vague one and a closer one, for each treasure and each wreck with an item."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ..names import Position, bearing, counted, offset, ordinal
from ..parts import Clue, Island, Port, Relic, Treasure, Wreck

_VAGUENESS = 4  # The first rumour rounds its distance up to a multiple of this.


def _is_alike(one: Treasure, other: Treasure) -> bool:
    return (one.buried_by, one.island, round(one.worth)) == (
        other.buried_by,
        other.island,
        round(other.worth),
    )


class Rumours:
    """Writes the clues of a world, on a map of `size` columns and rows, from its islands and ports."""

    def __init__(self, size: Position, islands: Sequence[Island], ports: Sequence[Port]) -> None:
        self.size, self.islands, self.ports = size, islands, ports
        self._heard: Counter[tuple[str, str]] = Counter()

    def _apart(self, start: Position, end: Position) -> int:
        return max(map(abs, offset(start, end, *self.size)))

    def _vaguely(self, island: Island, where: Position) -> dict[str, Any]:
        """A clue's area: a rounded-up distance from an island's centre, with no bearing."""
        within = (self._apart(island.centre, where) // _VAGUENESS + 1) * _VAGUENESS
        return {"near": island.centre, "within": within, "bearing": None}

    def _closely(self, where: Position) -> tuple[dict[str, Any], str]:
        """A bearing and a distance from the nearest port, and those in words."""
        port = min(self.ports, key=lambda port: (port.where == where, self._apart(port.where, where)))
        within, way = self._apart(port.where, where), bearing(*offset(port.where, where, *self.size))
        return {
            "near": port.where,
            "within": within,
            "bearing": way,
        }, f"{counted(within, 'tile')} {way} of {port.name}"

    def _again(self, band: str, words: str) -> int:
        """How many times, with this one, these words have been said of a band."""
        self._heard[band, words] += 1
        return self._heard[band, words]

    def of_wreck(self, number: int, wreck: Wreck, relic: Relic) -> Iterator[Clue]:
        """The vague clue and then the close one for `wrecks[number]`, in which `relic` lies."""
        about: dict[str, Any] = {"about": "wreck", "target": number, "item": relic.id, "event": wreck.event}
        island = min(self.islands, key=lambda island: self._apart(island.centre, wreck.where))
        area = self._vaguely(island, wreck.where)
        sank = f"She went down within {area['within']} tiles of the heart of {island.name}."
        yield Clue(**about, **area, text=f"They say that {wreck.name} carried {relic.text}. {sank}")
        area, words = self._closely(wreck.where)
        yield Clue(**about, **area, text=f"Nets snag on {wreck.name} {words}. In her lies {relic.text}.")

    def of_treasure(self, number: int, treasures: Sequence[Treasure], band: str) -> Iterator[Clue]:
        """The vague clue and then the close one for `treasures[number]`, which `band` buried.

        Treasures that would have the same rumour are numbered, but for the last.
        """
        treasure = treasures[number]
        about: dict[str, Any] = {"about": "treasure", "target": number, "item": None, "event": treasure.event}
        island = self.islands[treasure.island]
        hoard = f"treasure worth {treasure.worth:.0f} on {island.name}"
        times, alike = self._again(band, hoard), sum(_is_alike(treasure, other) for other in treasures)
        text = f"They say that {band} buried {f'their {ordinal(times)}' if times < alike else 'a'} {hoard}."
        yield Clue(**about, **self._vaguely(island, treasure.where), text=text)
        area, words = self._closely(treasure.where)
        times = self._again(band, words)
        dug = f"digging their {ordinal(times)} pit" if times > 1 else "digging"
        yield Clue(**about, **area, text=f"An old hand of {band} remembers {dug} {words}.")
