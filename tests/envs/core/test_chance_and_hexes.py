import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy import stats

from freebooter.envs.core import Stream, below, scratch, start
from freebooter.envs.core.chance import FAMILY, MAX_SEED, TRAINING_SEEDS, next_seed, training_seeds
from freebooter.envs.core.hexgrid.flood import WALLED, flood
from freebooter.envs.core.hexgrid.hexes import STEPS, TILES, hex_distance, position, tile_at
from freebooter.envs.core.hexgrid.lanes import Lanes, find_lanes, runs_from
from freebooter.envs.core.jit.compiling import kernel
from freebooter.envs.core.records import dtype_of

seeds, sides = st.integers(0, MAX_SEED), st.integers(0, 47)


def test_dice_are_even():
    dice = scratch(Stream)
    start(dice, 1)
    assert stats.chisquare(np.bincount([below(dice, 6) for _ in range(6000)])).pvalue > 0.01


@given(seeds)
def test_the_next_seed_is_another_of_the_same_family(seed):
    assert next_seed(seed) != seed
    assert next_seed(seed) // FAMILY == seed // FAMILY


@given(st.integers(0, 10**6))
def test_training_seeds_are_reserved_and_no_two_runs_share_a_family(seed):
    runs = [training_seeds(seed, 5), training_seeds(seed, 5, purpose=1), training_seeds(seed + 1, 5)]
    assert np.min(runs) >= TRAINING_SEEDS
    assert len(np.unique(runs)) == 15
    assert len(np.unique(np.array(runs) // FAMILY)) == 3


@given(sides, sides)
def test_a_tile_knows_its_place_and_its_neighbours_are_one_away(column, row):
    tile = tile_at(column, row)
    assert position(tile) == [column, row]
    if 0 < column < 47 and 0 < row < 47:
        assert [hex_distance(tile, tile + step) for step in STEPS] == [1] * 6


def test_the_flood_equals_a_plain_search():
    rng = np.random.default_rng(0)
    for land, height in ((0.0, 48), (0.4, 48), (0.2, 1), (0.0, 16), (0.2, 17), (0.0, 36), (0.2, 37)):
        tiles, source = np.zeros(TILES, np.int8), tile_at(20, height // 2)
        for row in range(height):
            tiles[tile_at(0, row) : tile_at(48, row)] = rng.random(48) >= land
        tiles[source], wanted, queue = 1, {source: 0}, [source]
        for tile in queue:
            for beside in (tile + STEPS).tolist():
                if tiles[beside] and beside not in wanted:
                    wanted[beside] = wanted[tile] + 1
                    queue.append(beside)
        found = np.zeros(TILES, np.uint8)
        flood(tiles, 1, height, source, found)
        assert found.tolist() == [wanted.get(tile, WALLED) for tile in range(TILES)]


def all_runs(tiles, height, lanes, runs):
    find_lanes(tiles, 1, height, lanes[0])
    for tile in range(TILES):
        if tiles[tile]:
            for direction, run in enumerate(runs_from(lanes[0], tile)):
                runs[tile, direction] = run


COMPILED_RUNS = kernel(all_runs, "test-lanes", dtype_of(Lanes))


@pytest.mark.slow
@given(st.integers(1, 48), st.integers(1, 48), st.sampled_from([0.0, 0.1, 0.5]))
@example(48, 48, 0.0)
def test_the_lanes_equal_a_walk_compiled_or_not(width, height, land):
    tiles, wanted, rng = np.zeros(TILES, np.int8), np.zeros((TILES, 6), int), np.random.default_rng(0)
    for row in range(height):
        tiles[tile_at(0, row) : tile_at(width, row)] = rng.random(width) >= land
    afloat = np.flatnonzero(tiles)
    for direction, step in enumerate(STEPS):
        going = afloat
        for moves in range(1, 49):
            going = going[tiles[going + moves * step] == 1]
            wanted[going, direction] = moves
    for function in (all_runs, COMPILED_RUNS):
        runs = np.zeros_like(wanted)
        function(tiles, height, np.zeros(1, dtype_of(Lanes)), runs)
        np.testing.assert_array_equal(runs, wanted)
