"""The race: whose turn it is, passing marks, the endings and the score."""

from ...core import Array, Log, Mask, below, emit, end_seat, hot_rule, playing, rule, tick
from ..actions import Action
from ..config import AUTO, SailingConfig
from ..state import MAX_HULL, Ending, Happening, Racer, State, Summary, Tile
from .board import lay_course, leg_direction
from .ship import (
    launch,
    legal_actions,
    take_action,
    tile_ahead,
)
from .water import mark_after, tiles_to
from .wind import advance_wind, catch_wind


@rule
def reset(state: State, config: SailingConfig, log: Log) -> None:
    """Start a race."""
    lay_course(state.board, state.course, state.chance.map, config.board)
    _set_first_wind(state, config)
    _line_up(state, config)
    _start_turn(state, state.lead, config, log)


@hot_rule
def step(state: State, actions: Array[int], config: SailingConfig, log: Log) -> None:
    """Play the action of the ship on turn, and all that follows from it."""
    seat = state.on_turn
    action, ship = actions[seat], state.racers[seat].ship
    blow = take_action(ship, action, state.board.tiles, config.crew.points_per_round, config.crew)
    if action == Action.MOVE:
        _resolve_move(state, seat, blow, config, log)
    if action == Action.END_TURN or not racing(state, seat):
        _pass_turn(state, config, log)


@hot_rule
def _set_first_wind(state: State, config: SailingConfig) -> None:
    """Unless the config names a direction, the wind starts against one of the legs."""
    board, wind = state.board, config.wind
    against_a_leg = leg_direction(board, state.course, below(state.chance.map, board.mark_count))
    state.wind.forecast = against_a_leg if wind.first_direction == AUTO else wind.first_direction
    advance_wind(state.wind, state.chance.weather, wind)


@hot_rule
def _line_up(state: State, config: SailingConfig) -> None:
    """Launch the ships. Lots are drawn for the berths and the lead, so that no seat gains from its number."""
    course = state.course
    first_berth, state.lead = below(state.chance.dice, config.seats), below(state.chance.dice, config.seats)
    for seat in range(config.seats):
        racer = state.racers[seat]
        berth = course.berths[(first_berth + seat) % config.seats]
        launch(racer.ship, state.board.tiles, berth, course.heading, config.crew)
        racer.ship.hull = config.ship.hull
        racer.course_length = max(course_left(state, racer, config), 1)


@rule
def decides(state: State, seat: int) -> bool:
    """Whether a seat acts in the next step. Ships take turns."""
    return seat == state.on_turn


@hot_rule
def legal(state: State, seat: int, config: SailingConfig, mask: Mask) -> None:
    """Mark a seat's legal actions."""
    legal_actions(state.racers[seat].ship, config.crew, mask)


@rule
def racing(state: State, seat: int) -> bool:
    """Whether a seat's ship is still on the course.

    One that is over the line waits off the board for the round's end, which settles its place.
    """
    return playing(state.episode, seat) and state.racers[seat].crossed == 0


@hot_rule
def _resolve_move(state: State, seat: int, blow: int, config: SailingConfig, log: Log) -> None:
    """After a move, the ship has collided or may have passed a mark. It may sink, or cross the line."""
    racer, board = state.racers[seat], state.board
    ship = racer.ship
    racer.moves += 1
    if blow > 0:
        racer.collisions += 1
        obstacle = int(board.tiles[tile_ahead(ship)])
        emit(log, Happening.COLLIDED, who=seat, where=ship.tile, subject=obstacle, amount=blow)
    else:
        _pass_marks(state, seat, config, log)
    if ship.hull == 0:
        emit(log, Happening.SANK, who=seat, where=ship.tile)
        end_seat(state.episode, seat, Ending.SUNK, False)
    if not racing(state, seat):
        board.tiles[ship.tile] = Tile.WATER


@hot_rule
def _pass_marks(state: State, seat: int, config: SailingConfig, log: Log) -> None:
    racer, board = state.racers[seat], state.board
    bound_for = racer.next_mark
    racer.next_mark = mark_after(board, bound_for, racer.ship.tile, config.board.mark_radius)
    for mark in range(bound_for, racer.next_mark):
        emit(log, Happening.MARK_PASSED, who=seat, where=racer.ship.tile, subject=mark)
    if racer.next_mark == board.mark_count:
        state.finishers += 1
        racer.crossed = state.finishers


@rule
def _pass_turn(state: State, config: SailingConfig, log: Log) -> None:
    """Ships take their rounds in turn, and the lead moves on by one seat each round."""
    while _anyone_playing(state):
        state.turns_taken += 1
        if state.turns_taken == config.seats:
            _close_round(state, config, log)
            state.turns_taken, state.lead = 0, (state.lead + 1) % config.seats
        seat = (state.lead + state.turns_taken) % config.seats
        if racing(state, seat):
            _start_turn(state, seat, config, log)
            return


@rule
def _anyone_playing(state: State) -> bool:
    for seat in range(state.episode.seats):
        if playing(state.episode, seat):
            return True
    return False


@rule
def _start_turn(state: State, seat: int, config: SailingConfig, log: Log) -> None:
    state.on_turn = seat
    racer = state.racers[seat]
    racer.rounds += 1
    wind = catch_wind(racer.ship, state.wind, state.board.tiles, config.wind, config.ship)
    emit(log, Happening.ROUND_STARTED, who=seat, where=racer.ship.tile, detail=wind, amount=racer.ship.speed)


@rule
def _close_round(state: State, config: SailingConfig, log: Log) -> None:
    episode = state.episode
    for seat in range(config.seats):
        racer = state.racers[seat]
        if playing(episode, seat) and racer.crossed > 0:
            racer.place = _place(state, racer)
            emit(log, Happening.FINISHED, who=seat, where=racer.ship.tile, detail=racer.place)
            end_seat(episode, seat, Ending.FINISHED, racer.place == 1)
        elif playing(episode, seat) and episode.clock + 1 == config.race.round_limit:
            emit(log, Happening.TIME_RAN_OUT, who=seat, where=racer.ship.tile)
            end_seat(episode, seat, Ending.OUT_OF_TIME, False)
    if _anyone_playing(state):
        tick(episode, log)
        if state.wind.forecast != state.wind.direction:
            emit(log, Happening.WIND_SHIFTED, subject=state.wind.forecast)
        advance_wind(state.wind, state.chance.weather, config.wind)


@rule
def _place(state: State, racer: Racer) -> int:
    """Fewer rounds go first, then fewer moves, then whoever crossed the line first."""
    place = 1
    for seat in range(state.episode.seats):
        rival = state.racers[seat]
        ahead = (rival.rounds, rival.moves, rival.crossed) < (racer.rounds, racer.moves, racer.crossed)
        if rival.crossed > 0 and ahead:
            place += 1
    return place


@rule
def course_left(state: State, racer: Racer, config: SailingConfig) -> int:
    """The moves by water that a ship still needs to finish."""
    if racer.crossed > 0:
        return 0
    to_mark = tiles_to(state.board, racer.next_mark, racer.ship.tile, config.board.mark_radius)
    return to_mark + state.course.after_mark[racer.next_mark]


@rule
def _time_bonus(racer: Racer, config: SailingConfig) -> float:
    """What finishing now is worth. A whole hull counts for less than one round."""
    limit = config.race.round_limit
    return (limit - racer.rounds + racer.ship.hull / (MAX_HULL + 1)) / limit


@hot_rule
def score(state: State, seat: int, config: SailingConfig) -> float:
    """A seat's score: the share of the course sailed, less 1 if it sank, or 1 and bonuses if it finished."""
    racer = state.racers[seat]
    if racer.crossed == 0:
        sailed = max(1 - course_left(state, racer, config) / racer.course_length, 0.0)
        return sailed - 1 if racer.ship.hull == 0 else sailed
    beaten = (
        (config.seats - racer.place) / (config.seats - 1) if config.seats > 1 and racer.place > 0 else 0.0
    )
    return 1 + _time_bonus(racer, config) + config.race.place_bonus * beaten


@hot_rule
def potential(state: State, seat: int, config: SailingConfig) -> float:
    """The potential for reward shaping, which charges for each round and collision as it happens."""
    racer = state.racers[seat]
    if racer.crossed > 0:
        return 0.0
    return (racer.ship.hull / config.ship.hull - 1) / 2 - (racer.rounds - 1) / config.race.round_limit / 2


@rule
def summarise(state: State, seat: int, config: SailingConfig, summary: Summary) -> None:
    """Fill in the figures of a seat's finished episode."""
    racer = state.racers[seat]
    summary.rounds, summary.moves, summary.hull = racer.rounds, racer.moves, racer.ship.hull
    summary.collisions, summary.marks_passed, summary.place = racer.collisions, racer.next_mark, racer.place
