"""The check for leaks, on Pearls with faults put into it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from freebooter.envs.core import Hidden, UserError, below, between, happens, load_game, owned, rule
from freebooter.envs.core.hidden import bytes_of
from freebooter.envs.core.records import dtype_of
from freebooter.envs.core.secrecy import find_leaks

with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(Path(__file__).parents[3])
    PEARLS = load_game("examples.pearls:GAME")
honest = PEARLS.resample


@rule
def keep(state, seat, config):
    pass


@rule
def shuffle(state, seat, config):
    first, second = state.divers[0], state.divers[1]
    if not state.divers[seat].lamp and below(state.chance.dice, 2):
        first.shark, second.shark = second.shark, first.shark


@rule
def lean(state, seat, config):
    truth = state.divers[seat].shark
    honest(state, seat, config)
    if happens(state.chance.dice, 0.1):
        state.divers[seat].shark = truth


@rule
def ignore_the_lamp(state, seat, config):
    for diver in state.divers:
        diver.shark = between(state.chance.weather, max(diver.depth + 1, 2), config.deepest)


def leaks(**changes):
    return find_leaks(replace(PEARLS, **changes))


@pytest.mark.slow
def test_an_honest_resample_passes_with_or_without_a_declaration():
    assert leaks() == leaks(hidden=()) == []


@pytest.mark.slow
@pytest.mark.parametrize("resample", [keep, shuffle, lean])
def test_a_declared_field_that_is_tied_to_the_truth_is_named(resample):
    assert any(leak.startswith("divers.shark is hidden from seat 0") for leak in leaks(resample=resample))


def test_a_secret_that_is_neither_declared_nor_redrawn_is_found():
    (leak,) = leaks(resample=keep, hidden=())
    assert leak.startswith("Chance sets divers.shark out of seat 0's sight")


def test_redrawing_what_the_seat_sees_is_a_fault():
    (leak,) = leaks(resample=ignore_the_lamp)
    assert "resample changes what seat 0 can see: dives_to_shark" in leak


def test_an_observed_field_cannot_be_declared_hidden():
    (leak,) = leaks(hidden=[Hidden("bed")])
    assert leak.startswith("bed is declared hidden from seat 0, but its observation")


def test_a_misspelt_path_is_refused_with_the_nearest_field():
    with pytest.raises(UserError, match=r"'divers.shrak'.*Did you mean 'shark'"):
        replace(PEARLS, hidden=[Hidden("divers.shrak")])


def test_a_path_finds_its_field_in_each_place_and_an_owner_sees_its_own():
    states = np.zeros(1, dtype_of(PEARLS.state))
    states["divers"]["shark"] = 4, 5, 6
    places = bytes_of(states.dtype, "divers.shark")
    assert states.view(np.uint8)[places].view(np.int64).tolist() == [[4], [5], [6]]
    assert Hidden("divers.shark", unless=owned).where(states[0], 1, (3,)).tolist() == [True, False, True]
