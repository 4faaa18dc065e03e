"""What holds for the grid of each built-in game. Its own tests have the right values."""

import gymnasium as gym
import numpy as np
import pytest

from freebooter.envs import env_id, load_game
from freebooter.envs.core import UserError
from freebooter.envs.core.config.settings_files import leaves
from support.tables import GAMES, fullest, make, play

SIZE_KEYS = {
    "sailing": ("board.width", "board.height"),
    "sectors": ("galaxy.sectors",),
    "voyage": ("board.width", "board.height"),
    "backstory": ("map.width", "map.height"),
}
each_game = pytest.mark.parametrize("game", [game for game in GAMES if game in SIZE_KEYS])


def largest(game):
    """The fullest table, with each setting of the board's size at its limit."""
    fields = {key: field for key, field, _ in leaves(load_game(game).configure())}
    limits = {key: rule.le for key in SIZE_KEYS[game] for rule in fields[key].metadata if hasattr(rule, "le")}
    return fullest(game) | limits


@each_game
def test_the_largest_board_fills_the_grid_and_stays_in_bounds(game):
    env = make(game, largest(game), observation="raw")
    assert env.game.grid.size(env.config) == env.game.grid.largest
    grids = [obs["grid"] for obs, *_ in play(env, 1, steps=25)]
    assert all(grid in env.observation_space["grid"] for grid in grids)
    assert np.any(grids, axis=(0, 1)).all()


@pytest.mark.bulk
@each_game
def test_every_channel_varies_and_stays_in_bounds(game):
    env = make(game, fullest(game), observation="raw")
    rows, columns = env.game.grid.size(env.config)
    constant = set(env.game.grid.channels)
    for seed in range(30):
        grids = np.array([obs["grid"] for obs, *_ in play(env, seed, slips=0.02)])
        assert grids.max(axis=0) in env.observation_space["grid"]
        assert not grids[..., rows:, :].any()
        assert not grids[..., columns:].any()
        constant -= {
            name
            for name, planes in zip(env.game.grid.channels, grids.swapaxes(0, 1), strict=True)
            if np.ptp(planes)
        }
        if not constant:
            break
    assert constant == set()


@each_game
def test_a_grid_of_the_boards_own_size_is_the_corner_of_the_whole_one(game):
    whole = make(game, observation="raw")
    rows, columns = size = whole.game.grid.size(whole.config)
    tight = make(game, observation="raw", grid_size=size)
    for (obs, *_), (cut, *_) in zip(play(whole, 2, steps=15), play(tight, 2, steps=15), strict=True):
        np.testing.assert_equal(cut["grid"], obs["grid"][:, :rows, :columns])


@each_game
def test_a_board_that_does_not_fit_is_refused_by_name(game):
    rows, columns = size = load_game(game).grid.size(load_game(game).configure())
    for small in ((rows - 1, columns), (rows, columns - 1)):
        with pytest.raises(UserError, match=f"{rows} rows and {columns} columns.*grid_size"):
            make(game, observation="raw", grid_size=small)
    large = largest(game) | {"seats": load_game(game).configure().seats}
    options = {"observation": "raw", "grid_size": size}
    for env in (make(game, **options), gym.make_vec(env_id(game), 2, **options)):
        first = env.reset(seed=0)
        with pytest.raises(UserError, match="grid_size"):
            env.reset(options={"config": large})
        with pytest.raises(UserError, match="grid_size"):
            env.next_config = large
        np.testing.assert_equal(env.reset(seed=0), first)
