"""Sailing's state, and the words for what can happen."""

from typing import Annotated

from ..core import Array, Byte, GameState, Kind, Record
from ..core.hexgrid.flood import Distances
from ..core.hexgrid.hexes import TILES
from ..core.hexgrid.lanes import Lanes

# The ends of the six bars on the ship's board.
MAX_SAIL = 4
MAX_TURNS = 4
MAX_CREW_POINTS = 15
MAX_HULL = 15
MAX_SPEED = 12

MAX_SHIPS = 4
MAX_MARKS = 8
MAX_ROUNDS = 1000
MAX_WIND = 4


class Ending(Kind):
    """How a seat's race can end."""

    PLAYING = 0
    FINISHED = 1
    SUNK = 2
    OUT_OF_TIME = 3


class Happening(Kind):
    """Kinds of event. `who` is a seat and `where` a tile."""

    ROUND_STARTED = 0  # amount: speed; detail: wind multiplier
    COLLIDED = 1  # subject: the Tile that was hit; amount: hull lost
    SANK = 2
    MARK_PASSED = 3  # subject: the mark
    FINISHED = 4  # detail: place
    WIND_SHIFTED = 5  # subject: where it now blows from
    TIME_RAN_OUT = 6


class Tile(Kind):
    """What is on a tile of the board."""

    EDGE = 0
    WATER = 1
    LAND = 2
    SHIP = 3


class Ship(Record):
    """A ship: its bars, where it is and which way it faces."""

    sail: int
    turn_left: int
    turn_right: int
    crew_points: int
    hull: int
    speed: int
    inertia: int
    tile: int
    heading: int
    armour: int  # Taken off each blow to the hull. Only an item in Voyage gives any.


class Wind(Record):
    """The wind of this round and of the next."""

    direction: int  # Where it blows from.
    forecast: int


class Chart(Record):
    """Every tile's distance by water to one mark."""

    distance: Distances  # To one mark. Read it with `by_water`.


class Board(Record):
    """A hex sea with its land, its marks and the distances to them."""

    width: int
    height: int
    mark_count: int
    marks: Annotated[Array[int], MAX_MARKS]  # Their tiles.
    lanes: Lanes  # Of open water, whether or not a ship is on it.
    tiles: Annotated[Array[Byte], TILES]
    charts: Annotated[Array[Chart], MAX_MARKS]


class Course(Record):
    """Where a race starts, and how long its legs are."""

    berths: Annotated[Array[int], MAX_SHIPS]
    heading: int
    after_mark: Annotated[Array[int], MAX_MARKS]  # Tiles of course that are left after each mark.


class Racer(Record):
    """A seat's ship, and its progress in the race."""

    ship: Ship
    next_mark: int
    course_length: int
    rounds: int
    moves: int
    collisions: int
    crossed: int  # 1 for the first ship over the line, 0 for one that is not over it.
    place: int


class State(GameState):
    """The whole state of a race."""

    on_turn: int
    lead: int
    turns_taken: int
    finishers: int
    wind: Wind
    racers: Annotated[Array[Racer], MAX_SHIPS]
    course: Course
    board: Board


class Summary(Record):
    """The figures of a seat's finished episode."""

    rounds: int
    moves: int
    hull: int
    collisions: int
    marks_passed: int
    place: int  # 0 for a ship that did not finish.
