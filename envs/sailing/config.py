"""Every number of Sailing that a designer may tune. Descriptions say which ones the design gives."""

from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from ..core import GameConfig, Settings, setting
from ..core.hexgrid.hexes import DIRECTION_NAMES, MAX_SIDE
from .rules.drawn_board import Drawing, read_drawing
from .state import MAX_CREW_POINTS, MAX_HULL, MAX_MARKS, MAX_ROUNDS, MAX_SHIPS, MAX_SPEED, MAX_WIND

Multiplier = Annotated[int, Field(ge=0, le=MAX_WIND)]
Direction = Literal["auto", "east", "north_east", "north_west", "west", "south_west", "south_east"]
AUTO = -1


def _direction_number(name: str) -> int:
    return AUTO if name == "auto" else DIRECTION_NAMES.index(name)


class ShipConfig(Settings):
    """The `ship` settings: its hull, and its top speed."""

    hull: int = setting(MAX_HULL, 1, MAX_HULL, "Hull at the start.")
    max_inertia: int = setting(MAX_SPEED, 1, MAX_SPEED, "Given: the top of the inertia and speed bars.")


class CrewConfig(Settings):
    """The `crew` settings: the crew points (CP) that a ship has, and what orders cost."""

    start_points: int = setting(10, 0, MAX_CREW_POINTS, "Given: CP at the start.")
    points_per_round: int = setting(4, 0, MAX_CREW_POINTS, "CP regained at the end of a round.")
    sail_price: int = setting(2, 1, MAX_CREW_POINTS, "Given: CP to raise or lower the sail one level.")
    turn_price: int = setting(2, 0, MAX_CREW_POINTS, "Given: CP for a turn, plus 1 for each earlier one.")


class WindConfig(Settings):
    """The `wind` settings: its strength on each heading, its shifts and ships' shadows."""

    multipliers: tuple[Multiplier, Multiplier, Multiplier, Multiplier] = Field(
        default=(0, 1, 2, 1), description="The wind by heading, from straight into it to dead downwind."
    )
    shift_chance: float = setting(0.1, 0, 1, "Chance each round that the wind shifts a point.")
    shadow_range: int = setting(
        2, 0, 6, "A ship this many tiles or fewer straight upwind takes 1 off the wind."
    )
    direction: Direction = Field(
        default="auto", description="Where it first blows from. auto is by chance: in a race, against a leg."
    )

    @property
    def first_direction(self) -> int:
        """`direction` as a direction's number, or `AUTO`."""
        return _direction_number(self.direction)

    @model_validator(mode="after")
    def _blows(self) -> Self:
        if not any(self.multipliers):
            raise ValueError("multipliers are all 0, so no ship could move")
        return self


class BoardConfig(Settings):
    """The `board` settings: how a board and its course are generated, or a drawing of one."""

    width: int = setting(32, 10, MAX_SIDE, "Columns of a generated board.")
    height: int = setting(32, 10, MAX_SIDE, "Rows of a generated board.")
    islands: int = setting(12, 0, 40, "Islands on a generated board. Fewer are kept if they cut the course.")
    island_size: int = setting(4, 1, 12, "The most patches of seven tiles that make one island.")
    marks: int = setting(4, 1, MAX_MARKS, "Marks on a generated course.")
    leg: int = setting(
        18, 4, MAX_SIDE, "The least tiles from one mark to the next, where the board has room."
    )
    mark_radius: int = setting(1, 0, 2, "A ship passes a mark by coming within this many tiles by water.")
    heading: Direction = Field(
        default="auto", description="The ships' first heading. auto faces the first mark."
    )
    ascii: str = Field(
        default="",
        description="A drawn board, in place of a generated one: . water, # land, S berths, 1-8 marks.",
    )

    @property
    def first_heading(self) -> int:
        """`heading` as a direction's number, or `AUTO`."""
        return _direction_number(self.heading)

    @property
    def drawing(self) -> Drawing:
        """The board that `ascii` draws. Its width is 0 if there is none."""
        return read_drawing(self.ascii, self.mark_radius)

    @field_validator("ascii")
    @classmethod
    def _tidy(cls, art: str) -> str:
        return "".join(f"{line.rstrip().upper()}\n" for line in art.splitlines() if line.strip())


class RaceConfig(Settings):
    """The `race` settings: the time limit, and what a place is worth."""

    round_limit: int = setting(40, 2, MAX_ROUNDS, "Rounds in which to finish.")
    place_bonus: float = setting(
        0.5, 0, 10, "Score for winning a regatta. It falls evenly to 0 for last place."
    )


class SailingConfig(GameConfig):
    """All of Sailing's settings."""

    seats: int = setting(1, 1, MAX_SHIPS, "Ships in the race.")
    ship: ShipConfig = ShipConfig()
    crew: CrewConfig = CrewConfig()
    wind: WindConfig = WindConfig()
    board: BoardConfig = BoardConfig()
    race: RaceConfig = RaceConfig()

    @model_validator(mode="after")
    def _has_berths(self) -> Self:
        berths = self.board.drawing.berth_count
        if self.board.ascii and berths < self.seats:
            raise ValueError(f"board.ascii has {berths} berths (S), and {self.seats} seats need one each")
        return self
