"""Retraces a history from its events alone: territory, strengths and relationships, turn by turn."""

from collections import Counter, defaultdict
from itertools import combinations
from typing import Any

from ...core import Event
from ..config import BackstoryConfig
from ..happenings import DEED_KINDS, Happening
from ..rules.grid import SPIRAL, position
from ..rules.powers import other_side, strength_of
from ..state import BEST, NEUTRAL, WILD, WORST
from .names import Position, power_sign

_STEPS = SPIRAL.tolist()


class Timeline:
    """Rebuilds the world turn by turn: `follow` each event in order, and `close_turn` after each turn."""

    def __init__(self, config: BackstoryConfig) -> None:
        self.config, self.seats = config, range(config.seats)
        self.owners: dict[Position, int] = {}
        self.changed: set[Position] = set()
        self.ports: dict[Position, int] = {}  # The kind of event that built each.
        self.ships: Counter[int] = Counter()
        self.sides: defaultdict[int, int] = defaultdict(int)
        self.values = {frozenset(pair): config.relations.start for pair in combinations(self.seats, 2)}
        self.peaks = dict(self.values)
        # For each pair, the events that have lowered its value since its best day after its last war.
        self.grievances: dict[frozenset[int], list[int]] = {pair: [] for pair in self.values}

    def follow(self, event: Event) -> None:
        """Apply the next event to the territory, ports, fleets, sides and relationships."""
        if event.kind < DEED_KINDS and event.amount:
            self._change_relationship(frozenset((event.who, event.whom)), event)
        column, row = position(event.where)
        match event.kind:
            case Happening.WATERS_CLAIMED | Happening.TERRITORY_TAKEN:
                width, height = self.config.map.width, self.config.map.height
                steps = [step for index, step in enumerate(_STEPS) if event.subject >> index & 1]
                self._transfer([((column + x) % width, (row + y) % height) for x, y in steps], event.who)
            case Happening.DOCK_PLACED | Happening.CITY_FOUNDED:
                self.ports[column, row] = event.kind
            case Happening.SHIP_LAUNCHED:
                self.ships[event.who] += 1
            case Happening.SHIP_SUNK:
                self.ships[event.whom] -= 1
            case Happening.FACTION_FELL | Happening.PIRATES_ROUTED:
                self._transfer([at for at, owner in self.owners.items() if owner == event.who], WILD)
                self.sides[event.who] = NEUTRAL
            case Happening.WAR_STARTED:
                self.sides[event.who], self.sides[event.whom] = 1, 2
            case Happening.WAR_JOINED:
                self.sides[event.who] = event.subject
            case Happening.WAR_LEFT:
                self._make_peace(event.who)
            case Happening.WAR_ENDED:
                for seat in self.seats:
                    self._make_peace(seat)

    def _transfer(self, tiles: list[Position], owner: int) -> None:
        self.owners |= dict.fromkeys(tiles, owner)
        self.changed.update(tiles)

    def _change_relationship(self, pair: frozenset[int], event: Event) -> None:
        before = self.values[pair]
        self.values[pair] = after = min(max(before + event.amount, WORST), BEST)
        if after < before:
            self.grievances[pair].append(event.id)
        elif after >= self.peaks[pair]:
            self.peaks[pair], self.grievances[pair] = after, []

    def _make_peace(self, seat: int) -> None:
        for other in self.seats:
            if self.sides[seat] == other_side(self.sides[other]):
                pair = frozenset((seat, other))
                self.values[pair] = self.peaks[pair] = self.config.relations.after_war
                self.grievances[pair] = []
        self.sides[seat] = NEUTRAL

    def close_turn(self, turn: int) -> dict[str, Any]:
        """End a turn, and return the fields of its `Frame`."""
        tiles = defaultdict(list)
        for at in sorted(self.changed):
            tiles[power_sign(self.owners[at])].append(at)
        self.changed.clear()
        held = Counter(self.owners.values())
        built = Counter((self.owners[at], kind) for at, kind in self.ports.items())
        strengths = [
            strength_of(
                self.ships[seat],
                built[seat, Happening.DOCK_PLACED],
                built[seat, Happening.CITY_FOUNDED],
                held[seat],
                self.config.strength,
            )
            for seat in self.seats
        ]
        return {
            "turn": turn,
            "tiles": tiles,
            "strengths": [round(strength, 2) for strength in strengths],
            "sides": [self.sides[seat] for seat in self.seats],
            "relations": [[self.values.get(frozenset((a, b)), 0.0) for b in self.seats] for a in self.seats],
        }
